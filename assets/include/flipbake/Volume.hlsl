// Ray-marched smoke and fire. Include this, define CloudAt, and return MarchCloud.
// It is not part of All.hlsl.
#ifndef FLIPBAKE_VOLUME
#define FLIPBAKE_VOLUME

#include "Color.hlsl"
#include "Hash.hlsl"
#include "VolumeLight.hlsl"

struct Cloud
{
    float gap;      // Roughly the distance to the surface: negative inside.
    float softness; // The depth over which it thickens.
    float density;  // The light that it stops in a unit of length, once thick.
    float sky;      // How open it lies to the sky: 0 in a crease and 1 on a crest.
    float heat;     // 0 for smoke, and about 1 for the brightest fire.
};

Cloud CloudAt(float3 p);

// Round lumps packed like a crystal: -0.55 at the heart of each, and 0.45 in the deepest creases.
// A curved surface cuts the crystal at every angle, which hides its order, so no hash is needed.
float Lumps(float3 p)
{
    float3 offset = abs(frac(p) - 0.5);
    return 3.2 * (dot(offset, offset) + min(0, 0.75 - dot(offset, 1))) - 0.55;
}

// A turn that leaves no axis in place, and one that also makes a pattern over twice as fine.
static const float3x3 Askew = float3x3(2, -1, 2, 2, 2, -1, -1, 2, 2) / 3.0;
static const float3x3 Finer = float3x3(2, 1, 0, -1, 2, 1, 0, -1, 2);

// Cauliflower: lumps of four sizes, each under half the one before, that repeat every 3 units.
// As `churn` goes from 0 to 1, the small ones crawl over the large and come back to where they began.
float4 Billows(float3 p, float churn)
{
    float3 large = mul(Askew, p) + Random3(-1.0);
    float3 medium = mul(Finer, large) + float3(0.3, 0.1, churn);
    float2 coarse = float2(Lumps(large), Lumps(medium));

    // The large lumps push the small ones out of their rows.
    float3 small = mul(Finer, medium.yzx) + 0.35 * coarse.xyx;
    float fine = Lumps(small);
    return float4(coarse, fine, Lumps(mul(Finer, small.yzx) + 0.4 * float3(fine, coarse.yx)));
}

// Eddies to add to a position: -1 to 1 on each axis, repeating every unit.
float3 Eddies(float3 p)
{
    float3 saw = frac(p.yzx + p.zxy * float3(1, -1, 0)) - 0.5;
    return saw * (8 - 16 * abs(saw));
}

// How much smoke stands in a cone toward the light, `reach` along it. Thin smoke counts for
// more than it should, so that it keeps its form as it fades.
float Shade(float3 p, float3 toLight, float reach)
{
    Cloud cloud = CloudAt(p + reach * toLight);
    float blur = 0.7 * reach;
    return saturate((0.5 * blur - cloud.gap) / (cloud.softness + blur)) * min((cloud.density + 5) * reach, 3);
}

float3 CloudNormal(float3 p, float gap, float reach)
{
    const float2 along = float2(reach, 0);
    return normalize(float3(CloudAt(p + along.xyy).gap, CloudAt(p + along.yxy).gap, CloudAt(p + along.yyx).gap) - gap + 1e-9);
}

float3 CloudColor(Cloud cloud, float3 p, float lobe, VolumeLight light, float3 albedo)
{
    // The second term stands for light that has bounced, and keeps form in the shadows.
    float shade = Shade(p, light.toward, 0.12 * lobe) + Shade(p, light.toward, 0.4 * lobe) + Shade(p, light.toward, lobe);
    float3 smoke = Scattered(light, albedo, 1.5 * exp(-shade) + 0.2 / (1 + shade), 1.2 * cloud.sky * cloud.sky);
    return lerp(smoke * saturate(1 - 4 * cloud.heat), FireColor(0.24 + 0.66 * cloud.heat), pow(saturate(1.8 * cloud.heat), 2));
}

// Looks along z through `p`, from -`extent` to `extent`, and gives a premultiplied layer.
// `lobe` is the size of the largest shapes, which sets how far shadows are sought.
// While a normal map is drawn, the layer holds normals, for NormalMapTexel.
float4 MarchCloud(float2 p, float extent, float lobe, VolumeLight light, float3 albedo)
{
    const float opaque = 0.98;
    float4 layer = 0;
    float z = -extent;
    [loop] for (int i = 0; i < 128 && z < extent && layer.a < opaque; i++)
    {
        float3 at = float3(p, z);
        Cloud cloud = CloudAt(at);

        // Steps are shortest at the surface, where a long one would show as grain.
        float inside = saturate(-2 * cloud.gap / cloud.softness);
        float stride = max(0.45 * cloud.gap, 0.015 * lobe + lerp(0.08, 0.3, inside) * cloud.softness);
        [branch] if (cloud.gap < 0)
        {
#ifdef FLIPBAKE_DRAW_NORMALS
            float3 color = CloudNormal(at, cloud.gap, 0.1 * lobe);
#else
            float3 color = CloudColor(cloud, at, lobe, light, albedo);
#endif
            float stopped = 1 - exp(-cloud.density * stride * smoothstep(0, cloud.softness, -cloud.gap));
            layer += float4(color, 1) * min(stopped * (1 - layer.a), opaque - layer.a);
        }
        z += stride;
    }
    return layer / opaque;
}

// The same in daylight: the scene's light, but from `toLight`, with a warmer sun and a bluer sky.
float4 MarchCloud(float2 p, float extent, float lobe, float3 toLight, float3 albedo)
{
    VolumeLight light = SceneLightFrom(toLight);
    light.color *= float3(1, 0.95, 0.88);
    light.ambient *= float3(0.15, 0.18, 0.24) / 0.18;
    return MarchCloud(p, extent, lobe, light, albedo);
}

#endif
