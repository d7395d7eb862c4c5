//! Places the camera so that the mesh stays in view for the whole clip.

use glam::{BVec3, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::math;

/// Cells along one side of the cube of directions that [`outermost`] sorts vertices into.
const CELLS: usize = 24;
const LANES: usize = 16;
/// A mesh whose middle is within this fraction of its size from the axis is left on the axis.
const NEAR_AXIS: f32 = 0.05;

/// Enough of a mesh's vertices to frame it by: x, y and z of a group at a time.
pub struct Hull(Vec<[[f32; LANES]; 3]>);

/// A camera's place, as far as the recipe leaves it open.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The point that the camera looks at.
    pub centre: Vec3,
    /// From there, for a perspective camera.
    pub distance: f32,
    /// For an orthographic one.
    pub half_height: f32,
    /// How far from the origin the mesh comes.
    pub reach: f32,
    /// And how far from `centre`.
    pub radius: f32,
}

impl Hull {
    pub fn new(positions: &[[f32; 3]]) -> Self {
        let group = |points: &[Vec3]| {
            [0, 1, 2].map(|axis| std::array::from_fn(|lane| points[lane % points.len()][axis]))
        };
        Self(outermost(positions).chunks(LANES).map(group).collect())
    }

    /// Of a box with these least and greatest corners, once it is turned.
    pub fn of_box([low, high]: [Vec3; 2], turn: Quat) -> Self {
        let corner =
            |nth: usize| Vec3::select(BVec3::new(nth & 1 > 0, nth & 2 > 0, nth & 4 > 0), low, high);
        Self::new(&std::array::from_fn::<_, 8, _>(|nth| (turn * corner(nth)).to_array()))
    }

    /// The largest dot product of `direction` with a vertex, once that is transformed.
    fn extent(&self, transform: &Mat4, direction: Vec3) -> f32 {
        let along = transform.transpose() * direction.extend(0.0);
        let most = math::vectorized(
            #[inline(always)]
            || {
                let mut most = [f32::MIN; LANES];
                for [x, y, z] in &self.0 {
                    for lane in 0..LANES {
                        let dot = x[lane] * along.x + y[lane] * along.y + z[lane] * along.z;
                        most[lane] = if dot > most[lane] { dot } else { most[lane] };
                    }
                }
                most
            },
        );
        most.into_iter().fold(f32::MIN, math::max) + along.w
    }
}

impl Fit {
    /// Each of `moments` is a hull and its transform, with the tangent of half the vertical view.
    /// `usable` is the frame's half width and height less the margin, in half heights.
    pub fn new(moments: &[(&Hull, Mat4, f32)], usable: Vec2) -> Self {
        let furthest = |direction| {
            let each = moments.iter().map(|(hull, transform, _)| hull.extent(transform, direction));
            each.fold(f32::MIN, math::max)
        };
        let most = Vec3::from(Vec3::AXES.map(furthest));
        let least = -Vec3::from(Vec3::AXES.map(|axis| furthest(-axis)));
        let (middle, size) = ((least + most) / 2.0, most - least);
        let near = Vec2::splat(size.xy().max_element() * NEAR_AXIS).extend(size.z / 2.0);
        let centre = Vec3::select(middle.abs().cmpgt(near), middle, Vec3::ZERO);
        let needed = |corner: Vec3| ((corner - centre).xy().abs() / usable).max_element();
        let [reach, radius] = [Vec3::ZERO, centre]
            .map(|from| (least - from).abs().max((most - from).abs()).length().max(1e-9));
        let half_height = needed(least).max(needed(most)).max(reach * 1e-6);

        // The camera backs off until each side of its view clears the mesh.
        let distances = moments.iter().flat_map(|(hull, transform, slope)| {
            [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| {
                let outward = (side / (usable * slope)).extend(-1.0);
                hull.extent(transform, outward) - outward.dot(centre)
            })
        });
        // A mesh that points at the camera must not touch it.
        let distance =
            distances.fold(0.25 * half_height - 1.1 * (least.z - centre.z).min(0.0), math::max);
        Self { centre, distance, half_height, reach, radius }
    }
}

/// The furthest vertex in each of some thousand directions, or all vertices if they are few.
fn outermost(positions: &[[f32; 3]]) -> Vec<Vec3> {
    let points = positions.iter().map(|&position| Vec3::from(position)).filter(|p| p.is_finite());
    if positions.len() <= 6 * CELLS * CELLS {
        return points.collect();
    }
    let widen = |[least, most]: [Vec3; 2], point| [least.min(point), most.max(point)];
    let [least, most] = points.clone().fold([Vec3::MAX, Vec3::MIN], widen);
    let (middle, size) = ((least + most) / 2.0, (most - least).max(Vec3::splat(f32::MIN_POSITIVE)));
    let mut furthest = vec![(0.0, Vec3::ZERO); 6 * CELLS * CELLS];
    for point in points {
        let out = (point - middle) / size;
        let axis = out.abs().max_position();
        let cell = |other: usize| {
            let across = out[(axis + other) % 3] / out[axis].abs();
            (((across + 1.0) / 2.0 * CELLS as f32) as usize).min(CELLS - 1)
        };
        let face = 2 * axis + usize::from(out[axis] < 0.0);
        let best = &mut furthest[(face * CELLS + cell(1)) * CELLS + cell(2)];
        if out.length_squared() > best.0 {
            *best = (out.length_squared(), point);
        }
    }
    furthest.into_iter().filter(|(reach, _)| *reach > 0.0).map(|(_, point)| point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Mesh;

    #[test]
    fn the_hull_of_a_dense_mesh_reaches_as_far_as_the_mesh() {
        let mut positions = Mesh::primitive("torus", 1024).unwrap().positions;
        positions.push([0.3, 0.9, -0.2]);
        let hull = Hull::new(&positions);
        assert!(hull.0.len() * LANES < positions.len() / 2);
        for direction in Mesh::primitive("cube", 1).unwrap().positions.into_iter().map(Vec3::from) {
            let exact = positions.iter().map(|&at| direction.dot(at.into())).fold(0.0, f32::max);
            assert!((exact - hull.extent(&Mat4::IDENTITY, direction)).abs() < 0.005 * exact);
        }
    }
}
