//! Particles as plain balls, for what they feed and do not draw.

use glam::Vec3;

use super::Simulation;
use crate::diagnostic::Result;

/// In the world.
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
    pub velocity: Vec3,
    pub opacity: f32,
}

impl Simulation {
    pub fn spheres(&self, seconds: f64) -> Result<Vec<Sphere>> {
        let (moment, mut spheres) = (self.at(seconds)?, Vec::new());
        for (index, system) in self.systems.iter().enumerate() {
            let to_world = moment.transform(index).of(system.space());
            spheres.extend(moment.particles(index).iter().filter(|it| it.is_alive()).map(|it| {
                Sphere {
                    centre: to_world.point(it.position),
                    radius: it.size(&system.emitter).x / 2.0,
                    velocity: to_world.vector(it.total_velocity),
                    opacity: it.color(&system.emitter).w,
                }
            }));
        }
        Ok(spheres)
    }
}
