//! The cells that fill a fluid's box, and their limits.

use glam::{IVec3, Vec3};

use super::multigrid::SIDE_MULTIPLE;
use super::window::Window;
use crate::recipe::{BadValue, Fluid};

const FEWEST_CELLS: u32 = 8;
const MAX_SIDE: u32 = 512;
const MAX_CELLS: f64 = (1 << 24) as f64;
/// What the solver holds for each cell, when the gas fills the box.
const BYTES_PER_CELL: f64 = 120.0;
/// The air that is simulated round the gas, as a fraction of the longest side.
const MARGIN: f32 = 0.08;

/// It stands on the bottom of the box, and may overhang its other sides by a few cells.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub window: Window,
    /// A cell's side, in world units.
    pub cell: f32,
    /// Of the box, in world units.
    pub size: Vec3,
    pub floor: bool,
}

impl Grid {
    pub fn new(fluid: &Fluid) -> Result<Self, BadValue> {
        let (size, cells) = (Vec3::from(fluid.size.each()), fluid.cells);
        let cell = size.max_element() / cells.max(1) as f32;
        let multiple = SIDE_MULTIPLE as f32;
        let sides = ((size / cell - 0.01) / multiple).ceil().max(Vec3::ONE) * multiple;
        let count = sides.as_dvec3().element_product();
        let message = if cells < FEWEST_CELLS {
            format!("`cells` is {cells}, but it must be at least {FEWEST_CELLS}")
        } else if cells > MAX_SIDE || count > MAX_CELLS {
            format!(
                "a grid of {} by {} by {} cells would take {:.1} GB; the limits are {MAX_SIDE} \
                 cells along a side, and as many in all as a cube of 256",
                sides.x,
                sides.y,
                sides.z,
                count * BYTES_PER_CELL / 1e9
            )
        } else {
            return Ok(Self {
                window: Window::of_size(sides.as_ivec3()),
                cell,
                size,
                floor: fluid.floor,
            });
        };
        Err(BadValue { key: "cells", message })
    }

    /// The most that a solver holds.
    pub fn bytes(&self) -> usize {
        self.window.cells() * BYTES_PER_CELL as usize
    }

    /// Of all the cells, in world units.
    pub fn extent(&self) -> Vec3 {
        self.window.high.as_vec3() * self.cell
    }

    /// Of all the cells, in the world.
    pub fn centre(&self) -> Vec3 {
        Vec3::Y * ((self.extent().y - self.size.y) / 2.0)
    }

    /// From the world. The centre of cell 0 is at 0.5.
    pub fn to_cells(self, point: Vec3) -> Vec3 {
        (point - self.centre() + self.extent() / 2.0) / self.cell
    }

    pub fn to_world(self, cells: Vec3) -> Vec3 {
        cells * self.cell - self.extent() / 2.0 + self.centre()
    }

    /// In cells.
    pub(super) fn longest_side(&self) -> f32 {
        self.size.max_element() / self.cell
    }

    pub(super) fn has_floor_under(&self, window: Window) -> bool {
        self.floor && window.low.y == 0
    }

    /// A window to simulate, with room round `needed` for gas that moves so many cells a step.
    pub(super) fn window_round(&self, needed: Window, reach: f32) -> Window {
        let margin =
            (reach + 2.0).clamp(MARGIN * self.longest_side(), self.longest_side()).ceil() as i32;
        needed.grown(margin).intersection(self.window).unwrap_or(self.window)
    }

    /// A window that holds another, that multigrid can halve, and that starts on a fourth cell.
    pub(super) fn aligned(&self, window: Window) -> Window {
        let Window { low, high } = window.halved().halved().doubled().doubled();
        let size = (high - low + SIDE_MULTIPLE - 1) / SIDE_MULTIPLE * SIDE_MULTIPLE;
        let low = low - (size - (high - low)) / 8 * 4;
        let low = low.clamp(IVec3::ZERO, self.window.high - size);
        Window { low, high: low + size }
    }
}
