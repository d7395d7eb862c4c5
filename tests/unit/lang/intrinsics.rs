use std::f64::consts::{E, FRAC_PI_2, FRAC_PI_4, PI};

use super::{check, check_values};

#[test]
fn trigonometry() {
    check_values(
        "sin(radians(30)), cos(radians(60)), tan(radians(45)), degrees(acos(0))",
        [0.5, 0.5, 1.0, 90.0],
    );
    check_values(
        "asin(one), atan(one), atan2(0, -one), atan2(-one, 0)",
        [FRAC_PI_2, FRAC_PI_4, PI, -FRAC_PI_2],
    );
    check_values(
        "sinh(one), cosh(one), tanh(one), tanh(-200)",
        [1.175_201, 1.543_081, 0.761_594, -1.0],
    );
    check(
        "",
        "float2 s, c; sincos(radians(float2(0, 90)), s, c); return float4(s, c);",
        [0, 1, 1, 0],
    );
}

#[test]
fn powers() {
    check_values("exp(one), log(exp(two)), log10(1000), ldexp(3, two)", [E, 2.0, 3.0, 12.0]);
    check_values("pow(-two, 2), pow(-two, 5), pow(two, -3), pow(4, 1.5)", [4.0, -32.0, 0.125, 8.0]);
    check_values(
        "pow(one - 1, 0), rsqrt(4), rcp(two), isnan(pow(-two, two))",
        [1.0, 0.5, 0.5, 1.0],
    );
    check(
        "",
        "float4 v; v.x = frexp(12, v.y); v.z = modf(-2.25, v.w); return v;",
        [0.75, 4.0, -0.25, -2.0],
    );
}

#[test]
fn ranges() {
    check_values(
        "round(2.5), frac(-0.25), fmod(-5, 3), fmod(0.3, 0.1) >= 0",
        [2.0, 0.75, -2.0, 1.0],
    );
    check_values(
        "lerp(2, 4, 1.5), step(one, 1), smoothstep(3, 1, 2.5), clamp(5, 0, two)",
        [5.0, 1.0, 0.15625, 2.0],
    );
    check_values("sign(-two), sign(int2(0, 5)), abs(-3) / 2", [-1, 0, 1, 1]);
    check_values(
        "min(-1, 2), max(1u, 0xFFFFFFFF) > 1, mad(2, 3, 4), isfinite(one / 0)",
        [-1, 1, 10, 0],
    );
    check_values(
        "any(float2(0, two)), all(float2(0, two)), all(one), any((float2x2)0)",
        [1, 0, 1, 0],
    );
}

#[test]
fn bits() {
    check_values(
        "asfloat(0x3F800000), asuint(two) >> 23, countbits(0xF0F), reversebits(1) >> 31",
        [1, 128, 8, 1],
    );
    check_values(
        "firstbithigh(12), firstbitlow(12), firstbithigh(-2), firstbitlow(0)",
        [3, 2, 0, -1],
    );
    check_values("f32tof16(float4(1, -2.5, 1e9, 3e-7))", [0x3c00, 0xc100, 0x7bff, 5]);
    check_values(
        "f16tof32(uint2(0x3555, 0xC100)), f16tof32(5) * 16777216, isinf(f16tof32(0x7C00))",
        [0.333_252, -2.5, 5.0, 1.0],
    );
}

#[test]
fn geometry() {
    check_values(
        "cross(float3(1, 2, 3), float3(4, 5, 6)), dot(float3(1, 2, 3), two)",
        [-3, 6, -3, 12],
    );
    check_values(
        "normalize(float2(3, 4)), distance(float2(1, 1), float2(4, 5)), length(-two)",
        [0.6, 0.8, 5.0, 2.0],
    );
    check_values(
        "reflect(float2(1, -1), float2(0, 1)), faceforward(float2(0, 1), one, one)",
        [1, 1, 0, -1],
    );
    check_values(
        "refract(float2(0.8, -0.6), float2(0, 1), 0.75), refract(float2(0.8, -0.6), float2(0, 1), two)",
        [0.6, -0.8, 0.0, 0.0],
    );
    check_values("lit(0.5, 0.5, two)", [1.0, 0.5, 0.25, 1.0]);
}

#[test]
fn matrices() {
    let m = "static float2x3 m = { 1, 2, 3, 4, 5, 6 };";
    check(
        m,
        "return float4(mul(m, float3(1, 10, 100)), mul(m, float4(1, 0, 0, 9)));",
        [321, 654, 1, 4],
    );
    check(
        m,
        "return float4(mul(float2(1, 10), m), mul(float2(1, 2), float2(3, 4)));",
        [41, 52, 63, 11],
    );
    check(m, "return mul(m, transpose(m));", [14, 32, 32, 77]);
    check(m, "return (float2x2)(mul(two, m) * m);", [2, 8, 32, 50]);
    check_values(
        "determinant(float2x2(1, 2, 3, 4)), determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)), \
         determinant(float4x4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)), 0",
        [-2, 18, 30, 0],
    );
}
