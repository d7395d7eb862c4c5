//! A schedule's items as instructions on slots.

use super::fetch::{Fetch, View};
use super::interpreter::Operation;
use super::layout::{Layout, Slot};
use super::native::Code;
use super::schedule::{Item, Rate, Run, Schedule};
use crate::diagnostic::Place;
use crate::ir::{Id, Word};

pub struct Routine {
    pub instructions: Vec<Instruction>,
    pub layout: Layout,
    pub constants: Vec<(Slot, Word)>,
    pub views: Vec<View>,
    /// What [`Instruction::Native`] enters.
    pub code: Option<Code>,
}

/// See [`Item`].
pub enum Instruction {
    Interpreted(Vec<Operation>),
    Native { entry: usize },
    Pick { index: Slot, choices: Vec<Slot>, to: Slot },
    Fetch(Fetch<Slot>),
    Branch(Vec<Instruction>),
    Loop { body: Vec<Instruction>, work: u32, place: Option<Place> },
}

type LowerRuns<'a> = dyn FnMut(&[Run], &Layout) -> Instruction + 'a;

impl Routine {
    pub fn new(schedule: &Schedule, scalar_lanes: usize, lower_runs: &mut LowerRuns) -> Self {
        let layout = Layout::new(schedule, scalar_lanes);
        let constants = (0..).map(Id).zip(&schedule.rates).filter_map(|(id, rate)| match rate {
            Rate::Constant(word) => Some((layout.find(id)?, *word)),
            _ => None,
        });
        let (constants, instructions, views) =
            (constants.collect(), Vec::new(), schedule.views.clone());
        let mut this = Self { instructions, layout, constants, views, code: None };
        this.instructions = this.lower(&schedule.items, lower_runs);
        this
    }

    fn lower(&self, items: &[Item], lower_runs: &mut LowerRuns) -> Vec<Instruction> {
        items.iter().map(|item| self.instruction(item, lower_runs)).collect()
    }

    fn instruction(&self, item: &Item, lower_runs: &mut LowerRuns) -> Instruction {
        let slot = |id: Id| self.layout.slot(id);
        match item {
            Item::Runs(runs) => lower_runs(runs, &self.layout),
            Item::Pick { index, choices, to } => Instruction::Pick {
                index: slot(*index),
                choices: choices.iter().copied().map(slot).collect(),
                to: slot(*to),
            },
            Item::Fetch(fetch) => Instruction::Fetch(fetch.map(slot)),
            Item::Branch(body) => Instruction::Branch(self.lower(body, lower_runs)),
            Item::Loop { body, work, place } => {
                let body = self.lower(body, lower_runs);
                Instruction::Loop { body, work: *work, place: place.clone() }
            }
        }
    }
}
