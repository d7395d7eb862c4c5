//! Makes a looping emitter's births the same in every period.

use rustc_hash::FxHashSet;

use super::birth::Source;
use super::clock::{Grid, Stride};
use super::limits::MAX_PARTICLES;
use super::system::{Admission, System};
use crate::particles::RingBuffer;
use crate::particles::random::Seed;

impl System {
    /// When a repeating emitter's clock read 0: whole periods before `time`, but for its delay.
    pub fn repeating_epoch(&self, grid: &Grid, time: f64) -> Option<f64> {
        let period = self.period.and(grid.period())?;
        let delay = (-self.first_clock / self.speed).max(0.0) % period;
        Some(((time / period).floor() - 2.0) * period + delay)
    }

    pub fn fit_to(&mut self, grid: &Grid) {
        let Some(period) = self.period else { return };
        if self.emitter.moves(self.travel) {
            let earned = self.one_period(grid).last().map_or(0.0, |source| source.earned[1]);
            self.schedule.repeat_distance_every(earned);
        }
        if self.emitter.main.ring_buffer == RingBuffer::Disabled {
            self.admission = self.admit(grid, period);
        }
    }

    fn one_period(&self, grid: &Grid) -> impl Iterator<Item = Source> {
        let (epoch, mut earned) = (self.repeating_epoch(grid, 0.0).unwrap_or(0.0), 0.0);
        (0..grid.steps.unwrap_or(0)).map(move |step| {
            let span = grid.span(step, 1.0);
            let source = Stride::new(self, &span).source(self, &span, epoch, earned);
            earned = source.earned[1];
            source
        })
    }

    /// Takes one period's births in order, and keeps each that there is room for in every period
    /// that it lives through.
    fn admit(&self, grid: &Grid, period: f64) -> Admission {
        let most = u64::from(self.emitter.main.max_particles);
        if most > MAX_PARTICLES {
            return Admission::All;
        }
        let Some(births) = self.births(grid, most) else { return Admission::WhileThereIsRoom };
        let steps = grid.steps.unwrap_or(1) as usize;
        // From which step a particle is counted, for how many whole periods, and how many steps more.
        let extent = |&(_, clock, lifetime): &(Seed, f64, f32)| {
            let [first, end] = [clock, clock + f64::from(lifetime)]
                .map(|clock| (clock / period * steps as f64 - 0.01).ceil().min(1e15) as usize);
            let length = end.saturating_sub(first);
            (first % steps, (length / steps) as u64, length % steps)
        };
        if births.iter().map(|birth| extent(birth).1 + 1).fold(0, u64::saturating_add) <= most {
            return Admission::All;
        }
        let (mut alive, mut admitted) = (vec![0; steps], FxHashSet::default());
        for birth in &births {
            let (first, periods, more) = extent(birth);
            let copies = |step: usize| periods + u64::from((step + steps - first) % steps < more);
            if alive[first] + copies(first) <= most
                && alive.iter().enumerate().all(|(step, alive)| alive + copies(step) <= most)
            {
                alive.iter_mut().enumerate().for_each(|(step, alive)| *alive += copies(step));
                admitted.insert(birth.0);
            }
        }
        // If even one particle outstays the room for it, the births cannot repeat.
        if admitted.is_empty() { Admission::WhileThereIsRoom } else { Admission::Only(admitted) }
    }

    /// Each one's seed, time and lifetime, unless there are too many to list.
    fn births(&self, grid: &Grid, most: u64) -> Option<Vec<(Seed, f64, f32)>> {
        // With no room left, more candidates than this would be refused anyway.
        let per_step = most.max(1);
        let (mut births, mut runs) = (Vec::new(), Vec::new());
        for source in self.one_period(grid) {
            let clock = source.clock.unwrap_or_default();
            self.schedule.runs(clock, source.earned, source.seed, &mut runs);
            for run in runs.drain(..) {
                let count = run.count.min(per_step);
                if births.len() as u64 + count > 4 * MAX_PARTICLES {
                    return None;
                }
                births.extend((0..count).map(|nth| {
                    let (seed, clock) = (run.seed(nth), run.time(nth));
                    (seed, clock, self.lifetime(seed, clock, source.velocity.length()))
                }));
            }
        }
        Some(births)
    }
}
