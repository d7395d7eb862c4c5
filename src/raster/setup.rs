//! Culls triangles and sorts them into bands.

use rayon::prelude::*;

use super::Target;
use super::clip::{Clipped, HALF_SAMPLE, Projected, SUBSAMPLE_BITS, UNUSABLE, clip, project};
use super::vertex::Vertices;
use crate::ir::{Cull, Word};
use crate::mesh::Stream;

const TRIANGLES_PER_TASK: usize = 1 << 14;

/// A triangle's corners on the sample grid.
#[derive(Clone, Copy)]
pub struct Corners(pub [Projected<Word>; 3]);

impl Corners {
    #[inline(always)]
    fn of(vertices: &Vertices, [a, b, c]: [u32; 3]) -> Self {
        Self([vertices.projected(a), vertices.projected(b), vertices.projected(c)])
    }

    #[inline(always)]
    pub fn at(&self, corner: usize) -> [i32; 2] {
        [self.0[corner].at[0].int(), self.0[corner].at[1].int()]
    }

    /// Twice the area, positive when the corners run clockwise.
    #[inline(always)]
    pub fn signed_area(&self) -> i64 {
        let side = |to: usize, axis: usize| i64::from(self.at(to)[axis] - self.at(0)[axis]);
        side(1, 0) * side(2, 1) - side(1, 1) * side(2, 0)
    }

    /// The first sample along an axis whose centre is within the bounds, and the one past the last.
    #[inline(always)]
    pub fn samples(&self, axis: usize, size: usize) -> (usize, usize) {
        let (a, b, c) = (self.at(0)[axis], self.at(1)[axis], self.at(2)[axis]);
        let first = (a.min(b).min(c) + HALF_SAMPLE - 1) >> SUBSAMPLE_BITS;
        let end = (a.max(b).max(c) + HALF_SAMPLE) >> SUBSAMPLE_BITS;
        (first.max(0) as usize, size.min(end.max(0) as usize))
    }
}

/// A triangle of the mesh, or a piece of one.
#[derive(Clone, Copy)]
pub struct Triangle<'a> {
    pub corners: Corners,
    /// The whole triangle's clip positions and varyings.
    pub rows: [&'a [f32]; 3],
    pub piece: Option<&'a [Clipped; 3]>,
}

pub struct Geometry {
    vertices: Vertices,
    groups: Vec<Group>,
    /// Whether it is two triangles that face one way, and cover each sample once.
    pub is_backdrop: bool,
}

/// Consecutive triangles.
struct Group {
    /// For each band, its triangles in order.
    bins: Vec<Vec<Entry>>,
    pieces: Vec<(Corners, [Clipped; 3])>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    vertices: [u32; 3],
    /// Beyond the group's pieces for a whole triangle.
    piece: u32,
}

impl Geometry {
    pub fn new(vertices: Vertices, stream: &Stream, cull: Cull, target: Target) -> Self {
        let size = target.size_in_samples();
        let band_of_row: Vec<_> =
            (0..size[1]).map(|row| row / (target.band_height() * target.samples)).collect();
        let binner = Binner { cull, size, band_of_row };
        let group = |triangles: &[[u32; 3]]| {
            let mut group = Group { bins: vec![Vec::new(); target.bands()], pieces: Vec::new() };
            for &[a, b, c] in triangles {
                let triangle = if stream.mirrored { [a, c, b] } else { [a, b, c] };
                let corners = Corners::of(&vertices, triangle);
                let [a, b, c] =
                    [corners.0[0].beyond.0, corners.0[1].beyond.0, corners.0[2].beyond.0];
                if a | b | c == 0 {
                    binner.bin(&corners, Entry { vertices: triangle, piece: u32::MAX }, &mut group);
                } else if a & b & c == 0 && (a | b | c) & UNUSABLE == 0 {
                    let positions =
                        triangle.map(|vertex| std::array::from_fn(|at| vertices.row(vertex)[at]));
                    binner.bin_pieces(&clip(positions), triangle, &mut group);
                }
            }
            group
        };
        let groups = stream.triangles.par_chunks(TRIANGLES_PER_TASK).map(group).collect();
        let is_backdrop = matches!(stream.triangles[..], [first, second]
            if tile_the_target([first, second].map(|it| Corners::of(&vertices, it)), size));
        Self { vertices, groups, is_backdrop }
    }

