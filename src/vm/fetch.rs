//! Which texels a fetch reads, and the fetch outside native code: sixteen lanes at a time, by
//! plain loads and a transpose.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};

use super::layout::Slot;
use super::live::{Live, QUAD_LANES};
use crate::ir::{self, Id, Kernel, Word, index_in};
use crate::math::{Backend, with_simd};
use crate::picture::{Decoded, Entries, Texels};

/// A texture of at most this many texels may have two views of one channel for one fetch.
const FEW_TEXELS: u32 = 1 << 17;

/// The texels that a fetch reads.
#[derive(Clone, PartialEq)]
pub struct View {
    pub texture: String,
    pub only_channel: Option<usize>,
    pub decoded: Option<Decoded>,
}

/// An [`ir::Fetch`] with its channels, on values or on their slots.
#[derive(Clone, Copy)]
pub struct Fetch<T> {
    /// An index among the schedule's views.
    pub view: u32,
    pub index: T,
    /// With none it gives a texel's own bits, whatever its neighbours hold.
    pub weights: Option<[T; 2]>,
    pub to: [Option<T>; 4],
}

impl Fetch<Id> {
    /// Those that fill `to`. Texels made for one channel blend faster, which pays for up to two
    /// channels unless the texels are new in each frame.
    pub fn plan(
        kernel: &Kernel,
        fetch: &ir::Fetch,
        to: [Option<Id>; 4],
        views: &mut Vec<View>,
    ) -> Vec<Self> {
        let (name, texture) = &kernel.textures[fetch.texture as usize];
        let blends = fetch.weights.iter().any(|&weight| kernel.constant(weight) != Some(Word(0)));
        let decoded = texture.layout.decoded();
        let mut through = |only_channel: Option<usize>| {
            let view = View { texture: name.clone(), only_channel, decoded };
            Self {
                view: index_in(views, |known| *known == view, || view.clone()),
                index: fetch.index,
                weights: blends.then_some(fetch.weights),
                to: [0, 1, 2, 3]
                    .map(|at| to[at].filter(|_| only_channel.is_none_or(|it| it == at))),
            }
        };
        let wanted = (0..4).filter(|&channel| to[channel].is_some());
        let most_apart = if decoded.is_some_and(|it| it.len <= FEW_TEXELS) { 2 } else { 1 };
        if blends && !texture.animated && wanted.clone().count() <= most_apart {
            wanted.map(Some).map(through).collect()
        } else {
            vec![through(None)]
        }
    }
}

impl<T: Copy> Fetch<T> {
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Fetch<U> {
        let Self { view, index, weights, to } = self;
        let (weights, to) = (weights.map(|it| it.map(&change)), to.map(|it| it.map(&change)));
        Fetch { view, index: change(index), weights, to }
    }

    pub fn operands(&self) -> impl Iterator<Item = T> {
        self.weights.into_iter().flatten().chain([self.index])
    }

    pub fn results(&self) -> impl Iterator<Item = T> {
        self.to.into_iter().flatten()
    }
}

impl Fetch<Slot> {
    /// `texels` are those of its view.
    pub fn run(&self, backend: Backend, memory: &mut [Word], live: Live, texels: &Texels) {
        let Some(first) = self.results().next() else { return };
        let live = first.needs(live);
        match (self.weights, texels.only_channel) {
            (Some(weights), Some(_)) => with_simd!(backend, simd => {
                self.batches(simd, memory, live, texels, #[inline(always)] |batch, memory, texels| {
                    let [left, right, next_left, next_right] = entries(simd, texels);
                    let across = f32x16::load_array(simd, batch.read(memory, weights[0]));
                    let up = f32x16::load_array(simd, batch.read(memory, weights[1]));
                    let blend = lerp(lerp(left, next_left, up), lerp(right, next_right, up), across);
                    batch.write(memory, first, blend);
                })
            }),
            (Some(weights), None) => with_simd!(backend, simd => {
                self.batches(simd, memory, live, texels, #[inline(always)] |batch, memory, texels| {
                    let across = f32x16::load_array(simd, batch.read(memory, weights[0]));
                    let channels = blended(simd, texels, across, &batch.read(memory, weights[1]));
                    batch.write_all(memory, &self.to, channels);
                })
            }),
            (None, _) => with_simd!(backend, simd => {
                self.batches(simd, memory, live, texels, #[inline(always)] |batch, memory, texels| {
                    batch.write_all(memory, &self.to, entries(simd, texels));
                })
            }),
        }
    }

    #[inline(always)]
    fn batches<S: Simd>(
        &self,
        simd: S,
        memory: &mut [Word],
        live: Live,
        texels: &Texels,
        read: impl Fn(&Batch<S>, &mut [Word], &Entries),
    ) {
        let (mut vectors, mut spare) = (live.groups(S::f32s::LEN), None);
        while let Some(batch) = Batch::take(simd, &mut vectors) {
            let indices = bytemuck::cast(batch.read(memory, self.index));
            read(&batch, memory, &texels.entries(&indices, &mut spare));
        }
    }
}

