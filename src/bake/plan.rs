//! Orders the loading and the drawing that it takes to know a job's scene.

use std::sync::Arc;

use rayon::ThreadPool;

use super::settle::settle;
use super::{dependencies, idle_keys};
use crate::diagnostic::{Diagnostic, Result};
use crate::load::{IdleKey, Job, Loaded};
use crate::recipe::Recipe;
use crate::render;
use crate::scene::{Layer, Scene, Timeline};

#[derive(Clone)]
pub struct Plan {
    pub recipe: Recipe,
    pub scene: Arc<Scene>,
    pub warnings: Vec<Diagnostic>,
}

impl Plan {
    /// It waits for what other jobs are making, so call it from outside `pool`.
    pub fn new(job: &Job, pool: &ThreadPool) -> Result<Self> {
        let (mut plan, unread) = Self::resolve(job, pool)?;
        plan.note_idle_keys(job, unread, pool)?;
        Ok(plan)
    }

    /// The second half of [`Self::new`], which may draw the job again without some of its keys.
    pub fn note_idle_keys(
        &mut self,
        job: &Job,
        unread: Vec<IdleKey>,
        pool: &ThreadPool,
    ) -> Result<()> {
        let idle = idle_keys::warnings(job, self, unread, pool)?;
        self.warnings.extend(idle);
        Ok(())
    }

    /// The first half. Gives [`Loaded::unread`] too.
    pub fn resolve(job: &Job, pool: &ThreadPool) -> Result<(Self, Vec<IdleKey>)> {
        let mut recipe = job.recipe.clone();
        let Loaded { stage, mut warnings, unread } =
            job.load(&dependencies::draw(job, pool)?, pool)?;
        let mut layers = Vec::new();
        for (own, layer) in job.layers.iter().zip(&recipe.layers) {
            let plan = Self::new(&own.job, pool)?;
            warnings.extend(plan.warnings);
            layers.push(Layer {
                scene: plan.scene,
                placement: layer.placement.clone(),
                finish: plan.recipe.frame,
                looks: layer.looks.clone(),
                is_endless: own.is_endless,
            });
        }
        let seconds = match recipe.time.seconds() {
            Some(seconds) => seconds,
            None => {
                let place = recipe.place("time.duration");
                let period = pool.install(|| render::period(&stage, &layers, &recipe.time));
                let period = period.map_err(|error| error.at(place.clone()))?;
                let still = "time does not change this effect, so its loop lasts 1 s";
                warnings.extend(period.is_none().then(|| Diagnostic::warning(still).at(place)));
                recipe
                    .check("time", period.map_or(Ok(()), |it| recipe.time.validate_duration(it)))?;
                period.unwrap_or(1.0)
            }
        };
        let mut scene = Scene { timeline: Timeline::new(&recipe.time, seconds), stage, layers };
        pool.install(|| render::start_buffers(&mut scene.stage, &scene.timeline))?;
        pool.install(|| render::frame_as_drawn(&mut scene))?;
        pool.install(|| settle(&mut scene, &mut recipe, job.open()))?;
        Ok((Self { recipe, scene: scene.into(), warnings }, unread))
    }
}
