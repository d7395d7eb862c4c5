//! Fire and smoke on a grid, with no knowledge of shaders or file formats.
//!
//! | Stage | Where | Gives |
//! |---|---|---|
//! | Lay out space and time | `grid`, `clock` | a [`Setup`] |
//! | Take fixed steps | `solver`, through `advect`, `emit`, `forces` and `project` | a `Snapshot` of each |
//! | Close a loop | `steer` | a last step that leads into the first |
//! | Read any moment | `simulation` | a [`Volume`] |
//! | Prepare it for a shader | `light`, `gaps` | optical depths, glow, and the distance to the gas |
//!
//! Lengths are in cells and times in seconds, but where a comment says otherwise. Only a window
//! round the gas is simulated, and it moves and grows with it.

mod advect;
mod blur;
mod clock;
mod emit;
mod field;
mod forces;
mod gaps;
mod grid;
mod light;
mod multigrid;
mod packed;
mod project;
mod resample;
mod rest;
mod simulation;
mod solver;
mod source;
mod steer;
#[cfg(test)]
mod tests;
mod transpose;
mod volume;
mod waves;
mod window;

pub use self::clock::Clock;
pub use self::field::Field;
pub use self::grid::Grid;
pub use self::simulation::Simulation;
pub use self::source::{Ball, Source};
pub use self::volume::Volume;
pub use self::window::Window;
use crate::recipe;

/// All that decides a simulation.
#[derive(Clone)]
pub struct Setup {
    pub settings: recipe::Fluid,
    pub grid: Grid,
    pub clock: Clock,
    /// One for each of the settings' emitters.
    pub sources: Vec<Source>,
    pub seed: u64,
}
