//! Follows the pixels' candidates as far as they go, and leaves literals between them.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::candidates::{BATCH, Candidates};
use super::symbols::{LONGEST_MATCH, Symbols};
use crate::math::{Backend, with_simd};

/// In bytes. A shorter match is not worth a second look.
const TWO_PIXELS: usize = 8;
/// How many bytes further the next pixel's match must go, to be worth a pixel of literals.
const WORTH_A_WAIT: usize = 20;

pub fn symbols(rows: &[u8], row_bytes: usize, zero: u8) -> Symbols {
    let (mut symbols, mut candidates) = (Symbols::for_input(rows.len()), Candidates::new(zero));
    let mut done = 0;
    with_simd!(Backend::current(), simd => {
        for end in (row_bytes..=rows.len()).step_by(row_bytes) {
            for start in (end - row_bytes / 4 * 4..end).step_by(4 * BATCH) {
                candidates.find(simd, &rows[..end], start);
                done = take_matches(simd, rows, start, &candidates, done, &mut symbols);
            }
        }
    });
    symbols.literals(rows, done..rows.len());
    symbols.end();
    symbols
}

/// Adds the matches that begin in one batch, and returns where the last one ends.
#[inline(always)]
fn take_matches<S: Simd>(
    simd: S,
    rows: &[u8],
    start: usize,
    candidates: &Candidates,
    mut done: usize,
    symbols: &mut Symbols,
) -> usize {
    let mut left = candidates.worthwhile;
    loop {
        left &= u64::MAX.unbounded_shl((done.saturating_sub(start) / 4) as u32);
        if left == 0 {
            return done;
        }
        let x = left.trailing_zeros() as usize;
        left &= left - 1;
        let pixel = start + 4 * x;
        let at = pixel.max(done);
        let mut distance = candidates.distances[x] as usize;
        let mut length = match_length(simd, rows, at, distance);
        // The nearest span of a run of one byte is often where an earlier run ended.
        if length >= TWO_PIXELS
            && let run = match_length(simd, rows, at, 1)
            && run >= length
        {
            (length, distance) = (run, 1);
        }
        // The last match may end within this pixel, whose gain then counted bytes that are done.
        let (shortest, margin) = if at > pixel { (6, 0) } else { (4, WORTH_A_WAIT) };
        if length < shortest {
            continue;
        }
        if (at > pixel || length >= TWO_PIXELS) && left >> x & 2 != 0 {
            let next = match_length(simd, rows, pixel + 4, candidates.distances[x + 1] as usize);
            if pixel + 4 + next > at + length + margin {
                continue;
            }
        }
        let word_before = |end: usize| rows[..end].last_chunk().copied().map(u32::from_le_bytes);
        let before = word_before(at).zip(word_before(at - distance)).map_or(0, |(ours, theirs)| {
            (at - done).min((ours ^ theirs).leading_zeros() as usize / 8)
        });
        symbols.literals(rows, done..at - before);
        let length = (before + length).min(LONGEST_MATCH);
        symbols.repeat(length, distance);
        done = at - before + length;
    }
}

/// How many bytes from `at` on repeat those `distance` before. Since hashes can agree by chance,
/// that may be none.
#[inline(always)]
fn match_length<S: Simd>(simd: S, rows: &[u8], at: usize, distance: usize) -> usize {
    let Some(from) = at.checked_sub(distance) else { return 0 };
    let mut length = 0;
    while length < LONGEST_MATCH {
        let Some(ours) = rows.get(at + length..at + length + 32) else {
            let pairs = rows[at + length..].iter().zip(&rows[from + length..]);
            length += pairs.take_while(|(ours, theirs)| ours == theirs).count();
            break;
        };
        let theirs = u8x32::from_slice(simd, &rows[from + length..][..32]);
        let same = u8x32::from_slice(simd, ours).simd_eq(theirs).to_bitmask() as u32;
        length += same.trailing_ones() as usize;
        if same != u32::MAX {
            break;
        }
    }
    length.min(LONGEST_MATCH)
}
