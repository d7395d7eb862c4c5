//! One bake, with its inputs found and hashed but nothing yet decoded.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::ThreadPool;

use super::assembly::{AssemblySource, Open};
use super::fluid::{self, FluidSource};
use super::layers::{self, LayerJob};
use super::material::{MaterialSource, SEED};
use super::model::ModelSource;
use super::outline::{ChildOutline, MaterialOutline};
use super::palette::inline_palette;
use super::particles::{ParticleSource, as_material};
use super::written::{OTHER_BACKDROP, Trial, Written};
use super::{Drawn, EffectTexture, IdleKey, Library, Loader, digest_of, effect, viewpoint};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::frontends::Generated;
use crate::recipe::{Expansion, MeshChoice, Param, Recipe, Value};
use crate::scene::{Camera, Draw, Model, Parameter, Pose, Stage};

#[derive(Clone)]
pub struct Job {
    pub recipe: Recipe,
    /// The files on disk that were read or missed.
    pub inputs: Vec<PathBuf>,
    pub library: Library,
    /// One for each of the recipe's.
    pub layers: Vec<LayerJob>,
    pub(super) written: Written,
    material: MaterialSource,
    model: ModelSource,
    particles: Option<ParticleSource>,
    fluid: Option<Box<FluidSource>>,
    /// It is drawn in the place of all those.
    assembly: Option<Box<AssemblySource>>,
}

pub struct Loaded {
    pub stage: Stage,
    pub warnings: Vec<Diagnostic>,
    /// As far as the code tells, with no drawing.
    pub unread: Vec<IdleKey>,
}

impl Job {
    /// `depth` counts the effects that this one is a texture of.
    pub(super) fn new(library: &mut Library, expansion: &Expansion, depth: usize) -> Result<Self> {
        let over: Vec<_> = expansion.overrides.iter().map(AsRef::as_ref).collect();
        let effect = match (&effect::named(|key| expansion.get(key)), expansion.get("layers")) {
            (Some(written), _) => effect::load(&mut library.files, written, &over)?,
            (None, Some(written)) => layers::nothing(written),
            (None, None) => return Err(effect::missing(expansion)),
        };
        let has_fluid = expansion.get("fluid").or(effect.defaults.get("fluid")).is_some();
        let is_material = expansion.get("particles").is_some()
            && effect.defaults.get("particles").is_none()
            && !has_fluid;
        let as_material = is_material.then(|| as_material(&effect.defaults));
        let mut tree = expansion.merged(as_material.as_ref().unwrap_or(&effect.defaults))?;
        inline_palette(&mut library.files, &mut tree)?;
        let followed = fluid::follow_parameters(&mut tree, effect.shader.parameters())?;
        let mut recipe = Recipe::read(&expansion.name, Arc::new(tree))?;
        effect.shader.settle(&mut recipe);
        let assembly = AssemblySource::find(library, &effect, &mut recipe, depth)?.map(Box::new);
        let fluid = FluidSource::find(&mut library.files, &mut recipe, followed)?;
        let layers = layers::find(library, &mut recipe, depth)?;
        let particles = match fluid {
            None => ParticleSource::find(&mut recipe, &effect.defaults)?,
            Some(_) => None,
        };
        let played = particles.as_ref().and_then(ParticleSource::played_seconds);
        span_clip(&mut recipe, effect.shader.parameters(), played);
        Ok(Self {
            particles,
            fluid: fluid.map(Box::new),
            assembly,
            model: ModelSource::find(&mut library.files, &recipe)?,
            material: MaterialSource::find(library, &effect, &recipe, depth)?,
            inputs: library.files.inputs.iter().cloned().collect(),
            library: library.for_another_job(),
            written: Written::new(expansion, &recipe),
            layers,
            recipe,
        })
    }

    pub fn name(&self) -> &str {
        &self.recipe.name
    }

