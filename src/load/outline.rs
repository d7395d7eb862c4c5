//! What a job is made of, for an editor to list: its materials, and a prefab's children.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::Library;
use super::material::MaterialSource;
use crate::frontends::Child;
use crate::ir::analysis::live_uniforms;
use crate::recipe::Recipe;
use crate::scene::{Map, Parameter};

pub struct MaterialOutline<'a> {
    /// With this material's parameters and keywords.
    pub recipe: &'a Recipe,
    pub(super) source: &'a MaterialSource,
    pub(super) library: &'a Library,
}

#[derive(Serialize)]
pub struct ChildOutline<'a> {
    #[serde(flatten)]
    pub(super) child: &'a Child,
    /// Among the job's material outlines.
    pub(super) materials: BTreeSet<usize>,
    /// When its first particle may be born and when its last is gone, in seconds. A loop has no end.
    pub(super) span: Option<(f64, Option<f64>)>,
}

impl MaterialOutline<'_> {
    pub fn parameters(&self) -> &[Parameter] {
        self.source.shader.parameters()
    }

    /// Its key among the library's textures.
    pub fn texture_digest(&self, name: &str) -> Option<blake3::Hash> {
        self.source.texture(name)?.picture_digest()
    }

    /// Those whose fourth component reaches the picture. Call it on a worker thread.
    pub fn uniforms_with_alpha(&self) -> BTreeSet<String> {
        let mut files = self.library.files.clone();
        let compiled = self.source.shader.compile(&mut files, self.recipe, Map::Color);
        let passes = compiled.map(|it| it.passes).unwrap_or_default();
        // The entry holds the passes, so that no others take their addresses.
        let code: Vec<_> = passes.iter().map(|pass| Arc::as_ptr(&pass.shader).addr()).collect();
        let (names, _) = files.recent(&code, |_| {
            let live = live_uniforms(&passes).unwrap_or_default().into_iter();
            (live.filter(|it| it.component == 3).map(|it| it.name).collect(), passes.clone())
        });
        names
    }
}
