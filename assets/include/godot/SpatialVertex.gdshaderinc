// A spatial shader's transforms and its vertex stage.

// Between flipbake's clip space and Godot's, where y runs down and depth is reversed.
#ifdef FLIPBAKE_COMPATIBILITY
const bool OUTPUT_IS_SRGB = true;
const float CLIP_SPACE_FAR = -1.0;
vec4 flipbake_to_godot(vec4 clip) { return vec4(clip.x, -clip.yz, clip.w); }
vec4 flipbake_from_godot(vec4 clip) { return flipbake_to_godot(clip); }
#else
const bool OUTPUT_IS_SRGB = false;
const float CLIP_SPACE_FAR = 0.0;
vec4 flipbake_to_godot(vec4 clip) { return vec4(clip.x, -clip.y, 0.5 * (clip.w - clip.z), clip.w); }
vec4 flipbake_from_godot(vec4 clip) { return vec4(clip.x, -clip.y, clip.w - 2.0 * clip.z, clip.w); }
#endif

const bool IN_SHADOW_PASS = false, IS_MULTIVIEW = false;
const int VIEW_INDEX = 0, VIEW_MONO_LEFT = 0, VIEW_RIGHT = 1;
const uint CAMERA_VISIBLE_LAYERS = 0xFFFFFu;
const float EXPOSURE = 1.0;
const vec3 EYE_OFFSET = vec3(0.0);

vec2 VIEWPORT_SIZE = flipbake_size;
mat4 VIEW_MATRIX = flipbake_view;
mat4 INV_VIEW_MATRIX = inverse(flipbake_view);
mat4 MAIN_CAM_INV_VIEW_MATRIX = INV_VIEW_MATRIX;
mat4 PROJECTION_MATRIX = mat4(
	flipbake_to_godot(flipbake_projection[0]), flipbake_to_godot(flipbake_projection[1]),
	flipbake_to_godot(flipbake_projection[2]), flipbake_to_godot(flipbake_projection[3]));
mat4 INV_PROJECTION_MATRIX = inverse(PROJECTION_MATRIX);
vec3 CAMERA_POSITION_WORLD = INV_VIEW_MATRIX[3].xyz;
vec3 CAMERA_DIRECTION_WORLD = INV_VIEW_MATRIX[2].xyz;
mat4 MODEL_MATRIX, MODELVIEW_MATRIX;
mat3 MODEL_NORMAL_MATRIX, MODELVIEW_NORMAL_MATRIX;
vec3 NODE_POSITION_WORLD, NODE_POSITION_VIEW;

varying vec3 VERTEX;
varying vec3 NORMAL;
varying vec3 TANGENT;
varying vec3 BINORMAL;
varying vec2 UV2;
vec4 POSITION = vec4(1.0);
float ROUGHNESS = 1.0;
float Z_CLIP_SCALE = 1.0;
uvec4 BONE_INDICES;
vec4 BONE_WEIGHTS;

void flipbake_place(mat4 model) {
	MODEL_MATRIX = model;
	// Godot takes the plain matrix unless its scale is uneven.
	vec3 scale = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
	bool is_even = all(lessThan(abs(scale - scale.yzx), 1e-3 * scale));
	MODEL_NORMAL_MATRIX = is_even ? mat3(model) : transpose(inverse(mat3(model)));
	NODE_POSITION_WORLD = model[3].xyz;
	NODE_POSITION_VIEW = (VIEW_MATRIX * model[3]).xyz;
}

void flipbake_transform(mat4 points, mat3 directions) {
	VERTEX = (points * vec4(VERTEX, 1.0)).xyz;
	NORMAL = directions * NORMAL;
	TANGENT = directions * TANGENT;
	BINORMAL = directions * BINORMAL;
}

void flipbake_begin_vertex(vec3 position, vec3 normal, vec4 tangent, vec2 uv2, vec4 instance) {
	VERTEX = position;
	NORMAL = flipbake_mirrored(normal);
	TANGENT = flipbake_mirrored(tangent.xyz);
	BINORMAL = flipbake_mirrored(cross(normal, tangent.xyz)) * tangent.w;
#ifdef FLIPBAKE_FILLS_SCREEN
	VERTEX *= 2.0;
#endif
#ifdef FLIPBAKE_PARTICLES
	// A particle arrives in the world. Its own space faces the camera, so code that makes a billboard
	// changes nothing. Such code often drops the scale, so then that stays in the vertices.
#ifdef FLIPBAKE_USES_MODELVIEW_MATRIX
	instance.w = 1.0;
#endif
	VERTEX = (VERTEX - instance.xyz) / instance.w;
	flipbake_transform(mat4(mat3(VIEW_MATRIX)), mat3(VIEW_MATRIX));
	mat4 model = INV_VIEW_MATRIX * instance.w;
	model[3] = vec4(instance.xyz, 1.0);
	UV2 = UV;
	flipbake_place(model);
#else
	UV2 = vec2(uv2.x, 1.0 - uv2.y);
	flipbake_place(flipbake_model);
#endif
	MODELVIEW_MATRIX = VIEW_MATRIX * MODEL_MATRIX;
	MODELVIEW_NORMAL_MATRIX = mat3(VIEW_MATRIX) * MODEL_NORMAL_MATRIX;
#if defined(FLIPBAKE_WORLD_VERTEX_COORDS) && !defined(FLIPBAKE_SKIP_VERTEX_TRANSFORM)
	flipbake_transform(MODEL_MATRIX, MODEL_NORMAL_MATRIX);
#endif
}

vec4 flipbake_end_vertex() {
#if defined(FLIPBAKE_SKIP_VERTEX_TRANSFORM)
#elif defined(FLIPBAKE_WORLD_VERTEX_COORDS)
	flipbake_transform(VIEW_MATRIX, mat3(VIEW_MATRIX));
#else
	flipbake_transform(MODELVIEW_MATRIX, MODELVIEW_NORMAL_MATRIX);
#endif
	NORMAL = normalize(NORMAL);
	TANGENT = normalize(TANGENT);
	BINORMAL = normalize(BINORMAL);
#ifndef FLIPBAKE_USES_POSITION
	POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
#endif
	return flipbake_from_godot(POSITION);
}
