shader_type canvas_item;

uniform sampler2D noise : repeat_enable;
uniform sampler2D spot;
uniform sampler2D ramp : source_color;
uniform sampler2D width;
uniform float rise : hint_range(0.0, 2.0) = 0.5;

void vertex() {
	VERTEX.x += sin(TIME * TAU) * 6.0 * (1.0 - UV.y);
}

void fragment() {
	float across = (UV.x - 0.5) / texture(width, vec2(UV.y, 0.0)).r;
	float heat = texture(spot, vec2(across + 0.5, UV.y)).r;
	heat *= 0.4 + texture(noise, UV + vec2(0.0, TIME * rise)).r;
	COLOR = texture(ramp, vec2(heat, 0.0));
}
