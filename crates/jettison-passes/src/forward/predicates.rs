//! Rules out the exits to a label whose constants steer a later gamma away from a load.

use jettison_graph::{Constant, Graph, Label, Node, Op, Region};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Cx;
use crate::fold::{arm_for, compare};
use crate::paths::Point;

/// Only the first few tests of a label's ports are kept, and no huge switch: each load looks at all.
const MOST_TESTS: usize = 4;
const MOST_CASES: usize = 256;

/// For each label, the gammas that test one of its ports.
#[derive(Default)]
pub struct Tests(FxHashMap<Label, SmallVec<[Node; MOST_TESTS]>>);

/// The port that a gamma tests, directly or against a constant.
fn tested_port(graph: &Graph, gamma: Node) -> Node {
    let predicate = graph.input(gamma, 0);
    match graph.op(predicate) {
        Op::Compare(_) if matches!(graph.op(graph.input(predicate, 1)), Op::Const(_)) => {
            graph.input(predicate, 0)
        }
        _ => predicate,
    }
}

impl Tests {
    #[inline]
    pub fn note(&mut self, graph: &Graph, gamma: Node) {
        if let Op::Port(label) = graph.op(tested_port(graph, gamma))
            && !matches!(graph.op(gamma), Op::Switch(cases) if graph.cases[cases].len() > MOST_CASES)
        {
            let tests = self.0.entry(label).or_default();
            tests.extend((tests.len() < MOST_TESTS).then_some(gamma));
        }
    }

    /// Whether control that takes the last of these exits, then each before it, cannot get to `point`
    /// without going round a loop.
    pub fn rule_out(&self, cx: &Cx<'_>, exits: &[Region], point: Point) -> bool {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let Some(tests) = graph.exit(exits[0]).and_then(|label| self.0.get(&label)) else {
            return false;
        };
        let pass = |value, &exit| match graph.op(value) {
            Op::Port(label) if graph.exit(exit) == Some(label) => graph.passed(exit, value),
            _ => value,
        };
        let taken = |gamma: Node| {
            let (passed, predicate) =
                (exits.iter().fold(tested_port(graph, gamma), pass), graph.input(gamma, 0));
            let value = match graph.op(predicate) {
                Op::Compare(op) if matches!(graph.op(passed), Op::Const(Constant::Bits(_))) => {
                    compare(graph, op, passed, graph.input(predicate, 1))?.into()
                }
                Op::Compare(_) => return None,
                _ => graph.as_unsigned(passed)?,
            };
            arm_for(graph, gamma, value)
        };
        tests
            .iter()
            .filter(|&&gamma| point.sees(graph, outline, gamma))
            .filter_map(|&gamma| taken(gamma))
            .any(|arm| {
                let gamma = graph.owner(arm).expect("an arm has a gamma");
                let inside = outline.node_span(graph, gamma).contains(point.time);
                if inside {
                    !outline.encloses(arm, point.region)
                } else {
                    cx.alias.reach.resumes(arm) > point.time
                }
            })
    }
}
