//! Optical flow between two frames, for the pictures between them where no true ones can be had.

use fearless_simd::Simd;

use super::Field;
use super::fit::{SMALLEST_SIDE, halve};
use super::solve::{Goal, Objective, Quadratic, Solver};
use super::warp::{Footprint, RUN};
use crate::finish::bands::each_frame_row;
use crate::finish::filter::{Edge, Filter, Kernel};
use crate::finish::store::as_seen;
use crate::finish::{Bitmap, Rgba8, Texel};
use crate::picture::Frame;

const STEPS: usize = 6;
/// The deviations, in pixels, of the two blurs whose difference is a picture's detail.
const DETAIL: [f32; 2] = [0.8, 2.0];
/// Detail of this many levels fills half the range, so that hard edges do not drown soft shapes.
const CONTRAST: f32 = 40.0;

/// For each pixel of the picture halfway between two frames, its movement from the first to the
/// second.
pub struct Flow(Field);

impl Flow {
    /// `srgb` tells that the frames hold linear light.
    pub fn between(frames: [&Frame; 2], srgb: bool) -> Self {
        Self(flow(&frames.map(|frame| as_seen(frame, srgb))))
    }

    /// The picture at a fraction `t` of the way from the first frame to the second.
    pub fn picture(&self, [first, second]: [&Frame; 2], t: f32) -> Frame {
        let mut frame = Frame::clear(first.width, first.height);
        each_frame_row(
            &mut frame,
            #[inline(always)]
            |y, [r, g, b, a]| {
                for (x, (right, down)) in self.0.row(0, y).iter().zip(self.0.row(1, y)).enumerate()
                {
                    let at =
                        |step: f32| [right.mul_add(step, x as f32), down.mul_add(step, y as f32)];
                    let (from, to) = (bicubic(first, at(-t)), bicubic(second, at(1.0 - t)));
                    let mixed = |c: usize| (to[c] - from[c]).mul_add(t, from[c]);
                    [r[x], g[x], b[x], a[x]] = [mixed(0), mixed(1), mixed(2), mixed(3)];
                }
            },
        );
        frame
    }
}

/// From coarse to fine.
fn flow(pictures: &[Bitmap<Rgba8>; 2]) -> Field {
    let size = pictures[0].size();
    let coarse = match size[0].min(size[1]) {
        1 => return Field::still(size),
        shorter if shorter < 2 * SMALLEST_SIDE => Field::still(size),
        _ => flow(&pictures.each_ref().map(halve)).doubled(size),
    };
    let (solver, details) = (Solver::new(Goal::Flow), Details(pictures.each_ref().map(detail)));
    // Fine detail that stands still first shows at this level, and must not keep the motion round it.
    let [moved, still] = [&coarse, &Field::still(size)].map(|field| solver.errors(field, &details));
    let start = coarse.changed(|_, y, row| {
        for (part, at) in row.iter_mut().zip(y * size[0]..) {
            if moved[at] > 2.0 * (still[at] + 1.0) {
                *part = 0.0;
            }
        }
    });
    (0..STEPS).fold(start, |field, _| solver.improve(&field, &details))
}

/// Smoke thins and fire dims as they move, so it is their detail that is matched, not their light.
fn detail(picture: &Bitmap<Rgba8>) -> Bitmap<Rgba8> {
    let size = picture.size();
    let blurs =
        DETAIL.map(|deviation| Filter::new(Kernel::Gaussian(deviation, Edge::Clamp), size, size));
    let planes = [0, 1, 2, 3].map(|c| {
        let plane: Vec<_> =
            picture.texels.iter().map(|texel| f32::from(texel.0.to_le_bytes()[c])).collect();
        blurs.each_ref().map(|blur| blur.apply(&plane))
    });
    Bitmap::from_rows(size, |y, row| {
        for (texel, at) in row.iter_mut().zip(y * size[0]..) {
            *texel = Rgba8::pack(planes.each_ref().map(|[fine, broad]| {
                let detail = fine[at] - broad[at];
                0.5 + 0.5 * detail / (detail.abs() + CONTRAST)
            }));
        }
    })
}

/// Of two frames, which should match when each is moved halfway.
struct Details([Bitmap<Rgba8>; 2]);

impl Objective for Details {
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, field: &Field, y: usize, row: &mut [Quadratic<S>]) {
        for (run, sums) in row.iter_mut().enumerate() {
            let at = [run * RUN, y];
            let first = Footprint::of(&self.0[0], at, field.run(simd, at), -0.5);
            let second = Footprint::of(&self.0[1], at, field.run(simd, at), 0.5);
            for c in 0..4 {
                let ([a, a_x, a_y], [b, b_x, b_y]) = (first.read(c), second.read(c));
                sums.add(a - b, [(a_x + b_x) * 0.5, (a_y + b_y) * 0.5]);
            }
        }
    }
}

/// A Catmull-Rom read, since a bilinear one would make the pictures between softer than the frames.
/// It keeps within the four nearest pixels, so edges do not ring.
#[inline(always)]
fn bicubic(frame: &Frame, [x, y]: [f32; 2]) -> [f32; 4] {
    let ((columns, across), (rows, down)) = (taps(x, frame.width), taps(y, frame.height));
    let mut pixel = [0.0; 4];
    for (value, plane) in pixel.iter_mut().zip(&frame.planes) {
        let near = rows.map(|row| columns.map(|column| plane[row * frame.width + column]));
        let [a, b, c, d] = [near[1][1], near[1][2], near[2][1], near[2][2]];
        let smooth = dot(near.map(|row| dot(row, across)), down);
        *value = smooth.max(a.min(b).min(c.min(d))).min(a.max(b).max(c.max(d)));
    }
    pixel
}

#[inline(always)]
fn taps(at: f32, count: usize) -> ([usize; 4], [f32; 4]) {
    let at = at.clamp(0.0, (count - 1) as f32);
    let (whole, f) = (at as usize, at.fract());
    let weights = [
        ((1.0 - 0.5 * f) * f - 0.5) * f,
        (1.5 * f - 2.5) * f * f + 1.0,
        ((2.0 - 1.5 * f) * f + 0.5) * f,
        (0.5 * f - 0.5) * f * f,
    ];
    ([0, 1, 2, 3].map(|tap| (whole + tap).saturating_sub(1).min(count - 1)), weights)
}

#[inline(always)]
fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}
