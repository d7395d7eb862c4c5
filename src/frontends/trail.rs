//! The text that one compilation read, and how it came to each file.

use std::sync::Arc;

use super::Reflection;
use crate::diagnostic::{Result, Source};
use crate::files::{Files, Location, text_digest};
use crate::ir::Program;
use crate::ir::analysis::normal_maps;

/// Where `#include "Flipbake/Noise.hlsl"` leads when there is no such file beside the shader.
const LIBRARY: &str = "include";

#[derive(Clone)]
pub struct Trail {
    /// The shader's own comes first.
    pub sources: Vec<(Location, Arc<Source>)>,
    /// Of each text, and of where each request led.
    hasher: blake3::Hasher,
}

impl Trail {
    pub fn new(location: &Location, source: &Arc<Source>) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(text_digest(source.text.as_bytes()).as_bytes());
        Self { sources: vec![(location.clone(), source.clone())], hasher }
    }

    pub fn location_of(&self, source: &Source) -> Option<Location> {
        let known = self.sources.iter().find(|(_, known)| known.name == source.name);
        known.map(|(location, _)| location.clone())
    }

    /// Looks beside the file that includes `path`, then beside the shader, then in our library.
    pub fn near(&self, files: &mut Files, path: &str, includer: &Location) -> Option<Location> {
        let folders =
            [includer.folder(), self.sources[0].0.folder(), Location::Embedded(LIBRARY.into())];
        folders.iter().map(|folder| folder.join(path)).find(|it| files.exists(it))
    }

    /// One file is one source by any path, so that `#pragma once` knows it again.
    pub fn read(
        &mut self,
        files: &mut Files,
        location: Option<Location>,
    ) -> Result<Option<Arc<Source>>> {
        self.hasher.update(&[location.is_some().into()]);
        let Some(location) = location else { return Ok(None) };
        let is_it = |known: &Location| {
            *known == location
                || known.stem().eq_ignore_ascii_case(&location.stem())
                    && known.identity() == location.identity()
        };
        let index = self.sources.iter().position(|(known, _)| is_it(known));
        self.hasher.update(&(index.unwrap_or(self.sources.len()) as u64).to_le_bytes());
        if let Some(index) = index {
            return Ok(Some(self.sources[index].1.clone()));
        }
        let source = files.text(&location)?;
        self.hasher.update(text_digest(source.text.as_bytes()).as_bytes());
        self.sources.push((location, source.clone()));
        Ok(Some(source))
    }

    /// As much as the text and the `programs` that were made from it can tell.
    pub fn reflection<'a>(self, programs: impl IntoIterator<Item = &'a Program>) -> Reflection {
        let mut reflection = Reflection {
            digest: self.hasher.finalize(),
            sources: self.sources.into_iter().map(|(_, source)| source).collect(),
            ..Reflection::default()
        };
        for program in programs {
            reflection.uniforms_read.extend(program.uniforms().map(|it| it.name.clone()));
            reflection.used.extend(program.textures().map(str::to_owned));
            reflection.normal_maps.extend(normal_maps(program).into_iter().map(str::to_owned));
        }
        reflection.used.extend(reflection.uniforms_read.iter().cloned());
        reflection
    }
}
