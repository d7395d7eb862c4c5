//! The gas at one moment, as it is shown.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::advect::{Advection, Cargo, Flow};
use super::blur::{blurred, smooth};
use super::field::{Field, Ghosts};
use super::packed::Packed;
use super::resample::prolong;
use super::solver::Snapshot;
use super::{Grid, Setup, Window, rest};
use crate::recipe::Ease;

/// Empty cells round the gas, in which a shader may still look.
const MARGIN: i32 = 3;
/// How far rest offsets are blurred, as a fraction of the box. Sharp ones would shear noise into fur.
const REST_BLUR: f32 = 0.035;

pub struct Volume {
    pub grid: Grid,
    pub soot: Field,
    pub heat: Field,
    pub fuel: Field,
    /// Of each of [`Volume::rest_offsets`].
    pub rest_weights: [f32; 2],
    snapshots: [Arc<Snapshot>; 2],
    fraction: f32,
}

impl Volume {
    /// `fraction` is how far `seconds` is from one snapshot to the other.
    pub(super) fn new(
        setup: &Setup,
        snapshots: [Arc<Snapshot>; 2],
        fraction: f32,
        seconds: f64,
    ) -> Self {
        let Setup { grid, clock, settings, .. } = setup;
        let window = Self::occupied(grid, &snapshots)
            .and_then(|it| it.grown(MARGIN).intersection(grid.window));
        let window = window.unwrap_or(Window::of_size(IVec3::splat(4))).halved().doubled();
        let [soot, heat, fuel] =
            snapshots[0].gas.each_ref().map(|it| it.unpacked().moved(window, 0.0));
        let rest_weights = rest::weights(setup, seconds);
        let mut volume = Self { grid: *grid, soot, heat, fuel, rest_weights, snapshots, fraction };
        if fraction > 0.0 {
            volume.move_between(clock.interval as f32);
        }
        let mut spare = Field::zero(window);
        for field in volume.gas() {
            field.fill_ghosts(Ghosts::SAME);
            smooth(field, &mut spare);
        }
        volume.thin(clock.left(seconds), settings.edge_fade.each().into());
        volume
    }

    /// Smoothing spreads the gas by a cell.
    pub(super) fn occupied(grid: &Grid, snapshots: &[Arc<Snapshot>]) -> Option<Window> {
        let occupied = snapshots.iter().filter_map(|it| it.occupied).reduce(Window::union)?;
        occupied.grown(1).intersection(grid.window)
    }

    /// It holds all the gas, and its corners are even.
    pub fn window(&self) -> Window {
        self.soot.window
    }

    /// Half as fine as the gas, and in its own cells a second.
    pub fn velocity(&self) -> [Field; 3] {
        [0, 1, 2].map(|axis| self.blended(self.window().halved(), |it| &it.flow[axis]))
    }

    /// From each cell to where its gas was, for one of two sets. A quarter as fine, and in its own cells.
    pub fn rest_offsets(&self, set: usize) -> [Field; 3] {
        let (whole, reach) =
            (self.grid.window.halved().halved(), REST_BLUR * self.grid.longest_side() / 4.0);
        [0, 1, 2]
            .map(|axis| blurred(&self.blended(whole, |it| &it.rest[3 * set + axis]), [reach; 3]))
    }

    fn blended(&self, window: Window, field: impl Fn(&Snapshot) -> &Packed) -> Field {
        let of = |snapshot| field(snapshot).unpacked().moved(window, 0.0);
        let mut blend = of(&self.snapshots[0]);
        if self.fraction > 0.0 {
            blend.mix(1.0 - self.fraction, &of(&self.snapshots[1]), self.fraction);
        }
        blend
    }

    /// Carries the step before forward and the step after back, so that they meet without a ghost.
    fn move_between(&mut self, interval: f32) {
        let (window, fraction) = (self.window(), self.fraction);
        let velocity = self.velocity().map(|mut coarse| {
            let mut fine = Field::zero(window);
            coarse.fill_ghosts(Ghosts::SAME);
            prolong(&coarse, &mut fine, Ghosts::SAME);
            fine
        });
        let floor = self.grid.has_floor_under(window);
        // The velocity is in cells twice as large.
        let flow =
            |steps: f32| Flow { velocity: &velocity, seconds: 2.0 * steps * interval, floor };
        let mut after = self.snapshots[1].gas.each_ref().map(|it| it.unpacked().moved(window, 0.0));
        let mut advection = Advection::default();
        advection.carry(after.each_mut().map(Cargo::gas), flow(fraction - 1.0));
        advection.carry(self.gas().map(Cargo::gas), flow(fraction));
        for (field, after) in self.gas().into_iter().zip(&after) {
            field.mix(1.0 - fraction, after, fraction);
        }
    }

    fn gas(&mut self) -> [&mut Field; 3] {
        [&mut self.soot, &mut self.heat, &mut self.fuel]
    }

    /// Toward each open side, so that it is never cut off, and everywhere to what is `left`.
    fn thin(&mut self, left: f32, edge_fade: Vec3) {
        let (grid, window) = (self.grid, self.window());
        let [across, up, deep] = [0, 1, 2].map(|axis| {
            let kept = |cell: i32| {
                let at = grid.to_world(IVec3::splat(cell).as_vec3() + 0.5)[axis];
                let out = if axis == 1 && grid.floor { at } else { at.abs() };
                // The outermost cells are empty, so that a clamped read beyond them is too.
                let inside = (grid.size[axis] - grid.cell) / 2.0 - out;
                let inside =
                    (inside / (edge_fade[axis] * grid.size[axis]).max(1e-9)).clamp(0.0, 1.0);
                Ease::InOut.apply(inside.into()) as f32
            };
            (window.low[axis]..window.high[axis]).map(kept).collect::<Vec<_>>()
        });
        for field in self.gas() {
            for first in window.rows() {
                let within = (first - window.low).as_usizevec3();
                let kept = left * up[within.y] * deep[within.z];
                let row = field.row_mut(first, across.len());
                row.iter_mut().zip(&across).for_each(|(level, across)| *level *= kept * across);
            }
            field.fill_ghosts(Ghosts::ZERO);
        }
    }
}
