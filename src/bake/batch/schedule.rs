//! Runs jobs side by side, in bounded memory.
//!
//! A job is parallel inside, so one large job fills the cores, and small ones fill them together.
//! A nested `par_iter` would do both, but a worker that waits inside one job steals another, with no
//! bound on how many are open. So a few plain threads each hand the pool one job at a time.

use std::sync::{Condvar, Mutex};
use std::thread;

use rayon::ThreadPool;

/// What all open jobs together may need. A larger job runs alone.
const BYTES_AT_ONCE: u64 = 128 << 20;

/// Starts `work` on each job in order, on threads outside `pool`.
pub fn run<T: Send>(
    pool: &ThreadPool,
    jobs: Vec<T>,
    bytes: impl Fn(&T) -> u64 + Sync,
    work: impl Fn(T) + Sync,
) {
    // One more than the workers, so that a job is always waiting when another ends.
    let feeders = jobs.len().min(pool.current_num_threads() + 1);
    let queue = Mutex::new(jobs.into_iter());
    let (open, closed) = (Mutex::new(0), Condvar::new());
    let admit = || {
        let mut queue = queue.lock().unwrap();
        let job = queue.next()?;
        let claim = bytes(&job).min(BYTES_AT_ONCE);
        let is_full = |open: &mut u64| *open + claim > BYTES_AT_ONCE;
        *closed.wait_while(open.lock().unwrap(), is_full).unwrap() += claim;
        Some((job, claim))
    };
    let feed = || {
        while let Some((job, claim)) = admit() {
            work(job);
            *open.lock().unwrap() -= claim;
            closed.notify_one();
        }
    };
    thread::scope(|scope| {
        for _ in 1..feeders {
            scope.spawn(feed);
        }
        feed();
    });
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use rayon::prelude::*;

    use super::*;
    use crate::threads::workers;

    #[test]
    fn open_jobs_never_exceed_the_budget() {
        let sizes: Vec<u64> = (0..200).map(|job| BYTES_AT_ONCE / [1, 2, 3, 64][job % 4]).collect();
        let (open, done) = (AtomicU64::new(0), AtomicU64::new(0));
        let most = AtomicU64::new(0);
        run(&workers(Some(4)).unwrap(), sizes, u64::clone, |size| {
            most.fetch_max(open.fetch_add(size, SeqCst) + size, SeqCst);
            (0..64).into_par_iter().for_each(|_| thread::yield_now());
            open.fetch_sub(size, SeqCst);
            done.fetch_add(1, SeqCst);
        });
        assert_eq!((done.into_inner(), most.into_inner()), (200, BYTES_AT_ONCE));
    }
}
