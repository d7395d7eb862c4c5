//! Shadertoy's JSON, as the site exports it and as its API gives it.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::Document;
use super::document::{BLACK, CHANNELS, Feed, GREY, Input, Settings, Tab};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::Location;
use crate::picture::{Filter, Sampler, Shape, Wrap};

/// The site has four. Each is compiled, and kept in every state.
const MAX_BUFFERS: usize = 16;
/// The API's id of the cubemap pass, and the site's.
const CUBEMAP_PASS: [&str; 2] = ["41", "4dX3Rr"];

#[derive(Deserialize)]
struct RenderPass {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    name: String,
    code: String,
    #[serde(default)]
    inputs: Vec<PassInput>,
    #[serde(default)]
    outputs: Vec<PassOutput>,
}

/// The site and the API name two of its fields differently, and some tools write both.
#[derive(Deserialize)]
struct PassInput {
    channel: usize,
    #[serde(default)]
    id: Value,
    #[serde(rename = "type")]
    kind: Option<String>,
    ctype: Option<String>,
    filepath: Option<String>,
    src: Option<String>,
    #[serde(default)]
    sampler: Value,
}

#[derive(Deserialize)]
struct PassOutput {
    id: Value,
}

/// `choice` is the name or the id of one of the file's shaders.
pub fn read(location: &Location, file: Arc<Source>, choice: Option<&str>) -> Result<Document> {
    let json: Value = serde_json::from_str(&file.text).map_err(|error| syntax(&file, &error))?;
    let (shader, mut warnings) = choose(location, &json, choice)?;
    let fault = |why: String| Diagnostic::error(format!("{location} {why}"));
    let passes = Vec::<RenderPass>::deserialize(&shader["renderpass"]).map_err(|error| {
        fault(format!("is not as Shadertoy writes it: in `renderpass`, {error}"))
    })?;
    let of_kind = |kind: &'static str| passes.iter().filter(move |pass| pass.kind == kind);
    let known = ["image", "buffer", "common", "sound", "cubemap"];
    if let Some(odd) = passes.iter().find(|pass| !known.contains(&&*pass.kind)) {
        return Err(fault(format!("has a pass of the unknown type `{}`", odd.kind)));
    }
    let buffers: Vec<_> = of_kind("buffer").collect();
    if buffers.len() > MAX_BUFFERS {
        return Err(fault(format!(
            "has {} buffers, but the limit is {MAX_BUFFERS}",
            buffers.len()
        )));
    }
    let image = of_kind("image").next().ok_or_else(|| fault("has no Image pass".into()))?;
    let sound = format!("{location} has a Sound pass, which is passed over");
    warnings.extend(of_kind("sound").next().map(|_| Diagnostic::warning(sound)));

    let tab = |pass: &RenderPass| pass.tab(location, &buffers);
    Ok(Document {
        location: location.clone(),
        common: of_kind("common").map(|pass| pass.source(location)).collect(),
        buffers: buffers.iter().copied().map(tab).collect::<Result<_>>()?,
        image: tab(image)?,
        export: Some(shader.clone()),
        file,
        warnings,
    })
}

fn syntax(file: &Arc<Source>, error: &serde_json::Error) -> Diagnostic {
    let lines = file.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    file.place(at..at + 1).error(format!("this is not valid JSON: {error}"))
}

/// A file holds one shader or a list of them, and either may be wrapped.
fn choose<'a>(
    location: &Location,
    json: &'a Value,
    choice: Option<&str>,
) -> Result<(&'a Value, Vec<Diagnostic>)> {
    let list = json.get("shaders").unwrap_or(json).as_array();
    let shaders = list.map_or(std::slice::from_ref(json), Vec::as_slice).iter();
    let shaders: Vec<_> = shaders.map(|shader| shader.get("Shader").unwrap_or(shader)).collect();
    let info = |shader: &Value, key: &str| text(&shader["info"][key]);
    let names = || shaders.iter().map(|shader| info(shader, "name"));
    let Some(choice) = choice else {
        let first = shaders.first().copied().unwrap_or(&Value::Null);
        let (count, name) = (shaders.len(), info(first, "name"));
        let several = format!("{location} holds {count} shaders, and the first is baked: `{name}`");
        let several = Diagnostic::warning(several).help("`source.shader` picks one by name or id");
        return Ok((first, Vec::from_iter((count > 1).then_some(several))));
    };
    let chosen = shaders.iter().find(|it| ["name", "id"].iter().any(|key| info(it, key) == choice));
    let missing = || Diagnostic::error(format!("{location} has no shader `{choice}`"));
    Ok((chosen.ok_or_else(|| missing().suggest(choice, names()))?, Vec::new()))
}

