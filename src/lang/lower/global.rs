//! Globals: uniforms, and statics with their initialisers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::convert::convert_scalar;
use super::reference::Reference;
use super::wire::{Typed, Wire};
use crate::diagnostic::Result;
use crate::ir::{Encoding, Uniform};
use crate::lang::Storage;
use crate::lang::syntax::{Declarations, Function, Global, Order, TypeDefinition, Uses, Variable};
use crate::lang::token::{Name, Texts};
use crate::lang::types::{Scalar, Type};

/// All that the functions named `entry` may touch, through any calls and initialisers.
pub fn reach(texts: &Texts, declarations: &Declarations, entry: Name) -> Uses {
    let mut methods: FxHashMap<Name, Vec<&Function>> = FxHashMap::default();
    for (_, definition) in declarations.types.names().flat_map(|name| declarations.types.all(name))
    {
        if let TypeDefinition::Struct(definition) = definition {
            for method in &definition.methods {
                methods.entry(method.name.name).or_default().push(method);
            }
        }
    }
    let start = Uses { called: [entry].into_iter().collect(), ..Uses::default() };
    let (mut all, mut waiting) = (Uses::default(), vec![&start]);
    let mut seen = FxHashSet::default();
    while let Some(uses) = waiting.pop() {
        all.written.extend(&uses.written);
        all.written_members.extend(&uses.written_members);
        for &name in uses.mentioned.iter().filter(|&&name| all.mentioned.insert(name)) {
            let initializers = declarations.globals.all(name).map(|(_, global)| &*global.uses);
            waiting.extend(initializers.filter(|&uses| seen.insert(std::ptr::from_ref(uses))));
        }
        for &name in uses.called.iter().filter(|&&name| all.called.insert(name)) {
            let functions = declarations.functions.all(name).chain(declarations.methods.all(name));
            let functions = functions.map(|(_, function)| function);
            let functions = functions.chain(methods.get(&name).into_iter().flatten().copied());
            // A body that does not parse is reported if it is really called.
            let bodies = functions
                .filter(|function| !function.tokens.is_empty())
                .filter_map(|function| function.body(texts, declarations).ok());
            waiting.extend(bodies.map(|body| &body.uses));
        }
    }
    all
}

impl<'a> Lowering<'a> {
    /// Sets up the globals that `entry` may use, here, where every later branch can see them.
    pub(super) fn prepare_globals(&mut self, entry: Name) -> Result<()> {
        self.reach = reach(self.texts, self.declarations, entry);
        let table = &self.declarations.globals;
        let mut globals: Vec<_> =
            self.reach.mentioned.iter().flat_map(|&name| table.all(name)).collect();
        globals.sort_by_key(|(order, _)| *order);
        globals.into_iter().try_for_each(|(order, global)| self.global(order, global).map(drop))
    }

    pub(super) fn global(&mut self, order: Order, global: &'a Global) -> Result<Reference<'a>> {
        if let Some(reference) = self.globals.get(&order) {
            return Ok(reference.clone());
        }
        let variable = &global.variable;
        let reference = self.nested(variable.name.span, |this| {
            let mut value = this.before(order, |this| match global.is_uniform() {
                true => this.uniform(variable),
                false => this.initial_value(variable),
            })?;
            if let Some(parts) = this.received.get(&order) {
                value.parts.clone_from(parts);
            }
            let written =
                !variable.modifiers.is_const && this.reach.written.contains(&variable.name.name);
            this.bind(value, written)
        })?;
        if self.regions == 0 || reference.is_constant() {
            self.globals.insert(order, reference.clone());
        }
        Ok(reference)
    }

    /// The `varying` globals that the entry point may have written, and what they hold now.
    pub(super) fn written_varyings(&mut self) -> Result<Vec<(Order, &'a Variable, Typed<'a>)>> {
        let table = &self.declarations.globals;
        let written = self.reach.written.iter().flat_map(|&name| table.all(name));
        let mut varyings: Vec<_> =
            written.filter(|(_, global)| global.storage() == Some(Storage::Varying)).collect();
        varyings.sort_by_key(|(order, _)| *order);
        let held = |(order, global): (Order, &'a Global)| {
            let storage = self.global(order, global)?;
            Ok((order, &global.variable, self.load(&storage)?))
        };
        varyings.into_iter().map(held).collect()
    }

    pub(super) fn uniform_type(&mut self, variable: &'a Variable) -> Result<Type> {
        match variable.ty.lengths.first() {
            Some(None) => Ok(self.initial_value(variable)?.ty),
            _ => self.resolve(&variable.ty),
        }
    }

    /// Splits a uniform into what can be set by name: numbers, arrays of them, and objects.
    pub(super) fn uniform_leaves(
        &mut self,
        name: String,
        ty: &Type,
    ) -> Result<Vec<(String, Type)>> {
        self.spend(4 + name.len() / 8)?;
        let inner: Vec<_> = match ty {
            Type::Struct(layout) => (layout.members.iter())
                .map(|member| (format!("{name}.{}", self.spelling(member.name)), &member.ty))
                .collect(),
            Type::Array(element, length) if !matches!(ty.elements().0, Type::Numeric(_)) => {
                self.spend(length * name.len() / 8)?;
                (0..*length).map(|index| (format!("{name}[{index}]"), &**element)).collect()
            }
            _ => return Ok(vec![(name, ty.clone())]),
        };
        let mut leaves = Vec::new();
        for (name, ty) in inner {
            leaves.append(&mut self.uniform_leaves(name, ty)?);
        }
        Ok(leaves)
    }

    pub(super) fn uniform(&mut self, variable: &'a Variable) -> Result<Typed<'a>> {
        let ty = self.uniform_type(variable)?;
        let mut parts = Vec::new();
        for (name, leaf) in
            self.uniform_leaves(self.spelling(variable.name.name).to_owned(), &ty)?
        {
            self.spend(leaf.size() * (4 + name.len() / 8))?;
            match leaf.elements() {
                (Type::Numeric(numeric), count) => {
                    let (size, columns) = (numeric.form.size(), numeric.form.rows_and_columns().1);
                    parts.extend((0..count * size).map(|index| {
                        let (element, part) = (index / size, index % size);
                        let (element, component) =
                            (element as u32, (part / columns * 4 + part % columns) as u32);
                        let (encoding, scalar) = match numeric.scalar {
                            Scalar::Int => (Encoding::Int, Scalar::Int),
                            Scalar::Uint => (Encoding::Uint, Scalar::Uint),
                            _ => (Encoding::Float, Scalar::Float),
                        };
                        let uniform = Uniform { name: name.clone(), element, component, encoding };
                        convert_scalar(
                            self.emit(|code| code.uniform(uniform)),
                            scalar,
                            numeric.scalar,
                        )
                    }));
                }
                (Type::Object(_), _) => {
                    self.objects.push(name);
                    parts.push(self.constant(self.objects.len() as u32));
                }
                _ => {}
            }
        }
        Ok(Typed { ty, parts })
    }

    pub(super) fn uniform_float(&self, name: &str, element: usize, component: usize) -> Wire<'a> {
        let (element, component) = (element as u32, component as u32);
        self.emit(|code| code.uniform(Uniform { element, ..Uniform::float(name, component) }))
    }
}
