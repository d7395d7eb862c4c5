//! Where a path really leads, and the way from one place to another.

use std::path::{Component, Path, PathBuf};

/// Absolute, with every link followed. The path need not exist.
pub fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_default().components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// The way from `folder`, which need not exist yet, to `file`. A file that is a link stays one.
pub fn path_from(folder: &Path, file: &Path) -> String {
    let to = real(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
    way(&real(folder), &to)
}

/// Between two absolute paths, with forward slashes.
pub fn way(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // On another drive, nothing is shared.
    let up = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
