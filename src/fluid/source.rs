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
/// Half the thickness of a mesh's surface.
const SHELL: f32 = 1.2;
/// Of one shape, along the path that it moves by in a step.
const MAX_COPIES: f32 = 16.0;

#[derive(Clone)]
pub enum Source {
    Shape,
    /// Spread over a mesh, in its own space.
    Points(Vec<Vec3>),
    /// At any second of the fluid's clock.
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
    radii: Vec3,
    /// Its area over its volume, nearly.
    pub surface_ratio: f32,
    /// What it spins about, and how far that is from its rim.
    pub hub: Vec3,
    pub rim: f32,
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

        let (origin, moved) = (grid.to_cells(position), moved / grid.cell);
        let ball = |centre: Vec3, radii| {
            Stamp::new(EmitterShape::Sphere, origin + centre, rotation, radii)
        };
        let size = size / grid.cell;
        Ok(match self {
            Self::Shape if size.max_element() == 0.0 => Vec::new(),
            Self::Shape => {
                Stamp::new(emitter.shape, origin, rotation, size / 2.0).swept(moved).collect()
            }
            Self::Points(points) => {
                let rim = points.iter().map(|&at| (at * size).xz().length()).fold(1.0, f32::max);
                let patch = |&at: &Vec3| Stamp {
                    hub: origin,
                    rim,
                    surface_ratio: 1.0 / SHELL,
                    ..ball(rotation * (at * size), Vec3::splat(SHELL))
                };
                points.iter().map(patch).flat_map(|stamp| stamp.swept(moved)).collect()
            }
            Self::Balls(at) => {
                let streak = |Ball { centre, radius, velocity, strength }| {
                    let [centre, velocity] = [centre, velocity].map(|it| rotation * it / grid.cell);
                    let stamp =
                        Stamp { velocity: Some(velocity), strength, ..ball(centre, size * radius) };
                    stamp.swept(moved + velocity * clock.interval as f32)
                };
                at(seconds)?.into_iter().flat_map(streak).collect()
            }
        })
    }
}

impl Stamp {
    fn new(shape: EmitterShape, centre: Vec3, rotation: Mat3, radii: Vec3) -> Self {
        let radii = radii.max(Vec3::splat(LEAST_RADIUS));
        let surface_ratio = match shape {
            EmitterShape::Ring => 2.0 / radii.y,
            _ => radii.recip().element_sum(),
        };
        let (hub, rim) = (centre, radii.xz().max_element());
        Self {
            shape,
            centre,
            rotation,
            radii,
            surface_ratio,
            hub,
            rim,
            velocity: None,
            strength: 1.0,
        }
    }

    /// Copies back along the way that it has `moved`.
    fn swept(self, moved: Vec3) -> impl Iterator<Item = Self> {
        let spacing = (0.5 * self.radii.min_element()).max(1.0);
        let copies = (moved.length() / spacing).ceil().clamp(1.0, MAX_COPIES);
        (0..copies as u32)
            .map(move |copy| Self { centre: self.centre - moved * (copy as f32 / copies), ..self })
    }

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
}

/// The distance to the surface, to first order.
#[inline(always)]
fn ellipsoid(at: Vec3, radii: Vec3) -> f32 {
    let (scaled, slope) = ((at / radii).length(), (at / (radii * radii)).length());
    if slope > 1e-12 { scaled * (scaled - 1.0) / slope } else { -radii.min_element() }
}
