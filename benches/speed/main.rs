//! The benchmarks: `cargo bench --features internals --bench speed -- [--reference DIR] [TABLE...]` prints Markdown.
//!
//! docs/performance.md has the method, and says what `DIR` holds.

mod batches;
mod cases;
mod encoders;
mod features;
mod finishing;
mod fluids;
mod layers;
mod peer;
mod scaling;
mod shading;
mod whole;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use clap::Parser;

#[derive(Parser)]
struct Options {
    #[arg(long)]
    reference: Option<PathBuf>,
    /// Times one recipe's shading and prints seconds. A back end is chosen once per process.
    #[arg(long, hide = true)]
    shade: Option<PathBuf>,
    /// The tables to print. Default: all.
    tables: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    if let Some(recipe) = &options.shade {
        return println!("{}", shading::best_pass(recipe));
    }
    let scratch = tempfile::tempdir().unwrap();
    let reference = options.reference.map(|folder| folder.canonicalize().unwrap());
    let (reference, scratch) = (reference.as_deref(), scratch.path());
    let cases = cases::all(reference, scratch);
    let tables: [(&str, &dyn Fn()); 12] = [
        ("shading", &|| shading::print(&cases)),
        ("whole", &|| whole::print(&cases, scratch)),
        ("start", &|| whole::print_start_up(reference, scratch)),
        ("scaling", &|| scaling::print(scratch)),
        ("png", &|| encoders::print_png(&cases)),
        ("gif", &|| encoders::print_gif(&cases)),
        ("formats", &|| encoders::print_others(&cases)),
        ("features", &|| features::print(scratch)),
        ("layers", &|| layers::print(scratch)),
        ("fluids", &|| fluids::print(scratch)),
        ("finishing", &finishing::print),
        ("batches", &batches::print),
    ];
    for (name, print) in tables {
        if options.tables.is_empty() || options.tables.iter().any(|table| table == name) {
            print();
        }
    }
}

fn heading(titles: &str) {
    println!("\n| {titles} |\n|{}", "---|".repeat(titles.split('|').count()));
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn best_of(passes: usize, pass: impl FnMut(usize) -> f64) -> f64 {
    (0..passes).map(pass).fold(f64::INFINITY, f64::min)
}

/// The standard output of a command that must succeed.
fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// What a command prints as JSON, of which a lone number is a case.
fn answer<T: serde::de::DeserializeOwned>(command: &mut Command) -> T {
    serde_json::from_slice(&output(command)).unwrap()
}
