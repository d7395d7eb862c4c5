//! A shader or a ShaderMaterial as an effect. Its values and its project's are the recipe's defaults.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::modes::ShaderType;
use super::project::{self, Settings};
use super::resource::{Resource, Value, Variant, embedded_source};
use super::shader::Shader;
use super::uniform::Uniform;
use super::{texture, values};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::files::{Files, Location};
use crate::frontends::{Effect, Gap};
use crate::lang::UniformKind;
use crate::picture::ColorSpace;
use crate::recipe::{Content, Node, Table};

/// What stands before a uniform's name in a material, the latest spelling first.
const PREFIXES: [&str; 4] = ["shader_parameter/", "shader_uniform/", "shader_param/", "param/"];

/// A stored value, and the resource whose links it uses. A project's values have none.
type Stored<'a> = (&'a Variant, Option<&'a Resource>);

/// `written` is the value that names it.
pub fn load_shader(files: &mut Files, location: &Location, written: &Node) -> Result<Effect> {
    effect(files, location, None, written)
}

pub fn load_resource(files: &mut Files, location: &Location, written: &Node) -> Result<Effect> {
    let resource = Resource::open(files, location)?.expect("it is a .tres");
    match resource.class() {
        "Shader" | "VisualShader" => effect(files, location, None, written),
        "ShaderMaterial" => {
            let shader = resource.link(files, "shader")?;
            let shader = shader.ok_or_else(|| resource.error("this material has no shader"))?;
            effect(files, &shader, Some(&resource), written)
        }
        class => Err(resource.error(format!("this is a {class}, not a ShaderMaterial")).help(
            match class {
                "StandardMaterial3D" | "ORMMaterial3D" | "CanvasItemMaterial" => {
                    "choose Convert to ShaderMaterial in Godot's inspector, and save that"
                }
                _ if class.contains("Texture") => "give it to a Godot shader, under [params]",
                _ => "a Godot effect is a .gdshader, or a ShaderMaterial that is saved as a .tres",
            },
        )),
    }
}

fn effect(
    files: &mut Files,
    path: &Location,
    material: Option<&Resource>,
    written: &Node,
) -> Result<Effect> {
    let resource = Resource::open(files, path)?;
    let mut shader = files.shared(path, |files| read_shader(files, path, resource.as_ref()))?;
    let next_pass = material.and_then(|it| it.section().get("next_pass"));
    if let Some(next) = next_pass.filter(|it| !matches!(it.value, Value::Null)) {
        let warning = Diagnostic::warning("this material's next pass is not drawn");
        let advice = "save it as a .tres of its own, and add that as a layer";
        shader.warnings.push(warning.at(next.place.clone()).help(advice));
    }
    let project = Settings::of_project(files, &shader.location)?;
    let space = color_space(&project, shader.shader_type);
    let nodes = resource.map(|it| graph_nodes(files, &it)).transpose()?.unwrap_or_default();
    let (mut params, mut gaps) = (Table::new(), Vec::new());
    for uniform in shader.uniforms.iter().filter(|it| !it.shows_scene()) {
        let name = uniform.name();
        let stored = match project.get("shader_globals", name).filter(|_| uniform.is_global()) {
            Some(global) => Some((global.entry("value")?, None)),
            None => {
                material.and_then(|it| in_material(it, name)).or_else(|| in_graph(&nodes, name))
            }
        };
        let Some(stored) = stored else { continue };
        let value = match uniform.declared.kind {
            UniformKind::Texture(_) => picture(files, uniform, stored, &shader.location, &mut gaps),
            _ => values::written(stored.0, uniform, space, &empty(&stored.0.place, path)),
        };
        params.extend(value.map(|value| (name.to_owned(), value)));
    }
    let mut defaults = written.with(Content::Table(params)).under(&["params"]);
    let is_linear = space == ColorSpace::Linear;
    let space = Content::Text(if is_linear { "linear" } else { "gamma" }.into());
    let mut frame = written.with(space).under(&["color_space"]);
    if is_linear {
        // Godot then draws to floats, so a colour above 1 makes up for a low alpha.
        frame.insert("hdr", written.with(Content::Boolean(true)));
    }
    defaults.insert("frame", frame);
    Ok(Effect { gaps, ..Effect::new(Arc::new(shader), defaults) })
}

