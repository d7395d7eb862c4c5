//! The HTML file: the page's code, a JSON list of the entries, and their strips as base64.

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use super::entry::{Entry, Version};
use super::strip::shrunk;
use crate::cli::PLAYER;
use crate::cli::texture_memory::texture_memory;

static REVIEW: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/review");

/// Every release must know the pages of all others by this.
const MARK: &str = "<!doctype html><!-- Written by `flipbake review`, which replaces it. -->";

pub fn starts_one(bytes: &[u8]) -> bool {
    bytes.starts_with(MARK.as_bytes())
}

pub fn html(entries: &[Entry]) -> String {
    let mut strips = BTreeMap::new();
    let listed = entries.iter().map(|entry| {
        let versions = entry.versions.iter().map(|it| describe(it, entry.shrink, &mut strips));
        let versions: Vec<_> = versions.collect();
        json!({ "name": entry.name, "status": entry.status, "shrink": entry.shrink, "versions": versions })
    });
    let listed = Value::from_iter(listed);

    let asset =
        |name| REVIEW.get_file(name).and_then(|it| it.contents_utf8()).expect("it is embedded");
    let mut page =
        format!("{MARK}\n{}<style>\n{}</style>\n", asset("index.html"), asset("style.css"));
    page += &format!("<script type=\"importmap\">{}</script>\n", json!({ "imports": modules() }));
    // No name or message can end the element, or start a comment in it.
    let listed = listed.to_string().replace('<', "\\u003c");
    page += &format!("<script type=\"application/json\" id=\"entries\">{listed}</script>\n");
    for (id, packed) in strips {
        page += &format!("<script type=\"text/plain\" id=\"{id}\">");
        BASE64_STANDARD.encode_string(packed, &mut page);
        page += "</script>\n";
    }
    page + "<script type=\"module\">import \"review/main.js\";</script>\n"
}

/// Each module as a `data:` address. Those have no folder, so relative imports get bare names.
fn modules() -> BTreeMap<String, String> {
    let files = [("review", &REVIEW), ("player", &PLAYER)].into_iter().flat_map(|(folder, all)| {
        all.files()
            .filter_map(move |file| Some((folder, file.path().to_str()?, file.contents_utf8()?)))
    });
    let module = |(folder, name, text): (&str, &str, &str)| {
        let text = text
            .replace("from \"../", "from \"")
            .replace("from \"./", &format!("from \"{folder}/"));
        (
            format!("{folder}/{name}"),
            format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text)),
        )
    };
    files.filter(|(_, name, _)| name.ends_with(".js")).map(module).collect()
}

/// As `assets/review/entries.js` has it. A strip that several share is added to `strips` once.
fn describe<'a>(
    version: &'a Version,
    shrink: u32,
    strips: &mut BTreeMap<String, &'a [u8]>,
) -> Value {
    let Version { flipbook, strips: own } = version;
    let findings =
        flipbook.findings.iter().map(|it| json!({ "message": it.message, "help": it.help }));
    let findings = Value::from_iter(findings);
    let Some((contents, own)) = version.read() else {
        return json!({ "findings": findings, "error": own.as_ref().err().map(|it| &it.message) });
    };
    let ([width, height], frames) = (shrunk(contents.size, shrink), contents.frames());
    let mut layout = contents.playback.clone();
    for (key, value) in [
        ("width", width as usize),
        ("height", height as usize * frames),
        ("columns", 1),
        ("rows", frames),
        ("frames", frames),
    ] {
        layout[key] = value.into();
    }
    if layout["motion"].is_object() {
        layout["motion"]["cell"] = json!(shrunk(contents.cell, shrink));
    }
    let mut ids = serde_json::Map::new();
    for (map, strip) in own {
        let id = format!("strip-{:.32}", blake3::hash(&strip.packed).to_hex());
        ids.insert(map.suffix().strip_prefix('_').unwrap_or("color").into(), id.clone().into());
        strips.insert(id, &strip.packed);
    }
    json!({
        "findings": findings,
        "flipbook": {
            "layout": layout,
            "strips": ids,
            "size": contents.size,
            "cell": contents.cell,
            "is_guessed": contents.is_guessed,
            "files": Value::from_iter(contents.files().map(figures)),
            "copies": Value::from_iter(flipbook.copies.iter().map(|it| figures(it))),
        },
    })
}

fn figures(file: &Path) -> Value {
    json!({
        "name": file.file_name().map(|name| name.to_string_lossy()),
        "bytes": file.metadata().map_or(0, |about| about.len()),
        "memory": texture_memory(file),
    })
}
