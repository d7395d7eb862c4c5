//! Blends a triangle's attributes for the lanes of a cell.

use super::band::STAMP_LANES;
use super::cell::{Block, lane_masks, lanes_at, place_of};
use super::clip::Clipped;
use super::edge::Edge;
use super::setup::Triangle;
use crate::ir::{Interpolation, Word};

/// One step of a 24-bit depth buffer: the unit of ShaderLab's `Offset`.
const DEPTH_UNIT: f32 = 1.0 / (1 << 24) as f32;
/// Where a vertex's row has its `w`. The varyings follow.
const W: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    /// A mask.
    Covered,
    /// The sample's centre, from the top left.
    Column,
    Row,
    Depth,
    W,
    FrontFace,
    Varying(usize, Interpolation),
}

/// Which input slot takes which attribute.
#[derive(Default)]
pub struct Interpolants {
    pub covered: Option<usize>,
    centre: [Option<usize>; 2],
    depth: Option<usize>,
    front_face: Option<usize>,
    /// For each [`Interpolation`]: slots, with their places in a vertex's row.
    blended: [Vec<(usize, usize)>; 3],
    depth_offset: [f32; 2],
}

impl Interpolants {
    pub fn new(slots: impl Iterator<Item = (usize, Attribute)>, depth_offset: [f32; 2]) -> Self {
        let mut this = Self { depth_offset, ..Self::default() };
        for (slot, attribute) in slots {
            match attribute {
                Attribute::Covered => this.covered = Some(slot),
                Attribute::Column => this.centre[0] = Some(slot),
                Attribute::Row => this.centre[1] = Some(slot),
                Attribute::Depth => this.depth = Some(slot),
                Attribute::FrontFace => this.front_face = Some(slot),
                Attribute::W => this.blended[Interpolation::Perspective as usize].push((slot, W)),
                Attribute::Varying(varying, how) => {
                    this.blended[how as usize].push((slot, W + 1 + varying))
                }
            }
        }
        this
    }

    /// Whether a sample gets the same from any triangle that faces the same way.
    pub fn ignore_vertices(&self) -> bool {
        self.depth.is_none() && self.blended.iter().all(Vec::is_empty)
    }

    /// The rows of a clipped piece's corners.
    #[cold]
    pub fn cut_rows(&self, rows: [&[f32]; 3], piece: &[Clipped; 3]) -> [Vec<f32>; 3] {
        piece.map(|Clipped { position, blend }| {
            let mut row = rows[0].to_vec();
            let on_screen = [0, 1, 2].map(|of| blend[of] * rows[of][W] / position[W]);
            for (how, weights) in
                [(Interpolation::Perspective, blend), (Interpolation::Screen, on_screen)]
            {
                for &(_, at) in &self.blended[how as usize] {
                    row[at] += weights[1] * (rows[1][at] - rows[0][at])
                        + weights[2] * (rows[2][at] - rows[0][at]);
                }
            }
            row[W] = position[W];
            row
        })
    }
}

/// The lanes that are interpolated together.
const N: usize = STAMP_LANES;

/// A triangle, ready to fill `CELLS` cells at a time: one stamp, or four quads.
pub struct Surface<'a, const CELLS: usize> {
    interpolants: &'a Interpolants,
    rows: [&'a [f32]; 3],
    inverse_area: f64,
    /// For the second and third corner: how its weight changes from a cell's first lane to each.
    ramps: [[f32; N]; 2],
    /// The first corner's `w` over the others'.
    nearness: [f32; 2],
    depths: [f32; 3],
    front_face: bool,
}

impl<'a, const CELLS: usize> Surface<'a, CELLS> {
    const PLACES: [[f32; N]; 2] = {
        let (mut places, mut lane) = ([[0.0; N]; 2], 0);
        while lane < N {
            let [x, y] = place_of(lane % (N / CELLS));
            (places[0][lane], places[1][lane]) = (x as f32, y as f32);
            lane += 1;
        }
        places
    };

