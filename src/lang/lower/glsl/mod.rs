//! GLSL's built-in functions. Most are HLSL's intrinsics, for stricter arguments.

mod bits;
mod signature;
mod texture;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Lowering;
use super::call::Argument;
use super::convert::convert_scalar;
use super::formula::{asinh, from_half, mix, sign, to_half};
use super::geometry;
use super::intrinsic::{self, BOOL, INT, Intrinsic};
use super::operator::{self, scalar_binary};
use super::read::Lookup;
use super::wire::Typed;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::{Binary, Identifier, Unary};
use crate::lang::types::Scalar;
use crate::math::Lane;
use Intrinsic::{Floats, Numbers, Sampler, Whole, Wide};
pub use texture::Query;
use texture::Query::{Projected, Sample};

/// Names, and their [signatures](signature), of the functions that HLSL calls the same.
const SHARED: &[(&str, &str)] = &[
    ("sin cos tan asin acos atan sinh cosh tanh degrees radians exp exp2 log log2 sqrt", "F"),
    ("floor ceil round trunc isnan isinf length normalize fwidth", "F"),
    ("pow modf distance dot reflect", "FF"),
    ("ldexp frexp", "FI"),
    ("fma faceforward", "FFF"),
    ("abs", "N"),
    ("min max", "NN Nn"),
    ("clamp", "NNN Nnn"),
    ("step", "FF fF"),
    ("smoothstep", "FFF ffF"),
    ("refract", "FFf"),
    ("cross", "33"),
    ("any all", "B"),
    ("transpose", "M"),
    ("determinant", "S"),
];

/// With HLSL's name.
const RENAMED: &[(&str, &str, &str)] = &[
    ("atan", "FF", "atan2"),
    ("inversesqrt", "F", "rsqrt"),
    ("fract", "F", "frac"),
    ("roundEven", "F", "round"),
    ("floatBitsToInt", "F", "asint"),
    ("floatBitsToUint", "F", "asuint"),
    ("intBitsToFloat uintBitsToFloat", "I", "asfloat"),
    ("findMSB", "I", "firstbithigh"),
    ("findLSB", "I", "firstbitlow"),
    ("dFdx dFdxFine dFdxCoarse", "F", "ddx"),
    ("dFdy dFdyFine dFdyCoarse", "F", "ddy"),
    ("fwidthFine fwidthCoarse", "F", "fwidth"),
];

