//! A graph's target or master node: how it is lit and blended.

use super::document::{Graph, Object, Slot, Target as Saved};
use super::text::one_line;
use super::value::number;
use crate::diagnostic::{Diagnostic, Origin, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shading {
    Unlit,
    Lit,
    /// With no 2D lights, lit sprites are drawn as unlit ones.
    Sprite,
    Canvas,
}

/// In the order of Unity's menu.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blending {
    Alpha,
    Premultiply,
    Additive,
    Multiply,
}

/// Numbers are as ShaderLab takes them from a property.
pub struct Target {
    pub origin: Origin,
    pub shading: Shading,
    pub is_universal: bool,
    /// For the old format, the master node.
    pub master: Option<usize>,
    pub is_transparent: bool,
    pub blending: Blending,
    pub clips: bool,
    pub cull: i64,
    pub depth_test: i64,
    pub writes_depth: bool,
    pub is_specular: bool,
    /// The block that gives the normal.
    pub normal: &'static str,
    pub has_normal: bool,
    /// Whether reflections stay as the surface fades.
    pub preserves_specular: bool,
    /// Until Unity 2022 the shader multiplied by alpha in the Premultiply mode. Now the graph must.
    pub multiplies_for_premultiply: bool,
    pub tints: bool,
    pub material_overrides: bool,
}

impl Target {
    /// URP's is taken before the built-in pipeline's.
    pub fn choose(graph: &Graph) -> Result<Self> {
        let of = |kind: &'static str| {
            graph.targets.iter().filter(move |target| target.pipeline.is(kind))
        };
        let saved =
            of("UniversalTarget").chain(of("BuiltInTarget")).find_map(|it| Self::saved(graph, it));
        let mut masters: Vec<_> =
            (0..graph.nodes.len()).filter_map(|at| Self::master(graph, at)).collect();
        let active = graph.root.text("m_ActiveOutputNodeGuidSerialized");
        masters.sort_by_key(|it| {
            it.master.map(|at| graph.nodes[at].object.text("m_GuidSerialized") != active)
        });
        saved.or(masters.into_iter().next()).ok_or_else(|| refusal(graph))
    }

    fn saved(graph: &Graph, Saved { pipeline, material, data }: &Saved) -> Option<Self> {
        let material = material.as_ref()?;
        let kind = material.kind()?.strip_suffix("SubTarget")?;
        let kind = kind.trim_start_matches("Universal").trim_start_matches("BuiltIn");
        let shading = match kind {
            "Unlit" | "Fullscreen" => Shading::Unlit,
            "Lit" => Shading::Lit,
            "SpriteUnlit" | "SpriteLit" | "SpriteCustomLit" => Shading::Sprite,
            "Canvas" => Shading::Canvas,
            _ => return None,
        };
        let mut target = Self::new(shading, pipeline, material);
        target.is_universal = pipeline.is("UniversalTarget");
        target.clips = pipeline.is_on("m_AlphaClip");
        if target.is_universal && material.version() > 0 {
            target.multiplies_for_premultiply = false;
            target.preserves_specular = material.is_on("m_BlendModePreserveSpecular");
        }
        if shading == Shading::Sprite {
            // The switch lingers from before sprites could clip.
            let has_threshold = target.all_blocks(graph).any(|it| it.name.ends_with("Threshold"));
            target.clips &= has_threshold;
        } else if shading == Shading::Canvas {
            target.blending = Blending::Alpha;
            target.clips = data.iter().any(|data| data.is_on("m_AlphaClip"));
        } else if kind == "Fullscreen" {
            // Its menu starts with Disabled.
            let mode = data.iter().find_map(|data| data.choice("m_BlendMode")).unwrap_or(0);
            (target.is_transparent, target.blending) = (mode != 0, Blending::from_menu(mode - 1));
            (target.clips, target.material_overrides, target.cull) = (false, false, 0);
            (target.depth_test, target.multiplies_for_premultiply) = (8, false);
        }
        Some(target)
    }

    fn master(graph: &Graph, at: usize) -> Option<Self> {
        let node = &graph.nodes[at];
        let shading = match node.kind() {
            "UnlitMaster" => Shading::Unlit,
            "PBRMaster" => Shading::Lit,
            "SpriteUnlitMaster" | "SpriteLitMaster" => Shading::Sprite,
            _ => return None,
        };
        let is_set =
            |slot: &Slot| slot.wire.is_some() || number(&slot.object.fields["m_Value"]) > 0.0;
        let clips = node.slot(8).is_some_and(is_set);
        Some(Self { master: Some(at), clips, ..Self::new(shading, &node.object, &node.object) })
    }

    /// What targets and master nodes save alike.
    fn new(shading: Shading, state: &Object, material: &Object) -> Self {
        let is_flat = matches!(shading, Shading::Sprite | Shading::Canvas);
        let is_transparent = is_flat || state.is_on("m_SurfaceType");
        let cull =
            state.choice("m_RenderFace").unwrap_or(if state.is_on("m_TwoSided") { 0 } else { 2 });
        let workflow = material.choice("m_WorkflowMode").or(material.choice("m_Model"));
        Self {
            origin: material.origin("target"),
            shading,
            is_universal: true,
            master: None,
            is_transparent,
            blending: Blending::from_menu(state.choice("m_AlphaMode").unwrap_or(0)),
            clips: false,
            cull: if is_flat { 0 } else { cull },
            depth_test: state.choice("m_ZTestMode").filter(|_| !is_flat).unwrap_or(4),
            writes_depth: match state.choice("m_ZWriteControl").filter(|_| !is_flat) {
                Some(forced @ (1 | 2)) => forced == 1,
                _ => !is_transparent,
            },
            is_specular: workflow == Some(0),
            normal: match material.choice("m_NormalDropOffSpace") {
                Some(1) => "SurfaceDescription.NormalOS",
                Some(2) => "SurfaceDescription.NormalWS",
                _ => "SurfaceDescription.NormalTS",
            },
            has_normal: shading == Shading::Lit || material.class.contains("Lit"),
            preserves_specular: false,
            multiplies_for_premultiply: !is_flat,
            tints: is_flat && !state.is_on("m_DisableTint"),
            material_overrides: !is_flat && state.is_on("m_AllowMaterialOverride"),
        }
    }
}

impl Blending {
    fn from_menu(choice: i64) -> Self {
        match choice {
            1 => Self::Premultiply,
            2 => Self::Additive,
            3 => Self::Multiply,
            _ => Self::Alpha,
        }
    }
}

fn refusal(graph: &Graph) -> Diagnostic {
    const ADVICE: &str =
        "in its Graph Settings, add a Universal or Built-In target that is Unlit or Lit";
    let name = &graph.root.place.source().name;
    let targets = graph.targets.iter().map(|it| it.material.as_ref().unwrap_or(&it.pipeline));
    let masters =
        graph.nodes.iter().map(|node| &node.object).filter(|it| it.class.ends_with("MasterNode"));
    let Some(target) = targets.chain(masters).next() else {
        return Diagnostic::error(format!("{name} has no active target")).help(ADVICE);
    };
    let class = one_line(&target.class);
    let what = if target.is_hdrp() {
        "the High Definition Render Pipeline (HDRP)".to_owned()
    } else if class.to_uppercase().contains("VFX") {
        "the Visual Effect Graph (VFX)".to_owned()
    } else {
        format!("`{}`", class.rsplit('.').next().unwrap_or_default())
    };
    (target.place.error(format!("this graph's target is {what}, which is not supported")))
        .help(ADVICE)
}
