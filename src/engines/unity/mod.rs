//! Unity: import settings, a clip with a prefab that plays it, and materials.

mod ejected;
mod material;
mod settings;
mod texture;
mod yaml;

pub use self::ejected::{Slot, live_material};

use self::texture::Texture;
use self::yaml::{Yaml, scalar};
use super::template::{asset, fill, join_like, lines_of};
use super::{Existing, Sheet, Sidecar};
use crate::recipe::Alpha;
use crate::scene::Map;

/// The file ids that Unity gives to the main object of each kind of asset.
const CLIP_ID: &str = "7400000";
const CONTROLLER_ID: &str = "9100000";
const MATERIAL_ID: &str = "2100000";
/// Of a controller's first state, which is its default.
const STATE_ID: usize = 110_200_000;
const SPRITES_DEFAULT: &str = "{fileID: 10754, guid: 0000000000000000f000000000000000, type: 0}";

/// What will draw the atlas.
#[derive(Clone, Copy)]
pub struct Uses {
    pub sprites: bool,
    pub particles: bool,
}

pub fn sidecars(sheet: &Sheet, uses: Uses) -> Vec<Sidecar<'_>> {
    let mut all: Vec<Sidecar> = textures(sheet, uses)
        .map(|texture| {
            let file = format!("{}.meta", texture.file);
            Sidecar::merging(file.clone(), move |existing| {
                join_like(existing(&file).as_deref(), &texture.meta(existing).0)
            })
        })
        .collect();
    if uses.sprites {
        for direction in 0..sheet.directions {
            let write = move |existing: Existing| clip(sheet, direction, uses, existing);
            all.extend(with_meta(clip_file(sheet, direction), write));
        }
        let file = |extension| format!("{}.{extension}", sheet.name);
        all.extend(with_meta(file("controller"), |existing| controller(sheet, existing)));
        all.extend(with_meta(file("prefab"), move |existing| prefab(sheet, uses, existing)));
    }
    all.extend(material::sidecars(sheet, uses));
    all
}

fn textures(sheet: &Sheet, uses: Uses) -> impl Iterator<Item = Texture<'_>> {
    sheet.pages.iter().enumerate().flat_map(move |(page, images)| {
        images.maps().map(move |(map, file)| Texture { sheet, uses, page, map, file })
    })
}

/// An asset, and the .meta that fixes its GUID so that the others can refer to it.
fn with_meta<'a>(
    file: String,
    write: impl Fn(Existing) -> String + Send + Sync + 'a,
) -> [Sidecar<'a>; 2] {
    let asset = Sidecar::new(file.clone(), write);
    let meta = Sidecar::merging(format!("{file}.meta"), move |existing| {
        let guid = guid(&file, existing);
        let kept = existing(&format!("{file}.meta")).filter(|text| text.contains(&guid));
        kept.unwrap_or_else(|| asset_meta(&file, &guid))
    });
    [asset, meta]
}

fn asset_meta(file: &str, guid: &str) -> String {
    let (importer, main_object) = match file.rsplit('.').next() {
        Some("anim") => ("NativeFormat", Some(CLIP_ID)),
        Some("controller") => ("NativeFormat", Some(CONTROLLER_ID)),
        Some("mat") => ("NativeFormat", Some(MATERIAL_ID)),
        Some("prefab") => ("Prefab", None),
        _ => ("Shader", None),
    };
    let main_object = main_object.map(|id| format!("  mainObjectFileID: {id}\n"));
    format!(
        "fileFormatVersion: 2\nguid: {guid}\n{importer}Importer:\n  externalObjects: {{}}\n\
         {}  userData: \n  assetBundleName: \n  assetBundleVariant: \n",
        main_object.unwrap_or_default()
    )
}

