// Bodies, with a bright rim that parts them from any background. `detail` is the normal.
void main() {
    vec3 normal = normalize(detail);
    float rim = 1.0 - abs(dot(normal, normalize(eye - place)));
    vec3 lit = tint.rgb * (0.72 + 0.36 * dot(normal, sun)) + 0.3 * rim * rim * rim;
    gl_FragColor = vec4(lit, tint.a);
}
