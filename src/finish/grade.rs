//! The looks that a frame and a layer both take: what an artist changes without touching the effect.

use rayon::prelude::*;

use super::bands::{each_frame_row, each_row, frame_row, map_frame};
use super::cell::LUMINANCE;
use super::outline::draw_outline;
use super::pixel::{brightest, dimmest, greater, lesser};
use super::surface::Surface;
use crate::math::saturate;
use crate::picture::{ColorSpace, Frame, decode_srgb, encode_srgb, from_oklab, to_oklab};
use crate::recipe::{AlphaFrom, Color, Curve, FrameSettings};

/// Steps of a gradient map's table. They fall on the 8-bit levels and on their thirds.
const GRADIENT_STEPS: usize = 765;

pub struct Grade {
    settings: FrameSettings,
    space: ColorSpace,
    /// In linear light.
    gradient: Option<Vec<[f32; 4]>>,
}

impl Grade {
    pub fn new(settings: &FrameSettings, space: ColorSpace) -> Self {
        let gradient = settings.gradient_map.clone().map(|keys| {
            let curve = Curve { keys, ease: Default::default() };
            let color = |step| curve.at(step as f64 / GRADIENT_STEPS as f64);
            (0..GRADIENT_STEPS + 2).map(|step| color(step).in_space(ColorSpace::Linear)).collect()
        });
        Self { settings: settings.clone(), space, gradient }
    }

    /// All the steps below, in their order.
    pub fn apply(&self, frame: &mut Frame, progress: f64) {
        self.take_alpha(frame);
        self.recolor(frame, progress);
        self.outline(frame, progress);
    }

    pub fn take_alpha(&self, frame: &mut Frame) {
        if self.settings.alpha_from == AlphaFrom::Brightness {
            map_frame(
                frame,
                #[inline(always)]
                move |[r, g, b, a]| [r, g, b, lesser(brightest([r, g, b]), a)],
            );
        }
    }

    /// Posterising, the gradient map, hue, saturation and tint.
    pub fn recolor(&self, frame: &mut Frame, progress: f64) {
        let (settings, gamma) = (&self.settings, self.space == ColorSpace::Gamma);
        if let Some(steps) = &settings.posterize {
            posterize(frame, steps.at(progress).round(), gamma);
        }
        if let Some(gradient) = &self.gradient {
            map_frame(frame, move |pixel| map_gradient(pixel, gradient, gamma));
        }
        let degrees = settings.hue.at(progress).rem_euclid(360.0);
        let (turn, saturation) =
            (libm::sincosf(degrees.to_radians()), settings.saturation.at(progress));
        if degrees != 0.0 || saturation != 1.0 {
            map_frame(
                frame,
                #[inline(always)]
                move |pixel| {
                    let surface = Surface::of(pixel, gamma, true);
                    let turned =
                        if degrees == 0.0 { surface.color } else { turn_hue(surface.color, turn) };
                    surface.with(saturated(turned, saturation, brightest(surface.color)))
                },
            );
        }
        let tint = settings.tint.at(progress);
        if tint != Color::WHITE {
            let [r, g, b, a] = tint.in_space(self.space);
            let by @ [.., opacity] = [r, g, b, saturate(a)];
            map_frame(
                frame,
                #[inline(always)]
                move |[r, g, b, a]| {
                    [r * by[0] * opacity, g * by[1] * opacity, b * by[2] * opacity, a * opacity]
                },
            );
        }
    }

    pub fn outline(&self, frame: &mut Frame, progress: f64) {
        if let Some(outline) = &self.settings.outline {
            let color = outline.color.at(progress).in_space(self.space);
            draw_outline(frame, outline.width.at(progress), color);
        }
    }

    /// How many pixels the picture may grow by on each side.
    pub fn reach(&self) -> f32 {
        let widths = self.settings.outline.iter().flat_map(|outline| outline.width.values());
        widths.fold(0.0, |widest, width| (width + 1.0).max(widest))
    }
}

#[inline(always)]
fn luminance([r, g, b]: [f32; 3]) -> f32 {
    r.mul_add(LUMINANCE[0], g.mul_add(LUMINANCE[1], b * LUMINANCE[2]))
}

