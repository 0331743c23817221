// Dusk, with thin clouds and a large moon.
shader_type sky;

uniform vec3 zenith : source_color = vec3(0.07, 0.13, 0.3);
uniform vec3 middle : source_color = vec3(0.33, 0.4, 0.6);
uniform vec3 horizon : source_color = vec3(0.95, 0.66, 0.5);

void sky() {
	float up = max(EYEDIR.y, 0.0);
	COLOR = mix(mix(horizon, middle, smoothstep(0.0, 0.22, up)), zenith, smoothstep(0.12, 0.65, up));

	vec3 moon = normalize(vec3(0.85, 0.27, -0.42));
	vec3 across = (EYEDIR - moon) / 0.15;
	float disc = 1.0 - smoothstep(0.985, 1.0, length(across));
	vec3 surface = across - moon * sqrt(max(1.0 - dot(across, across), 0.0));
	float bands = 0.85 + 0.15 * sin(17.0 * across.y + 5.0 * across.z + sin(9.0 * across.y));
	COLOR += disc * bands * 0.45 * vec3(1.0, 0.85, 0.75) * max(dot(surface, LIGHT0_DIRECTION), 0.03);

	vec2 p = EYEDIR.xz / (up + 0.12);
	float cloud = sin(1.7 * p.x + 1.4 * sin(0.6 * p.y)) * sin(0.5 * p.y + sin(2.3 * p.x) + 1.0);
	COLOR = mix(COLOR, horizon, 0.4 * smoothstep(0.3, 1.0, cloud) * (1.0 - smoothstep(0.1, 0.6, up)));

	float sun = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	COLOR += LIGHT0_COLOR * (0.25 * pow(sun, 12.0) + 3.0 * smoothstep(0.9990, 0.9994, sun));
}
