//! `flipbake review`: one HTML file that plays an output folder.
//!
//! 1. `folder` finds each flipbook's files, and `contents` and `atlas` say what they hold.
//! 2. `entry` pairs those of two folders by name, and settles how large each can be shown.
//! 3. `strip` decodes each map, by `stored`, and packs its frames.
//! 4. `page` joins those with the code in `assets/review`.

mod atlas;
mod contents;
mod entry;
mod folder;
mod page;
mod stored;
mod strip;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::entry::Entry;
use super::args::Review;
use super::print;
use crate::bake::batch::{create, replace};
use crate::diagnostic::{Diagnostic, Result};
use crate::threads::workers;

/// `Ok(false)` if the page was written, but some flipbook on it could not be read.
pub fn write(Review { dir, to, against }: &Review) -> Result<bool> {
    is_taken(to)?;
    let entries = workers(None)?.install(|| {
        let before = against.as_deref().map(folder::flipbooks).transpose()?;
        Result::<_>::Ok(Entry::all(before, folder::flipbooks(dir)?))
    })?;
    if entries.is_empty() {
        return Err(Diagnostic::error(format!("`{}` holds no flipbooks", dir.display()))
            .help("name the folder that `flipbake bake` wrote"));
    }
    let page = page::html(&entries);
    if is_taken(to)? { replace(to, page.as_bytes()) } else { create(to, page.as_bytes()) }?;

    let faults: Vec<_> = entries.iter().flat_map(Entry::faults).collect();
    faults.iter().for_each(|fault| print::diagnostic(fault));
    print::message(&entry::summary(&entries));
    print::output(&format!("{}\n", to.display()))?;
    Ok(faults.is_empty())
}

/// Whether an earlier page is at `path`. Anything else there is an error.
fn is_taken(path: &Path) -> Result<bool> {
    if path.symlink_metadata().is_err() {
        return Ok(false);
    }
    let mut start = [0; 128];
    // Opening a pipe would block.
    let is_read =
        path.is_file() && File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok();
    if is_read && page::starts_one(&start) {
        return Ok(true);
    }
    Err(Diagnostic::error(format!(
        "`{}` is there already, and is not a review page",
        path.display()
    ))
    .help("give `--to` another name"))
}
