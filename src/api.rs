//! The library's entry points. `lib.rs` is their tutorial.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::ThreadPool;

use crate::bake::batch::{self, Options, Report};
use crate::bake::produce::{self, Image, Stills};
use crate::bake::{Plan, Progress};
use crate::diagnostic::{Diagnostic, Result};
use crate::load::{Job, Library, builtins};
use crate::recipe::Override;
use crate::scene::Map;
use crate::threads::workers;

/// One thread for each core, started at the first use.
fn pool() -> Result<&'static ThreadPool> {
    static POOL: LazyLock<Result<ThreadPool>> = LazyLock::new(|| workers(None));
    POOL.as_ref().map_err(Clone::clone)
}

fn setting(key: &str, value: impl Display) -> Result<Override> {
    Override::parse(&format!("{key}={value}"))
}

/// A recipe less its variants, an effect's own file, or a built-in.
pub struct Effect {
    target: PathBuf,
    overrides: Vec<Override>,
    job: Job,
}

impl Effect {
    pub fn load(target: impl AsRef<Path>) -> Result<Self> {
        let (target, library) = (target.as_ref().to_owned(), Library::new());
        let job = pool()?.install(|| library.first_job(&target, &[]))?;
        Ok(Self { target, overrides: Vec::new(), job })
    }

    /// The names that [`Self::load`] knows.
    pub fn built_ins() -> impl Iterator<Item = &'static str> {
        builtins().map(|builtin| builtin.name)
    }

    /// Sets a dotted key such as `params._Tint`. The value is read as `--set` reads it.
    pub fn set(&mut self, key: &str, value: impl Display) -> Result<&mut Self> {
        let overrides = [&self.overrides[..], &[setting(key, value)?]].concat();
        self.job = pool()?.install(|| self.job.library.first_job(&self.target, &overrides))?;
        self.overrides = overrides;
        Ok(self)
    }

    /// Decodes and compiles all that its frames need. Textures and meshes are kept for the next.
    pub fn clip(&self) -> Result<Clip> {
        let plan = Plan::new(&self.job, pool()?)?;
        Ok(Clip { stills: pool()?.install(|| Stills::new(&plan))?, plan })
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Effect").field(&self.target).finish()
    }
}

/// An effect, ready to draw.
pub struct Clip {
    plan: Plan,
    stills: Stills,
}

/// All of a clip's frames on a grid, row by row from the top left, and direction by direction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Atlas {
    /// With the recipe's alpha, trim and padding.
    pub image: Image,
    pub columns: usize,
    pub rows: usize,
    /// The faults that `flipbake check` would report.
    pub findings: Vec<Diagnostic>,
}

impl Clip {
    /// The recipe's `scene.directions`.
    pub fn directions(&self) -> usize {
        self.plan.recipe.scene.directions as usize
    }

    /// Of each direction.
    pub fn frames(&self) -> usize {
        self.plan.scene.timeline.frames()
    }

    pub fn fps(&self) -> f64 {
        self.plan.scene.timeline.fps()
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.plan.warnings
    }

    /// One untrimmed cell, with straight alpha. Past the end, a loop repeats and a one-shot holds.
    pub fn frame(&self, index: usize) -> Result<Image> {
        self.frame_facing(0, index)
    }

    /// As [`Self::frame`], which shows direction 0. Past the last, directions go round again.
    pub fn frame_facing(&self, direction: usize, index: usize) -> Result<Image> {
        pool()?.install(|| self.stills.frame(direction % self.directions(), index))
    }

    pub fn atlas(&self) -> Result<Atlas> {
        let produce::Atlas { sheet, mut maps, findings } =
            pool()?.install(|| produce::Atlas::bake(&self.plan, false, &(), None))?;
        let image = maps.remove(&Map::Color).expect("an atlas has colour");
        Ok(Atlas { image, columns: sheet.pages[0].columns, rows: sheet.pages[0].rows, findings })
    }
}

/// Recipes, folders of recipes, effects' files and built-ins, to bake into one folder.
#[derive(Clone, Debug)]
pub struct Bake(Options);

impl Bake {
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>, out: impl Into<PathBuf>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self(Options { paths, out: out.into(), ..Options::default() })
    }

    /// As [`Effect::set`], for every job.
    pub fn set(&mut self, key: &str, value: impl Display) -> Result<&mut Self> {
        self.0.overrides.push(setting(key, value)?);
        Ok(self)
    }

    /// As `--force`: bakes every job, and replaces files that were edited or are not flipbake's.
    pub fn force(&mut self) -> &mut Self {
        self.0.force = true;
        self
    }

    /// A job that fails does so alone, in the report.
    pub fn run(&self, progress: &dyn Progress) -> Result<Report> {
        Ok(batch::run(&self.0, pool()?, progress))
    }
}
