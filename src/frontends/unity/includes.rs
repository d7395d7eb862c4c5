//! Finds what `#include` names: the user's own file, or else our stand-in for Unity's.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::Dir;

use super::Shader;
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::files::INCLUDES;
use crate::lang;

/// The user's files.
pub trait UserFiles {
    /// The file that `#include "path"` names in `from`, if there is one.
    fn include(&self, path: &str, from: &Arc<Source>) -> Result<Option<Arc<Source>>>;

    /// The shader with this name in Unity's menu, for `UsePass`.
    fn shader(&self, name: &str) -> Result<Option<Arc<Source>>>;
}

const PREFIX: &str = "<unity>/";

/// By their paths below the folder, such as `urp/Core.hlsl`.
static STAND_INS: LazyLock<BTreeMap<String, Arc<Source>>> = LazyLock::new(|| {
    let folders = INCLUDES.get_dir("unity").into_iter().flat_map(Dir::dirs);
    let files = folders.flat_map(Dir::files);
    files
        .map(|file| {
            let path = file.path().to_string_lossy()["unity/".len()..].replace('\\', "/");
            (path.clone(), Source::decode(format!("{PREFIX}{path}"), file.contents()))
        })
        .collect()
});

/// Each stand-in, and the names of the files that it stands in for.
const BUILT_IN_PIPELINE: &[(&str, &str)] = &[
    ("builtin/Prelude.hlsl", "HLSLSupport UnityShaderVariables UnityShaderUtilities"),
    ("builtin/Prelude.hlsl", "UnityInstancing UnityStandardConfig"),
    ("builtin/UnityCG.hlsl", "UnityCG"),
    ("builtin/LightingCommon.hlsl", "UnityLightingCommon"),
    ("builtin/Lighting.hlsl", "Lighting"),
    ("builtin/AutoLight.hlsl", "AutoLight UnityShadowLibrary"),
    ("builtin/StandardUtils.hlsl", "UnityStandardUtils"),
    ("builtin/Brdf.hlsl", "UnityStandardBRDF UnityDeprecated"),
    ("builtin/GlobalIllumination.hlsl", "UnityGlobalIllumination UnityImageBasedLighting"),
    ("builtin/Standard.hlsl", "UnityPBSLighting UnityGBuffer"),
    ("builtin/StandardInput.hlsl", "UnityStandardInput"),
    ("builtin/StandardPass.hlsl", "UnityStandardCore UnityStandardCoreForward"),
    ("builtin/StandardParticles.hlsl", "UnityStandardParticles"),
    ("builtin/Prelude.hlsl", "UnityStandardParticleInstancing"),
    ("builtin/CustomRenderTexture.hlsl", "UnityCustomRenderTexture"),
    ("builtin/UI.hlsl", "UnityUI"),
    ("builtin/Sprites.hlsl", "UnitySprites"),
    ("builtin/UnityCG.hlsl", "Tessellation UnityMetaPass"),
];

