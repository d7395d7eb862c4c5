//! A number for each cell of a window, and the way to work on them with vectors and threads.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::IVec3;
use rayon::prelude::*;

use super::window::{LANES, Window};

/// Less work than this is not worth handing to another thread. Tests have small grids, and share
/// out every plane.
const CELLS_PER_TASK: usize = if cfg!(debug_assertions) { 1 } else { 1 << 15 };

/// Evaluates an expression with the current back end's token.
macro_rules! with_vectors {
    ($simd:pat => $work:expr) => {
        $crate::math::with_simd!($crate::math::Backend::current(), $simd => $work)
    };
}
pub(super) use with_vectors;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub window: Window,
    pub(super) values: Vec<f32>,
}

/// What a ghost cell holds, as a multiple of the cell inside it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ghosts {
    pub below: f32,
    pub elsewhere: f32,
}

impl Ghosts {
    pub const ZERO: Self = Self { below: 0.0, elsewhere: 0.0 };
    pub const SAME: Self = Self { below: 1.0, elsewhere: 1.0 };

    #[inline(always)]
    fn fill(self, window: Window, plane: &mut [f32]) {
        let ([width, height, _], [_, row, _]) = (window.size(), window.strides());
        let (rows, spare) = plane.split_at_mut(row * (height + 2));
        let (below, rows) = rows.split_at_mut(row);
        let (rows, above) = rows.split_at_mut(row * height);
        for row in rows.chunks_exact_mut(row) {
            (row[0], row[width + 1]) = (row[1] * self.elsewhere, row[width] * self.elsewhere);
        }
        copy_scaled(rows, self.below, below);
        copy_scaled(&rows[row * (height - 1)..], self.elsewhere, above);
        spare.fill(0.0);
    }

    fn fill_ends(self, field: &mut Field) {
        let plane = field.window.strides()[2];
        let (front, planes) = field.values.split_at_mut(plane);
        let (planes, back) = planes.split_at_mut(planes.len() - plane);
        copy_scaled(planes, self.elsewhere, front);
        copy_scaled(&planes[planes.len() - plane..], self.elsewhere, back);
    }
}

#[inline(always)]
fn copy_scaled(from: &[f32], factor: f32, to: &mut [f32]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = from * factor);
}

impl Field {
    pub fn filled(window: Window, value: f32) -> Self {
        Self { window, values: vec![value; window.stored_len()] }
    }

    pub fn zero(window: Window) -> Self {
        Self::filled(window, 0.0)
    }

    pub fn zeros<const N: usize>(window: Window) -> [Self; N] {
        std::array::from_fn(|_| Self::zero(window))
    }

    /// So many cells along x.
    #[inline(always)]
    pub fn row(&self, first: IVec3, length: usize) -> &[f32] {
        &self.values[self.window.index(first)..][..length]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, first: IVec3, length: usize) -> &mut [f32] {
        &mut self.values[self.window.index(first)..][..length]
    }

    /// The same values in another window, and `beyond` where it has none.
    pub fn moved(&self, window: Window, beyond: f32) -> Self {
        let mut moved = Self::filled(window, beyond);
        moved.paste(self);
        moved
    }

    /// Takes another's values, where their windows meet.
    pub(super) fn paste(&mut self, other: &Self) {
        let Some(shared) = self.window.intersection(other.window) else { return };
        let width = shared.size()[0];
        for first in shared.rows() {
            self.row_mut(first, width).copy_from_slice(other.row(first, width));
        }
    }

    pub(super) fn fill_ghosts(&mut self, ghosts: Ghosts) {
        each_plane([self], [ghosts], |_, _| {});
    }

    /// Sets each value to `own` times itself plus `others` times the other's. The ghosts follow.
    pub(super) fn mix(&mut self, own: f32, other: &Self, others: f32) {
        assert_eq!(self.window, other.window);
        with_vectors!(_ => {
            for (value, other) in self.values.iter_mut().zip(&other.values) {
                *value = *value * own + other * others;
            }
        });
    }

    /// The smallest window round the cells that are above zero.
    pub(super) fn occupied(&self) -> Option<Window> {
        let width = self.window.size()[0];
        let of_row = |first: IVec3| {
            let row = self.row(first, width);
            let from = row.iter().position(|&value| value > 0.0)? as i32;
            let to = row.iter().rposition(|&value| value > 0.0)? as i32;
            Some(Window { low: first + IVec3::X * from, high: first + IVec3::X * to + 1 })
        };
        self.window.rows().filter_map(of_row).reduce(Window::union)
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> f32x16<S> {
        load(simd, &self.values, at)
    }

    /// Half the difference between the neighbours that are `stride` away.
    #[inline(always)]
    pub(super) fn slope<S: Simd>(&self, simd: S, at: usize, stride: usize) -> f32x16<S> {
        (self.load(simd, at + stride) - self.load(simd, at - stride)) * 0.5
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: f32x16<S>, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + LANES]);
}

/// The start of each vector in a plane that holds any cell but ghosts.
#[inline(always)]
pub(super) fn vectors_of(window: Window) -> impl Iterator<Item = usize> {
    let (height, row) = (window.size()[1], window.strides()[1]);
    (row / LANES..(row * (height + 1)).div_ceil(LANES)).map(|vector| vector * LANES)
}

/// Hands `work` the index at which each plane starts, and that plane of each field. Then it fills
/// the ghosts. No plane sees another's results, so the bits are the same however they are shared out.
pub(super) fn each_plane<const N: usize>(
    mut fields: [&mut Field; N],
    ghosts: [Ghosts; N],
    work: impl Fn(usize, &mut [&mut [f32]; N]) + Sync,
) {
    let window = fields[0].window;
    let plane = window.strides()[2];
    let mut planes = fields.each_mut().map(|it| it.values.chunks_exact_mut(plane).skip(1));
    let next = |_| planes.each_mut().map(|it| it.next().expect("the windows are equal"));
    let mut planes: Vec<_> = (0..window.size()[2]).map(next).collect();
    share_out(&mut planes, plane, &|z, planes| {
        work((z + 1) * plane, planes);
        planes.iter_mut().zip(ghosts).for_each(|(plane, ghosts)| ghosts.fill(window, plane));
    });
    fields.into_iter().zip(ghosts).for_each(|(field, ghosts)| ghosts.fill_ends(field));
}

/// Runs `work` on items of so many cells each, in parallel if there are enough.
pub(super) fn share_out<T: Send>(
    items: &mut [T],
    cells: usize,
    work: &(dyn Fn(usize, &mut T) + Sync),
) {
    let items = items.par_iter_mut().enumerate().with_min_len(CELLS_PER_TASK.div_ceil(cells));
    items.for_each(|(index, item)| work(index, item));
}
