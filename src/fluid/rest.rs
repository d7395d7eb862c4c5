//! Where the gas was a while ago. Noise that is read there moves with the gas, and gives detail finer
//! than the grid. It stretches without end, so there are two sets, renewed in turn (Neyret's).

use super::advect::{Advection, Cargo, Flow};
use super::field::{Field, Ghosts};
use super::{Clock, Setup};

/// How much of each set is used at a moment. One is renewed when it has no weight.
pub fn weights(setup: &Setup, seconds: f64) -> [f32; 2] {
    let first = 1.0 - (2.0 * age(setup, seconds).rem_euclid(1.0) - 1.0).abs();
    [first as f32, 1.0 - first as f32]
}

/// Of the first set, in lives.
fn age(Setup { settings, clock, .. }: &Setup, seconds: f64) -> f64 {
    let life = settings.detail_life.max(4.0 * clock.interval);
    match clock.loop_length() {
        Some(length) => seconds / length * (length / life).round().max(1.0),
        None => seconds / life,
    }
}

/// `offsets` are two vectors from each cell to where its gas was.
pub fn step(
    offsets: &mut [Field; 6],
    flow: Flow,
    advection: &mut Advection,
    setup: &Setup,
    step: usize,
) {
    let cargo = |field| Cargo { field, ghosts: Ghosts::SAME, ambient: 0.0, tolerance: 1.0 };
    advection.carry(offsets.each_mut().map(cargo), flow);
    let (clock @ Clock { interval, .. }, sets) = (setup.clock, offsets.as_chunks_mut::<3>().0);
    for (set, head_start) in sets.iter_mut().zip([0.0, 0.5]) {
        // The step nearest to where its weight is zero.
        let [before, after] = [-0.499, 0.501]
            .map(|steps| (age(setup, clock.seconds(step) + steps * interval) + head_start).floor());
        for (offset, velocity) in set.iter_mut().zip(flow.velocity) {
            if before == after {
                offset.mix(1.0, velocity, -flow.seconds);
            } else {
                offset.values.fill(0.0);
            }
        }
    }
}