    /// Each group's triangles that may cover a sample of the band, in the mesh's order.
    pub fn bins(&self, band: usize) -> impl Iterator<Item = (usize, &[Entry])> {
        self.groups.iter().map(move |group| &group.bins[band][..]).enumerate()
    }

    pub fn reaches(&self, band: usize) -> bool {
        self.bins(band).any(|(_, entries)| !entries.is_empty())
    }

    /// Brings triangles' vertices into the cache. A band's are scattered through memory, and here
    /// their misses overlap, where in the scan each would be waited for in turn.
    #[inline(always)]
    pub fn prefetch(&self, entries: &[Entry]) {
        let mut touched = 0;
        for &Entry { vertices: [a, b, c], .. } in entries {
            let ends = |vertex: u32| {
                let whole = self.vertices.whole(vertex);
                whole[0][0].0 ^ whole[whole.len() - 1][0].0
            };
            touched ^= ends(a) ^ ends(b) ^ ends(c);
        }
        std::hint::black_box(touched);
    }

    #[inline(always)]
    pub fn triangle(&self, group: usize, entry: Entry) -> Triangle<'_> {
        let (vertices, [a, b, c]) = (&self.vertices, entry.vertices);
        let rows = [vertices.row(a), vertices.row(b), vertices.row(c)];
        match self.groups[group].pieces.get(entry.piece as usize) {
            Some((corners, piece)) => Triangle { corners: *corners, rows, piece: Some(piece) },
            None => Triangle { corners: Corners::of(vertices, entry.vertices), rows, piece: None },
        }
    }
}

/// Whether two triangles are the halves of the target's rectangle.
fn tile_the_target(halves: [Corners; 2], size: [usize; 2]) -> bool {
    let [right, bottom] = size.map(|side| (side as i32) << SUBSAMPLE_BITS);
    // Opposite corners differ in both bits, and three different corners add up to the fourth.
    let corners = [[0, 0], [right, 0], [0, bottom], [right, bottom]];
    let missing_corner = |half: &Corners| {
        let corner = |at: usize| corners.iter().position(|&corner| corner == half.at(at));
        let is_whole = half.0.iter().all(|vertex| vertex.beyond.0 == 0) && half.signed_area() != 0;
        Some(corner(0)? ^ corner(1)? ^ corner(2)?).filter(|_| is_whole)
    };
    let [first, second] = &halves;
    first.signed_area() == second.signed_area()
        && missing_corner(first).zip(missing_corner(second)).is_some_and(|(a, b)| a ^ b == 0b11)
}

struct Binner {
    cull: Cull,
    size: [usize; 2],
    band_of_row: Vec<usize>,
}

impl Binner {
    #[inline(always)]
    fn bin(&self, corners: &Corners, entry: Entry, group: &mut Group) {
        let area = corners.signed_area();
        let drawn = match self.cull {
            Cull::Off => area != 0,
            Cull::Front => area < 0,
            Cull::Back => area > 0,
        };
        if drawn {
            let ((left, right), (top, bottom)) =
                (corners.samples(0, self.size[0]), corners.samples(1, self.size[1]));
            if (left < right) & (top < bottom) {
                for bin in &mut group.bins[self.band_of_row[top]..self.band_of_row[bottom - 1] + 1]
                {
                    bin.push(entry);
                }
            }
        }
    }

    #[cold]
    fn bin_pieces(&self, polygon: &[Clipped], vertices: [u32; 3], group: &mut Group) {
        for pair in polygon.windows(2).skip(1) {
            let piece = [polygon[0], pair[0], pair[1]];
            if piece.iter().all(|corner| corner.position[3] >= f32::MIN_POSITIVE) {
                let corners = Corners(
                    piece.map(|corner| project(corner.position.map(Word::from), self.size)),
                );
                self.bin(&corners, Entry { vertices, piece: group.pieces.len() as u32 }, group);
                group.pieces.push((corners, piece));
            }
        }
    }
}
