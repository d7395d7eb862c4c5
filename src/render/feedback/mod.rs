//! Steps a material's buffers in order, and hands their pictures to its passes as animated textures.

mod step;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) use self::step::Clock;
use self::step::{State, Stepper};
use crate::diagnostic::{Diagnostic, Result};
use crate::picture::Texel;
use crate::scene::{
    Driver, Feedback, Material, Moment, Stage, TextureBinding, Timeline, WarmUp, nearest_step,
};
use crate::threads::Steps;

/// Of buffers that build on their past. It is ten minutes at 60 a second.
const MAX_STEPS: usize = 36_000;
const MAX_SIDE: usize = 4096;
/// What the kept states may take together, unless they are fewer than the least number.
const KEPT_BYTES: usize = 256 << 20;
/// The least and the most.
const KEPT_STATES: [usize; 2] = [4, 64];

/// Buffers that have been started.
struct Run {
    feedback: Arc<Feedback>,
    steps: Steps<State>,
    /// The last step that may be taken before it is asked for.
    last: usize,
}

/// Nothing is compiled or drawn until a frame asks for it.
pub fn start_buffers(stage: &mut Stage, timeline: &Timeline) -> Result<()> {
    let clock = Clock::new(stage, timeline, None);
    for material in stage.draws.iter_mut().map(|draw| &mut draw.material) {
        if let Some(feedback) = material.feedback.clone() {
            let frames = (0..timeline.frames()).flat_map(|frame| timeline.exposure(frame as f64));
            let ends = frames.map(|it| it.fading.map_or(it.progress, |(beyond, _)| beyond));
            let [first, last] = [0.0, ends.fold(0.0, f64::max)].map(|at| timeline.seconds(at));
            let clip = [step_at(&feedback, first)?, step_at(&feedback, last)?];
            start(material, feedback, &clock, clip)?;
        }
    }
    Ok(())
}

/// `first` and `last` are the steps that the clip is expected to show.
pub(super) fn start(
    material: &mut Material,
    feedback: Feedback,
    clock: &Clock,
    [first, last]: [usize; 2],
) -> Result<()> {
    let run = Arc::new(Run::new(feedback, clock, [first, last])?);
    let zeros = clock.zeros();
    for (name, &tap) in &run.feedback.taps {
        let run = run.clone();
        let at = move |moment: &Moment| {
            let state = run.state(step_at(&run.feedback, moment.seconds)?)?;
            Ok(tap.reading(&state.pictures[tap.buffer]))
        };
        let animation = Some((&[Driver::Time][..], Arc::new(at) as _));
        let binding = TextureBinding { texture: tap.reading(&zeros), animation };
        material.textures.insert(name.clone(), binding);
    }
    if let Some(feedback) = material.feedback.as_mut().filter(|it| it.has_memory()) {
        feedback.warm_up = Some(warm_up(run, first));
    }
    Ok(())
}

fn warm_up(run: Arc<Run>, steps: usize) -> WarmUp {
    let next = AtomicUsize::new(0);
    Arc::new(move |report| {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&step| step < steps);
        std::iter::from_fn(claim).try_for_each(|step| run.state(step).and(report(step + 1, steps)))
    })
}

impl Run {
    fn new(feedback: Feedback, clock: &Clock, [first, last]: [usize; 2]) -> Result<Self> {
        let [width, height] = clock.size;
        if width.max(height) > MAX_SIDE {
            let message =
                format!("buffers of {width} by {height} are past the limit of {MAX_SIDE} a side");
            return Err(Diagnostic::error(message).at(feedback.place));
        }
        let [least, most] = KEPT_STATES;
        let capacity = (KEPT_BYTES / state_bytes(&feedback, clock.size)).clamp(least, most);
        let feedback = Arc::new(feedback);
        let mut stepper = Stepper::new(feedback.clone(), clock.clone());
        let step = move |index, before: Option<&State>| stepper.step(index, before);
        let steps = Steps::new(rayon::current_num_threads(), capacity, step);
        // Looking for a loop's seam goes back to its start.
        let steps = steps.keeping_at_first(2).pinning(first);
        let steps = if feedback.has_memory() { steps } else { steps.independent() };
        Ok(Self { feedback, steps, last })
    }

    fn state(&self, step: usize) -> Result<Arc<State>> {
        let state = self.steps.get(step)?;
        if self.feedback.has_memory() && step < self.last {
            self.steps.run_ahead_to(step + 1)?;
        }
        Ok(state)
    }
}

fn step_at(feedback: &Feedback, seconds: f64) -> Result<usize> {
    let step = nearest_step(seconds, feedback.rate) as usize;
    if step > MAX_STEPS && feedback.has_memory() {
        let most = MAX_STEPS as f64 / feedback.rate;
        let message = format!(
            "the buffers take {step} steps to reach {seconds:.2} s, but the limit is {MAX_STEPS}"
        );
        let help = format!("they start at 0 s, so let the clip end by {most} s");
        return Err(Diagnostic::error(message).at(feedback.place.clone()).help(help));
    }
    Ok(step)
}

fn state_bytes(feedback: &Feedback, [width, height]: [usize; 2]) -> usize {
    let taps = feedback.buffers.iter().map(|buffer| &buffer.taps).chain([&feedback.taps]);
    // Mip levels are fetched from a second copy of the whole.
    let mipmapped = taps.flat_map(BTreeMap::values).filter(|tap| tap.mipmaps).count();
    (feedback.buffers.len() + 2 * mipmapped) * width * height * size_of::<Texel>()
}
