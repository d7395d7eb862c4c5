//! Hands a stack's directions and camera angle down to its layers.

use super::{IdleKey, Job};
use crate::recipe::Scene;

/// Gives `layer` and its own layers what they do not set themselves.
pub(super) fn hand_down(stack: &Scene, layer: &mut Job) {
    if !stack.is_turned() {
        return;
    }
    layer.layers.iter_mut().for_each(|inner| hand_down(stack, &mut inner.job));
    let (is_flat, own) = (layer.recipe.is_flat(), &mut layer.recipe.scene);
    own.directions = if is_flat { 1 } else { stack.directions };
    if let Some(given) = stack.camera.as_ref().filter(|_| !is_flat) {
        let camera = own.camera.get_or_insert_default();
        (camera.pitch, camera.yaw) = (camera.pitch.or(given.pitch), camera.yaw.or(given.yaw));
        if camera.fov.is_none() && camera.size.is_none() {
            camera.orthographic = camera.orthographic.or(given.orthographic);
        }
    }
}

/// The keys that reach none of a stack's layers.
pub(super) fn unread(stack: &Job) -> impl Iterator<Item = IdleKey> {
    fn is_all_flat(job: &Job) -> bool {
        job.recipe.is_flat() && job.layers.iter().all(|layer| is_all_flat(&layer.job))
    }
    let is_idle = !stack.layers.is_empty() && is_all_flat(stack);
    let reason = "every layer is a flat quad, which keeps facing the viewer; lay one on the ground \
                  with `scene.rotation = [90, 0, 0]`";
    stack
        .recipe
        .scene
        .turning_keys()
        .filter(move |_| is_idle)
        .map(move |key| IdleKey::new(key, reason))
}
