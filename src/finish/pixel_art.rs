//! Hard alpha, a palette and ordered dither.

use super::bands::{each_frame_row, map_frame};
use super::pixel::{greater, straight};
use super::{Form, Rgba8, Storage, Texel, store};
use crate::math::saturate;
use crate::picture::{ColorSpace, Frame, decode_srgb};

/// Pixels matched against the palette at a time.
const RUN: usize = 64;
/// How much a step in red, green and blue shows.
const WEIGHTS: [f32; 3] = [0.55, 0.77, 0.4];
/// What a mix pays for the distance between its two colours, which shows as grain.
const GRAIN_COST: f32 = 4.0;
/// Thresholds in sixteenths. They are tied to the pixel, so the pattern holds still.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) fn harden_alpha(frame: &mut Frame, cutoff: f32) {
    map_frame(
        frame,
        #[inline(always)]
        move |pixel| {
            let [r, g, b, alpha] = straight(pixel);
            if alpha >= cutoff { [r, g, b, 1.0] } else { [0.0; 4] }
        },
    );
}

/// The stored colours of a frame's visible pixels, to fit a palette to.
pub fn palette_samples(frame: &Frame, space: ColorSpace) -> Vec<[u8; 4]> {
    let storage = Storage { form: Form::Straight, srgb: space == ColorSpace::Linear };
    let visible = store::<Rgba8>(frame, storage).texels.into_iter().filter(|t| t.has_alpha());
    visible.map(|texel| (texel.0 | 0xff00_0000).to_le_bytes()).collect()
}

/// The colours that a frame may use.
pub struct PaletteMap {
    /// Weighted sRGB, where distances are measured.
    points: Vec<[f32; 3]>,
    /// The same colours in the frame's space.
    colors: Vec<[f32; 3]>,
    dither: f32,
    srgb: bool,
}

impl PaletteMap {
    /// `colors` are sRGB, and there is at least one.
    pub fn new(colors: &[[u8; 3]], dither: f32, space: ColorSpace) -> Self {
        let srgb = space == ColorSpace::Linear;
        let stored = colors.iter().map(|color| color.map(|level| f32::from(level) / 255.0));
        Self {
            points: stored.clone().map(|color| [0, 1, 2].map(|c| color[c] * WEIGHTS[c])).collect(),
            colors: stored.map(|color| if srgb { color.map(decode_srgb) } else { color }).collect(),
            dither,
            srgb,
        }
    }

    pub(super) fn apply(&self, frame: &mut Frame) {
        each_frame_row(
            frame,
            #[inline(always)]
            |y, [r, g, b, a]| {
                for start in (0..r.len()).step_by(RUN) {
                    let count = RUN.min(r.len() - start);
                    let (mut wanted, mut alphas) = ([[0.0; RUN]; 3], [0.0; RUN]);
                    for (i, x) in (start..start + count).enumerate() {
                        let pixel = straight([r[x], g[x], b[x], a[x]]);
                        [wanted[0][i], wanted[1][i], wanted[2][i], alphas[i]] = pixel;
                    }
                    if alphas == [0.0; RUN] {
                        continue;
                    }
                    let choices = self.choose(self.to_points(wanted), BAYER[y % 4]);
                    for (i, x) in (start..start + count).enumerate() {
                        let (color, alpha) = (self.colors[choices[i] as usize], alphas[i]);
                        [r[x], g[x], b[x]] = color.map(|channel| channel * alpha);
                        a[x] = alpha;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn to_points(&self, mut colors: [[f32; RUN]; 3]) -> [[f32; RUN]; 3] {
        for (channel, weight) in colors.iter_mut().zip(WEIGHTS) {
            for value in channel {
                *value = weight * if self.srgb { Rgba8::srgb(*value) } else { saturate(*value) };
            }
        }
        colors
    }

    /// The nearest colour or, as often as a mix of the two needs, its best partner.
    #[inline(always)]
    fn choose(&self, wanted: [[f32; RUN]; 3], thresholds: [u8; 4]) -> [u32; RUN] {
        let (mut nearest, mut error) = ([0; RUN], [f32::MAX; RUN]);
        for (index, point) in (0..).zip(&self.points) {
            for i in 0..RUN {
                let miss =
                    [wanted[0][i] - point[0], wanted[1][i] - point[1], wanted[2][i] - point[2]];
                let distance = dot(miss, miss);
                nearest[i] = if distance < error[i] { index } else { nearest[i] };
                error[i] = if distance < error[i] { distance } else { error[i] };
            }
        }
        if self.dither == 0.0 {
            return nearest;
        }
        let base = [0, 1, 2].map(|c| nearest.map(|index| self.points[index as usize][c]));
        let (mut partner, mut fraction, mut best_gain) = (nearest, [0.0; RUN], [0.0; RUN]);
        for (index, point) in (0..).zip(&self.points) {
            for i in 0..RUN {
                let [r, g, b] = [base[0][i], base[1][i], base[2][i]];
                let step = [point[0] - r, point[1] - g, point[2] - b];
                let along = dot(step, [wanted[0][i] - r, wanted[1][i] - g, wanted[2][i] - b]);
                let mix = saturate(along / greater(dot(step, step), 1e-12));
                let gain = mix * along / GRAIN_COST.mul_add(dot(step, step), 1.0);
                let better = gain > best_gain[i];
                partner[i] = if better { index } else { partner[i] };
                fraction[i] = if better { mix } else { fraction[i] };
                best_gain[i] = if better { gain } else { best_gain[i] };
            }
        }
        std::array::from_fn(|i| {
            // Less dither narrows the mixed zone round the border between the two colours.
            let offset = (f32::from(thresholds[i % 4]) + 0.5) / 16.0 - 0.5;
            if fraction[i] > offset.mul_add(self.dither, 0.5) { partner[i] } else { nearest[i] }
        })
    }
}

#[inline(always)]
fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dither_mixes_two_colours_in_proportion() {
        let whites = |dither: f32| {
            let mut frame = Frame::from_fn(8, 8, |_, _| [0.25, 0.25, 0.25, 1.0]);
            PaletteMap::new(&[[0; 3], [255, 0, 255], [255; 3]], dither, ColorSpace::Gamma)
                .apply(&mut frame);
            assert_eq!(frame.planes[0], frame.planes[1]);
            frame.planes[0].iter().sum::<f32>()
        };
        assert_eq!([whites(0.0), whites(1.0)], [0.0, 16.0]);
    }
}
