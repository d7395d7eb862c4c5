//! The files that a prefab refers to. Each one read goes into a digest, and each one that is of no
//! use into a list.

use std::sync::Arc;

use super::Yaml;
use super::document::{self, Object};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Input, Location};
use crate::frontends::Omissions;
use crate::frontends::unity::project::{AssetKind, Project, meta_beside};

pub const MAX_ASSET_BYTES: u64 = 64 << 20;

/// What was asked for, or the reason why it must be done without.
pub type Usable<T> = std::result::Result<T, Diagnostic>;

pub struct Assets<'a> {
    pub files: &'a mut Files,
    pub project: Arc<Project>,
    pub trail: blake3::Hasher,
    pub omissions: Omissions,
}

impl Assets<'_> {
    /// `what` names the asset in the message for a missing one.
    pub fn locate(&mut self, kind: AssetKind, guid: &str, what: &str) -> Usable<Location> {
        let found = self.project.asset(self.files, kind, guid);
        self.trail.update(&[found.is_some().into()]);
        let location = found.ok_or_else(|| {
            Diagnostic::error(format!("{what} is missing: no .meta file has its GUID, {guid}"))
                .help("keep the prefab in its Unity project, with the .meta files and the packages")
        })?;
        self.files.exists(&meta_beside(&location));
        Ok(location)
    }

    pub fn input(&mut self, location: &Location, limit: u64) -> Result<Input> {
        let input = self.files.input(location.clone(), limit)?;
        self.trail.update(input.digest.as_bytes());
        Ok(input)
    }

    pub fn text(&mut self, location: &Location) -> Result<Arc<Source>> {
        Ok(Source::decode(location.to_string(), &self.input(location, MAX_ASSET_BYTES)?.bytes()?))
    }

    pub fn objects(&mut self, location: &Location) -> Result<Vec<Object>> {
        document::parse(&self.text(location)?)
    }

    /// The importer's settings in the `.meta` file beside an asset.
    pub fn importer(&mut self, asset: &Location, name: &str) -> Result<Arc<Yaml>> {
        let meta = self.input(&meta_beside(asset), MAX_ASSET_BYTES)?;
        self.files.recent(&meta.location, |_| {
            let source = Source::decode(meta.location.to_string(), &meta.bytes()?);
            Ok(Yaml::parse(&source, 0..source.text.len())?.get(name).clone().into())
        })
    }

    /// The first object in one of the project's settings files, if that is there and is text.
    pub fn settings(&mut self, file: &str) -> Yaml {
        let location = self.project.settings_file(file).filter(|it| self.files.exists(it));
        let objects = location.and_then(|location| self.objects(&location).ok());
        objects.and_then(|mut objects| objects.pop()).map(|it| it.fields).unwrap_or_default()
    }

    pub fn omit(&mut self, child: &str, reason: Diagnostic) {
        self.omissions.add(child, reason);
    }

    /// Leaves something out that flipbake does not do.
    pub fn ignore(&mut self, child: &str, what: impl Into<String>) {
        self.omit(child, Diagnostic::warning(what));
    }
}

/// The name that an importer's table gives one of its asset's objects.
pub fn imported_name(importer: &Yaml, id: i64) -> Option<&str> {
    imported_names(importer).find(|(known, _)| *known == id).map(|(_, name)| name)
}

pub fn imported_names(importer: &Yaml) -> impl Iterator<Item = (i64, &str)> {
    let old = importer.get("fileIDToRecycleName").entries.iter();
    let old = old.filter_map(|(id, name)| Some((id.parse().ok()?, &*name.text)));
    let new = importer.get("internalIDToNameTable").children().filter_map(|entry| {
        Some((entry.get("first").children().next()?.integer()?, &*entry.get("second").text))
    });
    old.chain(new)
}

/// The ID that Unity has given an imported object since 2019, from its class and its path.
pub fn hashed_id(class: &str, path: &str) -> i64 {
    xxhash_rust::xxh64::xxh64(format!("Type:{class}->{path}0").as_bytes(), 0).cast_signed()
}
