	vec2 turn = vec2(cos(INSTANCE_CUSTOM.x), sin(INSTANCE_CUSTOM.x));
	vec2 right = vec2(turn.x, -turn.y) * length(MODEL_MATRIX[0].xyz);
	vec2 up = turn.yx * length(MODEL_MATRIX[1].xyz);
	vec4 centre = VIEW_MATRIX * MODEL_MATRIX[3];
	MODELVIEW_MATRIX = mat4(vec4(right, 0.0, 0.0), vec4(up, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0), centre);
