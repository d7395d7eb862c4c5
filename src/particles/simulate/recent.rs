//! The few moments that are worth keeping.
//!
//! `threads::Steps` makes a new state at every step, on a pool of its own. A step here is short
//! and serial, so the thread that asks takes it, in place, and only what was asked for is kept.

use std::sync::Arc;

use super::Moment;

const MAX_MOMENTS: usize = 64;
const MAX_PARTICLES: usize = 500_000;

/// Least recently used first.
#[derive(Default)]
pub struct Recent<K>(Vec<(K, Arc<Moment>)>);

impl<K: Copy + Ord> Recent<K> {
    pub fn get(&self, key: K) -> Option<Arc<Moment>> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone())
    }

    pub fn latest_up_to(&mut self, key: K) -> Option<(K, Arc<Moment>)> {
        let earlier = (0..self.0.len()).filter(|&at| self.0[at].0 <= key);
        let found = earlier.max_by_key(|&at| self.0[at].0)?;
        self.0[found..].rotate_left(1);
        self.0.last().cloned()
    }

    /// The earliest is never dropped, so that a second pass over a clip repeats no warm-up.
    pub fn insert(&mut self, key: K, moment: Moment) -> Arc<Moment> {
        let moment = Arc::new(moment);
        self.0.push((key, moment.clone()));
        let particles =
            |kept: &[(K, Arc<Moment>)]| kept.iter().map(|it| it.1.particle_count()).sum();
        while self.0.len() > MAX_MOMENTS || (self.0.len() > 3 && MAX_PARTICLES < particles(&self.0))
        {
            let is_earliest = self.0.iter().all(|entry| entry.0 >= self.0[0].0);
            self.0.remove(usize::from(is_earliest));
        }
        moment
    }
}
