//! What GLSL and Godot code declares for the world outside it.

use super::{Scalar, UniformKind};
use crate::diagnostic::Place;

/// A uniform, a varying or an output. A struct gives one for each member, as `owner.member`.
#[derive(Clone, Debug)]
pub struct Interface {
    pub name: String,
    pub storage: Storage,
    /// Such as `vec3` or `sampler2D`. An array's lengths are left out.
    pub type_name: String,
    pub kind: UniformKind,
    /// `None` for a texture.
    pub scalar: Option<Scalar>,
    /// The initialiser's numbers: elements in turn, and matrices row by row.
    pub default: Option<Vec<f64>>,
    pub hints: Vec<Hint>,
    /// Godot's `global` or `instance`.
    pub scope: Option<String>,
    /// From `group_uniforms`, as `group` or `group.subgroup`.
    pub group: Option<String>,
    /// The `/** */` before the declaration, or else the `//` after it on its line.
    pub description: Option<String>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Uniform,
    /// `varying`, `in` or `attribute`.
    Varying,
    Output,
}

/// Such as `hint_range(0.0, 1.0)`.
#[derive(Clone, Debug)]
pub struct Hint {
    pub name: String,
    pub arguments: Vec<HintArgument>,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HintArgument {
    Number(f64),
    Text(String),
}

/// Comments are sought only this many bytes from a name, so that all of them take linear time.
const COMMENT_REACH: usize = 2048;

/// The comment that describes the variable named at `name`.
pub(super) fn description(name: &Place) -> Option<String> {
    let (source, range) = (name.source(), name.range());
    let before = source.place(range.start.saturating_sub(COMMENT_REACH)..range.start);
    let after = source.place(range.end..range.end + COMMENT_REACH);
    let is_declaration = |c: char| c.is_alphanumeric() || c.is_whitespace() || "_[]".contains(c);
    let above = before.text().trim_end_matches(is_declaration).strip_suffix("*/");
    let above = above.and_then(|text| text.rsplit_once("/*")?.1.strip_prefix('*'));
    let beside = || after.text().lines().next()?.split_once(';')?.1.trim().strip_prefix("//");
    let lines =
        above.or_else(beside)?.lines().map(|line| line.trim().trim_start_matches(['*', '/']));
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
