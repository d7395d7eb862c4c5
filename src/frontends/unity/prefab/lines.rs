//! Trail and line renderers.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::Yaml;
use super::modules::texture_mode;
use super::parts::{Translator, shader_color};
use crate::diagnostic::Result;
use crate::frontends::Body;
use crate::particles::*;
use crate::picture::ColorSpace;
use crate::scene::Line;

/// Seconds that outlast any clip.
const FOREVER: f32 = 1000.0;

impl Translator<'_, '_> {
    /// It is the trail of one particle that sits on the transform for ever.
    pub fn trail(&mut self, index: usize, renderer: &Yaml) -> Result<()> {
        let parameters = renderer.get("m_Parameters");
        let trails = Trails {
            lifetime: (renderer.float("m_Time", 5.0) / FOREVER).into(),
            min_vertex_distance: renderer.float("m_MinVertexDistance", 0.1),
            world_space: true,
            texture_mode: texture_mode(parameters),
            texture_scale: parameters.vec2("textureScale", Vec2::ONE),
            size_affects_width: false,
            width_over_trail: MinMaxCurve::Curve(widths(renderer)),
            color_over_trail: MinMaxGradient::Gradient(colors(renderer)),
            ..Trails::default()
        };
        let linear_colors = self.vertex_space(renderer) == ColorSpace::Linear;
        self.emitters.push(Emitter {
            name: self.hierarchy.children[index].name.clone(),
            placement: self.placement(index, renderer),
            trails: Some(trails),
            renderer: Renderer { mode: RenderMode::None, linear_colors, ..Renderer::default() },
            ..Emitter::of_one_particle(FOREVER, ScalingMode::Shape)
        });
        self.add(index, renderer, 0, Body::Particles(self.emitters.len() - 1, Part::Trails), None)
    }

    pub fn line(&mut self, index: usize, renderer: &Yaml) -> Result<()> {
        let point = |it: &Yaml| Vec3::from(["x", "y", "z"].map(|axis| it.float(axis, 0.0)));
        let positions: Vec<_> = renderer.get("m_Positions").children().map(point).collect();
        let steps = positions.windows(2).map(|pair| pair[0].distance(pair[1]));
        let length: f32 = steps.clone().sum();
        if length <= 0.0 {
            return Ok(());
        }
        let (widths, colors, space) =
            (widths(renderer), colors(renderer), self.vertex_space(renderer));
        let mut along = 0.0;
        let points =
            positions.iter().zip([0.0].into_iter().chain(steps)).map(|(&position, step)| {
                along += step / length;
                RibbonPoint {
                    position,
                    width: widths.at(along),
                    color: shader_color(colors.at(along), space),
                }
            });
        let mut placement = self.placement(index, renderer);
        if renderer.flag("m_UseWorldSpace", true) {
            let to_world = Affine3A::from_translation(-self.hierarchy.saved_origin);
            let own = placement;
            placement =
                Placement::Animated(Arc::new(move |seconds| Pose { to_world, ..own.at(seconds) }));
        }
        let parameters = renderer.get("m_Parameters");
        let line = Line {
            points: points.collect(),
            placement,
            texture_mode: texture_mode(parameters),
            texture_scale: parameters.vec2("textureScale", Vec2::ONE),
            faces_camera: !parameters.flag("alignment", false),
            closed: renderer.flag("m_Loop", false),
        };
        self.add(index, renderer, 0, Body::Line(line), None)
    }

    fn vertex_space(&self, renderer: &Yaml) -> ColorSpace {
        if renderer.flag("m_ApplyActiveColorSpace", false) { self.space } else { ColorSpace::Gamma }
    }
}

/// Unity 5.4 and earlier have a width for each end.
fn widths(renderer: &Yaml) -> Curve {
    let parameters = renderer.get("m_Parameters");
    if parameters.get("widthCurve").is_present() {
        return parameters
            .get("widthCurve")
            .curve()
            .scaled(parameters.float("widthMultiplier", 1.0));
    }
    let end = |line: &str, trail: &str| parameters.float(line, renderer.float(trail, 1.0));
    Curve::linear(&[[0.0, end("startWidth", "m_StartWidth")], [1.0, end("endWidth", "m_EndWidth")]])
}

/// Unity 5.4 and earlier have five colours along a trail, and two along a line.
fn colors(renderer: &Yaml) -> Gradient {
    let parameters = renderer.get("m_Parameters");
    if parameters.get("colorGradient").is_present() {
        return parameters.get("colorGradient").gradient();
    }
    let of_line = ["m_StartColor", "m_EndColor"].map(|key| parameters.get(key));
    let stored = renderer.get("m_Colors").children().chain(of_line).filter(|it| it.is_present());
    let stored: Vec<_> = stored.map(Yaml::color).collect();
    let keys = stored
        .iter()
        .enumerate()
        .map(|(at, color)| (at as f32 / (stored.len() - 1).max(1) as f32, color));
    Gradient {
        colors: keys.clone().map(|(time, color)| (time, color.truncate())).collect(),
        alphas: keys.map(|(time, color)| (time, color.w)).collect(),
        stepped: false,
    }
}
