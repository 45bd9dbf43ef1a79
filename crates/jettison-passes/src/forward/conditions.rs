//! What the arms that control has taken say about integers.
//!
//! Only integers: pointers that compare equal may differ in provenance, and floats in their bits.

use jettison_graph::{
    Binary, Compare, Constant, Graph, Node, Op, Outline, Region, Span, Time, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many of the latest facts about a value are looked at, and how deep a condition is taken apart.
const MOST_FACTS: usize = 4;

/// For each value, the spans in which it is a constant.
#[derive(Default)]
pub struct Conditions(FxHashMap<Node, SmallVec<[(Span, u64); 2]>>);

impl Conditions {
    /// Notes what holds in each arm of a branch or switch.
    #[inline]
    pub fn note(&mut self, graph: &Graph, outline: &Outline, gamma: Node) {
        let predicate = graph.input(gamma, 0);
        match graph.op(gamma) {
            Op::Switch(cases) if graph.cases[cases].len() + 1 == graph.regions(gamma).len() => {
                for &(value, arm) in graph.cases[cases]
                    .iter()
                    .filter(|case| case.1 > 0 && graph.cases[cases].len() < MOST_FACTS)
                {
                    if let Constant::Bits(bits) = value {
                        self.add(
                            graph,
                            predicate,
                            bits,
                            after(graph, outline, gamma, graph.regions(gamma)[arm as usize]),
                            0,
                        );
                    }
                }
            }
            Op::Branch => {
                for (&arm, bits) in graph.regions(gamma).iter().zip([1, 0]) {
                    self.add(graph, predicate, bits, after(graph, outline, gamma, arm), 0);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, graph: &Graph, value: Node, bits: u64, spans: [Span; 2], depth: usize) {
        if depth == MOST_FACTS
            || !matches!(graph.ty(value), Type::Int(..=64))
            || matches!(graph.op(value), Op::Const(_))
        {
            return;
        }
        self.0
            .entry(value)
            .or_default()
            .extend(spans.into_iter().filter(|span| span.end > 0).map(|span| (span, bits)));
        let is_flag = graph.ty(value) == Type::BOOL;
        match (graph.op(value), bits) {
            (Op::Compare(Compare::Eq), 1) | (Op::Compare(Compare::Ne), 0) => {
                if let Some(constant) = graph.as_unsigned(graph.input(value, 1)) {
                    self.add(graph, graph.input(value, 0), constant, spans, depth + 1);
                }
            }
            (Op::Binary(Binary::And), 1) | (Op::Binary(Binary::Or), 0) if is_flag => {
                graph
                    .inputs(value)
                    .for_each(|input| self.add(graph, input, bits, spans, depth + 1));
            }
            _ => {}
        }
    }

    /// Whether a value is a constant anywhere.
    #[inline]
    pub fn knows(&self, value: Node) -> bool {
        self.0.contains_key(&value)
    }

    /// The constant that a value is at a time when it is in scope.
    #[inline]
    pub fn constant(&self, value: Node, time: Time) -> Option<u64> {
        let mut facts = self.0.get(&value)?.iter().rev().take(2 * MOST_FACTS);
        facts.find(|fact| fact.0.contains(time)).map(|fact| fact.1)
    }
}

/// The times at which control has come through an arm: in it, and after its gamma if no other arm rejoins.
fn after(graph: &Graph, outline: &Outline, gamma: Node, arm: Region) -> [Span; 2] {
    let alone = matches!(*graph.exits(graph.end(gamma)), [exit] if outline.encloses(arm, exit));
    let rest = || Span {
        start: outline.node_span(graph, gamma).end,
        end: outline.span(graph.region(gamma)).end,
    };
    [outline.span(arm), if alone { rest() } else { Span::default() }]
}
