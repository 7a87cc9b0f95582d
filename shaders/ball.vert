// The unit sphere's halves move apart along `half_axis` to make a capsule.
layout(location = 0) in vec3 unit;
layout(location = 1) in vec3 center;
layout(location = 2) in vec3 half_axis;
layout(location = 3) in float radius;
layout(location = 4) in vec4 color;

out vec3 point;
out vec3 outward;
flat out vec4 tint;

void main() {
    vec3 axis = mat3(placement) * half_axis;
    vec3 pole = half_axis == vec3(0.0) ? world_up : normalize(axis);
    vec3 side = normalize(cross(pole, abs(pole.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    outward = mat3(side, pole, cross(side, pole)) * unit;
    point = placed(center) + outward * radius + axis * sign(unit.y);
    tint = color;
    gl_ClipDistance[0] = 1.0;
    gl_Position = project_overlay(point);
}
