shader_type spatial;
render_mode unshaded, blend_add;

varying float age;

void vertex() {
	mat4 facing = mat4(INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
	MODELVIEW_MATRIX = VIEW_MATRIX * facing;
	age = INSTANCE_CUSTOM.y;
}

void fragment() {
	ALBEDO = COLOR.rgb;
	ALPHA = smoothstep(0.12, 0.0, abs(distance(UV, vec2(0.5)) - 0.38 * age));
}
