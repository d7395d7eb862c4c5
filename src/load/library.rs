//! From a path or a built-in's name to jobs, with everything that they have in common read once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::effect::{chain_to, extends_chain};
use super::layers::Nesting;
use super::model::LoadedModel;
use super::{Fluids, Job, builtin, builtins};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Cache, Files, Location};
use crate::frontends::frames;
use crate::picture::{Shape, Texture};
use crate::recipe::{self, Expansion, Node, Override};

/// What is kept of textures, and again of meshes, that no job is using.
const IDLE_BYTES: usize = 96 << 20;

/// What one batch has read. It takes each file to stay as it was first seen.
#[derive(Clone)]
pub struct Library {
    pub(super) files: Files,
    pub(super) nesting: Nesting,
    /// These two go by content, not by name.
    pub textures: Arc<Cache<(blake3::Hash, Shape), Result<Texture>>>,
    pub(super) models: Arc<Cache<blake3::Hash, Result<Arc<LoadedModel>>>>,
    pub fluids: Fluids,
}

/// A job that could not be made.
#[derive(Clone, Debug)]
pub struct Failure {
    pub name: String,
    pub error: Diagnostic,
    /// The files that were read or missed. A change to one may mend it.
    pub inputs: Vec<PathBuf>,
}

impl Default for Library {
    fn default() -> Self {
        let textures = Cache::with_budget(IDLE_BYTES, |texture: &Result<Texture>| {
            texture.as_ref().map_or(0, Texture::bytes_held_alone)
        });
        let models = Cache::with_budget(IDLE_BYTES, |model: &Result<Arc<LoadedModel>>| {
            model.as_ref().map_or(0, |model| model.bytes_held_alone())
        });
        Self {
            files: Files::default(),
            nesting: Nesting::default(),
            textures: textures.into(),
            models: models.into(),
            fluids: Fluids::default(),
        }
    }
}

impl Library {
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes later jobs read their files anew. Textures and meshes whose content is the same are
    /// still shared.
    pub fn forget_files(&mut self) {
        self.files = Files::default();
    }

    /// The bakes of a recipe, an effect's file or a built-in's name, always in the same order.
    /// Shaders are compiled, so call it on a worker thread.
    #[expect(clippy::result_large_err, reason = "a job is larger still")]
    pub fn jobs(&self, target: &Path, overrides: &[Override]) -> Vec<Result<Job, Failure>> {
        let location = Location::Disk(target.to_owned());
        let (stem, mut library) = (stem_of(target), self.clone());
        let recipes = match recipes(&mut library.files, &location) {
            Ok(recipes) => recipes,
            Err(error) => return vec![Err(library.fail(&stem, error))],
        };
        let expansions = match recipe::expand(&stem, &recipes, overrides) {
            Ok(expansions) => expansions,
            Err(error) => return vec![Err(library.fail(&stem, error))],
        };
        expansions.par_iter().map(|expansion| library.job(expansion)).collect()
    }

    /// One bake. Call it on a worker thread.
    #[expect(clippy::result_large_err, reason = "a job is larger still")]
    pub fn job(&self, expansion: &Expansion) -> Result<Job, Failure> {
        let mut library = self.clone();
        Job::new(&mut library, expansion, 0).map_err(|error| library.fail(&expansion.name, error))
    }

    /// What `recipe` extends and then itself, as if it were the file at `path`. Also gives the
    /// files that were read or missed.
    pub fn chain_to(mut self, path: &Path, recipe: Node) -> (Result<Vec<Arc<Node>>>, Vec<PathBuf>) {
        let chain = chain_to(&mut self.files, &Location::Disk(path.into()), recipe.into());
        (chain, self.files.inputs.into_iter().collect())
    }

    fn fail(self, name: &str, error: Diagnostic) -> Failure {
        Failure { name: name.to_owned(), error, inputs: self.files.inputs.into_iter().collect() }
    }

    /// Less any variants.
    pub fn first_job(&self, target: &Path, overrides: &[Override]) -> Result<Job> {
        self.jobs(target, overrides).swap_remove(0).map_err(|failure| failure.error)
    }

    pub(super) fn for_another_job(&self) -> Self {
        let mut library = self.clone();
        library.files.inputs.clear();
        library.nesting = Nesting::default();
        library
    }
}

/// What a path's bakes are called, unless a recipe names them.
pub fn stem_of(target: &Path) -> String {
    frames::name(&Location::Disk(target.to_owned()))
}

/// A bare effect is a recipe of one line.
fn recipes(files: &mut Files, target: &Location) -> Result<Vec<Arc<Node>>> {
    let written = target.path().to_string_lossy();
    let is_effect = !["toml", ""].contains(&&*target.extension()) || builtin(&written).is_some();
    if !is_effect {
        return extends_chain(files, target).map_err(|error| match error.place {
            None => error.suggest(&written, builtins().map(|builtin| builtin.name)),
            Some(_) => error,
        });
    }
    let place = Source::new("command line", &*written).place(0..written.len());
    Ok(vec![Arc::new(Node::naming(target, &place).under(&["effect"]))])
}
