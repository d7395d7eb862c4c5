//! The states of a simulation, each made from the one before, for any thread to ask for in any
//! order.
//!
//! A step is parallel work, and a worker must not wait for work that its own pool is doing: it may
//! have interrupted that very work. So the steps have a pool of their own, and those who ask sleep.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, Weak};

use rayon::ThreadPool;

use super::workers;
use crate::diagnostic::{Diagnostic, ErrorKind, Result};

type Step<T> = Box<dyn FnMut(usize, Option<&T>) -> Result<T> + Send>;

/// Stepping stops when it is dropped.
pub struct Steps<T> {
    shared: Arc<Shared<T>>,
    threads: usize,
    pool: OnceLock<Result<ThreadPool>>,
}

struct Shared<T> {
    step: Mutex<Step<T>>,
    ledger: Mutex<Ledger<T>>,
    changed: Condvar,
}

struct Ledger<T> {
    kept: BTreeMap<usize, Kept<T>>,
    /// How many may be kept now, and how many once one that was dropped is asked for.
    capacity: usize,
    full_capacity: usize,
    /// A step whose state is never dropped, and takes none of that room.
    pinned: Option<usize>,
    /// The step that each sleeping thread waits for.
    wanted: Vec<usize>,
    /// A step to reach while nobody waits.
    ahead: Option<usize>,
    failure: Option<(usize, Diagnostic)>,
    are_independent: bool,
    is_stepping: bool,
    /// Counts each time that a state is made or handed out.
    clock: usize,
}

struct Kept<T> {
    state: Arc<T>,
    used_at: usize,
}

impl<T: Send + Sync + 'static> Steps<T> {
    /// `step` makes a state from its number and the state before. While all states fit in
    /// `capacity`, it is called once for each, in order. A state that was dropped is made again.
    pub fn new(
        threads: usize,
        capacity: usize,
        step: impl FnMut(usize, Option<&T>) -> Result<T> + Send + 'static,
    ) -> Self {
        let ledger = Ledger {
            kept: BTreeMap::new(),
            capacity,
            full_capacity: capacity,
            pinned: None,
            wanted: Vec::new(),
            ahead: None,
            failure: None,
            are_independent: false,
            is_stepping: false,
            clock: 0,
        };
        let shared = Shared {
            step: Mutex::new(Box::new(step)),
            ledger: Mutex::new(ledger),
            changed: Condvar::new(),
        };
        Self { shared: shared.into(), threads, pool: OnceLock::new() }
    }

    /// For states that owe nothing to the one before: only those that are asked for are made.
    pub fn independent(self) -> Self {
        self.shared.ledger().are_independent = true;
        self
    }

    /// Keeps only so many until someone asks for an earlier state than it has. Readers that go in
    /// order then reuse the same memory, and fresh memory costs as much as a light step.
    pub fn keeping_at_first(self, states: usize) -> Self {
        self.shared.ledger().capacity = states;
        self
    }

    /// For a state that readers will come back to.
    pub fn pinning(self, index: usize) -> Self {
        self.shared.ledger().pinned = Some(index);
        self
    }

    /// A step that fails is the error of all later ones too.
    pub fn get(&self, index: usize) -> Result<Arc<T>> {
        let (pool, mut ledger) = (self.pool()?, self.shared.ledger());
        ledger.wanted.push(index);
        if ledger.kept.range(index..).next().is_some_and(|(&next, _)| next > index) {
            ledger.capacity = ledger.full_capacity;
        }
        let answer = loop {
            if let Some(answer) = ledger.answer(index) {
                break answer;
            }
            self.start(pool, &mut ledger);
            ledger = self.shared.changed.wait(ledger).expect("nothing panics under this lock");
        };
        let own = ledger.wanted.iter().position(|&wanted| wanted == index);
        ledger.wanted.swap_remove(own.expect("it was put there above"));
        answer
    }

    /// Goes on to `last` without being asked, while others draw what is ready.
    pub fn run_ahead_to(&self, last: usize) -> Result<()> {
        let (pool, mut ledger) = (self.pool()?, self.shared.ledger());
        ledger.ahead = ledger.ahead.max(Some(last));
        self.start(pool, &mut ledger);
        Ok(())
    }

    fn pool(&self) -> Result<&ThreadPool> {
        self.pool.get_or_init(|| workers(Some(self.threads))).as_ref().map_err(Clone::clone)
    }

    fn start(&self, pool: &ThreadPool, ledger: &mut Ledger<T>) {
        if !std::mem::replace(&mut ledger.is_stepping, true) {
            let shared = Arc::downgrade(&self.shared);
            pool.spawn(move || while Weak::upgrade(&shared).is_some_and(|it| it.take_step()) {});
        }
    }
}

impl<T> Shared<T> {
    fn ledger(&self) -> MutexGuard<'_, Ledger<T>> {
        self.ledger.lock().expect("nothing panics under this lock")
    }

    /// Whether there was one to take.
    fn take_step(&self) -> bool {
        let mut ledger = self.ledger();
        let Some((index, before)) = ledger.next_step() else {
            ledger.is_stepping = false;
            return false;
        };
        drop(ledger);
        let mut step = self.step.lock().expect("its panics are caught");
        let made = catch_unwind(AssertUnwindSafe(|| step(index, before.as_deref())));
        let made = made.unwrap_or_else(|_| {
            Err(Diagnostic::of_kind(
                ErrorKind::Bug,
                format!("step {index} of a simulation crashed"),
            ))
        });
        let mut ledger = self.ledger();
        match made {
            Ok(state) => ledger.keep(index, state),
            Err(error) => ledger.failure = Some((index, error)),
        }
        if ledger.failure.is_some() || ledger.wanted.contains(&index) {
            self.changed.notify_all();
        }
        true
    }
}

