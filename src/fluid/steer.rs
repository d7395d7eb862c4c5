//! Closes a loop, by steering the gas toward what it was one period before (Pyragas's control).
//!
//! Every force repeats, but the flow is chaotic and would not. So over the last stretch of the loop
//! its velocity is drawn toward that of the warm-up, which led into the first frame. The gas follows
//! by being carried, and so is never seen twice. Only what still differs in the last steps is blended.

use std::collections::VecDeque;

use super::field::{Field, Ghosts};
use super::packed::Packed;
use super::resample::halved;
use super::{Clock, Window};
use crate::recipe::Ease;

/// The fraction of the warm-up that is steered toward. Before it, the gas is still settling.
const STEERED: f64 = 0.6;
/// How fast the velocity is drawn, a second, and the seconds that it takes to grow to that.
const PULL: f64 = 20.0;
const PULL_GROWS: f64 = 0.3;
/// Seconds over which what is left of the difference is closed.
const CLOSING: f64 = 0.35;

pub struct Steering {
    clock: Clock,
    period: usize,
    /// In steps.
    length: usize,
    /// For the steps to come, the next first.
    velocities: VecDeque<[Packed; 3]>,
    contents: VecDeque<(Option<Window>, Vec<Packed>)>,
}

impl Steering {
    pub fn new(clock: Clock) -> Option<Self> {
        let (period, length) = (clock.period?, (clock.zero as f64 * STEERED) as usize);
        Some(Self { clock, period, length, velocities: VecDeque::new(), contents: VecDeque::new() })
    }

    /// How many steps there are from one to the loop's end, if it is among the last `within`.
    fn steps_left(&self, step: usize, within: usize) -> Option<usize> {
        (self.clock.last + 1).checked_sub(step).filter(|left| (1..=within).contains(left))
    }

    fn closing_steps(&self) -> usize {
        self.length.min((CLOSING / self.clock.interval) as usize)
    }

    /// What a step needs room for.
    pub fn window(&self, step: usize) -> Option<Window> {
        self.steps_left(step, self.closing_steps()).and(self.contents.front()?.0)
    }

    /// Adds to `push`, which is half as fine as `velocity`. Finer motion is left to follow.
    pub fn pull(&mut self, step: usize, velocity: &[Field; 3], push: &mut [Field; 3]) {
        let left = self.steps_left(step, self.length);
        let is_target = self.steps_left(step + self.period, self.length).is_some();
        if left.is_none() && !is_target {
            return;
        }
        let mut coarse = velocity.each_ref().map(halved);
        if let Some(left) = left {
            let grown = ((self.length - left) as f64 * self.clock.interval / PULL_GROWS).min(1.0);
            let pull =
                1.0 - libm::exp(-PULL * self.clock.interval * Ease::InOut.apply(grown)) as f32;
            let targets = self.velocities.pop_front().expect("it was kept a period ago");
            for ((coarse, push), target) in coarse.iter_mut().zip(push).zip(targets) {
                let mut gap = coarse.clone();
                gap.paste(&target.unpacked());
                gap.fill_ghosts(Ghosts::SAME);
                gap.mix(pull, coarse, -pull);
                push.mix(1.0, &gap, 1.0);
                coarse.mix(1.0, &gap, 1.0);
            }
        }
        if is_target {
            self.velocities.push_back(coarse.each_ref().map(|it| Packed::new(it, it)));
        }
    }

    /// Blends the gas, and what is carried with it. `occupied` is roughly where it is.
    pub fn close(&mut self, step: usize, fields: &mut [&mut Field], occupied: Option<Window>) {
        let steps = self.closing_steps();
        if let Some(left) = self.steps_left(step, steps) {
            let open = |left: usize| Ease::InOut.apply(left as f64 / (steps + 1) as f64);
            let kept = (open(left) / open(left + 1)) as f32;
            let (_, targets) = self.contents.pop_front().expect("it was kept a period ago");
            for (field, target) in fields.iter_mut().zip(targets) {
                field.mix(kept, &target.unpacked().moved(field.window, 0.0), 1.0 - kept);
            }
        }
        if self.steps_left(step + self.period, steps).is_some() {
            self.contents
                .push_back((occupied, fields.iter().map(|it| Packed::new(it, it)).collect()));
        }
    }
}
