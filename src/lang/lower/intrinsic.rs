//! The table of HLSL's intrinsic functions, and how each kind of row is applied.

use std::f32::consts::{LOG10_2, PI};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::call::Argument;
use super::convert::common_type;
use super::formula::*;
use super::operator::{self, scalar_binary};
use super::read::Lookup;
use super::wire::{Typed, Wire};
use super::{Lowering, geometry, glsl};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Axis;
use crate::lang::Dialect;
use crate::lang::syntax::Binary;
use crate::lang::token::Span;
use crate::lang::types::Dimension::{self, Cube, Line, Plane, Volume};
use crate::lang::types::{Form, Numeric, Scalar, Type};
use crate::math::Lane;

#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// Part by part on this many floats.
    Floats(usize, for<'a> fn(&[Wire<'a>]) -> Wire<'a>),
    /// Part by part on this many numbers of one kind: to that kind, or to the one given.
    Numbers(usize, Option<Scalar>, for<'a> fn(Scalar, &[Wire<'a>]) -> Wire<'a>),
    /// Part by part on one float, to a result and an `out` argument.
    Split(for<'a> fn(Wire<'a>) -> [Wire<'a>; 2]),
    /// Part by part on two integers, to two more. `out` arguments take the last, or both.
    Wide(for<'a> fn(Scalar, Wire<'a>, Wire<'a>) -> [Wire<'a>; 2]),
    /// On this many whole values.
    Whole(usize, for<'a> fn(Vec<Typed<'a>>) -> Result<Typed<'a>>),
    Derivative(for<'a> fn(Wire<'a>) -> Wire<'a>),
    SinCos,
    Clip,
    Texture(Dimension, Lookup),
    /// One of GLSL's texture functions.
    Sampler(glsl::Query),
    Unsupported,
}

use Intrinsic::{Derivative, Floats, Numbers, Split, Texture, Whole};

pub const BOOL: Option<Scalar> = Some(Scalar::Bool);
pub const INT: Option<Scalar> = Some(Scalar::Int);
const UINT: Option<Scalar> = Some(Scalar::Uint);
const FLOAT: Option<Scalar> = Some(Scalar::Float);

