uniform float opacity;

flat in vec4 tint;
flat in vec2 length_and_radius;
noperspective in vec2 place;

out vec4 pixel;

void main() {
    write_depth();
    // The distance to the segment gives round caps and smooth sides without multisampling.
    float off_line = length(vec2(place.x - clamp(place.x, 0.0, length_and_radius.x), place.y));
    pixel = vec4(tint.rgb, tint.a * opacity * clamp(length_and_radius.y + 0.5 - off_line, 0.0, 1.0));
}
