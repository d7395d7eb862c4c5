// Stripes, which a second pass ripples and a third darkens towards the right.
Shader "Golden/Grabs"
{
    SubShader
    {
        Blend SrcAlpha OneMinusSrcAlpha
        CGINCLUDE
        #include "UnityCG.cginc"
        sampler2D _GrabTexture;
        float4 stripes(v2f_img i) : SV_Target { return float4(1, i.uv.y, 0, frac(i.uv.x * 4) < 0.5); }
        float4 ripple(v2f_img i) : SV_Target { return tex2D(_GrabTexture, i.uv + float2(0.06 * sin(i.uv.y * 12), 0)); }
        float4 darken(v2f_img i) : SV_Target { return float4(tex2D(_GrabTexture, i.uv).rgb * (1 - i.uv.x), 1); }
        ENDCG
        Pass { CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment stripes
        ENDCG }
        GrabPass {}
        Pass { CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment ripple
        ENDCG }
        GrabPass {}
        Pass { CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment darken
        ENDCG }
    }
}
