//! The polygons of OBJ and FBX files, as triangles.

use earcut::Earcut;
use glam::Vec3;

use super::import::Vertex;

/// The cosine of 60°, which is Unity's default smoothing angle.
pub const CREASE: f32 = 0.5;
pub const MAX_POLYGON_CORNERS: usize = 10_000;

/// Splits a polygon, which may be concave, into triangles that face the way it does.
pub fn triangulate(corners: &[u32], vertices: &[Vertex], triangles: &mut Vec<[u32; 3]>) {
    let position = |index: usize| Vec3::from(vertices[corners[index] as usize].position);
    let point = |index: usize| position(index) - position(0);
    let facing = |[a, b, c]: [usize; 3]| (point(b) - point(a)).cross(point(c) - point(a));
    let fan = || (2..corners.len()).map(|last| [0, last - 1, last]);
    let normal = fan().map(facing).sum::<Vec3>().normalize_or_zero();
    if fan().all(|triangle| facing(triangle).dot(normal) >= 0.0) || normal == Vec3::ZERO {
        return triangles.extend(fan().map(|triangle| triangle.map(|index| corners[index])));
    }
    let (right, up) = normal.any_orthonormal_pair();
    let flat = (0..corners.len()).map(|i| [right, up].map(|axis| f64::from(point(i).dot(axis))));
    let mut ears: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut ears);
    triangles.extend(ears.as_chunks().0.iter().map(|&[a, b, c]| {
        let ear = if facing([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
        ear.map(|index| corners[index])
    }));
}
