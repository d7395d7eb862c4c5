//! Reads input files, from disk or from the binary, once for a whole batch, and notes which ones
//! each job read or missed.

mod cache;
mod embedded;
mod location;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, panic};

pub use self::cache::Cache;
pub use self::embedded::{BUILD, EFFECTS, INCLUDES};
pub use self::location::Location;
use crate::diagnostic::{Diagnostic, ErrorKind, Result, Source};

/// Of a recipe, shader, include or material.
pub const MAX_TEXT_BYTES: u64 = 8 << 20;
/// How many results [`Files::recent`] keeps for each caller.
const RECENT: usize = 64;

/// Each place in the code that shares results has a cache of its own, of its own types.
type Caches = Cache<(&'static panic::Location<'static>, TypeId), Arc<dyn Any + Send + Sync>>;

/// A result, with the files that were read to reach it.
type Noted<T> = (T, Arc<BTreeSet<PathBuf>>);

pub trait Shareable: Clone + Send + Sync + 'static {}
impl<T: Clone + Send + Sync + 'static> Shareable for T {}

/// One job's view of the files. Clones take each file to stay as any of them first saw it.
#[derive(Clone, Default)]
pub struct Files {
    caches: Arc<Caches>,
    /// Every file on disk that was asked for, be it missing.
    pub inputs: BTreeSet<PathBuf>,
}

/// A file known by its content, whose bytes are read again if they turn out to be needed.
#[derive(Clone, Debug)]
pub struct Input {
    pub location: Location,
    pub digest: blake3::Hash,
    pub size: u64,
    limit: u64,
}

impl Files {
    pub fn text(&mut self, location: &Location) -> Result<Arc<Source>> {
        self.note(location);
        self.shared(location, |_| {
            Ok(Source::decode(location.to_string(), &read(location, MAX_TEXT_BYTES)?))
        })
    }

    pub fn exists(&mut self, location: &Location) -> bool {
        self.note(location);
        match location {
            Location::Disk(path) => path.is_file(),
            Location::Embedded(path) => embedded::file(path).is_some(),
        }
    }

    /// What a folder holds, in no order. Names that are not Unicode are left out.
    pub fn names_in(&mut self, folder: &Location) -> Result<Arc<[String]>> {
        self.shared(folder, |_| {
            let name = |entry: io::Result<DirEntry>| entry.map(|it| it.file_name().into_string());
            let names = Path::new(".").join(folder.path()).read_dir();
            let names = names.and_then(|entries| entries.map(name).collect::<io::Result<Vec<_>>>());
            names.map(|names| names.into_iter().flatten().collect()).map_err(|cause| {
                Diagnostic::of_kind(ErrorKind::Io, format!("cannot read {folder}: {cause}"))
            })
        })
    }

    pub fn input(&mut self, location: Location, limit: u64) -> Result<Input> {
        self.note(&location);
        let (digest, size) = self.shared(&location, |_| {
            read(&location, limit).map(|bytes| (digest(&location, &bytes), bytes.len() as u64))
        })?;
        Ok(Input { digest, size, location, limit })
    }

    /// Makes something once for the batch, and counts the files read for it among the inputs of
    /// all who ask. `make` must not use rayon: see [`Cache::get`].
    #[track_caller]
    pub fn shared<K: Shareable + Eq + Hash, T: Shareable>(
        &mut self,
        key: &K,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.cached(Cache::default, key, make)
    }

    /// As [`Self::shared`], for what is too large to keep for a whole batch.
    #[track_caller]
    pub fn recent<K: Shareable + Eq + Hash, T: Shareable>(
        &mut self,
        key: &K,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.cached(|| Cache::with_budget(RECENT, |_| 1), key, make)
    }

    #[track_caller]
    fn cached<K: Shareable + Eq + Hash, T: Shareable>(
        &mut self,
        new: fn() -> Cache<K, Noted<T>>,
        key: &K,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let caller = (panic::Location::caller(), new.type_id());
        let cache = self.caches.get(&caller, || Arc::new(new()));
        let cache: &Cache<K, Noted<T>> = cache.downcast_ref().expect("its type is part of its key");
        let (made, inputs) = cache.get(key, || {
            let mut files = Self { caches: self.caches.clone(), inputs: BTreeSet::new() };
            (make(&mut files), Arc::new(files.inputs))
        });
        self.inputs.extend(inputs.iter().cloned());
        made
    }

    /// Notes that a file which was searched for may yet appear anywhere below `folder`.
    pub fn miss_below(&mut self, folder: &Path) {
        self.inputs.insert(folder.to_owned());
    }

    fn note(&mut self, location: &Location) {
        if let Location::Disk(path) = location {
            self.inputs.insert(path.clone());
        }
    }
}

impl Input {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let bytes = read(&self.location, self.limit)?;
        if digest(&self.location, &bytes) != self.digest {
            return Err(Diagnostic::error(format!("{} changed during the bake", self.location)));
        }
        Ok(bytes)
    }
}

/// The same for a file that was checked out on Windows.
pub fn text_digest(text: &[u8]) -> blake3::Hash {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let lines =
        text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    blake3::hash(&lines.collect::<Vec<_>>().join(&b'\n'))
}

fn digest(location: &Location, bytes: &[u8]) -> blake3::Hash {
    match location.extension().as_str() {
        "obj" | "gltf" | "prefab" | "mat" | "meta" | "asset" | "mesh" | "anim" | "controller" => {
            text_digest(bytes)
        }
        _ => blake3::hash(bytes),
    }
}

fn read(location: &Location, limit: u64) -> Result<Vec<u8>> {
    let refuse = |cause: &str| {
        Diagnostic::of_kind(ErrorKind::Io, format!("cannot read {location}: {cause}"))
    };
    let path = match location {
        Location::Disk(path) => path,
        Location::Embedded(path) => {
            return embedded::file(path)
                .map(Vec::from)
                .ok_or_else(|| refuse("there is no such file"));
        }
    };
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => suggest_neighbour(refuse("there is no such file"), path),
        _ => refuse(&error.to_string()),
    };
    let metadata = path.metadata().map_err(explain)?;
    if !metadata.is_file() {
        return Err(refuse("it is not a plain file"));
    }
    if metadata.len() > limit {
        return Err(refuse(&format!("it is larger than the limit of {} MiB", limit >> 20)));
    }
    let bytes = std::fs::read(path).map_err(explain)?;
    if is_lfs_pointer(&bytes) {
        return Err(refuse("it is a Git LFS pointer").help("fetch the file with `git lfs pull`"));
    }
    Ok(bytes)
}

/// What a checkout holds in place of a file that Git LFS has not fetched.
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// Offers the nearest name to the first part of a path that does not exist.
fn suggest_neighbour(error: Diagnostic, path: &Path) -> Diagnostic {
    let listed = path.ancestors().find_map(|missing| {
        let folder = Path::new(".").join(missing.parent()?);
        Some((missing.file_name()?.to_string_lossy(), folder.read_dir().ok()?))
    });
    let Some((wrong, entries)) = listed else { return error };
    let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    error.suggest(&wrong, names.filter(|name| *name != wrong && !name.ends_with(".meta")))
}
