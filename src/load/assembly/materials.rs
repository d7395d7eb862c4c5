//! Each part's material, as the recipe and its `[children]` change it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::DrawnPart;
use crate::diagnostic::{Diagnostic, ErrorKind, Result, Severity};
use crate::frontends::{Effect, Omissions, Part};
use crate::load::material::{LoadedMaterial, MaterialSource};
use crate::load::{Library, Loader, digest_of, effect};
use crate::recipe::{Content, Node, Recipe, Table};

/// How many materials are loaded at once.
const SIDE_BY_SIDE: usize = 8;

#[derive(Clone)]
pub struct PartMaterial {
    pub source: MaterialSource,
    /// The job's, with this material's parameters and keywords.
    pub recipe: Recipe,
    /// The parameters that the user set.
    pub overridden: BTreeSet<String>,
}

impl PartMaterial {
    pub fn digest(&self) -> blake3::Hash {
        let textures = self.source.textures().map(|texture| texture.digest);
        let own = (&self.recipe.params, &self.recipe.keywords, &self.overridden);
        digest_of(&own, textures.chain([self.source.digest]))
    }
}

/// The materials, and the parts that have one which can be drawn.
pub fn find_materials(
    library: &mut Library,
    parts: Vec<Part>,
    recipe: &Recipe,
    omissions: &mut Omissions,
    depth: usize,
) -> Result<(Vec<PartMaterial>, Vec<DrawnPart>)> {
    let (mut materials, mut drawn) = (Vec::new(), Vec::new());
    let mut known: Vec<(Arc<Node>, Vec<String>, Result<usize>)> = Vec::new();
    // For the recipe and each child's table, the parameters of the materials that it reaches.
    let mut offered = BTreeMap::<Option<String>, BTreeSet<String>>::new();
    for part in parts {
        let layers = layers(recipe, &part.overrides);
        let effect = match layers[1..].iter().rev().find_map(|layer| layer.get("effect")) {
            Some(written) => Ok(replacement(library, written)?),
            None => part.material.clone(),
        };
        let found = match effect {
            Err(reason) => Err(reason.help(format!("or set children.\"{}\".effect", part.name))),
            Ok(effect) => {
                for key in [None].into_iter().chain(part.overrides.iter().cloned().map(Some)) {
                    let names = effect.shader.parameters().iter().map(|it| it.name.clone());
                    offered.entry(key).or_default().extend(names);
                }
                let is_alike = |(defaults, overrides, _): &&(_, _, _)| {
                    Arc::ptr_eq(defaults, &effect.defaults) && *overrides == part.overrides
                };
                if let Some((.., found)) = known.iter().find(is_alike) {
                    found.clone()
                } else {
                    let found =
                        find(library, &effect, recipe, &layers, depth)?.map(|mut material| {
                            material
                                .source
                                .warnings
                                .drain(..)
                                .for_each(|gap| omissions.add(&part.name, gap));
                            materials.push(material);
                            materials.len() - 1
                        });
                    known.push((effect.defaults, part.overrides.clone(), found.clone()));
                    found
                }
            }
        };
        match found {
            Ok(material) => drawn.push(DrawnPart { part, material }),
            Err(reason) => omissions.add(&part.name, reason),
        }
    }
    check_names(recipe, &offered)?;
    Ok((materials, drawn))
}

fn replacement(library: &mut Library, written: &Node) -> Result<Effect> {
    let effect = effect::load(&mut library.files, written, &[])?;
    match effect.template.is_some() || effect.defaults.get("layers").is_some() {
        true => Err(written.error("this is a whole effect of several parts, and not one material")),
        false => Ok(effect),
    }
}

/// The tables that may give a part's material `params` and `keywords`, the recipe's own first.
fn layers<'a>(recipe: &'a Recipe, children: &[String]) -> Vec<&'a Node> {
    let child = |key: &String| recipe.tree()?.get("children")?.get(key);
    recipe.tree().into_iter().chain(children.iter().filter_map(child)).collect()
}

