//! A layer, shaded in the window of the stack's pixels that it lands on.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2};

use super::grab::over;
use super::{Canvas, Clip, Landing};
use crate::diagnostic::Result;
use crate::finish::{self, Grade, Look};
use crate::ir::Blend;
use crate::picture::{ColorSpace, Frame};
use crate::raster::{Drawn, to_pixels};
use crate::recipe::{FrameSettings, Glow, LayerBlend, Shorthand};
use crate::scene::{Layer, Map, Scene};

#[derive(Clone)]
pub struct LayerClip {
    /// Among its scene's layers.
    index: usize,
    pub clip: Clip,
    /// The window's top left on the canvas.
    origin: [usize; 2],
    /// From the canvas to the window, each from -1 to 1.
    to_window: DAffine2,
    finish: Arc<Look>,
    looks: Arc<Grade>,
}

impl LayerClip {
    /// `None` if it never shows on `canvas`.
    pub fn new(stack: &Scene, index: usize, map: Map, canvas: Canvas) -> Result<Option<Self>> {
        let layer = &stack.layers[index];
        let (stage, looks) =
            (&layer.scene.stage, Grade::new(&layer.looks, stack.stage.color_space));
        let animated = canvas.animated || layer.placement.is_animated();
        let transform = canvas.transform * layer.transform(stack.stage.size, 0.0);

        let size = DVec2::from(canvas.size.map(|side| side as f64));
        let (least, most) = match animated {
            true => (DVec2::ZERO, size),
            false => bounds(to_pixels(canvas.size) * transform, looks.reach().into(), size),
        };
        if !least.cmplt(most).all() {
            return Ok(None);
        }
        let window = (most - least).to_array().map(|side| side as usize);
        let to_window = to_pixels(window).inverse()
            * DAffine2::from_translation(-least)
            * to_pixels(canvas.size);

        // A solid picture that is turned has an edge that it did not have alone.
        let is_turned = animated || transform.x_axis.y.abs().min(transform.x_axis.x.abs()) > 1e-9;
        let mut passes =
            stage.draws.iter().flat_map(|draw| draw.material.passes.get(&map)).flatten();
        let is_solid = passes.any(|pass| pass.state.color_blend == Blend::OPAQUE);
        let samples = stage.samples.max(if is_turned && is_solid { 2 } else { 1 });
        let own = Canvas {
            size: window,
            samples,
            transform: to_window * transform,
            animated,
            is_layer: true,
            lighting: canvas.lighting,
        };

        let largest = (0..=16).map(|step| {
            let transform =
                canvas.transform * layer.transform(stack.stage.size, f64::from(step) / 16.0);
            (transform.matrix2.determinant() * size.element_product()).abs()
        });
        let magnified =
            (largest.fold(0.0, f64::max) / (stage.size[0] * stage.size[1]) as f64).sqrt();
        Ok(Some(Self {
            index,
            clip: Clip::on(&layer.scene, map, own)?,
            origin: [least.x, size.y - most.y].map(|at| at as usize),
            to_window,
            finish: finish_in(window, layer, magnified as f32).into(),
            looks: looks.into(),
        }))
    }

