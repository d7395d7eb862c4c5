//! Statements and control flow.

use super::reference::Reference;
use super::wire::{Typed, Wire};
use super::{Local, Lowering};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Label};
use crate::lang::syntax::{Declaration, Expression, Loop, Statement, StatementKind, Variable};
use crate::lang::token::{Name, Span};
use crate::lang::types::{Scalar, Type};
use crate::math::Lane;

impl<'a> Lowering<'a> {
    pub(super) fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        self.nested(statement.span, |this| match &statement.kind {
            StatementKind::Block(statements) => this.scope(statements),
            StatementKind::Declare(all) => all.iter().try_for_each(|one| this.declare(one)),
            StatementKind::Evaluate(expression) => this.value(expression).map(drop),
            StatementKind::If(condition, then, otherwise) => {
                this.branch(condition, then, otherwise.as_deref())
            }
            StatementKind::Loop(repeat) => this.repeat(repeat, statement.span),
            StatementKind::Switch(selector, cases) => this.switch(selector, cases),
            StatementKind::Break => {
                this.jump(this.frame.break_to, "`break` needs a loop or a `switch`")
            }
            StatementKind::Continue => this.jump(this.frame.continue_to, "`continue` needs a loop"),
            StatementKind::Discard => this.discard(this.constant(true)),
            StatementKind::Return(value) => this.return_early(value.as_ref()),
        })
    }

    fn scope(&mut self, statements: &'a [Statement]) -> Result<()> {
        let outer = self.frame.locals.len();
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.frame.locals.truncate(outer);
        Ok(())
    }

    /// Lowers a scope that may be skipped or repeated.
    fn region(&mut self, statements: &'a [Statement]) -> Result<()> {
        self.regions += 1;
        self.scope(statements)?;
        self.regions -= 1;
        Ok(())
    }

    pub(super) fn is_written(&self, name: Name) -> bool {
        self.frame.uses.is_some_and(|uses| uses.written.contains(&name))
    }

    fn declare(&mut self, declaration: &'a Declaration) -> Result<()> {
        let local = match declaration {
            Declaration::Variable(variable) => {
                (variable.name.name, Local::Variable(self.new_local(variable)?))
            }
            Declaration::Type(name, definition) => {
                (*name, Local::Type(self.define_type(definition)?))
            }
            Declaration::Function(function) => {
                return Err(self
                    .texts
                    .error(function.name.span, "a function cannot be declared inside another"));
            }
        };
        self.frame.locals.push(local);
        Ok(())
    }

    fn new_local(&mut self, variable: &'a Variable) -> Result<Reference<'a>> {
        let written = !variable.modifiers.is_const && self.is_written(variable.name.name);
        let lasts = written && variable.modifiers.is_static;
        if let Some(earlier) = self.static_locals.get(&std::ptr::from_ref(variable)) {
            return Ok(earlier.clone());
        }
        if lasts && self.regions > 0 {
            let message =
                "a static local that is first met in a branch or a loop cannot be assigned to";
            return Err(self
                .texts
                .error(variable.name.span, message)
                .help("make it a static global"));
        }
        let value = self.initial_value(variable)?;
        let reference = match variable.initializer {
            None if written => self.allocate(&value.ty)?,
            _ => self.bind(value, written)?,
        };
        if lasts {
            self.static_locals.insert(variable, reference.clone());
        }
        Ok(reference)
    }

    pub(super) fn condition(&mut self, condition: &'a Expression) -> Result<Wire<'a>> {
        let value = self.value(condition)?;
        self.texts.locate(condition.span, self.scalar(value, Scalar::Bool))
    }

    fn branch(
        &mut self,
        condition: &'a Expression,
        then: &'a Statement,
        otherwise: Option<&'a Statement>,
    ) -> Result<()> {
        let mask = self.condition(condition)?;
        let (then, otherwise) =
            (std::slice::from_ref(then), otherwise.map_or(&[][..], std::slice::from_ref));
        if let Some(known) = mask.known() {
            return self.scope(if known.into() { then } else { otherwise });
        }
        self.code().begin_if(mask.value);
        self.region(then)?;
        self.code().begin_else();
        self.region(otherwise)?;
        self.code().end();
        Ok(())
    }

    fn exit_if(&mut self, mask: Wire, label: Label) {
        let mut code = self.code();
        code.begin_if(mask.value);
        code.exit(label);
        code.end();
    }

    fn test(&mut self, condition: Option<&'a Expression>, label: Label) -> Result<()> {
        if let Some(condition) = condition {
            let mask = self.condition(condition)?;
            self.exit_if(mask.not(), label);
        }
        Ok(())
    }

    fn counter(&mut self, start: &'a Expression) -> Result<ir::Variable> {
        let start = self.integer(start)?;
        let counter = self.code().variable();
        // `[unroll(0)]` sets no limit.
        let start = start.int_equal(0).or(start);
        self.code().store(counter, start.value);
        Ok(counter)
    }

    fn count_down(&mut self, counter: ir::Variable, label: Label) {
        let left = self.emit(|code| code.load(counter));
        self.exit_if(left.int_equal(0), label);
        let left = left.int_sub(1);
        self.code().store(counter, left.value);
    }

    fn repeat(&mut self, repeat: &'a Loop, span: Span) -> Result<()> {
        let outer_locals = self.frame.locals.len();
        repeat.start.iter().try_for_each(|start| self.statement(start))?;
        let earlier_discards = self.discards;
        let rounds_left =
            repeat.most_rounds.as_ref().map(|count| self.counter(count)).transpose()?;
        let label = self.code().begin_loop(Some(self.texts.place(span)));
        self.regions += 1;
        self.test(repeat.condition.as_ref().filter(|_| repeat.tests_first), label)?;

        if let Some(counter) = rounds_left {
            self.count_down(counter, label);
        }

        let pass = repeat.continues.then(|| self.code().begin_block());
        let outer_break = self.frame.break_to.replace(label);
        let outer_continue = std::mem::replace(&mut self.frame.continue_to, pass);
        self.scope(std::slice::from_ref(&repeat.body))?;
        (self.frame.break_to, self.frame.continue_to) = (outer_break, outer_continue);
        if repeat.continues {
            self.code().end();
        }

        repeat.step.iter().try_for_each(|step| self.value(step).map(drop))?;
        self.test(repeat.condition.as_ref().filter(|_| !repeat.tests_first), label)?;
        // A discarded pixel runs on for its neighbours' derivatives, but the discard may be what
        // was meant to end this loop, or to keep the pixel out of it.
        let counted = repeat.condition.is_some() && repeat.step.is_some();
        let at_risk = self.discards > if counted { earlier_discards } else { 0 };
        if let Some(discarded) = self.discarded.filter(|_| at_risk) {
            self.exit_if(self.emit(|code| code.load(discarded)), label);
        }
        self.regions -= 1;
        self.code().end();
        match self.frame.dialect.leaks_counters() {
            true => self.leak_counters(outer_locals),
            false => self.frame.locals.truncate(outer_locals),
        }
        Ok(())
    }

    /// FXC leaves a `for`'s variables in the enclosing scope and Cg did not. Code that compiled
    /// under either is served by leaking all but those that would hide another shape, as `int i`
    /// would `v2f i`.
    fn leak_counters(&mut self, outer_locals: usize) {
        for (name, local) in self.frame.locals.split_off(outer_locals) {
            let Local::Variable(counter) = &local else { continue };
            let can_hide = |hidden: &Reference| match (&hidden.ty, &counter.ty) {
                (Type::Numeric(hidden), Type::Numeric(counter)) => hidden.form == counter.form,
                (hidden, counter) => hidden == counter,
            };
            if self.local(name).is_none_or(can_hide) {
                self.frame.locals.push((name, local));
            }
        }
    }

    fn jump(&mut self, label: Option<Label>, otherwise: &str) -> Result<()> {
        self.code().exit(label.ok_or_else(|| Diagnostic::error(otherwise))?);
        Ok(())
    }

    pub(super) fn discard(&mut self, mask: Wire<'a>) -> Result<()> {
        let discarded =
            self.discarded.ok_or_else(|| Diagnostic::error("only a fragment can be discarded"))?;
        let mask = self.emit(|code| code.load(discarded)).or(mask);
        self.code().store(discarded, mask.value);
        self.discards += 1;
        Ok(())
    }

    /// The value of a `return`, as the function's type.
    pub(super) fn returned(
        &mut self,
        value: Option<&'a Expression>,
        ty: &Type,
    ) -> Result<Typed<'a>> {
        match value {
            Some(value) => {
                self.spend(ty.size())?;
                let result = self.value(value)?;
                self.texts.locate(value.span, self.convert(result, ty))
            }
            None if *ty == Type::Void => Ok(Typed::VOID),
            None => Err(Diagnostic::error(format!(
                "this function must return a `{}`",
                self.type_name(ty)
            ))),
        }
    }

    fn return_early(&mut self, value: Option<&'a Expression>) -> Result<()> {
        let (result, label) = self.frame.exit.clone().expect("the parser counts early returns");
        let value = self.returned(value, &result.ty)?;
        self.store(&result, &value)?;
        self.code().exit(label);
        Ok(())
    }
}
