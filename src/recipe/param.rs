//! The `[params]` table: values and textures for the shader, by their names in it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    Animated, BadValue, Color, Curve, Ease, FileName, FrameSource, Hex, Keys, Node, Shorthand,
};
use crate::diagnostic::Result;
use crate::picture::{Filter, MAX_SLICES, Sheet, Wrap};

/// The longest side of a texture that is baked from an effect.
pub const MAX_BAKED_TEXTURE_SIDE: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Param {
    Value(Animated<Value>),
    Texture(Box<TextureParam>),
}

/// A number, a switch, a colour such as "#ff8800", an image's path, or a list: a vector, a colour,
/// a matrix by rows, or an array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[serde(
    expecting = "expected a number, true, false, a colour such as \"#ff8800\", or a list of them"
)]
pub enum Value {
    Switch(bool),
    Number(f64),
    Color(Hex),
    List(Vec<Value>),
}

/// Where a texture comes from, and how it is read. Without a source, the shader's default is used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TextureParam {
    /// A PNG, TGA, JPEG, BMP, TIFF, PSD, EXR or HDR file. For a cubemap: a panorama, a cross or a strip.
    #[serde(skip_serializing)]
    image: Option<String>,
    /// A cubemap's six images: +X, -X, +Y, -Y, +Z, -Z.
    #[serde(skip_serializing)]
    faces: Option<[String; 6]>,
    /// Colours along u, as [position, colour] pairs. For a cubemap, from the bottom up.
    gradient: Option<Keys<Color>>,
    /// How a gradient moves between its colours: one name for all, or a list with one for each gap.
    ease: Option<Shorthand<Ease, Vec<Ease>>>,
    /// One colour everywhere.
    color: Option<Color>,
    /// Whatever a recipe's `effect` may be. Its first frame is the texture.
    #[serde(skip_serializing)]
    effect: Option<String>,
    /// The effect's size in pixels: `[width, height]`, or one number.
    pub size: Option<Shorthand<u32, [u32; 2]>>,
    /// The effect's own parameters.
    #[serde(skip_serializing, deserialize_with = "read_elsewhere")]
    #[schemars(with = "BTreeMap<String, Param>")]
    pub params: (),
    /// The effect's seed. By default, the recipe's.
    pub seed: Option<i64>,
    /// The effect's shader keywords.
    pub keywords: Option<Vec<String>>,
    /// For frames made elsewhere: what their files do not say.
    #[serde(skip_serializing)]
    source: Option<FrameSource>,
    /// The effect's clock, in seconds.
    pub time: Option<f64>,
    /// For a texture array or a 3D texture: how many slices stand side by side in the picture. By
    /// default as its .meta file says, or 1.
    pub columns: Option<u32>,
    /// How many slices stand under each other. They count from the top left, along each row.
    pub rows: Option<u32>,
    /// How many slices there are, if they do not fill the grid.
    pub frames: Option<u32>,
    /// The effect plays with the clip, from `time` on. A loop repeats, and a one-shot holds its end.
    pub play: Option<bool>,
    /// Whether an image holds colour, not data. By default it does, unless it is a normal map, an
    /// EXR or an HDR.
    pub srgb: Option<bool>,
    /// What lies outside, for all axes or as a list for u, v and perhaps w. By default repeat, but
    /// clamp for a gradient.
    pub wrap: Option<Shorthand<Wrap, Vec<Wrap>>>,
    /// By default bilinear.
    pub filter: Option<Filter>,
    /// By default true, but false for a gradient.
    pub mipmaps: Option<bool>,
    /// How many times the texture repeats across u and v.
    pub tiling: Option<Animated<Shorthand<f32, [f32; 2]>>>,
    /// Added to u and v after tiling.
    pub offset: Option<Animated<[f32; 2]>>,
    #[serde(skip)]
    pub origin: TextureOrigin,
}

/// What a texture's keys for its source come to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum TextureOrigin {
    /// The shader's own.
    #[default]
    Default,
    Color(Color),
    Gradient(Curve<Color>),
    Image(FileName),
    Faces(Vec<FileName>),
    /// The effect's own recipe.
    Effect(Box<Node>),
}

/// For a table whose meaning serde cannot tell, and which is read from its [`Node`].
pub(super) fn read_elsewhere<'de, T: Default, D: Deserializer<'de>>(
    table: D,
) -> Result<T, D::Error> {
    BTreeMap::<String, serde::de::IgnoredAny>::deserialize(table).map(|_| T::default())
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(scalar(number)),
            Self::Switch(on) => Some(f64::from(on)),
            _ => None,
        }
    }
}

/// The nearest float, but for a whole number, which an `int` or a `uint` holds exactly.
pub fn scalar(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { f64::from(number as f32) }
}

