//! A Godot shader as the loader sees it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compile::Variant;
use super::includes::{COMMON, NODE_TEXTURES, Reading};
use super::modes::{Modes, ShaderType};
use super::project::Settings;
use super::uniform::{self, Sampling, Uniform};
use super::{built_ins, texture};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Location};
use crate::frontends::{self, Compiled, Imported, Reflection, interface};
use crate::picture::Wrap;
use crate::recipe::particles::{Particles, VertexStream};
use crate::recipe::{FileName, Param, Recipe, Shorthand};
use crate::scene::{Map, Material, Parameter};

/// What `flipbake_instance` reads from a particle's texture coordinates, after its UV.
const INSTANCE_STREAMS: [VertexStream; 4] = [
    VertexStream::AgePercent,
    VertexStream::StableRandomX,
    VertexStream::Center,
    VertexStream::SizeX,
];

#[derive(Clone)]
pub struct Shader {
    /// Of the file that holds the source.
    pub location: Location,
    pub source: Arc<Source>,
    pub shader_type: ShaderType,
    pub modes: Modes,
    pub uniforms: Vec<Uniform>,
    /// One for each uniform.
    pub parameters: Vec<Parameter>,
    /// Those of `vertex`, `fragment` and `light` that it has.
    pub functions: Vec<&'static str>,
    /// Those of [`ShaderType::telling_built_ins`] that they use.
    pub uses: BTreeSet<&'static str>,
    pub warnings: Vec<Diagnostic>,
}

impl Shader {
    /// Reads the declarations. The functions wait for a recipe.
    pub fn read(files: &mut Files, location: &Location, source: Arc<Source>) -> Result<Self> {
        let mut reading = Reading::new(files, location, &source);
        reading.append_ours(&COMMON)?;
        reading.append(&source)?;
        let untyped = || {
            let error = source.place(0..0).error("this shader has no `shader_type`");
            error.help("start it with `shader_type canvas_item;` or `shader_type spatial;`")
        };
        let unit = &reading.unit;
        let shader_type =
            ShaderType::read(unit.settings("shader_type").first().ok_or_else(untyped)?)?;
        let mut warnings = Vec::new();
        let modes = Modes::read(&unit.settings("render_mode"), shader_type, &mut warnings)?;
        let mut functions = vec!["vertex", "fragment", "light"];
        functions.retain(|name| !unit.signatures(name).is_empty());
        let usages: Vec<_> = functions.iter().map(|name| unit.usage(name)).collect();
        let is_used = |name: &&str| usages.iter().any(|usage| usage.mentions(name));
        let uses: BTreeSet<_> = shader_type.telling_built_ins().filter(is_used).collect();

        let mut uniforms = match shader_type {
            ShaderType::CanvasItem => uniform::declared_in(unit, Sampling::CANVAS_ITEM)?,
            ShaderType::Spatial => uniform::declared_in(unit, Sampling::SPATIAL)?,
        };
        if shader_type == ShaderType::CanvasItem {
            uniforms.splice(0..0, node_textures(files, location, &source, &uses)?);
        }
        let (location, parameters) = (location.clone(), uniform::parameters(&uniforms));
        Ok(Self {
            location,
            source,
            shader_type,
            modes,
            uniforms,
            parameters,
            functions,
            uses,
            warnings,
        })
    }

    pub fn declarations(&self) -> impl Iterator<Item = (&Uniform, &Parameter)> {
        self.uniforms.iter().zip(&self.parameters)
    }
}

