//! A picture's `.import` file. The editor fills in what is missing and rewrites it. From then on,
//! only a setting that would spoil the pixels is put back.

use crate::engines::template::{join_like, lines_of};
use crate::engines::{Sheet, Sidecar};
use crate::scene::Map;

pub fn sidecar<'a>(sheet: &'a Sheet, map: Map, image: &str) -> Sidecar<'a> {
    let file = format!("{image}.import");
    Sidecar::merging(file.clone(), move |existing| {
        // Before the first bake for Godot, what is there is the editor's default and no edit.
        let is_first = existing(&format!("{}.tres", sheet.name)).is_none();
        merge(&settings(sheet, map, is_first), existing(&file).as_deref())
    })
}

/// Each key, its value, and whether it replaces another that is there.
type Setting = (&'static str, &'static str, bool);

fn settings(sheet: &Sheet, map: Map, is_first: bool) -> Vec<Setting> {
    let must_hold = !sheet.is_straight(map);
    let mut settings = vec![
        // Godot compresses float colour as BC6H, which has no alpha.
        ("compress/mode", "0", sheet.is_float(map)),
        ("mipmaps/generate", "false", false),
        ("process/fix_alpha_border", "false", must_hold || is_first),
        ("process/premult_alpha", "false", must_hold),
    ];
    // The editor compresses a texture when it is first used in 3D.
    settings.push(match sheet.is_float(map) || sheet.pixel_art || map == Map::Motion {
        true => ("detect_3d/compress_to", "0", true),
        false => ("compress/high_quality", "true", is_first),
    });
    let flipped = if sheet.normals_flip_green { "true" } else { "false" };
    match map {
        Map::Motion => settings.push(("compress/normal_map", "2", true)),
        Map::Normal => settings.push(("process/normal_map_invert_y", flipped, true)),
        _ => {}
    }
    settings
}

fn merge(settings: &[Setting], existing: Option<&str>) -> String {
    let stub = "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"";
    let mut lines = lines_of(existing.filter(|text| text.contains("[remap]")).unwrap_or(stub));
    if !lines.iter().any(|line| line.trim() == "[params]") {
        lines.extend(["", "[params]", ""].map(String::from));
    }
    for &(key, value, insist) in settings {
        let setting = format!("{key}={value}");
        match lines.iter_mut().find(|line| line.split('=').next().map(str::trim) == Some(key)) {
            Some(line) if insist => *line = setting,
            Some(_) => {}
            None => lines.push(setting),
        }
    }
    join_like(existing, &lines)
}
