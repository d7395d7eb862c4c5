//! Shades frames and gives them their look.

use std::collections::BTreeMap;

use super::Cells;
use super::parallel::{Shelf, in_order};
use crate::bake::Plan;
use crate::diagnostic::Result;
use crate::finish::motion::{Draw, Footage, Key, Motion};
use crate::finish::{Look, PaletteMap, SixWay, palette_samples};
use crate::picture::{ColorSpace, Frame, Palette, Strip};
use crate::raster::{Drawn, STRIP_STEP};
use crate::recipe::{Output, Shorthand};
use crate::render::Clip;
use crate::scene::{Lighting, Map};

/// Frames are shaded side by side while together they have no more pixels than this.
const PIXELS_IN_FLIGHT: usize = 1 << 23;
/// A frame with more than that is shaded in strips of about this many, if all that is done to it allows.
const STRIP_PIXELS: usize = 1 << 20;
/// A palette is fitted to evenly spaced frames with about this many pixels in all.
const PALETTE_PIXELS: usize = 1 << 22;

pub struct Source {
    pub plan: Plan,
    pub cells: Cells,
    /// One for each direction.
    pub clips: Vec<Clip>,
    /// The other maps that are drawn.
    others: Vec<(Map, Vec<Clip>)>,
    /// The colour under each of [`Lighting::SIX_WAY`], if those maps are wanted.
    relit: Vec<Vec<Clip>>,
    footage: Option<Footage>,
    look: Look,
    /// Frames that were shaded early, for the palette.
    early: Shelf<Drawn>,
    /// Of each frame. Most have one.
    strips: Vec<Strip>,
}

/// One frame or a strip of it, in every map that an output needs.
pub struct Shaded {
    pub top: usize,
    /// How many the frame has.
    pub strips: usize,
    pub color: Drawn,
    /// Normals are missing where the scene has none to give.
    pub others: BTreeMap<Map, Frame>,
    pub six_way: Option<SixWay>,
}

impl Source {
    /// Beyond colour, it shades only what `outputs` ask for.
    pub fn new(plan: &Plan, outputs: &[Output]) -> Result<Self> {
        let settings = &plan.recipe.frame;
        let cells = Cells::new(&plan.recipe, plan.scene.timeline.frames())?;
        let footage = outputs.iter().any(|output| Map::Motion.is_asked_for_by(output)).then(|| {
            let srgb = plan.scene.stage.color_space == ColorSpace::Linear;
            let (frames, looping) = (plan.scene.timeline.frames(), plan.scene.timeline.looping());
            Footage::new(frames, looping, settings.cell(), settings.padding as usize, srgb)
                .one_of(cells.directions)
        });
        let has_normals = plan.scene.stages().iter().any(|(stage, _)| stage.has_normals);
        let clips = |map, lighting| {
            let first = Clip::lit(&plan.scene, map, lighting)?;
            (0..cells.directions)
                .map(|direction| first.facing(direction))
                .collect::<Result<Vec<_>>>()
        };
        let others = Map::drawn_for(outputs)
            .filter(|&map| map != Map::Color && (map != Map::Normal || has_normals))
            .map(|map| Ok((map, clips(map, map.lighting())?)));
        let six_way = outputs.iter().any(|output| output.six_way);
        let relit = Lighting::SIX_WAY.into_iter().filter(|_| six_way);
        let mut source = Self {
            plan: plan.clone(),
            cells,
            clips: clips(Map::Color, Lighting::Scene)?,
            others: others.collect::<Result<_>>()?,
            relit: relit.map(|it| clips(Map::Color, it)).collect::<Result<_>>()?,
            footage,
            look: Look::new(settings, plan.scene.stage.color_space),
            early: Shelf::new(),
            strips: vec![Strip::whole(settings.picture()[1])],
        };
        if let Some(Shorthand::Short(count)) = settings.palette {
            let (colors, space) =
                (source.fit_palette(count as usize)?, plan.scene.stage.color_space);
            source.look.palette = Some(PaletteMap::new(&colors, settings.dither, space));
        } else if source.pixels() > PIXELS_IN_FLIGHT
            && outputs
                .iter()
                .all(|it| Map::ALL.iter().all(|map| map.is_color() || !map.is_asked_for_by(it)))
        {
            source.strips = source.small_strips();
        }
        Ok(source)
    }

