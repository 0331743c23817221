// Faceted metal, so that a cylinder of few sides reads as cut plates.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.8);
uniform float flash = 0.0;
uniform float burnt = 0.0;

void fragment() {
	vec3 facet = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = facet * sign(dot(facet, VIEW));
	ALBEDO = color * (1.0 - 0.92 * burnt);
	METALLIC = 0.15;
	ROUGHNESS = 0.5;
	// A little light from the edges keeps a mech readable against the sun.
	float edge = pow(1.0 - abs(dot(NORMAL, VIEW)), 3.0);
	EMISSION = ALBEDO * (0.06 + 0.3 * edge) + vec3(0.4, 0.25, 0.12) * flash;
}
