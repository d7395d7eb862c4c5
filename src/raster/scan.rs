//! Finds the samples that each triangle covers in a band, and packs them into blocks of lanes.
//!
//! Large triangles are walked in whole stamps and small ones in single quads, so a block stays
//! full whether it holds part of one triangle or sixty of them. Quads are found a tile of sixteen
//! at a time and interpolated four at a time, since a branch on each would mostly be mispredicted.

use std::ops::Range;

use fearless_simd::Simd;

use super::Target;
use super::band::{STAMP_LANES, STAMP_WIDTH};
use super::cell::{Cell, QUAD_LANES, place_of};
use super::clip::SUBSAMPLE_BITS;
use super::edge::{Edge, coverage};
use super::interpolate::{Interpolants, Surface};
use super::setup::{Geometry, Triangle};
use crate::diagnostic::Result;
use crate::ir::Word;
use crate::math::{Backend, with_simd};
use crate::vm::{BLOCK_LANES, CHUNK_LANES, Machine};

/// Triangles with at least this many samples are walked in stamps.
const LARGE_AREA: i64 = 256;
/// A tile is shaped like this many stamps, one below another, but may start at any quad.
const TILE_ROWS: usize = 4;
/// Triangles whose vertices are fetched together.
const PREFETCHED: usize = 64;
const QUADS_IN_STAMP: usize = STAMP_LANES / QUAD_LANES;

type Shade<'s> = dyn FnMut(&mut Machine, &[Cell]) -> Result<()> + 's;

pub struct Scanner<'a> {
    interpolants: &'a Interpolants,
    geometry: &'a Geometry,
    band: usize,
    stamp_rows: usize,
    size: [usize; 2],
    cells: [Cell; BLOCK_LANES / QUAD_LANES],
    next_cell: usize,
    next_lane: usize,
    /// For each stamp, the samples that wait in the present block. A tile may reach past the last.
    waiting: Vec<u16>,
}

impl<'a> Scanner<'a> {
    pub fn new(
        interpolants: &'a Interpolants,
        geometry: &'a Geometry,
        target: Target,
        band: usize,
    ) -> Self {
        Self {
            interpolants,
            geometry,
            band,
            stamp_rows: target.stamp_rows(),
            size: target.size_in_samples(),
            cells: [Cell::default(); _],
            next_cell: 0,
            next_lane: 0,
            waiting: vec![0; (target.stamp_columns() + 1) * target.stamp_rows() + TILE_ROWS],
        }
    }

