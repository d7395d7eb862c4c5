//! Runs a [`Program`] on symbols, which leaves the [`Graph`] of what depends on the pixel or the
//! frame.
//!
//! Both sides of an undecided branch are followed, each as a [`Path`], and if-converted: variables
//! that differ where paths meet become selects. So a store needs no mask, and a loop counter stays a constant
//! however the pixels diverge around it.

mod loops;

use rustc_hash::{FxHashMap, FxHashSet};

use self::loops::Round;
use super::sampling::{self, Footprint, Location};
use super::{
    Axis, Expression, Graph, Label, Level, Node, Op, Outputs, Program, SamplerChoice, Statement,
    Term, TextureRead, Uniform, Value, Word,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::math::Lane;
use crate::picture::Texture;

/// The most work that inlining one program may take: statements run and variables copied.
const MAX_EFFORT: usize = 1 << 26;

/// What one draw gives a program.
pub trait Bindings {
    fn uniform(&self, uniform: &Uniform) -> Bound<f64>;
    fn texture(&self, name: &str) -> Bound<Texture>;

    /// Whether the picture is to land elsewhere than it would, as `raster::PLACEMENT` says.
    fn is_placed(&self) -> bool {
        false
    }

    /// A vertex input that is the same for every vertex of every frame.
    fn constant_input(&self, _index: u32) -> Option<f32> {
        None
    }
}

/// What is not `animated` is the same in every frame, and so may be compiled in.
#[derive(Clone, Copy)]
pub struct Bound<T> {
    pub value: T,
    pub animated: bool,
}

/// The surroundings in which a program is inlined.
pub struct Invocation<'a, 'g> {
    pub bindings: &'a dyn Bindings,
    pub input: &'a dyn Fn(u32) -> Term<'g>,
    /// The lanes whose results matter, in whole quads. No other lane keeps a loop running.
    pub active: Term<'g>,
    /// How many lanes span a pixel's width. Zero where lanes have no neighbours.
    pub samples: u32,
}

impl Graph {
    /// Folded unless it is animated.
    pub fn uniform(&self, uniform: &Uniform, bindings: &dyn Bindings) -> Term<'_> {
        match bindings.uniform(uniform) {
            Bound { value, animated: false } => self.constant(uniform.word(value)),
            Bound { animated: true, .. } => self.animated(uniform),
        }
    }

    /// A vertex input, folded if it is constant.
    pub fn vertex_input(&self, index: u32, bindings: &dyn Bindings) -> Term<'_> {
        bindings.constant_input(index).map_or_else(|| self.input(index), |it| self.constant(it))
    }

    /// Adds the work of `program`, and gives its outputs.
    pub fn inline<'g>(
        &'g self,
        program: &Program,
        invocation: Invocation<'_, 'g>,
    ) -> Result<Outputs<Term<'g>>> {
        let everywhere = self.constant(true);
        let mut specializer = Specializer {
            graph: self,
            program,
            invocation,
            values: vec![everywhere; program.expressions.len()],
            texels: FxHashMap::default(),
            exits: Vec::new(),
            kept_loops: FxHashSet::default(),
            effort: 0,
        };
        specializer.run(
            &program.body,
            Path { mask: everywhere, variables: Vec::new() },
            everywhere,
        )?;
        Ok(program.outputs.iter().map(|(&name, &value)| (name, specializer.get(value))).collect())
    }
}

/// The lanes that reach a statement, and what their variables hold.
#[derive(Clone)]
struct Path<'g> {
    mask: Term<'g>,
    variables: Vec<Term<'g>>,
}

impl<'g> Path<'g> {
    /// One path for the lanes of both. `choice` tells them apart, and is true for `self`.
    fn join(self, other: Self, choice: Term<'g>) -> Self {
        let pairs = self.variables.into_iter().zip(other.variables);
        let variables =
            pairs.map(|(own, others)| if own == others { own } else { choice.select(own, others) });
        Self { variables: variables.collect(), mask: self.mask.or(other.mask) }
    }
}

/// An open guard, and how much existed before it.
struct Guard<'g> {
    mask: Term<'g>,
    nodes: usize,
    exits: usize,
}

