//! Casts, conversions that need none, and structs with bases.

use super::{check, check_values, compile, shader};

#[test]
fn a_cast_may_name_its_type_in_any_way() {
    let pair = "struct P { float a, b; }; typedef int Two[2];";
    check(
        pair,
        "return float4(((struct P)two).b, ((const P)3).a, ((P[2])4)[1].b, ((Two)5.5)[1]);",
        [2, 3, 4, 5],
    );
    check_values(
        "(unsigned)2.5, (unsigned int)3.5, unsigned int(4.5), (int const)5.5",
        [2, 3, 4, 5],
    );
    check_values("(row_major float2x2)two", [2; 4]);
    check_values("(Int)1.5, (vector<int, 2>)2.5, ((vector[2])3)[1].w", [1, 2, 2, 3]);
    check("", "(void)one; float vector[2] = { 5, 6 }; return (vector[1]) - 1;", [5; 4]);
    assert!(compile(&shader("", "return (vector<float, 1 + 1>)1;")).is_err());
    check("struct S { float a; };", "float S = two; return (S) == 2 ? (S) : 0;", [2; 4]);
}

#[test]
fn a_cast_can_be_assigned_to() {
    check("", "float4 v = 1; (float2)v = 5; ((float3)v).z += two; return v;", [5, 5, 3, 1]);
    check(
        "",
        "float4 v = 0.5; (int2)v.wz = float2(2.5, 3.5); ++(int)v; return v;",
        [1.0, 0.5, 3.0, 2.0],
    );
    check(
        "",
        "float3x3 m = 0; (float2x2)m = float4(1, 2, 3, 4); return float4(m[1], m._12);",
        [3, 4, 0, 2],
    );
    check(
        "",
        "float a[4] = { 1, 2, 3, 4 }; ((float2[2])a)[one] = 9; return (float4)a;",
        [1, 2, 9, 9],
    );
    let set = "void set(out float2 v) { v = float2(-1.5, 2.5); }";
    check(
        set,
        "int2 i; float2 f; set((float2)i); set((int2)f); return float4(i, f);",
        [-1, 2, -1, 2],
    );
    let spread = compile(&shader("", "float x; (float2)x = 1; return x;"));
    assert!(spread.unwrap_err().to_string().contains("cannot assign"));
}

#[test]
fn matrices_of_one_size_cast_in_order() {
    check_values("(float2x2)float4x1(1, 2, 3, 4)", [1, 2, 3, 4]);
    check_values(
        "((float3x2)float2x3(1, 2, 3, 4, 5, 6))[1], (float1x2)float3x1(7, 8, 9)",
        [3, 4, 7, 8],
    );
}

#[test]
fn arrays_and_structs_of_one_size_need_no_cast() {
    let types = "struct A { float x; float2 y; }; struct B { float2 p; float q; };
        float f(A a) { return 1; } float f(B b) { return 2; } float last(float m[3][1]) { return m[2][0]; }
        B make() { float v[3] = { 1, 2, 3 }; return v; }";
    check(types, "A a = make(); B b = a; return float4(a.y.x, f(a), f(b), last(b));", [2, 1, 2, 3]);
    let short = compile(&shader(types, "float v[2]; A a = v; return 0;"));
    assert!(short.unwrap_err().to_string().contains("cannot convert `float[2]` to `A`"));
}

#[test]
fn a_single_row_or_column_acts_as_a_vector() {
    check(
        "",
        "float4x1 c = float4(1, two, 3, 4); float3 v = c; float1x2 r = v; return float4(v, r._12);",
        [1, 2, 3, 2],
    );
    check_values(
        "float2(10, 20) + float4x1(1, 2, 3, 4), float1x3(1, 2, 3) * two.xx",
        [11, 22, 2, 4],
    );
    check(
        "",
        "float1 s = two; float2x2 m = { 3, 4, 5, 6 }; return float4(mul(s, m), mul(m, s));",
        [6, 8, 6, 10],
    );
    check_values("mul(two, float2x2(3, 4, 5, 6))", [6, 8, 10, 12]);
    check_values(
        "determinant(float2x3(1, 2, 9, 3, 4, 9)), determinant(float3x2(1, 2, 3, 4, 9, 9)), determinant(float2x1(5, 9)), determinant(two)",
        [-2, -2, 5, 2],
    );
}

const FAMILY: &str = "
    struct Particle { float age; float worth() { return age; } void grow() { age += worth(); } };
    struct Spark : Particle { float heat; float worth() { return Particle::worth() * 10 + heat; } };
    class Ember : Spark { float age; };";

#[test]
fn a_struct_has_its_bases_members_and_methods() {
    check(
        FAMILY,
        "Spark s = { two, 3 }; s.grow(); return float4(s.age, s.heat, s.worth(), 0);",
        [4, 3, 43, 0],
    );
    check(
        FAMILY,
        "Ember e = { 1, 2, 3 }; e.grow(); return float4((float3)e, e.age);",
        [2, 2, 3, 3],
    );
}

#[test]
fn a_struct_converts_to_its_nearest_base() {
    let code = format!(
        "{FAMILY} float f(Particle p) {{ return 1; }} float g(Spark s) {{ return 2; }} float g(Particle p) {{ return 1; }}
        void reset(inout Particle p) {{ p.age += 7; }}"
    );
    let body = "Ember e = { 1, 2, 3 }; Particle p = e; reset((Particle)e); reset(e);
        return float4(p.age, f(e), g(e), e.worth());";
    check(&code, body, [1, 1, 2, 152]);
}

#[test]
fn a_method_may_be_defined_outside_its_struct() {
    let code = "static float calls; struct A { float x; float f(); }; struct B : A { float f(); };
        float A::f() { calls++; return x; } float B::f() { return A::f() * 10; } float f() { return 7; }";
    check(code, "B b = { two }; return float4(b.f(), ((A)b).f(), f(), calls);", [20, 2, 7, 2]);
}

#[test]
fn a_bases_semantics_pass_between_the_stages() {
    let code = "struct Base { float4 p : SV_Position; float a : TEXCOORD0; }; struct V : Base { float b : TEXCOORD1; };
        V vert() { return (V)1; } float4 frag(V v) : SV_Target { return v.a + v.b; }";
    assert_eq!(compile(code).unwrap().varyings.len(), 2);
}
