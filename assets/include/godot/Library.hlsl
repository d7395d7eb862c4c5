// What flipbake's include library expects of a shader.

static float4 _Time = TIME * float4(0.05, 1, 2, 3);
