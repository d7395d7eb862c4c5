//! Bakes game effects into flipbooks, with no editor and no GPU, to the same bytes on every machine.
//!
//! # Frames as pixels
//!
//! An [`Effect`] is a recipe, an effect's own file or a built-in's name. Any key of a recipe can be
//! set on it, as with `--set`. Its [`Clip`] draws frames in any order, from any thread.
//!
//! ```
//! use flipbake::Effect;
//!
//! let mut torch = Effect::load("torch")?;
//! torch.set("frame.size", 32)?.set("time.frames", 4)?;
//!
//! let clip = torch.clip()?;
//! let [red, _, blue, alpha] = clip.frame(0)?.pixel(16, 20);
//! assert!(red > blue && alpha > 0);
//!
//! let atlas = clip.atlas()?;
//! assert_eq!((atlas.columns, atlas.rows, atlas.image.width), (2, 2, 64));
//! # Ok::<(), flipbake::Error>(())
//! ```
//!
//! # Errors
//!
//! An [`Error`] prints as the command prints it, with its place and advice. Programs branch on its
//! [`ErrorKind`]. A value that is refused leaves the effect as it was.
//!
//! ```
//! use flipbake::{Effect, ErrorKind};
//!
//! let mut torch = Effect::load("torch")?;
//! let error = torch.set("time.frmes", 4).unwrap_err();
//! assert_eq!(error.kind, ErrorKind::UnknownKey);
//! assert!(error.to_string().contains("did you mean `frames`?"));
//! # Ok::<(), flipbake::Error>(())
//! ```
//!
//! # Baking to a folder
//!
//! A [`Bake`] does what `flipbake bake` does: it skips what is up to date, and overwrites nothing
//! that it did not write. A [`Progress`] follows it, and can cancel it.
//!
//! ```
//! use std::sync::atomic::{AtomicUsize, Ordering};
//!
//! use flipbake::{Bake, Progress, Status};
//!
//! struct Counter(AtomicUsize);
//!
//! impl Progress for Counter {
//!     fn advance(&self) {
//!         self.0.fetch_add(1, Ordering::Relaxed);
//!     }
//! }
//!
//! let (out, counter) = (tempfile::tempdir()?, Counter(0.into()));
//! let mut bake = Bake::new(["torch", "smoke"], out.path());
//! bake.set("frame.size", 16)?.set("time.frames", 4)?;
//!
//! assert!(bake.run(&counter)?.is_success());
//! assert!(out.path().join("torch.png").exists());
//! assert_eq!(counter.0.into_inner(), 8);
//! assert_eq!(bake.run(&())?.outcomes[0].status, Status::UpToDate);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! Both are on by default.
//!
//! - `cli` builds the command. Turn it off to leave its crates out.
//! - `native` generates machine code. Without it, an interpreter gives the same bytes more slowly.

// The command and native code are the only users of some of what is below.
#![cfg_attr(not(all(feature = "cli", feature = "native")), allow(dead_code, unused_imports))]

// A module uses only those in the groups above its own.
mod diagnostic;
mod math;

mod files;
mod picture;
mod threads;

mod ir;
mod recipe;

mod encode;
mod finish;
mod lang;
mod mesh;
mod vm;

mod fluid;
mod particles;

mod scene;

mod engines;
mod frontends;
mod raster;

mod load;
mod render;

mod bake;

mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use api::{Atlas, Bake, Clip, Effect};
pub use bake::Progress;
pub use bake::batch::{Outcome, Report, Status};
pub use bake::produce::Image;
pub use diagnostic::{Diagnostic as Error, ErrorKind, Place, Severity};

/// For this repository's benchmarks and fuzzers. Nothing in it is stable.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($module:ident),*) => {$(pub mod $module { pub use crate::$module::*; })*};
    }
    open!(bake, diagnostic, encode, files, finish, frontends, lang, load, math, picture, recipe);
    open!(fluid, mesh, particles, render, scene, threads);
}

#[cfg(test)]
#[path = "../tests/unit/mod.rs"]
mod tests;
