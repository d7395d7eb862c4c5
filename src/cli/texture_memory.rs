//! What a baked picture takes on a GPU.

use std::fs;
use std::path::Path;

use image::{ImageDecoder, ImageReader};

/// The magic number, the header and its DX10 extension.
const DDS_HEADER_BYTES: u64 = 148;

/// The texels of a file as it stores them: with its own mips and compression, and before any that
/// an engine adds. `None` for a file that is no texture, or cannot be read.
pub fn texture_memory(path: &Path) -> Option<u64> {
    let decoded = || Some(ImageReader::open(path).ok()?.into_decoder().ok()?.total_bytes());
    match path.extension()?.to_str()? {
        "png" | "tga" => decoded(),
        // Its halves are decoded to whole floats.
        "exr" => Some(decoded()? / 2),
        "dds" => path.metadata().ok()?.len().checked_sub(DDS_HEADER_BYTES),
        "ktx2" => {
            let file = ktx2::Reader::new(fs::read(path).ok()?).ok()?;
            Some(file.levels().map(|level| level.data.len() as u64).sum())
        }
        _ => None,
    }
}