    /// `landing` is the stack's own at this moment.
    pub fn draw_over(
        &self,
        drawn: &mut Drawn,
        stack: &Scene,
        progress: f64,
        landing: Landing,
    ) -> Result<()> {
        let (layer, map) = (&stack.layers[self.index], self.clip.map);
        let Some(elapsed) = layer.elapsed(stack.timeline.seconds(progress)) else { return Ok(()) };
        let opacity = layer.placement.opacity.at(progress);
        let placed = layer.transform(stack.stage.size, progress);
        let transform = self.to_window * landing.transform * placed;
        let blend = layer.placement.blend.unwrap_or(self.clip.blend());
        let blend = match (map, blend) {
            (Map::Normal, LayerBlend::Multiply) => return Ok(()),
            (Map::Normal, LayerBlend::Add) => LayerBlend::Normal,
            _ => blend,
        };
        if opacity == 0.0 || transform.matrix2.determinant().abs() < 1e-12 {
            return Ok(());
        }

        let stage = &layer.scene.stage;
        let is_gamma_in_linear = map.is_light()
            && (stage.color_space, stack.stage.color_space)
                == (ColorSpace::Gamma, ColorSpace::Linear);
        let behind = self.clip.grabs().then(|| {
            let all = over(drawn.frame.clone(), landing.behind);
            let ([width, height], [left, top]) = (self.clip.canvas.size, self.origin);
            Frame::from_fn(width, height, |x, y| match all.pixel(left + x, top + y) {
                pixel if is_gamma_in_linear => {
                    finish::reblend::for_gamma::<finish::RgbaHalf>(pixel)
                }
                pixel => pixel,
            })
        });
        let landing = Landing { transform, behind: behind.as_ref(), strip: None };
        let (own, own_progress) = self.clip.playing(elapsed, layer.is_endless, landing)?;
        let mut frame = own.frame;
        match map {
            Map::Normal => {
                finish::turn_normals(&mut frame, turn_of(placed, stack.stage.size).as_mat2())
            }
            Map::Emission => self.finish.apply_to_light(&mut frame, own_progress),
            _ => self.finish.apply(&mut frame, own_progress),
        }
        // A quad that fills its picture draws nothing outside it.
        if stage.camera.has_silhouette()
            || !layer.scene.layers.is_empty()
            || layer.finish.edge_fade > 0.0
        {
            let from_top =
                DAffine2::from_cols_array(&[1.0, 0.0, 0.0, -1.0, 0.0, frame.height as f64]);
            let to_picture = to_pixels(stage.size)
                * transform.inverse()
                * to_pixels([frame.width, frame.height]).inverse();
            let size = stage.size.map(|side| side as f32).into();
            finish::confine(
                &mut frame,
                (to_picture * from_top).as_affine2(),
                size,
                layer.finish.edge_fade,
            );
        }
        if is_gamma_in_linear {
            finish::to_linear(&mut frame);
        }
        match map {
            Map::Normal => {}
            Map::Emission => self.looks.recolor(&mut frame, progress),
            _ => self.looks.apply(&mut frame, progress),
        }
        finish::composite(&mut drawn.frame, &frame, self.origin, blend, opacity);

        let as_stacks = |count: u64| {
            (count * stack.stage.samples.pow(2) as u64)
                .div_ceil(self.clip.canvas.samples.pow(2) as u64)
        };
        drawn.nan_samples += as_stacks(own.nan_samples);
        drawn.clipped_samples += as_stacks(own.clipped_samples);
        Ok(())
    }
}

/// The whole pixels within `size` that a picture covers, with `margin` round it.
fn bounds(to_pixels: DAffine2, margin: f64, size: DVec2) -> (DVec2, DVec2) {
    // Rounding must not add a row to a picture that ends between two.
    let reach = to_pixels.x_axis.abs() + to_pixels.y_axis.abs() + margin - 1e-4;
    let centre = to_pixels.translation;
    ((centre - reach).floor().max(DVec2::ZERO), (centre + reach).ceil().min(size))
}

/// A placement's rotation and mirroring, as the eye sees them in a picture of `size`.
pub fn turn_of(placed: DAffine2, size: [usize; 2]) -> DMat2 {
    let DMat2 { x_axis, y_axis } = (to_pixels(size) * placed).matrix2;
    DMat2::from_cols(x_axis.normalize_or_zero(), y_axis.normalize_or_zero())
}

/// The effect's own finish, for a window in which it is `magnified` times as large as alone. The
/// edge fade follows the picture and not the window, so it is left for [`finish::confine`].
fn finish_in(window: [usize; 2], layer: &Layer, magnified: f32) -> Look {
    let (settings, stage) = (&layer.finish, &layer.scene.stage);
    let shorter = |size: [usize; 2]| size[0].min(size[1]) as f32;
    let widened = magnified * shorter(stage.size) / shorter(window);
    let glow =
        settings.glow().map(|glow| Glow { radius: (glow.radius * widened).min(4.0), ..glow });
    let in_window = FrameSettings {
        size: Shorthand::Long(window.map(|side| side as u32)),
        glow: glow.map_or(settings.glow, Shorthand::Long),
        edge_fade: 0.0,
        ..settings.clone()
    };
    Look::new(&in_window, stage.color_space)
}
