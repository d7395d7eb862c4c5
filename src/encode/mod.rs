//! Pixels in, a file's bytes out.
//!
//! Work is split by fixed sizes and joined in order, so no byte depends on the thread count.

mod apng;
mod bc7;
mod deflate;
mod exr;
mod gif;
mod png;
mod png_filter;
mod texture;
mod tga;

pub use self::apng::apng;
pub use self::exr::{ExrBand, exr, exr_from_bands};
pub use self::gif::gif;
pub use self::png::{PngBand, png, png_from_bands};
pub use self::texture::{TextureFormat, dds, ktx2};
pub use self::tga::{TgaBand, tga_from_bands};

use crate::diagnostic::{Diagnostic, Result};

/// A picture of at least one pixel, row by row from the top left.
#[derive(Clone, Copy, Debug)]
pub struct Pixels<'a, T> {
    pub width: usize,
    pub height: usize,
    pub rgba: &'a [[T; 4]],
}

/// How an animated file plays.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub fps: f64,
    pub looping: bool,
}

fn failed(format: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot encode the {format} file: {cause}"))
}

/// A width and a height, for a format that stores them in 16 bits.
fn short_size([width, height]: [usize; 2], format: &str) -> Result<[u16; 2]> {
    match [width, height].map(u16::try_from) {
        [Ok(width), Ok(height)] => Ok([width, height]),
        _ => Err(Diagnostic::error(format!(
            "{width}x{height} pixels is past the {format} format's limit of 65535 a side"
        ))),
    }
}
