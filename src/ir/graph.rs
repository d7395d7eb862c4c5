//! Builds a [`Kernel`]. Each node is simplified, value-numbered and hoisted out of the loops in
//! which it is invariant, as it is made.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::simplify::simplify;
use super::slice::WORTH_A_GUARD;
use super::{Id, Kernel, Node, Op, Step, Uniform, Word};
use crate::diagnostic::Place;
use crate::math::{Lane, Symbolic};
use crate::picture::Description;

/// Picks among this many are cheaper as selects.
const FEW_CHOICES: usize = 8;

pub struct Graph(RefCell<State>);

/// A node under construction. Its [`Lane`] methods add to the graph.
#[derive(Clone, Copy)]
pub struct Term<'g> {
    graph: &'g Graph,
    pub id: Id,
}

struct State {
    kernel: Kernel,
    homes: Vec<Home>,
    shared: FxHashMap<Node, Id>,
    /// The outermost first.
    open: Vec<Scope>,
    scopes_opened: u32,
}

/// Where a node is computed.
#[derive(Clone, Copy, Default)]
struct Home {
    depth: usize,
    serial: u32,
    loops: usize,
    /// Whether it was made for only some of the lanes.
    is_masked: bool,
}

#[derive(Default)]
struct Scope {
    home: Home,
    steps: Vec<Step>,
}

/// A moment to which the graph can be rolled back.
pub(super) struct Checkpoint {
    nodes: usize,
    steps: Vec<usize>,
}

impl Default for Graph {
    fn default() -> Self {
        Self(RefCell::new(State {
            kernel: Kernel::default(),
            homes: Vec::new(),
            shared: FxHashMap::default(),
            open: vec![Scope::default()],
            scopes_opened: 0,
        }))
    }
}

impl Graph {
    pub fn constant(&self, word: impl Into<Word>) -> Term<'_> {
        self.add(Node::Constant(word.into()))
    }

    pub fn input(&self, index: u32) -> Term<'_> {
        self.add(Node::Input(index))
    }

    /// The kernel so far. The graph is left empty.
    pub fn finish(&self) -> Kernel {
        let State { mut kernel, mut open, homes, .. } =
            self.0.replace(Self::default().0.into_inner());
        kernel.steps = open.swap_remove(0).steps;
        kernel.flatten_where_quads_look(|id| homes[id.index()].is_masked);
        debug_assert_eq!(kernel.validate(), Ok(()));
        kernel
    }

    pub(super) fn term(&self, id: Id) -> Term<'_> {
        Term { graph: self, id }
    }

    pub(super) fn len(&self) -> usize {
        self.0.borrow().kernel.nodes.len()
    }

    pub(super) fn per_lane_since(&self, first: usize) -> usize {
        self.0.borrow().kernel.per_lane[first..].iter().filter(|&&per_lane| per_lane).count()
    }

    pub(super) fn animated(&self, uniform: &Uniform) -> Term<'_> {
        let mut state = self.0.borrow_mut();
        let index =
            index_in(&mut state.kernel.animated, |known| known == uniform, || uniform.clone());
        self.term(state.add(Node::Uniform(index)))
    }

    pub(super) fn texture(&self, name: &str, texture: &Description) -> u32 {
        let same =
            |known: &(String, Description)| known.0 == name && known.1.sampler == texture.sampler;
        index_in(&mut self.0.borrow_mut().kernel.textures, same, || (name.to_owned(), *texture))
    }

    /// Adds a node as it is, with no simplification.
    pub(super) fn add(&self, node: Node) -> Term<'_> {
        self.term(self.0.borrow_mut().add(node))
    }

    pub(super) fn open_guard(&self) {
        self.0.borrow_mut().open_scope(0);
    }

    /// Whether the guard stays. A cheap body joins the scope around it, where later work can share it.
    pub(super) fn close_guard(&self, mask: Term) -> bool {
        let state = &mut *self.0.borrow_mut();
        let body = state.close_scope();
        let computed = || body.iter().filter_map(Step::computed);
        let stays = computed().map(|id| state.kernel.node(id).cost()).sum::<u32>() >= WORTH_A_GUARD;
        if stays {
            state.innermost().steps.push(Step::Guard { mask: mask.id, body });
        } else {
            let home = Home { is_masked: true, ..state.innermost().home };
            computed().for_each(|id| state.homes[id.index()] = home);
            state.innermost().steps.extend(body);
        }
        stays
    }

    /// Gives the loop's running mask, which is its first carried value.
    pub(super) fn open_loop<'g>(&'g self, entering: Term) -> Term<'g> {
        self.0.borrow_mut().open_scope(1);
        self.carried(entering, self.term(Id(self.len() as u32)))
    }

    pub(super) fn carried<'g>(&'g self, start: Term, running: Term) -> Term<'g> {
        let mut state = self.0.borrow_mut();
        let home = state.innermost().home;
        let node = Node::Carried { start: start.id, next: start.id, running: running.id };
        self.term(state.push(node, true, home))
    }

    /// Takes each carried value with its next one, the running mask first.
    pub(super) fn close_loop(&self, carried: &[(Term, Term)], place: Option<Place>) {
        for &(value, mut following) in carried {
            // Carried values are overwritten one by one, so none may be another's source.
            if following.id != value.id && matches!(following.node(), Node::Carried { .. }) {
                following = self.add(Node::Op(Op::Or, [following.id; 3]));
            }
            if let Node::Carried { next, .. } =
                &mut self.0.borrow_mut().kernel.nodes[value.id.index()]
            {
                *next = following.id;
            }
        }
        let carried = carried.iter().map(|(value, _)| value.id).collect();
        let mut state = self.0.borrow_mut();
        let body = state.close_scope();
        state.innermost().steps.push(Step::Loop { carried, body, place });
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let steps = self.0.borrow().open.iter().map(|scope| scope.steps.len()).collect();
        Checkpoint { nodes: self.len(), steps }
    }

    pub(super) fn roll_back(&self, to: Checkpoint) {
        let mut state = self.0.borrow_mut();
        state.kernel.nodes.truncate(to.nodes);
        state.kernel.per_lane.truncate(to.nodes);
        state.homes.truncate(to.nodes);
        state.open.iter_mut().zip(to.steps).for_each(|(scope, len)| scope.steps.truncate(len));
    }
}

