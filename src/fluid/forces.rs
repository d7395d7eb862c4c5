//! What happens in each cell in a step: fuel burns, heat and soot fade, and forces push.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::Setup;
use super::field::{Field, Ghosts, each_plane, load, store, vectors_of, with_vectors};
use super::project::velocity_ghosts;
use crate::math;
use crate::recipe::Animated;

/// Less than this of anything is nothing, so that empty space stays empty.
const TRACE: f32 = 3e-4;
/// No level is higher.
const MOST_GAS: f32 = 1e3;
/// How fast a `swirl` of 1 feeds the smallest vortices, a second.
const SWIRL_RATE: f32 = 5.0;
/// No gas crosses more of the box in a step.
const LONGEST_STEP: f32 = 0.25;

/// The settings as amounts for one step.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    /// How long the step is for the gas.
    pub seconds: f32,
    /// In lives. Gas dies of age only in a loop, where none may be older than the warm-up: the first
    /// frame has none so old, and it would vanish at the seam.
    pub ageing: f32,
    pub burn: f32,
    pub burn_heat: f32,
    pub burn_soot: f32,
    pub expansion: f32,
    /// The fractions that are kept.
    pub heat_kept: f32,
    pub soot_kept: f32,
    pub speed_kept: f32,
    pub buoyancy: f32,
    pub weight: f32,
    pub stirring: f32,
    pub swirl: f32,
    pub wind: Vec3,
    pub top_speed: f32,
}

impl Rates {
    pub fn at(Setup { settings, grid, clock, .. }: &Setup, step: usize) -> Self {
        let progress = clock.progress(clock.seconds(step));
        let seconds = clock.interval as f32 * settings.speed.at(progress);
        let in_a_step = |rate: &Animated<f32>| rate.at(progress) * seconds;
        let top_speed = LONGEST_STEP * grid.longest_side() / seconds;
        let wind = Vec3::from(settings.wind.at(progress)) / grid.cell;
        Self {
            seconds,
            ageing: clock.period.map_or(0.0, |_| 1.0 / clock.zero as f32),
            burn: in_a_step(&settings.burn),
            burn_heat: settings.burn_heat.at(progress),
            burn_soot: settings.burn_soot.at(progress),
            expansion: settings.expansion.at(progress) / seconds,
            heat_kept: math::exp(-in_a_step(&settings.cooling)),
            soot_kept: math::exp(-in_a_step(&settings.dissipation)),
            speed_kept: math::exp(-in_a_step(&settings.drag)),
            buoyancy: in_a_step(&settings.buoyancy) / grid.cell,
            weight: in_a_step(&settings.weight) / grid.cell,
            stirring: in_a_step(&settings.turbulence) / grid.cell,
            swirl: (SWIRL_RATE * in_a_step(&settings.swirl)).min(1.0),
            wind: wind.clamp_length_max(top_speed),
            top_speed,
        }
    }
}

/// Soot, heat and fuel.
pub type Gas = [Field; 3];

/// It adds to `expansion`, and sets `total` to the sum of the three. `aged` is that sum times the
/// gas's age, so that ages mix by mass.
pub fn burn(
    gas: &mut Gas,
    aged: &mut Field,
    rates: &Rates,
    expansion: &mut Field,
    total: &mut Field,
) {
    let ([soot, heat, fuel], window) = (gas, total.window);
    let fields = [soot, heat, fuel, aged, expansion, total];
    each_plane(fields, [Ghosts::SAME; 6], |_, [soot, heat, fuel, aged, expansion, total]| {
        with_vectors!(simd => for at in vectors_of(window) {
            let (old_soot, old_heat) = (load(simd, soot, at), load(simd, heat, at));
            let old_fuel = load(simd, fuel, at);
            let age = load(simd, aged, at) / (old_soot + old_heat + old_fuel).max(TRACE);
            let older = age + rates.ageing;
            let kept = survival(older) / survival(age).max(1e-20);

            let burnt = old_fuel.min(rates.burn);
            let new_fuel = tidy((old_fuel - burnt) * kept);
            let new_heat = tidy((old_heat * rates.heat_kept + burnt * rates.burn_heat) * kept);
            let new_soot = tidy((old_soot * rates.soot_kept + burnt * rates.burn_soot) * kept);
            let sum = new_fuel + new_heat + new_soot;
            store(new_fuel, fuel, at);
            store(new_heat, heat, at);
            store(new_soot, soot, at);
            store(older * sum, aged, at);
            store(load(simd, expansion, at) + burnt * rates.expansion, expansion, at);
            store(sum, total, at);
        });
    });
}

