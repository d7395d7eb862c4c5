//! What emitters do to the gas in a step.

use glam::{IVec3, Vec3};

use super::field::{Field, with_vectors};
use super::forces::Gas;
use super::source::Stamp;
use super::waves::{Swell, Waves};
use super::{Clock, Setup, Window};
use crate::diagnostic::Result;
use crate::recipe::fluid::Emitter;

/// One emitter in one step.
pub struct Emission {
    stamps: Vec<(Stamp, Window)>,
    /// Of soot, heat and fuel.
    levels: [f32; 3],
    /// `None` leaves the gas to move as it will.
    velocity: Option<Vec3>,
    outward: f32,
    spin: f32,
    strength: f32,
    noise: f32,
    patches: Waves,
    /// The patches move with it.
    origin: Vec3,
}

impl Emission {
    /// Those that are on at any time since the step before.
    pub fn all(setup: &Setup, step: usize) -> Result<Vec<Self>> {
        let Setup { settings, grid, clock, sources, seed } = setup;
        let seconds = clock.seconds(step);
        let (progress, mut all) = (clock.progress(seconds), Vec::new());
        for ((name, emitter), source) in settings.emitters.iter().zip(sources) {
            let (on, strength) = (time_on(emitter, clock, seconds), emitter.strength.at(progress));
            if step == 0 || on < 1e-6 || strength == 0.0 {
                continue;
            }
            let stamps = source.stamps(emitter, grid, clock, seconds)?.into_iter();
            let blows = emitter.velocity.values().any(|it| *it != [0.0; 3])
                || emitter.spin.values().any(|it| *it != 0.0);
            all.push(Self {
                stamps: stamps.filter_map(|stamp| Some((stamp, stamp.window(grid)?))).collect(),
                levels: [&emitter.soot, &emitter.heat, &emitter.fuel].map(|it| it.at(progress)),
                velocity: blows.then(|| Vec3::from(emitter.velocity.at(progress)) / grid.cell),
                outward: emitter.outward.at(progress) * on / grid.cell,
                spin: emitter.spin.at(progress) / grid.cell,
                strength,
                noise: emitter.noise.at(progress),
                patches: Waves::new(Swell {
                    seed: xxhash_rust::xxh64::xxh64(name.as_bytes(), *seed),
                    size: emitter.noise_size / grid.cell,
                    shortest: 2.0,
                    rate: emitter.noise_speed.into(),
                    seconds,
                    period: clock.loop_length(),
                }),
                origin: grid.to_cells(emitter.position.at(progress).into()),
            });
        }
        Ok(all)
    }

    pub fn window(&self) -> Option<Window> {
        self.stamps.iter().map(|(_, window)| *window).reduce(Window::union)
    }

    /// `expansion` is the divergence that is wanted. The ghosts are left stale.
    pub fn apply(&self, gas: &mut Gas, velocity: &mut [Field; 3], expansion: &mut Field) {
        with_vectors!(simd => for (stamp, window) in &self.stamps {
            let (to_own, strength) = (stamp.rotation.transpose(), self.strength * stamp.strength);
            let spin = stamp.rotation.y_axis * (self.spin / stamp.rim);
            let blown = match (self.velocity, stamp.velocity) {
                (Some(own), Some(inherited)) => Some(own + inherited),
                (own, inherited) => own.or(inherited),
            };
            let swelling = self.outward * stamp.surface_ratio * strength;
            for first in window.rows() {
                for x in 0..window.size()[0] {
                    let centre = (first + IVec3::X * x as i32).as_vec3() + 0.5;
                    let coverage = stamp.coverage(to_own * (centre - stamp.centre));
                    if coverage == 0.0 {
                        continue;
                    }
                    let at = expansion.window.index(first) + x;
                    let patch = self.noise * self.patches.scalar(simd, centre - self.origin);
                    let patch = 1.0 + patch.clamp(-1.0, 1.0);
                    for (field, level) in gas.iter_mut().zip(self.levels) {
                        field.values[at] = field.values[at].max(level * strength * coverage * patch);
                    }
                    expansion.values[at] += (swelling * patch - expansion.values[at]) * coverage;
                    if let Some(blown) = blown {
                        let wanted = (blown + spin.cross(centre - stamp.hub)) * (0.5 + 0.5 * patch);
                        let (wanted, grip) = (wanted * strength.max(1.0), coverage * strength.min(1.0));
                        for (field, wanted) in velocity.iter_mut().zip(wanted.to_array()) {
                            field.values[at] += (wanted - field.values[at]) * grip;
                        }
                    }
                }
            }
        });
    }
}

/// The fraction of the step before `seconds` for which an emitter is on.
fn time_on(emitter: &Emitter, clock: &Clock, seconds: f64) -> f32 {
    if emitter.start.is_none() && emitter.duration.is_none() {
        return 1.0;
    }
    let (mut since, duration) = (seconds - emitter.start.unwrap_or(0.0), emitter.duration);
    if let Some(length) = clock.loop_length() {
        // So that the step which ends at its start belongs to the period before.
        since = (since - 1e-9).rem_euclid(length);
    }
    let on = since.min(duration.unwrap_or(f64::INFINITY)) - (since - clock.interval).max(0.0);
    (on / clock.interval).max(0.0) as f32
}
