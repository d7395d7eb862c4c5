//! Turns a stage at any moment into draws for the rasteriser.

use std::collections::{BTreeMap, BTreeSet};

use glam::DAffine2;

use super::grab::grab;
use crate::diagnostic::Result;
use crate::ir::{Bindings, Bound, Pass, Uniform};
use crate::mesh::Stream;
use crate::picture::{Frame, Strip, Texture};
use crate::raster::{self, Drawn, PLACEMENT, Placement, Renderer, Target};
use crate::scene::{Draw, Driver, Lighting, Map, Moment, Piece, Scene, Stage, Timeline};
use crate::vm::Engine;

/// Which picture of a stage is wanted, and what is free to change in it.
#[derive(Clone, Copy)]
pub struct Take<'a> {
    pub stage: &'a Stage,
    pub timeline: &'a Timeline,
    pub map: Map,
    pub lighting: Lighting,
    pub direction: usize,
    /// What else there is counts as still, and is compiled in.
    pub free: &'static [Driver],
    /// Holds all but the clock at this progress.
    pub held_at: Option<f64>,
    /// Where the picture lands, unless it fills the target.
    pub placement: Option<Bound<Placement>>,
    /// Whether other layers may lie behind the picture.
    pub is_layer: bool,
    /// Those layers, in the target's pixels.
    pub behind: Option<&'a Frame>,
    /// The rows to draw, if not all.
    pub strip: Option<Strip>,
}

/// One draw at one moment.
pub struct Posed<'a> {
    pub draw: &'a Draw,
    pub passes: &'a [Pass],
    take: Take<'a>,
    pub moment: Moment<'a>,
    stream: Stream<'a>,
    animated_textures: BTreeMap<&'a str, Bound<Texture>>,
}

impl<'a> Take<'a> {
    pub fn of(scene: &'a Scene, map: Map) -> Self {
        Self::new(&scene.stage, &scene.timeline, map)
    }

    pub fn new(stage: &'a Stage, timeline: &'a Timeline, map: Map) -> Self {
        Self {
            stage,
            timeline,
            map,
            lighting: map.lighting(),
            direction: 0,
            free: Driver::ALL,
            held_at: None,
            placement: None,
            is_layer: false,
            behind: None,
            strip: None,
        }
    }

    pub fn target(self) -> Target {
        let Stage { size: [width, height], samples, hdr, .. } = *self.stage;
        Target { width, height, samples, hdr }
    }

    pub fn compile(self, target: Target) -> Result<Renderer> {
        let mut posed = self.pose(0.0)?;
        for posed in &mut posed {
            let names = posed.grabs(posed.passes);
            posed.grab(&names, || Ok(Frame::clear(target.width, target.height)))?;
        }
        Renderer::new(&posed.iter().map(Posed::call).collect::<Vec<_>>(), target, Engine::default())
    }

    /// `renderer` is what this take compiled.
    pub fn draw(self, renderer: &Renderer, progress: f64) -> Result<Drawn> {
        let mut drawing = renderer.start(self.strip);
        for index in self.back_to_front(progress)? {
            let mut pieces = self.pieces(&self.stage.draws[index], progress)?;
            let Some((lead, others)) = pieces.split_first_mut() else { continue };
            let (passes, mut first) = (lead.passes, 0);
            for run in passes.chunk_by(|_, next| next.grabs.is_empty()) {
                // A texture that is read before its own grab must hold something.
                let names = lead.grabs(if first == 0 { passes } else { run });
                lead.grab(&names, || drawing.so_far())?;
                let run = first..first + run.len();
                drawing.add(index, lead.call(), run.clone())?;
                for piece in &mut *others {
                    let grabbed = names.iter().map(|&it| (it, lead.animated_textures[it].clone()));
                    piece.animated_textures.extend(grabbed);
                    drawing.add(index, piece.call(), run.clone())?;
                }
                first = run.end;
            }
        }
        drawing.finish()
    }

