//! One output: its maps, the trim box that they share, and its sidecars.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Destination;
use super::format::Encodable;
use super::pages::Pages;
use super::parallel::{in_order, lock};
use super::source::{Shaded, Source};
use super::target::{Baked, Target};
use super::track::{Track, encoding, track};
use crate::bake::Plan;
use crate::diagnostic::Result;
use crate::engines::{self, Sheet};
use crate::finish::motion::{Motion, MotionMap};
use crate::finish::{Bitmap, Rect, Response, Rgba8, Rgba16};
use crate::recipe::OutputKind;
use crate::scene::Map;

/// A trimmed sequence or paged atlas with more pixels than this is shaded twice, once to find its
/// box, so that its memory does not grow with its length.
const MAX_HELD_PIXELS: usize = 1 << 23;

pub struct Writer<'a> {
    plan: &'a Plan,
    target: &'a Target<'a>,
    destination: Destination<'a>,
    /// Colour comes first.
    tracks: Vec<Box<dyn Track + 'a>>,
    /// Known once the tracks are open.
    window: Option<Rect>,
    content: Mutex<Option<Rect>>,
}

impl<'a> Writer<'a> {
    pub fn all(
        targets: &'a [Target],
        source: &'a Source,
        destination: Destination<'a>,
    ) -> Result<Vec<Self>> {
        let plan = &source.plan;
        let writer = |target: &'a Target<'a>| {
            let maps = target.maps().filter(|&map| map != Map::Motion);
            let tracks = maps.map(|map| track(plan, target, map, destination)).collect();
            Self { plan, target, destination, tracks, window: None, content: Mutex::default() }
        };
        let mut writers: Vec<Self> = targets.iter().map(writer).collect();

        let frame = &plan.recipe.frame;
        let streams =
            |target: &Target| target.output.kind == OutputKind::Sequence || target.output.pages;
        let is_long =
            source.cells.count() * frame.picture().iter().product::<usize>() > MAX_HELD_PIXELS;
        let measure_first = frame.trim && is_long && targets.iter().any(streams);
        if measure_first {
            source.each_frame(|index| {
                for maps in source.maps(index) {
                    let maps = maps?;
                    for writer in &writers {
                        writer.include(writer.tracks.iter().map(|track| track.measure(&maps)))?;
                    }
                }
                Ok(())
            })?;
        }
        if measure_first || !frame.trim {
            writers.iter_mut().try_for_each(|writer| writer.open().map(drop))?;
        }
        Ok(writers)
    }

    pub fn take(&self, index: usize, maps: &Shaded) -> Result<()> {
        if self.window.is_some() {
            return self.tracks.iter().try_for_each(|track| track.write(index, maps));
        }
        let bounds: Vec<_> = self.tracks.iter().map(|track| track.hold(index, maps)).collect();
        self.include(bounds.into_iter())
    }

    /// Grows the trim box, and stops the bake as soon as it passes a limit. Of the tracks' `bounds`,
    /// only those of colour count.
    fn include(&self, bounds: impl Iterator<Item = Option<Rect>>) -> Result<()> {
        let colors = self.target.maps().filter(|map| map.is_color()).count();
        let bounds = bounds.take(colors).flatten().reduce(Rect::union);
        let mut content = lock(&self.content);
        let grown = content.iter().copied().chain(bounds).reduce(Rect::union);
        let changed = std::mem::replace(&mut *content, grown) != grown;
        grown
            .filter(|_| changed)
            .map_or(Ok(()), |content| self.target.admit(self.target.window(content)))
    }

    fn open(&mut self) -> Result<Rect> {
        let window = self.target.window(lock(&self.content).unwrap_or(self.target.least_window()));
        self.tracks.par_iter_mut().try_for_each(|track| track.open(window))?;
        Ok(*self.window.insert(window))
    }

    pub fn finish(mut self, motions: &[Motion], response: Response) -> Result<Vec<Sheet>> {
        let window = self.window.map_or_else(|| self.open(), Ok)?;
        let mut motion_scale = 0.0;
        if let Some(settings) = self.target.output.motion_vectors.enabled() {
            let maps = MotionMap::all(motions, self.target.padded(window), settings)?;
            motion_scale = maps[0].scale;
            match settings.bits {
                16 => self.write_motion::<Rgba16>(&maps, window)?,
                _ => self.write_motion::<Rgba8>(&maps, window)?,
            }
        }
        let fps = self.plan.scene.timeline.fps();
        let sheets = self.target.sheets(&Baked { window, fps, motion_scale, response })?;
        if let Destination::Files(sink) = self.destination {
            let existing = |path: &str| Some(String::from_utf8_lossy(&sink.existing(path)?).into());
            for (sheet, engines) in &sheets {
                for sidecar in engines::sidecars(sheet, engines)? {
                    sink.write(&sidecar.file, sidecar.text(&existing).into_bytes())?;
                }
            }
        }
        Ok(sheets.into_iter().map(|(sheet, _)| sheet).collect())
    }

    fn write_motion<T: Encodable>(&self, maps: &[MotionMap], window: Rect) -> Result<()> {
        let encoding = encoding(self.plan, self.target, Map::Motion);
        let pages = Pages::<T>::new(
            self.target,
            Map::Motion,
            self.target.grid(window)?,
            encoding,
            self.destination,
        );
        let put = |index| {
            let (direction, frame) = self.target.cells.locate(index);
            let spare = || Bitmap::filled(maps[0].cell_size(), MotionMap::still());
            pages.put(index, maps.get(direction).map_or_else(spare, |map| map.cell(frame)))
        };
        in_order(pages.spare().end, rayon::current_num_threads(), put).map(drop)
    }
}
