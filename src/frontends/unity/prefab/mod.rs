//! Prefabs: particle systems, and mesh, sprite, trail and line renderers.
//!
//! | Stage | Files | Gives |
//! |---|---|---|
//! | Read | `document`, `fields` | objects, and their values in any version's layout |
//! | Expand | `instance`, `property_path`, `model` | one list of objects, with nested prefabs and overrides resolved |
//! | Arrange | `hierarchy`, `overrides`, `animation` | children with placements, as the recipe changes them |
//! | Translate | `parts`, `systems`, `lines`, `outline` | an [`Assembly`] |
//!
//! What cannot be drawn is left out and listed. Only a file that cannot be read is an error.

mod animation;
mod assets;
mod document;
mod fields;
mod hierarchy;
mod instance;
mod lines;
mod materials;
mod mesh_asset;
mod meshes;
mod model;
mod modules;
mod outline;
mod overrides;
mod parts;
mod property_path;
mod renderer;
mod shape;
mod sprite;
mod systems;

use std::sync::Arc;

use self::assets::Assets;
use self::hierarchy::Hierarchy;
use super::asset::yaml::{MAX_DEPTH, Node as Yaml};
use super::material::project_defaults;
use super::project::Project;
use crate::diagnostic::Result;
use crate::files::{Files, Location};
use crate::frontends::{Assembly, Effect, Omissions, Template};
use crate::recipe::{Node, Recipe};

struct Prefab {
    location: Location,
}

/// `written` is the value that names it.
pub fn load(files: &mut Files, location: &Location, written: &Node) -> Result<Effect> {
    // Each material reports the same gaps.
    let defaults = project_defaults(files, location, written, &mut Vec::new())?;
    let prefab = Arc::new(Prefab { location: location.clone() });
    Ok(Effect { template: Some(prefab), ..Effect::without_shader(defaults) })
}

impl Template for Prefab {
    fn assemble(&self, files: &mut Files, recipe: &Recipe) -> Result<Assembly> {
        let location = &self.location;
        files.input(location.clone(), assets::MAX_ASSET_BYTES)?;
        let project = Project::required_by(files, location)?;
        let (trail, omissions) = (blake3::Hasher::new(), Omissions::default());
        let mut assets = Assets { files, project, trail, omissions };
        let mut hierarchy = Hierarchy::new(instance::expand(&mut assets, location)?)?;
        let animation = animation::attach(&mut assets, &mut hierarchy)?;
        overrides::apply(&mut hierarchy, recipe)?;
        let (particles, parts) = parts::translate(&mut assets, &hierarchy, location, recipe)?;
        let digest = assets.trail.finalize();
        let children = outline::children(&hierarchy);
        Ok(Assembly { particles, parts, children, animation, omissions: assets.omissions, digest })
    }
}
