// A simulated blast of fuel. Soot closes over it as it rolls up into a mushroom cloud.
Shader "Flipbake/Fireball"
{
    Properties
    {
        _SmokeColor ("Smoke", Color) = (0.5, 0.48, 0.46, 1) // The smoke's colour where the light falls on it, once it has cooled.
        _Density ("Density", Range(0.1, 2)) = 1 // Low is a clean burn, and high is oily.
        _Burn ("Burn", Range(0.3, 1.4)) = 1 // How long the fire lasts.
        _Rise ("Rise", Range(0, 1.2)) = 1 // How high it climbs. 0 stays on the ground.
        _Turbulence ("Turbulence", Range(0, 2)) = 1 // 0 is a smooth mushroom, and 2 is ragged.
        [IntRange] _Sparks ("Sparks", Range(0, 96)) = 48 // How many burning fragments fly out.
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
            #include "Flipbake/All.hlsl"
            #include "Flipbake/Fluid.hlsl"
            #include "Flipbake/Sparks.hlsl"

            sampler2D _FireGradient;
            float4 _SmokeColor, _FlipbakeClip;
            float _Density, _Rise, _Sparks;

            float4 frag(v2f_img i) : SV_Target
            {
                // Fresh soot is black, and it greys as it wears away.
                float age = _FlipbakeClip.x, worn = Progress(0.5, 1, age);
                FluidLook look = PlainFluidLook();
                look.albedo = ToLinear(_SmokeColor.rgb) * lerp(0.1, 1, smoothstep(0.42, 0.9, age));
                look.density = 85 * _Density * pow(1 - worn, 2);
                look.crispness = 0.07 + 0.4 * worn * worn;
                look.thinning = 0.1;
                look.shadows = 1 + 4 * worn * worn;
                look.billows = 2.2 - 1.1 * worn;
                look.detailSize = 0.15;
                look.flames = 6;
                look.heat = 0.56;
                look.crust = 0.8;
                look.brightness = 20;
                look.smolder = 20;
                look.glow = 10;
                look.stride = 1 + 1.2 * worn;

                FluidRay ray = FluidRayAt(i.uv);
                FluidPixel pixel = MarchFluid(ray, look);
                float2 burst = FluidSeen(ray.origin - float3(0, -0.8, 0)).xy;
                float flash = 30 * EaseIn(1 - age / 0.08, 2) * Glare(length(burst * float2(1, burst.y < 0 ? 4 : 1.2)), 0.75), sparks = 0;
                [branch] if (age < 0.4) sparks = 10 * SparkBurst(burst / 1.05, 2.4 * age + 0.06, (int)_Sparks, 0.25, 0.3, 0.5, 0.0022);
                pixel.fire += flash + sparks * (1 - 0.9 * pixel.opacity);

                // The air glows round it.
                float away = length(FluidSeen(ray.origin - float3(0, 1.1 * _Rise * age - 0.7, 0)).xy) / (0.7 + 0.5 * age);
                pixel.glow += 0.5 * AttackDecay(2 * age, 0.15, 2) * EaseIn(1 - away, 2) * (1 - pixel.opacity) * BorderFade(i.uv, 0.15);
                return FluidTarget(pixel, _FireGradient);
            }
            ENDCG
        }
    }
}
