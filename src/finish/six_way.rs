//! Six-way light maps: how much light a picture gives back from each end of each axis.

use glam::Vec3;

use super::Tally;
use super::bands::{each_frame_row, frame_row};
use super::pixel::{content, greater, lesser};
use crate::picture::{Frame, encode_srgb};

/// Above this much emission, clipping and tone curves bend the hue of what a light adds.
const GLOWING: f32 = 0.05;

/// Light as it lands on black, by its brightest channel. So a pixel's hue, times this, is its lit colour.
pub struct SixWay {
    /// Right, top, back, left, bottom and front.
    sides: Vec<Vec<f32>>,
    emission: Vec<f32>,
    pub tally: Tally,
}

/// One of the two maps.
#[derive(Clone, Copy)]
pub enum Half {
    Positive,
    Negative,
}

impl SixWay {
    /// `lit` gives the picture under each of the six lights in turn, so that one is held at a time,
    /// and last under light from all around.
    pub fn new<E>(unlit: &Frame, lit: impl Iterator<Item = Result<Frame, E>>) -> Result<Self, E> {
        let (mut sides, mut tally) = (Vec::new(), Tally::default());
        for frame in lit {
            let is_side = sides.len() < 6;
            sides.push(gains(unlit, &frame?, is_side.then_some(&mut tally)));
        }
        let ambient = sides.pop().unwrap_or_default();
        let mut emission: Vec<f32> = pixels(unlit).map(Vec3::max_element).collect();
        for (at, emission) in emission.iter_mut().enumerate() {
            // A shader that reads only the light's direction is never unlit. Its darkest side stands in.
            let least = sides.iter().fold(0.0, |least, side| lesser(least, side[at]));
            sides.iter_mut().for_each(|side| side[at] -= least);
            *emission = greater(*emission + least, 0.0);
            let brighter = [0, 1, 2].map(|axis| greater(sides[axis][at], sides[axis + 3][at]));
            tally.count_ambient(ambient[at], brighter.into());
        }
        Ok(Self { sides, emission, tally })
    }

    /// Three sides, and opacity, as light and coverage. A `straight` map can hold no light above
    /// its opacity.
    pub fn sides(&self, half: Half, color: &Frame, straight: bool) -> Frame {
        let sides = &self.sides[3 * half as usize..];
        self.each_pixel(color, straight, |at, opacity| {
            let limit = if straight { opacity } else { f32::MAX };
            let [r, g, b] = [0, 1, 2].map(|axis| lesser(sides[axis][at], limit));
            [r, g, b, opacity]
        })
    }

    /// The negative map's alpha. With `srgb` it goes through the curve, as the colour channels
    /// will, since eight linear bits would band in a dim glow.
    pub fn emission(&self, color: &Frame, straight: bool, srgb: bool) -> Frame {
        self.each_pixel(color, straight, |at, opacity| {
            let emission = self.emission[at] / if straight { greater(opacity, 1e-20) } else { 1.0 };
            [0.0, 0.0, 0.0, if srgb && emission > 0.0 { encode_srgb(emission) } else { emission }]
        })
    }

    /// `pixel` is given the index and the opacity of each.
    fn each_pixel(
        &self,
        color: &Frame,
        straight: bool,
        pixel: impl Fn(usize, f32) -> [f32; 4] + Sync,
    ) -> Frame {
        let mut frame = Frame::clear(color.width, color.height);
        each_frame_row(&mut frame, |y, [r, g, b, a]| {
            for (x, baked) in frame_row(color, y).enumerate() {
                let at = y * color.width + x;
                let opacity = if straight { self.straight_opacity(at, baked) } else { baked[3] };
                [r[x], g[x], b[x], a[x]] = pixel(at, opacity);
            }
        });
        frame
    }

    /// The colour's own alpha. That of added light is its brightness, so there it makes room for
    /// the brightest side.
    fn straight_opacity(&self, at: usize, baked: [f32; 4]) -> f32 {
        let alpha = content(baked);
        let most = self.sides.iter().fold(alpha, |most, side| greater(most, side[at]));
        let added = 1.0 - baked[3] / greater(alpha, 1e-20);
        (lesser(most, 1.0) - alpha).mul_add(added, alpha)
    }
}

fn pixels(frame: &Frame) -> impl Iterator<Item = Vec3> {
    let [r, g, b, _] = &frame.planes;
    r.iter().zip(g).zip(b).map(|((&r, &g), &b)| Vec3::new(r, g, b))
}

/// What the light adds to each pixel, in the channel that it changes most.
fn gains(unlit: &Frame, lit: &Frame, mut tally: Option<&mut Tally>) -> Vec<f32> {
    let gain = |(unlit, lit): (Vec3, Vec3)| {
        let gain = lit - unlit;
        if let Some(tally) = tally.as_mut().filter(|_| unlit.max_element() < GLOWING) {
            tally.count_color(gain);
        }
        let (most, least) = (gain.max_element(), gain.min_element());
        if most >= -least { most } else { least }
    };
    pixels(unlit).zip(pixels(lit)).map(gain).collect()
}
