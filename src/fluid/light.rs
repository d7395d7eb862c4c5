//! How light reaches each cell. It is swept once through the grid, not marched from each sample.
//!
//! An optical depth here is the soot along a path times its length, in world units. The look
//! chooses how much light that stops.

use glam::Vec3;

use super::Volume;
use super::blur::blurred;
use super::field::{Field, with_vectors};
use super::resample::halved;
use super::transpose::{swapped, transposed};

/// How far things are blurred, as fractions of the box's longest side.
const SKY_CONE: f32 = 0.04;
const NEAR_GLOW: f32 = 0.025;
const FAR_GLOW: f32 = 0.09;
const OCCLUSION: f32 = 0.05;

impl Volume {
    /// From each cell toward a distant light. Half of the cell's own soot counts.
    pub fn depth_toward(&self, light: Vec3) -> Field {
        let Some(light) = light.try_normalize() else { return Field::zero(self.window()) };
        let axis = light.abs().max_position();
        let swept =
            |soot: &Field| sweep(soot, swapped(light.to_array(), axis).into(), self.grid.cell);
        if axis == 2 {
            return swept(&self.soot);
        }
        let depth = swept(&transposed(&self.soot, axis));
        transposed(&depth, axis)
    }

    /// Half as fine as the gas: the depth toward the sky, the glow from near and from far, and the
    /// soot round about.
    pub fn surroundings(&self) -> [Field; 4] {
        let mut glow = self.heat.clone();
        glow.values.iter_mut().for_each(|heat| *heat *= *heat);
        glow = halved(&glow);
        let soot = halved(&self.soot);
        let reach = |fraction: f32| fraction * self.grid.longest_side() / 2.0;
        let cone = blurred(&soot, [reach(SKY_CONE), 0.0, reach(SKY_CONE)]);
        let sky = transposed(&sweep(&transposed(&cone, 1), Vec3::Z, 2.0 * self.grid.cell), 1);
        let round = |field, fraction| blurred(field, [reach(fraction); 3]);
        [sky, round(&glow, NEAR_GLOW), round(&glow, FAR_GLOW), round(&soot, OCCLUSION)]
    }
}

/// Plane by plane away from the light, which lies more along z than any other axis.
fn sweep(soot: &Field, light: Vec3, cell: f32) -> Field {
    let ([width, height, depth], [_, row, plane]) = (soot.window.size(), soot.window.strides());
    let (slant, half_step) = (light / light.z.abs(), 0.5 * cell / light.z.abs());
    let toward =
        |slant: f32, stride: usize| if slant < 0.0 { -(stride as isize) } else { stride as isize };
    let (across, up) = (toward(slant.x, 1), toward(slant.y, row));
    let (x, y) = (slant.x.abs(), slant.y.abs());
    let (mut depths, mut behind) = (Field::zero(soot.window), vec![0.0; plane]);
    let (first, length) = (row + 1, row * (height - 1) + width);
    with_vectors!(_ => for nth in 0..depth {
        let z = if light.z < 0.0 { nth + 1 } else { depth - nth };
        let tap = |offset: isize| &behind[first.wrapping_add_signed(offset)..][..length];
        let [a, b, c, d] = [tap(0), tap(across), tap(up), tap(across + up)];
        let soot = &soot.values[z * plane + first..][..length];
        let depths = &mut depths.values[z * plane + first..][..length];
        for at in 0..length {
            let (near, far) = (a[at] + (b[at] - a[at]) * x, c[at] + (d[at] - c[at]) * x);
            depths[at] = near + (far - near) * y + soot[at] * half_step;
        }
        for (behind, (depth, soot)) in behind[first..].iter_mut().zip(depths.iter().zip(soot)) {
            *behind = depth + soot * half_step;
        }
        for ghosts in behind[row - 1..].chunks_mut(row).take(height + 1) {
            ghosts[..2].fill(0.0);
        }
    });
    depths
}
