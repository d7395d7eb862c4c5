//! `switch`, as a branch for each case.

use super::wire::Wire;
use super::{Local, Lowering};
use crate::diagnostic::Result;
use crate::lang::syntax::{
    BaseType, Case, Declaration, Expression, Statement, StatementKind, Variable,
};
use crate::lang::types::Type;
use crate::math::Lane;

/// Whether running these surely ends in a jump.
fn ends_in_jump(statements: &[Statement]) -> bool {
    statements.last().is_some_and(|last| match &last.kind {
        StatementKind::Block(inner) => ends_in_jump(inner),
        kind => matches!(
            kind,
            StatementKind::Break | StatementKind::Continue | StatementKind::Return(_)
        ),
    })
}

/// Those that the statements declare in their own scope.
fn variables(statements: &[Statement]) -> impl Iterator<Item = &Variable> {
    let declarations = statements.iter().flat_map(|statement| match &statement.kind {
        StatementKind::Declare(all) => &all[..],
        _ => &[],
    });
    declarations.filter_map(|declaration| match declaration {
        Declaration::Variable(variable) => Some(variable),
        _ => None,
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn switch(&mut self, selector: &'a Expression, cases: &'a [Case]) -> Result<()> {
        let selector = self.integer(selector)?;
        let masks = self.case_masks(selector, cases)?;
        let label = self.code().begin_block();
        let outer_break = self.frame.break_to.replace(label);
        let outer_locals = self.frame.locals.len();
        let mut falling: Option<Wire> = None;
        for (case, own) in cases.iter().zip(masks) {
            // Whatever entered the case above and has not jumped away falls into this one.
            let mask = falling.map_or(own, |above| above.or(own));
            self.case(mask, &case.statements)?;
            falling = (!ends_in_jump(&case.statements)).then_some(mask);
        }
        self.frame.locals.truncate(outer_locals);
        self.frame.break_to = outer_break;
        self.code().end();
        Ok(())
    }

    /// A case's variables are in scope in the cases below it, so they are copied out of its branch.
    fn case(&mut self, mask: Wire<'a>, statements: &'a [Statement]) -> Result<()> {
        let mut lasting = Vec::new();
        for variable in variables(statements).filter(|variable| variable.ty.lengths.is_empty()) {
            if let BaseType::Numeric(numeric) = variable.ty.base {
                lasting.push((variable.name.name, self.allocate(&Type::Numeric(numeric))?));
            }
        }
        let outer_locals = self.frame.locals.len();
        self.code().begin_if(mask.value);
        self.regions += 1;
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        for (name, storage) in lasting.iter().filter(|_| !ends_in_jump(statements)) {
            let own = self.variable(*name)?;
            let value = self.load(&own)?;
            self.hand_back(storage, value)?;
        }
        self.regions -= 1;
        self.code().end();
        self.frame.locals.truncate(outer_locals);
        let lasting = lasting.into_iter().map(|(name, storage)| (name, Local::Variable(storage)));
        self.frame.locals.extend(lasting);
        Ok(())
    }

    fn case_masks(&mut self, selector: Wire<'a>, cases: &'a [Case]) -> Result<Vec<Wire<'a>>> {
        let never = self.constant(false);
        let mut masks = Vec::new();
        for case in cases {
            let mut matches = Vec::new();
            for label in case.labels.iter().flatten() {
                matches.push(selector.int_equal(self.integer(label)?));
            }
            masks.push(matches.into_iter().reduce(Lane::or).unwrap_or(never));
        }
        if let Some(default) = cases.iter().position(|case| case.labels.iter().any(Option::is_none))
        {
            masks[default] = never;
            masks[default] = masks.iter().copied().fold(never, Lane::or).not();
        }
        Ok(masks)
    }
}
