//! The objects that each pointer may point into, and when each local one escapes.
//!
//! All of it is worked out once, on the graph as it was read. It describes values, not places, so it
//! stays true when nodes move.

use cranelift_entity::{EntityList, EntitySet, ListPool, PrimaryMap, SecondaryMap, entity_impl};
use jettison_graph::{
    Builtin, Capture, Cast, Constant, Context, Graph, Node, Op, Outline, ParamTraits, Policy, Step,
    Symbol, SymbolKind, Time, Traits, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Facts, Targets, order};

/// When an object that never escapes does.
const NEVER: Time = Time::MAX - 1;
/// Later than any step.
const LATEST: Time = NEVER - 1;

/// An object that is distinct from all others. In a loop it stands for one from each iteration.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Object(u32);
entity_impl!(Object, "object");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Global(Symbol),
    /// An `alloca`, or the copy behind a `byval` parameter.
    Stack(Node),
    /// What a call returns fresh.
    Heap(Node),
    /// What a `noalias` parameter points into.
    Restricted(Node),
}

#[derive(Clone, Debug)]
pub struct ObjectData {
    pub kind: ObjectKind,
    /// Its size, if that is final.
    pub size: Option<u64>,
    /// Nothing writes it while the function runs.
    pub read_only: bool,
    /// The function may return a pointer to it.
    pub returned: bool,
    /// From this time on, code that was not handed a pointer may read it.
    readable_from: Time,
    writable_from: Time,
    alone: EntityList<Object>,
}

impl ObjectData {
    /// Whether other code or another thread can ever reach it while the function runs.
    pub fn escapes(&self) -> bool {
        self.readable_from != NEVER
    }
}

/// Where a pointer may point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origins {
    objects: EntityList<Object>,
    /// It may also point to anything that escaped before this time. Globals escape at time 0.
    outside: Time,
    /// What the whole module says of it. Only [`Objects::origins`] fills this in.
    pub targets: Targets,
}

impl Origins {
    /// Whether it may point to objects besides those listed.
    pub fn is_open(self) -> bool {
        self.outside > 0
    }

    /// Whether it may even point to objects that never escape.
    pub fn is_unknown(self) -> bool {
        self.outside > NEVER
    }

    /// The same pointer, with only what the whole module says of it.
    #[must_use]
    pub fn untraced(self) -> Self {
        Self { targets: self.targets, ..Self::seen_at(NEVER) }
    }

    fn seen_at(time: Time) -> Self {
        Self { outside: time + 1, ..Self::default() }
    }
}

#[derive(Default)]
pub(crate) struct Objects {
    pub data: PrimaryMap<Object, ObjectData>,
    pool: ListPool<Object>,
    globals: FxHashMap<Symbol, Object>,
    /// For each node that was read: its place in the [order], and where it points.
    known: SecondaryMap<Node, (Time, Origins)>,
    /// For a node made later, the one that it stands for.
    heirs: FxHashMap<Node, Node>,
}

/// The inputs that a pointer-valued node may be derived from without their escaping.
pub(crate) fn sources(
    context: &Context,
    graph: &Graph,
    node: Node,
    capture: impl Fn(usize) -> Capture,
) -> impl Iterator<Item = Node> {
    let op = graph.op(node);
    let passes = move |&(index, input): &(usize, Node)| match op {
        Op::Call(behaviour, _) => {
            let behaviour = &context.behaviours[behaviour];
            let returned = capture(index) == Capture::Returned;
            graph.ty(input).is_pointer()
                && (returned || index == 0 && behaviour.builtin == Some(Builtin::ThreadLocal))
        }
        _ => graph.ty(input).is_pointer(),
    };
    graph.inputs(node).enumerate().filter(passes).map(|source| source.1)
}

