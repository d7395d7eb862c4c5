shader_type spatial;
render_mode diffuse_burley;

void fragment() {
	ALBEDO = vec3(0.8, 0.35, 0.2);
	METALLIC = step(0.5, UV.x);
	ROUGHNESS = 0.45;
	NORMAL_MAP = vec3(0.5, 0.5 + 0.2 * sin(UV.y * 30.0), 1.0);
	EMISSION = vec3(0.0, 0.3, 0.6) * smoothstep(0.65, 0.8, UV.y);
}
