//! The mesh of a job: a primitive, a planet or a file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Loader, digest_of};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::files::{Files, Input, Location};
use crate::mesh::{MAX_FILE_BYTES, Mesh, PRIMITIVES, Terrain};
use crate::recipe::{MeshChoice, Planet, Recipe};
use crate::scene::Hull;

pub struct LoadedModel {
    pub mesh: Arc<Mesh>,
    pub hull: Hull,
    /// A planet's lowest and highest elevation.
    pub elevations: Option<[f32; 2]>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct ModelSource {
    origin: Origin,
    pub digest: blake3::Hash,
    place: Option<Place>,
}

#[derive(Clone)]
enum Origin {
    /// With the pixels that it must look round at.
    Primitive(String, u32),
    Planet(Planet, u32),
    /// With the files that it refers to, by their paths in it.
    File(Input, Arc<BTreeMap<String, Input>>),
}

impl LoadedModel {
    /// Roughly the memory that dropping this would free: none while a scene shares the mesh.
    pub fn bytes_held_alone(&self) -> usize {
        let bytes = size_of_val(&self.mesh.triangles[..]) + self.mesh.positions.len() * 64;
        if Arc::strong_count(&self.mesh) == 1 { bytes } else { 0 }
    }
}

impl ModelSource {
    pub fn find(files: &mut Files, recipe: &Recipe) -> Result<Self> {
        let is_planet = matches!(recipe.mesh, MeshChoice::Planet);
        let (key, smallness) = match recipe.particles {
            Some(_) => ("particles.mesh", 8),
            None => (if is_planet { "planet" } else { "scene.mesh" }, 1),
        };
        let pixels = recipe.frame.picture().into_iter().max().unwrap_or(1).div_ceil(smallness);
        Self::of(files, recipe, &recipe.mesh, pixels as u32, recipe.place(key))
    }

    /// A primitive looks round when it is `pixels` across.
    pub fn of(
        files: &mut Files,
        recipe: &Recipe,
        choice: &MeshChoice,
        pixels: u32,
        place: Option<Place>,
    ) -> Result<Self> {
        let primitive = |name: &str| {
            (Origin::Primitive(name.to_owned(), pixels), digest_of(&(name, pixels), []))
        };
        let (origin, digest) = match choice {
            MeshChoice::Quad => primitive("quad"),
            MeshChoice::Primitive(name) if PRIMITIVES.contains(&name.as_str()) => primitive(name),
            MeshChoice::Primitive(name) => {
                return Err(Diagnostic::error(format!("there is no mesh `{name}`"))
                    .at(place)
                    .suggest(name, PRIMITIVES.into_iter().chain(["planet"]))
                    .help(format!(
                        "use {}, planet, or an .obj, .fbx, .gltf or .glb file",
                        PRIMITIVES.join(", ")
                    )));
            }
            MeshChoice::Planet => {
                let planet = recipe.planet.clone().unwrap_or_default();
                let seed = recipe.folded_seed().unwrap_or(0).cast_unsigned();
                let digest = digest_of(&(&planet, seed), []);
                (Origin::Planet(planet, seed), digest)
            }
            MeshChoice::File(name) => Self::file(files, name.location.direct())
                .map_err(|error| error.at(place.clone()))?,
        };
        Ok(Self { origin, digest, place })
    }

    fn file(files: &mut Files, location: Location) -> Result<(Origin, blake3::Hash)> {
        let file = files.input(location.clone(), MAX_FILE_BYTES as u64)?;
        let beside = files.shared(&location, |files| {
            let paths = Mesh::files_beside(&location.to_string(), &file.bytes()?);
            let mut part =
                |path: &str| files.input(location.folder().join(path), MAX_FILE_BYTES as u64);
            let parts = paths.into_iter().map(|path| part(&path).map(|input| (path, input)));
            parts.collect::<Result<BTreeMap<_, _>>>().map(Arc::new)
        })?;
        let digests = [&file].into_iter().chain(beside.values()).map(|input| input.digest);
        let digest = digest_of(&location.extension(), digests);
        Ok((Origin::File(file, beside), digest))
    }

    /// Roughly what it takes to make and draw.
    pub fn bytes(&self) -> u64 {
        const PER_VERTEX: u64 = 200;
        match &self.origin {
            Origin::Primitive(..) => 0,
            Origin::Planet(planet, _) => {
                planet.faces.len() as u64 * u64::from(planet.resolution).pow(2) * PER_VERTEX
            }
            Origin::File(file, parts) => {
                3 * parts.values().fold(file.size, |sum, it| sum + it.size)
            }
        }
    }

    pub fn load(&self, Loader { library, pool, .. }: Loader) -> Result<Arc<LoadedModel>> {
        let model = library.models.get(&self.digest, || pool.install(|| self.make()));
        model.map_err(|error| error.at(self.place.clone()))
    }

    /// The place is this job's, since jobs share a model.
    pub fn warnings(&self, model: &LoadedModel) -> Vec<Diagnostic> {
        model.warnings.iter().map(|warning| warning.clone().at(self.place.clone())).collect()
    }

    fn make(&self) -> Result<Arc<LoadedModel>> {
        let mut warnings = Vec::new();
        let (mesh, elevations) = match &self.origin {
            Origin::Primitive(name, pixels) => {
                (Mesh::primitive(name, *pixels).unwrap_or_default(), None)
            }
            Origin::Planet(planet, seed) => {
                let Terrain { mesh, elevation_min_max } = Terrain::new(planet, *seed)?;
                (mesh, Some(elevation_min_max))
            }
            Origin::File(file, parts) => {
                let missing = |path: &str| Diagnostic::error(format!("cannot find {path}"));
                let mut beside = |path: &str| parts.get(path).ok_or_else(|| missing(path))?.bytes();
                let mesh;
                (mesh, warnings) =
                    Mesh::load(&file.location.to_string(), &file.bytes()?, &mut beside)?;
                (mesh, None)
            }
        };
        Ok(Arc::new(LoadedModel {
            hull: Hull::new(&mesh.positions),
            mesh: Arc::new(mesh),
            elevations,
            warnings,
        }))
    }
}
