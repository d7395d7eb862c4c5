//! A GIF's timing and patches, as browsers play them.

use gif::{ColorOutput, DecodeOptions, DisposalMethod, MemoryLimit, Repeat};

use super::patch::{Canvas, Disposal, Patch};
use super::{Fallible, Header};
use crate::recipe::MAX_CELL_SIDE;

fn options() -> DecodeOptions {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    let largest = 4 * u64::from(MAX_CELL_SIDE).pow(2);
    options.set_memory_limit(MemoryLimit::Bytes(largest.try_into().expect("it is not zero")));
    options
}

pub fn header(bytes: &[u8], most_frames: usize) -> Fallible<Header> {
    let mut options = options();
    options.skip_frame_decoding(true);
    let (mut decoder, mut milliseconds) = (options.read_info(bytes)?, Vec::new());
    while milliseconds.len() < most_frames
        && let Some(frame) = decoder.read_next_frame()?
    {
        // Browsers slow any delay under two hundredths to ten.
        milliseconds.push(if frame.delay < 2 { 100.0 } else { f64::from(frame.delay) * 10.0 });
    }
    let size = [decoder.width(), decoder.height()].map(u32::from);
    Ok(Header { size, deep: false, looping: decoder.repeat() != Repeat::Finite(0), milliseconds })
}

pub fn patches(bytes: &[u8], mut draw: impl FnMut(Patch) -> Fallible<()>) -> Fallible<()> {
    let mut decoder = options().read_info(bytes)?;
    while let Some(frame) = decoder.read_next_frame()? {
        let levels = frame.buffer.iter().map(|&level| u16::from(level) * 257).collect();
        let pixels = Canvas::from_raw(frame.width.into(), frame.height.into(), levels);
        draw(Patch {
            corner: [frame.left, frame.top].map(u32::from),
            pixels: pixels.ok_or("a frame is cut short")?,
            blends: true,
            disposal: match frame.dispose {
                DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
                DisposalMethod::Background => Disposal::Clear,
                DisposalMethod::Previous => Disposal::Restore,
            },
        })?;
    }
    Ok(())
}
