//! `shader_type` and `render_mode`, and the render state that they come to.

use std::collections::BTreeSet;

use super::legacy;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::ir::{Blend, BlendFactor, BlendOp, Compare, Cull, RenderState};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderType {
    CanvasItem,
    Spatial,
}

const OF_BOTH: &str = "blend_mix blend_add blend_sub blend_mul blend_premul_alpha unshaded \
    skip_vertex_transform world_vertex_coords";
const OF_CANVAS_ITEMS: &str = "blend_disabled light_only";
const OF_SPATIALS: &str = "depth_draw_opaque depth_draw_always depth_draw_never \
    depth_prepass_alpha depth_test_default depth_test_disabled depth_test_inverted cull_back \
    cull_front cull_disabled diffuse_lambert diffuse_lambert_wrap diffuse_burley diffuse_toon \
    specular_schlick_ggx specular_toon specular_disabled specular_occlusion_disabled \
    ambient_light_disabled alpha_to_coverage alpha_to_coverage_and_one ensure_correct_normals \
    sss_mode_skin shadows_disabled shadow_to_opacity debug_shadow_splits fog_disabled \
    vertex_lighting particle_trails wireframe";
/// Those that change Godot's picture of a lone object, and not ours.
const PASSED_OVER: [&str; 2] = ["wireframe", "shadow_to_opacity"];

impl ShaderType {
    pub fn read(word: &Place) -> Result<Self> {
        let refuse = |what: &str| {
            let message = format!("a `{}` shader {what}, and cannot be baked", word.text());
            Err(word.error(message).help("flipbake bakes `canvas_item` and `spatial` shaders"))
        };
        match word.text() {
            "canvas_item" => Ok(Self::CanvasItem),
            "spatial" => Ok(Self::Spatial),
            "particles" => refuse("moves particles but draws none"),
            "sky" => refuse("draws the sky"),
            "fog" => refuse("fills a fog volume"),
            "texture_blit" => refuse("copies between textures"),
            other => Err(word
                .error(format!("there is no shader type `{other}`"))
                .suggest(other, ["canvas_item", "spatial"])),
        }
    }

    /// The built-ins whose mere use changes how a shader is drawn.
    pub fn telling_built_ins(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::CanvasItem => {
                "NORMAL NORMAL_MAP NORMAL_TEXTURE SPECULAR_SHININESS SPECULAR_SHININESS_TEXTURE"
            }
            Self::Spatial => {
                "ALPHA ALPHA_SCISSOR_THRESHOLD ALPHA_ANTIALIASING_EDGE ANISOTROPY DEPTH \
                MODELVIEW_MATRIX NORMAL_MAP POSITION PROJECTION_MATRIX"
            }
        };
        names.split(' ')
    }
}

#[derive(Clone)]
pub struct Modes(pub BTreeSet<String>);

impl Modes {
    pub fn read(words: &[Place], of: ShaderType, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let own = if of == ShaderType::Spatial { OF_SPATIALS } else { OF_CANVAS_ITEMS };
        let known = || OF_BOTH.split(' ').chain(own.split(' '));
        for (place, mode) in words.iter().map(|place| (place, place.text())) {
            if known().all(|known| known != mode) {
                let message = format!("this type of shader has no render mode `{mode}`");
                return Err(legacy::explain(place.error(message).suggest(mode, known()), |_| {
                    false
                }));
            }
            if PASSED_OVER.contains(&mode) {
                let message = format!("flipbake draws this as it would be without `{mode}`");
                warnings.push(Diagnostic::warning(message).at(place.clone()));
            }
        }
        Ok(Self(words.iter().map(|word| word.text().to_owned()).collect()))
    }

    pub fn has(&self, mode: &str) -> bool {
        self.0.contains(mode)
    }

    /// Whether these alone put a spatial shader among the transparent ones.
    pub fn are_transparent(&self) -> bool {
        let others = ["depth_draw_never", "depth_test_disabled", "depth_test_inverted"];
        self.blend().is_some() || others.into_iter().any(|mode| self.has(mode))
    }

    pub fn state(&self, is_transparent: bool) -> RenderState {
        let mixed = Blend::add(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
        let depths =
            [("depth_test_disabled", Compare::Always), ("depth_test_inverted", Compare::Greater)];
        let depth_test = self.first(depths).unwrap_or(Compare::LessEqual);
        let cull = self.first([("cull_disabled", Cull::Off), ("cull_front", Cull::Front)]);
        RenderState {
            cull: cull.unwrap_or(Cull::Back),
            depth_test,
            depth_write: !is_transparent
                || self.has("depth_draw_always") && depth_test != Compare::Always,
            color_blend: self.blend().unwrap_or(if is_transparent { mixed } else { Blend::OPAQUE }),
            ..RenderState::default()
        }
    }

    /// `None` for `blend_mix`, which blends only what is transparent.
    fn blend(&self) -> Option<Blend> {
        use BlendFactor::*;
        self.first([
            ("blend_add", Blend::add(SrcAlpha, One)),
            ("blend_sub", Blend { op: BlendOp::ReverseSubtract, ..Blend::add(SrcAlpha, One) }),
            ("blend_mul", Blend::add(DstColor, Zero)),
            ("blend_premul_alpha", Blend::add(One, OneMinusSrcAlpha)),
            ("blend_disabled", Blend::OPAQUE),
        ])
    }

    fn first<T, const N: usize>(&self, choices: [(&str, T); N]) -> Option<T> {
        choices.into_iter().find_map(|(mode, meaning)| self.has(mode).then_some(meaning))
    }
}
