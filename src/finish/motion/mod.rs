//! Motion vectors, fitted to the true pictures between the frames.
//!
//! At a fraction `t` of the way from frame A to frame B, an engine shows
//! `(1 - t) A(p - t a(p)) + t B(p + (1 - t) b(p))`, where `a` and `b` are the two frames' vectors.
//!
//! 1. [`Footage`] gathers each frame with the true pictures on the way to the next.
//! 2. `fit` minimises the squared difference between that blend and those pictures. So the vectors
//!    are not an estimate of flow: where light fades or shapes merge, they are whatever plays best.
//! 3. [`MotionMap`] rounds them as one output stores them. `guard` plays those against a plain
//!    cross-fade, also at other moments, and shortens them wherever they lose.

mod field;
mod fit;
mod flow;
mod guard;
mod map;
mod playback;
mod problem;
mod solve;
mod warp;
mod weights;

use std::borrow::Cow;
use std::ops::Range;

use self::field::Field;
pub use self::flow::Flow;
pub use self::map::MotionMap;
use super::store::as_seen;
use super::{Bitmap, Patch, Rect, Rgba8};
use crate::diagnostic::Result;
use crate::math::GOLDEN_STEP;
use crate::picture::Frame;

/// How far from one frame to the next each picture that the fit sees lies.
const FITTED: [f32; 3] = [0.25, 0.5, 0.75];
/// Among a key's truths: those, the [`checks`] at the ends, and the one in the middle.
const GROUPS: [Range<usize>; 3] = [0..3, 3..5, 5..6];
/// Cells are halved for the fit until one, and all together, have at most this many pixels.
const MAX_CELL_PIXELS: usize = 1 << 20;
const MAX_CLIP_PIXELS: usize = 1 << 24;

/// The true picture at any point of playback, counted in frames.
pub type Draw<'a> = Box<dyn Fn(f64) -> Result<Frame> + Sync + 'a>;

/// Prepares a clip's pictures for the fit.
#[derive(Clone, Copy, Debug)]
pub struct Footage {
    frames: usize,
    looping: bool,
    cell: [usize; 2],
    padding: usize,
    srgb: bool,
    halvings: u32,
}

/// A frame, and the true pictures on the way to the next, if there is a next.
#[derive(Clone, Debug)]
pub struct Key {
    picture: Bitmap<Rgba8>,
    /// The fitted ones, then the checks, which tell how the vectors play at other moments.
    truths: Vec<Truth>,
}

#[derive(Clone, Debug)]
struct Truth {
    /// Of the way to the next frame.
    fraction: f32,
    picture: Bitmap<Rgba8>,
}

/// Each frame's vectors, over the whole untrimmed cell.
pub struct Motion<'a> {
    footage: Footage,
    fields: Vec<Field>,
    /// Empty if they were halved for the fit. Halving loses thin lines, so then they are drawn again.
    keys: Vec<Key>,
    draw: Draw<'a>,
}

impl Footage {
    pub fn new(frames: usize, looping: bool, cell: [usize; 2], padding: usize, srgb: bool) -> Self {
        Self { frames, looping, cell, padding, srgb, halvings: 0 }.one_of(1)
    }

    /// Shares the room for pictures among so many clips.
    pub fn one_of(self, clips: usize) -> Self {
        let most = MAX_CELL_PIXELS.min(MAX_CLIP_PIXELS / (clips * self.frames)).max(1);
        let halvings = (0..).find(|&count| (self.cell[0] * self.cell[1]) >> (2 * count) <= most);
        Self { halvings: halvings.unwrap_or_default(), ..self }
    }

    /// What the fit needs of the frame at `index`.
    pub fn key(&self, index: usize, frame: &Frame, draw: &Draw) -> Result<Key> {
        self.key_halved(self.halvings, index, frame, draw)
    }