/// The outer error is the user's to mend, and the inner one is why the material cannot be drawn.
fn find(
    library: &mut Library,
    effect: &Effect,
    recipe: &Recipe,
    layers: &[&Node],
    depth: usize,
) -> Result<Result<PartMaterial>> {
    let (mut tree, mut overridden) = (layers[0].clone(), BTreeSet::new());
    for key in ["params", "keywords", "children", "layers"] {
        tree.remove(key);
        effect.defaults.get(key).into_iter().for_each(|own| tree.insert(key, own.clone()));
    }
    let takes = |name: &String| effect.shader.parameters().iter().any(|it| it.name == *name);
    for layer in layers {
        let params = params_of(layer).filter(|(name, _)| takes(name));
        let params: Table = params.map(|(name, value)| (name.clone(), value.clone())).collect();
        overridden.extend(params.keys().cloned());
        tree.merge(&layer.with(Content::Table(params)).under(&["params"]))?;
        layer
            .get("keywords")
            .into_iter()
            .for_each(|keywords| tree.insert("keywords", keywords.clone()));
    }
    let recipe = Recipe::read(&recipe.name, Arc::new(tree))?;
    // A picture that cannot be had is no reason to lose the part, nor the bake.
    let mut effect = effect.clone();
    for gap in &mut effect.gaps {
        gap.message = Diagnostic { severity: Severity::Warning, ..gap.message.clone() };
    }
    let is_users = |error: &Diagnostic| {
        let is_in = |layer: &&Node| {
            error.place.as_ref().is_some_and(|at| at.source() == layer.place.source())
        };
        error.kind == ErrorKind::Io
            || (layers.iter().any(is_in) && error.place != recipe.place("effect"))
    };
    Ok(match MaterialSource::find(library, &effect, &recipe, depth) {
        Err(error) if is_users(&error) => return Err(error),
        Ok(source) if source.reads_backdrop && recipe.scene.backdrop.is_none() => {
            Err(Diagnostic::warning("its material distorts the scene behind it, and there is none")
                .help("to draw such materials, give `scene.backdrop` an image"))
        }
        found => found.map(|source| PartMaterial { source, recipe, overridden }),
    })
}

fn params_of(layer: &Node) -> impl Iterator<Item = (&String, &Node)> {
    layer.get("params").and_then(Node::table).into_iter().flatten()
}

/// A parameter may miss some of a table's materials, but not all.
fn check_names(
    recipe: &Recipe,
    offered: &BTreeMap<Option<String>, BTreeSet<String>>,
) -> Result<()> {
    for (key, names) in offered {
        let layer = layers(recipe, key.as_slice()).pop().expect("the recipe is one");
        if let Some((name, value)) = params_of(layer).find(|(name, _)| !names.contains(*name)) {
            let owner = key.as_ref().map_or("the prefab".into(), |key| format!("`{key}`"));
            let error =
                value.key_place.error(format!("no material of {owner} has a parameter `{name}`"));
            return Err(error.suggest(name, names));
        }
    }
    Ok(())
}

/// Side by side, since each spends its time on decoding a picture or two.
pub fn load_all(
    materials: &[PartMaterial],
    loader: Loader,
    recipe: &Recipe,
    given: &[(&str, Option<[f32; 4]>)],
) -> Vec<Result<LoadedMaterial>> {
    let load = |material: &PartMaterial| {
        // These may have changed since the job was found.
        let mut own = material.recipe.clone();
        (own.frame, own.outputs) = (recipe.frame.clone(), recipe.outputs.clone());
        material.source.load(loader, &own, given)
    };
    let load_group = |group: &[PartMaterial]| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = group.iter().map(|it| scope.spawn(|| load(it))).collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            joined
                .map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<Vec<_>>()
        })
    };
    materials.chunks(SIDE_BY_SIDE).flat_map(load_group).collect()
}
