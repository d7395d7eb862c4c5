use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::{compile, read};

/// Spaces part the tokens, so that a mutation is often valid and reaches the later stages.
const SHADER: &str = include_str!("every_feature.hlsl");

const STRANGERS: &[&str] = &[
    "", "void", "é", "\\\n", "\"", "#", "##", "/*", "0x", "1e99", "typedef", "<", "float1x4",
    "uint3", "...",
];

#[test]
fn mutated_shaders_compile_or_get_a_message() {
    compile(SHADER).unwrap();
    let words: Vec<&str> = SHADER.split_inclusive([' ', '\n']).collect();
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
        let compiled = read(&words.join(" "), &[]).and_then(|unit| {
            unit.uniforms();
            unit.compile("vert", "frag")
        });
        if let Err(error) = compiled {
            prop_assert!(error.place.is_some() || error.message.contains("there is no"), "{error}");
            prop_assert!(error.to_string().starts_with("error"));
        }
        Ok(())
    });
    result.unwrap();
}
