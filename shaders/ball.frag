uniform vec3 key_light;
uniform float opacity;

in vec3 point;
in vec3 outward;
flat in vec4 tint;

out vec4 pixel;

void main() {
    write_depth();
    vec3 normal = normalize(outward);
    float facing = max(-dot(normal, view_ray(point)), 0.0);
    float rim = 1.0 - facing;
    float light = 0.72 + 0.34 * dot(normal, key_light);
    // A glassy ball: clear in the middle so that what it touches shows, and firm at the rim.
    float alpha = min(tint.a * (1.0 + 1.6 * rim * rim), 1.0);
    float smooth_edge = clamp(facing * facing / max(fwidth(facing * facing), 1e-6), 0.0, 1.0);
    pixel = vec4(tint.rgb * light, alpha * smooth_edge * opacity);
}