const UNIVERSAL_PIPELINE: &[(&str, &str)] = &[
    ("urp/Core.hlsl", "Core Common Input UnityInput SpaceTransforms ShaderVariablesFunctions"),
    ("urp/Core.hlsl", "Macros Packing UnityInstancing TextureStack TextureXR DOTS"),
    ("urp/Core.hlsl", "GlobalSamplers DebugMipmapStreamingMacros RenderingLayers LODCrossFade"),
    ("urp/Core.hlsl", "FoveatedRendering FoveatedRenderingKeywords ProbeVolumeVariants Fog"),
    ("urp/Core.hlsl", "DBuffer Debugging3D Debugging2D MetaInput Version ParallaxMapping"),
    ("urp/Core.hlsl", "ParticlesInstancing"),
    ("urp/Color.hlsl", "Color"),
    ("urp/Random.hlsl", "Random Hashes"),
    ("urp/Filtering.hlsl", "Filtering"),
    ("urp/TextureStructs.hlsl", "Texture"),
    ("urp/ShaderPass.hlsl", "ShaderPass"),
    ("urp/Lights.hlsl", "Shadows RealtimeLights GlobalIllumination EntityLighting"),
    ("urp/Lights.hlsl", "ImageBasedLighting AmbientOcclusion LightCookie"),
    ("urp/Material.hlsl", "CommonMaterial SurfaceData BSDF BRDF"),
    ("urp/Lighting.hlsl", "Lighting Unlit"),
    ("urp/SurfaceInput.hlsl", "SurfaceInput"),
    ("urp/SceneTextures.hlsl", "DeclareDepthTexture DeclareOpaqueTexture DeclareNormalsTexture"),
    ("urp/GraphFunctions.hlsl", "ShaderGraphFunctions Functions"),
    ("urp/LitInput.hlsl", "LitInput SimpleLitInput UnlitInput"),
    ("urp/LitPass.hlsl", "LitForwardPass SimpleLitForwardPass UnlitForwardPass"),
    ("urp/Blit.hlsl", "Blit"),
    (
        "urp/Sprites.hlsl",
        "Core2D SurfaceData2D InputData2D LightingUtility CombinedShapeLightShared",
    ),
    ("urp/Sprites.hlsl", "ShapeLightShared ShapeLightVariables"),
    ("urp/SpritePass.hlsl", "2DCommon Lit2DCommon"),
    ("urp/GraphVaryings.hlsl", "Varyings"),
    ("urp/GraphUnlit.hlsl", "UnlitPass"),
    ("urp/GraphLit.hlsl", "PBRForwardPass"),
    ("urp/GraphSprite.hlsl", "SpriteUnlitPass SpriteForwardPass"),
];

pub struct Includes<'a>(pub &'a dyn UserFiles);

impl lang::Includes for Includes<'_> {
    fn resolve(&self, path: &str, from: &Arc<Source>) -> Result<Arc<Source>> {
        if is_stand_in(from)
            && let Some(sibling) = STAND_INS.get(path)
        {
            return Ok(sibling.clone());
        }
        let found = self.0.include(path, from)?.or_else(|| stand_in_for(path).cloned());
        found.ok_or_else(|| missing(path))
    }
}

/// Our file for one of Unity's, by its path in an `#include`.
pub fn stand_in_for(path: &str) -> Option<&'static Arc<Source>> {
    let (_, stem, _) = split(path);
    let has_stem = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(stem));
    let entry = table(path).iter().find(|(_, names)| has_stem(names));
    STAND_INS.get(entry.map_or(path, |(stand_in, _)| stand_in))
}

/// The path and the text of each of our files in `folder`.
pub fn stand_ins_under(folder: &str) -> impl Iterator<Item = (String, String)> {
    let inside = STAND_INS.iter().filter(move |(path, _)| path.starts_with(folder));
    inside.map(|(path, source)| (path.clone(), source.text.clone()))
}

/// Our shader for one of Unity's, by its name in the menu.
pub fn stock_shader(name: &str) -> Option<Arc<Source>> {
    let legacy = format!("Legacy Shaders/{name}");
    let is_named = |source| Shader::name_of(source).is_some_and(|own| own == name || own == legacy);
    STAND_INS.values().find(|source| is_named(source)).cloned()
}

/// The folder, the stem and the extension.
fn split(path: &str) -> (&str, &str, &str) {
    let (folder, file) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    (folder, stem, extension)
}

fn table(path: &str) -> &'static [(&'static str, &'static str)] {
    let (folder, _, extension) = split(path);
    let packages =
        ["pipelines.core", "pipelines.universal", "pipelines.lightweight", "shadergraph"];
    if packages.iter().any(|package| folder.contains(package)) {
        UNIVERSAL_PIPELINE
    } else if extension.eq_ignore_ascii_case("cginc") {
        BUILT_IN_PIPELINE
    } else {
        &[]
    }
}

fn missing(path: &str) -> Diagnostic {
    let (folder, stem, extension) = split(path);
    let known = table(path).iter().flat_map(|(_, names)| names.split(' '));
    let is_unitys = ["Unity", "Terrain", "SpeedTree"].iter().any(|start| stem.starts_with(start));
    if folder.starts_with("Packages/com.unity.") || (folder.is_empty() && is_unitys) {
        let file = format!("{stem}.{extension}");
        return Diagnostic::error(format!("flipbake has no stand-in for Unity's `{file}`"))
            .suggest(&file, known.map(|name| format!("{name}.{extension}")))
            .help(
                "copy it from Unity into the shader's folder and include that, or do without it",
            );
    }
    Diagnostic::error(format!("cannot find the include file `{path}`"))
        .help("paths start at the including file's folder, or at the Unity project's")
}

