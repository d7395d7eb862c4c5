//! The reference interpreter answers a read with its coordinates.

use crate::ir::{SamplerChoice, TextureRead};
use crate::picture::{Filter, Sampler, Wrap};

use super::{check, compile, shader};

const TEXTURES: &str = "sampler2D _A; Texture2D<float4> _B; Texture2D _C; TextureCube _Sky;
    SamplerState sampler_B, sampler_C, my_point_ClampU_mirrorOnceV;";

fn reads(declarations: &str, body: &str) -> Vec<TextureRead> {
    let stages = compile(&shader(&format!("{TEXTURES}{declarations}"), body)).unwrap();
    stages.fragment.texture_reads().cloned().collect()
}

#[test]
fn coordinates() {
    check(
        TEXTURES,
        "return float4(tex2D(_A, float3(1, 2, 3)).xy, tex2Dproj(_A, float4(1, 2, 3, 4)).xy);",
        [1.0, 2.0, 0.25, 0.5],
    );
    check(TEXTURES, "return _Sky.SampleLevel(sampler_B, float3(1, 2, 3), 0);", [1, 2, 3, 1]);
}

#[test]
fn a_sampler_is_known_by_its_name() {
    let body = "return _B.Sample(sampler_B, 0) + _B.Sample(sampler_C, 0) + _B.Sample(my_point_ClampU_mirrorOnceV, 0);";
    let samplers: Vec<_> = reads("", body).into_iter().map(|read| read.sampler).collect();
    let fixed = Sampler {
        wrap: [Wrap::Clamp, Wrap::MirrorOnce, Wrap::Repeat],
        filter: Filter::Point,
        mip_bias: 0,
    };
    assert_eq!(
        samplers,
        [SamplerChoice::Own, SamplerChoice::Of("_C".into()), SamplerChoice::Fixed(fixed)]
    );
}

#[test]
fn textures_pass_through_parameters_and_structs() {
    let code = "struct Map { Texture2D t; SamplerState s; float scale; };
        Map make(Texture2D t) { Map m = (Map)0; m.t = t; m.s = sampler_B; return m; }
        float4 look(Map m) { if (one > 0) m.scale = 2; return m.t.Sample(m.s, m.scale); }";
    let found = reads(code, "Map m = make(_B); float4 c = look(m); m.t = _C; return c + look(m);");
    assert_eq!(found.iter().map(|read| &read.texture).collect::<Vec<_>>(), ["_B", "_C"]);
}
