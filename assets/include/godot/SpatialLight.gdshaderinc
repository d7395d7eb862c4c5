// The recipe's light as a DirectionalLight3D, and its ambient light as a sky of one colour.

vec3 LIGHT = flipbake_to_light;
vec3 LIGHT_COLOR = flipbake_light_color * PI;
float ATTENUATION = 1.0;
float SPECULAR_AMOUNT = 1.0;
vec3 DIFFUSE_LIGHT, SPECULAR_LIGHT;

float flipbake_schlick(float cosine) {
	float rest = 1.0 - cosine;
	return rest * rest * rest * rest * rest;
}

vec3 flipbake_head_on_reflectance() { return mix(vec3(0.16 * SPECULAR * SPECULAR), ALBEDO, METALLIC); }

// The factor of the head-on reflectance and of the grazing one, over a whole sky. These are fits to
// the highlight's integral, good to 0.06.
vec2 flipbake_sky_reflectance() {
	float seen = clamp(dot(NORMAL, VIEW), 0.0, 1.0), width = min(ROUGHNESS * ROUGHNESS, 1.0);
	vec3 powers = vec3(1.0, seen, seen * seen);
	float lost = width * dot(powers, vec3(0.51, 0.44, -0.59) + width * vec3(-0.39, 0.68, 0.1));
	float grazing = flipbake_schlick(seen) / (1.0 + 13.5 * width * (1.0 - seen) * (1.0 - seen) / (seen + 0.8));
	return vec2(1.0 - lost - grazing, grazing);
}

// Makes up for the light that bounces more than once between microfacets.
vec3 flipbake_multiple_scattering() {
	vec2 single = flipbake_sky_reflectance();
	return 1.0 + flipbake_head_on_reflectance() * (1.0 / (single.x + single.y) - 1.0);
}

// Trowbridge and Reitz's distribution, times pi.
float flipbake_ggx(float aligned, float width) {
	float ratio = width / max(1.0 + aligned * aligned * (width * width - 1.0), 1e-9);
	return ratio * ratio;
}

// Times pi, as is the highlight.
float flipbake_diffuse(float facing, float seen, float half_angle) {
#if defined(FLIPBAKE_DIFFUSE_LAMBERT_WRAP)
	return max(facing + ROUGHNESS, 0.0) / ((1.0 + ROUGHNESS) * (1.0 + ROUGHNESS));
#elif defined(FLIPBAKE_DIFFUSE_TOON)
	return smoothstep(-ROUGHNESS, max(ROUGHNESS, 0.01), facing);
#elif defined(FLIPBAKE_DIFFUSE_BURLEY)
	float lit = max(facing, 0.0), retro = 2.0 * ROUGHNESS * half_angle * half_angle - 0.5;
	return lit * (1.0 + retro * flipbake_schlick(lit)) * (1.0 + retro * flipbake_schlick(seen));
#else
	return max(facing, 0.0);
#endif
}

vec3 flipbake_highlight(float lit, float seen, vec3 halfway) {
	float width = ROUGHNESS * ROUGHNESS, aligned = clamp(dot(NORMAL, halfway), 0.0, 1.0);
#ifdef FLIPBAKE_USES_ANISOTROPY
	vec2 flow = ANISOTROPY > 0.01 ? ANISOTROPY_FLOW : vec2(1.0, 0.0);
	vec3 along = normalize(TANGENT * flow.x + BINORMAL * flow.y), across = normalize(BINORMAL * flow.x - TANGENT * flow.y);
	float aspect = sqrt(1.0 - 0.9 * ANISOTROPY);
	vec3 widths = vec3(width / aspect, width * aspect, 1.0);
	mat3 frame = mat3(along, across, NORMAL);
	vec3 stretched = halfway * frame / widths;
	float spread = dot(stretched, stretched) * width;
	float lobe = 0.5 / (spread * spread * (lit * length(VIEW * frame * widths) + seen * length(LIGHT * frame * widths)));
#else
	float lobe = flipbake_ggx(aligned, width) * 0.5 / mix(2.0 * lit * seen, lit + seen, width);
#endif
	vec3 head_on = flipbake_head_on_reflectance();
	float grazing = clamp(16.5 * (head_on.r + head_on.g + head_on.b), METALLIC, 1.0);
	vec3 fresnel = mix(head_on, vec3(grazing), flipbake_schlick(clamp(dot(LIGHT, halfway), 0.0, 1.0)));
	return ROUGHNESS > 0.0 && lit > 0.0 ? lit * lobe * fresnel * flipbake_multiple_scattering() : vec3(0.0);
}

