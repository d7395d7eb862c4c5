//! The engines' sidecars, read by YAML and JSON parsers, and merged into edited ones.

use std::collections::BTreeMap;

use crate::engines::{Motion, Page, Sheet, sidecars};
use crate::picture::ColorSpace;
use crate::recipe::{Alpha, Engine, Format};
use crate::scene::Map;
use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

type Folder = BTreeMap<String, String>;

const ALL: [Engine; 4] = [Engine::Unity, Engine::Godot, Engine::Unreal, Engine::Web];
const GUID: &str = "0123456789abcdef0123456789abcdef";

/// Five trimmed frames on a grid of 3 by 2, with every map.
fn sheet(name: &str) -> Sheet {
    let map = |map: Map| (map, format!("{name}{}.png", map.suffix()));
    Sheet {
        name: name.into(),
        json: name.into(),
        format: Format::Png,
        deep: false,
        twins: Vec::new(),
        pages: vec![Page {
            image: format!("{name}.png"),
            others: [Map::Motion, Map::Normal, Map::Emission].map(map).into(),
            columns: 3,
            rows: 2,
            frames: 5,
        }],
        cell: [20, 40],
        untrimmed: [32, 64],
        offset: [6, 14],
        pivot: [0.5, 0.0],
        directions: 1,
        fps: 10.0,
        looping: true,
        alpha: Alpha::Straight,
        color_space: ColorSpace::Linear,
        pixel_art: false,
        packed: false,
        motion: Some(Motion { scale: 0.125, flip_green: false }),
        normals_flip_green: false,
        shaded_in: ColorSpace::Linear,
        response: Default::default(),
    }
}

fn write(sheet: &Sheet, engines: &[Engine], old: &Folder) -> Folder {
    let text = |file: &str| old.get(file).cloned();
    let all = sidecars(sheet, engines).unwrap();
    let folder: Folder =
        all.iter().map(|sidecar| (sidecar.file.clone(), sidecar.text(&text))).collect();
    assert_eq!(folder.len(), all.len(), "two sidecars share a name");
    folder
}

/// Also checks that writing once more changes nothing.
fn rewrite(sheet: &Sheet, engines: &[Engine], old: &Folder) -> Folder {
    let folder = write(sheet, engines, old);
    assert_eq!(write(sheet, engines, &folder), folder);
    folder
}

fn fresh(sheet: &Sheet, engines: &[Engine]) -> Folder {
    rewrite(sheet, engines, &Folder::new())
}

#[track_caller]
fn edit(folder: &mut Folder, file: &str, from: &str, to: &str) {
    assert!(folder[file].contains(from), "{file} has no `{from}`");
    folder.insert(file.into(), folder[file].replacen(from, to, 1));
}

/// A Unity file's documents. Its tag directive is meant to cover them all, unlike in YAML.
fn unity(text: &str) -> Vec<Yaml> {
    let lines = text.lines().filter(|line| !line.starts_with('%'));
    let plain: Vec<_> =
        lines.map(|line| if line.starts_with("--- ") { "---" } else { line }).collect();
    YamlLoader::load_from_str(&plain.join("\n")).unwrap()
}

fn importer(folder: &Folder, image: &str) -> Yaml {
    unity(&folder[&format!("{image}.meta")])[0]["TextureImporter"].clone()
}

#[track_caller]
fn numbers<const N: usize>(yaml: &Yaml, paths: [&str; N]) -> [f64; N] {
    paths.map(|path| {
        let step = |at: Yaml, key: &str| match key.parse::<usize>() {
            Ok(index) => at[index].clone(),
            Err(_) => at[key].clone(),
        };
        let value = path.split('.').fold(yaml.clone(), step);
        value.as_f64().or(value.as_i64().map(|whole| whole as f64)).expect(path)
    })
}

