//! Spreads colour under clear texels, so that filtering and mips never pull in black.
//!
//! Each level of a pyramid grows the content by one texel, and takes what is still clear from the
//! level above. So colour comes from close by, in flat blocks that cost a PNG almost nothing.

use rayon::prelude::*;

use super::bands::band_rows;
use super::{Bitmap, Texel};
use crate::math::vectorized;

/// Bands copy the rows next to them, so they are at least this high. It is a multiple of four.
const LEAST_BAND: usize = 64;
/// Above this the pyramid starts at a quarter of the size, which spares a byte for each texel.
const HUGE_TEXELS: usize = 1 << 24;
/// Texels grown at a time, through a buffer on the stack.
const RUN: usize = 256;

/// Gives every clear texel a colour. Alpha and all other texels stay as they are.
pub fn bleed<T: Texel>(pixels: &mut Bitmap<T>) {
    // The least texel is the least opaque.
    let has_clear = |run: &[T]| run.iter().copied().min().is_some_and(|least| !least.has_alpha());
    let has_clear = vectorized(
        #[inline(always)]
        || pixels.texels.chunks(RUN).any(has_clear),
    );
    match pixels.texels.len() {
        _ if !has_clear => {}
        ..=HUGE_TEXELS => flood::<T, 2>(pixels, false),
        _ => flood::<T, 4>(pixels, false),
    }
}

/// Replaces each clear texel by its grown self, or failing that by its parent. Rows are grown
/// twice, since keeping them would double the memory of a huge cell. A parent spans `SPAN` each way.
fn flood<T: Texel, const SPAN: usize>(level: &mut Bitmap<T>, keeps_alpha: bool) {
    if level.size() == [1, 1] {
        return;
    }
    let [width, height] = level.size();
    let rows = band_rows(width).next_multiple_of(LEAST_BAND);
    let mut coarse = grown_and_shrunk::<T, SPAN>(level, rows / SPAN);
    flood::<T, 2>(&mut coarse, true);

    let beside = |top: usize| [top.saturating_sub(1), (top + rows).min(height - 1)];
    let copies = (0..height).step_by(rows).map(|top| beside(top).map(|y| level.row(y).to_vec()));
    let copies: Vec<_> = copies.collect();
    let bands = level.texels.par_chunks_mut(rows * width).zip(copies).enumerate();
    bands.for_each(|(band, (mut rest, [mut above, last]))| {
        let mut grown = above.clone();
        vectorized(
            #[inline(always)]
            || {
                for y in band * rows.. {
                    let Some(row) = rest.split_off_mut(..width) else { break };
                    grow([&above, row, rest.get(..width).unwrap_or(&last)], &mut grown);
                    above.copy_from_slice(row);
                    fill::<T, SPAN>(row, &grown, coarse.row(y / SPAN), keeps_alpha);
                }
            },
        );
    });
}

/// Each texel is the most opaque of the grown ones that it spans.
fn grown_and_shrunk<T: Texel, const SPAN: usize>(level: &Bitmap<T>, band: usize) -> Bitmap<T> {
    let mut coarse = Bitmap::<T>::zeroed(level.size().map(|side| side.div_ceil(SPAN)));
    let (width, last) = (coarse.width, level.height - 1);
    coarse.texels.par_chunks_mut(band * width).enumerate().for_each(|(nth, rows)| {
        let mut grown = vec![T::default(); SPAN * width];
        vectorized(
            #[inline(always)]
            || {
                for (y, out) in (nth * band..).zip(rows.chunks_exact_mut(width)) {
                    for y in SPAN * y..level.height.min(SPAN * (y + 1)) {
                        let [above, below] = [y.saturating_sub(1), last.min(y + 1)];
                        grow([level.row(above), level.row(y), level.row(below)], &mut grown);
                        for (out, span) in out.iter_mut().zip(grown.as_chunks::<SPAN>().0) {
                            *out = span.iter().copied().fold(*out, T::max);
                        }
                    }
                }
            },
        );
    });
    coarse
}

#[inline(always)]
fn fill<T: Texel, const SPAN: usize>(row: &mut [T], grown: &[T], parents: &[T], keeps_alpha: bool) {
    let ((spans, rest), (grown, grown_rest)) =
        (row.as_chunks_mut::<SPAN>(), grown.as_chunks::<SPAN>());
    for (own, (grown, &parent)) in spans.iter_mut().zip(grown.iter().zip(parents)) {
        for at in 0..SPAN {
            own[at] = first_with_alpha([own[at], grown[at], parent], keeps_alpha);
        }
    }
    for (own, &grown) in rest.iter_mut().zip(grown_rest) {
        *own = first_with_alpha([*own, grown, parents[spans.len()]], keeps_alpha);
    }
}

#[inline(always)]
fn first_with_alpha<T: Texel>([own, grown, parent]: [T; 3], keeps_alpha: bool) -> T {
    let spare = if grown.has_alpha() { grown } else { parent };
    let spare = if keeps_alpha { spare } else { spare.without_alpha() };
    if own.has_alpha() { own } else { spare }
}

/// Each clear texel takes the most opaque of its eight neighbours.
#[inline(always)]
fn grow<T: Texel>([above, own, below]: [&[T]; 3], out: &mut [T]) {
    for start in (0..own.len()).step_by(RUN) {
        let count = RUN.min(own.len() - start);
        let reach = start.saturating_sub(1)..(start + count + 1).min(own.len());
        let mut columns = [T::default(); RUN + 2];
        let sources = own[reach.clone()].iter().zip(&above[reach.clone()]).zip(&below[reach]);
        let first = usize::from(start == 0);
        for (column, ((own, above), below)) in columns[first..].iter_mut().zip(sources) {
            *column = (*own).max(*above).max(*below);
        }
        let around = columns.iter().zip(&columns[1..]).zip(&columns[2..]);
        let run = out[start..][..count].iter_mut().zip(&own[start..]);
        for ((out, &own), ((&left, &middle), &right)) in run.zip(around) {
            *out = if own.has_alpha() { own } else { left.max(middle).max(right) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finish::Rgba8;

    #[test]
    fn one_texel_colours_a_picture_of_any_shape() {
        for size in [[1, 1], [1, 9], [2, 3], [37, 1], [41, 70]] {
            for at in [0, size[0] * size[1] / 2, size[0] * size[1] - 1] {
                for spread in [bleed, |pixels: &mut _| flood::<_, 4>(pixels, false)] {
                    let mut pixels = Bitmap::filled(size, Rgba8(0));
                    pixels.texels[at] = Rgba8(0x0112_3456);
                    spread(&mut pixels);
                    assert_eq!(pixels.texels.remove(at), Rgba8(0x0112_3456));
                    assert!(pixels.texels.iter().all(|texel| texel.0 == 0x12_3456), "{size:?}");
                }
            }
        }
    }

    #[test]
    fn colour_comes_from_the_nearer_content() {
        let (faint_red, solid_blue) = (Rgba8(0x0200_00ff), Rgba8(0xffff_0000));
        let mut pixels = Bitmap::filled([64, 1], Rgba8(0));
        (pixels.texels[15], pixels.texels[48]) = (faint_red, solid_blue);
        bleed(&mut pixels);
        assert!(pixels.texels[..24].iter().all(|texel| texel.without_alpha().0 == 0xff));
        assert!(pixels.texels[40..].iter().all(|texel| texel.without_alpha().0 == 0xff_0000));
    }
}
