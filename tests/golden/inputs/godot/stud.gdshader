shader_type canvas_item;

void fragment() {
	vec2 from_centre = UV * 2.0 - 1.0;
	NORMAL = vec3(from_centre, sqrt(max(1.0 - dot(from_centre, from_centre), 0.0)));
	COLOR = vec4(0.4, 0.8, 0.5, smoothstep(0.95, 0.9, length(from_centre)));
}
