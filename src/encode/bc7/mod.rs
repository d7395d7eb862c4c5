//! BC7 blocks for one mip level.
//!
//! Modes are tried in turn, sixteen blocks at a time, on the blocks that are not yet good enough.
//! The two modes with three subsets are left out: they gain little on soft pictures.

mod line;
mod mode;
mod partition;

use fearless_simd::prelude::*;
use rayon::prelude::*;

use self::line::{Channel, LANES, Lanes, Line};
use self::mode::{Mode, Split, StoredLine};
use self::partition::PARTITIONS;
use super::Pixels;
use crate::math::{Backend, with_simd};

const ALPHA: usize = 3;
/// Squared errors over a block's 64 values.
const ROUNDING: f32 = 8.0;
const HALF_A_LEVEL: f32 = 16.0;
const ONE_LEVEL: f32 = 64.0;

/// Each mode, the error above which it is tried, and whether only on opaque blocks or only on others.
const TRIALS: [(Mode, f32, Option<bool>); 11] = [
    (Mode::SIX, 0.0, None),
    (Mode::five(ALPHA), ROUNDING, Some(false)),
    (Mode::four(ALPHA, 3), ROUNDING, Some(false)),
    (Mode::four(ALPHA, 2), ROUNDING, Some(false)),
    (Mode::five(0), ONE_LEVEL, None),
    (Mode::five(2), ONE_LEVEL, None),
    (Mode::four(0, 2), ONE_LEVEL, None),
    (Mode::four(2, 2), ONE_LEVEL, None),
    (Mode::ONE, ROUNDING, Some(true)),
    (Mode::THREE, ROUNDING, Some(true)),
    (Mode::SEVEN, HALF_A_LEVEL, Some(false)),
];

type Texels = [[u8; 4]; 16];

struct Block {
    texels: Texels,
    is_opaque: bool,
    /// The best so far.
    bytes: [u8; 16],
    error: f32,
    /// How many times it stands in a row.
    repeats: usize,
}

/// Blocks that overhang the picture repeat its edge.
pub fn compress(pixels: Pixels<u8>) -> Vec<u8> {
    let Pixels { width, height, rgba } = pixels;
    let mut stored = vec![[0; 16]; width.div_ceil(4) * height.div_ceil(4)];
    stored.par_chunks_mut(width.div_ceil(4)).enumerate().for_each(|(row, stored)| {
        let mut blocks: Vec<Block> = Vec::new();
        for column in 0..stored.len() {
            let texels: Texels = std::array::from_fn(|i| {
                let (x, y) = (4 * column + i % 4, 4 * row + i / 4);
                rgba[y.min(height - 1) * width + x.min(width - 1)]
            });
            match blocks.last_mut() {
                Some(last) if last.texels == texels => last.repeats += 1,
                _ => blocks.push(Block::new(texels)),
            }
        }
        search(&mut blocks);
        let each = blocks.iter().flat_map(|it| std::iter::repeat_n(it.bytes, it.repeats));
        stored.iter_mut().zip(each).for_each(|(stored, bytes)| *stored = bytes);
    });
    stored.into_flattened()
}

impl Block {
    fn new(texels: Texels) -> Self {
        let is_opaque = texels.iter().all(|texel| texel[ALPHA] == 255);
        Self { texels, is_opaque, bytes: [0; 16], error: f32::INFINITY, repeats: 1 }
    }
}

fn search(blocks: &mut [Block]) {
    for (mode, good_enough, if_opaque) in TRIALS {
        let is_open = |block: &&mut Block| {
            block.error > good_enough && if_opaque.is_none_or(|it| it == block.is_opaque)
        };
        let mut open: Vec<_> = blocks.iter_mut().filter(is_open).collect();
        for blocks in open.chunks_mut(LANES) {
            with_simd!(Backend::current(), simd => try_mode(simd, mode, blocks));
        }
    }
}

