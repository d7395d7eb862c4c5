//! From a texture coordinate to texels, along one axis of one mip level.

use crate::ir::{Term, Word};
use crate::math::Lane;
use crate::picture::Wrap;

/// Direct3D places a sample to this fraction of a texel.
const SUBTEXEL: f32 = 1.0 / 256.0;

#[derive(Clone, Copy)]
pub struct Axis<'g> {
    /// In texels, as a float.
    pub size: Term<'g>,
    /// `None` on a cube's face, whose apron holds the next face.
    wrap: Option<Wrap>,
    /// Added and taken away again, it rounds off the last bits of a position in texels. So a
    /// coordinate that was meant for a texel's centre or edge hits it exactly, as on a GPU.
    rounder: f32,
}

/// Two neighbouring texels.
#[derive(Clone, Copy)]
pub struct Tap<'g> {
    /// An integer from -1 to the size.
    pub first: Term<'g>,
    /// The second texel's.
    pub weight: Term<'g>,
    /// Where there is a clear border, how much of the tap lies within it.
    coverage: Option<Term<'g>>,
}

impl<'g> Tap<'g> {
    pub fn covered(self, color: [Term<'g>; 4]) -> [Term<'g>; 4] {
        self.coverage.map_or(color, |coverage| color.map(|channel| channel.mul(coverage)))
    }
}

impl<'g> Axis<'g> {
    /// `level` is an integer.
    pub fn new(top_size: u32, level: Term<'g>, wrap: Option<Wrap>) -> Self {
        let size = level.graph().constant(top_size).uint_shift_right(level).int_to_float();
        // A millionth of the texture, but no coarser than a GPU.
        let step = (top_size.next_power_of_two() as f32 / (1 << 20) as f32).min(SUBTEXEL);
        Self { size: size.greater(1.0), wrap, rounder: step * (1 << 23) as f32 }
    }

    /// `offset` is in texels.
    pub fn shifted(self, at: Term<'g>, offset: Term<'g>) -> Term<'g> {
        if offset.as_constant() == Some(Word(0)) { at } else { at.add(offset.div(self.size)) }
    }

    // In what follows, the order of `greater` and `lesser` sends NaN to the lowest texel.

    pub fn linear(self, at: Term<'g>) -> Tap<'g> {
        let texel = self.in_texels(at, -0.5);
        let inside = match self.wrap {
            None => texel.greater(-0.5).lesser(self.size.sub(0.5)),
            Some(Wrap::Repeat) => texel.greater(-0.5),
            Some(_) => texel.greater(0.0).lesser(self.size.sub(1.0)),
        };
        let coverage =
            self.has_border().then(|| texel.add(1.0).lesser(self.size.sub(texel)).saturate());
        Tap { first: inside.floor().chop(), weight: inside.sub(inside.floor()), coverage }
    }

    pub fn nearest(self, at: Term<'g>) -> Tap<'g> {
        let texel = self.in_texels(at, 0.0);
        let inside = match self.wrap {
            None => texel.greater(-1.0).lesser(self.size),
            Some(_) => texel.greater(0.0).lesser(self.size.sub(1.0)),
        };
        let coverage =
            self.has_border().then(|| texel.less(self.size).and_not(texel.less(0.0)).and(1.0));
        Tap { first: inside.floor().chop(), weight: at.graph().constant(0.0), coverage }
    }

    /// A single texel's tap, as counted from the other end.
    pub fn turned(self, tap: Tap<'g>) -> Tap<'g> {
        Tap { first: self.size.chop().int_sub(1).int_sub(tap.first), ..tap }
    }

    /// Each of the texels that [`Axis::linear`] would blend, alone.
    pub fn gathered(self, at: Term<'g>, offset: Term<'g>) -> [Tap<'g>; 2] {
        let first = at.mul_add(self.size, SUBTEXEL / 2.0 - 0.5).floor().add(offset);
        [0.5, 1.5].map(|centre| self.nearest(first.add(centre).div(self.size)))
    }

    /// Both texels of a tap, for an axis that has no apron.
    pub fn both(self, tap: Tap<'g>) -> [Term<'g>; 2] {
        let last = self.size.chop().int_sub(1);
        let beyond = if self.wrap == Some(Wrap::Repeat) { last.constant(Word(0)) } else { last };
        let first = tap.first.int_less(0).select(last, tap.first);
        if tap.weight.as_constant() == Some(Word(0)) {
            return [first; 2];
        }
        [first, tap.first.int_less(last).select(tap.first.int_add(1), beyond)]
    }

    fn in_texels(self, at: Term<'g>, shift: f32) -> Term<'g> {
        let at = match self.wrap {
            Some(Wrap::Repeat) => at.frac(),
            Some(Wrap::Mirror) => at.mul(0.5).round().neg_mul_add(2.0, at).abs(),
            Some(Wrap::MirrorOnce) => at.abs(),
            Some(Wrap::Clamp | Wrap::Border) | None => at,
        };
        at.mul_add(self.size, self.rounder + shift).sub(self.rounder)
    }

    fn has_border(self) -> bool {
        self.wrap == Some(Wrap::Border)
    }
}
