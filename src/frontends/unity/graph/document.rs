//! A graph, whichever format it was saved in.

use serde_json::Value as Json;

use super::text::one_line;
use crate::diagnostic::{Diagnostic, Origin, Place};

pub struct Graph {
    /// The graph's own settings. Its version is 0 in the old format.
    pub root: Object,
    pub nodes: Vec<Node>,
    /// Properties, keywords and dropdowns.
    pub inputs: Vec<Object>,
    pub targets: Vec<Target>,
}

/// One of Unity's serialised objects.
#[derive(Clone)]
pub struct Object {
    /// Its C# class, with the namespace.
    pub class: String,
    pub fields: Json,
    /// Where the file names its class.
    pub place: Place,
}

pub struct Target {
    pub pipeline: Object,
    /// Unlit, Lit and so on.
    pub material: Option<Object>,
    pub data: Vec<Object>,
}

pub struct Node {
    pub object: Object,
    pub group: Option<String>,
    pub slots: Vec<Slot>,
    /// The one of the graph's `inputs` that the node reads.
    pub input: Option<usize>,
}

pub struct Slot {
    pub id: i64,
    pub is_output: bool,
    pub object: Object,
    /// For an input: the node that feeds it, and that node's slot.
    pub wire: Option<(usize, i64)>,
}

impl Object {
    /// The class's own name. None unless the class is in a namespace of Unity's.
    pub fn kind(&self) -> Option<&str> {
        let (namespace, name) = self.class.rsplit_once('.')?;
        (namespace.starts_with("UnityEditor.") || namespace.starts_with("UnityEngine."))
            .then_some(name)
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind() == Some(kind)
    }

    /// Whether it belongs to the High Definition Render Pipeline.
    pub fn is_hdrp(&self) -> bool {
        self.class.contains("HighDefinition") || self.class.contains("HDPipeline")
    }

    pub fn text(&self, field: &str) -> &str {
        self.fields[field].as_str().unwrap_or_default()
    }

    /// An enum's index, or a switch as 0 or 1.
    pub fn choice(&self, field: &str) -> Option<i64> {
        index(&self.fields[field])
    }

    pub fn is_on(&self, field: &str) -> bool {
        self.choice(field).is_some_and(|choice| choice != 0)
    }

    pub fn version(&self) -> i64 {
        self.choice("m_SGVersion").unwrap_or(0)
    }

    pub fn list(&self, field: &str) -> &[Json] {
        self.fields[field].as_array().map_or(&[], Vec::as_slice)
    }

    /// The name that Unity's editor shows.
    pub fn name(&self) -> String {
        one_line(match self.text("m_Name") {
            "" => self.class.rsplit('.').next().unwrap_or_default(),
            name => name,
        })
    }

    /// A property's or keyword's lasting identity.
    pub fn guid(&self) -> &str {
        self.fields["m_Guid"]["m_GuidSerialized"].as_str().unwrap_or_default()
    }

    pub fn origin(&self, what: &str) -> Origin {
        Origin { subject: format!("{what} `{}`", self.name()), place: self.place.clone() }
    }
}

pub fn index(value: &Json) -> Option<i64> {
    value.as_i64().or(value.as_bool().map(i64::from))
}

impl Node {
    /// Its class without the `Node` that ends most.
    pub fn kind(&self) -> &str {
        let kind = self.object.kind().unwrap_or_default();
        kind.strip_suffix("Node").unwrap_or(kind)
    }

    pub fn slot(&self, id: i64) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.id == id)
    }

    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = &Slot> {
        self.slots.iter().filter(|slot| !slot.is_output)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.is_output)
    }

    pub fn origin(&self) -> Origin {
        let mut origin = self.object.origin("node");
        if let Some(group) = &self.group {
            origin.subject += &format!(" in group `{}`", one_line(group));
        }
        origin
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.origin().error(message)
    }
}

impl Slot {
    /// Its class without the `MaterialSlot` that ends all.
    pub fn kind(&self) -> &str {
        self.object.kind().unwrap_or_default().trim_end_matches("MaterialSlot")
    }

    pub fn name(&self) -> String {
        one_line(self.object.text("m_DisplayName"))
    }
}
