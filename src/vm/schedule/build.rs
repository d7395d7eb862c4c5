//! Groups a slice's steps into runs, and spells out the copies that loops need.

use super::{Action, Assignment, Fetches, Item, Rate, Run, Schedule};
use crate::ir::{Id, Node, Slice, Step};
use crate::vm::fetch::{Fetch, View};

impl Schedule {
    pub fn new(slice: &Slice, placement: Fetches) -> Self {
        let kernel = slice.kernel;
        let varies = kernel.dependents(|id, _| slice.inputs.binary_search(&id).is_ok());
        let rate = |(id, varies): (Id, bool)| match kernel.constant(id) {
            Some(word) => Rate::Constant(word),
            None if varies => Rate::Lane,
            None if kernel.is_per_lane(id) => Rate::Block,
            None => Rate::Draw,
        };
        let mut rates: Vec<_> = (0..).map(Id).zip(varies).map(rate).collect();
        let outputs: Vec<_> = (rates.len() as u32..).map(Id).take(slice.outputs.len()).collect();
        rates.extend(outputs.iter().map(|_| Rate::Lane));

        let mut scheduler = Scheduler {
            slice,
            rates: &rates,
            holders: (0..).map(Id).take(rates.len()).collect(),
            mentions: vec![0; rates.len()],
            now: 0,
            open: Stretch::default(),
            items: Vec::new(),
            placement,
            views: Vec::new(),
            fetches: Vec::new(),
        };
        scheduler.steps(&slice.steps);
        outputs.iter().zip(&slice.outputs).for_each(|(&to, &from)| scheduler.copy(to, from));
        scheduler.close_stretch();
        let Scheduler { items, views, fetches, .. } = scheduler;
        Self { items, rates, views, fetches, ports: [&slice.inputs[..], &outputs].concat() }
    }
}

struct Scheduler<'a> {
    slice: &'a Slice<'a>,
    rates: &'a [Rate],
    /// What holds each node: itself, but for a loop's result, which stays where it was carried.
    holders: Vec<Id>,
    /// When each value was last read or assigned, counted in assignments.
    mentions: Vec<u32>,
    now: u32,
    open: Stretch,
    items: Vec<Item>,
    placement: Fetches,
    views: Vec<View>,
    fetches: Vec<Fetch<Id>>,
}

/// The arithmetic since the last item, in the order in which it will run.
#[derive(Default)]
struct Stretch {
    began: u32,
    shared: Vec<Assignment>,
    mask: Option<Id>,
    /// Each with its turn.
    lanes: Vec<(u32, Assignment)>,
    shared_copies: Vec<Assignment>,
}

impl Scheduler<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for (at, step) in steps.iter().enumerate() {
            match step {
                Step::Compute(id) => self.compute(*id, &steps[at + 1..]),
                Step::Guard { mask, body } => {
                    let body = self.under(*mask, |this| this.steps(body));
                    self.items.push(Item::Branch(body));
                }
                Step::Loop { carried, body, place } => {
                    self.carry(carried, |start, _| start);
                    let work = self.slice.cost_of(body, 0);
                    let body = self.under(carried[0], |this| {
                        this.steps(body);
                        this.carry(carried, |_, next| next);
                    });
                    self.items.push(Item::Loop { body, work, place: place.clone() });
                }
            }
        }
    }

    fn under(&mut self, mask: Id, fill: impl FnOnce(&mut Self)) -> Vec<Item> {
        self.close_stretch();
        let outer = std::mem::take(&mut self.items);
        self.open.mask = Some(self.holder(mask));
        fill(self);
        self.close_stretch();
        std::mem::replace(&mut self.items, outer)
    }

    fn carry(&mut self, carried: &[Id], choose: fn(Id, Id) -> Id) {
        for &id in carried {
            let Node::Carried { start, next, .. } = *self.slice.kernel.node(id) else {
                unreachable!("a loop lists carried values");
            };
            if choose(start, next) != id {
                self.copy(id, choose(start, next));
            }
        }
    }

    fn compute(&mut self, id: Id, following: &[Step]) {
        match self.slice.kernel.node(id) {
            Node::Op(op, args) => self.assign(id, Action::Op(*op, *args)),
            Node::Quad(pattern, from) => self.assign(id, Action::Quad(*pattern, *from)),
            Node::Final(carried) => self.holders[id.index()] = *carried,
            Node::Pick(index, choices) => {
                let choices = choices.iter().map(|&choice| self.holder(choice)).collect();
                self.close_stretch();
                self.items.push(Item::Pick { index: self.holder(*index), choices, to: id });
            }
            Node::Fetch(fetch) => {
                // Its channels follow it.
                let (kernel, mut to) = (self.slice.kernel, [None; 4]);
                for step in following.iter().take(to.len()) {
                    if let Step::Compute(channel) = *step
                        && let Node::Channel(of, at) = *kernel.node(channel)
                        && of == id
                    {
                        to[usize::from(at)] = Some(channel);
                    }
                }
                for fetch in Fetch::plan(kernel, fetch, to, &mut self.views) {
                    self.fetch(id, fetch.map(|id| self.holder(id)));
                }
            }
            Node::Channel(..) => {}
            node => unreachable!("{node:?} is no step"),
        }
    }

    fn fetch(&mut self, id: Id, fetch: Fetch<Id>) {
        if self.placement == Fetches::BetweenRuns
            || self.views[fetch.view as usize].decoded.is_none()
        {
            self.close_stretch();
            return self.items.push(Item::Fetch(fetch));
        }
        self.assign(id, Action::Fetch(self.fetches.len() as u32));
        fetch.operands().chain(fetch.results()).for_each(|id| self.mentions[id.index()] = self.now);
        self.fetches.push(fetch);
    }

    fn holder(&self, id: Id) -> Id {
        self.holders[id.index()]
    }

    fn assign(&mut self, to: Id, action: Action<Id>) {
        let assignment = Assignment { to, action: action.map(|id| self.holder(id)) };
        if self.rates[to.index()] == Rate::Block {
            return self.open.shared.push(assignment);
        }
        self.now += 1;
        for id in assignment.action.operands().iter().chain([&to]) {
            self.mentions[id.index()] = self.now;
        }
        self.open.lanes.push((self.now, assignment));
    }

    /// It comes as early as it may, so that it likely finds its source in a register.
    fn copy(&mut self, to: Id, from: Id) {
        let from = self.holder(from);
        let assignment = Assignment { to, action: Action::Copy(from) };
        if self.rates[to.index()] == Rate::Block {
            return self.open.shared_copies.push(assignment);
        }
        let after = self.mentions[to.index()].max(self.mentions[from.index()]);
        self.open.lanes.push((if after > self.open.began { after } else { self.now }, assignment));
    }

    fn close_stretch(&mut self) {
        let next = Stretch { began: self.now, ..Stretch::default() };
        let Stretch { shared, mask, mut lanes, shared_copies, .. } =
            std::mem::replace(&mut self.open, next);
        lanes.sort_by_key(|(turn, _)| *turn);
        let lanes = lanes.into_iter().map(|(_, assignment)| assignment).collect();
        let mut runs = vec![
            Run { rate: Rate::Block, mask: None, assignments: shared },
            Run { rate: Rate::Lane, mask, assignments: lanes },
            Run { rate: Rate::Block, mask: None, assignments: shared_copies },
        ];
        runs.retain(|run| run.mask.is_some() || !run.assignments.is_empty());
        if !runs.is_empty() {
            self.items.push(Item::Runs(runs));
        }
    }
}
