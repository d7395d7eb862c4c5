//! Spreads colour under clear texels, so that filtering and mips never pull in black.
//!
//! Each level of a pyramid grows the content by one texel, and takes what is still clear from the
//! level above. So colour comes from close by, in flat blocks that cost a PNG almost nothing.

use rayon::prelude::*;

use super::bands::band_rows;
use super::{Bitmap, Texel};
use crate::math::vectorized;

/// Bands copy the rows next to them, so they are at least this high. It is even.
const LEAST_BAND: usize = 64;
/// Texels grown at a time, through a buffer on the stack.
const RUN: usize = 256;

/// Gives every clear texel a colour. Alpha and all other texels stay as they are.
pub fn bleed<T: Texel>(pixels: &mut Bitmap<T>) {
    // The least texel is the least opaque.
    let has_clear = |run: &[T]| run.iter().copied().min().is_some_and(|least| !least.has_alpha());
    if vectorized(
        #[inline(always)]
        || pixels.texels.chunks(RUN).any(has_clear),
    ) {
        flood(pixels, false);
    }
}

/// Replaces each clear texel by its grown self, or failing that by its parent. Rows are grown
/// twice, since keeping them would double the memory of a huge cell.
fn flood<T: Texel>(level: &mut Bitmap<T>, keeps_alpha: bool) {
    if level.size() == [1, 1] {
        return;
    }
    let [width, height] = level.size();
    let rows = band_rows(width).next_multiple_of(LEAST_BAND);
    let mut coarse = grown_and_halved(level, rows / 2);
    flood(&mut coarse, true);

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
                    fill(row, &grown, coarse.row(y / 2), keeps_alpha);
                }
            },
        );
    });
}

/// Each texel is the most opaque of four grown ones.
fn grown_and_halved<T: Texel>(level: &Bitmap<T>, band: usize) -> Bitmap<T> {
    let mut coarse = Bitmap::<T>::zeroed(level.size().map(|side| side.div_ceil(2)));
    let (width, last) = (coarse.width, level.height - 1);
    coarse.texels.par_chunks_mut(band * width).enumerate().for_each(|(nth, rows)| {
        let mut grown = vec![T::default(); 2 * width];
        vectorized(
            #[inline(always)]
            || {
                for (y, out) in (nth * band..).zip(rows.chunks_exact_mut(width)) {
                    for y in 2 * y..=last.min(2 * y + 1) {
                        let [above, below] = [y.saturating_sub(1), last.min(y + 1)];
                        grow([level.row(above), level.row(y), level.row(below)], &mut grown);
                        for (out, &[left, right]) in out.iter_mut().zip(grown.as_chunks().0) {
                            *out = left.max(right).max(*out);
                        }
                    }
                }
            },
        );
    });
    coarse
}

#[inline(always)]
fn fill<T: Texel>(row: &mut [T], grown: &[T], parents: &[T], keeps_alpha: bool) {
    let (pairs, odd) = row.as_chunks_mut::<2>();
    let sources = grown.as_chunks::<2>().0.iter().zip(parents);
    for (own, (grown, &parent)) in pairs.iter_mut().zip(sources) {
        let left = first_with_alpha([own[0], grown[0], parent], keeps_alpha);
        *own = [left, first_with_alpha([own[1], grown[1], parent], keeps_alpha)];
    }
    if let ([own], [.., grown], [.., parent]) = (odd, grown, parents) {
        *own = first_with_alpha([*own, *grown, *parent], keeps_alpha);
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
                let mut pixels = Bitmap::filled(size, Rgba8(0));
                pixels.texels[at] = Rgba8(0x0112_3456);
                bleed(&mut pixels);
                assert_eq!(pixels.texels.remove(at), Rgba8(0x0112_3456));
                assert!(pixels.texels.iter().all(|texel| texel.0 == 0x12_3456), "{size:?}");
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
