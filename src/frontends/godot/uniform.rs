//! What a uniform's hints mean: its control, its default and its sampler.

use super::{built_ins, legacy};
use crate::diagnostic::Result;
use crate::frontends::interface;
use crate::lang::{Hint, HintArgument, Interface, Storage, UniformKind, Unit};
use crate::picture::{Filter, Wrap, decode_srgb};
use crate::scene::{Control, Parameter};

const BLACK: [f64; 4] = [0.0, 0.0, 0.0, 1.0];
const FLAT_NORMAL: [f64; 4] = [0.5, 0.5, 1.0, 1.0];

const HINTS: &str = "source_color color_conversion_disabled hint_range hint_enum instance_index \
    hint_default_white hint_default_black hint_default_transparent hint_normal hint_anisotropy \
    hint_roughness_normal hint_roughness_r hint_roughness_g hint_roughness_b hint_roughness_a \
    hint_roughness_gray hint_screen_texture hint_depth_texture hint_normal_roughness_texture \
    filter_nearest filter_linear filter_nearest_mipmap filter_linear_mipmap \
    filter_nearest_mipmap_anisotropic filter_linear_mipmap_anisotropic repeat_enable repeat_disable";

#[derive(Clone)]
pub struct Uniform {
    pub declared: Interface,
    pub sampling: Sampling,
    pub is_offered: bool,
}

#[derive(Clone, Copy)]
pub struct Sampling {
    pub is_smooth: bool,
    pub mipmaps: bool,
    pub wrap: Wrap,
}

impl Sampling {
    pub const SPATIAL: Self = Self { is_smooth: true, mipmaps: true, wrap: Wrap::Repeat };
    pub const CANVAS_ITEM: Self = Self { is_smooth: true, mipmaps: false, wrap: Wrap::Clamp };

    pub fn filter(self) -> Filter {
        if self.is_smooth { Filter::Trilinear } else { Filter::Point }
    }
}

impl Uniform {
    fn read(mut declared: Interface, mut sampling: Sampling) -> Result<Self> {
        for Hint { name, place, .. } in &declared.hints {
            if HINTS.split(' ').all(|known| known != name) {
                let error = place.error(format!("there is no hint `{name}`"));
                return Err(legacy::explain(error.suggest(name, HINTS.split(' ')), |_| false));
            }
            if let Some(filter) = name.strip_prefix("filter_") {
                sampling.is_smooth = filter.starts_with("linear");
                sampling.mipmaps = filter.contains("mipmap");
            } else if let Some(repeat) = name.strip_prefix("repeat_") {
                sampling.wrap = if repeat == "enable" { Wrap::Repeat } else { Wrap::Clamp };
            }
        }
        if let UniformKind::Numbers { rows: rows @ 2.., elements, .. } = declared.kind {
            let identity = (0..rows * rows).map(|at| f64::from(at % (rows + 1) == 0));
            let identity: Vec<_> = identity.collect();
            declared.default.get_or_insert_with(|| identity.repeat(elements.unwrap_or(1) as usize));
        }
        Ok(Self { declared, sampling, is_offered: true })
    }

    pub fn name(&self) -> &str {
        &self.declared.name
    }

    pub fn has(&self, hint: &str) -> bool {
        self.arguments(hint).is_some()
    }

    pub fn is_global(&self) -> bool {
        self.declared.scope.as_deref() == Some("global")
    }

    /// Whether it shows the colour, the depth or the normals of what is behind the object.
    pub fn shows_scene(&self) -> bool {
        let hints = ["hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"];
        hints.into_iter().any(|hint| self.has(hint))
    }

