//! The answer to a change: the recipe's values, then one coarse frame, and last the true flipbook.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::describe;
use super::draft::{Draft, job_of};
use super::meter::Meter;
use super::picture::{coarse, send_flipbook, send_frame, shrunk};
use super::stream::Stream;
use super::workspace::Workspace;
use crate::bake::produce::{Atlas, Cells, Image, Stills};
use crate::bake::{Plan, Progress};
use crate::diagnostic::Result;
use crate::load::{IdleKey, Job};
use crate::scene::Scene;

/// Time for the browser to draw the first frame, and to send a dragged slider's next value, before
/// the flipbook takes every core.
const HEAD_START: Duration = Duration::from_millis(30);

#[derive(Deserialize)]
pub struct Show {
    pub draft: Draft,
    /// The keys of the layers and children that are shown alone, if any are.
    #[serde(default)]
    solo: Vec<Vec<String>>,
    #[serde(default)]
    vectors: bool,
    /// Whether the maps are wanted by which the page lights it.
    #[serde(default)]
    lit: bool,
    #[serde(default)]
    direction: usize,
    /// The frame at which the page is paused.
    frame: Option<usize>,
    /// The longer side of a picture that comes quickly enough.
    side: usize,
    /// The stamp of the flipbook that the page has.
    shown: Option<String>,
}

impl Show {
    pub fn answer(&self, workspace: &Workspace, stream: &Stream) -> Result<()> {
        let job = self.describe(workspace, stream)?;
        let stamp = blake3::hash(
            format!("{} {:?} {} {}", job.hash(), self.solo, self.vectors, self.lit).as_bytes(),
        )
        .to_string();
        if self.shown.as_ref() == Some(&stamp) {
            stream.send(json!({ "is": "unchanged" }), &[]);
            return Ok(());
        }

        let coarse = coarse(&job, self.side);
        let (first, mut unread) = self.plan(coarse.as_ref().unwrap_or(&job), workspace)?;
        stream.send(json!({ "is": "scene", "scene": describe::scene(&first.scene) }), &[]);
        self.send_still(&first, workspace, stream)?;
        std::thread::sleep(HEAD_START);

        let send = |cell, image: Image| send_frame(stream, "frame", cell, &image, &first);
        let mut plan = first.clone();
        if coarse.is_some() {
            let meter: &dyn Progress = &Meter::new(stream);
            meter.go_on()?;
            if self.frame.is_none() {
                workspace.pool.install(|| Atlas::bake(&first, false, meter, Some(&send)))?;
            }
            (plan, unread) = self.plan(&job, workspace)?;
            meter.go_on()?;
            if self.frame.is_some() {
                self.send_still(&plan, workspace, stream)?;
            }
        }

        let (meter, start): (&dyn Progress, _) = (&Meter::new(stream), Instant::now());
        meter.go_on()?;
        meter.start(Cells::new(&plan.recipe, plan.scene.timeline.frames())?.count());
        let is_slow = plan.recipe.frame.cell().iter().any(|&own| 2 * own > self.side);
        let watch = (coarse.is_some() || is_slow).then_some(&send as _);
        let atlas = workspace.pool.install(|| Atlas::bake(&plan, self.vectors, meter, watch))?;
        send_flipbook(
            stream,
            &atlas,
            json!({ "stamp": stamp, "seconds": start.elapsed().as_secs_f64() }),
        );

        // What is found in a part of the picture says nothing of the whole.
        if self.solo.is_empty() {
            plan.note_idle_keys(&job, unread, &workspace.pool)?;
            let findings: Vec<_> =
                plan.warnings.iter().chain(&atlas.findings).map(ToString::to_string).collect();
            stream.send(json!({ "is": "findings", "findings": findings }), &[]);
        }
        Ok(())
    }

    /// A small flipbook, to stand beside others.
    pub fn glimpse(&self, workspace: &Workspace, stream: &Stream) -> Result<()> {
        let edited = self.draft.applied_to(&self.draft.saved(workspace)?, workspace)?;
        let job = self.draft.job(&edited, workspace, &workspace.urgent)?;
        let mut job = shrunk(&job, self.side);
        job.recipe.outputs.clear();
        let (plan, _) = Plan::resolve(&job, &workspace.pool)?;
        let atlas =
            workspace.pool.install(|| Atlas::bake(&plan, false, &Meter::new(stream), None))?;
        send_flipbook(stream, &atlas, json!({}));
        Ok(())
    }

    fn describe(&self, workspace: &Workspace, stream: &Stream) -> Result<Job> {
        let draft = &self.draft;
        let saved = draft.saved(workspace)?;
        stream.send(describe::saved(&saved), &[]);
        let chain = draft.chain(&draft.applied_to(&saved, workspace)?, workspace)?;
        let all = draft.expand(&chain, workspace)?;
        let open = draft.position_in(&all);
        stream.send(describe::bakes(&all, *open.as_ref().unwrap_or(&0), &workspace.overrides), &[]);
        let job = job_of(&all[open?], workspace, &workspace.urgent)?;
        stream.send(workspace.urgent.install(|| describe::job(&job)), &[]);
        Ok(job)
    }

    fn plan(&self, job: &Job, workspace: &Workspace) -> Result<(Plan, Vec<IdleKey>)> {
        let (mut plan, unread) = Plan::resolve(job, &workspace.urgent)?;
        for output in plan.recipe.outputs.iter_mut().filter(|_| !self.lit) {
            (output.normal_map, output.six_way, output.emission_map) = Default::default();
        }
        if !self.solo.is_empty() {
            isolate(job, &mut plan.scene, &self.solo.iter().map(Vec::as_slice).collect::<Vec<_>>());
        }
        Ok((plan, unread))
    }

    fn send_still(&self, plan: &Plan, workspace: &Workspace, stream: &Stream) -> Result<()> {
        let Cells { frames, directions } = Cells::new(&plan.recipe, plan.scene.timeline.frames())?;
        // A one-shot starts empty, so a playing clip shows a frame from further in.
        let frame = self.frame.unwrap_or(frames / 3).min(frames - 1);
        let direction = self.direction.min(directions - 1);
        <dyn Progress>::follow_simulations(&Meter::new(stream), &plan.scene, frame)?;
        let image = workspace.urgent.install(|| Stills::new(plan)?.frame(direction, frame))?;
        send_frame(stream, "still", direction * frames + frame, &image, plan);
        Ok(())
    }
}

/// Hides all but what `keys` name. It comes after planning, so the framing and the length stay.
fn isolate(job: &Job, scene: &mut Arc<Scene>, keys: &[&[String]]) {
    let Some(scene) = Arc::get_mut(scene).filter(|_| keys.iter().all(|key| !key.is_empty())) else {
        return;
    };
    let below = |table: &str, name: &str| -> Vec<_> {
        let named = keys.iter().filter(|key| key.len() >= 2 && key[0] == table && key[1] == name);
        named.map(|key| &key[2..]).collect()
    };
    if keys.iter().all(|key| *key != ["effect"]) {
        let mut kept = job.draws_within(|child| !below("children", child).is_empty()).into_iter();
        scene.stage.draws.retain(|_| kept.next().unwrap_or(false));
    }
    for ((layer, written), own) in scene.layers.iter_mut().zip(&job.recipe.layers).zip(&job.layers)
    {
        let keys = below("layers", &written.name);
        layer.placement.enabled = !keys.is_empty();
        isolate(&own.job, &mut layer.scene, &keys);
    }
}
