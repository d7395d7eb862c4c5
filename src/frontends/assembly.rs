//! An effect of many parts, each with a material of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec4;

use super::Effect;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Files;
use crate::mesh::Mesh;
use crate::particles::{self, Placement, Timing};
use crate::recipe::Recipe;
use crate::scene::{Line, Timed};

/// How many children a line of the warning names.
const NAMED_CHILDREN: usize = 6;

/// The parts of an effect, before a recipe has changed its children.
pub trait Template: Send + Sync {
    fn assemble(&self, files: &mut Files, recipe: &Recipe) -> Result<Assembly>;
}

pub struct Assembly {
    pub particles: particles::Effect,
    pub parts: Vec<Part>,
    /// Parents come first.
    pub children: Vec<Child>,
    /// Of what moves or changes other than particles.
    pub animation: Option<Timing>,
    pub omissions: Omissions,
    /// Of every file that was read, but for those of the materials' shaders and textures.
    pub digest: blake3::Hash,
}

/// An object that `[children]` can change, as the recipe leaves it.
#[derive(Clone, serde::Serialize)]
pub struct Child {
    /// What names it under `[children]`.
    pub key: String,
    pub name: String,
    pub parent: Option<usize>,
    pub enabled: bool,
    pub position: [f32; 3],
    pub rotation: [f32; 3],
    pub scale: [f32; 3],
    /// The path, the label and the value of each that is worth offering.
    pub properties: Vec<(&'static str, &'static str, f32)>,
}

#[derive(Clone)]
pub struct Part {
    /// Which one it belongs to.
    pub child: usize,
    /// Of that child.
    pub name: String,
    /// The keys under `[children]` that name it or a parent, the furthest first.
    pub overrides: Vec<String>,
    /// Or why it has none.
    pub material: Result<Effect>,
    /// Parameters that follow a curve: a name, a component unless it is one number, and the curve.
    pub animated: Vec<(String, Option<usize>, Timed<f32>)>,
    /// The least is drawn first. Equals go from far to near.
    pub rank: [i32; 4],
    pub body: Body,
}

#[derive(Clone)]
pub enum Body {
    Particles(usize, particles::Part),
    Mesh { mesh: Arc<Mesh>, placement: Placement, color: Option<Timed<Vec4>> },
    Line(Line),
}

/// What is left out, by cause: the children that it concerns, and what can be done.
#[derive(Clone, Default)]
pub struct Omissions(BTreeMap<String, (BTreeSet<String>, Diagnostic)>);

impl Omissions {
    pub fn add(&mut self, child: &str, reason: Diagnostic) {
        let entry = self.0.entry(reason.message.clone()).or_insert((BTreeSet::new(), reason));
        entry.0.insert(child.to_owned());
    }

    /// One line for each cause, with the advice last.
    pub fn listed_under(&self, heading: Diagnostic) -> Diagnostic {
        let line = |(children, reason): &(BTreeSet<String>, Diagnostic)| {
            let mut names: Vec<_> =
                children.iter().take(NAMED_CHILDREN).map(|it| format!("`{it}`")).collect();
            let more = children.len() - names.len();
            names.extend((more > 0).then(|| format!("and {more} more")));
            let place = reason.place.as_ref().map(|place| format!(" ({place:?})"));
            format!("{}: {}{}", names.join(", "), reason.message, place.unwrap_or_default())
        };
        let lines = self.0.values().map(line);
        let advice: BTreeSet<_> =
            self.0.values().flat_map(|(_, reason)| reason.help.first()).collect();
        let message = [heading.message].into_iter().chain(lines).collect::<Vec<_>>().join("\n");
        advice.into_iter().fold(Diagnostic { message, ..heading }, Diagnostic::help)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
