//! A scene within a scene: when it plays, and where it lands.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, Vec2};

use super::Scene;
use crate::recipe::{FrameSettings, Placement};

pub struct Layer {
    pub scene: Arc<Scene>,
    pub placement: Placement,
    /// How its effect is finished when alone.
    pub finish: FrameSettings,
    /// The layer's own, which come after that.
    pub looks: FrameSettings,
    /// Its effect has no length, so it runs on with the stack's clock and never starts again.
    pub is_endless: bool,
}

impl Layer {
    /// In seconds of the stack.
    pub fn length(&self) -> f64 {
        self.placement.duration.unwrap_or(self.scene.timeline.length())
    }

    /// How far into its own playback it is at the stack's clock, in its own seconds, if it shows.
    pub fn elapsed(&self, clock: f64) -> Option<f64> {
        /// Rounding must not take a frame from either end.
        const SLACK: f64 = 1e-9;
        let timeline = &self.scene.timeline;
        let played = (clock - self.placement.start.unwrap_or(0.0)) / self.length();
        let runs_on = self.is_endless || timeline.looping();
        let has_begun = played > -SLACK || runs_on && self.placement.start.is_none();
        let end = if timeline.time().include_end { 1.0 + SLACK } else { 1.0 - SLACK };
        (self.placement.enabled && has_begun && (runs_on || played < end))
            .then(|| played * timeline.length())
    }

    /// From its own picture to the stack's, each from -1 to 1 with y up. A picture of another shape
    /// is fitted inside.
    pub fn transform(&self, stack: [usize; 2], progress: f64) -> DAffine2 {
        let Placement { position, scale, rotation, .. } = &self.placement;
        let [own, stack] =
            [self.scene.stage.size, stack].map(|[x, y]| DVec2::new(x as f64, y as f64));
        let size =
            own * (stack / own).min_element() * Vec2::from(scale.at(progress).pair()).as_dvec2();
        let turn = DMat2::from_angle(f64::from(rotation.at(progress)).to_radians());
        DAffine2::from_mat2_translation(
            DMat2::from_diagonal(stack.recip()) * turn * DMat2::from_diagonal(size),
            2.0 * Vec2::from(position.at(progress)).as_dvec2(),
        )
    }
}
