//! Writes a [`Program`], statement by statement.

use rustc_hash::FxHashMap;

use super::{
    Axis, Expression, Label, Op, Outputs, Program, Statement, TextureRead, Uniform, Value,
    Variable, Word,
};
use crate::diagnostic::Place;

/// Folds operations on constants, so that a front end can ask for array sizes and case labels.
/// All other optimisation waits until the uniforms are known.
#[derive(Default)]
pub struct Builder {
    expressions: Vec<Expression>,
    constants: FxHashMap<Word, Value>,
    statements: Vec<Statement>,
    open: Vec<OpenRegion>,
    live_variables: u32,
    packed_normals: Vec<[Value; 2]>,
}

struct OpenRegion {
    kind: RegionKind,
    outer_statements: Vec<Statement>,
    outer_variables: u32,
}

enum RegionKind {
    Then(Value),
    Else(Value, Vec<Statement>),
    Block,
    Loop(Option<Place>),
}

impl Builder {
    /// Goes on at the end of a finished program, and gives that program's outputs.
    pub fn resume(program: Program) -> (Self, Outputs<Value>) {
        let Program { expressions, body, outputs, packed_normals } = program;
        let declared = body.iter().filter(|statement| matches!(statement, Statement::Declare(_)));
        let live_variables = declared.count() as u32;
        let statements = body;
        (
            Self { expressions, statements, live_variables, packed_normals, ..Self::default() },
            outputs,
        )
    }

    pub fn constant(&mut self, word: impl Into<Word>) -> Value {
        let word = word.into();
        *self.constants.entry(word).or_insert_with(|| {
            self.expressions.push(Expression::Constant(word));
            Value(self.expressions.len() as u32 - 1)
        })
    }

    pub fn as_constant(&self, value: Value) -> Option<Word> {
        match self.expression(value) {
            Expression::Constant(word) => Some(*word),
            _ => None,
        }
    }

    pub fn expression(&self, value: Value) -> &Expression {
        &self.expressions[value.0 as usize]
    }

    /// How many values exist so far, for limits on inlining.
    pub fn size(&self) -> usize {
        self.expressions.len()
    }

    pub fn input(&mut self, index: u32) -> Value {
        self.evaluate(Expression::Input(index))
    }

    pub fn uniform(&mut self, uniform: Uniform) -> Value {
        self.evaluate(Expression::Uniform(uniform))
    }

    pub fn op(&mut self, op: Op, args: &[Value]) -> Value {
        assert_eq!(args.len(), op.arity(), "arguments of {op:?}");
        let mut args: [Value; 3] = std::array::from_fn(|i| *args.get(i).unwrap_or(&args[0]));
        match args.map(|arg| self.as_constant(arg)) {
            [Some(a), Some(b), Some(c)] => return self.constant(op.apply([a, b, c])),
            // Lowering may drop a zero that the source spells out. A later pass may not: -0 + 0 is 0.
            [_, Some(Word(0)), _] if op == Op::Add => return args[0],
            [Some(Word(0)), _, _] if op == Op::Add => return args[1],
            [_, _, Some(Word(0))] if op == Op::MulAdd => return self.op(Op::Mul, &args[..2]),
            // With the constant second, `max(0, x)` is one instruction.
            [Some(_), None, _] if matches!(op, Op::Min | Op::Max) => {
                args = [args[1], args[0], args[1]]
            }
            _ => {}
        }
        self.evaluate(Expression::Op(op, args))
    }

    pub fn pick(&mut self, index: Value, choices: &[Value]) -> Value {
        match self.as_constant(index) {
            Some(Word(at)) => choices.get(at as usize).copied().unwrap_or_else(|| self.constant(0)),
            None => self.evaluate(Expression::Pick(index, choices.to_vec())),
        }
    }

    pub fn derivative(&mut self, axis: Axis, value: Value) -> Value {
        self.evaluate(Expression::Derivative(axis, value))
    }

    /// Red, green, blue and alpha. Channels that go unused are never fetched.
    pub fn read(&mut self, read: TextureRead) -> [Value; 4] {
        let texel = self.evaluate(Expression::Read(Box::new(read)));
        [0, 1, 2, 3].map(|channel| self.evaluate(Expression::Channel(texel, channel)))
    }

    /// Notes that the code takes these for the red and green of a normal map.
    pub fn note_packed_normal(&mut self, red_and_green: [Value; 2]) {
        self.packed_normals.push(red_and_green);
    }

