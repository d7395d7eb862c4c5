//! An APNG's timing and patches, at 8 or 16 bits.

use std::io::Cursor;

use png::{BitDepth, BlendOp, Decoder, DisposeOp, FrameControl, Reader, Transformations};

use super::patch::{Canvas, Disposal, Patch};
use super::{Fallible, Header};

type Png<'a> = Reader<Cursor<&'a [u8]>>;

fn open(bytes: &[u8]) -> Fallible<Png<'_>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    Ok(decoder.read_info()?)
}

/// Moves to the frame at `index` from the one before. The still image need not be the first.
fn advance(png: &mut Png, index: u32) -> Fallible<FrameControl> {
    match png.info().frame_control {
        Some(first) if index == 0 => Ok(first),
        _ => Ok(*png.next_frame_info()?),
    }
}

/// `None` for a still PNG.
pub fn header(bytes: &[u8], most_frames: usize) -> Fallible<Option<Header>> {
    let mut png = open(bytes)?;
    let Some(animation) = png.info().animation_control else { return Ok(None) };
    let (size, deep) = (png.info().size().into(), png.info().bit_depth == BitDepth::Sixteen);
    let delay = |index| {
        let FrameControl { delay_num, delay_den, .. } = advance(&mut png, index)?;
        let per_second = if delay_den == 0 { 100.0 } else { f64::from(delay_den) };
        // No delay means "as fast as may be", which browsers take for a tenth of a second.
        Ok(if delay_num == 0 { 100.0 } else { 1000.0 * f64::from(delay_num) / per_second })
    };
    let milliseconds =
        (0..animation.num_frames).take(most_frames).map(delay).collect::<Fallible<_>>()?;
    Ok(Some(Header { size, deep, looping: animation.num_plays != 1, milliseconds }))
}

pub fn patches(bytes: &[u8], mut draw: impl FnMut(Patch) -> Fallible<()>) -> Fallible<()> {
    let mut png = open(bytes)?;
    let mut buffer = vec![0; png.output_buffer_size().ok_or("it is too large")?];
    let whole_line = buffer.len() / png.info().height as usize;
    for index in 0..png.info().animation_control.map_or(0, |animation| animation.num_frames) {
        let control = advance(&mut png, index)?;
        let frame = png.next_frame(&mut buffer)?;
        // The decoder spreads an interlaced patch over lines of the whole picture's length.
        let line = if png.info().interlaced { whole_line } else { frame.line_size };
        let (samples, bytes) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
        let pixel = |x: u32, y: u32| {
            let stored = &buffer[y as usize * line + x as usize * samples * bytes..];
            // At 8 bits, a level's one byte is both its high byte and its low.
            let level =
                |at: usize| u16::from_be_bytes([stored[at * bytes], stored[(at + 1) * bytes - 1]]);
            if samples == 2 { [0, 0, 0, 1] } else { [0, 1, 2, 3] }.map(level).into()
        };
        draw(Patch {
            corner: [control.x_offset, control.y_offset],
            pixels: Canvas::from_fn(frame.width, frame.height, pixel),
            blends: control.blend_op == BlendOp::Over,
            disposal: match control.dispose_op {
                DisposeOp::None => Disposal::Keep,
                DisposeOp::Background => Disposal::Clear,
                DisposeOp::Previous => Disposal::Restore,
            },
        })?;
    }
    Ok(())
}
