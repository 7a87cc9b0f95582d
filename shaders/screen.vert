layout(location = 0) in vec3 corner; // x: 0 or 1; y: -1 or 1

void main() {
    gl_ClipDistance[0] = 1.0;
    gl_Position = vec4(corner.x * 2.0 - 1.0, corner.y, 0.5, 1.0);
}