#[test]
fn the_json_places_each_frame_and_describes_the_flipbook() {
    let atlas: Value = serde_json::from_str(&fresh(&sheet("fx"), &[])["fx.json"]).unwrap();
    let last = &atlas["frames"]["fx_004"];
    assert_eq!(last["frame"], json!({ "x": 20, "y": 40, "w": 20, "h": 40 }));
    assert_eq!(last["spriteSourceSize"], json!({ "x": 6, "y": 14, "w": 20, "h": 40 }));
    assert_eq!(last["sourceSize"], json!({ "w": 32, "h": 64 }));
    assert_eq!((&last["trimmed"], &last["anchor"]), (&json!(true), &json!({ "x": 0.5, "y": 1.0 })));
    assert_eq!(atlas["animations"]["fx"].as_array().unwrap().len(), 5);
    assert_eq!(atlas["meta"]["size"], json!({ "w": 60, "h": 80 }));
    assert_eq!(
        atlas["meta"]["flipbook"],
        json!({
            "columns": 3, "rows": 2, "frames": 5, "fps": 10.0, "loop": true,
            "alpha": "straight", "color_space": "linear",
            "motion": { "image": "fx_motion.png", "scale": 0.125 },
            "normal": { "image": "fx_normal.png" },
            "emission": { "image": "fx_emission.png" },
        })
    );
}

#[test]
fn unity_slices_count_from_the_bottom_and_the_clip_shows_each() {
    let folder = fresh(&sheet("fx"), &[Engine::Unity]);
    let meta = importer(&folder, "fx.png");
    let slices = &meta["spriteSheet"]["sprites"];
    assert_eq!(
        numbers(slices, ["0.rect.x", "0.rect.y", "4.rect.x", "4.rect.y"]),
        [0., 40., 20., 0.]
    );
    assert_eq!(numbers(slices, ["4.alignment", "4.pivot.x", "4.pivot.y"]), [9.0, 0.5, -0.25]);

    let clip = &unity(&folder["fx.anim"])[0]["AnimationClip"];
    let guid = &unity(&folder["fx.png.meta"])[0]["guid"];
    for (frame, slice) in slices.as_vec().unwrap().iter().enumerate() {
        let (id, key) = (&slice["internalID"], &clip["m_PPtrCurves"][0]["curve"][frame]);
        assert_eq!((&key["value"]["fileID"], &key["value"]["guid"]), (id, guid));
        assert_eq!(numbers(key, ["time"]), [frame as f64 / 10.0]);
        assert_eq!(&meta["spriteSheet"]["nameFileIdTable"][slice["name"].as_str().unwrap()], id);
        assert_eq!(meta["internalIDToNameTable"][frame]["second"], slice["name"]);
    }
    assert_eq!(numbers(&clip["m_AnimationClipSettings"], ["m_StopTime", "m_LoopTime"]), [0.5, 1.0]);
}

#[test]
fn every_unity_link_leads_to_a_file_that_was_written() {
    let folder = fresh(&Sheet { alpha: Alpha::Additive, ..sheet("fx") }, &[Engine::Unity]);
    let links = folder.values().flat_map(|text| text.split(", guid: ").skip(1));
    let links: std::collections::BTreeSet<_> = links.map(|rest| &rest[..32]).collect();
    assert_eq!(links.len(), 9);
    for guid in links {
        assert_eq!(
            folder.values().filter(|text| text.contains(&format!("\nguid: {guid}"))).count(),
            1
        );
    }
}

#[test]
fn unity_imports_each_map_as_what_it_is_and_never_rescales() {
    let large = Sheet { cell: [1000, 40], untrimmed: [1024, 64], ..sheet("fx") };
    let folder = fresh(&large, &[Engine::UnityParticles]);
    let flags = ["textureType", "mipmaps.sRGBTexture", "alphaIsTransparency", "alphaUsage"];
    for (image, expected) in [
        ("fx.png", [0., 1., 1., 1.]),
        ("fx_motion.png", [0., 0., 0., 0.]),
        ("fx_normal.png", [1., 0., 0., 1.]),
        ("fx_emission.png", [0., 1., 0., 1.]),
    ] {
        let meta = importer(&folder, image);
        assert_eq!(numbers(&meta, flags), expected, "{image}");
        let size = ["maxTextureSize", "platformSettings.0.maxTextureSize", "nPOTScale"];
        assert_eq!(numbers(&meta, size), [4096., 4096., 0.]);
    }
    let motion = importer(&folder, "fx_motion.png");
    assert_eq!(numbers(&motion, ["platformSettings.0.textureCompression"]), [0.]);
}

