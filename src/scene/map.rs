//! The pictures that can be made of each frame.

use super::Lighting;
use crate::recipe::Output;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Map {
    #[default]
    Color,
    /// A linear project's colour again, for those of an output's engines that blend in gamma space.
    Gamma,
    /// A gamma project's colour again, for those that blend in linear light.
    Linear,
    /// The normal in view space (right, up, toward the camera) as 0 to 1.
    Normal,
    /// What the effect shows with the lights out.
    Emission,
    /// The light that it gives back from the right, the top and the back, and its opacity.
    Positive,
    /// The same from the left, the bottom and the front, and its emission.
    Negative,
    Motion,
}

impl Map {
    pub const ALL: [Self; 8] = [
        Self::Color,
        Self::Gamma,
        Self::Linear,
        Self::Normal,
        Self::Emission,
        Self::Positive,
        Self::Negative,
        Self::Motion,
    ];

    /// What its files' names end in.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Color => "",
            Self::Gamma => "_gamma",
            Self::Linear => "_linear",
            Self::Motion => "_motion",
            Self::Normal => "_normal",
            Self::Emission => "_emission",
            Self::Positive => "_positive",
            Self::Negative => "_negative",
        }
    }

    pub fn is_asked_for_by(self, output: &Output) -> bool {
        match self {
            Self::Color => true,
            Self::Gamma | Self::Linear => false,
            Self::Motion => output.motion_vectors.enabled().is_some(),
            Self::Normal => output.normal_map.enabled().is_some(),
            Self::Emission => output.emission_map,
            Self::Positive | Self::Negative => output.six_way,
        }
    }

    /// Those that need passes of their own for `outputs`. The others are made from the colour's.
    pub fn drawn_for(outputs: &[Output]) -> impl Iterator<Item = Self> {
        let is_wanted = |map: &Self| {
            *map == Self::Color || outputs.iter().any(|output| map.is_asked_for_by(output))
        };
        [Self::Color, Self::Normal, Self::Emission].into_iter().filter(is_wanted)
    }

    /// What its passes are drawn under.
    pub fn lighting(self) -> Lighting {
        if self == Self::Emission { Lighting::Out } else { Lighting::Scene }
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Gamma | Self::Linear)
    }

    pub fn is_six_way(self) -> bool {
        matches!(self, Self::Positive | Self::Negative)
    }

    /// If not, it holds data, which no colour space touches.
    pub fn is_light(self) -> bool {
        !matches!(self, Self::Normal | Self::Motion)
    }
}
