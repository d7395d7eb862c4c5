//! Keys that change nothing, and a backdrop that is seen but not given.

use rayon::ThreadPool;

use super::Plan;
use crate::diagnostic::{Diagnostic, Result};
use crate::finish::Fault;
use crate::load::{IdleKey, Job};
use crate::recipe::Finding;
use crate::render::look_alike;

/// `unread` are those that the code itself gives away. The others are tried by drawing.
pub fn warnings(
    job: &Job,
    plan: &Plan,
    mut unread: Vec<IdleKey>,
    pool: &ThreadPool,
) -> Result<Vec<Diagnostic>> {
    let (recipe, mut warnings) = (&plan.recipe, Vec::new());
    // One that cannot even be planned differs.
    let is_same = |other: &Job| match Plan::resolve(other, pool) {
        Ok((other, _)) => pool.install(|| look_alike(&plan.scene, &other.scene)),
        Err(_) => Ok(false),
    };
    let sees_backdrop = !job.with_other_backdrop().map_or(Ok(true), |other| is_same(&other))?;
    match (sees_backdrop, recipe.scene.backdrop.is_some()) {
        (true, false) => warnings.push(
            Diagnostic::warning("the shader reads the scene behind it, and sees plain grey")
                .at(recipe.place("effect"))
                .help("give `scene.backdrop` an image or a colour"),
        ),
        (false, true) => unread
            .push(IdleKey::new("scene.backdrop", "the shader never reads the scene behind it")),
        _ => {}
    }
    if recipe.frame.allow.contains(&Finding::NoEffect) {
        return Ok(warnings);
    }
    for (trial, without) in job.trials() {
        if is_same(&without)? {
            unread.push(IdleKey::new(trial.key, trial.reason));
        }
    }
    let fault = |IdleKey { key, reason }| {
        Fault::new(Finding::NoEffect, &key, format!("`{key}` has no effect"), reason).placed(recipe)
    };
    warnings.extend(unread.into_iter().map(fault));
    Ok(warnings)
}
