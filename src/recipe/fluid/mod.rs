//! The `[fluid]` table: a simulation of fire and smoke.

mod emitter;
mod follow;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::emitter::{Emitter, EmitterShape};
pub use self::follow::{allow_following, follow_parameters};
use super::{Animated, BadValue, Shorthand};

/// For lengths, speeds and rates, so that their products stay finite.
const LARGE: f32 = 1e4;
const ANY: RangeInclusive<f32> = -LARGE..=LARGE;
const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=LARGE;
const LENGTH: RangeInclusive<f32> = 0.001..=LARGE;
const MAX_EMITTERS: usize = 256;

/// A simulation of fire and smoke, which the effect draws. Lengths are in world units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fluid {
    /// Along the box's longest side. More give finer detail, and time grows with their cube.
    #[schemars(range(min = 8, max = 512))]
    pub cells: u32,
    /// Of the box that holds the gas, which is centred on the origin: one number, or one for each axis.
    pub size: Shorthand<f32, [f32; 3]>,
    /// The seconds of gas that the clip shows, stretched to fit. By default, the clip's own.
    #[schemars(range(min = 0.001))]
    pub duration: Option<f64>,
    /// How many steps are taken in one of those seconds.
    #[schemars(range(min = 1, max = 1000))]
    pub steps: f64,
    /// Whether the bottom of the box is solid. Its other sides are open.
    pub floor: bool,
    /// Seconds that it runs before the clip: by default 0 for a one-shot, and for a loop its duration or 2, whichever is more. In a loop, gas lives no longer.
    #[schemars(range(min = 0))]
    pub warm_up: Option<f64>,
    /// The last fraction of a one-shot, over which all that is left thins to nothing.
    #[schemars(range(min = 0, max = 1))]
    pub fade: f64,
    /// The fraction of the box over which gas thins toward an open side: one number, or one for each axis.
    pub edge_fade: Shorthand<f32, [f32; 3]>,
    /// Seconds for which detail finer than the grid is carried along, before it is renewed.
    #[schemars(range(min = 0.01))]
    pub detail_life: f64,
    /// How fast the gas lives, against the clip. 0.5 is slow motion.
    pub speed: Animated<f32>,
    /// How hard a heat of 1 lifts, in units a second squared.
    pub buoyancy: Animated<f32>,
    /// How hard a soot of 1 sinks, in units a second squared.
    pub weight: Animated<f32>,
    /// How strongly small vortices are kept spinning.
    pub swirl: Animated<f32>,
    /// How hard the gas is stirred, in units a second squared.
    pub turbulence: Animated<f32>,
    /// Of the largest eddies that stir it.
    pub turbulence_size: f32,
    /// How many times a second those eddies change.
    pub turbulence_speed: f32,
    /// The air's velocity, in units a second.
    pub wind: Animated<[f32; 3]>,
    /// How fast motion dies down to the wind's, a second.
    pub drag: Animated<f32>,
    /// The fuel that burns in a second. A fuel of 1 is alight for 1 / burn seconds.
    pub burn: Animated<f32>,
    /// The heat that a fuel of 1 gives.
    pub burn_heat: Animated<f32>,
    /// The soot that a fuel of 1 leaves.
    pub burn_soot: Animated<f32>,
    /// How much gas swells as a fuel of 1 burns. Each 0.7 doubles its volume.
    pub expansion: Animated<f32>,
    /// How fast heat fades, a second.
    pub cooling: Animated<f32>,
    /// How fast soot fades, a second.
    pub dissipation: Animated<f32>,
    /// Where gas comes from, by any names. With none, there is one with every default.
    pub emitters: BTreeMap<String, Emitter>,
}

impl Default for Fluid {
    fn default() -> Self {
        Self {
            cells: 64,
            size: Shorthand::Short(2.0),
            duration: None,
            steps: 60.0,
            floor: false,
            warm_up: None,
            fade: 0.25,
            edge_fade: Shorthand::Short(0.08),
            detail_life: 0.3,
            speed: 1.0.into(),
            buoyancy: 4.0.into(),
            weight: 0.0.into(),
            swirl: 1.0.into(),
            turbulence: 1.0.into(),
            turbulence_size: 0.3,
            turbulence_speed: 1.0,
            wind: [0.0; 3].into(),
            drag: 0.0.into(),
            burn: 4.0.into(),
            burn_heat: 1.0.into(),
            burn_soot: 0.3.into(),
            expansion: 0.0.into(),
            cooling: 1.0.into(),
            dissipation: 0.3.into(),
            emitters: BTreeMap::new(),
        }
    }
}

impl Fluid {
    /// Gives a fluid with no emitters a burning ball, low in its box.
    pub(super) fn ensure_emitter(&mut self) {
        if self.emitters.is_empty() {
            let [width, height, _] = self.size.each();
            let ball = Emitter {
                position: [0.0, -0.32 * height, 0.0].into(),
                size: Some(Shorthand::Short(0.2 * width.min(height)).into()),
                fuel: 1.0.into(),
                ..Emitter::default()
            };
            self.emitters.insert("ball".into(), ball);
        }
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::outside("size", self.size.each(), LENGTH)?;
        BadValue::outside("duration", self.duration, 0.001..=1000.0)?;
        BadValue::outside("steps", [self.steps], 1.0..=1000.0)?;
        BadValue::outside("warm_up", self.warm_up, 0.0..=1000.0)?;
        BadValue::outside("fade", [self.fade], 0.0..=1.0)?;
        BadValue::outside("edge_fade", self.edge_fade.each(), 0.0..=0.5)?;
        BadValue::outside("detail_life", [self.detail_life], 0.01..=1000.0)?;
        BadValue::outside("turbulence_size", [self.turbulence_size], LENGTH)?;
        BadValue::outside("turbulence_speed", [self.turbulence_speed], NOT_NEGATIVE)?;
        BadValue::outside("wind", self.wind.values().flatten().copied(), ANY)?;
        let rule = format!("a fluid may have at most {MAX_EMITTERS} emitters");
        BadValue::unless(self.emitters.len() <= MAX_EMITTERS, "emitters", &rule)?;
        within_limits([
            ("speed", &self.speed, 0.001..=100.0),
            ("buoyancy", &self.buoyancy, ANY),
            ("weight", &self.weight, ANY),
            ("swirl", &self.swirl, NOT_NEGATIVE),
            ("turbulence", &self.turbulence, NOT_NEGATIVE),
            ("drag", &self.drag, NOT_NEGATIVE),
            ("burn", &self.burn, NOT_NEGATIVE),
            ("burn_heat", &self.burn_heat, NOT_NEGATIVE),
            ("burn_soot", &self.burn_soot, NOT_NEGATIVE),
            ("expansion", &self.expansion, ANY),
            ("cooling", &self.cooling, NOT_NEGATIVE),
            ("dissipation", &self.dissipation, NOT_NEGATIVE),
        ])
    }
}

fn within_limits<'a>(
    keys: impl IntoIterator<Item = (&'static str, &'a Animated<f32>, RangeInclusive<f32>)>,
) -> Result<(), BadValue> {
    keys.into_iter().try_for_each(|(key, value, limits)| {
        BadValue::outside(key, value.values().copied(), limits)
    })
}