void flipbake_default_light() {
	vec3 halfway = normalize(LIGHT + VIEW + vec3(0.0, 1e-9, 0.0));
	float facing = min(dot(NORMAL, LIGHT), 1.0), lit = max(facing, 0.0), seen = max(dot(NORMAL, VIEW), 1e-4);
	float half_angle = clamp(dot(LIGHT, halfway), 0.0, 1.0);

	vec3 diffuse = mix(vec3(flipbake_diffuse(facing, seen, half_angle)), vec3(1.0), BACKLIGHT);
	float rim = pow(max(1.0 - seen, 1e-4), max(16.0 * (1.0 - ROUGHNESS), 0.0));
	DIFFUSE_LIGHT = diffuse * flipbake_light_color + RIM * rim * mix(vec3(1.0), ALBEDO, RIM_TINT) * LIGHT_COLOR;

	float coat = flipbake_ggx(clamp(dot(NORMAL, halfway), 0.0, 1.0), mix(0.001, 0.1, CLEARCOAT_ROUGHNESS));
	coat *= mix(0.04, 1.0, flipbake_schlick(half_angle)) * 0.25 / (half_angle * half_angle + 1e-4);
	SPECULAR_LIGHT = CLEARCOAT * coat * lit * flipbake_light_color;
#if defined(FLIPBAKE_SPECULAR_TOON)
	float edge = (1.0 - ROUGHNESS) * (1.0 - ROUGHNESS);
	float spot = smoothstep(edge - 0.5 * ROUGHNESS, edge + 0.5 * ROUGHNESS, dot(reflect(-LIGHT, NORMAL), VIEW));
	DIFFUSE_LIGHT += ROUGHNESS > 0.0 ? spot * edge * LIGHT_COLOR : vec3(0.0);
#elif !defined(FLIPBAKE_SPECULAR_DISABLED)
	SPECULAR_LIGHT += flipbake_highlight(lit, seen, halfway) * flipbake_light_color;
#endif
}

vec3 flipbake_from_sky() {
	vec3 head_on = flipbake_head_on_reflectance();
#ifdef FLIPBAKE_DIFFUSE_TOON
	vec3 mirrored = 2.0 * SPECULAR * METALLIC * ALBEDO;
#else
	vec2 parts = flipbake_sky_reflectance();
	vec3 mirrored = (head_on * parts.x + clamp(50.0 * head_on.g, METALLIC, 1.0) * parts.y) * flipbake_multiple_scattering();
#endif
	vec3 scattered = mix(flipbake_ambient, IRRADIANCE.rgb, IRRADIANCE.a) * ALBEDO * (1.0 - METALLIC);
	return scattered * AO + mix(flipbake_ambient, RADIANCE.rgb, RADIANCE.a) * mirrored;
}

vec4 flipbake_color() {
#ifdef FLIPBAKE_LIT
	vec3 color = (DIFFUSE_LIGHT * ALBEDO * (1.0 - METALLIC) + SPECULAR_LIGHT) * mix(1.0, AO, AO_LIGHT_AFFECT) + EMISSION;
#ifndef FLIPBAKE_AMBIENT_LIGHT_DISABLED
	color += flipbake_from_sky();
#endif
#else
	vec3 color = ALBEDO;
#endif
#ifndef FLIPBAKE_FOG_DISABLED
	color = mix(color, FOG.rgb, FOG.a);
#endif
#ifndef FLIPBAKE_TRANSPARENT
	ALPHA = 1.0;
#endif
	return vec4(flipbake_encoded(color) * PREMUL_ALPHA_FACTOR, ALPHA);
}