    fn pieces(self, draw: &'a Draw, progress: f64) -> Result<Vec<Posed<'a>>> {
        let moment = self.moment(draw, progress);
        let Some(pieces) = draw.geometry.pieces(&moment)? else {
            return Ok(vec![self.posed(draw, moment, draw.geometry.at(&moment)?)?]);
        };
        let pose = |Piece { stream, seconds, progress }| {
            self.posed(draw, Moment { seconds, progress, ..moment }, stream)
        };
        pieces.into_iter().map(pose).collect()
    }

    pub fn pose(self, progress: f64) -> Result<Vec<Posed<'a>>> {
        let pose = |draw: &'a Draw| {
            let moment = self.moment(draw, progress);
            self.posed(draw, moment, draw.geometry.at(&moment)?)
        };
        self.stage.draws.iter().map(pose).collect()
    }

    fn back_to_front(self, progress: f64) -> Result<Vec<usize>> {
        let mut order = Vec::new();
        for equals in self.stage.draws.chunk_by(|a, b| a.rank == b.rank) {
            let distance = |draw: &Draw| match equals.len() {
                1 => Ok(0.0),
                _ => draw.geometry.distance(&self.moment(draw, progress)),
            };
            let distances = equals.iter().map(distance).collect::<Result<Vec<_>>>()?;
            let mut sorted: Vec<_> = distances.into_iter().zip(order.len()..).collect();
            sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
            order.extend(sorted.into_iter().map(|(_, index)| index));
        }
        Ok(order)
    }

    fn moment(self, draw: &Draw, progress: f64) -> Moment<'a> {
        let shown = self.held_at.unwrap_or(progress);
        Moment {
            seconds: self.timeline.seconds(progress),
            ..self.stage.moment(draw, self.timeline, shown, self.lighting, self.direction)
        }
    }

    fn posed(
        self,
        draw: &'a Draw,
        moment: Moment<'a>,
        mut stream: Stream<'a>,
    ) -> Result<Posed<'a>> {
        stream.mirrored ^= self.placement.is_some_and(|it| it.value.mirrors());
        let mut animated_textures = BTreeMap::new();
        for (name, binding) in &draw.material.textures {
            if let Some((drivers, at)) = &binding.animation {
                let animated = self.animates(draw, drivers);
                animated_textures.insert(&**name, Bound { value: at(&moment)?, animated });
            }
        }
        let passes = draw.material.passes.get(&self.map).map_or(&[][..], |passes| passes);
        Ok(Posed { draw, passes, take: self, moment, stream, animated_textures })
    }

    fn animates(self, draw: &Draw, drivers: &[Driver]) -> bool {
        // A light that is fixed in the picture turns with the camera and the placement.
        let light_turns = matches!(self.lighting, Lighting::From(_))
            && (self.stage.animates(draw, Driver::Camera)
                || self.placement.is_some_and(|it| it.animated));
        let animates = |it| self.stage.animates(draw, it) || it == Driver::Light && light_turns;
        drivers.iter().any(|it| self.free.contains(it) && animates(*it))
    }
}

impl<'a> Posed<'a> {
    pub fn call(&self) -> raster::Draw<'_> {
        let stream = Bound { value: &self.stream, animated: self.has_animated_stream() };
        raster::Draw { passes: self.passes, stream, bindings: self }
    }

    /// The textures that `passes` grab. None if nothing can be drawn before them: then the
    /// backdrop is read as it is.
    fn grabs(&self, passes: &'a [Pass]) -> Vec<&'a str> {
        let is_first = !self.take.is_layer
            && self.take.stage.draws.len() == 1
            && self.passes.iter().skip(1).all(|pass| pass.grabs.is_empty());
        let names = passes.iter().flat_map(|pass| &pass.grabs).filter(|_| !is_first);
        BTreeSet::from_iter(names.map(String::as_str)).into_iter().collect()
    }

    fn grab(&mut self, names: &[&'a str], so_far: impl FnOnce() -> Result<Frame>) -> Result<()> {
        let Some(&name) = names.first() else { return Ok(()) };
        let Take { placement, behind, .. } = self.take;
        let binding = &self.draw.material.textures[name];
        let backdrop = match &binding.animation {
            Some((_, at)) => at(&self.moment)?,
            None => binding.texture.clone(),
        };
        let transform = placement.map_or(DAffine2::IDENTITY, |it| it.value.transform());
        let value = grab(so_far()?, behind, transform, &backdrop);
        let grabbed = Bound { value, animated: true };
        self.animated_textures.extend(names.iter().map(|&name| (name, grabbed.clone())));
        Ok(())
    }

    fn has_animated_stream(&self) -> bool {
        self.take.animates(self.draw, self.draw.geometry.drivers())
    }
}

impl Bindings for Posed<'_> {
    fn uniform(&self, uniform: &Uniform) -> Bound<f64> {
        if let Some(Bound { value, animated }) =
            self.take.placement.filter(|_| uniform.name == PLACEMENT)
        {
            return Bound { value: value.0[uniform.component as usize], animated };
        }
        let animates = |drivers: &[Driver]| self.take.animates(self.draw, drivers);
        self.draw.material.uniform(uniform, &self.moment, animates)
    }

    fn texture(&self, name: &str) -> Bound<Texture> {
        let still = || Bound { value: self.draw.material.still_texture(name), animated: false };
        self.animated_textures.get(name).cloned().unwrap_or_else(still)
    }

    fn is_placed(&self) -> bool {
        self.take.placement.is_some()
    }

    fn constant_input(&self, index: u32) -> Option<f32> {
        self.stream.constant(index).filter(|_| !self.has_animated_stream())
    }
}