struct Specializer<'a, 'g> {
    graph: &'g Graph,
    program: &'a Program,
    invocation: Invocation<'a, 'g>,
    values: Vec<Term<'g>>,
    texels: FxHashMap<Value, [Term<'g>; 4]>,
    /// Paths that have left and wait for the end of their label's region.
    exits: Vec<(Label, Path<'g>)>,
    /// Loops that proved too long or too divergent to unroll.
    kept_loops: FxHashSet<*const Statement>,
    effort: usize,
}

/// The path that comes out at the end, unless every lane has left by an exit.
type Outcome<'g> = Result<Option<Path<'g>>>;

impl<'g> Specializer<'_, 'g> {
    /// `guarded` is the mask that the enclosing scope runs under. A narrower one opens a guard.
    fn run(&mut self, body: &[Statement], path: Path<'g>, mut guarded: Term<'g>) -> Outcome<'g> {
        let outer_variables = path.variables.len();
        self.effort += body.len() + outer_variables / 8;
        if self.effort > MAX_EFFORT {
            return Err(Diagnostic::error("the shader is too large to compile").help(
                "it is past the limit on branches times variables; use fewer or smaller arrays",
            ));
        }
        let (mut guard, mut outcome) = (None, Some(path));
        for statement in body {
            let Some(mut path) = outcome.take() else { break };
            if path.mask != guarded {
                self.close(guard.take(), Some(&mut path));
                guarded = path.mask;
                guard =
                    Some(Guard { mask: guarded, nodes: self.graph.len(), exits: self.exits.len() });
                self.graph.open_guard();
            }
            outcome = self.step(statement, path)?;
        }
        self.close(guard, outcome.as_mut());
        outcome.iter_mut().for_each(|path| path.variables.truncate(outer_variables));
        Ok(outcome)
    }

    /// Lanes that skip a guard hold stale values, so a mask made in one is cleared for them.
    fn close(&mut self, guard: Option<Guard<'g>>, path: Option<&mut Path<'g>>) {
        let Some(guard) = guard.filter(|guard| self.graph.close_guard(guard.mask)) else { return };
        for path in self.exits[guard.exits..].iter_mut().map(|(_, path)| path).chain(path) {
            if path.mask.id.index() >= guard.nodes {
                path.mask =
                    self.graph.add(Node::Op(Op::And, [guard.mask.id, path.mask.id, guard.mask.id]));
            }
        }
    }

    fn step(&mut self, statement: &Statement, mut path: Path<'g>) -> Outcome<'g> {
        let (entering, earlier_exits) = (path.mask, self.exits.len());
        let outcome = match statement {
            Statement::Let(value) => {
                self.values[value.0 as usize] = self.compute(*value, &path)?;
                Some(path)
            }
            Statement::Declare(_) => {
                path.variables.push(self.graph.constant(0));
                Some(path)
            }
            Statement::Store(variable, value) => {
                path.variables[variable.0 as usize] = self.get(*value);
                Some(path)
            }
            Statement::Exit(label) => {
                self.exits.push((*label, path));
                None
            }
            Statement::If(condition, then, otherwise) => {
                self.branch(self.get(*condition), then, otherwise, path)?
            }
            Statement::Block(label, body) => {
                let variables = path.variables.len();
                let outcome = self.run(body, path, entering)?;
                self.land(*label, earlier_exits, variables, outcome)
            }
            Statement::Loop(label, body, place) => {
                let variables = path.variables.len();
                self.repeat(Round::of(*label, body), path, place)?;
                self.land(*label, earlier_exits, variables, None)
            }
        };
        let all_came_back = self.exits.len() == earlier_exits;
        Ok(outcome.map(|path| if all_came_back { Path { mask: entering, ..path } } else { path }))
    }

    fn branch(
        &mut self,
        condition: Term<'g>,
        then: &[Statement],
        otherwise: &[Statement],
        path: Path<'g>,
    ) -> Outcome<'g> {
        let entering = path.mask;
        if let Some(decided) = condition.as_constant() {
            return self.run(if decided.into() { then } else { otherwise }, path, entering);
        }
        let taking = Path { mask: entering.and(condition), variables: path.variables.clone() };
        let others = Path { mask: entering.and_not(condition), ..path };
        Ok(match (self.run(then, taking, entering)?, self.run(otherwise, others, entering)?) {
            (Some(taking), Some(others)) => Some(taking.join(others, condition)),
            (taking, others) => taking.or(others),
        })
    }

