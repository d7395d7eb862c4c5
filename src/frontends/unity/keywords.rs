//! Keyword variants: which macros a pass is compiled with.

use super::includes::{Includes, UserFiles};
use super::selection;
use super::shaderlab::{Pass, Shader, Step};
use super::state::Values;
use crate::lang::{self, Pragma};

impl Shader {
    /// The keywords that attributes such as `[Toggle]` turn on, at these values or the defaults.
    pub fn keywords(&self, values: Values) -> Vec<String> {
        let properties = self.properties.iter();
        properties
            .filter_map(|property| {
                property.keyword(values(&property.name).unwrap_or(property.default[0] as f32))
            })
            .collect()
    }

    /// Every keyword that a `multi_compile` or `shader_feature` line names for one of its passes,
    /// sorted.
    pub fn declared_keywords(&self, files: &dyn UserFiles) -> Vec<String> {
        // Compiling reports a `UsePass` that leads nowhere.
        let drawn = selection::steps(self, files).unwrap_or_default();
        let mut keywords = Vec::new();
        for step in self.subshaders.iter().flat_map(|subshader| &subshader.steps).chain(&drawn) {
            if let Step::Pass(pass) = step {
                let pragmas = [pass.pragmas(), pass.included_pragmas(&Includes(files))].concat();
                keywords.extend(declared(&pragmas).cloned());
            }
        }
        keywords.sort();
        keywords.dedup();
        keywords
    }
}

impl Pass {
    /// The pragmas as written. Unity reads these before it preprocesses.
    pub(super) fn pragmas(&self) -> Vec<Pragma> {
        self.pieces().flat_map(lang::pragmas).collect()
    }

    /// Those of the files that it names with `#include_with_pragmas`.
    pub(super) fn included_pragmas(&self, includes: &dyn lang::Includes) -> Vec<Pragma> {
        self.pieces().flat_map(|piece| lang::included_pragmas(piece, includes)).collect()
    }
}

pub fn declared(pragmas: &[Pragma]) -> impl Iterator<Item = &String> {
    pragmas.iter().filter_map(set).flatten().filter(|keyword| !is_blank(keyword))
}

/// One keyword from each set: the first that is `enabled`, else the set's default.
pub fn choose(pragmas: &[Pragma], enabled: &[String]) -> Vec<String> {
    let choose_one = |pragma| {
        let set = set(pragma)?;
        let is_off_alone = set.len() == 1 && !pragma.words[0].starts_with("multi_compile");
        let default = set.first().filter(|_| !is_off_alone);
        enabled.iter().find(|keyword| set.contains(keyword)).or(default)
    };
    pragmas.iter().filter_map(choose_one).filter(|keyword| !is_blank(keyword)).cloned().collect()
}

/// The keywords of a pragma that declares a set. Shorthands such as `multi_compile_fog` list none.
fn set(pragma: &Pragma) -> Option<&[String]> {
    let (directive, keywords) = pragma.words.split_first()?;
    let kinds = ["multi_compile", "shader_feature", "dynamic_branch"];
    let declares = kinds.iter().any(|kind| directive.starts_with(kind));
    let takes_options = directive.starts_with("multi_compile_fwd");
    let is_name = |word: &String| {
        !word.starts_with(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let names = keywords.iter().take_while(|word| is_name(word)).count();
    (declares && !takes_options).then(|| &keywords[..names])
}

fn is_blank(keyword: &str) -> bool {
    keyword.chars().all(|c| c == '_')
}
