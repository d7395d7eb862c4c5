// A ray-marched fireball. Its lobes roll outward and up, and soot closes over the fire until it
// glows only in the creases. The smoke that is left shadows itself and wears away.
Shader "Flipbake/Explosion"
{
    Properties
    {
        _SmokeColor ("Smoke", Color) = (0.54, 0.51, 0.49, 1) // The smoke's colour where the light falls on it.
        _Burn ("Burn", Range(0, 2)) = 1 // How long the fire lasts. 0 is a burst of dust.
        _Roll ("Roll", Range(0, 2)) = 1 // How far the lobes turn over as they rise.
        [IntRange] _Sparks ("Sparks", Range(0, 64)) = 32 // How many burning fragments fly out.
        _LightAngle ("Light Angle", Range(-1, 360)) = -1 // Where the light comes from, in degrees anticlockwise from the right. -1 follows `scene.light`.
        _Recolor ("Recolour", Color) = (1, 1, 1, 0) // One colour for the fire. Clear keeps its own.
        [ClipDuration] _Duration ("Duration", Range(0.2, 8)) = 2 // Seconds until it has gone. By default, to the clip's end.
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma target 3.5
            #pragma flipbake_draws_normals
            #include "UnityCG.cginc"
            #include "Flipbake/All.hlsl"
            #include "Flipbake/Recolor.hlsl"
            #include "Flipbake/Sparks.hlsl"
            #include "Flipbake/Volume.hlsl"

            float4 _SmokeColor;
            float _Burn, _Roll, _Sparks, _LightAngle, _Duration;

            static const int Lobes = 15;

            // A lobe's centre and radius. They spread evenly over a ball, the small ones furthest, and some bloom late.
            // Then the top swells and spreads, and draws the bottom in after it.
            float4 Lobe(int index, float age)
            {
                float3 random = Random3(index);
                float height = 0.95 - 1.8 * (index + random.x) / Lobes, thrown = frac(0.43 * index + Random(-3.0));
                float2 around = Direction(0.382 * index + 0.1 * random.y + Random(-2.0)) * sqrt(1 - height * height);
                around *= 1 + height * age * (0.15 + 0.15 * _Roll);

                float late = exp(-7 * age) * frac(7 * random.y), reach = lerp(0.52, 0.87, thrown) - 0.3 * late;
                float swell = lerp(0.8, 1, EaseOut(age, 5)) * (1 + (0.25 * height - 0.08) * age) * (1 - 0.25 * late);
                float radius = lerp(0.39, 0.23, thrown) * lerp(0.9, 1.1, random.z) * swell;
                return float4(float3(around.x, 0.92 * height, around.y) * reach, radius);
            }

            Cloud CloudAt(float3 p)
            {
                float age = OneShot(_Duration), worn = Progress(0.3, 1, age);
                p += (0.018 + 0.05 * worn * worn) * Eddies(p * 0.9 + 0.5 * age);
                p += (0.006 + 0.014 * worn * worn) * Eddies(p.zyx * 2.9 - age);

                float4 lobe = float4(0, 0.01, 0, 0.45);
                float nearest = length(p) - lobe.w, next = 9;
                [unroll] for (int i = 0; i < Lobes; i++)
                {
                    float4 other = Lobe(i, age);
                    float gap = distance(p, other.xyz) - other.w;
                    next = min(next, max(nearest, gap));
                    lobe = gap < nearest ? other : lobe;
                    nearest = min(nearest, gap);
                }

                // Each lobe turns its own billows outward and down. Where two meet, they share others.
                float3 local = p - lobe.xyz, outward = normalize(float3(lobe.x, 0, lobe.z + 1e-4));
                float2 upright = float2(dot(local, outward), local.y);
                float2 rolled = Rotate(upright, 0.27 * _Roll * EaseOut(age, 1.7));
                float3 source = float3(rolled, cross(local, outward).y) * 1.45 + 3 * outward;
                float seam = smoothstep(0.06 + 0.1 * worn, 0, next - nearest);
                float4 billows = lerp(Billows(source, 0.6 * age), Billows(p * 1.6, age), seam);
                float crease = dot(billows, lerp(float4(0.11, 0.1, 0.045, 0.018), float4(0.34, 0.3, 0.15, 0.05), worn * worn));

                Cloud cloud;
                cloud.softness = 0.04 + 0.2 * worn * worn + 0.08 * exp(-10 * age);
                cloud.gap = nearest + crease + 0.3 * worn * worn - 0.35 * cloud.softness;
                cloud.density = lerp(70, 6, EaseOut(worn, 2)) * EaseIn((1 - age) / 0.3, 1.5);
                cloud.sky = saturate(0.6 - dot(billows, float4(0.4, 0.6, 0.4, 0.1)) + 0.5 * (length(p) - 0.85) + 0.2 * p.y);

                // Fire lasts longest deep inside, in the creases and seams, and under each lobe.
                float cooled = sqrt((age + 1e-5) / (0.5 * _Burn + 1e-6));
                float fuel = dot(billows, float4(0.4, 0.5, 0.36, 0.2)) - 3.5 * cloud.gap + 1.2 * (0.84 - length(p));
                fuel += lerp(0.15, -0.27 * dot(local, float3(0, 0.5, 1)) / lobe.w - 0.2, saturate(7 * (next - nearest)));
                cloud.heat = (1.2 - 1.33 * cooled + fuel * (0.85 + 0.25 * cooled)) * smoothstep(1.2, 0.8, cooled);
                return cloud;
            }

            float4 frag(v2f_img i) : SV_Target
            {
                float age = OneShot(_Duration);
                float size = 0.15 + 0.47 * (1 - exp(-24 * age)) + 0.18 * EaseOut(age, 1.8);
                float2 p = (Centered(i.uv) - float2(0, 0.23 * age - 0.18)) / size;
                float3 smoke = ToLinear(_SmokeColor.rgb) * lerp(0.07, 1, smoothstep(0.15, 0.85, age + 0.6 * saturate(1 - _Burn)));
                float4 cloud = MarchCloud(p, sqrt(max(1.7 - dot(p, p), 0)), 0.4, SceneLightFrom(_LightAngle, 0.3), smoke);
                #ifdef FLIPBAKE_DRAW_NORMALS
                return NormalMapTexel(cloud);
                #endif

                // The flash washes over the cloud, which hides most of the glow and the sparks.
                float2 burst = (Centered(i.uv) + float2(0, 0.1)) / 0.9;
                float flash = EaseIn(1 - age / 0.09, 2) * (6 * Starburst(burst / 0.85, 13, 0.06, -4) + 14 * Glare(length(burst), 0.85));
                float glow = 0.5 * EaseIn(1 - age / 0.35, 2) * EaseIn(1.45 - length(p), 4);
                float sparks = 6 * SparkBurst(burst / 1.05, 2.3 * age + 0.08, (int)_Sparks, 0.25, 0.75, 0.5, 0.0035);
                float energy = saturate(4 * _Burn) * (flash + (glow + sparks) * (1 - 0.9 * cloud.a));
                float4 light = Blaze(float3(1, 0.45, 0.02), float3(1, 0.13, 0.01), energy);
                return ToTarget(Recolor((cloud + light * (1 - cloud)) * BorderFade(i.uv, 0.02)));
            }
            ENDCG
        }
    }
}
