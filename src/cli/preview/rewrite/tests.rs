use proptest::prelude::*;
use serde_json::json;

use super::*;

fn parsed(text: &str) -> Json {
    toml::from_str(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn pointer(key: &str) -> String {
    format!("/{}", key.replace('.', "/"))
}

/// Null removes a key.
fn edited(text: &str, edits: &[(&str, Json)]) -> String {
    let mut text = Text::new(text);
    for (key, value) in edits {
        let parts: Vec<_> = key.split('.').map(str::to_owned).collect();
        match value {
            Json::Null => text.remove(&parts),
            _ => text.set(&parts, parsed(text.as_str()).pointer(&pointer(key)), value),
        }
    }
    text.as_str().into()
}

fn two_params() -> [(&'static str, Json); 2] {
    [("params._A", json!(2.5)), ("params._B", json!("#ff8800"))]
}

#[test]
fn comments_spacing_and_line_ends_survive() {
    let before = "# Torch\r\neffect='x'\r\n\r\n[params] # mine\r\n# why\r\n  _A   = 1  # fast\r\n\r\n[time]\r\n";
    let after = before.replace("1  # fast\r\n", "2.5  # fast\r\n_B = \"#ff8800\"\r\n");
    assert_eq!(edited(before, &two_params()), after);
}

#[test]
fn every_way_to_write_the_table_is_kept() {
    for (before, after) in [
        ("effect = 'x'", "effect = 'x'\n\n[params]\n_A = 2.5\n_B = \"#ff8800\"\n"),
        ("params._A = 1\n", "params._A = 2.5\nparams._B = \"#ff8800\"\n"),
        ("params = { _B = 1, _A = 1 }\n", "params = { _B = \"#ff8800\", _A = 2.5 }\n"),
        ("params = { _A = 1 }\n", "params = { _A = 2.5, _B = \"#ff8800\" }\n"),
    ] {
        assert_eq!(edited(before, &two_params()), after);
    }
}

#[test]
fn named_tables_get_headings_and_dotted_keys() {
    let edits = [("variants.blue.params._A", json!(1)), ("layers.ring", json!({ "effect": "x" }))];
    let after = "seed = 1\n\n[variants.blue]\nparams._A = 1\n\n[layers.ring]\neffect = \"x\"\n";
    assert_eq!(edited("seed = 1\n", &edits), after);

    let before = "[layers.a]\n# seed = 1\n\n# Slow.\n[time]\n";
    let after = before.replace("\n\n", "\n\n[layers.ring]\neffect = \"x\"\n\n");
    assert_eq!(edited(before, &edits[1..]), after);
}

#[test]
fn a_hint_is_used_for_its_key_and_the_others_still_work() {
    let before = "effect = 'x'\n# params._MainTex = \"sprite.png\"\n";
    let after = edited(before, &[("params._Scale", json!(9)), ("time.frames", json!(8))]);
    let both = json!({ "_Scale": 9, "_MainTex": "sprite.png" });
    assert_eq!(parsed(&after.replace("# ", ""))["params"], both);

    let before =
        "[params]\n# _Scale = 4  # Holes.\n\n# [[output]]\n# kind = \"atlas\"\n# engines = []\n";
    let outputs = json!([{ "kind": "atlas" }, { "kind": "gif" }]);
    assert_eq!(
        edited(before, &[("params._Scale", json!(9)), ("output", outputs)]),
        "[params]\n_Scale = 9  # Holes.\n\n[[output]]\nkind = \"atlas\"\n# engines = []\n\n[[output]]\nkind = \"gif\"\n"
    );
}

#[test]
fn a_removal_keeps_every_comment() {
    let before =
        "a = 1\n\n# Ring.\n[layers.a]\nseed = 1 # mine\nstart = 2\n\n[layers.b]\nseed = 3\n";
    let edits = [("layers.a", Json::Null), ("layers.b", Json::Null)];
    assert_eq!(edited(before, &edits), "a = 1\n\n# Ring.\n# [layers.a]\n# seed = 1 # mine\n");
}

#[test]
fn a_list_keeps_the_comments_within_it() {
    let before = "keys = [\n  [0, 1.0], # first\n  [1, 2], # last\n]\n";
    let after = edited(before, &[("keys", json!([[0, 1], [1, 5]]))]);
    assert_eq!(after, before.replace("2]", "5]"));

    let before = "[[output]]\nkind = 'gif'\n\n[[output]] # Ours.\nkind = 'atlas'\n";
    let after = edited(before, &[("output", json!([{ "kind": "atlas" }]))]);
    assert_eq!(after, "\n[[output]] # Ours.\nkind = 'atlas'\n");
}

const STYLES: [&str; 5] = [
    "effect = 'x' # one\n",
    "# scene.camera.yaw = 1\nlayers.a.effect = 'x' # one\nscene = { scale = 2 }\n",
    "[layers.a] # one\n# seed = 1\n[scene.camera]\npitch = 1\n\n# [particles]\n# rate = 1\n",
    "[particles.sub_emitters.a]\nrate = 1 # one\n[[output]]\nkind = 'gif'\n[output.normal_map]\nheight = 1\n",
    "# [scene]\nseed = 1\n[layers]\na = { seed = 1 } # one\n",
];
const KEYS: [&str; 11] = [
    "seed",
    "scene.camera",
    "scene.camera.pitch",
    "scene.camera.yaw",
    "layers.a",
    "layers.a.seed",
    "layers.b.params._A",
    "particles",
    "particles.rate",
    "particles.sub_emitters.b.rate",
    "output",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_edit_changes_its_key_and_no_other(
        style in 0..STYLES.len(),
        edits in prop::collection::vec((0..KEYS.len(), 0..5usize), 1..6),
    ) {
        let mut text = STYLES[style].to_owned();
        for (key, value) in edits {
            let key = KEYS[key];
            let value = match (key, value) {
                (_, 0) => Json::Null,
                ("output", count) => vec![json!({ "kind": "atlas" }); count].into(),
                ("scene.camera" | "layers.a" | "particles", 1) => json!({}),
                ("scene.camera" | "layers.a" | "particles", _) => json!({ "size": value }),
                _ => json!(value),
            };
            let before = parsed(&text);
            text = edited(&text, &[(key, value.clone())]);
            let after = parsed(&text);
            prop_assert_eq!(after.pointer(&pointer(key)).unwrap_or(&Json::Null), &value, "{}", text);
            let is_leaf = |other: &&str| !KEYS.iter().any(|it| it.starts_with(&format!("{other}.")));
            for other in KEYS.into_iter().filter(is_leaf).filter(|it| !it.starts_with(key)) {
                prop_assert_eq!(after.pointer(&pointer(other)), before.pointer(&pointer(other)), "{}", text);
            }
            prop_assert!(text.contains("# one"));
        }
    }
}
