//! A recipe as the page has changed it. The page owns the changes and sends them with each request.
//!
//! They are made in the recipe's text, which is then read like any other. So what is shown is what
//! saving would write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;
use serde::Deserialize;
use serde_json::Value as Json;

use super::rewrite::{Text, dotted};
use super::tree::{self, json_of};
use super::workspace::Workspace;
use crate::bake::batch::{inputs_of, is_recipe};
use crate::cli::paths::path_from;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Location};
use crate::load::{Job, builtin, stem_of};
use crate::recipe::{self, Content, Expansion, Node};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// A recipe, or a bare effect: its file or a built-in's name.
    pub file: PathBuf,
    pub variant: Option<String>,
    /// Which of the combinations that a sweep makes of that variant.
    pub combination: usize,
    /// Earliest first.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Deserialize)]
pub struct Edit {
    pub key: Vec<String>,
    /// `None` removes the key.
    pub value: Option<Json>,
    /// What the file had when the edit was made.
    pub was: Option<Json>,
    /// How many parts of the key name a variant, a layer or the like that the file had then.
    #[serde(default)]
    pub within: usize,
}

/// A recipe's text, and what it says.
#[derive(Clone)]
pub struct Document {
    pub source: Arc<Source>,
    pub tree: Node,
}

impl Draft {
    /// A bare effect's recipe is yet to be written, among the new ones.
    pub fn folder<'a>(&'a self, workspace: &'a Workspace) -> &'a Path {
        let own = self.file.parent().filter(|_| is_recipe(&self.file));
        own.unwrap_or(&workspace.folders.recipes)
    }

    /// What a new recipe's `effect` is, for a bare one.
    pub fn effect(&self, workspace: &Workspace) -> Result<String> {
        match self.file.to_str().and_then(builtin) {
            Some(builtin) => Ok(builtin.name.into()),
            None => workspace
                .folders
                .admit(&self.file)
                .map(|()| path_from(self.folder(workspace), &self.file)),
        }
    }

    /// As it is on disk now. A bare effect is a recipe of one line.
    pub fn saved(&self, workspace: &Workspace) -> Result<Document> {
        let source = if is_recipe(&self.file) {
            workspace.folders.admit(&self.file)?;
            workspace.watch([&self.file])?;
            // A library would give the text that it saw first.
            Files::default().text(&Location::Disk(self.file.clone()))?
        } else {
            let effect = toml::Value::from(self.effect(workspace)?);
            Source::new("the new recipe", format!("effect = {effect}\n"))
        };
        Document::parse(source, self.folder(workspace))
    }

    pub fn applied_to(&self, saved: &Document, workspace: &Workspace) -> Result<Document> {
        let mut document = saved.clone();
        for edit in &self.edits {
            let owner = &edit.key[..edit.within.min(edit.key.len())];
            if edit.value.is_some() && tree::at(&saved.tree, owner).is_none() {
                return Err(Diagnostic::error(format!(
                    "{} no longer has `{}`, in which there are changes",
                    saved.source.name,
                    dotted(owner)
                ))
                .help("give it its name back, or revert the changes"));
            }
            document = document.edited(edit, self.folder(workspace))?;
        }
        // Any text could be a path. Those that the user's own file names are followed as in a bake.
        let known: BTreeSet<_> = tree::texts(&saved.tree).iter().flat_map(|it| it.text()).collect();
        for node in tree::texts(&document.tree) {
            let Some(text) = node.text().filter(|text| !known.contains(text)) else { continue };
            let admitted = workspace.folders.admit(node.folder.join(text).path());
            admitted.map_err(|error| error.at(node.place.clone()))?;
        }
        Ok(document)
    }

    /// The recipes that `document` extends, and then itself.
    pub fn chain(&self, document: &Document, workspace: &Workspace) -> Result<Vec<Arc<Node>>> {
        let (chain, inputs) = workspace.library().chain_to(&self.file, document.tree.clone());
        workspace.watch(&inputs)?;
        chain
    }

    pub fn expand<'a>(
        &self,
        chain: &'a [Arc<Node>],
        workspace: &'a Workspace,
    ) -> Result<Vec<Expansion<'a>>> {
        recipe::expand(&stem_of(&self.file), chain, &workspace.overrides)
    }

    /// Where the open bake is among `all`.
    pub fn position_in(&self, all: &[Expansion]) -> Result<usize> {
        let own = (0..all.len()).filter(|&at| all[at].variant == self.variant.as_deref());
        own.take(self.combination.saturating_add(1)).last().ok_or_else(|| {
            let (file, variant) = (self.file.display(), self.variant.as_deref().unwrap_or(""));
            Diagnostic::error(format!("{file} has no variant `{variant}`"))
        })
    }

    pub fn job(
        &self,
        document: &Document,
        workspace: &Workspace,
        pool: &ThreadPool,
    ) -> Result<Job> {
        let chain = self.chain(document, workspace)?;
        let all = self.expand(&chain, workspace)?;
        job_of(&all[self.position_in(&all)?], workspace, pool)
    }
}

#[expect(clippy::result_large_err, reason = "a job is larger still")]
pub fn job_of(expansion: &Expansion, workspace: &Workspace, pool: &ThreadPool) -> Result<Job> {
    let library = workspace.library();
    let job = pool.install(|| library.job(expansion));
    workspace.watch(inputs_of(&job))?;
    job.map_err(|failure| failure.error)
}

impl Document {
    pub fn parse(source: Arc<Source>, folder: &Path) -> Result<Self> {
        let mut tree = Node::parse(&source, Location::Disk(folder.into()))?;
        if !Path::new(".").join(folder).is_dir() {
            step_out(&mut tree);
        }
        Ok(Self { source, tree })
    }

    /// The edit also removes the keys that it puts out, as an override would.
    fn edited(&self, Edit { key, value, .. }: &Edit, folder: &Path) -> Result<Self> {
        let mut text = Text::new(&self.with_literal_paths());
        match value {
            _ if key.is_empty() || key.len() > recipe::MAX_DEPTH => {
                return Err(Diagnostic::error("a change names no key that a recipe could have"));
            }
            None => text.remove(key),
            Some(value) => {
                tree::displaced(&self.tree, key, value).iter().for_each(|key| text.remove(key));
                text.set(key, tree::at(&self.tree, key).map(json_of).as_ref(), value);
            }
        }
        Self::parse(Source::new(&*self.source.name, text.as_str()), folder)
    }

    /// Recipes may have `"textures\noise.png"`, which other readers of TOML need in single quotes.
    fn with_literal_paths(&self) -> String {
        let mut text = self.source.text.clone();
        for node in tree::texts(&self.tree) {
            let inner = node.place.text().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            if let Some(path) = inner.filter(|it| it.contains('\\') && !it.contains('\''))
                && node.text() == Some(path)
            {
                text.replace_range(node.place.range(), &format!("'{path}'"));
            }
        }
        text
    }
}

/// No path leads through a folder that is yet to be made, so those that leave it start outside.
fn step_out(node: &mut Node) {
    match &mut node.content {
        Content::Text(text) if text.starts_with("../") => {
            text.drain(..3);
            node.folder = node.folder.folder().into();
        }
        Content::List(items) => items.iter_mut().for_each(step_out),
        Content::Table(table) => table.values_mut().for_each(step_out),
        _ => {}
    }
}
