//! The one conversion on the way out: light and coverage to colour and alpha.

use std::ops::Range;

use super::pixel::{brightest, greater, lesser, straight};
use super::{Bitmap, Rgba8, Texel, reblend};
use crate::picture::{ColorSpace, Frame};

const RUN: usize = 64;

/// Some pixels of a row, plane by plane.
type Run = [[f32; RUN]; 4];

/// What the stored colour and alpha mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Colour apart from alpha. Added light takes its alpha from its brightest channel.
    Straight,
    /// Straight, with alpha rounded to 0 or 1.
    Cutout,
    /// The light and the coverage as they are.
    Premultiplied,
    /// Premultiplied, with alpha never zero under light, since Phaser drops such texels.
    PremultipliedWithAlpha,
    /// Opaque, over this colour of the frame's own space.
    Matte([f32; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storage {
    pub form: Form,
    /// Whether colour goes through the sRGB curve.
    pub srgb: bool,
}

impl Storage {
    /// What is stored where nothing was drawn.
    pub fn clear<T: Texel>(self) -> T {
        let Form::Matte(matte) = self.form else { return T::default() };
        let [r, g, b] = if self.srgb { matte.map(T::srgb) } else { matte };
        T::pack([r, g, b, 1.0])
    }
}

/// Converts a frame to texels.
pub fn store<T: Texel>(frame: &Frame, storage: Storage) -> Bitmap<T> {
    store_reblended(frame, None, storage)
}

/// As [`store`], but a frame of the other space is first made fit to be blended in `space`.
pub fn store_reblended<T: Texel>(
    frame: &Frame,
    space: Option<ColorSpace>,
    storage: Storage,
) -> Bitmap<T> {
    let Storage { form, srgb } = storage;
    // Colour under no alpha is dropped, so that all clear texels are the same.
    let drops_hidden = matches!(form, Form::Straight | Form::Cutout);
    convert(
        frame,
        #[inline(always)]
        |run| {
            match space {
                Some(ColorSpace::Gamma) => map_run(run, reblend::for_gamma::<T>),
                Some(ColorSpace::Linear) => map_run(run, reblend::for_linear),
                None => {}
            }
            if form == Form::Straight && srgb {
                map_run(run, cover_faint_light::<T>);
            }
            apply_form(run, form);
            if srgb {
                apply_srgb::<T>(run);
            }
        },
        storage.clear(),
        drops_hidden,
    )
}

/// Stored colour times alpha, which weighs differences much as the eye does.
pub(super) fn as_seen(frame: &Frame, srgb: bool) -> Bitmap<Rgba8> {
    convert(
        frame,
        #[inline(always)]
        |run| {
            apply_form(run, Form::Straight);
            if srgb {
                apply_srgb::<Rgba8>(run);
            }
            map_run(
                run,
                #[inline(always)]
                |[r, g, b, a]| [r * a, g * a, b * a, a],
            );
        },
        Rgba8(0),
        false,
    )
}

/// Works a run at a time, in stages: one long chain of operations per pixel would leave the CPU
/// waiting. Runs where nothing was drawn are only filled in.
fn convert<T: Texel>(
    frame: &Frame,
    stages: impl Fn(&mut Run) + Sync,
    clear: T,
    drops_hidden: bool,
) -> Bitmap<T> {
    Bitmap::from_rows(
        [frame.width, frame.height],
        #[inline(always)]
        |y, row| {
            let (clear, drops_hidden) = (clear, drops_hidden);
            let mut run = [[0.0; RUN]; 4];
            for (start, out) in (y * frame.width..).step_by(RUN).zip(row.chunks_mut(RUN)) {
                let mut bits = 0;
                for (values, plane) in run.iter_mut().zip(&frame.planes) {
                    match plane[start..].first_chunk() {
                        Some(whole) => *values = *whole,
                        None => values[..out.len()].copy_from_slice(&plane[start..][..out.len()]),
                    }
                    for value in values {
                        bits |= value.to_bits();
                    }
                }
                let mut texels = [clear; RUN];
                if bits != 0 {
                    stages(&mut run);
                    for (i, out) in texels.iter_mut().enumerate() {
                        let texel = T::pack([run[0][i], run[1][i], run[2][i], run[3][i]]);
                        *out = if drops_hidden && !texel.has_alpha() { clear } else { texel };
                    }
                }
                match out.first_chunk_mut() {
                    Some(whole) => *whole = texels,
                    None => out.copy_from_slice(&texels[..out.len()]),
                }
            }
        },
    )
}

#[inline(always)]
fn map_run([r, g, b, a]: &mut Run, change: impl Fn([f32; 4]) -> [f32; 4]) {
    for i in 0..RUN {
        [r[i], g[i], b[i], a[i]] = change([r[i], g[i], b[i], a[i]]);
    }
}

#[inline(always)]
fn apply_srgb<T: Texel>(run: &mut Run) {
    for value in run[..3].as_flattened_mut() {
        *value = T::srgb(*value);
    }
}

#[inline(always)]
fn apply_form(run: &mut Run, form: Form) {
    match form {
        Form::Premultiplied => {}
        Form::Straight | Form::Cutout => {
            map_run(run, straight);
            if form == Form::Cutout {
                run[3] = run[3].map(|alpha| f32::from(alpha >= 0.5));
            }
        }
        Form::PremultipliedWithAlpha => map_run(
            run,
            #[inline(always)]
            |[r, g, b, coverage]| {
                [r, g, b, greater(coverage, lesser(brightest([r, g, b]), 1.0 / 255.0))]
            },
        ),
        Form::Matte([red, green, blue]) => map_run(
            run,
            #[inline(always)]
            |[r, g, b, coverage]| {
                let shown = 1.0 - coverage;
                [red.mul_add(shown, r), green.mul_add(shown, g), blue.mul_add(shown, b), 1.0]
            },
        ),
    }
}

/// The first step of 8-bit alpha is 13 levels on screen, where it is blended in linear light. So
/// faint added light takes the next step up, and its colour, which has finer steps, makes up for it.
#[inline(always)]
fn cover_faint_light<T: Texel>([r, g, b, coverage]: [f32; 4]) -> [f32; 4] {
    /// From half a level on screen, to where a step of alpha is about one.
    const FAINT: Range<f32> = 1.5e-4..0.125;
    let brightest = brightest([r, g, b]);
    let is_faint = FAINT.contains(&brightest);
    let is_added = brightest > coverage * 1.001;
    [r, g, b, if is_faint & is_added { T::alpha_above(brightest) } else { coverage }]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{decode_srgb, encode_srgb};

    fn stored(pixel: [f32; 4], form: Form) -> [u8; 4] {
        let frame = Frame::from_fn(1, 1, |_, _| pixel);
        store::<Rgba8>(&frame, Storage { form, srgb: true }).texels[0].0.to_le_bytes()
    }

    #[test]
    fn faint_added_light_is_true_over_black() {
        for level in 0..=255u8 {
            let light = decode_srgb(f32::from(level) / 255.0);
            let [red, .., alpha] = stored([light, 0.0, 0.0, 0.0], Form::Straight).map(f32::from);
            let seen = encode_srgb(decode_srgb(red / 255.0) * alpha / 255.0) * 255.0;
            assert!((seen - f32::from(level)).abs() < 0.8, "{level} is seen as {seen}");
        }
        assert_eq!(stored([0.01; 4], Form::Straight), [255, 255, 255, 3]);
    }

    #[test]
    fn blended_and_added_light_are_stored_as_documented() {
        let (half_white, added) = ([0.5; 4], [0.5, 0.25, 0.0, 0.0]);
        assert_eq!(stored(half_white, Form::Straight), [255, 255, 255, 128]);
        assert_eq!(stored(half_white, Form::Premultiplied), [188, 188, 188, 128]);
        assert_eq!(stored(added, Form::Straight), [255, 188, 0, 128]);
        assert_eq!(stored(added, Form::Premultiplied), [188, 137, 0, 0]);
        assert_eq!(stored(added, Form::Matte([0.0; 3])), [188, 137, 0, 255]);
    }

    fn reblended(pixel: [f32; 4], space: ColorSpace, form: Form) -> [u8; 4] {
        let frame = Frame::from_fn(1, 1, |_, _| pixel);
        let storage = Storage { form, srgb: space == ColorSpace::Linear };
        store_reblended::<Rgba8>(&frame, Some(space), storage).texels[0].0.to_le_bytes()
    }

    #[test]
    fn added_light_can_keep_the_least_alpha() {
        let stored = |pixel| reblended(pixel, ColorSpace::Gamma, Form::PremultipliedWithAlpha);
        assert_eq!(stored([0.5, 0.25, 0.0, 0.0]), [188, 137, 0, 1]);
        assert_eq!(stored([0.0002, 0.0, 0.0, 0.0]), [1, 0, 0, 1]);
    }

    #[test]
    fn colour_made_for_the_other_space_is_true_over_black_and_white() {
        let same: fn(f32) -> f32 = |value| value;
        for (space, shaded_to_screen, blended_to_screen, texel_to_blended) in [
            (ColorSpace::Gamma, encode_srgb as fn(f32) -> f32, same, same),
            (ColorSpace::Linear, same, encode_srgb, decode_srgb),
        ] {
            let pixels =
                [[0.5; 4], [0.0, 0.0, 0.0, 0.5], [0.1, 0.1, 0.1, 0.7], [0.5, 0.25, 0.0, 0.0]];
            for (pixel, background) in pixels.into_iter().flat_map(|it| [(it, 0.0), (it, 1.0)]) {
                let texel =
                    reblended(pixel, space, Form::Premultiplied).map(|it| it as f32 / 255.0);
                for channel in [0, 2] {
                    let shown = texel_to_blended(texel[channel]) + background * (1.0 - texel[3]);
                    let truth = pixel[channel] + background * (1.0 - pixel[3]);
                    let error =
                        blended_to_screen(shown.min(1.0)) - shaded_to_screen(truth.min(1.0));
                    assert!(error.abs() <= 1.0 / 255.0, "{pixel:?} over {background} in {space:?}");
                }
            }
        }
    }
}
