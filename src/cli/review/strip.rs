//! One map's frames, untrimmed and one below another, packed for the page.
//!
//! It is no PNG, since a browser's decoders would premultiply it. `assets/review/strip.js` unpacks it.

use image::{DynamicImage, Rgba, RgbaImage, imageops};
use zlib_rs::{DeflateConfig, compress_bound, compress_slice};

use super::contents::{Contents, Part};
use super::stored;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::load::Spool;
use crate::picture::MAX_IMAGE_BYTES;
use crate::scene::Map;

pub struct Strip {
    /// Of the files' own texels, at their full size and depth.
    pub digest: blake3::Hash,
    /// Each byte less that of the pixel before, as a zlib stream.
    pub packed: Vec<u8>,
}

/// The sides of something that is shown `shrink` times smaller.
pub fn shrunk(size: [u32; 2], shrink: u32) -> [u32; 2] {
    size.map(|side| side.div_ceil(shrink))
}

impl Strip {
    pub fn of(contents: &Contents, map: Map, shrink: u32) -> Result<Self> {
        let (mut hasher, mut bytes) = (blake3::Hasher::new(), Vec::new());
        for part in &contents.maps[&map] {
            each_picture(part, |picture| {
                hasher.update(picture.as_bytes());
                let picture = stored::levels(picture, light_channels(contents, map));
                for cell in cells(&picture, part, contents, map)? {
                    bytes.extend(untrimmed(&cell, contents, map, shrink).into_raw());
                }
                Ok(())
            })?;
        }
        for at in (4..bytes.len()).rev() {
            bytes[at] = bytes[at].wrapping_sub(bytes[at - 4]);
        }
        let mut room = vec![0; compress_bound(bytes.len())];
        let (packed, _) = compress_slice(&mut room, &bytes, DeflateConfig::new(3));
        Ok(Self { digest: hasher.finalize(), packed: packed.to_vec() })
    }
}

fn each_picture(part: &Part, mut take: impl FnMut(DynamicImage) -> Result<()>) -> Result<()> {
    if part.grid.is_some() {
        return take(stored::picture(&part.file)?);
    }
    let spool =
        Spool::of(&Files::default().input(Location::Disk(part.file.clone()), MAX_IMAGE_BYTES)?)?;
    if spool.pictures() != part.frames {
        return Err(misfit(part, "has not as many frames as the first direction"));
    }
    (0..part.frames).try_for_each(|index| take(spool.picture(index)?))
}

/// How many of a map's channels hold linear light, if it is stored as floats.
fn light_channels(contents: &Contents, map: Map) -> usize {
    match map {
        _ if map.is_six_way() && contents.playback["six_way"]["color_space"] != "linear" => 0,
        Map::Negative => 4,
        _ => 3 * usize::from(map.is_light()),
    }
}

fn cells(
    picture: &RgbaImage,
    part: &Part,
    contents: &Contents,
    map: Map,
) -> Result<impl Iterator<Item = RgbaImage>> {
    let ([columns, rows], count) = part.grid.map_or(([1, 1], 1), |grid| (grid, part.frames as u32));
    let size @ [width, height] = [picture.width() / columns, picture.height() / rows];
    // Vectors may be stored at half the size.
    if size != contents.cell && (map != Map::Motion || size.contains(&0)) {
        let [width, height] = contents.cell;
        return Err(misfit(part, &format!("does not hold frames of {width} by {height}")));
    }
    let corner = move |index| (index % columns * width, index / columns * height);
    Ok((0..count)
        .map(corner)
        .map(move |(x, y)| imageops::crop_imm(picture, x, y, width, height).to_image()))
}

fn untrimmed(cell: &RgbaImage, contents: &Contents, map: Map, shrink: u32) -> RgbaImage {
    let [[width, height], [cell_width, cell_height]] =
        [contents.size, contents.cell].map(|it| shrunk(it, shrink));
    let clear = match map {
        Map::Normal => [128, 128, 255, 255],
        Map::Motion => [128, 128, 0, 255],
        _ => [0; 4],
    };
    let mut frame = RgbaImage::from_pixel(width, height, Rgba(clear));
    let [left, top] = contents.offset.map(|at| i64::from(at / shrink));
    if cell.dimensions() == (cell_width, cell_height) {
        imageops::replace(&mut frame, cell, left, top);
    } else {
        imageops::replace(
            &mut frame,
            &imageops::thumbnail(cell, cell_width, cell_height),
            left,
            top,
        );
    }
    frame
}

fn misfit(part: &Part, why: &str) -> Diagnostic {
    Diagnostic::error(format!("{} {why}", part.file.display()))
}