impl Param {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let is_key = |key: &String| ["keys", "key", "ease"].contains(&key.as_str());
        if node.table().is_none_or(|table| table.contains_key("keys") || table.keys().all(is_key)) {
            return node.read().map(Self::Value);
        }
        let mut texture: TextureParam = node.read()?;
        texture.resolve(node)?;
        Ok(Self::Texture(Box::new(texture)))
    }
}

impl TextureParam {
    /// The keys of which a texture has at most one.
    pub const SOURCES: [&str; 5] = ["image", "faces", "gradient", "color", "effect"];
    /// The keys that belong to one source, and go when it is replaced.
    pub(super) const OF_SOURCE: [&str; 11] = [
        "ease", "size", "params", "seed", "keywords", "source", "time", "play", "columns", "rows",
        "frames",
    ];

    /// Checks the keys that were read from `table`, and works out the origin.
    pub(super) fn resolve(&mut self, table: &Node) -> Result<()> {
        self.validate().map_err(|bad| table.nearest(bad.key).error(bad.message))?;
        if let Some(params) = table.get("params").filter(|_| self.effect.is_none()) {
            let message = "only a texture that is baked from an `effect` has `params`";
            return Err(params.key_place.error(message));
        }
        self.origin = if let Some(path) = table.get("image") {
            TextureOrigin::Image(path.file_name()?)
        } else if let Some(paths) = table.get("faces") {
            let face = |face: u8| paths.nearest(&face.to_string()).file_name();
            TextureOrigin::Faces((0..6).map(face).collect::<Result<_>>()?)
        } else if let Some(effect) = table.get("effect") {
            let mut recipe = effect.clone().under(&["effect"]);
            for keys in [&["seed"][..], &["keywords"], &["source"], &["params"], &["frame", "size"]]
            {
                if let Some(value) = table.get(keys[keys.len() - 1]) {
                    recipe.insert(keys[0], value.clone().under(&keys[1..]));
                }
            }
            TextureOrigin::Effect(Box::new(recipe))
        } else if let Some(keys) = self.gradient.clone() {
            TextureOrigin::Gradient(Curve { keys, ease: self.ease.clone().unwrap_or_default() })
        } else {
            self.color.map_or(TextureOrigin::Default, TextureOrigin::Color)
        };
        Ok(())
    }

    /// The grid of slices, if these keys or the picture's import settings give one.
    pub fn sheet(&self, imported: Option<Sheet>) -> Option<Sheet> {
        let Self { columns, rows, frames, .. } = *self;
        let base = imported.or(columns.or(rows).or(frames).map(|_| Sheet::default()))?;
        Some(Sheet {
            columns: columns.unwrap_or(base.columns),
            rows: rows.unwrap_or(base.rows),
            frames,
            drops_leftovers: columns.or(rows).is_none(),
        })
    }

    /// Along u, v and w. With no mode of its own, w wraps as u does.
    pub fn wraps(&self) -> Option<[Wrap; 3]> {
        Some(match self.wrap.as_ref()? {
            Shorthand::Short(all) => [*all; 3],
            Shorthand::Long(axes) => [0, 1, 2].map(|axis| axes[axis % axes.len()]),
        })
    }

    fn validate(&self) -> Result<(), BadValue> {
        let (image, effect) = (self.image.is_some(), self.effect.is_some());
        let given =
            [image, self.faces.is_some(), self.gradient.is_some(), self.color.is_some(), effect];
        if let Some((key, _)) = Self::SOURCES.into_iter().zip(given).filter(|(_, is)| *is).nth(1) {
            let message = format!("a texture takes only one of {}", Self::SOURCES.join(", "));
            return Err(BadValue { key, message });
        }
        for (key, given) in [
            ("size", self.size.is_some()),
            ("seed", self.seed.is_some()),
            ("keywords", self.keywords.is_some()),
            ("source", self.source.is_some()),
            ("time", self.time.is_some()),
            ("play", self.play.is_some()),
        ] {
            let rule = "this key applies only to a texture that is baked from an `effect`";
            BadValue::unless(effect || !given, key, rule)?;
        }
        for (key, count) in
            [("columns", self.columns), ("rows", self.rows), ("frames", self.frames)]
        {
            let rule = "this key applies only to an `image` or an `effect`";
            BadValue::unless(image || effect || count.is_none(), key, rule)?;
            BadValue::outside(key, count, 1..=MAX_SLICES)?;
        }
        if let Some(Shorthand::Long(axes)) = &self.wrap {
            let rule = "`wrap` is one mode, or a list of two or three";
            BadValue::unless(matches!(axes.len(), 2 | 3), "wrap", rule)?;
        }
        let eases = self.ease.is_none() || self.gradient.is_some();
        BadValue::unless(eases, "ease", "`ease` applies only to `keys` or a `gradient`")?;
        let sides = self.size.iter().flat_map(|size| size.pair());
        BadValue::outside("size", sides, 1..=MAX_BAKED_TEXTURE_SIDE)
    }
}
