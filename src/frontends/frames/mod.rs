//! Frames made elsewhere, as a texture on a quad.
//!
//! 1. `numbered`, `grid`, `animation` and `atlas` each describe their files as a [`Sequence`],
//!    reading no more than it takes to know its size and timing.
//! 2. `defaults` gives the recipe that size and timing.
//! 3. [`Player`] decodes each picture when it is shown, and makes those between by optical flow.

mod animation;
mod atlas;
mod defaults;
mod grid;
mod light;
mod numbered;
mod player;
mod sequence;
mod timing;

use std::sync::Arc;

use image::ImageFormat;

pub use self::animation::Spool;
use self::player::Player;
pub use self::sequence::Sequence;
use super::unity::ShaderFile;
use super::{Compiled, Effect, Reflection, Shader};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Location};
use crate::recipe::{
    Content, Duration, Format, FrameSource, MeshChoice, Node, OutputKind, Recipe, Table, Time,
};
use crate::scene::{Map, Material, Parameter, Value};

const SHADER: &str = "frames.shader";

struct Frames {
    shader: Arc<ShaderFile>,
    sequence: Arc<Sequence>,
    /// How long the frames last at their own rate, less what the clip does not play.
    seconds: f64,
    /// Whether they keep that rate, instead of filling the clip.
    keeps_rate: bool,
}

/// Whether files with this extension, in lower case, may hold frames.
pub fn reads(extension: &str) -> bool {
    let is_image = ImageFormat::from_extension(extension).is_some();
    is_image || matches!(extension, "json" | "psd")
}

/// What a bake of these frames is called: `smoke` for `smoke_####.png`.
pub fn name(location: &Location) -> String {
    let pattern = numbered::Pattern::of(location).filter(|_| reads(&location.extension()));
    pattern.map_or_else(|| location.stem(), |pattern| pattern.name())
}

/// `written` is the value that names the frames, and `over` the recipes that go over its defaults.
pub fn load(
    files: &mut Files,
    location: &Location,
    written: &Node,
    over: &[&Node],
) -> Result<Effect> {
    let given = &mut written.with(Content::Table(Table::new()));
    over.iter().try_for_each(|recipe| given.merge(recipe))?;
    let mut sequence = read(files, location, given)?;
    // The recipe reports its own faults later.
    let time: Time = given.get("time").and_then(|time| time.read().ok()).unwrap_or_default();
    let keeps_rate = given.get("time").is_some_and(|time| time.get("start").is_some());
    let (defaults, seconds) = defaults::of(&mut sequence, &time, given, written)?;
    let shader = files.shared(&(), |_| {
        let location = Location::Embedded(SHADER.into());
        let source =
            Source::new(location.to_string(), include_str!("../../../assets/frames.shader"));
        ShaderFile::new(&location, source).map(Arc::new)
    })?;
    let frames = Frames { shader, sequence: sequence.into(), seconds, keeps_rate };
    Ok(Effect::new(Arc::new(frames), defaults))
}

