//! Surface shaders: `#pragma surface` and the forward pass that Unity would generate for it.

mod fragment;
mod input;
mod vertex;

use super::includes::{Includes, generated};
use super::shaderlab::Pass;
use super::state::{Setting, Slot, State};
use crate::diagnostic::{Place, Result};
use crate::ir::BlendFactor;
use crate::lang::{Field, Pragma, Signature, Unit};
use crate::scene::Map;

/// A `#pragma surface` line.
pub struct Surface {
    place: Place,
    function: String,
    model: String,
    options: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Alpha {
    Opaque,
    /// Written, for whatever `Blend` the shader sets.
    Kept,
    Fade,
    Premultiplied,
    Added,
}

/// A surface shader and the user's code for it.
struct Generator<'a> {
    surface: &'a Surface,
    unit: &'a Unit,
    /// The types of the surface function's two parameters.
    input_type: &'a str,
    output_type: &'a str,
    inputs: Vec<Field>,
    /// If so, `Normal` and `viewDir` are in tangent space.
    writes_normal: bool,
}

impl Surface {
    pub fn find(pragmas: &[Pragma]) -> Result<Option<Self>> {
        let is_surface =
            |pragma: &&Pragma| pragma.words.first().is_some_and(|word| word == "surface");
        let Some(pragma) = pragmas.iter().rfind(is_surface) else { return Ok(None) };
        let line = pragma.words[1..].join(" ").replace(" :", ":").replace(": ", ":");
        let mut words = line.split([' ', ';']).filter(|word| !word.is_empty()).map(str::to_owned);
        let place = pragma.place.clone();
        let (Some(function), Some(model)) = (words.next(), words.next()) else {
            return Err(place.error("`#pragma surface` needs a function and a lighting model"));
        };
        let surface = Self { place, function, model, options: words.collect() };
        if surface.value("tessellate").is_some() {
            return Err(surface
                .place
                .error("tessellation is not supported")
                .help("remove `tessellate:` and give `scene.mesh` enough triangles"));
        }
        Ok(Some(surface))
    }

    fn has(&self, option: &str) -> bool {
        self.options.iter().any(|written| written.eq_ignore_ascii_case(option))
    }

    /// What follows `option:`.
    fn value(&self, option: &str) -> Option<&str> {
        let mut pairs = self.options.iter().filter_map(|written| written.split_once(':'));
        pairs.find(|(name, _)| name.eq_ignore_ascii_case(option)).map(|(_, value)| value)
    }

    fn alpha(&self) -> Alpha {
        let is_automatic = self.has("alpha") || self.has("alpha:auto");
        let is_physical = ["Standard", "StandardSpecular"].contains(&self.model.as_str());
        if self.has("alpha:premul") || (is_automatic && is_physical) {
            Alpha::Premultiplied
        } else if is_automatic || self.value("alpha").is_some() || self.has("decal:blend") {
            Alpha::Fade
        } else if self.has("decal:add") {
            Alpha::Added
        } else if self.has("keepalpha") || self.value("alphatest").is_some() {
            Alpha::Kept
        } else {
            Alpha::Opaque
        }
    }

    pub fn set_state(&self, state: &mut State) {
        use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha};
        match self.alpha() {
            Alpha::Opaque | Alpha::Kept => return,
            Alpha::Fade => state.set_blend(SrcAlpha, OneMinusSrcAlpha),
            Alpha::Premultiplied => state.set_blend(One, OneMinusSrcAlpha),
            Alpha::Added => state.set_blend(One, One),
        }
        state.set(Slot::ZWrite, Setting::Number(0.0));
    }

    /// Adds the user's code and the two entry points to `unit`. True if the code sets `Normal`.
    pub fn generate(
        &self,
        unit: &mut Unit,
        pass: &Pass,
        map: Map,
        includes: &Includes,
    ) -> Result<bool> {
        match self.alpha() {
            Alpha::Fade => unit.define("_ALPHABLEND_ON", "1")?,
            Alpha::Premultiplied => unit.define("_ALPHAPREMULTIPLY_ON", "1")?,
            _ => {}
        }
        let append =
            |unit: &mut Unit, code| unit.append(&generated("surface shader", code), includes);
        append(unit, "#include \"builtin/Surface.hlsl\"\n".to_owned())?;

        // What `WorldNormalVector` means depends on the code that uses it, so that is read twice.
        let mut in_tangent_space = unit.clone();
        pass.append_to(unit, includes)?;
        let writes_normal = unit.usage(&self.function).writes_member("Normal");
        if writes_normal {
            append(&mut in_tangent_space, "#include \"builtin/SurfaceBumped.hlsl\"\n".to_owned())?;
            pass.append_to(&mut in_tangent_space, includes)?;
            *unit = in_tangent_space;
        }

        let function = self.signature(unit, &self.function)?;
        let [input, output] = function.parameters.as_slice() else {
            return Err(function.place.error("a surface function takes `(Input, inout Output)`"));
        };
        let generator = Generator {
            surface: self,
            unit,
            input_type: &input.type_name,
            output_type: &output.type_name,
            inputs: unit.members(&input.type_name).unwrap_or_default(),
            writes_normal,
        };
        let code = generator.vertex()? + &generator.fragment(map)?;
        append(unit, code)?;
        Ok(writes_normal)
    }

    fn signature(&self, unit: &Unit, function: &str) -> Result<Signature> {
        let missing = || self.place.error(format!("there is no function `{function}`"));
        unit.signatures(function).pop().ok_or_else(missing)
    }
}

impl Generator<'_> {
    fn has_member(&self, structure: &str, name: &str) -> bool {
        self.unit.members(structure).is_some_and(|all| all.iter().any(|member| member.name == name))
    }
}
