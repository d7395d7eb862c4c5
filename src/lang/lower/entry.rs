//! Entry points, and the ports that their parameters and results stand for.

use std::cell::RefCell;

use super::Lowering;
use super::link::{
    COLOR, DEPTH, Link, Output, POSITION, Port, UNSUPPORTED, four_floats, no_number,
};
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Interpolation, Outputs, Stages, vertex_input};
use crate::lang::limits;
use crate::lang::syntax::{Declarations, Function, Identifier, Variable};
use crate::lang::token::Texts;
use crate::lang::types::{Scalar, Type};

pub fn stages(
    texts: &Texts,
    declarations: &Declarations,
    vertex: &str,
    fragment: &str,
) -> Result<Stages> {
    let (vertex_code, fragment_code) = (RefCell::default(), RefCell::default());

    let mut lowering = Lowering::new(texts, declarations, &vertex_code);
    let entry = lowering.entry_point(vertex, "vertex")?;
    let written = lowering.run_entry(entry, &mut Lowering::vertex_input)?;
    let position = written.iter().find(|(port, _)| port.is(POSITION)).ok_or_else(|| {
        let error = texts.error(entry.name.span, format!("`{vertex}` gives no position"));
        error.help("give one of its outputs the semantic `SV_POSITION`")
    })?;
    let outputs = (0..).map(ir::Output::Position).zip(four_floats(position)).collect();
    let mut link = Link { outputs, varyings: Vec::new(), written: &written };
    let globals = lowering.written_varyings()?;

    let mut lowering = Lowering::new(texts, declarations, &fragment_code);
    let entry = lowering.entry_point(fragment, "fragment")?;
    for (order, variable, value) in globals {
        let parts = link.global(&lowering, variable, &value);
        lowering.received.insert(order, texts.locate(variable.name.span, parts)?);
    }
    let discarded = lowering.code().variable();
    lowering.discarded = Some(discarded);
    let drawn =
        lowering.run_entry(entry, &mut |lowering, port| link.fragment_input(lowering, port))?;
    let color = match drawn.iter().find(|(port, _)| port.is(COLOR)) {
        Some(color) => four_floats(color),
        None => vec![lowering.constant(0.0).value; 4],
    };
    let mut outputs: Outputs<_> = (0..).map(ir::Output::Color).zip(color).collect();
    outputs.insert(ir::Output::Discarded, lowering.code().load(discarded));
    let depth = drawn.iter().find(|(port, _)| port.is(DEPTH));
    outputs.extend(depth.map(|depth| (ir::Output::Depth, four_floats(depth)[0])));

    if let Some((port, _)) = written.iter().chain(&drawn).find(|(port, _)| port.has(UNSUPPORTED)) {
        return Err(port.unsupported(texts));
    }
    let Link { outputs: vertex_outputs, varyings, .. } = link;
    Ok(Stages {
        vertex: vertex_code.take().finish(vertex_outputs),
        fragment: fragment_code.take().finish(outputs),
        varyings,
    })
}

/// What a mesh here does not have, and a single instance's number.
const ABSENT_ATTRIBUTES: &[&str] = &[
    "TEXCOORD",
    "COLOR",
    "POSITION",
    "NORMAL",
    "TANGENT",
    "BINORMAL",
    "BLENDWEIGHT",
    "BLENDWEIGHTS",
    "BLENDINDICES",
    "PSIZE",
    "SV_INSTANCEID",
];

/// What a parameter or a member passes on to all that it holds.
#[derive(Clone, Copy)]
struct Context {
    owner: Identifier,
    interpolation: Option<Interpolation>,
}

