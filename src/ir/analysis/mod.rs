//! Questions about what a shader does, answered from its code and a bake's uniforms.

mod bending;
mod frequency;
mod liveness;
mod normal_maps;

use super::{Bindings, Graph, Id, Invocation, Kernel, Node, Output, Pass, fragment_input};
use crate::diagnostic::Result;

pub use bending::bends;
pub use frequency::{common_period, frequencies};
pub use liveness::live_uniforms;
pub use normal_maps::normal_maps;

/// Both stages of every pass as one kernel, in which a varying is just its vertex's value.
struct Flow {
    kernel: Kernel,
    /// Whether each node reaches the picture.
    live: Vec<bool>,
}

impl Flow {
    fn new(passes: &[Pass], bindings: &dyn Bindings) -> Result<Self> {
        /// Numbers the fragment's own inputs apart from the vertex's.
        const FRAGMENT: u32 = 1 << 16;
        let graph = Graph::default();
        let active = graph.constant(true);
        let mut pending: Vec<Id> = Vec::new();
        for pass in passes {
            let input = &|index| graph.vertex_input(index, bindings);
            let vertex = graph
                .inline(&pass.shader.vertex, Invocation { bindings, input, active, samples: 0 })?;
            let input = &|index: u32| match index.checked_sub(fragment_input::FIRST_VARYING) {
                Some(varying) => vertex[&Output::Varying(varying as usize)],
                None => graph.input(FRAGMENT + index),
            };
            let fragment = graph.inline(
                &pass.shader.fragment,
                Invocation { bindings, input, active, samples: 1 },
            )?;
            let position = (0..4).map(|axis| &vertex[&Output::Position(axis)]);
            pending.extend(position.chain(fragment.values()).map(|term| term.id));
        }
        let kernel = graph.finish();
        let mut live = vec![false; kernel.nodes().len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut live[id.index()], true) {
                kernel.node(id).for_each_operand(|operand| pending.push(operand));
            }
        }
        Ok(Self { kernel, live })
    }

    /// Operands come before their users, but for a loop's next values.
    fn live_nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        (0..).map(Id).zip(self.kernel.nodes()).filter(|(id, _)| self.live[id.index()])
    }
}
