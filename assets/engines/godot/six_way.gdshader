// Written by flipbake. Plays the atlas on 3D particles that face the camera, lit by the scene's
// lights through its six-way maps. It follows motion vectors if they were baked. The process
// material's animation speed sets the rate: 1 is once in a particle's life.
shader_type spatial;
render_mode blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, specular_disabled;

const bool LIT_IN_LINEAR = $lit_in_linear$;
const bool DECODE_MAPS = $encoded$;
const float AMBIENT_FACTOR = $ambient$;
// The effect's one hue. With 0 in alpha it has several, which are taken from the baked colour.
const vec4 HUE = vec4($hue$);
// Where the baked picture is darker than this, its hue gives way to white.
const float DARK = 1e-4;

uniform sampler2D atlas : $filter$$mipmaps$, repeat_disable;
uniform sampler2D positive : $filter$$mipmaps$, repeat_disable;
uniform sampler2D negative : $filter$$mipmaps$, repeat_disable;
uniform sampler2D motion : filter_linear, repeat_disable;
// directions> uniform int direction : hint_range(0, $last_direction$) = 0;
// directions> uniform float emission_energy : hint_range(0.0, 16.0) = 1.0;
uniform float emission_energy : hint_range(0.0, 16.0) = 1.0;

varying flat float frame;
// The cosine and sine of the particle's angle.
varying flat vec2 turned;
// The light given back from each end of each axis, and from all around.
varying vec3 along;
varying vec3 against;
varying float all_around;

$blending$

$playback$

// The positive map, the negative map and the baked colour, all premultiplied.
mat4 read_maps(vec2 source) {
	vec4 first = texture(positive, source);
	vec4 second = texture(negative, source);
	float opacity = STRAIGHT ? first.a : 1.0;
	first.rgb = (DECODE_MAPS ? decode_srgb(first) : first).rgb * opacity;
	second = (DECODE_MAPS ? decode_srgb(second) : second) * opacity;
	return mat4(first, second, premultiplied(texture(atlas, source)), vec4(0.0));
}

float brightest_of(vec3 color) {
	return max(max(color.r, color.g), color.b);
}

float sum_of(vec3 sides) {
	return sides.x + sides.y + sides.z;
}

// From the space in which the effect was lit to linear light.
vec3 as_light(vec3 value) {
	return LIT_IN_LINEAR ? value : decode_srgb(vec4(value, 0.0)).rgb;
}

// Compatibility takes a material's colours as sRGB.
vec3 for_renderer(vec3 color, bool srgb) {
	return srgb ? encode_srgb(vec4(color, 0.0)).rgb : color;
}

void vertex() {
	frame = INSTANCE_CUSTOM.z * FRAMES;
$billboard$
	turned = turn;
}

void fragment() {
	float t = blend_at(frame);
	mat4 maps = read_maps(moved(floor(frame), UV, t)) * (1.0 - t);
	maps += read_maps(moved(floor(frame) + 1.0, UV, t - 1.0)) * t;
	along = maps[0].rgb;
	against = maps[1].rgb;
	float around = length(max(maps[0].rgb, maps[1].rgb)) * AMBIENT_FACTOR;
	all_around = as_light(vec3(around)).r + DARK;

	// The baked colour is the glow, and light given back. Where the glow is strong, it hides that hue.
	vec3 baked = reblended(maps[2], true).rgb + DARK;
	float brightest = brightest_of(baked);
	float emission = as_light(maps[1].aaa).r;
	vec3 hue = mix(baked / brightest, vec3(1.0), min(4.0 * emission / brightest, 1.0));
	hue = HUE.a > 0.0 ? as_light(HUE.rgb) : hue;
	vec3 glow = max(baked - hue * max(brightest - emission, 0.0), vec3(DARK));
	glow *= emission * emission_energy / brightest_of(glow);

	vec3 tint = COLOR.rgb * COLOR.a;
	ALBEDO = for_renderer(hue * all_around, OUTPUT_IS_SRGB) * tint;
	EMISSION = for_renderer(glow, OUTPUT_IS_SRGB) * tint;
	ALPHA = reblended(maps[2], !OUTPUT_IS_SRGB).a * COLOR.a;
	SPECULAR = 0.0;
}

// What both ends of an axis give is scattered light. The rest falls off as on a surface, or where
// much is scattered, as in smoke, halfway to a plain mix of the sides.
void light() {
	vec3 side = vec3(dot(LIGHT.xy, vec2(turned.x, -turned.y)), dot(LIGHT.xy, turned.yx), -LIGHT.z);
	vec3 scattered = min(along, against);
	vec3 facing = (along - against) * side;
	float smoky = min(3.0 * sum_of(scattered) / (sum_of(max(along, against)) + DARK), 0.5);
	float direct = mix(max(sum_of(facing), 0.0), dot(max(facing, 0.0), abs(side)), smoky);
	float lit = dot(scattered, side * side) + direct;
	// Godot multiplies this by the albedo, and a light's colour by pi.
	DIFFUSE_LIGHT += as_light(vec3(lit)) / all_around * ATTENUATION * LIGHT_COLOR / PI;
}
