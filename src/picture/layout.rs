//! Where each texel of a texture is kept, so that filtering needs no branches and no gathers.
//!
//! Every mip level of every slice has an apron one texel wide, which holds what lies beyond its
//! edge. So the four texels of any read are two adjacent pairs, one row apart.
//!
//! All rows have one stride. The top levels of all slices come first, under each other. Then each
//! slice has a band of half the height, in which its other levels stand side by side.
//!
//! A large texture is mostly read at its small levels. Those come last, laid out as a texture of
//! their own, so that they alone can be decoded ahead.

use super::{Shape, Texel};
use crate::math::{Lane, Word};

/// The rows or columns that an apron adds.
const APRON: u32 = 2;
/// A texture is small if it takes at most this as floats: 1,024² with mipmaps.
const SMALL_TEXTURE_BYTES: u64 = 26 << 20;
/// The same for a large texture's small levels: from 512², or from 256² for a cube.
const SMALL_LEVELS_BYTES: u64 = 10 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub shape: Shape,
    /// Of one slice.
    pub size: [u32; 2],
    /// A cube counts for six.
    pub slices: u32,
    pub levels: u32,
    /// How many levels come before the small ones.
    large_levels: u32,
}

/// A texture whose levels are all decoded ahead, in texels.
#[derive(Clone, Copy, PartialEq)]
pub struct Decoded {
    pub len: u32,
    pub stride: u32,
}

impl Layout {
    /// With one level.
    pub(super) fn new(shape: Shape, size: [u32; 2], slices: u32) -> Self {
        let small = Self { shape, size, slices, levels: 1, large_levels: 0 };
        Self { large_levels: u32::from(!small.decodes_within(SMALL_TEXTURE_BYTES)), ..small }
    }

    /// For texels that are stored as they are read, however many there are.
    pub(super) fn already_decoded(self) -> Self {
        Self { large_levels: 0, ..self }
    }

    /// The top level stays where it is.
    pub(super) fn with_mipmaps(self) -> Self {
        let mut layout = Self { levels: self.all_levels(), large_levels: 0, ..self };
        let mut budget = SMALL_TEXTURE_BYTES;
        while layout.small().is_some_and(|small| !small.decodes_within(budget)) {
            (layout.large_levels, budget) = (layout.large_levels + 1, SMALL_LEVELS_BYTES);
        }
        layout
    }

    /// The sides that halve from one mip level to the next.
    pub fn extent(&self) -> [u32; 3] {
        [self.size[0], self.size[1], if self.shape == Shape::Volume { self.slices } else { 1 }]
    }

    /// How many pictures or cubes an array has.
    pub fn layers(&self) -> u32 {
        self.slices / self.extent()[2] / if self.shape.is_cube() { 6 } else { 1 }
    }

    /// The small levels alone, if there are any. Their indices start at [`Layout::first_small`].
    pub(super) fn small(&self) -> Option<Self> {
        let first = self.large_levels;
        (first < self.levels).then(|| Self {
            size: self.level_size(first).map(|side| side as u32),
            slices: self.level_slices(first),
            levels: self.levels - first,
            large_levels: 0,
            ..*self
        })
    }

    pub fn decoded(&self) -> Option<Decoded> {
        (self.large_levels == 0).then(|| Decoded { len: self.len() as u32, stride: self.stride() })
    }

    pub(super) fn first_small(&self) -> u64 {
        self.len_of(self.large_levels)
    }

    /// Of the large levels, if there are any.
    pub(super) fn stride(&self) -> u32 {
        self.size[0] + APRON + (APRON + 1) * (self.all_levels() - 1)
    }

    /// All are integers; the column and the row may be -1. It is a closed form, because each lane
    /// may read another level.
    pub fn index<L: Lane>(&self, slice: L, level: L, column: L, row: L) -> L {
        let index = self.index_in_part(slice, level, column, row);
        let Some(small) = self.small().filter(|_| self.large_levels > 0) else { return index };
        let in_small = small.index_in_part(slice, level.int_sub(self.large_levels), column, row);
        level.int_less(self.large_levels).select(index, in_small.int_add(self.first_small() as u32))
    }

    fn index_in_part<L: Lane>(&self, slice: L, level: L, column: L, row: L) -> L {
        let (width, is_top) = (self.size[0], level.int_equal(0));
        let in_band = level
            .constant(Word(self.top_len() as u32 + width - (APRON + 1)))
            .int_sub(level.constant(Word(2 * width)).uint_shift_right(level))
            .int_add(level.int_mul(APRON + 1));
        let corner = slice
            .int_mul(is_top.select(self.slice_len(0), self.slice_len(1)))
            .int_add(in_band.and_not(is_top));
        row.int_mul(self.stride()).int_add(column).int_add(corner.int_add(self.stride() + 1))
    }

    pub(super) fn at(&self, slice: u32, level: u32, [column, row]: [i32; 2]) -> usize {
        self.index(Word(slice), Word(level), column.into(), row.into()).0 as usize
    }

    pub(super) fn level_size(&self, level: u32) -> [i32; 2] {
        self.size.map(|side| (side >> level).max(1) as i32)
    }

    pub(super) fn level_slices(&self, level: u32) -> u32 {
        if self.shape == Shape::Volume { (self.slices >> level).max(1) } else { self.slices }
    }

    /// How many texels the top levels take.
    pub(super) fn top_len(&self) -> u64 {
        self.len_of(1)
    }

    pub(super) fn len(&self) -> u64 {
        self.first_small() + self.small().map_or(0, |small| small.len_of(small.levels))
    }

    /// The top levels and the bands each end in spare texels, because a read of an apron's last
    /// texel touches those beyond it, with no weight.
    fn len_of(&self, levels: u32) -> u64 {
        let len = |level| u64::from(self.level_slices(level)) * u64::from(self.slice_len(level));
        (0..levels.min(2)).map(|level| len(level) + u64::from(self.stride()) + 1).sum()
    }

    fn decodes_within(&self, bytes: u64) -> bool {
        self.len() * size_of::<Texel>() as u64 <= bytes
    }

    fn all_levels(&self) -> u32 {
        let [width, height, depth] = self.extent();
        width.max(height).max(depth).ilog2() + 1
    }

    fn slice_len(&self, level: u32) -> u32 {
        (self.level_size(level)[1] as u32 + APRON) * self.stride()
    }
}

#[cfg(test)]
impl Layout {
    pub(super) fn with_large_levels(self, large_levels: u32) -> Self {
        Self { large_levels: large_levels.min(self.levels), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_texels_share_a_place() {
        for (shape, large) in
            [Shape::Array, Shape::Volume].into_iter().cycle().zip([0, 0, 1, 1, 2, 2, 9])
        {
            for [width, height, slices] in
                [[1, 1, 1], [1, 1, 9], [1, 37, 2], [37, 1, 3], [16, 7, 5]]
            {
                let layout = Layout::new(shape, [width, height], slices).with_mipmaps();
                let layout = layout.with_large_levels(large);
                let mut taken = vec![false; layout.len() as usize];
                for level in 0..layout.levels {
                    let [width, height] = layout.level_size(level);
                    let part = layout.small().filter(|_| level >= large).unwrap_or(layout);
                    for slice in 0..layout.level_slices(level) {
                        for spot in (-1..=height).flat_map(|y| (-1..=width).map(move |x| [x, y])) {
                            let at = layout.at(slice, level, spot);
                            assert!(!std::mem::replace(&mut taken[at], true), "{layout:?}");
                            assert!(at + (part.stride() as usize) + 1 < taken.len());
                        }
                    }
                }
            }
        }
    }
}
