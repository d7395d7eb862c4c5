//! Particle systems on Unity's model, with no knowledge of shaders or file formats.
//!
//! | Stage | Where | Gives |
//! |---|---|---|
//! | Describe | `model` | an [`Effect`] |
//! | Choose a length | `timing` | a [`Timing`] |
//! | Take fixed steps | `simulate` | a `Moment` for any time |
//! | Make triangles | `draw` | a [`Geometry`] for a moment and a camera |
//! | Measure a clip | `survey` | bounds for framing |
//!
//! Every random draw is a hash of what it is for, so no draw depends on the order of any other.
//! A loop is exact because the births of each period hash alike.

mod draw;
mod model;
mod random;
mod simulate;
mod spheres;
mod survey;
#[cfg(test)]
mod tests;
mod timing;

pub use draw::{Age, Camera, Geometry, Lens, Part, Ribbon, RibbonPoint};
pub use model::*;
pub use simulate::{MAX_SUB_EMITTER_DEPTH, Playback, Simulation};
pub use spheres::Sphere;
pub use survey::Survey;
pub use timing::Timing;
