//! Carries fields along a flow.
//!
//! Each cell is traced back to second order, and takes the tricubic value there, held within the
//! eight cells round that point so that nothing overshoots. Up to eight fields lie side by side in a
//! cell, so a vector holds two whole cells and nothing is gathered.

#![expect(
    clippy::needless_range_loop,
    reason = "loops of fixed length unroll, and keep vectors in registers"
)]

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x16};

use super::field::{Field, Ghosts, each_plane, load, share_out, store, vectors_of, with_vectors};
use super::window::{LANES, Window};

const CHANNELS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Cell([f32; CHANNELS]);

/// Room for the fields as they were.
#[derive(Default)]
pub struct Advection {
    cells: Vec<Cell>,
}

/// A field, and how it is carried.
pub struct Cargo<'a> {
    pub field: &'a mut Field,
    pub ghosts: Ghosts,
    /// What flows in from outside.
    pub ambient: f32,
    /// Where no field varies by more than its own, trilinear values are as good, and cheaper.
    pub tolerance: f32,
}

#[derive(Clone, Copy)]
pub struct Flow<'a> {
    pub velocity: &'a [Field; 3],
    pub seconds: f32,
    /// Whether the window stands on one.
    pub floor: bool,
}

impl<'a> Cargo<'a> {
    pub fn gas(field: &'a mut Field) -> Self {
        Self { field, ghosts: Ghosts::SAME, ambient: 0.0, tolerance: 0.002 }
    }
}

impl Advection {
    pub fn carry<const N: usize>(&mut self, cargo: [Cargo; N], flow: Flow) {
        let window = flow.velocity[0].window;
        self.interleave(window, &cargo.each_ref().map(|it| &*it.field));
        let mut tolerance = [0.0; CHANNELS];
        tolerance[..N].copy_from_slice(&cargo.each_ref().map(|it| it.tolerance));
        let (ambient, ghosts) =
            (cargo.each_ref().map(|it| it.ambient), cargo.each_ref().map(|it| it.ghosts));
        let cells = &self.cells[..];
        each_plane(cargo.map(|it| it.field), ghosts, |start, planes| {
            carry_plane(cells, flow, tolerance, &ambient, start, planes);
        });
    }

    fn interleave(&mut self, window: Window, fields: &[&Field]) {
        let plane = window.strides()[2];
        if self.cells.len() < window.stored_len() {
            // The old cells go first, so that the two are never held at once.
            self.cells = Vec::new();
            self.cells = vec![Cell::zeroed(); window.stored_len()];
        }
        let mut planes: Vec<_> =
            self.cells[..window.stored_len()].chunks_exact_mut(plane).collect();
        share_out(&mut planes, plane, &|z, cells| {
            let groups: &mut [[f32; LANES * CHANNELS]] = cast_slice_mut(cells);
            with_vectors!(simd => for (group, cells) in groups.iter_mut().enumerate() {
                let mut vectors = [f32x16::splat(simd, 0.0); CHANNELS];
                for channel in 0..CHANNELS {
                    if let Some(field) = fields.get(channel) {
                        vectors[channel] = field.load(simd, z * plane + group * LANES);
                    }
                }
                let vectors = zip(zip(zip(vectors)));
                for pair in 0..CHANNELS {
                    store(vectors[pair], cells, pair * LANES);
                }
            });
        });
    }
}

fn carry_plane(
    cells: &[Cell],
    flow: Flow,
    tolerance: [f32; CHANNELS],
    ambient: &[f32],
    start: usize,
    planes: &mut [&mut [f32]],
) {
    let window = flow.velocity[0].window;
    let [_, row, plane] = window.strides();
    with_vectors!(simd => {
        let tolerance = f32x8::load_array(simd, tolerance);
        // The cells from each of 4×4 rows on. Equal lengths let one bounds check serve all.
        let length = cells.len() - 3 * (plane + row);
        let mut rows = [[&cells[..length]; 4]; 4];
        for nth in 0..16 {
            rows[nth / 4][nth % 4] = &cells[nth / 4 * plane + nth % 4 * row..][..length];
        }
        let mut found = [Cell::zeroed(); LANES];
        for at in vectors_of(window) {
            let origins = trace(simd, flow, start, at);
            for (lane, found) in found.iter_mut().enumerate() {
                origins.sample(simd, lane, &rows, tolerance).store_array(&mut found.0);
            }
            let mut vectors = [origins.inside; CHANNELS];
            for pair in 0..CHANNELS {
                vectors[pair] = load(simd, cast_slice(&found), pair * LANES);
            }
            let vectors = unzip(unzip(unzip(vectors)));
            for channel in 0..CHANNELS {
                if let (Some(plane), Some(&ambient)) = (planes.get_mut(channel), ambient.get(channel)) {
                    store((vectors[channel] - ambient) * origins.inside + ambient, plane, at);
                }
            }
        }
    });
}

/// Where sixteen cells' contents come from.
struct Origins<S: Simd> {
    /// Of the lowest of the 4×4×4 cells round each.
    index: [i32; LANES],
    fractions: [[f32; LANES]; 3],
    /// For each axis, Lagrange's weights of four cells.
    weights: [[[f32; LANES]; 4]; 3],
    /// How much comes from within the window.
    inside: f32x16<S>,
}

