//! The import settings that each map gets.

use super::texture::Texture;
use crate::scene::Map;

/// Where a 2D project's defaults differ from those in `texture.meta`. Unity 6 also slices.
pub const DEFAULTS_2D: [(&str, &str); 8] = [
    ("textureType", "8"),
    ("spriteMode", "1"),
    ("spriteMode", "2"),
    ("enableMipMap", "0"),
    ("alphaIsTransparency", "1"),
    ("wrapU", "1"),
    ("wrapV", "1"),
    ("wrapW", "1"),
];

pub struct Setting {
    /// Under `TextureImporter`.
    pub path: &'static str,
    pub value: usize,
    /// Any other value breaks a link or spoils the texels, so an edit does not stay.
    pub needed: bool,
}

impl Texture<'_> {
    pub fn settings(&self) -> Vec<Setting> {
        let Self { sheet, uses, map, .. } = *self;
        let (sliced, straight, srgb) =
            (self.is_sliced(), sheet.is_straight(map), sheet.is_srgb(map));
        let [width, height] = sheet.page_size(self.page);
        let size_limit = width.max(height).next_power_of_two().max(2048);
        let is_normal = map == Map::Normal;
        // A particle that blends frames reads past the last cell, and must find the first there.
        let clamp = usize::from(!(uses.particles && sheet.looping));
        let needs_alpha = map == Map::Color || map.is_six_way();
        // Unity compresses float colour as BC6H, which has no alpha.
        let is_float = sheet.is_float(map);
        let compression = if is_float || map == Map::Motion || sheet.pixel_art { 0 } else { 2 };
        let point = sheet.pixel_art && map != Map::Motion;
        [
            ("textureType", if sliced { 8 } else { is_normal.into() }, sliced || is_normal),
            ("textureShape", 1, sliced),
            ("spriteMode", if sliced { 2 } else { 0 }, sliced),
            // A tight mesh goes by alpha, and would cut added light away.
            ("spriteMeshType", 0, sliced && !straight),
            ("nPOTScale", 0, false),
            ("maxTextureSize", size_limit, false),
            ("platformSettings.maxTextureSize", size_limit, false),
            ("platformSettings.textureCompression", compression, is_float && needs_alpha),
            ("mipmaps.enableMipMap", (uses.particles && !sheet.pixel_art).into(), false),
            ("mipmaps.sRGBTexture", srgb.into(), !srgb),
            ("alphaUsage", (map != Map::Motion).into(), needs_alpha && !straight),
            ("alphaIsTransparency", straight.into(), !straight),
            ("bumpmap.flipGreenChannel", (is_normal && sheet.normals_flip_green).into(), false),
            ("textureSettings.filterMode", (!point).into(), false),
            ("textureSettings.wrapU", clamp, false),
            ("textureSettings.wrapV", clamp, false),
            ("textureSettings.wrapW", clamp, false),
        ]
        .map(|(path, value, needed)| Setting { path, value, needed })
        .into()
    }
}
