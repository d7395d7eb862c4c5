//! The `[[output]]` tables: which files a recipe writes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Alpha, BadValue, Hex, Shorthand};
use crate::picture::ColorSpace;

/// The longest side of any written picture, in pixels. It is the most that GPUs take.
pub const MAX_ATLAS_SIDE: u32 = 16384;
pub const MAX_SCALE: u32 = 64;

/// One atlas, sequence or animation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    pub kind: OutputKind,
    /// The file format of an atlas or a sequence.
    pub format: Format,
    /// Added to the name, to tell two outputs apart.
    pub suffix: String,
    /// Bits per channel of a PNG: 8 or 16.
    pub bits: Option<u8>,
    /// For DDS and KTX2. By default, BC7.
    pub compression: Option<Compression>,
    /// Whether a DDS or KTX2 holds its whole mip chain. By default it does.
    pub mipmaps: Option<bool>,
    /// Replaces `frame.alpha` for this output.
    pub alpha: Option<Alpha>,
    /// The space in which the colour will be blended. By default, each engine's own: gamma for
    /// Godot and the web, linear for Unreal, and otherwise the project's.
    pub blending: Option<ColorSpace>,
    /// What goes into red, green, blue and alpha: four of r, g, b, a, l (luminance), 0 and 1.
    pub channels: Option<Channels>,
    /// Enlarges every pixel to a square of this many.
    pub scale: Option<u32>,
    /// What a GIF is laid on: "#18181c" by default, or "transparent" for one-bit alpha. An APNG is
    /// transparent by default.
    pub background: Option<Hex>,
    /// Cells across an atlas. By default the grid is full and near square.
    pub columns: Option<u32>,
    /// The longest side of an atlas, in pixels.
    pub max_size: Option<u32>,
    /// Frames that do not fit in `max_size` go on further pages. Otherwise they are an error.
    pub pages: bool,
    /// Writes what these engines need to import and play the atlas.
    pub engines: Vec<Engine>,
    /// Writes NAME_motion.png, for smooth slow playback: `true`, or a table.
    pub motion_vectors: Shorthand<bool, MotionVectors>,
    /// Writes NAME_normal on the same grid: `true`, or a table.
    pub normal_map: Shorthand<bool, NormalMap>,
    /// Writes NAME_emission on the same grid.
    pub emission_map: bool,
    /// Writes NAME_positive and NAME_negative on the same grid: the effect lit from six sides, for
    /// a game to light.
    pub six_way: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OutputKind {
    /// All frames on a grid, with NAME.json.
    #[default]
    Atlas,
    /// A folder with a file for each frame.
    Sequence,
    Gif,
    Apng,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Png,
    Tga,
    /// Half floats of linear light, premultiplied.
    Exr,
    Dds,
    Ktx2,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Tga => "tga",
            Self::Exr => "exr",
            Self::Dds => "dds",
            Self::Ktx2 => "ktx2",
        }
    }

    /// Whether the file goes to the GPU as it is, with its own mips and compression.
    pub fn is_gpu_texture(self) -> bool {
        matches!(self, Self::Dds | Self::Ktx2)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compression {
    #[default]
    Bc7,
    /// Eight bits per channel.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    /// Sliced sprites and an animation clip.
    Unity,
    /// One texture, for a particle system's grid.
    UnityParticles,
    Godot,
    Unreal,
    /// PixiJS and Phaser.
    Web,
}

impl Engine {
    /// The space in which it blends, where the effect's own Unity project has `project`.
    pub fn blending(self, project: ColorSpace) -> ColorSpace {
        match self {
            Self::Unity | Self::UnityParticles => project,
            Self::Godot | Self::Web => ColorSpace::Gamma,
            Self::Unreal => ColorSpace::Linear,
        }
    }
}

/// Four letters that say what goes into red, green, blue and alpha, such as "aaa1".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Channels([u8; 4]);

impl Channels {
    /// Red, green, blue, alpha, luminance, zero and one.
    const LETTERS: &[u8] = b"rgbal01";

    /// For each output channel, the position of its source in `rgbal01`.
    pub fn sources(self) -> [usize; 4] {
        self.0.map(usize::from)
    }
}

impl TryFrom<String> for Channels {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let source = |letter: u8| {
            let found =
                Self::LETTERS.iter().position(|&known| known == letter.to_ascii_lowercase());
            found.map(|position| position as u8)
        };
        let sources: Option<Vec<u8>> = text.bytes().map(source).collect();
        sources.and_then(|sources| sources.try_into().ok()).map(Self).ok_or_else(|| {
            format!("`{text}` is not four of r, g, b, a, l, 0 and 1, such as \"aaa1\"")
        })
    }
}

