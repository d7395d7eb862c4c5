//! Takes the divergence out of a velocity.
//!
//! The velocity is kept at the cells' centres, so that one trace carries all of it. The flow through
//! each face is the mean of the two cells there, and it is this flow that the pressure makes
//! divergence-free and that carries the gas (Bell, Colella and Glaz's approximate projection).

use super::field::{Field, Ghosts, each_plane, load, store, vectors_of, with_vectors};
use super::multigrid::Multigrid;

/// The fraction of the pressure's push that is given again, ahead of the next advection. Projection
/// alone drains vortices; this keeps most of their energy, as in Zehnder's advection-reflection.
const REFLECTION: f32 = 0.5;

/// For each component of a velocity. None goes through a floor.
pub fn velocity_ghosts(floor: bool) -> [Ghosts; 3] {
    [Ghosts::SAME, Ghosts { below: if floor { -1.0 } else { 1.0 }, ..Ghosts::SAME }, Ghosts::SAME]
}

/// The multigrid's source holds the divergence that is wanted. `flow` gets the mean of the flows
/// through each cell's opposite faces. It gives the pressure.
pub fn project<'a>(
    velocity: &mut [Field; 3],
    multigrid: &'a mut Multigrid,
    floor: bool,
    flow: &mut [Field; 3],
) -> &'a Field {
    let window = velocity[0].window;
    let strides = window.strides();
    each_plane([multigrid.source()], [Ghosts::ZERO], |start, [source]| {
        with_vectors!(simd => for at in vectors_of(window) {
            let mut excess = -load(simd, source, at);
            for axis in 0..3 {
                excess += velocity[axis].slope(simd, start + at, strides[axis]);
            }
            store(excess, source, at);
        });
    });
    let pressure = multigrid.solve();
    for (axis, ghosts) in velocity_ghosts(floor).into_iter().enumerate() {
        let (velocity, stride) = (&mut velocity[axis], strides[axis]);
        each_plane([&mut flow[axis]], [ghosts], |start, [flow]| {
            with_vectors!(simd => for at in vectors_of(window) {
                let here = start + at;
                let beside = velocity.load(simd, here - stride) + velocity.load(simd, here + stride);
                let mean = beside * 0.25 + velocity.load(simd, here) * 0.5;
                store(mean - pressure.slope(simd, here, stride), flow, at);
            });
        });
        each_plane([velocity], [ghosts], |start, [velocity]| {
            with_vectors!(simd => for at in vectors_of(window) {
                let push = pressure.slope(simd, start + at, stride) * (1.0 + REFLECTION);
                store(load(simd, velocity, at) - push, velocity, at);
            });
        });
    }
    pressure
}
