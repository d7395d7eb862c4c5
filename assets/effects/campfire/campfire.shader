// Simulated flames that lick, fold and tear off, under embers.
Shader "Flipbake/Campfire"
{
    Properties
    {
        _Height ("Height", Range(0.4, 1.3)) = 1 // How far the flames reach.
        _Width ("Width", Range(0.5, 1.3)) = 1 // Of the bed that burns.
        _Flicker ("Flicker", Range(0, 2)) = 1 // 0 is a fire in still air.
        _Wind ("Wind", Range(-1, 1)) = 0 // How hard it is blown to the right.
        _Heat ("Heat", Range(0.6, 1.4)) = 1 // Low is red, and high is white.
        _Smoke ("Smoke", Range(0, 2)) = 0 // How much smoke rises from it.
        [IntRange] _Embers ("Embers", Range(0, 48)) = 24 // How many embers rise from it.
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
            float4 _FlipbakeClip;
            float _Width, _Wind, _Heat, _Smoke, _Embers;

            float2 Ember(float3 own, float age)
            {
                float2 around = Direction(own.x) * _Width * sqrt(own.y) * (0.42 + age * (0.6 * age - 0.5));
                around += 0.06 * age * Direction(own.y * 7 + age * (4 * own.z - 2)) + float2(0.45 * _Wind * age * age, 0);
                return FluidSeen(float3(around.x, lerp(0.95, 1.25, own.z) * age * (0.7 + 0.3 * age) - 0.55, around.y)).xy;
            }

            float Embers(FluidRay ray)
            {
                float energy = 0;
                for (int i = 0; i < (int)_Embers; i++)
                {
                    float3 own = Random3(float2(i, 1));
                    float age = frac(_FlipbakeClip.x + 0.618 * i), width = lerp(0.002, 0.0045, Random(i));
                    energy += AttackDecay(age, 0.4, 0.8) * Streak(FluidSeen(ray.origin).xy, Ember(own, age - 0.035), Ember(own, age), width, ray.pixel);
                }
                return energy;
            }

            float4 frag(v2f_img i) : SV_Target
            {
                FluidLook look = PlainFluidLook();
                look.albedo = 0.1;
                look.density = _Smoke > 0 ? 8 : 0;
                look.crispness = 0.01;
                look.thinning = 0.3;
                look.billows = 1.6;
                look.wrinkles = 0.5;
                look.detailSize = 0.17;
                look.flames = 1.2;
                look.heat = 0.72 * _Heat;
                look.brightness = 125 / max(_Width, 0.3);
                look.smolder = 5;
                look.stride = 1.5;

                FluidRay ray = FluidRayAt(i.uv);
                FluidPixel pixel = MarchFluid(ray, look);
                pixel.fire += 5 * Embers(ray);
                return FluidTarget(pixel, _FireGradient);
            }
            ENDCG
        }
    }
}
