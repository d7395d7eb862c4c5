//! The files that are embedded in the binary.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::text_digest;

pub static EFFECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/effects");
pub static INCLUDES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/include");

/// Tells this build from any that may draw differently: a hash of the source, from `build.rs`, and
/// of the include files as this binary holds them.
pub static BUILD: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = blake3::Hasher::new();
    hasher.update(env!("FLIPBAKE_SOURCE_HASH").as_bytes());
    let mut folders = vec![&INCLUDES];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            hasher.update(text_digest(file.contents()).as_bytes());
        }
    }
    format!("{:.16}", hasher.finalize().to_hex())
});

/// By its path below `assets`. Shaders spell the authors' library `Flipbake`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    let file = match path.split_once('/')? {
        ("effects", path) => EFFECTS.get_file(path),
        ("include", path) => INCLUDES.get_file(path.replacen("Flipbake/", "flipbake/", 1)),
        _ => None,
    };
    file.map(include_dir::File::contents)
}