#[rustfmt::skip]
const OWN: &[(&str, &str, Intrinsic)] = &[
    ("asinh", "F", Floats(1, |x| asinh(x[0]))),
    ("acosh", "F", Floats(1, |x| x[0].add(x[0].mul_sub(x[0], 1.0).sqrt()).log())),
    ("atanh", "F", Floats(1, |x| x[0].add(1.0).div(x[0].float(1.0).sub(x[0])).log().mul(0.5))),
    // Fused, a quotient that rounds up to a whole number would leave the wrong sign.
    ("mod", "FF Ff", Floats(2, |x| x[0].sub(x[0].div(x[1]).floor().mul(x[1])))),
    ("mix", "FFF FFf", Floats(3, |x| mix(x[0], x[1], x[2]))),
    ("mix", "AAB", Whole(3, |x| operator::select(x[2].clone(), x[1].clone(), x[0].clone()))),
    ("sign", "N", Numbers(1, None, |kind, x| convert_scalar(sign(kind, x[0]), Scalar::Int, kind))),
    ("lessThan", "NN", Numbers(2, BOOL, |kind, x| scalar_binary(Binary::Less, kind, x[0], x[1]))),
    ("lessThanEqual", "NN", Numbers(2, BOOL, |kind, x| scalar_binary(Binary::LessEqual, kind, x[0], x[1]))),
    ("greaterThan", "NN", Numbers(2, BOOL, |kind, x| scalar_binary(Binary::Greater, kind, x[0], x[1]))),
    ("greaterThanEqual", "NN", Numbers(2, BOOL, |kind, x| scalar_binary(Binary::GreaterEqual, kind, x[0], x[1]))),
    ("equal", "AA", Numbers(2, BOOL, |kind, x| scalar_binary(Binary::Equal, kind, x[0], x[1]))),
    ("notEqual", "AA", Numbers(2, BOOL, |kind, x| scalar_binary(Binary::NotEqual, kind, x[0], x[1]))),
    ("not", "B", Whole(1, |mut x| operator::unary(Unary::Not, x.remove(0)))),
    ("matrixCompMult", "MM", Floats(2, |x| x[0].mul(x[1]))),
    ("outerProduct", "VV", Whole(2, geometry::outer_product)),
    ("inverse", "S", Whole(1, geometry::inverse)),
    ("bitCount", "I", Numbers(1, INT, |_, x| x[0].count_bits())),
    ("bitfieldReverse", "I", Numbers(1, None, |_, x| x[0].reverse_bits())),
    ("bitfieldExtract", "Iii", Numbers(3, None, |kind, x| bits::extract(kind, x[0], x[1], x[2]))),
    ("bitfieldInsert", "IIii", Numbers(4, None, |_, x| bits::insert(x[0], x[1], x[2], x[3]))),
    ("uaddCarry", "III", Wide(|_, a, b| [a.int_add(b), a.int_add(b).uint_less(a).and(1)])),
    ("usubBorrow", "III", Wide(|_, a, b| [a.int_sub(b), a.uint_less(b).and(1)])),
    ("umulExtended imulExtended", "IIII", Wide(bits::wide_product)),
    ("packUnorm2x16", "2", Whole(1, |x| Ok(bits::pack(&x[0], bits::to_unorm)))),
    ("packUnorm4x8", "4", Whole(1, |x| Ok(bits::pack(&x[0], bits::to_unorm)))),
    ("packSnorm2x16", "2", Whole(1, |x| Ok(bits::pack(&x[0], bits::to_snorm)))),
    ("packSnorm4x8", "4", Whole(1, |x| Ok(bits::pack(&x[0], bits::to_snorm)))),
    ("packHalf2x16", "2", Whole(1, |x| Ok(bits::pack(&x[0], |x, _| to_half(x))))),
    ("unpackUnorm2x16", "i", Whole(1, |x| Ok(bits::unpack(&x[0], 2, bits::from_unorm)))),
    ("unpackUnorm4x8", "i", Whole(1, |x| Ok(bits::unpack(&x[0], 4, bits::from_unorm)))),
    ("unpackSnorm2x16", "i", Whole(1, |x| Ok(bits::unpack(&x[0], 2, bits::from_snorm)))),
    ("unpackSnorm4x8", "i", Whole(1, |x| Ok(bits::unpack(&x[0], 4, bits::from_snorm)))),
    ("unpackHalf2x16", "i", Whole(1, |x| Ok(bits::unpack(&x[0], 2, |x, _| from_half(x))))),
    ("texture texture1D texture2D texture3D textureCube", "TP TPf", Sampler(Sample(Lookup::Plain))),
    ("textureOffset", "TPO TPOf", Sampler(Sample(Lookup::Plain))),
    ("textureLod texture2DLod texture3DLod textureCubeLod", "TPf", Sampler(Sample(Lookup::Level))),
    ("texture2DLodEXT textureCubeLodEXT", "TPf", Sampler(Sample(Lookup::Level))),
    ("textureLodOffset", "TPfO", Sampler(Sample(Lookup::Level))),
    ("textureGrad texture2DGradEXT textureCubeGradEXT", "TPDD", Sampler(Sample(Lookup::Gradient))),
    ("textureGradOffset", "TPDDO", Sampler(Sample(Lookup::Gradient))),
    ("textureProj texture2DProj texture3DProj", "TQ TQf", Sampler(Projected(Lookup::Plain))),
    ("textureProjOffset", "TQO TQOf", Sampler(Projected(Lookup::Plain))),
    ("textureProjLod texture2DProjLod texture2DProjLodEXT", "TQf", Sampler(Projected(Lookup::Level))),
    ("textureProjLodOffset", "TQfO", Sampler(Projected(Lookup::Level))),
    ("textureProjGrad texture2DProjGradEXT", "TQDD", Sampler(Projected(Lookup::Gradient))),
    ("textureProjGradOffset", "TQDDO", Sampler(Projected(Lookup::Gradient))),
    ("texelFetch", "TCi", Sampler(Query::Texel)),
    ("texelFetchOffset", "TCiO", Sampler(Query::Texel)),
    ("textureGather", "TP TPi", Sampler(Query::Gather)),
    ("textureGatherOffset", "TPO TPOi", Sampler(Query::Gather)),
    ("textureSize", "Ti", Sampler(Query::Size)),
    ("textureQueryLevels", "T", Sampler(Query::Levels)),
    ("textureQueryLod", "TD", Sampler(Query::LevelOfDetail)),
];

/// One signature of a function, and what it does.
#[derive(Clone, Copy)]
pub struct Overload {
    signature: &'static str,
    pub intrinsic: Intrinsic,
}

static BY_NAME: LazyLock<FxHashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let hlsl = |name| intrinsic::find(name).expect("HLSL has this intrinsic");
    let shared = SHARED.iter().flat_map(|&(names, signatures)| {
        names.split(' ').map(move |name| (name, signatures, hlsl(name)))
    });
    let renamed =
        RENAMED.iter().map(|&(names, signatures, other)| (names, signatures, hlsl(other)));
    let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (names, signatures, intrinsic) in shared.chain(renamed).chain(OWN.iter().copied()) {
        for name in names.split(' ') {
            let overloads =
                signatures.split(' ').map(|signature| Overload { signature, intrinsic });
            table.entry(name).or_default().extend(overloads);
        }
    }
    table
});

pub fn overloads(name: &str) -> &'static [Overload] {
    BY_NAME.get(name).map_or(&[], Vec::as_slice)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().copied()
}

pub fn find(name: &str, arguments: &[Argument]) -> Option<Overload> {
    overloads(name).iter().copied().find(|one| signature::accepts(one.signature, arguments))
}

impl<'a> Lowering<'a> {
    pub(super) fn glsl_function(
        &mut self,
        name: Identifier,
        mut arguments: Vec<Argument<'a>>,
    ) -> Result<Typed<'a>> {
        let text = self.spelling(name.name);
        let overload = find(text, &arguments).ok_or_else(|| self.no_built_in(name, &arguments))?;
        signature::promote(overload.signature, &mut arguments)?;
        let result = self.intrinsic(text, overload.intrinsic, arguments, name.span)?;
        match self.frame.dialect.has_y_down() && text.starts_with("dFdy") {
            true => operator::unary(Unary::Minus, result),
            false => Ok(result),
        }
    }

    fn no_built_in(&mut self, name: Identifier, arguments: &[Argument]) -> Diagnostic {
        let text = self.spelling(name.name);
        overloads(text).iter().fold(self.no_overload(name, &[], arguments), |error, overload| {
            error.help(format!("there is `{text}({})`", signature::spell(overload.signature)))
        })
    }
}