    /// Joins the paths that left for `label` with the one that fell through.
    fn land(
        &mut self,
        label: Label,
        since: usize,
        variables: usize,
        outcome: Option<Path<'g>>,
    ) -> Option<Path<'g>> {
        let landing: Vec<_> =
            self.exits.extract_if(since.., |(target, _)| *target == label).collect();
        landing.into_iter().rev().fold(outcome, |later, (_, mut path)| {
            path.variables.truncate(variables);
            let choice = path.mask;
            Some(later.into_iter().fold(path, |path, later| path.join(later, choice)))
        })
    }

    fn get(&self, value: Value) -> Term<'g> {
        match self.program.expression(value) {
            Expression::Constant(word) => self.graph.constant(*word),
            _ => self.values[value.0 as usize],
        }
    }

    fn compute(&mut self, value: Value, path: &Path<'g>) -> Result<Term<'g>> {
        Ok(match self.program.expression(value) {
            Expression::Constant(word) => self.graph.constant(*word),
            Expression::Input(index) => (self.invocation.input)(*index),
            Expression::Uniform(uniform) => self.graph.uniform(uniform, self.invocation.bindings),
            Expression::Op(op, args) => Term::apply(*op, args.map(|arg| self.get(arg))),
            Expression::Load(variable) => path.variables[variable.0 as usize],
            Expression::Pick(index, choices) => {
                self.effort += choices.len();
                self.get(*index)
                    .pick(&choices.iter().map(|&choice| self.get(choice)).collect::<Vec<_>>())
            }
            Expression::Derivative(axis, of) => {
                self.difference(*axis, self.get(*of)).mul(self.invocation.samples as f32)
            }
            Expression::Read(read) => {
                let texel = self.read(read)?;
                self.texels.insert(value, texel);
                texel[0]
            }
            Expression::Channel(read, channel) => self.texels[read][usize::from(*channel)],
        })
    }

    /// From one sample to the next.
    fn difference(&self, axis: Axis, of: Term<'g>) -> Term<'g> {
        match axis {
            _ if self.invocation.samples == 0 || of.as_constant().is_some() => {
                self.graph.constant(Word(0))
            }
            Axis::X => of.quad([1, 1, 3, 3]).sub(of.quad([0, 0, 2, 2])),
            Axis::Y => of.quad([0, 1, 0, 1]).sub(of.quad([2, 3, 2, 3])),
        }
    }

    fn read(&self, read: &TextureRead) -> Result<[Term<'g>; 4]> {
        let bindings = self.invocation.bindings;
        let Bound { value: mut texture, animated } = bindings.texture(&read.texture);
        match &read.sampler {
            SamplerChoice::Own => {}
            SamplerChoice::Of(other) => texture.sampler = bindings.texture(other).value.sampler,
            SamplerChoice::Fixed(sampler) => texture.sampler = *sampler,
        }
        let get = |values: [Value; 3]| values.map(|value| self.get(value));
        let coordinates = get(read.coordinates);
        let footprint = match read.level {
            Level::Explicit(level) => Footprint { slopes: None, bias: self.get(level) },
            Level::Gradient(x, y) => {
                Footprint { slopes: Some([get(x), get(y)]), bias: self.graph.constant(0) }
            }
            Level::Automatic { bias } => {
                let slopes =
                    [Axis::X, Axis::Y].map(|axis| coordinates.map(|of| self.difference(axis, of)));
                Footprint { slopes: Some(slopes), bias: self.get(bias) }
            }
        };
        let location =
            Location { coordinates, layer: self.get(read.layer), offset: get(read.offset) };
        sampling::read(read, &texture.description(animated), location, footprint)
    }
}
