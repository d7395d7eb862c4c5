//! One step after another.

use glam::{IVec3, Vec3};

use super::advect::{Advection, Cargo, Flow};
use super::blur::smooth;
use super::emit::Emission;
use super::field::{Field, Ghosts, each_plane, with_vectors};
use super::forces::{self, Gas, Rates};
use super::multigrid::Multigrid;
use super::packed::Packed;
use super::project::{project, velocity_ghosts};
use super::resample::{halved, prolong, restrict};
use super::steer::Steering;
use super::waves::{Swell, Waves};
use super::{Setup, Window, rest};
use crate::diagnostic::Result;
use crate::math;

/// Air whose speed varies by less than this, in cells a step, is smooth.
const SMOOTH_AIR: f32 = 0.04;
/// A window is kept until it is this many times as large as need be.
const ROOMY: f32 = 1.4;

/// What is kept of a step.
pub struct Snapshot {
    /// `None` if there is no gas.
    pub occupied: Option<Window>,
    pub gas: [Packed; 3],
    /// Half as fine, and kept only near the gas. It is by the clock's second, whatever the `speed`.
    pub flow: [Packed; 3],
    /// A quarter as fine.
    pub rest: [Packed; 6],
}

pub struct Solver {
    setup: Setup,
    state: State,
    scratch: Scratch,
    advection: Advection,
    steering: Option<Steering>,
    occupied: Option<Window>,
    /// The furthest that any gas moves in a step.
    reach: f32,
    /// Of the step before.
    rates: Rates,
}

struct State {
    velocity: [Field; 3],
    gas: Gas,
    /// The gas times its age.
    aged: Field,
    /// Free of divergence. It carries all the rest.
    flow: [Field; 3],
    /// Half as fine, as in a snapshot.
    coarse_flow: [Field; 3],
    rest: [Field; 6],
}

/// What is made anew in each step.
struct Scratch {
    spare: Field,
    multigrid: Multigrid,
    // The rest are half as fine.
    push: [Field; 3],
    /// The sum of soot, heat and fuel.
    presence: Field,
}

impl Solver {
    pub fn new(setup: Setup) -> Self {
        let (window, rates) =
            (setup.grid.aligned(Window::of_size(IVec3::ONE)), Rates::at(&setup, 0));
        let nothing = State {
            velocity: rates.wind.to_array().map(|wind| Field::filled(window, wind)),
            gas: Field::zeros(window),
            aged: Field::zero(window),
            flow: Field::zeros(window),
            coarse_flow: Field::zeros(window.halved()),
            rest: Field::zeros(window.halved().halved()),
        };
        Self {
            state: nothing,
            scratch: Scratch::new(window, &setup),
            advection: Advection::default(),
            steering: Steering::new(setup.clock),
            occupied: None,
            reach: 0.0,
            rates,
            setup,
        }
    }

    /// Steps must be taken in order, from 0.
    pub fn step(&mut self, step: usize) -> Result<Snapshot> {
        let emissions = Emission::all(&self.setup, step)?;
        let steered = self.steering.as_ref().and_then(|steering| steering.window(step));
        let needed = emissions.iter().filter_map(Emission::window).chain(steered);
        self.fit_window(needed.chain(self.occupied).reduce(Window::union));
        self.advect(step);

        let rates = Rates::at(&self.setup, step);
        let gust = rates.wind - std::mem::replace(&mut self.rates, rates).wind;
        let Self { state: State { velocity, gas, aged, flow, rest, .. }, scratch, setup, .. } =
            self;
        let floor = setup.grid.has_floor_under(gas[0].window);
        let expansion = scratch.multigrid.source();
        expansion.values.fill(0.0);
        emissions.iter().for_each(|emission| emission.apply(gas, velocity, expansion));
        if let Some(steering) = &mut self.steering {
            steering.close(
                step,
                &mut gas.iter_mut().chain([&mut *aged]).chain(rest).collect::<Vec<_>>(),
                self.occupied,
            );
        }
        forces::burn(gas, aged, &rates, expansion, &mut scratch.spare);
        restrict(&scratch.spare, 1.0, &mut scratch.presence, Ghosts::ZERO);
        self.occupied = scratch.presence.occupied().map(Window::doubled);

        scratch.stir(setup, step, rates.stirring);
        if let Some(steering) = &mut self.steering {
            steering.pull(step, velocity, &mut scratch.push);
        }
        // The flow has done its work, and is free until the projection.
        scratch
            .push
            .iter()
            .zip(&mut *flow)
            .for_each(|(push, fine)| prolong(push, fine, Ghosts::SAME));
        forces::measure_vorticity(velocity, &mut scratch.spare);
        forces::accelerate(velocity, gas, &scratch.spare, flow, &rates, gust, floor);
        project(velocity, &mut scratch.multigrid, floor, flow);
        Ok(self.snapshot())
    }

