// A ray-marched plume. It boils up from a point, spreads, shadows itself and thins away.
Shader "Flipbake/Smoke"
{
    Properties
    {
        _Color ("Colour", Color) = (0.76, 0.76, 0.77, 1) // The smoke's colour where the light falls on it.
        _Density ("Density", Range(0.1, 2)) = 1 // Low is a haze, and high is nearly solid.
        _Fire ("Fire", Range(0, 1)) = 0 // How much fire glows in its foot.
        _Wind ("Wind", Range(-1, 1)) = 0.2 // How far it leans to the right.
        _LightAngle ("Light Angle", Range(-1, 360)) = -1 // Where the light comes from, in degrees anticlockwise from the right. -1 follows `scene.light`.
        _Recolor ("Recolour", Color) = (1, 1, 1, 0) // One colour for the whole effect. Clear keeps its own.
        _Speed ("Speed", Range(0.05, 2)) = 0.4 // Loops each second.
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
            #include "Flipbake/Volume.hlsl"

            float4 _Color;
            float _Density, _Fire, _Wind, _LightAngle, _Speed;

            static const float Height = 1.74;

            float Width(float y) { return 0.08 + 0.28 * max(y, 0); }

            // Billows rise through the logarithm of the width, so they grow as the plume does.
            Cloud CloudAt(float3 p)
            {
                float phase = LoopPhase(_Speed), width = Width(p.y), worn = Progress(0.25 * Height, Height, p.y);
                float2 slice = p.xz / width;
                float3 source = float3(0.5 * slice, 1.8 * log(width) + 0.07 * dot(slice, slice) - 3 * phase).xzy;
                float3 stirred = (0.015 + 0.04 * worn * worn) * Eddies(source * (2 / 3.0) + phase);
                stirred += (0.004 + 0.012 * worn * worn) * Eddies(source.zyx * (7 / 3.0) - phase);

                // Toward the top the small creases deepen, and tear it into wisps.
                float4 depths = lerp(float4(0.6, 0.33, 0.14, 0.055), float4(0.85, 0.7, 0.42, 0.16), worn * worn);
                float crease = dot(Billows(source + stirred, phase), depths);
                float2 sway = 0.2 * Direction(source.y * (2 / 3.0) + Random(-2.0));
                float across = length(float3(slice + sway, min(p.y - 0.06, 0) / width));
                float left = Progress(Height, 0.55 * Height, p.y + 0.25 * crease + 0.1 * across);

                Cloud cloud;
                cloud.softness = width * (0.16 + 0.4 * worn * worn);
                cloud.gap = width * (across - 1 + crease + 0.85 * worn * worn * worn);
                cloud.density = _Density * lerp(60, 9, EaseOut(worn, 2)) * left * left;
                cloud.sky = saturate(0.6 - 1.3 * crease);
                cloud.heat = _Fire * (1 + 1.5 * crease - 3 * cloud.gap) - 1.5 * max(p.y, 0) - 0.05;
                return cloud;
            }

            float4 frag(v2f_img i) : SV_Target
            {
                float2 p = Centered(i.uv) + float2(0, 0.88);

                // The wind bends it. A shear would draw the billows out into streaks.
                p.x -= _Wind * (0.15 * p.y * p.y - 0.3);
                p.y *= 1 + 0.3 * _Wind * p.x;
                float width = Width(p.y), extent = sqrt(max(3.2 * width * width - p.x * p.x, 0));
                float4 cloud = MarchCloud(p, extent, width, SceneLightFrom(_LightAngle, 0.35), RecolorFlat(ToLinear(_Color.rgb)));
                #ifdef FLIPBAKE_DRAW_NORMALS
                return NormalMapTexel(cloud);
                #endif
                return ToTarget(cloud * BorderFade(i.uv, 0.02));
            }
            ENDCG
        }
    }
}
