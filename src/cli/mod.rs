//! The command line. This module alone prints.

pub(crate) mod args;
mod bake;
mod effects;
mod eject;
mod inspect;
mod json;
#[cfg_attr(all(target_os = "linux", target_env = "gnu"), path = "memory/glibc.rs")]
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), path = "memory/other.rs")]
mod memory;
pub(crate) mod new;
mod paths;
mod preview;
mod print;
mod reporter;
mod review;
mod texture_memory;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use include_dir::{Dir, include_dir};

use self::args::{Cli, Command};
use crate::diagnostic::Result;
use crate::threads::workers;

/// The modules that the preview and the review page share.
static PLAYER: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/player");

/// Runs the process's command line. The status is 0 when done, 1 on failure, 2 for bad usage.
pub fn main() -> ExitCode {
    memory::keep_freed_blocks();
    match run(Cli::parse().command) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            print::diagnostic(&error);
            ExitCode::FAILURE
        }
    }
}

/// `Ok(false)` is a failure that has been reported already.
fn run(command: Command) -> Result<bool> {
    let text = match command {
        Command::Bake(arguments) => return bake::bake(&arguments),
        Command::Check(arguments) => return bake::check(&arguments),
        Command::Preview(arguments) => match preview::serve(arguments)? {},
        Command::Review(arguments) => return review::write(&arguments),
        Command::New(arguments) => {
            let written = new::write(&arguments, &workers(None)?)?;
            written.iter().map(|path| format!("{}\n", path.display())).collect()
        }
        Command::Effects { name: None } => effects::list(),
        Command::Effects { name: Some(name) } => {
            workers(None)?.install(|| effects::describe(&name))?
        }
        Command::Schema => format!("{:#}\n", crate::recipe::schema().as_value()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "flipbake", &mut script);
            String::from_utf8_lossy(&script).into()
        }
    };
    print::output(&text)?;
    Ok(true)
}
