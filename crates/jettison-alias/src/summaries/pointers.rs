//! Where each pointer of a function points, in terms that its callers can translate.

use cranelift_entity::SecondaryMap;
use jettison_graph::{
    Builtin, Capture, Cast, Constant, Context, Flags, Graph, Node, Op, ParamTraits, Policy, Step,
    SymbolKind, Traits, Type,
};

use super::footprints::Place;
use crate::Bounds;
use crate::address::gep_distance;
use crate::objects::sources;

/// How often the derived pointers are gone through before they are all taken to point anywhere.
const MOST_ROUNDS: usize = 8;

/// A set of a function's first 32 parameters. Later ones count as pointers that have escaped.
pub type Parameters = u32;

/// The set of one parameter, or the empty set if it has no bit.
pub fn parameter(index: usize) -> Parameters {
    if index < Parameters::BITS as usize { 1 << index } else { 0 }
}

/// The function's own objects are left out, since no caller can have seen them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub parameters: Parameters,
    pub other: Option<Place>,
    pub offset: Bounds,
}

impl Pointer {
    pub const OWN: Self = Self { parameters: 0, other: None, offset: Bounds::ANY };
    pub const ESCAPED: Self = Self { other: Some(Place::ESCAPED), ..Self::OWN };

    pub fn parameter(index: usize) -> Self {
        match parameter(index) {
            0 => Self::ESCAPED,
            parameters => Self { parameters, other: None, offset: Bounds::exactly(0) },
        }
    }

    pub fn places(self) -> impl Iterator<Item = Place> {
        let rest = |set: &Parameters| Some(set & set.wrapping_sub(1));
        let sets = std::iter::successors(Some(self.parameters), rest).take_while(|&set| set != 0);
        sets.map(|set| Place::Parameter(set.trailing_zeros())).chain(self.other)
    }

    fn is_own(self) -> bool {
        self.parameters == 0 && self.other.is_none()
    }

    fn or(self, that: Self) -> Self {
        if self.is_own() || that.is_own() {
            return if that.is_own() { self } else { that };
        }
        let other = match (self.other, that.other) {
            (Some(a), Some(b)) if a != b => Some(Place::ESCAPED),
            (a, b) => a.or(b),
        };
        let (a, b) = (self.offset, that.offset);
        let offset = Bounds { low: a.low.min(b.low), high: a.high.max(b.high) };
        Self { parameters: self.parameters | that.parameters, other, offset }
    }

    /// A bound that a loop has moved once may move for ever.
    fn widened(mut self, before: Self) -> Self {
        if !before.is_own() {
            let (Bounds { low, high }, old) = (self.offset, before.offset);
            self.offset.low = if low < old.low { i32::MIN } else { low };
            self.offset.high = if high > old.high { i32::MAX } else { high };
        }
        self
    }
}

pub struct Pointers<'m> {
    context: &'m Context,
    known: SecondaryMap<Node, Pointer>,
    /// The pointers that a loop variable may flow into.
    derived: Vec<Node>,
}

impl<'m> Pointers<'m> {
    pub fn new(context: &'m Context) -> Self {
        Self { context, known: SecondaryMap::with_default(Pointer::OWN), derived: Vec::new() }
    }

    pub fn trace(&mut self, graph: &Graph, steps: &[Step]) {
        self.known.clear();
        self.known.resize(graph.node_count());
        self.derived.clear();
        for (index, param) in graph.params.iter().enumerate() {
            if graph.ty(param.node).is_pointer() && !param.traits.contains(ParamTraits::BY_VALUE) {
                self.known[param.node] = Pointer::parameter(index);
            }
        }
        for &step in steps {
            let Step::Node(node) = step else { continue };
            if graph.ty(node).is_pointer() {
                self.known[node] = self.evaluate(graph, node);
                let repeats = match graph.op(node) {
                    Op::Port(label) if graph.is_entry(label) => true,
                    Op::Load(_) => false,
                    _ => !self.derived.is_empty(),
                };
                self.derived.extend(repeats.then_some(node));
            }
        }
        if !(0..MOST_ROUNDS).any(|_| self.settles(graph)) {
            let all = graph.params.iter().map(|param| self.known[param.node]);
            let anywhere = all.fold(Pointer::ESCAPED, Pointer::or);
            self.derived.iter().for_each(|&node| self.known[node] = anywhere);
        }
    }

