const vec2 GRID = vec2($grid$);
const float FRAMES = $frames$.0;
const bool LOOPS = $loops$;
const bool BLENDS_FRAMES = $blends$;
const vec2 MOTION_SCALE = vec2($scale$);

// The column and row of a frame, counted from the top left.
vec2 cell_of(float index) {
	float wrapped = index - FRAMES * floor((index + 0.5) / FRAMES);
	float shown = LOOPS ? wrapped : clamp(index, 0.0, FRAMES - 1.0);
	float row = floor((shown + 0.5) / GRID.x);
	// directions> return vec2(shown - row * GRID.x, row + float(direction * $block$));
	return vec2(shown - row * GRID.x, row);
}

// Stays half a texel inside the cell, so that filtering never reaches a neighbour.
vec2 atlas_uv(vec2 cell, vec2 uv, ivec2 size) {
	vec2 margin = 0.5 * GRID / vec2(size);
	return (cell + clamp(uv, margin, 1.0 - margin)) / GRID;
}

// Where the atlas holds what will be at `uv`, `steps` frames after the one at `index`.
vec2 moved(float index, vec2 uv, float steps) {
	vec2 cell = cell_of(index);
	vec2 stored = texture(motion, atlas_uv(cell, uv, textureSize(motion, 0))).rg;
	return atlas_uv(cell, uv - (2.0 * stored - 1.0) * MOTION_SCALE * steps, textureSize(atlas, 0));
}

// How far playback is from a frame to the next.
float blend_at(float index) {
	bool held = !BLENDS_FRAMES || !LOOPS && (index < 0.0 || index > FRAMES - 1.0);
	return held ? 0.0 : fract(index);
}
