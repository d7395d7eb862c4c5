//! Gives each value that outlives its run a slot, and reuses slots so that they stay in cache.
//!
//! Memory holds the inputs, the outputs, the other values that differ between lanes, and then
//! those that all lanes share.

use super::live::Live;
use super::schedule::{Item, Rate, Schedule};
use super::{BLOCK_LANES, CHUNK_LANES};
use crate::ir::{Id, Word};

pub struct Layout {
    slots: Vec<Option<Slot>>,
    /// In words, as are the rest.
    pub shared_start: usize,
    pub len: usize,
    /// How many times a value of the whole draw is repeated in its slot.
    pub scalar_lanes: usize,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub start: u32,
    /// Otherwise its first words serve for all lanes.
    pub per_lane: bool,
}

impl Slot {
    #[inline(always)]
    pub fn at(self, lane: usize) -> usize {
        self.start as usize + lane * usize::from(self.per_lane)
    }

    /// The lanes in which to compute it.
    #[inline(always)]
    pub fn needs(self, live: Live) -> Live {
        if self.per_lane { live } else { Live::first(CHUNK_LANES) }
    }

    #[inline(always)]
    pub fn read(self, memory: &[Word], first_lane: usize, words: &mut [Word]) {
        if self.per_lane {
            words.copy_from_slice(&memory[self.at(first_lane)..][..words.len()]);
        } else {
            words.fill(memory[self.at(0)]);
        }
    }

    #[inline(always)]
    pub fn write(self, memory: &mut [Word], first_lane: usize, words: &[Word]) {
        memory[self.start as usize + first_lane..][..words.len()].copy_from_slice(words);
    }
}

/// The first and the last run or item, counted in order, that need a value.
#[derive(Clone, Copy, Default)]
struct Life {
    first: u32,
    last: u32,
}

impl Layout {
    pub fn new(schedule: &Schedule, scalar_lanes: usize) -> Self {
        let Schedule { items, rates, ports, .. } = schedule;
        let lives = vec![Life::default(); rates.len()];
        let mut survey = Survey { lives, now: 0, loops: Vec::new() };
        survey.items(items);
        let lives = &survey.lives[..];
        let kept = || (0..).map(Id).zip(lives).filter(|(_, life)| life.last > life.first);
        let of_rate = |rate: Rate| kept().filter(move |(id, _)| rates[id.index()] == rate);

        let mut this =
            Self { slots: vec![None; rates.len()], shared_start: 0, len: 0, scalar_lanes };
        for id in ports {
            this.slots[id.index()] = Some(this.grow(BLOCK_LANES));
        }
        // Slots that lie a power of two apart would compete for the same sets of the cache.
        this.share_slots(of_rate(Rate::Lane), BLOCK_LANES + CHUNK_LANES);
        this.shared_start = this.len;
        this.share_slots(of_rate(Rate::Block), CHUNK_LANES);
        for (id, _) in kept() {
            if this.find(id).is_none() {
                this.slots[id.index()] = Some(this.grow(scalar_lanes));
            }
        }
        this.len = this.len.next_multiple_of(CHUNK_LANES);
        this
    }

    /// A run's results get their slots before its operands give theirs up.
    fn share_slots<'a>(&mut self, values: impl Iterator<Item = (Id, &'a Life)>, lanes: usize) {
        let events = values.flat_map(|(id, life)| [(life.first, false, id), (life.last, true, id)]);
        let (mut events, mut free): (Vec<_>, _) = (events.collect(), Vec::new());
        events.sort_unstable();
        for (_, ends, id) in events {
            if ends {
                free.push(self.slot(id));
            } else if self.find(id).is_none() {
                self.slots[id.index()] = Some(free.pop().unwrap_or_else(|| self.grow(lanes)));
            }
        }
    }

    fn grow(&mut self, lanes: usize) -> Slot {
        self.len += lanes;
        Slot { start: (self.len - lanes) as u32, per_lane: lanes >= BLOCK_LANES }
    }

    pub fn find(&self, id: Id) -> Option<Slot> {
        self.slots[id.index()]
    }

    pub fn slot(&self, id: Id) -> Slot {
        self.find(id).expect("a value that outlives its run has a slot")
    }
}

struct Survey {
    lives: Vec<Life>,
    /// Inputs and the draw's values exist at 0, before the first item.
    now: u32,
    /// For each open loop: when it began, and the older values that every round needs.
    loops: Vec<(u32, Vec<Id>)>,
}

impl Survey {
    fn write(&mut self, id: Id) {
        let life = &mut self.lives[id.index()];
        if life.first == 0 {
            life.first = self.now;
        }
        self.read(id);
    }

    fn read(&mut self, id: Id) {
        let life = &mut self.lives[id.index()];
        life.last = self.now;
        if let Some((_, needed)) = self.loops.iter_mut().find(|(began, _)| *began > life.first) {
            needed.push(id);
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            self.now += 1;
            match item {
                Item::Runs(runs) => {
                    for run in runs {
                        self.now += 1;
                        run.mask.into_iter().for_each(|mask| self.read(mask));
                        for assignment in &run.assignments {
                            assignment.action.operands().iter().for_each(|&id| self.read(id));
                            self.write(assignment.to);
                        }
                    }
                }
                Item::Pick { index, choices, to } => {
                    choices.iter().chain([index]).for_each(|&id| self.read(id));
                    self.write(*to);
                }
                Item::Fetch(fetch) => {
                    fetch.operands().for_each(|id| self.read(id));
                    fetch.results().for_each(|id| self.write(id));
                }
                Item::Branch(body) => self.items(body),
                Item::Loop { body, .. } => {
                    self.loops.push((self.now, Vec::new()));
                    self.items(body);
                    self.now += 1;
                    for id in self.loops.pop().into_iter().flat_map(|(_, needed)| needed) {
                        self.lives[id.index()].last = self.now;
                    }
                }
            }
        }
    }
}