/// How much gas is left at an age, in lives. It thins over the second half of its life.
#[inline(always)]
fn survival<S: Simd>(age: f32x16<S>) -> f32x16<S> {
    let left = (age * -2.0 + 2.0).max(0.0).min(1.0);
    let eased = left * left * (left * -2.0 + 3.0);
    eased * eased
}

#[inline(always)]
fn tidy<S: Simd>(level: f32x16<S>) -> f32x16<S> {
    level.simd_lt(TRACE).select(f32x16::splat(level.simd, 0.0), level.min(MOST_GAS))
}

#[inline(always)]
fn curl<S: Simd>(
    simd: S,
    [u, v, w]: &[Field; 3],
    at: usize,
    [x, y, z]: [usize; 3],
) -> [f32x16<S>; 3] {
    [
        w.slope(simd, at, y) - v.slope(simd, at, z),
        u.slope(simd, at, z) - w.slope(simd, at, x),
        v.slope(simd, at, x) - u.slope(simd, at, y),
    ]
}

/// The length of the curl.
pub fn measure_vorticity(velocity: &[Field; 3], vorticity: &mut Field) {
    let (window, strides) = (vorticity.window, vorticity.window.strides());
    each_plane([vorticity], [Ghosts::SAME], |start, [vorticity]| {
        with_vectors!(simd => for at in vectors_of(window) {
            let [a, b, c] = curl(simd, velocity, start + at, strides);
            store((a * a + b * b + c * c).sqrt(), vorticity, at);
        });
    });
}

/// Adds buoyancy, Fedkiw's vorticity confinement and `push`, then drag. `gust` is the change in the
/// wind. `push` is used up.
pub fn accelerate(
    velocity: &mut [Field; 3],
    [soot, heat, fuel]: &Gas,
    vorticity: &Field,
    push: &mut [Field; 3],
    rates: &Rates,
    gust: Vec3,
    floor: bool,
) {
    let window = soot.window;
    let strides = window.strides();
    each_plane(push.each_mut(), velocity_ghosts(floor), |start, push| {
        with_vectors!(simd => for at in vectors_of(window) {
            let here = start + at;
            let (soot, heat) = (soot.load(simd, here), heat.load(simd, here));
            let (spin, mut toward) = (curl(simd, velocity, here, strides), [soot; 3]);
            for axis in 0..3 {
                toward[axis] = vorticity.slope(simd, here, strides[axis]);
            }
            let squared = toward[0] * toward[0] + toward[1] * toward[1] + toward[2] * toward[2];
            // Clear air is left to settle.
            let presence = ((soot + heat + fuel.load(simd, here)) * 50.0).min(1.0);
            let swirl = presence * rates.swirl / (squared + 1e-12).sqrt();
            for axis in 0..3 {
                let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
                let mut speed = velocity[axis].load(simd, here) + load(simd, push[axis], at);
                speed += (toward[next] * spin[last] - toward[last] * spin[next]) * swirl;
                if axis == 1 {
                    speed += heat * rates.buoyancy - soot * rates.weight;
                }
                let wind = rates.wind[axis];
                let speed = (speed + (gust[axis] - wind)) * rates.speed_kept + wind;
                store(speed.max(-rates.top_speed).min(rates.top_speed), push[axis], at);
            }
        });
    });
    std::mem::swap(velocity, push);
}
