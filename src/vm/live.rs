//! The lanes of a block that still run.

use super::BLOCK_LANES;

pub const QUAD_LANES: usize = 4;

/// A bit for each quad. A group of lanes, such as a vector, is live if its first quad is.
#[derive(Clone, Copy)]
pub struct Live(pub u64);

impl Live {
    /// `lanes` is a positive number of whole quads.
    #[inline(always)]
    pub fn first(lanes: usize) -> Self {
        Self(u64::MAX >> ((BLOCK_LANES - lanes) / QUAD_LANES))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Only the bit that stands for each group of so many lanes.
    #[inline(always)]
    pub fn leaders(self, lanes: usize) -> Self {
        Self(self.0 & (u64::MAX / Self::first(lanes).0))
    }

    /// The first lane of each live group of so many.
    #[inline(always)]
    pub fn groups(self, lanes: usize) -> impl Iterator<Item = usize> {
        let mut bits = self.leaders(lanes).0;
        std::iter::from_fn(move || {
            let quad = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(quad * QUAD_LANES)
        })
    }

    #[inline(always)]
    pub fn without(self, first_lane: usize, lanes: usize) -> Self {
        Self(self.0 & !(Self::first(lanes).0 << (first_lane / QUAD_LANES)))
    }
}
