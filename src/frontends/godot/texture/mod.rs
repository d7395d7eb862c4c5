//! The textures that a material may hold: images as Godot imports them, and those that it computes.

mod curve;
mod embedded;
mod gradient;
mod import;
mod noise;

use std::fmt::Debug;
use std::sync::Arc;

use image::DynamicImage;

use super::project;
use super::resource::{Resource, Variant};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::frontends::Imported;
use crate::picture::Sheet;

const MAX_SIDE: u32 = 16384;
/// Of a texture that is computed.
const MAX_TEXELS: u64 = 1 << 24;
/// Of textures that only wrap another.
const MAX_WRAPPERS: usize = 8;

/// All that a picture is made from. Its `Debug` text tells it from others.
trait Picture: Debug + Send + Sync + 'static {
    fn draw(&self) -> Result<DynamicImage>;

    fn sheet(&self) -> Option<Sheet> {
        None
    }

    fn has_mipmaps(&self) -> bool {
        false
    }

    fn imported(self) -> Imported
    where
        Self: Sized,
    {
        Imported {
            digest: blake3::hash(format!("{self:?}").as_bytes()),
            input: None,
            sheet: self.sheet(),
            mipmaps: self.has_mipmaps(),
            picture: Arc::new(move || self.draw()),
        }
    }
}

/// The texture at `path`, or the one that it wraps. `None` if it is empty, and counts as unset.
pub fn source(files: &mut Files, path: &Location) -> Result<Option<Location>> {
    let mut path = path.clone();
    for _ in 0..=MAX_WRAPPERS {
        let Some(texture) = Resource::open(files, &path)? else { return Ok(Some(path)) };
        let (key, is_wrapper) = match texture.class() {
            // A shader sees the whole atlas.
            "AtlasTexture" => ("atlas", true),
            "CanvasTexture" => ("diffuse_texture", true),
            "NoiseTexture2D" | "NoiseTexture3D" => ("noise", false),
            "GradientTexture" | "GradientTexture1D" | "GradientTexture2D" => ("gradient", false),
            "ImageTexture" => ("image", false),
            "CompressedTexture2D" => return original(files, &texture).map(Some),
            _ => return Ok(Some(path)),
        };
        match texture.link(files, key)? {
            Some(inner) if is_wrapper => path = inner,
            content => return Ok(content.and(Some(path))),
        }
    }
    Err(Diagnostic::error(format!("{path} lies within more than {MAX_WRAPPERS} other textures")))
}

/// `None` for an image with no import settings.
pub fn read(files: &mut Files, path: &Location) -> Result<Option<Imported>> {
    let path = &source(files, path)?.unwrap_or(path.clone());
    let Some(texture) = Resource::open(files, path)? else { return import::read(files, path) };
    let refuse = |reason: &str| Err(texture.error(format!("a {} {reason}", texture.class())));
    Ok(Some(match texture.class() {
        "NoiseTexture2D" | "NoiseTexture3D" => noise::Noise::read(files, &texture)?.imported(),
        "GradientTexture" | "GradientTexture1D" | "GradientTexture2D" => {
            gradient::Fill::read(files, &texture)?.imported()
        }
        "CurveTexture" | "CurveXYZTexture" => curve::Curves::read(files, &texture)?.imported(),
        "ImageTexture" => embedded::Image::read(files, &texture)?.imported(),
        "ViewportTexture" | "CameraTexture" => return refuse("is drawn while the game runs"),
        "NoiseTexture" => return refuse("is Godot 3's: make a NoiseTexture2D in its place"),
        _ => return refuse("is no texture that flipbake can make"),
    }))
}

/// An image that was made unique names only Godot's own copy of it.
fn original(files: &mut Files, texture: &Resource) -> Result<Location> {
    let copy = texture.section().get("load_path").map_or(Ok(""), Variant::text)?;
    let lost = || texture.error("no .import file tells which image this texture was made from");
    project::by_alias(files, texture.file(), copy).ok_or_else(lost)
}

/// A part that `texture` cannot do without.
fn required(files: &mut Files, texture: &Resource, key: &str, class: &str) -> Result<Resource> {
    let missing = || texture.error(format!("this {} has no `{key}`", texture.class()));
    texture.part(files, key, class)?.ok_or_else(missing)
}

/// The width, height and depth. A side with no default is 1.
fn size(texture: &Resource, defaults: &[u32]) -> Result<[u32; 3]> {
    let mut size = [1; 3];
    for ((side, key), &default) in size.iter_mut().zip(["width", "height", "depth"]).zip(defaults) {
        *side = texture.section().count(key, default, 1..=MAX_SIDE)?;
    }
    let texels: u64 = size.map(u64::from).iter().product();
    if texels > MAX_TEXELS {
        return Err(texture.error(format!("{texels} texels are past the limit of {MAX_TEXELS}")));
    }
    Ok(size)
}
