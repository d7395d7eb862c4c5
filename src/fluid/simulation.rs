//! A fluid at any moment. Every step is kept, small, so it is simulated once however it is drawn.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::solver::{Snapshot, Solver};
use super::{Grid, Setup, Volume, Window};
use crate::diagnostic::Result;
use crate::threads::Steps;

/// How many steps are taken beyond the last that was asked for, while that is drawn. Few, since a
/// preview abandons many simulations.
const LEAD: usize = 8;

pub struct Simulation {
    setup: Setup,
    steps: Steps<Snapshot>,
    tally: Arc<Tally>,
}

#[derive(Default)]
struct Tally {
    steps: AtomicUsize,
    bytes: AtomicUsize,
}

impl Simulation {
    /// No step is taken until a moment is asked for.
    pub fn new(setup: Setup, threads: usize) -> Self {
        let (tally, last) = (Arc::new(Tally::default()), setup.clock.last);
        let (mut solver, kept) = (Some(Solver::new(setup.clone())), tally.clone());
        let step = move |step, _: Option<&Snapshot>| {
            let snapshot = solver.as_mut().expect("no step follows the last").step(step)?;
            solver.take_if(|_| step == last);
            kept.steps.store(step + 1, Ordering::Relaxed);
            kept.bytes.fetch_add(snapshot.bytes(), Ordering::Relaxed);
            Ok(snapshot)
        };
        Self { setup, steps: Steps::new(threads, usize::MAX, step), tally }
    }

    pub fn grid(&self) -> &Grid {
        &self.setup.grid
    }

    /// What the steps so far hold, and at most the solver until it is done.
    pub fn bytes(&self) -> usize {
        let is_done = self.steps_taken() > self.setup.clock.last;
        self.tally.bytes.load(Ordering::Relaxed) + if is_done { 0 } else { self.grid().bytes() }
    }

    pub fn steps_taken(&self) -> usize {
        self.tally.steps.load(Ordering::Relaxed)
    }

    pub fn is_half_done(&self) -> bool {
        2 * self.steps_taken() > self.setup.clock.last
    }

    /// Takes the steps up to a fraction of the clip. After each, `report` gets how many are done
    /// and of how many, and may stop it.
    pub fn run_to(&self, fraction: f64, report: impl Fn(usize, usize) -> Result<()>) -> Result<()> {
        let clock = &self.setup.clock;
        for step in self.steps_taken()..=clock.step_at(fraction) {
            self.snapshot(step)?;
            report(self.steps_taken(), clock.last + 1)?;
        }
        Ok(())
    }

    /// The cells that hold all the gas at a second of the effect's clock.
    pub fn occupied(&self, seconds: f64) -> Result<Option<Window>> {
        let (snapshots, _) = self.around(self.setup.clock.own_seconds(seconds))?;
        Ok(Volume::occupied(&self.setup.grid, &snapshots))
    }

    pub fn at(&self, seconds: f64) -> Result<Volume> {
        let seconds = self.setup.clock.own_seconds(seconds);
        let (snapshots, fraction) = self.around(seconds)?;
        Ok(Volume::new(&self.setup, snapshots, fraction, seconds))
    }

    fn around(&self, seconds: f64) -> Result<([Arc<Snapshot>; 2], f32)> {
        let ([before, after], fraction) = self.setup.clock.locate(seconds);
        Ok(([self.snapshot(before)?, self.snapshot(after)?], fraction))
    }

    fn snapshot(&self, step: usize) -> Result<Arc<Snapshot>> {
        self.steps.run_ahead_to((step + LEAD).min(self.setup.clock.last))?;
        self.steps.get(step)
    }
}
