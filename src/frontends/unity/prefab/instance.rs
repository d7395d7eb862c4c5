//! Nested prefabs and variants, expanded into one list of objects with their overrides applied.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assets::Assets;
use super::document::Object;
use super::{Yaml, model};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Location;
use crate::frontends::unity::project::AssetKind;

pub const MAX_NESTING: usize = 32;
pub const MAX_OBJECTS: usize = 20_000;

pub struct Expander<'a, 'f> {
    assets: &'a mut Assets<'f>,
    /// The prefabs that are being expanded, outermost first.
    open: Vec<Location>,
    done: FxHashMap<Location, Arc<Vec<Object>>>,
}

pub fn expand(assets: &mut Assets, location: &Location) -> Result<Vec<Object>> {
    Expander { assets, open: Vec::new(), done: FxHashMap::default() }.prefab(location)
}

impl Expander<'_, '_> {
    fn prefab(&mut self, location: &Location) -> Result<Vec<Object>> {
        if location.extension() != "prefab" {
            return model::objects(self.assets, location);
        }
        if self.open.len() == MAX_NESTING || self.open.contains(&location.identity()) {
            let message =
                format!("{location} is nested in itself, or more than {MAX_NESTING} deep");
            return Err(Diagnostic::error(message));
        }
        self.open.push(location.identity());
        let (stripped, rest): (Vec<_>, Vec<_>) =
            self.assets.objects(location)?.into_iter().partition(|object| object.is_stripped);
        let (instances, mut objects): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|object| object.class.starts_with("Prefab"));
        // Older files give these IDs of their own, in place of the usual ones.
        let source_of = |object: &Object| {
            let instance = object.fields.get("m_PrefabInstance").local_id()?;
            let source = object.fields.get("m_CorrespondingSourceObject").int("fileID", 0);
            Some(((instance, source), object.id))
        };
        let known: FxHashMap<_, _> = stripped.iter().filter_map(source_of).collect();
        for instance in &instances {
            let id = |source: i64| {
                known
                    .get(&(instance.id, source))
                    .copied()
                    .unwrap_or((instance.id ^ source) & i64::MAX)
            };
            objects
                .extend(self.instance(instance, &id).map_err(|it| it.at(instance.place.clone()))?);
            if objects.len() > MAX_OBJECTS {
                break;
            }
        }
        if objects.len() > MAX_OBJECTS {
            let message = format!("{location} has more than {MAX_OBJECTS} objects and components");
            return Err(Diagnostic::error(message));
        }
        self.open.pop();
        Ok(objects)
    }

    /// `id` leads from an object's ID in the source to its ID here.
    fn instance(&mut self, instance: &Object, id: &dyn Fn(i64) -> i64) -> Result<Vec<Object>> {
        let modification = instance.fields.get("m_Modification");
        let changes = || modification.get("m_Modifications").children();
        let source = instance.fields.get("m_SourcePrefab").get("guid");
        if !source.is_present() {
            return Ok(Vec::new());
        }
        let location = match self.assets.locate(AssetKind::Prefab, &source.text, "a nested prefab")
        {
            Ok(location) => location,
            Err(missing) => {
                let name = changes().find(|change| change.get("propertyPath").text == "m_Name");
                self.assets.omit(name.map_or("?", |change| &change.get("value").text), missing);
                return Ok(Vec::new());
            }
        };
        if !self.done.contains_key(&location) {
            let objects = self.prefab(&location)?;
            self.done.insert(location.clone(), objects.into());
        }
        let removed =
            ["m_RemovedComponents", "m_RemovedGameObjects"].map(|key| modification.get(key));
        let removed: FxHashSet<_> =
            removed.iter().flat_map(|list| list.children()).map(|it| it.int("fileID", 0)).collect();
        let kept = self.done[&location].iter().filter(|object| !removed.contains(&object.id));
        let mut objects: Vec<_> = kept.cloned().collect();
        for object in &mut objects {
            object.id = id(object.id);
            renumber(&mut object.fields, id);
            if object.fields.get("m_Father").get("fileID").text == "0" {
                object.fields.set("m_Father", modification.get("m_TransformParent").clone());
            }
        }
        let indices: FxHashMap<_, _> = objects.iter().map(|object| object.id).zip(0..).collect();
        for change in changes() {
            // Unity keeps the overrides of objects that are long gone.
            let Some(&index) = indices.get(&id(change.get("target").int("fileID", 0))) else {
                continue;
            };
            let value = change.get("value").or(change.get("objectReference"));
            let object: &mut Object = &mut objects[index];
            object.fields.set(&change.get("propertyPath").text, value.clone());
        }
        Ok(objects)
    }
}

fn renumber(field: &mut Yaml, id: &dyn Fn(i64) -> i64) {
    match field.local_id() {
        Some(source) => field.set("fileID", Yaml::scalar(id(source))),
        None => field.entries.iter_mut().for_each(|(_, inner)| renumber(inner, id)),
    }
}
