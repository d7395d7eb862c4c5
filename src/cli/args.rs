//! The command line's grammar. The doc comments are its help text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint, value_parser};

use crate::bake::batch::{DEFAULT_FOLDER, Shard};
use crate::recipe::Override;

pub const DEFAULT_OUT: &str = "out";
const MAX_THREADS: i64 = 1024;

/// Bakes shaders, particles, fire and frames into flipbooks, with no editor and no GPU
#[derive(Parser)]
#[command(name = "flipbake", version, after_help = "Try: flipbake bake fire-distort")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bake recipes into atlases, sequences and GIFs
    Bake(Bake),
    /// Find errors and flipbook faults, and write nothing
    Check(Batch),
    /// Write a commented recipe for a built-in, a shader, a material, a prefab or frames
    New(New),
    /// List the built-in effects, or describe one's parameters
    Effects {
        /// A built-in's name, a shader, a material, a prefab, frames or a recipe
        name: Option<PathBuf>,
    },
    /// Edit, play and bake recipes on a live page, served on loopback
    Preview(Preview),
    /// Write one HTML file that plays every flipbook in an output folder
    Review(Review),
    /// Print the recipe's JSON Schema, for editors
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// What to work on, and with how many threads.
#[derive(Args)]
pub struct Work {
    /// Recipes, folders of recipes, shaders, materials, prefabs, frames, or a built-in's name
    #[arg(value_name = "PATH", default_value = DEFAULT_FOLDER)]
    pub paths: Vec<PathBuf>,
    /// Override any recipe key, such as frame.size=512 or params._Speed=2
    #[arg(short, long = "set", value_name = "KEY=VALUE", value_parser = parse_override)]
    pub set: Vec<Override>,
    /// Threads to use [default: one per core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    pub jobs: Option<u16>,
}

#[derive(Args)]
pub struct Batch {
    #[command(flatten)]
    pub work: Work,
    /// Do only part I of N of the jobs, counted from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Fail any job that has a warning
    #[arg(long)]
    pub deny_warnings: bool,
    /// Print only errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Print a report on standard output: each job's status, files, warnings and seconds
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Bake {
    /// The output folder
    #[arg(short, long, value_name = "DIR", default_value = DEFAULT_OUT, value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    #[command(flatten)]
    pub batch: Batch,
    /// Bake even what is up to date, and replace files that are edited, read-only or another's
    #[arg(short, long)]
    pub force: bool,
    /// Keep running, and bake again whenever an input changes
    #[arg(short, long)]
    pub watch: bool,
    /// Write nothing; exit 1 if the output folder differs from what a bake would write
    #[arg(long, conflicts_with_all = ["watch", "depfile"])]
    pub verify: bool,
    /// Write the files that each output depends on, for make and ninja
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
}

#[derive(Args)]
pub struct New {
    /// A built-in's name, a shader, a material, a prefab or frames
    pub effect: PathBuf,
    /// The recipe's name, and so its outputs' [default: the effect's]
    #[arg(long)]
    pub name: Option<String>,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER, value_hint = ValueHint::DirPath)]
    pub dir: PathBuf,
    /// Write a built-in's or a Shader Graph's shader too, to edit or to use in Unity
    #[arg(long)]
    pub eject: bool,
}

// With no path it reaches the whole working folder, so it must know whether one was given.
#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.default_value(None)))]
pub struct Preview {
    #[command(flatten)]
    pub work: Work,
    /// The folder that Bake writes to [default: out]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: 7878, or any free one]
    #[arg(short, long)]
    pub port: Option<u16>,
}

#[derive(Args)]
pub struct Review {
    /// The output folder
    #[arg(default_value = DEFAULT_OUT, value_hint = ValueHint::DirPath)]
    pub dir: PathBuf,
    /// The page to write. It replaces an earlier one, and no other file
    #[arg(long, value_name = "FILE")]
    pub to: PathBuf,
    /// Show what has changed since this output folder
    #[arg(long, value_name = "OLD_DIR", value_hint = ValueHint::DirPath)]
    pub against: Option<PathBuf>,
}

impl Work {
    pub fn threads(&self) -> Option<usize> {
        self.jobs.map(usize::from)
    }
}

fn parse_override(text: &str) -> Result<Override, String> {
    Override::parse(text).map_err(|error| [vec![error.message], error.help].concat().join("; "))
}
