use std::f32::consts::TAU;

use glam::{IVec3, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::advect::{Advection, Cargo, Flow};
use super::field::Ghosts;
use super::multigrid::Multigrid;
use super::project::{project, velocity_ghosts};
use super::*;
use crate::recipe::{Fluid, Time};

fn cells(window: Window) -> impl Iterator<Item = IVec3> {
    window
        .rows()
        .flat_map(move |first| (0..window.size()[0] as i32).map(move |x| first + IVec3::X * x))
}

fn field(window: Window, ghosts: Ghosts, value: impl Fn(Vec3) -> f32) -> Field {
    let mut field = Field::zero(window);
    cells(window).for_each(|cell| field.row_mut(cell, 1)[0] = value(cell.as_vec3() + 0.5));
    field.fill_ghosts(ghosts);
    field
}

fn at(field: &Field, cell: IVec3) -> f32 {
    field.row(cell, 1)[0]
}

fn total(field: &Field) -> f32 {
    cells(field.window).map(|cell| at(field, cell)).sum()
}

/// In the world.
fn centre_of_mass(volume: &Volume) -> Vec3 {
    let weighed =
        cells(volume.window()).map(|cell| (cell.as_vec3() + 0.5) * at(&volume.soot, cell));
    volume.grid.to_world(weighed.sum::<Vec3>() / total(&volume.soot))
}

/// Of their soot, as a fraction of what they hold.
fn difference(one: &Volume, other: &Volume) -> f32 {
    let window = one.window().union(other.window());
    let [one, other] = [one, other].map(|it| it.soot.moved(window, 0.0));
    let apart: f32 = cells(window).map(|cell| (at(&one, cell) - at(&other, cell)).abs()).sum();
    apart / total(&one).max(total(&other))
}

fn simulation(time: &str, fluid: &str) -> Simulation {
    let (time, settings): (Time, Fluid) =
        (toml::from_str(time).unwrap(), toml::from_str(fluid).unwrap());
    settings.validate().unwrap();
    settings.emitters.values().for_each(|emitter| emitter.validate().unwrap());
    let grid = Grid::new(&settings).unwrap();
    let clock = Clock::new(&settings, &grid, &time, time.seconds().unwrap()).unwrap();
    let sources = vec![Source::Shape; settings.emitters.len()];
    Simulation::new(Setup { settings, grid, clock, sources, seed: 1 }, 1)
}

const PUFF: &str =
    "emitters.puff = { position = [0, -0.5, 0], size = 0.5, soot = 1, heat = 1, duration = 0.1 }";

#[test]
fn a_step_leaves_under_a_thousandth_of_the_divergence() {
    for (size, floor) in [([16, 16, 16], false), ([8, 40, 24], true)] {
        let window = Window::of_size(size.into());
        let rough = |at: Vec3, axis: usize| {
            let jumble = (at.dot(Vec3::new(12.9, 78.2, 37.7)) * (axis + 1) as f32).fract();
            jumble
                + libm::sinf(at[axis] * 0.2)
                + 3.0 * f32::from(at.distance(Vec3::splat(5.0)) < 3.0)
        };
        let before =
            [0, 1, 2].map(|axis| field(window, velocity_ghosts(floor)[axis], |at| rough(at, axis)));
        let (mut multigrid, mut flow) = (Multigrid::new(window, floor), Field::zeros(window));
        let pressure = project(&mut before.clone(), &mut multigrid, floor, &mut flow);

        // Through the face after a cell.
        let through = |cell: IVec3, axis: usize, pushed: f32| {
            let next = cell + IVec3::AXES[axis];
            let mean = (at(&before[axis], cell) + at(&before[axis], next)) / 2.0;
            mean - pushed * (at(pressure, next) - at(pressure, cell))
        };
        let faces = |cell, axis: usize, pushed| {
            [cell - IVec3::AXES[axis], cell].map(|it| through(it, axis, pushed))
        };
        let divergence = |pushed: f32| {
            let of = |cell| {
                (0..3)
                    .map(|axis| faces(cell, axis, pushed))
                    .map(|[low, high]| high - low)
                    .sum::<f32>()
            };
            cells(window).map(|cell| of(cell) * of(cell)).sum::<f32>().sqrt()
        };
        assert!(
            divergence(1.0) < divergence(0.0) / 1000.0,
            "{} of {}",
            divergence(1.0),
            divergence(0.0)
        );
        for (cell, axis) in cells(window).zip((0..3).cycle()) {
            let [low, high] = faces(cell, axis, 1.0);
            assert!(
                (at(&flow[axis], cell) - (low + high) / 2.0).abs() < 1e-4,
                "these faces carry the gas"
            );
            assert!(!floor || cell.y > 0 || faces(cell, 1, 1.0)[0] == 0.0);
        }
    }
}

#[test]
fn a_blob_carried_round_a_circle_keeps_its_mass_and_its_shape() {
    let (window, steps) = (Window::of_size(IVec3::new(40, 40, 2)), 48);
    let turning =
        |axis: usize| field(window, Ghosts::SAME, |at| Vec3::Z.cross(at - 20.0)[axis] * TAU);
    let blob =
        |at: Vec3| (1.0 - (at - Vec3::new(30.0, 20.0, at.z)).length_squared() / 49.0).max(0.0);
    let (velocity, before) =
        ([0, 1, 2].map(turning), field(window, Ghosts::SAME, |at| blob(at) * blob(at)));
    let (mut after, mut advection) = (before.clone(), Advection::default());
    for _ in 0..steps {
        let flow = Flow { velocity: &velocity, seconds: 1.0 / steps as f32, floor: false };
        advection.carry([Cargo::gas(&mut after)], flow);
    }
    let kept = total(&after) / total(&before);
    assert!((kept - 1.0).abs() < 0.05, "{kept}");
    assert!(at(&after, IVec3::new(30, 20, 0)) > 0.75);
    assert!(after.values.iter().all(|level| (0.0..=1.0).contains(level)));
}

#[test]
fn a_coarse_grid_previews_a_fine_one() {
    let height = |cells: u32| {
        let puff = PUFF.replace("size = 0.5", "size = 0.9");
        let fluid = simulation("loop = false", &format!("cells = {cells}\nsteps = 10\n{puff}"));
        centre_of_mass(&fluid.at(0.7).unwrap()).y + 0.5
    };
    let (coarse, fine) = (height(16), height(32));
    assert!(fine > 0.2 && (coarse / fine - 1.0).abs() < 0.2, "{coarse} and {fine}");
}

#[test]
fn between_steps_the_gas_moves_and_is_not_doubled() {
    let settings = format!(
        "cells = 24\nsize = [2, 2, 0.7]\nsteps = 8\nbuoyancy = 0\nturbulence = 0\nwind = [0, 2.4, 0]\n{PUFF}"
    );
    let fluid = simulation("loop = false", &settings);
    let volumes = [1.0, 1.25, 1.5, 1.75, 2.0].map(|step| fluid.at(step / 8.0).unwrap());
    let peak = |volume: &Volume| volume.soot.values.iter().copied().fold(0.0, f32::max);
    for pair in volumes.windows(2) {
        let risen = centre_of_mass(&pair[1]).y - centre_of_mass(&pair[0]).y;
        assert!((risen - 2.4 / 32.0).abs() < 0.015, "{risen}");
        assert!(peak(&pair[1]) > 0.85 * peak(&pair[0]));
    }
}

#[test]
fn a_loop_ends_where_it_began() {
    let fire = "cells = 16\nsteps = 20\nturbulence = 4\nemitters.fire = { position = [0, -0.6, 0], fuel = 1 }";
    let fluid = simulation("duration = 1", fire);
    let volumes: Vec<_> = (0..=20).map(|step| fluid.at(f64::from(step) / 20.0).unwrap()).collect();
    let changes: Vec<_> = volumes.windows(2).map(|pair| difference(&pair[0], &pair[1])).collect();
    let usual = changes[..8].iter().sum::<f32>() / 8.0;
    assert_eq!(difference(&volumes[0], &volumes[20]), 0.0);
    assert!(
        changes.iter().all(|change| (0.5 * usual..1.5 * usual).contains(change)),
        "{changes:?}"
    );
}

#[test]
fn smoke_that_never_fades_does_not_pile_up_and_vanish_at_the_seam() {
    let plume = "cells = 12\nsteps = 10\nwarm_up = 1.5\nbuoyancy = 1\ndissipation = 0\n\
                 emitters.it = { position = [0, -0.5, 0], soot = 1, outward = 0.3, noise = 0 }";
    let fluid = simulation("duration = 2", plume);
    let masses = [0.0, 0.5, 1.0, 1.5, 1.8].map(|seconds| total(&fluid.at(seconds).unwrap().soot));
    assert!(masses.iter().all(|mass| (mass / masses[0] - 1.0).abs() < 0.15), "{masses:?}");
}

#[test]
fn a_one_shot_starts_and_ends_empty_and_nothing_touches_an_open_side() {
    let fluid = simulation(
        "loop = false",
        "cells = 16\nsteps = 4\nemitters.top = { position = [0, 0.9, 0], soot = 1 }",
    );
    let [first, middle, last] = [0.0, 0.5, 31.0 / 32.0].map(|seconds| fluid.at(seconds).unwrap());
    assert_eq!([total(&first.soot), total(&last.soot)], [0.0; 2]);
    let top = |y| {
        cells(middle.window()).filter(|it| it.y == y).map(|it| at(&middle.soot, it)).sum::<f32>()
    };
    assert!(top(14) > 0.0 && top(15) == 0.0);
}

#[test]
fn light_is_stopped_by_the_soot_on_its_way() {
    let ball = "cells = 24\nsteps = 4\nbuoyancy = 0\nturbulence = 0\ndissipation = 0\nemitters.ball = { size = 1, soot = 1, noise = 0 }";
    let volume = simulation("loop = false", ball).at(0.25).unwrap();
    let slanted = [[1.0, 0.5, -0.3], [-0.4, -1.0, 0.7], [0.6, 0.6, -0.9]].map(Vec3::from);
    for light in Vec3::AXES.into_iter().chain(slanted).flat_map(|it| [it, -it]) {
        let depth = volume.depth_toward(light);
        let along = |cells: f32| at(&depth, (light.normalize() * cells + 12.0).as_ivec3());
        assert!(
            along(7.5) < 0.05 && (along(0.0) - 0.5).abs() < 0.08 && along(-7.5) > 0.85,
            "{light}"
        );
    }
}

#[test]
fn a_grid_past_the_limit_is_refused_with_its_memory() {
    let refusal = Grid::new(&Fluid { cells: 1000, ..Fluid::default() }).unwrap_err();
    assert!(refusal.message.contains("1000 by 1000 by 1000 cells would take 120.0 GB"));
}

/// The ends of a key's range, where trouble lies, and a plain value.
fn extreme(least: f32) -> impl Strategy<Value = f32> {
    prop::sample::select(vec![least, least.max(1e-30), 1.0, 1e4])
}

fn keys(names: &'static str, least: f32) -> impl Strategy<Value = String> {
    let key = move |name| extreme(least).prop_map(move |value| format!("{name} = {value:e}\n"));
    names.split(' ').map(key).collect::<Vec<_>>().prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_setting_gives_nan(
        signed in keys("buoyancy weight expansion", -1e4),
        rates in keys("swirl turbulence turbulence_speed drag burn burn_heat burn_soot cooling dissipation", 0.0),
        lengths in keys("size turbulence_size", 0.001),
        (wind, speed, floor) in (extreme(-1e4), prop::sample::select(vec![0.001, 1.0, 100.0]), any::<bool>()),
        pushes in keys("outward spin", -1e4),
        levels in keys("size fuel heat soot noise noise_speed strength", 0.0),
        (shape, blown) in (prop::sample::select(vec!["sphere", "box", "disc", "ring"]), extreme(-1e4)),
    ) {
        let fluid = simulation("duration = 1\nloop = false", &format!(
            "cells = 8\nsteps = 6\nfloor = {floor}\nspeed = {speed}\nwind = [{wind:e}, 0, 0]\n{signed}{rates}{lengths}\
             [emitters.it]\nshape = \"{shape}\"\nvelocity = [0, {blown:e}, 0]\n{pushes}{levels}"
        ));
        let volume = fluid.at(0.7).unwrap();
        let gas = [volume.soot.clone(), volume.heat.clone(), volume.fuel.clone(), volume.depth_toward(Vec3::ONE)];
        let fields = gas.into_iter().chain(volume.surroundings()).chain(volume.velocity()).chain(volume.rest_offsets(0));
        for field in fields {
            prop_assert!(field.values.iter().all(|value| value.is_finite()));
        }
    }
}
