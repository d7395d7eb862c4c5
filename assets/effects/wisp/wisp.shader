// A simulated thread of smoke, which wavers, curls and unfolds into veils.
Shader "Flipbake/Wisp"
{
    Properties
    {
        _Color ("Colour", Color) = (0.45, 0.47, 0.51, 1) // The smoke's colour where the light falls on it.
        _Density ("Density", Range(0.2, 4)) = 1 // Low is steam, and high is ink.
        _Curl ("Curl", Range(0, 1.5)) = 1 // How far the draught swings it. 0 rises nearly straight.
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
            #include "Flipbake/Fluid.hlsl"

            float4 _Color;
            float _Density;

            float4 frag(v2f_img i) : SV_Target
            {
                // Veils would show as bands on the young thread, and on a coarse grid, which also makes it thicker.
                FluidRay ray = FluidRayAt(i.uv);
                float fineness = saturate(0.0125 / _FluidSize.w);
                FluidLook look = ColdFluidLook();
                look.albedo = RecolorFlat(ToLinear(_Color.rgb));
                look.density = 80 * _Density * fineness;
                look.crispness = 0.001;
                look.sharpness = 0.8;
                look.veils = 0.72 * fineness * fineness * smoothstep(-0.6, 0.2, ray.origin.y);
                look.shadows = 0.3;
                look.thinning = 0.3;
                look.billows = 0;
                return FluidTarget(MarchFluid(ray, look));
            }
            ENDCG
        }
    }
}
