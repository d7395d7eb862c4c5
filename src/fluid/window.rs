//! A box of cells, and where each is kept.

use glam::IVec3;

/// How many cells are worked on at once.
pub const LANES: usize = 16;

/// The cells from `low` up to, but not including, `high`.
///
/// They are stored along x, then y, then z, with a ghost cell beyond each side. A plane of one z is
/// worked on as one long row, ghosts and all, so a narrow box fills vectors as well as a wide one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub low: IVec3,
    pub high: IVec3,
}

impl Window {
    pub fn of_size(size: IVec3) -> Self {
        Self { low: IVec3::ZERO, high: size }
    }

    #[inline(always)]
    pub fn size(self) -> [usize; 3] {
        (self.high - self.low).to_array().map(|side| side as usize)
    }

    pub fn cells(self) -> usize {
        self.size().iter().product()
    }

    /// From a cell to the next along each axis. A plane ends in room for two vectors to overrun.
    #[inline(always)]
    pub(super) fn strides(self) -> [usize; 3] {
        let [width, height, _] = self.size();
        [1, width + 2, ((width + 2) * (height + 2)).next_multiple_of(LANES) + 2 * LANES]
    }

    pub(super) fn stored_len(self) -> usize {
        self.strides()[2] * (self.size()[2] + 2)
    }

    #[inline(always)]
    pub(super) fn index(self, cell: IVec3) -> usize {
        let ([_, row, plane], within) = (self.strides(), cell - self.low + 1);
        within.x as usize + within.y as usize * row + within.z as usize * plane
    }

    /// The first cell of each row.
    pub fn rows(self) -> impl Iterator<Item = IVec3> {
        let Self { low, high } = self;
        (low.z..high.z).flat_map(move |z| (low.y..high.y).map(move |y| IVec3::new(low.x, y, z)))
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        low.cmplt(high).all().then_some(Self { low, high })
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn grown(self, by: i32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    /// The cells of a grid half as fine that cover it.
    pub fn halved(self) -> Self {
        Self { low: self.low >> 1, high: (self.high + 1) >> 1 }
    }

    pub fn doubled(self) -> Self {
        Self { low: self.low * 2, high: self.high * 2 }
    }
}
