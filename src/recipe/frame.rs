//! The `[frame]` table: the size and look of one cell.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Animated, BadValue, Color, Hex, Keys, Shorthand};
use crate::picture::ColorSpace;

/// The longest side of a cell, in pixels.
pub const MAX_CELL_SIDE: u32 = 8192;
/// The most samples along one side of a pixel.
pub const MAX_SAMPLES: u32 = 16;
pub const MAX_PALETTE_COLORS: u32 = 256;
/// In pixels.
pub const MAX_OUTLINE: f32 = 64.0;
/// The keys of `[frame]` that a layer takes as its own.
pub const LOOKS: [&str; 7] =
    ["alpha_from", "posterize", "gradient_map", "hue", "saturation", "tint", "outline"];

/// The size and look of one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FrameSettings {
    /// One cell in pixels, padding included: `[width, height]`, or one number for a square.
    pub size: Shorthand<u32, [u32; 2]>,
    /// Each pixel is the mean of this many samples squared. 1 is the pixel's centre. By default, 1
    /// for a quad that fills the frame and 2 for anything with a silhouette.
    pub samples: Option<u32>,
    /// Unity's project setting. By default the project's own, else linear.
    pub color_space: Option<ColorSpace>,
    /// How colour and alpha are stored.
    pub alpha: Alpha,
    /// Clear pixels inside each cell's edge.
    pub padding: u32,
    /// Crops every frame to the one box that holds the content of all.
    pub trim: bool,
    /// The sprite's anchor, as fractions of the untrimmed cell from its bottom left, as in Unity.
    pub pivot: [f32; 2],
    /// Fades the picture out towards its edges, over this fraction of its width and height.
    pub edge_fade: f32,
    /// The effect tiles: its opposite edges are meant to meet, and glow wraps round them.
    pub tile: bool,
    /// A halo round bright light: its strength, or a table.
    pub glow: Shorthand<f32, Glow>,
    /// Brightens or darkens the light, in stops.
    pub exposure: f32,
    /// How light above 1 is brought into range.
    pub tone_map: ToneMap,
    /// Keeps a shader's colours above 1 when blending. By default, on when exposure, tone mapping,
    /// glow or an EXR output is asked for.
    pub hdr: Option<bool>,
    /// "brightness" makes light on black clear, and "opaque" ignores the shader's alpha.
    pub alpha_from: AlphaFrom,
    /// How many steps of brightness there are. Their edges are smooth.
    pub posterize: Option<Animated<f32>>,
    /// Recolours by brightness, as [brightness, colour] pairs from 0 to 1.
    pub gradient_map: Option<Keys<Color>>,
    /// Turns the hue by degrees, keeping lightness.
    pub hue: Animated<f32>,
    /// Scales the saturation. 0 is grey.
    pub saturation: Animated<f32>,
    /// Multiplies the colour, and by its alpha the opacity.
    pub tint: Animated<Color>,
    /// A line round the silhouette.
    pub outline: Option<Outline>,
    /// Pixel art: alpha becomes 1 from this value up, and 0 below it. `true` is 0.5.
    pub hard_alpha: Option<Cutoff>,
    /// Pixel art: a list of colours, an image of them, or how many to fit to the clip.
    #[schemars(with = "Option<Shorthand<Shorthand<u32, String>, Vec<Hex>>>")]
    pub palette: Option<Shorthand<u32, Vec<Hex>>>,
    /// Pixel art: how strongly a fixed pattern mixes neighbouring palette colours, from 0 to 1.
    pub dither: f32,
    /// Findings of `flipbake check` that are intended here.
    pub allow: Vec<Finding>,
}

