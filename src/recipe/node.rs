//! A recipe as written: a tree of TOML values that remember their place and their folder.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::files::Location;

/// Of tables and lists within each other.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub content: Content,
    pub place: Place,
    /// The key that the value was written under, or else its own place.
    pub key_place: Place,
    /// What a path in this value is relative to.
    pub folder: Arc<Location>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

/// A file that a recipe names, and where it does.
#[derive(Clone, Debug, PartialEq)]
pub struct FileName {
    pub location: Location,
    pub place: Place,
}

pub type Table = BTreeMap<String, Node>;

impl Node {
    /// A value that was worked out rather than written, for which `place` answers.
    pub fn derived(content: Content, place: &Place, folder: &Arc<Location>) -> Self {
        Self { content, place: place.clone(), key_place: place.clone(), folder: folder.clone() }
    }

    /// The path of `file`, as if it were written at `place`.
    pub fn naming(file: &Location, place: &Place) -> Self {
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        Self::derived(Content::Text(name.into()), place, &file.folder().into())
    }

    /// Other content in this value's place.
    pub fn with(&self, content: Content) -> Self {
        Self {
            key_place: self.key_place.clone(),
            ..Self::derived(content, &self.place, &self.folder)
        }
    }

    /// This value inside a table for each of `keys`, outermost first.
    pub fn under<S: AsRef<str>>(self, keys: &[S]) -> Self {
        keys.iter().rev().fold(self, |node, key| {
            let mut table = node.with(Content::Table(Table::new()));
            table.content = Content::Table([(key.as_ref().to_owned(), node)].into());
            table
        })
    }

    /// A table's entry, or a list's by its index.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.content {
            Content::Table(table) => table.get(key),
            Content::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// The value at a dotted key, or the deepest one on the way to it.
    pub fn nearest(&self, key: &str) -> &Self {
        let mut node = self;
        for part in key.split('.') {
            let Some(inner) = node.get(part) else { break };
            node = inner;
        }
        node
    }

    /// The value at a dotted key.
    pub fn at(&self, key: &str) -> Option<&Self> {
        key.split('.').try_fold(self, Self::get)
    }

    pub fn insert(&mut self, key: &str, value: Self) {
        if let Some(table) = self.table_mut() {
            table.insert(key.to_owned(), value);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        self.table_mut()?.remove(key)
    }

    pub fn table(&self) -> Option<&Table> {
        if let Content::Table(table) = &self.content { Some(table) } else { None }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        if let Content::Table(table) = &mut self.content { Some(table) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// The file that this value names.
    pub fn file_name(&self) -> Result<FileName> {
        let path = self.text().filter(|path| !path.is_empty());
        let path = path.ok_or_else(|| self.error("expected a file's path, in quotes"))?;
        Ok(FileName { location: self.folder.join(path), place: self.place.clone() })
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(message)
    }

    /// Makes `place` answer for the whole tree.
    pub fn moved_to(mut self, place: &Place) -> Self {
        self.content = match self.content {
            Content::List(items) => {
                Content::List(items.into_iter().map(|item| item.moved_to(place)).collect())
            }
            Content::Table(table) => Content::Table(
                table.into_iter().map(|(key, node)| (key, node.moved_to(place))).collect(),
            ),
            plain => plain,
        };
        Self::derived(self.content, place, &self.folder)
    }
}
