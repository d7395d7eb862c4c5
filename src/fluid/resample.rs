//! Between a grid and one half as fine.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::field::{Field, Ghosts, each_plane, store, with_vectors};
use super::window::LANES;

/// Each coarse cell gets `scale` times the mean of its eight.
pub fn restrict(fine: &Field, scale: f32, coarse: &mut Field, ghosts: Ghosts) {
    let ([width, height, _], [_, row, plane]) = (coarse.window.size(), coarse.window.strides());
    let [_, fine_row, fine_plane] = fine.window.strides();
    each_plane([coarse], [ghosts], |start, [out]| {
        let front = (2 * start / plane - 1) * fine_plane;
        with_vectors!(simd => for y in 0..height {
            for x in (0..width.div_ceil(LANES)).map(|vector| vector * LANES) {
                let at = front + (2 * y + 1) * fine_row + 2 * x + 1;
                let left = sum_of_four(simd, fine, at, fine_row, fine_plane);
                let right = sum_of_four(simd, fine, at + LANES, fine_row, fine_plane);
                let (even, odd) = left.deinterleave(right);
                store((even + odd) * (scale / 8.0), out, (y + 1) * row + x + 1);
            }
        });
    });
}

pub fn halved(fine: &Field) -> Field {
    let mut coarse = Field::zero(fine.window.halved());
    restrict(fine, 1.0, &mut coarse, Ghosts::SAME);
    coarse
}

#[inline(always)]
fn sum_of_four<S: Simd>(simd: S, field: &Field, at: usize, row: usize, plane: usize) -> f32x16<S> {
    (field.load(simd, at) + field.load(simd, at + row))
        + (field.load(simd, at + plane) + field.load(simd, at + plane + row))
}

/// Trilinear. It reads the coarse ghosts.
pub fn prolong(coarse: &Field, fine: &mut Field, ghosts: Ghosts) {
    let ([width, height, _], [_, row, plane]) = (coarse.window.size(), coarse.window.strides());
    let [_, fine_row, fine_plane] = fine.window.strides();
    each_plane([fine], [ghosts], |start, [out]| {
        let z = start / fine_plane;
        let near = z.div_ceil(2);
        let planes = [near * plane, if z % 2 == 1 { near - 1 } else { near + 1 } * plane];
        with_vectors!(simd => for x in (0..width.div_ceil(LANES)).rev().map(|it| it * LANES) {
            // Overruns land in the next row, so the columns go right to left and are overwritten.
            let mut below = widened(simd, coarse, planes, x);
            let mut level = widened(simd, coarse, planes, row + x);
            for y in 0..height {
                let above = widened(simd, coarse, planes, (y + 2) * row + x);
                let at = (2 * y + 1) * fine_row + 2 * x + 1;
                for (at, other) in [(at, below), (at + fine_row, above)] {
                    store(nearer(level[0], other[0]), out, at);
                    store(nearer(level[1], other[1]), out, at + LANES);
                }
                (below, level) = (level, above);
            }
        });
    });
}

/// The fine cells of the sixteen coarse ones after `at`, between two planes.
#[inline(always)]
fn widened<S: Simd>(simd: S, field: &Field, [near, far]: [usize; 2], at: usize) -> [f32x16<S>; 2] {
    let left = nearer(field.load(simd, near + at), field.load(simd, far + at));
    let middle = nearer(field.load(simd, near + at + 1), field.load(simd, far + at + 1));
    let right = nearer(field.load(simd, near + at + 2), field.load(simd, far + at + 2));
    nearer(middle, left).interleave(nearer(middle, right)).into()
}

#[inline(always)]
fn nearer<S: Simd>(near: f32x16<S>, far: f32x16<S>) -> f32x16<S> {
    near * 0.75 + far * 0.25
}
