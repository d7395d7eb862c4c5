//! The changes that a recipe makes to every frame, in float.

use super::Grade;
use super::PaletteMap;
use super::bands::{each_frame_row, map_frame};
use super::glow::Halo;
use super::pixel::lesser;
use super::pixel_art::harden_alpha;
use super::surface::Surface;
use crate::math::{self, saturate};
use crate::picture::{ColorSpace, Frame};
use crate::recipe::{FrameSettings, Hex, Shorthand, ToneMap};

/// Alpha from brightness, exposure, glow, tone mapping, the [`Grade`], edge fade, hard alpha and the palette, in that order.
///
/// Nothing here adapts to a frame's content, so nothing flickers.
pub struct Look {
    space: ColorSpace,
    gain: f32,
    halo: Option<Halo>,
    tone_map: ToneMap,
    grade: Grade,
    /// The fade's factor for each column, and for each row.
    fade: Option<[Vec<f32>; 2]>,
    alpha_cutoff: Option<f32>,
    pub palette: Option<PaletteMap>,
}

impl Look {
    /// A palette that is to be fitted is left out, since that takes frames that have the rest.
    pub fn new(settings: &FrameSettings, space: ColorSpace) -> Self {
        let size = settings.picture();
        // A stop doubles linear light, whichever space holds it.
        let stops = settings.exposure / if space == ColorSpace::Gamma { 2.2 } else { 1.0 };
        Self {
            space,
            gain: math::exp2(stops),
            halo: settings.glow().map(|glow| Halo::new(glow, size, settings.tile)),
            tone_map: settings.tone_map,
            grade: Grade::new(settings, space),
            fade: (settings.edge_fade > 0.0).then(|| size.map(|n| fade(n, settings.edge_fade))),
            alpha_cutoff: settings.alpha_cutoff(),
            palette: match &settings.palette {
                Some(Shorthand::Long(given)) => {
                    let colors: Vec<_> = given.iter().map(|&Hex([r, g, b, _])| [r, g, b]).collect();
                    Some(PaletteMap::new(&colors, settings.dither, space))
                }
                _ => None,
            },
        }
    }

    /// Animation keys are read at `progress`.
    pub fn apply(&self, frame: &mut Frame, progress: f64) {
        self.apply_from_row(0, frame, progress);
    }

    /// Whether a strip can be finished alone. Glow, outlines and dithering need the whole.
    pub fn is_pointwise(&self) -> bool {
        self.halo.is_none() && self.palette.is_none() && self.grade.reach() == 0.0
    }

    pub fn apply_from_row(&self, top: usize, frame: &mut Frame, progress: f64) {
        self.apply_without_palette(top, frame, progress);
        if let Some(palette) = &self.palette {
            palette.apply(frame);
        }
    }

    /// For a picture under another light, whose colours the palette need not hold.
    pub fn apply_without_palette(&self, top: usize, frame: &mut Frame, progress: f64) {
        self.grade.take_alpha(frame);
        self.recolor(frame, progress);
        self.grade.outline(frame, progress);
        self.fade_edges(top, frame);
        if let Some(cutoff) = self.alpha_cutoff {
            harden_alpha(frame, cutoff);
        }
    }

    /// For a map of light alone: no alpha, outline or pixel art.
    pub fn apply_to_light(&self, frame: &mut Frame, progress: f64) {
        self.recolor(frame, progress);
        self.fade_edges(0, frame);
    }

    fn recolor(&self, frame: &mut Frame, progress: f64) {
        let gain = self.gain;
        if gain != 1.0 {
            map_frame(
                frame,
                #[inline(always)]
                move |[r, g, b, a]| [r * gain, g * gain, b * gain, a],
            );
        }
        if let Some(halo) = &self.halo {
            halo.add_to(frame);
        }
        match self.tone_map {
            ToneMap::None => {}
            ToneMap::Neutral => self.tone(frame, neutral),
            ToneMap::Reinhard => self.tone(frame, reinhard),
            ToneMap::Aces => self.tone(frame, aces),
        }
        self.grade.recolor(frame, progress);
    }

    fn fade_edges(&self, top: usize, frame: &mut Frame) {
        if let Some([columns, rows]) = &self.fade {
            each_frame_row(
                frame,
                #[inline(always)]
                |y, planes| {
                    let row = rows[top + y];
                    for plane in planes {
                        for (value, column) in plane.iter_mut().zip(columns) {
                            *value *= column * row;
                        }
                    }
                },
            );
        }
    }