impl Default for FrameSettings {
    fn default() -> Self {
        Self {
            size: Shorthand::Short(256),
            samples: None,
            color_space: None,
            alpha: Alpha::Straight,
            padding: 0,
            trim: false,
            pivot: [0.5; 2],
            edge_fade: 0.0,
            tile: false,
            glow: Shorthand::Short(0.0),
            exposure: 0.0,
            tone_map: ToneMap::None,
            hdr: None,
            alpha_from: AlphaFrom::Shader,
            posterize: None,
            gradient_map: None,
            hue: 0.0.into(),
            saturation: 1.0.into(),
            tint: Color::WHITE.into(),
            outline: None,
            hard_alpha: None,
            palette: None,
            dither: 0.0,
            allow: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Alpha {
    /// For `Blend SrcAlpha OneMinusSrcAlpha`. Colour is spread under clear texels.
    Straight,
    /// For `Blend One OneMinusSrcAlpha`. It holds added light and smoke in one picture.
    Premultiplied,
    /// For `Blend One One`: the light on opaque black.
    Additive,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Glow {
    /// How much of the spread light is added.
    pub strength: f32,
    /// How far the halo reaches, as a fraction of the picture's shorter side.
    pub radius: f32,
    /// Only light above this glows.
    pub threshold: f32,
}

impl Default for Glow {
    fn default() -> Self {
        Self { strength: 1.0, radius: 0.1, threshold: 0.5 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToneMap {
    /// Each channel stops at 1.
    None,
    /// Leaves colours below 0.6 alone and eases brighter ones towards white.
    Neutral,
    /// x / (1 + x).
    Reinhard,
    /// A film curve with strong contrast.
    Aces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AlphaFrom {
    Shader,
    /// The brightest channel, where that is less than the shader's alpha.
    Brightness,
    /// The shader's alpha is ignored. It is the default for GLSL.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Outline {
    /// In pixels.
    pub width: Animated<f32>,
    pub color: Animated<Color>,
}

impl Default for Outline {
    fn default() -> Self {
        Self { width: 1.0.into(), color: Color([0.0, 0.0, 0.0, 1.0]).into() }
    }
}

/// A threshold, or a switch for the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false or a number from 0 to 1")]
pub enum Cutoff {
    Switch(bool),
    At(f32),
}

/// A fault that `flipbake check` looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// The last frame does not lead into the first.
    LoopSeam,
    /// The cell's edge cuts the content.
    CutEdge,
    /// Content comes in from the opposite edge.
    WrappedEdge,
    /// A texture that is read as sRGB bends UVs.
    SrgbDistortion,
    /// The shader returns NaN.
    Nan,
    /// Light above 1 is lost.
    Clipped,
    /// A one-shot ends while it still shows much of itself.
    CutOff,
    BlankFrames,
    IdenticalFrames,
    /// The grid has more cells than the clip has frames.
    SpareCells,
    /// A key of the recipe changes nothing.
    NoEffect,
}

impl FrameSettings {
    pub fn cell(&self) -> [usize; 2] {
        self.size.pair().map(|side| side as usize)
    }

    /// What is shaded: the cell less its padding.
    pub fn picture(&self) -> [usize; 2] {
        self.cell().map(|side| side.saturating_sub(2 * self.padding as usize))
    }

    /// The picture's width over its height.
    pub fn aspect(&self) -> f32 {
        let [width, height] = self.picture();
        width as f32 / height as f32
    }

    pub fn samples(&self, has_silhouette: bool) -> u32 {
        self.samples.unwrap_or(if has_silhouette { 2 } else { 1 })
    }

    pub fn glow(&self) -> Option<Glow> {
        let glow = match self.glow {
            Shorthand::Short(strength) => Glow { strength, ..Glow::default() },
            Shorthand::Long(glow) => glow,
        };
        (glow.strength != 0.0).then_some(glow)
    }

    pub fn alpha_cutoff(&self) -> Option<f32> {
        match self.hard_alpha? {
            Cutoff::Switch(on) => on.then_some(0.5),
            Cutoff::At(cutoff) => Some(cutoff),
        }
    }

    /// Whether blending keeps colours above 1.
    pub fn hdr(&self, outputs: &[super::Output]) -> bool {
        self.hdr.unwrap_or_else(|| {
            self.exposure != 0.0
                || self.tone_map != ToneMap::None
                || self.glow().is_some()
                || outputs.iter().any(|output| output.format == super::Format::Exr)
        })
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::outside("size", self.size.pair(), 1..=MAX_CELL_SIDE)?;
        BadValue::outside("samples", self.samples, 1..=MAX_SAMPLES)?;
        let has_room = !self.picture().contains(&0);
        BadValue::unless(
            has_room,
            "padding",
            "`padding` leaves no room in the cell for a picture",
        )?;
        BadValue::outside("pivot", self.pivot, -16.0..=16.0)?;
        BadValue::outside("edge_fade", [self.edge_fade], 0.0..=0.5)?;
        BadValue::outside("exposure", [self.exposure], -32.0..=32.0)?;
        let glow = self.glow();
        BadValue::outside("glow.strength", glow.map(|glow| glow.strength), 0.0..=1000.0)?;
        BadValue::outside("glow.radius", glow.map(|glow| glow.radius), 0.0..=1.0)?;
        BadValue::outside("glow.threshold", glow.map(|glow| glow.threshold), 0.0..=1000.0)?;
        let each = |keys: Option<&Animated<f32>>| {
            keys.into_iter().flat_map(Animated::values).copied().collect::<Vec<_>>()
        };
        BadValue::outside("posterize", each(self.posterize.as_ref()), 2.0..=256.0)?;
        BadValue::outside("hue", each(Some(&self.hue)), -36000.0..=36000.0)?;
        BadValue::outside("saturation", each(Some(&self.saturation)), 0.0..=100.0)?;
        let outline = self.outline.as_ref();
        BadValue::outside("outline.width", each(outline.map(|it| &it.width)), 0.0..=MAX_OUTLINE)?;
        let mapped = self.gradient_map.iter().flat_map(Keys::iter).map(|(_, color)| color);
        BadValue::outside("gradient_map", mapped.flat_map(|color| color.0), 0.0..=1000.0)?;
        BadValue::outside("tint", self.tint.values().flat_map(|color| color.0), 0.0..=1000.0)?;
        let inks = outline.into_iter().flat_map(|it| it.color.values());
        BadValue::outside("outline.color", inks.flat_map(|color| color.0), 0.0..=1000.0)?;
        BadValue::outside("hard_alpha", self.alpha_cutoff(), 0.001..=1.0)?;
        let colors = self.palette.as_ref().map(|palette| match palette {
            Shorthand::Short(count) => *count as usize,
            Shorthand::Long(colors) => colors.len(),
        });
        BadValue::outside("palette", colors, 1..=MAX_PALETTE_COLORS as usize)?;
        BadValue::outside("dither", [self.dither], 0.0..=1.0)?;
        let has_effect = self.dither == 0.0 || colors.is_some();
        BadValue::unless(has_effect, "dither", "`dither` needs a `palette` to mix colours from")
    }
}
