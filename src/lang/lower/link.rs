//! What enters and leaves a stage, and how the vertex stage feeds the fragment stage.

use super::Lowering;
use super::convert::convert_scalar;
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Interpolation, Outputs, Value, fragment_input};
use crate::lang::limits;
use crate::lang::syntax::{Identifier, Variable};
use crate::lang::token::Texts;
use crate::lang::types::Scalar;
use crate::math::Lane;

pub const POSITION: &[&str] = &["SV_POSITION", "POSITION", "VPOS", "WPOS"];
/// A returned value with no semantic is the colour too.
pub const COLOR: &[&str] = &["SV_TARGET", "COLOR", ""];
pub const DEPTH: &[&str] = &["SV_DEPTH", "DEPTH", "SV_DEPTHGREATEREQUAL", "SV_DEPTHLESSEQUAL"];
pub const UNSUPPORTED: &[&str] = &[
    "SV_CLIPDISTANCE",
    "SV_CULLDISTANCE",
    "SV_COVERAGE",
    "SV_PRIMITIVEID",
    "SV_STENCILREF",
    "SV_BARYCENTRICS",
];

/// One vector that enters or leaves a stage.
pub struct Port {
    /// In upper case, without its index. Empty if there is none.
    pub semantic: String,
    pub index: u32,
    /// The parameter or member that it belongs to.
    pub owner: Identifier,
    pub scalar: Scalar,
    pub length: usize,
    pub interpolation: Option<Interpolation>,
}

pub type Output<'a> = (Port, Vec<Wire<'a>>);

impl Port {
    pub fn has(&self, semantics: &[&str]) -> bool {
        semantics.contains(&self.semantic.as_str())
    }

    pub fn is(&self, semantics: &[&str]) -> bool {
        self.has(semantics) && self.index == 0
    }

    pub fn unsupported(&self, texts: &Texts) -> Diagnostic {
        texts.error(
            self.owner.span,
            format!("the semantic `{}` is not supported here", self.semantic),
        )
    }

    /// The port's parts from a source's, filled out as a GPU does: with 0, 0, 0, 1.
    pub fn fill<'a>(
        &self,
        lowering: &Lowering<'a>,
        kind: Scalar,
        source: &[Wire<'a>],
    ) -> Vec<Wire<'a>> {
        let part = |index: usize| match source.get(index) {
            Some(&wire) => convert_scalar(wire, kind, self.scalar),
            None => convert_scalar(lowering.constant(index == 3), Scalar::Bool, self.scalar),
        };
        (0..self.length).map(part).collect()
    }
}

pub fn four_floats((port, parts): &Output) -> Vec<Value> {
    let part = |index: usize| match parts.get(index) {
        Some(&wire) => convert_scalar(wire, port.scalar, Scalar::Float),
        None => parts[0].float(if index == 3 { 1.0 } else { 0.0 }),
    };
    (0..4).map(|index| part(index).value).collect()
}

/// Makes a varying of each vertex output that the fragment function asks for.
pub struct Link<'w, 'a> {
    pub written: &'w [Output<'a>],
    pub outputs: Outputs<Value>,
    pub varyings: Vec<Interpolation>,
}

impl Link<'_, '_> {
    pub fn fragment_input<'f>(
        &mut self,
        lowering: &Lowering<'f>,
        port: &Port,
    ) -> Result<Vec<Wire<'f>>> {
        let front = || lowering.inputs_from(fragment_input::FRONT_FACE, 1)[0];
        let (kind, source) = match port.semantic.as_str() {
            _ if port.is(POSITION) => {
                (Scalar::Float, lowering.inputs_from(fragment_input::POSITION, 4))
            }
            "VFACE" | "FACE" if port.scalar != Scalar::Bool => {
                (Scalar::Float, vec![front().select(1.0, -1.0)])
            }
            "VFACE" | "FACE" | "SV_ISFRONTFACE" => (Scalar::Bool, vec![front()]),
            _ if port.has(UNSUPPORTED) => return Err(port.unsupported(lowering.texts)),
            _ => return self.varying(lowering, port),
        };
        Ok(port.fill(lowering, kind, &source))
    }

    /// Names settle what semantics leave open: Cg let members share a semantic, or have none.
    fn varying<'f>(&mut self, lowering: &Lowering<'f>, port: &Port) -> Result<Vec<Wire<'f>>> {
        let mut alike = (self.written.iter())
            .filter(|(other, _)| (&other.semantic, other.index) == (&port.semantic, port.index));
        let namesake = alike.clone().find(|(other, _)| other.owner.name == port.owner.name);
        let Some((source, parts)) =
            namesake.or_else(|| alike.next().filter(|_| !port.semantic.is_empty()))
        else {
            return Ok(vec![lowering.constant(0); port.length]);
        };
        let parts = &parts[..parts.len().min(port.length)];
        let inputs =
            parts.iter().map(|part| self.pass(lowering, *part, source.scalar, port.interpolation));
        Ok(port.fill(lowering, source.scalar, &inputs.collect::<Result<Vec<_>>>()?))
    }

    /// A global that is declared `varying`.
    pub fn global<'f>(
        &mut self,
        lowering: &Lowering<'f>,
        variable: &Variable,
        value: &Typed,
    ) -> Result<Vec<Wire<'f>>> {
        let pass = |(&part, scalar): (&Wire, Option<Scalar>)| {
            self.pass(
                lowering,
                part,
                scalar.ok_or_else(no_number)?,
                variable.modifiers.interpolation,
            )
        };
        value.parts.iter().zip(value.ty.parts()).map(pass).collect()
    }

    /// Hands one number from the vertex stage to the fragment stage.
    fn pass<'f>(
        &mut self,
        lowering: &Lowering<'f>,
        part: Wire,
        scalar: Scalar,
        interpolation: Option<Interpolation>,
    ) -> Result<Wire<'f>> {
        let index = self.varyings.len();
        limits::VARYINGS.check(index + 1)?;
        self.outputs.insert(ir::Output::Varying(index), part.value);
        self.varyings.push(match scalar {
            Scalar::Float => interpolation.unwrap_or(Interpolation::Perspective),
            _ => Interpolation::Flat,
        });
        Ok(lowering.emit(|code| code.input(fragment_input::FIRST_VARYING + index as u32)))
    }
}

pub fn no_number() -> Diagnostic {
    Diagnostic::error("a texture or sampler cannot pass between stages")
}
