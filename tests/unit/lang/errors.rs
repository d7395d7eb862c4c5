use std::fmt::Write;

use super::{compile, read, shader};

/// Declarations, and a fragment function's body.
const FAULTS: &[(&str, &str)] = &[
    ("float _Speed;", "return _Sped;"),
    ("", "return smoothstpe(0, 1, one);"),
    ("", "flaot3 c = 1;"),
    ("struct S { float albedo; };", "S s; return s.albdo;"),
    ("", "float2 uv = 0; return uv.xyzw;"),
    ("", "float x = 1\nreturn x;"),
    ("", "return float3(1, 2, 3);"),
    ("", "return float4(1, 2, 3);"),
    ("", "return lerp(1, 2);"),
    ("", "return 1 + (one & 2);"),
    ("", "const float k = 1; k += 1;"),
    ("", "float a[one];"),
    ("", "break;"),
    ("", "one = 2;"),
    ("", "return 1.5q;"),
    ("float f(float3 p) { return 0; }", "return f(float2(1, 2));"),
    ("float f() { return g(); } float g() { return 1; }", "return f();"),
    ("float f(float x) { return f(x - 1); }", "return f(1);"),
    ("#define SCALE(t) t##_ST", "return SCALE(_MainTex);"),
    ("#define PAIR(a, b) a", "return PAIR(1);"),
    ("#incldue \"a.hlsl\"", ""),
    ("#include \"a.hlsl\"", ""),
    ("#if 1", ""),
    ("#error \"needs a keyword\"", ""),
    ("/* never closed", ""),
    ("sampler2D _A, _B;", "return tex2D(one > 0 ? _A : _B, 0);"),
    ("StructuredBuffer<float4> _Points;", "return _Points[0];"),
    ("Texture2D _T; SamplerComparisonState s;", "return _T.SampleCmp(s, 0, 0);"),
    ("float4 vert(float4 p : POSITION) : TEXCOORD0 { return p; }", "return 0;"),
    ("float4 vert(float4 p) : SV_Position { return p; }", "return 0;"),
];

#[test]
fn messages_name_the_place_and_the_cause() {
    let mut messages = String::new();
    for (declarations, body) in FAULTS {
        let error = compile(&shader(declarations, body)).expect_err(body);
        writeln!(messages, "{error}\n").unwrap();
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn a_fault_in_an_included_function_names_the_call() {
    let files = [("lib.hlsl", "float4 look() { return tex2D(_Unset, 0); }")];
    let unit = read(&shader("#include \"lib.hlsl\"", "return look();"), &files).unwrap();
    let message = unit.compile("vert", "frag").unwrap_err().to_string();
    assert!(
        message.contains("lib.hlsl:1:30") && message.contains("`look` at test.hlsl:5:8"),
        "{message}"
    );
}
