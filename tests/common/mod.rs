//! What tests of the binary and tests of the modules share.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use serde_json::Value;
use tempfile::TempDir;

/// An unlit shader around `body`, the statements of `float4 frag(float2 uv)`.
///
/// `properties` goes in the Properties block, and `declarations` above the function.
pub fn shader_with(properties: &str, declarations: &str, body: &str) -> String {
    format!(
        r#"Shader "Test" {{
    Properties {{
        {properties}
    }}
    SubShader {{
        Blend SrcAlpha OneMinusSrcAlpha
        Pass {{
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"
            {declarations}
            float4 vert(float4 vertex : POSITION, float2 at : TEXCOORD0, out float2 uv : TEXCOORD0) : SV_POSITION {{
                uv = at;
                return UnityObjectToClipPos(vertex);
            }}
            float4 frag(float2 uv : TEXCOORD0) : SV_Target {{
                {body}
            }}
            ENDCG
        }}
    }}
}}
"#
    )
}

/// [`shader_with`] no properties.
pub fn shader(body: &str) -> String {
    shader_with("", "", body)
}

/// A temporary folder. Paths given to its methods are relative to it.
pub struct Project(TempDir);

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes a file, and makes the folders that lead to it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.read(path)).unwrap()
    }

    #[track_caller]
    pub fn png(&self, path: &str) -> RgbaImage {
        image::load_from_memory(&self.read(path)).unwrap().into_rgba8()
    }

    /// Every file under `folder`, hidden ones too, by its `/`-separated path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.file_type().unwrap().is_dir() {
                let inner = self.files(&format!("{folder}/{name}"));
                files.extend(inner.into_iter().map(|(at, bytes)| (format!("{name}/{at}"), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }
}

/// What a viewer shows at each step of a GIF, and for how many centiseconds.
pub fn play_gif(bytes: &[u8]) -> Vec<(Vec<[u8; 4]>, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut canvas = vec![[0; 4]; width * usize::from(decoder.height())];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.palette.is_none(), "a frame has a palette of its own");
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        let place = |at: usize| (top + at / across) * width + left + at % across;
        let pixels = frame.buffer.as_chunks::<4>().0;
        for (at, &pixel) in pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            canvas[place(at)] = pixel;
        }
        shown.push((canvas.clone(), frame.delay));
        if frame.dispose == gif::DisposalMethod::Background {
            (0..pixels.len()).for_each(|at| canvas[place(at)] = [0; 4]);
        }
    }
    shown
}

/// Settings that make the textures, the planet and the fluid of a recipe quick even in a debug build.
pub fn small_inputs(recipe: &str) -> Vec<String> {
    let own: toml::Table = recipe.parse().unwrap();
    let built_in = own.get("effect").and_then(toml::Value::as_str).and_then(|name| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/effects");
        fs::read_to_string(format!("{folder}/{name}/{name}.toml")).ok()?.parse().ok()
    });
    let mut textures = BTreeMap::new();
    let (mut planet, mut fluid) = (false, false);
    for table in built_in.iter().chain([&own]) {
        for (name, value) in
            table.get("params").and_then(toml::Value::as_table).into_iter().flatten()
        {
            let is_replaced =
                ["image", "gradient", "color"].iter().any(|key| value.get(key).is_some());
            if value.get("effect").is_some() || value.is_str() || is_replaced {
                textures.insert(name, value.get("effect").is_some());
            }
        }
        let mesh = table.get("scene").and_then(|scene| scene.get("mesh")?.as_str());
        planet = mesh.map_or(planet, |mesh| mesh == "planet");
        fluid |= table.contains_key("fluid");
    }
    let baked = textures.into_iter().filter(|(_, is_baked)| *is_baked);
    (baked.map(|(name, _)| format!("params.{name}.size=32")))
        .chain(planet.then(|| "planet.resolution=12".into()))
        .chain(fluid.then(|| "fluid={cells=16,steps=10,turbulence_size=0.8}".into()))
        .collect()
}
