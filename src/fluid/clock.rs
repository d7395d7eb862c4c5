//! When each step falls. It depends on the clip's length, and never on its frames.

use super::Grid;
use crate::recipe::{BadValue, Ease, Fluid, Time};

const LOOP_WARM_UP: f64 = 2.0;
/// A loop is closed by steering toward its warm-up, so it needs some.
const LEAST_LOOP_WARM_UP: f64 = 0.5;
/// Cells times steps.
const MAX_WORK: f64 = (1_u64 << 33) as f64;
const MAX_STEPS: f64 = 100_000.0;
/// A one-shot is gone by this much of its clip, if its last frame falls short of the end.
const GONE_BY: f64 = 31.0 / 32.0;
/// A moment this close to a step, in steps, is on it.
const ON_A_STEP: f64 = 1e-3;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Clock {
    /// From one step to the next, in seconds.
    pub(super) interval: f64,
    /// The step at which its clock is 0.
    pub(super) zero: usize,
    pub(super) last: usize,
    /// In steps. The step after the last is `zero` again.
    pub(super) period: Option<usize>,
    start: f64,
    duration: f64,
    /// Its own seconds in one of the effect's.
    pace: f64,
    /// The last fraction of the clip, over which the gas thins to nothing.
    fade: f64,
    gone_by: f64,
}

impl Clock {
    /// The clip lasts `clip` seconds.
    pub fn new(fluid: &Fluid, grid: &Grid, time: &Time, clip: f64) -> Result<Self, BadValue> {
        let duration = fluid.duration.unwrap_or(clip);
        let start = time.start * duration / clip;
        let repeats = time.looping && !time.ping_pong;
        let warm_up =
            fluid.warm_up.unwrap_or(if time.looping { LOOP_WARM_UP.max(duration) } else { 0.0 });
        let (interval, before, within) = if repeats {
            let period = (duration * fluid.steps).round().max(2.0);
            (duration / period, warm_up.max(LEAST_LOOP_WARM_UP), period - 1.0)
        } else {
            let end = ((start + duration).max(0.0) * fluid.steps - ON_A_STEP).ceil();
            (1.0 / fluid.steps, warm_up, end)
        };
        let zero = (before / interval - ON_A_STEP).ceil();
        let (steps, cells) = (zero + within + 1.0, grid.window.cells() as f64);
        let most = (MAX_WORK / cells).floor().min(MAX_STEPS);
        if steps > most {
            let message = format!(
                "the clip and its warm-up take {steps} steps, but the limit for {cells} cells is \
                 {most}: lower `steps`, `cells` or the duration"
            );
            return Err(BadValue { key: "steps", message });
        }
        Ok(Self {
            interval,
            zero: zero as usize,
            last: (zero + within) as usize,
            period: repeats.then_some(within as usize + 1),
            start,
            pace: duration / clip,
            fade: if time.looping { 0.0 } else { fluid.fade },
            gone_by: if time.include_end { 1.0 } else { GONE_BY },
            duration,
        })
    }

    /// From the effect's clock. All other times here are its own.
    pub(super) fn own_seconds(&self, seconds: f64) -> f64 {
        seconds * self.pace
    }

    /// The last step before a fraction of the clip.
    pub(super) fn step_at(&self, fraction: f64) -> usize {
        self.locate(self.start + fraction * self.duration).0[0]
    }

    /// In seconds.
    pub(super) fn loop_length(&self) -> Option<f64> {
        self.period.map(|_| self.duration)
    }

    /// In a loop they are the same in every period.
    pub(super) fn seconds(&self, step: usize) -> f64 {
        let since = step as i64 - self.zero as i64;
        self.period.map_or(since, |period| since.rem_euclid(period as i64)) as f64 * self.interval
    }

    /// What animation keys follow.
    pub(super) fn progress(&self, seconds: f64) -> f64 {
        let progress = (seconds - self.start) / self.duration;
        if self.period.is_some() { progress.rem_euclid(1.0) } else { progress }
    }

    /// The steps on either side of a moment, and how far it is between them.
    pub(super) fn locate(&self, seconds: f64) -> ([usize; 2], f32) {
        let since = seconds / self.interval;
        let since = if (since - since.round()).abs() < ON_A_STEP { since.round() } else { since };
        let since = self.period.map_or(since, |period| since.rem_euclid(period as f64));
        let at = (self.zero as f64 + since).max(0.0);
        let (step, fraction) = (at as usize, at.fract() as f32);
        match (step < self.last && fraction > 0.0, self.period) {
            (true, _) => ([step, step + 1], fraction),
            (false, Some(_)) if fraction > 0.0 => ([step, self.zero], fraction),
            _ => ([step.min(self.last); 2], 0.0),
        }
    }

    /// How much of a one-shot is left.
    pub(super) fn left(&self, seconds: f64) -> f32 {
        if self.fade == 0.0 {
            return 1.0;
        }
        let left = ((1.0 - self.progress(seconds) / self.gone_by) / self.fade).clamp(0.0, 1.0);
        let eased = Ease::InOut.apply(left);
        // Thick smoke stays opaque until little of it is left.
        (eased * eased) as f32
    }
}
