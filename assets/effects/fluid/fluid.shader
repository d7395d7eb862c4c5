// The plain look of any [fluid]: lit smoke, and fire where it is hot.
Shader "Flipbake/Fluid"
{
    Properties
    {
        _Color ("Colour", Color) = (0.45, 0.45, 0.45, 1) // The smoke's colour where the light falls on it.
        _Density ("Density", Range(0, 200)) = 30 // The light that a soot of 1 stops in a unit of length.
        _Crispness ("Crispness", Range(0, 0.3)) = 0.02 // The soot below which there is no smoke. More gives a harder edge.
        _Sharpness ("Sharpness", Range(0, 1)) = 0 // How much of the grid's blur is taken back from thin smoke.
        _Veils ("Veils", Range(0, 1)) = 0 // How much of the smoke is gathered into thin sheets.
        _Thinning ("Thinning", Range(0, 1)) = 0.3 // The fraction of the box, at its top and sides, over which the smoke fades away.
        _Shadows ("Shadows", Range(0, 4)) = 1.5 // How deep the smoke's own shadows are.
        _Billows ("Billows", Range(0, 3)) = 1.2 // How deeply creases finer than the grid cut into it.
        _Wrinkles ("Wrinkles", Range(0, 1.5)) = 0.4 // How far eddies finer than the grid bend it.
        _DetailSize ("Detail Size", Range(0.3, 3)) = 1 // Of those billows and wrinkles.
        _Flames ("Flames", Range(0, 40)) = 3 // How thickly burning fuel shines. 0 leaves only hot smoke.
        _Heat ("Heat", Range(0, 2)) = 0.55 // Multiplies the heat. At 0 nothing shines.
        _Brightness ("Brightness", Range(0, 4)) = 1 // Of the fire.
        _Crust ("Crust", Range(0, 1)) = 0 // How much cooler a blast's lobes are than the hollows between them.
        _Glow ("Glow", Range(0, 4)) = 1 // How strongly the fire lights the smoke round it.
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
            float4 _Color;
            float _Density, _Crispness, _Sharpness, _Veils, _Thinning, _Shadows, _Billows, _Wrinkles, _DetailSize, _Flames, _Heat, _Brightness, _Crust, _Glow;

            float4 frag(v2f_img i) : SV_Target
            {
                FluidLook look = PlainFluidLook();
                look.albedo = ToLinear(_Color.rgb);
                look.density = _Density;
                look.crispness = _Crispness;
                look.sharpness = _Sharpness;
                look.veils = _Veils;
                look.thinning = _Thinning;
                look.shadows = _Shadows;
                look.billows = _Billows;
                look.wrinkles = _Wrinkles;
                look.detailSize *= _DetailSize;
                look.flames = _Flames;
                look.heat = _Heat;
                look.brightness *= _Brightness;
                look.smolder *= _Brightness;
                look.crust = _Crust;
                look.glow *= _Glow;
                return FluidTarget(MarchFluid(FluidRayAt(i.uv), look), _FireGradient);
            }
            ENDCG
        }
    }
}
