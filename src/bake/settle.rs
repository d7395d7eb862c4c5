//! Decides by a glance what a recipe and its effect have left open.

use crate::diagnostic::Result;
use crate::load::Open;
use crate::recipe::{Duration, Glow, Recipe, Shorthand};
use crate::render::{Glance, glance};
use crate::scene::{Scene, Timeline};

/// Like a game's bloom, it spreads only light above white.
const BLOOM: Glow = Glow { strength: 0.5, radius: 0.12, threshold: 1.0 };
const CROSSFADE: f64 = 0.25;
const MAX_GLANCES: usize = 3;
/// What fills less of the view than this was too small to measure well.
const SMALL: f32 = 0.3;

pub fn settle(scene: &mut Scene, recipe: &mut Recipe, open: Open) -> Result<()> {
    if open == Open::default() {
        return Ok(());
    }
    for _ in 0..MAX_GLANCES {
        let Glance { extent, end, has_seam, is_overbright } = glance(scene)?;
        let mut seconds = scene.timeline.duration();
        if open.end {
            seconds = (seconds * end * 1e4).ceil() / 1e4;
            recipe.time.duration = Some(Duration::Seconds(seconds));
        }
        if open.seam {
            recipe.time.crossfade = if has_seam { CROSSFADE } else { 0.0 };
        }
        if open.hdr && is_overbright {
            (recipe.frame.hdr, scene.stage.hdr) = (Some(true), true);
            if open.glow {
                recipe.frame.glow = Shorthand::Long(BLOOM);
            }
        }
        scene.timeline = Timeline::new(&recipe.time, seconds);
        let extent = extent.filter(|_| open.crop && scene.stage.camera.at(0.0, 0).orthographic);
        if let Some(extent) = extent {
            scene.stage.camera = scene.stage.camera.cropped(extent);
        }
        let is_small = extent.is_some_and(|[low, high]| (high - low).max_element() < 2.0 * SMALL);
        let is_brief = open.end && end < f64::from(SMALL);
        if !is_small && !is_brief {
            break;
        }
    }
    Ok(())
}
