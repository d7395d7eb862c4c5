shader_type spatial;
render_mode cull_disabled;

varying float height;

void vertex() {
	height = VERTEX.y;
}

void fragment() {
	ALBEDO = FRONT_FACING ? vec3(0.2, 0.6, 0.9) : vec3(0.9, 0.7, 0.1);
	ALPHA = abs(height - 0.1);
	ALPHA_SCISSOR_THRESHOLD = 0.08;
}

void light() {
	DIFFUSE_LIGHT += ceil(max(dot(NORMAL, LIGHT), 0.0) * 2.0) / 2.0 * LIGHT_COLOR / PI;
}