    /// Of all that reaches the outputs. No path or line ending is part of it.
    pub fn hash(&self) -> blake3::Hash {
        let MaterialSource { digest, warnings, .. } = &self.material;
        let textures = self.material.textures().map(|texture| texture.digest);
        let particles = self.particles.as_ref().map(ParticleSource::digest);
        let digests = [*digest, self.model.digest].into_iter().chain(textures).chain(particles);
        let digests = digests.chain(self.fluid.as_ref().map(|fluid| fluid.digest));
        let digests = digests.chain(self.assembly.as_ref().map(|assembly| assembly.digest));
        let digests = digests.chain(self.layers.iter().map(|layer| layer.job.hash()));
        let endless: Vec<_> = self.layers.iter().map(|layer| layer.is_endless).collect();
        let settings = (&self.recipe, self.recipe.light_and_camera_keys(), endless);
        digest_of(&(env!("CARGO_PKG_VERSION"), settings, warnings.len()), digests)
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.assembly.as_ref().map_or(self.material.shader.parameters(), |it| &it.parameters)
    }

    fn materials(&self) -> impl Iterator<Item = &MaterialSource> {
        [&self.material].into_iter().chain(self.assembly.iter().flat_map(|it| it.materials()))
    }

    /// Roughly the memory for its mesh and its layers'.
    pub fn mesh_bytes(&self) -> u64 {
        self.model.bytes() + self.layers.iter().map(|layer| layer.job.mesh_bytes()).sum::<u64>()
    }

    /// Roughly the memory for its fluid and its layers'.
    pub fn fluid_bytes(&self) -> u64 {
        let own = self.fluid.as_ref().map_or(0, |fluid| fluid.bytes());
        own + self.layers.iter().map(|layer| layer.job.fluid_bytes()).sum::<u64>()
    }

