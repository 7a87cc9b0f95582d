// Put ahead of the shaders that read the depth of the solid surfaces.
//
// Across any plane that depth is linear on screen. So two opposite neighbours that do not average to the pixel
// between them show a bend, and no normals are needed.
uniform sampler2D depths;
// The length that a pixel covers at a distance of one, or at any distance in an orthographic view.
uniform float pixel_size;
// The length of one unit of depth, in an orthographic view.
uniform float depth_span;

float depth_at(ivec2 place) {
    return texelFetch(depths, place, 0).r;
}

// How many pixels' widths toward the eye one unit of depth is, at this depth.
float pixels_per_depth(float depth) {
    return (ortho_extent > 0.0 ? depth_span : 1.0 / depth) / pixel_size;
}

// The slopes, toward the eye, up to two opposite neighbours that are `offset` away.
vec2 slopes(ivec2 place, float depth, ivec2 offset) {
    if (any(lessThan(min(place, ivec2(viewport) - 1 - place), abs(offset)))) return vec2(0.0);
    vec2 rises = vec2(depth_at(place + offset), depth_at(place - offset)) - depth;
    return rises * pixels_per_depth(depth) / length(vec2(offset));
}

// How much the surface turns between those: above zero in a valley, and below it on a ridge.
float bend(vec2 slopes) {
    vec2 sines = slopes * inversesqrt(1.0 + slopes * slopes);
    return sines.x + sines.y;
}
