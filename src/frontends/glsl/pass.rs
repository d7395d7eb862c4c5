//! The tabs that the picture depends on, compiled.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::channel::Channel;
use super::compile::{Code, Compiler};
use super::document::{Feed, Tab};
use super::{Document, plain};
use crate::diagnostic::Result;
use crate::files::Files;
use crate::frontends::Trail;
use crate::ir::{Builder, Op, Output, Stages};

pub struct TabPass {
    pub code: Code,
    /// Those whose texels or size it reads.
    pub channels: Vec<Channel>,
}

pub struct Passes {
    /// By their indices in the document.
    pub buffers: BTreeMap<usize, TabPass>,
    pub image: TabPass,
    pub trail: Trail,
}

impl Passes {
    pub fn compile(files: &mut Files, document: &mut Document) -> Result<Self> {
        let trail = RefCell::new(Trail::new(&document.location, &document.file));
        let compiler = Compiler { files: RefCell::new(files), trail };
        let image = compiler.compile(document, &document.image)?;
        if document.export.is_none() {
            plain::add_buffers(document, &image.uniforms);
        }
        let connect = |code: Code, tab: &Tab| {
            let channels = Channel::all(&mut compiler.files.borrow_mut(), document, tab, &code);
            TabPass { code, channels }
        };
        let (image, mut buffers) = (connect(image, &document.image), BTreeMap::new());
        let mut pending: Vec<_> = image.buffers_read().collect();
        while let Some(index) = pending.pop() {
            if let std::collections::btree_map::Entry::Vacant(entry) = buffers.entry(index) {
                let tab = &document.buffers[index];
                let pass = entry.insert(connect(compiler.compile(document, tab)?, tab));
                pending.extend(pass.buffers_read());
            }
        }
        Ok(Self { buffers, image, trail: compiler.trail.into_inner() })
    }

    /// The Image comes first.
    pub fn all(&self) -> impl Iterator<Item = &TabPass> {
        [&self.image].into_iter().chain(self.buffers.values())
    }

    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.all().flat_map(|pass| &pass.channels)
    }
}

impl TabPass {
    fn buffers_read(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().filter_map(|channel| match channel.input.feed {
            Feed::Buffer(index) => Some(index),
            _ => None,
        })
    }

    /// As a canvas shows it: with no alpha, and black where it discards.
    pub fn opaque(&self) -> Arc<Stages> {
        let stages = Stages::clone(&self.code.stages);
        let (mut code, mut outputs) = Builder::resume(stages.fragment);
        let (discarded, black) = (outputs[&Output::Discarded], code.constant(0.0));
        for (_, channel) in outputs.range_mut(Output::Color(0)..Output::Color(3)) {
            *channel = code.op(Op::Select, &[discarded, black, *channel]);
        }
        outputs.insert(Output::Color(3), code.constant(1.0));
        outputs.insert(Output::Discarded, code.constant(false));
        Arc::new(Stages { fragment: code.finish(outputs), ..stages })
    }
}
