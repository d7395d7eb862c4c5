// A simulated jet of fuel, which swells into rolling fire and ends in black smoke.
Shader "Flipbake/Flamethrower"
{
    Properties
    {
        _Fuel ("Fuel", Range(0.4, 1.3)) = 1 // Low is a thin tongue, and high is a wall of fire.
        _Turbulence ("Turbulence", Range(0, 2)) = 1 // How much it thrashes.
        _Rise ("Rise", Range(0, 2)) = 1 // How far its end curls up.
        _Heat ("Heat", Range(0.6, 1.4)) = 1 // Low is red, and high is white.
        _Smoke ("Smoke", Range(0, 2)) = 1 // 0 is a clean gas flame, and 2 is oily.
        [NoScaleOffset] _FireGradient ("Fire Gradient", 2D) = "black" {} // The fire's colours, from faint to bright. Clear keeps a real fire's.
        _Recolor ("Recolour", Color) = (1, 1, 1, 0) // One colour for the fire. Clear keeps its own.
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
            #include "Flipbake/Fluid.hlsl"

            sampler2D _FireGradient;
            float _Heat, _Smoke;

            float4 frag(v2f_img i) : SV_Target
            {
                FluidLook look = PlainFluidLook();
                look.albedo = 0.07;
                look.density = 55 * _Smoke;
                look.crispness = 0.035;
                look.thinning = 0.28;
                look.shadows = 2;
                look.billows = 1.8;
                look.wrinkles = 0.4;
                look.detailSize = 0.15;
                look.flames = 5;
                look.heat = 0.79 * _Heat;
                look.brightness = lerp(16, 90, saturate(_Smoke)); // Soot hides most of the flame.
                look.smolder = 26;
                return FluidTarget(MarchFluid(FluidRayAt(i.uv), look), _FireGradient);
            }
            ENDCG
        }
    }
}
