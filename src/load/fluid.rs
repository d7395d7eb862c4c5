//! A recipe's `[fluid]` as a simulation, and the draw that shows it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{BVec3, Vec2, Vec3};

use super::job::digest_of;
use super::material::LoadedMaterial;
use super::model::ModelSource;
use super::particles::ParticleSource;
use super::{Library, Loader};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Files;
use crate::fluid::{Ball, Clock, Grid, Setup, Simulation, Source};
use crate::frontends::Reflection;
use crate::lang::UniformKind;
use crate::mesh::Mesh;
use crate::recipe::fluid::EmitterShape;
use crate::recipe::{self, Duration, MeshChoice, Node, Recipe};
use crate::scene::{self, Camera, Draw, Hull, Material, Parameter, Pose, Screen};

/// Of a clip that leaves its length to the effect. A fluid can be made to loop in any.
const DEFAULT_SECONDS: f64 = 2.0;

#[derive(Clone)]
pub struct FluidSource {
    grid: Grid,
    clock: Clock,
    /// For each emitter.
    meshes: Vec<Option<ModelSource>>,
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
        particles: Option<&ParticleSource>,
        followed: BTreeSet<String>,
    ) -> Result<Option<Self>> {
        if let Some(fluid) = &recipe.fluid
            && (recipe.time.seconds().is_none()
                || fluid.duration.is_some() && !recipe.time.has_length())
        {
            recipe.time.duration =
                Some(Duration::Seconds(fluid.duration.unwrap_or(DEFAULT_SECONDS)));
            recipe.check("time", recipe.time.validate())?;
        }
        let (Some(fluid), Some(seconds)) = (&recipe.fluid, recipe.time.seconds()) else {
            return Ok(None);
        };
        let grid = recipe.check("fluid", Grid::new(fluid))?;
        let clock = recipe.check("fluid", Clock::new(fluid, &grid, &recipe.time, seconds))?;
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
        check_particles(recipe, fluid)?;
        let settings = (fluid, clock, fades(recipe), recipe.seed, &recipe.particles);
        let digests = meshes.iter().flatten().map(|mesh| mesh.digest);
        let digest = digest_of(&settings, digests.chain(particles.map(ParticleSource::digest)));
        Ok(Some(Self { grid, clock, meshes, digest, followed }))
    }

    /// On a grid of `cells`, if that is coarser and most of its own steps are yet to be taken.
    pub fn coarsened(
        &self,
        cells: u32,
        library: &Library,
        recipe: &Recipe,
        particles: Option<&ParticleSource>,
    ) -> Option<(Self, Recipe)> {
        let is_far = library.fluids.peek(&self.digest).is_some_and(|it| it.is_half_done());
        let mut recipe = recipe.clone();
        recipe.fluid.as_mut().filter(|it| it.cells > cells && !is_far)?.cells = cells;
        let coarse =
            Self::find(&mut library.files.clone(), &mut recipe, particles, self.followed.clone());
        Some((coarse.ok()??, recipe))
    }

    /// Gives a material the fluid's textures and uniforms.
    pub fn provide(
        &self,
        loader: Loader,
        recipe: &Recipe,
        particles: Option<&ParticleSource>,
        LoadedMaterial { material, reflection, warnings }: &mut LoadedMaterial,
    ) -> Result<()> {
        let settings = recipe.fluid.clone().expect("it was found");
        let mut sources = Vec::new();
        for (emitter, mesh) in settings.emitters.values().zip(&self.meshes) {
            sources.push(match (mesh, particles) {
                (Some(mesh), _) => {
                    let model = mesh.load(loader)?;
                    warnings.extend(mesh.warnings(&model));
                    Source::surface_of(&model.mesh, emitter, &self.grid)
                }
                (None, Some(particles)) if emitter.shape == EmitterShape::Particles => {
                    balls(particles, recipe, warnings)?
                }
                (None, _) => Source::Shape,
            });
        }
        let (&Self { grid, clock, .. }, seed) = (self, recipe.seed.unwrap_or(0).cast_unsigned());
        let setup = Setup { settings, grid, clock, sources, seed, fades: fades(recipe) };
        let make = || Arc::new(Simulation::new(setup, loader.pool.current_num_threads()));
        let simulation = loader.library.fluids.get(&self.digest, make);
        let fluid = scene::Fluid { simulation, transform: Arc::new(Pose(recipe.scene.clone())) };
        fluid.provide(material, |name| reflection.used.contains(name));
        Ok(())
    }

    /// Corrects a list of the keys that change nothing, each with its reason.
    pub fn amend_unread(
        &self,
        recipe: &Recipe,
        shader: &Reflection,
        unread: &mut Vec<(String, String)>,
    ) {
        unread.retain(|(key, _)| {
            key.strip_prefix("params.").is_none_or(|it| !self.followed.contains(it))
        });
        if !shader.used.iter().any(|name| name.starts_with("_Fluid")) {
            unread.push((
                "fluid".into(),
                "the shader never reads `_FluidGas`; try `effect = \"fluid\"`".into(),
            ));
        }
        let camera = recipe.scene.camera.clone().unwrap_or_default();
        for (key, _) in
            [("fov", camera.fov), ("distance", camera.distance)].iter().filter(|it| it.1.is_some())
        {
            unread.push((
                format!("scene.camera.{key}"),
                "a fluid is seen without perspective; give it a `size`".into(),
            ));
        }
    }

    /// Without perspective. Unless the recipe says how much is seen, the box just fills the frame.
    pub fn staged(&self, recipe: &Recipe, material: Material) -> (Camera, Vec<Draw>) {
        let ([width, height], half) = (recipe.frame.picture(), self.grid.size / 2.0);
        let aspect = width as f32 / height as f32;
        let mut camera = recipe.scene.camera.clone().unwrap_or_default();
        // Gas is round, and does not reach the corners that turn into view.
        let turns = recipe.scene.directions > 1 || camera.yaw.is_some();
        let [wide, deep] = if turns { [half.x.max(half.z); 2] } else { [half.x, half.z] };
        let (sine, cosine) = libm::sincosf(camera.pitch.unwrap_or(0.0).to_radians());
        let tall = Vec2::new(half.y * cosine, deep * sine).length();
        camera.size.get_or_insert(tall.max(wide / aspect).into());
        (camera.orthographic, camera.fov, camera.distance) = (Some(true), None, None);

        let mut still = recipe::Scene::default();
        (still.camera, still.directions) = (Some(camera), recipe.scene.directions);
        let corner =
            |nth: u8| Vec3::select(BVec3::new(nth & 1 > 0, nth & 2 > 0, nth & 4 > 0), -half, half);
        let hull = Hull::new(&[0, 1, 2, 3, 4, 5, 6, 7].map(|nth| corner(nth).to_array()));
        let quad = Mesh::primitive("quad", 1).unwrap_or_default();
        let transform = Arc::new(Pose(recipe::Scene::default()));
        let draw = Draw { material, geometry: Arc::new(Screen(quad.into())), transform, rank: 0 };
        (Camera::framing(&still, &hull, false, aspect), vec![draw])
    }
}

