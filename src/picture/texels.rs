//! A texture in the form that a kernel fetches from.
//!
//! Large levels stay at their stored depth, and each fetch decodes the texels that it blends. Small
//! ones are also decoded ahead, which is faster. The same code decodes both, so they give the same
//! bits.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::format::{Sample, texel_decoder, with_format};
use super::levels::Levels;
use super::{Format, Texel};

/// How many reads are made together.
const LANES: usize = 16;

pub struct Texels {
    top: Arc<Levels>,
    mips: Option<Arc<Levels>>,
    srgb: bool,
    pub only_channel: Option<usize>,
    first_small: u32,
    /// Of the large levels, and of the small.
    strides: [usize; 2],
    /// `None` where `top` already holds just that.
    small: Option<Vec<Texel>>,
}

/// What some reads blend. Each entry is an RGBA texel. Where one channel alone is wanted, it is
/// instead that channel of the 2×2 texels from there, so that a read is a single load.
pub struct Entries<'a> {
    pub entries: &'a [Texel],
    pub stride: usize,
    pub indices: [u32; LANES],
}

impl Texels {
    pub(super) fn new(
        top: Arc<Levels>,
        mips: Option<Arc<Levels>>,
        srgb: bool,
        only_channel: Option<usize>,
    ) -> Self {
        let layout = mips.as_ref().unwrap_or(&top).layout;
        let strides = [layout, layout.small().unwrap_or(layout)].map(|part| part.stride() as usize);
        let first = layout.first_small() as usize;
        let is_decoded = top.format == Format::RGBA_FLOAT && !srgb && only_channel.is_none();
        if is_decoded && top.indices.end as u64 == layout.len() {
            return Self { top, mips, srgb, only_channel, first_small: 0, strides, small: None };
        }
        let mut small = vec![[0.0; 4]; layout.len() as usize - first];
        for levels in [&top].into_iter().chain(&mips).filter(|levels| levels.indices.end > first) {
            let start = levels.indices.start.max(first);
            levels.read(start, srgb, &mut small[start - first..levels.indices.end - first]);
        }
        if let (Some(channel), [_, stride]) = (only_channel, strides) {
            for at in 0..small.len().saturating_sub(stride + 1) {
                small[at] = [0, 1, stride, stride + 1].map(|step| small[at + step][channel]);
            }
        }
        Self {
            top,
            mips,
            srgb,
            only_channel,
            first_small: first as u32,
            strides,
            small: Some(small),
        }
    }

