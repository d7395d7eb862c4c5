//! From a parsed shader to passes of IR.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use super::includes::{Includes, UserFiles, generated};
use super::shaderlab::{Language, Pass, Shader, Step};
use super::state::{Slot, State, Values};
use super::surface::Surface;
use super::{fixed_function, keywords, selection};
use crate::diagnostic::{Place, Result};
use crate::frontends::normals;
use crate::ir::{self, Blend, BlendFactor, Stages};
use crate::lang::{Declared, Pragma, UniformKind, Unit};
use crate::picture::ColorSpace;
use crate::scene::Map;

/// All that a shader's compiled code depends on, beside its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The keywords that are on. Of two from one set, the earlier wins.
    pub keywords: Vec<String>,
    pub color_space: ColorSpace,
    pub map: Map,
}

/// One variant of a shader, ready for any property values.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    passes: Vec<CompiledPass>,
    map: Map,
    /// Every uniform and texture that the passes declare, Unity's own among them.
    pub uniforms: Vec<Declared>,
    /// The textures that show what is behind the object.
    pub backdrops: Vec<String>,
    /// Whether the shader makes normals of its own. If not, [`Map::Normal`] shows the mesh's,
    /// which on a flat quad say nothing.
    pub bends_normals: bool,
}

#[derive(Clone, Debug)]
struct CompiledPass {
    stages: Arc<Stages>,
    state: State,
    /// Whether its colour for [`Map::Normal`] is already the normal.
    draws_normals: bool,
    grabs: Vec<String>,
}

/// We are Unity 2022.3 on desktop OpenGL.
const PLATFORM: &[(&str, &str)] = &[
    ("UNITY_VERSION", "202230"),
    ("SHADER_API_GLCORE", "1"),
    ("SHADER_API_DESKTOP", "1"),
    ("UNITY_COMPILER_HLSL", "1"),
    // Both stages are compiled from one reading of the code.
    ("SHADER_STAGE_VERTEX", "1"),
    ("SHADER_STAGE_FRAGMENT", "1"),
    ("FLIPBAKE", "1"),
];

impl Shader {
    pub fn compile(&self, variant: &Variant, files: &dyn UserFiles) -> Result<Compiled> {
        let backdrops = ["_CameraOpaqueTexture", "_BlitTexture"].map(str::to_owned).into();
        let mut compiled = Compiled { map: variant.map, backdrops, ..Compiled::default() };
        let mut grabs = Vec::new();
        for step in selection::steps(self, files)? {
            match step {
                Step::Pass(pass) => {
                    compiled.add(&pass, take(&mut grabs), variant, &Includes(files))?;
                }
                // A named one is taken once a frame.
                Step::Grab(Some(name)) if compiled.backdrops.contains(&name) => {}
                Step::Grab(name) => {
                    grabs.push(name.unwrap_or_else(|| "_GrabTexture".into()));
                    compiled.backdrops.extend(grabs.last().cloned());
                }
                Step::Use(_) => unreachable!("selection replaces these"),
            }
        }
        let reads = compiled.programs().flat_map(ir::Program::texture_reads);
        let read: BTreeSet<_> = reads.map(|read| read.texture.clone()).collect();
        compiled.backdrops.retain(|name| read.contains(name));
        compiled.passes.iter_mut().for_each(|pass| pass.grabs.retain(|name| read.contains(name)));
        compiled.uniforms.sort_by(|a, b| a.name.cmp(&b.name));
        compiled.uniforms.dedup_by(|a, b| a.name == b.name);
        Ok(compiled)
    }
}

