//! The material that a renderer names, with or without a file, and its place in the render queue.

use std::sync::Arc;

use super::Yaml;
use super::assets::{Assets, Usable};
use crate::diagnostic::{Diagnostic, ErrorKind, Result, Source};
use crate::files::{Location, MAX_TEXT_BYTES};
use crate::frontends::Effect;
use crate::frontends::unity::asset::binary::text_of;
use crate::frontends::unity::asset::{Material, is_built_in};
use crate::frontends::unity::material::{load_material, material_in};
use crate::frontends::unity::project::AssetKind;
use crate::recipe::{Content, Node};

const BUILT_IN: &str = "0000000000000000f000000000000000";
const DEFAULT_MATERIAL: i64 = 10303;
const GEOMETRY: i32 = 2000;
pub const TRANSPARENT: i32 = 3000;
/// Later queues are sorted from far to near.
pub const LAST_OPAQUE: i32 = 2500;

/// A reference to Unity's Default-Material.
pub fn plain() -> Yaml {
    let mut reference = Yaml::default();
    reference.set("fileID", Yaml::scalar(DEFAULT_MATERIAL));
    reference.set("guid", Yaml::scalar(BUILT_IN));
    reference
}

/// With its queue. `prefab` says which project it is in.
pub fn load(
    assets: &mut Assets,
    reference: &Yaml,
    prefab: &Location,
) -> Result<Usable<(Effect, i32)>> {
    let (guid, id) = (&*reference.get("guid").text, reference.int("fileID", 0));
    let (source, effect) = if let Some(source) = without_a_file(guid, id) {
        let key = (prefab.folder(), source.text.clone());
        let effect = assets.files.shared(&key, |files| material_in(files, &source, prefab));
        (source, effect)
    } else {
        let location = match id {
            0 => Err(Diagnostic::error("it has no material")),
            _ if is_built_in(guid) => Err(Diagnostic::error("one of Unity's own materials")),
            _ => assets.locate(AssetKind::Material, guid, "a material"),
        };
        let location = match location {
            Ok(location) => location,
            Err(reason) => return Ok(Err(reason)),
        };
        assets.input(&location, MAX_TEXT_BYTES)?;
        (text_of(assets.files, &location)?, load_material(assets.files, &location))
    };
    let material = Material::parse(&source)?;
    match effect {
        Err(error) if error.kind == ErrorKind::Io => Err(error),
        effect => Ok(effect.map(|effect| {
            let queue =
                material.queue.or(effect.shader.queue()).unwrap_or_else(|| usual_queue(&effect));
            (effect, queue)
        })),
    }
}

/// One stand-in serves for many of Unity's shaders, so only its blending tells which it is.
fn usual_queue(effect: &Effect) -> i32 {
    let kept = effect.defaults.get("params").and_then(|params| params.get("_DstBlend"));
    if kept.is_some_and(|it| it.content != Content::Float(0.0)) { TRANSPARENT } else { GEOMETRY }
}

/// With a sprite's picture as its main texture.
pub fn showing(effect: Effect, image: &Location) -> Result<Effect> {
    let has = |name: &&str| {
        effect.shader.parameters().iter().any(|it| it.name == *name && it.is_texture())
    };
    let Some(name) = ["_MainTex", "_BaseMap"].into_iter().find(has) else { return Ok(effect) };
    let path = Node::naming(image, &effect.defaults.place);
    let mut defaults = Node::clone(&effect.defaults);
    defaults.merge(&path.under(&["params", name, "image"]))?;
    Ok(Effect { defaults: defaults.into(), ..effect })
}

/// Those that come with Unity or URP, as `.mat` files of ours.
fn without_a_file(guid: &str, id: i64) -> Option<Arc<Source>> {
    const BLENDED: &str = "[{_SrcBlend: 5}, {_DstBlend: 10}, {_ZWrite: 0}]";
    let unitys = |id: i64| format!("{{fileID: {id}, guid: {BUILT_IN}}}");
    let urps = |guid: &str| format!("{{fileID: 4800000, guid: {guid}}}");
    let (name, shader, floats, spot) = match (guid, id) {
        ("e823cd5b5d27c0f4b8256e7c12ee3e6d", _) => {
            ("ParticlesUnlit", urps("0406db5a14f94604a8c57ccfbc9f3b46"), BLENDED, "_BaseMap")
        }
        ("31321ba15b8f8eb4c954353edc038b1d", _) => {
            ("Lit", urps("933532a4fcc9baf4fa0491de14d08ed7"), "[]", "")
        }
        // Sprite-Lit-Default and Sprite-Unlit-Default, alike where there are no 2D lights.
        ("a97c105638bdf8b4a8650670310a4cd3" | "9dfc825aed78fcd4ba02077103263b40", _)
        | (BUILT_IN, 10754) => ("Sprites-Default", unitys(10753), "[]", ""),
        (BUILT_IN, 10301) => ("Default-Particle", unitys(207), "[]", "_MainTex"),
        (BUILT_IN, 10302) => ("Default-Diffuse", unitys(7), "[]", ""),
        (BUILT_IN, DEFAULT_MATERIAL) => ("Default-Material", unitys(46), "[]", ""),
        (BUILT_IN, 10306) => ("Default-Line", unitys(10721), "[]", ""),
        (BUILT_IN, 10308) => ("Default-ParticleSystem", unitys(211), BLENDED, "_MainTex"),
        _ => return None,
    };
    let textures = match spot {
        "" => String::new(),
        slot => format!("{{{slot}: {{m_Texture: {}}}}}", unitys(10300)),
    };
    let keywords = if floats == BLENDED { "_ALPHABLEND_ON _SURFACE_TYPE_TRANSPARENT" } else { "" };
    let text = format!(
        "\nMaterial:\n  m_Shader: {shader}\n  m_ShaderKeywords: {keywords}\n  \
         m_SavedProperties: {{m_Floats: {floats}, m_TexEnvs: [{textures}]}}\n"
    );
    Some(Source::new(format!("<built-in>/{name}.mat"), text))
}
