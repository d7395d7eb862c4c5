//! A draw call: two programs and the fixed-function state around them.
//!
//! Clip space is OpenGL's: x right, y up, and z from `-w` at the near plane to `w` at the far one.
//! Triangles that run clockwise in the picture face the front, as in Unity.

use std::sync::Arc;

use super::Program;

#[derive(Clone, Debug)]
pub struct Pass {
    pub shader: Arc<Stages>,
    pub state: RenderState,
    /// The textures that are given what has been drawn so far, just before this pass.
    pub grabs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Stages {
    /// Reads [`vertex_input`].
    pub vertex: Program,
    /// Reads [`fragment_input`].
    pub fragment: Program,
    pub varyings: Vec<Interpolation>,
}

/// The first input index of each vertex attribute. Each takes four floats.
pub mod vertex_input {
    pub const POSITION: u32 = 0;
    pub const NORMAL: u32 = 4;
    pub const TANGENT: u32 = 8;
    pub const COLOR: u32 = 12;
    /// The first of [`UV_SETS`] in a row.
    pub const UV0: u32 = 16;
    pub const UV1: u32 = 20;
    pub const UV_SETS: u32 = 8;
    /// One integer, which no stream stores.
    pub const VERTEX_ID: u32 = UV0 + 4 * UV_SETS;
    pub const ATTRIBUTES: usize = VERTEX_ID as usize / 4;
}

pub mod fragment_input {
    /// Four floats: x and y in pixels from the bottom left, depth from 0 to 1, and the clip `w`.
    pub const POSITION: u32 = 0;
    /// A mask.
    pub const FRONT_FACE: u32 = 4;
    pub const FIRST_VARYING: u32 = 5;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Perspective,
    /// Linear on the screen.
    Screen,
    /// The first vertex's bits. Integers and masks need this.
    Flat,
}

/// The default is ShaderLab's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderState {
    pub cull: Cull,
    pub depth_test: Compare,
    pub depth_write: bool,
    /// The slope factor, then the units.
    pub depth_offset: [f32; 2],
    pub color_blend: Blend,
    /// For the target's own alpha, which only a later `DstAlpha` factor sees. A frame's coverage
    /// follows from `color_blend` alone.
    pub alpha_blend: Blend,
    pub color_mask: [bool; 4],
    /// For front faces, then back faces.
    pub stencil: Option<[Stencil; 2]>,
}

impl Default for RenderState {
    fn default() -> Self {
        Self {
            cull: Cull::Back,
            depth_test: Compare::LessEqual,
            depth_write: true,
            depth_offset: [0.0; 2],
            color_blend: Blend::OPAQUE,
            alpha_blend: Blend::OPAQUE,
            color_mask: [true; 4],
            stencil: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cull {
    Off,
    Front,
    Back,
}

/// Passes when the new value compares so with the stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub op: BlendOp,
}

impl Blend {
    pub const OPAQUE: Self = Self::add(BlendFactor::One, BlendFactor::Zero);

    pub const fn add(source: BlendFactor, destination: BlendFactor) -> Self {
        Self { source, destination, op: BlendOp::Add }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendFactor {
    Zero,
    One,
    DstColor,
    SrcColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcColor,
    DstAlpha,
    OneMinusDstAlpha,
    SrcAlphaSaturate,
    OneMinusSrcAlpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
    pub compare: Compare,
    pub pass: StencilOp,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    IncrementSaturate,
    DecrementSaturate,
    Invert,
    IncrementWrap,
    DecrementWrap,
}
