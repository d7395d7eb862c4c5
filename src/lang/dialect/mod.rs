//! The shading languages, and the one table of the rules in which they differ.

mod type_names;

/// Each piece of source has one, and so has each declaration in it. Declarations of different
/// dialects see and call each other, and each body follows its own rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Unity's, from Cg to shader model 5.
    #[default]
    Hlsl,
    /// ES 1.00 to 3.00, and the desktop forms.
    Glsl,
    /// Godot 4's shading language.
    Godot,
}

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident: $row:expr;)*) => {
        impl Dialect {$(
            $(#[$doc])*
            pub(super) fn $rule(self) -> bool {
                $row[self as usize]
            }
        )*}
    };
}

const YES: bool = true;
const NO: bool = false;

rules! {
    //                          HLSL GLSL Godot
    /// Types, qualifiers, swizzles and built-in functions go by GLSL's names. Macros belong to
    /// the text of one vocabulary, so that a shader's cannot disturb the library that it includes.
    has_glsl_words:            [NO,  YES, YES];
    /// Casts, semantics, `typedef`, `cbuffer` and methods.
    has_hlsl_syntax:           [YES, NO,  NO];
    /// `float[3] a` and `float[](1.0, 2.0)`.
    has_array_types:           [NO,  YES, YES];
    /// `shader_type`, `render_mode`, `group_uniforms`, and hints on uniforms.
    has_godot_syntax:          [NO,  NO,  YES];
    /// A `//` comment goes on past a backslash even if spaces follow that.
    splices_past_spaces:       [YES, NO,  NO];
    /// `0x80000000` is a `uint` rather than a negative `int`.
    has_unsigned_big_literals: [YES, NO,  NO];
    /// A global with no qualifier is set from outside, rather than private to the shader.
    has_uniform_globals:       [YES, NO,  NO];
    /// Values are cut, spread and demoted without a cast. Otherwise only integers are promoted.
    converts_freely:           [YES, NO,  NO];
    /// Constructors drop surplus numbers and make diagonals, and braces nest as the type does.
    has_glsl_constructors:     [NO,  YES, YES];
    /// Indices pick a matrix's columns rather than its rows.
    indexes_columns:           [NO,  YES, YES];
    /// An index out of range picks the nearest element, as in WebGL, rather than none.
    clamps_indices:            [NO,  YES, YES];
    /// `*` on a matrix is the algebraic product, rather than part by part.
    multiplies_matrices:       [NO,  YES, YES];
    /// `==` gives one `bool` for values of any type, rather than one for each part.
    compares_whole_values:     [NO,  YES, YES];
    /// `&&`, `||` and `?:` evaluate only the operands that they need.
    short_circuits:            [NO,  YES, YES];
    /// A `for`'s variables outlive it.
    leaks_counters:            [YES, NO,  NO];
    /// Texture coordinates and derivatives run down the picture.
    has_y_down:                [NO,  NO,  YES];
}

impl Dialect {
    /// That of the file at `path`, when text of this dialect includes it.
    pub(super) fn of_included(self, path: &str) -> Self {
        if path.to_lowercase().ends_with(".hlsl") { Self::Hlsl } else { self }
    }
}