    #[inline(always)]
    pub fn new(
        interpolants: &'a Interpolants,
        triangle: &Triangle<'a>,
        area: i64,
        edges: &[Edge; 3],
    ) -> Self {
        let (Triangle { corners, rows, .. }, inverse_area) = (*triangle, 1.0 / area.abs() as f64);
        let slope =
            |corner: usize, axis: usize| (edges[corner].step[axis] as f64 * inverse_area) as f32;
        let mut ramps = [[0.0; N]; 2];
        for (corner, ramp) in (1..).zip(&mut ramps) {
            for (lane, ramp) in ramp.iter_mut().enumerate() {
                *ramp = Self::PLACES[0][lane]
                    .mul_add(slope(corner, 0), Self::PLACES[1][lane] * slope(corner, 1));
            }
        }
        let depth = |corner: usize| corners.0[corner].depth.float();
        let mut depths = [depth(0), depth(1) - depth(0), depth(2) - depth(0)];
        let [factor, units] = interpolants.depth_offset;
        if factor != 0.0 || units != 0.0 {
            let steepness =
                |axis: usize| (depths[1] * slope(1, axis) + depths[2] * slope(2, axis)).abs();
            depths[0] += steepness(0).max(steepness(1)) * factor + units * DEPTH_UNIT;
        }
        let nearness = [rows[0][W] / rows[1][W], rows[0][W] / rows[2][W]];
        let rows = [rows[0], &rows[1][..rows[0].len()], &rows[2][..rows[0].len()]];
        Self { interpolants, rows, inverse_area, ramps, nearness, depths, front_face: area > 0 }
    }

    /// Fills the lanes from `first` for cells whose top left samples are `offsets`, in x and in y, from `at`.
    #[inline(always)]
    pub fn fill(
        &self,
        inputs: &mut [Block],
        first: usize,
        edges: &[Edge; 3],
        at: [usize; 2],
        offsets: [[i32; CELLS]; 2],
        covered: u16,
    ) {
        let (slots, [a, b, c]) = (self.interpolants, self.rows);
        let mut weights = self.ramps;
        for (weights, edge) in weights.iter_mut().zip(&edges[1..]) {
            // These are whole numbers, and small enough to be exact.
            let [start, across, down] =
                [edge.at(at) as f64, edge.step[0] as f64, edge.step[1] as f64];
            let mut origins = [0.0; CELLS];
            for (cell, origin) in origins.iter_mut().enumerate() {
                let mut area = start;
                if CELLS > 1 {
                    area +=
                        across * f64::from(offsets[0][cell]) + down * f64::from(offsets[1][cell]);
                }
                *origin = (area * self.inverse_area) as f32;
            }
            for (lane, weight) in weights.iter_mut().enumerate() {
                *weight += origins[lane / (N / CELLS)];
            }
        }
        let mut put = |slot: usize, lanes: [Word; N]| *lanes_at(&mut inputs[slot], first) = lanes;
        if let Some(slot) = slots.depth {
            put(slot, blend(self.depths, &weights));
        }
        for &(slot, at) in &slots.blended[Interpolation::Screen as usize] {
            put(slot, blend([a[at], b[at] - a[at], c[at] - a[at]], &weights));
        }
        if self.nearness != [1.0; 2] {
            let ([ones, twos], [near_one, near_two]) = (&mut weights, self.nearness);
            for (one, two) in ones.iter_mut().zip(twos) {
                let scale = 1.0 / two.mul_add(near_two - 1.0, one.mul_add(near_one - 1.0, 1.0));
                (*one, *two) = (*one * near_one * scale, *two * near_two * scale);
            }
        }
        for &(slot, at) in &slots.blended[Interpolation::Perspective as usize] {
            put(slot, blend([a[at], b[at] - a[at], c[at] - a[at]], &weights));
        }
        for &(slot, at) in &slots.blended[Interpolation::Flat as usize] {
            put(slot, [a[at].into(); N]);
        }
        for (axis, slot) in slots.centre.into_iter().enumerate() {
            if let Some(slot) = slot {
                let mut centres = [Word(0); N];
                for (lane, centre) in centres.iter_mut().enumerate() {
                    let cell = at[axis] as i32 + offsets[axis][lane / (N / CELLS)];
                    *centre = (cell as f32 + 0.5 + Self::PLACES[axis][lane]).into();
                }
                put(slot, centres);
            }
        }
        if let Some(slot) = slots.front_face {
            put(slot, [self.front_face.into(); N]);
        }
        if let Some(slot) = slots.covered {
            put(slot, lane_masks(covered));
        }
    }
}

#[inline(always)]
fn blend([base, one, two]: [f32; 3], weights: &[[f32; N]; 2]) -> [Word; N] {
    let mut values = [Word(0); N];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = weights[1][lane].mul_add(two, weights[0][lane].mul_add(one, base)).into();
    }
    values
}
