//! What calls, fences and other nodes without a single address do to a location.

use jettison_graph::{
    BehaviourData, Builtin, Capture, Context, Effects, Flags, Graph, Node, Op, Opaque, Touch,
    Traits,
};

use crate::{Aliasing, Answer, Class, Facts, Location, ObjectKind, Size};

/// Whether a call's attributes leave open that it synchronizes with another thread.
pub(crate) fn declared_to_synchronize(
    context: &Context,
    graph: &Graph,
    call: Node,
    behaviour: &BehaviourData,
) -> bool {
    // LLVM infers `argmem` even for a lock, so only a declaration is taken at its word.
    let inferred =
        || graph.callee(call).is_some_and(|callee| context.symbols[callee].linkage.is_defined());
    !behaviour.traits.contains(Traits::NO_SYNC)
        && behaviour.touch().contains(Touch::WRITE)
        && (behaviour.other.contains(Touch::WRITE) || inferred())
}

impl Facts {
    /// What a node may keep of one of its inputs, as far as the rest of its function can tell.
    pub(crate) fn capture(
        &self,
        context: &Context,
        graph: &Graph,
        node: Node,
        input: usize,
    ) -> Capture {
        let Op::Call(behaviour, _) = graph.op(node) else { return Capture::Full };
        let declared = context.behaviours[behaviour].passing(input).capture;
        let summary = self.summary(context, graph, node);
        summary.map_or(declared, |it| declared.min(it.capture(input, graph.has_regions(node))))
    }
}

