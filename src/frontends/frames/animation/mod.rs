//! GIFs and APNGs, whose frames are patches over the one before.

mod apng;
mod gif;
mod patch;
mod spool;

use std::io::Cursor;

use image::ImageFormat;
use image::codecs::webp::WebPDecoder;

pub use self::spool::Spool;
use super::sequence::{Pictures, Sequence, check_limits};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Input;
use crate::recipe::MAX_FRAMES;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// What can be told without decoding a picture.
struct Header {
    size: [u32; 2],
    deep: bool,
    looping: bool,
    /// One more than the limit at most.
    milliseconds: Vec<f64>,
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
