use crate::ir::vertex_input::VERTEX_ID;
use crate::ir::{Interpolation, Word, evaluate};
use crate::lang::UniformKind;
use crate::picture::Shape;

use super::{compile, read, uniform};

/// Runs both stages on a vertex whose every input is its own index, seen from the back.
fn draw(code: &str) -> Vec<f32> {
    let stages = compile(code).unwrap();
    let attributes: Vec<Word> =
        (0..VERTEX_ID).map(|index| (index as f32).into()).chain([Word(7)]).collect();
    let mut inputs = Vec::from_iter(evaluate(&stages.vertex, &attributes, &uniform).into_values());
    assert_eq!(inputs.len(), 4 + stages.varyings.len());
    inputs.insert(4, Word::FALSE);
    evaluate(&stages.fragment, &inputs, &uniform).into_values().map(Word::float).collect()
}

#[test]
fn stages_are_joined_by_semantic() {
    let code = "struct In { float4 p : POSITION; float2 uv : texcoord; float3 n : NORMAL; };
        struct Out { float2 uv : TEXCOORD3; float4 p : SV_POSITION; float n : ANYTHING; };
        Out vert(In v, out half4 c : COLOR, fixed4 tint : COLOR0) { c = tint; Out o = { v.uv, v.p, v.n.y }; return o; }
        fixed4 frag(float y : anything0, float4 c : COLOR0, float2 st : TEXCOORD3) : COLOR { return float4(st, y, c.a); }";
    assert_eq!(draw(code), [16.0, 17.0, 5.0, 15.0, 0.0]);
}

#[test]
fn matrices_arrays_and_members_with_no_semantic_pass_through() {
    let code = "struct V { float4 p : POSITION; float2x2 m : TEXCOORD0; float a[2] : TEXCOORD2; float x, y; };
        V vert() { V o = { 0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8 }; return o; }
        float4 frag(V i, float2 row : TEXCOORD1) : SV_Target { return float4(i.m._12, row.x, i.a[1], i.y); }";
    assert_eq!(draw(code)[..4], [2.0, 3.0, 6.0, 8.0]);
}

#[test]
fn system_values() {
    let code = "void vert(uint id : SV_VertexID, out float4 p : SV_Position, out uint n : ID) { p = 3; n = id; }
        struct Out { float3 c : SV_Target0; float4 other : SV_Target1; float depth : SV_Depth; };
        Out frag(float2 at : VPOS, fixed side : VFACE, bool front : SV_IsFrontFace, uint n : ID)
        { Out o = { at.y, side + front, n, 9, 9, 9, 9, 0.25 }; return o; }";
    assert_eq!(draw(code), [3.0, -1.0, 7.0, 1.0, 0.0, 0.25]);
}

#[test]
fn interpolation_modes() {
    let code = "struct V { float4 p : SV_Position; float a : A; nointerpolation float b : B; noperspective float c : C; int d : D; };
        V vert() { return (V)0; } float4 frag(V i) : SV_Target { return 0; }";
    use Interpolation::{Flat, Perspective, Screen};
    assert_eq!(compile(code).unwrap().varyings, [Perspective, Flat, Screen, Flat]);
}

#[test]
fn declared_uniforms_are_listed() {
    let code = "#define N 2\nhalf3 _A[N * 2]; static float s; float2x3 _M; samplerCUBE _Sky; SamplerState sampler_Sky; struct L { float x; } _L;";
    let found: Vec<_> =
        read(code, &[]).unwrap().uniforms().into_iter().map(|one| (one.name, one.kind)).collect();
    let numbers = |rows, columns, elements| UniformKind::Numbers { rows, columns, elements };
    let expected = [
        ("_A", numbers(1, 3, Some(4))),
        ("_M", numbers(2, 3, None)),
        ("_Sky", UniformKind::Texture(Shape::Cube)),
        ("_L.x", numbers(1, 1, None)),
    ];
    assert_eq!(found, expected.map(|(name, kind)| (name.to_owned(), kind)));
}

#[test]
fn a_surface_function_can_be_inspected() {
    let code = "struct Input { half2 uv_MainTex; fixed4 color : COLOR; };
        void bend(inout Surface o) { o.Normal.x = 1; }
        void surf(Input IN, inout Surface o) { bend(o); o.Albedo = o.Emission; }";
    let unit = read(code, &[]).unwrap();
    let members = unit.members("Input").unwrap();
    assert_eq!((&*members[0].name, &*members[0].type_name), ("uv_MainTex", "float2"));
    assert_eq!(members[1].semantic.as_deref(), Some("COLOR"));
    assert_eq!(unit.signatures("surf")[0].parameters[1].type_name, "Surface");
    assert!(
        unit.usage("surf").writes_member("Normal") && !unit.usage("surf").writes_member("Emission")
    );
}
