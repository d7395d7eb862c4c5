//! The compiler's front end, for HLSL, GLSL and Godot's shading language. What differs between
//! them is a table in `dialect`.
//!
//! | Stage | Takes | Makes |
//! |---|---|---|
//! | `lex` | a piece of a source | tokens |
//! | `preprocess` | tokens | tokens, with includes, macros and conditions resolved |
//! | `parse` | tokens | declarations; a function's body waits until something calls it |
//! | `lower` | declarations and two entry points | type-checked, inlined, scalar [`Stages`] |
//!
//! Most of a shader's text is include files that it never calls, so that text costs only lexing
//! and preprocessing.
//!
//! [`Stages`]: crate::ir::Stages

mod dialect;
mod interface;
mod lex;
mod limits;
mod lower;
mod numeric;
mod parse;
mod preprocess;
mod syntax;
mod token;
mod types;
mod unit;

pub use dialect::Dialect;
pub use interface::{Hint, HintArgument, Interface, Storage};
pub use numeric::Scalar;
pub use preprocess::{Includes, Pragma, included_pragmas, pragmas};
pub use unit::{Declared, Field, Signature, UniformKind, Unit, shader_type};