/// The index of an entry, which is added if it is not there yet.
pub(crate) fn index_in<T>(
    list: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> u32 {
    list.iter().position(is_it).unwrap_or_else(|| {
        list.push(make());
        list.len() - 1
    }) as u32
}

impl State {
    fn innermost(&mut self) -> &mut Scope {
        self.open.last_mut().expect("the outermost scope stays open")
    }

    fn open_scope(&mut self, loops: usize) {
        self.scopes_opened += 1;
        let loops = self.innermost().home.loops + loops;
        let home =
            Home { depth: self.open.len(), serial: self.scopes_opened, loops, is_masked: true };
        self.open.push(Scope { home, steps: Vec::new() });
    }

    fn close_scope(&mut self) -> Vec<Step> {
        self.open.pop().expect("a scope is open").steps
    }

    /// An entry may be stale: rolled back, or in a guard that has closed.
    fn existing(&self, node: &Node) -> Option<Id> {
        let id = *self.shared.get(node)?;
        let home = self.homes.get(id.index())?;
        let visible = self.open.get(home.depth)?.home.serial == home.serial;
        (visible && self.kernel.node(id) == node).then_some(id)
    }

    fn add(&mut self, node: Node) -> Id {
        if let Some(id) = self.existing(&node) {
            return id;
        }
        let (mut per_lane, mut loops) = (matches!(node, Node::Fetch(_)), 0);
        node.for_each_operand(|operand| {
            per_lane |= self.kernel.is_per_lane(operand);
            loops = loops.max(self.homes[operand.index()].loops);
        });
        let depth = match node {
            _ if !per_lane => 0,
            // Beside its fetch, which fills all channels at once.
            Node::Channel(fetch, _) => self.homes[fetch.index()].depth,
            Node::Final(_) => self.open.len() - 1,
            _ => self.open.partition_point(|scope| scope.home.loops <= loops) - 1,
        };
        let is_input = matches!(node, Node::Input(_));
        let id = self.push(node.clone(), per_lane || is_input, self.open[depth].home);
        if per_lane {
            self.open[depth].steps.push(Step::Compute(id));
        }
        self.shared.insert(node, id);
        id
    }

    fn push(&mut self, node: Node, per_lane: bool, home: Home) -> Id {
        self.kernel.nodes.push(node);
        self.kernel.per_lane.push(per_lane);
        self.homes.push(home);
        Id(self.homes.len() as u32 - 1)
    }
}

impl<'g> Term<'g> {
    pub fn as_constant(self) -> Option<Word> {
        self.graph.0.borrow().kernel.constant(self.id)
    }

    /// See [`Node::Quad`].
    pub fn quad(self, pattern: [u8; 4]) -> Self {
        let per_lane = self.graph.0.borrow().kernel.is_per_lane(self.id);
        if per_lane { self.graph.add(Node::Quad(pattern, self.id)) } else { self }
    }

    /// The choice at this integer index, or 0.
    pub(super) fn pick(self, choices: &[Self]) -> Self {
        let zero = self.graph.constant(0);
        match self.as_constant() {
            Some(Word(index)) => choices.get(index as usize).copied().unwrap_or(zero),
            None if choices.len() <= FEW_CHOICES => (0..)
                .zip(choices)
                .fold(zero, |rest, (at, &choice)| self.int_equal(at).select(choice, rest)),
            None => {
                self.graph.add(Node::Pick(self.id, choices.iter().map(|term| term.id).collect()))
            }
        }
    }

    pub(super) fn graph(self) -> &'g Graph {
        self.graph
    }

    /// What it is made by, if that is an operation.
    pub(super) fn operation(self) -> Option<(Op, [Self; 3])> {
        match *self.graph.0.borrow().kernel.node(self.id) {
            Node::Op(op, args) => Some((op, args.map(|arg| self.graph.term(arg)))),
            _ => None,
        }
    }

    /// The argument, if this is the unary operation `op`.
    pub(super) fn inside(self, op: Op) -> Option<Self> {
        self.operation().filter(|(own, _)| *own == op).map(|(_, [arg, ..])| arg)
    }

    fn node(self) -> Node {
        self.graph.0.borrow().kernel.node(self.id).clone()
    }

    pub(super) fn apply(op: Op, args: [Self; 3]) -> Self {
        Self::record(op, &args[..op.arity()])
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Symbolic for Term<'_> {
    fn literal(self, word: Word) -> Self {
        self.graph.constant(word)
    }

    fn record(op: Op, args: &[Self]) -> Self {
        let graph = args[0].graph;
        let arg = |at: usize| *args.get(at).unwrap_or(&args[0]);
        let order = |term: Self| (term.as_constant().is_some(), term.id);
        let args = if op.commutes() && order(args[0]) > order(args[1]) {
            [args[1], args[0], *args.get(2).unwrap_or(&args[1])]
        } else {
            [0, 1, 2].map(arg)
        };
        simplify(op, args).unwrap_or_else(|| graph.add(Node::Op(op, args.map(|term| term.id))))
    }
}
