//! Noise as a sum of travelling waves (Kraichnan's kinematic turbulence). It is the same on any
//! grid, it repeats exactly in any period, and as a vector it has no divergence.

use std::f32::consts::TAU;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::window::LANES;
use crate::math::{self, GOLDEN_STEP};

/// The longest wave over the shortest, in octaves.
const OCTAVES: f32 = 2.0;

pub struct Waves {
    /// Turns in a unit of length, by axis.
    frequency: [[f32; LANES]; 3],
    /// In turns.
    phase: [f32; LANES],
    amplitude: [f32; LANES],
    /// The amplitude, across the wave.
    swing: [[f32; LANES]; 3],
}

/// What waves are like, at one time.
#[derive(Clone, Copy)]
pub struct Swell {
    pub seed: u64,
    /// Of the largest patches, which is half a wave.
    pub size: f32,
    /// Waves shorter than this are left out, since the grid would alias them.
    pub shortest: f32,
    /// How often the largest patches change, a second.
    pub rate: f64,
    pub seconds: f64,
    pub period: Option<f64>,
}

impl Waves {
    /// Their sum, or its length, is about 1 in the root mean square.
    pub fn new(Swell { seed, size, shortest, rate, seconds, period }: Swell) -> Self {
        let zero = [0.0; LANES];
        let mut waves =
            Self { frequency: [zero; 3], phase: zero, amplitude: zero, swing: [zero; 3] };
        let random = |wave: usize, draw: u8| {
            (xxhash_rust::xxh64::xxh64(&[wave as u8, draw], seed) >> 40) as f32 / (1 << 24) as f32
        };
        for wave in 0..LANES {
            // A spiral over a hemisphere, in an order that spreads each octave over it too.
            let y = ((wave * 7 % LANES) as f32 + random(wave, 0)) / LANES as f32;
            let turn = TAU * ((wave * 7 % LANES) as f32 * GOLDEN_STEP as f32 + random(0, 1));
            let across = (1.0 - y * y).sqrt();
            let direction = Vec3::new(across * math::cos(turn), y, across * math::sin(turn));
            let ((first, second), roll) = (direction.any_orthonormal_pair(), TAU * random(wave, 2));
            let swing = first * math::cos(roll) + second * math::sin(roll);

            let octave = OCTAVES * (wave as f32 + random(wave, 3)) / LANES as f32;
            let length = 2.0 * size * math::exp2(-octave);
            let amplitude =
                0.44 * math::exp2(-octave / 3.0) * math::saturate(2.0 * length / shortest - 2.0);
            let rate = rate * f64::from(math::exp2(octave * 2.0 / 3.0) * (0.5 + random(wave, 4)));
            let rate = period.map_or(rate, |period| (rate * period).round().max(1.0) / period);
            let sign = if random(wave, 5) < 0.5 { -1.0 } else { 1.0 };
            waves.phase[wave] = (sign * rate * seconds).fract() as f32 + random(wave, 6);
            waves.amplitude[wave] = amplitude;
            for axis in 0..3 {
                waves.frequency[axis][wave] = direction[axis] / length.max(shortest);
                waves.swing[axis][wave] = swing[axis] * amplitude;
            }
        }
        waves
    }

    #[inline(always)]
    pub fn scalar<S: Simd>(&self, simd: S, at: Vec3) -> f32 {
        total(self.heights(simd, at) * f32x16::load_array_ref(simd, &self.amplitude))
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, at: Vec3) -> Vec3 {
        let (heights, mut sum) = (self.heights(simd, at), Vec3::ZERO);
        for axis in 0..3 {
            sum[axis] = total(heights * f32x16::load_array_ref(simd, &self.swing[axis]));
        }
        sum
    }

    /// Two parabolas stand for a sine.
    #[inline(always)]
    fn heights<S: Simd>(&self, simd: S, at: Vec3) -> f32x16<S> {
        let mut turns = f32x16::load_array_ref(simd, &self.phase);
        for axis in 0..3 {
            turns += f32x16::load_array_ref(simd, &self.frequency[axis]) * at[axis];
        }
        let saw = turns - turns.round_ties_even();
        saw * (saw.abs() * -16.0 + 8.0)
    }
}

/// In one order on every back end.
#[inline(always)]
fn total<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}
