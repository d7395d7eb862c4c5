//! One file of GLSL, and the buffers that glslViewer finds in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Document;
use super::document::{Feed, Input, Settings, Tab};
use crate::diagnostic::Source;
use crate::files::Location;
use crate::lang::Interface;
use crate::picture::{Sampler, Shape, Wrap};

/// The start of a sampler's name, and of the macro under which the file draws that buffer. They are
/// drawn in this order, and then by their numbers.
const BUFFERS: [(&str, &str); 2] = [("u_buffer", "BUFFER_"), ("u_doubleBuffer", "DOUBLE_BUFFER_")];
const BUFFERS_OF_A_KIND: usize = 8;

pub fn read(location: &Location, file: Arc<Source>) -> Document {
    let name = location.to_string();
    Document {
        location: location.clone(),
        export: None,
        common: Vec::new(),
        buffers: Vec::new(),
        image: Tab { name, source: file.clone(), define: None, inputs: BTreeMap::new() },
        file,
        warnings: Vec::new(),
    }
}

/// Only the compiler can tell them, by the samplers among what is `declared`.
pub fn add_buffers(document: &mut Document, declared: &[Interface]) {
    let all = BUFFERS.iter().flat_map(|(sampler, define)| {
        (0..BUFFERS_OF_A_KIND).map(move |n| (format!("{sampler}{n}"), format!("{define}{n}")))
    });
    let found: Vec<_> =
        all.filter(|(name, _)| declared.iter().any(|it| it.name == *name)).collect();
    let sampler = Sampler { wrap: [Wrap::Clamp; 3], ..Sampler::default() };
    let settings = Some(Settings { sampler, mipmaps: false, srgb: false, vflip: true });
    for (index, (name, _)) in found.iter().enumerate() {
        let input = Input { feed: Feed::Buffer(index), shape: Shape::Flat, settings };
        document.image.inputs.insert(name.clone(), input);
    }
    let tab = |(_, define)| Tab { define: Some(define), ..document.image.clone() };
    document.buffers = found.into_iter().map(tab).collect();
}
