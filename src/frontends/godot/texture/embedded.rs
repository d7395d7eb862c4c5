//! An `ImageTexture`, whose texels stand in the resource's own text.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ColorType, DynamicImage, ImageBuffer};

use super::{Picture, required};
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::godot::resource::{Resource, Value};

#[derive(Debug)]
pub struct Image {
    picture: DynamicImage,
    mipmaps: bool,
}

impl Image {
    pub fn read(files: &mut Files, texture: &Resource) -> Result<Self> {
        let image = required(files, texture, "image", "Image")?;
        let data = image.section().get("data").ok_or_else(|| image.error("this Image is empty"))?;
        let (stored, format) = (data.entry("data")?, data.entry("format")?);
        let mut bytes = match &stored.value {
            Value::Object(_, text) if text.len() == 1 => (BASE64_STANDARD.decode(text[0].text()?))
                .map_err(|cause| stored.place.error(format!("this is not Base64: {cause}")))?,
            _ => stored.floats()?.into_iter().map(|byte| byte as u8).collect(),
        };
        let color = match format.text()? {
            "Lum8" => ColorType::L8,
            "LumAlpha8" => ColorType::La8,
            "RGB8" => ColorType::Rgb8,
            "RGBA8" => ColorType::Rgba8,
            other => {
                let error = format.place.error(format!("an embedded {other} image cannot be read"));
                return Err(error.help("save it as a PNG or an EXR, and use that"));
            }
        };
        let side = |key| data.entry(key)?.number().map(|side| side as u32);
        let (width, height) = (side("width")?, side("height")?);
        // Any mip levels follow.
        let texels = (width as usize).saturating_mul(height as usize);
        bytes.truncate(texels.saturating_mul(color.bytes_per_pixel().into()));
        let picture = match color {
            _ if texels == 0 => None,
            ColorType::L8 => {
                ImageBuffer::from_vec(width, height, bytes).map(DynamicImage::ImageLuma8)
            }
            ColorType::La8 => {
                ImageBuffer::from_vec(width, height, bytes).map(DynamicImage::ImageLumaA8)
            }
            ColorType::Rgb8 => {
                ImageBuffer::from_vec(width, height, bytes).map(DynamicImage::ImageRgb8)
            }
            _ => ImageBuffer::from_vec(width, height, bytes).map(DynamicImage::ImageRgba8),
        };
        let too_few = || image.error(format!("this Image's bytes do not make {width} by {height}"));
        let mipmaps = data.entry("mipmaps")?.number()? != 0.0;
        Ok(Self { picture: picture.ok_or_else(too_few)?, mipmaps })
    }
}

impl Picture for Image {
    fn draw(&self) -> Result<DynamicImage> {
        Ok(self.picture.clone())
    }

    fn has_mipmaps(&self) -> bool {
        self.mipmaps
    }
}
