use super::{check, check_values};

#[test]
fn matrices_fill_and_index_by_column() {
    check("", "mat2 m = mat2(1, 2, 3, 4); return vec4(m[1], m[0][1], m[0].x);", [3, 4, 2, 1]);
    check("", "mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6); return vec4(m[1], m.length());", [4, 5, 6, 2]);
    check_values("mat2(vec4(1, 2, 3, 4))", [1, 2, 3, 4]);
    check("", "mat2 m = {{1, 2}, vec2(3, 4)}; return vec4(m[1], m[0]);", [3, 4, 1, 2]);
    let body = "mat3 m; int i = int(one), j = int(two); m[i] = vec3(1, 2, 3); m[j][i] = 7.0;
        m[i][j] += 1.0; return vec4(m[1], m[j].y);";
    check("", body, [1, 2, 4, 7]);
    check("uniform mat4 m;", "return m[3];", [3, 7, 11, 15]);
}

#[test]
fn a_star_is_the_algebraic_product() {
    let m = "const mat2 m = mat2(1, 2, 3, 4);";
    check(m, "vec2 v = vec2(one, two); return vec4(m * v, v * m);", [7, 10, 5, 11]);
    check(m, "vec2 v = vec2(one, two); v *= m; return vec4(v, (m * two)[1]);", [5, 11, 6, 8]);
    check(m, "mat2 n = m; n *= mat2(0, one, 2, 0); return vec4(n);", [3, 4, 2, 4]);
    check_values("mat3x2(1, 2, 3, 4, 5, 6) * vec3(one), vec2(1, 0) * mat2(two)", [9, 12, 2, 0]);
}

#[test]
fn constructors_spread_drop_and_pad() {
    check_values("mat2(two)", [2, 0, 0, 2]);
    check_values("mat3(mat2(5))[2], mat2(mat3(1, 2, 3, 4, 5, 6, 7, 8, 9))[1].y", [0, 0, 1, 5]);
    check_values("vec2(vec3(1, 2, 3)), vec3(4, 5, 6)", [1, 2, 4, 5]);
    check_values("float(vec2(3, 4)), ivec2(-1.5 * one), bool(two)", [3, -1, -1, 1]);
}

#[test]
fn equality_gives_one_bool() {
    let body = "vec2 v = vec2(one, two); S a = S(1, v), b = a; b.v.y++;
        return vec4(v == vec2(1, 3), v != vec2(1, 3), a != b, int[](1, 2) == int[2](1, 2));";
    check("struct S { int i; vec2 v; }, unused;", body, [0, 1, 1, 1]);
}

#[test]
fn logic_short_circuits() {
    let count = "float calls; bool note(bool b) { calls++; return b; }";
    let body = "bool no = one > two; bool a = no && note(true), b = !no || note(true);
        bool c = !no && note(true); return vec4(a, b, c, calls);";
    check(count, body, [0, 1, 1, 1]);
    let body = "float a = 0., b = 0.; float c = one < two ? a += 3. : b += 4.;
        return vec4(a, b, c, true ^^ one < two);";
    check("", body, [3, 0, 3, 0]);
    let nested = "vec2 f(float x) { vec2 v; for (int i = 0; i < 3; i++) v += x; return v; }
        void g(inout float x) { x = 9.; }";
    let body = "float x = 1.; one > two ? g(x) : g(x);
        return vec4(one > two ? f(1.) : two > one ? f(2.) : f(3.), one < two ? 5 : f(1.).x, x);";
    check(nested, body, [6, 6, 5, 9]);
}

#[test]
fn scopes() {
    let body = "float x = 1., i = 7.; { float x = x + 1.; for (float i = 0.; i < 2.; i++) x++;
        return vec4(x, i, 0, 0); }";
    check("", body, [4, 7, 0, 0]);
    let body = "switch (int(one)) { case 0: float a = 1.; break; case 1: float b = 2.;
        default: a = b + 1.; return vec4(a, b, 0, 0); } return vec4(0);";
    check("", body, [3, 2, 0, 0]);
}

#[test]
fn plain_globals_are_private_and_writable() {
    let code = "float total = 2., unset; void add() { total += 3.; }";
    check(code, "add(); add(); return vec4(total, unset, 0, 0);", [8, 0, 0, 0]);
}

#[test]
fn words_of_other_languages_are_free() {
    let code = "struct float3 { float half; }; float lerp(float matrix) { return matrix; }";
    let body =
        "float3 line = float3(1.); float sample = 2., sin = sin(0.), texture = 3., point = 1.;
        return vec4(line.half, lerp(sample), sin + (point) - 1., texture);";
    check(code, body, [1, 2, 0, 3]);
}

#[test]
fn arrays_are_values() {
    let code = "const int N = 2; float[N] pair(float[N] a) { return float[](a[1], a[0]); }
        struct S { vec2[2] v; float f[2]; }; float last(float[2]); float last(float a[2]) { return a[1]; }";
    let body = "float[] a = pair(float[2](one, two)); float b[] = {5., 6., 7.};
        S s = S(vec2[](vec2(1), vec2(8)), a); S[1] all = S[](s);
        return vec4(a[0], b.length(), all[0].v[int(one)].x, last(s.f));";
    check(code, body, [2, 3, 8, 1]);
}

#[test]
fn an_index_out_of_range_is_clamped() {
    let body = "float a[3] = float[](4., 5., 6.); int i = int(two); a[i * 9] += 1.;
        return vec4(a[-i], a[i + 1], a[uint(one)], 0);";
    check("", body, [4, 7, 5, 0]);
}

#[test]
fn overloads_and_built_ins_share_a_name() {
    let code = "float max(vec2 v) { return max(v.x, v.y); } float round(float x) { return 9.; }
        float f(int i) { return 1.; } float f(float x) { return 2.; } float abs(float x) { return 5.; }";
    let body = "return vec4(max(vec2(one, two)), round(1.), f(1) * 10. + f(1.), abs(-3));";
    check(code, body, [2, 9, 12, 3]);
}

#[test]
fn literals_and_desktop_forms() {
    check_values("0xFFFFFFFF, 0xFFFFFFFFu > 0u, 010, 1.5f + 1e1 + .5lf", [-1, 1, 8, 12]);
    check(
        "",
        "float x = 1; vec2 v = ivec2(3) / 2; return vec4(x / 2, v.ts, x.x);",
        [0.5, 1., 1., 1.],
    );
}

#[test]
fn qualifiers_and_directives() {
    let code = "#version 300 es\n#extension GL_OES_standard_derivatives : enable\n#line 7
        precision highp float; layout(location = 0) out mediump vec4 color;
        layout(std140) uniform Block { vec4 numbers; }; uniform Named { vec4 n; } named;
        lowp float f(const in highp float x, out float y) { y = x; return x; }";
    let body = "precision lowp int; highp float y; f(2., y);
        return vec4(__VERSION__, GL_ES, numbers.w + named.n.y, y);";
    check(code, body, [300, 1, 4, 2]);
    check(
        "#version 330 core\n#ifdef GL_ES\n#error no\n#endif",
        "return vec4(__VERSION__);",
        [330; 4],
    );
}

#[test]
fn a_macro_knows_the_line_of_its_use() {
    check("#define HERE __LINE__", "return vec4(HERE);", [5; 4]);
}

#[test]
fn only_a_backslash_at_the_very_end_continues_a_comment() {
    check("", "float x = 0.; // \\ \nx += 1.; // \\\nx += 2.;\nreturn vec4(x);", [1; 4]);
}
