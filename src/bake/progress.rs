//! Following a bake, and stopping it.

use super::batch::Outcome;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::scene::Scene;

/// Follows a bake, from any thread. `()` follows nothing.
pub trait Progress: Sync {
    /// Called once, with the number of frames that need shading.
    fn start(&self, _frames: usize) {}

    /// Called for each frame of any job.
    fn advance(&self) {}

    /// Called while a frame waits for a fluid or for buffers, with how many steps are done, and of how many.
    fn simulate(&self, _done: usize, _steps: usize) {}

    /// Called for each job, as it ends.
    fn finish(&self, _outcome: &Outcome) {}

    /// If so, running jobs stop after their present frames and write nothing, and the others are
    /// skipped.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl dyn Progress + '_ {
    pub(crate) fn go_on(&self) -> Result<()> {
        match self.is_cancelled() {
            true => Err(Diagnostic::of_kind(ErrorKind::Cancelled, "cancelled")),
            false => Ok(()),
        }
    }

    /// Waits for a scene's fluids to reach a frame and its buffers the clip, a step at a time.
    /// Drawing would wait too, but unseen and with no way to stop.
    pub(crate) fn follow_simulations(&self, scene: &Scene, frame: usize) -> Result<()> {
        let fraction = scene.timeline.fraction(frame as f64);
        let draws = scene.stages().into_iter().flat_map(|(stage, _)| &stage.draws);
        let report = |done, steps| {
            self.simulate(done, steps);
            self.go_on()
        };
        for material in draws.map(|draw| &draw.material) {
            if let Some(fluid) = &material.fluid {
                fluid.run_to(fraction, report)?;
            }
            if let Some(warm_up) = material.feedback.as_ref().and_then(|it| it.warm_up.as_ref()) {
                warm_up(&report)?;
            }
        }
        Ok(())
    }
}
