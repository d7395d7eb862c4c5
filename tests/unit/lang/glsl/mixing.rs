//! HLSL and GLSL in one unit.

use super::super::check_color;
use super::read;
use crate::lang::Dialect;

#[track_caller]
fn check(library: &str, code: &str, expected: [i32; 4]) {
    let unit = read(Dialect::Glsl, code, &[("Library.hlsl", library)]).unwrap();
    check_color(&unit.compile("vert", "frag").unwrap(), code, expected);
}

#[test]
fn a_matrix_means_the_same_in_both() {
    let library = "float2x2 Shear() { return float2x2(1, 5, 0, 1); }
        float2 Apply(float2x3 m, float3 v) { return mul(m, v); }";
    let code = "#include \"Library.hlsl\"
        vec4 shade() { return vec4(Shear() * vec2(0, 1), Apply(mat3x2(1, 2, 3, 4, 5, 6), vec3(0, 0, 1))); }";
    check(library, code, [5, 1, 5, 6]);
}

#[test]
fn a_library_calls_back_and_shares_its_structs() {
    let library = "struct Cloud { float3 color; }; Cloud CloudAt(float2 p);
        float4 March() { return float4(CloudAt(2).color, 1); }";
    let code = "#include \"Library.hlsl\"
        Cloud CloudAt(vec2 p) { return Cloud(vec3(p, 7)); } vec4 shade() { return March(); }";
    check(library, code, [2, 2, 7, 1]);
}

#[test]
fn macros_and_built_ins_keep_to_their_own_language() {
    let library = "#define TAU 6\nfloat mod(float a, float b) { return 9; }
        float Whole(float x) { return TAU + saturate(x); }";
    let code = "#define x 5\n#define float4 no\nfloat saturate(float y) { return 9.; }
        #include \"Library.hlsl\"\nconst float TAU = 3.;
        vec4 shade() { return vec4(Whole(4.), TAU, x, mod(5., 3.)); }";
    check(library, code, [7, 3, 5, 2]);
}
