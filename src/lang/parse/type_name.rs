//! The names of types, and how a cast is told from an expression in brackets.

use super::Parser;
use super::declaration::is_modifier;
use crate::diagnostic::Result;
use crate::lang::syntax::{BaseType, TypeSyntax};
use crate::lang::token::TokenKind;
use crate::lang::types::{Form, Numeric, Object, Scalar};

fn built_in_type(spelling: &str) -> Option<BaseType> {
    let float = |form| BaseType::Numeric(Numeric::new(Scalar::Float, form));
    match spelling {
        "void" => Some(BaseType::Void),
        "vector" => Some(float(Form::Vector(4))),
        "matrix" => Some(float(Form::Matrix(4, 4))),
        _ => (Numeric::named(spelling).map(BaseType::Numeric))
            .or_else(|| Object::named(spelling).map(BaseType::Object)),
    }
}

impl Parser<'_> {
    fn is_type_ahead(&self, distance: usize) -> bool {
        self.tokens.get(self.at + distance).is_some_and(|token| {
            built_in_type(self.ahead(distance)).is_some()
                || self.local_types.contains(&token.name)
                || self.declarations.types.visible(token.name, self.order).next().is_some()
        })
    }

    pub(super) fn is_template_ahead(&self) -> bool {
        self.ahead(1) == "<" && built_in_type(self.peek()).is_some() && self.is_type_ahead(2)
    }

    /// Whether the `(` ahead opens a cast.
    pub(super) fn is_cast_ahead(&self) -> bool {
        let first = self.ahead(1);
        if first == "unsigned" || (first == "struct" || is_modifier(first)) && self.is_word_ahead(2)
        {
            return true;
        }
        // FXC takes `Float` for `float`, if no variable has that name.
        let is_type = self.is_type_ahead(1);
        if !is_type && Numeric::named(&first.to_lowercase()).is_none() {
            return false;
        }
        let mut next = 2;
        match self.ahead(next) {
            "const" => return true,
            "<" => return built_in_type(first).is_some() && self.is_type_ahead(3),
            _ => {}
        }
        let mut open = 0usize;
        while !self.ahead(next).is_empty() && (open > 0 || self.ahead(next) == "[") {
            open += usize::from(self.ahead(next) == "[");
            open -= usize::from(self.ahead(next) == "]");
            next += 1;
        }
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

    pub(super) fn type_syntax(&mut self) -> Result<TypeSyntax> {
        self.eat("struct");
        let unsigned = self.eat("unsigned");
        if unsigned && !self.is_type_ahead(0) {
            let base = BaseType::Numeric(Numeric::new(Scalar::Uint, Form::Scalar));
            return Ok(TypeSyntax { base, lengths: Vec::new(), span: self.previous_span() });
        }
        let spelling = self.peek();
        let name = self.identifier("a type")?;
        let mut base = built_in_type(spelling).unwrap_or(BaseType::Named(name.name));
        if self.peek() == "<" {
            base = self.template(base)?;
        }
        if let (BaseType::Numeric(numeric), true) = (&mut base, unsigned) {
            numeric.scalar = Scalar::Uint;
        }
        // `float const x` is a constant too, but treating it as a variable changes no result.
        self.eat("const");
        Ok(TypeSyntax { base, lengths: Vec::new(), span: name.span })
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
