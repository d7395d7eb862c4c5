//! `new`: a commented recipe, or a built-in's own files.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::ThreadPool;

use super::args::New;
use super::eject;
use super::inspect::{self, columns, one_line, to_toml};
use super::paths::path_from;
use crate::bake::batch::{create, is_recipe};
use crate::diagnostic::{Diagnostic, Result};
use crate::load::{self, Job, Library, builtin, stem_of};
use crate::recipe::{self, Override};

const OUTPUT_EXAMPLE: &str = r#"
# Any [[output]] tables replace the effect's own list of files.
# [[output]]
# kind = "atlas"          # or "sequence", "gif", "apng"
# engines = ["unity"]     # or "godot", "unreal", "web"
"#;

/// Writes the files and returns their paths, the recipe's first.
pub fn write(New { effect, name, dir, eject }: &New, pool: &ThreadPool) -> Result<Vec<PathBuf>> {
    let stem = stem_of(effect);
    // A recipe whose name starts with `_` would be taken for a base.
    let name = name.as_deref().unwrap_or(stem.trim_start_matches('_'));
    let named = Override::parse(&format!("name={}", toml::Value::from(name)))?;
    let job = pool.install(|| Library::new().first_job(effect, &[named]))?;
    let builtin = effect.to_str().and_then(builtin);
    if builtin.is_none() && is_recipe(effect) {
        return Err(Diagnostic::error(
            "`new` takes a built-in's name, a shader, a material, a prefab or frames",
        )
        .help("to start from a recipe, write one that `extends` it"));
    }

    let (name, folder) = (job.name(), dir.join(job.name()));
    let [plain, ejected] = [dir, &folder].map(|folder| folder.join(format!("{name}.toml")));
    // Either would clash with the other when the folder is baked.
    [&plain, &ejected].into_iter().try_for_each(|path| ensure_free(path))?;
    let files = match builtin {
        Some(builtin) if *eject => {
            let others = eject::files(builtin, &job, pool)?;
            let others = others.into_iter().map(|(at, bytes)| (folder.join(at), bytes));
            [(ejected, builtin.recipe().into())].into_iter().chain(others).collect()
        }
        Some(builtin) => vec![(plain, recipe(&job, builtin.name, name).into())],
        None if *eject => {
            let Some(generated) = job.generated() else {
                return Err(Diagnostic::error(
                    "only a built-in, a Shader Graph or a Shadertoy export can be ejected",
                )
                .help("`flipbake effects` lists the built-ins"));
            };
            let files = load::eject(generated, &job, &|file| path_from(&folder, file))?;
            files.into_iter().map(|(at, bytes)| (folder.join(at), bytes)).collect()
        }
        None => vec![(plain, recipe(&job, &path_from(dir, effect), name).into())],
    };
    files.iter().try_for_each(|(path, _): &(_, Vec<u8>)| ensure_free(path))?;
    let mut written = Vec::new();
    for (path, bytes) in files {
        // Half a set would not bake, and would stand in the way of another try.
        create(&path, &bytes)
            .inspect_err(|_| written.iter().for_each(|path| _ = fs::remove_file(path)))?;
        written.push(path);
    }
    Ok(written)
}

fn ensure_free(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{}` already exists", path.display()))
        .help("choose another `--name` or `--dir`"))
}

/// Only `effect` is live, so the recipe follows later changes to its shader or material.
pub fn recipe(job: &Job, effect: &str, name: &str) -> String {
    let title = builtin(effect).map_or(name, |it| it.description());
    let schema = recipe::schema();
    let row = |table: &str, key: &str, value: Option<String>| {
        let about = schema.pointer(&format!("{table}/properties/{key}/description"))?.as_str()?;
        let about = one_line(about);
        let first_sentence = about.split_inclusive(". ").next()?.trim_end();
        Some((format!("{key} = {}", value?), first_sentence.to_owned()))
    };
    let section = |table: &str, rows: Vec<(&str, Option<String>)>| {
        let rows: Vec<_> =
            rows.into_iter().filter_map(|(key, value)| row(table, key, value)).collect();
        columns(&rows, "# ", "  # ")
    };
    let (time, frame) = (&job.recipe.time, &job.recipe.frame);
    let seed = section("", vec![("seed", to_toml(&inspect::seed(job)))]);
    let time = section(
        "/definitions/Time",
        vec![
            ("start", to_toml(&time.start)),
            ("duration", to_toml(&time.duration).or(to_toml(&time.seconds()))),
            ("frames", to_toml(&time.frame_count())),
            ("loop", to_toml(&time.looping)),
            ("crossfade", to_toml(&time.crossfade)),
        ],
    );
    let frame = section(
        "/definitions/FrameSettings",
        vec![
            ("size", to_toml(&frame.size)),
            ("samples", to_toml(&frame.samples)),
            ("alpha", to_toml(&frame.alpha)),
            ("padding", to_toml(&frame.padding)),
            ("trim", to_toml(&frame.trim)),
        ],
    );
    let params: Vec<_> = inspect::parameters(job)
        .map(|parameter| (parameter.setting(), parameter.about()))
        .collect();
    format!(
        "# {}\n# The values in comments are those in use. Uncomment one to change it.\n\
         effect = {}\n{seed}\n[time]\n{time}\n[frame]\n{frame}\n[params]\n{}{OUTPUT_EXAMPLE}",
        one_line(title),
        toml::Value::from(effect),
        columns(&params, "# ", "  # "),
    )
}
