// How much of the sky the surroundings hide, at half the picture's size.
out vec4 pixel;

const int PAIRS = 5;
const float GOLDEN_ANGLE = 2.399963;
// An ordered dither, so that neighbours look far apart.
const float TURNS[16] = float[](0., 8., 2., 10., 12., 4., 14., 6., 3., 11., 1., 9., 15., 7., 13., 5.);
// In points.
const float RADIUS = 30.0;

void main() {
    ivec2 half_place = ivec2(gl_FragCoord.xy), place = min(half_place * 2, ivec2(viewport) - 1);
    float depth = depth_at(place), hidden = 0.0;
    // Each pixel of a tile of four by four looks other ways, and the blur that follows spans one tile.
    float turn = TURNS[(half_place.x & 3) * 4 + (half_place.y & 3)] / 16.0;
    for (int pair = 0; pair < PAIRS && depth > 0.0; pair++) {
        float share = (float(pair) + turn) / float(PAIRS), angle = share * 16.0 * float(PAIRS) * GOLDEN_ANGLE;
        vec2 offset = vec2(cos(angle), sin(angle)) * (2.0 + share * share * RADIUS * pixels_per_point);
        vec2 around = slopes(place, depth, ivec2(round(offset)));
        // What is far in front hides less of the sky, but still casts a faint halo.
        float nearness = clamp(2.0 - max(around.x, around.y) / 8.0, 0.3, 1.0);
        hidden += max(bend(around) - 0.04, 0.0) * nearness;
    }
    pixel = vec4(hidden / float(PAIRS));
}
