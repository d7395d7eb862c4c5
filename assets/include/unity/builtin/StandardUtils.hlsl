// How the Standard models split a colour into diffuse and specular, and their normal-map helpers.
#pragma once
#define UNITY_STANDARD_UTILS_INCLUDED
#include "builtin/UnityCG.hlsl"

float SpecularStrength(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return unity_ColorSpaceDielectricSpec.a * (1 - metallic); }

float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 specular, out float unreflected)
{
    unreflected = 1 - SpecularStrength(specular);
    return albedo * unreflected;
}

float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 specular, out float unreflected)
{
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    unreflected = OneMinusReflectivityFromMetallic(metallic);
    return albedo * unreflected;
}

// Glass: reflections stay whole, and hide what is behind them.
float3 PreMultiplyAlpha(float3 diffuse, float alpha, float unreflected, out float coverage)
{
#ifdef _ALPHAPREMULTIPLY_ON
    coverage = 1 - unreflected * (1 - alpha);
    return diffuse * alpha;
#else
    coverage = alpha;
    return diffuse;
#endif
}

float2 ParallaxOffset1Step(float height, float amplitude, float3 viewDir) { return ParallaxOffset(height, amplitude, viewDir); }
// Below shader model 3, Unity leaves the scale out.
#if SHADER_TARGET < 30
#define flipbake_BumpScale(scale) 1
#else
#define flipbake_BumpScale(scale) scale
#endif
float3 UnpackScaleNormalRGorAG(float4 texel, float scale) { return UnpackNormalWithScale(texel, flipbake_BumpScale(scale)); }
float3 UnpackScaleNormalDXT5nm(float4 texel, float scale) { return flipbake_UnpackNormalAG(texel, flipbake_BumpScale(scale)); }
float3 UnpackScaleNormal(float4 texel, float scale) { return UnpackScaleNormalRGorAG(texel, scale); }
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }

float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float handedness)
{
    return float3x3(tangent, cross(normal, tangent) * (handedness * unity_WorldTransformParams.w), normal);
}

float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 worldPos) { return ambient + unity_AmbientSky.rgb; }
