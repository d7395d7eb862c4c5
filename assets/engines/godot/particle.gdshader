// Written by flipbake. Plays the atlas on 3D particles that face the camera, at the process
// material's animation speed: 1 is once in a particle's life.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled;

const vec2 GRID = vec2($grid$);
const float FRAMES = $frames$.0;
const bool LOOPS = $loops$;

uniform sampler2D atlas : $filter$$mipmaps$, repeat_disable;

// directions> uniform int direction : hint_range(0, $last_direction$) = 0;
// directions> varying flat vec2 cell;
varying flat vec2 cell;

$blending$

void vertex() {
	float frame = floor((LOOPS ? fract(INSTANCE_CUSTOM.z) : INSTANCE_CUSTOM.z) * FRAMES);
	frame = clamp(frame, 0.0, FRAMES - 1.0);
	float row = floor((frame + 0.5) / GRID.x);
	// directions> cell = vec2(frame - row * GRID.x, row + float(direction * $block$));
	cell = vec2(frame - row * GRID.x, row);

$billboard$
}

void fragment() {
	// Half a texel inside the cell, so that filtering never reaches a neighbour.
	vec2 margin = 0.5 * GRID / vec2(textureSize(atlas, 0));
	vec4 texel = texture(atlas, (cell + clamp(UV, margin, 1.0 - margin)) / GRID);
	vec4 color = reblended(premultiplied(texel), !OUTPUT_IS_SRGB);
	ALBEDO = color.rgb * COLOR.rgb * COLOR.a;
	ALPHA = color.a * COLOR.a;
}