    /// `indices` are the layout's. `spare` is room for what must be decoded now.
    #[inline(always)]
    pub fn entries<'a>(
        &'a self,
        indices: &[u32; LANES],
        spare: &'a mut Option<[[Texel; 4]; LANES]>,
    ) -> Entries<'a> {
        let first = self.first_small;
        if first == 0 || indices.iter().fold(true, |all, &index| all & (index >= first)) {
            let mut indices = *indices;
            indices.iter_mut().for_each(|index| *index -= first);
            return Entries { entries: self.decoded(), stride: self.strides[1], indices };
        }
        let spare = spare.get_or_insert_default();
        self.decode(indices, spare);
        let indices = std::array::from_fn(|lane| 4 * lane as u32);
        Entries { entries: spare.as_flattened(), stride: 2, indices }
    }

    /// The entries of the levels that are decoded ahead.
    #[inline(always)]
    pub fn decoded(&self) -> &[Texel] {
        self.small.as_deref().unwrap_or_else(|| cast_slice(&self.top.words))
    }

    /// Beyond the stored levels, which are shared.
    pub(super) fn decoded_bytes(&self) -> usize {
        self.small.as_deref().map_or(0, size_of_val)
    }

    /// For each index, two entries from its row and two from the next.
    #[inline(never)]
    fn decode(&self, indices: &[u32; LANES], entries: &mut [[Texel; 4]; LANES]) {
        with_format!(self.top.format, <T, N> => self.decode_as::<T, N>(indices, entries));
    }

    fn decode_as<T: Sample, const N: usize>(
        &self,
        indices: &[u32; LANES],
        entries: &mut [[Texel; 4]; LANES],
    ) {
        let first_mip = self.top.indices.end;
        let [top, mips] = [&self.top, self.mips.as_ref().unwrap_or(&self.top)]
            .map(|levels| cast_slice::<_, T>(&levels.words).as_chunks::<N>().0);
        let quad = |index: u32| {
            let (index, stride) =
                (index as usize, self.strides[usize::from(index >= self.first_small)]);
            let (texels, at) = index.checked_sub(first_mip).map_or((top, index), |at| (mips, at));
            let (row, next) = (&texels[at..][..2], &texels[at + stride..][..2]);
            [&row[0], &row[1], &next[0], &next[1]]
        };
        T::decoding(
            #[inline(always)]
            || {
                let Some(channel) = self.only_channel else {
                    let decode = texel_decoder::<T, N>(self.srgb);
                    for (entries, &index) in entries.iter_mut().zip(indices) {
                        for (entry, &stored) in entries.iter_mut().zip(quad(index)) {
                            *entry = decode(stored);
                        }
                    }
                    return;
                };
                let (decode, sample) = (T::decoder(self.srgb && channel < 3), channel.min(N - 1));
                for (entries, &index) in entries.iter_mut().zip(indices) {
                    for (value, stored) in entries[0].iter_mut().zip(quad(index)) {
                        *value = decode(stored[sample]);
                    }
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::mipmaps::mipmaps;
    use super::super::{Depth, Layout, MipStyle, Shape};
    use super::*;

    /// What reads get at a few places of each level, one level at a time and then all together.
    fn reads(format: Format, srgb: bool, only_channel: Option<usize>, large: u32) -> Vec<Texel> {
        let noise: Vec<f32> = (0..7 * 5 * 3 * 4).map(|at| (at * at % 251) as f32 / 250.0).collect();
        let layout = Layout::new(Shape::Volume, [7, 5], 3);
        let top = Levels::top(layout, format, |z, y| {
            (Format::RGBA_FLOAT, cast_slice(&noise[28 * (5 * z + y) as usize..][..28]))
        });
        let layout = layout.with_mipmaps().with_large_levels(large);
        let mips = mipmaps(&top, layout, srgb, MipStyle::default());
        let texels = Texels::new(top.into(), Some(mips.into()), srgb, only_channel);
        let (mut found, mut spare) = (Vec::new(), None);
        for levels in [[0; 3], [1; 3], [2; 3], [0, 1, 2]] {
            let indices = std::array::from_fn(|lane| {
                let (level, spot) =
                    (levels[lane % 3], [lane % 2, lane / 8].map(|at| at as i32 - 1));
                layout.at(layout.level_slices(level) - 1, level, spot) as u32
            });
            let Entries { entries, stride, indices } = texels.entries(&indices, &mut spare);
            let steps = if only_channel.is_some() { &[0][..] } else { &[0, 1, stride, stride + 1] };
            for index in indices {
                found.extend(steps.iter().map(|step| entries[index as usize + step]));
            }
        }
        found
    }

    #[test]
    fn every_format_gives_the_same_bits_decoded_ahead_or_at_the_fetch() {
        for depth in [Depth::Byte, Depth::Short, Depth::Float] {
            for case in 0..8 {
                let [has_color, has_alpha, srgb] = [1, 2, 4].map(|bit| case & bit != 0);
                let format = Format { depth, has_color, has_alpha };
                for channel in [None, Some(0), has_color.then_some(2), has_alpha.then_some(3)] {
                    let [ahead, others @ ..] =
                        [0, 1, 2, 3].map(|large| reads(format, srgb, channel, large));
                    assert!(others.iter().all(|found| *found == ahead), "{format:?} {channel:?}");
                }
            }
        }
    }
}
