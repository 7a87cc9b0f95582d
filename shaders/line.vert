// A thick line is a quad, because many drivers cap glLineWidth at one pixel.
layout(location = 0) in vec3 corner; // x: 0 at the start, 1 at the end; y: which side
layout(location = 1) in vec3 start;
layout(location = 2) in vec3 end;
layout(location = 3) in float width;
layout(location = 4) in vec4 color;

flat out vec4 tint;
flat out vec2 length_and_radius;
noperspective out vec2 place;

void main() {
    vec4 a = project_overlay(placed(start));
    vec4 b = project_overlay(placed(end));

    // Cut at the near plane first: an end behind the eye has no place on screen.
    float ahead_a = a.w - a.z, ahead_b = b.w - b.z;
    if (ahead_a < 0.0 && ahead_b >= 0.0) a = mix(a, b, ahead_a / (ahead_a - ahead_b));
    if (ahead_b < 0.0 && ahead_a >= 0.0) b = mix(b, a, ahead_b / (ahead_b - ahead_a));

    vec2 span = (b.xy / b.w - a.xy / a.w) * viewport * 0.5;
    float span_length = length(span);
    vec2 along = span_length > 1e-3 ? span / span_length : vec2(1.0, 0.0);
    float radius = width * pixels_per_point * 0.5;
    vec2 outward = vec2(corner.x * 2.0 - 1.0, corner.y) * (radius + 1.0);

    tint = color;
    length_and_radius = vec2(span_length, radius);
    place = vec2(corner.x * span_length, 0.0) + outward;
    gl_ClipDistance[0] = dot(section, vec4(placed(mix(start, end, corner.x)), 1.0));
    gl_Position = corner.x < 0.5 ? a : b;
    gl_Position.xy += (along * outward.x + vec2(-along.y, along.x) * outward.y) * 2.0 / viewport * gl_Position.w;
}
