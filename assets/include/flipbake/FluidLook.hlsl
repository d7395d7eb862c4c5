// How a fluid's gas looks: its settings, the colour of its fire, and the light that it stops.
// It is not part of All.hlsl.
#ifndef FLIPBAKE_FLUID_LOOK
#define FLIPBAKE_FLUID_LOOK

#include "FluidFields.hlsl"

struct FluidLook
{
    float3 albedo;    // The smoke's colour, in linear light.
    float density;    // The light that a soot of 1 stops in a unit of length.
    float crispness;  // The soot below which there is no smoke. More gives a harder edge.
    float sharpness;  // From 0 to 1, how much of the grid's blur is taken back from thin smoke.
    float veils;      // From 0 to 1, how much of the smoke is gathered into thin sheets.
    float thinning;   // The fraction of the box, at its top and sides, over which the smoke fades away.
    float shadows;    // Multiplies the density that light must pass through.
    float billows;    // How deeply creases cut into smoke and flame.
    float wrinkles;   // How far the gas is bent, in tenths of `detailSize`.
    float detailSize; // Of the largest billows and wrinkles.
    float flames;     // The light that burning fuel stops in a unit of length. It shines as much as it stops.
    float heat;       // Multiplies the heat. Then 0.4 is a dull red, and 1 is yellow.
    float brightness; // Of the flames.
    float smolder;    // The brightness of hot smoke.
    float crust;      // From 0 to 1, how much cooler a blast's lobes are than the hollows between them.
    float glow;       // How strongly the fire lights the smoke round it.
    float stride;     // Cells from one sample to the next. Flame and thin smoke bear up to 2, which is quicker.
};

// Smoke that never shines, however hot. It is the quicker to draw.
FluidLook ColdFluidLook()
{
    FluidLook look = (FluidLook)0;
    look.albedo = 0.3;
    look.density = 30;
    look.crispness = 0.02;
    look.shadows = 1.5;
    look.billows = 1.2;
    look.detailSize = 0.08 * max(_FluidSize.x, max(_FluidSize.y, _FluidSize.z));
    look.stride = 1;
    return look;
}

FluidLook PlainFluidLook()
{
    FluidLook look = ColdFluidLook();
    look.flames = 3;
    look.heat = 0.55;
    look.brightness = 60;
    look.smolder = 12;
    look.glow = 3;
    return look;
}

// A black body's colour in linear sRGB, with a red of 1: Wien's law, fitted from 1,000 to 4,000 K.
float3 Blackbody(float kelvin) { return float3(1, 1.6 * exp(-3620 / kelvin), 5.5 * exp(-10800 / kelvin)); }

// It rises more gently than a real fire's, which no screen could show.
float FireEnergy(float heat)
{
    float over = max(1.33 * heat - 0.33, 0);
    return pow(over, 3) * 1.5 / (1 + 0.5 * over * over);
}

// As film takes it: each channel nears 1 in turn, so fire runs from red through yellow to white.
float3 FireLight(float energy) { return 1 - exp(-energy * Blackbody(950 + 600 * sqrt(energy) / (1 + 0.07 * sqrt(energy)))); }

// Creases scale the gas and take none away, so that it has detail at any level.
float Carved(FluidLook look, float level, float crease) { return level * exp(-look.billows * crease); }

// An unsharp mask. Thick smoke is also thinned, so that its folds show through.
float Sharpened(FluidLook look, float soot, float blurred)
{
    return max(soot - look.sharpness * blurred, 0) / (1 + 3.5 * look.sharpness * soot);
}

// How much smoke is left at a point, from 1 in the box's heart to 0 at its top and sides.
float Thinned(FluidLook look, float3 p)
{
    float3 within = 0.5 - float3(abs(p.x), p.y, abs(p.z)) / _FluidSize.xyz;
    float3 left = saturate(within / (look.thinning * float3(0.7, 1, 0.7)));
    return pow(left.x * left.y * left.z, 2);
}

// Less fuel than this does not burn.
static const float LeanFuel = 0.03;

// Fuel burns in a thin sheet where it meets air. This is that sheet's integral, from the air to a level of fuel.
float FlameIntegral(float fuel)
{
    float rich = max(fuel - LeanFuel, 0);
    return (1 - (1 + 26 * rich) * exp(-26 * rich)) / 8 + 0.05 * rich;
}

// The integral of soot, if it is gathered into a sheet wherever it grows about sixfold. The grid
// blurs thin sheets away, but the surfaces of equal soot keep their folds.
float VeilIntegral(float soot)
{
    float level = 0.4 * log2(soot + 1e-6);
    return 0.5 * exp2(5 * (ceil(level) - pow(ceil(level) - level, 5) - 0.35));
}

// The gas between two points of a ray. It is integrated exactly, so no slices show, however hard its edge.
struct Slab
{
    float smoke, flame; // Their optical depths.
    float stop;         // Where light stops on average, from 0 at the near side to 1 at the far.
};

Slab SlabBetween(FluidLook look, Gas near, Gas far, float width)
{
    Slab slab = (Slab)0;
    float rise = abs(far.soot - near.soot) + 1e-4;
    float2 soot = max(min(near.soot, far.soot) - look.crispness + float2(-1e-4, rise - 1e-4), 0);
    float smoky = saturate((soot.y - soot.x) / rise), mean = smoky * 0.5 * (soot.x + soot.y);
    if (look.veils > 0) mean = lerp(mean, (VeilIntegral(soot.y) - VeilIntegral(soot.x)) / rise, look.veils);
    slab.smoke = look.density * width * mean;
    if (look.flames > 0)
    {
        float leaner = min(near.fuel, far.fuel), richer = max(near.fuel, far.fuel) + 1e-4;
        slab.flame = look.flames * width * (FlameIntegral(richer) - FlameIntegral(leaner)) / (richer - leaner);
    }
    float entered = far.soot > near.soot ? 1 - smoky : 0;
    slab.stop = lerp(0.5, entered + 0.55 * smoky * rsqrt(1 + 0.5 * slab.smoke), slab.smoke / (slab.smoke + slab.flame + 1e-9));
    return slab;
}

#endif
