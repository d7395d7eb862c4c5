//! Things that many jobs need, made once by whichever asks first.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;

/// The most values that [`Cache::get_all`] makes at once.
const SIDE_BY_SIDE: usize = 8;

pub struct Cache<K, V> {
    entries: Mutex<Entries<K, V>>,
    budget: Option<(usize, Weigh<V>)>,
}

/// How much dropping a value would free. One that frees nothing stays.
type Weigh<V> = fn(&V) -> usize;

struct Entries<K, V> {
    /// Each with the time of its last use.
    slots: FxHashMap<K, (u64, Arc<OnceLock<V>>)>,
    clock: u64,
}

/// It keeps every value.
impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: Entries { slots: FxHashMap::default(), clock: 0 }.into(), budget: None }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    /// Before it makes a value, it drops the least recently used until the rest fit.
    pub fn with_budget(budget: usize, weigh: Weigh<V>) -> Self {
        Self { budget: Some((budget, weigh)), ..Self::default() }
    }

    /// Others wait while `make` runs. So if `make` does parallel work, nobody may ask from a
    /// worker thread: a worker that waits for parallel work takes on other tasks meanwhile, and
    /// could take one that waits for this very value.
    pub fn get(&self, key: &K, make: impl FnOnce() -> V) -> V {
        self.slot(key).get_or_init(make).clone()
    }

    /// The value, if it has been made and is still kept.
    pub fn peek(&self, key: &K) -> Option<V> {
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.slots.get(key)?.1.get().cloned()
    }

    /// As [`Self::get`] for each item. The missing ones are made side by side.
    pub fn get_all<T: Sync>(&self, items: &[(K, T)], make: impl Fn(&T) -> V + Sync) -> Vec<V>
    where
        V: Send + Sync,
    {
        let slots: Vec<_> = items.iter().map(|(key, item)| (self.slot(key), item)).collect();
        let get = |(slot, item): &(Arc<OnceLock<V>>, &T)| slot.get_or_init(|| make(item)).clone();
        let missing: Vec<_> = slots.iter().filter(|(slot, _)| slot.get().is_none()).collect();
        for group in missing.chunks(SIDE_BY_SIDE) {
            thread::scope(|scope| {
                group[1..].iter().for_each(|slot| drop(scope.spawn(|| get(slot))));
                get(group[0]);
            });
        }
        slots.iter().map(get).collect()
    }

    fn slot(&self, key: &K) -> Arc<OnceLock<V>> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.clock += 1;
        let Entries { slots, clock } = &mut *entries;
        if let Some((used, slot)) = slots.get_mut(key) {
            *used = *clock;
            return slot.clone();
        }
        if let Some((budget, weigh)) = self.budget {
            let mut weights: Vec<_> = (slots.iter())
                .filter_map(|(key, (used, slot))| Some((*used, weigh(slot.get()?), key.clone())))
                .collect();
            weights.sort_by_key(|(used, ..)| std::cmp::Reverse(*used));
            let mut total = 0;
            for (_, weight, key) in weights {
                total += weight;
                if total > budget && weight > 0 {
                    slots.remove(&key);
                }
            }
        }
        slots.entry(key.clone()).or_insert((*clock, Arc::default())).1.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn a_value_is_made_once_however_many_wait_for_it() {
        let (cache, made) = (Cache::default(), AtomicUsize::new(0));
        let items: Vec<_> = (0..40).map(|job| (job % 3, job % 3)).collect();
        let make = |item: &i32| (made.fetch_add(1, Ordering::Relaxed), item * 2).1;
        assert_eq!(cache.get_all(&items, make)[..4], [0, 2, 4, 0]);
        assert_eq!(made.into_inner(), 3);
    }

    #[test]
    fn the_least_recently_used_go_first_and_those_in_use_stay() {
        let cache = Cache::with_budget(10, |weight: &usize| *weight);
        for (key, weight) in [("in use", 0), ("a", 6), ("b", 6), ("a", 6), ("c", 6)] {
            cache.get(&key, || weight);
        }
        assert_eq!(["in use", "a", "b"].map(|key| cache.get(&key, || 99)), [0, 6, 99]);
    }
}