/// Names that share a row are parted by spaces.
const TABLE: &[(&str, Intrinsic)] = &[
    ("sin", Floats(1, |x| x[0].sin())),
    ("cos", Floats(1, |x| x[0].cos())),
    ("tan", Floats(1, |x| x[0].tan())),
    ("asin", Floats(1, |x| x[0].asin())),
    ("acos", Floats(1, |x| x[0].acos())),
    ("atan", Floats(1, |x| x[0].atan2(1.0))),
    ("atan2", Floats(2, |x| x[0].atan2(x[1]))),
    ("sinh", Floats(1, |x| x[0].exp().sub(x[0].neg().exp()).mul(0.5))),
    ("cosh", Floats(1, |x| x[0].exp().add(x[0].neg().exp()).mul(0.5))),
    ("tanh", Floats(1, |x| tanh(x[0]))),
    ("sincos", Intrinsic::SinCos),
    ("degrees", Floats(1, |x| x[0].mul(180.0 / PI))),
    ("radians", Floats(1, |x| x[0].mul(PI / 180.0))),
    ("exp", Floats(1, |x| x[0].exp())),
    ("exp2", Floats(1, |x| x[0].exp2())),
    ("log", Floats(1, |x| x[0].log())),
    ("log2", Floats(1, |x| x[0].log2())),
    ("log10", Floats(1, |x| x[0].log2().mul(LOG10_2))),
    ("pow", Floats(2, |x| pow(x[0], x[1]))),
    ("ldexp", Floats(2, |x| x[0].mul(x[1].exp2()))),
    ("frexp", Split(frexp)),
    ("sqrt", Floats(1, |x| x[0].sqrt())),
    ("rsqrt", Floats(1, |x| reciprocal(x[0].sqrt()))),
    ("rcp", Floats(1, |x| reciprocal(x[0]))),
    ("floor", Floats(1, |x| x[0].floor())),
    ("ceil", Floats(1, |x| x[0].ceil())),
    ("round", Floats(1, |x| x[0].round())),
    ("trunc", Floats(1, |x| x[0].trunc())),
    ("frac", Floats(1, |x| x[0].frac())),
    ("modf", Split(|x| [x.sub(x.trunc()), x.trunc()])),
    ("fmod", Floats(2, |x| scalar_binary(Binary::Remainder, Scalar::Float, x[0], x[1]))),
    ("saturate", Floats(1, |x| x[0].saturate())),
    ("lerp", Floats(3, |x| x[2].mul_add(x[1].sub(x[0]), x[0]))),
    ("step", Floats(2, |x| x[0].less_equal(x[1]).and(1.0))),
    ("smoothstep", Floats(3, |x| smoothstep(x[0], x[1], x[2]))),
    ("abs", Numbers(1, None, |kind, x| abs(kind, x[0]))),
    ("sign", Numbers(1, INT, |kind, x| sign(kind, x[0]))),
    ("min", Numbers(2, None, |kind, x| min(kind, x[0], x[1]))),
    ("max", Numbers(2, None, |kind, x| max(kind, x[0], x[1]))),
    ("clamp", Numbers(3, None, |kind, x| min(kind, max(kind, x[0], x[1]), x[2]))),
    ("mad fma", Numbers(3, None, |kind, x| mad(kind, x[0], x[1], x[2]))),
    ("isnan", Numbers(1, BOOL, |kind, x| float(kind, x[0]).not_equal(float(kind, x[0])))),
    ("isinf", Numbers(1, BOOL, |kind, x| float(kind, x[0]).abs().equal(f32::INFINITY))),
    ("isfinite", Numbers(1, BOOL, |kind, x| float(kind, x[0]).abs().less(f32::INFINITY))),
    ("asfloat", Numbers(1, FLOAT, |_, x| x[0])),
    ("asint", Numbers(1, INT, |kind, x| bits(kind, x[0]))),
    ("asuint", Numbers(1, UINT, |kind, x| bits(kind, x[0]))),
    ("f32tof16", Numbers(1, UINT, |kind, x| to_half(float(kind, x[0])))),
    ("f16tof32", Numbers(1, FLOAT, |kind, x| from_half(uint(kind, x[0])))),
    ("countbits", Numbers(1, UINT, |kind, x| uint(kind, x[0]).count_bits())),
    ("reversebits", Numbers(1, UINT, |kind, x| uint(kind, x[0]).reverse_bits())),
    ("firstbithigh", Numbers(1, INT, |kind, x| first_bit_high(kind, x[0]))),
    ("firstbitlow", Numbers(1, INT, |kind, x| first_bit_low(uint(kind, x[0])))),
    ("any", Whole(1, |x| geometry::reduce(x, Lane::or))),
    ("all", Whole(1, |x| geometry::reduce(x, Lane::and))),
    ("select", Whole(3, |x| operator::select(x[0].clone(), x[1].clone(), x[2].clone()))),
    ("dot", Whole(2, geometry::dot)),
    ("cross", Whole(2, geometry::cross)),
    ("length", Whole(1, geometry::length)),
    ("distance", Whole(2, geometry::distance)),
    ("normalize", Whole(1, geometry::normalize)),
    ("reflect", Whole(2, geometry::reflect)),
    ("refract", Whole(3, geometry::refract)),
    ("faceforward", Whole(3, geometry::face_forward)),
    ("lit", Whole(3, geometry::lit)),
    ("dst", Whole(2, geometry::distance_vector)),
    ("D3DCOLORtoUBYTE4", Whole(1, geometry::color_to_bytes)),
    ("mul", Whole(2, geometry::mul)),
    ("transpose", Whole(1, geometry::transpose)),
    ("determinant", Whole(1, geometry::determinant)),
    ("ddx ddx_fine ddx_coarse", Derivative(|x| derivative(Axis::X, x))),
    ("ddy ddy_fine ddy_coarse", Derivative(|x| derivative(Axis::Y, x))),
    ("fwidth", Derivative(|x| derivative(Axis::X, x).abs().add(derivative(Axis::Y, x).abs()))),
    ("clip", Intrinsic::Clip),
    ("tex1D", Texture(Line, Lookup::Plain)),
    ("tex1Dlod", Texture(Line, Lookup::Level)),
    ("tex1Dbias", Texture(Line, Lookup::Bias)),
    ("tex1Dgrad", Texture(Line, Lookup::Gradient)),
    ("tex1Dproj", Texture(Line, Lookup::Projected)),
    ("tex2D", Texture(Plane, Lookup::Plain)),
    ("tex2Dlod", Texture(Plane, Lookup::Level)),
    ("tex2Dbias", Texture(Plane, Lookup::Bias)),
    ("tex2Dgrad", Texture(Plane, Lookup::Gradient)),
    ("tex2Dproj", Texture(Plane, Lookup::Projected)),
    ("tex3D", Texture(Volume, Lookup::Plain)),
    ("tex3Dlod", Texture(Volume, Lookup::Level)),
    ("tex3Dbias", Texture(Volume, Lookup::Bias)),
    ("tex3Dgrad", Texture(Volume, Lookup::Gradient)),
    ("tex3Dproj", Texture(Volume, Lookup::Projected)),
    ("texCUBE", Texture(Cube, Lookup::Plain)),
    ("texCUBElod", Texture(Cube, Lookup::Level)),
    ("texCUBEbias", Texture(Cube, Lookup::Bias)),
    ("texCUBEgrad", Texture(Cube, Lookup::Gradient)),
    ("texCUBEproj", Texture(Cube, Lookup::Projected)),
    (
        "InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor InterlockedMin InterlockedMax \
         InterlockedExchange InterlockedCompareExchange InterlockedCompareStore asdouble msad4 \
         EvaluateAttributeAtCentroid EvaluateAttributeAtSample EvaluateAttributeSnapped \
         GetRenderTargetSampleCount GetRenderTargetSamplePosition",
        Intrinsic::Unsupported,
    ),
];

