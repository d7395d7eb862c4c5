//! Spells out a run's operations in those that the CPU has.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Assembler;
use super::target::{Target, VectorUnit};
use crate::ir::{Id, Op, Word};
use crate::math::{Lane, Symbolic};
use crate::vm::schedule::{Action, Assignment, Rate, Run};

pub struct Expander {
    unit: VectorUnit,
    constants: FxHashMap<Word, Id>,
}

impl Expander {
    pub fn new(unit: VectorUnit) -> Self {
        Self { unit, constants: FxHashMap::default() }
    }

    pub fn expand(&mut self, run: Run, rates: &mut Vec<Rate>) -> Run {
        let assignments = Vec::with_capacity(2 * run.assignments.len());
        let recorder =
            RefCell::new(Recorder { expander: self, rates, rate: run.rate, assignments });
        for &Assignment { to, action } in &run.assignments {
            let Action::Op(op, args) = action else {
                recorder.borrow_mut().assignments.push(Assignment { to, action });
                continue;
            };
            Traced::record(op, &args.map(|id| Traced { recorder: &recorder, id })[..op.arity()]);
            // The last step of a definition is its result, which has a number already.
            let Recorder { rates, assignments, .. } = &mut *recorder.borrow_mut();
            assignments.last_mut().expect("an operand is not constant").to = to;
            rates.pop();
        }
        Run { assignments: recorder.into_inner().assignments, ..run }
    }
}

struct Recorder<'a> {
    expander: &'a mut Expander,
    rates: &'a mut Vec<Rate>,
    rate: Rate,
    assignments: Vec<Assignment>,
}

fn add_value(rates: &mut Vec<Rate>, rate: Rate) -> Id {
    rates.push(rate);
    Id(rates.len() as u32 - 1)
}

#[derive(Clone, Copy)]
struct Traced<'r, 'a> {
    recorder: &'r RefCell<Recorder<'a>>,
    id: Id,
}

impl Traced<'_, '_> {
    fn as_constant(self) -> Option<Word> {
        match self.recorder.borrow().rates[self.id.index()] {
            Rate::Constant(word) => Some(word),
            _ => None,
        }
    }

    fn primitive(op: Op, args: [Self; 3]) -> Self {
        let Recorder { rates, rate, assignments, .. } = &mut *args[0].recorder.borrow_mut();
        let to = add_value(rates, *rate);
        assignments.push(Assignment { to, action: Action::Op(op, args.map(|arg| arg.id)) });
        Self { id: to, ..args[0] }
    }
}

impl Symbolic for Traced<'_, '_> {
    fn literal(self, word: Word) -> Self {
        let Recorder { expander, rates, .. } = &mut *self.recorder.borrow_mut();
        let fresh = || add_value(rates, Rate::Constant(word));
        Self { id: *expander.constants.entry(word).or_insert_with(fresh), ..self }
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
        if a.recorder.borrow().expander.unit.compounds.contains(&op) {
            return Self::primitive(op, args);
        }
        let spelled_out = Assembler::rewrite(op, args).or_else(|| op.expand(&args));
        spelled_out.unwrap_or_else(|| Self::primitive(op, args))
    }
}
