// What a recipe's [fluid] gives its shader, and detail finer than its grid. It is not part of All.hlsl.
#ifndef FLIPBAKE_FLUID_FIELDS
#define FLIPBAKE_FLUID_FIELDS

#include "Volume.hlsl"

sampler3D _FluidGas, _FluidLight, _FluidRestA, _FluidRestB, _FluidGap;
float4 _FluidSize, _FluidMin, _FluidMax, _FluidToLight, _FluidLightColor, _FluidAmbient;
float4x4 _FluidView;

float4 FluidTexel(sampler3D field, float3 p) { return tex3Dlod(field, float4(p / _FluidSize.xyz + 0.5, 0)); }

struct Gas
{
    float soot, heat, fuel;
    float shadow; // The soot on the way to the light, times that way's length.
};

Gas GasAt(float3 p) { return (Gas)FluidTexel(_FluidGas, p); }

struct Surroundings
{
    float overhead;          // As Gas.shadow, but toward the sky.
    float nearGlow, farGlow; // The square of the heat, blurred.
    float soot;              // Blurred.
};

Surroundings SurroundingsAt(float3 p) { return (Surroundings)FluidTexel(_FluidLight, p); }

// A vector as it is seen: right, up and toward the viewer, in the fluid's units.
float3 FluidSeen(float3 v)
{
    float3x3 axes = transpose((float3x3)_FluidView);
    return mul(axes, v) * rsqrt(mul(axes * axes, (float3)1)) * float3(1, 1, -1);
}

struct FluidRay
{
    float3 origin, direction;
    float start, end; // Where it is within the gas's bounds.
    float pixel;      // Its width.
};

FluidRay FluidRayAt(float2 uv)
{
    FluidRay ray;
    ray.origin = mul(_FluidView, float4(2 * uv - 1, 0, 1)).xyz;
    ray.direction = _FluidView._13_23_33;
    ray.pixel = max(length(ddx(ray.origin)), length(ddy(ray.origin)));
    float3 slope = abs(ray.direction) < 1e-6 ? 1e-6 : ray.direction;
    float3 low = (_FluidMin.xyz - ray.origin) / slope, high = (_FluidMax.xyz - ray.origin) / slope;
    float3 enters = min(low, high), leaves = max(low, high);
    ray.start = max(enters.x, max(enters.y, enters.z));
    ray.end = min(leaves.x, min(leaves.y, leaves.z));
    return ray;
}

// Noise that moves with the gas. It is read at two rest positions, which fade in and out in turn.
struct Detail
{
    float3 first, second; // In units of `size`, and askew, so that no row of lumps lies along the grid.
    float2 weights;       // Of unit length, so that a blend has the contrast of either; but less where it would be grain.
    float2 fine;          // The weights of the two finer creases, which fade out sooner.
    float size;
};

Detail DetailAt(float3 p, float size, float pixel)
{
    float4 first = FluidTexel(_FluidRestA, p), second = FluidTexel(_FluidRestB, p);
    Detail detail;
    detail.first = mul(Askew, p + first.xyz) / size + Random3(-1.0);
    detail.second = mul(Askew, p + second.xyz) / size + Random3(-2.0);
    detail.weights = normalize(float2(first.w, second.w) + 1e-6) * saturate(size / (3 * pixel) - 1);
    detail.fine = float2(0.68, 0.38) * saturate(size / (pixel * float2(5.5, 15.5)) - 1);
    detail.size = size;
    return detail;
}

// The detail a short way off.
Detail Moved(Detail detail, float3 offset)
{
    float3 moved = mul(Askew, offset) / detail.size;
    detail.first += moved;
    detail.second += moved;
    return detail;
}

// Round lumps in no order, about -0.5 to 0.5: the nearer of two crystals that never fall into step.
// Thin smoke shows the rows of one crystal. It leaves `p` turned and scaled for the next finer size.
float ScatteredLumps(inout float3 p)
{
    // Chosen so that, from the front, no layer of any size's crystals is seen edge-on.
    const float3x3 turn = float3x3(-7, 28, -16, 4, 17, 28, 32, 4, -7) / 33.0;
    float3 other = mul(1.27 * turn, p), first = frac(p) - 0.5, second = frac(other) - 0.5;
    p = mul(1.8 * turn, other.yzx);
    return 2.1 * min(dot(first, first), dot(second, second)) - 0.45;
}

// Lumps of three sizes, of which `fine` weighs the two smaller.
float Creases(float3 p, float2 fine)
{
    float large = ScatteredLumps(p), medium = ScatteredLumps(p), small = ScatteredLumps(p);
    return large + fine.x * medium + fine.y * small;
}

// Above 0 in a crease, and below on a billow.
float Creases(Detail detail) { return dot(detail.weights, float2(Creases(detail.first, detail.fine), Creases(detail.second, detail.fine))); }

float3 Wrinkles(float3 p)
{
    float3 coarse = Eddies(0.6 * p);
    return coarse + 0.45 * Eddies(0.6 * mul(Finer, p) + 0.15 * coarse.yzx);
}

// About -1 to 1 on each axis, to add to a position.
float3 Wrinkles(Detail detail) { return detail.weights.x * Wrinkles(detail.first) + detail.weights.y * Wrinkles(detail.second); }

#endif
