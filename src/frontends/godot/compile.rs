//! From a shader to passes of IR. Macros tell the files in `assets/include/godot` what to do.

use super::includes::{COMMON, NODE_TEXTURES, Reading};
use super::legacy;
use super::modes::ShaderType;
use super::shader::Shader;
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::{Reflection, normals};
use crate::ir::{Cull, Pass, RenderState};
use crate::picture::ColorSpace;
use crate::recipe::{MeshChoice, Recipe};
use crate::scene::Map;

/// All that a shader's compiled code depends on, beside its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    /// A spatial shader works in gamma space only under the Compatibility renderer.
    is_compatibility: bool,
    is_lit: bool,
    has_normal_texture: bool,
    has_specular_texture: bool,
    on_particles: bool,
    /// It takes the quad's vertices for clip positions, and so expects one that is 2 across.
    fills_screen: bool,
    /// A canvas item has no back, but on a mesh the far side must not show.
    is_sprite: bool,
    draws_normals: bool,
}

impl Variant {
    pub fn of(shader: &Shader, recipe: &Recipe, map: Map) -> Self {
        let (is_spatial, uses) = (shader.shader_type == ShaderType::Spatial, &shader.uses);
        let has_light = is_spatial || recipe.gives("scene.light") || shader.modes.has("light_only");
        let is_on_quad = recipe.mesh == MeshChoice::Quad && recipe.particles.is_none();
        let skips_camera = uses.contains("POSITION") && !uses.contains("PROJECTION_MATRIX");
        Self {
            is_compatibility: is_spatial && recipe.frame.color_space == Some(ColorSpace::Gamma),
            is_lit: has_light && !shader.modes.has("unshaded"),
            has_normal_texture: !is_spatial && recipe.params.contains_key("NORMAL_TEXTURE"),
            has_specular_texture: recipe.params.contains_key("SPECULAR_SHININESS_TEXTURE"),
            on_particles: recipe.particles.is_some(),
            fills_screen: is_on_quad && skips_camera,
            is_sprite: !is_spatial && recipe.mesh == MeshChoice::Quad,
            draws_normals: map == Map::Normal,
        }
    }

    pub fn compile(&self, shader: &Shader, files: &mut Files) -> Result<(Vec<Pass>, Reflection)> {
        let (mut pass, mut reflection) = self.pass(shader, files, false)?;
        let has_prepass = shader.modes.has("depth_prepass_alpha") && !pass.state.depth_write;
        let prepass = has_prepass.then(|| self.pass(shader, files, true)).transpose()?;
        let screens = shader.uniforms.iter().filter(|it| it.has("hint_screen_texture"));
        reflection.backdrops = screens.map(|it| it.name().to_owned()).collect();
        reflection.backdrops.retain(|name| reflection.used.contains(name));
        pass.grabs.clone_from(&reflection.backdrops);
        Ok((prepass.map(|(pass, _)| pass).into_iter().chain([pass]).collect(), reflection))
    }

    fn pass(
        &self,
        shader: &Shader,
        files: &mut Files,
        is_prepass: bool,
    ) -> Result<(Pass, Reflection)> {
        let mut reading = Reading::new(files, &shader.location, &shader.source);
        let (unit, is_transparent) = (&mut reading.unit, is_transparent(shader));
        let switches = [
            ("COMPATIBILITY", self.is_compatibility),
            ("LIT", self.is_lit),
            ("NORMAL_TEXTURE", self.has_normal_texture),
            ("SPECULAR_TEXTURE", self.has_specular_texture),
            ("PARTICLES", self.on_particles),
            ("FILLS_SCREEN", self.fills_screen),
            ("DRAW_NORMALS", self.draws_normals),
            ("TRANSPARENT", is_transparent),
            ("PREPASS", is_prepass),
        ];
        let macros = (switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.to_owned()))
            .chain(shader.modes.0.iter().map(|mode| mode.to_uppercase()))
            .chain(shader.functions.iter().map(|name| format!("HAS_{}", name.to_uppercase())))
            .chain(shader.uses.iter().map(|name| format!("USES_{name}")));
        for name in macros {
            unit.define(&format!("FLIPBAKE_{name}"), "1")?;
        }
        reading.append_ours(&COMMON)?;
        reading.append_ours(&stages(shader.shader_type))?;
        reading.append(&shader.source)?;
        reading.append_ours(&["Entry.hlsl"])?;

        let is_declared = |name: &str| shader.uniforms.iter().any(|it| it.name() == name);
        let stages = reading.unit.compile("flipbake_Vertex", "flipbake_Fragment");
        let stages = stages.map_err(|error| legacy::explain(error, is_declared))?;
        let usage = reading.unit.usage("fragment");
        let bends_normals =
            usage.writes("NORMAL") || usage.writes("NORMAL_MAP") || self.has_normal_texture;
        let reflection = reading.trail().reflection([&stages.vertex, &stages.fragment]);

        let mut state = shader.modes.state(is_transparent);
        if self.fills_screen || self.is_sprite {
            state.cull = Cull::Off;
        }
        let mut pass = Pass { shader: stages.into(), state, grabs: Vec::new() };
        if is_prepass {
            pass.state = RenderState { depth_write: true, color_mask: [false; 4], ..state };
        } else if self.draws_normals {
            pass = normals::pass(pass, true);
        }
        Ok((pass, Reflection { bends_normals, ..reflection }))
    }
}

/// The files that declare a type's built-ins and do what Godot does around its functions.
fn stages(of: ShaderType) -> [&'static str; 3] {
    match of {
        ShaderType::CanvasItem => {
            [NODE_TEXTURES, "CanvasItem.gdshaderinc", "CanvasLight.gdshaderinc"]
        }
        ShaderType::Spatial => {
            ["SpatialVertex.gdshaderinc", "SpatialFragment.gdshaderinc", "SpatialLight.gdshaderinc"]
        }
    }
}

/// A hashed alpha counts too, since blending is what it averages to.
fn is_transparent(shader: &Shader) -> bool {
    let uses = |name| shader.uses.contains(name);
    let is_cut_out = uses("ALPHA_SCISSOR_THRESHOLD") && !uses("ALPHA_ANTIALIASING_EDGE");
    shader.shader_type == ShaderType::CanvasItem
        || uses("ALPHA") && !is_cut_out
        || shader.modes.are_transparent()
        || shader.uniforms.iter().any(|uniform| uniform.shows_scene())
}
