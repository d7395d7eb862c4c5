//! A recipe's `[particles]` as draws of one simulation.

mod emitter;
mod values;

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::diagnostic::{Diagnostic, Result};
use crate::mesh::Mesh;
use crate::particles::{
    self, Effect, Event, Inherit, Part, Placement, Playback, RenderMode, Simulation, SubEmitter,
};
use crate::picture::ColorSpace;
use crate::recipe::particles::{Inherited, Particles, PlayLength, Trigger};
use crate::recipe::{self, Duration, Node, Recipe, Time};
use crate::scene::{self, Camera, Directions, Draw, Material, Play, Pose, Transform};

/// How long a steady emitter runs in a one-shot, if neither it nor the clip has a duration.
const DEFAULT_DURATION: f64 = 1.0;

/// An effect's defaults, less what is about playing it alone on its own mesh.
pub fn as_material(defaults: &Node) -> Node {
    let mut defaults = defaults.clone();
    defaults.remove("time");
    defaults.remove("planet");
    if let Some(scene) = defaults.table_mut().and_then(|tables| tables.get_mut("scene")) {
        for key in ["mesh", "camera", "position", "rotation", "scale", "spin"] {
            scene.remove(key);
        }
    }
    defaults
}

#[derive(Clone)]
pub struct ParticleSource {
    /// The seconds that the effect lasts by itself, if it says so and any particle plays it.
    effect_seconds: Option<f64>,
    /// Of emitters that give none.
    duration: f64,
}

impl ParticleSource {
    /// Settles what `recipe.time` leaves open. `defaults` are the effect's own.
    pub fn find(recipe: &mut Recipe, defaults: &Node) -> Result<Option<Self>> {
        let Some(top) = &recipe.particles else { return Ok(None) };
        let time = &recipe.time;
        let seconds = time.seconds().filter(|_| time.has_length());
        let asks_for_loop =
            time.crossfade > 0.0 || matches!(time.duration, Some(Duration::Found(_)));
        let is_steady = tables(top).iter().any(|it| streams_on(it.table));
        let says = recipe.gives("time.loop");
        let is_chosen = says || asks_for_loop || time.ping_pong;
        let looping = if is_chosen { time.looping } else { is_steady };

        // An effect that has particles of its own gives their length, not its shader's.
        let own_time = defaults.get("time").filter(|_| defaults.get("particles").is_none());
        let own_time = own_time.map(Node::read::<Time>).transpose()?;
        let plays = tables(top).iter().any(|it| it.table.play != PlayLength::Whole(false));
        let effect_seconds =
            own_time.filter(|_| plays).and_then(|it| it.duration.and(it.seconds()));
        let duration =
            seconds.map_or(DEFAULT_DURATION, |it| if looping { it } else { it + time.start });
        let source = Self { effect_seconds, duration };
        let natural = || source.effect(recipe, top, &Arc::default(), looping && is_steady).timing();
        let seconds = seconds.unwrap_or_else(|| tidy(natural().seconds));

        recipe.time.looping = looping;
        recipe.time.duration = Some(Duration::Seconds(seconds));
        recipe.check("time", recipe.time.validate())?;
        let duration = if recipe.time.repeats() { seconds } else { duration };
        Ok(Some(Self { duration, ..source }))
    }

    pub fn played_seconds(&self) -> Option<f64> {
        self.effect_seconds
    }

    pub fn digest(&self) -> blake3::Hash {
        super::digest_of(&(self.effect_seconds, self.duration), [])
    }