static BY_NAME: LazyLock<FxHashMap<&str, Intrinsic>> = LazyLock::new(|| {
    TABLE.iter().flat_map(|&(names, row)| names.split(' ').map(move |name| (name, row))).collect()
});

pub fn find(name: &str) -> Option<Intrinsic> {
    BY_NAME.get(name).copied()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().copied()
}

/// How many of an intrinsic's first arguments are only read.
pub fn intrinsic_inputs(name: &str, dialect: Dialect) -> Option<usize> {
    let found = match dialect.has_glsl_words() {
        true => glsl::overloads(name).first()?.intrinsic,
        false => find(name)?,
    };
    Some(match found {
        Split(_) | Intrinsic::SinCos => 1,
        Intrinsic::Wide(_) => 2,
        _ => usize::MAX,
    })
}

impl Intrinsic {
    fn arity(self, given: usize) -> usize {
        match self {
            Floats(count, _) | Numbers(count, ..) | Whole(count, _) => count,
            Derivative(_) | Self::Clip => 1,
            Texture(_, Lookup::Plain) if given == 4 => 4,
            Texture(_, Lookup::Gradient) => 4,
            Split(_) | Texture(..) => 2,
            Self::SinCos => 3,
            Self::Wide(_) | Self::Sampler(_) | Self::Unsupported => given,
        }
    }
}

/// Brings the values to one type, of the kind `least` or a later one.
pub fn unify<'a>(values: Vec<Typed<'a>>, least: Scalar) -> Result<(Numeric, Vec<Vec<Wire<'a>>>)> {
    let ty = common_type(values.iter().map(|value| &value.ty), least)?;
    Ok((ty, values.into_iter().map(|value| value.into_parts(ty)).collect::<Result<_>>()?))
}