impl<'m> Aliasing<'m> {
    #[inline]
    pub fn behaviour(&self, graph: &Graph, node: Node) -> Option<&'m BehaviourData> {
        if let Op::Call(behaviour, _) = graph.op(node) {
            Some(&self.context.behaviours[behaviour])
        } else {
            None
        }
    }

    #[inline]
    pub fn builtin(&self, graph: &Graph, node: Node) -> Option<Builtin> {
        self.behaviour(graph, node)?.builtin
    }

    /// The effects of a node, with all that is known of its callee. Passes use this, not
    /// [`Graph::effects`].
    #[inline]
    pub fn effects(&self, graph: &Graph, node: Node) -> Effects {
        let effects = graph.effects(self.context, node);
        let returns = effects.contains(Effects::LEAVES)
            && self.summary(graph, node).is_some()
            && !graph.has_regions(node)
            && self.traits(graph, node).contains(Traits::NO_UNWIND | Traits::WILL_RETURN);
        if returns { effects - Effects::LEAVES } else { effects }
    }

    /// What is known of a call's unwinding, returning, freeing and synchronizing.
    #[inline]
    pub fn traits(&self, graph: &Graph, call: Node) -> Traits {
        self.behaviour(graph, call).map_or(Traits::empty(), |behaviour| behaviour.traits)
            | self.summary(graph, call).map_or(Traits::empty(), |summary| summary.traits)
    }

    /// Whether a node may let another thread read and write all that it can reach.
    pub fn may_synchronize(&self, graph: &Graph, node: Node) -> bool {
        let Some(behaviour) = self.behaviour(graph, node) else {
            return graph.synchronizes(node) || graph.op(node) == Op::Opaque(Opaque::Unknown);
        };
        declared_to_synchronize(self.context, graph, node, behaviour)
            && !self.traits(graph, node).contains(Traits::NO_SYNC)
    }

    /// Whether memory that a node may write could be gone afterwards.
    pub fn may_free(&self, graph: &Graph, node: Node) -> bool {
        match self.behaviour(graph, node).map(|behaviour| behaviour.builtin) {
            Some(Some(Builtin::Free(_) | Builtin::LifetimeEnd | Builtin::StackRestore)) => true,
            Some(Some(_)) => false,
            Some(None) => !self.traits(graph, node).contains(Traits::NO_FREE | Traits::NO_SYNC),
            None => self.may_synchronize(graph, node),
        }
    }

    /// The bytes that a copy or a fill writes.
    pub fn destination(&mut self, graph: &Graph, call: Node) -> Option<Location> {
        let writes = matches!(
            self.builtin(graph, call)?,
            Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet
        );
        writes.then(|| self.bulk_operand(graph, call, 0))
    }

    /// The bytes that a copy reads.
    pub fn source(&mut self, graph: &Graph, call: Node) -> Option<Location> {
        let reads = matches!(self.builtin(graph, call)?, Builtin::MemCopy | Builtin::MemMove);
        reads.then(|| self.bulk_operand(graph, call, 1))
    }

    fn bulk_operand(&mut self, graph: &Graph, call: Node, index: usize) -> Location {
        let size = Size::of(graph.as_unsigned(graph.input(call, 2)));
        self.pointee(graph, graph.input(call, index), size, Some(call))
    }

    /// What any node, without those in its regions, may do to a location. Only the kinds of access
    /// in `asked` are looked for.
    pub fn touch(
        &mut self,
        graph: &Graph,
        node: Node,
        location: &Location,
        mut asked: Touch,
    ) -> Touch {
        if location.class.read_only {
            asked -= Touch::WRITE;
        }
        let own = match graph.op(node) {
            Op::Load(_) => Touch::READ,
            Op::Store(_) => Touch::WRITE,
            Op::Atomic(_) => Touch::all(),
            Op::Call(..) => return self.call_touch(graph, node, location, asked),
            _ => Touch::empty(),
        } & asked;
        let shared = if self.may_synchronize(graph, node) {
            self.exposed(&location.class, node)
        } else {
            Touch::empty()
        };
        let hits = !own.is_empty() && {
            let other = self.location(graph, node);
            self.alias(graph, location, &other) != Answer::No
        };
        if hits { own | shared & asked } else { shared & asked }
    }

    /// The most that a node may do to any location of a class, through pointers or otherwise.
    pub(crate) fn class_touch(&mut self, graph: &Graph, node: Node, class: &Class) -> Touch {
        let mut touch = self.shared_touch(graph, node, class);
        for input in graph.inputs(node).filter(|&input| graph.ty(input).is_pointer()) {
            let origins = self.origins(graph, input);
            touch |= if self.objects.meet(self.facts, origins, class.origins) {
                Touch::all()
            } else {
                Touch::empty()
            };
        }
        if self.builtin(graph, node) == Some(Builtin::StackRestore) { Touch::all() } else { touch }
    }

    /// What code that holds no pointer of ours may do to a class while `node` runs.
    #[inline]
    pub fn exposed(&self, class: &Class, node: Node) -> Touch {
        match self.objects.exposure(class.origins, node) {
            (_, true) => Touch::all(),
            (true, false) => Touch::READ,
            (false, false) => Touch::empty(),
        }
    }

    fn call_touch(
        &mut self,
        graph: &Graph,
        call: Node,
        location: &Location,
        asked: Touch,
    ) -> Touch {
        let behaviour = self.behaviour(graph, call).expect("a call has a behaviour");
        match behaviour.builtin {
            Some(Builtin::Marker | Builtin::ScopeDeclaration | Builtin::ThreadLocal) => {
                return Touch::empty();
            }
            Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) => {
                let parts = [
                    (Touch::WRITE, self.destination(graph, call)),
                    (Touch::READ, self.source(graph, call)),
                ];
                let hits = |part: Location| self.alias(graph, location, &part) != Answer::No;
                return parts
                    .iter()
                    .filter(|part| part.1.is_some_and(hits))
                    .map(|part| part.0 & asked)
                    .collect();
            }
            Some(Builtin::StackRestore) => {
                let lasts = self.lies_in(location, |object| match object.kind {
                    ObjectKind::Stack(node) => self.is_in_frame(graph, node),
                    _ => true,
                });
                return if lasts { Touch::empty() } else { Touch::WRITE & asked };
            }
            _ => {}
        }
        if asked.is_empty() || self.tags_apart(graph, &location.class, self.tags(graph, call)) {
            return Touch::empty();
        }
        let summary = self.summary(graph, call);
        let is_quiet = summary.is_some_and(|it| it.traits.contains(Traits::NO_SYNC));
        let synchronizes =
            !is_quiet && declared_to_synchronize(self.context, graph, call, behaviour);
        let unseen = if synchronizes { Touch::all() } else { behaviour.other };
        let declared = self.declared_touch(graph, call, unseen, location, asked);
        summary.map_or(declared, |it| self.summarized_touch(graph, call, it, location, declared))
    }

    /// The kinds of access in `asked` that a call's attributes do not rule out. `unseen` is what it
    /// may do to memory that it is not handed.
    fn declared_touch(
        &mut self,
        graph: &Graph,
        call: Node,
        mut unseen: Touch,
        location: &Location,
        asked: Touch,
    ) -> Touch {
        let behaviour = self.behaviour(graph, call).expect("a call has a behaviour");
        if !unseen.contains(behaviour.errno) && self.may_be_errno(&location.class) {
            unseen |= behaviour.errno;
        }
        let mut found = unseen & asked & self.exposed(&location.class, call);
        for (index, argument) in graph.arguments(call).enumerate() {
            if found == asked {
                break;
            }
            let passing = behaviour.passing(index);
            let mut touch = passing.touch & (asked - found);
            if matches!(
                behaviour.builtin,
                Some(Builtin::LifetimeStart | Builtin::LifetimeEnd | Builtin::Free(_))
            ) {
                touch -= Touch::READ;
            }
            if touch.is_empty() {
                continue;
            }
            if graph.ty(argument).is_pointer() {
                let size = passing.by_value.map_or(Size::Anywhere, |bytes| Size::of(Some(bytes)));
                let passed = self.pointee(graph, argument, size, None);
                found |= if self.alias(graph, location, &passed) == Answer::No {
                    Touch::empty()
                } else {
                    touch
                };
            } else if self.context.holds_pointer(graph.ty(argument)) {
                // Its pointers escaped when they went into the vector or aggregate.
                found |= touch & self.exposed(&location.class, call);
            }
        }
        found
    }

    /// Whether a stack object has its place for the whole call, whatever is restored.
    pub fn is_in_frame(&self, graph: &Graph, object: Node) -> bool {
        let is_fixed = |node| {
            graph.region(node) == Graph::ROOT
                && graph.inputs(node).all(|count| graph.as_unsigned(count).is_some())
                && self.outline.time(node) < self.reach.first_branch
        };
        graph.floats(object) || graph.is_live(object) && is_fixed(object)
    }

    pub(crate) fn may_be_errno(&self, class: &Class) -> bool {
        let local = !class.origins.is_open()
            && self
                .objects(class.origins)
                .all(|object| matches!(object.kind, ObjectKind::Stack(_) | ObjectKind::Heap(_)));
        let errno = &self.context.errno_tbaa;
        let other_type = class.tags.tbaa.expand().is_some_and(|tag| {
            !errno.is_empty()
                && errno.iter().all(|&int| self.facts.types.apart(self.context, tag, int))
        });
        !local && !other_type && !class.origins.targets.is_private()
    }

    /// Whether a node is a volatile or atomic access, or a fence.
    pub fn is_ordered(&self, graph: &Graph, node: Node) -> bool {
        match graph.op(node) {
            Op::Load(_) | Op::Store(_) => !graph.is_plain(node),
            Op::Atomic(_) | Op::Fence(_) => true,
            _ => graph.flags(node).contains(Flags::VOLATILE),
        }
    }
}
