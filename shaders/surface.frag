uniform vec3 key_light;
// Its alpha says how much of it back faces take.
uniform vec4 back_tint;
uniform float opacity;

in vec3 point;
flat in vec3 base;

out vec4 pixel;

void main() {
    write_depth();
    // The normal comes from the screen derivatives, so that flat shading needs no unshared vertices.
    vec3 normal = normalize(cross(normalize(dFdx(point)), normalize(dFdy(point))));
    float light = 0.42 + 0.42 * max(dot(normal, key_light), 0.0) + 0.14 * dot(normal, world_up)
        + 0.14 * abs(dot(normal, forward));
    vec3 color = gl_FrontFacing ? base : mix(base, back_tint.rgb, back_tint.a);
    pixel = vec4(color * light, opacity);
}
