//! Where `#include` leads, and the files that stand in for Godot's own stages.

use std::cell::RefCell;
use std::sync::Arc;

use super::project;
use crate::diagnostic::{Result, Source};
use crate::files::{Files, Location};
use crate::frontends::Trail;
use crate::lang::{self, Dialect, Unit};

const STAGES: &str = "include/godot";

/// What stands before any shader.
pub const COMMON: [&str; 2] = ["Common.gdshaderinc", "Library.hlsl"];
pub const NODE_TEXTURES: &str = "NodeTextures.gdshaderinc";

/// A unit, and the way to each of the user's files in it.
pub struct Reading<'a> {
    pub unit: Unit,
    search: Search<'a>,
}

struct Search<'a>(RefCell<(&'a mut Files, Trail)>);

impl<'a> Reading<'a> {
    /// `source` is at `location`, or embedded in the file there.
    pub fn new(files: &'a mut Files, location: &Location, source: &Arc<Source>) -> Self {
        Self { unit: Unit::default(), search: Search((files, Trail::new(location, source)).into()) }
    }

    pub fn append(&mut self, source: &Arc<Source>) -> Result<()> {
        self.append_in(Dialect::Godot, source)
    }

    pub fn append_ours(&mut self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| {
            let location = Location::Embedded(format!("{STAGES}/{name}"));
            let source = self.search.0.get_mut().0.text(&location)?;
            let is_hlsl = location.extension() == "hlsl";
            self.append_in(if is_hlsl { Dialect::Hlsl } else { Dialect::Godot }, &source)
        })
    }

    fn append_in(&mut self, dialect: Dialect, source: &Arc<Source>) -> Result<()> {
        self.unit.append_in(dialect, &source.place(0..source.text.len()), &self.search)
    }

    pub fn trail(self) -> Trail {
        self.search.0.into_inner().1
    }
}

impl lang::Includes for Search<'_> {
    fn resolve(&self, path: &str, from: &Arc<Source>) -> Result<Arc<Source>> {
        let (files, trail) = &mut *self.0.borrow_mut();
        let includer = trail.location_of(from).expect("our own files include none");
        let near = if path.contains("://") { None } else { trail.near(files, path, &includer) };
        let location = near.map_or_else(|| project::locate(files, &includer, path, None), Ok)?;
        Ok(trail.read(files, Some(location))?.expect("it was found"))
    }
}