pub fn is_stand_in(source: &Source) -> bool {
    source.name.starts_with(PREFIX)
}

/// Code of our own making, which may include stand-ins by their paths.
pub fn generated(name: &str, code: String) -> Place {
    let length = code.len();
    Source::new(format!("{PREFIX}{name}"), code).place(0..length)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::frontends::unity::Variant;
    use crate::tests::shaderlab::Others;

    /// A call of each overload of `name`, on variables of its parameters' types.
    fn calls(unit: &lang::Unit, name: &str) -> String {
        let call = |function: lang::Signature| {
            let (mut variables, mut arguments) = (String::new(), Vec::new());
            for (index, parameter) in function.parameters.iter().enumerate() {
                let kind = &parameter.type_name;
                if kind.starts_with("Texture") || kind.to_lowercase().starts_with("sampler") {
                    arguments.push(format!("any{kind}"));
                } else if parameter.name == "frame" && kind == "float4" {
                    // A signature leaves out an array's length.
                    arguments.push("(float4[3])0".to_owned());
                } else {
                    variables += &format!("{kind} a{index} = ({kind})0; ");
                    if let Some(shape) = kind.strip_prefix("UnityTexture") {
                        variables += &format!("a{index}.tex = anyTexture{shape}; ");
                        variables += &format!("a{index}.samplerstate = anySamplerState; ");
                    }
                    arguments.push(format!("a{index}"));
                }
            }
            format!("{{ {variables}{name}({}); }}\n", arguments.join(", "))
        };
        unit.signatures(name).into_iter().map(call).collect()
    }

    /// The compiler checks only the functions that a shader calls, so this calls them all.
    #[test]
    fn every_function_of_every_stand_in_compiles() {
        let includes = Includes(&Others(Vec::new()));
        let files: BTreeSet<_> =
            BUILT_IN_PIPELINE.iter().chain(UNIVERSAL_PIPELINE).map(|entry| entry.0).collect();
        // Stages that need the shader's own structs are tested with those.
        let needs_structs = |file: &str| {
            file.contains("SpritePass") || STAND_INS[file].text.contains("PackedVaryings")
        };
        for file in files.into_iter().filter(|file| !needs_structs(file)) {
            let first = if file.starts_with("urp") { "urp/LitInput" } else { "builtin/Prelude" };
            let mut unit = lang::Unit::default();
            let code = format!("#include \"{first}.hlsl\"\n#include \"{file}\"\n");
            unit.append(&generated("test", code), &includes).unwrap();
            let texts = STAND_INS.values().map(|source| &source.text);
            let words =
                texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let names: BTreeSet<_> = words.collect();
            let body: String = names.iter().map(|name| calls(&unit, name)).collect();
            assert!(body.contains("Object"), "{file}");
            let code = format!(
                "Texture2D anyTexture2D; TextureCube anyTextureCube; sampler2D anysampler2D;
                SamplerState anySamplerState; Texture2DArray anyTexture2DArray; Texture3D anyTexture3D;
                float4 vertex() : SV_POSITION {{ return 0; }}
                float4 fragment() : SV_Target {{ {body} return 0; }}"
            );
            unit.append(&generated("test", code), &includes).unwrap();
            unit.compile("vertex", "fragment").unwrap();
        }
    }

    #[test]
    fn every_stock_shader_compiles_with_each_of_its_keywords() {
        for (_, source) in STAND_INS.iter().filter(|(path, _)| path.starts_with("shaders/")) {
            let shader = Shader::parse(source).unwrap();
            for keyword in
                shader.declared_keywords(&Others(Vec::new())).into_iter().chain([String::new()])
            {
                let variant = Variant { keywords: vec![keyword], ..Variant::default() };
                shader.compile(&variant, &Others(Vec::new())).unwrap();
            }
        }
    }
}
