use super::{check, check_values, compile, outputs, shader};

#[test]
fn literals() {
    check_values("1., .5, 1e2, 25e-1f", [1.0, 0.5, 100.0, 2.5]);
    check_values("0x1F, 010, 7u, 2.h", [31, 8, 7, 2]);
    check_values("1.xx, 0.5.rr", [1.0, 1.0, 0.5, 0.5]);
    check_values("4294967295 > 0, 1e10 == 10000000000, isinf(1.#INF), true + true", [1, 1, 1, 2]);
}

#[test]
fn precedence_and_integer_arithmetic() {
    check_values("1 + 2 * 3, 8 - 2 - 1, 1 << 2 + 1, 1 | 2 ^ 3 & 6", [7, 5, 8, 1]);
    check_values("7 / 2, -7 / 2, -7 % 3, 7 / two", [3.0, -3.0, -1.0, 3.5]);
    check_values("-8 >> 1, -8 >> 1u, 0xF0000000 >> 28, -1 < 1u", [-4, -4, 15, 0]);
    check_values("~0, !two, -true, -5.5 % two", [-1.0, 0.0, -1.0, -1.5]);
    check_values("(int)-1.9, (uint)2.9, (bool)0.1, (one, two)", [-1, 2, 1, 2]);
}

#[test]
fn products_fuse_with_the_sum_around_them() {
    // The square's last bit survives only if the product is not rounded.
    let start =
        "float a = one + 1 / 4096.0, c = one + 1 / 2048.0, n = -c, square = a * a; n += a * a;";
    let end = "return float4(a * a - c, c - (a * a), n, square - c) * 16777216;";
    check("", &format!("{start} {end}"), [1, -1, 1, 0]);
}

#[test]
fn conversions_are_as_lax_as_cg() {
    check(
        "",
        "half2 a = float4(1, 2, 3, 4); fixed3 b = 5; float c = a; return float4(a, b.z, c);",
        [1, 2, 5, 1],
    );
    check_values("float3(1, 2, 3) * float2(2, 2), float2(3)", [2, 4, 3, 3]);
    check_values("(float2x2)float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9)", [1, 2, 4, 5]);
    check(
        "struct S { int a; float2 b; bool c; };",
        "S s = (S)2.5; return (float4)s;",
        [2.0, 2.5, 2.5, 1.0],
    );
    check(
        "",
        "int i = 3; i *= 0.5; vector<float, 3> v = min16float3(1, 2, 3); return float4(i, v);",
        [1, 1, 2, 3],
    );
}

#[test]
fn swizzles_read_and_write() {
    check(
        "",
        "float4 v = float4(1, 2, 3, 4); v.wx = v.xw; v.zyx.xy += 10; return v;",
        [4, 12, 13, 1],
    );
    check("", "float4 v = 0; v[two] = 5; v.wzyx[0] = 6; v.x = v.zw[one]; return v;", [6, 0, 5, 6]);
    check(
        "",
        "float2x2 m = 0; m._m01_m10 = float2(1, 2); m[1].y = 3; m._11 = m[one][0]; return m;",
        [2, 1, 2, 3],
    );
}

#[test]
fn arrays() {
    let table =
        "static const int N = 3; static const float2 T[] = { 1, 2, float2(3, 4), { 5, 6 } };";
    check(table, "return float4(T[two], T[0].y, T.Length);", [5, 6, 2, 3]);
    check(
        table,
        "float g[2][N]; g[one][two] = 7; g[0][one]++; return float4(g[1][2], g[one][two], g[0][1], g[1][1]);",
        [7, 7, 1, 0],
    );
    let fill = "void fill(out float a[2]) { a[0] = 1; a[1] = 2; } float sum(float a[2]) { return a[0] + a[1]; }";
    check(
        fill,
        "float a[2]; fill(a); float b[2] = a; b[0] = 5; return float4(a[0], b[0], sum(a), sum(b));",
        [1, 5, 3, 7],
    );
}

