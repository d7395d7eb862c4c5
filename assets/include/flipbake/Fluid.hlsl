// Draws a recipe's [fluid]. Fill in a FluidLook, call MarchFluid, and return FluidTarget.
// It is not part of All.hlsl.
#ifndef FLIPBAKE_FLUID
#define FLIPBAKE_FLUID

#include "FluidLook.hlsl"
#include "Recolor.hlsl"

struct FluidPixel
{
    float fire;    // Its energy: 1 is orange, 5 is yellow and 20 is white.
    float glow;    // The fire's light that its smoke scatters.
    float3 smoke;  // The scene's light that it scatters, or its normal while a normal map is drawn.
    float opacity; // Of its smoke. Flame hides what is behind by being bright.
};

// A point at which some of a ray's light stops.
struct FluidHit
{
    float3 p;
    Detail detail;
    float heat, crease;
    float smoky; // Smoke's part in it. The rest is flame's.
};

// Down the slope of the gas, from the corners of a tetrahedron.
float3 FluidNormal(FluidLook look, FluidHit hit)
{
    float3 slope = 0;
    [unroll] for (int i = 0; i < 4; i++)
    {
        float3 corner = 1 - 2 * float3(i & 1, i >> 1, (i & 1) ^ (i >> 1));
        float3 away = 0.5 * max(0.1 * look.detailSize, _FluidSize.w) * corner;
        Gas gas = GasAt(hit.p + away);
        slope += corner * Carved(look, look.density * gas.soot + look.flames * gas.fuel, Creases(Moved(hit.detail, away)));
    }
    return -slope / (length(slope) + 1e-9);
}

// The scene's light that smoke sends to the eye.
float3 LitSmoke(FluidLook look, FluidHit hit, Surroundings around, float crest)
{
    VolumeLight light = { _FluidToLight.xyz, LinearLight(_FluidLightColor.rgb), LinearLight(_FluidAmbient.rgb) };

    // The grid's shadow begins a little way off. Up to there, the creases cast their own.
    float reach = 0.15 * look.detailSize, density = look.shadows * look.density;
    Gas lit = GasAt(hit.p + reach * light.toward);
    float ahead = look.billows > 0 ? Creases(Moved(hit.detail, reach * light.toward)) : 0;
    float depth = density * (lit.shadow + reach * max(Carved(look, lit.soot, ahead) - look.crispness, 0));
    float facing = saturate(0.8 + 0.32 * look.billows * (ahead - hit.crease));

    // Light that has bounced reaches deeper, as if through thinner smoke (Wrenninge's octaves).
    float bounced = exp(-0.25 * depth);
    float direct = facing * (1.45 * pow(bounced, 4) + 0.25 * bounced + 0.15 * crest / (1 + 0.15 * depth));
    float open = crest * dot(float2(0.8, 0.9), 1 / (1 + density * float2(0.5 * around.overhead, 0.12 * around.soot)));
    return Scattered(light, look.albedo, direct, open);
}

// The gas's skin is thinned by air, and shines with the heat beneath it, most of all in its creases.
float SeenHeat(FluidLook look, FluidHit hit, Surroundings around)
{
    float heat = lerp(0.6, 0.4, hit.smoky) * hit.heat + lerp(0.7, 0.95, hit.smoky) * sqrt(around.nearGlow);
    heat *= look.heat * (1 + lerp(0.25, 0.11, hit.smoky) * look.billows * hit.crease);

    // A lobe that stands out has less fire round it than a hollow has.
    float sheltered = min((around.farGlow + 0.03) / (around.nearGlow + 0.03), 1);
    return look.crust > 0 ? heat * pow(1.5 * sheltered, look.crust) : heat;
}

// `stopped` is the fraction of the pixel that the hit fills.
void AddHit(inout FluidPixel pixel, FluidLook look, FluidHit hit, float stopped)
{
    Surroundings around = SurroundingsAt(hit.p);
    float crest = saturate(0.6 - 0.25 * look.billows * hit.crease), smoke = stopped * hit.smoky;
    if (look.heat > 0)
    {
        float heat = SeenHeat(look, hit, around);
        pixel.fire += stopped * FireEnergy(heat) * lerp(look.brightness, look.smolder, hit.smoky);

        // Lit smoke would turn the fire behind it pink.
        smoke *= saturate(1.3 - 2.6 * heat);
        pixel.glow += smoke * look.glow * look.albedo.r * (1.2 - crest) * FireEnergy(3 * look.heat * sqrt(around.farGlow));
    }
#ifdef FLIPBAKE_DRAW_NORMALS
    pixel.smoke += stopped * FluidNormal(look, hit);
#else
    [branch] if (look.density > 0 && smoke > 1e-4) pixel.smoke += smoke * LitSmoke(look, hit, around, crest);
#endif
    pixel.opacity += stopped * hit.smoky;
}

