//! What a front end makes: scalar code with structured control flow, as one pixel runs it.
//!
//! Every value is one untyped [`Word`]. A program knows its uniforms and textures by name only,
//! so one compiled shader serves any number of recipes.

use std::collections::BTreeMap;

use super::{Op, Word};
use crate::diagnostic::Place;
use crate::picture::{Sampler, Shape};

/// The result of an [`Expression`]. A constant may be used anywhere; any other value only after
/// its [`Statement::Let`], and within the region that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) u32);

/// A mutable scalar, which lives until the end of the region that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub(super) u32);

/// Names an enclosing [`Statement::Block`] or [`Statement::Loop`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(super) u32);

/// One scalar of a named uniform. A boolean arrives as a float, as in Unity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Uniform {
    pub name: String,
    /// The index in an array, else 0.
    pub element: u32,
    /// 0 to 3 in a vector; `4 * row + column` in a matrix.
    pub component: u32,
    pub encoding: Encoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Float,
    Int,
    Uint,
}

impl Uniform {
    pub fn float(name: &str, component: u32) -> Self {
        Self { name: name.to_owned(), element: 0, component, encoding: Encoding::Float }
    }

    /// The bits that the code reads for a value. An integer is truncated, and saturates.
    pub fn word(&self, value: f64) -> Word {
        match self.encoding {
            Encoding::Float => (value as f32).into(),
            Encoding::Int => (value as i32).into(),
            Encoding::Uint => (value as u32).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    /// Up the picture, as in OpenGL.
    Y,
}

/// How a texture read picks its mip level.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// From the coordinates' derivatives.
    Automatic {
        bias: Value,
    },
    Explicit(Value),
    /// From the given derivatives of the coordinates along x and y.
    Gradient([Value; 3], [Value; 3]),
}

/// What a texture read gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A filtered colour.
    Sample,
    /// One channel of the four top-level texels that a bilinear sample would blend. They lie at
    /// (0, 1), (1, 1), (1, 0) and (0, 0).
    Gather(usize),
    /// The texel at whole coordinates, or zero outside the texture. The level is explicit.
    Load,
    /// An explicit level's width, height, and depth or layers; then the number of levels. A solid
    /// colour has no size of its own, and gives the coordinates.
    Size,
    /// The level that a sample would read; then the same, before it is limited to those that exist.
    LevelOfDetail,
}

#[derive(Clone, Debug)]
pub struct TextureRead {
    pub access: Access,
    pub texture: String,
    pub shape: Shape,
    pub sampler: SamplerChoice,
    /// Whether the source counts rows from the top. v runs up here all the same, but a point on
    /// the edge between two rows belongs to the lower one.
    pub from_top: bool,
    /// A direction for a cube; otherwise u, v and a w that only a volume heeds.
    pub coordinates: [Value; 3],
    /// In an array.
    pub layer: Value,
    /// In texels of the level that is read.
    pub offset: [Value; 3],
    pub level: Level,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SamplerChoice {
    /// The settings of the texture being read.
    Own,
    /// The settings of another texture, by its name.
    Of(String),
    Fixed(Sampler),
}

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Word),
    Input(u32),
    Uniform(Uniform),
    /// Arguments beyond the operation's arity repeat the first.
    Op(Op, [Value; 3]),
    Load(Variable),
    /// The value at an integer index, or 0 when that is out of range.
    Pick(Value, Vec<Value>),
    /// The difference between the two pixels of a 2×2 quad along an axis. In a divergent branch,
    /// the whole quad is taken to have run that branch.
    Derivative(Axis, Value),
    /// Usable only through [`Expression::Channel`].
    Read(Box<TextureRead>),
    Channel(Value, u8),
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// Evaluates the value's expression here.
    Let(Value),
    /// Starts a variable's life, at zero.
    Declare(Variable),
    Store(Variable, Value),
    /// The condition is a mask.
    If(Value, Vec<Statement>, Vec<Statement>),
    Block(Label, Vec<Statement>),
    /// Repeats until left by an [`Statement::Exit`]. The place is named if it never is.
    Loop(Label, Vec<Statement>, Option<Place>),
    /// Goes on after the labelled region: `break`, `continue` and `return` alike.
    Exit(Label),
}

/// The name of one of a program's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Output {
    /// A component of a vertex's clip position.
    Position(usize),
    Varying(usize),
    /// A fragment's red, green, blue or alpha.
    Color(usize),
    /// A mask.
    Discarded,
    /// Only if the fragment writes one.
    Depth,
}

pub type Outputs<T> = BTreeMap<Output, T>;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Indexed by [`Value`].
    pub(super) expressions: Vec<Expression>,
    pub(super) body: Vec<Statement>,
    pub(super) outputs: Outputs<Value>,
    /// The red and green that each call of a function for unpacking normals is given.
    pub(super) packed_normals: Vec<[Value; 2]>,
}

impl Program {
    pub fn expression(&self, value: Value) -> &Expression {
        &self.expressions[value.0 as usize]
    }

    /// Whether any statement discards the fragment.
    pub fn may_discard(&self) -> bool {
        fn stores(body: &[Statement], flag: Variable) -> bool {
            body.iter().any(|statement| match statement {
                Statement::Store(variable, _) => *variable == flag,
                Statement::If(_, then, otherwise) => stores(then, flag) || stores(otherwise, flag),
                Statement::Block(_, body) | Statement::Loop(_, body, _) => stores(body, flag),
                _ => false,
            })
        }
        self.outputs.get(&Output::Discarded).is_some_and(|&mask| match *self.expression(mask) {
            Expression::Load(flag) => stores(&self.body, flag),
            Expression::Constant(mask) => mask.0 != 0,
            _ => true,
        })
    }

    /// Every input that the code mentions.
    pub fn inputs(&self) -> impl Iterator<Item = u32> {
        self.expressions.iter().filter_map(|expression| match expression {
            Expression::Input(input) => Some(*input),
            _ => None,
        })
    }

    /// Every uniform that the code mentions, perhaps more than once.
    pub fn uniforms(&self) -> impl Iterator<Item = &Uniform> {
        self.expressions.iter().filter_map(|expression| match expression {
            Expression::Uniform(uniform) => Some(uniform),
            _ => None,
        })
    }

    /// Every texture that the code reads, or whose sampler it borrows, perhaps more than once.
    pub fn textures(&self) -> impl Iterator<Item = &str> {
        self.texture_reads().flat_map(|read| match &read.sampler {
            SamplerChoice::Of(owner) => [&*read.texture, owner],
            _ => [&*read.texture; 2],
        })
    }

    pub fn texture_reads(&self) -> impl Iterator<Item = &TextureRead> {
        self.expressions.iter().filter_map(|expression| match expression {
            Expression::Read(read) => Some(&**read),
            _ => None,
        })
    }
}
