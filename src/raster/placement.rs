//! Moves a whole picture within the target, so that a layer is shaded where it lands.

use glam::{DAffine2, DVec2};

use crate::ir::{Bindings, Graph, Term, Uniform};
use crate::math::Lane;

/// The uniform that holds [`Placement`]'s numbers. No shader can have a name with a space.
pub const PLACEMENT: &str = "flipbake placement";

/// Two affine maps by columns: from the picture's clip space to the target's, and from the target's
/// pixels back to the picture's.
#[derive(Clone, Copy)]
pub struct Placement(pub [f64; 12]);

impl Placement {
    /// `transform` is between spaces that run from -1 to 1. The sizes are in pixels.
    pub fn new(transform: DAffine2, picture: [usize; 2], target: [usize; 2]) -> Self {
        let back = to_pixels(picture) * transform.inverse() * to_pixels(target).inverse();
        Self(bytemuck::cast([transform.to_cols_array(), back.to_cols_array()]))
    }

    pub fn transform(&self) -> DAffine2 {
        DAffine2::from_cols_slice(&self.0)
    }

    pub fn mirrors(&self) -> bool {
        self.0[0] * self.0[3] < self.0[1] * self.0[2]
    }
}

/// From -1 to 1, to pixels from the bottom left.
pub fn to_pixels([width, height]: [usize; 2]) -> DAffine2 {
    let half = DVec2::new(width as f64, height as f64) / 2.0;
    DAffine2::from_translation(half) * DAffine2::from_scale(half)
}

pub(super) fn clip_position<'g>(
    graph: &'g Graph,
    bindings: &dyn Bindings,
    [x, y, z, w]: [Term<'g>; 4],
) -> [Term<'g>; 4] {
    let [x, y] = apply(graph, bindings, 0, [x, y, w]);
    [x, y, z, w]
}

pub(super) fn pixel<'g>(
    graph: &'g Graph,
    bindings: &dyn Bindings,
    [x, y]: [Term<'g>; 2],
) -> [Term<'g>; 2] {
    apply(graph, bindings, 6, [x, y, graph.constant(1.0)])
}

fn apply<'g>(
    graph: &'g Graph,
    bindings: &dyn Bindings,
    first: u32,
    [x, y, w]: [Term<'g>; 3],
) -> [Term<'g>; 2] {
    if !bindings.is_placed() {
        return [x, y];
    }
    let number = |at: u32| graph.uniform(&Uniform::float(PLACEMENT, first + at), bindings);
    [0, 1].map(|row| x.mul_add(number(row), y.mul_add(number(2 + row), w.mul(number(4 + row)))))
}