impl Objects {
    pub fn new(context: &Context, facts: &Facts, graph: &Graph, outline: &Outline) -> Self {
        let mut objects = Self::default();
        objects.known.resize(graph.node_count());
        for param in &graph.params {
            let node = param.node;
            let read_only = param.traits.contains(ParamTraits::NO_ALIAS | ParamTraits::READ_ONLY);
            objects.known[node].1 = if param.traits.contains(ParamTraits::BY_VALUE) {
                objects.add(ObjectKind::Stack(node), None, false)
            } else if param.traits.contains(ParamTraits::NO_ALIAS) {
                objects.add(ObjectKind::Restricted(node), None, read_only)
            } else {
                Origins::seen_at(0)
            };
        }
        objects.trace(context, facts, graph, outline);
        if objects.data.len() > objects.globals.len() {
            objects.find_escapes(context, facts, graph, outline);
        }
        objects
    }

    #[inline]
    pub fn members(&self, origins: Origins) -> &[Object] {
        origins.objects.as_slice(&self.pool)
    }

    /// The node, as it was read, that `node` stands for.
    #[inline]
    pub fn ancestor(&self, node: Node) -> Node {
        if self.known[node].0 > 0 { node } else { self.heirs.get(&node).copied().unwrap_or(node) }
    }

    pub fn inherit(&mut self, heir: Node, node: Node) {
        let ancestor = self.ancestor(node);
        self.heirs.entry(heir).or_insert(ancestor);
    }

    /// When a node ran, in the graph as it was read.
    #[inline]
    fn time(&self, node: Node) -> Time {
        Some(self.known[self.ancestor(node)].0).filter(|&time| time > 0).unwrap_or(LATEST)
    }

    pub fn origins(
        &mut self,
        context: &Context,
        facts: &Facts,
        graph: &Graph,
        node: Node,
    ) -> Origins {
        let (source, origins) = self.traced(context, facts, graph, node);
        let targets = match graph.op(source) {
            Op::Const(Constant::Address { symbol, .. }) if !origins.is_open() => {
                facts.points_to.of_symbol(symbol)
            }
            _ => facts.points_to.of_node(graph.symbol, self.ancestor(source)),
        };
        Origins { targets, ..origins }
    }

    /// The origins of a pointer within its function, and the node that they were found at.
    #[inline]
    fn traced(
        &mut self,
        context: &Context,
        facts: &Facts,
        graph: &Graph,
        mut node: Node,
    ) -> (Node, Origins) {
        loop {
            let known = self.known[self.ancestor(node)];
            match graph.op(node) {
                Op::Const(constant) => {
                    return (node, self.of_constant(context, facts, graph, node, constant));
                }
                Op::Param(_) => return (node, known.1),
                _ if known.0 > 0 => return (node, known.1),
                Op::Gep { .. } | Op::Freeze => node = graph.input(node, 0),
                Op::Load(_) => return (node, Origins::seen_at(LATEST)),
                _ => return (node, Origins::seen_at(NEVER)),
            }
        }
    }

    /// Whether two pointers may point into one object.
    #[inline]
    pub fn meet(&self, facts: &Facts, a: Origins, b: Origins) -> bool {
        self.meet_locally(a, b) && facts.points_to.meet(a.targets, b.targets)
    }

    #[inline]
    fn meet_locally(&self, a: Origins, b: Origins) -> bool {
        if a.is_open() && b.is_open() {
            return true;
        }
        let (first, second) = (self.members(a), self.members(b));
        first
            .iter()
            .any(|&object| self.data[object].readable_from < b.outside || second.contains(&object))
            || second.iter().any(|&object| self.data[object].readable_from < a.outside)
    }

    /// Whether a call, or another thread at that point, can read and write what `origins` covers
    /// without being handed a pointer.
    #[inline]
    pub fn exposure(&self, origins: Origins, node: Node) -> (bool, bool) {
        if origins.is_open() {
            return (true, true);
        }
        let time = self.time(node);
        let members = self.members(origins).iter().map(|&object| &self.data[object]);
        members.fold((false, false), |seen, it| {
            (seen.0 || it.readable_from <= time, seen.1 || it.writable_from <= time)
        })
    }

