//! `new --eject` for a Shader Graph or a Shadertoy export: its code as text, and a recipe that gives it the same values.

use std::path::Path;

use super::Job;
use crate::diagnostic::Result;
use crate::files::{Files, Location};
use crate::frontends::Generated;
use crate::recipe::{Content, Node};

/// By their paths from the new folder, the recipe first. `path_to` leads from there to a file.
pub fn eject(
    Generated { extension, mut text, links, library }: Generated,
    job: &Job,
    path_to: &dyn Fn(&Path) -> String,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut ejector = Ejector { path_to, files: library };
    for (written, location) in links {
        let [old, new] = [written, ejector.path(&location)?].map(serde_json::Value::from);
        text = text.replace(&old.to_string(), &new.to_string());
    }
    let (name, mut recipe) = (job.name(), toml::Table::new());
    for key in ["keywords", "frame", "params"] {
        if let Some(node) = job.recipe.tree().and_then(|tree| tree.get(key)) {
            recipe.insert(key.into(), ejector.value(node, key == "params")?);
        }
    }
    let effect = format!("{name}.{extension}");
    recipe.insert("effect".into(), effect.clone().into());
    let own = [(format!("{name}.toml"), recipe.to_string()), (effect, text)];
    Ok(own.into_iter().chain(ejector.files).map(|(path, text)| (path, text.into())).collect())
}

struct Ejector<'a> {
    path_to: &'a dyn Fn(&Path) -> String,
    files: Vec<(String, String)>,
}

impl Ejector<'_> {
    /// The user's files stay where they are. One of ours is copied.
    fn path(&mut self, location: &Location) -> Result<String> {
        let Location::Embedded(path) = location else { return Ok((self.path_to)(location.path())) };
        if self.files.iter().all(|(other, _)| other != path) {
            self.files.push((path.clone(), Files::default().text(location)?.text.clone()));
        }
        Ok(path.clone())
    }

    fn value(&mut self, node: &Node, texts_are_paths: bool) -> Result<toml::Value> {
        Ok(match &node.content {
            Content::Boolean(it) => (*it).into(),
            Content::Integer(it) => (*it).into(),
            // With no more digits than the shader's float needs.
            Content::Float(it) => (*it as f32).to_string().parse().unwrap_or(*it).into(),
            Content::Text(_) if texts_are_paths => self.path(&node.file_name()?.location)?.into(),
            Content::Text(it) => it.as_str().into(),
            Content::List(items) => {
                let items = items.iter().map(|item| self.value(item, texts_are_paths));
                items.collect::<Result<Vec<_>>>()?.into()
            }
            Content::Table(table) => {
                let entry = |(key, node): (&String, _)| {
                    Ok((key.clone(), self.value(node, texts_are_paths)?))
                };
                table.iter().map(entry).collect::<Result<toml::Table>>()?.into()
            }
        })
    }
}