    /// A prefab's, or else its one material.
    pub fn material_outlines(&self) -> Vec<MaterialOutline<'_>> {
        let outline = |(source, recipe)| MaterialOutline { source, recipe, library: &self.library };
        match &self.assembly {
            Some(assembly) => assembly.materials().zip(assembly.recipes()).map(outline).collect(),
            None => vec![outline((&self.material, &self.recipe))],
        }
    }

    pub fn children(&self) -> Vec<ChildOutline<'_>> {
        self.assembly.as_ref().map(|assembly| assembly.children()).unwrap_or_default()
    }

    /// For each of a prefab's draws, whether its child's key is chosen, or one above that.
    pub fn draws_within(&self, is_chosen: impl Fn(&str) -> bool) -> Vec<bool> {
        self.assembly.as_ref().map(|assembly| assembly.draws_within(is_chosen)).unwrap_or_default()
    }

    pub fn open(&self) -> Open {
        self.assembly.as_ref().map(|assembly| assembly.open).unwrap_or_default()
    }

    pub fn generated(&self) -> Option<Generated> {
        self.material.shader.generated()
    }

    /// Whether another `seed` would change anything.
    pub fn uses_seed(&self) -> bool {
        self.material.reads_seed
            || matches!(self.recipe.mesh, MeshChoice::Planet)
            || self.particles.is_some()
            || self.fluid.is_some()
            || self.assembly.is_some()
            || self.dependencies().any(|texture| texture.inherits_seed)
            || self.layers.iter().any(|layer| layer.inherits_seed)
    }

    /// The textures that other effects must draw before this job is loaded.
    pub fn dependencies(&self) -> impl Iterator<Item = &EffectTexture> {
        self.materials().flat_map(MaterialSource::textures).filter_map(|texture| texture.effect())
    }

    /// The text of the shader and of what it includes, an engine's own files apart, and likewise
    /// for its dependencies.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        let others = self.dependencies().flat_map(|texture| texture.job.sources());
        self.materials().flat_map(|material| material.sources.clone()).chain(others).collect()
    }

    /// This job without each key whose effect only drawing can tell.
    pub fn trials(&self) -> impl Iterator<Item = (&'static Trial, Self)> {
        self.written.trials.iter().map(|&trial| {
            let mut job = self.clone();
            (trial.undo)(&mut job.recipe);
            (trial, job)
        })
    }

    /// Gives at most `cells` to each fluid of which most is yet to be simulated, and tells whether
    /// there was one.
    pub fn coarsen_fluids(&mut self, cells: u32) -> bool {
        let mut has_changed = false;
        for layer in &mut self.layers {
            has_changed |= layer.job.coarsen_fluids(cells);
        }
        let Self { recipe, library, fluid: Some(fluid), .. } = self else {
            return has_changed;
        };
        let Some(coarse) = fluid.coarsened(cells, library, recipe) else {
            return has_changed;
        };
        (**fluid, *recipe) = coarse;
        true
    }

    /// This job before another backdrop, if its code reads one.
    pub fn with_other_backdrop(&self) -> Option<Self> {
        let mut job = self.materials().any(|it| it.reads_backdrop).then(|| self.clone())?;
        job.material.replace_backdrop(OTHER_BACKDROP);
        job.assembly.iter_mut().for_each(|assembly| assembly.replace_backdrop(OTHER_BACKDROP));
        Some(job)
    }

    /// Call it from outside `pool`.
    pub fn load(&self, drawn: &Drawn, pool: &ThreadPool) -> Result<Loaded> {
        let (recipe, loader) = (&self.recipe, Loader { library: &self.library, pool, drawn });
        let color_space = recipe.frame.color_space.unwrap_or_default();
        let stage = |camera: Camera, draws, has_normals| Stage {
            size: recipe.frame.picture(),
            samples: recipe.frame.samples(camera.has_silhouette() && self.fluid.is_none()) as usize,
            hdr: recipe.frame.hdr(&recipe.outputs),
            color_space,
            camera,
            light: recipe.scene.light.clone(),
            has_normals,
            draws,
        };
        if let Some(assembly) = &self.assembly {
            let (camera, draws, mut warnings) = assembly.load(loader, recipe)?;
            warnings.extend(recipe.unportable_name());
            let mut stage = stage(camera, draws, true);
            if !recipe.gives("scene.light.toward") {
                stage.turn_light_with_camera();
            }
            return Ok(Loaded { stage, warnings, unread: Vec::new() });
        }
        let model = self.model.load(loader)?;
        let given = [
            (SEED, recipe.folded_seed().map(|seed| [seed as f32; 4])),
            ("_elevationMinMax", model.elevations.map(|[least, most]| [least, most, 0.0, 0.0])),
        ];
        let mut loaded = self.material.load(loader, recipe, &given)?;
        if let Some(fluid) = &self.fluid {
            fluid.provide(loader, recipe, &mut loaded)?;
        }
        loaded.warnings.extend(self.model.warnings(&model));
        loaded.warnings.extend(recipe.unportable_name());
        let mut unread =
            self.written.unread(recipe, &loaded.reflection, &loaded.material, self.uses_seed());
        unread.extend(viewpoint::unread(self));
        self.fluid.iter().for_each(|it| it.amend_unread(recipe, &loaded.reflection, &mut unread));

        let (aspect, is_quad) = (recipe.frame.aspect(), matches!(recipe.mesh, MeshChoice::Quad));
        let (camera, draws) = if let Some(fluid) = &self.fluid {
            fluid.staged(recipe, loaded.material)
        } else if let Some(particles) = &self.particles {
            particles.load(recipe, &model.mesh, &loaded.material, &mut loaded.warnings)?
        } else {
            let settings = recipe.scene.clone();
            let draw = Draw {
                material: loaded.material,
                transform: Arc::new(Pose(settings.clone())),
                geometry: Arc::new(Model { mesh: model.mesh.clone(), settings, color_space }),
                rank: 0,
            };
            (Camera::framing(&recipe.own_scene(), &model.hull, is_quad, aspect), vec![draw])
        };
        let stage = stage(camera, draws, loaded.reflection.bends_normals || !is_quad);
        Ok(Loaded { stage, warnings: loaded.warnings, unread })
    }
}

/// Stretches a one-shot to the clip, unless each particle plays it for `played` seconds.
fn span_clip(recipe: &mut Recipe, parameters: &[Parameter], played: Option<f64>) {
    let end = played.or(recipe.time.seconds().map(|seconds| recipe.time.start + seconds));
    let Some(end) = end.filter(|&end| end > 0.0) else { return };
    for parameter in parameters.iter().filter(|parameter| parameter.spans_clip) {
        recipe
            .params
            .entry(parameter.name.clone())
            .or_insert(Param::Value(Value::Number(end).into()));
    }
}