    fn add(&mut self, kind: ObjectKind, size: Option<u64>, read_only: bool) -> Origins {
        let alone = EntityList::from_slice(&[self.data.next_key()], &mut self.pool);
        let from = if let ObjectKind::Global(_) = kind { 0 } else { NEVER };
        let (readable_from, writable_from) = (from, from);
        self.data.push(ObjectData {
            kind,
            size,
            read_only,
            returned: false,
            readable_from,
            writable_from,
            alone,
        });
        Origins { objects: alone, ..Origins::default() }
    }

    fn of_constant(
        &mut self,
        context: &Context,
        facts: &Facts,
        graph: &Graph,
        node: Node,
        value: Constant,
    ) -> Origins {
        match value {
            Constant::Address { symbol, .. }
                if !matches!(context.symbols[symbol].kind, SymbolKind::Unknown) =>
            {
                if let Some(&object) = self.globals.get(&symbol) {
                    return Origins { objects: self.data[object].alone, ..Origins::default() };
                }
                self.globals.insert(symbol, self.data.next_key());
                let size = context.delta(symbol).and_then(|delta| delta.size);
                let size = size.filter(|_| context.symbols[symbol].linkage.is_final());
                self.add(ObjectKind::Global(symbol), size, facts.is_read_only(context, symbol))
            }
            Constant::Undef | Constant::Poison => Origins::default(),
            Constant::Bits(0)
                if graph.ty(node) == Type::PTR && !graph.policy.contains(Policy::NULL_IS_VALID) =>
            {
                Origins::default()
            }
            _ => Origins::seen_at(LATEST),
        }
    }

    /// Finds the origins of every pointer. A set only grows, and no further than the limit.
    fn trace(&mut self, context: &Context, facts: &Facts, graph: &Graph, outline: &Outline) {
        // Edges into derived pointers, kept from the first loop variable on: only then can a source change.
        let mut edges = Vec::new();
        let mut changed = Vec::new();
        for (&step, time) in outline.steps().iter().zip(order::ranks(context, graph, outline)) {
            let Step::Node(node) = step else { continue };
            self.known[node].0 = time;
            if !graph.ty(node).is_pointer() {
                continue;
            }
            let (mut origins, derived) = self.start(context, facts, graph, node, time);
            let capture = |index| facts.capture(context, graph, node, index);
            for source in
                derived.then(|| sources(context, graph, node, capture)).into_iter().flatten()
            {
                if graph.floats(source) || self.known[source].0 > 0 {
                    let more = self.traced(context, facts, graph, source).1;
                    origins = self.union(facts, origins, more);
                } else {
                    changed.push(source);
                }
                if !changed.is_empty() {
                    edges.push((source, node));
                }
            }
            self.known[node].1 = origins;
        }
        edges.sort_unstable();
        edges.dedup();
        let mut waiting = EntitySet::new();
        changed.retain(|&source| waiting.insert(source));
        changed.reverse();
        while let Some(source) = changed.pop() {
            waiting.remove(source);
            let first = edges.partition_point(|edge| edge.0 < source);
            for &(_, user) in edges[first..].iter().take_while(|edge| edge.0 == source) {
                let merged = self.union(facts, self.known[user].1, self.known[source].1);
                if std::mem::replace(&mut self.known[user].1, merged) != merged
                    && waiting.insert(user)
                {
                    changed.push(user);
                }
            }
        }
    }

