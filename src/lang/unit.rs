//! The compiler's public face: source goes in piece by piece, and programs come out.

use super::lex::lex;
use super::preprocess::{Includes, Pragma, Preprocessor};
use super::syntax::{BaseType, Declarations, Order, TypeDefinition, TypeSyntax, Variable};
use super::token::{Texts, whole};
use super::types::Numeric;
use super::{lower, parse};
use crate::diagnostic::{Place, Result, Source};
use crate::ir::Stages;
use crate::picture::Shape;

/// The macros and declarations of the source read so far.
#[derive(Clone, Default)]
pub struct Unit {
    texts: Texts,
    preprocessor: Preprocessor,
    declarations: Declarations,
}

/// A struct's member or a function's parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    /// Every precision is spelled `float`. An array's lengths are left out.
    pub type_name: String,
    pub semantic: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub parameters: Vec<Field>,
    pub place: Place,
}

/// A global that is set from outside the shader.
#[derive(Clone, Debug)]
pub struct Declared {
    /// `owner.member` for a member of a struct.
    pub name: String,
    pub kind: UniformKind,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UniformKind {
    /// A vector is one row. `elements` is the length of an array.
    Numbers {
        rows: u8,
        columns: u8,
        elements: Option<u32>,
    },
    Texture(Shape),
}

impl Unit {
    /// Acts as `#define name value`.
    pub fn define(&mut self, name: &str, value: &str) -> Result<()> {
        let source = Source::new("<definition>", format!("{name} {value}"));
        match lex(&whole(&source), &mut self.texts)?.split_first() {
            Some((first, rest)) if first.is_word() => {
                self.preprocessor.macros.define(first.name, rest, &mut self.texts)
            }
            _ => Err(whole(&source).error(format!("`{name}` cannot be a macro's name"))),
        }
    }

    /// Reads more source, which must hold whole declarations.
    pub fn append(&mut self, piece: &Place, includes: &dyn Includes) -> Result<()> {
        let tokens = self.preprocessor.run(piece, includes, &mut self.texts)?;
        parse::declare(&tokens, &self.texts, &mut self.declarations)
    }

    /// Checks and lowers what two entry points reach.
    pub fn compile(&self, vertex: &str, fragment: &str) -> Result<Stages> {
        lower::stages(&self.texts, &self.declarations, vertex, fragment)
    }

    /// Those met outside skipped branches, in included files too.
    pub fn pragmas(&self) -> &[Pragma] {
        &self.preprocessor.pragmas
    }

    /// In order of declaration, used or not.
    pub fn uniforms(&self) -> Vec<Declared> {
        lower::uniforms(&self.texts, &self.declarations)
    }

    /// Its bases' come first. `None` if there is no such struct.
    pub fn members(&self, name: &str) -> Option<Vec<Field>> {
        let (mut name, mut from) = (self.texts.find(name)?, Order::MAX);
        let mut fields = Vec::new();
        loop {
            let (order, definition) = self.declarations.types.visible(name, from).next()?;
            let next = match definition {
                TypeDefinition::Alias(other) => other,
                TypeDefinition::Struct(found) => {
                    fields.splice(0..0, self.fields(&found.members));
                    let Some(base) = &found.base else { return Some(fields) };
                    base
                }
            };
            let BaseType::Named(next) = next.base else { return None };
            (name, from) = (next, order - 1);
        }
    }

    /// The overloads of a function, the latest first.
    pub fn signatures(&self, name: &str) -> Vec<Signature> {
        let name = self.texts.find(name);
        (name.into_iter().flat_map(|name| self.declarations.functions.all(name)))
            .map(|(_, function)| Signature {
                parameters: self.fields(&function.parameters),
                place: self.texts.place(function.name.span),
            })
            .collect()
    }

    /// Whether a function, or one that it calls, assigns to any struct's `member`.
    pub fn writes_member(&self, function: &str, member: &str) -> bool {
        let (Some(function), Some(member)) = (self.texts.find(function), self.texts.find(member))
        else {
            return false;
        };
        lower::reach(&self.texts, &self.declarations, function).written_members.contains(&member)
    }

    fn fields(&self, variables: &[Variable]) -> Vec<Field> {
        let text = |name| self.texts.spelling(name).to_owned();
        let field = |variable: &Variable| Field {
            name: text(variable.name.name),
            type_name: self.type_name(&variable.ty),
            semantic: variable.semantic.map(|semantic| text(semantic.name)),
        };
        variables.iter().map(field).collect()
    }

    fn type_name(&self, ty: &TypeSyntax) -> String {
        match ty.base {
            BaseType::Void => "void".to_owned(),
            BaseType::Numeric(numeric) => Numeric::new(numeric.scalar, numeric.form).to_string(),
            BaseType::Object(object) => object.to_string(),
            BaseType::Named(name) => self.texts.spelling(name).to_owned(),
        }
    }
}
