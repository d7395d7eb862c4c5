//! Hands what `effect` names to its front end, and follows `extends`.

use std::sync::Arc;

use super::{builtin, builtins, layers};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::files::{Files, Location};
use crate::frontends::{Effect, frames, glsl, godot, unity};
use crate::recipe::{Content, Expansion, Node, Recipe, Table};

pub const MAX_EXTENDS_DEPTH: usize = 32;

const EXTENSIONS: &str =
    ".shader, .shadergraph, .mat, .prefab, .glsl, .frag, .json, .gdshader or .tres";

type FrontEnd = fn(&mut Files, &Location, &Node) -> Result<Effect>;

/// By a file's extension, in lower case.
fn front_end(extension: &str) -> Option<FrontEnd> {
    Some(match extension {
        "shader" => |files, location, written| {
            let shader = unity::load_shader(files, location, written);
            shader.or_else(|error| godot::refuse_old_file(files, location).and(Err(error)))
        },
        "shadergraph" => unity::load_shader,
        "gdshader" => godot::load_shader,
        "tres" => godot::load_resource,
        "glsl" | "frag" => glsl::load_file,
        "mat" => |files, location, _| unity::load_material(files, location),
        "prefab" => unity::prefab::load,
        "shadersubgraph" => |_, location, _| {
            Err(Diagnostic::error(format!("{location} is a sub-graph, which draws nothing alone"))
                .help("bake a .shadergraph that uses it"))
        },
        _ => return None,
    })
}

/// What a recipe's `effect` says. A `[fluid]` that has none is drawn by the built-in of that name.
pub fn named<'a>(get: impl Fn(&str) -> Option<&'a Node>) -> Option<Node> {
    get("effect").cloned().or_else(|| Some(get("fluid")?.with(Content::Text("fluid".into()))))
}

/// Whether a front end reads files with this extension, frames apart.
pub fn is_effect(extension: &str) -> bool {
    front_end(extension).is_some()
}

/// `over` is what will be laid over its defaults, earliest first. Those of frames depend on it.
pub fn load(files: &mut Files, written: &Node, over: &[&Node]) -> Result<Effect> {
    load_within(files, written, over, &[])
}

/// `open` are the values that named the recipes on the way here.
fn load_within(
    files: &mut Files,
    written: &Node,
    over: &[&Node],
    open: &[&Node],
) -> Result<Effect> {
    let name: String = written.read()?;
    let found = match builtin(&name) {
        Some(builtin) => recipe_file(files, &builtin.location())
            .and_then(|recipe| from_recipe(files, &recipe, over, open)),
        None if name.to_lowercase().ends_with(".toml") => {
            from_recipe_file(files, written, over, open)
        }
        None => from_file(files, written, &name, over),
    };
    found.map_err(|error| error.at(written.place.clone()))
}

/// The recipe's own effect, with the recipe over that one's defaults.
fn from_recipe(files: &mut Files, recipe: &Node, over: &[&Node], open: &[&Node]) -> Result<Effect> {
    let effect = match (&named(|key| recipe.get(key)), recipe.get("layers")) {
        (Some(written), _) => load_within(files, written, &[&[recipe], over].concat(), open)?,
        (None, Some(_)) => layers::nothing(recipe),
        (None, None) => return Err(recipe.error("this recipe names no `effect` and has no layers")),
    };
    let mut defaults = Node::clone(&effect.defaults);
    defaults.merge(recipe)?;
    Ok(Effect { defaults: defaults.into(), ..effect })
}

fn from_recipe_file(
    files: &mut Files,
    written: &Node,
    over: &[&Node],
    open: &[&Node],
) -> Result<Effect> {
    if open.contains(&written) || open.len() == MAX_EXTENDS_DEPTH {
        return Err(includes_itself(written));
    }
    let chain = extends_chain(files, &written.file_name()?.location.direct())?;
    let mut recipe = written.with(Content::Table(Table::new()));
    chain.iter().try_for_each(|file| recipe.merge(file))?;
    for own in ["name", "output"] {
        recipe.remove(own);
    }
    from_recipe(files, &recipe, over, &[open, &[written]].concat())
}

pub fn includes_itself(written: &Node) -> Diagnostic {
    let file = written.folder.join(written.text().unwrap_or_default());
    written.error(format!("{file} includes itself"))
}

