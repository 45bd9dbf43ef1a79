//! What the arms that control has taken say about integers.
//!
//! Only integers: pointers that compare equal may differ in provenance, and floats in their bits.

use cranelift_entity::SecondaryMap;
use jettison_graph::{Binary, Compare, Constant, Graph, Node, Op, Outline, Region, Time, Type};

/// How many of the latest facts about a value are looked at, and how deep a condition is taken apart.
const MOST_FACTS: usize = 4;

/// A value has these bits once control has come through this arm.
struct Fact {
    arm: Region,
    bits: u64,
    /// The number of the fact before it about the same value.
    previous: u32,
}

pub struct Conditions {
    /// Numbered from 1.
    facts: Vec<Fact>,
    latest: SecondaryMap<Node, u32>,
}

impl Conditions {
    pub fn new(graph: &Graph) -> Self {
        let mut latest = SecondaryMap::new();
        latest.resize(graph.node_count());
        Self { facts: Vec::with_capacity(2 * graph.region_count()), latest }
    }

    /// Notes what holds in each arm of a branch or switch.
    #[inline]
    pub fn note(&mut self, graph: &Graph, gamma: Node) {
        let (predicate, arms) = (graph.input(gamma, 0), graph.regions(gamma));
        match graph.op(gamma) {
            // Each case has an arm of its own.
            Op::Switch(cases)
                if graph.cases[cases].len() + 1 == arms.len() && arms.len() <= MOST_FACTS =>
            {
                for &(value, arm) in graph.cases[cases].iter().filter(|case| case.1 > 0) {
                    if let Constant::Bits(bits) = value {
                        self.add(graph, predicate, bits, arms[arm as usize], 0);
                    }
                }
            }
            Op::Branch => arms
                .iter()
                .zip([1, 0])
                .for_each(|(&arm, bits)| self.add(graph, predicate, bits, arm, 0)),
            _ => {}
        }
    }

    fn add(&mut self, graph: &Graph, value: Node, bits: u64, arm: Region, depth: usize) {
        let (op, ty) = (graph.op(value), graph.ty(value));
        if depth == MOST_FACTS || !matches!(ty, Type::Int(..=64)) || matches!(op, Op::Const(_)) {
            return;
        }
        self.facts.push(Fact { arm, bits, previous: self.latest[value] });
        self.latest[value] = self.facts.len() as u32;
        match (op, bits) {
            (Op::Compare(Compare::Eq), 1) | (Op::Compare(Compare::Ne), 0) => {
                if let Some(constant) = graph.as_unsigned(graph.input(value, 1)) {
                    self.add(graph, graph.input(value, 0), constant, arm, depth + 1);
                }
            }
            (Op::Binary(Binary::And), 1) | (Op::Binary(Binary::Or), 0) if ty == Type::BOOL => {
                graph.inputs(value).for_each(|input| self.add(graph, input, bits, arm, depth + 1));
            }
            _ => {}
        }
    }

    /// Whether a value is a constant anywhere.
    #[inline]
    pub fn knows(&self, value: Node) -> bool {
        self.latest[value] > 0
    }

    /// The constant that a value is at a time when it is in scope.
    #[inline]
    pub fn constant(
        &self,
        graph: &Graph,
        outline: &Outline,
        value: Node,
        time: Time,
    ) -> Option<u64> {
        let fact = |number: u32| self.facts.get((number as usize).checked_sub(1)?);
        let facts = std::iter::successors(fact(self.latest[value]), |it| fact(it.previous));
        facts
            .take(2 * MOST_FACTS)
            .find(|it| has_come_through(graph, outline, it.arm, time))
            .map(|it| it.bits)
    }
}

/// Whether a time lies in an arm, or after its gamma if no other arm rejoins.
fn has_come_through(graph: &Graph, outline: &Outline, arm: Region, time: Time) -> bool {
    let gamma = graph.owner(arm).expect("an arm has a gamma");
    let rest = outline.node_span(graph, gamma).end..=outline.span(graph.region(gamma)).end;
    outline.span(arm).contains(time)
        || rest.contains(&time)
            && matches!(*graph.exits(graph.end(gamma)), [exit] if outline.encloses(arm, exit))
}
