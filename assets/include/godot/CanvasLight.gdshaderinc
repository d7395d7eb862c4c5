// The recipe's light as a DirectionalLight2D, and its ambient light as a CanvasModulate.

vec4 LIGHT;
vec4 SHADOW_MODULATE = vec4(1.0);
vec3 LIGHT_POSITION;
vec3 LIGHT_DIRECTION = flipbake_to_light * vec3(1.0, -1.0, 1.0);
// Godot keeps a directional light's energy in its alpha.
float LIGHT_ENERGY = max(flipbake_light_color.r, max(flipbake_light_color.g, flipbake_light_color.b));
vec4 LIGHT_COLOR = vec4(flipbake_light_color / max(LIGHT_ENERGY, 1e-9), LIGHT_ENERGY);

void flipbake_default_light() {
	vec3 reflected = COLOR.rgb;
#if defined(FLIPBAKE_NORMAL_TEXTURE) || defined(FLIPBAKE_USES_NORMAL) || defined(FLIPBAKE_USES_NORMAL_MAP)
	float facing = max(dot(NORMAL, LIGHT_DIRECTION), 0.0);
	reflected *= facing;
#if defined(FLIPBAKE_USES_SPECULAR_SHININESS) || defined(FLIPBAKE_SPECULAR_TEXTURE)
	// Blinn and Phong's highlight, normalised.
	float power = exp2(15.0 * SPECULAR_SHININESS.a - 1.0);
	float aligned = max(dot(NORMAL, normalize(LIGHT_DIRECTION + vec3(0.0, 0.0, 1.0))), 0.0);
	float highlight = pow(aligned, power) * (power + 8.0) / (8.0 * PI);
	reflected += SPECULAR_SHININESS.rgb * highlight / max(4.0 * NORMAL.z * facing, 0.75);
#endif
#endif
	LIGHT = LIGHT_COLOR * vec4(reflected, 1.0);
}

vec4 flipbake_color() {
#if !defined(FLIPBAKE_LIT)
	return COLOR;
#elif defined(FLIPBAKE_LIGHT_ONLY)
	return vec4(COLOR.rgb + LIGHT.rgb * LIGHT.a, COLOR.a * LIGHT.a);
#else
	return vec4(COLOR.rgb * flipbake_ambient + LIGHT.rgb * LIGHT.a, COLOR.a);
#endif
}
