use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::{glsl, read};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::{Dialect, Unit};

/// Spaces part the tokens, so that a mutation is often valid and reaches the later stages.
const HLSL: &str = include_str!("every_feature.hlsl");
const GODOT: &str = include_str!("every_feature.gdshader");

const STRANGERS: &[&str] = &[
    "", "void", "é", "\\\n", "\"", "#", "##", "/*", "0x", "1e99", "typedef", "<", "float1x4",
    "uint3", "...",
];

#[test]
fn mutated_hlsl_compiles_or_gets_a_message() {
    mutate(HLSL, |code| read(code, &[]), |_| true);
}

/// Godot's language holds all of GLSL's.
#[test]
fn mutated_glsl_compiles_or_gets_a_message_in_its_own_words() {
    let has_glsl_names = |error: &Diagnostic| {
        ["`float2", "`float3", "`int2", "`bool2", "`Texture"]
            .iter()
            .all(|name| !error.message.contains(name))
    };
    mutate(GODOT, |code| glsl::read(Dialect::Godot, code, &[]), has_glsl_names);
}

fn mutate(shader: &str, read: impl Fn(&str) -> Result<Unit>, is_fit: impl Fn(&Diagnostic) -> bool) {
    read(shader).unwrap().compile("vert", "frag").unwrap();
    let words: Vec<&str> = shader.split_inclusive([' ', '\n']).collect();
    let pool = [&words, STRANGERS].concat();
    let edits = prop::collection::vec(any::<(Index, Index, u8)>(), 1..3);
    let config = ProptestConfig { cases: 600, failure_persistence: None, ..Default::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&edits, |edits| {
        let mut words = words.clone();
        for (at, other, kind) in edits {
            let at = at.index(words.len());
            match kind % 3 {
                0 => words[at] = *other.get(&pool),
                1 => words.insert(at, *other.get(&pool)),
                _ => drop(words.remove(at)),
            }
        }
        let compiled = read(&words.join(" ")).and_then(|unit| {
            unit.uniforms();
            unit.interface()?;
            unit.compile("vert", "frag")
        });
        if let Err(error) = compiled {
            prop_assert!(error.place.is_some() || error.message.contains("there is no"), "{error}");
            prop_assert!(error.to_string().starts_with("error") && is_fit(&error), "{error}");
        }
        Ok(())
    });
    result.unwrap();
}
