//! What the page needs for its controls and its timeline. assets/preview/server.js has the types.

use std::borrow::Cow;

use glam::EulerRot;
use serde_json::{Value as Json, json};

use super::draft::Document;
use super::tree::{self, json_of};
use crate::cli::inspect::{self, Inspected};
use crate::lang::UniformKind;
use crate::load::{Job, MaterialOutline};
use crate::picture::ColorSpace;
use crate::recipe::{Expansion, Override, Param};
use crate::scene::{Control, Scene};

/// How many of a recipe's bakes the page is told of.
const MOST_BAKES: usize = 256;

/// What can be said even if the effect is broken.
pub fn bakes(all: &[Expansion], open: usize, overrides: &[Override]) -> Json {
    let swept = all[open].overrides.iter().filter(|table| matches!(table, Cow::Owned(_)));
    let swept = swept.map(|table| (&**table, "The recipe's [sweep] sets this."));
    let set = overrides.iter().map(|it| (it.table(), "The command line's --set fixes this."));
    let locks = set.chain(swept).flat_map(|(table, reason)| {
        tree::leaves(table).into_iter().map(move |key| json!({ "key": key, "reason": reason }))
    });
    let bakes =
        all.chunk_by(|a, b| a.variant == b.variant).flat_map(|same| same.iter().enumerate());
    let bakes = bakes.take(MOST_BAKES).map(|(combination, Expansion { name, variant, .. })| {
        json!({ "name": name, "variant": variant, "combination": combination })
    });
    let (bakes, locks) = (bakes.collect::<Json>(), locks.collect::<Json>());
    json!({ "is": "bakes", "name": all[open].name, "bakes": bakes, "locks": locks })
}

pub fn saved(document: &Document) -> Json {
    json!({ "is": "saved", "written": json_of(&document.tree) })
}

/// Call it on a worker thread.
pub fn job(job: &Job) -> Json {
    shortened(json!({ "is": "job", "values": values(job), "outline": outline(job) }))
}

/// The value in use for each key, as it was written or else as it was settled.
fn values(job: &Job) -> Json {
    let mut values = json!(job.recipe);
    values["layers"] = json!({});
    values["params"] = json!({});
    values["seed"] = json!(inspect::seed(job));
    values["output"] = json!([{ "kind": "atlas" }, { "kind": "gif" }]);
    values["time"]["frames"] = json!(job.recipe.time.frame_count());
    for (layer, own) in job.recipe.layers.iter().zip(&job.layers) {
        values["layers"][&layer.name] = self::values(&own.job);
    }
    overlay(&mut values, job.recipe.tree().map(json_of).unwrap_or_default());
    values
}

fn overlay(under: &mut Json, over: Json) {
    match (under, over) {
        (Json::Object(under), Json::Object(over)) => {
            over.into_iter()
                .for_each(|(key, it)| overlay(under.entry(key).or_insert(Json::Null), it));
        }
        (under, over) => *under = over,
    }
}

fn outline(job: &Job) -> Json {
    let layers = job.recipe.layers.iter().zip(&job.layers);
    let layers =
        layers.map(|(layer, own)| json!({ "name": layer.name, "outline": outline(&own.job) }));
    json!({
        "uses_seed": job.uses_seed(),
        "is_prefab": job.recipe.is_assembly,
        "materials": job.material_outlines().iter().map(material).collect::<Json>(),
        "children": job.children(),
        "layers": layers.collect::<Json>(),
    })
}

fn material(material: &MaterialOutline) -> Json {
    let with_alpha = material.uniforms_with_alpha();
    let describe = |inspected: Inspected| {
        let Inspected { parameter, space, set } = inspected;
        let is_plain =
            matches!(parameter.kind, UniformKind::Numbers { rows: 1, elements: None, .. });
        let (control, choices) = match &parameter.control {
            _ if parameter.is_texture() => ("texture", None),
            _ if !is_plain => ("other", None),
            Control::Toggle => ("toggle", None),
            Control::Integer => ("integer", None),
            Control::Choice(choices) => ("choice", Some(choices)),
            Control::Color => ("color", None),
            Control::HdrColor => ("hdr_color", None),
            Control::Vector => ("vector", None),
            _ => ("number", None),
        };
        let value = match (inspected.numbers().filter(|_| is_plain), set) {
            (_, Some(Param::Value(keys))) if keys.keys().count() > 1 => json!(keys),
            (Some(numbers), _) => json!(parameter.written(numbers, space)),
            (None, _) => json!(
                material
                    .recipe
                    .tree()
                    .and_then(|it| it.get("params")?.get(&parameter.name))
                    .map(json_of)
            ),
        };
        let columns =
            if let UniformKind::Numbers { columns, .. } = parameter.kind { columns } else { 0 };
        json!({
            "name": parameter.name,
            "label": parameter.label,
            "description": parameter.description,
            "heading": parameter.heading,
            "control": control,
            "choices": choices,
            "range": parameter.range,
            "columns": columns,
            "linear": parameter.stored_space(space) == ColorSpace::Linear,
            "alpha": with_alpha.contains(&parameter.name),
            "initial": parameter.default[0],
            "value": value,
            "picture": material.texture_digest(&parameter.name).map(|it| it.to_string()),
        })
    };
    inspect::among(material.parameters(), material.recipe).map(describe).collect()
}

/// What only planning can tell.
pub fn scene(scene: &Scene) -> Json {
    let (yaw, pitch, _) = scene.stage.camera.turn().to_euler(EulerRot::YXZ);
    let layers = scene.layers.iter().map(|layer| {
        json!({ "endless": layer.is_endless, "size": layer.scene.stage.size, "scene": self::scene(&layer.scene) })
    });
    let timeline = &scene.timeline;
    json!({
        "start": timeline.time().start,
        "duration": timeline.duration(),
        "length": timeline.length(),
        "clocks": (0..timeline.frames()).map(|at| timeline.seconds(timeline.progress_at(at as f64)) as f32).collect::<Json>(),
        "frames": timeline.frames(),
        "fps": timeline.fps(),
        "loop": timeline.looping(),
        "directions": scene.stage.camera.directions().count(),
        "yaw": yaw.to_degrees(),
        "pitch": pitch.to_degrees(),
        "layers": layers.collect::<Json>(),
    })
}

/// With no nulls in tables, and each widened `f32` in the digits that it was written in.
fn shortened(value: Json) -> Json {
    match value {
        Json::Array(items) => items.into_iter().map(shortened).collect(),
        Json::Object(table) => {
            let set = table.into_iter().filter(|(_, value)| !value.is_null());
            set.map(|(key, value)| (key, shortened(value))).collect()
        }
        Json::Number(ref number) => match number.as_f64().filter(|it| it.fract() != 0.0) {
            Some(wide) if f64::from(wide as f32) == wide => {
                (wide as f32).to_string().parse().unwrap_or(value)
            }
            _ => value,
        },
        _ => value,
    }
}
