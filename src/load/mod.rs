//! From a recipe to a scene, in two steps. It reads files, and never draws.
//!
//! A [`Library`] turns recipes into [`Job`]s: files are found and hashed, which is enough to tell
//! whether the outputs are up to date. [`Job::load`] then decodes and checks everything, given the
//! textures that other effects draw.

mod assembly;
mod builtin;
mod effect;
mod effect_texture;
mod eject;
mod fluid;
mod job;
mod layers;
mod library;
mod material;
mod model;
mod outline;
mod palette;
mod particles;
mod shaping;
mod textures;
mod viewpoint;
mod written;

use std::sync::Arc;

use rayon::ThreadPool;
use rustc_hash::FxHashMap;

pub use self::assembly::Open;
pub use self::builtin::{Builtin, builtin, builtins};
pub use self::effect::is_effect;
pub use self::effect_texture::EffectTexture;
pub use self::eject::eject;
pub use self::fluid::Fluids;
pub use self::job::{Job, Loaded};
pub use self::library::{Failure, Library, stem_of};
pub use self::material::SEED;
pub use self::outline::MaterialOutline;
pub use self::written::IdleKey;
use crate::diagnostic::Result;
pub use crate::frontends::frames::{Sequence, Spool, reads as is_frames};
pub use crate::frontends::unity::asset::guid;
use crate::picture::Texture;

/// What was drawn for a job's [`EffectTexture`]s, by their digests.
pub type Drawn = FxHashMap<blake3::Hash, DrawnEffect>;

pub struct DrawnEffect {
    /// If it plays, any one frame.
    pub still: Texture,
    pub playing: Option<Playing>,
}

#[derive(Clone)]
pub struct Playing {
    /// The frame at a clock of the clip that reads it.
    pub at: Arc<dyn Fn(f64) -> Result<Texture> + Send + Sync>,
    pub period: Option<f64>,
}

/// It waits for what other jobs are loading, so it runs outside `pool` and hands it the work.
#[derive(Clone, Copy)]
struct Loader<'a> {
    library: &'a Library,
    pool: &'a ThreadPool,
    drawn: &'a Drawn,
}

/// Hashes some settings together with the contents of the files that they name.
fn digest_of(
    settings: &impl serde::Serialize,
    files: impl IntoIterator<Item = blake3::Hash>,
) -> blake3::Hash {
    let mut bytes = serde_json::to_vec(settings).expect("settings hold no map with keys but text");
    bytes.extend(files.into_iter().flat_map(|digest| *digest.as_bytes()));
    blake3::hash(&bytes)
}
