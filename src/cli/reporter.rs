//! Tells the user how a batch is going: a line for each job, a progress bar, and a summary.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::print::{self, counted};
use crate::bake::Progress;
use crate::bake::batch::{Outcome, Report, Status};

/// The files of a job that its line names.
const NAMED_FILES: usize = 3;

pub struct Reporter<'a> {
    quiet: bool,
    /// Whether the batch has been overtaken, so that its work and its errors no longer matter.
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
    bar: ProgressBar,
    /// One broken shader fails every job that uses it, and its error is shown once.
    errors: Mutex<HashSet<String>>,
    start: Instant,
}

impl Progress for Reporter<'_> {
    fn advance(&self) {
        self.bar.inc(1);
    }

    fn simulate(&self, done: usize, steps: usize) {
        let news =
            if done < steps { format!(", {done}/{steps} steps of gas") } else { String::new() };
        self.bar.set_message(news);
    }

    fn start(&self, frames: usize) {
        let template = "{bar:32.yellow/dim} {pos}/{len} frames, {eta} left{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.bar.set_style(style.progress_chars("━╸─"));
        self.bar.set_length(frames as u64);
        if !self.quiet && frames > 0 {
            // It draws only on a terminal.
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    fn finish(&self, outcome: &Outcome) {
        if self.is_cancelled() && outcome.status == Status::Failed {
            return;
        }
        let is_hidden = self.quiet && outcome.status.is_success();
        let is_plain = matches!(outcome.status, Status::UpToDate | Status::Skipped);
        if is_hidden || (is_plain && outcome.warnings.is_empty() && outcome.edited.is_empty()) {
            return;
        }
        let mut lines = vec![headline(outcome)];
        lines.extend(outcome.edited.iter().map(|file| format!("  kept edited {}", file.display())));
        lines.extend(outcome.warnings.iter().map(|warning| warning.render(true)));
        if let Some(error) = outcome.error.as_ref().map(|error| error.render(true)) {
            if self.errors.lock().unwrap().insert(error.clone()) {
                lines.push(error);
            } else {
                lines[0] += ", for the same reason as another job";
            }
        }
        self.bar.suspend(|| print::message(&lines.join("\n")));
    }
}

impl<'a> Reporter<'a> {
    pub fn new(quiet: bool, is_cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        let bar = ProgressBar::hidden();
        Self { quiet, is_cancelled, bar, errors: Mutex::default(), start: Instant::now() }
    }

    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    pub fn summarize(&self, report: &Report) {
        self.bar.finish_and_clear();
        report.error.iter().for_each(print::diagnostic);
        if (self.quiet && report.is_success()) || self.is_cancelled() {
            return;
        }
        let mut parts = Vec::new();
        for (status, word, _) in WORDS {
            let count = report.outcomes.iter().filter(|outcome| outcome.status == status).count();
            parts.extend((count > 0).then(|| format!("{count} {word}")));
        }
        let warnings = report.outcomes.iter().map(|outcome| outcome.warnings.len()).sum();
        parts.extend((warnings > 0).then(|| counted(warnings, "warning")));
        let summary = if parts.is_empty() { "no jobs".into() } else { parts.join(", ") };
        print::message(&format!("{summary} in {:.2} s", self.seconds()));
    }
}

const WORDS: [(Status, &str, AnsiColor); 6] = [
    (Status::Baked, "baked", AnsiColor::Green),
    (Status::Checked, "checked", AnsiColor::Green),
    (Status::UpToDate, "up to date", AnsiColor::Green),
    (Status::Differs, "out of date", AnsiColor::Red),
    (Status::Failed, "failed", AnsiColor::Red),
    (Status::Skipped, "skipped", AnsiColor::Yellow),
];

fn headline(outcome: &Outcome) -> String {
    let (_, word, color) = WORDS.iter().find(|row| row.0 == outcome.status).expect("has a row");
    let style = color.on_default().bold();
    let detail = if outcome.status == Status::Baked {
        let named = outcome.files.iter().take(NAMED_FILES).map(|file| file.display().to_string());
        let more = outcome.files.len().saturating_sub(NAMED_FILES);
        let more = (more > 0).then(|| format!("and {more} more"));
        format!(": {}", named.chain(more).collect::<Vec<_>>().join(", "))
    } else if outcome.target.as_os_str() == &*outcome.name {
        String::new()
    } else {
        format!(" ({})", outcome.target.display())
    };
    format!("{style}{word}{style:#} {}{detail}", outcome.name)
}
