// A canvas item is drawn as a centred Sprite2D that is scaled to the mesh: a unit is a texel of its TEXTURE.
// The canvas is the frame, in pixels from the top left.

varying vec2 VERTEX;
mat4 MODEL_MATRIX;
mat4 CANVAS_MATRIX = mat4(1.0);
mat4 SCREEN_MATRIX = mat4(
	vec4(2.0 / flipbake_size.x, 0.0, 0.0, 0.0), vec4(0.0, 2.0 / flipbake_size.y, 0.0, 0.0),
	vec4(0.0, 0.0, 1.0, 0.0), vec4(-1.0, -1.0, 0.0, 1.0));
vec2 TEXTURE_PIXEL_SIZE = 1.0 / vec2(textureSize(TEXTURE, 0));
vec2 SCREEN_PIXEL_SIZE = 1.0 / flipbake_size;
vec4 REGION_RECT = vec4(0.0, 0.0, 1.0, 1.0);
bool AT_LIGHT_PASS = false;
vec2 SHADOW_VERTEX;
vec3 NORMAL = vec3(0.0, 0.0, 1.0);
vec4 SPECULAR_SHININESS;

// Nothing casts a shadow, so every occluder is as far away as Godot can tell.
float texture_sdf(vec2 position) { return 16384.0; }
vec2 texture_sdf_normal(vec2 position) { return vec2(0.0); }
vec2 sdf_to_screen_uv(vec2 position) { return position / flipbake_size; }
vec2 screen_uv_to_sdf(vec2 uv) { return uv * flipbake_size; }

// Where the scene puts the vertex, and that place on the canvas as MODEL_MATRIX has it.
vec4 flipbake_unmoved_clip;
vec2 flipbake_unmoved;

vec2 flipbake_on_canvas(vec4 clip) { return (vec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5) * flipbake_size; }

void flipbake_begin_vertex(vec3 position, vec3 normal, vec4 tangent, vec2 uv2, vec4 instance) {
	mat4 to_clip = flipbake_projection * flipbake_view * flipbake_model;
	vec2 texels = vec2(textureSize(TEXTURE, 0)) * vec2(1.0, -1.0) / instance.w;
	vec4 centre = to_clip * vec4(instance.xyz, 1.0);
	vec2 origin = flipbake_on_canvas(centre);
	vec2 right = (flipbake_on_canvas(centre + to_clip[0]) - origin) / texels.x;
	vec2 down = (flipbake_on_canvas(centre + to_clip[1]) - origin) / texels.y;
	MODEL_MATRIX = mat4(vec4(right, 0.0, 0.0), vec4(down, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0), vec4(origin, 0.0, 1.0));
	VERTEX = (position.xy - instance.xy) * texels;
	flipbake_unmoved_clip = to_clip * vec4(position, 1.0);
	flipbake_unmoved = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
#ifdef FLIPBAKE_WORLD_VERTEX_COORDS
	VERTEX = flipbake_unmoved;
#endif
}

// Only what vertex() changed is taken from the canvas, so a mesh keeps its perspective.
vec4 flipbake_end_vertex() {
#if !defined(FLIPBAKE_WORLD_VERTEX_COORDS) && !defined(FLIPBAKE_SKIP_VERTEX_TRANSFORM)
	VERTEX = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
#endif
	vec4 clip = flipbake_unmoved_clip;
#if defined(FLIPBAKE_HAS_VERTEX) || defined(FLIPBAKE_SKIP_VERTEX_TRANSFORM)
	clip.xy += (VERTEX - flipbake_unmoved) / flipbake_size * vec2(2.0, -2.0) * clip.w;
#endif
	return clip;
}

// On the canvas, y runs down.
vec2 flipbake_slope(vec2 encoded) { return (encoded * 2.0 - 1.0) * vec2(1.0, -1.0); }

void flipbake_begin_fragment(bool is_front) {
	COLOR *= texture(TEXTURE, UV);
	SPECULAR_SHININESS = texture(SPECULAR_SHININESS_TEXTURE, UV);
	SHADOW_VERTEX = VERTEX;
	LIGHT_VERTEX = vec3(VERTEX, 0.0);
#ifdef FLIPBAKE_NORMAL_TEXTURE
	NORMAL.xy = flipbake_slope(texture(NORMAL_TEXTURE, UV).xy);
	NORMAL.z = sqrt(max(1.0 - dot(NORMAL.xy, NORMAL.xy), 0.0));
#endif
}

void flipbake_end_fragment() {
#ifdef FLIPBAKE_USES_NORMAL_MAP
	NORMAL = mix(vec3(0.0, 0.0, 1.0), vec3(flipbake_slope(NORMAL_MAP.xy), NORMAL_MAP.z), NORMAL_MAP_DEPTH);
#endif
	NORMAL = normalize(NORMAL);
}

// The back of a two-sided sheet is turned to the camera afterwards.
vec3 flipbake_view_normal(bool is_front) { return NORMAL * vec3(1.0, -1.0, 1.0) * (is_front ? 1.0 : -1.0); }
