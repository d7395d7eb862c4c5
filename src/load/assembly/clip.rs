//! The clip that an assembly makes where the recipe is silent: its length, frames and look.

use serde::Serialize;

use super::{AssemblySource, motion};
use crate::diagnostic::Result;
use crate::frontends::Body;
use crate::load::particles::tidy;
use crate::particles::{Effect, Emission, Emitter, Playback, Simulation, Timing};
use crate::recipe::{Duration, Finding, Recipe};

/// The longest clip for each number of frames. Each fills an atlas of 2ⁿ cells.
const FRAME_COUNTS: [(f64, u32); 3] = [(0.6, 16), (2.1, 32), (f64::INFINITY, 64)];
const SHORTEST: f64 = 0.05;
/// It hides the cut where a stray spark leaves the picture, and is narrower than the margin.
const EDGE_FADE: f32 = 0.03;
/// A loop that is over by this fraction of its period is taken for a one-shot.
const BUSY: f64 = 0.7;
/// The least time over which a loop's opening is weighed against the loop.
const WEIGHED_SECONDS: f64 = 2.0;
/// Of an effect that does not change, as far as its settings tell.
const STILL: Timing = Timing { looping: true, seconds: 1.0 };

/// What is left for a look at the drawn frames to decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Open {
    /// How much of the camera's view is kept.
    pub crop: bool,
    /// Whether a one-shot ends early.
    pub end: bool,
    /// Whether a loop needs a crossfade.
    pub seam: bool,
    /// Whether light above white is kept, if there is any.
    pub hdr: bool,
    /// Whether that then glows.
    pub glow: bool,
}

pub fn settle(
    source: &mut AssemblySource,
    animation: Option<Timing>,
    recipe: &mut Recipe,
) -> Result<Open> {
    let time = recipe.time.clone();
    let asks_for_period = matches!(time.duration, Some(Duration::Found(_)));
    let has_length = time.has_length() && !asks_for_period;
    let says_if_it_loops =
        recipe.gives("time.loop") || asks_for_period || time.crossfade > 0.0 || time.ping_pong;
    // Keys run over the clip, so its length must not depend on what they do.
    let is_free = !has_length && !recipe.scene.is_animated();
    if is_free
        && !says_if_it_loops
        && animation.is_none()
        && is_one_shot_at_heart(&source.particles)?
    {
        let effect = &mut source.particles;
        looping_roots(effect)
            .into_iter()
            .for_each(|root| effect.emitters[root].main.looping = false);
    }

    let natural = timing(&source.particles, animation);
    if !says_if_it_loops {
        let position = &recipe.scene.position;
        let path_closes = position.at(0.0) == position.at(1.0);
        recipe.time.looping = natural.looping && path_closes && !time.include_end;
    }
    if !has_length {
        let played = if natural.looping { 0.0 } else { time.start };
        set_duration(recipe, f64::from(natural.seconds) - played);
    }
    let trims = is_free && !natural.looping && !recipe.time.looping;
    if trims && source.parts.iter().all(|it| matches!(it.part.body, Body::Particles(..))) {
        trim_to_particles(source, recipe)?;
    }
    if time.frames.is_none() && time.fps.is_none() {
        let seconds = recipe.time.seconds().unwrap_or_default();
        recipe.time.frames = FRAME_COUNTS.iter().find(|(most, _)| seconds <= *most).map(|it| it.1);
    }
    recipe.check("time", recipe.time.validate())?;

    // A glance does not see the layers over it.
    let is_alone = recipe.layers.is_empty();
    if !recipe.gives("frame.edge_fade") && is_alone && !recipe.frame.tile {
        recipe.frame.edge_fade = EDGE_FADE;
    }
    if !recipe.gives("frame.allow") {
        // Unity draws both in just this way.
        recipe.frame.allow = vec![Finding::Clipped, Finding::SrgbDistortion];
    }
    Ok(Open {
        crop: recipe.scene.camera.as_ref().is_none_or(|camera| camera.size.is_none()),
        end: trims && is_alone && time.fps.is_none(),
        seam: recipe.time.repeats() && !recipe.gives("time.crossfade"),
        hdr: recipe.frame.hdr != Some(false),
        glow: !recipe.gives("frame.glow"),
    })
}