    pub fn parameter(&self) -> Parameter {
        let mut parameter = interface::parameter(&self.declared);
        parameter.label = label(self.name());
        parameter.hidden |= !self.is_offered || self.shows_scene();
        if self.has("source_color") {
            parameter.decode = Some(decode_srgb);
        }
        let is_color = self.has("source_color") || self.has("color_conversion_disabled");
        if parameter.is_texture() {
            parameter.default = self.default_texel();
            if self.has("hint_normal") {
                parameter.control = Control::NormalMap;
            }
        } else if let (UniformKind::Numbers { columns, .. }, true) = (parameter.kind, is_color) {
            parameter.control = Control::Color;
            if columns < 4 || self.declared.default.is_none() {
                parameter.default[3] = 1.0;
            }
        } else if let Some(options) = self.arguments("hint_enum") {
            parameter.control = Control::Choice(choices(options));
        } else if let Some(&[HintArgument::Number(least), HintArgument::Number(most), ..]) =
            self.arguments("hint_range")
        {
            parameter.range = Some([least.min(most) as f32, least.max(most) as f32]);
        }
        parameter
    }

    fn arguments(&self, hint: &str) -> Option<&[HintArgument]> {
        self.declared.hints.iter().find(|it| it.name == hint).map(|it| &it.arguments[..])
    }

    fn default_texel(&self) -> [f64; 4] {
        let defaults = [
            ("hint_default_black", BLACK),
            ("hint_default_transparent", [0.0; 4]),
            ("hint_normal", FLAT_NORMAL),
            ("hint_roughness_normal", FLAT_NORMAL),
            ("hint_anisotropy", [1.0, 0.5, 1.0, 1.0]),
            // The backdrop stands at the far plane, whose depth is 0, and faces the camera.
            ("hint_depth_texture", BLACK),
            ("hint_normal_roughness_texture", FLAT_NORMAL),
        ];
        defaults.into_iter().find(|(hint, _)| self.has(hint)).map_or([1.0; 4], |(_, texel)| texel)
    }
}

/// Less the built-in ones. `sampling` holds where no hint says otherwise.
pub fn declared_in(unit: &Unit, sampling: Sampling) -> Result<Vec<Uniform>> {
    let is_own =
        |it: &Interface| it.storage == Storage::Uniform && built_ins::value(&it.name).is_none();
    unit.interface()?.into_iter().filter(is_own).map(|it| Uniform::read(it, sampling)).collect()
}

/// Each group's first parameter gets its title.
pub fn parameters(uniforms: &[Uniform]) -> Vec<Parameter> {
    let mut open = None;
    let parameter = |uniform: &Uniform| {
        let mut parameter = uniform.parameter();
        if !parameter.hidden && open != uniform.declared.group {
            open.clone_from(&uniform.declared.group);
            let title = open.as_deref().unwrap_or("other").split('.').map(label);
            parameter.heading = Some(title.collect::<Vec<_>>().join(": "));
        }
        parameter
    };
    uniforms.iter().map(parameter).collect()
}

/// `edge_width` as "Edge width".
fn label(name: &str) -> String {
    let mut label = name.replace('_', " ").trim().to_owned();
    label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    label
}

/// An option is "Name" or "Name:value". Without a value, it has one more than the last.
fn choices(options: &[HintArgument]) -> Vec<(String, f32)> {
    let mut value = -1.0;
    let choice = |option: &HintArgument| {
        let HintArgument::Text(text) = option else { return None };
        let given =
            text.split_once(':').and_then(|(name, it)| Some((name, it.trim().parse().ok()?)));
        let name;
        (name, value) = given.unwrap_or((text, value + 1.0));
        Some((name.to_owned(), value))
    };
    options.iter().filter_map(choice).collect()
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Source;
    use crate::files::{Files, Location};
    use crate::frontends::godot::shader::Shader;

    #[test]
    fn a_group_gives_its_first_parameter_a_heading() {
        let text = "shader_type spatial; uniform float a; group_uniforms edge.soft_glow;
            uniform float b; uniform float c; group_uniforms; uniform float d;";
        let (location, source) = (Location::Embedded("a".into()), Source::new("a", text));
        let shader = Shader::read(&mut Files::default(), &location, source).unwrap();
        let headings: Vec<_> = shader.parameters.iter().map(|it| it.heading.as_deref()).collect();
        assert_eq!(headings, [None, Some("Edge: Soft glow"), None, Some("Other")]);
    }
}
