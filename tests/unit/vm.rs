//! One suite for every engine: each operation, then random programs, against the scalar reference.

use crate::ir::{
    self, Axis, Bindings, Bound, Builder, Graph, Invocation, Label, Output, Program, Uniform,
    Value, Variable,
};
use crate::ir::{Node, Op, Word};
use crate::math::Backend;
use crate::picture::Texture;
use crate::vm::*;

const INPUTS: u32 = 3;

pub fn engines() -> Vec<Engine> {
    let both = |backend| [false, true].map(|native| Engine { backend, native });
    Backend::available().into_iter().flat_map(both).collect()
}

/// `fixed` is known when compiling, and `moving` only when running.
struct Uniforms;

impl Bindings for Uniforms {
    fn uniform(&self, uniform: &Uniform) -> Bound<f64> {
        Bound { value: uniform_value(uniform).into(), animated: uniform.name != "fixed" }
    }

    fn texture(&self, _: &str) -> Bound<Texture> {
        Bound { value: Texture::solid([1.0; 4]), animated: false }
    }
}

fn uniform_value(uniform: &Uniform) -> f32 {
    [0.0, 1.0, 3.0, -0.75][uniform.component as usize]
}

fn finish(builder: Builder, outputs: Vec<Value>) -> Program {
    builder.finish((0..).map(Output::Varying).zip(outputs).collect())
}

/// Each lane's outputs.
fn run(
    program: &Program,
    engine: Engine,
    lanes: &[[Word; 3]],
) -> crate::diagnostic::Result<Vec<Vec<Word>>> {
    let graph = Graph::default();
    let input = &|index| graph.input(index);
    let invocation =
        Invocation { bindings: &Uniforms, input, active: graph.constant(true), samples: 1 };
    let outputs: Vec<_> = graph.inline(program, invocation)?.values().map(|term| term.id).collect();
    let kernel = graph.finish();
    let slice = kernel.slice(&outputs, &|_| false);
    let executable = Executable::new(&slice, engine);
    let arguments = executable.bind(&Uniforms);
    let (mut machine, mut results) = (Machine::new(&executable, &arguments), Vec::new());
    for block in lanes.chunks(BLOCK_LANES) {
        for (slot, &id) in machine.inputs().iter_mut().zip(&slice.inputs) {
            let Node::Input(index) = *kernel.node(id) else { unreachable!() };
            *slot = std::array::from_fn(|lane| block[lane % block.len()][index as usize]);
        }
        machine.run(block.len())?;
        let lane = |lane: usize| machine.outputs().iter().map(|output| output[lane]).collect();
        results.extend((0..block.len()).map(lane));
    }
    Ok(results)
}

fn assert_matches_reference(program: &Program, lanes: &[[Word; 3]], what: &str) {
    let expected: Vec<_> = lanes
        .iter()
        .map(|lane| Vec::from_iter(ir::evaluate(program, lane, &uniform_value).into_values()))
        .collect();
    for engine in engines() {
        let actual = run(program, engine, lanes).unwrap();
        for ((lane, expected), actual) in lanes.iter().zip(&expected).zip(&actual) {
            assert_eq!(actual, expected, "{what} on {engine:?} for {lane:x?}");
        }
    }
}

struct Random(u64);

impl Random {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as u32
    }

    fn below(&mut self, bound: usize) -> usize {
        self.word() as usize % bound
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn float(&mut self) -> Word {
        (self.below(8001) as f32 / 1000.0 - 4.0).into()
    }
}

fn edge_cases() -> Vec<Word> {
    const SIGNALLING_NAN: f32 = f32::from_bits(0x7f80_0001);
    let floats = [
        0.0,
        1.0,
        0.5,
        2.0,
        2.5,
        0.1,
        127.5,
        1e-40,
        1e7,
        2147483648.0,
        5e9,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
        SIGNALLING_NAN,
    ];
    let floats = floats.into_iter().flat_map(|float| [float, -float]).map(Word::from);
    floats.chain([1, 2, 7, 32, 33, -1, -7, i32::MAX].map(Word::from)).collect()
}

