//! A pass's fragment program with its tests and blending, as one kernel.

use std::cell::RefCell;

use super::Target;
use super::band::{Plane, Planes};
use super::interpolate::{Attribute, Interpolants};
use super::merge::{Fragment, merge};
use crate::diagnostic::Result;
use crate::ir::{
    Bindings, Graph, Id, Invocation, Kernel, Node, Output, Pass, Slice, Word, fragment_input,
    index_in,
};
use crate::math::Lane;

/// Reading a kept value back costs about this many operations: from cache, and from memory.
const RECALL_COSTS: [u32; 2] = [12, 36];
const CACHED_BYTES: usize = 12 << 20;
/// What scanning costs, which recalling saves too.
const SCAN_COST: u32 = 80;
/// Keeping costs a second compilation and fresh memory, so it must save one part in this many.
const LEAST_GAIN: u32 = 32;
const MAX_KEPT_BYTES: usize = 24 << 20;

/// What a [`Node::Input`] of the fragment kernel stands for.
#[derive(Clone, Copy, PartialEq)]
enum Input {
    Scanned(Attribute),
    /// An index among the band's planes.
    Stored(usize),
}

pub struct Shading {
    kernel: Kernel,
    inputs: Vec<Input>,
    /// The fault flags, then the new value of each of `written`.
    outputs: Vec<Id>,
    pub written: Vec<usize>,
    /// Those that the picture depends on.
    pub varyings: Vec<usize>,
    pub target: Target,
    depth_offset: [f32; 2],
}

impl Shading {
    pub fn new(
        pass: &Pass,
        target: Target,
        planes: &Planes,
        bindings: &dyn Bindings,
    ) -> Result<Self> {
        let (graph, inputs) = (Graph::default(), RefCell::new(Vec::new()));
        let declare = |input: Input| {
            let index = index_in(&mut inputs.borrow_mut(), |&known| known == input, || input);
            graph.input(index)
        };
        let scanned = |attribute| declare(Input::Scanned(attribute));
        let stored = |plane: Plane| {
            let grey =
                if let Plane::Transmittance(_) = plane { Plane::Transmittance(0) } else { plane };
            let index = planes.index(plane).or(planes.index(grey));
            index.map_or_else(
                || graph.constant(plane.clear_value()),
                |index| declare(Input::Stored(index)),
            )
        };
        let samples = target.samples as f32;
        let input = &|index: u32| match index {
            0 | 1 => {
                let x = scanned(Attribute::Column).div(samples);
                let y =
                    graph.constant(target.height as f32).sub(scanned(Attribute::Row).div(samples));
                super::placement::pixel(&graph, bindings, [x, y])[index as usize]
            }
            2 => scanned(Attribute::Depth).saturate(),
            3 => scanned(Attribute::W),
            fragment_input::FRONT_FACE => scanned(Attribute::FrontFace),
            _ => {
                let varying = (index - fragment_input::FIRST_VARYING) as usize;
                scanned(Attribute::Varying(varying, pass.shader.varyings[varying]))
            }
        };
        let covered = scanned(Attribute::Covered);
        let in_row = covered.or(covered.quad([1, 0, 3, 2]));
        let active = in_row.or(in_row.quad([2, 3, 0, 1]));
        let invocation = Invocation { bindings, input, active, samples: target.samples as u32 };
        let results = graph.inline(&pass.shader.fragment, invocation)?;
        let fragment = Fragment {
            color: [0, 1, 2, 3].map(|channel| results[&Output::Color(channel)]),
            discarded: results[&Output::Discarded],
            depth: results.get(&Output::Depth).map_or_else(|| input(2), |depth| depth.saturate()),
            front_face: input(fragment_input::FRONT_FACE),
        };
        let merged = merge(fragment, &pass.state, target.hdr, &stored);
        let kept = merged
            .planes
            .iter()
            .filter_map(|&(plane, value)| Some((planes.index(plane)?, value.id)));
        let (written, mut outputs): (Vec<_>, Vec<_>) = kept.unzip();
        outputs.insert(0, merged.flags.id);
        let depth_offset = pass.state.depth_offset;
        let (kernel, inputs, varyings) = (graph.finish(), inputs.take(), Vec::new());
        let mut this = Self { kernel, inputs, outputs, written, varyings, target, depth_offset };
        let varying = |id| match this.input(id) {
            Some(Input::Scanned(Attribute::Varying(varying, _))) => Some(varying),
            _ => None,
        };
        this.varyings = this.slice().inputs.into_iter().filter_map(varying).collect();
        Ok(this)
    }

    pub fn slice(&self) -> Slice<'_> {
        self.kernel.slice(&self.outputs, &|_| false)
    }

    fn input(&self, id: Id) -> Option<Input> {
        match *self.kernel.node(id) {
            Node::Input(index) => Some(self.inputs[index as usize]),
            _ => None,
        }
    }

    /// The band's plane that a node reads, if it is such an input.
    pub fn stored_plane(&self, id: Id) -> Option<usize> {
        let Input::Stored(plane) = self.input(id)? else { return None };
        Some(plane)
    }

    /// What the scanner must give a slice.
    pub fn interpolants(&self, slice: &Slice) -> Interpolants {
        let varyings = &self.varyings;
        let attribute = |id| match self.input(id)? {
            Input::Scanned(Attribute::Varying(varying, how)) => {
                Some(Attribute::Varying(varyings.iter().position(|&made| made == varying)?, how))
            }
            Input::Scanned(attribute) => Some(attribute),
            Input::Stored(_) => None,
        };
        let slots = (0..).zip(&slice.inputs).filter_map(|(slot, &id)| Some((slot, attribute(id)?)));
        Interpolants::new(slots, self.depth_offset)
    }

    /// The time-free part and the rest, if keeping the first's results pays.
    pub fn split(&self, whole: &Slice) -> Option<[Slice<'_>; 2]> {
        let changes = self.kernel.dependents(|id, node| {
            self.kernel.is_animated(node) || self.stored_plane(id).is_some()
        });
        let mut keepable = vec![false; changes.len()];
        self.kernel.unconditional().for_each(|id| keepable[id.index()] = !changes[id.index()]);
        let rest = self.kernel.slice(&self.outputs, &|id| keepable[id.index()]);
        let kept: Vec<_> =
            rest.inputs.iter().copied().filter(|&id| self.stored_plane(id).is_none()).collect();

        let [width, height] = self.target.size_in_samples();
        let bytes = kept.len() * width * height * size_of::<Word>();
        let saved = whole.cost().saturating_sub(rest.cost()).saturating_add(SCAN_COST);
        let recall = RECALL_COSTS[usize::from(bytes > CACHED_BYTES)];
        let cost = recall * kept.len() as u32 + rest.cost() / LEAST_GAIN;
        (bytes <= MAX_KEPT_BYTES && saved > cost)
            .then(|| [self.kernel.slice(&kept, &|_| false), rest])
    }
}