impl frontends::Shader for Shader {
    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn settle(&self, recipe: &mut Recipe) {
        for uniform @ Uniform { sampling, .. } in &self.uniforms {
            let texture = match recipe.params.get_mut(uniform.name()) {
                Some(Param::Texture(texture)) => Some(&mut **texture),
                None if uniform.has("hint_screen_texture") => recipe.scene.backdrop.as_mut(),
                _ => None,
            };
            let Some(texture) = texture else { continue };
            texture.filter.get_or_insert(sampling.filter());
            texture.wrap.get_or_insert(Shorthand::Short(sampling.wrap));
            // A hint can only ask for what the picture has.
            texture.mipmaps = texture.mipmaps.or((!sampling.mipmaps).then_some(false));
            let is_color = uniform.has("source_color") || uniform.has("hint_screen_texture");
            texture.srgb = texture.srgb.or((!is_color).then_some(false));
        }
        if let Some(particles) = &mut recipe.particles {
            particles.vertex_streams.get_or_insert_default();
            send_instances(particles);
        }
    }

    fn compile(&self, files: &mut Files, recipe: &Recipe, map: Map) -> Result<Compiled> {
        if let Some(keyword) = recipe.keywords.first() {
            let message = format!("a Godot shader has no keywords, so not `{keyword}`");
            return Err(Diagnostic::error(message).at(recipe.place("keywords.0")));
        }
        let key = (self.source.name.clone(), Variant::of(self, recipe, map));
        let compiled = files.recent(&key, |files| key.1.compile(self, files));
        let (passes, mut reflection) =
            compiled.map_err(|error| error.at(recipe.place("effect")))?;
        reflection.warnings.clone_from(&self.warnings);
        let is_unset =
            |name: &str| reflection.used.contains(name) && !recipe.params.contains_key(name);
        for global in self.uniforms.iter().filter(|it| it.is_global() && is_unset(it.name())) {
            let name = global.name();
            let warning = Diagnostic::warning(format!("no project.godot gives `{name}` a value"));
            let advice = format!("to give it one: --set params.{name}=VALUE");
            reflection.warnings.push(warning.at(global.declared.place.clone()).help(advice));
        }
        Ok(Compiled { passes, reflection: reflection.into() })
    }

    fn import(&self, files: &mut Files, name: &FileName) -> Result<Option<Imported>> {
        texture::read(files, &name.location.direct())
    }

    fn provide(&self, recipe: &Recipe, reflection: &Reflection, material: &mut Material) {
        let uniforms = self.declarations().map(|(it, parameter)| (&it.declared, parameter));
        interface::provide(uniforms, recipe, reflection, material);
        for name in &reflection.uniforms_read {
            material.values.extend(built_ins::value(name).map(|value| (name.clone(), value)));
        }
    }
}

/// Any node has a `TEXTURE`. The others are offered if the shader `uses` them.
fn node_textures(
    files: &mut Files,
    location: &Location,
    source: &Arc<Source>,
    uses: &BTreeSet<&str>,
) -> Result<Vec<Uniform>> {
    let sampling = node_sampling(&Settings::of_project(files, location)?)?;
    let mut reading = Reading::new(files, location, source);
    reading.append_ours(&[NODE_TEXTURES])?;
    let mut textures = uniform::declared_in(&reading.unit, sampling)?;
    textures.iter_mut().skip(1).for_each(|it| it.is_offered = uses.contains(it.name()));
    Ok(textures)
}

/// How a project reads a node's own textures.
fn node_sampling(project: &Settings) -> Result<Sampling> {
    let Some(rendering) = project.section("rendering") else { return Ok(Sampling::CANVAS_ITEM) };
    let key = |name| format!("textures/canvas_textures/default_texture_{name}");
    let filters = [(false, false), (true, false), (true, true), (false, true)];
    let (is_smooth, mipmaps) = rendering.choice(&key("filter"), 1, &filters)?;
    let wrap = rendering.choice(&key("repeat"), 0, &[Wrap::Clamp, Wrap::Repeat, Wrap::Mirror])?;
    Ok(Sampling { is_smooth, mipmaps, wrap })
}

/// The recipe's own streams come after ours, in `CUSTOM0` and on.
fn send_instances(particles: &mut Particles) {
    if let Some(streams) = &mut particles.vertex_streams {
        streams.splice(0..0, INSTANCE_STREAMS);
    }
    particles.sub_emitters.values_mut().for_each(send_instances);
}
