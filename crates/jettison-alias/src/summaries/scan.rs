//! Reads one body: what it does itself, and what it passes to functions that have summaries.

use cranelift_entity::SecondaryMap;
use jettison_graph::{
    BehaviourData, Builtin, Capture, Cast, Context, Flags, Graph, Label, Node, Op, Opaque,
    ParamTraits, Policy, Region, Step, Touch, Traits,
};
use smallvec::SmallVec;

use super::Callee;
use super::footprints::{Culprit, Footprint, Manner, Place};
use super::pointers::{Pointer, Pointers, parameter};
use super::site::Site;
use super::summary::{PROVABLE, Path, Summary};
use crate::calls::declared_to_synchronize;
use crate::{Facts, Size};

pub struct Scanner<'m> {
    context: &'m Context,
    facts: &'m Facts,
    pointers: Pointers<'m>,
    steps: Vec<Step>,
    /// Going backward, a loop's entry is not known yet at its back edges, and so counts as returning.
    labels: SecondaryMap<Label, Path>,
    regions: SecondaryMap<Region, Path>,
    summary: Summary,
    path: Path,
}

impl<'m> Scanner<'m> {
    pub fn new(context: &'m Context, facts: &'m Facts) -> Self {
        let (steps, labels, regions, path) = Default::default();
        let (pointers, summary) = (Pointers::new(context), Summary::new(0));
        Self { context, facts, pointers, steps, labels, regions, summary, path }
    }

    /// Returns the summary without the calls that it adds to `sites`.
    pub fn scan(&mut self, function: u32, graph: &Graph, sites: &mut Vec<Site<'m>>) -> Summary {
        self.steps.clear();
        self.steps.extend(graph.walk());
        self.pointers.trace(graph, &self.steps);
        self.labels.clear();
        self.begin(function, graph);
        // A `longjmp` may come back into the function from anywhere.
        let last = if graph.policy.contains(Policy::RETURNS_TWICE) {
            Path::Returning
        } else {
            Path::Parting
        };
        for index in (0..self.steps.len()).rev() {
            match self.steps[index] {
                Step::Leave(region) => {
                    self.path = graph.exit(region).map_or(last, |label| self.labels[label]);
                }
                Step::End(node) => self.labels[graph.end(node)] = self.path,
                Step::Enter(region) => {
                    self.regions[region] = self.path;
                    graph.label(region).into_iter().for_each(|it| self.labels[it] = self.path);
                }
                Step::Node(node) => {
                    let arms = graph.regions(node).iter().map(|&region| self.regions[region]);
                    self.path = arms.max().unwrap_or(self.path);
                    self.visit(graph, Culprit { function, node }, last, sites);
                }
            }
        }
        std::mem::replace(&mut self.summary, Summary::new(0))
    }

    fn begin(&mut self, function: u32, graph: &Graph) {
        let pointers =
            graph.params.iter().enumerate().filter(|it| graph.ty(it.1.node).is_pointer());
        self.summary = Summary::new(pointers.clone().map(|it| parameter(it.0)).sum());
        // What is dead afterwards may be used as scratch by a later pass.
        for (_, param) in pointers.filter(|it| !it.1.traits.contains(ParamTraits::READ_ONLY)) {
            let whole = Footprint::whole(Culprit { function, node: param.node });
            for (dead, path) in [
                (ParamTraits::DEAD_ON_RETURN, Path::Returning),
                (ParamTraits::DEAD_ON_UNWIND, Path::Parting),
            ] {
                if param.traits.contains(dead) {
                    let pointer = self.pointers.get(graph, param.node);
                    self.summary.add_behind(Touch::WRITE, path, pointer, whole);
                }
            }
        }
    }

    #[inline]
    fn visit(&mut self, graph: &Graph, culprit: Culprit, last: Path, sites: &mut Vec<Site<'m>>) {
        let node = culprit.node;
        match graph.op(node) {
            Op::Gep { .. } | Op::Port(_) | Op::Select | Op::Freeze | Op::Branch | Op::Scope => {}
            Op::Compare(_) | Op::Binary(_) | Op::Cast(Cast::AddressSpace | Cast::PtrToAddr) => {}
            Op::Load(_) => self.access(graph, culprit, Touch::READ),
            Op::Store(_) => self.access(graph, culprit, Touch::WRITE),
            Op::Atomic(_) => self.access(graph, culprit, Touch::all()),
            Op::Fence(_) => self.summary.synchronize(self.path, culprit),
            Op::Theta(_) => self.summary.lose(Traits::WILL_RETURN),
            Op::Call(behaviour, _) => {
                let behaviour = &self.context.behaviours[behaviour];
                let Some(callee) = self.facts.callee(self.context, graph, node) else {
                    return self.opaque_call(graph, culprit, behaviour);
                };
                let arguments = graph.arguments(node).map(|argument| {
                    let holds_pointer = self.context.holds_pointer(graph.ty(argument));
                    holds_pointer.then(|| self.pointer(graph, argument))
                });
                let unwinding = match graph.regions(node) {
                    [_, pad, ..] => self.regions[*pad],
                    _ => last,
                };
                sites.push(Site {
                    caller: Callee::from_u32(culprit.function),
                    callee,
                    behaviour,
                    arguments: arguments.collect::<SmallVec<_>>(),
                    path: self.path,
                    unwinding,
                    yields_pointer: graph.ty(node).is_pointer(),
                    culprit,
                    seen: None,
                });
            }
            Op::Return => {
                self.path = Path::Returning;
                graph
                    .inputs(node)
                    .for_each(|it| self.summary.returned |= self.pointers.parameters(it));
            }
            op => {
                self.leak(graph.inputs(node));
                if op == Op::Unwind {
                    self.summary.lose(Traits::NO_UNWIND);
                } else if op == Op::Opaque(Opaque::Unknown) {
                    self.summary.lose(PROVABLE);
                    self.summary.synchronize(self.path, culprit);
                }
            }
        }
    }