    /// Goes round the loops once more, and returns whether that changed nothing.
    fn settles(&mut self, graph: &Graph) -> bool {
        let mut settled = true;
        for &node in &self.derived {
            let (before, mut after) = (self.known[node], self.evaluate(graph, node));
            if matches!(graph.op(node), Op::Port(label) if graph.is_entry(label)) {
                after = before.or(after).widened(before);
            }
            settled &= after == before;
            self.known[node] = after;
        }
        settled
    }

    /// The parameters that a value of any type is derived from.
    #[inline]
    pub fn parameters(&self, value: Node) -> Parameters {
        self.known[value].parameters
    }

    #[inline]
    pub fn get(&self, graph: &Graph, pointer: Node) -> Pointer {
        match graph.op(pointer) {
            _ if !graph.ty(pointer).is_pointer() => Pointer::ESCAPED,
            Op::Const(Constant::Address { symbol, offset })
                if !matches!(self.context.symbols[symbol].kind, SymbolKind::Unknown) =>
            {
                let offset = Bounds::exactly(offset.into());
                Pointer { parameters: 0, other: Some(Place::Global(symbol)), offset }
            }
            Op::Const(Constant::Undef | Constant::Poison) => Pointer::OWN,
            Op::Const(Constant::Bits(0))
                if graph.ty(pointer) == Type::PTR
                    && !graph.policy.contains(Policy::NULL_IS_VALID) =>
            {
                Pointer::OWN
            }
            Op::Const(_) => Pointer::ESCAPED,
            _ => self.known[pointer],
        }
    }

    fn evaluate(&self, graph: &Graph, node: Node) -> Pointer {
        let merged = |start| {
            let declared = |index| match graph.op(node) {
                Op::Call(it, _) => self.context.behaviours[it].passing(index).capture,
                _ => Capture::Returned,
            };
            let sources = sources(self.context, graph, node, declared);
            sources.map(|source| self.get(graph, source)).fold(start, Pointer::or)
        };
        let displaced = |pointer| Pointer { offset: Bounds::ANY, ..pointer };
        match graph.op(node) {
            Op::Gep { offset } => {
                let from = self.get(graph, graph.input(node, 0));
                if from.parameters == 0 && !matches!(from.other, Some(Place::Global(_))) {
                    return from;
                }
                let space = if let Type::Ptr(space) = graph.ty(node) { space } else { 0 };
                let bits = self.context.layout.space(space).index_bits;
                let offset = from.offset.plus(gep_distance(graph, node, offset, bits));
                let wraps = !offset.is_finite() && !graph.flags(node).contains(Flags::INBOUNDS);
                if wraps || bits < 32 { displaced(from) } else { Pointer { offset, ..from } }
            }
            Op::Port(_) | Op::Select | Op::Freeze => merged(Pointer::OWN),
            Op::Cast(Cast::AddressSpace) => displaced(merged(Pointer::OWN)),
            Op::Const(_) => self.get(graph, node),
            Op::Alloca { .. } => Pointer::OWN,
            Op::Call(behaviour, _) => match &self.context.behaviours[behaviour] {
                it if it.builtin == Some(Builtin::ThreadLocal) => merged(Pointer::OWN),
                it if it.traits.contains(Traits::FRESH_RESULT) => displaced(merged(Pointer::OWN)),
                _ => merged(Pointer::ESCAPED),
            },
            _ => Pointer::ESCAPED,
        }
    }
}
