//! One frame's vectors.

use super::warp::Run;
use crate::finish::bands::{each_row, load};
use crate::finish::pixel::{greater, lesser};

/// For each pixel, the movement to the next frame: pixels right, then pixels down.
#[derive(Clone, Debug)]
pub struct Field {
    pub size: [usize; 2],
    pub planes: [Vec<f32>; 2],
}

impl Field {
    pub fn still(size: [usize; 2]) -> Self {
        Self { size, planes: [0, 1].map(|_| vec![0.0; size[0] * size[1]]) }
    }

    /// `fill` gets an axis, a row's number and the row. Mark it `#[inline(always)]`.
    pub fn from_rows(size: [usize; 2], fill: impl Fn(usize, usize, &mut [f32]) + Sync) -> Self {
        Self::still(size).changed(fill)
    }

    pub fn changed(mut self, change: impl Fn(usize, usize, &mut [f32]) + Sync) -> Self {
        for (axis, plane) in self.planes.iter_mut().enumerate() {
            each_row(
                plane,
                self.size[0],
                #[inline(always)]
                |y, row| change(axis, y, row),
            );
        }
        self
    }

    pub fn scaled(&self, gain: f32) -> Self {
        self.clone().changed(
            #[inline(always)]
            |_, _, row| row.iter_mut().for_each(|part| *part *= gain),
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
        &self.planes[axis][y * self.size[0]..][..self.size[0]]
    }

    #[inline(always)]
    pub fn run(&self, [x, y]: [usize; 2]) -> [Run; 2] {
        [load(self.row(0, y), x), load(self.row(1, y), x)]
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
        Self::from_rows(
            size,
            #[inline(always)]
            |axis, y, row| {
                let (top, bottom, down) = rows[y];
                let (upper, lower) = (self.row(axis, top), self.row(axis, bottom));
                for (part, &(left, right, across)) in row.iter_mut().zip(&columns) {
                    let [upper, lower] =
                        [upper, lower].map(|row| mix(row[left], row[right], across));
                    *part = mix(upper, lower, down) / pixel[axis];
                }
            },
        )
    }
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