#[test]
fn a_rebake_keeps_unitys_ids_and_the_users_edits_and_follows_the_recipe() {
    let mut folder = fresh(&sheet("fx"), &[Engine::Unity]);
    let old_guid = unity(&folder["fx.png.meta"])[0]["guid"].as_str().unwrap().to_owned();
    for (from, to) in [
        (old_guid.as_str(), GUID),
        ("spritePixelsToUnits: 100", "spritePixelsToUnits: 32"),
        ("enableMipMap: 0", "enableMipMap: 1"),
        ("    maxTextureSize: 2048", "    maxTextureSize: 512"),
        ("pivot: {x: 0.5, y: -0.25}", "pivot: {x: 0.25, y: 0.75}"),
        ("internalID: 21300002", "internalID: -77"),
        (
            "      physicsShape: []",
            "      physicsShape:\n      - - {x: 1, y: 2}\n        - {x: 3, y: 4}",
        ),
        ("  pSDRemoveMatte", "  keyOfALaterUnity: 7\n  pSDRemoveMatte"),
    ] {
        edit(&mut folder, "fx.png.meta", from, to);
    }
    folder.values_mut().for_each(|text| *text = text.replace('\n', "\r\n"));

    let mut next =
        Sheet { cell: [2000, 50], untrimmed: [2000, 64], offset: [0, 14], ..sheet("fx") };
    (next.alpha, next.pages[0].frames) = (Alpha::Premultiplied, 6);
    let folder = rewrite(&next, &[Engine::Unity], &folder);
    let meta = importer(&folder, "fx.png");
    let kept = ["spritePixelsToUnits", "mipmaps.enableMipMap", "platformSettings.0.maxTextureSize"];
    assert_eq!(numbers(&meta, kept), [32., 1., 512.]);
    assert_eq!(
        numbers(&meta, ["keyOfALaterUnity", "maxTextureSize", "alphaIsTransparency"]),
        [7., 8192., 0.]
    );
    assert_eq!(
        numbers(
            &meta["spriteSheet"]["sprites"],
            ["0.pivot.x", "0.physicsShape.0.1.y", "0.rect.width", "1.pivot.y", "5.rect.x"]
        ),
        [0.25, 4.0, 2000.0, 0.0, 4000.0]
    );
    assert!(folder["fx.anim"].contains(&format!("{{fileID: -77, guid: {GUID}, type: 3}}")));
    assert!(folder["fx.png.meta"].split_inclusive('\n').all(|line| line.ends_with("\r\n")));
}

#[test]
fn a_meta_that_unity_wrote_first_gives_up_its_defaults_only() {
    let defaults = include_str!("../../assets/engines/unity/texture.meta");
    let mut folder = Folder::from([("fx.png.meta".into(), defaults.into())]);
    for (from, to) in [
        ("guid: 0", &*format!("guid: {GUID}")),
        ("filterMode: 1", "filterMode: 2"),
        ("userData:", "userData: mine"),
    ] {
        edit(&mut folder, "fx.png.meta", from, to);
    }
    let folder = rewrite(&sheet("fx"), &[Engine::Unity], &folder);
    let meta = importer(&folder, "fx.png");
    let settings = ["textureType", "spriteMode", "nPOTScale", "textureSettings.filterMode"];
    assert_eq!(numbers(&meta, settings), [8., 2., 0., 2.]);
    assert_eq!(meta["userData"].as_str(), Some("mine"));
    assert!(folder["fx.png.meta"].contains(GUID));
}

#[test]
fn a_meta_with_few_keys_keeps_them_and_gains_the_rest() {
    let short = format!("fileFormatVersion: 2\nguid: {GUID}\nTextureImporter:\n  isReadable: 1\n");
    let folder = Folder::from([("fx.png.meta".into(), short)]);
    let meta = importer(&rewrite(&sheet("fx"), &[Engine::Unity], &folder), "fx.png");
    let paths = ["isReadable", "textureType", "spriteSheet.sprites.4.rect.x"];
    assert_eq!(numbers(&meta, paths), [1., 8., 20.]);
}

#[test]
fn damaged_import_settings_are_mended_without_a_panic() {
    let whole = fresh(&sheet("fx"), &ALL);
    let lines: Vec<_> = whole["fx.png.meta"].lines().collect();
    for at in (0..lines.len()).step_by(7) {
        let strange = [&lines[..at], &["- é", "", "<<<<<<< ours"], &lines[at + 1..]].concat();
        for text in [lines[..at].join("\n"), strange.join("\n")] {
            let damaged = whole.keys().map(|file| (file.clone(), text.clone())).collect();
            assert_eq!(
                write(&sheet("fx"), &ALL, &damaged)["fx.anim"].matches("- time:").count(),
                5
            );
        }
    }
}

