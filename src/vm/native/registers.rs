//! Register allocation for one run: when registers run out, the value needed last goes.
//!
//! What all vectors share is loaded before the loop, into the registers that the rest leaves free.

use super::Assembler;
use super::target::{Address, Primitive, Register, Source, Target, VectorUnit};
use crate::ir::{Id, Word};
use crate::vm::layout::{Layout, Slot};
use crate::vm::schedule::{Action, Assignment, Rate, Run};

/// A value from memory gets a register of its own if it is read again within this many steps.
const SOON: u32 = 24;
const NEVER: u32 = u32::MAX / 2;
/// Registers that are kept from hoisting, for operands that are read only once.
const SLACK: usize = 2;

pub struct Allocator<'a> {
    assembler: &'a mut Assembler,
    unit: VectorUnit,
    rates: &'a [Rate],
    /// Indexed by [`Id`]. A run leaves each as it found it, but for its home.
    values: Vec<Value>,
    /// What each register holds, unless its bit in `free` is set.
    holders: [Id; 32],
    free: u32,
    /// The registers that keep their values for the whole loop.
    hoisted: u32,
    /// The registers that the present step reads.
    pinned: u32,
    /// Where the next spill goes, in bytes past the slots, and the most that any run needed.
    spilled: usize,
    most_spilled: usize,
    spills_start: usize,
}

#[derive(Clone, Copy)]
struct Value {
    next_read: u32,
    register: Option<u8>,
    home: Option<Address>,
}

/// An assignment, and when each of its operands is read again.
struct Step {
    /// `None` for a copy.
    primitive: Option<Primitive>,
    to: Id,
    args: [Id; 3],
    arity: usize,
    later_reads: [u32; 3],
}

impl Step {
    fn new(&Assignment { to, action }: &Assignment, rates: &[Rate]) -> Self {
        let (primitive, args, arity) = match action {
            Action::Op(op, args) => match rates[args[1].index()] {
                Rate::Constant(Word(count @ 1..)) if op.is_shift() => {
                    (Some(Primitive::Shift(op, count)), args, 1)
                }
                _ => (Some(Primitive::Op(op)), args, op.arity()),
            },
            Action::Quad(pattern, from) => (Some(Primitive::Quad(pattern)), [from; 3], 1),
            Action::Copy(from) => (None, [from; 3], 1),
        };
        Self { primitive, to, args, arity, later_reads: [NEVER; 3] }
    }

    fn args(&self) -> &[Id] {
        &self.args[..self.arity]
    }
}

fn address(slot: Slot, layout: &Layout) -> Address {
    let bytes = |words: usize| words * size_of::<Word>();
    match slot.per_lane {
        true => Address::Lanes(bytes(slot.at(0))),
        false => Address::Shared(bytes(slot.at(0) - layout.shared_start)),
    }
}

impl<'a> Allocator<'a> {
    pub fn new(assembler: &'a mut Assembler, rates: &'a [Rate]) -> Self {
        Self {
            unit: assembler.unit(),
            assembler,
            rates,
            values: vec![Value { next_read: NEVER, register: None, home: None }; rates.len()],
            holders: [Id(0); 32],
            free: 0,
            hoisted: 0,
            pinned: 0,
            spilled: 0,
            most_spilled: 0,
            spills_start: 0,
        }
    }

    /// The room that the code needs after the slots.
    pub fn spilled_words(&self) -> usize {
        self.most_spilled / size_of::<Word>()
    }

    /// Emits the runs one after another, and gives the entry.
    pub fn function(&mut self, runs: &[Run], layout: &Layout) -> usize {
        self.spills_start = (layout.len - layout.shared_start) * size_of::<Word>();
        let entry = self.assembler.begin_function();
        runs.iter().for_each(|run| self.run(run, layout));
        self.assembler.end_function();
        entry
    }

    fn run(&mut self, run: &Run, layout: &Layout) {
        let home = |id: Id| layout.find(id).map(|slot| address(slot, layout));
        let mut steps: Vec<_> =
            run.assignments.iter().map(|it| Step::new(it, self.rates)).collect();
        let pressure = self.note_reads(&mut steps, &home);
        (self.free, self.hoisted, self.spilled) = (u32::MAX >> (32 - self.unit.registers), 0, 0);
        let is_loop = run.rate == Rate::Lane;
        if is_loop {
            self.hoist(&steps, self.unit.registers.saturating_sub(pressure.max(2) + SLACK));
            self.assembler.begin_loop(run.mask.and_then(home));
        }
        for (now, step) in (0..).zip(&steps) {
            self.step(now, step, home(step.to));
        }
        if is_loop {
            self.assembler.end_loop();
        }
        for register in bits(self.hoisted) {
            self.value(self.holders[register]).register = None;
        }
    }

    /// Gives the most values, not counting shared ones, that want a register at once.
    fn note_reads(&mut self, steps: &mut [Step], home: &dyn Fn(Id) -> Option<Address>) -> usize {
        for (now, step) in steps.iter_mut().enumerate().rev() {
            if step.primitive.is_some() {
                self.value(step.to).home = None;
            }
            for at in 0..step.arity {
                step.later_reads[at] = self.value(step.args[at]).next_read;
            }
            for &arg in step.args() {
                *self.value(arg) = Value { next_read: now as u32, register: None, home: home(arg) };
            }
        }
        let mut changes = vec![0i32; steps.len() + 1];
        for (now, step) in steps.iter().enumerate() {
            let first_read = step.primitive.map(|_| self.values[step.to.index()].next_read);
            let reads = (0..step.arity).filter(|&at| {
                self.rates[step.args[at].index()] == Rate::Lane
                    && !step.args[..at].contains(&step.args[at])
            });
            for until in reads.map(|at| step.later_reads[at]).chain(first_read) {
                if until != NEVER {
                    changes[now] += 1;
                    changes[until as usize] -= 1;
                }
            }
        }
        let counts = changes.into_iter().scan(0, |count, change| {
            *count += change;
            Some(*count)
        });
        counts.max().unwrap_or(0) as usize
    }

