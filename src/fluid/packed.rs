//! A field at 16 bits, without its empty stretches.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::field::{Field, with_vectors};
use super::window::{LANES, Window};
use crate::math;

pub struct Packed {
    window: Window,
    /// The largest magnitude.
    pub peak: f32,
    /// Each with its place among the field's vectors.
    runs: Vec<(u32, [i16; LANES])>,
}

const FULL_SCALE: f32 = i16::MAX as f32;

impl Packed {
    /// It keeps what lies in any vector where `wanted` is not zero.
    pub fn new(field: &Field, wanted: &Field) -> Self {
        let (vectors, wanted) = (field.values.as_chunks().0, wanted.values.as_chunks().0);
        with_vectors!(simd => {
            let (mut kept, mut peak) = (Vec::new(), f32x16::splat(simd, 0.0));
            for (place, (values, wanted)) in vectors.iter().zip(wanted).enumerate() {
                if !f32x16::load_array_ref(simd, wanted).simd_eq(0.0).all_true() {
                    kept.push(place as u32);
                    peak = peak.max(f32x16::load_array_ref(simd, values).abs());
                }
            }
            let peak = peak.reduce_max().max(1e-20);
            let mut runs = Vec::with_capacity(kept.len());
            for place in kept {
                let scaled = f32x16::load_array_ref(simd, &vectors[place as usize]) * (FULL_SCALE / peak);
                let mut codes = [0; LANES];
                for (code, value) in codes.iter_mut().zip(scaled.round_ties_even().to_array()) {
                    *code = math::to_int(value) as i16;
                }
                runs.push((place, codes));
            }
            Self { window: field.window, peak, runs }
        })
    }

    /// It is zero beyond what was kept.
    pub fn unpacked(&self) -> Field {
        let (mut field, step) = (Field::zero(self.window), self.peak / FULL_SCALE);
        let vectors = field.values.as_chunks_mut::<LANES>().0;
        with_vectors!(_ => for (place, codes) in &self.runs {
            for (value, &code) in vectors[*place as usize].iter_mut().zip(codes) {
                *value = f32::from(code) * step;
            }
        });
        field
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.runs[..])
    }
}
