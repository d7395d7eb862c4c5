//! One frame's vectors.

use fearless_simd::prelude::*;

use super::warp::Run;
use crate::finish::bands::{each_row, load};
use crate::finish::pixel::{greater, lesser};
use crate::math::vectorized;

/// For each pixel, the movement to the next frame, in pixels.
#[derive(Clone, Debug)]
pub struct Field {
    pub size: [usize; 2],
    /// For each row, its parts to the right and then its parts down.
    parts: Vec<f32>,
}

impl Field {
    pub fn still(size: [usize; 2]) -> Self {
        Self { size, parts: vec![0.0; 2 * size[0] * size[1]] }
    }

    /// `fill` gets an axis, a row's number and the row. Mark it `#[inline(always)]`.
    pub fn from_rows(size: [usize; 2], fill: impl Fn(usize, usize, &mut [f32]) + Sync) -> Self {
        Self::still(size).changed(fill)
    }

    pub fn changed(self, change: impl Fn(usize, usize, &mut [f32]) + Sync) -> Self {
        self.changed_together(
            #[inline(always)]
            |y, rows| {
                for (axis, row) in rows.into_iter().enumerate() {
                    change(axis, y, row);
                }
            },
        )
    }

    /// `change` gets a row's number, and its parts along both axes.
    pub fn changed_together(mut self, change: impl Fn(usize, [&mut [f32]; 2]) + Sync) -> Self {
        let width = self.size[0];
        each_row(
            &mut self.parts,
            2 * width,
            #[inline(always)]
            |y, row| change(y, row.split_at_mut(width).into()),
        );
        self
    }

    pub fn scaled(&self, gain: f32) -> Self {
        Self::from_rows(
            self.size,
            #[inline(always)]
            |axis, y, row| {
                row.iter_mut().zip(self.row(axis, y)).for_each(|(part, own)| *part = own * gain);
            },
        )
    }

    /// Shortens vectors so that no read, forwards or backwards, leaves the field.
    pub fn contained(self) -> Self {
        let size = self.size;
        self.changed(
            #[inline(always)]
            |axis, y, row| {
                let count = size[axis];
                for (x, part) in row.iter_mut().enumerate() {
                    let room = room(if axis == 0 { x } else { y }, count);
                    *part = lesser(greater(*part, -room), room);
                }
            },
        )
    }

    #[inline(always)]
    pub fn row(&self, axis: usize, y: usize) -> &[f32] {
        &self.parts[(2 * y + axis) * self.size[0]..][..self.size[0]]
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, [x, y]: [usize; 2]) -> [Run<S>; 2] {
        let (right, down) = (load(self.row(0, y), x), load(self.row(1, y), x));
        [Run::load_array(simd, right), Run::load_array(simd, down)]
    }

    /// The longest part in a row, along one axis.
    pub fn longest(&self, axis: usize, y: usize) -> f32 {
        longest(self.row(axis, y))
    }

    /// The same along either axis.
    pub fn reach(&self, y: usize) -> f32 {
        longest(&self.parts[2 * y * self.size[0]..][..2 * self.size[0]])
    }

    /// The same movement for a picture of twice the size.
    pub fn doubled(&self, size: [usize; 2]) -> Self {
        self.resampled(size, [0.0; 2], [0.5; 2])
    }

    /// The field seen through pixels of another size, starting at `origin`. Both are in its own
    /// pixels, and the vectors come out in the new ones.
    pub fn resampled(&self, size: [usize; 2], origin: [f32; 2], pixel: [f32; 2]) -> Self {
        if (size, origin, pixel) == (self.size, [0.0; 2], [1.0; 2]) {
            return self.clone();
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let last = self.size[axis] - 1;
            let between = |at: usize| {
                let centre = (at as f32 + 0.5).mul_add(pixel[axis], origin[axis] - 0.5);
                let centre = centre.clamp(0.0, last as f32);
                (centre as usize, (centre as usize + 1).min(last), centre.fract())
            };
            (0..size[axis]).map(between).collect::<Vec<_>>()
        });
        // Across first, while there are fewer rows.
        let widened = Self::from_rows(
            [size[0], self.size[1]],
            #[inline(always)]
            |axis, y, row| {
                let (own, scale) = (self.row(axis, y), 1.0 / pixel[axis]);
                for (part, &(left, right, across)) in row.iter_mut().zip(&columns) {
                    *part = mix(own[left], own[right], across) * scale;
                }
            },
        );
        Self::from_rows(
            size,
            #[inline(always)]
            |axis, y, row| {
                let (top, bottom, down) = rows[y];
                let pairs = widened.row(axis, top).iter().zip(widened.row(axis, bottom));
                for (part, (&upper, &lower)) in row.iter_mut().zip(pairs) {
                    *part = mix(upper, lower, down);
                }
            },
        )
    }
}

fn longest(parts: &[f32]) -> f32 {
    // Sizes are ordered as their bits are, and the greatest integer is quick to find.
    f32::from_bits(vectorized(
        #[inline(always)]
        || parts.iter().fold(0, |most, part| most.max(part.abs().to_bits())),
    ))
}

/// The pixels between this one and the nearer end.
#[inline(always)]
pub fn room(at: usize, count: usize) -> f32 {
    (at as i32).min((count - 1 - at) as i32) as f32
}

#[inline(always)]
fn mix(from: f32, to: f32, fraction: f32) -> f32 {
    (to - from).mul_add(fraction, from)
}
