// Written by flipbake. Plays the atlas on a quad, moving each frame along its motion vectors.
// On particles, leave Texture Sheet Animation off, set Speed to 0, and add the custom vertex
// stream AgePercent after UV: the clip then plays once over each particle's life.
Shader "Flipbake/$name$ (motion)"
{
    Properties
    {
        [NoScaleOffset] _MainTex ("Atlas", 2D) = "white" {}
        [NoScaleOffset] _MotionTex ("Motion vectors", 2D) = "linearGray" {}
        // directions> [IntRange] _Direction ("Direction", Range(0, $last_direction$)) = 0
        // directions> _Speed ("Speed", Float) = $loops$
        _Speed ("Speed", Float) = $loops$
        _Frame ("Frame", Range(0, $frames$)) = 0
    }

    CGINCLUDE
$playback$
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        Cull Off
        ZWrite Off

        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            Varyings vert(float4 position : POSITION, float4 color : COLOR, float3 uv : TEXCOORD0)
            {
                Varyings o = Play(color, uv, _Time.y);
                o.position = UnityObjectToClipPos(position);
                return o;
            }

            float4 frag(Varyings i) : SV_Target
            {
                float4 sources = Sources(i);
                return lerp(Baked(sources.xy), Baked(sources.zw), i.uvAndBlend.z) * i.tint;
            }
            ENDCG
        }
    }
}
