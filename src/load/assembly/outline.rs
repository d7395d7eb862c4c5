//! An assembly as an editor lists it.

use super::{AssemblySource, DrawnPart};
use crate::frontends::Body;
use crate::load::outline::ChildOutline;
use crate::recipe::Recipe;

impl AssemblySource {
    /// One for each material.
    pub fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.materials.iter().map(|material| &material.recipe)
    }

    pub fn children(&self) -> Vec<ChildOutline<'_>> {
        let bare = |child| ChildOutline { child, materials: [].into(), span: None };
        let (mut children, spans): (Vec<_>, _) =
            (self.children.iter().map(bare).collect(), self.particles.spans());
        for DrawnPart { part, material } in &self.parts {
            let child = &mut children[part.child];
            child.materials.insert(*material);
            if let Body::Particles(emitter, _) = part.body {
                child.span = spans.get(&emitter).copied();
            }
        }
        children
    }

    pub fn draws_within(&self, is_chosen: impl Fn(&str) -> bool) -> Vec<bool> {
        let is_within = |drawn: &DrawnPart| {
            let mut above =
                std::iter::successors(Some(drawn.part.child), |&at| self.children[at].parent);
            above.any(|at| is_chosen(&self.children[at].key))
        };
        self.parts.iter().map(is_within).collect()
    }
}