#[inline(always)]
fn try_mode<S: Simd>(simd: S, mode: Mode, blocks: &mut [&mut Block]) {
    let zero = Lanes::splat(simd, 0.0);
    let (mut channels, all): ([Channel<S>; 4], _) = ([[zero; _]; _], [zero + 1.0; 16]);
    for i in 0..16 {
        let mut texels = [0; LANES];
        for (texel, block) in texels.iter_mut().zip(&*blocks) {
            *texel = i32::from_le_bytes(block.texels[i]);
        }
        for (c, channel) in channels.iter_mut().enumerate() {
            for (lane, texel) in channel[i].iter_mut().zip(texels) {
                *lane = (texel >> (8 * c) & 255) as f32;
            }
        }
    }
    match mode.split {
        Split::None => {
            keep_better(mode, zero, &[Line::fit(simd, &channels, &all, mode.line)], blocks)
        }
        Split::Channel(alone, own) => {
            channels.swap(alone, ALPHA);
            let color = Line::fit(simd, &channels[..ALPHA], &all, mode.line);
            keep_better(
                mode,
                zero,
                &[color, Line::fit(simd, &channels[ALPHA..], &all, own)],
                blocks,
            );
        }
        Split::Texels => {
            for numbers in partition::likeliest(simd, &channels, mode.line.index_bits) {
                let (mut subsets, members) = ([all; 2], numbers.map(|it| PARTITIONS[it as usize]));
                for i in 0..16 {
                    for (lane, members) in subsets[1][i].iter_mut().zip(members) {
                        *lane = f32::from(members >> i & 1);
                    }
                    subsets[0][i] = all[i] - subsets[1][i];
                }
                let fit =
                    |members| Line::fit(simd, &channels[..mode.line.channels], members, mode.line);
                keep_better(mode, numbers, &[fit(&subsets[0]), fit(&subsets[1])], blocks);
            }
        }
    }
}

#[inline(always)]
fn keep_better<S: Simd>(
    mode: Mode,
    partitions: Lanes<S>,
    lines: &[Line<S>],
    blocks: &mut [&mut Block],
) {
    for (lane, block) in blocks.iter_mut().enumerate() {
        let error = lines.iter().map(|line| line.error[lane]).sum();
        if error < block.error {
            let mut stored = [StoredLine::default(); 2];
            for (stored, line) in stored.iter_mut().zip(lines) {
                let values = stored.ends.as_flattened_mut().iter_mut().chain(&mut stored.indices);
                for (value, lanes) in
                    values.zip(line.ends.as_flattened().iter().chain(&line.indices))
                {
                    *value = lanes[lane] as u8;
                }
            }
            (block.bytes, block.error) = (mode.block(partitions[lane] as usize, stored), error);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use block_compression::decode::decode_block_bc7;

    use super::*;

    /// Two noisy colours, split as each partition splits them.
    fn two_colours() -> Vec<Block> {
        let mut random = blake3::Hasher::new().finalize_xof();
        let block = |nth: usize| {
            let (mut colors, mut noise) = ([[0; 4]; 2], [[0; 4]; 16]);
            random.fill(colors.as_flattened_mut());
            random.fill(noise.as_flattened_mut());
            Block::new(std::array::from_fn(|i| {
                let color = colors[usize::from(PARTITIONS[nth % 64] >> i & 1)];
                let [r, g, b, a] = [0, 1, 2, 3].map(|c| color[c].saturating_add(noise[i][c] % 8));
                [r, g, b, if nth < 192 { 255 } else { a }]
            }))
        };
        (0..256).map(block).collect()
    }

    #[test]
    fn every_mode_and_partition_decodes_with_the_error_that_was_counted() {
        let mut partitions = BTreeSet::new();
        for (mode, _, if_opaque) in TRIALS {
            let mut results = BTreeSet::new();
            for backend in Backend::available() {
                let mut blocks = two_colours();
                blocks.retain(|block| if_opaque.is_none_or(|it| it == block.is_opaque));
                for blocks in blocks.iter_mut().collect::<Vec<_>>().chunks_mut(LANES) {
                    with_simd!(backend, simd => try_mode(simd, mode, blocks));
                }
                for Block { texels, bytes, error, .. } in &blocks {
                    let mut decoded = [0; 64];
                    decode_block_bc7(bytes, &mut decoded, 16);
                    let misses = decoded.iter().zip(texels.as_flattened());
                    let misses = misses.map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2));
                    assert_eq!(misses.sum::<u32>() as f32, *error, "mode {}", mode.number);
                    partitions.extend((mode.number == 1).then_some(bytes[0] >> 2));
                }
                results.insert(blocks.iter().map(|block| block.bytes).collect::<Vec<_>>());
            }
            assert_eq!(results.len(), 1, "the back ends differ");
        }
        assert_eq!(partitions.len(), PARTITIONS.len());
    }
}
