//! Stands in for `native` in a build that generates no code.

use std::sync::Arc;

use super::Chunk;
use super::live::Live;
use super::routine::Routine;
use crate::ir::Slice;
use crate::math::Backend;
use crate::picture::Texels;

pub enum Code {}

pub type BoundCode<'a> = &'a Code;

pub fn compile(_: &Slice, _: Backend) -> Option<Routine> {
    None
}

impl Code {
    pub fn bind(&self, _: &[Arc<Texels>]) -> BoundCode<'_> {
        self
    }

    pub fn run(&self, _: usize, _: &mut [Chunk], _: Live) -> Live {
        match *self {}
    }
}
