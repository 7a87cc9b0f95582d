// Put ahead of every shader. Points are relative to the eye, which keeps f32 precise up close.
uniform mat4 clip_from_eye;
uniform vec3 origin_from_eye;
// Turns and scales an item about its origin.
uniform mat4 placement;
uniform vec3 forward;
uniform vec3 world_up;
uniform vec2 viewport;
uniform float pixels_per_point;
// Half the view's height when it is orthographic, else 0.
uniform float ortho_extent;
// What lies on the negative side of this plane is cut away.
uniform vec4 section;
// How far a solid face is set back: a share of its distance, and of its slope over a pixel.
uniform vec2 setback;

vec3 placed(vec3 position) {
    return mat3(placement) * position + origin_from_eye;
}

vec4 project(vec3 point) {
    return clip_from_eye * vec4(point, 1.0) * vec4(1.0, 1.0, 1.0 - setback.x, 1.0);
}

vec3 view_ray(vec3 point) {
    return ortho_extent > 0.0 ? forward : normalize(point);
}

// Overlays move a little toward the eye along their own ray: they keep their pixel and win the depth test.
vec4 project_overlay(vec3 point) {
    vec3 pulled = ortho_extent > 0.0 ? point - forward * ortho_extent * 0.008 : point * 0.997;
    return project(pulled);
}