#[test]
fn an_index_out_of_range_reads_zero_and_writes_nothing() {
    check(
        "",
        "float a[2] = { 1, 2 }; a[two] = 9; a[-1] = 9; return float4(a[0], a[1], a[two], a[-1]);",
        [1, 2, 0, 0],
    );
}

#[test]
fn structs_and_methods() {
    let types = "struct In { float2 v; }; typedef struct { In items[2]; int n; } Out;";
    check(
        types,
        "Out o = { 1, 2, 3, 4, 5 }; o.items[one].v.x = o.n; Out p = one > 0 ? o : (Out)0; return (float4)p;",
        [1, 2, 5, 4],
    );
    let counter = "struct Counter { float n; void add(float by) { n += by; } float twice() { add(n); return this.n; } };";
    check(
        counter,
        "Counter c[2]; c[one].add(3); return float4(c[1].twice(), c[1].n, c[0].n, 0);",
        [6, 6, 0, 0],
    );
    check(
        "",
        "struct Local { float a, b; } l; l.b = 2; Local k = (Local)-1; return float4(l.a, l.b, k.a, k.b);",
        [0, 2, -1, -1],
    );
}

#[test]
fn overloads_are_ranked() {
    let f = "float f(float x) { return 1; } float f(int x) { return 2; } float f(float2 x) { return 3; } float f(float3 x) { return 4; }";
    check(f, "return float4(f(1.0), f(1u), f(int2(0, 0)), f((float4)0));", [1, 2, 3, 4]);
    let defaults = "float g(float a, float b = 10, float2 c = float2(1, 2) * 100); float g(float a, float b, float2 c) { return a + b + c.y; }";
    check(defaults, "return float4(g(1, 2, 3), 0, 0, 0);", [6, 0, 0, 0]);
    check(defaults, "return float4(g(1), g(1, 2), 0, 0);", [211, 203, 0, 0]);
    let precisions = "half h(half x) { return x + 1; } float h(float x) { return h((half)x) * 2; }";
    check(precisions, "return h(one);", [4; 4]);
}

#[test]
fn a_later_declaration_replaces_an_earlier_one_for_later_code() {
    let code = "static float K = 1; float f() { return K; } float g() { return f(); } static float K = 2; float f() { return K * 10; }";
    check(code, "return float4(g(), f(), K, 0);", [1, 20, 2, 0]);
}

#[test]
fn names_of_intrinsics_and_keywords_can_be_reused() {
    check(
        "",
        "float step = step(0, one), length = length(two), sample = 3, line = 4; return float4(step, length, sample, line);",
        [1, 2, 3, 4],
    );
    let own = "float max(float a, float b, float c) { return max(max(a, b), c); } float frac(float3 x) { return 9; }";
    check(
        own,
        "return float4(max(1, 3, 2), frac(0.5), frac(float2(0.5, 1.25)));",
        [3.0, 9.0, 0.5, 0.25],
    );
}

#[test]
fn parameters_are_copied_in_and_out() {
    let swap = "void swap(inout float a, inout float b) { float t = a; a = b; b = t; } float spoil(float x) { x = 9; return x; }";
    check(
        swap,
        "float4 v = float4(1, 2, 3, 4); swap(v.x, v[two + 1]); spoil(v.y); return v;",
        [4, 2, 3, 1],
    );
    check(
        "void set(out float2 v) { v = 2.5; }",
        "int2 i; float f; set(i); set(f); return float4(i, f, 0);",
        [2.0, 2.0, 2.5, 0.0],
    );
}

#[test]
fn globals() {
    let code = "static float total = two * 5; float4 _Color; const float C = 7; void add() { total += 1; _Color.x = 8; }";
    check(code, "if (one > 0) add(); return float4(total, _Color.xy, C);", [11, 8, 1, 7]);
    let uniforms = "cbuffer B : register(b0) { float3x3 _M; float2 _A[3]; int _N = 5; bool2 _B; }";
    check(uniforms, "return float4(_M[2][1], _A[two].y, _N, _B.y);", [9, 201, 0, 1]);
}