impl Compiled {
    /// `values` gives the properties that state such as `Cull [_Cull]` reads.
    pub fn passes(&self, values: Values) -> Result<Vec<ir::Pass>> {
        let settle = |pass: &CompiledPass| {
            let mut state = pass.state.resolve(values)?;
            let to_mask = pass.state.number(Slot::AlphaToMask, values).is_some_and(|on| on != 0.0);
            if to_mask && state.color_blend == Blend::OPAQUE {
                // What a multisampled target resolves to.
                state.color_blend =
                    Blend::add(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
            }
            let drawn = ir::Pass { shader: pass.stages.clone(), state, grabs: pass.grabs.clone() };
            Ok(match self.map {
                Map::Normal => normals::pass(drawn, pass.draws_normals),
                _ => drawn,
            })
        };
        self.passes.iter().map(settle).collect()
    }

    pub fn programs(&self) -> impl Iterator<Item = &ir::Program> {
        self.passes.iter().flat_map(|pass| [&pass.stages.vertex, &pass.stages.fragment])
    }

    pub fn state_properties(&self) -> impl Iterator<Item = &str> {
        self.passes.iter().flat_map(|pass| pass.state.properties()).map(Place::text)
    }

    fn add(
        &mut self,
        pass: &Pass,
        grabs: Vec<String>,
        variant: &Variant,
        includes: &Includes,
    ) -> Result<()> {
        let mut pragmas = pass.pragmas();
        pragmas.extend(pass.included_pragmas(includes));
        refuse_other_stages(&pragmas)?;
        let mut unit = prelude(pass, &pragmas, variant, includes)?;
        let mut state = pass.settings.state.clone();
        let surface = Surface::find(&pragmas)?;
        // A translated graph says so if it has normals of its own.
        let offers_normals =
            pragmas.iter().any(|pragma| pragma.words == ["flipbake_draws_normals"]);
        self.bends_normals |= offers_normals;
        if offers_normals && variant.map == Map::Normal {
            unit.define("FLIPBAKE_DRAW_NORMALS", "1")?;
        }
        let stages = if let Some(surface) = &surface {
            surface.set_state(&mut state);
            let writes_normal = surface.generate(&mut unit, pass, variant.map, includes)?;
            self.bends_normals |= writes_normal;
            unit.compile("flipbake_Vertex", "flipbake_Fragment")?
        } else if pass.program.is_some() {
            pass.append_to(&mut unit, includes)?;
            // Of entry points named under `#if`, the active one counts.
            pragmas.extend_from_slice(unit.pragmas());
            let [vertex, fragment] =
                ["vertex", "fragment"].map(|stage| entry_point(stage, &pragmas, pass, &unit));
            unit.compile(vertex?, fragment?).map_err(|error| error.at(pass.place.clone()))?
        } else {
            let code = fixed_function::code(&pass.settings.fixed_function);
            unit.append(&generated("fixed-function pass", code), includes)?;
            unit.compile("flipbake_Vertex", "flipbake_Fragment")?
        };

        self.uniforms.extend(unit.uniforms());
        self.uniforms.extend(state.properties().map(|name| Declared {
            name: name.text().to_owned(),
            kind: UniformKind::Numbers { rows: 1, columns: 1, elements: None },
            place: name.clone(),
        }));
        let (stages, draws_normals) = (Arc::new(stages), surface.is_some() || offers_normals);
        self.passes.push(CompiledPass { stages, state, draws_normals, grabs });
        Ok(())
    }
}

impl Pass {
    pub(super) fn append_to(&self, unit: &mut Unit, includes: &Includes) -> Result<()> {
        self.pieces().try_for_each(|piece| unit.append(piece, includes))
    }
}

/// What Unity defines and includes before a pass's own code.
fn prelude(
    pass: &Pass,
    pragmas: &[Pragma],
    variant: &Variant,
    includes: &Includes,
) -> Result<Unit> {
    let mut unit = Unit::default();
    for (name, value) in PLATFORM {
        unit.define(name, value)?;
    }
    let targets = arguments(pragmas, "target").filter_map(|(level, _)| level.parse::<f32>().ok());
    let target = targets.fold(2.5, f32::max);
    unit.define("SHADER_TARGET", &format!("{:.0}", target * 10.0))?;
    if variant.color_space == ColorSpace::Gamma {
        unit.define("UNITY_COLORSPACE_GAMMA", "1")?;
    }
    if pass.light_mode() == "forwardbase" {
        for name in ["UNITY_PASS_FORWARDBASE", "DIRECTIONAL", "LIGHTPROBE_SH"] {
            unit.define(name, "1")?;
        }
    }
    // A keyword that is off is no macro, but `if (KEYWORD)` may still ask for it.
    let mut code = String::new();
    for keyword in keywords::declared(pragmas) {
        code += &format!("#ifndef {keyword}\nstatic const bool {keyword} = false;\n#endif\n");
    }
    for keyword in keywords::choose(pragmas, &variant.keywords) {
        unit.define(&keyword, "1")?;
    }
    if pass.program.as_ref().is_none_or(|code| code.language == Language::Cg) {
        code += "#include \"builtin/Prelude.hlsl\"\n";
    }
    unit.append(&generated("prelude", code), includes)?;
    Ok(unit)
}

/// The first word after each `#pragma directive`.
fn arguments<'a>(
    pragmas: &'a [Pragma],
    directive: &'a str,
) -> impl Iterator<Item = (&'a str, &'a Place)> {
    pragmas.iter().filter_map(move |pragma| match pragma.words.as_slice() {
        [name, argument, ..] if name == directive => {
            Some((argument.trim_end_matches(';'), &pragma.place))
        }
        _ => None,
    })
}

fn refuse_other_stages(pragmas: &[Pragma]) -> Result<()> {
    for (directive, stage) in
        [("hull", "tessellation"), ("domain", "tessellation"), ("geometry", "geometry")]
    {
        if let Some((_, place)) = arguments(pragmas, directive).next() {
            return Err(place.error(format!("{stage} stages are not supported")).help(
                "flipbake runs vertex and fragment code; give `scene.mesh` the shape instead",
            ));
        }
    }
    Ok(())
}

fn entry_point<'a>(
    stage: &'a str,
    pragmas: &'a [Pragma],
    pass: &Pass,
    unit: &Unit,
) -> Result<&'a str> {
    let Some((name, place)) = arguments(pragmas, stage).last() else {
        return Err(pass.place.error(format!("this pass has no `#pragma {stage}`")));
    };
    if unit.signatures(name).is_empty() {
        return Err(place.error(format!("there is no function `{name}`")));
    }
    Ok(name)
}
