//! An effect of many parts, such as a prefab, as the draws of one stage.

mod clip;
mod materials;
mod motion;
mod outline;
mod view;

use std::sync::Arc;

pub use self::clip::Open;
use self::materials::{PartMaterial, find_materials};
use super::material::{MaterialSource, SEED};
use super::particles::playback;
use super::{Library, Loader, digest_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::frontends::{Assembly, Body, Child, Effect, Part};
use crate::particles::{self, Emission, Placement, RenderMode, Simulation};
use crate::recipe::{Color, Recipe};
use crate::scene::{self, Camera, Draw, Geometry, Material, Parameter, PlacedMesh, Value};

#[derive(Clone)]
pub struct AssemblySource {
    particles: particles::Effect,
    /// In order of rank.
    parts: Vec<DrawnPart>,
    materials: Vec<PartMaterial>,
    children: Vec<Child>,
    /// Of all the materials, each name once.
    pub parameters: Vec<Parameter>,
    pub digest: blake3::Hash,
    warning: Option<Diagnostic>,
    pub open: Open,
}

#[derive(Clone)]
struct DrawnPart {
    part: Part,
    material: usize,
}

impl AssemblySource {
    /// Settles what `recipe` leaves open.
    pub fn find(
        library: &mut Library,
        effect: &Effect,
        recipe: &mut Recipe,
        depth: usize,
    ) -> Result<Option<Self>> {
        let Some(template) = &effect.template else {
            let keys = ["children", "scene.travel", "scene.floor"];
            return refuse(recipe, keys, "the effect is not a prefab").map(|()| None);
        };
        refuse(recipe, ["particles", "planet", "scene.mesh"], "a prefab brings its own shapes")?;
        recipe.is_assembly = true;
        let blame = recipe.place("effect");
        let assembly = template.assemble(&mut library.files, recipe);
        let Assembly { mut particles, parts, children, animation, mut omissions, digest } =
            assembly.map_err(|error| error.at(blame.clone()))?;
        let (materials, mut parts) = find_materials(library, parts, recipe, &mut omissions, depth)?;
        parts.sort_by_key(|drawn| drawn.part.rank);
        silence_undrawn(&mut particles, &parts);
        particles.seed = recipe.folded_seed().unwrap_or(0).cast_unsigned();
        particles.travel = motion::travel(&particles, recipe);

        let left_out = Diagnostic::warning("these parts of the prefab are left out:");
        let warning = (!omissions.is_empty()).then(|| omissions.listed_under(left_out));
        if parts.is_empty() {
            let nothing = Diagnostic::error("the prefab has nothing that can be drawn");
            return Err(omissions.listed_under(nothing).at(blame));
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        for parameter in materials.iter().flat_map(|it| it.source.shader.parameters()) {
            if parameters.iter().all(|known| known.name != parameter.name) {
                parameters.push(parameter.clone());
            }
        }
        let uses: Vec<_> = parts.iter().map(|it| (it.material, it.part.rank)).collect();
        let digests = materials.iter().map(PartMaterial::digest).chain([digest]);
        let digest = digest_of(&(uses, warning.is_some()), digests);
        let open = Open::default();
        let mut source =
            Self { particles, parts, materials, children, parameters, digest, warning, open };
        source.open =
            clip::settle(&mut source, animation, recipe).map_err(|error| error.at(blame))?;
        source.digest = digest_of(&source.open, [digest]);
        Ok(Some(source))
    }

    pub fn materials(&self) -> impl Iterator<Item = &MaterialSource> {
        self.materials.iter().map(|material| &material.source)
    }

    pub fn replace_backdrop(&mut self, color: Color) {
        self.materials.iter_mut().for_each(|material| material.source.replace_backdrop(color));
    }

    pub fn load(
        &self,
        loader: Loader,
        recipe: &Recipe,
    ) -> Result<(Camera, Vec<Draw>, Vec<Diagnostic>)> {
        let given = [(SEED, recipe.folded_seed().map(|seed| [seed as f32; 4]))];
        let (mut materials, mut warnings) = (Vec::new(), Vec::from_iter(self.warning.clone()));
        for loaded in materials::load_all(&self.materials, loader, recipe, &given) {
            let loaded = loaded?;
            materials.push(loaded.material);
            for warning in loaded.warnings {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
        }
        let (mut effect, bodies) = motion::moved(self, recipe);
        for DrawnPart { part, material } in &self.parts {
            if let Body::Particles(emitter, particles::Part::Particles) = part.body {
                let streams = &mut effect.emitters[emitter].renderer.streams;
                scene::drop_unread_streams(streams, &materials[*material]);
            }
        }
        let blame = |error: Diagnostic| error.at(recipe.place("effect"));
        let simulation = Arc::new(Simulation::new(effect, playback(&recipe.time)).map_err(blame)?);
        let camera =
            loader.pool.install(|| view::camera(&simulation, &bodies, recipe)).map_err(blame)?;

        let draw = |(drawn, body): (&DrawnPart, Body)| {
            let (geometry, placement): (Arc<dyn Geometry>, _) = match body {
                Body::Particles(emitter, part) => {
                    let particles = scene::Particles::new(&simulation, emitter, part);
                    (
                        Arc::new(scene::Particles { limits_sizes: true, ..particles }),
                        Placement::default(),
                    )
                }
                Body::Mesh { mesh, placement, color } => {
                    (Arc::new(PlacedMesh { mesh, placement: placement.clone(), color }), placement)
                }
                Body::Line(line) => (Arc::new(line), Placement::default()),
            };
            let mut material = materials[drawn.material].clone();
            self.animate(drawn, &mut material, recipe);
            let rank = self.parts.partition_point(|it| it.part.rank < drawn.part.rank);
            Draw { material, geometry, transform: Arc::new(placement), rank }
        };
        Ok((camera, self.parts.iter().zip(bodies).map(draw).collect(), warnings))
    }

    /// Lets the part's own animation drive the parameters that the recipe does not set.
    fn animate(&self, drawn: &DrawnPart, material: &mut Material, recipe: &Recipe) {
        let own = &self.materials[drawn.material];
        let space = recipe.frame.color_space.unwrap_or_default();
        for (name, component, curve) in drawn.part.animated.iter().cloned() {
            let Some(value) =
                material.values.get_mut(&name).filter(|_| !own.overridden.contains(&name))
            else {
                continue;
            };
            let parameter = own.source.shader.parameters().iter().find(|it| it.name == name);
            let decode = parameter.and_then(|it| it.decode(space)).filter(|_| component != Some(3));
            let timed = Value::Timed(Arc::new(move |seconds| {
                decode.map_or(curve(seconds), |decode| decode(curve(seconds)))
            }));
            let pick = |at| {
                if component.is_none_or(|it| it == at) { timed.clone() } else { value.clone() }
            };
            *value = Value::ByComponent(std::array::from_fn(pick).into());
        }
    }
}

fn refuse(recipe: &Recipe, keys: [&str; 3], reason: &str) -> Result<()> {
    keys.into_iter().find(|key| recipe.gives(key)).map_or(Ok(()), |key| {
        Err(Diagnostic::error(format!("`{key}` does not apply here: {reason}"))
            .at(recipe.place(key)))
    })
}

/// What is not seen must not lengthen the clip or widen the view.
fn silence_undrawn(effect: &mut particles::Effect, parts: &[DrawnPart]) {
    let mut drawn = vec![[false; 2]; effect.emitters.len()];
    for DrawnPart { part, .. } in parts {
        if let Body::Particles(emitter, part) = part.body {
            drawn[emitter][usize::from(part == particles::Part::Trails)] = true;
        }
    }
    for (emitter, [has_particles, has_trails]) in effect.emitters.iter_mut().zip(drawn) {
        if !has_particles {
            emitter.renderer.mode = RenderMode::None;
        }
        emitter.trails.take_if(|_| !has_trails);
        if !has_particles && !has_trails && emitter.sub_emitters.is_empty() {
            emitter.emission = Emission::default();
        }
    }
}
