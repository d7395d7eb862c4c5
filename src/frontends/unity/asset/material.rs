//! `.mat` files, in old and new layouts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::yaml::Node;
use crate::diagnostic::{Diagnostic, Place, Result, Source};

/// Values linger from shaders that the material had before, so the shader decides which count.
#[derive(Clone, Debug, Default)]
pub struct Material {
    pub shader: Option<Reference>,
    /// The material that this one is a variant of.
    pub parent: Option<Reference>,
    /// In place of the shader's.
    pub queue: Option<i32>,
    pub keywords: Vec<String>,
    pub numbers: BTreeMap<String, f64>,
    /// Colours and vectors.
    pub vectors: BTreeMap<String, [f32; 4]>,
    pub textures: BTreeMap<String, TextureSlot>,
}

/// An object in another asset.
#[derive(Clone, Debug)]
pub struct Reference {
    pub guid: String,
    pub file_id: i64,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct TextureSlot {
    pub texture: Option<Reference>,
    pub tiling: [f32; 2],
    pub offset: [f32; 2],
}

impl Reference {
    fn read(node: &Node, source: &Arc<Source>) -> Option<Self> {
        let file_id = node.get("fileID").integer().filter(|&id| id != 0)?;
        Some(Self { guid: node.get("guid").text.clone(), file_id, place: node.place(source) })
    }

    /// Whether the object is one that comes with Unity.
    pub fn is_built_in(&self) -> bool {
        is_built_in(&self.guid)
    }
}

pub fn is_built_in(guid: &str) -> bool {
    guid.starts_with("0000000000000000")
}

pub const MAX_MATERIAL_BYTES: usize = 256 << 10;

impl Material {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let (name, text) = (&source.name, &source.text);
        let Some(start) = text.find("\nMaterial:").map(|at| at + 1) else {
            return Err(Diagnostic::error(format!("{name} does not hold a Unity material")));
        };
        let end = text[start..].find("\n---").map_or(text.len(), |length| start + length);
        if end - start > MAX_MATERIAL_BYTES {
            let message = format!("a material may be at most {} KiB", MAX_MATERIAL_BYTES >> 10);
            return Err(source.place(start..start).error(message));
        }
        let document = Node::parse(source, start..end)?;
        let material = document.get("Material");
        let saved = |table| entries(material.get("m_SavedProperties").get(table));

        let keywords = ["m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords"]
            .map(|key| material.get(key))
            .into_iter()
            .flat_map(|list| list.children().chain([list]))
            .flat_map(|node| node.text.split_whitespace().filter(|word| *word != "~"));
        let numbers = saved("m_Floats").chain(saved("m_Ints"));
        let vector =
            |node: &Node| ["r", "g", "b", "a"].map(|key| node.get(key).number().unwrap_or(0.0));
        let pair =
            |node: &Node, unset| ["x", "y"].map(|key| node.get(key).number().unwrap_or(unset));
        let slot = |node: &Node| TextureSlot {
            texture: Reference::read(node.get("m_Texture"), source),
            tiling: pair(node.get("m_Scale"), 1.0),
            offset: pair(node.get("m_Offset"), 0.0),
        };
        Ok(Self {
            shader: Reference::read(material.get("m_Shader"), source),
            parent: Reference::read(material.get("m_Parent"), source),
            queue: material
                .get("m_CustomRenderQueue")
                .text
                .parse()
                .ok()
                .filter(|&queue| queue >= 0),
            keywords: keywords.map(str::to_owned).collect(),
            numbers: numbers
                .filter_map(|(name, node)| {
                    Some((
                        name,
                        node.integer()
                            .map(|whole| whole as f64)
                            .or(node.number().map(f64::from))?,
                    ))
                })
                .collect(),
            vectors: saved("m_Colors").map(|(name, node)| (name, vector(node))).collect(),
            textures: saved("m_TexEnvs").map(|(name, node)| (name, slot(node))).collect(),
        })
    }

    /// Fills in what a variant leaves to its parent.
    pub fn over(self, mut parent: Self) -> Self {
        parent.numbers.extend(self.numbers);
        parent.vectors.extend(self.vectors);
        parent.textures.extend(self.textures);
        Self { shader: parent.shader.or(self.shader), keywords: self.keywords, ..parent }
    }
}

/// A table's values by name: from `- name: value`, or from the older `first` and `second`.
fn entries(table: &Node) -> impl Iterator<Item = (String, &Node)> {
    table.children().filter_map(|entry| match entry.entries.as_slice() {
        [(name, value)] => Some((name.clone(), value)),
        [(_, first), (_, second)] => {
            Some((first.children().next().unwrap_or(first).text.clone(), second))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(body: &str) -> Material {
        let text = format!(
            "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &-7\nMonoBehaviour:\n  version: 5\n\
             --- !u!21 &2100000\nMaterial:\n  m_Shader: {{fileID: 4800000, guid: 00123e45,\n    type: 3}}\n{body}"
        );
        Material::parse(&Source::new("a.mat", text.replace('\n', "\r\n"))).unwrap()
    }

    #[test]
    fn old_and_new_layouts_give_the_same_material() {
        let new = parse(
            "  m_ValidKeywords:\n  - _A\n  m_InvalidKeywords: [_B]\n  m_SavedProperties:\n    m_TexEnvs:
    - _Tex:\n        m_Texture: {fileID: 2800000, guid: ab, type: 3}\n        m_Scale: {x: 2, y: 0.5}
    m_Ints:\n    - _N: 3\n    m_Floats: []\n    m_Colors:\n    - _C: {r: 0.5, g: 1, b: 0, a: 1}\n",
        );
        let old = parse(
            "  m_ShaderKeywords: _A _B\n  m_SavedProperties:\n    m_TexEnvs:\n      data:\n        first:
          name: _Tex\n        second:\n          m_Texture: {fileID: 2800000, guid: ab, type: 3}
          m_Scale: {x: 2, y: .5}\n    m_Floats:\n      data:\n        first:\n          name: _N
        second: 1\n      data:\n        first:\n          name: _N\n        second: 3\n    m_Colors:
    - first:\n        name: _C\n      second: {r: .5, g: 1, b: 0, a: 1}\n",
        );
        for material in [new, old] {
            let (shader, slot) = (material.shader.unwrap(), &material.textures["_Tex"]);
            assert_eq!((&*shader.guid, shader.place.line_and_column().0), ("00123e45", 8));
            assert_eq!(material.keywords, ["_A", "_B"]);
            assert_eq!(
                (material.numbers["_N"], material.vectors["_C"]),
                (3.0, [0.5, 1.0, 0.0, 1.0])
            );
            assert_eq!((slot.tiling, &*slot.texture.as_ref().unwrap().guid), ([2.0, 0.5], "ab"));
        }
    }

    #[test]
    fn a_broken_material_is_refused() {
        let error =
            |text: &str| Material::parse(&Source::new("a.mat", text)).unwrap_err().to_string();
        assert!(error("%YAML 1.1\nMaterial:\n  a: {b: [\n").contains("a.mat:"));
        assert!(error(&format!("\nMaterial: {}", "[".repeat(99))).contains("32 deep"));
    }
}
