//! The camera that sees a fluid, and the draw that shows it.

use std::sync::Arc;

use glam::{Quat, Vec2};

use crate::fluid::Grid;
use crate::load::IdleKey;
use crate::mesh::Mesh;
use crate::recipe::{self, Recipe};
use crate::scene::{Camera, Draw, Hull, Material, Pose, Screen};

/// Gas thins toward the open sides, but lies thick on a floor.
const FLOOR_MARGIN: f32 = 0.02;

/// The box is seen without perspective. Unless the recipe says how much is seen, it just fills the frame.
pub fn staged(grid: &Grid, recipe: &Recipe, material: Material) -> (Camera, Vec<Draw>) {
    let (aspect, half) = (recipe.frame.aspect(), grid.size / 2.0);
    let mut camera = recipe.scene.camera.clone().unwrap_or_default();
    // Gas is round, and does not reach the corners that turn into view.
    let turns = recipe.scene.directions > 1 || camera.yaw.is_some();
    let [wide, deep] = if turns { [half.x.max(half.z); 2] } else { [half.x, half.z] };
    let (sine, cosine) = libm::sincosf(camera.pitch.unwrap_or(0.0).to_radians());
    let tall = Vec2::new(half.y * cosine, deep * sine).length();
    // On a floor it spreads most of the way to the near edge.
    let tall = if grid.floor { tall.max(half.y * cosine + 0.75 * deep * sine.abs()) } else { tall };
    let is_floor_on_edge = grid.floor && camera.pitch.is_none();
    let margin = if is_floor_on_edge { FLOOR_MARGIN } else { 0.0 };
    let margin = if recipe.gives("scene.camera.margin") { camera.margin } else { margin };
    camera.size.get_or_insert((tall.max(wide / aspect) / (1.0 - 2.0 * margin)).into());
    (camera.orthographic, camera.fov, camera.distance) = (Some(true), None, None);

    let mut still = recipe::Scene::default();
    (still.camera, still.directions) = (Some(camera), recipe.scene.directions);
    let hull = Hull::of_box([-half, half], Quat::IDENTITY);
    let quad = Mesh::primitive("quad", 1).unwrap_or_default();
    let transform = Arc::new(Pose(recipe::Scene::default()));
    let draw = Draw { material, geometry: Arc::new(Screen(quad.into())), transform, rank: 0 };
    (Camera::framing(&still, &hull, false, aspect), vec![draw])
}

/// The keys that it has no use for.
pub fn unread(recipe: &Recipe) -> impl Iterator<Item = IdleKey> {
    let camera = recipe.scene.camera.clone().unwrap_or_default();
    let keys = [("scene.camera.fov", camera.fov), ("scene.camera.distance", camera.distance)];
    let reason = "a fluid is seen without perspective; give the camera a `size`";
    keys.into_iter().filter_map(move |(key, value)| value.map(|_| IdleKey::new(key, reason)))
}