/// Sixteen lanes of live vectors, by the first lane of each. The others' indices may be anything.
struct Batch<S>(S, [usize; 16 / QUAD_LANES]);

impl<S: Simd> Batch<S> {
    #[inline(always)]
    fn take(simd: S, vectors: &mut impl Iterator<Item = usize>) -> Option<Self> {
        let mut starts = [vectors.next()?; _];
        for at in 1..16 / S::f32s::LEN {
            starts[at] = vectors.next().unwrap_or(starts[0]);
        }
        Some(Self(simd, starts))
    }

    #[inline(always)]
    fn read(&self, memory: &[Word], slot: Slot) -> [f32; 16] {
        let (mut words, lanes) = ([Word(0); 16], S::f32s::LEN);
        for at in 0..16 / lanes {
            slot.read(memory, self.1[at], &mut words[at * lanes..][..lanes]);
        }
        bytemuck::cast(words)
    }

    #[inline(always)]
    fn write(&self, memory: &mut [Word], slot: Slot, values: f32x16<S>) {
        let (words, lanes): ([Word; 16], _) = (bytemuck::cast(values.to_array()), S::f32s::LEN);
        for at in 0..16 / lanes {
            slot.write(memory, self.1[at], &words[at * lanes..][..lanes]);
        }
    }

    #[inline(always)]
    fn write_all(&self, memory: &mut [Word], slots: &[Option<Slot>; 4], values: [f32x16<S>; 4]) {
        for channel in 0..4 {
            if let Some(slot) = slots[channel] {
                self.write(memory, slot, values[channel]);
            }
        }
    }
}

#[inline(always)]
fn lerp<S: Simd>(from: f32x16<S>, to: f32x16<S>, fraction: f32x16<S>) -> f32x16<S> {
    (to - from).mul_add_precise(fraction, from)
}

/// From four vectors of four texels each, a vector for each of a texel's floats.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    let ((even_ab, odd_ab), (even_cd, odd_cd)) = (a.deinterleave(b), c.deinterleave(d));
    let ((first, third), (second, fourth)) =
        (even_ab.deinterleave(even_cd), odd_ab.deinterleave(odd_cd));
    [first, second, third, fourth]
}

/// Each lane's entry, as a vector for each of its floats.
#[inline(always)]
fn entries<S: Simd>(simd: S, Entries { entries, indices, .. }: &Entries) -> [f32x16<S>; 4] {
    let mut groups = [f32x16::splat(simd, 0.0); 4];
    for (group, index) in groups.iter_mut().zip(indices.as_chunks::<4>().0) {
        let mut loaded = [f32x4::splat(simd, 0.0); 4];
        for lane in 0..4 {
            loaded[lane] = f32x4::load_array_ref(simd, &entries[index[lane] as usize]);
        }
        *group = loaded[0].combine(loaded[1]).combine(loaded[2].combine(loaded[3]));
    }
    transpose(groups)
}

/// All four channels of the 2×2 texels from each lane's entry.
#[inline(always)]
fn blended<S: Simd>(
    simd: S,
    &Entries { entries: texels, stride, indices: ref index }: &Entries,
    across: f32x16<S>,
    up: &[f32; 16],
) -> [f32x16<S>; 4] {
    // Two views of equal length, so that one bounds check covers both rows.
    let next_row = &texels[stride..];
    let rows = [&texels[..next_row.len()], next_row];
    // Each holds two lanes' left and right texels, blended between the rows.
    let mut pairs = [across; 8];
    for pair in 0..8 {
        let (a, b) = (index[2 * pair] as usize, index[2 * pair + 1] as usize);
        let mut loaded = [across; 2];
        for row in 0..2 {
            let (a, b) = (rows[row][a..a + 2].as_flattened(), rows[row][b..b + 2].as_flattened());
            loaded[row] = f32x8::from_slice(simd, a).combine(f32x8::from_slice(simd, b));
        }
        let up = f32x8::splat(simd, up[2 * pair]).combine(f32x8::splat(simd, up[2 * pair + 1]));
        pairs[pair] = lerp(loaded[0], loaded[1], up);
    }
    let low = transpose([pairs[0], pairs[1], pairs[2], pairs[3]]);
    let high = transpose([pairs[4], pairs[5], pairs[6], pairs[7]]);
    let mut channels = [across; 4];
    for channel in 0..4 {
        let (left, right) = low[channel].deinterleave(high[channel]);
        channels[channel] = lerp(left, right, across);
    }
    channels
}
