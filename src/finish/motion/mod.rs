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

use self::field::Field;
pub use self::flow::Flow;
use self::guard::TILE;
pub use self::map::MotionMap;
use self::warp::Picture;
use super::store::as_seen;
use super::{Bitmap, Patch, Rect, Rgba8};
use crate::diagnostic::Result;
use crate::math::GOLDEN_STEP;
use crate::picture::Frame;

/// How far from one frame to the next each picture that the fit sees lies.
const FITTED: [f32; 3] = [0.25, 0.5, 0.75];
/// How many truths are judged together, from the last: the one of the [`checks`] in the middle,
/// those at the ends, and the fitted ones.
const GROUPS: [usize; 3] = [1, 2, FITTED.len()];
/// Cells are halved for the fit until one, and all together, have at most this many pixels.
const MAX_CELL_PIXELS: usize = 1 << 17;
const MAX_CLIP_PIXELS: usize = 1 << 24;
/// A clip with more is halved at least once. Its frames are then close, or its cells large.
const MAX_UNHALVED_PIXELS: usize = 1 << 20;
/// A clip with more is judged only at the [`checks`]. What passes them seldom loses where it was fitted.
const MAX_REPLAYED_PIXELS: usize = 1 << 19;

/// Hands over the true picture at any point of playback, counted in frames: whole, or strip by
/// strip from the top.
pub type Draw<'a> = Box<dyn Fn(f64, &mut dyn FnMut(&Frame)) -> Result<()> + Sync + 'a>;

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
    picture: Picture,
    /// The fitted ones, then the checks, which tell how the vectors play at other moments.
    truths: Vec<Truth>,
    /// The frame at full size, if these are smaller. Halving loses thin lines, so then the checks
    /// are left until they are played.
    whole: Option<Patch<Rgba8>>,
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
        let pixels = self.cell[0] * self.cell[1];
        let is_long = self.frames * pixels > MAX_UNHALVED_PIXELS
            && self.cell.iter().all(|&side| side >= 4 * TILE);
        let halvings = (is_long.into()..).find(|&count| pixels >> (2 * count) <= most);
        Self { halvings: halvings.unwrap_or_default(), ..self }
    }

    /// What the fit needs of the frame at `index`.
    pub fn key(&self, index: usize, frame: &Frame, draw: &Draw) -> Result<Key> {
        let has_next = self.looping || index + 1 < self.frames;
        let checks = checks(index).into_iter().filter(|_| self.halvings == 0);
        let fractions = FITTED.into_iter().chain(checks).filter(|_| has_next);
        let picture = self.padded(as_seen(frame, self.srgb));
        let truths = self.truths(index, fractions, draw)?;
        let whole = (self.halvings > 0).then(|| Patch::trimmed(&picture, Rgba8(0)));
        let key = Key { picture: Picture::new(picture), truths, whole: None };
        Ok(Key { whole, ..(0..self.halvings).fold(key, |key, _| key.halved()) })
    }

    fn truths(
        &self,
        index: usize,
        fractions: impl Iterator<Item = f32>,
        draw: &Draw,
    ) -> Result<Vec<Truth>> {
        let truth = |fraction: f32| {
            let [width, height] = self.cell.map(|side| side - 2 * self.padding);
            let mut texels = Vec::new();
            draw(index as f64 + f64::from(fraction), &mut |strip| {
                let seen = as_seen(strip, self.srgb).texels;
                if strip.height == height {
                    texels = seen;
                } else {
                    texels.reserve_exact(width * height - texels.len());
                    texels.extend(seen);
                }
            })?;
            Ok(Truth { fraction, picture: self.padded(Bitmap { width, height, texels }) })
        };
        fractions.map(truth).collect()
    }

    fn padded(&self, seen: Bitmap<Rgba8>) -> Bitmap<Rgba8> {
        let whole = Rect::whole(seen.size());
        Patch::whole(seen).framed(whole, self.padding, Rgba8(0))
    }

    pub fn fit(self, mut keys: Vec<Key>, draw: Draw<'_>) -> Motion<'_> {
        if fit::ends_in_cut(&keys) {
            keys[self.frames - 1].truths.clear();
        }
        Motion { footage: self, fields: fit::fit(&keys), keys, draw }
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
    /// `cell` may have been grown past the picture, for block compression.
    fn framed(&self, pixels: Patch<Rgba8>, cell: Rect) -> Bitmap<Rgba8> {
        pixels.framed(Rect::whole(self.footage.cell).union(cell), 0, Rgba8(0))
    }

    fn is_as_fitted(&self, cell: Rect) -> bool {
        self.footage.halvings == 0
            && Rect::whole(self.footage.cell).union(cell).size == self.footage.cell
    }

    /// A frame at full size, reaching to the end of `cell`.
    fn picture(&self, index: usize, cell: Rect) -> Cow<'_, Picture> {
        let Key { picture, whole, .. } = &self.keys[index];
        if self.is_as_fitted(cell) {
            return Cow::Borrowed(picture);
        }
        let pixels = whole.clone().unwrap_or_else(|| Patch::whole(Bitmap::clone(picture)));
        Cow::Owned(Picture::new(self.framed(pixels, cell)))
    }

    /// The true pictures on the way from it that the vectors are judged by, likewise.
    fn truths(&self, index: usize, cell: Rect) -> Result<Cow<'_, [Truth]>> {
        let Footage { frames, cell: [width, height], halvings, .. } = self.footage;
        let kept = &self.keys[index].truths;
        let truths = match halvings {
            _ if kept.is_empty() => return Ok(Cow::Borrowed(kept)),
            0 if frames * width * height <= MAX_REPLAYED_PIXELS => Cow::Borrowed(&kept[..]),
            0 => Cow::Borrowed(&kept[FITTED.len()..]),
            _ => self.footage.truths(index, checks(index).into_iter(), &self.draw)?.into(),
        };
        if self.is_as_fitted(cell) {
            return Ok(truths);
        }
        let framed =
            |it: Truth| Truth { picture: self.framed(Patch::whole(it.picture), cell), ..it };
        Ok(truths.into_owned().into_iter().map(framed).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::MotionVectors;

    #[test]
    fn still_lines_too_fine_for_a_halved_fit_stay_still() {
        for (halvings, side) in [(1, 32), (3, 128)] {
            let rows = move |height: usize, at: f64| {
                Frame::from_fn(side, height, |x, _| {
                    let wave =
                        crate::math::sin(((32 * x) as f32 / side as f32 - 2.0 * at as f32) * 0.2);
                    [0.5 + 0.1 * wave + [-0.3, 0.3][x % 2], 0.0, 0.0, 1.0]
                })
            };
            let draw: Draw = Box::new(move |at, take| {
                [20, side - 20].into_iter().for_each(|height| take(&rows(height, at)));
                Ok(())
            });
            let footage = Footage { halvings, ..Footage::new(2, false, [side; 2], 0, false) };
            let key = |index| footage.key(index, &rows(side, index as f64), &draw).unwrap();
            let motions = [footage.fit(vec![key(0), key(1)], draw)];
            assert!(motions[0].fields[0].row(0, 8)[8] > 0.5, "the fit follows the wave");
            let maps = MotionMap::all(&motions, Rect::whole([side; 2]), MotionVectors::default());
            let cell = maps.unwrap()[0].cell::<Rgba8>(0);
            assert!(cell.texels.iter().all(|&texel| texel == MotionMap::still()));
        }
    }
}
