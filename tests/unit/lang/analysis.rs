use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use crate::ir::analysis::{bends, common_period, frequencies};
use crate::ir::{Bindings, Bound, Pass, Uniform};
use crate::picture::{Texture, Wrap};
use image::{Rgba, RgbaImage};

use super::compile;

/// `t` is the time, and `_Mirrored` is the one texture that does not repeat.
struct Bake;

impl Bindings for Bake {
    fn uniform(&self, uniform: &Uniform) -> Bound<f64> {
        Bound { value: super::uniform(uniform).into(), animated: uniform.name == "t" }
    }

    fn texture(&self, name: &str) -> Bound<Texture> {
        let mut texture = Texture::flat(RgbaImage::from_fn(2, 2, |x, _| Rgba([x as u8; 4])).into());
        texture.sampler.wrap = [if name == "_Mirrored" { Wrap::Mirror } else { Wrap::Repeat }; 3];
        Bound { value: texture, animated: false }
    }
}

/// `risen` is `uv`, moved by the vertex stage.
fn passes(color: &str) -> [Pass; 1] {
    let code = format!(
        "float t, two; sampler2D _A, _B, _Mirrored;
        float4 vert(float4 p : POSITION, inout float2 uv : TEXCOORD0, out float2 risen : R) : SV_Position
        {{ risen = uv - float2(0, t / 5); return p; }}
        float4 frag(float2 uv : TEXCOORD0, float2 risen : R) : SV_Target {{ return {color}; }}"
    );
    [Pass { shader: Arc::new(compile(&code).unwrap()), state: Default::default(), grabs: vec![] }]
}

fn period(color: &str) -> Option<f64> {
    common_period(&frequencies(&passes(color), &Bake, |_| 1.0).unwrap().expect(color))
}

#[test]
fn periods_follow_from_the_code() {
    for (color, expected) in [
        ("sin(uv.x * 9 - t * two)", PI),
        ("cos(t) + sin(t * 1.5)", 2.0 * TAU),
        ("frac(t * 0.13) * frac(t * 0.07)", 100.0),
        ("sin(6.281 * t) + frac(t)", TAU / 6.281),
        ("sin(fmod(t * 0.3, 1.5))", 5.0),
        ("(int)(t * 8) % 6", 0.75),
        ("(uint)(t * 8) >> 1 & 7", 2.0),
        ("tex2D(_A, uv * 4 + float2(t * 0.03, 0))", 100.0 / 3.0),
        ("tex2D(_Mirrored, uv + t)", 2.0),
        ("tex2D(_A, uv + tex2D(_B, risen).r)", 5.0),
        ("float2(frac(t), sin(t)).x", 1.0),
    ] {
        let found = period(color).expect(color);
        assert!((found / expected - 1.0).abs() < 1e-6, "{color}: {found}");
    }
}

#[test]
fn some_shaders_never_repeat() {
    for color in ["t", "sin(t) + frac(t)", "sin(t) * sin(t * sqrt(2))", "saturate(1 - t)"] {
        assert_eq!(period(color), None, "{color}");
    }
    assert_eq!(frequencies(&passes("uv.x"), &Bake, |_| 1.0).unwrap(), None);
}

#[test]
fn only_a_displacement_by_colour_is_a_bend() {
    let found = |color| {
        let bends = bends(&passes(color), &Bake).unwrap();
        bends.iter().map(|bend| format!("{} of {}", bend.by, bend.of)).collect::<Vec<_>>()
    };
    assert_eq!(found("tex2D(_A, uv + float2(0, tex2D(_B, risen).g))"), ["_B of _A"]);
    for harmless in [
        "tex2D(_A, uv) * tex2D(_B, risen)",
        "tex2D(_A, uv + tex2D(_B, risen).a)",
        "tex2D(_A, float2(tex2D(_B, risen).r * uv.y, 0.5))",
        "tex2D(_A, tex2D(_B, uv).rg)",
    ] {
        assert!(found(harmless).is_empty(), "{harmless}");
    }
}
