//! Which side an assembly is seen from, and roughly how much of it.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::diagnostic::Result;
use crate::frontends::Body;
use crate::load::particles::playback;
use crate::mesh::Mesh;
use crate::particles::{Alignment, Effect, Emitter, RenderMode, Renderer};
use crate::particles::{ScalingMode, Simulation, Survey};
use crate::recipe::Recipe;
use crate::scene::{Camera, Directions};

/// Degrees down, to see what lies on the ground along with what stands on it.
const RAISED: f32 = 30.0;
/// From here, the effect's forward direction points right.
const FROM_THE_SIDE: f32 = -90.0;

/// Where the drops of a looping rain are smaller than this fraction of the picture, it is cropped.
const FINEST_LOOP: f32 = 1.0 / 250.0;
/// A one-shot's outline matters more. This leaves a shower of sparks whole, but not a bullet's flight.
const FINEST_ONE_SHOT: f32 = 1.0 / 600.0;
/// The fraction of the picture that each then is.
const CROPPED_GRAIN: f32 = 1.0 / 80.0;

/// Without perspective, unless the recipe asks for it: a flipbook is seen from any distance.
pub fn camera(simulation: &Simulation, bodies: &[Body], recipe: &Recipe) -> Result<Camera> {
    let stand_ins =
        Effect { emitters: bodies.iter().filter_map(stand_in).collect(), ..Effect::default() };
    let stand_ins = Simulation::new(stand_ins, playback(&recipe.time))?;
    let clip = recipe.time.start..recipe.time.start + recipe.time.seconds().unwrap_or(1.0);
    let surveys = [simulation.survey(clip.clone())?, stand_ins.survey(clip)?];
    let directions = Directions::of(&recipe.scene);
    let bounds = |turn: Quat| {
        let each =
            surveys.iter().filter_map(|survey| directions.bounds(turn, |it| survey.bounds(it)));
        each.reduce(|[a, b], [low, high]| [a.min(low), b.max(high)])
            .unwrap_or([Vec3::NEG_ONE, Vec3::ONE])
    };

    let mut camera = recipe.scene.orthographic_by_default();
    let mut seen = bounds(camera.turn());
    if camera.pitch.is_none() && camera.yaw.is_none() {
        let flatness = surveys.iter().map(Survey::flatness).fold(Vec3::ZERO, Vec3::max);
        let of_particles = surveys[0].bounds(Quat::IDENTITY);
        // What particles fly from counts as part of their way.
        let [low, high] = of_particles.unwrap_or(seen);
        let [pitch, yaw] = direction([low.min(Vec3::ZERO), high.max(Vec3::ZERO)], flatness);
        // A game counts directions from the way that the prefab faces.
        (camera.pitch, camera.yaw) = (Some(pitch), (directions.count() == 1).then_some(yaw));
        if camera.turn() != Quat::IDENTITY {
            seen = bounds(camera.turn());
        }
    }
    if bodies.iter().all(|body| matches!(body, Body::Particles(..))) {
        let side = (seen[1] - seen[0]).truncate().max_element();
        let finest = if recipe.time.looping { FINEST_LOOP } else { FINEST_ONE_SHOT };
        let grain = surveys[0].grain(camera.turn()).filter(|&grain| grain < side * finest);
        seen = grain.map_or(seen, |grain| closer(seen, grain / CROPPED_GRAIN));
    }
    // Strays in front and behind take no room in the picture, so they are kept.
    let [low, high] = seen;
    let depth = Vec3::Z * if camera.is_orthographic() { 4.0 * low.distance(high) } else { 0.0 };
    Ok(Camera::around(camera, [low - depth, high + depth], directions, recipe.frame.aspect()))
}

/// The part of a box that is at most `side` wide and high, and nearest the origin.
fn closer([low, high]: [Vec3; 2], side: f32) -> [Vec3; 2] {
    let size = (high - low).min(Vec3::new(side, side, f32::INFINITY));
    let low = (-size / 2.0).min(high - size).max(low);
    [low, low + size]
}

/// The pitch and yaw that show the most of an effect with these bounds and this [`Survey::flatness`].
fn direction([low, high]: [Vec3; 2], flatness: Vec3) -> [f32; 2] {
    let (size, lean) = (high - low, (high + low).abs());
    let ground = size.x.min(size.z);
    let is_thrown = lean.z > 0.6 * size.z && lean.z > 2.0 * lean.x && size.z > 0.7 * size.x;
    let is_lengthwise =
        (size.z > 1.6 * size.x || is_thrown) && size.z > 0.5 * size.y && flatness.z < 0.5;
    let yaw = if is_lengthwise || flatness.x > flatness.z + 0.5 { FROM_THE_SIDE } else { 0.0 };
    let pitch = match () {
        _ if size.y < 0.05 * ground && flatness.y > 0.9 => 90.0,
        _ if size.y < 0.5 * ground || flatness.y > 0.08 => RAISED,
        _ => 0.0,
    };
    [pitch, yaw]
}

/// One lasting particle in the place of a mesh or a line, so that they are all measured alike.
fn stand_in(body: &Body) -> Option<Emitter> {
    let (mesh, placement) = match body {
        Body::Particles(..) => return None,
        Body::Mesh { mesh, placement, .. } => (mesh.clone(), placement),
        Body::Line(line) => {
            let mut mesh = Mesh::default();
            for pair in line.points.windows(2) {
                let (along, width) =
                    (pair[1].position - pair[0].position, pair[0].width.max(pair[1].width));
                let (right, up) = along.normalize_or(Vec3::X).any_orthonormal_pair();
                for across in [right, up] {
                    mesh.add_square(pair[0].position + along / 2.0, along, across * width);
                }
            }
            (Arc::new(mesh), &line.placement)
        }
    };
    Some(Emitter {
        placement: placement.clone(),
        renderer: Renderer {
            mode: RenderMode::Mesh(vec![(mesh, 1.0)]),
            alignment: Alignment::Local,
            ..Renderer::default()
        },
        ..Emitter::of_one_particle(u16::MAX.into(), ScalingMode::Hierarchy)
    })
}