/// The GUID that a file already has, or else one made from its name.
fn guid(file: &str, existing: Existing) -> String {
    let meta = Yaml(lines_of(&existing(&format!("{file}.meta")).unwrap_or_default()));
    match meta.get("guid") {
        Some(guid) if guid.len() == 32 && guid.bytes().all(|c| c.is_ascii_hexdigit()) => {
            guid.into()
        }
        // It starts with a letter, so that no YAML reader takes it for a number.
        _ => format!("f{}", &blake3::hash(file.as_bytes()).to_hex()[..31]),
    }
}

/// A link to the object `id` in `file`.
fn reference(id: &str, file: &str, existing: Existing) -> String {
    link(id, &guid(file, existing))
}

fn link(id: &str, guid: &str) -> String {
    let is_native = [CLIP_ID, CONTROLLER_ID, MATERIAL_ID].contains(&id);
    format!("{{fileID: {id}, guid: {guid}, type: {}}}", if is_native { 2 } else { 3 })
}

/// A link to each frame's sprite.
fn sprites(sheet: &Sheet, uses: Uses, existing: Existing) -> Vec<String> {
    let on_page = |texture: Texture| {
        let guid = guid(texture.file, existing);
        texture.sprite_ids(existing).into_iter().map(move |id| link(&id, &guid))
    };
    textures(sheet, uses).filter(|texture| texture.map == Map::Color).flat_map(on_page).collect()
}

fn clip_file(sheet: &Sheet, direction: usize) -> String {
    format!("{}.anim", sheet.animation_name(direction))
}

fn clip(sheet: &Sheet, direction: usize, uses: Uses, existing: Existing) -> String {
    let frames = sheet.frames_per_direction();
    let seconds = |frame: usize| (frame as f64 / sheet.fps) as f32;
    let (mut keys, mut mapping) = (String::new(), String::new());
    for (frame, sprite) in
        sprites(sheet, uses, existing)[direction * frames..][..frames].iter().enumerate()
    {
        keys += &format!("\n    - time: {}\n      value: {sprite}", seconds(frame));
        mapping += &format!("\n    - {sprite}");
    }
    fill(
        asset!("unity/clip.anim"),
        &[
            ("name", &scalar(&sheet.animation_name(direction))),
            ("keys", &keys),
            ("fps", &(sheet.fps as f32)),
            ("sprites", &mapping),
            ("seconds", &seconds(frames)),
            ("loops", &u8::from(sheet.looping)),
        ],
    )
}

fn controller(sheet: &Sheet, existing: Existing) -> String {
    let (mut states, mut children) = (String::new(), String::new());
    for direction in 0..sheet.directions {
        let (id, name) = (STATE_ID + 2 * direction, sheet.state_name(direction, "Play"));
        let clip = reference(CLIP_ID, &clip_file(sheet, direction), existing);
        states += &fill(
            asset!("unity/state.controller"),
            &[("id", &id), ("name", &name), ("clip", &clip)],
        );
        children += &format!(
            "\n  - serializedVersion: 1\n    m_State: {{fileID: {id}}}\
             \n    m_Position: {{x: 300, y: {}, z: 0}}",
            120 + 60 * direction
        );
    }
    fill(
        asset!("unity/player.controller"),
        &[("name", &scalar(&sheet.name)), ("states", &states), ("children", &children)],
    )
}

fn prefab(sheet: &Sheet, uses: Uses, existing: Existing) -> String {
    let sibling = |id, ending| reference(id, &format!("{}{ending}", sheet.name), existing);
    let material = match sheet.alpha {
        Alpha::Straight => SPRITES_DEFAULT.to_owned(),
        Alpha::Premultiplied | Alpha::Additive => sibling(MATERIAL_ID, "_blend.mat"),
    };
    fill(
        asset!("unity/sprite.prefab"),
        &[
            ("name", &scalar(&sheet.name)),
            ("material", &material),
            ("sprite", &sprites(sheet, uses, existing)[0]),
            ("controller", &sibling(CONTROLLER_ID, ".controller")),
        ],
    )
}
