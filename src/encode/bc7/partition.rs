//! The 64 ways in which BC7 can split a block's texels in two, and which of them suit a block.

use fearless_simd::prelude::*;

use super::line::{Channel, Lanes};

/// A bit for each texel of the second subset.
#[rustfmt::skip]
pub const PARTITIONS: [u16; 64] = [
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800,
    0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE,
    0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC,
    0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660,
    0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718,
    0xCCF0, 0x0FCC, 0x7744, 0xEE22,
];

/// The texel of the second subset whose index is stored without its top bit.
#[rustfmt::skip]
pub const ANCHORS: [u8; 64] = [
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
    15, 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8, 8, 2, 2,
    15, 15, 6, 8, 2, 8, 15, 15, 2, 8, 2, 2, 2, 15, 15, 6,
    6, 2, 6, 8, 15, 15, 2, 2, 15, 15, 15, 15, 15, 2, 2, 15,
];

/// How many partitions are fitted.
const CANDIDATES: usize = 2;

/// The channels whose products make a covariance, the diagonal first.
const PAIRS: [[usize; 2]; 10] =
    [[0, 0], [1, 1], [2, 2], [3, 3], [0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

/// Sums over some texels: of each channel, then of each pair's product.
type Moments<S> = [Lanes<S>; 4 + PAIRS.len()];

/// The numbers of the partitions whose subsets lie closest to lines with so many bits of index.
#[inline(always)]
pub fn likeliest<S: Simd>(
    simd: S,
    channels: &[Channel<S>; 4],
    index_bits: u32,
) -> [Lanes<S>; CANDIDATES] {
    let zero = Lanes::splat(simd, 0.0);
    let (mut texels, mut whole): ([Moments<S>; 16], Moments<S>) = ([[zero; _]; _], [zero; _]);
    for (i, moments) in texels.iter_mut().enumerate() {
        // From the first texel, which keeps the sums small and exact.
        for c in 0..4 {
            moments[c] = channels[c][i] - channels[c][0];
        }
        for (at, [a, b]) in (4..).zip(PAIRS) {
            moments[at] = moments[a] * moments[b];
        }
        add(&mut whole, moments, 1.0);
    }
    let mut best = [(zero + f32::MAX, zero); CANDIDATES];
    for (number, members) in (0u8..).zip(PARTITIONS) {
        let (mut first, mut second, mut rest) = (whole, [zero; _], members);
        while rest != 0 {
            add(&mut second, &texels[rest.trailing_zeros() as usize], 1.0);
            rest &= rest - 1;
        }
        add(&mut first, &second, -1.0);
        let error = likely_error(&first, members.count_zeros(), index_bits)
            + likely_error(&second, members.count_ones(), index_bits);
        let mut entry = (error, zero + f32::from(number));
        for kept in &mut best {
            let wins = entry.0.simd_lt(kept.0);
            let loser = (kept.0.max(entry.0), wins.select(kept.1, entry.1));
            (*kept, entry) = ((kept.0.min(entry.0), wins.select(entry.1, kept.1)), loser);
        }
    }
    best.map(|(_, number)| number)
}

#[inline(always)]
fn add<S: Simd>(sums: &mut Moments<S>, more: &Moments<S>, sign: f32) {
    for (sum, &more) in sums.iter_mut().zip(more) {
        *sum += more * sign;
    }
}

/// The spread off the longest axis, and what steps along it lose. The covariance's Frobenius norm
/// stands in for its largest eigenvalue: they agree where a line fits.
#[inline(always)]
fn likely_error<S: Simd>(moments: &Moments<S>, count: u32, index_bits: u32) -> Lanes<S> {
    let (mut trace, mut squares) = (moments[0] * 0.0, moments[0] * 0.0);
    for (at, [a, b]) in (4..).zip(PAIRS) {
        let entry = moments[at] - moments[a] * moments[b] * (1.0 / count as f32);
        if a == b {
            trace += entry;
        }
        squares += entry * entry * if a == b { 1.0 } else { 2.0 };
    }
    trace - squares.sqrt() * (1.0 - 1.0 / (1 << (2 * index_bits)) as f32)
}
