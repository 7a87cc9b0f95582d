layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;

out vec3 point;
flat out vec3 base;

void main() {
    point = placed(position);
    base = color.rgb;
    gl_ClipDistance[0] = dot(section, vec4(point, 1.0));
    gl_Position = project(point);
}
