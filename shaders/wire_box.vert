layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 center;
layout(location = 2) in vec3 axis_x;
layout(location = 3) in vec3 axis_y;
layout(location = 4) in vec3 axis_z;
layout(location = 5) in vec4 color;

out vec4 tint;

void main() {
    vec3 point = placed(center + mat3(axis_x, axis_y, axis_z) * corner);
    tint = color;
    gl_ClipDistance[0] = dot(section, vec4(point, 1.0));
    gl_Position = project_overlay(point);
}