    /// Where a value points, with what points-to analysis knows of an escaped pointer.
    #[inline]
    fn pointer(&self, graph: &Graph, value: Node) -> Pointer {
        let mut pointer = self.pointers.get(graph, value);
        if pointer.other == Some(Place::ESCAPED) && graph.ty(value).is_pointer() {
            pointer.other = Some(Place::Escaped(self.facts.points_to.of_node(graph.symbol, value)));
        }
        pointer
    }

    #[inline]
    fn leak(&mut self, values: impl Iterator<Item = Node>) {
        let parameters = values.fold(0, |all, value| all | self.pointers.parameters(value));
        self.summary.leak(parameters, self.path);
    }

    #[inline]
    fn access(&mut self, graph: &Graph, culprit: Culprit, touch: Touch) {
        let node = culprit.node;
        if touch != Touch::READ {
            self.leak(graph.inputs(node).skip(1));
        }
        if graph.synchronizes(node) {
            self.summary.synchronize(self.path, culprit);
        }
        self.ordered(graph, node, touch);
        self.bytes(graph, culprit, touch, 0, self.context.size_of(graph.accessed_type(node)));
    }

    /// A volatile or atomic access lets a loop run for ever, and a volatile write may never end.
    fn ordered(&mut self, graph: &Graph, node: Node, touch: Touch) {
        let is_volatile = graph.flags(node).contains(Flags::VOLATILE);
        if is_volatile || graph.op(node).access().is_some() && !graph.is_plain(node) {
            self.summary.lose(Traits::NO_SYNC);
        }
        if is_volatile && touch != Touch::READ {
            self.summary.lose(Traits::WILL_RETURN);
        }
    }

    /// Adds an access to the bytes from one of a node's inputs on.
    #[inline]
    fn bytes(
        &mut self,
        graph: &Graph,
        culprit: Culprit,
        touch: Touch,
        input: usize,
        size: Option<u64>,
    ) {
        let mut pointer = self.pointer(graph, graph.input(culprit.node, input));
        pointer.other = pointer.other.filter(|&place| {
            !matches!(place, Place::Global(it) if self.facts.is_read_only(self.context, it))
        });
        let bytes = Size::of(size).extent();
        let manner =
            graph.op(culprit.node).tags().tbaa.expand().map_or(Manner::Untyped, Manner::Typed);
        let access = Footprint { manner, bytes, ..Footprint::whole(culprit) };
        self.summary.add_behind(touch, self.path, pointer, access);
    }

    /// A call of which only its attributes are known.
    fn opaque_call(&mut self, graph: &Graph, culprit: Culprit, behaviour: &BehaviourData) {
        let (call, path) = (culprit.node, self.path);
        let mut manner = Manner::Untyped;
        match behaviour.builtin {
            Some(Builtin::Marker | Builtin::ScopeDeclaration | Builtin::ThreadLocal) => return,
            Some(Builtin::StackRestore) => return,
            Some(builtin @ (Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet)) => {
                let size = graph.as_unsigned(graph.input(call, 2));
                self.ordered(graph, call, Touch::WRITE);
                self.bytes(graph, culprit, Touch::WRITE, 0, size);
                if builtin != Builtin::MemSet {
                    self.bytes(graph, culprit, Touch::READ, 1, size);
                }
                return;
            }
            Some(Builtin::Free(_)) => manner = Manner::Freed,
            _ => {}
        }
        let mut lost = PROVABLE - behaviour.traits;
        lost.set(Traits::NO_SYNC, lost.contains(Traits::NO_SYNC) && behaviour.builtin.is_none());
        self.summary.lose(lost);
        if declared_to_synchronize(self.context, graph, call, behaviour) {
            self.summary.synchronize(path, culprit);
        }
        self.summary.add_place(behaviour.other, path, Place::Outside, culprit);
        self.summary.add_place(behaviour.errno, path, Place::Errno, culprit);
        for (index, argument) in graph.arguments(call).enumerate() {
            if !self.context.holds_pointer(graph.ty(argument)) {
                continue;
            }
            let (passing, pointer) = (behaviour.passing(index), self.pointer(graph, argument));
            let frees = behaviour.builtin == u8::try_from(index).ok().map(Builtin::Free);
            let manner = if frees { manner } else { Manner::Untyped };
            let access = Footprint { manner, ..Footprint::whole(culprit) };
            self.summary.add_behind(passing.touch, path, pointer, access);
            let followed = passing.capture == Capture::Returned && graph.ty(call).is_pointer();
            if passing.capture != Capture::None && !followed {
                self.summary.leak(pointer.parameters, path);
            }
        }
    }
}

/// The pointers that a call passes, by argument.
pub type Arguments = SmallVec<[Option<Pointer>; 4]>;
