//! A shader with the values and textures that a recipe gives it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::textures::{TextureSource, Usage};
use super::{Library, Loader};
use crate::diagnostic::{Diagnostic, Result, Severity, Source};
use crate::frontends::{Effect, Gap, Reflection, Shader};
use crate::ir::Blend;
use crate::lang::UniformKind;
use crate::picture::{ColorSpace, Shape, Texture, Wrap};
use crate::recipe::{self, AlphaFrom, Color, Param, Recipe, Shorthand, TextureOrigin};
use crate::scene::{Control, Map, Material, Parameter, TextureBinding, Value};

/// The uniform that a recipe's `seed` sets.
pub const SEED: &str = "_Seed";
const NO_BACKDROP: Color = Color([0.5, 0.5, 0.5, 1.0]);

#[derive(Clone)]
pub struct MaterialSource {
    pub shader: Arc<dyn Shader>,
    /// Of the shader's text.
    pub digest: blake3::Hash,
    pub sources: Vec<Arc<Source>>,
    pub reads_seed: bool,
    /// For the gaps that the recipe leaves.
    pub warnings: Vec<Diagnostic>,
    textures: BTreeMap<String, TextureSource>,
    backdrop: Option<TextureSource>,
    /// What is seen behind without one.
    plain_backdrop: Color,
    /// Whether its code reads a texture of what is behind it.
    pub reads_backdrop: bool,
}

pub struct LoadedMaterial {
    pub material: Material,
    pub reflection: Arc<Reflection>,
    pub warnings: Vec<Diagnostic>,
}

impl MaterialSource {
    /// Compiles the shader, since only that tells which files it reads.
    pub fn find(
        library: &mut Library,
        effect: &Effect,
        recipe: &Recipe,
        depth: usize,
    ) -> Result<Self> {
        let (shader, warnings) = (effect.shader.clone(), unfilled(&effect.gaps, recipe)?);
        // The textures come first, so that a broken shader leaves them known as inputs.
        let mut textures = BTreeMap::new();
        for (name, param) in &recipe.params {
            let Param::Texture(texture) = param else { continue };
            if shader.parameters().iter().any(|it| it.name == *name && !it.is_texture()) {
                return Err(not_a_texture(name, &texture.origin, recipe));
            }
            textures.insert(
                name.clone(),
                TextureSource::find(library, &*shader, recipe, texture, depth)?,
            );
        }
        let backdrop = recipe.scene.backdrop.as_ref();
        let backdrop = backdrop
            .map(|it| TextureSource::find(library, &*shader, recipe, it, depth))
            .transpose()?;
        let reflection = shader.compile(&mut library.files, recipe, Map::Color)?.reflection;
        let (digest, sources) = (reflection.digest, reflection.sources.clone());
        let reads_seed = reflection.uniforms_read.contains(SEED);
        let is_read =
            |name: &String| reflection.used.contains(name) && !recipe.params.contains_key(name);
        let (reads_backdrop, plain_backdrop) =
            (reflection.backdrops.iter().any(is_read), NO_BACKDROP);
        Ok(Self {
            shader,
            digest,
            sources,
            reads_seed,
            warnings,
            textures,
            backdrop,
            plain_backdrop,
            reads_backdrop,
        })
    }

    pub fn replace_backdrop(&mut self, color: Color) {
        (self.backdrop, self.plain_backdrop) = (None, color);
    }

    pub fn texture(&self, name: &str) -> Option<&TextureSource> {
        self.textures.get(name)
    }

    pub fn textures(&self) -> impl Iterator<Item = &TextureSource> {
        self.textures.values().chain(&self.backdrop)
    }

    /// `given` are the vectors that the job itself works out. They override the shader's defaults,
    /// and the recipe's parameters override them.
    pub fn load(
        &self,
        loader: Loader,
        recipe: &Recipe,
        given: &[(&str, Option<[f32; 4]>)],
    ) -> Result<LoadedMaterial> {
        let (mut material, mut reflections) = (Material::default(), Vec::new());
        let mut files = loader.library.files.clone();
        loader.pool.install(|| {
            Map::drawn_for(&recipe.outputs).try_for_each(|map| {
                let mut compiled = self.shader.compile(&mut files, recipe, map)?;
                // The recipe may give such a texture a picture of its own.
                let grabs = compiled.passes.iter_mut().map(|pass| &mut pass.grabs);
                grabs.for_each(|grabs| grabs.retain(|name| !recipe.params.contains_key(name)));
                if recipe.frame.alpha_from == AlphaFrom::Opaque {
                    compiled.passes.iter_mut().for_each(|it| it.state.color_blend = Blend::OPAQUE);
                }
                material.passes.insert(map, compiled.passes);
                reflections.push(compiled.reflection);
                Ok(())
            })
        })?;
        let (reflection, space) = (&*reflections[0], recipe.frame.color_space.unwrap_or_default());
        for parameter in self.shader.parameters() {
            let name = parameter.name.clone();
            if parameter.is_texture() {
                material
                    .textures
                    .insert(name, Texture::solid(parameter.decoded_default(space)).into());
            } else {
                material.values.insert(name, parameter.default_value(space));
            }
        }
        for (name, value) in given {
            material.values.extend(value.map(|value| (name.to_string(), Value::Constant(value))));
        }
        let mut warnings = [&self.warnings[..], &reflection.warnings].concat();
        warnings.extend(self.set_params(&mut material, reflection, recipe, loader)?);
        self.set_backdrop(&mut material, reflection, recipe, loader)?;
        let playing =
            self.textures().filter_map(|it| loader.drawn.get(&it.digest)?.playing.as_ref());
        material.periods = playing.filter_map(|playing| playing.period).collect();
        let mut in_any_map = reflection.clone();
        for other in &reflections[1..] {
            in_any_map.uniforms_read.extend(other.uniforms_read.iter().cloned());
            in_any_map.used.extend(other.used.iter().cloned());
        }
        self.shader.provide(recipe, &in_any_map, &mut material);
        Ok(LoadedMaterial { material, reflection: reflections.swap_remove(0), warnings })
    }

