// What comes before and after a spatial shader's fragment().

bool FRONT_FACING;
vec3 VIEW;
float DEPTH;
vec3 ALBEDO = vec3(1.0);
float ALPHA = 1.0;
float PREMUL_ALPHA_FACTOR = 1.0;
float ALPHA_SCISSOR_THRESHOLD = 1.0;
float ALPHA_ANTIALIASING_EDGE;
float METALLIC;
float SPECULAR = 0.5;
vec3 EMISSION, BACKLIGHT;
float RIM, RIM_TINT, CLEARCOAT, CLEARCOAT_ROUGHNESS, ANISOTROPY;
vec2 ANISOTROPY_FLOW = vec2(1.0, 0.0);
float AO = 1.0;
float AO_LIGHT_AFFECT;
vec4 FOG, RADIANCE, IRRADIANCE;

// These need shadows, a sky or the screen's neighbouring pixels. They can be set, to no effect.
float SSS_STRENGTH, SSS_TRANSMITTANCE_DEPTH, SSS_TRANSMITTANCE_BOOST;
vec4 SSS_TRANSMITTANCE_COLOR = vec4(0.0, 0.0, 0.0, 1.0);
vec3 BENT_NORMAL_MAP = vec3(0.5);
float ALPHA_HASH_SCALE = 1.0;
vec2 ALPHA_TEXTURE_COORDINATE;

// The Compatibility renderer's shaders work in sRGB, but its lighting is linear.
#ifdef FLIPBAKE_COMPATIBILITY
vec3 flipbake_decoded(vec3 color) {
	return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}
vec3 flipbake_encoded(vec3 color) {
	return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, lessThan(color, vec3(0.0031308)));
}
#else
vec3 flipbake_decoded(vec3 color) { return color; }
vec3 flipbake_encoded(vec3 color) { return color; }
#endif

void flipbake_begin_fragment(bool is_front) {
	// As in Godot, a particle's fragments see its emitter's matrix.
	flipbake_place(flipbake_model);
	FRONT_FACING = is_front;
	NORMAL = is_front ? NORMAL : -NORMAL;
	VIEW = -normalize(VERTEX);
	LIGHT_VERTEX = VERTEX;
	DEPTH = FRAGCOORD.z;
}

void flipbake_end_fragment() {
#if defined(FLIPBAKE_USES_ALPHA_ANTIALIASING_EDGE)
	float edge = ALPHA_ANTIALIASING_EDGE;
#ifdef FLIPBAKE_USES_ALPHA_SCISSOR_THRESHOLD
	edge = clamp(edge + ALPHA_SCISSOR_THRESHOLD, 0.0, 1.0);
#endif
	ALPHA = clamp((ALPHA - edge) / max(fwidth(ALPHA), 1e-4) + 0.5, 0.0, 1.0);
#elif defined(FLIPBAKE_USES_ALPHA_SCISSOR_THRESHOLD)
	if (ALPHA < ALPHA_SCISSOR_THRESHOLD) discard;
	ALPHA = 1.0;
#endif
#ifdef FLIPBAKE_PREPASS
	if (ALPHA < 0.99) discard;
#endif
#ifdef FLIPBAKE_USES_NORMAL_MAP
	vec2 slope = NORMAL_MAP.xy * 2.0 - 1.0;
	vec3 mapped = mat3(TANGENT, BINORMAL, NORMAL) * vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
	NORMAL = mix(NORMAL, mapped, NORMAL_MAP_DEPTH);
#endif
	NORMAL = normalize(NORMAL);
	VIEW = -normalize(LIGHT_VERTEX);
	ALBEDO = flipbake_decoded(ALBEDO);
	EMISSION = flipbake_decoded(EMISSION);
}

// As the mesh has it. The back of a two-sided sheet is turned to the camera afterwards.
vec3 flipbake_view_normal(bool is_front) { return is_front ? NORMAL : -NORMAL; }
