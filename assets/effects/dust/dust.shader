// Simulated dust from a heavy landing: a ring that rolls out along the ground, and a plume.
Shader "Flipbake/Dust"
{
    Properties
    {
        _Color ("Colour", Color) = (0.7, 0.61, 0.49, 1) // The dust's colour where the light falls on it.
        _Density ("Density", Range(0.1, 3)) = 1 // Low is a haze, and high is nearly solid.
        _Rise ("Rise", Range(0, 1.5)) = 1 // How much it lifts as it spreads.
        _Turbulence ("Turbulence", Range(0, 3)) = 1 // How soon it breaks into wisps.
        _Wind ("Wind", Range(-1, 1)) = 0 // How far it drifts to the right.
        _Recolor ("Recolour", Color) = (1, 1, 1, 0) // One colour for the whole effect. Clear keeps its own.
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma target 3.5
            #pragma flipbake_draws_normals
            #include "UnityCG.cginc"
            #include "Flipbake/Easing.hlsl"
            #include "Flipbake/Fluid.hlsl"

            float4 _Color, _FlipbakeClip;
            float _Density;

            float4 frag(v2f_img i) : SV_Target
            {
                float worn = Progress(0.25, 1, _FlipbakeClip.x);
                FluidLook look = ColdFluidLook();
                look.albedo = RecolorFlat(ToLinear(_Color.rgb));
                look.density = 75 * _Density * pow(1 - worn, 2);
                look.crispness = 0.03;
                look.thinning = 0.15;
                look.shadows = 1.5 + 4 * worn;
                look.billows = 2.3 - worn;
                look.detailSize = 0.15;
                look.stride = 1 + worn;
                return FluidTarget(MarchFluid(FluidRayAt(i.uv), look));
            }
            ENDCG
        }
    }
}
