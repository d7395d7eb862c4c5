//! Structs: their layout, and finding members and methods through their bases.

use std::rc::Rc;

use super::Lowering;
use super::reference::Reference;
use crate::diagnostic::Result;
use crate::lang::limits;
use crate::lang::syntax::{Function, Struct, TypeSyntax, Variable};
use crate::lang::token::Name;
use crate::lang::types::{Layout, Member, Type};

/// The syntax behind a layout.
pub struct Definition<'a> {
    /// In step with the layout's, so the base's come first.
    pub members: Rc<[&'a Variable]>,
    /// Its own alone.
    methods: &'a [Function],
}

impl<'a> Lowering<'a> {
    pub(super) fn define_struct(&mut self, definition: &'a Struct) -> Result<Type> {
        let mut types = Vec::new();
        for syntax in definition.base.iter().chain(definition.members.iter().map(|one| &one.ty)) {
            types.push(self.resolve(syntax)?);
        }
        self.lay_out(definition, types)
    }

    /// `types` are those of the base, if there is one, and then of the members.
    fn lay_out(&mut self, definition: &'a Struct, types: Vec<Type>) -> Result<Type> {
        let depth = 1 + types.iter().map(Type::depth).max().unwrap_or(0);
        limits::TYPE_DEPTH.check(depth)?;
        let size = types.iter().map(Type::size).sum();
        limits::TYPE_SIZE.check(size)?;
        let parts = types.iter().flat_map(Type::parts).collect();

        let mut types = types.into_iter();
        let (base, mut variables, mut members) = match definition.base.iter().zip(&mut types).next()
        {
            None => (None, Vec::new(), Vec::new()),
            Some((_, Type::Struct(base))) => {
                (Some(base.clone()), self.structs[base.id].members.to_vec(), base.members.clone())
            }
            Some((syntax, other)) => {
                let message = format!("a base must be a struct, not `{other}`");
                return Err(self.texts.error(syntax.span, message));
            }
        };
        self.spend(size + members.len())?;
        let mut offset = base.as_ref().map_or(0, |base| base.parts.len());
        for (variable, ty) in definition.members.iter().zip(types) {
            if variable.modifiers.is_static {
                let message = "static data members are not supported";
                return Err(self.texts.error(variable.name.span, message));
            }
            let next = offset + ty.size();
            members.push(Member { name: variable.name.name, ty, offset });
            variables.push(variable);
            offset = next;
        }
        let (id, name) = (self.structs.len(), self.spelling(definition.name.name).to_owned());
        self.structs.push(Definition { members: variables.into(), methods: &definition.methods });
        Ok(Type::Struct(Rc::new(Layout { id, name, base, members, parts, depth })))
    }

    /// What it takes to find a member or a method by its name.
    pub(super) fn search_steps(&self, ty: &Type) -> usize {
        let Type::Struct(layout) = ty else { return 0 };
        let methods = layout.lineage().map(|layout| self.structs[layout.id].methods.len());
        (layout.members.len() + methods.sum::<usize>()) / 16
    }

    /// The part of `owner` that has methods of this name, and those methods, the latest first.
    /// A struct's own hide its bases'.
    pub(super) fn methods(
        &mut self,
        owner: &Reference<'a>,
        name: Name,
    ) -> Result<Option<(Reference<'a>, Vec<&'a Function>)>> {
        self.spend(self.search_steps(&owner.ty))?;
        let Type::Struct(layout) = &owner.ty else { return Ok(None) };
        Ok(layout.lineage().find_map(|layout| {
            let all = self.structs[layout.id].methods.iter().rev();
            let named: Vec<_> = all.filter(|method| method.name.name == name).collect();
            owner.as_base(&Type::Struct(layout.clone())).zip((!named.is_empty()).then_some(named))
        }))
    }

    /// What `Type::` stands for: that part of the struct whose method this is. A static method
    /// needs no particular value to be called on.
    pub(super) fn type_scope(&mut self, syntax: &'a TypeSyntax) -> Result<Reference<'a>> {
        let ty = self.resolve(syntax)?;
        match self.frame.this.as_ref().and_then(|this| this.as_base(&ty)) {
            Some(part) => Ok(part),
            None => self.zero(&ty).map(Reference::from),
        }
    }
}
