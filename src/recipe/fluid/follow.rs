//! Numbers under `[fluid]` that follow a shader's parameter, so that one slider can shape both the
//! simulation and its look. They are replaced by their values before the recipe is read.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::diagnostic::Result;
use crate::recipe::{Content, Node};

/// A parameter's value, times one number, plus another. "_Name" alone is short for it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Follow {
    param: String,
    times: Option<f64>,
    plus: Option<f64>,
}

/// `defaults` are those of the shader's parameters that are numbers. Gives the names followed.
pub fn follow_parameters(
    recipe: &mut Node,
    defaults: &BTreeMap<&str, f64>,
) -> Result<BTreeSet<String>> {
    let Some(mut fluid) = recipe.remove("fluid") else { return Ok(BTreeSet::new()) };
    let mut values = Values { written: recipe.get("params"), defaults, followed: BTreeSet::new() };
    values.fill_in(&mut fluid)?;
    let followed = values.followed;
    recipe.insert("fluid", fluid);
    Ok(followed)
}

struct Values<'a> {
    written: Option<&'a Node>,
    defaults: &'a BTreeMap<&'a str, f64>,
    followed: BTreeSet<String>,
}

impl Values<'_> {
    fn fill_in(&mut self, node: &mut Node) -> Result<()> {
        let follow = match &mut node.content {
            Content::Text(name) if name.starts_with('_') && !name.contains('.') => {
                Follow { param: name.clone(), times: None, plus: None }
            }
            Content::Table(table) if table.get("param").is_some_and(|it| it.text().is_some()) => {
                node.read()?
            }
            Content::Table(table) => return table.values_mut().try_for_each(|it| self.fill_in(it)),
            Content::List(items) => {
                items.iter_mut().try_for_each(|item| self.fill_in(item))?;
                hoist_keys(node);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let Some(&default) = self.defaults.get(&*follow.param) else {
            let message = format!("the shader has no number `{}` to follow", follow.param);
            return Err(node.error(message).suggest(&follow.param, self.defaults.keys()));
        };
        let written = self.written.and_then(|params| params.get(&follow.param));
        let value = written.cloned().unwrap_or_else(|| node.with(Content::Float(default)));
        let scaled = |value: &Node| {
            let number = match value.content {
                Content::Boolean(on) => f64::from(on),
                _ => value.read()?,
            };
            let scaled = number * follow.times.unwrap_or(1.0) + follow.plus.unwrap_or(0.0);
            Ok(value.with(Content::Float(scaled)))
        };
        *node = each_value(value, scaled)?;
        self.followed.insert(follow.param);
        Ok(())
    }
}

/// Changes a plain value, or that of each animation key.
fn each_value(mut animated: Node, change: impl Fn(&Node) -> Result<Node>) -> Result<Node> {
    let keys = animated.table_mut().and_then(|table| table.get_mut("keys"));
    let Some(Content::List(keys)) = keys.map(|keys| &mut keys.content) else {
        return change(&animated);
    };
    for key in keys {
        if let Content::List(pair) = &mut key.content
            && let Some(value) = pair.last_mut()
        {
            *value = change(value)?;
        }
    }
    Ok(animated)
}

/// A vector of which one component has keys becomes keys of vectors.
fn hoist_keys(vector: &mut Node) {
    let Content::List(items) = &vector.content else { return };
    let mut keyed = (0..items.len()).filter(|&at| items[at].get("keys").is_some());
    let (Some(at), None, 3) = (keyed.next(), keyed.next(), items.len()) else { return };
    let in_vector = |value: &Node| {
        let mut items = items.clone();
        items[at] = value.clone();
        Ok(vector.with(Content::List(items)))
    };
    *vector = each_value(items[at].clone(), in_vector).expect("the change cannot fail");
}

/// Lets a fluid's tables in the recipe's schema take a parameter wherever they take a number.
pub fn allow_following(recipe: &mut schemars::Schema) {
    let mut table = schemars::schema_for!(Follow);
    table.remove("$schema");
    let follow = json!({ "anyOf": [{ "type": "string", "pattern": "^_" }, table] });
    recipe.pointer_mut("/definitions").expect("a recipe has tables")["Follow"] = follow;
    let definitions = recipe.get("definitions").cloned().unwrap_or_default();
    for table in ["Fluid", "FluidEmitter"] {
        let keys = recipe.pointer_mut(&format!("/definitions/{table}/properties"));
        widen_numbers(keys.expect("they are in a recipe"), &definitions);
    }
}

/// A number keeps its limits and its description, and gains the other forms.
fn widen_numbers(schema: &mut Value, definitions: &Value) {
    // Other tables share the definitions of animation keys, so these get copies.
    let shared =
        schema.get("$ref").and_then(Value::as_str).and_then(|it| it.strip_prefix("#/definitions/"));
    if let Some(curve) = shared.filter(|name| name.starts_with("Curve")) {
        *schema = definitions[curve].clone();
    }
    match schema {
        Value::Object(about) => {
            about.values_mut().for_each(|it| widen_numbers(it, definitions));
            let is_number =
                |it: &Value| [it, &it[0]].iter().any(|it| *it == "number" || *it == "integer");
            if about.get("type").is_some_and(is_number) {
                let forms =
                    json!([{ "type": about.remove("type") }, { "$ref": "#/definitions/Follow" }]);
                about.insert("anyOf".into(), forms);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| widen_numbers(it, definitions)),
        _ => {}
    }
}
