//! A table under `[fluid.emitters]`: where gas comes from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ANY, LENGTH, NOT_NEGATIVE, within_limits};
use crate::recipe::{Animated, BadValue, Shorthand};

/// A shape, a mesh's surface or the recipe's particles, within which the gas is fed and pushed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "FluidEmitter")]
pub struct Emitter {
    pub shape: EmitterShape,
    /// In the shape's place: "sphere", "cube", "cylinder", "torus", "quad", or an .obj, .fbx, .gltf or .glb file.
    #[serde(skip_serializing)]
    pub mesh: Option<String>,
    pub position: Animated<[f32; 3]>,
    /// Degrees about x, y and z, applied as in Unity: z first, then x, then y.
    pub rotation: Animated<[f32; 3]>,
    /// Across a shape, 0.4 by default: one number, or one for each axis. It multiplies a mesh's or a particle's own size.
    pub size: Option<Animated<Shorthand<f32, [f32; 3]>>>,
    /// The level of fuel that it keeps the gas at, or above.
    pub fuel: Animated<f32>,
    /// The level of heat that it keeps the gas at, or above.
    pub heat: Animated<f32>,
    /// The level of soot that it keeps the gas at, or above.
    pub soot: Animated<f32>,
    /// What it blows the gas at, in units a second. `rotation` does not turn it.
    pub velocity: Animated<[f32; 3]>,
    /// How fast gas bursts from its surface, in units a second. Below 0 it sucks.
    pub outward: Animated<f32>,
    /// How fast its rim turns the gas about its up axis, in units a second.
    pub spin: Animated<f32>,
    /// How patchy it is, from 0 for even to about 1.
    pub noise: Animated<f32>,
    /// Of the largest patches.
    pub noise_size: f32,
    /// How many times a second the patches change.
    pub noise_speed: f32,
    /// The second at which it starts. By default it is on from the first, warm-up included.
    pub start: Option<f64>,
    /// Seconds that it lasts. By default it never stops.
    #[schemars(range(min = 0))]
    pub duration: Option<f64>,
    /// Multiplies all that it does. At 0 it is off.
    pub strength: Animated<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EmitterShape {
    #[default]
    Sphere,
    Box,
    /// It lies flat. Given one size, it is a fifth as thick.
    Disc,
    /// It lies flat. Given one size, its tube is a fifth as thick.
    Ring,
    /// A ball for each of the recipe's [particles], as strong as that is opaque.
    Particles,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            shape: EmitterShape::Sphere,
            mesh: None,
            position: [0.0; 3].into(),
            rotation: [0.0; 3].into(),
            size: None,
            fuel: 0.0.into(),
            heat: 0.0.into(),
            soot: 0.0.into(),
            velocity: [0.0; 3].into(),
            outward: 0.0.into(),
            spin: 0.0.into(),
            noise: 0.5.into(),
            noise_size: 0.2,
            noise_speed: 2.0,
            start: None,
            duration: None,
            strength: 1.0.into(),
        }
    }
}

impl Emitter {
    /// Along its own axes.
    pub fn size_at(&self, progress: f64) -> [f32; 3] {
        let is_scale = self.mesh.is_some() || self.shape == EmitterShape::Particles;
        let is_flat = !is_scale && matches!(self.shape, EmitterShape::Disc | EmitterShape::Ring);
        let each = |size: &Shorthand<f32, [f32; 3]>| match *size {
            Shorthand::Short(across) if is_flat => [across, across / 5.0, across],
            size => size.each(),
        };
        match &self.size {
            Some(size) => size.map(each).at(progress),
            None => each(&Shorthand::Short(if is_scale { 1.0 } else { 0.4 })),
        }
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        let rule = "an emitter has a `shape` or a `mesh`, not both";
        BadValue::unless(self.mesh.is_none() || self.shape == EmitterShape::Sphere, "mesh", rule)?;
        let vectors = [
            ("position", &self.position),
            ("rotation", &self.rotation),
            ("velocity", &self.velocity),
        ];
        for (key, vector) in vectors {
            BadValue::outside(key, vector.values().flatten().copied(), ANY)?;
        }
        let sizes = self.size.iter().flat_map(Animated::values).flat_map(|size| size.each());
        BadValue::outside("size", sizes, NOT_NEGATIVE)?;
        BadValue::outside("noise_size", [self.noise_size], LENGTH)?;
        BadValue::outside("noise_speed", [self.noise_speed], NOT_NEGATIVE)?;
        BadValue::outside("start", self.start, -1e6..=1e6)?;
        BadValue::outside("duration", self.duration, 0.0..=1e6)?;
        within_limits([
            ("fuel", &self.fuel, NOT_NEGATIVE),
            ("heat", &self.heat, NOT_NEGATIVE),
            ("soot", &self.soot, NOT_NEGATIVE),
            ("outward", &self.outward, ANY),
            ("spin", &self.spin, ANY),
            ("noise", &self.noise, NOT_NEGATIVE),
            ("strength", &self.strength, NOT_NEGATIVE),
        ])
    }
}
