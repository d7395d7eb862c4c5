//! For each pixel, the earlier place that is most worth copying from.
//!
//! A table for each span of 1, 2, 4 … 32 pixels holds where each such run of pixels was last seen.
//! A short span's place is near, and so cheap to name, while a long one saves more. An entry has
//! enough of its hash to be trusted, so the choice reads no pixels and takes no branches.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i8x64, i32x16, u8x16, u8x64, u32x16};

use super::symbols::FARTHEST_MATCH;

/// Pixels at a time, one for each bit of [`Candidates::worthwhile`].
pub const BATCH: usize = 64;
const LANES: usize = 16;
const SPANS: usize = 6;
const LONGEST_SPAN: usize = 1 << (SPANS - 1);
const SEEN: usize = BATCH + LONGEST_SPAN;
const SLOT_BITS: u32 = 14;
/// The bits of an entry that its hash decides. A strip's positions fit under them.
const TAG: u32 = u32::MAX << 19;
/// A batch with no more repeats of one span than this is not searched for longer ones.
const FEW_REPEATS: u32 = 8;

/// In quarter bits, like every cost here: a match's two codes, without the distance's extra bits.
const MATCH_COST: i32 = 33;
/// What a residual of each size is likely to cost as a literal. Larger ones count as the last.
const LITERAL_COSTS: [u8; 16] = [5, 12, 17, 18, 21, 22, 23, 24, 26, 27, 28, 28, 29, 29, 30, 34];

pub struct Candidates {
    /// A tag plus a position.
    last_seen: Box<[[i32; 1 << SLOT_BITS]; SPANS]>,
    zero: u8,
    /// Of the span that begins at each pixel. The padding stays zero.
    hashes: [u32; SEEN + LONGEST_SPAN / 2],
    costs: [i32; SEEN + LONGEST_SPAN / 2],
    gains: [i32; BATCH],
    pub distances: [i32; BATCH],
    /// The pixels whose distances gain something.
    pub worthwhile: u64,
}

impl Candidates {
    /// `zero` is the byte for a value that was predicted exactly.
    pub fn new(zero: u8) -> Self {
        Self {
            last_seen: bytemuck::zeroed_box(),
            zero,
            hashes: [0; _],
            costs: [0; _],
            gains: [0; _],
            distances: [0; _],
            worthwhile: 0,
        }
    }

    /// Looks at the batch that begins at `start`, in the row that `rows` ends with.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, rows: &[u8], start: usize) {
        let ahead = &rows[start..rows.len().min(start + 4 * SEEN)];
        let count = BATCH.min(ahead.len() / 4);
        let in_row = u64::MAX >> (BATCH - count);
        if ahead[4..] == ahead[..ahead.len() - 4] {
            let period = if ahead[1..4] == ahead[..3] { 1 } else { 4 };
            (self.distances, self.worthwhile) = ([period; _], in_row);
            return;
        }
        match ahead.first_chunk() {
            Some(pixels) => self.begin(simd, pixels),
            None => {
                let mut padded = [0; _];
                padded[..ahead.len()].copy_from_slice(ahead);
                self.begin(simd, &padded);
            }
        }
        for doublings in 0..SPANS {
            if self.weigh(simd, doublings, start, count) <= FEW_REPEATS || doublings + 1 == SPANS {
                break;
            }
            self.double(simd, 1 << doublings);
        }
        self.worthwhile &= in_row;
    }

    /// Makes the spans single pixels.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, pixels: &[u8; 4 * SEEN]) {
        let table = u8x64::block_splat(u8x16::from_slice(simd, &LITERAL_COSTS));
        for x in (0..SEEN).step_by(LANES) {
            let bytes = u8x64::from_slice(simd, &pixels[4 * x..][..4 * LANES]);
            let hash = mix(u32x16::splat(simd, 1), bytes.bitcast());
            hash.store_slice(&mut self.hashes[x..][..LANES]);
            let sizes: u8x64<S> = (bytes - self.zero).bitcast::<i8x64<S>>().abs().bitcast();
            let costs: u32x16<S> = table.swizzle_dyn_within_blocks(sizes.min(15)).bitcast();
            // The product's top byte is the sum of all four.
            let sum: i32x16<S> = ((costs * 0x0101_0101) >> 24).bitcast();
            sum.store_slice(&mut self.costs[x..][..LANES]);
        }
        (self.gains, self.worthwhile) = ([0; _], 0);
    }

    /// Joins each span to the one that follows it.
    #[inline(always)]
    fn double<S: Simd>(&mut self, simd: S, span: usize) {
        for x in (0..SEEN).step_by(LANES) {
            let hashes = |x: usize| u32x16::from_slice(simd, &self.hashes[x..][..LANES]);
            mix(hashes(x), hashes(x + span)).store_slice(&mut self.hashes[x..][..LANES]);
            let cost = lanes(simd, &self.costs, x) + lanes(simd, &self.costs, x + span);
            cost.store_slice(&mut self.costs[x..][..LANES]);
        }
    }

    /// Notes the first `count` spans, keeps each repeat that gains most so far, and counts them all.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, doublings: usize, start: usize, count: usize) -> u32 {
        let (mut entries, mut earlier) = ([0; BATCH], [0; BATCH]);
        for x in (0..BATCH).step_by(LANES) {
            let hash = u32x16::from_slice(simd, &self.hashes[x..][..LANES]);
            let position = u32x16::from_fn(simd, |lane| 4 * lane as u32) + (start + 4 * x) as u32;
            let entry: i32x16<S> = (((hash ^ hash << SLOT_BITS) & TAG) + position).bitcast();
            entry.store_slice(&mut entries[x..][..LANES]);
        }
        let table = &mut self.last_seen[doublings];
        for ((earlier, entry), hash) in earlier.iter_mut().zip(entries).zip(&self.hashes[..count]) {
            *earlier = std::mem::replace(&mut table[(hash >> (32 - SLOT_BITS)) as usize], entry);
        }

        let mut repeats = 0;
        for x in (0..BATCH).step_by(LANES) {
            let load = |values: &[i32], x: usize| lanes(simd, values, x);
            // Another tag puts an entry far out of reach.
            let distance = load(&entries, x) - load(&earlier, x);
            let is_repeat = distance.simd_gt(0) & distance.simd_le(FARTHEST_MATCH as i32);
            let extra_bits = (distance.to_float::<f32x16<S>>().bitcast::<i32x16<S>>() >> 23) - 128;
            // A match goes on for a quarter of the next span, on average.
            let literals = load(&self.costs, x) + (load(&self.costs, x + (1 << doublings)) >> 2);
            let gain = literals - MATCH_COST - (extra_bits << 2);
            let is_best = is_repeat & gain.simd_gt(load(&self.gains, x));
            is_best.select(gain, load(&self.gains, x)).store_slice(&mut self.gains[x..][..LANES]);
            is_best
                .select(distance, load(&self.distances, x))
                .store_slice(&mut self.distances[x..][..LANES]);
            self.worthwhile |= is_best.to_bitmask() << x;
            repeats += is_repeat.to_bitmask().count_ones();
        }
        repeats
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, values: &[i32], first: usize) -> i32x16<S> {
    i32x16::from_slice(simd, &values[first..][..LANES])
}

#[inline(always)]
fn mix<S: Simd>(first: u32x16<S>, second: u32x16<S>) -> u32x16<S> {
    ((first << 13 | first >> 19) ^ second) * 0x9E37_79B1
}
