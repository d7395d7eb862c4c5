//! An animation, played once and kept on disk.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageFormat};

use super::patch::{Canvas, Patch};
use super::{Fallible, Header, apng, broken, gif, header};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Input;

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
