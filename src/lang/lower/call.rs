//! Calls, which are all inlined.

use super::overload::is_embedded;
use super::reference::Reference;
use super::wire::Typed;
use super::{Local, Lowering, glsl, intrinsic, intrinsic_inputs};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Body, Expression, Function, Identifier, Statement, StatementKind};
use crate::lang::types::{Scalar, Type};

pub struct Argument<'a> {
    pub value: Typed<'a>,
    /// Where an `out` parameter's value goes.
    pub storage: Reference<'a>,
}

impl<'a> Lowering<'a> {
    fn arguments(&mut self, expressions: &'a [Expression]) -> Result<Vec<Argument<'a>>> {
        let mut arguments = Vec::with_capacity(expressions.len());
        for expression in expressions {
            let storage = self.reference(expression)?;
            arguments.push(Argument { value: self.load(&storage)?, storage });
        }
        Ok(arguments)
    }

    /// What a bare name may call: methods of the current struct, or else functions.
    fn overloads(
        &mut self,
        name: Identifier,
    ) -> Result<(Option<Reference<'a>>, Vec<&'a Function>)> {
        if let Some(this) = self.frame.this.clone()
            && let Some((this, methods)) = self.methods(&this, name.name)?
        {
            return Ok((Some(this), methods));
        }
        let is_built_in = self.is_built_in(name);
        // Another language's function of a built-in's name means something else.
        let is_meant = |order| {
            let dialect = self.declarations.dialect(order);
            !is_built_in || dialect.has_glsl_words() == self.frame.dialect.has_glsl_words()
        };
        let functions = self.declarations.functions.visible(name.name, self.frame.order);
        Ok((None, functions.filter(|found| is_meant(found.0)).map(|found| found.1).collect()))
    }

    fn is_built_in(&self, name: Identifier) -> bool {
        intrinsic_inputs(self.spelling(name.name), self.frame.dialect).is_some()
    }

    pub(super) fn call(
        &mut self,
        name: Identifier,
        expressions: &'a [Expression],
    ) -> Result<Typed<'a>> {
        let (this, overloads) = self.overloads(name)?;
        if overloads.is_empty() && !self.is_built_in(name) {
            return self.construct_named(name, expressions);
        }
        let arguments = self.arguments(expressions)?;
        match self.callee(name, &overloads, &arguments)? {
            Some(function) => self
                .call_function(function, this, arguments)
                .map_err(|error| self.mention_call(error, name, function)),
            None => self.call_built_in(name, arguments),
        }
    }

