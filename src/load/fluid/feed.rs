//! Beside a fluid, a recipe's `[particles]` feed the gas and are not drawn.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::fluid::{Ball, Source};
use crate::load::particles::ParticleSource;
use crate::recipe::fluid::EmitterShape;
use crate::recipe::{self, Duration, Recipe};
use crate::scene::Material;

#[derive(Clone)]
pub struct Feed {
    /// As the particles see it: on the fluid's clock, and in its box.
    recipe: Recipe,
    particles: ParticleSource,
}

impl Feed {
    /// Bursts alone make the clip a one-shot, unless it says.
    pub fn find(recipe: &mut Recipe, fluid: &recipe::Fluid, clip: f64) -> Result<Option<Self>> {
        let fed = fluid.emitters.iter().find(|(_, it)| it.shape == EmitterShape::Particles);
        match (fed, &recipe.particles) {
            (Some((name, _)), None) => {
                let error = Diagnostic::error("the recipe has no [particles] to emit from");
                return Err(error.at(recipe.place(&format!("fluid.emitters.{name}.shape"))));
            }
            (None, Some(_)) => {
                let error = Diagnostic::error("no emitter of the fluid takes these particles");
                let help = "give one `shape = \"particles\"`, or draw them in a layer of their own";
                return Err(error.at(recipe.place("particles")).help(help));
            }
            _ => {}
        }
        let (mut own, seconds) = (recipe.clone(), fluid.duration.unwrap_or(clip));
        own.scene = recipe::Scene::default();
        own.time.start *= seconds / clip;
        (own.time.duration, own.time.fps) = (Some(Duration::Seconds(seconds)), None);
        let particles =
            ParticleSource::find(&mut own, recipe.tree().expect("it was read from one"))?;
        recipe.time.looping = own.time.looping;
        Ok(particles.map(|particles| Self { recipe: own, particles }))
    }

    pub fn digest(&self) -> blake3::Hash {
        crate::load::digest_of(&self.recipe.particles, [self.particles.digest()])
    }

    pub fn source(&self, warnings: &mut Vec<Diagnostic>) -> Result<Source> {
        let Self { recipe, particles } = self;
        let simulation =
            particles.simulation(recipe, &Arc::default(), &Material::default(), warnings)?;
        let place = recipe.place("particles");
        Ok(Source::Balls(Arc::new(move |seconds| {
            let spheres = simulation.spheres(seconds).map_err(|error| error.at(place.clone()))?;
            let ball = |it: crate::particles::Sphere| Ball {
                centre: it.centre,
                radius: it.radius,
                velocity: it.velocity,
                strength: it.opacity,
            };
            Ok(spheres.into_iter().map(ball).collect())
        })))
    }
}
