//! What a job last wrote: `.flipbake/NAME.json` in the output folder.
//!
//! There is one record per job and it holds nothing of the machine, so the folders of shards merge
//! by copying. Projects commit records: every later release must read this format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::content::Found;
use super::folder::cannot;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::BUILD;

/// The folder of records. Unity and Godot skip names that start with a dot.
const FOLDER: &str = ".flipbake";

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    #[serde(flatten)]
    pub stamp: Stamp,
    /// The BLAKE3 hash of each file as the job made it, by its path.
    pub files: BTreeMap<String, String>,
    /// Only while files are being moved into place: the hashes of ours that they replace.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    replacing: BTreeMap<String, String>,
    /// Kept so that a job that is up to date still reports them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

/// What files were made from. The first release recorded the inputs alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// The hash of all that reached the files.
    inputs: String,
    /// The hash of flipbake's own source, since two builds of one version may draw differently.
    #[serde(default)]
    build: String,
    /// The path of the recipe, shader or material, as `Origins::name` gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
}

impl Stamp {
    pub fn new(inputs: blake3::Hash, recipe: Option<String>) -> Self {
        Self { inputs: inputs.to_string(), build: BUILD.clone(), recipe }
    }
}

/// A warning less its place, whose file name depends on the working folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Warning {
    message: String,
    help: Vec<String>,
}

impl Record {
    pub fn new(stamp: Stamp, files: BTreeMap<String, String>, warnings: &[Diagnostic]) -> Self {
        let kept = |found: &Diagnostic| Warning {
            message: found.message.clone(),
            help: found.help.clone(),
        };
        let warnings = warnings.iter().map(kept).collect();
        Self { format: FORMAT, stamp, files, replacing: BTreeMap::new(), warnings }
    }

    /// The record that stands in for this one until its files are all in place. It matches no job.
    pub fn unfinished(&self, replacing: BTreeMap<String, String>) -> Self {
        let stamp = Stamp { inputs: String::new(), ..self.stamp.clone() };
        Self { stamp, replacing, ..self.clone() }
    }

    /// Whether `found` is what the job put at `path`, unaltered.
    pub fn wrote(&self, path: &str, found: &Found) -> bool {
        [&self.files, &self.replacing].iter().flat_map(|all| all.get(path)).any(|it| found.is(it))
    }

    /// Lower case, so that a job renamed by case alone finds its record on every file system.
    pub fn path(job: &str) -> String {
        format!("{FOLDER}/{}.json", job.to_lowercase())
    }

    /// Those of every job that has baked into `out`.
    pub fn all_in(out: &Path) -> Result<Vec<Self>> {
        let entries = fs::read_dir(out.join(FOLDER)).into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path()).filter(|path| path.is_file());
        paths.map(|path| Self::parse(&fs::read(&path).map_err(cannot("read", &path))?)).collect()
    }

    /// A record damaged by a merge conflict or a crash claims no file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        match serde_json::from_slice(bytes) {
            Ok(Version { format }) if format > FORMAT => Err(Diagnostic::error(format!(
                "a newer flipbake wrote these outputs (record format {format}; this one reads {FORMAT})"
            ))
            .help("update flipbake, or bake with `--force`")),
            _ => Ok(serde_json::from_slice(bytes).unwrap_or_default()),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(self).expect("a record has only string keys");
        bytes.push(b'\n');
        bytes
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let restored = |kept: &Warning| Diagnostic {
            help: kept.help.clone(),
            ..Diagnostic::warning(&kept.message)
        };
        self.warnings.iter().map(restored).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_one_is_read_as_it_was_released() {
        let stored = br#"{
            "format": 1,
            "inputs": "ab",
            "files": { "a.png": "cd" },
            "warnings": [{ "message": "a seam", "help": ["set `time.crossfade`"] }],
            "a field from a later release": 3
        }"#;
        let record = Record::parse(stored).unwrap();
        assert_eq!((record.stamp.inputs.as_str(), record.files["a.png"].as_str()), ("ab", "cd"));
        assert_eq!(record.warnings(), [Diagnostic::warning("a seam").help("set `time.crossfade`")]);
        assert_eq!(Record::parse(&record.to_bytes()).unwrap(), record);
    }
}