    /// Loads the shared values that are read most, from the last register down.
    fn hoist(&mut self, steps: &[Step], room: usize) {
        let reads = steps.iter().flat_map(Step::args).copied();
        let mut reads: Vec<_> = reads.filter(|id| self.rates[id.index()] != Rate::Lane).collect();
        reads.sort_unstable();
        let mut by_value: Vec<_> = reads.chunk_by(Id::eq).collect();
        by_value.sort_by_key(|reads| std::cmp::Reverse(reads.len()));
        for (register, reads) in (0..self.unit.registers).rev().take(room).zip(by_value) {
            self.assembler.copy(register, self.source(reads[0]));
            self.assign(register, reads[0]);
            self.hoisted |= 1 << register;
        }
    }

    fn step(&mut self, now: u32, step: &Step, home: Option<Address>) {
        let args = step.args();
        self.pinned = 0;
        for (&arg, later) in args.iter().zip(step.later_reads) {
            self.value(arg).next_read = later;
            self.pinned |= self.register_of(arg).map_or(0, |register| 1 << register);
        }
        for &arg in args {
            if self.value(arg).next_read < now + SOON && self.free.count_ones() > 1 {
                self.load(arg);
            }
        }
        let (value, register) = match step.primitive {
            Some(primitive) => (step.to, self.compute(primitive, args)),
            None => (args[0], self.load(args[0])),
        };
        self.assign(register, value);
        if let Some(home) = home {
            self.assembler.store(home, register);
            self.value(value).home.get_or_insert(home);
        }
        self.release(&[value]);
    }

    /// Gives the register of the result.
    fn compute(&mut self, primitive: Primitive, args: &[Id]) -> Register {
        let form = self.assembler.form(primitive);
        let among = |choices: u8| (0..args.len()).filter(move |at| choices >> at & 1 == 1);
        let is_held = |at: &usize| self.register_of(args[*at]).is_some();
        // An operand that is spent needs no copy, and one in memory needs a load in any case.
        let overwritten =
            among(form.overwrites).min_by_key(|at| (!self.is_spent(args[*at]), is_held(at)));
        let in_memory = among(form.memory).rfind(|at| !is_held(at) && Some(*at) != overwritten);
        for at in (0..args.len()).filter(|&at| ![overwritten, in_memory].contains(&Some(at))) {
            self.load(args[at]);
        }
        let mut sources = [0, 1, 2].map(|at| self.source(args[at % args.len()]));
        let to = match overwritten {
            Some(at) if self.is_spent(args[at]) => self.load(args[at]),
            Some(at) => {
                let to = self.vacate();
                self.assembler.copy(to, std::mem::replace(&mut sources[at], Source::Register(to)));
                to
            }
            // It may be one of the operands' registers, even one that is then saved first.
            None => {
                self.release(args);
                self.pinned = 0;
                self.vacate()
            }
        };
        self.assembler.compute(primitive, to, &sources[..args.len()]);
        self.release(args);
        to
    }

    fn value(&mut self, id: Id) -> &mut Value {
        &mut self.values[id.index()]
    }

    fn register_of(&self, id: Id) -> Option<Register> {
        self.values[id.index()].register.map(Register::from)
    }

    /// Whether it is in a register that is free after this step.
    fn is_spent(&self, id: Id) -> bool {
        self.values[id.index()].next_read == NEVER
            && self.register_of(id).is_some_and(|register| self.hoisted >> register & 1 == 0)
    }

    fn assign(&mut self, register: Register, id: Id) {
        (self.holders[register], self.value(id).register) = (id, Some(register as u8));
        self.free &= !(1 << register);
    }

    fn source(&self, id: Id) -> Source {
        let home = || self.values[id.index()].home.expect("a value is in a register or at home");
        self.register_of(id).map_or_else(|| Source::Memory(home()), Source::Register)
    }

    fn load(&mut self, id: Id) -> Register {
        self.register_of(id).unwrap_or_else(|| {
            let (from, to) = (self.source(id), self.vacate());
            self.assembler.copy(to, from);
            self.assign(to, id);
            self.pinned |= 1 << to;
            to
        })
    }

    fn release(&mut self, ids: &[Id]) {
        for &id in ids {
            if self.is_spent(id) {
                self.free |= self.value(id).register.take().map_or(0, |register| 1 << register);
            }
        }
    }

    fn vacate(&mut self) -> Register {
        if self.free != 0 {
            return self.free.trailing_zeros() as usize;
        }
        // One that is in memory already leaves without a store.
        let patience = |value: Value| value.next_read + value.home.map_or(0, |_| SOON);
        let register = bits(!(self.pinned | self.hoisted))
            .take_while(|&register| register < self.unit.registers)
            .max_by_key(|&register| patience(self.values[self.holders[register].index()]))
            .expect("a step pins three at most");
        let value = &mut self.values[self.holders[register].index()];
        if value.home.is_none() {
            let home = Address::Spill(self.spills_start + self.spilled);
            self.spilled += self.unit.lanes * size_of::<Word>();
            self.most_spilled = self.most_spilled.max(self.spilled);
            self.assembler.store(home, register);
            value.home = Some(home);
        }
        value.register = None;
        register
    }
}

fn bits(set: u32) -> impl Iterator<Item = Register> {
    (0..32).filter(move |register| set >> register & 1 == 1)
}
