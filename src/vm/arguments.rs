//! The work that is done once for a whole draw.

use std::sync::Arc;

use super::fetch::View;
use super::layout::Slot;
use super::routine::Routine;
use crate::ir::{Bindings, Id, Node, Slice, Uniform, Word};
use crate::picture::Texels;

pub struct Prologue {
    /// The nodes with one value a draw, in order, and the slot of each that lanes read.
    scalars: Vec<(Node, Option<Slot>)>,
    /// Indexed by [`Id`]: where each of them is in that list.
    places: Vec<u32>,
    uniforms: Vec<Uniform>,
    views: Vec<View>,
}

/// What all lanes of one draw share.
pub struct Arguments {
    pub(super) scalars: Vec<(Slot, Word)>,
    pub(super) texels: Vec<Arc<Texels>>,
}

impl Prologue {
    pub fn new(slice: &Slice, routine: &Routine) -> Self {
        let kernel = slice.kernel;
        let (mut scalars, mut places) = (Vec::new(), vec![0; kernel.nodes().len()]);
        for (id, node) in slice.nodes().filter(|(id, _)| !kernel.is_per_lane(*id)) {
            places[id.index()] = scalars.len() as u32;
            scalars.push((node.clone(), routine.layout.find(id)));
        }
        Self { scalars, places, uniforms: kernel.animated.clone(), views: routine.views.clone() }
    }

    pub fn run(&self, bindings: &dyn Bindings) -> Arguments {
        let mut values: Vec<Word> = Vec::with_capacity(self.scalars.len());
        for (node, _) in &self.scalars {
            let get = |id: Id| values[self.places[id.index()] as usize];
            values.push(match node {
                Node::Constant(word) => *word,
                Node::Uniform(index) => {
                    let uniform = &self.uniforms[*index as usize];
                    uniform.word(bindings.uniform(uniform).value)
                }
                Node::Op(op, args) => op.apply(args.map(get)),
                Node::Pick(index, choices) => {
                    choices.get(get(*index).0 as usize).map_or(Word(0), |&id| get(id))
                }
                _ => unreachable!("{node:?} differs between lanes"),
            });
        }
        let scalars = self.scalars.iter().zip(values);
        let texels = |view: &View| bindings.texture(&view.texture).value.texels(view.only_channel);
        Arguments {
            scalars: scalars.filter_map(|((_, slot), value)| Some(((*slot)?, value))).collect(),
            texels: self.views.iter().map(texels).collect(),
        }
    }
}
