// Glows, trails, shadows and smoke. They fade out as `detail` grows to a length of 1.
void main() {
    float density = max(1.0 - dot(detail, detail), 0.0);
    gl_FragColor = vec4(tint.rgb, tint.a * density * density);
}
