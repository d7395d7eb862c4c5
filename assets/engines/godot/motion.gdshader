// Written by flipbake. Plays the atlas on a Sprite2D that shows its first cell, moving each frame
// along its motion vectors. Animate `frame`, or change the AnimationPlayer's speed.
shader_type canvas_item;
render_mode blend_premul_alpha;

uniform sampler2D atlas : $filter$, repeat_disable;
uniform sampler2D motion : filter_linear, repeat_disable;
// directions> uniform int direction : hint_range(0, $last_direction$) = 0;
// directions> uniform float frame = 0.0;
uniform float frame = 0.0;
// Godot darkens this where it blends in linear light.
uniform vec4 mid_grey : source_color = vec4(0.5);

varying vec4 tint;

$blending$

$playback$

void vertex() {
	tint = vec4(COLOR.rgb * COLOR.a, COLOR.a);
}

void fragment() {
	float t = blend_at(frame);
	vec4 now = premultiplied(texture(atlas, moved(floor(frame), UV * GRID, t)));
	vec4 next = premultiplied(texture(atlas, moved(floor(frame) + 1.0, UV * GRID, t - 1.0)));
	COLOR = reblended(mix(now, next, t), mid_grey.r < 0.4) * tint;
}
