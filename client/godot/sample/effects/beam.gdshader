// A tube of light that fades from its bottom to its top: a jet, a beam or a curtain.
shader_type spatial;
render_mode unshaded, blend_add, cull_disabled, depth_draw_never, fog_disabled;

uniform vec3 color : source_color = vec3(1.0);
uniform float strength = 1.0;
uniform float soft_edges = 1.0;

void fragment() {
	// The side of a CylinderMesh takes the upper half of its texture.
	float fade = clamp(2.0 * UV.y, 0.0, 1.0);
	ALBEDO = color * strength;
	ALPHA = fade * fade * mix(1.0, abs(dot(NORMAL, VIEW)), soft_edges);
}