    /// Every name and value is checked before any texture is decoded. Gives the warnings.
    fn set_params(
        &self,
        material: &mut Material,
        reflection: &Reflection,
        recipe: &Recipe,
        loader: Loader,
    ) -> Result<Vec<Diagnostic>> {
        let (space, mut wanted) = (recipe.frame.color_space.unwrap_or_default(), Vec::new());
        for (name, param) in &recipe.params {
            let parameter = self.parameter(name, reflection, recipe)?;
            let holds_normals =
                parameter.control == Control::NormalMap || reflection.normal_maps.contains(name);
            match (param, parameter.kind) {
                (Param::Texture(_), UniformKind::Texture(shape)) => {
                    // A property may be of any shape, so the code's own declaration decides.
                    let declared = reflection.declared.iter().find(|it| it.name == *name);
                    let shape = match declared.map(|it| it.kind) {
                        Some(UniformKind::Texture(declared)) => declared,
                        _ => shape,
                    };
                    let default = Texture::solid(parameter.decoded_default(space));
                    wanted.push((
                        &self.textures[name],
                        Usage { shape, holds_normals, space, default },
                    ));
                }
                (Param::Texture(it), _) => return Err(not_a_texture(name, &it.origin, recipe)),
                (Param::Value(value), _) => match value.values().next() {
                    Some(&recipe::Value::Color(hex))
                        if parameter.is_texture() && !value.is_animated() =>
                    {
                        let space = if holds_normals { ColorSpace::Gamma } else { space };
                        let texture = Texture::solid(Color::from(hex).in_space(space));
                        material.textures.insert(name.clone(), texture.into());
                    }
                    _ => {
                        let value = parameter.value(value, space).map_err(|fault| {
                            let [_, place] = recipe.param_places(name);
                            Diagnostic::error(format!("`{name}` {fault}")).at(place)
                        })?;
                        material.values.insert(name.clone(), value);
                    }
                },
            }
        }
        let warnings =
            wanted.iter().flat_map(|(it, usage)| it.warn_if_unsliced(usage.shape)).collect();
        let textures = TextureSource::load_all(wanted, loader)?;
        material.textures.extend(self.textures.keys().cloned().zip(textures));
        Ok(warnings)
    }

    fn parameter<'a>(
        &'a self,
        name: &str,
        reflection: &'a Reflection,
        recipe: &Recipe,
    ) -> Result<&'a Parameter> {
        let offered = self.shader.parameters();
        offered.iter().chain(&reflection.declared).find(|it| it.name == name).ok_or_else(|| {
            let is_scripts =
                |it: &&Parameter| !it.hidden && offered.iter().all(|own| own.name != it.name);
            let known = offered.iter().chain(reflection.declared.iter().filter(is_scripts));
            let known: Vec<_> = known.map(|parameter| &*parameter.name).collect();
            let [place, _] = recipe.param_places(name);
            let error = Diagnostic::error(format!("the shader has no parameter `{name}`"))
                .at(place)
                .suggest(name, &known);
            match known.len() {
                1..=40 if error.help.is_empty() => {
                    error.help(format!("it has {}", known.join(", ")))
                }
                _ => error,
            }
        })
    }

    fn set_backdrop(
        &self,
        material: &mut Material,
        reflection: &Reflection,
        recipe: &Recipe,
        loader: Loader,
    ) -> Result<()> {
        let names = reflection.backdrops.iter().filter(|name| !recipe.params.contains_key(*name));
        let space = recipe.frame.color_space.unwrap_or_default();
        let default = Texture::solid(self.plain_backdrop.in_space(space));
        let mut texture = TextureBinding::from(default.clone());
        if let Some(mut source) = self.backdrop.clone() {
            source.settings.wrap.get_or_insert(Shorthand::Short(Wrap::Clamp));
            let usage = Usage { shape: Shape::Flat, holds_normals: false, space, default };
            texture = TextureSource::load_all(vec![(&source, usage)], loader)?.remove(0);
        }
        material.textures.extend(names.map(|name| (name.clone(), texture.clone())));
        Ok(())
    }
}

/// The warnings for the gaps that the recipe leaves, or the first error among them.
fn unfilled(gaps: &[Gap], recipe: &Recipe) -> Result<Vec<Diagnostic>> {
    let is_open = |gap: &&Gap| {
        match &gap.texture {
        None => recipe.frame.color_space.is_none(),
        Some(name) => recipe.params.get(name).is_none_or(|param| {
            matches!(param, Param::Texture(texture) if texture.origin == TextureOrigin::Default)
        }),
    }
    };
    let messages = gaps.iter().filter(is_open).map(|gap| gap.message.clone());
    messages
        .map(|message| if message.severity == Severity::Error { Err(message) } else { Ok(message) })
        .collect()
}

fn not_a_texture(name: &str, origin: &TextureOrigin, recipe: &Recipe) -> Diagnostic {
    let [_, place] = recipe.param_places(name);
    Diagnostic::error(format!("`{name}` is not a texture")).at(place).help(match origin {
        TextureOrigin::Image(_) => {
            "a number goes without quotes, and a colour starts with #, as in \"#ff8800\""
        }
        _ => "an animated value is written { keys = [[0.0, first], [1.0, last]] }",
    })
}