// Moves `t` on by whole strides to where something might show. `before` follows a stride behind.
// It is a loop of its own so that neighbouring pixels reach the gas together.
void SkipClearAir(FluidRay ray, FluidLook look, float stride, inout float t, inout Gas before)
{
    float2 unseen = float2(look.crispness, LeanFuel), faintest = unseen * exp(-0.8 * look.billows) + 1e-4;
    [loop] while (t < ray.end && all(float2(before.soot, before.fuel) <= unseen))
    {
        float3 p = ray.origin + t * ray.direction;
        Gas gas = GasAt(p);
        if (any(float2(gas.soot, gas.fuel) > faintest)) break;
        before = gas;
        t += stride * (1 + floor(FluidTexel(_FluidGap, p).x / stride));
    }
}

FluidPixel MarchFluid(FluidRay ray, FluidLook look)
{
    // Samples lie on fixed planes, so that neither skipping nor the bounds can move them and flicker.
    float stride = look.stride * _FluidSize.w / clamp(floor(_FluidSize.w / (4 * ray.pixel) + 0.37), 1, 3);
    float t = (floor(ray.start / stride) + 0.5) * stride, creaseBefore = 0, hidden = 0;
    FluidPixel pixel = (FluidPixel)0;
    Gas before = (Gas)0;
    ray.end += stride;
    [loop] for (; t < ray.end && hidden < 0.9999; t += stride)
    {
        SkipClearAir(ray, look, stride, t, before);
        if (t >= ray.end) break;

        float3 p = ray.origin + t * ray.direction;
        Detail detail = DetailAt(p, look.detailSize, ray.pixel);
        if (look.wrinkles > 0)
        {
            // The creases are bent further than the gas, which draws them out into licks.
            float3 bend = 0.1 * look.wrinkles * look.detailSize * Wrinkles(detail);
            p += bend;
            detail = Moved(detail, 3 * bend);
        }
        Gas gas = GasAt(p);
        float crease = look.billows > 0 ? Creases(detail) : 0;
        if (look.sharpness > 0) gas.soot = Sharpened(look, gas.soot, SurroundingsAt(p).soot);
        gas.soot = Carved(look, gas.soot, crease);
        gas.fuel = Carved(look, gas.fuel, crease);

        // A floor may cut the last slab short.
        Slab slab = SlabBetween(look, before, gas, min(stride, ray.end - t));
        if (look.thinning > 0) slab.smoke *= Thinned(look, p);
        float depth = slab.smoke + slab.flame;
        [branch] if (depth > 1e-4)
        {
            float3 back = (slab.stop - 1) * stride * ray.direction;
            FluidHit hit = { p + back, Moved(detail, back), lerp(before.heat, gas.heat, slab.stop), lerp(creaseBefore, crease, slab.stop), slab.smoke / depth };

            // A surface is seen at one point, where a blend of two planes' creases would show as rings.
            [branch] if (look.billows > 0 && look.density > 0 && depth > 0.1) hit.crease = lerp(hit.crease, Creases(hit.detail), saturate(5 * depth - 0.5));

            // What 3% of the light gets through counts as opaque, which ends the march early.
            float stopped = min((1.03 - hidden) * (1 - exp(-depth)), 1 - hidden);
            AddHit(pixel, look, hit, stopped);
            hidden += stopped;
        }
        before = gas;
        creaseBefore = crease;
    }

    // Flame that lies before smoke does not make it any clearer.
    pixel.opacity /= max(1 - hidden + pixel.opacity, 1e-3);
    return pixel;
}

// What to return under `Blend One OneMinusSrcAlpha`. `color` takes the place of the fire's own, as far as it is opaque.
float4 FluidTarget(FluidPixel pixel, float4 color)
{
    float3 light = lerp(FireLight(pixel.fire), 1, 1 - exp(-pixel.glow * Blackbody(1700)));
    float unlit = 1 - light.r, opacity = 1 - (1 - pixel.opacity) * pow(unlit, 3);
#ifdef FLIPBAKE_DRAW_NORMALS
    return NormalMapTexel(FluidSeen(pixel.smoke), opacity);
#else
    light = Recolor(lerp(light, ToLinear(color.rgb) * light.r, color.a));
    return ToTarget(float4(light + pixel.smoke * unlit, opacity));
#endif
}

float4 FluidTarget(FluidPixel pixel) { return FluidTarget(pixel, 0); }

// With the fire in a gradient's colours, from its faintest at 0 to its brightest at 1.
float4 FluidTarget(FluidPixel pixel, sampler2D gradient)
{
    return FluidTarget(pixel, tex2Dlod(gradient, float4(1 - exp(-0.25 * pixel.fire), 0.5, 0, 0)));
}

#endif
