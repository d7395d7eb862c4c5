//! The `[layers]` tables: effects that are timed, placed and blended into one flipbook.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::frame::LOOKS;
use super::time::{MAX_SECONDS, MIN_SECONDS};
use super::{AlphaFrom, Animated, BadValue, Content, FrameSettings, Node, Shorthand, Table};
use crate::diagnostic::{Diagnostic, ErrorKind, Result, nearest};

/// The keys of [`Placement`].
const PLACING: [&str; 9] =
    ["order", "enabled", "start", "duration", "position", "scale", "rotation", "opacity", "blend"];
/// The keys of a recipe that make no sense in a layer.
pub(super) const WHOLE_RECIPES_ONLY: [&str; 5] = ["name", "output", "extends", "variants", "sweep"];

#[derive(Clone, Debug, Serialize)]
pub struct Layer {
    #[serde(skip)]
    pub name: String,
    pub placement: Placement,
    /// Only its [`LOOKS`] are set.
    pub looks: FrameSettings,
    /// All its other keys, which are its effect's own recipe.
    #[serde(skip)]
    pub recipe: Node,
}

/// An effect, and when, where and how it is laid over those before it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// Lower ones are further back. By default 0, 1, 2 and so on, as written.
    #[serde(skip_serializing)]
    order: f64,
    /// False hides it. It still counts towards the length of the clip.
    pub enabled: bool,
    /// Seconds into the clip. Nothing is drawn before.
    pub start: Option<f64>,
    /// Its own clip is stretched to this many seconds. Then a loop repeats, and a one-shot is gone.
    pub duration: Option<f64>,
    /// Of its centre from the cell's, in cell widths and heights, right and up.
    pub position: Animated<[f32; 2]>,
    /// One number, or one for each axis. A negative one mirrors.
    pub scale: Animated<Shorthand<f32, [f32; 2]>>,
    /// Degrees anticlockwise.
    pub rotation: Animated<f32>,
    pub opacity: Animated<f32>,
    /// By default, as its shader blends.
    pub blend: Option<LayerBlend>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LayerBlend {
    /// Its light is added, and it hides as much as it covers.
    Normal,
    /// Its light is added, and it hides nothing.
    Add,
    /// It tints what is behind it.
    Multiply,
    /// It cuts its shape out of the layers behind it.
    Erase,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            order: 0.0,
            enabled: true,
            start: None,
            duration: None,
            position: [0.0; 2].into(),
            scale: Shorthand::Short(1.0).into(),
            rotation: 0.0.into(),
            opacity: 1.0.into(),
            blend: None,
        }
    }
}

impl Placement {
    /// Whether it moves, grows or turns.
    pub fn is_animated(&self) -> bool {
        self.position.is_animated() || self.scale.is_animated() || self.rotation.is_animated()
    }

    fn validate(&self) -> Result<(), BadValue> {
        BadValue::outside("start", self.start, -MAX_SECONDS..=MAX_SECONDS)?;
        BadValue::outside("duration", self.duration, MIN_SECONDS..=MAX_SECONDS)?;
        BadValue::outside("position", self.position.values().flatten().copied(), -1000.0..=1000.0)?;
        BadValue::outside("scale", self.scale.values().flat_map(|it| it.pair()), -1000.0..=1000.0)?;
        BadValue::outside("opacity", self.opacity.values().copied(), 0.0..=1.0)
    }
}

impl Layer {
    /// The furthest back first.
    pub(super) fn read_all(layers: Option<&Node>) -> Result<Vec<Self>> {
        let tables = layers.and_then(Node::table).into_iter().flatten();
        let mut layers = tables.map(Self::read).collect::<Result<Vec<_>>>()?;
        layers.sort_by(|a, b| a.placement.order.total_cmp(&b.placement.order));
        Ok(layers)
    }

    fn read((name, table): (&String, &Node)) -> Result<Self> {
        if table.table().is_none() {
            return Err(table.error("expected a table such as [layers.fire], with an `effect`"));
        }
        if let Some(misplaced) = WHOLE_RECIPES_ONLY.iter().find_map(|key| table.get(key)) {
            return Err(misplaced.key_place.error("this key cannot be set in a layer"));
        }
        if let Some(misplaced) = table.at("scene.directions") {
            let error = misplaced.key_place.error("a layer has its stack's directions");
            return Err(error.help("set `scene.directions` in the recipe's own `[scene]`"));
        }
        let mut recipe = table.clone();
        let [placement, looks] = [&PLACING[..], &LOOKS].map(|keys| {
            let own = keys.iter().filter_map(|&key| Some((key.to_owned(), recipe.remove(key)?)));
            table.with(Content::Table(own.collect()))
        });
        let (placement, looks): (Placement, FrameSettings) = (placement.read()?, looks.read()?);
        let checked = placement.validate().and_then(|()| looks.validate());
        checked.map_err(|bad| table.nearest(bad.key).error(bad.message))?;
        // Brightness is judged from the picture, but the other choices are made in drawing it.
        if let Some(choice) =
            table.get("alpha_from").filter(|_| looks.alpha_from != AlphaFrom::Brightness)
        {
            let mut frame =
                recipe.remove("frame").unwrap_or(table.with(Content::Table(Table::new())));
            frame.insert("alpha_from", choice.clone());
            recipe.insert("frame", frame);
        }
        Ok(Self { name: name.clone(), placement, looks, recipe })
    }

    /// An unknown key of its effect's recipe may be a slip for one of the layer's own.
    pub fn explain(&self, error: Diagnostic) -> Diagnostic {
        let is_at = |(_, value): &(&String, &Node)| error.place.as_ref() == Some(&value.key_place);
        let key = self.recipe.table().into_iter().flatten().find(is_at);
        match key.and_then(|(key, _)| nearest(key, PLACING.iter().chain(&LOOKS))) {
            Some(meant) if error.kind == ErrorKind::UnknownKey => {
                Diagnostic { help: vec![format!("did you mean `{meant}`?")], ..error }
            }
            _ => error,
        }
    }
}
