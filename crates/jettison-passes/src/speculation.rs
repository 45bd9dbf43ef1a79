//! The one test of whether a node is safe to run where it might not have run.

use jettison_alias::{Accesses, Location, ObjectKind, Size};
use jettison_graph::{
    Align, Builtin, Edits, Effects, Graph, Node, Op, ParamTraits, PointerFacts, Policy, Span, Touch,
};

use crate::Cx;
use crate::paths::Point;

/// How many GEPs are followed to the pointer that carries a promise.
const LONGEST_CHAIN: usize = 8;

#[derive(Default)]
pub struct Speculation {
    /// The nodes that may free any memory, and those that may free a caller's. Indexed on first need.
    frees: [Option<Accesses>; 2],
}

impl Speculation {
    /// Whether a node without regions can run at `point` whatever its inputs are. If it is a load,
    /// [`Speculation::readable`] gives the alignment that it may claim there.
    pub fn is_safe(&mut self, cx: &mut Cx<'_>, node: Node, point: Point) -> bool {
        match cx.graph.op(node) {
            Op::Load(_) if cx.graph.is_plain(node) => {
                let location = cx.alias.location(cx.graph, node);
                self.readable(cx, &location, point).is_some()
            }
            _ => Effects::READS.contains(cx.alias.effects(cx.graph, node)),
        }
    }

    /// If a load of `location` at `point` cannot fault, the alignment that is known there.
    pub fn readable(
        &mut self,
        cx: &mut Cx<'_>,
        location: &Location,
        point: Point,
    ) -> Option<Align> {
        if cx.graph.policy.contains(Policy::SANITIZED) {
            return None;
        }
        let (mut pointer, mut offset) = (cx.graph.resolve(location.pointer), 0i64);
        // `location` may be a part of what its pointer points to.
        let start = cx.alias.address(cx.graph, pointer);
        offset += location
            .address
            .offset
            .checked_sub(start.offset)
            .filter(|_| start.base == location.address.base)?;
        for _ in 0..LONGEST_CHAIN {
            match cx.graph.op(pointer) {
                // Each step stays in bounds, so that no `inbounds` makes the address poison.
                Op::Gep { offset: step } if step >= 0 && cx.graph.inputs(pointer).len() == 1 => {
                    (pointer, offset) = (cx.graph.input(pointer, 0), offset.checked_add(step)?);
                }
                _ => break,
            }
        }
        let (facts, lasting) = promise(cx, pointer)?;
        let end = u64::try_from(offset).ok()?.checked_add(location.size.bytes()?.into())?;
        let holds = end <= facts.dereferenceable
            && (lasting || !self.may_be_freed(cx, location, pointer, point));
        holds.then(|| facts.align.at(offset))
    }

    /// Whether the location may be freed on some path from the definition of `pointer` to `point`.
    fn may_be_freed(
        &mut self,
        cx: &mut Cx<'_>,
        location: &Location,
        pointer: Node,
        point: Point,
    ) -> bool {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let mut span = Span { start: outline.time(pointer) + 1, end: point.time - 1 };
        let mut region = point.region;
        while let Some(theta) =
            outline.theta(region).filter(|&theta| outline.node_span(graph, theta).end > span.end)
        {
            if graph.body(theta).is_some() && outline.loop_span(graph, theta).contains(span.start) {
                break;
            }
            (span.end, region) = (outline.loop_span(graph, theta).end, graph.region(theta));
        }
        // `noalias` speaks only of what is accessed. Until then, any pointer may free the object.
        let is_restricted = cx
            .alias
            .objects(location.class.origins)
            .any(|it| matches!(it.kind, ObjectKind::Restricted(_)));
        let is_callers = matches!(graph.op(pointer), Op::Param(_));
        let frees =
            self.frees[usize::from(is_callers)].get_or_insert_with(|| index_frees(cx, is_callers));
        let mut untagged = location.untagged().perishable();
        if is_restricted {
            untagged.class.origins = untagged.class.origins.untraced();
        } else {
            untagged.class.read_only = cx.alias.lies_in(location, |object| object.read_only);
        }
        untagged.size = Size::Anywhere;
        frees.last_reaching(&mut cx.alias, cx.graph, &untagged, span, point.region).is_some()
    }
}

fn index_frees(cx: &Cx<'_>, of_callers: bool) -> Accesses {
    let mut frees = Accesses::with_capacity(Touch::WRITE, 0);
    let outline = &cx.alias.outline;
    for &(time, node) in outline.memory_nodes(outline.whole()) {
        let ends_local = matches!(
            cx.alias.builtin(cx.graph, node),
            Some(Builtin::LifetimeEnd | Builtin::StackRestore)
        );
        if outline.time(node) == time
            && cx.alias.may_free(cx.graph, node)
            && !(of_callers && ends_local)
        {
            frees.push(&cx.alias, cx.graph, node, None);
        }
    }
    frees
}

/// What is promised of a pointer, and whether that lasts for the whole call.
fn promise(cx: &Cx<'_>, pointer: Node) -> Option<(PointerFacts, bool)> {
    let graph: &Graph = cx.graph;
    match graph.op(pointer) {
        Op::Const(constant) => Some((cx.context.promise_of(constant)?, true)),
        Op::Alloca { size, align } if graph.inputs(pointer).len() == 0 => Some((
            PointerFacts { dereferenceable: size, align },
            cx.alias.is_in_frame(graph, pointer),
        )),
        Op::Call(..) if cx.alias.builtin(graph, pointer) == Some(Builtin::ThreadLocal) => {
            promise(cx, graph.input(pointer, 0))
        }
        Op::Call(behaviour, _) if !graph.edits(pointer).contains(Edits::SPECULATED) => {
            Some((cx.context.behaviours[behaviour].result, false))
        }
        Op::Param(index) => {
            let owned = graph.params[index as usize].traits.contains(ParamTraits::BY_VALUE);
            let declared = graph.pointer_facts.get(&pointer).copied();
            let passed = cx.alias.facts.passed(graph.symbol, index).filter(|passed| {
                !owned && declared.is_none_or(|it| it.dereferenceable <= passed.dereferenceable)
            });
            passed.map(|passed| (passed, true)).or(declared.map(|declared| (declared, owned)))
        }
        _ => Some((*graph.pointer_facts.get(&pointer)?, false)),
    }
}