    pub fn simulation(
        &self,
        recipe: &Recipe,
        mesh: &Arc<Mesh>,
        material: &Material,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Simulation>> {
        let top = recipe.particles.as_ref().expect("it was found");
        let repeats = recipe.time.repeats();
        let mut effect = self.effect(recipe, top, mesh, repeats);
        for emitter in &mut effect.emitters {
            scene::drop_unread_streams(&mut emitter.renderer.streams, material);
        }
        let blame = |error: Diagnostic| error.at(recipe.place("particles"));
        let simulation = Arc::new(Simulation::new(effect, playback(&recipe.time)).map_err(blame)?);
        if repeats && !simulation.loops_exactly().map_err(blame)? {
            let advice = "give them shorter lives, or raise `max_particles`";
            warnings
                .push(blame(Diagnostic::warning("the particles do not loop exactly").help(advice)));
        }
        Ok(simulation)
    }

    pub fn load(
        &self,
        recipe: &Recipe,
        mesh: &Arc<Mesh>,
        material: &Material,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Camera, Vec<Draw>)> {
        let (top, time) = (recipe.particles.as_ref().expect("it was found"), &recipe.time);
        let simulation = self.simulation(recipe, mesh, material, warnings)?;
        let clip = time.start..time.start + time.seconds().unwrap_or(self.duration);
        let camera = framing(recipe, &simulation, clip);
        let camera = camera.map_err(|error| error.at(recipe.place("particles")))?;

        let mut draws = Vec::new();
        for (index, (emitter, entry)) in
            simulation.effect().emitters.iter().zip(tables(top)).enumerate()
        {
            let play = match entry.table.play {
                PlayLength::Whole(false) => None,
                PlayLength::Whole(true) => {
                    Some(self.effect_seconds.map_or(Play::AtItsOwnPace, Play::Seconds))
                }
                PlayLength::Seconds(seconds) => Some(Play::Seconds(seconds)),
            };
            let trails = emitter.trails.is_some().then_some(Part::Trails);
            let particles = (emitter.renderer.mode != RenderMode::None).then_some(Part::Particles);
            draws.extend(trails.into_iter().chain(particles).map(|part| Draw {
                material: material.clone(),
                geometry: Arc::new(scene::Particles {
                    play,
                    ..scene::Particles::new(&simulation, index, part)
                }),
                transform: Arc::new(Pose(recipe::Scene::default())),
                rank: 2 * index + usize::from(part == Part::Particles),
            }));
        }
        Ok((camera, draws))
    }

    fn effect(&self, recipe: &Recipe, top: &Particles, mesh: &Arc<Mesh>, looping: bool) -> Effect {
        let (entries, placement) = (tables(top), placement(recipe));
        let mut emitters = Vec::new();
        for Entry { name, table, parent, .. } in &entries {
            let mut emitter = emitter::emitter(table, mesh);
            let digest = blake3::hash(name.as_bytes());
            emitter.seed =
                u32::from_le_bytes(*digest.as_bytes().first_chunk().expect("it is longer"));
            emitter.name = name.clone();
            emitter.placement = placement.clone();
            let last_burst = table.bursts.iter().map(|(time, _)| time + 0.01).fold(0.0, f32::max);
            let by_default = match parent.filter(|_| table.is_triggered()) {
                Some(parent) => values::curve(&entries[parent].table.life).max(),
                None => self.duration as f32 * table.simulation_speed,
            };
            emitter.main.duration = table.duration.unwrap_or(by_default.max(last_burst));
            emitter.main.looping = looping && !table.is_triggered();
            let streams = table.vertex_streams.as_ref().or(top.vertex_streams.as_ref());
            emitter.renderer.streams = emitter::streams(streams.map_or(&[], Vec::as_slice));
            emitter.renderer.linear_colors = recipe.frame.color_space != Some(ColorSpace::Gamma);
            emitters.push(emitter);
        }
        for (index, Entry { table, parent, .. }) in entries.iter().enumerate() {
            if let Some((parent, link)) = parent.zip(link(table, index)) {
                emitters[parent].sub_emitters.push(link);
            }
        }
        let (seed, travel) = (recipe.folded_seed().unwrap_or(0), top.travel.unwrap_or_default());
        let (seed, travel) = (seed.cast_unsigned(), travel.into());
        Effect { emitters, seed, travel, gravity: Vec3::NEG_Y, ..Effect::default() }
    }
}

pub fn playback(time: &Time) -> Playback {
    time.seconds()
        .filter(|_| time.repeats())
        .map_or(Playback::Once, |period| Playback::Loop { period })
}

/// Whether it emits by itself for as long as it is let.
fn streams_on(table: &Particles) -> bool {
    let rates = table
        .rate()
        .values()
        .into_iter()
        .chain(table.rate_over_distance.iter().flat_map(|it| it.values()));
    !table.is_triggered() && table.duration.is_none() && { rates }.any(|rate| rate > 0.0)
}

/// So that 1.3 seconds is not written as 1.2999999523.
pub fn tidy(seconds: f32) -> f64 {
    (f64::from(seconds) * 1e4).round() / 1e4
}

struct Entry<'a> {
    name: String,
    table: &'a Particles,
    parent: Option<usize>,
}