    /// The whole frame as one, unless it can be shaded in parts.
    fn small_strips(&self) -> Vec<Strip> {
        let [width, height] = self.plan.recipe.frame.picture();
        let has_strips = self.clips[0].has_strips() && self.look.is_pointwise();
        let rows =
            if has_strips { (STRIP_PIXELS / width).next_multiple_of(STRIP_STEP) } else { height };
        (0..height).step_by(rows).map(|top| Strip { top, height: rows.min(height - top) }).collect()
    }

    fn progress(&self, index: f64) -> f64 {
        self.plan.scene.timeline.progress_at(index)
    }

    fn pixels(&self) -> usize {
        self.plan.recipe.frame.picture().iter().product()
    }

    fn fit_palette(&self, colors: usize) -> Result<Vec<[u8; 3]>> {
        let count = self.cells.count();
        let step = self.cells.stride((count * self.pixels()).div_ceil(PALETTE_PIXELS).min(count));
        let shaded = self.each_frame(|index| {
            if index % step != step / 2 {
                return Ok(Vec::new());
            }
            let (direction, at) = self.cells.locate(index);
            let drawn = self.clips[direction].frame(at)?;
            let mut frame = drawn.frame.clone();
            self.look.apply(&mut frame, self.progress(at as f64));
            self.early.put(index, drawn);
            Ok(palette_samples(&frame, self.plan.scene.stage.color_space))
        })?;
        let samples: Vec<_> = shaded.iter().map(Vec::as_slice).collect();
        Ok(Palette::fit(&samples, colors).colors().to_vec())
    }

    /// Runs `work` for every cell, starting them in order so that rows of an atlas fill early.
    /// Of several errors it returns the earliest frame's, whatever the threads.
    pub fn each_frame<T: Send>(&self, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
        let workers = (PIXELS_IN_FLIGHT / self.pixels()).clamp(1, rayon::current_num_threads());
        in_order(self.cells.count(), workers, work)
    }

    /// A frame's strips, from the top.
    pub fn maps(&self, index: usize) -> impl Iterator<Item = Result<Shaded>> {
        let (direction, frame) = self.cells.locate(index);
        self.strips.iter().map(move |&strip| self.shade(direction, frame, strip))
    }

    /// `index` may lie past the clip's end.
    pub fn shade(&self, direction: usize, index: usize, strip: Strip) -> Result<Shaded> {
        let frames = self.cells.frames;
        let early = (index < frames).then(|| self.early.take(direction * frames + index)).flatten();
        let mut color =
            early.map_or_else(|| self.clips[direction].strip(index as f64, strip), Ok)?;
        self.look.apply_from_row(strip.top, &mut color.frame, self.progress(index as f64));
        let shade = |(map, clips): &(Map, Vec<Clip>)| {
            let mut frame = clips[direction].frame(index)?.frame;
            if map.is_light() {
                self.look.apply_to_light(&mut frame, self.progress(index as f64));
            }
            Ok((*map, frame))
        };
        let others = self.others.iter().map(shade).collect::<Result<_>>()?;
        let mut relit = self.relit.iter().map(|clips| -> Result<Frame> {
            let mut frame = clips[direction].frame(index)?.frame;
            self.look.apply_without_palette(0, &mut frame, self.progress(index as f64));
            Ok(frame)
        });
        let six_way = relit.next().map(|unlit| SixWay::new(&unlit?, relit)).transpose()?;
        Ok(Shaded { top: strip.top, strips: self.strips.len(), color, others, six_way })
    }

    /// A frame with the true pictures on the way to the next, if motion vectors need them.
    pub fn key(&self, index: usize, frame: &Frame) -> Result<Option<Key>> {
        let (direction, index) = self.cells.locate(index);
        self.footage.map(|footage| footage.key(index, frame, &self.draw(direction))).transpose()
    }

    /// Each direction's, if motion vectors are wanted.
    pub fn motions(&self, keys: Vec<Option<Key>>) -> Vec<Motion<'_>> {
        let Some(footage) = self.footage else { return Vec::new() };
        let mut keys = keys.into_iter().flatten();
        let fit = |direction| {
            footage.fit(keys.by_ref().take(self.cells.frames).collect(), self.draw(direction))
        };
        (0..self.cells.directions).map(fit).collect()
    }

    fn draw(&self, direction: usize) -> Draw<'_> {
        // Strips reuse their memory, and a large frame's fresh pages cost as much as light shading.
        let strips = self.small_strips();
        Box::new(move |index, take| {
            strips.iter().try_for_each(|&strip| {
                let mut frame = self.clips[direction].strip(index, strip)?.frame;
                self.look.apply_from_row(strip.top, &mut frame, self.progress(index));
                take(&frame);
                Ok(())
            })
        })
    }
}
