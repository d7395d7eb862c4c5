//! The shaders that play an atlas, and a material for each.

use super::texture::TEXTURE_ID;
use super::yaml::scalar;
use super::{Uses, guid, link, with_meta};
use crate::engines::template::{asset, fill, for_directions, with_parts};
use crate::engines::{Existing, Sheet, Sidecar};
use crate::picture::Shape;
use crate::recipe::Alpha;
use crate::scene::Map;

const CUBEMAP_ID: &str = "8900000";
const SHADER_ID: &str = "4800000";

/// The property that holds a map.
type Slot = (&'static str, Map);

const COLOR: Slot = ("_MainTex", Map::Color);
const MOTION: Slot = ("_MotionTex", Map::Motion);
const POSITIVE: Slot = ("_PositiveTex", Map::Positive);
const NEGATIVE: Slot = ("_NegativeTex", Map::Negative);

pub fn sidecars(sheet: &Sheet, uses: Uses) -> Vec<Sidecar<'_>> {
    let mut all = Vec::new();
    let mut add = |suffix: &'static str, template: &'static str, slots: &'static [Slot]| {
        let file = |extension| format!("{}{suffix}.{extension}", sheet.name);
        all.extend(with_meta(file("shader"), |_| shader(sheet, template)));
        let write = move |existing: Existing| material(sheet, suffix, slots, existing);
        all.extend(with_meta(file("mat"), write));
    };
    if uses.particles || sheet.alpha != Alpha::Straight {
        add("_blend", asset!("unity/blend.shader"), &[COLOR]);
    }
    if sheet.motion.is_some() {
        add("_motion", asset!("unity/motion.shader"), &[COLOR, MOTION]);
    }
    if sheet.plays_six_way() {
        add("_six_way", asset!("unity/six_way.shader"), &[COLOR, POSITIVE, NEGATIVE, MOTION]);
    }
    all
}

fn material(sheet: &Sheet, suffix: &str, slots: &[Slot], existing: Existing) -> String {
    let name = format!("{}{suffix}", sheet.name);
    let textures = slots.iter().flat_map(|&(property, map)| {
        let (_, file) = sheet.pages[0].maps().find(|(own, _)| *own == map)?;
        Some((property, Shape::Flat, guid(file, existing)))
    });
    material_text(&name, &guid(&format!("{name}.shader"), existing), textures)
}

/// The shader and each property's texture are given by GUID.
pub fn material_text<'a>(
    name: &str,
    shader: &str,
    textures: impl Iterator<Item = (&'a str, Shape, String)>,
) -> String {
    let mut slots = String::new();
    for (property, shape, guid) in textures {
        let texture = link(if shape == Shape::Cube { CUBEMAP_ID } else { TEXTURE_ID }, &guid);
        slots += &format!(
            "\n    - {property}:\n        m_Texture: {texture}\
             \n        m_Scale: {{x: 1, y: 1}}\n        m_Offset: {{x: 0, y: 0}}"
        );
    }
    let slots = if slots.is_empty() { " []" } else { &slots };
    fill(
        asset!("unity/material.mat"),
        &[("name", &scalar(name)), ("shader", &link(SHADER_ID, shader)), ("textures", &slots)],
    )
}

fn shader(sheet: &Sheet, template: &str) -> String {
    let [right, up] = sheet.motion_scale().unwrap_or_default();
    // ShaderLab's strings have no escapes.
    let name = sheet.name.replace(|c: char| c.is_control() || "\"\\/".contains(c), "_");
    let premultiply = match sheet.alpha {
        Alpha::Straight => "float4(texel.rgb * texel.a, texel.a)",
        Alpha::Premultiplied => "texel",
        Alpha::Additive => "float4(texel.rgb, 0)",
    };
    fill(
        &for_directions(
            &with_parts(template, &[("playback", asset!("unity/playback.hlsl"))]),
            sheet.directions,
        ),
        &[
            ("name", &name),
            ("premultiply", &premultiply),
            ("columns", &sheet.pages[0].columns),
            ("rows", &sheet.pages[0].rows),
            ("frames", &sheet.frames_per_direction()),
            ("last_direction", &(sheet.directions - 1)),
            ("block", &sheet.rows_per_direction()),
            ("fps", &(sheet.fps as f32)),
            ("loops", &u8::from(sheet.looping)),
            ("hue", &sheet.six_way_hue()),
            ("ambient", &format!("{:?}", sheet.response.ambient)),
            ("blends", &u8::from(sheet.blends_frames())),
            ("straight", &u8::from(sheet.alpha == Alpha::Straight)),
            ("encoded", &u8::from(sheet.encodes_six_way())),
            ("scale", &format!("{right}, {up}")),
        ],
    )
}