fn set_duration(recipe: &mut Recipe, seconds: f64) {
    recipe.time.duration = Some(Duration::Seconds(tidy(seconds.max(SHORTEST) as f32)));
}

fn timing(effect: &Effect, animation: Option<Timing>) -> Timing {
    let particles = Some(effect.timing()).filter(|timing| timing.looping || effect.end().is_some());
    match (particles, animation) {
        (None, None) => STILL,
        (Some(only), None) | (None, Some(only)) => only,
        // The particles' loop fits any period, and the animation's only its own.
        (Some(particles), Some(Timing { looping: true, seconds })) => Timing {
            looping: true,
            seconds: seconds * (particles.seconds / seconds).round().max(1.0),
        },
        (Some(particles), Some(once)) => {
            Timing { seconds: once.seconds.max(particles.seconds), ..once }
        }
    }
}

fn looping_roots(effect: &Effect) -> Vec<usize> {
    let loops = |&index: &usize| effect.emitters[index].main.looping && effect.is_root(index);
    (0..effect.emitters.len()).filter(loops).collect()
}

/// Looping is on in a new system, so it is often left on in a lesser part of a one-shot. And packs
/// loop their one-shots, with a long wait between, so that they show in a demo scene.
fn is_one_shot_at_heart(effect: &Effect) -> Result<bool> {
    let (timing, looping) = (effect.timing(), looping_roots(effect));
    if !timing.looping {
        return Ok(false);
    }
    let only = |loops: bool| {
        let mut part = effect.clone();
        let is_other = |&index: &usize| effect.is_root(index) && looping.contains(&index) != loops;
        for index in (0..effect.emitters.len()).filter(is_other) {
            part.emitters[index].emission = Emission::default();
        }
        part
    };
    let opening = only(false);
    if let Some(end) = opening.end() {
        let ink = |part: Effect| {
            Result::Ok(
                Simulation::new(part, Playback::Once)?.survey(0.0..end.max(WEIGHED_SECONDS))?.ink(),
            )
        };
        if ink(opening)? > 0.5 * ink(only(true))? {
            return Ok(true);
        }
    }
    let is_steady = |Emitter { emission, .. }: &Emitter| {
        !emission.rate_over_time.is_zero() && !emission.rate_over_time.varies_with_time()
    };
    if looping.iter().any(|&root| is_steady(&effect.emitters[root])) {
        return Ok(false);
    }
    // The moment at the very end belongs to the next cycle.
    let period = f64::from(timing.seconds);
    let visible =
        Simulation::new(effect.clone(), Playback::Once)?.survey(0.0..0.95 * period)?.visible();
    Ok(visible.is_some_and(|visible| visible.end < BUSY * period))
}

/// Settings give only a time by which all is over. A second look resolves a much shorter effect.
fn trim_to_particles(source: &AssemblySource, recipe: &mut Recipe) -> Result<()> {
    let simulation = Simulation::new(motion::moved(source, recipe).0, Playback::Once)?;
    let start = recipe.time.start;
    let mut shown = start..start + recipe.time.seconds().unwrap_or_default();
    for _ in 0..2 {
        let Some(visible) = simulation.survey(shown.clone())?.visible() else { break };
        let is_close = visible.end - visible.start > 0.5 * (shown.end - shown.start);
        shown = visible;
        if is_close {
            break;
        }
    }
    if !recipe.gives("time.start") {
        recipe.time.start = tidy(shown.start as f32);
    }
    set_duration(recipe, shown.end - recipe.time.start);
    Ok(())
}