impl<T> Ledger<T> {
    fn failure_by(&self, index: usize) -> Option<&Diagnostic> {
        self.failure.as_ref().filter(|(failed, _)| *failed <= index).map(|(_, error)| error)
    }

    fn answer(&mut self, index: usize) -> Option<Result<Arc<T>>> {
        let Some(kept) = self.kept.get_mut(&index) else {
            return self.failure_by(index).cloned().map(Err);
        };
        self.clock += 1;
        kept.used_at = self.clock;
        Some(Ok(kept.state.clone()))
    }

    /// Its number, and the state before it.
    fn next_step(&mut self) -> Option<(usize, Option<Arc<T>>)> {
        self.ahead = self.ahead.filter(|&last| self.kept.range(last..).next().is_none());
        let is_open =
            |goal: &usize| !self.kept.contains_key(goal) && self.failure_by(*goal).is_none();
        let goal = self.wanted.iter().copied().chain(self.ahead).filter(is_open).min()?;
        if self.are_independent {
            return Some((goal, None));
        }
        let before = self.kept.range(..goal).next_back();
        Some(before.map_or((0, None), |(index, kept)| (index + 1, Some(kept.state.clone()))))
    }

    fn keep(&mut self, index: usize, state: T) {
        self.clock += 1;
        self.kept.insert(index, Kept { state: state.into(), used_at: self.clock });
        let has_pinned = self.pinned.is_some_and(|pinned| self.kept.contains_key(&pinned));
        while self.kept.len() > self.capacity + usize::from(has_pinned)
            && let Some(spare) = self.least_useful()
        {
            self.kept.remove(&spare);
        }
    }

    /// Half the room is for the states used last. Of the rest, the one to drop is the soonest made
    /// again for how long it has lain unused, which leaves checkpoints all along the way.
    fn least_useful(&self) -> Option<usize> {
        let earlier = std::iter::once(0).chain(self.kept.keys().map(|index| index + 1));
        let worth = self.kept.iter().zip(earlier).filter_map(|((&index, kept), from)| {
            let idle = self.clock - kept.used_at;
            let is_needed = self.wanted.contains(&index) || self.pinned == Some(index);
            let is_spare = idle > self.capacity / 2 && !is_needed;
            is_spare.then(|| (index, (index + 1 - from) as f64 / idle as f64))
        });
        worth.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rayon::prelude::*;

    use super::*;

    /// Sums of the numbers up to each step, and how many steps were taken.
    fn sums(capacity: usize) -> (Steps<usize>, Arc<AtomicUsize>) {
        let taken = Arc::new(AtomicUsize::new(0));
        let count = taken.clone();
        let step = move |index, before: Option<&usize>| {
            count.fetch_add(1, Ordering::Relaxed);
            Ok(before.unwrap_or(&0) + (0..index).into_par_iter().count())
        };
        (Steps::new(2, capacity, step), taken)
    }

    #[test]
    fn workers_that_ask_in_any_order_share_each_step() {
        for threads in [1, 4] {
            let (steps, taken) = sums(usize::MAX);
            steps.run_ahead_to(50).unwrap();
            workers(Some(threads)).unwrap().install(|| {
                (0..100).into_par_iter().map(|at| at * 37 % 100).for_each(|index| {
                    assert_eq!(*steps.get(index).unwrap(), index * (index + 1) / 2);
                });
            });
            assert_eq!(taken.load(Ordering::Relaxed), 100);
        }
    }

    #[test]
    fn few_states_serve_two_readers_far_apart() {
        let (steps, taken) = sums(8);
        for index in (0..200).flat_map(|index| [index, index + 300]) {
            assert_eq!(*steps.get(index).unwrap(), index * (index + 1) / 2);
            assert!(steps.shared.ledger().kept.len() <= 8);
        }
        assert!(taken.load(Ordering::Relaxed) <= 700);
    }

    #[test]
    fn the_room_is_used_only_after_a_reader_has_gone_back() {
        let (steps, taken) = sums(100);
        let steps = steps.keeping_at_first(3);
        let kept = [(); 3].map(|()| {
            (0..50).for_each(|index| drop(steps.get(index)));
            steps.shared.ledger().kept.len()
        });
        assert_eq!((kept, taken.load(Ordering::Relaxed)), ([3, 50, 50], 97));
    }

    #[test]
    fn a_pinned_state_is_not_made_again() {
        let (steps, taken) = sums(2);
        let steps = steps.pinning(20);
        (0..50).chain([20]).for_each(|index| drop(steps.get(index)));
        assert_eq!(taken.load(Ordering::Relaxed), 50);
    }

    #[test]
    fn a_failure_spoils_only_the_later_steps() {
        let steps = Steps::new(1, 2, |index, _| match index {
            5 => Err(Diagnostic::error("five")),
            _ => Ok(index),
        });
        assert_eq!(steps.get(9).unwrap_err().message, "five");
        assert_eq!(*steps.get(1).unwrap(), 1);
    }
}
