//! A Unity material as an effect: its shader, and its values as the defaults under the recipe.

use std::sync::Arc;

use super::asset::binary::text_of;
use super::asset::{Material, Reference, Stock, TextureImport, TextureSlot, color_space};
use super::project::{AssetKind, Project, meta_beside};
use super::{Property, PropertyKind, ShaderFile};
use crate::diagnostic::{Diagnostic, ErrorKind, Place, Result, Source};
use crate::files::{Files, Location};
use crate::frontends::{Effect, Gap};
use crate::picture::ColorSpace;
use crate::recipe::{Content, Node, Table};

pub const MAX_MATERIAL_PARENTS: usize = 16;

const STOCK_FOLDER: &str = "include/unity/shaders";

/// `written` is the value that names it.
pub fn load_shader(files: &mut Files, location: &Location, written: &Node) -> Result<Effect> {
    let shader = ShaderFile::load(files, location)?;
    with_values(files, location, shader, Material::default(), written.place.clone())
}

pub fn load_material(files: &mut Files, location: &Location) -> Result<Effect> {
    files.shared(location, |files| {
        let source = text_of(files, location)?;
        material_in(files, &source, location)
    })
}

/// The material whose text is `source`, in the project around `location`.
pub(super) fn material_in(
    files: &mut Files,
    source: &Arc<Source>,
    location: &Location,
) -> Result<Effect> {
    let project = Project::required_by(files, location)?;
    let mut material = with_parents(files, &project, Material::parse(source)?)?;
    let Some(reference) = material.shader.clone() else {
        return Err(Diagnostic::error(format!("{location} names no shader")));
    };
    let shader = shader(files, &project, &reference, &mut material)?;
    with_values(files, location, shader, material, reference.place)
}

/// `shader` with the values of `material`, which is at `location`. `place` answers for them.
fn with_values(
    files: &mut Files,
    location: &Location,
    shader: Arc<ShaderFile>,
    mut material: Material,
    place: Place,
) -> Result<Effect> {
    if let Some(graph) = &shader.graph {
        graph.complete(&mut material);
    }
    let project = Project::around(files, location);
    let mut values = Defaults { place, folder: location.folder().into(), gaps: Vec::new() };
    let mut params = Table::new();
    for property in &shader.shader.properties {
        let name = &property.name;
        let value = match property.kind {
            PropertyKind::Float | PropertyKind::Int | PropertyKind::Range(..) => {
                material.numbers.get(name).map(|&n| values.number(n))
            }
            PropertyKind::Color | PropertyKind::Vector => {
                material.vectors.get(name).map(|vector| values.numbers(vector))
            }
            PropertyKind::Texture(_) => material
                .textures
                .get(name)
                .map(|slot| values.texture(files, project.as_deref(), property, slot)),
        };
        params.extend(value.map(|value| (name.clone(), value)));
    }
    // Those that follow from a value are left to it, so that a recipe can change the value.
    let derived = shader.shader.keywords(&|name| material.numbers.get(name).map(|&n| n as f32));
    let keywords = material
        .keywords
        .iter()
        .filter(|word| !derived.contains(word) && shader.keywords(files).contains(word));
    let keywords = keywords.map(|keyword| values.node(Content::Text(keyword.clone()))).collect();

    let at = values.node(Content::Table(Table::new()));
    let mut defaults = project_defaults(files, location, &at, &mut values.gaps)?;
    let tables = [("params", Content::Table(params)), ("keywords", Content::List(keywords))];
    for (key, content) in tables {
        defaults.merge(&values.node(content).under(&[key]))?;
    }
    Ok(Effect { shader, defaults: Arc::new(defaults), gaps: values.gaps, template: None })
}

/// What the project around a shader or material sets, as a recipe for which `at` answers.
pub(super) fn project_defaults(
    files: &mut Files,
    file: &Location,
    at: &Node,
    gaps: &mut Vec<Gap>,
) -> Result<Node> {
    let project = Project::around(files, file);
    let settings = project.and_then(|project| project.settings_file("ProjectSettings.asset"));
    let settings = settings.filter(|it| files.exists(it)).map(|it| text_of(files, &it));
    let space = match &settings {
        Some(Err(error)) if error.kind == ErrorKind::Io => return Err(error.clone()),
        Some(Ok(settings)) => color_space(&settings.text),
        _ => None,
    };
    if settings.is_some() && space.is_none() {
        let message = Diagnostic::warning("the colour space is taken to be linear, since ProjectSettings.asset does not give it")
            .at(at.place.clone())
            .help("set `frame.color_space` to \"linear\" or \"gamma\", or Unity's Asset Serialization to Force Text");
        gaps.push(Gap { texture: None, message });
    }
    Ok(match space {
        None => at.with(Content::Table(Table::new())),
        Some(space) => {
            let name = if space == ColorSpace::Gamma { "gamma" } else { "linear" };
            at.with(Content::Text(name.into())).under(&["frame", "color_space"])
        }
    })
}

