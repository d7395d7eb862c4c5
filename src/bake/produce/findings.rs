//! The warnings of `check`: those from the frames' surveys, and those that need the plan.

use super::directions;
use super::seam::loop_seam;
use super::source::Source;
use super::target::Target;
use crate::bake::Plan;
use crate::diagnostic::{Diagnostic, Result};
use crate::finish::{Fault, Review, Survey, Surveyor, Thumbnail};
use crate::ir::analysis::bends;
use crate::picture::{Texture, Wrap};
use crate::raster::Drawn;
use crate::recipe::{Finding, Format, OutputKind};
use crate::render::Take;
use crate::scene::Map;

/// What the checks keep of a frame.
pub struct Notes<S = Survey> {
    survey: S,
    /// Only of the two frames on each side of a loop's end.
    thumbnail: Option<Thumbnail>,
    nan_samples: f64,
    clipped_samples: f64,
}

impl Notes<Surveyor> {
    pub fn start(source: &Source, index: usize) -> Self {
        let (frames, (_, index)) = (source.cells.frames, source.cells.locate(index));
        Self {
            survey: Surveyor::new(source.plan.scene.stage.size[1]),
            thumbnail: (frames > 1 && (index < 2 || index + 2 >= frames)).then(Thumbnail::default),
            nan_samples: 0.0,
            clipped_samples: 0.0,
        }
    }

    /// Takes the frame's next strip.
    pub fn add(&mut self, drawn: &Drawn) {
        self.survey.add(&drawn.frame);
        self.thumbnail.iter_mut().for_each(|it| it.add(&drawn.frame, self.survey.height()));
        self.nan_samples += drawn.nan_samples as f64;
        self.clipped_samples += drawn.clipped_samples as f64;
    }

    pub fn finish(self) -> Notes {
        let Self { survey, thumbnail, nan_samples, clipped_samples } = self;
        Notes { survey: survey.finish(), thumbnail, nan_samples, clipped_samples }
    }
}

pub fn warnings(
    plan: &Plan,
    source: &Source,
    targets: &[Target],
    notes: Vec<Notes>,
) -> Result<Vec<Diagnostic>> {
    let recipe = &plan.recipe;
    let each = source.clips.iter().zip(notes.chunks(source.cells.frames));
    let (mut reviews, mut seams) = (Vec::new(), Vec::new());
    for (clip, notes) in each {
        reviews.push(review(plan, notes));
        let thumbnails: Vec<_> = notes.iter().map(|notes| notes.thumbnail.as_ref()).collect();
        seams.push(loop_seam(plan, clip, &thumbnails)?.into_iter().collect());
    }
    let mut faults = directions::merge(recipe, reviews);
    faults.extend(srgb_distortion(plan)?);
    faults.extend(directions::merge(recipe, seams));
    faults.extend(targets.iter().filter_map(spare_cells));
    faults.extend(targets.iter().filter_map(|target| unlit_six_way(plan, target)));

    let unwanted = faults.into_iter().filter(|fault| !recipe.frame.allow.contains(&fault.finding));
    let placed = unwanted.map(|fault| fault.placed(recipe));
    placed.map(Ok).chain(targets.iter().filter_map(|target| target.growth().transpose())).collect()
}

/// The faults in one direction's frames.
fn review(plan: &Plan, notes: &[Notes]) -> Vec<Fault> {
    let recipe = &plan.recipe;
    let per_pixel = plan.scene.stage.samples.pow(2) as f64;
    let in_pixels = |samples: fn(&Notes) -> f64| {
        notes.iter().map(|it| samples(it) / per_pixel).collect::<Vec<_>>()
    };
    let review = Review {
        surveys: &notes.iter().map(|notes| notes.survey.clone()).collect::<Vec<_>>(),
        looping: plan.scene.timeline.looping(),
        tile: recipe.frame.tile,
        repeats: textures(plan).any(|(_, texture)| {
            texture.size() != [1, 1] && texture.sampler.wrap.contains(&Wrap::Repeat)
        }),
        clips_light: recipe.outputs.iter().all(|output| output.format != Format::Exr),
        nan_pixels: &in_pixels(|notes| notes.nan_samples),
        clamped_pixels: &in_pixels(|notes| notes.clipped_samples),
    };
    review.faults()
}

fn textures(plan: &Plan) -> impl Iterator<Item = (&String, &Texture)> {
    let bound = plan
        .scene
        .stages()
        .into_iter()
        .flat_map(|(stage, _)| &stage.draws)
        .flat_map(|draw| &draw.material.textures);
    bound.map(|(name, binding)| (name, &binding.texture))
}

/// The sRGB curve takes mid grey to 0.21, so offsets read through it are lopsided.
fn srgb_distortion(plan: &Plan) -> Result<Vec<Fault>> {
    let mut decoded = textures(plan).filter(|(_, texture)| texture.srgb).peekable();
    if decoded.peek().is_none() {
        return Ok(Vec::new());
    }
    let stages = plan.scene.stages().into_iter();
    let posed = stages.map(|(stage, timeline)| Take::new(stage, timeline, Map::Color).pose(0.0));
    let posed = posed.collect::<Result<Vec<_>>>()?;
    let bends = posed.iter().flatten().map(|posed| bends(posed.passes, posed));
    let bends = bends.collect::<Result<Vec<_>>>()?.concat();
    let fault = |name: &String| {
        let bent = &bends.iter().find(|bend| bend.by == *name)?.of;
        Some(Fault::new(
            Finding::SrgbDistortion,
            &format!("params.{name}"),
            format!(
                "`{name}` is read as sRGB but bends the UVs of `{bent}`, which skews the distortion"
            ),
            format!(
                "read it as data: `{name} = {{ image = \"...\", srgb = false }}` in `[params]`"
            ),
        ))
    };
    Ok(decoded.filter_map(|(name, _)| fault(name)).collect())
}

fn unlit_six_way(plan: &Plan, target: &Target) -> Option<Fault> {
    (target.output.six_way && !plan.scene.is_lit()).then(|| {
        Fault::new(
            Finding::NoEffect,
            &format!("{}.six_way", target.key),
            "the effect is unlit, so its six-way maps hold only opacity and emission".into(),
            "use a shader that reads `scene.light`, or light the picture by `normal_map = true`",
        )
    })
}

fn spare_cells(target: &Target) -> Option<Fault> {
    let (grid, frames) = (target.grid(target.least_window()).ok()?, target.cells.count());
    (target.output.kind == OutputKind::Atlas && grid.cells() > frames).then(|| {
        let (columns, rows, cells) = (grid.columns, grid.rows, grid.cells());
        Fault::new(
            Finding::SpareCells,
            &format!("{}.columns", target.key),
            format!("{frames} frames leave {} spare cells in the {columns}x{rows} grid, which particle systems play as gaps", cells - frames),
            format!("set `time.frames = {cells}`, or choose `columns` that divide {frames}"),
        )
    })
}
