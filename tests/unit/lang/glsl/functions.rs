use super::super::check_color;
use super::{check, check_values, compile};
use crate::ir::{Access, Level};
use crate::lang::Dialect;

#[test]
fn arithmetic() {
    check_values("mod(-one, 3.), mod(vec2(5.5, -0.5), two), sign(-two) / 2.", [2., 1.5, 1.5, -0.5]);
    check_values(
        "fract(-0.25), inversesqrt(4.), roundEven(2.5), atan(one, 0.)",
        [0.75, 0.5, 2., std::f64::consts::FRAC_PI_2],
    );
    check_values(
        "asinh(-one), acosh(two), atanh(0.5), dot(ivec2(3), ivec2(1)) / 4",
        [-0.881_374, 1.316_958, 0.549_306, 1.5],
    );
    check(
        "",
        "float whole; int e; float f = modf(-2.5, whole), m = frexp(8., e); return vec4(f, whole, m, e);",
        [-0.5, -2., 0.5, 4.],
    );
}

#[test]
fn mix_blends_or_selects() {
    check_values(
        "mix(vec2(0, 10), vec2(4, 20), 0.25), mix(vec2(1), vec2(2), bvec2(true, false))",
        [1., 12.5, 2., 1.],
    );
    check_values(
        "mix(1e20, two, one), mix(1e20, 3., one), mix(2., 4., two), mix(0., 3., two)",
        [2, 3, 6, 6],
    );
}

#[test]
fn a_constant_zero_turns_off_what_is_not_a_number() {
    let body = "float nan = sqrt(-one);
        return vec4(0. * nan, two - nan * 0., dot(vec2(nan, two), vec2(0, 1)), mix(nan, one, 1.));";
    check("", body, [0, 2, 2, 1]);
}

#[test]
fn comparisons() {
    check_values(
        "lessThan(vec2(1, 2), vec2(two)), not(equal(ivec2(1, 2), ivec2(1)))",
        [1, 0, 0, 1],
    );
    check_values(
        "any(greaterThanEqual(vec2(1, 2), vec2(two))), all(bvec2(true, false)), isnan(0. / 0.), isinf(one)",
        [1, 0, 1, 0],
    );
}

#[test]
fn matrices() {
    check_values("inverse(mat2(1, 2, 3, 4))", [-2., 1., 1.5, -0.5]);
    let body = "mat4 m = mat4(2, 1, 0, 0, 0, 1, 3, 0, 1, 0, 1, 0, 5, 6, 7, one); return inverse(m) * (m * vec4(1, 2, 3, 4));";
    check("", body, [1, 2, 3, 4]);
    check_values("outerProduct(vec2(1, 2), vec2(3, 4))", [3, 6, 4, 8]);
    check_values("matrixCompMult(mat2(1, 2, 3, 4), transpose(mat2(1, 2, 3, 4)))", [1, 6, 6, 16]);
}

#[test]
fn bits() {
    check_values(
        "floatBitsToInt(one) >> 23, uintBitsToFloat(0x40400000u), bitCount(7), findMSB(8)",
        [127, 3, 3, 3],
    );
    let fields = "bitfieldExtract(0xF0, 4, 4), bitfieldExtract(0xF0u, 4, 4), bitfieldInsert(0xFF, 0, 2, 4), bitfieldExtract(5, 0, 0)";
    check_values(fields, [-1, 15, 0xC3, 0]);
    let body = "uint high, low, carry; int h, l; umulExtended(0xFFFFFFFFu, 0xFFFFFFFFu, high, low);
        imulExtended(-3, 0x40000000, h, l); uint sum = uaddCarry(0xFFFFFFFFu, 3u, carry);
        return vec4(int(high), low, h, sum * 10u + carry);";
    check("", body, [-2, 1, -1, 21]);
}

#[test]
fn packing() {
    let packed =
        "packUnorm2x16(vec2(1, 0)) == 0xFFFFu, packSnorm4x8(vec4(-1, 0, 0, 1)) == 0x7F000081u,
        packHalf2x16(vec2(1, -2)) == 0xC0003C00u, packUnorm4x8(vec4(0, 0.5, 0, 2)) == 0xFF008000u";
    check_values(packed, [1; 4]);
    check_values("unpackHalf2x16(0xC0003C00u), unpackSnorm2x16(0x80007FFFu)", [1, -2, 1, -1]);
    check_values("unpackUnorm4x8(0xFF003300u)", [0., 0.2, 0., 1.]);
}

const SAMPLERS: &str = "uniform sampler2D flat2; uniform samplerCube sky;";

/// The reference interpreter answers a read with its coordinates.
#[test]
fn textures() {
    let body = "return vec4(texture(flat2, vec2(1, 2)).xy, textureProj(flat2, vec3(1, 2, 4)).xy);";
    check(SAMPLERS, body, [1., 2., 0.25, 0.5]);
    let body = "return vec4(texelFetch(flat2, ivec2(3, 5), 0).xy, textureSize(flat2, 0));";
    check(SAMPLERS, body, [3, 5, 8, 4]);
    let body = "vec2 p; return texture2D(flat2, p, 1.) + textureLodOffset(flat2, p, 2., ivec2(1))
        + textureGrad(flat2, p, p, p) + textureGather(flat2, p, 2);";
    let stages = compile(Dialect::Glsl, SAMPLERS, body).unwrap();
    let reads: Vec<_> =
        stages.fragment.texture_reads().map(|read| (read.access, read.level)).collect();
    assert!(matches!(
        reads[..],
        [
            (Access::Sample, Level::Automatic { .. }),
            (Access::Sample, Level::Explicit(_)),
            (Access::Sample, Level::Gradient(..)),
            (Access::Gather(2), _)
        ]
    ));
}

#[test]
fn a_sampler_may_be_picked_from_an_array_as_the_shader_runs() {
    let body =
        "vec4 sum; for (int i = 0; i < 2; i++) sum += texture(maps[i], vec2(i, 3)); return sum;";
    let stages = compile(Dialect::Glsl, "uniform sampler2D maps[2];", body).unwrap();
    let read: Vec<_> = stages.fragment.texture_reads().map(|read| &read.texture).collect();
    assert_eq!(read, ["maps[0]", "maps[1]"]);
    check_color(&stages, body, [1, 6, 1, 2]);
}

#[test]
fn in_godot_y_runs_down_but_for_cubes() {
    let body = "return vec4(texture(flat2, vec2(0.25)).xy, texture(sky, vec3(0.25)).y, 1. / dFdy(one) < 0.);";
    check_color(&compile(Dialect::Godot, SAMPLERS, body).unwrap(), body, [0.25, 0.75, 0.25, 1.]);
    check(SAMPLERS, body, [0.25, 0.25, 0.25, 0.]);
}
