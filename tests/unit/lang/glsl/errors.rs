use super::compile;
use crate::lang::Dialect;

/// A statement, the text that its message points at, and that message.
const CASES: &[(&str, &str, &str)] = &[
    ("vec3 v = vec4(1);", "vec4(1)", "cannot convert `vec4` to `vec3`"),
    ("vec2 v = 1.;", "1.", "cannot convert `float` to `vec2`"),
    ("int i = one;", "one", "cannot convert `float` to `int`"),
    ("if (one) discard;", "one", "cannot convert `float` to `bool`"),
    ("vec2(1)[one];", "one", "cannot convert `float` to `int`"),
    ("vec2(1) + vec3(1);", "vec2(1) + vec3(1)", "`+` does not take `vec2` and `vec3`"),
    ("mat2x3(1) * vec3(1);", "mat2x3(1) * vec3(1)", "`*` does not take `mat2x3` and `vec3`"),
    ("one % two;", "one % two", "`%` does not take `float` and `float`"),
    ("!bvec2(true);", "!bvec2(true)", "this operator does not take `bvec2`"),
    (
        "true ? vec2(1) : 1.;",
        "true ? vec2(1) : 1.",
        "`?:` cannot choose between `vec2` and `float`",
    ),
    ("vec3(1, 2);", "vec3(1, 2)", "`vec3` needs 3 numbers, but this has 2"),
    ("vec2(1, 2, 3);", "vec2(1, 2, 3)", "`vec2` is given too many values"),
    ("ivec2[3](ivec2(1));", "ivec2[3](ivec2(1))", "`ivec2[3]` needs 3 values, but this has 1"),
    ("pow(vec3(1), 2.);", "pow", "no `pow` takes (vec3, float)"),
    ("texture(sky, vec2(0));", "texture", "no `texture` takes (samplerCube, vec2)"),
    ("uvec2(1).z;", "z", "`uvec2` has no member `z`"),
    ("lerp(1., 2., 3.);", "lerp", "unknown function `lerp`"),
    ("float3 v;", "float3", "unknown type `float3`"),
    ("for (int i; i < 2; i++); i++;", "i", "unknown name `i`"),
];

#[test]
fn messages_use_glsls_names_and_point_at_the_cause() {
    for &(statement, text, message) in CASES {
        let body = format!("{statement} return vec4(0);");
        let error = compile(Dialect::Glsl, "uniform samplerCube sky;", &body).unwrap_err();
        let place = error.place.as_ref().unwrap();
        assert_eq!((place.text(), &*error.message, place.line_and_column().0), (text, message, 5));
    }
}
