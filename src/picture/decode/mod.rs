//! Image files into pictures.

mod dds;
mod estimate;
mod exr;
mod psd;
mod samples;
#[cfg(test)]
mod tests;
mod tiff;

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

pub use self::estimate::estimate_image_bytes;
use self::psd::Psd;
use crate::diagnostic::{Diagnostic, Result};

pub const MAX_IMAGE_SIDE: u32 = 16384;
/// Of a file, and of its pixels once decoded.
pub const MAX_IMAGE_BYTES: u64 = 1 << 30;
const SAVE_AGAIN: &str = "save it again, as plain RGB or RGBA";

/// The format is told from the bytes, or else from the extension of `name`.
pub fn decode_image(name: &str, bytes: &[u8]) -> Result<DynamicImage> {
    if bytes.starts_with(psd::SIGNATURE) {
        let psd = Psd::open(bytes).map_err(|cause| broken(name, cause))?;
        if let Some((kind, advice)) = psd.unreadable() {
            return Err(broken(name, format!("it is a Photoshop file {kind}")).help(advice));
        }
        check_size(name, (psd.width, psd.height), 8)?;
        return psd.decode().map_err(|cause| broken(name, cause));
    }
    let is_big_tiff = bytes.starts_with(b"II+\0") || bytes.starts_with(b"MM\0+");
    let format = if is_big_tiff { Ok(ImageFormat::Tiff) } else { image::guess_format(bytes) };
    let format = format.or_else(|_| ImageFormat::from_path(Path::new(name)));
    let mut picture = match format {
        Ok(ImageFormat::Dds) => dds::decode(name, bytes)?,
        Ok(ImageFormat::OpenExr) => exr::decode(name, bytes)?,
        Ok(ImageFormat::Tiff) => tiff::decode(name, bytes)?,
        Ok(format) if format.reading_enabled() => decode_as(format, name, bytes)?,
        _ => {
            return Err(Diagnostic::error(format!("{name} is not an image that can be read"))
                .help("save it as PNG, TGA, JPEG, BMP, GIF, WebP, TIFF, PSD, DDS, EXR or HDR"));
        }
    };
    match &mut picture {
        DynamicImage::ImageRgb32F(floats) => make_finite(floats),
        DynamicImage::ImageRgba32F(floats) => make_finite(floats),
        _ => {}
    }
    Ok(picture)
}

fn decode_as(format: ImageFormat, name: &str, bytes: &[u8]) -> Result<DynamicImage> {
    let broken = |error: ImageError| broken(name, error);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(2 * MAX_IMAGE_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(|error| broken(error).help(SAVE_AGAIN))?;
    check_size(name, decoder.dimensions(), decoder.color_type().bytes_per_pixel().into())?;
    let orientation = decoder.orientation().map_err(broken)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn broken(name: &str, cause: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot decode {name}: {cause}"))
}

/// For a sound file of a rare kind, such as "a deep EXR".
fn unsupported(name: &str, kind: &str) -> Diagnostic {
    broken(name, format!("it is {kind}")).help(SAVE_AGAIN)
}

fn check_size(name: &str, (width, height): (u32, u32), pixel_bytes: usize) -> Result<()> {
    let fits = |side| (1..=MAX_IMAGE_SIDE).contains(&side);
    if fits(width)
        && fits(height)
        && u64::from(width * height) * pixel_bytes as u64 <= MAX_IMAGE_BYTES
    {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "{name} is {width} by {height}, but the limits of a texture are 1 to {MAX_IMAGE_SIDE} pixels \
         a side and {} MiB",
        MAX_IMAGE_BYTES >> 20
    )))
}

/// Whether a picture's values are light itself, and not sRGB.
pub fn holds_floats(picture: &DynamicImage) -> bool {
    matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

/// A sun that overflowed a half float would otherwise spread NaN through every mip level.
fn make_finite(values: &mut [f32]) {
    for value in values.iter_mut().filter(|value| !value.is_finite()) {
        *value = if value.is_nan() { 0.0 } else { half::f16::MAX.to_f32().copysign(*value) };
    }
}
