//! A compiled document, as the loader sees it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::channel::Channel;
use super::document::{CHANNELS, Feed};
use super::pass::{Passes, TabPass};
use super::uniforms::{self, FRAME_RATE};
use super::{Document, eject};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Files;
use crate::frontends::{Compiled, Generated, Reflection, Shader, interface, normals};
use crate::ir::{Blend, BlendFactor, Compare, Cull, Pass, RenderState};
use crate::lang::UniformKind;
use crate::picture::Shape;
use crate::recipe::{AlphaFrom, MeshChoice, Recipe};
use crate::scene::{Buffer, Feedback, Map, Material, Parameter, Tap, Taps};

pub struct FragmentShader {
    document: Document,
    passes: Passes,
    parameters: Vec<Parameter>,
    /// With no warnings yet, since a recipe may mend them.
    reflection: Reflection,
}

impl FragmentShader {
    pub fn new(files: &mut Files, mut document: Document) -> Result<Self> {
        let passes = Passes::compile(files, &mut document)?;
        let programs = passes.all().map(|pass| &pass.code.stages.fragment);
        let mut reflection = passes.trail.clone().reflection(programs);
        reflection.used.extend(passes.channels().map(|channel| channel.name.clone()));
        let (mut parameters, mut seen) = (Vec::new(), HashSet::new());
        for declared in passes.all().map(|pass| &pass.code.uniforms) {
            let samplers = declared.iter().filter(|it| it.scalar.is_none());
            let samplers = samplers.map(|it| it.name.as_str()).collect();
            for uniform in declared.iter().filter(|it| seen.insert(&it.name)) {
                let mut parameter = uniforms::parameter(uniform);
                let is_offered = if parameter.is_texture() {
                    let shape = open_shape(&passes, &uniform.name);
                    parameter.kind = shape.map_or(parameter.kind, UniformKind::Texture);
                    shape.is_some()
                } else {
                    !parameter.hidden
                        && uniforms::is_offered(uniform, reflection.used.contains(&uniform.name))
                        && !uniforms::is_provided(&uniform.name, &samplers)
                };
                parameters.extend(is_offered.then(|| parameter.clone()));
                reflection.declared.push(Parameter { hidden: !is_offered, ..parameter });
            }
        }
        reflection.declared.extend(passes.channels().map(|channel| Parameter {
            hidden: true,
            ..Parameter::plain(&channel.media_name(), UniformKind::Texture(channel.input.shape))
        }));
        Ok(Self { document, passes, parameters, reflection })
    }

    fn is_filled(&self, channel: &Channel, recipe: &Recipe) -> bool {
        channel.is_filled_by(recipe, open_shape(&self.passes, &channel.name))
    }

    fn unfilled<'a>(&'a self, recipe: &'a Recipe) -> impl Iterator<Item = &'a Channel> {
        self.passes.channels().filter(|channel| !self.is_filled(channel, recipe))
    }

