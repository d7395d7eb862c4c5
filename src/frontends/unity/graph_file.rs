//! A `.shadergraph` in its project: the sub-graphs and include files that it names by GUID.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ShaderFile;
use super::asset::{Material, Reference, TextureSlot};
use super::graph::{Assets, Translation, translate};
use super::project::{AssetKind, Project, meta_beside};
use crate::diagnostic::{Result, Source};
use crate::files::{Files, Location};

/// What a translated graph has beside its ShaderLab.
pub struct GraphLinks {
    /// The Custom Function files, by what `#include` calls them.
    pub includes: BTreeMap<String, Location>,
    /// The pictures that texture properties start with.
    textures: Vec<(String, Reference)>,
    former_names: Vec<(String, String)>,
}

impl GraphLinks {
    /// Gives `material` the graph's pictures where it has no slot, and its values under today's names.
    pub fn complete(&self, material: &mut Material) {
        for (name, former) in &self.former_names {
            rename(&mut material.numbers, former, name);
            rename(&mut material.vectors, former, name);
            rename(&mut material.textures, former, name);
        }
        for (name, texture) in &self.textures {
            let slot =
                TextureSlot { texture: Some(texture.clone()), tiling: [1.0; 2], offset: [0.0; 2] };
            material.textures.entry(name.clone()).or_insert(slot);
        }
    }
}

fn rename<T>(values: &mut BTreeMap<String, T>, former: &str, name: &str) {
    if let Some(value) = values.remove(former) {
        values.entry(name.to_owned()).or_insert(value);
    }
}

pub fn load(files: &mut Files, location: &Location) -> Result<ShaderFile> {
    let (source, project) = (files.text(location)?, Project::around(files, location));
    let mut assets = ProjectAssets { files, project, includes: BTreeMap::new() };
    let Translation { shader, textures, former_names } = translate(&source, &mut assets)?;
    let mut shader = ShaderFile::new(location, shader)?;
    shader.graph = Some(GraphLinks { includes: assets.includes, textures, former_names });
    Ok(shader)
}

struct ProjectAssets<'a> {
    files: &'a mut Files,
    project: Option<Arc<Project>>,
    includes: BTreeMap<String, Location>,
}

impl ProjectAssets<'_> {
    fn read(&mut self, kind: AssetKind, guid: &str) -> Result<Option<(Location, Arc<Source>)>> {
        let found = self.project.as_ref().and_then(|it| it.asset(self.files, kind, guid));
        let Some(location) = found else { return Ok(None) };
        // The GUID in it is an input too.
        self.files.exists(&meta_beside(&location));
        Ok(Some((location.clone(), self.files.text(&location)?)))
    }
}

impl Assets for ProjectAssets<'_> {
    fn sub_graph(&mut self, guid: &str) -> Result<Option<Arc<Source>>> {
        Ok(self.read(AssetKind::SubGraph, guid)?.map(|(_, source)| source))
    }

    /// The path is made up, so that the text is the same wherever the project lies.
    fn function_file(&mut self, guid: &str) -> Result<Option<(String, Arc<Source>)>> {
        let Some((location, source)) = self.read(AssetKind::Include, guid)? else {
            return Ok(None);
        };
        let known = self.includes.iter().find(|(_, other)| **other == location);
        let new = || format!("functions/{}.hlsl", self.includes.len() + 1);
        let path = known.map_or_else(new, |(path, _)| path.clone());
        self.includes.insert(path.clone(), location);
        Ok(Some((path, source)))
    }
}
