//! A material for an effect's own shader, so that it runs live in Unity.

use super::material::material_text;
use super::yaml::Yaml;
use super::{asset_meta, guid};
use crate::engines::template::{asset, join_like, lines_of};
use crate::picture::{Filter, Shape, Texture, Wrap};
use crate::scene::{Control, Parameter};

/// The picture that a texture property gets. A cube's faces stand side by side.
pub struct Slot<'a> {
    pub parameter: &'a Parameter,
    pub texture: &'a Texture,
    pub file: String,
}

/// The material `file`, and the .meta files that link it to `shader` and the pictures.
pub fn live_material(
    name: &str,
    file: &str,
    shader: &str,
    slots: &[Slot],
) -> Vec<(String, String)> {
    // With the name in it, so that one effect can be ejected twice into a project.
    let guid = |file: &str| guid(&format!("{name}/{file}"), &|_| None);
    let textures =
        slots.iter().map(|slot| (&*slot.parameter.name, slot.texture.shape(), guid(&slot.file)));
    let mut files = vec![(file.to_owned(), material_text(name, &guid(shader), textures))];
    let assets = [file, shader].map(|file| (file, asset_meta(file, &guid(file))));
    let pictures = slots.iter().map(|slot| (&*slot.file, import_settings(slot, &guid(&slot.file))));
    files.extend(
        assets.into_iter().chain(pictures).map(|(file, meta)| (format!("{file}.meta"), meta)),
    );
    files
}

fn import_settings(Slot { parameter, texture, .. }: &Slot, guid: &str) -> String {
    let [wrap_u, wrap_v, _] = texture.sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 0,
        Wrap::Clamp | Wrap::Border => 1,
        Wrap::Mirror => 2,
        Wrap::MirrorOnce => 3,
    });
    let filter = match texture.sampler.filter {
        Filter::Point => 0,
        Filter::Bilinear => 1,
        Filter::Trilinear => 2,
    };
    let mut meta = Yaml(lines_of(asset!("unity/texture.meta")));
    meta.set("guid", guid);
    for (setting, value) in [
        ("textureType", u8::from(parameter.control == Control::NormalMap)),
        ("textureShape", if texture.shape() == Shape::Cube { 2 } else { 1 }),
        ("nPOTScale", 0),
        ("platformSettings.textureCompression", 0),
        ("mipmaps.enableMipMap", texture.mipmaps.into()),
        ("mipmaps.sRGBTexture", texture.srgb.into()),
        ("textureSettings.filterMode", filter),
        ("textureSettings.wrapU", wrap_u),
        ("textureSettings.wrapV", wrap_v),
    ] {
        meta.set(&format!("TextureImporter.{setting}"), value);
    }
    join_like(None, &meta.0)
}
