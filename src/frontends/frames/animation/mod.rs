//! GIFs and APNGs, whose frames are patches over the one before.

mod apng;
mod gif;

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::webp::WebPDecoder;
use image::{DynamicImage, ImageBuffer, ImageFormat, Rgba};

use super::sequence::{Pictures, Sequence, check_limits};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Input;
use crate::recipe::MAX_FRAMES;

type Canvas = ImageBuffer<Rgba<u16>, Vec<u16>>;
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// What can be told without decoding a picture.
struct Header {
    size: [u32; 2],
    deep: bool,
    looping: bool,
    /// One more than the limit at most.
    milliseconds: Vec<f64>,
}

struct Patch {
    corner: [u32; 2],
    pixels: Canvas,
    /// Whether it goes over what is there, instead of replacing it.
    blends: bool,
    disposal: Disposal,
}

/// What becomes of a patch before the next is drawn.
enum Disposal {
    Keep,
    Clear,
    Restore,
}

/// `None` for a still image.
pub fn read(file: &Input) -> Result<Option<Sequence>> {
    let Some(header) = header(&file.bytes()?).map_err(|cause| broken(file, &*cause))? else {
        return Ok(None);
    };
    let Header { size, deep, looping, milliseconds } = header;
    check_limits(size, milliseconds.len())
        .map_err(|why| Diagnostic::error(format!("{} {why}", file.location)))?;
    let mut sequence = Sequence::new(size, Pictures::Animation(file.clone()), milliseconds.len());
    for (shown, milliseconds) in sequence.shown.iter_mut().zip(milliseconds) {
        shown.milliseconds = Some(milliseconds);
    }
    Ok(Some(Sequence { deep, looping: Some(looping), ..sequence }))
}

fn header(bytes: &[u8]) -> Fallible<Option<Header>> {
    let most = MAX_FRAMES as usize + 1;
    match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => {
            Ok(Some(gif::header(bytes, most)?).filter(|it| it.milliseconds.len() != 1))
        }
        Ok(ImageFormat::Png) => apng::header(bytes, most),
        Ok(ImageFormat::WebP) if WebPDecoder::new(Cursor::new(bytes))?.has_animation() => {
            Err("it is an animated WebP; save it as an APNG or as numbered images".into())
        }
        _ => Ok(None),
    }
}

fn broken(file: &Input, cause: &dyn std::error::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot decode {}: {cause}", file.location))
}

/// Every whole picture, as a quick PNG in a temporary file. So they can be had in any order, with
/// neither all of them in memory nor the animation played again from its start.
pub struct Spool {
    file: Mutex<File>,
    /// Where each starts, and the last ends.
    bounds: Vec<u64>,
}

impl Spool {
    pub fn of(file: &Input) -> Result<Self> {
        Self::fill(&file.bytes()?).map_err(|cause| broken(file, &*cause))
    }

    fn fill(bytes: &[u8]) -> Fallible<Self> {
        let Header { size: [width, height], deep, milliseconds, .. } =
            header(bytes)?.ok_or("it is not an animation")?;
        let (mut file, mut bounds) = (tempfile::tempfile()?, vec![0]);
        let mut canvas = Canvas::new(width, height);
        let draw = |patch: Patch| {
            let before = patch.draw(&mut canvas);
            let whole = DynamicImage::from(canvas.clone());
            let whole = if deep { whole } else { whole.into_rgba8().into() };
            let mut png = Vec::new();
            whole.write_with_encoder(PngEncoder::new_with_quality(
                &mut png,
                CompressionType::Fast,
                FilterType::Sub,
            ))?;
            file.write_all(&png)?;
            bounds.push(file.stream_position()?);
            if let Some(before) = before {
                image::imageops::replace(
                    &mut canvas,
                    &before,
                    patch.corner[0].into(),
                    patch.corner[1].into(),
                );
            }
            Ok(())
        };
        match image::guess_format(bytes)? {
            ImageFormat::Gif => gif::patches(bytes, draw)?,
            _ => apng::patches(bytes, draw)?,
        }
        if bounds.len() <= milliseconds.len() {
            return Err("it ends before its last frame".into());
        }
        Ok(Self { file: file.into(), bounds })
    }

    pub fn pictures(&self) -> usize {
        self.bounds.len() - 1
    }

    /// As RGBA.
    pub fn picture(&self, index: usize) -> Result<DynamicImage> {
        let read = || -> Fallible<_> {
            let mut png = vec![0; (self.bounds[index + 1] - self.bounds[index]) as usize];
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(self.bounds[index]))?;
            file.read_exact(&mut png)?;
            drop(file);
            Ok(image::load_from_memory_with_format(&png, ImageFormat::Png)?)
        };
        read().map_err(|cause| Diagnostic::error(format!("cannot read a temporary file: {cause}")))
    }
}

impl Patch {
    /// Returns what is to take its place afterwards, unless it stays.
    fn draw(&self, canvas: &mut Canvas) -> Option<Canvas> {
        let ([left, top], (width, height)) = (self.corner, self.pixels.dimensions());
        let after = match self.disposal {
            Disposal::Keep => None,
            Disposal::Clear => Some(Canvas::new(width, height)),
            Disposal::Restore => {
                Some(image::imageops::crop_imm(canvas, left, top, width, height).to_image())
            }
        };
        for (x, y, &pixel) in self.pixels.enumerate_pixels() {
            if let Some(under) = canvas.get_pixel_mut_checked(left + x, top + y) {
                *under = if self.blends { over(pixel, *under) } else { pixel };
            }
        }
        after
    }
}

/// Straight colours. It rounds, where `image`'s own would take a level off a pixel over nothing.
fn over(Rgba(top): Rgba<u16>, Rgba(under): Rgba<u16>) -> Rgba<u16> {
    const FULL: u64 = u16::MAX as u64;
    let weights = match top[3] {
        0 => return Rgba(under),
        u16::MAX => return Rgba(top),
        alpha => [u64::from(alpha) * FULL, u64::from(under[3]) * (FULL - u64::from(alpha))],
    };
    let total = weights[0] + weights[1];
    let mixed = |c: usize| {
        (u64::from(top[c]) * weights[0] + u64::from(under[c]) * weights[1] + total / 2) / total
    };
    Rgba([mixed(0), mixed(1), mixed(2), (total + FULL / 2) / FULL].map(|level| level as u16))
}