#[inline(always)]
fn trace<S: Simd>(simd: S, flow: Flow, start: usize, at: usize) -> Origins<S> {
    let Flow { velocity, seconds, floor } = flow;
    let (size, strides) = (velocity[0].window.size(), velocity[0].window.strides());
    let (here, zero) = (start + at, f32x16::splat(simd, 0.0));
    let lanes = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32)) + at as f32;
    let y = ((lanes + 0.5) / strides[1] as f32).floor();
    let position = [lanes - y * strides[1] as f32, y, zero + (start / strides[2]) as f32];
    let mut moved = [zero; 3];
    for axis in 0..3 {
        moved[axis] = velocity[axis].load(simd, here) * seconds;
    }
    // In a sharp shear the path's curve is no small correction, and is held back.
    let most = (moved[0].abs() + moved[1].abs() + moved[2].abs()) * 0.25;

    let mut index = i32x16::splat(simd, 0);
    let (mut fractions, mut weights) = ([[0.0; LANES]; 3], [[[0.0; LANES]; 4]; 3]);
    let mut outside = zero;
    for axis in 0..3 {
        let mut curve = zero;
        for along in 0..3 {
            curve += velocity[axis].slope(simd, here, strides[along]) * moved[along];
        }
        let origin = position[axis] - moved[axis] + (curve * (0.5 * seconds)).max(-most).min(most);
        let last = size[axis] as f32;
        outside = outside.max(origin - last);
        if axis != 1 || !floor {
            outside = outside.max(-origin + 1.0);
        }
        let origin = origin.max(1.0).min(last);
        let cell = origin.floor().min(last - 1.0);
        index += (cell - 1.0).to_int::<i32x16<S>>() * strides[axis] as i32;
        let t = origin - cell;
        let (inner, outer) = (t * (t - 1.0) * (1.0 / 6.0), (t + 1.0) * (t - 2.0) * 0.5);
        t.store_array(&mut fractions[axis]);
        (-inner * (t - 2.0)).store_array(&mut weights[axis][0]);
        (outer * (t - 1.0)).store_array(&mut weights[axis][1]);
        (-outer * t).store_array(&mut weights[axis][2]);
        (inner * (t + 1.0)).store_array(&mut weights[axis][3]);
    }
    Origins { index: index.to_array(), fractions, weights, inside: (-outside + 1.0).max(0.0) }
}

impl<S: Simd> Origins<S> {
    #[inline(always)]
    fn sample(
        &self,
        simd: S,
        lane: usize,
        rows: &[[&[Cell]; 4]; 4],
        tolerance: f32x8<S>,
    ) -> f32x8<S> {
        let at = self.index[lane] as u32 as usize;
        assert!(at + 4 <= rows[0][0].len());
        let (a, b) = (pair(simd, rows[1][1], at + 1), pair(simd, rows[1][2], at + 1));
        let (c, d) = (pair(simd, rows[2][1], at + 1), pair(simd, rows[2][2], at + 1));
        let (least, most) = (a.min(b).min(c.min(d)).split(), a.max(b).max(c.max(d)).split());
        let (least, most) = (least.0.min(least.1), most.0.max(most.1));
        if (most - least).simd_le(tolerance).all_true() {
            let [x, y, z] = &self.fractions;
            let near = (b - a).mul_add_precise(y[lane], a);
            let far = (d - c).mul_add_precise(y[lane], c);
            let (left, right) = (far - near).mul_add_precise(z[lane], near).split();
            return (right - left).mul_add_precise(x[lane], left);
        }
        let [x, y, z] = &self.weights;
        let mut sums = [f32x16::splat(simd, 0.0); 2];
        for slice in 0..4 {
            for half in 0..2 {
                let (rows, at) = (rows[slice], at + 2 * half);
                let mut sum = pair(simd, rows[0], at) * y[0][lane];
                for line in 1..4 {
                    sum = pair(simd, rows[line], at).mul_add_precise(y[line][lane], sum);
                }
                sums[half] = sum.mul_add_precise(z[slice][lane], sums[half]);
            }
        }
        let ((a, b), (c, d)) = (sums[0].split(), sums[1].split());
        let left = a.mul_add_precise(x[0][lane], b * x[1][lane]);
        let right = d.mul_add_precise(x[3][lane], c * x[2][lane]);
        (left + right).max(least).min(most)
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, cells: &[Cell], at: usize) -> f32x16<S> {
    let cells = &cells[at..at + 2];
    f32x8::load_array_ref(simd, &cells[0].0).combine(f32x8::load_array_ref(simd, &cells[1].0))
}

/// A perfect shuffle. Three turn eight fields of sixteen cells into sixteen cells of eight fields.
#[inline(always)]
fn zip<S: Simd>(vectors: [f32x16<S>; CHANNELS]) -> [f32x16<S>; CHANNELS] {
    let mut zipped = vectors;
    for at in 0..CHANNELS / 2 {
        (zipped[2 * at], zipped[2 * at + 1]) = vectors[at].interleave(vectors[at + CHANNELS / 2]);
    }
    zipped
}

#[inline(always)]
fn unzip<S: Simd>(vectors: [f32x16<S>; CHANNELS]) -> [f32x16<S>; CHANNELS] {
    let mut unzipped = vectors;
    for at in 0..CHANNELS / 2 {
        (unzipped[at], unzipped[at + CHANNELS / 2]) =
            vectors[2 * at].deinterleave(vectors[2 * at + 1]);
    }
    unzipped
}