/// Every table that is switched on, each before its sub-emitters, which is the order of drawing.
fn tables(top: &Particles) -> Vec<Entry<'_>> {
    let mut pending = vec![Entry { name: "particles".into(), table: top, parent: None }];
    let mut entries = Vec::new();
    while let Some(entry) = pending.pop() {
        let parent = Some(entries.len());
        let children =
            entry.table.sub_emitters.iter().filter(|(_, it)| it.probability != Some(0.0));
        pending.extend(children.rev().map(|(name, table)| Entry {
            name: format!("{}.sub_emitters.{name}", entry.name),
            table,
            parent,
        }));
        entries.push(entry);
    }
    entries
}

fn link(table: &Particles, emitter: usize) -> Option<SubEmitter> {
    let event = match table.on? {
        Trigger::Start => return None,
        Trigger::Birth => Event::Birth,
        Trigger::Collision => Event::Collision,
        Trigger::Death => Event::Death,
    };
    let [color, size, rotation] = [Inherited::Color, Inherited::Size, Inherited::Rotation]
        .map(|it| table.inherit.contains(&it));
    let inherit = Inherit { color, size, rotation, ..Inherit::default() };
    Some(SubEmitter { emitter, event, inherit, probability: table.probability.unwrap_or(1.0) })
}

/// `[scene]` moves the emitter as it would a mesh.
pub fn placement(recipe: &Recipe) -> Placement {
    let (pose, time) = (Pose(recipe.scene.clone()), recipe.time.clone());
    let is_animated = pose.is_animated();
    let at = move |seconds: f32| {
        let progress = (f64::from(seconds) - time.start) / time.seconds().unwrap_or(1.0);
        let progress =
            if time.looping && progress < 0.0 { progress.rem_euclid(1.0) } else { progress };
        let (scale, rotation, position) =
            pose.at(seconds.into(), progress).to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
        particles::Pose::new(position, rotation, scale)
    };
    if is_animated { Placement::Animated(Arc::new(at)) } else { Placement::Still(at(0.0)) }
}

/// Without perspective, unless the recipe asks for it, so that a particle's size is the same
/// anywhere in the picture.
fn framing(recipe: &Recipe, simulation: &Simulation, clip: std::ops::Range<f64>) -> Result<Camera> {
    let camera = recipe.scene.orthographic_by_default();
    let (directions, turn) = (Directions::of(&recipe.scene), camera.turn());
    let bounds = match camera.size.as_ref().or(camera.distance.as_ref()) {
        // Only the depth that is kept in view is left to choose.
        Some(reach) => [-100.0, 100.0].map(|side| Vec3::splat(side * reach.at(0.0))),
        None => {
            let survey = simulation.survey(clip)?;
            directions
                .bounds(turn, |turn| survey.bounds(turn))
                .unwrap_or([Vec3::NEG_ONE, Vec3::ONE])
        }
    };
    Ok(Camera::around(camera, bounds, directions, recipe.frame.aspect()))
}
