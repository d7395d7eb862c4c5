//! Spells out a run's operations in those that the CPU has.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::target::{Target, VectorUnit};
use super::{Assembler, gather};
use crate::ir::{Id, Op, Word};
use crate::math::{Lane, Reduced, Symbolic};
use crate::vm::fetch::{Fetch, View};
use crate::vm::schedule::{Action, Assignment, Gather, Rate, Run, Schedule};

pub struct Expander {
    unit: VectorUnit,
    fetches: Vec<(Fetch<Id>, View)>,
    constants: FxHashMap<Word, Id>,
}

impl Expander {
    pub fn new(unit: VectorUnit, schedule: &Schedule) -> Self {
        let with_view = |fetch: &Fetch<Id>| (*fetch, schedule.views[fetch.view as usize].clone());
        let fetches = schedule.fetches.iter().map(with_view).collect();
        Self { unit, fetches, constants: FxHashMap::default() }
    }

    pub fn expand(&mut self, run: Run, rates: &mut Vec<Rate>) -> Run {
        let recorder = &RefCell::new(Recorder {
            compounds: self.unit.compounds,
            constants: &mut self.constants,
            rates,
            rate: run.rate,
            angles: FxHashMap::default(),
            assignments: Vec::with_capacity(2 * run.assignments.len()),
        });
        let value = |id: Id| Traced { recorder, id };
        for &Assignment { to, action } in &run.assignments {
            match action {
                Action::Op(op, args) => Traced::record(op, &args.map(value)[..op.arity()]).name(to),
                Action::Fetch(index) => {
                    let (fetch, view) = &self.fetches[index as usize];
                    gather::expand(fetch, view, value);
                }
                _ => value(to).act(action).name(to),
            }
        }
        Run { assignments: std::mem::take(&mut recorder.borrow_mut().assignments), ..run }
    }
}

struct Recorder<'a> {
    compounds: &'static [Op],
    constants: &'a mut FxHashMap<Word, Id>,
    rates: &'a mut Vec<Rate>,
    rate: Rate,
    /// Those that the run has reduced, since a rotation takes both a sine and a cosine.
    angles: FxHashMap<Id, Reduced<Id>>,
    assignments: Vec<Assignment>,
}

fn add_value(rates: &mut Vec<Rate>, rate: Rate) -> Id {
    rates.push(rate);
    Id(rates.len() as u32 - 1)
}

#[derive(Clone, Copy)]
pub struct Traced<'r, 'a> {
    recorder: &'r RefCell<Recorder<'a>>,
    pub id: Id,
}

impl Traced<'_, '_> {
    fn as_constant(self) -> Option<Word> {
        match self.recorder.borrow().rates[self.id.index()] {
            Rate::Constant(word) => Some(word),
            _ => None,
        }
    }

    /// Adds an assignment to the same run as `self`.
    pub fn act(self, action: Action<Id>) -> Self {
        let Recorder { rates, rate, assignments, .. } = &mut *self.recorder.borrow_mut();
        let to = add_value(rates, *rate);
        assignments.push(Assignment { to, action });
        Self { id: to, ..self }
    }

    pub fn gather(self, gather: Gather, other: Self) -> Self {
        self.act(Action::Gather(gather, [self.id, other.id]))
    }

    /// Gives the newest value a number that it has already.
    pub fn name(self, id: Id) {
        let Recorder { rates, assignments, .. } = &mut *self.recorder.borrow_mut();
        let newest = assignments.last_mut().filter(|newest| newest.to == self.id);
        newest.expect("the last step of a definition is its result").to = id;
        rates.pop();
    }

    fn reduced(self) -> Reduced<Self> {
        let known = self.recorder.borrow().angles.get(&self.id).copied();
        let ids = known.unwrap_or_else(|| Reduced::new(self).map(|part| part.id));
        self.recorder.borrow_mut().angles.insert(self.id, ids);
        ids.map(|id| Self { id, ..self })
    }

    fn primitive(op: Op, args: [Self; 3]) -> Self {
        args[0].act(Action::Op(op, args.map(|arg| arg.id)))
    }
}

impl Symbolic for Traced<'_, '_> {
    fn literal(self, word: Word) -> Self {
        let Recorder { constants, rates, .. } = &mut *self.recorder.borrow_mut();
        let fresh = || add_value(rates, Rate::Constant(word));
        Self { id: *constants.entry(word).or_insert_with(fresh), ..self }
    }

    fn record(op: Op, args: &[Self]) -> Self {
        let args @ [a, b, _] = [0, 1, 2].map(|at| *args.get(at).unwrap_or(&args[0]));
        if let [Some(x), Some(y), Some(z)] = args.map(Self::as_constant) {
            return a.literal(op.apply([x, y, z]));
        }
        if op.is_shift() {
            // The instructions heed more of the count than its low five bits.
            return Self::primitive(op, [a, b.and(31), a]);
        }
        // No two zeros can meet, and a NaN goes through, so every CPU has one instruction for it.
        let is_bound = matches!(op, Op::Lesser | Op::Greater)
            && a.as_constant().is_some_and(|bound| bound.float().abs() > 0.0);
        if is_bound || a.recorder.borrow().compounds.contains(&op) {
            return Self::primitive(op, args);
        }
        let spelled_out = match op {
            Op::Sin => Some(a.reduced().sin()),
            Op::Cos => Some(a.reduced().cos()),
            _ => Assembler::rewrite(op, args).or_else(|| op.expand(&args)),
        };
        spelled_out.unwrap_or_else(|| Self::primitive(op, args))
    }
}
