// What the surfaces are multiplied by, halved: darker in corners and along outlines, and lighter along ridges.
uniform sampler2D occlusion;

out vec4 pixel;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy);
    float depth = depth_at(place);
    if (depth == 0.0) discard;

    // Each of the four samples is the mean of four pixels.
    vec2 texel = 1.0 / vec2(textureSize(occlusion, 0)), middle = floor(gl_FragCoord.xy / 2.0 + 0.5) * texel;
    float hidden = 0.25 * (texture(occlusion, middle + texel).r + texture(occlusion, middle - texel).r
        + texture(occlusion, middle + vec2(texel.x, -texel.y)).r + texture(occlusion, middle - vec2(texel.x, -texel.y)).r);

    int width = max(int(pixels_per_point + 0.5), 1);
    vec2 across = slopes(place, depth, ivec2(width, 0)), down = slopes(place, depth, ivec2(0, width));
    vec2 bends = vec2(bend(across), bend(down));
    float valley = clamp(max(bends.x, bends.y) - 0.12, 0.0, 1.0), ridge = clamp(-min(bends.x, bends.y) - 0.12, 0.0, 1.0);
    // A crease spreads over two pixels by itself. A step in depth does not, and a firm line there would be jagged.
    float is_crease = clamp(2.0 - max(abs(across.x + across.y), abs(down.x + down.y)) / 3.0, 0.0, 1.0);
    float light = (1.0 - min(hidden * 0.62, 0.5)) * (1.0 - valley * mix(0.12, 0.36, is_crease)) * (1.0 + 0.3 * ridge * is_crease);
    pixel = vec4(vec3(light / 2.0), 1.0);
}
