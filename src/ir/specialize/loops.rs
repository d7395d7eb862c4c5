//! Unrolls a loop, or keeps it with its variables as carried values.

use std::collections::{BTreeMap, BTreeSet};

use super::{Path, Specializer};
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::ir::{Expression, Label, Node, Op, Statement, Term};
use crate::math::Lane;

/// A loop is unrolled only into this many per-lane nodes and rounds.
const UNROLLED_NODES: usize = 2500;
/// The same for a loop that sheds much of its work once the counter is known.
const UNROLLED_NODES_IF_SHEDDING: usize = 12_000;
const UNROLLED_ROUNDS: usize = 1024;
/// The same for a loop that lanes may leave in different rounds.
const UNROLLED_ROUNDS_IF_DIVERGENT: usize = 8;
/// A loop's test is compiled twice if it has fewer statements than this.
const LONGEST_ROTATED_TEST: usize = 32;
/// Unrolling stops for good after this many statements, so that nested loops compile quickly.
const UNROLLING_EFFORT: usize = 1 << 20;

/// A loop's body, and the same in two parts. A loop that is kept is rotated: its opening test runs
/// before it and after each round, so a round starts with only the lanes that go through it.
#[derive(Clone, Copy)]
pub struct Round<'p> {
    body: &'p [Statement],
    test: &'p [Statement],
    rest: &'p [Statement],
}

impl<'p> Round<'p> {
    pub fn of(label: Label, body: &'p [Statement]) -> Self {
        let values = body.iter().take_while(|it| matches!(it, Statement::Let(_))).count();
        let is_test = matches!(body.get(values), Some(Statement::If(_, then, otherwise))
            if matches!(then[..], [Statement::Exit(to)] if to == label) && otherwise.is_empty());
        let (test, rest) =
            body.split_at(if is_test && values < LONGEST_ROTATED_TEST { values + 1 } else { 0 });
        Self { body, test, rest }
    }

    /// The rest may use them.
    fn test_values(self) -> &'p [Statement] {
        self.test.split_last().map_or(&[], |(_, values)| values)
    }
}

