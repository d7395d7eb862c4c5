//! Cuts a kernel down to what some outputs need, and decides which guards stay.

use std::fmt;

use super::{Id, Kernel, Node, Step};

/// A guard ends runs, and its test is hard to predict. Bodies that cost less than this just run.
pub(super) const WORTH_A_GUARD: u32 = 64;

pub struct Slice<'k> {
    pub kernel: &'k Kernel,
    pub steps: Vec<Step>,
    /// The per-lane nodes that the slice reads but does not compute.
    pub inputs: Vec<Id>,
    pub outputs: Vec<Id>,
    live: Vec<bool>,
}

impl Kernel {
    /// The steps that compute `outputs` from the kernel's inputs and the nodes marked as `given`.
    pub fn slice(&self, outputs: &[Id], given: &dyn Fn(Id) -> bool) -> Slice<'_> {
        let mut marker =
            Marker { kernel: self, given, live: vec![false; self.nodes.len()], inputs: Vec::new() };
        outputs.iter().for_each(|&output| marker.mark(output));
        let (mut steps, _) = marker.choose_guards(&self.steps);
        marker.sweep(&mut steps);
        marker.inputs.sort();
        Slice {
            kernel: self,
            steps,
            inputs: marker.inputs,
            outputs: outputs.to_vec(),
            live: marker.live,
        }
    }

    /// Which per-lane values are computed outside every guard and loop, and so hold in all lanes.
    pub fn unconditional(&self) -> impl Iterator<Item = Id> {
        self.steps.iter().filter_map(|step| match step {
            Step::Compute(id) if !matches!(self.node(*id), Node::Fetch(_)) => Some(*id),
            _ => None,
        })
    }

    /// A quad operation under a mask reads lanes outside that mask. Any earlier guard that such
    /// lanes may have skipped must go, or the lanes beside them would show in the result.
    pub(super) fn flatten_where_quads_look(&mut self, is_masked: impl Fn(Id) -> bool) {
        let mut last_looker = vec![0; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if !matches!(node, Node::Quad(..)) || !is_masked(Id(at as u32)) {
                continue;
            }
            let mut pending = vec![(Id(at as u32), at as u32)];
            while let Some((id, looker)) = pending.pop() {
                if last_looker[id.index()] < looker {
                    last_looker[id.index()] = looker;
                    // Through a carried value it looks from a later round, so from beyond any guard.
                    let looker = if matches!(self.node(id), Node::Carried { .. }) {
                        u32::MAX
                    } else {
                        looker
                    };
                    self.node(id).for_each_operand(|operand| pending.push((operand, looker)));
                }
            }
        }
        (self.steps, ..) = flatten(std::mem::take(&mut self.steps), &last_looker);
    }
}

/// Also gives the last node among the steps, and the last quad operation that looks at them.
fn flatten(steps: Vec<Step>, last_looker: &[u32]) -> (Vec<Step>, u32, u32) {
    let (mut kept, mut last, mut looker) = (Vec::with_capacity(steps.len()), 0, 0);
    for step in steps {
        let (own_last, own_looker) = match step {
            Step::Compute(id) => {
                kept.push(step);
                (id.0, last_looker[id.index()])
            }
            Step::Guard { mask, body } => {
                let (body, last, looker) = flatten(body, last_looker);
                if looker > last {
                    kept.extend(body)
                } else {
                    kept.push(Step::Guard { mask, body })
                }
                (last, looker)
            }
            Step::Loop { carried, body, place } => {
                let (body, last, looker) = flatten(body, last_looker);
                kept.push(Step::Loop { carried, body, place });
                (last, looker)
            }
        };
        (last, looker) = (last.max(own_last), looker.max(own_looker));
    }
    (kept, last, looker)
}

struct Marker<'a> {
    kernel: &'a Kernel,
    given: &'a dyn Fn(Id) -> bool,
    live: Vec<bool>,
    inputs: Vec<Id>,
}

