// Walls and floors, ruled every 2 m. `detail` is the normal, on either side.
void main() {
    vec3 to_eye = eye - place;
    vec3 normal = dot(detail, to_eye) < 0.0 ? -detail : detail;
    vec3 lean = abs(normal);
    vec2 cell = 0.5 * (lean.y > 0.5 ? place.xz : lean.x > lean.z ? place.zy : place.xy);
    vec2 pixel = fwidth(cell) + 1e-5;
    vec2 gap = abs(fract(cell - 0.5) - 0.5) / pixel;
    float rule = (1.0 - min(min(gap.x, gap.y), 1.0)) * max(1.0 - 6.0 * max(pixel.x, pixel.y), 0.0);

    float light = 0.76 + 0.3 * dot(normal, sun) + (0.1 + 0.3 * lean.y) * rule;
    float far = length(to_eye);
    float fog = max(1.0 - 55.0 / (far + 55.0), smoothstep(3.0, 15.0, -to_eye.y) * 0.85);
    gl_FragColor = vec4(mix(tint.rgb * light, sky, fog), 1.0);
}
