// The scene's light and the normal map, for shaders that march through a volume.
// Include this after UnityCG.cginc. It is not part of All.hlsl.
#ifndef FLIPBAKE_VOLUME_LIGHT
#define FLIPBAKE_VOLUME_LIGHT

#include "Color.hlsl"

#ifndef UNITY_MATRIX_V
// GLSL and Godot shaders have none of Unity's variables. They get a white light from the upper left.
#define UNITY_MATRIX_V float3x3(1, 0, 0, 0, 1, 0, 0, 0, -1)
static const float3x3 unity_WorldToObject = float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1);
static const float3 _WorldSpaceLightPos0 = float3(-0.48, 0.64, -0.6), _LightColor0 = 1, unity_AmbientSky = 0.18;
static const bool flipbake_IsSixWay = false;
#else
// The light is one of a six-way map's, and not the scene's own.
bool flipbake_IsSixWay;
#ifndef UNITY_LIGHTING_COMMON_INCLUDED
float4 _LightColor0;
#endif
#endif

// In object space and linear light.
struct VolumeLight
{
    float3 toward, color, ambient;
};

// A gamma project encodes a light's colour, but not its intensity.
float3 LinearLight(float3 light)
{
    float intensity = max(max(light.r, 1e-9), max(light.g, light.b));
    return ToLinear(light / intensity) * intensity;
}

VolumeLight SceneLight()
{
    VolumeLight light;
    light.toward = normalize(mul((float3x3)unity_WorldToObject, _WorldSpaceLightPos0.xyz));
    light.color = LinearLight(_LightColor0.rgb);
    light.ambient = LinearLight(unity_AmbientSky.rgb);
    return light;
}

// The scene's light from a direction of the shader's own. Six-way maps still get theirs.
VolumeLight SceneLightFrom(float3 toward)
{
    VolumeLight light = SceneLight();
    light.toward = flipbake_IsSixWay ? light.toward : toward;
    return light;
}

// The same from `degrees` anticlockwise of the right, and a little in front. A negative angle leaves it where it is.
VolumeLight SceneLightFrom(float degrees, float inFront)
{
    float3 toward = normalize(float3(cos(radians(degrees)), sin(radians(degrees)), -inFront));
    return SceneLightFrom(degrees < 0 ? SceneLight().toward : toward);
}

// What smoke sends to the eye when `direct` of the light and `open` of the ambient reach it.
// It is linear in the light, so that six-way maps add up and an emission map holds no smoke.
float3 Scattered(VolumeLight light, float3 albedo, float direct, float open)
{
    return light.color * saturate(albedo * direct) + light.ambient * albedo * open;
}

// For a pass with `#pragma flipbake_draws_normals` to return while FLIPBAKE_DRAW_NORMALS is defined.
// `seen` is a sum of normals: right, up and toward the viewer.
float4 NormalMapTexel(float3 seen, float opacity)
{
    // Where the near and far sides of thin smoke cancel, it faces the viewer.
    seen.z = abs(seen.z) + 0.1 * length(seen) + 1e-9;
    return float4(0.5 + 0.5 * normalize(seen), opacity);
}

// The same for a layer of normals in object space.
float4 NormalMapTexel(float4 layer)
{
    return NormalMapTexel(mul((float3x3)UNITY_MATRIX_V, mul(layer.xyz, (float3x3)unity_WorldToObject)), layer.a);
}

#endif
