// What every type of Godot shader has. Each type's own files follow, then the user's, then Entry.hlsl.

#define FLIPBAKE 1
#define RENDERER_COMPATIBILITY 0
#define RENDERER_MOBILE 1
#define RENDERER_FORWARD_PLUS 2
#ifdef FLIPBAKE_COMPATIBILITY
#define CURRENT_RENDERER RENDERER_COMPATIBILITY
#else
#define CURRENT_RENDERER RENDERER_FORWARD_PLUS
#endif

const float PI = 3.14159265358979;
const float TAU = 6.28318530717959;
const float E = 2.71828182845905;

uniform float TIME;
uniform mat4 flipbake_model;
uniform mat4 flipbake_view;
// To flipbake's clip space, which is OpenGL's.
uniform mat4 flipbake_projection;
uniform vec2 flipbake_size;
// In view space.
uniform vec3 flipbake_to_light;
uniform vec3 flipbake_light_color;
uniform vec3 flipbake_ambient;

varying vec2 UV;
varying vec4 COLOR;
vec4 CUSTOM0, CUSTOM1, CUSTOM2, CUSTOM3, INSTANCE_CUSTOM;
int VERTEX_ID, INSTANCE_ID;
float POINT_SIZE = 1.0;
vec2 POINT_COORD = vec2(0.5);
vec4 FRAGCOORD;
vec2 SCREEN_UV;
vec3 NORMAL_MAP = vec3(0.5, 0.5, 1.0);
float NORMAL_MAP_DEPTH = 1.0;
vec3 LIGHT_VERTEX;
bool LIGHT_IS_DIRECTIONAL = true;

// Godot's space is right-handed: it is flipbake's with z negated.
vec3 flipbake_mirrored(vec3 v) { return vec3(v.xy, -v.z); }

// Sets what any vertex has, and gives its instance's centre and size.
vec4 flipbake_instance(vec4 color, vec4 uv0, vec4 uv1, mat4 custom, int id) {
	UV = vec2(uv0.x, 1.0 - uv0.y);
	COLOR = color;
	CUSTOM0 = custom[0];
	CUSTOM1 = custom[1];
	CUSTOM2 = custom[2];
	CUSTOM3 = custom[3];
	VERTEX_ID = id;
#ifdef FLIPBAKE_PARTICLES
	// Its angle is 0, since its vertices are already turned.
	INSTANCE_CUSTOM = vec4(0.0, uv0.zz, 1.0);
	INSTANCE_ID = int(uv0.w * 4096.0);
	return vec4(flipbake_mirrored(uv1.xyz), max(uv1.w, 1e-6));
#else
	INSTANCE_CUSTOM = vec4(0.0, uv0.zz, 0.0);
	return vec4(0.0, 0.0, 0.0, 1.0);
#endif
}

// Godot counts pixels from the top, and depth from the far plane.
void flipbake_locate_fragment(vec4 position) {
	FRAGCOORD = vec4(position.x, flipbake_size.y - position.y, 1.0 - position.z, 1.0 / position.w);
	SCREEN_UV = FRAGCOORD.xy / flipbake_size;
}

// For the normal map. Added light covers as much as its brightest channel.
vec4 flipbake_normal_texel(vec3 normal, vec4 color) {
	float brightest = max(color.r, max(color.g, color.b));
#if defined(FLIPBAKE_BLEND_ADD)
	color.a *= brightest;
#elif defined(FLIPBAKE_BLEND_PREMUL_ALPHA)
	color.a = max(color.a, brightest);
#endif
	return vec4(normal * 0.5 + 0.5, color.a);
}
