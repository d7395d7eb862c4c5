//! What an effect is made of: plain data, named after Unity's inspector.
//!
//! Units are seconds, world units and radians. A module that is switched off is `None`. Each
//! `Default` is that of a new system in Unity.

mod appearance;
mod curve;
mod gradient;
mod motion;
mod placement;
mod renderer;
mod shape;

use glam::Vec3;

pub use appearance::*;
pub use curve::*;
pub use gradient::*;
pub use motion::*;
pub use placement::*;
pub use renderer::*;
pub use shape::*;

/// Emitters that play together. They name each other by index.
#[derive(Clone, Debug)]
pub struct Effect {
    pub emitters: Vec<Emitter>,
    /// Mixed into every emitter's own.
    pub seed: u32,
    /// What `gravity_modifier` multiplies.
    pub gravity: Vec3,
    /// The effect and the camera fly together at this velocity, so what is simulated in world
    /// space falls behind.
    pub travel: Vec3,
    /// The simulation's fixed step.
    pub step: f64,
}

impl Default for Effect {
    fn default() -> Self {
        let gravity = Vec3::new(0.0, -9.81, 0.0);
        Self { emitters: Vec::new(), seed: 0, gravity, travel: Vec3::ZERO, step: 1.0 / 60.0 }
    }
}

/// One particle system.
#[derive(Clone, Debug, Default)]
pub struct Emitter {
    /// For messages.
    pub name: String,
    /// Emitters with the same seed make the same draws.
    pub seed: u32,
    pub placement: Placement,
    pub main: Main,
    pub emission: Emission,
    /// With none, particles leave the origin along z.
    pub shape: Option<Shape>,
    pub velocity: Option<Velocity>,
    pub limit_velocity: Option<LimitVelocity>,
    pub inherit_velocity: Option<InheritVelocity>,
    /// Multiplies the lifetime.
    pub lifetime_by_emitter_speed: Option<BySpeed<MinMaxCurve>>,
    pub force: Option<Force>,
    /// Not in Unity: the stored velocity decays at this rate a second.
    pub damping: Option<MinMaxCurve>,
    pub color_over_lifetime: Option<MinMaxGradient>,
    pub color_by_speed: Option<BySpeed<MinMaxGradient>>,
    pub size_over_lifetime: Option<Axes>,
    pub size_by_speed: Option<BySpeed<Axes>>,
    /// Radians a second.
    pub rotation_over_lifetime: Option<Axes>,
    pub rotation_by_speed: Option<BySpeed<Axes>>,
    pub noise: Option<Noise>,
    pub collision: Option<Collision>,
    pub sub_emitters: Vec<SubEmitter>,
    /// Not in Unity: as a sub-emitter, it does not turn with its parent particle's path.
    pub keeps_orientation: bool,
    pub texture_sheet: Option<TextureSheet>,
    pub trails: Option<Trails>,
    pub custom_data: [Option<CustomData>; 2],
    pub renderer: Renderer,
}

impl Emitter {
    /// One particle that sits where the emitter is for `lifetime`.
    pub fn of_one_particle(lifetime: f32, scaling_mode: ScalingMode) -> Self {
        let main = Main {
            looping: false,
            start_lifetime: lifetime.into(),
            start_speed: 0.0.into(),
            scaling_mode,
            max_particles: 1,
            ..Main::default()
        };
        let emission = Emission { bursts: vec![Burst::once(0.0, 1.0)], ..Emission::default() };
        Self { main, emission, ..Self::default() }
    }

    /// Whether it covers any distance, in an effect with this [`Effect::travel`].
    pub(super) fn moves(&self, travel: Vec3) -> bool {
        travel != Vec3::ZERO
            || self.main.emitter_velocity.is_some()
            || matches!(self.placement, Placement::Animated(_))
    }
}

/// The `start_` curves run over the emitter's duration.
#[derive(Clone, Debug, PartialEq)]
pub struct Main {
    pub duration: f32,
    pub looping: bool,
    /// A looping emitter starts as if it had run for one duration, and with no delay.
    pub prewarm: bool,
    pub start_delay: MinMaxCurve,
    pub start_lifetime: MinMaxCurve,
    pub start_speed: MinMaxCurve,
    pub start_size: Axes,
    pub start_rotation: Axes,
    /// The fraction of particles that turn the other way.
    pub flip_rotation: f32,
    pub start_color: MinMaxGradient,
    pub gravity_modifier: MinMaxCurve,
    pub simulation_space: Space,
    pub simulation_speed: f32,
    pub scaling_mode: ScalingMode,
    /// Stands in for the velocity that the placement gives.
    pub emitter_velocity: Option<Vec3>,
    pub max_particles: u32,
    pub ring_buffer: RingBuffer,
}

impl Default for Main {
    fn default() -> Self {
        Self {
            duration: 5.0,
            looping: true,
            prewarm: false,
            start_delay: 0.0.into(),
            start_lifetime: 5.0.into(),
            start_speed: 5.0.into(),
            start_size: 1.0.into(),
            start_rotation: 0.0.into(),
            flip_rotation: 0.0,
            start_color: MinMaxGradient::default(),
            gravity_modifier: 0.0.into(),
            simulation_space: Space::Local,
            simulation_speed: 1.0,
            scaling_mode: ScalingMode::Local,
            emitter_velocity: None,
            max_particles: 1000,
            ring_buffer: RingBuffer::Disabled,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    #[default]
    Local,
    World,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalingMode {
    Hierarchy,
    /// Only the object's own scale counts.
    Local,
    /// The hierarchy's scale moves the starting points, and nothing else.
    Shape,
}

/// Keeps particles past their lifetime, until `max_particles` newer ones replace them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RingBuffer {
    Disabled,
    PauseUntilReplaced,
    /// Repeats this part of the life.
    LoopUntilReplaced([f32; 2]),
}

/// The default emits nothing, like a module that is switched off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emission {
    pub rate_over_time: MinMaxCurve,
    pub rate_over_distance: MinMaxCurve,
    pub bursts: Vec<Burst>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Burst {
    pub time: f32,
    pub count: MinMaxCurve,
    /// 0 repeats it to the end of the duration.
    pub cycles: u32,
    pub interval: f32,
    pub probability: f32,
}

impl Burst {
    pub fn once(time: f32, count: impl Into<MinMaxCurve>) -> Self {
        Self { time, count: count.into(), cycles: 1, interval: 0.01, probability: 1.0 }
    }
}

/// A curve that runs over a range of speeds.
#[derive(Clone, Debug, PartialEq)]
pub struct BySpeed<T> {
    pub value: T,
    pub range: [f32; 2],
}

/// Where a speed lies in a range, from 0 to 1.
pub(super) fn fraction_of([low, high]: [f32; 2], speed: f32) -> f32 {
    crate::math::saturate((speed - low) / (high - low))
}

#[derive(Clone, Debug, PartialEq)]
pub struct SubEmitter {
    /// An index in [`Effect::emitters`]. That emitter then emits only when a parent tells it to.
    pub emitter: usize,
    pub event: Event,
    pub inherit: Inherit,
    pub probability: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The child's whole emission plays from the particle, for as long as that lives.
    Birth,
    /// This and `Death` fire the child's bursts.
    Collision,
    Death,
}

/// What a sub-emitter's particles take from their parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inherit {
    pub color: bool,
    pub size: bool,
    pub rotation: bool,
    pub lifetime: bool,
    pub duration: bool,
}