    fn construct_named(&mut self, name: Identifier, items: &'a [Expression]) -> Result<Typed<'a>> {
        let ty = self.named_type(name.name)?.ok_or_else(|| self.unknown_function(name))?;
        self.construct(&ty, items)
    }

    /// `None` leaves the call to a built-in function. As in FXC, that gets only the calls that
    /// none of the shader's overloads can take; in GLSL, also those that they would have to
    /// convert. As in Cg, an overload may wrap it.
    fn callee(
        &mut self,
        name: Identifier,
        overloads: &[&'a Function],
        arguments: &[Argument<'a>],
    ) -> Result<Option<&'a Function>> {
        let (best, is_built_in) =
            (self.best_overload(overloads, arguments)?, self.is_built_in(name));
        let is_taken = || {
            self.frame.dialect.has_glsl_words()
                && glsl::find(self.spelling(name.name), arguments).is_some()
        };
        match best {
            Some((function, _)) if is_built_in && self.is_inlining(function) => Ok(None),
            Some((function, rank)) if rank.is_exact() || !is_taken() => Ok(Some(function)),
            _ if is_built_in => Ok(None),
            _ => Err(self.no_overload(name, overloads, arguments)),
        }
    }

    fn call_built_in(
        &mut self,
        name: Identifier,
        arguments: Vec<Argument<'a>>,
    ) -> Result<Typed<'a>> {
        let text = self.spelling(name.name);
        match intrinsic::find(text).filter(|_| !self.frame.dialect.has_glsl_words()) {
            Some(intrinsic) => self.intrinsic(text, intrinsic, arguments, name.span),
            None => self.glsl_function(name, arguments),
        }
    }

    pub(super) fn method(
        &mut self,
        owner: &'a Expression,
        name: Identifier,
        expressions: &'a [Expression],
    ) -> Result<Typed<'a>> {
        let owner = self.reference(owner)?;
        let arguments = self.arguments(expressions)?;
        let dialect = self.frame.dialect;
        if let Some((_, length)) = self.indexed(&owner.ty)
            && (dialect.has_glsl_words(), self.spelling(name.name), arguments.len())
                == (true, "length", 0)
        {
            return Ok(Typed::vector(Scalar::Int, [self.constant(length as u32)]));
        }
        if matches!(owner.ty, Type::Object(_)) && dialect.has_hlsl_syntax() {
            let texture = self.load(&owner)?;
            return self.texture_method(&texture, name, arguments);
        }
        let Some((owner, overloads)) = self.methods(&owner, name.name)? else {
            let (ty, method) = (self.type_name(&owner.ty), self.spelling(name.name));
            let message = format!("`{ty}` has no method `{method}`");
            return Err(self.texts.error(name.span, message));
        };
        match self.best_overload(&overloads, &arguments)? {
            Some((method, _)) => self.call_function(method, Some(owner), arguments),
            None => Err(self.no_overload(name, &overloads, &arguments)),
        }
    }

    /// A fault in an included function is often the caller's.
    fn mention_call(
        &self,
        error: Diagnostic,
        callee: Identifier,
        function: &Function,
    ) -> Diagnostic {
        // Users know neither generated functions nor the lines that call them.
        if self.texts.place(function.name.span).source().is_generated() {
            return error;
        }
        let call = self.texts.place(callee.span);
        let call = call.origin().map_or(call, |origin| origin.place);
        match &error.place {
            Some(place) if is_embedded(&call) && !is_embedded(place) => error,
            Some(place) if place.source().name != call.source().name && error.help.len() < 4 => {
                error.help(format!("reached through `{}` at {call:?}", self.spelling(callee.name)))
            }
            _ => error,
        }
    }

    pub(super) fn is_inlining(&self, function: &Function) -> bool {
        self.calls.iter().any(|&open| std::ptr::eq(open, function))
    }

    pub(super) fn parameter_types(&mut self, function: &'a Function) -> Result<Vec<Type>> {
        self.outside(function.order, |this| {
            function.parameters.iter().map(|parameter| this.resolve(&parameter.ty)).collect()
        })
    }

    fn unknown_function(&self, name: Identifier) -> Diagnostic {
        let text = self.spelling(name.name);
        let error = self.texts.error(name.span, format!("unknown function `{text}`"));
        if self.declarations.functions.all(name.name).next().is_some() {
            return error.help("it is defined further down; move it above its first use");
        }
        let declared = self.declarations.functions.names().map(|name| self.spelling(name));
        let built_in: Vec<&str> = match self.frame.dialect.has_glsl_words() {
            true => glsl::names().collect(),
            false => intrinsic::names().collect(),
        };
        error.suggest(text, declared.chain(built_in))
    }

