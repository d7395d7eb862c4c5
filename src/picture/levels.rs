//! A texture's top levels, or all its others, at their stored depth and with their aprons.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::format::encode_colors;
use super::{CubePoint, Depth, Format, Layout, Texel, cube_direction};
use crate::math::Word;

pub(super) struct Levels {
    pub layout: Layout,
    pub format: Format,
    /// The layout's indices that are kept here.
    pub indices: Range<usize>,
    /// Words, so that samples of any depth are aligned.
    pub words: Vec<u32>,
}

impl Levels {
    /// `stored_row` gives a slice's row, in a format that `format` includes.
    pub fn top<'a>(
        layout: Layout,
        format: Format,
        stored_row: impl Fn(u32, u32) -> (Format, &'a [u8]),
    ) -> Self {
        let mut top = Self::blank(layout, format, 0..layout.top_len() as usize);
        let mut texels = vec![[0.0; 4]; layout.size[0] as usize];
        for (slice, row) in top.rows(0) {
            let (given, bytes) = stored_row(slice, row as u32);
            let target = top.bytes_mut(layout.at(slice, 0, [0, row]));
            // Floats go the long way, which makes them finite.
            if given == format && format.depth != Depth::Float {
                target[..bytes.len()].copy_from_slice(bytes);
            } else {
                given.decode(false, bytes, &mut texels);
                format.encode(&texels, target);
            }
        }
        top.fill_aprons(0, false);
        top
    }

    /// `fill` gets all the rows of a flat picture of floats, counted along v, and their stride.
    pub fn filled<E>(
        mut self,
        fill: impl FnOnce(&mut [Texel], usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let layout = self.layout;
        let (texels, stride) = (self.bytes_mut(layout.at(0, 0, [0, 0])), layout.stride() as usize);
        fill(&mut cast_slice_mut(texels)[..stride * layout.size[1] as usize], stride)?;
        self.fill_aprons(0, false);
        Ok(self)
    }

    /// The stored bytes of a row of the top level.
    pub fn stored_row(&self, slice: u32, row: u32) -> &[u8] {
        let start = self.layout.at(slice, 0, [0, row as i32]);
        &cast_slice(&self.words)
            [self.offset(start)..self.offset(start + self.layout.size[0] as usize)]
    }

    pub fn blank(layout: Layout, format: Format, indices: Range<usize>) -> Self {
        let words = vec![0; (indices.len() * format.texel_bytes()).div_ceil(4)];
        Self { layout, format, indices, words }
    }

    /// A blank top level of floats. Fresh memory is slow to touch, so the threads share that out.
    pub fn cleared_in_parallel(layout: Layout) -> Self {
        const PAGE_WORDS: usize = 1024;
        let (format, len) = (Format::RGBA_FLOAT, layout.top_len() as usize);
        let pages = (4 * len).div_ceil(PAGE_WORDS);
        let pages: Vec<_> = (0..pages).into_par_iter().map(|_| [0; PAGE_WORDS]).collect();
        let mut words = pages.into_flattened();
        words.truncate(4 * len);
        Self { layout, format, indices: 0..len, words }
    }

    /// Each slice and row of a level.
    pub fn rows(&self, level: u32) -> impl Iterator<Item = (u32, i32)> + use<> {
        let height = self.layout.level_size(level)[1];
        (0..self.layout.level_slices(level))
            .flat_map(move |slice| (0..height).map(move |row| (slice, row)))
    }

    /// Decodes the texels from an index on.
    pub fn read(&self, index: usize, srgb: bool, texels: &mut [Texel]) {
        self.format.decode(srgb, &cast_slice(&self.words)[self.offset(index)..], texels);
    }

    pub fn write(&mut self, index: usize, texels: &[Texel]) {
        self.format.encode(texels, self.bytes_mut(index));
    }

    /// A flat slice's apron repeats it. Other wrap modes keep their reads away from the apron.
    /// `srgb` bears only on a cube's corners, which are a speck of its top level.
    pub fn fill_aprons(&mut self, level: u32, srgb: bool) {
        let (layout, size) = (self.layout, self.layout.level_size(level));
        for slice in 0..layout.level_slices(level) {
            if layout.shape.is_cube() {
                apron(size).for_each(|spot| self.join_faces(slice, level, spot, srgb));
                continue;
            }
            let ([width, height], corner) =
                (size.map(|side| side as usize), layout.at(slice, level, [-1, -1]));
            let stride = layout.at(slice, level, [-1, 0]) - corner;
            let start = |row: usize| corner + row * stride;
            for start in (1..=height).map(start) {
                self.copy(start + width, start, 1);
                self.copy(start + 1, start + width + 1, 1);
            }
            self.copy(start(height), start(0), width + 2);
            self.copy(start(1), start(height + 1), width + 2);
        }
    }

    /// Edges take the next face's texels, and corners the mean of the three that meet there.
    fn join_faces(&mut self, slice: u32, level: u32, spot: [i32; 2], srgb: bool) {
        let (layout, last) = (self.layout, self.layout.level_size(level)[0] - 1);
        let (side, face) = ((last + 1) as f32, slice % 6);
        let source = |spot: [i32; 2]| {
            // Just over the edge, where the faces' texels line up.
            let uv =
                spot.map(|at| ((at as f32 + 0.5) / side).clamp(-0.125 / side, 1.0 + 0.125 / side));
            let point = CubePoint::toward(cube_direction(face as usize, uv).map(Word::from));
            let spot = point.uv.map(|at| ((at.float() * side) as i32).min(last));
            layout.at(slice - face + point.face.0, level, spot)
        };
        let (target, inside) = (layout.at(slice, level, spot), spot.map(|at| at.clamp(0, last)));
        if spot[0] == inside[0] || spot[1] == inside[1] {
            return self.copy(source(spot), target, 1);
        }
        let [a, b, c] = [inside, [spot[0], inside[1]], [inside[0], spot[1]]].map(|spot| {
            let mut texel = [[0.0; 4]];
            self.read(source(spot), srgb, &mut texel);
            texel[0]
        });
        let mut mean = [std::array::from_fn(|at| (a[at] + b[at] + c[at]) / 3.0)];
        if srgb {
            encode_colors(&mut mean);
        }
        self.write(target, &mean);
    }

    fn copy(&mut self, from: usize, to: usize, texels: usize) {
        let (from, to) = (self.offset(from)..self.offset(from + texels), self.offset(to));
        cast_slice_mut::<_, u8>(&mut self.words).copy_within(from, to);
    }

    fn bytes_mut(&mut self, index: usize) -> &mut [u8] {
        let offset = self.offset(index);
        &mut cast_slice_mut(&mut self.words)[offset..]
    }

    fn offset(&self, index: usize) -> usize {
        (index - self.indices.start) * self.format.texel_bytes()
    }
}

fn apron([width, height]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let rows = (-1..=width).flat_map(move |column| [[column, -1], [column, height]]);
    rows.chain((0..height).flat_map(move |row| [[-1, row], [width, row]]))
}