    fn tone(&self, frame: &mut Frame, curve: impl Fn([f32; 3]) -> [f32; 3] + Sync + Copy) {
        let gamma = self.space == ColorSpace::Gamma;
        // With a toe, more light could come out darker as it turned from surface to added.
        let concave = self.tone_map != ToneMap::Aces;
        map_frame(
            frame,
            #[inline(always)]
            move |pixel| {
                let surface = Surface::of(pixel, gamma, concave);
                surface.with(curve(surface.color))
            },
        );
    }
}

fn fade(pixels: usize, fraction: f32) -> Vec<f32> {
    (0..pixels).map(|at| edge_fade(at as f32 + 0.5, pixels as f32, fraction)).collect()
}

/// A smooth step from 0 at the outermost pixels' centres to 1 at `fraction` of the way in.
#[inline(always)]
pub(super) fn edge_fade(position: f32, pixels: f32, fraction: f32) -> f32 {
    let inward = saturate((lesser(position, pixels - position) - 0.5) / (fraction * pixels));
    inward * inward * (3.0 - 2.0 * inward)
}

/// Each channel eases by itself, so hot orange turns yellow and then white, as film shows fire.
#[inline(always)]
fn neutral([r, g, b]: [f32; 3]) -> [f32; 3] {
    #[inline(always)]
    fn shoulder(x: f32) -> f32 {
        const KNEE: f32 = 0.6;
        let eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (x + (1.0 - 2.0 * KNEE));
        if x > KNEE { eased } else { x }
    }
    [shoulder(r), shoulder(g), shoulder(b)]
}

#[inline(always)]
fn reinhard([r, g, b]: [f32; 3]) -> [f32; 3] {
    [r / (1.0 + r), g / (1.0 + g), b / (1.0 + b)]
}

#[inline(always)]
fn aces([r, g, b]: [f32; 3]) -> [f32; 3] {
    /// Krzysztof Narkowicz's fit of the ACES curve. It reaches 1 a little above 7.
    #[inline(always)]
    fn film(light: f32) -> f32 {
        let x = lesser(light, 8.0);
        saturate(x * x.mul_add(2.51, 0.03) / x.mul_add(x.mul_add(2.43, 0.59), 0.14))
    }
    [film(r), film(g), film(b)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finished(settings: FrameSettings, pixel: [f32; 4]) -> Frame {
        let size = crate::recipe::Shorthand::Short(16);
        let mut frame = Frame::from_fn(16, 16, |_, _| pixel);
        Look::new(&FrameSettings { size, ..settings }, ColorSpace::Linear).apply(&mut frame, 0.0);
        frame
    }

    #[test]
    fn every_tone_curve_rises_and_stays_in_range() {
        for tone_map in [ToneMap::Neutral, ToneMap::Reinhard, ToneMap::Aces] {
            for coverage in [0.0, 0.3, 1.0] {
                let red = |light: f32| {
                    let settings = FrameSettings { tone_map, ..FrameSettings::default() };
                    finished(settings, [light, light / 4.0, 0.0, coverage]).pixel(0, 0)[0]
                };
                let curve = [0.0, 0.1, 0.3, 0.6, 1.0, 2.0, 6.0].map(red);
                assert!(curve.is_sorted_by(|a, b| a < b) && curve[0] == 0.0, "{curve:?}");
                assert!(red(1e30) <= 1.0001);
            }
        }
    }

    #[test]
    fn the_neutral_curve_leaves_dim_light_alone_whether_blended_or_added() {
        for pixel in [[0.25, 0.1, 0.0, 0.5], [0.5, 0.25, 0.0, 0.0]] {
            let settings = FrameSettings { tone_map: ToneMap::Neutral, ..FrameSettings::default() };
            assert_eq!(finished(settings, pixel).pixel(0, 0), pixel);
        }
    }

    #[test]
    fn a_stop_doubles_light_and_a_fade_clears_the_edge() {
        let settings = FrameSettings { exposure: 1.0, edge_fade: 0.25, ..FrameSettings::default() };
        let frame = finished(settings, [0.25, 0.0, 0.0, 0.5]);
        assert_eq!(frame.pixel(8, 8), [0.5, 0.0, 0.0, 0.5]);
        assert_eq!(frame.pixel(2, 8), [0.25, 0.0, 0.0, 0.25]);
        assert_eq!([frame.pixel(0, 8), frame.pixel(8, 15)], [[0.0; 4]; 2]);
    }
}