/// Ids are texts or numbers, and switches are texts or booleans.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl RenderPass {
    /// The oldest shaders have tabs with no names.
    fn title(&self) -> &str {
        match (self.name.as_str(), self.kind.as_str()) {
            ("", "image") => "Image",
            ("", kind) => kind,
            (name, _) => name,
        }
    }

    fn source(&self, location: &Location) -> Arc<Source> {
        Source::decode(format!("{location} ({})", self.title()), self.code.as_bytes())
    }

    fn tab(&self, location: &Location, buffers: &[&Self]) -> Result<Tab> {
        let empty = Input { feed: Feed::Empty(BLACK), shape: Shape::Flat, settings: None };
        let mut inputs = CHANNELS.map(|name| (name.to_owned(), empty.clone()));
        let fault = |why| Diagnostic::error(format!("{} of {location} {why}", self.title()));
        for input in &self.inputs {
            let Some((_, slot)) = inputs.get_mut(input.channel) else {
                return Err(fault(format!("has a channel {}, but the last is 3", input.channel)));
            };
            *slot = input.resolve(buffers).map_err(fault)?;
        }
        let (name, source) = (self.title().to_owned(), self.source(location));
        Ok(Tab { name, source, define: None, inputs: inputs.into() })
    }
}

impl PassInput {
    fn resolve(&self, buffers: &[&RenderPass]) -> Result<Input, String> {
        let kind = self.kind.as_deref().or(self.ctype.as_deref()).unwrap_or_default();
        let path = self.filepath.clone().or(self.src.clone()).unwrap_or_default();
        let id = text(&self.id);
        let writes_it = |pass: &&RenderPass| pass.outputs.iter().any(|it| text(&it.id) == id);
        let feed = match kind {
            "buffer" => {
                buffers.iter().position(writes_it).map_or(Feed::Empty([0.0; 4]), Feed::Buffer)
            }
            "cubemap" if CUBEMAP_PASS.contains(&&*id) => Feed::CubemapPass,
            "texture" | "cubemap" | "volume" => Feed::Media(path),
            "keyboard" => Feed::Absent("the keyboard", BLACK),
            "music" | "musicstream" => Feed::Absent("music", BLACK),
            "mic" => Feed::Absent("the microphone", BLACK),
            "video" => Feed::Absent("a video", GREY),
            "webcam" => Feed::Absent("the webcam", GREY),
            _ => return Err(format!("has an input of the unknown type `{kind}`")),
        };
        let shape = match kind {
            "cubemap" => Shape::Cube,
            "volume" => Shape::Volume,
            _ => Shape::Flat,
        };
        Ok(Input { feed, shape, settings: Some(self.settings()) })
    }

    fn settings(&self) -> Settings {
        let setting = |key: &str| text(&self.sampler[key]);
        let filter = match &*setting("filter") {
            "nearest" => Filter::Point,
            "mipmap" => Filter::Trilinear,
            _ => Filter::Bilinear,
        };
        let wrap = if setting("wrap") == "clamp" { Wrap::Clamp } else { Wrap::Repeat };
        Settings {
            sampler: Sampler { wrap: [wrap; 3], filter, mip_bias: 0 },
            mipmaps: filter == Filter::Trilinear,
            srgb: setting("srgb") == "true",
            vflip: setting("vflip") == "true",
        }
    }
}
