//! Follows a bake for the page.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::stream::Stream;
use crate::bake::Progress;

/// How many times one bake moves the page's progress bar.
const PROGRESS_STEPS: usize = 16;

pub struct Meter<'a> {
    stream: &'a Stream,
    frames: AtomicUsize,
    done: AtomicUsize,
}

impl<'a> Meter<'a> {
    /// It says nothing of frames until it is started.
    pub fn new(stream: &'a Stream) -> Self {
        Self { stream, frames: 0.into(), done: 0.into() }
    }
}

impl Progress for Meter<'_> {
    fn start(&self, frames: usize) {
        self.frames.store(frames, Ordering::Relaxed);
    }

    fn advance(&self) {
        let (done, frames) =
            (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.frames.load(Ordering::Relaxed));
        if done.is_multiple_of(frames.div_ceil(PROGRESS_STEPS)) {
            self.stream
                .send(json!({ "is": "progress", "fraction": done as f64 / frames as f64 }), &[]);
        }
    }

    fn simulate(&self, done: usize, steps: usize) {
        if done.is_multiple_of(steps.div_ceil(PROGRESS_STEPS)) {
            self.stream
                .send(json!({ "is": "simulating", "fraction": done as f64 / steps as f64 }), &[]);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.stream.is_unwanted()
    }
}