fn fades(recipe: &Recipe) -> bool {
    !recipe.time.looping
}

/// Beside a fluid, particles feed it and are not drawn.
fn check_particles(recipe: &Recipe, fluid: &recipe::Fluid) -> Result<()> {
    let fed = fluid.emitters.iter().find(|(_, it)| it.shape == EmitterShape::Particles);
    match (fed, &recipe.particles) {
        (Some((name, _)), None) => {
            Err(Diagnostic::error("the recipe has no [particles] to emit from")
                .at(recipe.place(&format!("fluid.emitters.{name}.shape"))))
        }
        (None, Some(_)) => {
            Err(Diagnostic::error("beside [fluid], particles only feed the gas, but none does")
                .at(recipe.place("particles"))
                .help(
                    "give an emitter `shape = \"particles\"`, or draw them in a layer of their own",
                ))
        }
        _ => Ok(()),
    }
}

fn balls(
    particles: &ParticleSource,
    recipe: &Recipe,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Source> {
    // `[scene]` moves the whole box, and the particles with it.
    let mut unplaced = recipe.clone();
    unplaced.scene = recipe::Scene::default();
    let simulation =
        particles.simulation(&unplaced, &Arc::default(), &Material::default(), warnings)?;
    let place = recipe.place("particles");
    Ok(Source::Balls(Arc::new(move |seconds| {
        let spheres = simulation.spheres(seconds).map_err(|error| error.at(place.clone()))?;
        let ball = |it: crate::particles::Sphere| Ball {
            centre: it.centre,
            radius: it.radius,
            velocity: it.velocity,
            strength: it.opacity,
        };
        Ok(spheres.into_iter().map(ball).collect())
    })))
}
