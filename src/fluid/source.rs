//! What an emitter covers in a step, as simple shapes.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{EulerRot, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Clock, Grid, Window};
use crate::diagnostic::Result;
use crate::mesh::Mesh;
use crate::recipe::fluid::{Emitter, EmitterShape};

/// Nothing is thinner than twice this, or it would slip between the cells.
const LEAST_RADIUS: f32 = 0.7;
/// Of one shape, along the path that it moves by in a step.
const MAX_COPIES: f32 = 16.0;

#[derive(Clone)]
pub enum Source {
    Shape,
    /// Spread over a mesh, in its own space.
    Points(Vec<Vec3>),
    /// At any second of the effect's clock.
    Balls(Arc<dyn Fn(f64) -> Result<Vec<Ball>> + Send + Sync>),
}

/// In world units.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub centre: Vec3,
    pub radius: f32,
    pub velocity: Vec3,
    pub strength: f32,
}

/// One shape in one place.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    shape: EmitterShape,
    pub centre: Vec3,
    pub rotation: Mat3,
    pub radii: Vec3,
    /// Of a particle.
    pub velocity: Option<Vec3>,
    pub strength: f32,
}

impl Source {
    /// Points about a cell apart, where the emitter is at its largest.
    pub fn surface_of(mesh: &Mesh, emitter: &Emitter, grid: &Grid) -> Self {
        let turning_points = emitter.size.iter().flat_map(|size| size.keys()).map(|(at, _)| at);
        let scales = turning_points.chain([0.0]).flat_map(|at| emitter.size_at(at));
        let reach = mesh.positions.iter().flatten().fold(0.0, |most, at| at.abs().max(most));
        // A mesh far larger than the box would take points without end.
        let spacing = (grid.cell / scales.fold(1e-6, f32::max)).max(reach / grid.longest_side());
        let count = |length: f32| (length / (0.7 * spacing)).ceil().max(1.0) as u32;
        let (mut points, mut taken) = (Vec::new(), BTreeSet::new());
        for &triangle in &mesh.triangles {
            let mut corners = mesh.corners(triangle);
            let opposite = |at: usize| corners[(at + 1) % 3].distance(corners[(at + 2) % 3]);
            let tip = (0..3).min_by(|&a, &b| opposite(a).total_cmp(&opposite(b))).unwrap_or(0);
            corners.rotate_left(tip);
            let [tip, left, right] = corners;
            let lines = count(tip.distance(left).max(tip.distance(right)));
            for line in 0..=lines {
                let [from, to] = [left, right].map(|end| tip.lerp(end, line as f32 / lines as f32));
                let gaps = count(from.distance(to));
                let along = (0..=gaps).map(|gap| from.lerp(to, gap as f32 / gaps as f32));
                let is_new =
                    |at: &Vec3| taken.insert((*at / spacing).floor().as_ivec3().to_array());
                points.extend(along.filter(is_new));
            }
        }
        Self::Points(points)
    }

    /// For the step that ends at `seconds`. What moves leaves no gaps.
    pub(super) fn stamps(
        &self,
        emitter: &Emitter,
        grid: &Grid,
        clock: &Clock,
        seconds: f64,
    ) -> Result<Vec<Stamp>> {
        let [now, before] = [0.0, clock.interval].map(|ago| clock.progress(seconds - ago));
        let position = Vec3::from(emitter.position.at(now));
        // A loop's keys may jump back at its end, and that is no path.
        let moved = position - Vec3::from(emitter.position.at(before.min(now)));
        let [x, y, z] = emitter.rotation.at(now).map(f32::to_radians);
        let rotation = Mat3::from_quat(Quat::from_euler(EulerRot::YXZ, y, x, z));
        let size = Vec3::from(emitter.size_at(now));

        let mut stamps = Vec::new();
        let mut sweep = |shape, centre: Vec3, radii: Vec3, moved: Vec3, velocity, strength| {
            let radii = (radii / grid.cell).max(Vec3::splat(LEAST_RADIUS));
            let spacing = (0.5 * radii.min_element()).max(1.0) * grid.cell;
            let copies = (moved.length() / spacing).ceil().clamp(1.0, MAX_COPIES);
            stamps.extend((0..copies as u32).map(|copy| {
                let centre = grid.to_cells(position + centre - moved * (copy as f32 / copies));
                Stamp { shape, centre, rotation, radii, velocity, strength }
            }));
        };
        match self {
            Self::Shape if size.max_element() == 0.0 => {}
            Self::Shape => sweep(emitter.shape, Vec3::ZERO, size / 2.0, moved, None, 1.0),
            Self::Points(points) => points.iter().for_each(|&point| {
                let radii = Vec3::splat(1.2 * grid.cell);
                sweep(EmitterShape::Sphere, rotation * (point * size), radii, moved, None, 1.0);
            }),
            Self::Balls(at) => at(seconds / clock.pace)?.into_iter().for_each(|ball| {
                let (centre, velocity) =
                    (rotation * ball.centre, rotation * ball.velocity / clock.pace as f32);
                let moved = moved + velocity * clock.interval as f32;
                let (radii, velocity) = (size * ball.radius, Some(velocity / grid.cell));
                sweep(EmitterShape::Sphere, centre, radii, moved, velocity, ball.strength);
            }),
        }
        Ok(stamps)
    }
}

impl Stamp {
    /// The cells of `grid` that it may touch.
    pub fn window(&self, grid: &Grid) -> Option<Window> {
        let reach = match self.shape {
            EmitterShape::Sphere => {
                (self.rotation.abs() * self.radii).min(Vec3::splat(self.radii.max_element()))
            }
            _ => self.rotation.abs() * self.radii,
        };
        let (low, high) = ((self.centre - reach).floor(), (self.centre + reach).ceil());
        Window { low: low.as_ivec3(), high: high.as_ivec3() }.intersection(grid.window)
    }

    /// How much of a cell it covers. `at` is in its own space.
    #[inline(always)]
    pub fn coverage(&self, at: Vec3) -> f32 {
        let radii = self.radii;
        let beyond_rim = || ellipsoid(at.with_y(0.0), radii.with_y(radii.xz().max_element()));
        let distance = match self.shape {
            EmitterShape::Sphere | EmitterShape::Particles => ellipsoid(at, radii),
            EmitterShape::Box => (at.abs() - radii).max_element(),
            EmitterShape::Disc => beyond_rim().max(at.y.abs() - radii.y),
            EmitterShape::Ring => Vec2::new(beyond_rim() + radii.y, at.y).length() - radii.y,
        };
        (0.5 - distance).clamp(0.0, 1.0)
    }

    /// Its area over its volume, nearly.
    pub fn surface_ratio(&self) -> f32 {
        match self.shape {
            EmitterShape::Ring => 2.0 / self.radii.y,
            _ => self.radii.recip().element_sum(),
        }
    }
}

/// The distance to the surface, to first order.
#[inline(always)]
fn ellipsoid(at: Vec3, radii: Vec3) -> f32 {
    let (scaled, slope) = ((at / radii).length(), (at / (radii * radii)).length());
    if slope > 1e-12 { scaled * (scaled - 1.0) / slope } else { -radii.min_element() }
}
