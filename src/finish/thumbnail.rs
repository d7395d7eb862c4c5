//! A small copy of a frame, to measure how much the picture changes.

use super::filter::resize;
use crate::picture::Frame;

const SIDE: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Thumbnail {
    width: usize,
    /// Row by row, each with its four planes.
    values: Vec<f32>,
}

impl Thumbnail {
    /// `strip` holds the next rows of a picture of this height.
    pub fn add(&mut self, strip: &Frame, height: usize) {
        self.width = strip.width.min(SIDE);
        let size = [self.width, (strip.height * height.min(SIDE)).div_ceil(height)];
        let resized = (size != [strip.width, strip.height]).then(|| resize(strip, size));
        for y in 0..size[1] {
            for plane in &resized.as_ref().unwrap_or(strip).planes {
                // The root is near enough to how the eye weighs light.
                let row = &plane[y * self.width..][..self.width];
                self.values.extend(row.iter().map(|value| value.min(1.0).sqrt()));
            }
        }
    }

    /// How far the weight of the picture moves. Unlike [`Self::distance`], it goes on growing once a
    /// small shape has left its own outline.
    pub fn drift(&self, other: &Self) -> f32 {
        let ([x, y], [other_x, other_y]) = (self.moments(), other.moments());
        (x - other_x).abs() + (y - other_y).abs()
    }

    fn moments(&self) -> [f32; 2] {
        let lever = |at: usize, count: usize| (at as f32 + 0.5) / count as f32 - 0.5;
        let (mut across, mut down) = (vec![0.0; self.width], vec![0.0; self.width]);
        for (y, row) in self.values.chunks(self.width).enumerate() {
            let lever = lever(y / 4, self.values.len() / (4 * self.width));
            for ((across, down), value) in across.iter_mut().zip(&mut down).zip(row) {
                *across += value;
                *down += value * lever;
            }
        }
        let across = across.iter().enumerate().map(|(x, sum)| sum * lever(x, self.width));
        [across.sum(), down.iter().sum()].map(|sum: f32| sum / self.values.len() as f32)
    }

    /// The mean difference, from 0 to 1.
    pub fn distance(&self, other: &Self) -> f32 {
        self.row_distances(other).iter().sum()
    }

    /// Each row's share of [`Self::distance`].
    pub fn row_distances(&self, other: &Self) -> Vec<f32> {
        let rows = self.values.chunks(4 * self.width).zip(other.values.chunks(4 * self.width));
        let share = |(own, other): (&[f32], &[f32])| {
            let differences = own.iter().zip(other).map(|(own, other)| (own - other).abs());
            differences.sum::<f32>() / self.values.len() as f32
        };
        rows.map(share).collect()
    }
}
