//! `frame.palette` as the path of an image, such as a palette's swatches.

use super::shaping::decode;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};
use crate::picture::MAX_IMAGE_BYTES;
use crate::recipe::{Content, Hex, MAX_PALETTE_COLORS, Node};

/// Puts the image's colours in place of its path.
pub fn inline_palette(files: &mut Files, tree: &mut Node) -> Result<()> {
    let written = tree.get("frame").and_then(|frame| frame.get("palette"));
    let Some(written) = written.filter(|node| node.text().is_some()) else { return Ok(()) };
    let location = written.file_name()?.location.direct();
    let colors = files.shared(&location, |files| colors(files, &location));
    let colors = colors.map_err(|error| error.at(written.place.clone()))?;
    let colors = colors.into_iter().map(|color| written.with(Content::Text(color))).collect();
    tree.merge(&written.with(Content::List(colors)).under(&["frame", "palette"]))
}

/// The visible colours, in reading order.
fn colors(files: &mut Files, location: &Location) -> Result<Vec<String>> {
    let picture = decode(&files.input(location.clone(), MAX_IMAGE_BYTES)?)?.into_rgba8();
    let mut colors = Vec::new();
    for pixel in picture.pixels().filter(|pixel| pixel[3] > 0) {
        let color = Hex([pixel[0], pixel[1], pixel[2], u8::MAX]);
        if !colors.contains(&color) {
            colors.push(color);
        }
        if colors.len() > MAX_PALETTE_COLORS as usize {
            let message =
                format!("{location} has more colours than the limit of {MAX_PALETTE_COLORS}");
            return Err(Diagnostic::error(message));
        }
    }
    Ok(colors.into_iter().map(String::from).collect())
}
