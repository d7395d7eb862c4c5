//! A program specialised for one bake, in the form that many lanes run at once.
//!
//! Each [`Node`] is assigned once. Branches have become masks and selects, so every lane may
//! compute every node. Four lanes in a row are a 2×2 quad: top left, top right, bottom left,
//! bottom right.

use std::fmt;

use super::{Op, Uniform, Word};
use crate::diagnostic::Place;
use crate::picture::Description;

/// A node's number. Operands come before their users, except for a carried value's `next`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(Word),
    /// An index into [`Kernel::animated`].
    Uniform(u32),
    Input(u32),
    /// Arguments beyond the operation's arity repeat the first.
    Op(Op, [Id; 3]),
    /// Each lane of a quad takes the value of the lane that the pattern names.
    Quad([u8; 4], Id),
    /// The node at an integer index, or 0 when that is out of range.
    Pick(Id, Box<[Id]>),
    /// Usable only through [`Node::Channel`].
    Fetch(Fetch),
    Channel(Id, u8),
    /// `start` in a loop's first round, then the last round's `next`. `running` is the loop's mask.
    Carried {
        start: Id,
        next: Id,
        running: Id,
    },
    /// A carried value after its loop.
    Final(Id),
}

/// Blends the 2×2 texels from an index. Wrapping and mip levels are in the index already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fetch {
    /// An index into [`Kernel::textures`].
    pub texture: u32,
    pub index: Id,
    /// The weights of the second column and of the second row.
    pub weights: [Id; 2],
    /// What the shader asked for. Analyses read these; the fetch does not.
    pub coordinates: [Id; 3],
}

impl Node {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Id)) {
        match self {
            Self::Constant(_) | Self::Uniform(_) | Self::Input(_) => {}
            Self::Op(op, args) => args[..op.arity()].iter().copied().for_each(visit),
            Self::Quad(_, of) | Self::Channel(of, _) | Self::Final(of) => visit(*of),
            Self::Pick(index, choices) => {
                [index].into_iter().chain(choices).copied().for_each(visit)
            }
            Self::Fetch(Fetch { index, weights: [x, y], .. }) => {
                [*index, *x, *y].into_iter().for_each(visit)
            }
            Self::Carried { start, next, running } => {
                [*start, *next, *running].into_iter().for_each(visit)
            }
        }
    }

    /// Roughly how many vector instructions it takes.
    pub fn cost(&self) -> u32 {
        match self {
            Self::Op(op, _) => op.cost(),
            Self::Pick(..) | Self::Fetch(_) => 60,
            _ => 1,
        }
    }
}

/// When the nodes that differ between lanes are computed. The others are computed once a frame.
#[derive(Clone, Debug)]
pub enum Step {
    Compute(Id),
    /// Only the mask's lanes need the body. Any whole quads without one may skip it.
    Guard {
        mask: Id,
        body: Vec<Step>,
    },
    /// Runs while any lane of the first carried value, the running mask, is true.
    Loop {
        carried: Vec<Id>,
        body: Vec<Step>,
        place: Option<Place>,
    },
}

impl Step {
    pub fn computed(&self) -> Option<Id> {
        if let Self::Compute(id) = *self { Some(id) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub(super) nodes: Vec<Node>,
    pub(super) per_lane: Vec<bool>,
    pub(super) steps: Vec<Step>,
    /// The uniforms that change from frame to frame.
    pub animated: Vec<Uniform>,
    /// Each texture by name, with the sampler that reads it.
    pub textures: Vec<(String, Description)>,
}

impl Kernel {
    /// Indexed by [`Id`], dead ones included.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }

    /// False when the node has one value for a whole frame.
    pub fn is_per_lane(&self, id: Id) -> bool {
        self.per_lane[id.index()]
    }

    pub fn constant(&self, id: Id) -> Option<Word> {
        match self.node(id) {
            Node::Constant(word) => Some(*word),
            _ => None,
        }
    }

    /// Whether the node itself brings in something that changes from frame to frame.
    pub fn is_animated(&self, node: &Node) -> bool {
        match node {
            Node::Uniform(_) => true,
            Node::Fetch(fetch) => self.textures[fetch.texture as usize].1.animated,
            _ => false,
        }
    }

    /// Which nodes depend, by any path, on a node that `is_source` accepts. What a loop carries
    /// in a given round does not depend on which lanes still run.
    pub fn dependents(&self, is_source: impl Fn(Id, &Node) -> bool) -> Vec<bool> {
        let mut reached: Vec<bool> =
            (0..).zip(&self.nodes).map(|(i, node)| is_source(Id(i), node)).collect();
        loop {
            let mut grew = false;
            for (at, node) in self.nodes.iter().enumerate() {
                let mut reach = |operand: Id| {
                    if reached[operand.index()] && !std::mem::replace(&mut reached[at], true) {
                        grew = true;
                    }
                };
                match *node {
                    Node::Carried { start, next, .. } => [start, next].into_iter().for_each(reach),
                    _ => node.for_each_operand(&mut reach),
                }
            }
            if !grew {
                return reached;
            }
        }
    }

    pub(super) fn write_steps(
        &self,
        f: &mut fmt::Formatter,
        steps: &[Step],
        depth: usize,
    ) -> fmt::Result {
        for step in steps {
            write!(f, "{:1$}", "", depth * 2)?;
            let (heading, body) = match step {
                Step::Compute(id) => {
                    writeln!(f, "{}", self.definition(*id))?;
                    continue;
                }
                Step::Guard { mask, body } => (format!("guard {}", self.mention(*mask)), body),
                Step::Loop { carried, body, .. } => {
                    let carried: Vec<_> = carried.iter().map(|&id| self.definition(id)).collect();
                    (format!("loop {}", carried.join(", ")), body)
                }
            };
            writeln!(f, "{heading}")?;
            self.write_steps(f, body, depth + 1)?;
        }
        Ok(())
    }

    fn definition(&self, id: Id) -> String {
        let mut text = format!("%{} = ", id.0);
        text += &match self.node(id) {
            Node::Op(op, _) => op.name().to_owned(),
            Node::Quad(pattern, _) => format!("quad{pattern:?}"),
            Node::Pick(..) => "pick".to_owned(),
            Node::Fetch(fetch) => format!("fetch {}", self.textures[fetch.texture as usize].0),
            Node::Channel(_, channel) => format!("channel {channel}"),
            Node::Carried { .. } => "carried".to_owned(),
            Node::Final(_) => "final".to_owned(),
            Node::Constant(_) | Node::Uniform(_) | Node::Input(_) => self.mention(id),
        };
        self.node(id).for_each_operand(|operand| text += &format!(" {}", self.mention(operand)));
        text
    }

    fn mention(&self, id: Id) -> String {
        match self.node(id) {
            Node::Constant(word) if word.float().is_normal() => format!("{:?}", word.float()),
            Node::Constant(word) => word.int().to_string(),
            Node::Input(index) => format!("in{index}"),
            _ if self.is_per_lane(id) => format!("%{}", id.0),
            _ => format!("frame{}", id.0),
        }
    }
}
