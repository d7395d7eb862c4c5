//! A field in a byte a cell, without its empty stretches.
//!
//! Each vector of cells has a scale of its own, and a code is a square root, so thin smoke beside
//! thick is kept as well as the thick.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::field::{Field, with_vectors};
use super::window::{LANES, Window};
use crate::math;

const FULL_SCALE: f32 = i8::MAX as f32;
/// It keeps the inverse of a scale finite.
const LEAST_SCALE: f32 = 1e-20;

pub struct Packed {
    window: Window,
    /// No magnitude is larger.
    pub peak: f32,
    /// A bit for each of the field's vectors.
    is_kept: Vec<u64>,
    /// The upper half of a scale's bits, and the codes.
    vectors: Vec<(u16, [i8; LANES])>,
}

impl Packed {
    /// It keeps what lies in any vector where `wanted` is not zero.
    pub fn new(field: &Field, wanted: &Field) -> Self {
        let (values, wanted) = (field.values.as_chunks().0, wanted.values.as_chunks().0);
        with_vectors!(simd => {
            let mut is_kept = vec![0_u64; values.len().div_ceil(64)];
            for (place, wanted) in wanted.iter().enumerate() {
                let is_empty = f32x16::load_array_ref(simd, wanted).simd_eq(0.0).all_true();
                is_kept[place / 64] |= u64::from(!is_empty) << (place % 64);
            }
            let count: u32 = is_kept.iter().map(|bits| bits.count_ones()).sum();
            let (mut vectors, mut peak) = (Vec::with_capacity(count as usize), 0);
            for place in places(&is_kept) {
                let values = f32x16::load_array_ref(simd, &values[place]);
                let scale = values.abs().max(LEAST_SCALE).reduce_max().to_bits().div_ceil(1 << 16) as u16;
                let roots = (values.abs() * widened(scale).recip()).sqrt().copysign(values);
                let mut codes = [0; LANES];
                for (code, root) in codes.iter_mut().zip((roots * FULL_SCALE).round_ties_even().to_array()) {
                    *code = math::to_int(root) as i8;
                }
                vectors.push((scale, codes));
                peak = scale.max(peak);
            }
            Self { window: field.window, peak: widened(peak), is_kept, vectors }
        })
    }

    /// It is zero beyond what was kept.
    pub fn unpacked(&self) -> Field {
        let mut field = Field::zero(self.window);
        let values = field.values.as_chunks_mut::<LANES>().0;
        with_vectors!(_ => for (place, (scale, codes)) in places(&self.is_kept).zip(&self.vectors) {
            let step = widened(*scale) / (FULL_SCALE * FULL_SCALE);
            for (value, code) in values[place].iter_mut().zip(codes.map(f32::from)) {
                *value = code * code.abs() * step;
            }
        });
        field
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.is_kept[..]) + size_of_val(&self.vectors[..])
    }
}

#[inline(always)]
fn widened(scale: u16) -> f32 {
    f32::from_bits(u32::from(scale) << 16)
}

/// Of the bits that are set.
#[inline(always)]
fn places(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(word, &bits)| {
        let left = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        left.take_while(|&bits| bits != 0)
            .map(move |bits| 64 * word + bits.trailing_zeros() as usize)
    })
}