/// Whether the result is a float, whose NaNs may differ until `Bits` makes them one.
fn gives_float(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Add | Sub | Mul | Div | MulAdd | MulSub | NegMulAdd | Sqrt | Floor | Ceil | Trunc | Round
    ) || matches!(op, Lesser | Greater | Neg | Abs | Frac | Min | Max | Saturate | Pow)
        || matches!(op, Sin | Cos | Tan | Asin | Acos | Atan2 | Exp2 | Exp | Log2 | Log)
}

fn observed(builder: &mut Builder, op: Op, mut args: [Value; 3]) -> Value {
    if op == Op::Select {
        args[0] = builder.op(Op::IntLess, &args[..2]);
    }
    let result = builder.op(op, &args[..op.arity()]);
    if gives_float(op) { builder.op(Op::Bits, &[result]) } else { result }
}

#[test]
fn every_operation_matches_its_reference_on_every_engine() {
    let (edges, mut random) = (edge_cases(), Random(1));
    let mut lanes = Vec::new();
    for &a in &edges {
        lanes.extend(edges.iter().map(|&b| [a, b, random.choose(&edges)]));
    }
    lanes.extend((0..128).map(|_| [(); 3].map(|()| random.float())));
    lanes.extend((0..128).map(|_| [(); 3].map(|()| Word(random.word()))));
    for &op in Op::ALL {
        let mut builder = Builder::default();
        let inputs = [0, 1, 2].map(|index| builder.input(index));
        let output = observed(&mut builder, op, inputs);
        assert_matches_reference(&finish(builder, vec![output]), &lanes, op.name());
    }
}

#[test]
fn every_operation_keeps_its_bits_beside_a_constant() {
    let (edges, mut random) = (edge_cases(), Random(2));
    let lanes: Vec<_> = edges.iter().map(|&a| [a, a, random.choose(&edges)]).collect();
    for &op in Op::ALL.iter().filter(|op| op.arity() > 1) {
        let mut builder = Builder::default();
        let inputs = [0, 1, 2].map(|index| builder.input(index));
        let mut outputs = Vec::new();
        for (position, &edge) in
            (0..op.arity()).flat_map(|at| edges.iter().map(move |edge| (at, edge)))
        {
            // Through a variable, so that the specialiser meets the constant and not the builder.
            let (variable, constant, mut args) =
                (builder.variable(), builder.constant(edge), inputs);
            builder.store(variable, constant);
            args[position] = builder.load(variable);
            outputs.push(observed(&mut builder, op, args));
        }
        assert_matches_reference(&finish(builder, outputs), &lanes, op.name());
    }
}

/// Without this, a fault that left only the interpreter would pass every other test.
#[test]
#[cfg(all(feature = "native", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn every_back_end_but_the_portable_one_gets_native_code() {
    let graph = Graph::default();
    let outputs = [graph.input(0).id];
    let kernel = graph.finish();
    for &backend in &Backend::available()[1..] {
        let engine = Engine { backend, native: true };
        assert!(Executable::new(&kernel.slice(&outputs, &|_| false), engine).is_native());
    }
}

#[test]
fn composed_integer_operations_match_rust() {
    let mut random = Random(3);
    let mut words: Vec<_> = (0..200).map(|_| random.word() >> random.below(32)).collect();
    words.extend(edge_cases().iter().map(|word| word.0));
    for (&a, &b) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
        let apply = |op: Op| op.apply([Word(a), Word(b), Word(0)]);
        assert_eq!(apply(Op::UintDiv).0, a.checked_div(b).unwrap_or(!0), "{a} / {b}");
        assert_eq!(apply(Op::UintRem).0, a.checked_rem(b).unwrap_or(!0), "{a} % {b}");
        if b != 0 {
            assert_eq!(apply(Op::IntDiv).int(), (a as i32).wrapping_div(b as i32));
            assert_eq!(apply(Op::IntRem).int(), (a as i32).wrapping_rem(b as i32));
        }
        let bits = [Op::CountBits, Op::ReverseBits, Op::HighestBit].map(|op| apply(op).0);
        assert_eq!(bits, [a.count_ones(), a.reverse_bits(), a.checked_ilog2().unwrap_or(!0)]);
        let float = f32::from_bits(a);
        assert_eq!(
            (apply(Op::FloatToInt).int(), apply(Op::FloatToUint).0),
            (float as i32, float as u32)
        );
        assert_eq!(apply(Op::UintToFloat).float(), a as f32);
    }
}