    fn fit_window(&mut self, needed: Option<Window>) {
        let (grid, now) = (self.setup.grid, self.state.gas[0].window);
        let Some(needed) = needed.map(|it| grid.window_round(it, self.reach)) else { return };
        let window = grid.aligned(needed);
        if now.contains(needed) && now.cells() as f32 <= ROOMY * window.cells() as f32 {
            return;
        }
        // The old scratch goes first, so that the two are never held at once.
        self.scratch = Scratch::new(grid.aligned(Window::of_size(IVec3::ONE)), &self.setup);
        let State { velocity, gas, aged, flow, coarse_flow, rest } = &mut self.state;
        let (wind, ghosts) = (self.rates.wind, velocity_ghosts(grid.has_floor_under(window)));
        for axis in 0..3 {
            for field in [&mut velocity[axis], &mut flow[axis]] {
                *field = field.moved(window, wind[axis]);
                field.fill_ghosts(ghosts[axis]);
            }
        }
        gas.iter_mut().chain([aged]).for_each(|field| *field = field.moved(window, 0.0));
        coarse_flow.iter_mut().for_each(|field| *field = field.moved(window.halved(), 0.0));
        rest.iter_mut().for_each(|field| *field = field.moved(window.halved().halved(), 0.0));
        self.scratch = Scratch::new(window, &self.setup);
    }

    fn advect(&mut self, step: usize) {
        let State { velocity: [u, v, w], gas: [soot, heat, fuel], aged, flow, coarse_flow, rest } =
            &mut self.state;
        let (seconds, wind) = (self.rates.seconds, self.rates.wind);
        let floor = self.setup.grid.has_floor_under(soot.window);
        let ghosts = velocity_ghosts(floor);
        let air = |field, axis: usize| Cargo {
            field,
            ghosts: ghosts[axis],
            ambient: wind[axis],
            tolerance: SMOOTH_AIR / seconds,
        };
        let cargo = [
            air(u, 0),
            air(v, 1),
            air(w, 2),
            Cargo::gas(soot),
            Cargo::gas(heat),
            Cargo::gas(fuel),
            Cargo::gas(aged),
        ];
        self.advection.carry(cargo, Flow { velocity: flow, seconds, floor });
        // It is still in the cells of the grid between.
        let velocity = &coarse_flow.each_ref().map(halved);
        let flow = Flow { velocity, seconds: self.setup.clock.interval as f32 / 2.0, floor };
        rest::step(rest, flow, &mut self.advection, &self.setup, step);
    }

    fn snapshot(&mut self) -> Snapshot {
        let State { gas, flow, coarse_flow, rest, .. } = &mut self.state;
        let interval = self.setup.clock.interval as f32;
        for (fine, coarse) in flow.iter().zip(&mut *coarse_flow) {
            restrict(fine, 0.5 * self.rates.seconds / interval, coarse, Ghosts::SAME);
        }
        let Scratch { presence: near, push: [spare, ..], .. } = &mut self.scratch;
        (0..2).for_each(|_| smooth(near, spare));
        let flow = coarse_flow.each_ref().map(|field| Packed::new(field, near));
        self.reach = 2.0 * interval * flow.iter().map(|it| it.peak).fold(0.0, f32::max);
        Snapshot {
            occupied: self.occupied,
            gas: gas.each_ref().map(|field| Packed::new(field, field)),
            flow,
            rest: rest.each_ref().map(|field| Packed::new(field, field)),
        }
    }
}

impl Snapshot {
    pub fn bytes(&self) -> usize {
        self.gas.iter().chain(&self.flow).chain(&self.rest).map(Packed::bytes).sum()
    }
}

impl Scratch {
    fn new(window: Window, setup: &Setup) -> Self {
        Self {
            spare: Field::zero(window),
            multigrid: Multigrid::new(window, setup.grid.has_floor_under(window)),
            push: Field::zeros(window.halved()),
            presence: Field::zero(window.halved()),
        }
    }

    /// Sets `push` to the turbulence, where there is gas.
    fn stir(
        &mut self,
        Setup { settings, grid, clock, seed, .. }: &Setup,
        step: usize,
        strength: f32,
    ) {
        let eddies = Waves::new(Swell {
            seed: *seed,
            size: settings.turbulence_size / (2.0 * grid.cell),
            shortest: 1.5,
            rate: settings.turbulence_speed.into(),
            seconds: clock.seconds(step),
            period: clock.loop_length(),
        });
        let (presence, window) = (&self.presence, self.presence.window);
        let ([width, height, _], [_, row, plane]) = (window.size(), window.strides());
        // From the box's centre, so that the eddies are the same on any grid.
        let corner = window.low.as_vec3() - 0.5 - grid.to_cells(Vec3::ZERO) / 2.0;
        each_plane(self.push.each_mut(), [Ghosts::SAME; 3], |start, push| {
            push.iter_mut().for_each(|push| push.fill(0.0));
            with_vectors!(simd => for y in 1..=height {
                for x in 1..=width {
                    let at = y * row + x;
                    let grip = strength * math::min(presence.values[start + at] * 10.0, 1.0);
                    if grip > 0.0 {
                        let cell = Vec3::new(x as f32, y as f32, (start / plane) as f32);
                        let eddy = eddies.vector(simd, corner + cell) * grip;
                        (push[0][at], push[1][at], push[2][at]) = eddy.into();
                    }
                }
            });
        });
    }
}
