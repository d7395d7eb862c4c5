// UnityStandardParticles.cginc. Nothing fades near the camera or the scene, which a flipbook will not have.
#pragma once
#include "builtin/Standard.hlsl"
#include "common/Particles.hlsl"

sampler2D _MainTex, _BumpMap, _EmissionMap, _MetallicGlossMap;
float4 _MainTex_ST, _Color, _EmissionColor, _ColorAddSubDiff;
float _Cutoff, _BumpScale, _Metallic, _Glossiness, _DistortionStrengthScaled, _DistortionBlend;
#ifdef EFFECT_BUMP
sampler2D _GrabTexture;
#endif

struct Input
{
    float4 color : COLOR;
    float2 texcoord;
    float3 texcoord2AndBlend;
    float4 grabPassPosition;
};

struct VertexOutput
{
    float4 vertex : SV_POSITION;
    Input particle : TEXCOORD0;
};

float4 readTexture(sampler2D map, Input i)
{
#ifdef _REQUIRE_UV2
    return flipbake_BlendFrames(tex2D(map, i.texcoord), tex2D(map, i.texcoord2AndBlend.xy), i.texcoord2AndBlend);
#else
    return tex2D(map, i.texcoord);
#endif
}

void vert(inout appdata_full v, out Input o)
{
    o.color = v.color;
#ifdef _REQUIRE_UV2
    o.texcoord = v.texcoord.xy;
    o.texcoord2AndBlend = float3(v.texcoord.zw, v.texcoord1.x);
#else
    o.texcoord = TRANSFORM_TEX(v.texcoord, _MainTex);
#endif
    o.grabPassPosition = ComputeGrabScreenPos(UnityObjectToClipPos(v.vertex));
}

// The normal is in tangent space.
float4 flipbake_ParticleColor(Input i, out float3 normal, out float3 emission)
{
    float4 color = flipbake_MixParticle(readTexture(_MainTex, i) * _Color, i.color, _ColorAddSubDiff.xy);
    normal = float3(0, 0, 1);
    emission = 0;
#ifdef _NORMALMAP
    // Unity scales no normal below shader model 3, which is where its unlit shader is.
    normal = normalize(UnpackScaleNormal(readTexture(_BumpMap, i), _BumpScale));
#endif
#ifdef _EMISSION
    emission = readTexture(_EmissionMap, i).rgb * _EmissionColor.rgb;
#endif
#ifdef EFFECT_BUMP
    float4 shift = float4(normal.xy * (_DistortionStrengthScaled * color.a), 0, 0);
    color.rgb = flipbake_Distort(tex2Dproj(_GrabTexture, i.grabPassPosition + shift).rgb, color, _DistortionBlend);
#endif
#ifdef _ALPHAMODULATE_ON
    color.rgb = LerpWhiteTo(color.rgb, color.a);
#endif
#ifdef _ALPHATEST_ON
    clip(color.a - _Cutoff + 0.0001);
#endif
#if !defined(_ALPHABLEND_ON) && !defined(_ALPHAPREMULTIPLY_ON)
    color.a = 1;
#endif
    return color;
}

void surf(Input i, inout SurfaceOutputStandard s)
{
    float3 normal;
    float4 color = flipbake_ParticleColor(i, normal, s.Emission);
    s.Albedo = color.rgb;
    s.Alpha = color.a;
    s.Metallic = _Metallic;
    s.Smoothness = _Glossiness;
#ifdef _NORMALMAP
    s.Normal = normal;
#endif
#ifdef _METALLICGLOSSMAP
    float4 gloss = readTexture(_MetallicGlossMap, i);
    s.Metallic = gloss.r;
    s.Smoothness *= gloss.a;
#endif
}

void vertParticleUnlit(appdata_full v, out VertexOutput o)
{
    o.vertex = UnityObjectToClipPos(v.vertex);
    vert(v, o.particle);
}

float4 fragParticleUnlit(VertexOutput i) : SV_Target
{
    float3 normal, emission;
    float4 color = flipbake_ParticleColor(i.particle, normal, emission);
    return color + float4(emission, 0);
}
