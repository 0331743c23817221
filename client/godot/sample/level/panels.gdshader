// Weathered panels, laid out in the world's space so that any shape can wear them.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.5);
uniform vec2 panel_m = vec2(4.0, 2.0);
uniform float seam_m = 0.04;
uniform float seam_depth = 0.5;

varying vec3 place;
varying vec3 facing;

float hash(vec2 cell) {
	return fract(sin(dot(cell, vec2(41.7, 289.3))) * 7415.13);
}

float noise(vec2 p) {
	vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
	return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
			mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), f.x), f.y);
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(normalize(MODEL_NORMAL_MATRIX * NORMAL));
}

void fragment() {
	bool is_level = facing.y > 0.7;
	vec2 p = is_level ? place.xz : vec2(facing.x > facing.z ? place.z : place.x, place.y);
	vec2 to_seam = (0.5 - abs(fract(p / panel_m) - 0.5)) * panel_m;
	vec2 blur = fwidth(p);
	vec2 seams = (1.0 - smoothstep(vec2(0.0), seam_m + blur, to_seam)) * seam_m / (seam_m + blur);
	float wear = 0.72 + 0.14 * hash(floor(p / panel_m)) + 0.22 * noise(p * 0.17) + 0.07 * noise(p * 1.9);
	float grime = is_level ? 1.0 : mix(0.6, 1.0, smoothstep(0.0, 2.5, abs(place.y)));
	ALBEDO = color * wear * grime * (1.0 - seam_depth * max(seams.x, seams.y));
	ROUGHNESS = 0.8;
}