    pub fn variable(&mut self) -> Variable {
        let variable = Variable(self.live_variables);
        self.live_variables += 1;
        self.statements.push(Statement::Declare(variable));
        variable
    }

    pub fn load(&mut self, variable: Variable) -> Value {
        self.evaluate(Expression::Load(variable))
    }

    pub fn store(&mut self, variable: Variable, value: Value) {
        self.statements.push(Statement::Store(variable, value));
    }

    pub fn begin_if(&mut self, condition: Value) {
        self.begin(RegionKind::Then(condition));
    }

    pub fn begin_else(&mut self) {
        let (RegionKind::Then(condition), then) = self.close() else {
            panic!("`begin_else` follows `begin_if`");
        };
        self.begin(RegionKind::Else(condition, then));
    }

    pub fn begin_block(&mut self) -> Label {
        self.begin(RegionKind::Block)
    }

    pub fn begin_loop(&mut self, place: Option<Place>) -> Label {
        self.begin(RegionKind::Loop(place))
    }

    pub fn exit(&mut self, label: Label) {
        self.statements.push(Statement::Exit(label));
    }

    /// Closes the innermost region.
    pub fn end(&mut self) {
        let (kind, body) = self.close();
        let label = Label(self.open.len() as u32);
        self.statements.push(match kind {
            RegionKind::Then(condition) => Statement::If(condition, body, Vec::new()),
            RegionKind::Else(condition, then) => Statement::If(condition, then, body),
            RegionKind::Block => Statement::Block(label, body),
            RegionKind::Loop(place) => Statement::Loop(label, body, place),
        });
    }

    /// Closes an `if` after its `else`. For each pair of values, gives that of the arm that ran.
    /// `first_value` is what [`Self::size`] was as the `if` began.
    pub fn end_with_results(
        &mut self,
        pairs: Vec<(Value, Value)>,
        first_value: usize,
    ) -> Vec<Value> {
        let (RegionKind::Else(condition, mut then), mut otherwise) = self.close() else {
            panic!("`end_with_results` follows `begin_else`");
        };
        // The results need variables that outlive the arms, so the arms' own make room.
        let (first, count) = (self.live_variables, pairs.len() as u32);
        let renumber =
            |variable: &mut Variable| variable.0 += count * u32::from(variable.0 >= first);
        for expression in &mut self.expressions[first_value..] {
            if let Expression::Load(variable) = expression {
                renumber(variable);
            }
        }
        for arm in [&mut then, &mut otherwise] {
            for_each_variable(arm, &renumber);
        }
        let results: Vec<_> = pairs.iter().map(|_| self.variable()).collect();
        for (&result, (a, b)) in results.iter().zip(pairs) {
            then.push(Statement::Store(result, a));
            otherwise.push(Statement::Store(result, b));
        }
        self.statements.push(Statement::If(condition, then, otherwise));
        results.into_iter().map(|result| self.load(result)).collect()
    }

    pub fn finish(self, outputs: Outputs<Value>) -> Program {
        assert!(self.open.is_empty(), "a region is still open");
        let Self { expressions, statements: body, packed_normals, .. } = self;
        let program = Program { expressions, body, outputs, packed_normals };
        debug_assert_eq!(program.validate(), Ok(()));
        program
    }

    fn evaluate(&mut self, expression: Expression) -> Value {
        let value = Value(self.expressions.len() as u32);
        self.expressions.push(expression);
        self.statements.push(Statement::Let(value));
        value
    }

    /// A region's label is its depth.
    fn begin(&mut self, kind: RegionKind) -> Label {
        let outer_statements = std::mem::take(&mut self.statements);
        self.open.push(OpenRegion { kind, outer_statements, outer_variables: self.live_variables });
        Label(self.open.len() as u32 - 1)
    }

    fn close(&mut self) -> (RegionKind, Vec<Statement>) {
        let region = self.open.pop().expect("a region is open");
        self.live_variables = region.outer_variables;
        (region.kind, std::mem::replace(&mut self.statements, region.outer_statements))
    }
}

fn for_each_variable(statements: &mut [Statement], change: &impl Fn(&mut Variable)) {
    for statement in statements {
        match statement {
            Statement::Declare(variable) | Statement::Store(variable, _) => change(variable),
            Statement::If(_, then, otherwise) => {
                for_each_variable(then, change);
                for_each_variable(otherwise, change);
            }
            Statement::Block(_, body) | Statement::Loop(_, body, _) => {
                for_each_variable(body, change)
            }
            Statement::Let(_) | Statement::Exit(_) => {}
        }
    }
}
