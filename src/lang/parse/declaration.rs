//! Types, and declarations of variables, functions and structs.

use std::sync::OnceLock;

use super::Parser;
use crate::diagnostic::Result;
use crate::lang::syntax::{
    BaseType, Declaration, Expression, Function, Identifier, Modifiers, Struct, TypeDefinition,
    TypeSyntax, Variable,
};
use crate::lang::token::Token;

impl Parser<'_> {
    pub(super) fn top_level(&mut self) -> Result<Vec<Declaration>> {
        self.attributes()?;
        match self.peek() {
            ";" => {
                self.at += 1;
                Ok(Vec::new())
            }
            _ if !self.dialect.has_hlsl_syntax() => self.declaration(),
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
        let (start, is_hlsl) = (self.at, self.dialect.has_hlsl_syntax());
        let is_alias = is_hlsl && self.eat("typedef");
        let modifiers = self.modifiers()?;
        let (is_qualified, is_block) =
            (self.at > start, modifiers.is_uniform && self.ahead(1) == "{");
        let is_struct = self.peek() == "struct" || is_hlsl && self.peek() == "class";
        let ty = if is_struct {
            self.struct_type(&mut found)?
        } else if is_block && !is_hlsl {
            return self.uniform_block(modifiers);
        } else {
            self.type_syntax()?
        };
        let may_stand_alone =
            is_struct || !is_hlsl && (is_qualified || !matches!(ty.base, BaseType::Named(_)));
        if may_stand_alone && self.eat(";") {
            return Ok(found);
        }
        // GLSL's grammar allows `struct S { … }, s;`.
        self.at += usize::from(!is_hlsl && self.peek() == ",");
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

    /// The members of `uniform Block { … };` are uniforms, and `uniform Block { … } name;` is one.
    fn uniform_block(&mut self, modifiers: Modifiers) -> Result<Vec<Declaration>> {
        let name = self.identifier("a name")?;
        let mut found = Vec::new();
        let definition = self.struct_body(name, None, &mut found)?;
        if self.peek() == ";" {
            let members = definition.members.into_iter();
            found.extend(
                members.map(|member| Declaration::Variable(Variable { modifiers, ..member })),
            );
        } else {
            found.push(Declaration::Type(name.name, TypeDefinition::Struct(definition)));
            found.push(Declaration::Variable(self.variable(modifiers, name.into())?));
        }
        self.expect(";")?;
        Ok(found)
    }

    fn struct_type(&mut self, found: &mut Vec<Declaration>) -> Result<TypeSyntax> {
        // A struct with no name goes by its keyword, which nothing else can be called.
        self.at += usize::from(self.is_word_ahead(1));
        let name = self.identifier("a name")?;
        let base = self.eat(":").then(|| self.type_syntax()).transpose()?;
        if base.is_some() || self.peek() == "{" {
            let definition = self.struct_body(name, base, found)?;
            found.push(Declaration::Type(name.name, TypeDefinition::Struct(definition)));
        }
        let lengths = if self.dialect.has_array_types() { self.lengths()? } else { Vec::new() };
        Ok(TypeSyntax { lengths, ..name.into() })
    }

    /// Adds the types that are declared inside it to `found`.
    fn struct_body(
        &mut self,
        name: Identifier,
        base: Option<TypeSyntax>,
        found: &mut Vec<Declaration>,
    ) -> Result<Struct> {
        self.local_types.insert(name.name);
        let mut definition = Struct { name, base, members: Vec::new(), methods: Vec::new() };
        for declaration in self.braced_declarations()? {
            match declaration {
                Declaration::Variable(member) => definition.members.push(member),
                Declaration::Function(method) => definition.methods.push(method),
                inner @ Declaration::Type(..) => found.push(inner),
            }
        }
        Ok(definition)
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
        let modifiers = self.modifiers()?;
        let ty = self.type_syntax()?;
        if !matches!(self.peek(), "," | ")") {
            return self.variable(modifiers, ty);
        }
        // A parameter need not be named, and then goes by the end of its type.
        let Token { name, span, .. } = self.tokens[self.at - 1];
        self.named_variable(modifiers, ty, Identifier { name, span })
    }

    fn variable(&mut self, modifiers: Modifiers, ty: TypeSyntax) -> Result<Variable> {
        let name = self.identifier("a name")?;
        self.named_variable(modifiers, ty, name)
    }

    fn named_variable(
        &mut self,
        modifiers: Modifiers,
        mut ty: TypeSyntax,
        name: Identifier,
    ) -> Result<Variable> {
        ty.lengths.splice(0..0, self.lengths()?);
        let (semantic, hints) = (self.semantic()?, self.hints()?);
        if self.dialect.has_hlsl_syntax() {
            self.skip_effect_state(&ty)?;
        }
        let initializer = self.eat("=").then(|| self.initializer()).transpose()?;
        Ok(Variable { modifiers, ty, name, semantic, hints, initializer })
    }

    /// Unity ignores the annotations and sampler states of Direct3D's effect files.
    fn skip_effect_state(&mut self, ty: &TypeSyntax) -> Result<()> {
        if self.peek() == "<" {
            self.skip_group(">")?;
        }
        if self.peek() == "=" && self.ahead(1) == "sampler_state" {
            self.at += 2;
        }
        if self.peek() == "{" && matches!(ty.base, BaseType::Object(_)) {
            self.skip_group("}")?;
        }
        Ok(())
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
        while self.dialect.has_hlsl_syntax() && self.eat(":") {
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
}