fn read(files: &mut Files, location: &Location, given: &Node) -> Result<Sequence> {
    let source = given.get("source").map_or(Ok(FrameSource::default()), Node::read);
    let animation = source.as_ref().ok().and_then(|source| source.animation.as_deref());
    // The files come first, so that a faulty table leaves them known as inputs.
    let mut sequence = match numbered::Pattern::of(location) {
        Some(pattern) => pattern.read(files)?,
        None if location.extension() == "json" => atlas::read(files, location, animation)?,
        None => Sequence::of_file(files, location)?,
    };
    let source = source?;
    let fault = |key: &str, message: String| given.nearest(&format!("source.{key}")).error(message);
    source.validate().map_err(|bad| fault(bad.key, bad.message))?;
    if source.animation.is_some() && location.extension() != "json" {
        return Err(fault("animation", format!("{location} has no animations to choose from")));
    }
    if source.shader.is_some() {
        return Err(fault("shader", format!("{location} has no shaders to choose from")));
    }
    if let Some(cells) = source.grid() {
        let key = if source.columns.is_some() { "columns" } else { "rows" };
        sequence =
            grid::cut(sequence, cells).map_err(|why| fault(key, format!("{location} {why}")))?;
    }
    if let Some(frames) = source.frames.map(|frames| frames as usize) {
        let count = sequence.shown.len();
        if frames > count {
            let error =
                fault("frames", format!("`frames` is {frames}, but {location} holds {count}"));
            return Err(error.help("a sheet is cut up by `source.columns` and `source.rows`"));
        }
        sequence.shown.truncate(frames);
    }
    match source.fps {
        Some(fps) => sequence.fps = Some(fps),
        None => timing::even_out(&mut sequence),
    }
    sequence.alpha = source.alpha.or(sequence.alpha);
    sequence.pixel_art = source.pixel_art.unwrap_or(sequence.pixel_art);
    sequence.check_limits().map_err(|why| Diagnostic::error(format!("{location} {why}")))?;
    Ok(sequence)
}

impl Shader for Frames {
    fn parameters(&self) -> &[Parameter] {
        &[]
    }

    fn settle(&self, recipe: &mut Recipe) {
        if let Some(Duration::Found(_)) = recipe.time.duration {
            recipe.time.duration = Some(Duration::Seconds(self.seconds));
        }
        for output in recipe.outputs.iter_mut().filter(|_| self.sequence.deep) {
            if matches!(
                (output.kind, output.format),
                (OutputKind::Atlas | OutputKind::Sequence, Format::Png)
            ) {
                output.bits.get_or_insert(16);
            }
        }
    }

    fn compile(&self, files: &mut Files, recipe: &Recipe, map: Map) -> Result<Compiled> {
        let Compiled { passes, reflection } = self.shader.compile(files, recipe, map)?;
        let mut digest = blake3::Hasher::new();
        digest.update(reflection.digest.as_bytes()).update(&[self.keeps_rate.into()]);
        for input in &self.sequence.digests {
            digest.update(input.as_bytes());
        }
        let reflection =
            Reflection { digest: digest.finalize(), declared: Vec::new(), ..(*reflection).clone() };
        Ok(Compiled { passes, reflection: reflection.into() })
    }

    fn provide(&self, recipe: &Recipe, reflection: &Reflection, material: &mut Material) {
        self.shader.provide(recipe, reflection, material);
        let [width, height] = self.sequence.size.map(|side| side as f32);
        let least_footprint = if self.sequence.pixel_art { 1.0 / 16.0 } else { 1.0 };
        let values = [
            ("_Texels", [width, height, least_footprint, 0.0]),
            ("_Placement", placement([width, height], recipe)),
        ];
        material.values.extend(values.map(|(name, value)| (name.into(), Value::Constant(value))));
        let player = Player::new(&self.sequence, recipe, self.keeps_rate);
        material.textures.insert("_Frames".into(), player.binding());
    }
}

/// The scale and offset from a mesh's UVs to the picture's. On a quad the picture keeps its shape,
/// in the middle and on whole pixels.
fn placement(size: [f32; 2], recipe: &Recipe) -> [f32; 4] {
    if !matches!(recipe.mesh, MeshChoice::Quad) {
        return [1.0, 1.0, 0.0, 0.0];
    }
    let quad = match recipe.own_scene().is_at_rest() {
        true => recipe.frame.picture().map(|side| side as f32),
        false => [size[0].max(size[1]); 2],
    };
    let scale = (quad[0] / size[0]).min(quad[1] / size[1]);
    let fitted = size.map(|side| (side * scale).round().max(1.0));
    let offset = |axis: usize| -((quad[axis] - fitted[axis]) / 2.0).floor() / fitted[axis];
    [quad[0] / fitted[0], quad[1] / fitted[1], offset(0), offset(1)]
}
