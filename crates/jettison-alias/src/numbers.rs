//! Value numbering. Two nodes get one number if they apply one operation to equal values.
//!
//! A number is the first node seen to have it. It means a function of the latest values of its
//! *leaves* (ports, loads, calls), so it is the same anywhere after the youngest of them.

use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{Context, Effects, Flags, Graph, Node, Op, Outline, Time, Traits};
use rustc_hash::{FxHashMap, FxHasher};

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
        _ if graph.flags(node).contains(Flags::VALUE_FACTS) => false,
        Op::Binary(_)
        | Op::Compare(_)
        | Op::Cast(_)
        | Op::Select
        | Op::Gep { .. }
        | Op::Const(_) => true,
        Op::ExtractLane | Op::InsertLane | Op::ExtractField(_) | Op::InsertField(_) => true,
        Op::Call(behaviour, _) => {
            Effects::TRAPS.contains(graph.effects(context, node))
                && !context.behaviours[behaviour].traits.contains(Traits::FRESH_RESULT)
        }
        _ => false,
    }
}

impl Numbers {
    pub fn reset(&mut self, graph: &Graph) {
        self.of.clear();
        self.of.resize(graph.node_count());
        self.by_hash.clear();
        self.by_hash.reserve(graph.node_count() / 4);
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
    #[inline]
    pub fn renew(
        &mut self,
        context: &Context,
        graph: &Graph,
        outline: &Outline,
        node: Node,
    ) -> Node {
        let mut current = node;
        loop {
            match self.number(context, graph, outline, current) {
                Ok(numbered) => {
                    self.of[current] = numbered;
                    let Some(user) = self.pending.pop() else { return numbered.number.unwrap() };
                    current = user;
                }
                Err(input) => self.pending.push(std::mem::replace(&mut current, input)),
            }
        }
    }

    /// The number of a node, or else an input that has to be numbered first.
    fn number(
        &mut self,
        context: &Context,
        graph: &Graph,
        outline: &Outline,
        node: Node,
    ) -> Result<Numbered, Node> {
        let op = graph.op(node);
        if let Op::Port(label) = op {
            let own = Numbered { number: node.into(), born: outline.label_time(graph, label) };
            let (mut shared, is_merge) =
                (None, !graph.is_entry(label) && graph.flags(node).is_empty());
            for input in graph.inputs(node).filter(|_| is_merge) {
                let numbered = self.known(graph, input)?;
                if shared.get_or_insert(numbered).number != numbered.number {
                    return Ok(own);
                }
            }
            return Ok(shared.unwrap_or(own));
        }
        if graph.floats(node) || !is_function(context, graph, node) {
            return Ok(Numbered { number: node.into(), born: outline.time(node) });
        }
        let mut born = 0;
        for input in graph.inputs(node) {
            born = born.max(self.known(graph, input)?.born);
        }
        let ((op, swaps), mut hasher) = (self.oriented(graph, node), FxHasher::default());
        (op, graph.ty(node), graph.flags(node)).hash(&mut hasher);
        for index in 0..graph.stored_inputs(node).len() {
            self.input_number(graph, node, index ^ swaps).hash(&mut hasher);
        }
        let hash = hasher.finish();
        let first = *self.by_hash.entry(hash).or_insert(node);
        let same = first != node
            && self.of[first].number == first.into()
            && self.are_equal(graph, first, node);
        Ok(Numbered { number: if same { first } else { node }.into(), born })
    }

    #[inline]
    fn known(&self, graph: &Graph, node: Node) -> Result<Numbered, Node> {
        match self.of[node] {
            numbered if numbered.number.is_some() => Ok(numbered),
            _ if graph.floats(node) => Ok(Numbered { number: node.into(), born: 0 }),
            _ => Err(node),
        }
    }

    #[inline]
    fn input_number(&self, graph: &Graph, node: Node, index: usize) -> Node {
        let input = graph.input(node, index);
        self.of[input].number.expand().unwrap_or(input)
    }

    /// A node's operation with its two inputs in ascending order, and 1 if that exchanges them.
    #[inline]
    fn oriented(&self, graph: &Graph, node: Node) -> (Op, usize) {
        let descends = || self.input_number(graph, node, 0) > self.input_number(graph, node, 1);
        match graph.op(node) {
            Op::Binary(op) if op.commutes() && descends() => (Op::Binary(op), 1),
            Op::Compare(op) if descends() => (Op::Compare(op.swapped()), 1),
            op => (op, 0),
        }
    }

    fn are_equal(&self, graph: &Graph, a: Node, b: Node) -> bool {
        let ((op, a_swaps), (other, b_swaps)) = (self.oriented(graph, a), self.oriented(graph, b));
        let shape = |node| (graph.ty(node), graph.flags(node), graph.stored_inputs(node).len());
        let same = |index| {
            self.input_number(graph, a, index ^ a_swaps)
                == self.input_number(graph, b, index ^ b_swaps)
        };
        op == other && shape(a) == shape(b) && (0..shape(a).2).all(same)
    }
}
