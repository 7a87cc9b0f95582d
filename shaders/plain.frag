uniform float opacity;

in vec4 tint;

out vec4 pixel;

void main() {
    write_depth();
    pixel = vec4(tint.rgb, tint.a * opacity);
}
