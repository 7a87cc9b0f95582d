layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

out vec4 tint;

void main() {
    vec3 point = placed(position);
    tint = color;
    gl_ClipDistance[0] = dot(section, vec4(point, 1.0));
    gl_Position = project_overlay(point);
}
