//! Unity's YAML files: materials, `.meta` files and the project's settings.

pub(super) mod binary;
mod conversion;
mod import;
mod material;
mod stock;
pub(super) mod yaml;

pub use import::TextureImport;
pub use material::{Material, Reference, TextureSlot, is_built_in};
pub use stock::Stock;

use crate::picture::ColorSpace;

/// The identity that a `.meta` file gives its asset.
pub fn guid(meta: &str) -> Option<&str> {
    meta.lines().find_map(|line| line.strip_prefix("guid:")).map(str::trim)
}

/// From `ProjectSettings.asset`.
pub fn color_space(settings: &str) -> Option<ColorSpace> {
    let value =
        settings.lines().find_map(|line| line.trim().strip_prefix("m_ActiveColorSpace:"))?;
    Some(if value.trim() == "1" { ColorSpace::Linear } else { ColorSpace::Gamma })
}