impl From<Channels> for String {
    fn from(channels: Channels) -> Self {
        channels.sources().iter().map(|&source| char::from(Channels::LETTERS[source])).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MotionVectors {
    /// Green points down, as in Unreal, instead of up, as in Unity.
    pub flip_green: bool,
    /// Bits per channel: 8 or 16.
    pub bits: u8,
    /// Half the width and height of the colour atlas.
    pub half_size: bool,
}

impl Default for MotionVectors {
    fn default() -> Self {
        Self { flip_green: false, bits: 8, half_size: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NormalMap {
    /// Green points down, as in Unreal, instead of up, as in Unity and Godot.
    pub flip_green: bool,
    /// For a normal made from the picture: how far its brightest part stands out, as a fraction
    /// of its shorter side.
    pub height: f32,
}

impl Default for NormalMap {
    fn default() -> Self {
        Self { flip_green: false, height: 0.1 }
    }
}

impl Output {
    /// What a recipe with no `[[output]]` writes: a PNG atlas and a GIF.
    pub fn defaults() -> Vec<Self> {
        vec![Self::default(), Self { kind: OutputKind::Gif, ..Self::default() }]
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        let motion = self.motion_vectors.enabled();
        let normals = self.normal_map.enabled();
        let atlas = (self.kind == OutputKind::Atlas, "an atlas");
        let still = (
            matches!(self.kind, OutputKind::Atlas | OutputKind::Sequence),
            "an atlas or a sequence",
        );
        let animation = (!still.0, "a GIF or an APNG");
        let png = (still.0 && self.format == Format::Png, "a PNG atlas or sequence");
        let texture = (self.format.is_gpu_texture(), "DDS and KTX2");
        for (key, given, (applies, scope)) in [
            ("format", self.format != Format::Png, still),
            ("bits", self.bits.is_some_and(|bits| bits != 8), png),
            ("compression", self.compression.is_some(), texture),
            ("mipmaps", self.mipmaps.is_some(), texture),
            ("alpha", self.alpha.is_some(), still),
            ("blending", self.blending.is_some(), still),
            ("background", self.background.is_some(), animation),
            ("columns", self.columns.is_some(), atlas),
            ("max_size", self.max_size.is_some(), atlas),
            ("pages", self.pages, atlas),
            ("engines", !self.engines.is_empty(), atlas),
            ("motion_vectors", motion.is_some(), atlas),
            ("normal_map", normals.is_some(), still),
            ("emission_map", self.emission_map, still),
            ("six_way", self.six_way, still),
        ] {
            BadValue::unless(applies || !given, key, &format!("`{key}` applies only to {scope}"))?;
        }
        for (key, bits) in [("bits", self.bits), ("motion_vectors.bits", motion.map(|m| m.bits))] {
            BadValue::unless(matches!(bits, None | Some(8 | 16)), key, "`bits` must be 8 or 16")?;
        }
        let plain = |c: char| c.is_alphanumeric() || "_-@.+".contains(c);
        let rule = "`suffix` may hold only letters, digits and _ - @ . +";
        BadValue::unless(self.suffix.chars().all(plain), "suffix", rule)?;
        let solid_or_clear = matches!(self.background, None | Some(Hex([.., 0 | u8::MAX])));
        BadValue::unless(
            solid_or_clear,
            "background",
            "`background` must be opaque or transparent",
        )?;
        BadValue::outside("scale", self.scale, 1..=MAX_SCALE)?;
        BadValue::outside("columns", self.columns, 1..=MAX_ATLAS_SIDE)?;
        BadValue::outside("max_size", self.max_size, 1..=MAX_ATLAS_SIDE)?;
        BadValue::outside("normal_map.height", normals.map(|map| map.height), -16.0..=16.0)
    }
}
