//! Value numbering. Two nodes get one number if they apply one operation to equal values.
//!
//! A number is the first node seen to have it. It means a function of the latest values of its
//! *leaves* (ports, loads, calls), so it is the same anywhere after the youngest of them.

use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{Context, Effects, Flags, Graph, Node, Op, Outline, Time};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

#[derive(Clone, Copy, Default)]
struct Numbered {
    number: PackedOption<Node>,
    /// The time of the youngest leaf.
    born: Time,
}

#[derive(Default)]
pub(crate) struct Numbers {
    of: SecondaryMap<Node, Numbered>,
    by_hash: FxHashMap<u64, Node>,
    pending: Vec<Node>,
}

/// Whether a node's value is a function of its inputs.
#[inline]
fn is_function(context: &Context, graph: &Graph, node: Node) -> bool {
    match graph.op(node) {
        Op::Binary(_)
        | Op::Compare(_)
        | Op::Cast(_)
        | Op::Select
        | Op::Gep { .. }
        | Op::Const(_) => true,
        Op::ExtractLane | Op::InsertLane | Op::ExtractField(_) | Op::InsertField(_) => true,
        Op::Call(behaviour, _) => {
            Effects::TRAPS.contains(graph.effects(context, node))
                && !context.behaviours[behaviour]
                    .traits
                    .contains(jettison_graph::Traits::FRESH_RESULT)
                && !graph.flags(node).contains(Flags::VALUE_FACTS)
        }
        _ => false,
    }
}

impl Numbers {
    pub fn reset(&mut self, graph: &Graph) {
        self.of.clear();
        self.of.resize(graph.node_count());
        self.by_hash.clear();
    }

    #[inline]
    pub fn get(&mut self, context: &Context, graph: &Graph, outline: &Outline, node: Node) -> Node {
        self.of[node].number.expand().unwrap_or_else(|| self.renew(context, graph, outline, node))
    }

    #[inline]
    pub fn born(&self, number: Node) -> Time {
        self.of[number].born
    }

    /// Numbers a node afresh, as after one of its inputs was replaced.
    pub fn renew(
        &mut self,
        context: &Context,
        graph: &Graph,
        outline: &Outline,
        node: Node,
    ) -> Node {
        let mut next = Some(node);
        while let Some(current) = next {
            let follows = match graph.op(current) {
                Op::Port(label) => !graph.is_entry(label),
                _ => is_function(context, graph, current),
            };
            let waiting = self.pending.len();
            if follows {
                self.pending.push(current);
                for input in graph.inputs(current).filter(|&input| self.of[input].number.is_none())
                {
                    self.pending.push(input);
                }
            }
            if self.pending.len() <= waiting + 1 {
                self.pending.truncate(waiting);
                self.of[current] = self.number(graph, outline, current, follows);
            }
            next = self.pending.pop();
            while next.is_some_and(|it| it != node && self.of[it].number.is_some()) {
                next = self.pending.pop();
            }
        }
        self.of[node].number.unwrap()
    }

    /// The number of a node whose inputs, if they matter, have theirs.
    fn number(&mut self, graph: &Graph, outline: &Outline, node: Node, follows: bool) -> Numbered {
        if let Op::Port(label) = graph.op(node) {
            let mut inputs = graph.inputs(node).map(|input| self.of[input]);
            let shared = inputs
                .next()
                .filter(|first| follows && inputs.all(|other| other.number == first.number));
            return shared.unwrap_or_else(|| Numbered {
                number: node.into(),
                born: outline.label_time(graph, label),
            });
        }
        if !follows || graph.floats(node) {
            return Numbered { number: node.into(), born: outline.time(node) };
        }
        let (op, inputs) = self.key(graph, node);
        let born = inputs.iter().map(|&input| self.born(input)).max().unwrap_or(0);
        let mut hasher = FxHasher::default();
        (op, graph.ty(node), graph.flags(node)).hash(&mut hasher);
        inputs.iter().for_each(|input| input.hash(&mut hasher));
        let first = *self.by_hash.entry(hasher.finish()).or_insert(node);
        let same = first != node
            && self.of[first].number == first.into()
            && (graph.ty(first), graph.flags(first)) == (graph.ty(node), graph.flags(node))
            && self.key(graph, first) == (op, inputs);
        Numbered { number: if same { first } else { node }.into(), born }
    }

    /// A node's operation and the numbers of its inputs, in a canonical order.
    #[inline]
    fn key(&self, graph: &Graph, node: Node) -> (Op, SmallVec<[Node; 4]>) {
        let mut inputs: SmallVec<[Node; 4]> = graph
            .inputs(node)
            .map(|input| self.of[input].number.expand().unwrap_or(input))
            .collect();
        let op = match graph.op(node) {
            Op::Binary(op) if op.commutes() && inputs[0] > inputs[1] => Op::Binary(op),
            Op::Compare(op) if inputs[0] > inputs[1] => Op::Compare(op.swapped()),
            op => return (op, inputs),
        };
        inputs.swap(0, 1);
        (op, inputs)
    }
}