impl Marker<'_> {
    fn mark(&mut self, root: Id) {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.live[id.index()], true) {
                continue;
            }
            match self.kernel.node(id) {
                node if matches!(node, Node::Input(_)) || (self.given)(id) => self.inputs.push(id),
                node => node.for_each_operand(|operand| pending.push(operand)),
            }
        }
    }

    fn computes(&self, id: Id) -> bool {
        self.live[id.index()] && !(self.given)(id)
    }

    /// Also gives the cost of what no guard or loop among the steps already skips.
    fn choose_guards(&mut self, steps: &[Step]) -> (Vec<Step>, u32) {
        let (mut chosen, mut cost) = (Vec::with_capacity(steps.len()), 0);
        for step in steps {
            match step {
                Step::Compute(id) => {
                    cost += if self.computes(*id) { self.kernel.node(*id).cost() } else { 0 };
                    chosen.push(step.clone());
                }
                Step::Guard { mask, body } => match self.choose_guards(body) {
                    (body, own_cost) if own_cost < WORTH_A_GUARD => {
                        cost += own_cost;
                        chosen.extend(body);
                    }
                    (body, _) => {
                        self.mark(*mask);
                        chosen.push(Step::Guard { mask: *mask, body });
                    }
                },
                Step::Loop { carried, body, place } => {
                    let (body, _) = self.choose_guards(body);
                    chosen.push(Step::Loop {
                        carried: carried.clone(),
                        body,
                        place: place.clone(),
                    });
                }
            }
        }
        (chosen, cost)
    }

    fn sweep(&self, steps: &mut Vec<Step>) {
        steps.retain_mut(|step| match step {
            Step::Compute(id) => self.computes(*id),
            Step::Guard { body, .. } => {
                self.sweep(body);
                true
            }
            Step::Loop { carried, body, .. } => {
                carried.retain(|&id| self.computes(id));
                self.sweep(body);
                !carried.is_empty()
            }
        });
    }
}

impl Slice<'_> {
    pub fn is_live(&self, id: Id) -> bool {
        self.live[id.index()]
    }

    /// Every node that the outputs depend on, in order.
    pub fn nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        (0..).map(Id).zip(self.kernel.nodes()).filter(|(id, _)| self.is_live(*id))
    }

    /// Roughly how many vector instructions a lane takes, if loops run a few rounds.
    pub fn cost(&self) -> u32 {
        self.cost_of(&self.steps, 8)
    }

    /// The cost of some of this slice's steps, if each loop among them runs `rounds` times.
    pub fn cost_of(&self, steps: &[Step], rounds: u32) -> u32 {
        steps.iter().fold(0, |sum: u32, step| {
            sum.saturating_add(match step {
                Step::Compute(id) => self.kernel.node(*id).cost(),
                Step::Guard { body, .. } => self.cost_of(body, rounds),
                Step::Loop { body, .. } => self.cost_of(body, rounds).saturating_mul(rounds),
            })
        })
    }
}

impl fmt::Display for Slice<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.kernel.write_steps(f, &self.steps, 0)
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::Graph;
    use crate::math::Lane;

    #[test]
    fn a_listing_shows_shared_work_once_and_dead_work_not_at_all() {
        let graph = Graph::default();
        let x = graph.input(0);
        let output = x.sin().add(x.mul(1.0).sin()).div(4.0).id;
        x.cos();
        let listing = graph.finish().slice(&[output], &|_| false).to_string();
        assert_eq!(listing, "%1 = sin in0\n%3 = add %1 %1\n%6 = mul %3 0.25\n");
    }

    #[test]
    fn a_fraction_shares_its_floor_and_a_settled_choice_is_not_made_again() {
        let graph = Graph::default();
        let [x, outer, inner] = [0, 1, 2].map(|index| graph.input(index));
        let chosen = outer.select(x.frac(), x.neg());
        let output = outer.and(inner).select(chosen, x.floor()).id;
        let listing = graph.finish().slice(&[output], &|_| false).to_string();
        assert_eq!(
            listing,
            "%3 = floor in0\n%4 = sub in0 %3\n%7 = and in1 in2\n%8 = select %7 %4 %3\n"
        );
    }
}
