// Stands in for Unity's Standard and Standard (Specular setup).
Shader "Standard"
{
    Properties
    {
        _Color ("Color", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
        _Glossiness ("Smoothness", Range(0, 1)) = 0.5
        _GlossMapScale ("Smoothness of a map", Range(0, 1)) = 1
        [Toggle(_SPECULAR_SETUP)] _SpecularSetup ("Specular, not metallic", Float) = 0
        [Gamma] _Metallic ("Metallic", Range(0, 1)) = 0
        _MetallicGlossMap ("Metallic map", 2D) = "white" {}
        _SpecColor ("Specular", Color) = (0.2, 0.2, 0.2, 1)
        _SpecGlossMap ("Specular map", 2D) = "white" {}
        _BumpScale ("Normal strength", Float) = 1
        _BumpMap ("Normal map", 2D) = "bump" {}
        _Parallax ("Height", Range(0.005, 0.08)) = 0.02
        _ParallaxMap ("Height map", 2D) = "black" {}
        _OcclusionStrength ("Occlusion", Range(0, 1)) = 1
        _OcclusionMap ("Occlusion map", 2D) = "white" {}
        _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission map", 2D) = "white" {}
        _DetailMask ("Detail mask", 2D) = "white" {}
        _DetailAlbedoMap ("Detail albedo", 2D) = "grey" {}
        _DetailNormalMapScale ("Detail normal strength", Float) = 1
        _DetailNormalMap ("Detail normal map", 2D) = "bump" {}
        _UVSec ("UV set of the details", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Destination factor", Float) = 0
        _ZWrite ("Write depth", Float) = 1
    }
    SubShader
    {
        Blend [_SrcBlend] [_DstBlend]
        ZWrite [_ZWrite]

        CGPROGRAM
        #pragma surface Surface Read vertex:Vertex keepalpha noambient
        #pragma target 3.0
        #pragma shader_feature _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON
        #pragma shader_feature _SPECULAR_SETUP
        #pragma shader_feature _METALLICGLOSSMAP
        #pragma shader_feature _SPECGLOSSMAP
        #pragma shader_feature _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
        #pragma shader_feature _SPECULARHIGHLIGHTS_OFF
        #pragma shader_feature _NORMALMAP
        #pragma shader_feature _PARALLAXMAP
        #pragma shader_feature _DETAIL_MULX2
        #pragma shader_feature _EMISSION
        #ifndef _SPECULAR_SETUP
        #define UNITY_SETUP_BRDF_INPUT MetallicSetup
        #endif
        #include "builtin/StandardPass.hlsl"

        struct Input { float4 coords; float3 viewDir; };
        struct Output : FragmentCommonData { float3 Normal, Emission; float Occlusion, Alpha; };

        void Vertex(inout appdata_full v, out Input o) { o.coords = flipbake_StandardUVs(v.texcoord.xy, v.texcoord1.xy); }

        void Surface(Input i, inout Output s)
        {
            float4 uv = Parallax(i.coords, i.viewDir);
            (FragmentCommonData)s = flipbake_ReadStandard(uv);
            s.Normal = NormalInTangentSpace(uv);
            s.Emission = Emission(uv.xy);
            s.Occlusion = Occlusion(uv.xy);
            s.Alpha = OutputForward(0, s.alpha).a;
        }

        float4 LightingRead(Output s, float3 viewDir, UnityGI gi)
        {
            s.normalWorld = normalize(s.Normal);
            s.eyeVec = -viewDir;
            return flipbake_ShadeStandard(s, s.Occlusion);
        }
        ENDCG
    }
}
