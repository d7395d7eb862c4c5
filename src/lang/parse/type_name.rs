//! The names of types, and how a cast is told from an expression in brackets.

use super::Parser;
use crate::diagnostic::Result;
use crate::lang::syntax::{BaseType, TypeSyntax};
use crate::lang::token::TokenKind;
use crate::lang::types::{Form, Numeric, Object, Scalar};

impl Parser<'_> {
    pub(super) fn is_type_ahead(&self, distance: usize) -> bool {
        self.tokens.get(self.at + distance).is_some_and(|token| {
            self.dialect.built_in_type(self.ahead(distance)).is_some()
                || self.local_types.contains(&token.name)
                || self.declarations.types.visible(token.name, self.order).next().is_some()
        })
    }

    pub(super) fn is_template_ahead(&self) -> bool {
        self.dialect.has_hlsl_syntax()
            && self.ahead(1) == "<"
            && self.dialect.built_in_type(self.peek()).is_some()
            && self.is_type_ahead(2)
    }

    /// Whether the `(` ahead opens a cast.
    pub(super) fn is_cast_ahead(&self) -> bool {
        if !self.dialect.has_hlsl_syntax() {
            return false;
        }
        let first = self.ahead(1);
        if first == "unsigned"
            || (first == "struct" || self.is_modifier(first)) && self.is_word_ahead(2)
        {
            return true;
        }
        // FXC takes `Float` for `float`, if no variable has that name.
        let is_type = self.is_type_ahead(1);
        if !is_type && Numeric::named(&first.to_lowercase()).is_none() {
            return false;
        }
        match self.ahead(2) {
            "const" => return true,
            "<" => return self.dialect.built_in_type(first).is_some() && self.is_type_ahead(3),
            _ => {}
        }
        let next = self.past_brackets(2);
        // A variable may share a type's name, and then no operand follows.
        let operand = self.tokens.get(self.at + next + 1);
        let operand_follows = match self.ahead(next + 1) {
            "+" | "-" | "++" | "--" => {
                is_type && (next == 2 || !matches!(first, "vector" | "matrix"))
            }
            "(" | "!" | "~" => true,
            _ => operand.is_some_and(|token| token.kind != TokenKind::Symbol),
        };
        self.ahead(next) == ")" && operand_follows
    }

    /// The distance of the first token from `distance` on that is in no square brackets.
    fn past_brackets(&self, mut distance: usize) -> usize {
        let mut open = 0usize;
        while !self.ahead(distance).is_empty() && (open > 0 || self.ahead(distance) == "[") {
            open += usize::from(self.ahead(distance) == "[");
            open -= usize::from(self.ahead(distance) == "]");
            distance += 1;
        }
        distance
    }

    /// If a type such as `float[3]` is ahead, the distance of what follows it.
    pub(super) fn array_type_ahead(&self) -> Option<usize> {
        let is_ahead =
            self.dialect.has_array_types() && self.ahead(1) == "[" && self.is_type_ahead(0);
        is_ahead.then(|| self.past_brackets(1))
    }

    pub(super) fn type_syntax(&mut self) -> Result<TypeSyntax> {
        self.eat("struct");
        let unsigned = self.dialect.has_hlsl_syntax() && self.eat("unsigned");
        if unsigned && !self.is_type_ahead(0) {
            let base = BaseType::Numeric(Numeric::new(Scalar::Uint, Form::Scalar));
            return Ok(TypeSyntax { base, lengths: Vec::new(), span: self.previous_span() });
        }
        let spelling = self.peek();
        let name = self.identifier("a type")?;
        let mut base = self.dialect.built_in_type(spelling).unwrap_or(BaseType::Named(name.name));
        if self.peek() == "<" && self.dialect.has_hlsl_syntax() {
            base = self.template(base)?;
        }
        if let (BaseType::Numeric(numeric), true) = (&mut base, unsigned) {
            numeric.scalar = Scalar::Uint;
        }
        // `float const x` is a constant too, but treating it as a variable changes no result.
        self.eat("const");
        let lengths = if self.dialect.has_array_types() { self.lengths()? } else { Vec::new() };
        Ok(TypeSyntax { base, lengths, span: name.span })
    }

    /// `vector<float, 3>`, `matrix<int, 2, 2>` or `Texture2D<float4>`.
    fn template(&mut self, base: BaseType) -> Result<BaseType> {
        let span = self.span();
        let group = self.skip_group(">")?;
        let spellings = group.iter().map(|token| self.texts.spelling(token.name));
        let element = spellings.clone().find_map(Numeric::named);
        // What is not a plain size, such as the `+` of a sum, counts as a size of 0.
        let sizes = spellings.skip_while(|word| *word != ",").filter(|word| !",()>".contains(word));
        let sizes: Vec<usize> = sizes.map(|size| size.parse().unwrap_or(0)).collect();
        let numeric = |element: Numeric, form| BaseType::Numeric(Numeric { form, ..element });
        Ok(match (base, element, &sizes[..]) {
            (BaseType::Object(Object::Texture(dimension, _)), Some(element), _) => {
                BaseType::Object(match element.scalar {
                    Scalar::Float => Object::Texture(dimension, element.form.size().min(4)),
                    _ => Object::Unsupported("texture of integers"),
                })
            }
            (BaseType::Numeric(_), Some(element), &[length @ 1..=4]) => {
                numeric(element, Form::Vector(length))
            }
            (BaseType::Numeric(_), Some(element), &[rows @ 1..=4, columns @ 1..=4]) => {
                numeric(element, Form::Matrix(rows, columns))
            }
            (BaseType::Numeric(_), ..) => {
                return Err(self.texts.error(span, "expected a scalar type and sizes from 1 to 4"));
            }
            _ => base,
        })
    }
}
