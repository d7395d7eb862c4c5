//! Types, and declarations of variables, functions and structs.

use std::sync::OnceLock;

use super::Parser;
use crate::diagnostic::Result;
use crate::ir::Interpolation;
use crate::lang::syntax::{
    BaseType, Declaration, Expression, Function, Identifier, Modifiers, Struct, TypeDefinition,
    TypeSyntax, Variable,
};

/// Modifiers that change no result here.
#[rustfmt::skip]
const IGNORED_MODIFIERS: &[&str] = &[
    "inline", "extern", "volatile", "precise", "shared", "groupshared", "row_major", "column_major",
    "linear", "centroid", "sample", "snorm", "unorm", "point", "line", "triangle", "lineadj",
    "triangleadj", "globallycoherent", "export",
];

pub(super) fn is_modifier(word: &str) -> bool {
    Modifiers::default().add(word)
}

impl Modifiers {
    /// Returns whether `word` is a modifier.
    fn add(&mut self, word: &str) -> bool {
        match word {
            "static" => self.is_static = true,
            "const" => self.is_const = true,
            "uniform" => self.is_uniform = true,
            "in" => self.is_in = true,
            "out" => self.is_out = true,
            "inout" => (self.is_in, self.is_out) = (true, true),
            "nointerpolation" => self.interpolation = Some(Interpolation::Flat),
            "noperspective" => self.interpolation = Some(Interpolation::Screen),
            _ => return IGNORED_MODIFIERS.contains(&word),
        }
        true
    }
}

impl Parser<'_> {
    pub(super) fn top_level(&mut self) -> Result<Vec<Declaration>> {
        self.attributes()?;
        match self.peek() {
            ";" => {
                self.at += 1;
                Ok(Vec::new())
            }
            "cbuffer" | "tbuffer" => self.constant_buffer(),
            keyword @ ("namespace" | "interface" | "template" | "enum") => {
                Err(self.texts.error(self.span(), format!("`{keyword}` is not supported")))
            }
            _ => self.declaration(),
        }
    }

    fn constant_buffer(&mut self) -> Result<Vec<Declaration>> {
        self.at += 1 + usize::from(self.is_word_ahead(1));
        self.semantic()?;
        self.braced_declarations()
    }

    fn braced_declarations(&mut self) -> Result<Vec<Declaration>> {
        self.expect("{")?;
        let mut declarations = Vec::new();
        while !self.eat("}") {
            declarations.append(&mut self.nested(Self::top_level)?);
        }
        Ok(declarations)
    }

    pub(super) fn declaration(&mut self) -> Result<Vec<Declaration>> {
        let mut found = Vec::new();
        let is_alias = self.eat("typedef");
        let modifiers = self.modifiers();
        let ty = if matches!(self.peek(), "struct" | "class") {
            let ty = self.struct_type(&mut found)?;
            if self.eat(";") {
                return Ok(found);
            }
            ty
        } else {
            self.type_syntax()?
        };
        if self.is_word_ahead(0) && matches!(self.ahead(1), "(" | "::") {
            found.push(Declaration::Function(self.function(ty)?));
            return Ok(found);
        }
        loop {
            let variable = self.variable(modifiers, ty.clone())?;
            found.push(if is_alias {
                self.local_types.insert(variable.name.name);
                Declaration::Type(variable.name.name, TypeDefinition::Alias(variable.ty))
            } else {
                Declaration::Variable(variable)
            });
            if !self.eat(",") {
                self.expect(";")?;
                return Ok(found);
            }
        }
    }

    fn struct_type(&mut self, found: &mut Vec<Declaration>) -> Result<TypeSyntax> {
        // A struct with no name goes by its keyword, which nothing else can be called.
        self.at += usize::from(self.is_word_ahead(1));
        let name = self.identifier("a name")?;
        let base = self.eat(":").then(|| self.type_syntax()).transpose()?;
        if base.is_some() || self.peek() == "{" {
            self.local_types.insert(name.name);
            let mut definition = Struct { name, base, members: Vec::new(), methods: Vec::new() };
            for declaration in self.braced_declarations()? {
                match declaration {
                    Declaration::Variable(member) => definition.members.push(member),
                    Declaration::Function(method) => definition.methods.push(method),
                    inner @ Declaration::Type(..) => found.push(inner),
                }
            }
            found.push(Declaration::Type(name.name, TypeDefinition::Struct(definition)));
        }
        Ok(name.into())
    }

    fn function(&mut self, returns: TypeSyntax) -> Result<Function> {
        let first = self.identifier("a name")?;
        let (owner, name) = match self.eat("::") {
            true => (Some(first), self.identifier("a method's name")?),
            false => (None, first),
        };
        if owner.is_some() && self.peek() != "(" {
            return Err(self.texts.error(name.span, "static data members are not supported"));
        }
        self.expect("(")?;
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
        let parameters = self.list(")", Self::parameter)?;
        let semantic = self.semantic()?;
        let tokens = match self.peek() {
            "{" => self.skip_group("}")?.to_vec(),
            _ if self.eat(";") => Vec::new(),
            _ => return Err(self.expected("the function's body")),
        };
        Ok(Function {
            order: self.order,
            returns,
            owner,
            name,
            parameters,
            semantic,
            tokens,
            body: OnceLock::new(),
        })
    }

    fn parameter(&mut self) -> Result<Variable> {
        self.attributes()?;
        let modifiers = self.modifiers();
        let ty = self.type_syntax()?;
        if matches!(self.peek(), "," | ")") {
            // A prototype need not name its parameters.
            self.at -= 1;
        }
        self.variable(modifiers, ty)
    }

    fn variable(&mut self, modifiers: Modifiers, mut ty: TypeSyntax) -> Result<Variable> {
        let name = self.identifier("a name")?;
        ty.lengths = self.lengths()?;
        let semantic = self.semantic()?;
        // Unity ignores the annotations and sampler states of Direct3D's effect files.
        if self.peek() == "<" {
            self.skip_group(">")?;
        }
        if self.peek() == "=" && self.ahead(1) == "sampler_state" {
            self.at += 2;
        }
        if self.peek() == "{" && matches!(ty.base, BaseType::Object(_)) {
            self.skip_group("}")?;
        }
        let initializer = self.eat("=").then(|| self.initializer()).transpose()?;
        Ok(Variable { modifiers, ty, name, semantic, initializer })
    }

    pub(super) fn lengths(&mut self) -> Result<Vec<Option<Expression>>> {
        let mut lengths = Vec::new();
        while self.eat("[") {
            lengths.push((self.peek() != "]").then(|| self.assignment()).transpose()?);
            self.expect("]")?;
        }
        Ok(lengths)
    }

    fn semantic(&mut self) -> Result<Option<Identifier>> {
        let mut semantic = None;
        while self.eat(":") {
            let name = self.identifier("a semantic")?;
            if self.peek() == "(" {
                // `register(t0)` or `packoffset(c0)`.
                self.skip_group(")")?;
            } else {
                semantic = Some(name);
            }
        }
        Ok(semantic)
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while self.is_word_ahead(1) && modifiers.add(self.peek()) {
            self.at += 1;
        }
        modifiers
    }
}