#[test]
fn loops() {
    check(
        "",
        "float4 v = 0; [unroll(4)] for (int i = 0, j = 5; i < 9; i++, j--) { if (i == 1) continue; if (i > j) break; v.x += i; } v.y = i; while (v.z < two) v.z++; do v.w--; while (false); return v;",
        [2, 3, 2, -1],
    );
    check(
        "",
        "int n = 0; do { if (++n < 3) continue; n += 10; } while (n < two); for (;;) if (n++ > 4) break; return n;",
        [6; 4],
    );
    check("", "float2 i = 7; for (int i = 0; i < 2; i++); return i.xyxy;", [7; 4]);
    check("", "float i = 7; for (int i = 0; i < 2; i++); return i;", [2; 4]);
}

#[test]
fn returns_leave_nested_loops() {
    let find = "float find(float n, out float tries) { tries = 0; for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) { tries++; if (i * j == n) return i * 10 + j; } return -1; }";
    check(find, "float4 v; v.x = find(two, v.y); v.z = find(7, v.w); return v;", [12, 6, -1, 9]);
}

#[test]
fn switch_falls_through() {
    let f = "float f(int k) { float r = 0; switch (k) { case 0: r += 1; default: r += 10; if (k == 5) break; case 2: case 3: r += 100; break; case 4: return 7; } return r; }";
    check(f, "return float4(f(one - 1), f(one), f(two + 1), f(two * 2));", [111, 110, 100, 7]);
    check(f, "return f(two + 3);", [10; 4]);
}

#[test]
fn logic_evaluates_both_sides_and_works_on_vectors() {
    check(
        "",
        "float4 v = 0; bool b = false && v.x++ > 0; b = true || v.y++ > 0; one > 0 ? v.z++ : v.w++; return v;",
        [1; 4],
    );
    check_values(
        "float2(1, 3) > two ? 5 : float2(6, 7), bool2(true, false) || false",
        [6, 5, 1, 0],
    );
}

#[test]
fn discard_marks_the_fragment_and_ends_a_loop() {
    let discarded = |body: &str| {
        bool::from(outputs(&compile(&shader("", body)).unwrap())[&crate::ir::Output::Discarded])
    };
    assert!(!discarded("clip(float2(0, one)); return 1;"));
    assert!(discarded("clip(float2(0, -one)); return 1;"));
    assert!(discarded("float x = 0; while (true) { if (x++ > two) discard; } return x;"));
    assert!(discarded("float x = -one; clip(x); while (x != 0) x--; return x;"));
}

#[test]
fn code_that_is_not_reached_is_not_checked() {
    check(
        "Missing unused(Unknown u) { not hlsl at all } StructuredBuffer<float> _Data;",
        "return 1;",
        [1; 4],
    );
}

#[test]
fn slips_that_fxc_forgives() {
    check(
        "",
        "Float s = 1; float2 sum = (float2)sum + 2; return float4(s, sum, FLOAT(3));",
        [1, 2, 2, 3],
    );
}

#[test]
fn a_static_local_lasts_from_call_to_call() {
    check(
        "float next() { static float n = 10; return n++; }",
        "return float4(next(), next(), next(), 0);",
        [10, 11, 12, 0],
    );
}

#[test]
fn an_unroll_count_ends_the_loop() {
    let body = "float4 v = 0; [unroll(3)] while (true) v.x++; [unroll(9)] while (v.y < two) v.y++;
        [unroll(0)] for (; v.z < 5; v.z++); [unroll] [fastopt] do v.w++; while (v.w < 6); return v;";
    check("", body, [3, 2, 5, 6]);
}

#[test]
fn static_methods() {
    check(
        "class Maths { static float twice(float x) { return 2 * x; } };",
        "return Maths::twice(two);",
        [4; 4],
    );
}