    fn key_halved(&self, halvings: u32, index: usize, frame: &Frame, draw: &Draw) -> Result<Key> {
        let picture =
            |frame: &Frame| (0..halvings).fold(self.picture(frame), |whole, _| fit::halve(&whole));
        let truth = |fraction: f32| {
            Ok(Truth { fraction, picture: picture(&draw(index as f64 + f64::from(fraction))?) })
        };
        let checks = checks(index).into_iter().filter(|_| halvings == 0);
        let has_next = self.looping || index + 1 < self.frames;
        let fractions = FITTED.into_iter().chain(checks).filter(|_| has_next);
        let truths = fractions.map(truth).collect::<Result<Vec<_>>>()?;
        Ok(Key { picture: picture(frame), truths })
    }

    fn picture(&self, frame: &Frame) -> Bitmap<Rgba8> {
        let seen = as_seen(frame, self.srgb);
        let whole = Rect::whole(seen.size());
        Patch::whole(seen).framed(whole, self.padding, Rgba8(0))
    }

    pub fn fit(mut self, mut keys: Vec<Key>, draw: Draw<'_>) -> Motion<'_> {
        if fit::ends_in_cut(&keys) {
            self.looping = false;
            keys[self.frames - 1].truths.clear();
        }
        let fields = fit::fit(&keys);
        if self.halvings > 0 {
            keys.clear();
        }
        Motion { footage: self, fields, keys, draw }
    }
}

/// Just after a frame and just before the next, a cross-fade is nearly right, so a line that slides
/// or a thing that comes or goes shows most. Midway between two fitted moments, a pattern that was
/// followed the wrong way shows most. The moments differ from frame to frame, so that no rhythm
/// falls in with them.
fn checks(index: usize) -> [f32; 3] {
    let jitter = (index as f64 * GOLDEN_STEP + 0.3).fract() as f32 * 0.04;
    [0.05, 0.91, [0.355, 0.605][index % 2]].map(|start| start + jitter)
}

impl Key {
    fn fitted(&self) -> &[Truth] {
        self.truths.get(..FITTED.len()).unwrap_or_default()
    }
}

impl Motion<'_> {
    /// The key at `index` and the next frame's picture, at full size and reaching to the end of
    /// `cell`, which block compression may have grown past the picture.
    fn interval(&self, index: usize, cell: Rect) -> Result<(Cow<'_, Key>, Cow<'_, Bitmap<Rgba8>>)> {
        let (footage, draw) = (&self.footage, &self.draw);
        let next = (index + 1) % footage.frames;
        let (mut key, mut next) = match self.keys.get(index) {
            Some(key) => (Cow::Borrowed(key), Cow::Borrowed(&self.keys[next].picture)),
            None => (
                Cow::Owned(footage.key_halved(0, index, &draw(index as f64)?, draw)?),
                Cow::Owned(footage.picture(&draw(next as f64)?)),
            ),
        };
        let size = [0, 1].map(|axis| cell.end()[axis].max(footage.cell[axis]));
        if size != footage.cell {
            let Key { picture, truths } = key.to_mut();
            let truths = truths.iter_mut().map(|truth| &mut truth.picture);
            for picture in truths.chain([picture, next.to_mut()]) {
                *picture = Patch::whole(picture.clone()).framed(Rect::whole(size), 0, Rgba8(0));
            }
        }
        Ok((key, next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::MotionVectors;

    #[test]
    fn still_lines_too_fine_for_a_halved_fit_stay_still() {
        let draw: Draw = Box::new(|at| {
            Ok(Frame::from_fn(32, 32, |x, _| {
                let wave = crate::math::sin((x as f32 - 2.0 * at as f32) * 0.2);
                [0.5 + 0.1 * wave + [-0.3, 0.3][x % 2], 0.0, 0.0, 1.0]
            }))
        });
        let footage = Footage { halvings: 1, ..Footage::new(2, false, [32; 2], 0, false) };
        let key = |index| footage.key(index, &draw(index as f64).unwrap(), &draw).unwrap();
        let motions = [footage.fit(vec![key(0), key(1)], draw)];
        assert!(motions[0].fields[0].row(0, 8)[8] > 0.5, "the fit follows the wave");
        let maps = MotionMap::all(&motions, Rect::whole([32; 2]), MotionVectors::default());
        let map = maps.unwrap().remove(0);
        assert!(map.cell::<Rgba8>(0).texels.iter().all(|&texel| texel == MotionMap::still()));
    }
}
