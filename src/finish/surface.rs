//! A pixel's colour apart from how much of it there is, for steps that are not linear in it.

use super::pixel::{content, greater};
use crate::math::saturate;
use crate::picture::{decode_srgb, encode_srgb};

#[derive(Clone, Copy)]
pub struct Surface {
    /// In linear light.
    pub color: [f32; 3],
    /// What the colour is multiplied by again.
    weight: f32,
    /// How much of the pixel is added light, which has no coverage to be taken apart from.
    pub added: f32,
    coverage: f32,
    gamma: bool,
}

impl Surface {
    /// A soft edge so keeps its hue and weight. Added light is seen as it is if `keeps_added`, and
    /// else as a full colour, thinly spread.
    #[inline(always)]
    pub fn of(pixel @ [r, g, b, coverage]: [f32; 4], gamma: bool, keeps_added: bool) -> Self {
        let amount = greater(content(pixel), 1e-20);
        let added = if keeps_added { saturate(1.0 - coverage / amount) } else { 0.0 };
        let weight = (1.0 - amount).mul_add(added, amount);
        let [r, g, b] = [r / weight, g / weight, b / weight];
        let color =
            if gamma { [decode_srgb(r), decode_srgb(g), decode_srgb(b)] } else { [r, g, b] };
        Self { color, weight, added, coverage, gamma }
    }

    /// The pixel, with another colour.
    #[inline(always)]
    pub fn with(self, [r, g, b]: [f32; 3]) -> [f32; 4] {
        let [r, g, b] =
            if self.gamma { [encode_srgb(r), encode_srgb(g), encode_srgb(b)] } else { [r, g, b] };
        [r * self.weight, g * self.weight, b * self.weight, self.coverage]
    }
}