fn part_by_part<'a>(
    values: Vec<Typed<'a>>,
    least: Scalar,
    result: Option<Scalar>,
    formula: impl Fn(Scalar, &[Wire<'a>]) -> Wire<'a>,
) -> Result<Typed<'a>> {
    let (ty, operands) = unify(values, least)?;
    let part = |index: usize| {
        let parts: [Wire; 4] = std::array::from_fn(|i| operands[i.min(operands.len() - 1)][index]);
        formula(ty.scalar, &parts)
    };
    Ok(Typed::new(result.unwrap_or(ty.scalar), ty.form, (0..ty.form.size()).map(part)))
}

impl<'a> Lowering<'a> {
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        intrinsic: Intrinsic,
        arguments: Vec<Argument<'a>>,
        span: Span,
    ) -> Result<Typed<'a>> {
        let (wanted, given) = (intrinsic.arity(arguments.len()), arguments.len());
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(Diagnostic::error(format!(
                "`{name}` takes {wanted} argument{plural}, not {given}"
            )));
        }
        let (values, storage): (Vec<_>, Vec<_>) =
            arguments.into_iter().map(|one| (one.value, one.storage)).unzip();
        let of_first = |formula: &dyn Fn(Wire<'a>) -> Wire<'a>| {
            part_by_part(values[..1].to_vec(), Scalar::Float, None, |_, x| formula(x[0]))
        };
        let operands: Vec<_> = match intrinsic {
            Texture(..) | Numbers(_, Some(_), _) => vec![Numeric::new(Scalar::Float, Form::Scalar)],
            _ => values.iter().filter_map(|value| value.numeric().ok()).collect(),
        };
        let mut result = match intrinsic {
            Floats(_, formula) => part_by_part(values, Scalar::Float, None, |_, x| formula(x)),
            Numbers(_, result, formula) => part_by_part(values, Scalar::Int, result, formula),
            Whole(_, formula) => formula(values),
            Derivative(_) if self.discarded.is_none() => {
                Err(Diagnostic::error(format!("`{name}` works only in a fragment function")))
            }
            Derivative(formula) => of_first(&formula),
            Split(formula) => {
                self.hand_back(&storage[1], of_first(&|x| formula(x)[1])?)?;
                of_first(&|x| formula(x)[0])
            }
            Intrinsic::Wide(formula) => {
                let half = |half: usize| {
                    let formula = |kind, x: &[Wire<'a>]| formula(kind, x[0], x[1])[half];
                    part_by_part(values[..2].to_vec(), Scalar::Int, None, formula)
                };
                self.hand_back(&storage[given - 1], half(1)?)?;
                match given {
                    3 => half(0),
                    _ => self.hand_back(&storage[2], half(0)?).map(|()| Typed::VOID),
                }
            }
            Intrinsic::SinCos => {
                self.hand_back(&storage[1], of_first(&Lane::sin)?)?;
                self.hand_back(&storage[2], of_first(&Lane::cos)?)?;
                Ok(Typed::VOID)
            }
            Intrinsic::Clip => {
                let negative = of_first(&|x| x.less(0.0))?.parts.into_iter().reduce(Lane::or);
                negative.into_iter().try_for_each(|mask| self.discard(mask))?;
                Ok(Typed::VOID)
            }
            Texture(dimension, lookup) => self.texture_function(dimension, lookup, values, span),
            Intrinsic::Sampler(query) => self.query_texture(query, values, span),
            Intrinsic::Unsupported => Err(Diagnostic::error(format!("`{name}` is not supported"))),
        }?;
        if let Type::Numeric(ty) = &mut result.ty {
            *ty = Numeric::computed(ty.scalar, ty.form, &operands);
        }
        Ok(result)
    }
}
