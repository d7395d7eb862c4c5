//! A recipe's `[fluid]` as a simulation, which a material reads.

mod feed;
mod kept;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::feed::Feed;
pub use self::kept::Fluids;
use super::material::LoadedMaterial;
use super::model::ModelSource;
use super::{IdleKey, Library, Loader, digest_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Files;
use crate::fluid::{Clock, Grid, Setup, Simulation, Source};
use crate::frontends::Reflection;
use crate::lang::UniformKind;
use crate::recipe::fluid::EmitterShape;
use crate::recipe::{self, Duration, MeshChoice, Node, Recipe};
use crate::scene::{self, Camera, Draw, Material, Parameter, Pose};

/// Of a clip that leaves its length to the effect. A fluid can be made to loop in any.
const DEFAULT_SECONDS: f64 = 2.0;

#[derive(Clone)]
pub struct FluidSource {
    grid: Grid,
    clock: Clock,
    /// For each emitter.
    meshes: Vec<Option<ModelSource>>,
    feed: Option<Feed>,
    /// Of all that decides the simulation, and nothing of how it is drawn.
    pub digest: blake3::Hash,
    /// The parameters that its numbers follow.
    followed: BTreeSet<String>,
}

/// Puts the values of a shader's parameters where `[fluid]` names them, and gives their names.
pub fn follow_parameters(tree: &mut Node, offered: &[Parameter]) -> Result<BTreeSet<String>> {
    let is_number = |it: &&Parameter| matches!(it.kind, UniformKind::Numbers { columns: 1, .. });
    let defaults = offered.iter().filter(is_number).map(|it| (&*it.name, it.default[0]));
    recipe::fluid::follow_parameters(tree, &defaults.collect())
}

impl FluidSource {
    /// Settles what `recipe.time` leaves open, and checks the limits.
    pub fn find(
        files: &mut Files,
        recipe: &mut Recipe,
        followed: BTreeSet<String>,
    ) -> Result<Option<Self>> {
        let Some(fluid) = &recipe.fluid.clone() else { return Ok(None) };
        if recipe.is_assembly {
            let error = Diagnostic::error("a prefab cannot draw a fluid").at(recipe.place("fluid"));
            return Err(error.help("give each a layer of its own"));
        }
        let given = recipe.time.seconds().filter(|_| recipe.time.has_length());
        let clip = given.or(fluid.duration).unwrap_or(DEFAULT_SECONDS);
        recipe.time.duration = Some(Duration::Seconds(clip));
        let feed = Feed::find(recipe, fluid, clip)?;
        recipe.check("time", recipe.time.validate())?;
        let grid = recipe.check("fluid", Grid::new(fluid))?;
        let clock = recipe.check("fluid", Clock::new(fluid, &grid, &recipe.time, clip))?;
        let mut meshes = Vec::new();
        for name in fluid.emitters.keys() {
            let written =
                recipe.tree().and_then(|it| it.at("fluid.emitters")?.get(name)?.get("mesh"));
            let find = |written: &Node| {
                let choice = MeshChoice::read(Some(written), false)?;
                ModelSource::of(files, recipe, &choice, fluid.cells, Some(written.place.clone()))
            };
            meshes.push(written.map(find).transpose()?);
        }
        let is_mesh: Vec<_> = meshes.iter().map(Option::is_some).collect();
        let digests = meshes.iter().flatten().map(|mesh| mesh.digest);
        let digests = digests.chain(feed.as_ref().map(Feed::digest));
        let digest = digest_of(&(fluid, clock, recipe.seed, is_mesh), digests);
        Ok(Some(Self { grid, clock, meshes, feed, digest, followed }))
    }

    /// On a grid of `cells`, if that is coarser and most of its own steps are yet to be taken.
    pub fn coarsened(
        &self,
        cells: u32,
        library: &Library,
        recipe: &Recipe,
    ) -> Option<(Self, Recipe)> {
        let is_far = library.fluids.0.peek(&self.digest).is_some_and(|it| it.is_half_done());
        let mut recipe = recipe.clone();
        recipe.fluid.as_mut().filter(|it| it.cells > cells && !is_far)?.cells = cells;
        let coarse = Self::find(&mut library.files.clone(), &mut recipe, self.followed.clone());
        Some((coarse.ok()??, recipe))
    }

    /// Gives a material the fluid's textures and uniforms.
    pub fn provide(
        &self,
        loader: Loader,
        recipe: &Recipe,
        LoadedMaterial { material, reflection, warnings }: &mut LoadedMaterial,
    ) -> Result<()> {
        let settings = recipe.fluid.clone().expect("it was found");
        let mut sources = Vec::new();
        for (emitter, mesh) in settings.emitters.values().zip(&self.meshes) {
            sources.push(match (mesh, &self.feed) {
                (Some(mesh), _) => {
                    let model = mesh.load(loader)?;
                    warnings.extend(mesh.warnings(&model));
                    Source::surface_of(&model.mesh, emitter, &self.grid)
                }
                (None, Some(feed)) if emitter.shape == EmitterShape::Particles => {
                    feed.source(warnings)?
                }
                (None, _) => Source::Shape,
            });
        }
        let (&Self { grid, clock, .. }, seed) = (self, recipe.seed.unwrap_or(0).cast_unsigned());
        let setup = Setup { settings, grid, clock, sources, seed };
        let make = || Arc::new(Simulation::new(setup, loader.pool.current_num_threads()));
        let simulation = loader.library.fluids.0.get(&self.digest, make);
        let fluid = scene::Fluid { simulation, transform: Arc::new(Pose(recipe.scene.clone())) };
        fluid.provide(material, |name| reflection.used.contains(name));
        Ok(())
    }

    /// Corrects a list of the keys that change nothing.
    pub fn amend_unread(&self, recipe: &Recipe, shader: &Reflection, unread: &mut Vec<IdleKey>) {
        let is_followed = |name: &str| self.followed.contains(name);
        unread.retain(|it| !it.key.strip_prefix("params.").is_some_and(is_followed));
        if !shader.used.iter().any(|name| name.starts_with("_Fluid")) {
            let reason = "the shader never reads `_FluidGas`; try `effect = \"fluid\"`";
            unread.push(IdleKey::new("fluid", reason));
        }
        unread.extend(view::unread(recipe));
    }

    pub fn bytes(&self) -> u64 {
        self.grid.bytes() as u64
    }

    pub fn staged(&self, recipe: &Recipe, material: Material) -> (Camera, Vec<Draw>) {
        view::staged(&self.grid, recipe, material)
    }
}