/// Writes random programs whose variables all hold floats.
struct Author {
    random: Random,
    builder: Builder,
    variables: Vec<Variable>,
    labels: Vec<Label>,
    derivatives: bool,
}

impl Author {
    fn program(seed: u64, derivatives: bool) -> Program {
        let (builder, variables, labels) = Default::default();
        let mut this = Self { random: Random(seed), builder, variables, labels, derivatives };
        for _ in 0..2 + this.random.below(24) {
            let (variable, value) = (this.builder.variable(), this.leaf());
            this.builder.store(variable, value);
            this.variables.push(variable);
        }
        this.statements(4);
        let Self { mut builder, variables, .. } = this;
        let outputs = variables.into_iter().map(|variable| {
            let value = builder.load(variable);
            builder.op(Op::Bits, &[value])
        });
        let outputs = outputs.collect();
        finish(builder, outputs)
    }

    fn leaf(&mut self) -> Value {
        match self.random.below(if self.variables.is_empty() { 4 } else { 10 }) {
            0 => self.builder.constant(self.random.choose(&[0.0, 1.0, -1.0, 2.0, 0.3])),
            1 => {
                let (name, component) =
                    (self.random.choose(&["fixed", "moving"]), self.random.word() % 4);
                self.builder.uniform(Uniform::float(name, component))
            }
            2 | 3 => self.builder.input(self.random.word() % INPUTS),
            _ => self.builder.load(self.random.choose(&self.variables)),
        }
    }

    fn value(&mut self, depth: u32) -> Value {
        use Op::*;
        const OPS: &[Op] = &[
            Add, Add, Sub, Mul, Div, MulAdd, MulAdd, Neg, Neg, Abs, Min, Max, Frac, Floor,
            Saturate, Sin, Atan2,
        ];
        match self.random.below(16) {
            _ if depth == 0 => self.leaf(),
            0 => {
                let args = [self.condition(), self.value(depth - 1), self.value(depth - 1)];
                self.builder.op(Select, &args)
            }
            1 => {
                let (index, count) = (self.leaf(), 1 + self.random.below(12));
                let index = self.builder.op(FloatToInt, &[index]);
                let choices: Vec<_> = (0..count).map(|_| self.leaf()).collect();
                self.builder.pick(index, &choices)
            }
            2 if self.derivatives => {
                let of = self.value(depth - 1);
                self.builder.derivative(self.random.choose(&[Axis::X, Axis::Y]), of)
            }
            _ => {
                let op = self.random.choose(OPS);
                let args: Vec<_> = (0..op.arity()).map(|_| self.value(depth - 1)).collect();
                self.builder.op(op, &args)
            }
        }
    }

    fn condition(&mut self) -> Value {
        let (ops, args): (&[Op], _) = match self.random.below(8) {
            0 => (&[Op::And, Op::AndNot, Op::Or], [self.condition(), self.condition()]),
            // There are few of these, so one mask often settles another.
            kind @ 1..=2 => (&[Op::Less], [0, kind as u32].map(|at| self.builder.input(at))),
            _ => (&[Op::Less, Op::LessEqual], [self.leaf(), self.leaf()]),
        };
        let condition = self.builder.op(self.random.choose(ops), &args);
        if self.random.below(3) == 0 { self.builder.op(Op::Not, &[condition]) } else { condition }
    }

    fn statements(&mut self, depth: u32) {
        let outer = self.variables.len();
        for _ in 0..1 + self.random.below(6) {
            match self.random.below(if depth == 0 { 6 } else { 11 }) {
                0 => self.variables.push(self.builder.variable()),
                1 if !self.labels.is_empty() => {
                    let (condition, label) = (self.condition(), self.random.choose(&self.labels));
                    self.exit_if(condition, label);
                }
                6..=8 => self.branch(depth - 1),
                9 => {
                    self.labels.push(self.builder.begin_block());
                    self.statements(depth - 1);
                    self.end_labelled();
                }
                10 => self.counted_loop(depth - 1),
                _ => {
                    let depth = self.random.word() % 4;
                    let value = self.value(depth);
                    self.builder.store(self.random.choose(&self.variables), value);
                }
            }
        }
        self.variables.truncate(outer);
    }

