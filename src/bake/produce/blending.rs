//! Which alpha form an output's colour takes, and which colour space it is made to be blended in.
//!
//! Partly clear colour looks right in one space only. Engines that disagree get an atlas each.

use super::target::Target;
use crate::picture::ColorSpace;
use crate::recipe::{Alpha, Engine, Format};
use crate::scene::Map;

impl Target<'_> {
    pub fn alpha(&self) -> Alpha {
        self.output.alpha.unwrap_or(match (self.recipe.frame.alpha, self.output.format) {
            (Alpha::Straight, Format::Exr) => Alpha::Premultiplied,
            (alpha, _) => alpha,
        })
    }

    /// The space in which frames are shaded.
    pub fn project_space(&self) -> ColorSpace {
        self.recipe.frame.color_space.unwrap_or_default()
    }

    /// The space that a map's values are made for.
    pub fn space(&self, map: Map) -> ColorSpace {
        let project = self.project_space();
        match map {
            Map::Gamma => ColorSpace::Gamma,
            Map::Linear => ColorSpace::Linear,
            _ if !map.is_light() || map.is_six_way() => project,
            _ if self.output.format == Format::Exr => ColorSpace::Linear,
            Map::Color if self.depends_on_blending() => {
                let engines = self.output.engines.iter().map(|engine| engine.blending(project));
                let agreed = engines.reduce(|all, next| if all == next { all } else { project });
                self.output.blending.or(agreed).unwrap_or(project)
            }
            _ => project,
        }
    }

    /// The colour for engines that do not blend in the project's space.
    pub fn second_color(&self) -> Map {
        match self.project_space() {
            ColorSpace::Linear => Map::Gamma,
            ColorSpace::Gamma => Map::Linear,
        }
    }

    /// The engines that take [`Map::Color`], then those that need the second colour.
    pub fn engines(&self) -> (Vec<Engine>, Vec<Engine>) {
        let one_serves_all = self.output.blending.is_some() || !self.depends_on_blending();
        let (project, color) = (self.project_space(), self.space(Map::Color));
        let takes_color = |engine: &&Engine| one_serves_all || engine.blending(project) == color;
        self.output.engines.iter().partition(takes_color)
    }

    /// Whether a map is made for gamma blending on request, and not just by a gamma project.
    pub fn is_asked_in_gamma(&self, map: Map) -> bool {
        let always_gamma =
            |engine: &Engine| engine.blending(ColorSpace::Linear) == ColorSpace::Gamma;
        let asked = self.output.blending.is_some() || self.output.engines.iter().any(always_gamma);
        asked && self.depends_on_blending() && self.space(map) == ColorSpace::Gamma
    }

    fn depends_on_blending(&self) -> bool {
        let is_partly_clear = match self.alpha() {
            Alpha::Straight => self.recipe.frame.alpha_cutoff().is_none(),
            Alpha::Premultiplied => true,
            Alpha::Additive => false,
        };
        is_partly_clear && self.output.format != Format::Exr && self.output.channels.is_none()
    }
}
