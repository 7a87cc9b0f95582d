// Put ahead of every fragment shader, which calls it once. src/viewer/render/depth.rs says why.
void write_depth() {
#ifdef OWN_DEPTH
    float depth = ortho_extent > 0.0 ? gl_FragCoord.z : clip_from_eye[3].z * gl_FragCoord.w * (1.0 - setback.x);
    gl_FragDepth = depth - setback.y * max(abs(dFdx(depth)), abs(dFdy(depth)));
#endif
}