    fn exit_if(&mut self, condition: Value, label: Label) {
        self.builder.begin_if(condition);
        self.builder.exit(label);
        self.builder.end();
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.condition();
        self.builder.begin_if(condition);
        self.statements(depth);
        if !self.labels.is_empty() && self.random.below(3) == 0 {
            self.builder.exit(self.random.choose(&self.labels));
        }
        if self.random.below(2) == 0 {
            self.builder.begin_else();
            self.statements(depth);
        }
        self.builder.end();
    }

    fn counted_loop(&mut self, depth: u32) {
        let (counter, bound) = (self.builder.variable(), self.leaf());
        let [one, most] = [1.0, 4.0].map(|constant| self.builder.constant(constant));
        let bound = self.builder.op(Op::Min, &[bound, most]);
        let label = self.builder.begin_loop(None);
        self.labels.push(label);
        let count = self.builder.load(counter);
        let done = self.builder.op(Op::Less, &[bound, count]);
        self.exit_if(done, label);
        let next = self.builder.op(Op::Add, &[count, one]);
        self.builder.store(counter, next);
        self.statements(depth);
        self.end_labelled();
    }

    fn end_labelled(&mut self) {
        self.labels.pop();
        self.builder.end();
    }
}

/// Chunks differ more than lanes within one, so that whole chunks skip guards and leave loops.
fn coherent_lanes(seed: u64) -> Vec<[Word; 3]> {
    let mut random = Random(seed);
    let mut lanes = Vec::new();
    for spread in [0.0, 0.01, 0.2, 1.0, 0.0] {
        let centre = [(); 3].map(|()| random.float().float());
        lanes.extend(
            (0..CHUNK_LANES)
                .map(|_| centre.map(|at| Word::from(at + spread * random.float().float()))),
        );
    }
    lanes
}

#[test]
fn random_programs_give_the_same_bits_optimised_or_not() {
    for seed in 0..200 {
        assert_matches_reference(
            &Author::program(seed, false),
            &coherent_lanes(seed),
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn a_quad_does_not_see_which_others_share_its_block() {
    for seed in 0..200 {
        let (program, lanes) = (Author::program(seed, true), coherent_lanes(seed));
        let together = run(&program, Engine::default(), &lanes).unwrap();
        let quads = lanes.len() / 4;
        let source = |lane: usize| lane / 4 * 9 % quads * 4 + lane % 4;
        let dealt: Vec<_> = (0..lanes.len()).map(|lane| lanes[source(lane)]).collect();
        let apart =
            run(&program, Engine { native: seed % 4 != 0, ..Engine::default() }, &dealt).unwrap();
        for (lane, outputs) in apart.iter().enumerate() {
            assert_eq!(outputs, &together[source(lane)], "seed {seed}");
        }
    }
}

#[test]
fn an_endless_loop_names_its_own_line_and_not_an_inner_one() {
    let source = crate::diagnostic::Source::new("a.shader", "outer\ninner\n");
    let mut builder = Builder::default();
    let (input, one, total) = (builder.input(0), builder.constant(1.0), builder.variable());
    let outer = builder.begin_loop(Some(source.place(0..5)));
    let inner = builder.begin_loop(Some(source.place(6..11)));
    let sum = builder.load(total);
    let sum = builder.op(Op::Add, &[sum, one]);
    let sum = (0..40).fold(sum, |sum, _| builder.op(Op::Sqrt, &[sum]));
    builder.store(total, sum);
    for (label, args) in [(inner, [input, one]), (outer, [one, input])] {
        let leaves = builder.op(Op::Less, &args);
        builder.begin_if(leaves);
        builder.exit(label);
        builder.end();
        builder.end();
    }
    let output = builder.load(total);
    let error =
        run(&finish(builder, vec![output]), Engine::default(), &[[Word(0); 3]]).unwrap_err();
    assert_eq!(error.place.unwrap().text(), "outer");
}
