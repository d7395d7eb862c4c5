//! A shader as its file describes it, before anything is compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};
use crate::files::Location;
use crate::picture::{Sampler, Shape};

/// Shadertoy's samplers.
pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

pub struct Document {
    pub location: Location,
    pub file: Arc<Source>,
    /// The one shader's JSON, if the file is an export.
    pub export: Option<serde_json::Value>,
    /// Code that comes before every tab's.
    pub common: Vec<Arc<Source>>,
    /// In the order in which they are drawn.
    pub buffers: Vec<Tab>,
    pub image: Tab,
    pub warnings: Vec<Diagnostic>,
}

/// The code of one pass.
#[derive(Clone)]
pub struct Tab {
    /// What messages call it.
    pub name: String,
    pub source: Arc<Source>,
    /// A macro that selects its part of a source that it shares.
    pub define: Option<String>,
    /// By the names of its samplers.
    pub inputs: BTreeMap<String, Input>,
}

#[derive(Clone)]
pub struct Input {
    pub feed: Feed,
    pub shape: Shape,
    /// Unless the file leaves them open.
    pub settings: Option<Settings>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Feed {
    /// By its index in the document.
    Buffer(usize),
    /// A picture, by its path on the site.
    Media(String),
    /// What a bake does not have, such as "the keyboard", and the colour that is read instead.
    Absent(&'static str, [f32; 4]),
    CubemapPass,
    /// The colour that the site reads from a channel with nothing in it.
    Empty([f32; 4]),
    /// The file has no way to say.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub sampler: Sampler,
    pub mipmaps: bool,
    pub srgb: bool,
    /// Whether v = 0 is at a picture's bottom, or else at a cube face's.
    pub vflip: bool,
}

pub const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
pub const GREY: [f32; 4] = [0.5, 0.5, 0.5, 1.0];
