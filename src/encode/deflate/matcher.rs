//! Finds the repeats that are worth their bits.
//!
//! Each pixel has two candidates: the last place with the same two pixels, which is near and so
//! cheap to name, and the last with the same five, which is long. Failing those, it may repeat its
//! neighbour.

use super::symbols::{FARTHEST_MATCH, LONGEST_MATCH, Symbols};
use crate::math::vectorized;

const SLOT_BITS: u32 = 15;
/// In quarter bits, like every cost here: a match's two codes, without the distance's extra bits.
const MATCH_COST: i32 = 36;
/// What a pixel must cost as literals, to be worth copying from the one before.
const LONE_PIXEL_COST: i32 = 46;

pub fn symbols(rows: &[u8], row_bytes: usize, zero: u8) -> Symbols {
    let mut costs = LITERAL_COSTS;
    costs.rotate_right(zero.into());
    let mut symbols = Symbols::for_input(rows.len());
    let mut candidates = Candidates::new(row_bytes / 4);
    let mut done = 0;
    vectorized(
        #[inline(always)]
        || {
            for end in (row_bytes..=rows.len()).step_by(row_bytes) {
                let start = end - row_bytes / 4 * 4;
                candidates.find(rows, start);
                done = take_matches(rows, start, &candidates, &costs, done, &mut symbols);
            }
        },
    );
    symbols.literals(rows, done..rows.len());
    symbols.end();
    symbols
}

/// What is known of each pixel in one row.
struct Candidates {
    /// The last position of each hash, modulo 65536. A stale entry only fails to match.
    last: Box<[[u16; 1 << SLOT_BITS]; 2]>,
    pixels: Vec<u32>,
    /// Hashes at first, then distances.
    near: Vec<u16>,
    long: Vec<u16>,
}

impl Candidates {
    fn new(width: usize) -> Self {
        let last = bytemuck::zeroed_box();
        Self { last, pixels: vec![0; width + 4], near: vec![0; width], long: vec![0; width] }
    }

    #[inline(always)]
    fn find(&mut self, rows: &[u8], start: usize) {
        let width = self.near.len();
        for (pixel, bytes) in self.pixels[..width].iter_mut().zip(rows[start..].as_chunks().0) {
            *pixel = u32::from_le_bytes(*bytes);
        }
        let (near, long) = (&mut self.near[..width], &mut self.long[..width]);
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|ahead| &self.pixels[ahead..][..width]);
        let mix = |hash: u32, pixel: u32| (hash.rotate_left(13) ^ pixel).wrapping_mul(0x9E37_79B1);
        for x in 0..width {
            let two = mix(mix(0, a[x]), b[x]);
            let five = mix(mix(mix(two, c[x]), d[x]), e[x]);
            [near[x], long[x]] = [two, five].map(|hash| (hash >> (32 - SLOT_BITS)) as u16);
        }
        let mut here = start as u16;
        for (near, long) in near.iter_mut().zip(long) {
            for (entry, last) in [near, long].into_iter().zip(&mut *self.last) {
                let slot = &mut last[usize::from(*entry) % (1 << SLOT_BITS)];
                *entry = here.wrapping_sub(std::mem::replace(slot, here));
            }
            here = here.wrapping_add(4);
        }
    }
}

/// Adds the matches that begin in one row, and returns where the last one ends.
#[inline(always)]
fn take_matches(
    rows: &[u8],
    start: usize,
    candidates: &Candidates,
    costs: &[u8; 256],
    mut done: usize,
    symbols: &mut Symbols,
) -> usize {
    let mut x = done.saturating_sub(start).div_ceil(4);
    while x < candidates.near.len() {
        let at = start + 4 * x;
        let Some(pair) = rows[at..].first_chunk::<8>() else { break };
        let reach = at.min(FARTHEST_MATCH);
        let in_reach = |distance: usize| distance.wrapping_sub(1) < reach;
        let (near, long) = (usize::from(candidates.near[x]), usize::from(candidates.long[x]));
        let (gain, length, distance) =
            if in_reach(near) && rows[at - near..].first_chunk() == Some(pair) {
                let by_near = weigh(rows, at, near, costs);
                let by_long = weigh(rows, at, if in_reach(long) { long } else { near }, costs);
                if by_long.0 > by_near.0 { by_long } else { by_near }
            } else if in_reach(4) && rows[at - 4..at] == pair[..4] {
                (literal_cost(&pair[..4], costs) - LONE_PIXEL_COST, 4, 4)
            } else {
                (0, 0, 0)
            };
        if gain <= 0 || length < 4 {
            x += 1;
            continue;
        }
        let room = (at - done).min(at - distance);
        let before = if at >= distance + 4 {
            let word = |end: usize| {
                u32::from_le_bytes([rows[end - 4], rows[end - 3], rows[end - 2], rows[end - 1]])
            };
            room.min((word(at) ^ word(at - distance)).leading_zeros() as usize / 8)
        } else {
            0
        };
        symbols.literals(rows, done..at - before);
        let length = (before + length).min(LONGEST_MATCH);
        symbols.repeat(length, distance);
        done = at - before + length;
        x = (done - start).div_ceil(4);
    }
    done
}

/// What a match would save, its length and its distance. Its first two pixels stand for the rest.
#[inline(always)]
fn weigh(rows: &[u8], at: usize, distance: usize, costs: &[u8; 256]) -> (i32, usize, usize) {
    let pair = literal_cost(&rows[at..at + 8], costs);
    let length = common_length(&rows[at..], &rows[at - distance..]);
    let literals = pair + (length as i32 - 8) * (pair / 16 + 3);
    (literals - MATCH_COST - 4 * (distance.ilog2() as i32 - 1), length, distance)
}

#[inline(always)]
fn literal_cost(bytes: &[u8], costs: &[u8; 256]) -> i32 {
    bytes.iter().map(|&byte| i32::from(costs[usize::from(byte)])).sum()
}

/// What a residual is likely to cost as a literal.
const LITERAL_COSTS: [u8; 256] = {
    let mut costs = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let size = (byte as u8 as i8).unsigned_abs();
        costs[byte] = if size == 0 { 5 } else { 12 + 5 * size.ilog2() as u8 };
        byte += 1;
    }
    costs
};

/// How many bytes two slices start with in common, up to the longest match.
#[inline(always)]
fn common_length(ahead: &[u8], earlier: &[u8]) -> usize {
    let mut length = 0;
    while let (Some(a), Some(b)) = (ahead[length..].first_chunk(), earlier[length..].first_chunk())
    {
        let difference = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
        length += difference.trailing_zeros() as usize / 8;
        if difference != 0 || length >= LONGEST_MATCH {
            break;
        }
    }
    length.min(LONGEST_MATCH)
}
