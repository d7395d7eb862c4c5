//! A fluid as a shader gets it: 3D textures, the uniforms that place them, and a quad to draw on.
//!
//! The shader's space is the world of the recipe's `[fluid]`, but centred on the grid.

mod textures;

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};

use self::textures::Textures;
use super::{Driver, Geometry, Material, Moment, Transform, Value};
use crate::diagnostic::Result;
use crate::fluid::{Grid, Simulation};
use crate::ir::vertex_input::POSITION;
use crate::mesh::{Attribute, Mesh, Stream};

#[derive(Clone)]
pub struct Fluid {
    pub simulation: Arc<Simulation>,
    /// Of its box.
    pub transform: Arc<dyn Transform>,
}

impl Fluid {
    /// Gives a material the uniforms, and those of the textures that it reads.
    pub fn provide(&self, material: &mut Material, is_read: impl Fn(&str) -> bool) {
        let Grid { cell, .. } = *self.simulation.grid();
        let vector = |drivers, of: fn(&Self, &Moment) -> Vec4| {
            let fluid = self.clone();
            Value::Computed(
                drivers,
                Arc::new(move |at| {
                    Mat4::from_cols_array_2d(&of(&fluid, at).to_array().map(|it| [it; 4]))
                }),
            )
        };
        let fluid = self.clone();
        let values = [
            ("_FluidSize", Value::Constant(self.simulation.grid().extent().extend(cell).into())),
            ("_FluidMin", vector(&[Driver::Time], |fluid, at| fluid.bounds(at)[0].extend(0.0))),
            ("_FluidMax", vector(&[Driver::Time], |fluid, at| fluid.bounds(at)[1].extend(0.0))),
            (
                "_FluidToLight",
                vector(self.drivers(Driver::Light), |it, at| it.to_light(at).extend(0.0)),
            ),
            ("_FluidLightColor", Value::Vector(&[Driver::Light], |at| at.light.color.extend(1.0))),
            ("_FluidAmbient", Value::Vector(&[Driver::Light], |at| at.light.ambient.extend(1.0))),
            (
                "_FluidView",
                Value::Computed(self.drivers(Driver::Camera), Arc::new(move |at| fluid.view(at))),
            ),
        ];
        material.values.extend(values.map(|(name, value)| (name.to_owned(), value)));
        material.textures.extend(Textures::bindings(self, is_read));
        material.fluid = Some(self.simulation.clone());
    }

    /// The draw's own transform is the screen's, so the box's motion counts as progress.
    fn drivers(&self, own: Driver) -> &'static [Driver] {
        match (own, self.transform.is_animated()) {
            (Driver::Light, false) => &[Driver::Light],
            (Driver::Light, true) => &[Driver::Light, Driver::Progress],
            (_, false) => &[Driver::Camera],
            (_, true) => &[Driver::Camera, Driver::Progress],
        }
    }

    fn world_to_own(&self, moment: &Moment) -> Mat4 {
        let to_box = self.transform.at(moment.seconds, moment.progress).try_inverse();
        // A box of no size is seen from infinitely far.
        let to_box = to_box.unwrap_or(Mat4::from_scale(Vec3::splat(1e9)));
        Mat4::from_translation(-self.simulation.grid().centre()) * to_box
    }

    fn to_light(&self, moment: &Moment) -> Vec3 {
        self.world_to_own(moment).transform_vector3(moment.light.toward).normalize_or_zero()
    }

    /// From the picture, -1 to 1 across, and a depth from the grid's centre in its own units.
    fn view(&self, moment: &Moment) -> Mat4 {
        let mut view = self.world_to_own(moment) * screen_to_world(moment);
        view.z_axis = view.z_axis.normalize_or_zero();
        view.w_axis -= view.z_axis * view.z_axis.dot(view.w_axis);
        view
    }

    /// A failed simulation is reported by its textures.
    fn bounds(&self, moment: &Moment) -> [Vec3; 2] {
        let grid = self.simulation.grid();
        let occupied = self.simulation.occupied(moment.seconds).unwrap_or_default();
        let corners = occupied
            .map(|it| [it.low, it.high].map(|at| grid.to_world(at.as_vec3()) - grid.centre()));
        corners.unwrap_or_default()
    }
}

/// From -1 to 1 across the picture, in the plane through the world's origin.
fn screen_to_world(moment: &Moment) -> Mat4 {
    let [width, height] = moment.camera.half_extent;
    let mut screen = moment.camera.to_world * Mat4::from_scale(Vec3::new(width, height, 1.0));
    screen.w_axis -= screen.z_axis * screen.z_axis.dot(screen.w_axis);
    screen
}

/// A quad that fills an orthographic view, from whatever side.
pub struct Screen(pub Arc<Mesh>);

impl Geometry for Screen {
    fn drivers(&self) -> &[Driver] {
        &[Driver::Camera]
    }

    fn at(&self, moment: &Moment) -> Result<Stream<'_>> {
        let (mut stream, to_world) = (Stream::of(&self.0), screen_to_world(moment));
        let corners =
            self.0.positions.iter().map(|&at| to_world * (Vec3::from(at) * 2.0).extend(1.0));
        *stream.attribute(POSITION) = Attribute::owned(corners.map(Vec4::into).collect());
        Ok(stream)
    }
}
