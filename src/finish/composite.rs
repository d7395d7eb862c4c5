//! Lays one frame over another. Both stay light and coverage, so the result over any background
//! is the two drawn over that background in turn.

use glam::{Affine2, Mat2, Vec2};

use super::bands::{each_frame_row, frame_row, map_frame};
use super::look::edge_fade;
use super::pixel::{content, dimmest};
use super::reblend;
use crate::math::saturate;
use crate::picture::Frame;
use crate::recipe::LayerBlend;

/// `origin` is where the layer's top left lands. It must lie wholly within `stack`.
pub fn composite(
    stack: &mut Frame,
    layer: &Frame,
    origin: [usize; 2],
    blend: LayerBlend,
    opacity: f32,
) {
    match blend {
        LayerBlend::Normal => lay(
            stack,
            layer,
            origin,
            #[inline(always)]
            move |[r, g, b, a]| {
                ([1.0 - a * opacity; 3], [r * opacity, g * opacity, b * opacity, a * opacity])
            },
        ),
        LayerBlend::Add => lay(
            stack,
            layer,
            origin,
            #[inline(always)]
            move |[r, g, b, _]| ([1.0; 3], [r * opacity, g * opacity, b * opacity, 0.0]),
        ),
        LayerBlend::Multiply => lay(
            stack,
            layer,
            origin,
            #[inline(always)]
            move |[r, g, b, a]| {
                let over_white = |light: f32| (light - a).mul_add(opacity, 1.0);
                let kept = [over_white(r), over_white(g), over_white(b)];
                // One alpha cannot hold a coloured filter. The darkest channel is exact over black.
                (kept, [0.0, 0.0, 0.0, saturate(1.0 - dimmest(kept))])
            },
        ),
        LayerBlend::Erase => lay(
            stack,
            layer,
            origin,
            #[inline(always)]
            move |pixel| {
                let erased = content(pixel) * opacity;
                ([1.0 - erased; 3], [0.0, 0.0, 0.0, -erased])
            },
        ),
    }
}

/// `rule` gives the factors for the stack's light, then the light to add and the coverage to lay
/// over its own. A negative coverage takes that fraction of its own away.
fn lay(
    stack: &mut Frame,
    layer: &Frame,
    [left, top]: [usize; 2],
    rule: impl Fn([f32; 4]) -> ([f32; 3], [f32; 4]) + Sync + Copy,
) {
    each_frame_row(
        stack,
        #[inline(always)]
        |y, planes| {
            let Some(y) = y.checked_sub(top).filter(|&y| y < layer.height) else { return };
            let ([r, g, b, a], own_copy) =
                (planes.map(|row| &mut row[left..][..layer.width]), rule);
            for ((((r, g), b), a), pixel) in
                r.iter_mut().zip(g).zip(b).zip(a).zip(frame_row(layer, y))
            {
                let (kept, [red, green, blue, coverage]) = own_copy(pixel);
                (*r, *g, *b) =
                    (r.mul_add(kept[0], red), g.mul_add(kept[1], green), b.mul_add(kept[2], blue));
                *a = coverage.mul_add(if coverage < 0.0 { *a } else { 1.0 - *a }, *a);
            }
        },
    );
}

/// Cuts a frame off at the edges of a picture of `size` that lies in it, and fades it towards them
/// over `fade` of that picture. `to_picture` takes its pixels, from the top left, to the picture's.
pub fn confine(frame: &mut Frame, to_picture: Affine2, size: Vec2, fade: f32) {
    each_frame_row(
        frame,
        #[inline(always)]
        |y, [r, g, b, a]| {
            let start = to_picture.transform_point2(Vec2::new(0.5, y as f32 + 0.5));
            for (x, (((r, g), b), a)) in r.iter_mut().zip(g).zip(b).zip(a).enumerate() {
                let at = start + to_picture.x_axis * x as f32;
                let factor = |at: f32, pixels: f32| match fade > 0.0 {
                    true => edge_fade(at, pixels, fade),
                    false => f32::from((0.0..=pixels).contains(&at)),
                };
                let kept = factor(at.x, size.x) * factor(at.y, size.y);
                (*r, *g, *b, *a) = (*r * kept, *g * kept, *b * kept, *a * kept);
            }
        },
    );
}

/// Turns or mirrors the right and up of a frame of normals, which are stored times coverage.
pub fn turn_normals(frame: &mut Frame, turn: Mat2) {
    map_frame(frame, move |[r, g, b, a]| {
        let turned = turn * (Vec2::new(r, g) - a / 2.0) + a / 2.0;
        [turned.x.max(0.0), turned.y.max(0.0), b, a]
    });
}

/// Makes a gamma project's frame fit to be laid over linear light.
pub fn to_linear(frame: &mut Frame) {
    map_frame(frame, reblend::for_linear);
}
