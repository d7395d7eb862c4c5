//! An effect, resolved: all that it takes to draw any moment of it, and nothing of where it came
//! from. Every front end ends in these types, and the renderer starts from them.

mod camera;
mod directions;
mod feedback;
mod fluid;
mod framing;
mod layer;
mod lighting;
mod map;
mod model;
mod moment;
mod parameter;
mod particles;
mod placed;
mod timeline;
mod value;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};

pub use self::camera::Camera;
pub use self::directions::Directions;
pub use self::feedback::{Buffer, Feedback, Tap, Taps, WarmUp, nearest_step};
pub use self::fluid::{Fluid, Screen};
pub use self::framing::Hull;
pub use self::layer::Layer;
pub use self::lighting::Lighting;
pub use self::map::Map;
pub use self::model::{Model, Pose};
pub use self::moment::{Driver, Light, Moment, View};
pub use self::parameter::{Control, Parameter};
pub use self::particles::{Particles, Play, drop_unread_streams};
pub use self::placed::{Line, PlacedMesh, Timed};
pub use self::timeline::{Instant, Timeline};
pub use self::value::{Animation, TextureBinding, Value};
use crate::diagnostic::Result;
use crate::fluid::Simulation;
use crate::ir::{Bound, Pass, Uniform};
use crate::mesh::Stream;
use crate::picture::{ColorSpace, Texture};
use crate::recipe;

pub struct Scene {
    pub timeline: Timeline,
    pub stage: Stage,
    /// Over the stage, the furthest back first.
    pub layers: Vec<Layer>,
}

/// A scene but for its length, which may have to be found by drawing it.
#[derive(Clone)]
pub struct Stage {
    /// Of the picture, in pixels.
    pub size: [usize; 2],
    /// Along each side of a pixel.
    pub samples: usize,
    /// Whether a fragment's colour may exceed 1.
    pub hdr: bool,
    pub color_space: ColorSpace,
    pub camera: Camera,
    pub light: recipe::Light,
    /// The first is at the back.
    pub draws: Vec<Draw>,
    /// Whether [`Map::Normal`] shows more than a flat quad's one normal.
    pub has_normals: bool,
}

#[derive(Clone)]
pub struct Draw {
    pub material: Material,
    pub geometry: Arc<dyn Geometry>,
    pub transform: Arc<dyn Transform>,
    /// Neighbours of one rank are drawn from far to near.
    pub rank: usize,
}

/// Passes, and what they read. A uniform with no value is 0, and a missing texture is white.
#[derive(Clone, Default)]
pub struct Material {
    /// For each map that is drawn.
    pub passes: BTreeMap<Map, Vec<Pass>>,
    pub values: BTreeMap<String, Value>,
    pub textures: BTreeMap<String, TextureBinding>,
    /// The seconds after which its animated textures repeat.
    pub periods: Vec<f64>,
    /// The gas that its textures show.
    pub fluid: Option<Arc<Simulation>>,
    /// Buffers that it draws for itself.
    pub feedback: Option<Feedback>,
}

/// A mesh, or vertices that are made anew for each moment.
pub trait Geometry: Send + Sync {
    fn drivers(&self) -> &[Driver];
    fn at(&self, moment: &Moment) -> Result<Stream<'_>>;

    /// From the camera, for sorting among draws of one rank.
    fn distance(&self, _: &Moment) -> Result<f32> {
        Ok(0.0)
    }

    /// What is drawn in place of the whole, if its parts show the material at different times.
    fn pieces(&self, _: &Moment) -> Result<Option<Vec<Piece<'_>>>> {
        Ok(None)
    }
}

/// Vertices, and the [`Moment`]'s two clocks as their material sees them.
pub struct Piece<'a> {
    pub stream: Stream<'a>,
    pub seconds: f64,
    pub progress: f64,
}

/// From object space to the world.
pub trait Transform: Send + Sync {
    fn is_animated(&self) -> bool;
    fn at(&self, seconds: f64, progress: f64) -> Mat4;
}

impl Material {
    /// Whether its colour reads the scene's light.
    pub fn is_lit(&self) -> bool {
        let uniform = |it: &Uniform| Some(self.values.get(&it.name)?.drivers(it.component));
        let texture = |name: &str| Some(self.textures.get(name)?.animation.as_ref()?.0);
        let passes = self.passes.get(&Map::Color).into_iter().flatten();
        passes.flat_map(|pass| [&pass.shader.vertex, &pass.shader.fragment]).any(|program| {
            let drivers = program.uniforms().map(uniform).chain(program.textures().map(texture));
            drivers.flatten().any(|drivers| drivers.contains(&Driver::Light))
        })
    }

    /// `animates` tells whether any of some drivers changes.
    pub fn uniform(
        &self,
        uniform: &Uniform,
        moment: &Moment,
        animates: impl Fn(&[Driver]) -> bool,
    ) -> Bound<f64> {
        self.values.get(&uniform.name).map_or(Bound { value: 0.0, animated: false }, |value| {
            Bound {
                value: value.at(uniform, moment),
                animated: animates(value.drivers(uniform.component)),
            }
        })
    }

    pub fn still_texture(&self, name: &str) -> Texture {
        self.textures.get(name).map_or_else(|| Texture::solid([1.0; 4]), |it| it.texture.clone())
    }
}

impl Scene {
    /// Whether anything in it reads the light.
    pub fn is_lit(&self) -> bool {
        self.stages().iter().flat_map(|(stage, _)| &stage.draws).any(|draw| draw.material.is_lit())
    }

    /// Its own stage, and those of all the layers within it.
    pub fn stages(&self) -> Vec<(&Stage, &Timeline)> {
        let within = self.layers.iter().flat_map(|layer| layer.scene.stages());
        [(&self.stage, &self.timeline)].into_iter().chain(within).collect()
    }
}

impl Stage {
    /// The size of a picture of the same shape whose longer side is `side`.
    pub fn size_within(&self, side: usize) -> [usize; 2] {
        let longer = self.size[0].max(self.size[1]);
        self.size.map(|own| (own * side).div_ceil(longer))
    }

    pub fn moment<'a>(
        &self,
        draw: &Draw,
        timeline: &'a Timeline,
        progress: f64,
        lighting: Lighting,
        direction: usize,
    ) -> Moment<'a> {
        let (seconds, light) =
            (timeline.seconds(progress), Light::at(&self.light, progress, self.color_space));
        let light = light.turned(self.camera.directions().orbit(direction));
        let camera = self.camera.at(progress, direction);
        Moment {
            timeline,
            seconds,
            progress,
            object_to_world: draw.transform.at(seconds, progress),
            camera,
            light: lighting.replace(light, &camera),
            size: self.size,
        }
    }

    /// So that what is seen from the side is not lit from behind.
    pub fn turn_light_with_camera(&mut self) {
        let turn = self.camera.turn();
        self.light.toward = self.light.toward.map(|&toward| (turn * Vec3::from(toward)).into());
    }

    /// Whether `driver` changes during the clip or between directions, as `draw` sees it.
    pub fn animates(&self, draw: &Draw, driver: Driver) -> bool {
        let orbits = self.camera.directions().count() > 1;
        match driver {
            Driver::Time | Driver::Progress => true,
            Driver::Object => draw.transform.is_animated(),
            Driver::Camera => orbits || self.camera.is_animated(),
            Driver::Light => orbits || self.light.is_animated(),
        }
    }
}
