uniform vec3 key_light;
// Its alpha says how much of it back faces take.
uniform vec4 back_tint;
uniform float opacity;
// 1 for the light of the solid look, and 0 for that of the classic one.
uniform float is_solid;

in vec3 point;
flat in vec3 base;

out vec4 pixel;

void main() {
    write_depth();
    // The normal comes from the screen derivatives, so that flat shading needs no unshared vertices.
    vec3 normal = normalize(cross(normalize(dFdx(point)), normalize(dFdy(point))));
    float key = dot(normal, key_light), sky = dot(normal, world_up), head = abs(dot(normal, forward));
    float classic = 0.42 + 0.42 * max(key, 0.0) + 0.14 * sky + 0.14 * head;
    // The key light wraps round, so that no two walls are left in one shade. It is warm, and its shadows are cool.
    float wrapped = 0.5 + 0.5 * key;
    vec3 solid = mix(vec3(0.43, 0.445, 0.48), vec3(1.0, 0.99, 0.955), wrapped * wrapped) + 0.2 * sky + 0.12 * head;
    vec3 light = mix(vec3(classic), solid, is_solid);
    vec3 color = gl_FrontFacing ? base : mix(base, back_tint.rgb, back_tint.a);
    pixel = vec4(color * light, opacity);
}
