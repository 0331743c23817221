// The HUD. With a z of 1, `detail` is a place in the glyph atlas. Otherwise x is the distance in
// pixels from the middle of a stroke, and y is half its width.
uniform sampler2D atlas;

void main() {
    float stroke = clamp(detail.y + 0.5 - abs(detail.x), 0.0, 1.0);
    float cover = detail.z > 0.5 ? texture2D(atlas, detail.xy).a : stroke;
    gl_FragColor = vec4(tint.rgb, tint.a * cover);
}