#[test]
fn a_rebake_keeps_godots_uids_and_edits_but_not_a_setting_that_spoils_pixels() {
    let mut folder = fresh(&sheet("fx"), &[Engine::Godot]);
    for file in ["fx.png.import", "fx_motion.png.import"] {
        edit(&mut folder, file, "[params]", "uid=\"uid://abc\"\n\n[params]");
        edit(&mut folder, file, "mipmaps/generate=false", "mipmaps/generate=true");
        edit(&mut folder, file, "fix_alpha_border=false", "fix_alpha_border=true");
    }
    edit(&mut folder, "fx.tres", "format=3", "load_steps=9 format=3 uid=\"uid://def\"");
    let next = rewrite(&sheet("fx"), &[Engine::Godot], &folder);
    assert_eq!(next["fx.png.import"], folder["fx.png.import"]);
    let mended = folder["fx_motion.png.import"].replace("border=true", "border=false");
    assert_eq!(next["fx_motion.png.import"], mended);
    assert!(
        next["fx.tres"]
            .starts_with("[gd_resource type=\"SpriteFrames\" format=3 uid=\"uid://def\"]")
    );
}

#[test]
fn a_name_stays_text_in_every_format() {
    for name in ["a: \"b\" #c, $name$ \\ {é}\n- 불", "null", "1e3", "it's"] {
        let folder = fresh(&Sheet { alpha: Alpha::Premultiplied, ..sheet(name) }, &ALL);
        let text = |ending: &str| folder[&format!("{name}{ending}")].as_str();
        let literal = Value::from(name).to_string();
        for ending in [".json", ".paper2dsprites"] {
            let atlas: Value = serde_json::from_str(text(ending)).unwrap();
            assert_eq!(atlas["animations"][name][0], format!("{name}_000"));
        }
        for (ending, root) in [
            (".anim", "AnimationClip"),
            (".controller", "AnimatorController"),
            (".prefab", "GameObject"),
        ] {
            assert_eq!(unity(text(ending))[0][root]["m_Name"].as_str(), Some(name));
        }
        let meta = importer(&folder, &format!("{name}.png"));
        assert_eq!(
            meta["spriteSheet"]["sprites"][1]["name"].as_str(),
            Some(&*format!("{name}_001"))
        );
        assert!(text(".js").contains(&format!("const NAME = {literal};")));
        assert!(text("_unreal.py").contains(&format!("\nNAME = {literal}\n")));
        assert!(text(".tres").contains(&format!("path={} ", Value::from(format!("{name}.png")))));
        let header =
            text("_blend.shader").lines().find(|line| line.starts_with("Shader ")).unwrap();
        assert!(header.ends_with("(blend)\"") && header.matches(['"', '\\']).count() == 2);
    }
}

#[test]
fn pages_play_as_one_clip_where_an_engine_can() {
    let page = |image: &str, frames| Page {
        image: image.into(),
        columns: 2,
        rows: 1,
        frames,
        ..Page::default()
    };
    let paged =
        Sheet { pages: vec![page("fx.png", 2), page("fx-1.png", 1)], motion: None, ..sheet("fx") };
    let folder = fresh(&paged, &ALL);
    assert!(
        folder["fx.json"].contains("\"fx-1.json\"") && folder["fx-1.json"].contains("\"fx_002\"")
    );
    assert_eq!(folder["fx.anim"].matches("- time:").count(), 3);
    assert_eq!(folder["fx.tres"].matches("atlas = ExtResource(\"color_1\")").count(), 1);
    let refusal = sidecars(&paged, &[Engine::UnityParticles]).err().unwrap();
    assert!(refusal.message.contains("2 pages"));
}

#[test]
fn a_format_that_an_engine_cannot_load_is_refused() {
    let sheet = Sheet { format: Format::Ktx2, ..sheet("fx") };
    assert!(sidecars(&sheet, &[Engine::Web]).err().unwrap().message.contains(".ktx2 atlas"));
    assert!(sidecars(&sheet, &[Engine::Godot]).is_ok());
}