impl<'g> Specializer<'_, 'g> {
    /// Every path that comes out is among the exits.
    pub(super) fn repeat(
        &mut self,
        round: Round,
        path: Path<'g>,
        place: &Option<Place>,
    ) -> Result<()> {
        if !self.kept_loops.contains(&round.body.as_ptr()) && self.unroll(round, &path)? {
            return Ok(());
        }
        self.kept_loops.insert(round.body.as_ptr());
        let (entering, exits) = (path.mask, self.exits.len());
        let Some(path) = self.run(round.test, path, entering)? else { return Ok(()) };
        let passed_by = self.exits.get(exits).map(|(label, _)| *label);
        self.keep_loop(round, &path, passed_by, place)
    }

    /// Succeeds if all lanes leave soon: in the same round, or within very few. Otherwise it leaves
    /// no trace.
    fn unroll(&mut self, round: Round, entering: &Path<'g>) -> Result<bool> {
        let (checkpoint, nodes, exits) =
            (self.graph.checkpoint(), self.graph.len(), self.exits.len());
        let (mut path, mut per_lane) = (entering.clone(), 0);
        for done in 0..UNROLLED_ROUNDS {
            let round_start = self.graph.len();
            let Some(next) = self.run(round.body, path, entering.mask)? else { return Ok(true) };
            per_lane += self.graph.per_lane_since(round_start);
            let shed = self.graph.len() - nodes - per_lane;
            let budget =
                if 2 * shed > per_lane { UNROLLED_NODES_IF_SHEDDING } else { UNROLLED_NODES };
            let is_short = |left: usize| {
                let rounds = done.saturating_add(left);
                rounds <= UNROLLED_ROUNDS_IF_DIVERGENT && per_lane * rounds <= budget * (done + 1)
            };
            let may_go_on =
                self.exits.len() == exits || self.rounds_left(round).is_some_and(is_short);
            if !may_go_on || per_lane > budget || self.effort > UNROLLING_EFFORT {
                break;
            }
            path = next;
        }
        self.graph.roll_back(checkpoint);
        self.exits.truncate(exits);
        Ok(false)
    }

    /// A guess, from the constants that the loop's test last compared, if it counts in ones.
    fn rounds_left(&self, round: Round) -> Option<usize> {
        round.test.iter().find_map(|statement| {
            let Statement::Let(value) = statement else { return None };
            let Expression::Op(op, [a, b, _]) = *self.program.expression(*value) else {
                return None;
            };
            let (a, b) = (self.get(a).as_constant()?, self.get(b).as_constant()?);
            match op {
                Op::IntLess | Op::UintLess | Op::IntEqual => {
                    Some(a.int().abs_diff(b.int()) as usize)
                }
                Op::Less | Op::LessEqual => Some((a.float() - b.float()).abs().ceil() as usize),
                _ => None,
            }
        })
    }

    /// Inactive lanes still execute, so what they held as they left the loop is saved. `passed_by`
    /// is the exit of lanes that never entered, if there may be any.
    fn keep_loop(
        &mut self,
        round: Round,
        entering: &Path<'g>,
        passed_by: Option<Label>,
        place: &Option<Place>,
    ) -> Result<()> {
        let graph = self.graph;
        let mut changing = BTreeSet::new();
        stored_variables(round.rest, entering.variables.len(), &mut changing);
        let (zero, earlier_exits) = (graph.constant(0), self.exits.len());

        let running = graph.open_loop(entering.mask.and(self.invocation.active));
        let mut first = Path { mask: running, ..entering.clone() };
        for &at in &changing {
            first.variables[at] = graph.carried(first.variables[at], running);
        }
        let mut last = Some(first.clone());
        for part in [round.test_values(), round.rest, round.test] {
            last = last.map_or(Ok(None), |path @ Path { mask, .. }| self.run(part, path, mask))?;
        }
        let last = last.unwrap_or_else(|| Path { mask: zero, ..first.clone() });
        let mut carried = vec![(running, last.mask)];
        carried.extend(changing.iter().map(|&at| (first.variables[at], last.variables[at])));

        let mut by_label: BTreeMap<u32, Vec<Path>> = BTreeMap::new();
        for (label, path) in self.exits.drain(earlier_exits..) {
            by_label.entry(label.0).or_default().push(path);
        }
        if by_label.is_empty() {
            // That no lane can leave is a fault only if one enters, which running will tell.
            let endless = || Diagnostic::error("this loop never ends").at(place.clone());
            by_label.insert(
                passed_by.ok_or_else(endless)?.0,
                vec![Path { mask: zero, ..first.clone() }],
            );
        }
        // A lane's last round writes last.
        let mut save = |value: Term<'g>| {
            let kept = graph.carried(zero, running);
            carried.push((kept, running.select(value, kept)));
            kept
        };
        let mut results = Vec::new();
        for (&label, leaving) in &by_label {
            let held = |at: usize| {
                let paths = leaving.iter().rev().map(|path| (path.mask, path.variables[at]));
                let joined =
                    paths.reduce(|(_, later), (mask, own)| (mask, mask.select(own, later)));
                joined.expect("a label has an exit").1
            };
            let mask = save(leaving.iter().fold(zero, |any, path| any.or(path.mask)));
            let values: Vec<_> = changing.iter().map(|&at| save(held(at))).collect();
            results.push((Label(label), mask, values));
        }
        graph.close_loop(&carried, place.clone());

        for (label, mask, values) in results {
            let mut path = entering.clone();
            if by_label.len() > 1 {
                path.mask = graph.add(Node::Final(mask.id));
            }
            for (&at, value) in changing.iter().zip(values) {
                path.variables[at] = graph.add(Node::Final(value.id));
            }
            self.exits.push((label, path));
        }
        Ok(())
    }
}

/// Collects the variables below `outer` that `body` may assign.
fn stored_variables(body: &[Statement], outer: usize, found: &mut BTreeSet<usize>) {
    for statement in body {
        match statement {
            Statement::Store(variable, _) if (variable.0 as usize) < outer => {
                found.insert(variable.0 as usize);
            }
            Statement::If(_, then, otherwise) => {
                stored_variables(then, outer, found);
                stored_variables(otherwise, outer, found);
            }
            Statement::Block(_, body) | Statement::Loop(_, body, _) => {
                stored_variables(body, outer, found)
            }
            _ => {}
        }
    }
}
