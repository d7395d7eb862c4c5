//! What a shader may ask of the compiler. Together these bound its time, memory and stack.

use crate::diagnostic::{Diagnostic, Result};

pub struct Limit {
    most: usize,
    of: &'static str,
}

/// A file counts each time that it is included.
pub const SOURCE_BYTES: Limit = Limit { most: 4 << 20, of: "bytes of shader source" };
pub const TOKENS: Limit = Limit { most: 500_000, of: "tokens in a shader" };
pub const NAME_BYTES: Limit = Limit { most: 255, of: "characters in a name or a number" };
pub const INCLUDES: Limit = Limit { most: 4096, of: "included files" };
pub const INCLUDE_DEPTH: Limit = Limit { most: 32, of: "nested includes" };
pub const MACRO_DEPTH: Limit = Limit { most: 128, of: "nested macros" };
pub const MACRO_PARAMETERS: Limit = Limit { most: 128, of: "parameters of a macro" };
pub const MACRO_TOKENS: Limit = Limit { most: 2_000_000, of: "tokens made by macros" };
pub const NESTING: Limit = Limit { most: 128, of: "nested statements and expressions" };
pub const INLINED_NESTING: Limit = Limit { most: 256, of: "nested levels, with calls inlined" };
pub const OPERATIONS: Limit = Limit { most: 1_000_000, of: "operations, with calls inlined" };
pub const TYPE_DEPTH: Limit = Limit { most: 16, of: "nested arrays and structs" };
pub const TYPE_SIZE: Limit = Limit { most: 65_536, of: "numbers in one array or struct" };
pub const VARYINGS: Limit = Limit { most: 256, of: "numbers passed between the stages" };

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        Err(Diagnostic::error(format!("this passes the limit of {} {}", self.most, self.of)))
    }
}
