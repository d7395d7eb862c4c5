//! Model files as Unity imports them: their meshes, and the prefab that each one makes.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::Yaml;
use super::assets::{Assets, Usable, hashed_id, imported_name, imported_names};
use super::document::Object;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::Location;
use crate::frontends::unity::asset;
use crate::frontends::unity::project::meta_beside;
use crate::mesh::{self, Hierarchy, MAX_FILE_BYTES, Mesh};

const ROOT: &str = "//RootNode";

struct Model {
    hierarchy: Arc<Hierarchy>,
    importer: Arc<Yaml>,
    scale: f32,
}

impl Model {
    fn load(assets: &mut Assets, location: &Location) -> Result<Usable<Self>> {
        if !["fbx", "obj"].contains(&&*location.extension()) {
            let message = format!("the model {} is neither FBX nor OBJ", location.stem());
            return Ok(Err(Diagnostic::error(message).help("export it as FBX")));
        }
        let file = assets.input(location, MAX_FILE_BYTES as u64)?;
        let hierarchy = assets.files.recent(&file.digest, |_| {
            let name = location.to_string();
            Hierarchy::load(&name, &file.bytes()?).map(Arc::new).map_err(|error| Diagnostic {
                message: format!("cannot load the model {name}: {}", error.message),
                ..error
            })
        })?;
        let importer = assets.importer(location, "ModelImporter")?;
        let settings = importer.get("meshes");
        let unit = if settings.flag("useFileScale", false) { hierarchy.unit_meters } else { 1.0 };
        let scale = settings.float("globalScale", 1.0) * unit;
        Ok(Ok(Self { hierarchy, importer, scale }))
    }
}

/// One mesh for each of its materials.
pub fn meshes(assets: &mut Assets, location: &Location, id: i64) -> Result<Usable<Vec<Mesh>>> {
    let Model { hierarchy, importer, scale } = match Model::load(assets, location)? {
        Ok(model) => model,
        Err(reason) => return Ok(Err(reason)),
    };
    let name = imported_name(&importer, id);
    let all: Vec<_> = hierarchy.objects.iter().filter(|it| !it.meshes.is_empty()).collect();
    let named = all.iter().find(|it| name == Some(&it.name) || hashed_id("Mesh", &it.name) == id);
    let Some(object) = named.or(all.first().filter(|_| all.len() == 1)) else {
        let message = format!("the model {} no longer has the mesh that it had", location.stem());
        return Ok(Err(Diagnostic::error(message).help("assign the mesh again in Unity")));
    };
    let imported = |(_, mesh): &(String, Mesh)| {
        let mut mesh = mesh.clone();
        mesh.positions.as_flattened_mut().iter_mut().for_each(|length| *length *= scale);
        if importer.get("meshes").flag("swapUVChannels", false) {
            std::mem::swap(&mut mesh.uv0, &mut mesh.uv1);
        }
        mesh
    };
    Ok(Ok(object.meshes.iter().map(imported).collect()))
}

/// The prefab that Unity makes of a model, with the IDs that overrides know its objects by.
pub fn objects(assets: &mut Assets, location: &Location) -> Result<Vec<Object>> {
    let model = match Model::load(assets, location)? {
        Ok(model) => model,
        Err(reason) => {
            assets.omit(&location.stem(), reason);
            return Ok(Vec::new());
        }
    };
    let meta = assets.text(&meta_beside(location))?;
    let mut prefab = Builder { model: &model, meta: &meta, objects: Vec::new() };
    let objects = &model.hierarchy.objects;
    // An only child takes the root's place.
    let is_merged = objects.iter().filter(|object| object.parent.is_none()).count() == 1
        && !model.importer.get("meshes").flag("preserveHierarchy", false);
    let empty = mesh::Object {
        name: String::new(),
        parent: None,
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        meshes: Vec::new(),
    };
    let top = if is_merged { &objects[0] } else { &empty };
    let root = prefab.add(top, &location.stem(), ROOT, format!("{ROOT}/root"), 0);
    let mut added: Vec<(i64, String)> = Vec::new();
    for object in objects {
        let (father, above) = object.parent.map_or(&root, |parent| &added[parent]);
        let name = &object.name;
        added.push(match object.parent {
            None if is_merged => root.clone(),
            _ => prefab.add(object, name, name, format!("{above}/{name}"), *father),
        });
    }
    Ok(prefab.objects)
}

struct Builder<'a> {
    model: &'a Model,
    meta: &'a Arc<Source>,
    objects: Vec<Object>,
}

impl Builder<'_> {
    /// `listed` is its name in the importer's table. Gives its transform's ID, and its path.
    fn add(
        &mut self,
        object: &mesh::Object,
        name: &str,
        listed: &str,
        path: String,
        father: i64,
    ) -> (i64, String) {
        let Model { importer, scale, .. } = self.model;
        // Older IDs count up from the class's number times 100,000.
        let id = |class: &str, number: i64| {
            let is_it = |(id, name): &(i64, &str)| *name == listed && id / 100_000 == number;
            imported_names(importer).find(is_it).map_or_else(
                || match class {
                    "GameObject" => hashed_id(class, &path),
                    _ => hashed_id(class, &format!("{path}/{class}")),
                },
                |(id, _)| id,
            )
        };
        let mut add = |class: &str, number: i64, values: Vec<(String, Yaml)>| {
            let mut fields = Yaml::default();
            fields.set("m_GameObject.fileID", Yaml::scalar(id("GameObject", 1)));
            values.into_iter().for_each(|(path, value)| fields.set(&path, value));
            let (id, place) = (id(class, number), self.meta.place(0..0));
            self.objects.push(Object {
                id,
                class: class.into(),
                fields,
                is_stripped: false,
                place,
            });
        };
        let field =
            |path: &str, value: &dyn ToString| (path.to_owned(), Yaml::scalar(value.to_string()));
        let vector = |name: &str, numbers: &[f32]| -> Vec<_> {
            let axes = "xyzw".chars().zip(numbers);
            axes.map(|(axis, number)| field(&format!("{name}.{axis}"), number)).collect()
        };
        add("GameObject", 1, vec![field("m_Name", &name)]);
        let transform = [
            vector("m_LocalPosition", &(object.position * scale).to_array()),
            vector("m_LocalRotation", &object.rotation.to_array()),
            vector("m_LocalScale", &object.scale.to_array()),
            vec![field("m_Father.fileID", &father)],
        ];
        add("Transform", 4, transform.concat());
        if !object.meshes.is_empty() {
            let guid = asset::guid(&self.meta.text).unwrap_or_default();
            let mesh = hashed_id("Mesh", &object.name);
            add("MeshFilter", 33, vec![field("m_Mesh.fileID", &mesh), field("m_Mesh.guid", &guid)]);
            let material = |(slot, (name, _)): (usize, &(String, Mesh))| {
                let mut remaps = importer.get("externalObjects").children();
                let remap = remaps.find(|remap| remap.get("first").get("name").text == *name);
                let reference =
                    remap.map_or_else(super::materials::plain, |it| it.get("second").clone());
                (format!("m_Materials.Array.data[{slot}]"), reference)
            };
            add("MeshRenderer", 23, object.meshes.iter().enumerate().map(material).collect());
        }
        (id("Transform", 4), path)
    }
}
