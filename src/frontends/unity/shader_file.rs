//! A `.shader` file, or the ShaderLab of a `.shadergraph`, as the loader sees it.

use std::cell::RefCell;
use std::sync::Arc;

use super::graph_file::{self, GraphLinks};
use super::includes::{is_stand_in, stand_in_for, stand_ins_under};
use super::project::Project;
use super::{Compiled, Shader, UserFiles, Variant, uniforms, variant};
use crate::diagnostic::{Result, Source};
use crate::files::{Files, Location};
use crate::frontends::{self, Generated, Reflection, Trail};
use crate::lang::Declared;
use crate::recipe::Recipe;
use crate::scene::{Map, Material, Parameter};

pub struct ShaderFile {
    pub shader: Shader,
    pub graph: Option<GraphLinks>,
    location: Location,
    source: Arc<Source>,
    parameters: Vec<Parameter>,
}

impl ShaderFile {
    pub fn load(files: &mut Files, location: &Location) -> Result<Arc<Self>> {
        files.shared(location, |files| match location.extension().as_str() {
            "shadergraph" => graph_file::load(files, location).map(Arc::new),
            _ => Self::new(location, files.text(location)?).map(Arc::new),
        })
    }

    /// `location` is where its includes are looked for, and tells it from other shaders.
    pub fn new(location: &Location, source: Arc<Source>) -> Result<Self> {
        let shader = Shader::parse(&source)?;
        let parameters = shader.properties.iter().map(|property| property.parameter()).collect();
        Ok(Self { shader, graph: None, location: location.clone(), source, parameters })
    }

    pub fn keywords(&self, files: &mut Files) -> Arc<[String]> {
        files.shared(&self.location, |files| {
            self.shader.declared_keywords(&Search::new(self, files)).into()
        })
    }

    fn compile_variant(
        &self,
        files: &mut Files,
        variant: &Variant,
    ) -> Result<(Arc<Compiled>, Arc<Reflection>)> {
        let search = Search::new(self, files);
        let compiled = self.shader.compile(variant, &search)?;
        let trail = search.found.into_inner().trail;
        let declared = |Declared { name, kind, place }: &Declared| {
            let is_derived = ["_ST", "_TexelSize", "_HDR"].iter().any(|end| name.ends_with(end));
            let is_unitys = uniforms::built_in(name).is_some() || is_stand_in(place.source());
            Parameter { hidden: is_derived || is_unitys, ..Parameter::plain(name, *kind) }
        };
        let choosers = self.shader.properties.iter().filter(|it| !it.keyword_choices().is_empty());
        let choosers = choosers.map(|property| &*property.name).chain(compiled.state_properties());
        let mut reflection = Reflection {
            declared: compiled.uniforms.iter().map(declared).collect(),
            backdrops: compiled.backdrops.clone(),
            bends_normals: compiled.bends_normals,
            ..trail.reflection(compiled.programs())
        };
        reflection.used.extend(choosers.map(str::to_owned));
        Ok((compiled.into(), reflection.into()))
    }
}

impl frontends::Shader for ShaderFile {
    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn queue(&self) -> Option<i32> {
        let tag =
            self.shader.subshaders.iter().find_map(|it| it.tags.get("Queue"))?.replace(' ', "");
        let (name, offset) = tag.split_at(tag.find(['+', '-']).unwrap_or(tag.len()));
        let base: i32 = match name {
            "background" => 1000,
            "alphatest" => 2450,
            "transparent" => 3000,
            "overlay" => 4000,
            _ => 2000,
        };
        Some(base.saturating_add(offset.parse().unwrap_or(0)))
    }

    fn compile(&self, files: &mut Files, recipe: &Recipe, map: Map) -> Result<frontends::Compiled> {
        let key = (self.location.clone(), variant::choose(self, files, recipe, map)?);
        let compiled = files.recent(&key, |files| self.compile_variant(files, &key.1));
        let (compiled, reflection) = compiled.map_err(|error| error.at(recipe.place("effect")))?;
        Ok(frontends::Compiled { passes: variant::passes(self, recipe, &compiled)?, reflection })
    }

    fn generated(&self) -> Option<Generated> {
        Some(Generated {
            extension: "shader",
            text: self.source.text.clone(),
            links: self.graph.as_ref()?.includes.clone(),
            library: stand_ins_under("graph/").collect(),
        })
    }

    fn provide(&self, recipe: &Recipe, reflection: &Reflection, material: &mut Material) {
        let read = reflection.uniforms_read.iter().map(String::as_str);
        uniforms::provide(read, &reflection.backdrops, recipe, material);
    }
}

/// Finds files as the compiler asks for them, and keeps the trail.
struct Search<'a> {
    project: Option<Arc<Project>>,
    graph: Option<&'a GraphLinks>,
    found: RefCell<Found<'a>>,
}

struct Found<'a> {
    files: &'a mut Files,
    trail: Trail,
}

impl<'a> Search<'a> {
    fn new(shader: &'a ShaderFile, files: &'a mut Files) -> Self {
        let trail = Trail::new(&shader.location, &shader.source);
        let project = Project::around(files, &shader.location);
        Self { project, graph: shader.graph.as_ref(), found: Found { files, trail }.into() }
    }
}

impl UserFiles for Search<'_> {
    fn include(&self, path: &str, from: &Arc<Source>) -> Result<Option<Arc<Source>>> {
        let Found { files, trail } = &mut *self.found.borrow_mut();
        if let Some(graph) = self.graph.filter(|_| from.is_generated()) {
            if let Some(linked) = graph.includes.get(path) {
                return trail.read(files, Some(linked.clone()));
            } else if stand_in_for(path).is_some() {
                return Ok(None);
            }
        }
        let Some(includer) = trail.location_of(from) else { return Ok(None) };
        let (near, folder) = (trail.near(files, path, &includer), includer.folder());
        let in_own_project = near.or_else(|| self.project.as_ref()?.include(files, path, &folder));
        // A shader outside any project may include a file that is inside one.
        let in_includers = || Project::around(files, &includer)?.include(files, path, &folder);
        let location = in_own_project.or_else(in_includers);
        trail.read(files, location)
    }

    fn shader(&self, name: &str) -> Result<Option<Arc<Source>>> {
        let Found { files, trail } = &mut *self.found.borrow_mut();
        let known =
            trail.sources.iter().find(|(_, it)| Shader::name_of(it).as_deref() == Some(name));
        let known = known.map(|(location, _)| location.clone());
        let location = known.or_else(|| self.project.as_ref()?.shader_named(files, name));
        trail.read(files, location)
    }
}
