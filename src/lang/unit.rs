//! The compiler's public face: source goes in piece by piece, and programs come out.

use rustc_hash::FxHashSet;

use super::lex::lex;
use super::preprocess::{Includes, Pragma, Preprocessor};
use super::syntax::{
    BaseType, Declarations, Identifier, Order, TypeDefinition, TypeSyntax, Uses, Variable,
};
use super::token::{Name, Texts, whole};
use super::types::Numeric;
use super::{Dialect, Interface, lower, parse};
use crate::diagnostic::{Origin, Place, Result, Source};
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

/// What a function may touch, through any calls. It goes by names alone, and errs towards too much.
pub struct Usage<'a> {
    texts: &'a Texts,
    uses: Uses,
}

impl Usage<'_> {
    pub fn mentions(&self, variable: &str) -> bool {
        self.is_among(variable, &self.uses.mentioned)
    }

    pub fn writes(&self, variable: &str) -> bool {
        self.is_among(variable, &self.uses.written)
    }

    /// Whether it assigns to any struct's `member`.
    pub fn writes_member(&self, member: &str) -> bool {
        self.is_among(member, &self.uses.written_members)
    }

    fn is_among(&self, name: &str, names: &FxHashSet<Name>) -> bool {
        self.texts.find(name).is_some_and(|name| names.contains(&name))
    }
}

/// The word after the first `shader_type` in Godot code, whatever conditions surround it.
pub fn shader_type(piece: &Place) -> Option<Place> {
    let mut texts = Texts::default();
    // Compiling the piece reports what is wrong with it.
    let tokens = lex(piece, Dialect::Godot, &mut texts).ok()?;
    let keyword = texts.find("shader_type")?;
    let word = tokens.iter().skip_while(|token| token.name != keyword).nth(1)?;
    Some(texts.place(word.span))
}

impl Unit {
    /// Acts as `#define name value`, in every dialect.
    pub fn define(&mut self, name: &str, value: &str) -> Result<()> {
        self.preprocessor.define(&format!("{name} {value}"), &mut self.texts)
    }

    /// Reads more HLSL, which must hold whole declarations.
    pub fn append(&mut self, piece: &Place, includes: &dyn Includes) -> Result<()> {
        self.append_in(Dialect::Hlsl, piece, includes)
    }

    /// Reads more source. What it includes is of the same dialect, but for `.hlsl` files.
    pub fn append_in(
        &mut self,
        dialect: Dialect,
        piece: &Place,
        includes: &dyn Includes,
    ) -> Result<()> {
        let tokens = self.preprocessor.run(piece, dialect, includes, &mut self.texts)?;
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

    /// What GLSL and Godot code declares for the outside, in order, used or not. Of two with one
    /// name, only the later is here.
    pub fn interface(&self) -> Result<Vec<Interface>> {
        lower::interface(&self.texts, &self.declarations)
    }

    /// The words after each `shader_type`, `render_mode` or `stencil_mode`, as `keyword` says.
    pub fn settings(&self, keyword: &str) -> Vec<Place> {
        let keyword = self.texts.find(keyword);
        let lines: Vec<_> =
            keyword.into_iter().flat_map(|name| self.declarations.settings.all(name)).collect();
        let words = lines.into_iter().rev().flat_map(|(_, words)| words);
        words.map(|word| self.word(word)).collect()
    }

    /// A place whose text is the word, even if a macro made that.
    fn word(&self, word: &Identifier) -> Place {
        let (place, text) = (self.texts.place(word.span), self.texts.spelling(word.name));
        if place.text() == text {
            return place;
        }
        let origin = Origin { subject: format!("`{}`", place.text()), place };
        whole(&Source::generated("<macro>", text, vec![(0..text.len(), origin)]))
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

    /// Empty if there is no such function.
    pub fn usage(&self, function: &str) -> Usage<'_> {
        let reach = |function| lower::reach(&self.texts, &self.declarations, function);
        Usage { texts: &self.texts, uses: self.texts.find(function).map(reach).unwrap_or_default() }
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
