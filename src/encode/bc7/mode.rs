//! BC7's modes of one or two lines, and how each lays out a block.

use super::partition::{ANCHORS, PARTITIONS};

#[derive(Clone, Copy)]
pub struct Mode {
    pub number: u32,
    pub line: LineFormat,
    pub split: Split,
}

/// What a mode's second line is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    None,
    /// A channel has a line of its own. Unless that is alpha, the two change places.
    Channel(usize, LineFormat),
    Texels,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LineFormat {
    pub channels: usize,
    /// With the low bit.
    pub end_bits: u32,
    pub low_bit: LowBit,
    pub index_bits: u32,
}

/// Whether channels share their lowest bit, which the format calls a P-bit.
#[derive(Clone, Copy, PartialEq)]
pub enum LowBit {
    None,
    EachEnd,
    BothEnds,
}

/// One block's part of a fitted line.
#[derive(Clone, Copy, Default)]
pub struct StoredLine {
    /// Widened to eight bits.
    pub ends: [[u8; 4]; 2],
    pub indices: [u8; 16],
}

const fn line(channels: usize, end_bits: u32, low_bit: LowBit, index_bits: u32) -> LineFormat {
    LineFormat { channels, end_bits, low_bit, index_bits }
}

impl Mode {
    pub const ONE: Self = Self::new(1, line(3, 7, LowBit::BothEnds, 3), Split::Texels);
    pub const THREE: Self = Self::new(3, line(3, 8, LowBit::EachEnd, 2), Split::Texels);
    pub const SIX: Self = Self::new(6, line(4, 8, LowBit::EachEnd, 4), Split::None);
    pub const SEVEN: Self = Self::new(7, line(4, 6, LowBit::EachEnd, 2), Split::Texels);

    /// One line has two bits of index, and the other three.
    pub const fn four(alone: usize, its_index_bits: u32) -> Self {
        let own = Split::Channel(alone, line(1, 6, LowBit::None, its_index_bits));
        Self::new(4, line(3, 5, LowBit::None, 5 - its_index_bits), own)
    }

    pub const fn five(alone: usize) -> Self {
        let own = Split::Channel(alone, line(1, 8, LowBit::None, 2));
        Self::new(5, line(3, 7, LowBit::None, 2), own)
    }

    const fn new(number: u32, line: LineFormat, split: Split) -> Self {
        Self { number, line, split }
    }

    pub fn block(self, partition: usize, mut lines: [StoredLine; 2]) -> [u8; 16] {
        let mut bits = Bits { value: 1 << self.number, length: self.number + 1 };
        let format = self.line;
        match self.split {
            Split::None => {
                lines[0].anchor(0, format);
                bits.ends(&lines[..1], format);
                bits.indices(|texel| lines[0].indices[texel], 0, format);
            }
            Split::Channel(alone, own) => {
                let is_color_finer = format.index_bits > own.index_bits;
                bits.put((alone as u8 + 1) % 4, 2);
                bits.put(is_color_finer, 5 - self.number);
                let mut both = [(lines[0], format), (lines[1], own)];
                for (line, format) in &mut both {
                    line.anchor(0, *format);
                    bits.ends(&[*line], *format);
                }
                both.rotate_left(is_color_finer.into());
                for (line, format) in both {
                    bits.indices(|texel| line.indices[texel], 0, format);
                }
            }
            Split::Texels => {
                let (members, anchor) = (PARTITIONS[partition], ANCHORS[partition].into());
                lines[0].anchor(0, format);
                lines[1].anchor(anchor, format);
                bits.put(partition as u8, 6);
                bits.ends(&lines, format);
                let index = |texel: usize| lines[usize::from(members >> texel & 1)].indices[texel];
                bits.indices(index, anchor, format);
            }
        }
        debug_assert_eq!(bits.length, 128);
        bits.value.to_le_bytes()
    }
}

impl StoredLine {
    /// Turns the line round if the top bit of this texel's index, which is not stored, is set.
    fn anchor(&mut self, texel: usize, format: LineFormat) {
        if self.indices[texel] >> (format.index_bits - 1) == 1 {
            self.ends.reverse();
            self.indices.iter_mut().for_each(|index| *index ^= (1 << format.index_bits) - 1);
        }
    }
}

/// Fields, lowest bit first.
struct Bits {
    value: u128,
    length: u32,
}

impl Bits {
    fn put(&mut self, value: impl Into<u128>, bits: u32) {
        self.value |= value.into() << self.length;
        self.length += bits;
    }

    fn ends(&mut self, lines: &[StoredLine], format: LineFormat) {
        let own_bits = format.end_bits - u32::from(format.low_bit != LowBit::None);
        let ends = || lines.iter().flat_map(|line| line.ends);
        for channel in 0..format.channels {
            ends().for_each(|end| self.put(end[channel] >> (8 - own_bits), own_bits));
        }
        if format.low_bit != LowBit::None {
            let sharers = ends().step_by(1 + usize::from(format.low_bit == LowBit::BothEnds));
            sharers.for_each(|end| self.put(end[0] >> (8 - format.end_bits) & 1, 1));
        }
    }

    fn indices(&mut self, index: impl Fn(usize) -> u8, anchor: usize, format: LineFormat) {
        let (mut all, mut length) = (0, 0);
        for texel in 0..16 {
            all |= u64::from(index(texel)) << length;
            length += format.index_bits - u32::from(texel == 0 || texel == anchor);
        }
        self.put(all, length);
    }
}