    fn image_pass(&self, recipe: &Recipe) -> Pass {
        let image = &self.passes.image;
        let mut state = RenderState::default();
        if recipe.mesh == MeshChoice::Quad {
            state.cull = Cull::Off;
            (state.depth_test, state.depth_write) = (Compare::Always, false);
        }
        if uniforms::particles_glow(recipe) {
            state.color_blend = Blend::add(BlendFactor::One, BlendFactor::OneMinusSrcColor);
        }
        if recipe.frame.alpha_from != AlphaFrom::Shader {
            return Pass { shader: image.opaque(), state, grabs: Vec::new() };
        }
        state.color_blend = Blend::add(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
        Pass { shader: image.code.stages.clone(), state, grabs: Vec::new() }
    }

    /// What one pass reads, and its taps. `given` has the recipe's values and textures.
    fn inputs(&self, pass: &TabPass, recipe: &Recipe, given: &Material) -> (Material, Taps) {
        let mut material = Material { textures: BTreeMap::new(), ..given.clone() };
        let mut taps = Taps::new();
        for channel in &pass.channels {
            let name = channel.name.clone();
            if let (&Feed::Buffer(index), Some(settings)) =
                (&channel.input.feed, channel.input.settings)
            {
                let buffer = self.passes.buffers.range(..index).count();
                taps.insert(
                    name,
                    Tap { buffer, sampler: settings.sampler, mipmaps: settings.mipmaps },
                );
            } else {
                let texture = channel.texture(recipe, self.is_filled(channel, recipe), given);
                material.textures.insert(name, texture);
            }
        }
        let parameters: Vec<_> = pass.code.uniforms.iter().map(uniforms::parameter).collect();
        let declared = pass.code.uniforms.iter().zip(&parameters);
        interface::provide(declared, recipe, &self.reflection, &mut material);
        uniforms::provide(pass, !std::ptr::eq(pass, &self.passes.image), recipe, &mut material);
        (material, taps)
    }
}

/// The shape in which a recipe's texture is read, unless every pass that reads it has a buffer there.
fn open_shape(passes: &Passes, name: &str) -> Option<Shape> {
    let open = || passes.channels().filter(|it| it.name == name && !it.is_buffer());
    let sampled = open().find(|it| it.is_sampled).map(|it| it.input.shape);
    sampled.or(open().next().map(|_| Shape::Flat))
}

impl Shader for FragmentShader {
    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Any of the four channels may be given, so that one base recipe serves many shaders.
    fn settle(&self, recipe: &mut Recipe) {
        for unread in CHANNELS.iter().filter(|name| open_shape(&self.passes, name).is_none()) {
            recipe.params.remove(*unread);
        }
        let media =
            self.unfilled(recipe).filter_map(|it| Some((it.media_name(), it.media_param(recipe)?)));
        let media: Vec<_> = media.collect();
        recipe.params.extend(media);
    }

    fn compile(&self, _: &mut Files, recipe: &Recipe, map: Map) -> Result<Compiled> {
        if let Some(keyword) = recipe.keywords.first() {
            return Err(Diagnostic::error(format!("the shader has no keyword `{keyword}`"))
                .at(recipe.place("keywords.0"))
                .help("GLSL has none: declare a `uniform bool`, and set it in `[params]`"));
        }
        let place = |message: Diagnostic| message.at(recipe.place("effect"));
        let mut warnings = self.document.warnings.clone();
        warnings.extend(self.passes.image.code.warnings.clone());
        for channel in self.unfilled(recipe) {
            let gap = channel.gap().map_err(place)?;
            warnings.extend(gap.filter(|gap| !warnings.contains(gap)));
        }
        let warnings = warnings.into_iter().map(place).collect();
        let pass = self.image_pass(recipe);
        Ok(Compiled {
            passes: vec![if map == Map::Normal { normals::pass(pass, false) } else { pass }],
            reflection: Reflection { warnings, ..self.reflection.clone() }.into(),
        })
    }

    fn generated(&self) -> Option<Generated> {
        eject::tabs_as_files(&self.document, &self.passes)
    }

    fn provide(&self, recipe: &Recipe, _: &Reflection, material: &mut Material) {
        let buffer = |pass: &TabPass| {
            let (material, taps) = self.inputs(pass, recipe, material);
            let pass = Pass {
                shader: pass.code.stages.clone(),
                state: RenderState::default(),
                grabs: Vec::new(),
            };
            let may_discard = pass.shader.fragment.may_discard();
            Buffer { pass, material: Arc::new(material), taps, may_discard }
        };
        let buffers: Vec<_> = self.passes.buffers.values().map(buffer).collect();
        let (own, taps) = self.inputs(&self.passes.image, recipe, material);
        let feedback = Feedback {
            rate: FRAME_RATE,
            buffers,
            taps,
            place: recipe.place("effect"),
            warm_up: None,
        };
        *material =
            Material { feedback: (!feedback.buffers.is_empty()).then_some(feedback), ..own };
        normals::provide(material);
    }
}