    /// Fills the machine's inputs, and calls `shade` for each block. No block holds a sample twice.
    pub fn scan(mut self, machine: &mut Machine, shade: &mut Shade) -> Result<()> {
        with_simd!(Backend::current(), simd => self.walk(simd, machine, shade))?;
        self.flush(machine, shade)
    }

    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, machine: &mut Machine, shade: &mut Shade) -> Result<()> {
        // One half then stands for both, so that the stamps on the diagonal are shaded only once.
        let is_one_piece = self.geometry.is_backdrop && self.interpolants.ignore_vertices();
        for (group, entries) in self.geometry.bins(self.band) {
            let entries = &entries[usize::from(is_one_piece).min(entries.len())..];
            for (nth, &entry) in entries.iter().enumerate() {
                if nth % PREFETCHED == 0 {
                    self.geometry.prefetch(&entries[nth..entries.len().min(nth + PREFETCHED)]);
                }
                let (mut triangle, cut) = (self.geometry.triangle(group, entry), &mut None);
                if let Some(piece) = triangle.piece {
                    let [a, b, c] = cut.insert(self.interpolants.cut_rows(triangle.rows, piece));
                    triangle.rows = [a, b, c];
                }
                let area = triangle.corners.signed_area();
                let edges =
                    if is_one_piece { [Edge::OPEN; 3] } else { Edge::of(&triangle.corners, area) };
                if area.abs() >= (2 * LARGE_AREA) << (2 * SUBSAMPLE_BITS) {
                    self.walk_stamps(simd, &triangle, area, &edges, machine, shade)?;
                } else {
                    self.walk_quads(simd, &triangle, area, &edges, machine, shade)?;
                }
            }
        }
        Ok(())
    }

    /// A triangle's columns of samples, and its rows of quads in this band.
    #[inline(always)]
    fn bounds(&self, Triangle { corners, .. }: &Triangle) -> [Range<usize>; 2] {
        let (left, right) = corners.samples(0, self.size[0]);
        let (top, bottom) = corners.samples(1, self.size[1]);
        let first_row = self.band * self.stamp_rows;
        [left..right, first_row.max(top / 2)..bottom.div_ceil(2).min(first_row + self.stamp_rows)]
    }

    #[inline(always)]
    fn stamp_at(&self, [x, y]: [usize; 2]) -> usize {
        x / STAMP_WIDTH * self.stamp_rows + y / 2 - self.band * self.stamp_rows
    }

    #[inline(always)]
    fn walk_stamps<S: Simd>(
        &mut self,
        simd: S,
        triangle: &Triangle,
        area: i64,
        edges: &[Edge; 3],
        machine: &mut Machine,
        shade: &mut Shade,
    ) -> Result<()> {
        let [columns, rows] = self.bounds(triangle);
        let surface = Surface::<1>::new(self.interpolants, triangle, area, edges);
        for column in columns.start / STAMP_WIDTH..columns.end.div_ceil(STAMP_WIDTH) {
            let x = column * STAMP_WIDTH;
            let range =
                |edge: &Edge| edge.range([x, rows.start * 2], [STAMP_WIDTH, rows.len() * 2]);
            let [a, b, c] = [range(&edges[0]), range(&edges[1]), range(&edges[2])];
            if a[1] | b[1] | c[1] < 0 {
                continue;
            }
            let inside = a[0] | b[0] | c[0] >= 0;
            for row in rows.clone() {
                let at = [x, row * 2];
                let covered = if inside { u64::MAX } else { coverage::<S, 1>(simd, edges, at) };
                let (covered, stamp) =
                    ((covered & self.in_target::<1>(at)) as u16, self.stamp_at(at));
                if covered == 0 {
                    continue;
                }
                if self.next_lane + STAMP_LANES > BLOCK_LANES || self.waiting[stamp] & covered != 0
                {
                    self.flush(machine, shade)?;
                }
                self.waiting[stamp] |= covered;
                surface.fill(machine.inputs(), self.next_lane, edges, at, [[0]; 2], covered);
                let (sample, first_lane) = ((stamp * STAMP_LANES) as u32, self.next_lane as u8);
                self.cells[self.next_cell] = Cell { sample, first_lane, is_stamp: true, covered };
                self.next_cell += 1;
                self.next_lane += STAMP_LANES;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn walk_quads<S: Simd>(
        &mut self,
        simd: S,
        triangle: &Triangle,
        area: i64,
        edges: &[Edge; 3],
        machine: &mut Machine,
        shade: &mut Shade,
    ) -> Result<()> {
        let [columns, rows] = self.bounds(triangle);
        let surface = Surface::<QUADS_IN_STAMP>::new(self.interpolants, triangle, area, edges);
        let mut row = rows.start;
        while row < rows.end {
            let in_band = u64::MAX >> (TILE_ROWS.saturating_sub(rows.end - row) * STAMP_LANES);
            let mut x = columns.start / 2 * 2;
            while x < columns.end {
                let at = [x, row * 2];
                let covered = coverage::<S, TILE_ROWS>(simd, edges, at);
                let covered = covered & in_band & self.in_target::<TILE_ROWS>(at);
                self.reserve_tile(at, covered, machine, shade)?;
                self.add_quads(&surface, edges, at, covered, machine);
                x += STAMP_WIDTH;
            }
            row += TILE_ROWS;
        }
        Ok(())
    }

    /// Marks a tile's samples as waiting, in a new block unless this one has room and none of them.
    #[inline(always)]
    fn reserve_tile(
        &mut self,
        at: [usize; 2],
        covered: u64,
        machine: &mut Machine,
        shade: &mut Shade,
    ) -> Result<()> {
        // The tile lies over two columns of stamps.
        let shift = at[0] % STAMP_WIDTH * 2;
        let in_left = u64::from(u16::MAX >> shift) * 0x0001_0001_0001_0001;
        let halves = [(covered & in_left) << shift, (covered & !in_left) >> (STAMP_LANES - shift)];
        let stamps = [self.stamp_at(at), self.stamp_at(at) + self.stamp_rows];
        let overlap =
            self.waiting_from(stamps[0]) & halves[0] | self.waiting_from(stamps[1]) & halves[1];
        let lanes =
            (quads_of(covered).count_ones() as usize * QUAD_LANES).next_multiple_of(STAMP_LANES);
        if (overlap != 0) | (self.next_lane + lanes > BLOCK_LANES) {
            self.flush(machine, shade)?;
        }
        for (stamp, half) in stamps.into_iter().zip(halves) {
            let all = self.waiting_from(stamp) | half;
            let rows = [all as u16, (all >> 16) as u16, (all >> 32) as u16, (all >> 48) as u16];
            self.waiting[stamp..][..TILE_ROWS].copy_from_slice(&rows);
        }
        Ok(())
    }

    #[inline(always)]
    fn waiting_from(&self, stamp: usize) -> u64 {
        let rows = &self.waiting[stamp..][..TILE_ROWS];
        let row = |row: usize| u64::from(rows[row]) << (row * STAMP_LANES);
        row(0) | row(1) | row(2) | row(3)
    }

    /// The last group may be short. What is written for its missing quads is never counted.
    #[inline(always)]
    fn add_quads(
        &mut self,
        surface: &Surface<QUADS_IN_STAMP>,
        edges: &[Edge; 3],
        at: [usize; 2],
        covered: u64,
        machine: &mut Machine,
    ) {
        let (mut quads, first_stamp) = (quads_of(covered), self.stamp_at(at));
        while quads != 0 {
            let count = QUADS_IN_STAMP.min(quads.count_ones() as usize);
            let (mut offsets, mut masks) = ([[0; QUADS_IN_STAMP]; 2], 0);
            let cells = &mut self.cells[self.next_cell..][..QUADS_IN_STAMP];
            for (nth, cell) in cells.iter_mut().enumerate() {
                let lane = quads.trailing_zeros() as usize % u64::BITS as usize;
                quads &= quads.wrapping_sub(1);
                let (across, row) = (lane % STAMP_LANES / 2, lane / STAMP_LANES);
                (offsets[0][nth], offsets[1][nth]) = (across as i32, 2 * row as i32);
                let (x, mask) = (at[0] % STAMP_WIDTH + across, (covered >> lane) as u16 & 0b1111);
                masks |= mask << (nth * QUAD_LANES);
                let stamp = first_stamp + x / STAMP_WIDTH * self.stamp_rows + row;
                *cell = Cell {
                    sample: (stamp * STAMP_LANES + x % STAMP_WIDTH * 2) as u32,
                    first_lane: (self.next_lane + nth * QUAD_LANES) as u8,
                    is_stamp: false,
                    covered: mask,
                };
            }
            surface.fill(machine.inputs(), self.next_lane, edges, at, offsets, masks);
            self.next_cell += count;
            self.next_lane += count * QUAD_LANES;
        }
    }

    /// Which samples of so many stamps, one below another, are not past the target's edge.
    #[inline(always)]
    fn in_target<const STAMPS: usize>(&self, at: [usize; 2]) -> u64 {
        #[cold]
        fn each(stamps: usize, at: [usize; 2], size: [usize; 2]) -> u64 {
            let within = |lane: usize| {
                let [x, y] = place_of(lane % STAMP_LANES);
                at[0] + x < size[0] && at[1] + y + lane / STAMP_LANES * 2 < size[1]
            };
            (0..stamps * STAMP_LANES).fold(0, |bits, lane| bits | u64::from(within(lane)) << lane)
        }
        // Whole rows of quads past the bottom are outside a triangle's bounds already.
        let is_cut = at[0] + STAMP_WIDTH > self.size[0]
            || (self.size[1] % 2 == 1 && at[1] + 2 * STAMPS > self.size[1]);
        if is_cut { each(STAMPS, at, self.size) } else { u64::MAX }
    }

    #[inline(never)]
    fn flush(&mut self, machine: &mut Machine, shade: &mut Shade) -> Result<()> {
        let cells = &self.cells[..self.next_cell];
        if cells.is_empty() {
            return Ok(());
        }
        if let Some(slot) = self.interpolants.covered {
            machine.inputs()[slot][self.next_lane..self.next_lane.next_multiple_of(CHUNK_LANES)]
                .fill(Word::FALSE);
        }
        shade(machine, cells)?;
        for cell in cells {
            self.waiting[cell.stamp()] = 0;
        }
        (self.next_cell, self.next_lane) = (0, 0);
        Ok(())
    }
}

/// Each quad's first bit, if any of its four is set.
#[inline(always)]
fn quads_of(covered: u64) -> u64 {
    let pairs = covered | covered >> 1;
    (pairs | pairs >> 2) & 0x1111_1111_1111_1111
}
