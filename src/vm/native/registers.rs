//! Register allocation for one run: when registers run out, the value needed last goes.
//!
//! What all lanes share is loaded before the loop, into the registers that the rest leaves free.

use super::Assembler;
use super::steps::{self, NEVER, Step, Vector};
use super::target::{Address, Primitive, Register, Source, Target, VectorUnit};
use crate::ir::{Id, Word};
use crate::vm::layout::{Layout, Slot};
use crate::vm::schedule::{Gather, Rate, Run};

/// A value from memory gets a register of its own if it is read again within this many steps.
const SOON: u32 = 24;
/// Registers that are kept from hoisting, for operands that are read only once.
const SLACK: usize = 2;

pub struct Allocator<'a> {
    assembler: &'a mut Assembler,
    unit: VectorUnit,
    rates: &'a [Rate],
    /// For each copy of each value. A run leaves each as it found it, but for its home.
    states: Vec<State>,
    /// What each register holds, unless its bit in `free` is set.
    holders: [Vector; 32],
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
struct State {
    next_read: u32,
    register: Option<u8>,
    home: Option<Address>,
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
            rates,
            states: vec![
                State { next_read: NEVER, register: None, home: None };
                rates.len() * assembler.unit().copies
            ],
            holders: [Vector { id: Id(0), copy: 0, is_shared: false }; 32],
            free: 0,
            hoisted: 0,
            pinned: 0,
            spilled: 0,
            most_spilled: 0,
            spills_start: 0,
            assembler,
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
        let VectorUnit { lanes, copies, registers, .. } = self.unit;
        let home = |Vector { id, copy, .. }| {
            layout.find(id).map(|slot| address(slot, layout).of_lane(usize::from(copy) * lanes))
        };
        let mut steps = steps::steps(run, self.rates, copies);
        self.note_reads(&mut steps, home);
        (self.free, self.hoisted, self.spilled) = (u32::MAX >> (32 - registers), 0, 0);
        let is_loop = run.rate == Rate::Lane;
        if is_loop {
            let pressure = steps::pressure(&steps, |vector| self.state(vector).next_read);
            let spare = (pressure.max(2) + SLACK..registers).rev();
            for (register, vector) in spare.zip(steps::shared_by_use(&steps)) {
                self.assembler.copy(register, self.source(vector));
                self.assign(register, vector);
                self.hoisted |= 1 << register;
            }
            self.assembler.begin_loop(run.mask.map(|mask| address(layout.slot(mask), layout)));
        }
        for (now, step) in (0..).zip(&steps) {
            self.step(now, step, home(step.to));
        }
        if is_loop {
            self.assembler.end_loop();
        }
        for register in bits(self.hoisted) {
            self.state_mut(self.holders[register]).register = None;
        }
    }

    fn note_reads(&mut self, steps: &mut [Step], home: impl Fn(Vector) -> Option<Address>) {
        for (now, step) in steps.iter_mut().enumerate().rev() {
            if step.primitive.is_some() {
                self.state_mut(step.to).home = None;
            }
            for at in 0..step.args().len() {
                step.later_reads[at] = self.state(step.args()[at]).next_read;
            }
            for &arg in step.args() {
                *self.state_mut(arg) =
                    State { next_read: now as u32, register: None, home: home(arg) };
            }
        }
    }

    fn step(&mut self, now: u32, step: &Step, home: Option<Address>) {
        let args = step.args();
        self.pinned = 0;
        for (&arg, later) in args.iter().zip(step.later_reads) {
            self.state_mut(arg).next_read = later;
            self.pinned |= self.register_of(arg).map_or(0, |register| 1 << register);
        }
        let (value, register) = match step.primitive {
            Some(load @ Primitive::Gather(Gather::Load { .. })) => {
                let offsets = Source::Memory(self.save(args[0]));
                let to = self.result_register(args);
                self.assembler.compute(load, to, &[offsets]);
                (step.to, to)
            }
            Some(primitive) => (step.to, self.compute(now, primitive, args)),
            None => (args[0], self.load(args[0])),
        };
        self.assign(register, value);
        if let Some(home) = home {
            self.assembler.store(home, register);
            self.state_mut(value).home.get_or_insert(home);
        }
        self.release(&[value]);
    }

    /// Gives the register of the result.
    fn compute(&mut self, now: u32, primitive: Primitive, args: &[Vector]) -> Register {
        for &arg in args {
            if self.state(arg).next_read < now + SOON && self.free.count_ones() > 1 {
                self.load(arg);
            }
        }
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
            None => self.result_register(args),
        };
        self.assembler.compute(primitive, to, &sources[..args.len()]);
        self.release(args);
        to
    }

    /// It may be one of the operands' registers, even one that is then saved first.
    fn result_register(&mut self, args: &[Vector]) -> Register {
        self.release(args);
        self.pinned = 0;
        self.vacate()
    }

    fn state_mut(&mut self, vector: Vector) -> &mut State {
        &mut self.states[vector.id.index() * self.unit.copies + usize::from(vector.copy)]
    }

    fn state(&self, vector: Vector) -> State {
        self.states[vector.id.index() * self.unit.copies + usize::from(vector.copy)]
    }

    fn register_of(&self, vector: Vector) -> Option<Register> {
        self.state(vector).register.map(Register::from)
    }

    /// Whether it is in a register that is free after this step.
    fn is_spent(&self, vector: Vector) -> bool {
        self.state(vector).next_read == NEVER
            && self.register_of(vector).is_some_and(|register| self.hoisted >> register & 1 == 0)
    }

    fn assign(&mut self, register: Register, vector: Vector) {
        (self.holders[register], self.state_mut(vector).register) = (vector, Some(register as u8));
        self.free &= !(1 << register);
    }

    fn source(&self, vector: Vector) -> Source {
        let home = || self.state(vector).home.expect("a value is in a register or at home");
        self.register_of(vector).map_or_else(|| Source::Memory(home()), Source::Register)
    }

    fn load(&mut self, vector: Vector) -> Register {
        self.register_of(vector).unwrap_or_else(|| {
            let (from, to) = (self.source(vector), self.vacate());
            self.assembler.copy(to, from);
            self.assign(to, vector);
            self.pinned |= 1 << to;
            to
        })
    }

    fn release(&mut self, vectors: &[Vector]) {
        for &vector in vectors {
            if self.is_spent(vector) {
                self.free |=
                    self.state_mut(vector).register.take().map_or(0, |register| 1 << register);
            }
        }
    }

    fn vacate(&mut self) -> Register {
        if self.free != 0 {
            return self.free.trailing_zeros() as usize;
        }
        // One that is in memory already leaves without a store.
        let patience = |value: State| value.next_read + value.home.map_or(0, |_| SOON);
        let register = bits(!(self.pinned | self.hoisted))
            .take_while(|&register| register < self.unit.registers)
            .max_by_key(|&register| patience(self.state(self.holders[register])))
            .expect("a step pins three at most");
        self.save(self.holders[register]);
        self.state_mut(self.holders[register]).register = None;
        register
    }

    /// Gives its place in memory, having stored it if it had none.
    fn save(&mut self, vector: Vector) -> Address {
        self.state(vector).home.unwrap_or_else(|| {
            let home = Address::Spill(self.spills_start + self.spilled);
            self.spilled += self.unit.lanes * size_of::<Word>();
            self.most_spilled = self.most_spilled.max(self.spilled);
            let register = self.load(vector);
            self.assembler.store(home, register);
            *self.state_mut(vector).home.insert(home)
        })
    }
}

fn bits(set: u32) -> impl Iterator<Item = Register> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
