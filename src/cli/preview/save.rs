//! What the page writes: its changes into a recipe, new recipes, and dropped pictures.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::draft::{Document, Draft, Edit};
use super::rewrite::is_same;
use super::tree::{self, json_of};
use super::workspace::Workspace;
use crate::bake::batch::{cannot, create, is_recipe, replace};
use crate::cli::new;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::load::{Job, is_frames, stem_of};
use crate::picture::decode_image;
use crate::threads::workers;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Beside the recipe.
const DROPPED_FOLDER: &str = "textures";

/// Two tabs must not both read a recipe before either has written it.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Deserialize)]
pub struct Save {
    draft: Draft,
    /// For a bare effect's recipe. By default, the effect's.
    name: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Saved {
    Written {
        file: String,
        before: Json,
        after: Json,
    },
    /// Nothing was written, since these keys were changed on disk as well.
    Disputed {
        conflicts: Vec<Conflict>,
    },
}

#[derive(Serialize)]
pub struct Conflict {
    key: Vec<String>,
    theirs: Option<Json>,
}

pub fn save(Save { draft, name }: Save, workspace: &Workspace) -> Result<Saved> {
    let _alone = WRITING.lock();
    let saved = draft.saved(workspace)?;
    let edited = draft.applied_to(&saved, workspace)?;
    let conflicts = conflicts(&draft, &saved, &edited);
    if !conflicts.is_empty() {
        return Ok(Saved::Disputed { conflicts });
    }
    // A thread of its own, since every other may be deep in a frame.
    let (pool, base) = (workers(Some(1))?, Draft { file: draft.file.clone(), ..Draft::default() });
    // A broken shader must not stand in the way, but the changes must not be what breaks it.
    if let Err(error) = draft.job(&edited, workspace, &pool)
        && base.job(&saved, workspace, &pool).err().is_none_or(|it| it.message != error.message)
    {
        return Err(error);
    }
    let file = match is_recipe(&draft.file) {
        true => rewrite(&draft, &saved, &edited)?,
        false => write_new(&draft, &base.job(&saved, workspace, &pool)?, name, workspace)?,
    };
    let after = Draft { file: file.clone(), ..draft }.saved(workspace)?;
    let [before, after] = [saved, after].map(|it| json_of(&it.tree));
    Ok(Saved::Written { file: file.display().to_string(), before, after })
}

/// The keys that have another value on disk than the page knew of, and would lose it.
fn conflicts(draft: &Draft, saved: &Document, edited: &Document) -> Vec<Conflict> {
    let agree = |one: &Option<Json>, other: &Option<Json>| {
        is_same(one.as_ref().unwrap_or(&Json::Null), other.as_ref().unwrap_or(&Json::Null))
    };
    let conflict = |edit: &Edit| {
        let [theirs, ours] = [saved, edited].map(|it| tree::at(&it.tree, &edit.key).map(json_of));
        let is_disputed = !agree(&theirs, &edit.was) && !agree(&theirs, &ours);
        is_disputed.then(|| Conflict { key: edit.key.clone(), theirs })
    };
    draft.edits.iter().filter_map(conflict).collect()
}

fn rewrite(draft: &Draft, saved: &Document, edited: &Document) -> Result<PathBuf> {
    let refuse = |why| Diagnostic::error(format!("cannot save {}: {why}", saved.source.name));
    let bytes = fs::read(&draft.file).map_err(cannot("read", &draft.file))?;
    let text = str::from_utf8(&bytes).map_err(|_| refuse("it is not UTF-8"))?;
    if Source::decode("", &bytes).text != saved.source.text {
        return Err(refuse("it has just been changed").help("save again"));
    }
    if edited.source.text != saved.source.text {
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        replace(&draft.file, format!("{mark}{}", edited.source.text).as_bytes())?;
    }
    Ok(draft.file.clone())
}

/// As `flipbake new` would, under the first name that is free.
fn write_new(
    draft: &Draft,
    job: &Job,
    name: Option<String>,
    workspace: &Workspace,
) -> Result<PathBuf> {
    let folder = draft.folder(workspace);
    let listed = workspace.list();
    let taken: Vec<_> =
        listed.iter().filter(|it| is_recipe(it)).map(|it| stem_of(it).to_lowercase()).collect();
    let stem = file_stem(&name.unwrap_or_else(|| stem_of(&draft.file)));
    let is_free = |stem: &String| {
        !taken.contains(&stem.to_lowercase())
            && folder.join(format!("{stem}.toml")).symlink_metadata().is_err()
    };
    let stem = numbered(&stem).find(is_free).expect("the numbers never end");
    let file = folder.join(format!("{stem}.toml"));

    let hinted =
        Source::new(file.display().to_string(), new::recipe(job, &draft.effect(workspace)?, &stem));
    let edited = draft.applied_to(&Document::parse(hinted, folder)?, workspace)?;
    workspace.folders.admit(&file)?;
    create(&file, edited.source.text.as_bytes())?;
    workspace.add(&file);
    Ok(file)
}

/// Copies a picture to a recipe's side, and gives its path from there. A file that has its name is
/// kept. Nothing but pictures is taken, since other files can name further ones.
pub fn keep_picture(
    draft: &Draft,
    name: &str,
    bytes: &[u8],
    workspace: &Workspace,
) -> Result<String> {
    decode_image(name, bytes)?;
    let name = Path::new(name.rsplit(['/', '\\']).next().unwrap_or(name));
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension == "json" || !is_frames(&extension) {
        return Err(Diagnostic::error(format!("`{}` is not named like a picture", name.display())));
    }
    let stem = file_stem(&name.file_stem().unwrap_or_default().to_string_lossy());
    let _alone = WRITING.lock();
    for stem in numbered(&stem) {
        let written = format!("{DROPPED_FOLDER}/{stem}.{extension}");
        let file = draft.folder(workspace).join(&written);
        workspace.folders.admit(file.parent().unwrap_or(&file))?;
        match file.symlink_metadata() {
            Err(_) => return create(&file, bytes).map(|()| written),
            Ok(it) if it.is_file() && fs::read(&file).is_ok_and(|it| it == bytes) => {
                return Ok(written);
            }
            Ok(_) => {}
        }
    }
    unreachable!("the numbers never end")
}

/// One that every system takes, that is not hidden, and that does not mark a recipe as a base.
fn file_stem(wanted: &str) -> String {
    const LONGEST: usize = 60;
    let plain = |c: char| if c.is_alphanumeric() || "-_ ".contains(c) { c } else { '_' };
    let stem: String = wanted.chars().take(LONGEST).map(plain).collect();
    Some(stem.trim_matches(['_', ' '])).filter(|it| !it.is_empty()).unwrap_or("untitled").into()
}

fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()].into_iter().chain((2..).map(move |number| format!("{stem}-{number}")))
}