    /// The origins that a node has of its own, and whether it also takes those of its `sources`.
    fn start(
        &mut self,
        context: &Context,
        facts: &Facts,
        graph: &Graph,
        node: Node,
        time: Time,
    ) -> (Origins, bool) {
        match graph.op(node) {
            Op::Gep { .. }
            | Op::Port(_)
            | Op::Select
            | Op::Freeze
            | Op::Cast(Cast::AddressSpace) => (Origins::default(), true),
            Op::Const(constant) => (self.of_constant(context, facts, graph, node, constant), false),
            Op::Alloca { size, .. } => {
                let count =
                    graph.inputs(node).next().map_or(Some(1), |count| graph.as_unsigned(count));
                let size = count.and_then(|count| size.checked_mul(count)).filter(|&size| size > 0);
                (self.add(ObjectKind::Stack(node), size, false), false)
            }
            Op::Call(behaviour, _) => match &context.behaviours[behaviour] {
                it if it.builtin == Some(Builtin::ThreadLocal) => (Origins::default(), true),
                it if it.traits.contains(Traits::FRESH_RESULT) => {
                    (self.add(ObjectKind::Heap(node), None, false), true)
                }
                _ => (Origins::seen_at(time), true),
            },
            _ => (Origins::seen_at(time), false),
        }
    }

    fn union(&mut self, facts: &Facts, a: Origins, b: Origins) -> Origins {
        // Times are rounded up in a merge, so that a set changes only a few times.
        let outside = if a.outside.min(b.outside) > 1 && a.outside != b.outside {
            NEVER
        } else {
            a.outside.max(b.outside)
        };
        let (first, second) = (self.members(a), self.members(b));
        if second.iter().all(|object| first.contains(object)) {
            return Origins { outside, ..a };
        }
        if first.is_empty() {
            return Origins { outside, ..b };
        }
        let mut all: SmallVec<[Object; 8]> = first.iter().chain(second).copied().collect();
        all.sort_unstable();
        all.dedup();
        if all.len() > facts.origin_limit {
            // Those past the limit count as escaped, and so as part of the outside.
            all.retain(|object| !first.contains(object));
            for object in all {
                let data = &mut self.data[object];
                (data.readable_from, data.writable_from) =
                    (data.readable_from.min(1), data.writable_from.min(1));
            }
            return Origins { outside: NEVER, ..a };
        }
        Origins { objects: EntityList::from_slice(&all, &mut self.pool), outside, ..a }
    }

    fn find_escapes(&mut self, context: &Context, facts: &Facts, graph: &Graph, outline: &Outline) {
        // A capture in a loop reaches all of the loop, and so dates from the start of the outermost.
        let (mut loop_start, mut loop_end) = (0, 0);
        for (&step, time) in outline.steps().iter().zip(1..) {
            let Step::Node(node) = step else { continue };
            let (op, to_pointer) = (graph.op(node), graph.ty(node).is_pointer());
            let skipped = match op {
                Op::Theta(_) if time > loop_end => {
                    (loop_start, loop_end) = (time, outline.node_span(graph, node).end);
                    continue;
                }
                Op::Gep { .. }
                | Op::Port(_)
                | Op::Select
                | Op::Freeze
                | Op::Cast(Cast::AddressSpace) => continue,
                Op::Load(_) | Op::Compare(_) | Op::Binary(_) | Op::Cast(Cast::PtrToAddr) => {
                    continue;
                }
                Op::Call(it, _)
                    if context.behaviours[it].builtin == Some(Builtin::Marker) && !to_pointer =>
                {
                    continue;
                }
                Op::Store(_) | Op::Atomic(_) => 1,
                _ => 0,
            };
            let rank = self.known[node].0;
            let since = if time < loop_end && rank == time { loop_start } else { rank };
            for (index, input) in graph.inputs(node).enumerate().skip(skipped) {
                if self.known[input].1.objects.is_empty() {
                    continue;
                }
                let capture = facts.capture(context, graph, node, index);
                if capture == Capture::None || capture == Capture::Returned && to_pointer {
                    continue;
                }
                for &object in self.known[input].1.objects.as_slice(&self.pool) {
                    let data = &mut self.data[object];
                    if op == Op::Return {
                        data.returned = true;
                        continue;
                    }
                    data.readable_from = data.readable_from.min(since);
                    if capture != Capture::ReadOnly {
                        data.writable_from = data.writable_from.min(since);
                    }
                }
            }
        }
    }
}