    fn call_function(
        &mut self,
        function: &'a Function,
        this: Option<Reference<'a>>,
        arguments: Vec<Argument<'a>>,
    ) -> Result<Typed<'a>> {
        let (values, storage): (Vec<_>, Vec<_>) =
            arguments.into_iter().map(|one| (one.value, one.storage)).unzip();
        let inputs = self.inputs(function, values)?;
        let definition = self.definition(function, this.as_ref().map(|this| &this.ty))?;
        let (result, outputs) = self.inline(definition, this, inputs)?;
        for (storage, output) in storage.iter().zip(outputs) {
            if let Some(output) = output {
                let base = storage.as_base(&output.ty);
                self.hand_back(base.as_ref().unwrap_or(storage), output)?;
            }
        }
        Ok(result)
    }

    /// Stores an `out` parameter's value in its argument.
    pub(super) fn hand_back(&mut self, argument: &Reference<'a>, value: Typed<'a>) -> Result<()> {
        self.store(argument, &value.to(&argument.ty)?)
    }

    /// What each parameter starts with.
    fn inputs(&mut self, function: &'a Function, values: Vec<Typed<'a>>) -> Result<Vec<Typed<'a>>> {
        let mut values = values.into_iter();
        let types = self.parameter_types(function)?;
        let input = |(parameter, ty)| match (values.next(), parameter) {
            (None, _) => self.outside(function.order, |this| this.initial_value(parameter)),
            (Some(value), parameter) if parameter.is_input() => value.to(ty),
            (Some(_), _) => self.zero(ty),
        };
        function.parameters.iter().zip(&types).map(input).collect()
    }

    /// Returns the function's result, and the last value of each `out` parameter.
    pub(super) fn inline(
        &mut self,
        function: &'a Function,
        this: Option<Reference<'a>>,
        inputs: Vec<Typed<'a>>,
    ) -> Result<(Typed<'a>, Vec<Option<Typed<'a>>>)> {
        let name = self.spelling(function.name.name);
        if self.is_inlining(function) {
            return Err(Diagnostic::error(format!(
                "`{name}` calls itself, and shaders cannot recurse"
            )));
        }
        // What reaches `UnpackNormal` or its kin is a normal map.
        if let Some([red, green, ..]) = inputs.first().map(|input| &input.parts[..])
            && name.contains("Unpack")
            && name.contains("Normal")
        {
            self.code().note_packed_normal([red.value, green.value]);
        }
        let body = function.body(self.texts, self.declarations)?;
        self.calls.push(function);
        let result = self.nested(function.name.span, |lowering| {
            lowering.outside(function.order, |lowering| {
                (lowering.frame.this, lowering.frame.uses) = (this, Some(&body.uses));
                lowering.run(function, body, inputs)
            })
        });
        self.calls.pop();
        result
    }

    fn run(
        &mut self,
        function: &'a Function,
        body: &'a Body,
        inputs: Vec<Typed<'a>>,
    ) -> Result<(Typed<'a>, Vec<Option<Typed<'a>>>)> {
        let ty = self.resolve(&function.returns)?;
        let mut outputs = Vec::new();
        for (parameter, input) in function.parameters.iter().zip(inputs) {
            let storage = self.bind(input, self.is_written(parameter.name.name))?;
            outputs.push(parameter.modifiers.is_out.then(|| storage.clone()));
            self.frame.locals.push((parameter.name.name, Local::Variable(storage)));
        }
        let result = match body.returns_early {
            true => self.run_in_block(&body.statements, &ty),
            false => self.run_straight(&body.statements, &ty),
        }?;
        let outputs = outputs
            .iter()
            .map(|storage| storage.as_ref().map(|storage| self.load(storage)).transpose());
        Ok((result, outputs.collect::<Result<_>>()?))
    }

    fn run_straight(&mut self, statements: &'a [Statement], ty: &Type) -> Result<Typed<'a>> {
        for statement in statements {
            if let StatementKind::Return(value) = &statement.kind {
                let result = self.returned(value.as_ref(), ty);
                return self.texts.locate(statement.span, result);
            }
            self.statement(statement)?;
        }
        self.returned(None, ty)
    }

    fn run_in_block(&mut self, statements: &'a [Statement], ty: &Type) -> Result<Typed<'a>> {
        let result = self.allocate(ty)?;
        self.frame.exit = Some((result.clone(), self.code().begin_block()));
        self.regions += 1;
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.regions -= 1;
        self.code().end();
        self.load(&result)
    }
}
