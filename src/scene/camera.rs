//! The camera over the whole clip: what the recipe sets, and a fit for the rest.

use glam::{Mat4, Quat, Vec2, Vec3, vec2};

use super::framing::{Fit, Hull};
use super::model::object_to_world;
use super::{Directions, View};
use crate::recipe::{self, Animated};

const DEFAULT_FOV: f32 = 30.0;
/// A prime, so that no whole number of turns shows the same few poses again and again.
const FRAMING_MOMENTS: u32 = 97;

#[derive(Clone)]
pub struct Camera {
    settings: recipe::Camera,
    directions: Directions,
    aspect: f32,
    /// Along the camera's own axes, and the same for every direction.
    fit: Fit,
    /// Half the width and height of a still quad that is to fill the frame.
    filling: Option<Vec2>,
}

impl Camera {
    /// Keeps `hull` in view as `scene` moves and turns it.
    pub fn framing(scene: &recipe::Scene, hull: &Hull, is_quad: bool, aspect: f32) -> Self {
        let camera = scene.camera.clone().unwrap_or_default();
        let mut moments = vec![0.0];
        if scene.is_animated() || camera.is_animated() {
            let turning_points =
                scene.position.keys().chain(scene.rotation.keys()).map(|(at, _)| at);
            let turning_points = turning_points.chain(scene.scale.keys().map(|(at, _)| at));
            let even =
                (1..=FRAMING_MOMENTS).map(|step| f64::from(step) / f64::from(FRAMING_MOMENTS));
            moments.extend(turning_points.take(1000).chain(even));
        }
        let directions = Directions::of(scene);
        let moment = |direction, progress| {
            let to_view = Mat4::from_quat((directions.orbit(direction) * camera.turn()).inverse());
            (hull, to_view * object_to_world(scene, progress), slope(&camera, progress))
        };
        let moments: Vec<_> = (0..directions.count())
            .flat_map(|direction| moments.iter().map(move |&at| moment(direction, at)))
            .collect();
        let fit = Fit::new(&moments, usable(&camera, aspect));

        let half_size = Vec3::from(scene.scale.at(0.0).each()).truncate().abs() / 2.0;
        let fills = is_quad && scene.is_at_rest();
        let filling = (fills && half_size.min_element() > 0.0).then_some(half_size);
        Self { settings: camera, directions, aspect, fit, filling }
    }

    /// Keeps a still box in view, which is along its own axes, as [`Directions::bounds`] gives it.
    pub fn around(
        settings: recipe::Camera,
        bounds: [Vec3; 2],
        directions: Directions,
        aspect: f32,
    ) -> Self {
        let (hull, mut still) = (Hull::of_box(bounds, settings.turn()), recipe::Scene::default());
        still.camera = Some(settings);
        Self { directions, ..Self::framing(&still, &hull, false, aspect) }
    }

    /// Keeps other vertices in view instead: at each progress, a hull and its way into the first
    /// direction's world.
    pub fn reframed(&self, hulls: &[(f64, &Hull, Mat4)]) -> Self {
        let to_view = Mat4::from_quat(self.settings.turn().inverse());
        let moment = |&(at, hull, to_world): &(f64, _, Mat4)| {
            (hull, to_view * to_world, slope(&self.settings, at))
        };
        let moments: Vec<_> = hulls.iter().map(moment).collect();
        let fit = Fit::new(&moments, usable(&self.settings, self.aspect));
        Self { fit, ..self.clone() }
    }

    /// Whether the recipe leaves it to a fit how much is seen.
    pub fn is_fitted(&self) -> bool {
        let given = &self.settings;
        if given.is_orthographic() { given.size.is_none() } else { given.distance.is_none() }
    }

    /// Of what it is fitted to, from the origin.
    pub fn reach(&self) -> f32 {
        self.fit.reach
    }

    /// Fits an orthographic view to a part of itself, whose corners are from -1 to 1 across it.
    pub fn cropped(&self, [low, high]: [Vec2; 2]) -> Self {
        let (mut fit, sides) = (self.fit, vec2(self.aspect, 1.0));
        fit.centre += (low.midpoint(high) * sides * fit.half_height).extend(0.0);
        fit.half_height *= (high - low).max_element() / 2.0 / (1.0 - 2.0 * self.settings.margin);
        Self { fit, ..self.clone() }
    }

    /// From looking along +Z.
    pub fn turn(&self) -> Quat {
        self.settings.turn()
    }

    pub fn directions(&self) -> Directions {
        self.directions
    }

    pub fn has_silhouette(&self) -> bool {
        self.filling.is_none()
    }

    pub fn is_animated(&self) -> bool {
        self.settings.is_animated()
    }

    pub fn at(&self, progress: f64, direction: usize) -> View {
        let given = &self.settings;
        let at = |value: &Option<Animated<f32>>| value.as_ref().map(|value| value.at(progress));
        let Fit { centre, reach, radius, .. } = self.fit;
        // A given distance counts from the origin, and one that we choose from the mesh.
        let (depth, reach) =
            if given.distance.is_some() { (0.0, reach) } else { (centre.z, radius) };
        let orthographic = self.filling.is_some() || given.is_orthographic();
        let (distance, half_height) = match orthographic {
            true => (3.0 * reach, at(&given.size).unwrap_or(self.fit.half_height)),
            false => (self.fit.distance, slope(given, progress)),
        };
        let distance = at(&given.distance).unwrap_or(distance);
        let eye =
            if self.is_fitted() { centre.truncate() } else { Vec2::ZERO }.extend(depth - distance);
        let turn = self.directions.orbit(direction) * given.turn();
        View {
            to_world: Mat4::from_rotation_translation(turn, turn * eye),
            orthographic,
            half_extent: self.filling.unwrap_or(vec2(self.aspect, 1.0) * half_height).into(),
            // At the usual distance of 2 these are 0.1 and Unity's 1000.
            near: 0.05 * distance.max(0.02 * reach),
            far: 500.0 * distance.max(reach),
        }
    }
}

/// The tangent of half the vertical field of view.
fn slope(camera: &recipe::Camera, progress: f64) -> f32 {
    let fov = camera.fov.as_ref().map_or(DEFAULT_FOV, |fov| fov.at(progress));
    libm::tanf(fov.to_radians() / 2.0)
}

/// The frame's half width and height less the margin, in half heights.
fn usable(camera: &recipe::Camera, aspect: f32) -> Vec2 {
    vec2(aspect, 1.0) * (1.0 - 2.0 * camera.margin)
}