/// A misspelt `effect`, or one below a table's heading, is better reported as that.
pub fn missing(expansion: &Expansion) -> Diagnostic {
    let own = &expansion.overrides[0];
    let tree = expansion.merged(&own.with(Content::Table(Table::new())));
    let misplaced = tree.and_then(|tree| Recipe::read(&expansion.name, Arc::new(tree))).err();
    let error =
        misplaced.filter(|error| error.kind == ErrorKind::UnknownKey).unwrap_or_else(|| {
            own.error("this recipe names no `effect`")
                .help("add effect = \"...\" at the top: a built-in's name, or an effect's file")
        });
    Diagnostic { kind: ErrorKind::NoEffect, ..error }
}

fn from_file(files: &mut Files, written: &Node, name: &str, over: &[&Node]) -> Result<Effect> {
    let location = written.file_name()?.location.direct();
    if glsl::is_export(files, &location) {
        return glsl::load_export(files, &location, written, over);
    }
    if frames::reads(&location.extension()) {
        return frames::load(files, &location, written, over);
    }
    if let Some(load) = front_end(&location.extension()) {
        if let Some(source) = over.iter().find_map(|recipe| recipe.get("source")) {
            return Err(source
                .key_place
                .error("`source` is for frames made elsewhere, not a shader"));
        }
        return load(files, &location, written);
    }
    Err(match location.extension().as_str() {
        "" => Diagnostic::error(format!("there is no built-in effect `{name}`"))
            .suggest(name, builtins().map(|builtin| builtin.name))
            .help(format!("`flipbake effects` lists them; a file's name ends in {EXTENSIONS}")),
        extension => not_an_effect(&location, extension),
    })
}

fn not_an_effect(location: &Location, extension: &str) -> Diagnostic {
    let (kind, advice) = match extension {
        "obj" | "gltf" | "glb" | "fbx" => ("a mesh", "give it to an effect as `scene.mesh`"),
        "hlsl" | "cginc" => ("an include file", "name the .shader that includes it"),
        "vfx" => {
            ("a VFX Graph, which runs only in Unity", "record its frames there, and pack those")
        }
        "unity" => ("a Unity scene", "make a prefab of the effect in it"),
        "gdshaderinc" => ("an include file", "name the .gdshader that includes it"),
        "tscn" | "scn" => ("a Godot scene", "save its ShaderMaterial as a .tres, and name that"),
        "res" | "material" => ("in Godot's binary format", "save it as a .tres"),
        "meta" | "import" => ("an asset's import settings", "name the asset itself"),
        "vert" => ("a vertex shader", "name the .frag that goes with it"),
        "compute" => ("a compute shader", "only vertex and fragment code can be baked"),
        _ => (
            "no kind of effect that flipbake knows",
            &*format!(
                "an effect is a built-in's name, frames, or a file that ends in {EXTENSIONS}, and a recipe is a .toml"
            ),
        ),
    };
    Diagnostic::error(format!("{location} is {kind}")).help(advice)
}

fn recipe_file(files: &mut Files, location: &Location) -> Result<Arc<Node>> {
    files.shared(location, |files| {
        Node::parse(&files.text(location)?, location.folder()).map(Arc::new)
    })
}

/// A recipe and all that it extends, the furthest first.
pub fn extends_chain(files: &mut Files, location: &Location) -> Result<Vec<Arc<Node>>> {
    let recipe = recipe_file(files, location)?;
    chain_to(files, location, recipe)
}

pub fn chain_to(
    files: &mut Files,
    location: &Location,
    recipe: Arc<Node>,
) -> Result<Vec<Arc<Node>>> {
    let mut chain = vec![recipe];
    let mut visited = vec![location.clone()];
    while let Some(link) = chain[0].get("extends").cloned() {
        let base = link.file_name()?.location.direct();
        if visited
            .iter()
            .any(|seen| seen.stem() == base.stem() && seen.identity() == base.identity())
        {
            let names: Vec<_> = visited.iter().chain([&base]).map(Location::to_string).collect();
            return Err(link.error(format!("`extends` runs in a cycle: {}", names.join(" -> "))));
        }
        if chain.len() > MAX_EXTENDS_DEPTH {
            let message =
                format!("`extends` leads further than the limit of {MAX_EXTENDS_DEPTH} recipes");
            return Err(link.error(message));
        }
        let explain = |error: Diagnostic| match link.text().and_then(builtin) {
            Some(_) => error.help("to start from a built-in, name it as the `effect`"),
            None => error,
        };
        chain.insert(
            0,
            recipe_file(files, &base).map_err(|error| explain(error).at(link.place.clone()))?,
        );
        visited.push(base);
    }
    Ok(chain)
}
