//! A block's content as one list of numbers, so that counting and coding it need no branches.

use std::ops::Range;

/// Bytes, the end of the block and lengths, numbered as in RFC 1951.
pub const LITERALS_AND_LENGTHS: Range<usize> = 0..286;
pub const END_OF_BLOCK: u16 = 256;
pub const DISTANCES: Range<usize> = 288..318;
/// Up to eight bits that are written as they are. The symbol is these bits under a leading one.
pub const RAW_BITS: Range<usize> = 512..1024;
pub const ALPHABET: usize = 1024;

pub const LONGEST_MATCH: usize = 258;
pub const FARTHEST_MATCH: usize = 32768;

/// Literals are copied this many at a time, past their end, where later symbols overwrite them.
const STRIDE: usize = 16;

pub struct Symbols {
    list: Vec<u16>,
    length: usize,
}

impl Symbols {
    /// Room for `bytes` of input, since a match has five symbols for four bytes or more.
    pub fn for_input(bytes: usize) -> Self {
        Self { list: vec![0; bytes + bytes / 4 + 2 * STRIDE], length: 0 }
    }

    pub fn as_slice(&self) -> &[u16] {
        &self.list[..self.length]
    }

    #[inline(always)]
    pub fn literals(&mut self, input: &[u8], range: Range<usize>) {
        let (from, to) = (&input[range.start..], &mut self.list[self.length..]);
        match (from.first_chunk::<STRIDE>(), to.first_chunk_mut::<STRIDE>()) {
            (Some(from), Some(to)) if range.len() <= STRIDE => *to = from.map(u16::from),
            _ => to.iter_mut().zip(&from[..range.len()]).for_each(|(to, &from)| *to = from.into()),
        }
        self.length += range.len();
    }

    /// A match of at least four bytes.
    #[inline(always)]
    pub fn repeat(&mut self, length: usize, distance: usize) {
        let (length_code, length_bits) = match length {
            LONGEST_MATCH => (28, 0),
            _ => bucket(length - 3, 2),
        };
        let (distance_code, distance_bits) = bucket(distance - 1, 1);
        let low_bits = distance_bits.min(8);
        self.push([
            (257 + length_code) as u16,
            raw(length - 3, length_bits),
            (DISTANCES.start + distance_code) as u16,
            raw(distance - 1, low_bits),
            raw((distance - 1) >> 8, distance_bits - low_bits),
        ]);
    }

    /// Ends the block, and pads the list to a multiple of four with symbols of no bits.
    pub fn end(&mut self) {
        self.push([END_OF_BLOCK, raw(0, 0), raw(0, 0), raw(0, 0)]);
        self.length -= self.length % 4;
    }

    #[inline(always)]
    fn push<const N: usize>(&mut self, symbols: [u16; N]) {
        self.list[self.length..][..N].copy_from_slice(&symbols);
        self.length += N;
    }
}

/// The code of a length or a distance, which holds the top `kept` bits under its leading one, and
/// how many lower bits follow the code.
#[inline(always)]
fn bucket(value: usize, kept: u32) -> (usize, u32) {
    let extra = (value | 1 << kept).ilog2() - kept;
    ((value >> extra) + ((extra as usize) << kept), extra)
}

#[inline(always)]
fn raw(value: usize, bits: u32) -> u16 {
    (RAW_BITS.start + (1 << bits | value & ((1 << bits) - 1))) as u16
}
