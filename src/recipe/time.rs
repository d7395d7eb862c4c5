//! The `[time]` table: which stretch of the effect is baked, and how it is played.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BadValue, Curve};

pub const MAX_FRAMES: u32 = 16384;
pub const MAX_BLUR_SAMPLES: u32 = 256;
/// For `start` and `duration`. Beyond it, a shader's 32-bit clock ticks slower than 8 times a second.
pub const MAX_SECONDS: f64 = 1e6;
pub(super) const MIN_SECONDS: f64 = 1e-6;
const DEFAULT_FRAMES: u32 = 32;

/// Which stretch of the effect is baked, and how it is played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Time {
    /// The shader's clock at the first frame, in seconds.
    pub start: f64,
    /// In seconds, or "loop" for the effect's own period. By default 1, or `frames / fps`.
    pub duration: Option<Duration>,
    /// Frame i shows start + i * duration / frames. By default 32, or `duration * fps`.
    pub frames: Option<u32>,
    /// Frames per second. It is adjusted so that a whole number of frames fills the duration.
    pub fps: Option<f64>,
    /// False for a one-shot.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// The fraction of the clip that is blended with what follows its end, to close any loop.
    pub crossfade: f64,
    /// Plays the duration forwards and then backwards, so the clip lasts twice as long.
    pub ping_pong: bool,
    /// A one-shot's last frame shows start + duration.
    pub include_end: bool,
    /// Maps the fraction of the clip played to the fraction of the duration shown.
    pub retime: Option<Curve<f64>>,
    /// How long the shutter is open, in frames. 0.5 is a film camera's.
    pub motion_blur: f64,
    /// How many moments are averaged for `motion_blur`.
    pub blur_samples: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number of seconds, or \"loop\"")]
#[schemars(inline)]
pub enum Duration {
    Seconds(f64),
    Found(Period),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Period {
    /// The shortest time after which the effect repeats.
    Loop,
}

impl Default for Time {
    fn default() -> Self {
        Self {
            start: 0.0,
            duration: None,
            frames: None,
            fps: None,
            looping: true,
            crossfade: 0.0,
            ping_pong: false,
            include_end: false,
            retime: None,
            motion_blur: 0.0,
            blur_samples: 8,
        }
    }
}

impl Time {
    /// The duration, unless the effect's period must be found first.
    pub fn seconds(&self) -> Option<f64> {
        match (self.duration, self.frames.zip(self.fps)) {
            (Some(Duration::Seconds(seconds)), _) => Some(seconds),
            (Some(Duration::Found(_)), _) => None,
            (None, Some((frames, fps))) => Some(self.steps(frames as usize) / fps / self.passes()),
            (None, None) => Some(1.0),
        }
    }

    /// Whether it says how long the clip is.
    pub fn has_length(&self) -> bool {
        self.duration.is_some() || self.frames.and(self.fps).is_some()
    }

    /// Whether the effect's end must lead into its start.
    pub fn repeats(&self) -> bool {
        self.looping && !self.ping_pong
    }

    /// The number of frames, unless it waits on the effect's period.
    pub fn frame_count(&self) -> Option<usize> {
        let waits = self.frames.is_none() && self.fps.is_some();
        self.seconds().or((!waits).then_some(1.0)).map(|seconds| self.frames_in(seconds))
    }

    pub fn frames_in(&self, seconds: f64) -> usize {
        match (self.frames, self.fps) {
            (None, Some(fps)) => self.frames_at(fps, seconds),
            (frames, _) => frames.unwrap_or(DEFAULT_FRAMES) as usize,
        }
    }

    fn frames_at(&self, fps: f64, seconds: f64) -> usize {
        ((seconds * self.passes() * fps).round().max(1.0) + f64::from(self.include_end)) as usize
    }

    /// How many frame intervals make up the clip.
    pub fn steps(&self, frames: usize) -> f64 {
        frames.saturating_sub(self.include_end.into()).max(1) as f64
    }

    /// How many times the clip runs through the duration.
    pub fn passes(&self) -> f64 {
        if self.ping_pong { 2.0 } else { 1.0 }
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::outside("start", [self.start], -MAX_SECONDS..=MAX_SECONDS)?;
        BadValue::outside("frames", self.frames, 1..=MAX_FRAMES)?;
        BadValue::outside("fps", self.fps, 0.001..=100_000.0)?;
        BadValue::outside("crossfade", [self.crossfade], 0.0..=1.0)?;
        BadValue::outside("motion_blur", [self.motion_blur], 0.0..=16.0)?;
        BadValue::outside("blur_samples", [self.blur_samples], 1..=MAX_BLUR_SAMPLES)?;
        let shown = self.retime.iter().flat_map(|curve| curve.keys.iter()).map(|(_, shown)| *shown);
        BadValue::outside("retime", shown, -1000.0..=1000.0)?;
        let fades = self.crossfade > 0.0;
        let rule = "`crossfade` closes a loop, but `loop` is false";
        BadValue::unless(!fades || self.looping, "crossfade", rule)?;
        let rule = "`ping_pong` already closes the loop, so `crossfade` has nothing to do";
        BadValue::unless(!fades || !self.ping_pong, "crossfade", rule)?;
        let rule = "`include_end` needs `loop = false`, since a loop's end is its first frame";
        BadValue::unless(!self.include_end || !self.looping, "include_end", rule)?;
        self.seconds().map_or(Ok(()), |seconds| self.validate_duration(seconds))
    }

    pub fn validate_duration(&self, seconds: f64) -> Result<(), BadValue> {
        BadValue::outside("duration", [seconds], MIN_SECONDS..=MAX_SECONDS)?;
        let Some(fps) = self.fps else { return Ok(()) };
        let made = self.frames_at(fps, seconds);
        let makes = format!("{fps} fps for {seconds} s makes {made} frames");
        let message = match self.frames {
            Some(frames) if made != frames as usize && self.duration.is_some() => {
                format!("{makes}, not {frames}: give only two of `duration`, `frames` and `fps`")
            }
            _ if made > MAX_FRAMES as usize => format!("{makes}, over the limit of {MAX_FRAMES}"),
            _ => return Ok(()),
        };
        Err(BadValue { key: "fps", message })
    }
}