/// The settings in the `.meta` file beside an image.
pub fn import_settings(files: &mut Files, image: &Location) -> Result<Option<TextureImport>> {
    let Location::Disk(_) = image else { return Ok(None) };
    let meta = meta_beside(image);
    let parse = |files: &mut Files| TextureImport::parse(&files.text(&meta)?);
    if files.exists(&meta) { files.shared(&meta, parse) } else { Ok(None) }
}

fn with_parents(files: &mut Files, project: &Project, mut material: Material) -> Result<Material> {
    for _ in 0..=MAX_MATERIAL_PARENTS {
        let Some(parent) = &material.parent else { return Ok(material) };
        let location = required(files, project, AssetKind::Material, "parent", parent)?;
        material = material.over(Material::parse(&text_of(files, &location)?)?);
    }
    let message = format!("a material may have at most {MAX_MATERIAL_PARENTS} parents above it");
    Err(Diagnostic::error(message).at(material.parent.map(|parent| parent.place)))
}

fn shader(
    files: &mut Files,
    project: &Project,
    reference: &Reference,
    material: &mut Material,
) -> Result<Arc<ShaderFile>> {
    if let Some(Stock { file, numbers }) = Stock::find(reference) {
        material
            .numbers
            .extend(numbers.into_iter().map(|(name, value)| (name.to_owned(), value.into())));
        return ShaderFile::load(
            files,
            &Location::Embedded(format!("{STOCK_FOLDER}/{file}.shader")),
        );
    }
    if reference.is_built_in() {
        return Err(reference.place.error("this material uses one of Unity's own shaders, which flipbake lacks")
            .help("download Unity's built-in shaders, add this one to the project, and give it to the material")
            .help(format!("flipbake has {}", Stock::NAMES)));
    }
    let location = required(files, project, AssetKind::Shader, "shader", reference)?;
    files.text(&meta_beside(&location))?;
    ShaderFile::load(files, &location)
}

fn required(
    files: &mut Files,
    project: &Project,
    kind: AssetKind,
    what: &str,
    reference: &Reference,
) -> Result<Location> {
    if let Some(location) = project.asset(files, kind, &reference.guid) {
        return Ok(location);
    }
    project.check_fetched(files, kind)?;
    Err(reference
        .place
        .error(format!("cannot find this material's {what}: no .meta file has its GUID"))
        .help("keep the material in its Unity project, with the .meta files")
        .help("if it comes from a package, open the project in Unity once to install that"))
}

/// Makes the recipe's nodes for a material's values.
struct Defaults {
    place: Place,
    folder: Arc<Location>,
    gaps: Vec<Gap>,
}

impl Defaults {
    fn node(&self, content: Content) -> Node {
        Node::derived(content, &self.place, &self.folder)
    }

    fn number(&self, number: impl Into<f64>) -> Node {
        self.node(Content::Float(number.into()))
    }

    fn numbers(&self, numbers: &[f32]) -> Node {
        self.node(Content::List(numbers.iter().map(|&number| self.number(number)).collect()))
    }

    fn texture(
        &mut self,
        files: &mut Files,
        project: Option<&Project>,
        property: &Property,
        slot: &TextureSlot,
    ) -> Node {
        let mut table = Table::from([
            ("tiling".to_owned(), self.numbers(&slot.tiling)),
            ("offset".to_owned(), self.numbers(&slot.offset)),
        ]);
        if let Some(reference) = &slot.texture {
            match picture(files, project, reference) {
                Ok((key, location)) => {
                    table.insert(key.to_owned(), Node::naming(&location, &reference.place));
                }
                Err(message) => {
                    let property = property.name.clone();
                    let advice = format!("to give it a picture: --set params.{property}=IMAGE");
                    self.gaps.push(Gap {
                        message: message.at(reference.place.clone()).help(advice),
                        texture: Some(property),
                    });
                }
            }
        }
        self.node(Content::Table(table))
    }
}

/// The texture's key in a recipe, and the file for it.
fn picture(
    files: &mut Files,
    project: Option<&Project>,
    texture: &Reference,
) -> Result<(&'static str, Location)> {
    if Stock::is_default_particle(texture) {
        return Ok((
            "effect",
            Location::Embedded(format!("{STOCK_FOLDER}/DefaultParticle.shader")),
        ));
    }
    if texture.is_built_in() {
        return Err(Diagnostic::error("this is one of Unity's own textures, which flipbake lacks"));
    }
    let Some(location) = project.and_then(|it| it.asset(files, AssetKind::Texture, &texture.guid))
    else {
        project.map_or(Ok(()), |it| it.check_fetched(files, AssetKind::Texture))?;
        return Err(Diagnostic::warning(
            "no .meta file has this texture's GUID, so the shader's default is used, as in Unity",
        ));
    };
    match location.extension().as_str() {
        "rendertexture" => {
            Err(Diagnostic::error(format!("{location} is drawn while the game runs")))
        }
        "cubemap" | "asset" => Err(Diagnostic::error(format!(
            "{location} is in a format of Unity's own, not an image"
        ))),
        _ => Ok(("image", location)),
    }
}