/// A rotation of Oklab's two chroma axes.
#[inline(always)]
fn turn_hue(color: [f32; 3], (sine, cosine): (f32, f32)) -> [f32; 3] {
    let [lightness, a, b] = to_oklab(color);
    from_oklab([lightness, a * cosine - b * sine, a * sine + b * cosine])
}

/// Scales the distance from grey of the same luminance, but no further than keeps every channel
/// between 0 and 1, or `peak` for a colour that was brighter. Clipping would change the lightness.
#[inline(always)]
fn saturated(color @ [r, g, b]: [f32; 3], saturation: f32, peak: f32) -> [f32; 3] {
    let grey = greater(luminance(color), 0.0);
    let below = grey / greater(grey - dimmest(color), 1e-20);
    let above = greater(greater(peak, 1.0) - grey, 0.0) / greater(brightest(color) - grey, 1e-20);
    let scale = lesser(saturation, lesser(below, above));
    let channel = |value: f32| greater((value - grey).mul_add(scale, grey), 0.0);
    [channel(r), channel(g), channel(b)]
}

fn map_gradient(pixel: [f32; 4], gradient: &[[f32; 4]], gamma: bool) -> [f32; 4] {
    let surface = Surface::of(pixel, gamma, true);
    let light = luminance(surface.color);
    let brightness = saturate(encode_srgb(light));
    let position = brightness * GRADIENT_STEPS as f32;
    let [from, to] = [0, 1].map(|next| gradient[position as usize + next]);
    let mixed = |at: usize| (to[at] - from[at]).mul_add(position.fract(), from[at]);
    // No added light must stay none, whatever colour the gradient starts with.
    let floor = surface.added * (1.0 - brightness);
    let color =
        [0, 1, 2].map(|at| greater(mixed(at) - floor * gradient[0][at], 0.0) * greater(light, 1.0));
    surface.with(color).map(|value| value * saturate(mixed(3)))
}

/// Rounds brightness to `steps` levels from black to white. Each jump is spread over one pixel, by
/// how fast the brightness changes there.
fn posterize(frame: &mut Frame, steps: f32, gamma: bool) {
    let (width, height, gaps) = (frame.width, frame.height, steps - 1.0);
    let mut levels = vec![0.0; width * height];
    each_row(
        &mut levels,
        width,
        #[inline(always)]
        |y, row| {
            for (level, pixel) in row.iter_mut().zip(frame_row(frame, y)) {
                *level = encode_srgb(luminance(Surface::of(pixel, gamma, true).color)) * gaps;
            }
        },
    );
    let rounded = |at: usize| {
        let (x, y, level) = (at % width, at / width, levels[at]);
        // The gentler side's, so that an edge between two flat colours counts as flat.
        let slope = |before: usize, after: usize| {
            lesser((level - levels[before]).abs(), (levels[after] - level).abs())
        };
        let across = slope(at - usize::from(x > 0), at + usize::from(x + 1 < width));
        let down = slope(at - width * usize::from(y > 0), at + width * usize::from(y + 1 < height));
        let spread = (across * across + down * down).sqrt().clamp(1e-6, 1.0);
        (level.floor() + saturate((level.fract() - 0.5) / spread + 0.5)) / gaps
    };
    let brightness: Vec<f32> =
        (0..levels.len()).into_par_iter().with_min_len(1 << 16).map(rounded).collect();
    each_frame_row(
        frame,
        #[inline(always)]
        |y, [r, g, b, a]| {
            for ((((r, g), b), a), &brightness) in
                r.iter_mut().zip(g).zip(b).zip(a).zip(&brightness[y * width..])
            {
                let surface = Surface::of([*r, *g, *b, *a], gamma, true);
                let (color @ [red, green, blue], light) = (surface.color, decode_srgb(brightness));
                let gain = light / greater(luminance(color), 1e-20);
                let color = saturated(
                    [red * gain, green * gain, blue * gain],
                    1.0,
                    greater(brightest(color), light),
                );
                [*r, *g, *b, *a] = surface.with(color);
            }
        },
    );
}