/// Each sampler of an array is a uniform of its own, such as `maps[2]`.
fn in_material<'a>(material: &'a Resource, uniform: &str) -> Option<Stored<'a>> {
    let (name, index) = uniform.trim_end_matches(']').split_once('[').unzip();
    let get = |prefix| material.section().get(&format!("{prefix}{}", name.unwrap_or(uniform)));
    let stored = PREFIXES.into_iter().find_map(get)?;
    let stored = match index {
        Some(index) => stored.list().ok()?.get(index.parse::<usize>().ok()?)?,
        None => stored,
    };
    (!matches!(stored.value, Value::Null)).then_some((stored, Some(material)))
}

fn in_graph<'a>(nodes: &'a BTreeMap<String, Resource>, uniform: &str) -> Option<Stored<'a>> {
    let node = nodes.get(uniform.split_once('_')?.1)?;
    let keys = ["texture", "cube_map", "texture_array"];
    Some((keys.into_iter().find_map(|key| node.section().get(key))?, Some(node)))
}

fn read_shader(files: &mut Files, path: &Location, resource: Option<&Resource>) -> Result<Shader> {
    let Some(resource) = resource else {
        let source = files.text(path)?;
        return Shader::read(files, path, source);
    };
    let code = resource.section().get("code").ok_or_else(|| {
        let error = resource.error(format!("this {} holds no code", resource.class()));
        error.help("in Godot, copy its generated code into a .gdshader")
    })?;
    Shader::read(files, resource.file(), embedded_source(code, format!("{path}'s code"))?)
}

/// Godot's 2D and its Compatibility renderer work on sRGB values as they are stored.
fn color_space(project: &Settings, of: ShaderType) -> ColorSpace {
    let setting = |key| project.get("rendering", key);
    let is_linear = match of {
        ShaderType::CanvasItem => {
            setting("viewport/hdr_2d").is_some_and(|it| it.number() == Ok(1.0))
        }
        ShaderType::Spatial => setting("renderer/rendering_method")
            .is_none_or(|it| it.text() != Ok("gl_compatibility")),
    };
    if is_linear { ColorSpace::Linear } else { ColorSpace::Gamma }
}

/// A VisualShader's nodes, by how the names of their own textures end: `frg_3` for `tex_frg_3`.
fn graph_nodes(files: &mut Files, graph: &Resource) -> Result<BTreeMap<String, Resource>> {
    let mut nodes = BTreeMap::new();
    for (key, link) in &graph.section().properties {
        let name = match key.split('/').collect::<Vec<_>>()[..] {
            ["nodes", "vertex", id, "node"] => format!("vtx_{id}"),
            ["nodes", "fragment", id, "node"] => format!("frg_{id}"),
            ["nodes", "light", id, "node"] => format!("lgt_{id}"),
            _ => continue,
        };
        if let Some(path) = graph.target(files, link)? {
            nodes.extend(Resource::open(files, &path)?.map(|node| (name, node)));
        }
    }
    Ok(nodes)
}

/// A texture's table. One that cannot be had is a gap, which the recipe may fill.
fn picture(
    files: &mut Files,
    uniform: &Uniform,
    (link, owner): Stored,
    shader: &Location,
    gaps: &mut Vec<Gap>,
) -> Option<Node> {
    let mut find = || {
        let path = match (owner, &link.value) {
            (None, Value::Text(path)) if !path.is_empty() => {
                Some(project::locate(files, shader, path, None)?)
            }
            (Some(owner), Value::Object(..)) => owner.target(files, link)?,
            (Some(owner), Value::Numbers(class, _)) if class.ends_with("Resource") => {
                owner.target(files, link)?
            }
            _ => None,
        };
        let path = path.map_or(Ok(None), |path| texture::source(files, &path))?;
        path.map(|path| texture::read(files, &path).and(Ok(path))).transpose()
    };
    match find() {
        Ok(path) => path.map(|path| {
            let name = path.path().file_name().unwrap_or_default().to_string_lossy();
            empty(&link.place, &path).with(Content::Text(name.into())).under(&["image"])
        }),
        Err(error) => {
            let name = uniform.name().to_owned();
            let advice = format!("to give it a picture: --set params.{name}=IMAGE");
            gaps.push(Gap {
                message: error.at(link.place.clone()).help(advice),
                texture: Some(name),
            });
            None
        }
    }
}

/// A table whose paths would start beside `file`.
fn empty(place: &Place, file: &Location) -> Node {
    Node::derived(Content::Table(Table::new()), place, &file.folder().into())
}
