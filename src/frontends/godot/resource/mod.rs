//! Resources in `.tres` files, and the links between them.

mod parse;
mod variant;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use self::parse::{Section, embedded_source, sections};
pub use self::variant::{Value, Variant};
use super::project;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Files, Location};

/// As in Godot, `Fire.tres::Gradient_x1` names a resource within a file.
const WITHIN: &str = "::";

struct Document {
    location: Location,
    sections: Vec<Section>,
    /// The index of each section, by its tag and its id.
    by_id: BTreeMap<(String, String), usize>,
}

#[derive(Clone)]
pub struct Resource {
    document: Arc<Document>,
    index: usize,
}

impl Resource {
    /// `None` if `path` leads to some other kind of file, such as an image.
    pub fn open(files: &mut Files, path: &Location) -> Result<Option<Self>> {
        let name = path.path().file_name().unwrap_or_default().to_string_lossy();
        let (location, id) = match name.split_once(WITHIN) {
            Some((file, id)) => (path.folder().join(file), id),
            None => (path.clone(), ""),
        };
        match location.extension().as_str() {
            "tres" | "tscn" => {}
            "res" | "material" | "scn" => {
                return Err(Diagnostic::error(format!("{location} is in Godot's binary format"))
                    .help("save it as a .tres"));
            }
            _ => return Ok(None),
        }
        let document = files.shared(&location, |files| Document::read(files, &location))?;
        let index = document.find(if id.is_empty() { "resource" } else { "sub_resource" }, id);
        let missing = || match id {
            "" => Diagnostic::error(format!("{location} has no [resource] section")),
            _ => Diagnostic::error(format!("{location} has no resource `{id}`")),
        };
        Ok(Some(Self { index: index.ok_or_else(missing)?, document }))
    }

    pub fn section(&self) -> &Section {
        &self.document.sections[self.index]
    }

    pub fn file(&self) -> &Location {
        &self.document.location
    }

    pub fn class(&self) -> &str {
        let header =
            self.document.find("gd_resource", "").filter(|_| self.section().tag == "resource");
        let heading = &self.document.sections[header.unwrap_or(self.index)];
        heading.attributes.get("type").and_then(|class| class.text().ok()).unwrap_or("Resource")
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.section().place.error(message)
    }

    /// Where the resource that `link` names is. `None` for `null`.
    pub fn target(&self, files: &mut Files, link: &Variant) -> Result<Option<Location>> {
        let (class, id) = match &link.value {
            Value::Null => return Ok(None),
            Value::Object(class, id) if id.len() == 1 => (&**class, id[0].text()?.to_owned()),
            Value::Numbers(class, id) if id.len() == 1 => (&**class, id[0].to_string()),
            _ => ("", String::new()),
        };
        let tag = match class {
            "SubResource" => "sub_resource",
            "ExtResource" => "ext_resource",
            _ => return Err(link.place.error("expected SubResource(…) or ExtResource(…)")),
        };
        let missing = || link.place.error(format!("no [{tag}] has the id `{id}`"));
        let section = &self.document.sections[self.document.find(tag, &id).ok_or_else(missing)?];
        if class == "SubResource" {
            return Ok(Some(self.document.path_of(&id)));
        }
        let path = section.attributes.get("path");
        let path = path.ok_or_else(|| section.place.error("this has no `path`"))?;
        let uid = section.attributes.get("uid").map(Variant::text).transpose()?;
        let found = project::locate(files, self.file(), path.text()?, uid);
        found.map(Some).map_err(|error| error.at(path.place.clone()))
    }

    /// Where the resource at `key` is, if one is set.
    pub fn link(&self, files: &mut Files, key: &str) -> Result<Option<Location>> {
        self.section().get(key).map_or(Ok(None), |link| self.target(files, link))
    }

    /// The resource at `key`, which must be of `class`.
    pub fn part(&self, files: &mut Files, key: &str, class: &str) -> Result<Option<Self>> {
        let Some(path) = self.link(files, key)? else { return Ok(None) };
        let place = &self.section().properties[key].place;
        match Self::open(files, &path).map_err(|error| error.at(place.clone()))? {
            Some(part) if part.class() == class => Ok(Some(part)),
            Some(part) => Err(place.error(format!("expected a {class}, not a {}", part.class()))),
            None => Err(place.error(format!("expected a {class}, not {path}"))),
        }
    }
}

impl Document {
    fn read(files: &mut Files, location: &Location) -> Result<Arc<Self>> {
        let sections = sections(&files.text(location)?)?;
        let key = |section: &Section| (section.tag.clone(), id_of(section));
        let by_id = sections.iter().map(key).zip(0..).collect();
        Ok(Arc::new(Self { location: location.clone(), sections, by_id }))
    }

    fn find(&self, tag: &str, id: &str) -> Option<usize> {
        self.by_id.get(&(tag.to_owned(), id.to_owned())).copied()
    }

    fn path_of(&self, id: &str) -> Location {
        let name = self.location.path().file_name().unwrap_or_default().to_string_lossy();
        match id {
            "" => self.location.clone(),
            _ => self.location.folder().join(&format!("{name}{WITHIN}{id}")),
        }
    }
}

/// Older files number their resources.
fn id_of(section: &Section) -> String {
    let id = section.attributes.get("id");
    id.map(|id| id.text().unwrap_or(id.place.text()).to_owned()).unwrap_or_default()
}

/// A file leaves out each property that has its default.
impl Section {
    pub fn get(&self, key: &str) -> Option<&Variant> {
        self.properties.get(key)
    }

    pub fn float(&self, key: &str, default: f32) -> Result<f32> {
        self.get(key).map_or(Ok(default), |value| Ok(value.number()? as f32))
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool> {
        Ok(self.float(key, default.into())? != 0.0)
    }

    pub fn vector<const N: usize>(&self, key: &str, default: [f32; N]) -> Result<[f32; N]> {
        self.get(key).map_or(Ok(default), Variant::vector)
    }

    pub fn count(&self, key: &str, default: u32, limits: RangeInclusive<u32>) -> Result<u32> {
        let Some(value) = self.get(key) else { return Ok(default) };
        let (count, (least, most)) = (value.number()?, limits.into_inner());
        let outside = || value.place.error(format!("`{key}` must be from {least} to {most}"));
        (f64::from(least)..=most.into())
            .contains(&count)
            .then_some(count as u32)
            .ok_or_else(outside)
    }

    /// An enumeration is stored as an index among its `choices`.
    pub fn choice<T: Copy>(&self, key: &str, default: u32, choices: &[T]) -> Result<T> {
        Ok(choices[self.count(key, default, 0..=choices.len() as u32 - 1)? as usize])
    }
}
