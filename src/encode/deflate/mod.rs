//! Deflate for rows of predicted pixels.
//!
//! A general compressor looks for a match at every byte and takes any that it finds. Here matches
//! begin at pixels, and most short ones cost more than the small residuals they stand for. So this
//! looks once a pixel and weighs each match, which is several times faster than zlib at the same
//! size. Nothing in it is rounded, so every CPU gives the same bytes.
//!
//! [`matcher`] turns bytes and their [`candidates`] into [`symbols`], which [`huffman`] codes as one
//! block.

mod candidates;
mod huffman;
mod matcher;
mod symbols;

use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, Inflate, InflateFlush};

const ZLIB_HEADER: [u8; 2] = [0x78, 0x5E];
const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];
/// Data that shrinks more than this many times is nearly all long matches.
const PLAIN_RATIO: usize = 128;
/// So little is soon compressed again, however plain it is.
const FEW_BYTES: usize = 4 * 1024;
/// Enough that a fresh start costs little, and few enough that a huge picture is parallel work.
const STRIPS_IN_MERGE: usize = 32;

/// Part of a zlib stream. It ends on a byte boundary and refers to nothing before it.
#[derive(Clone, Debug)]
pub struct Strip {
    deflated: Vec<u8>,
    checksum: u32,
    length: usize,
}

impl Strip {
    /// `rows` has whole rows of `row_bytes`. Each ends with its pixels, which are four bytes or a
    /// multiple of that. `zero` is the byte for a value that was predicted exactly.
    pub fn new(rows: &[u8], row_bytes: usize, zero: u8) -> Self {
        let deflated = huffman::block(matcher::symbols(rows, row_bytes, zero).as_slice());
        Self { deflated, checksum: adler32(1, rows), length: rows.len() }
    }

    /// Very plain or very small strips as fewer. Their headers and the length of each match then
    /// count for much, and zlib's search, which is slow on other data, is quick.
    pub fn merged(strips: &[&Self]) -> Option<Vec<Self>> {
        let length: usize = strips.iter().map(|strip| strip.length).sum();
        let bytes: usize = strips.iter().map(|strip| strip.deflated.len()).sum();
        if bytes * PLAIN_RATIO > length && bytes > FEW_BYTES {
            return None;
        }
        let groups = strips.par_chunks(STRIPS_IN_MERGE).with_max_len(1);
        let merged = groups.map(|group| match Self::joined(group) {
            Some(joined) => vec![joined],
            None => group.iter().copied().cloned().collect(),
        });
        Some(merged.flatten_iter().collect())
    }

    /// Them as one, if that is smaller.
    fn joined(strips: &[&Self]) -> Option<Self> {
        let length = strips.iter().map(|strip| strip.length).sum();
        let bytes: usize = strips.iter().map(|strip| strip.deflated.len()).sum();
        let (mut zlib, mut deflated) = (Deflate::new(6, false, 15), vec![0; bytes]);
        for (nth, strip) in (1..).zip(strips) {
            let mut rows = vec![0; strip.length];
            let mut inflater = Inflate::new(false, 15);
            inflater.decompress(&strip.deflated, &mut rows, InflateFlush::SyncFlush).ok()?;
            let is_last = nth == strips.len();
            let flush = if is_last { DeflateFlush::SyncFlush } else { DeflateFlush::NoFlush };
            zlib.compress(&rows, &mut deflated[zlib.total_out() as usize..], flush).ok()?;
        }
        deflated.truncate(zlib.total_out() as usize);
        (deflated.len() < bytes).then(|| Self { deflated, checksum: checksum(strips), length })
    }
}

fn checksum(strips: &[&Strip]) -> u32 {
    strips.iter().fold(1, |sum, strip| adler32_combine(sum, strip.checksum, strip.length as u64))
}

/// The zlib stream of `strips`, as each one's bytes with what goes before and after them.
pub fn stream(strips: &[&Strip], mut write: impl FnMut([&[u8]; 3])) {
    let trailer = [&EMPTY_LAST_BLOCK[..], &checksum(strips).to_be_bytes()].concat();
    for (index, strip) in strips.iter().enumerate() {
        let before: &[u8] = if index == 0 { &ZLIB_HEADER } else { &[] };
        let after: &[u8] = if index + 1 == strips.len() { &trailer } else { &[] };
        write([before, &strip.deflated, after]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn round_trip(rows: &[u8], row_bytes: usize) -> usize {
        let strip = Strip::new(rows, row_bytes, 0);
        let merged = Strip::merged(&[&strip, &strip]);
        for strips in
            [vec![&strip, &strip]].into_iter().chain(merged.iter().map(|it| it.iter().collect()))
        {
            let (mut zlib, mut room) = (Vec::new(), vec![0; 2 * rows.len()]);
            stream(&strips, |parts| zlib.extend(parts.concat()));
            let (inflated, status) =
                zlib_rs::decompress_slice(&mut room, &zlib, Default::default());
            assert_eq!(status, zlib_rs::ReturnCode::Ok);
            assert!(*inflated == rows.repeat(2));
        }
        strip.deflated.len()
    }

    #[test]
    fn repeats_at_the_edge_of_the_window_and_beyond_survive() {
        for period in [4, 32764, 32768, 32772, 65536] {
            let mut noise = vec![0; period];
            blake3::Hasher::new().finalize_xof().fill(&mut noise);
            let rows: Vec<u8> = noise.iter().copied().cycle().take(140_000).collect();
            let size = round_trip(&rows, 1000);
            assert!(size < 141_000 && (period > 4 || size < 1000), "{size} bytes for {period}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_rows_inflate_to_themselves(
            runs in prop::collection::vec((prop_oneof![0..3u8, any::<u8>()], 0..9u32), 1..200),
            row_bytes in 1..300usize,
        ) {
            let mut rows: Vec<u8> =
                runs.iter().flat_map(|&(byte, size)| vec![byte; 1 + size.pow(3) as usize / 2]).collect();
            rows.resize(rows.len().next_multiple_of(row_bytes), 0);
            round_trip(&rows, row_bytes);
        }
    }
}
