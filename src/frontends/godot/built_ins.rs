//! The scene, as the uniforms that `assets/include/godot` makes Godot's built-ins from.

use glam::{Mat4, Vec3, Vec4};

use crate::scene::Driver::{Camera, Light, Object};
use crate::scene::Value::{self, Clock, Matrix, Vector};

/// Godot's space is right-handed: it is ours with z negated.
const MIRROR: Mat4 = Mat4::from_diagonal(Vec4::new(1.0, 1.0, -1.0, 1.0));

pub fn value(name: &str) -> Option<Value> {
    Some(match name {
        "TIME" => Clock([1.0; 4]),
        "flipbake_model" => Matrix(&[Object], |m| MIRROR * m.object_to_world * MIRROR),
        "flipbake_view" => Matrix(&[Camera], |m| m.camera.world_to_view() * MIRROR),
        "flipbake_projection" => Matrix(&[Camera], |m| m.camera.projection()),
        "flipbake_size" => Vector(&[], |m| Vec4::new(m.size[0] as f32, m.size[1] as f32, 0.0, 0.0)),
        "flipbake_to_light" => Vector(&[Light, Camera], |m| {
            m.camera
                .world_to_view()
                .transform_vector3(m.light.toward)
                .normalize_or(Vec3::Z)
                .extend(0.0)
        }),
        "flipbake_light_color" => Vector(&[Light], |m| m.light.color.extend(1.0)),
        "flipbake_ambient" => Vector(&[Light], |m| m.light.ambient.extend(1.0)),
        _ => return None,
    })
}