type ReadInput<'r, 'a> = dyn FnMut(&Lowering<'a>, &Port) -> Result<Vec<Wire<'a>>> + 'r;

impl<'a> Lowering<'a> {
    fn entry_point(&self, name: &str, stage: &str) -> Result<&'a Function> {
        let functions = &self.declarations.functions;
        let overloads = self.texts.find(name).into_iter().flat_map(|name| functions.all(name));
        overloads.map(|found| found.1).find(|function| !function.tokens.is_empty()).ok_or_else(
            || {
                Diagnostic::error(format!("there is no {stage} function `{name}`"))
                    .suggest(name, functions.names().map(|name| self.spelling(name)))
            },
        )
    }

    pub(super) fn inputs_from(&self, first: u32, count: usize) -> Vec<Wire<'a>> {
        (first..first + count as u32).map(|index| self.emit(|code| code.input(index))).collect()
    }

    fn vertex_input(&self, port: &Port) -> Result<Vec<Wire<'a>>> {
        let first = match (port.semantic.as_str(), port.index) {
            ("POSITION" | "SV_POSITION", 0) => vertex_input::POSITION,
            ("NORMAL", 0) => vertex_input::NORMAL,
            ("TANGENT", 0) => vertex_input::TANGENT,
            ("COLOR", 0) => vertex_input::COLOR,
            ("TEXCOORD", set @ 0..vertex_input::UV_SETS) => vertex_input::UV0 + 4 * set,
            ("SV_VERTEXID", _) => {
                return Ok(port.fill(
                    self,
                    Scalar::Uint,
                    &self.inputs_from(vertex_input::VERTEX_ID, 1),
                ));
            }
            _ if port.has(ABSENT_ATTRIBUTES) => return Ok(port.fill(self, Scalar::Float, &[])),
            ("", _) => {
                let message = format!(
                    "`{}` needs a semantic, such as `TEXCOORD0`",
                    self.spelling(port.owner.name)
                );
                return Err(self.texts.error(port.owner.span, message));
            }
            (semantic, _) => {
                return Err(port.unsupported(self.texts).suggest(semantic, ABSENT_ATTRIBUTES));
            }
        };
        Ok(port.fill(self, Scalar::Float, &self.inputs_from(first, port.length)))
    }

    fn run_entry(
        &mut self,
        function: &'a Function,
        read: &mut ReadInput<'_, 'a>,
    ) -> Result<Vec<Output<'a>>> {
        self.prepare_globals(function.name.name)?;
        let mut inputs = Vec::new();
        for (parameter, ty) in function.parameters.iter().zip(self.parameter_types(function)?) {
            let input = self.entry_input(parameter, ty, read);
            inputs.push(self.texts.locate(parameter.name.span, input)?);
        }
        let (result, outputs) = self.inline(function, None, inputs)?;
        let context = Context { owner: function.name, interpolation: None };
        let mut ports = Vec::new();
        let returned =
            self.ports(&result.ty, context, &mut self.semantic(function.semantic), &mut ports);
        self.texts.locate(function.name.span, returned)?;
        let mut parts = result.parts;
        for (parameter, output) in function.parameters.iter().zip(outputs) {
            if let Some(output) = output {
                self.variable_ports(parameter, &output.ty, None, &mut None, &mut ports)?;
                parts.extend(output.parts);
            }
        }
        let mut parts = parts.into_iter();
        Ok(ports
            .into_iter()
            .map(|port| {
                let own = parts.by_ref().take(port.length).collect();
                (port, own)
            })
            .collect())
    }

    fn entry_input(
        &mut self,
        parameter: &'a Variable,
        ty: Type,
        read: &mut ReadInput<'_, 'a>,
    ) -> Result<Typed<'a>> {
        if parameter.modifiers.is_uniform || matches!(ty, Type::Object(_)) {
            return self.uniform(parameter);
        }
        if !parameter.is_input() {
            return self.zero(&ty);
        }
        let (mut ports, mut parts) = (Vec::new(), Vec::new());
        self.variable_ports(parameter, &ty, None, &mut None, &mut ports)?;
        for port in &ports {
            parts.append(&mut read(self, port)?);
        }
        Ok(Typed { ty, parts })
    }

    fn semantic(&self, written: Option<Identifier>) -> Option<(String, u32)> {
        let text = self.spelling(written?.name);
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem.to_uppercase(), text[stem.len()..].parse::<u16>().unwrap_or(0).into()))
    }

    /// A semantic on a whole struct numbers all its members in turn.
    fn variable_ports(
        &mut self,
        variable: &Variable,
        ty: &Type,
        inherited: Option<Interpolation>,
        outer: &mut Option<(String, u32)>,
        ports: &mut Vec<Port>,
    ) -> Result<()> {
        let context = Context {
            owner: variable.name,
            interpolation: variable.modifiers.interpolation.or(inherited),
        };
        let result = match self.semantic(variable.semantic) {
            None if outer.is_some() => self.ports(ty, context, outer, ports),
            mut own => self.ports(ty, context, &mut own, ports),
        };
        self.texts.locate(variable.name.span, result)
    }

    fn ports(
        &mut self,
        ty: &Type,
        context: Context,
        next: &mut Option<(String, u32)>,
        ports: &mut Vec<Port>,
    ) -> Result<()> {
        self.spend(4)?;
        match ty {
            Type::Void => Ok(()),
            Type::Object(_) => Err(no_number()),
            Type::Struct(layout) => {
                let variables = self.structs[layout.id].members.clone();
                let mut members = variables.iter().zip(&layout.members);
                members.try_for_each(|(variable, member)| {
                    self.variable_ports(variable, &member.ty, context.interpolation, next, ports)
                })
            }
            Type::Array(element, length) => {
                next.get_or_insert_default();
                (0..*length).try_for_each(|_| self.ports(element, context, next, ports))
            }
            Type::Numeric(numeric) => {
                let (rows, length) = numeric.form.rows_and_columns();
                let (semantic, index) = next.get_or_insert_default();
                let Context { owner, interpolation } = context;
                for _ in 0..rows {
                    ports.push(Port {
                        semantic: semantic.clone(),
                        index: *index,
                        owner,
                        scalar: numeric.scalar,
                        length,
                        interpolation,
                    });
                    *index += 1;
                }
                limits::VARYINGS.check(ports.len())
            }
        }
    }
}
