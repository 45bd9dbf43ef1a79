//! What the passes that copy or nest loops have in common.

use jettison_graph::{
    Builder, Builtin, Copies, Graph, Label, Landing, LoopHints, Node, Op, Opaque, Region, Step,
    Traits, Type,
};

use crate::motion::{Motion, may_leave};
use crate::{Cx, Stays};

/// A natural loop that may be reshaped.
#[derive(Clone, Copy)]
pub struct Loop {
    pub theta: Node,
    pub prologue: Region,
    pub body: Region,
    pub head: Label,
}

impl Loop {
    /// The natural loops without inner ones, of at most `steps` steps.
    pub fn innermost(cx: &Cx<'_>, steps: u32) -> Vec<Self> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let mut last_end = 0;
        let natural = |&theta: &Node| {
            let span = outline.node_span(graph, theta);
            let is_innermost = std::mem::replace(&mut last_end, span.end) < span.start;
            let allowed = may_leave(cx, theta).is_ok()
                && !graph.hints(theta).contains(LoopHints::NO_TRANSFORMS);
            let body = graph
                .body(theta)
                .filter(|_| is_innermost && allowed && span.end - span.start <= steps)?;
            Some(Self { theta, prologue: graph.prologue(theta), body, head: graph.label(body)? })
        };
        outline.thetas().iter().filter_map(natural).collect()
    }

    /// Plans for every small innermost loop. All are made before any is carried out, since that
    /// outdates the outline.
    pub fn plan_each<T>(
        cx: &mut Cx<'_>,
        steps: u32,
        plan: fn(&mut Cx<'_>, &mut Motion, Self) -> Result<T, Stays>,
    ) -> Vec<(Self, T)> {
        let (mut motion, loops) = (Motion::default(), Self::innermost(cx, steps));
        loops.into_iter().filter_map(|it| Some((it, plan(cx, &mut motion, it).ok()?))).collect()
    }

    /// The regions that go round again.
    pub fn back_edges(self, graph: &Graph) -> impl Iterator<Item = Region> {
        graph.exits(self.head).iter().copied().filter(move |&exit| exit != self.prologue)
    }

    /// The branch that ends the body and its empty arm, if that is the only way round.
    pub fn bottom(self, graph: &Graph) -> Option<(Node, Region)> {
        let test = graph.last(self.body).filter(|&last| graph.op(last) == Op::Branch)?;
        let back = self.back_edges(graph).next().filter(|&back| graph.first(back).is_none())?;
        (graph.exits(self.head).len() == 2 && graph.owner(back) == Some(test))
            .then_some((test, back))
    }

    /// The live nodes of the body.
    pub fn nodes<'a>(self, cx: &'a Cx<'_>) -> impl Iterator<Item = Node> + 'a {
        let span = cx.alias.outline.span(self.body);
        let node = |step: &Step| if let Step::Node(node) = *step { Some(node) } else { None };
        cx.alias.outline.steps()[span.start as usize..span.end as usize].iter().filter_map(node)
    }

    /// Whether the body makes a real call, across which a value would not stay in a register.
    pub fn calls(self, cx: &Cx<'_>) -> bool {
        self.nodes(cx).any(|node| is_real_call(cx, node))
    }
}

/// Whether a node is a call that stays one in machine code.
pub fn is_real_call(cx: &Cx<'_>, node: Node) -> bool {
    cx.alias.behaviour(cx.graph, node).is_some_and(|call| match call.builtin {
        Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) => {
            cx.graph.as_unsigned(cx.graph.input(node, 2)).is_none()
        }
        Some(Builtin::Allocate { .. } | Builtin::Free(_)) => true,
        Some(_) => false,
        None => !call.traits.contains(Traits::SPECULATABLE),
    })
}

/// Checks that what these steps pass may be copied, and its edges redirected.
pub fn may_copy(cx: &Cx<'_>, mut steps: impl Iterator<Item = Step>) -> Result<(), Stays> {
    let graph = &*cx.graph;
    let is_free = |step| match step {
        Step::Enter(region) => !graph.is_unique(region) && graph.landing(region) != Landing::Closed,
        Step::Node(node) => {
            (graph.ty(node) == Type::Void || cx.may_keep(graph.ty(node)))
                && !cx.alias.traits(graph, node).contains(Traits::UNIQUE)
                && cx.alias.builtin(graph, node) != Some(Builtin::ScopeDeclaration)
                && !matches!(graph.op(node), Op::Alloca { .. })
                && !matches!(graph.op(node), Op::Opaque(opaque) if opaque != Opaque::Pure)
        }
        Step::Leave(_) | Step::End(_) => true,
    };
    if steps.all(is_free) { Ok(()) } else { Err(Stays::Pinned) }
}

/// Gives a label without ports one for each of `values`, in that order, with what is known of them.
pub fn ports_like(cx: &mut Cx<'_>, label: Label, values: &[Node]) -> Vec<Node> {
    let ports = Builder::new(cx.graph).ports_for(label, values);
    ports.iter().zip(values).for_each(|(&port, &value)| cx.alias.inherit(port, value));
    ports
}

/// Sends the exits to label `from` to `to`, which has no ports yet, and whose new ones replace the old.
pub fn hand_over(cx: &mut Cx<'_>, from: Label, to: Label) {
    let old: Vec<_> = cx.graph.ports(from).collect();
    let new = ports_like(cx, to, &old);
    while let Some(&exit) = cx.graph.exits(from).last() {
        let values = cx.graph.clear_exit(exit);
        cx.graph.set_exit(exit, to, &values);
    }
    old.into_iter().zip(new).for_each(|(old, new)| cx.graph.replace(old, new));
}

/// Gives copies what is known of their originals.
pub fn inherit(cx: &mut Cx<'_>, copies: &Copies) {
    let mut pairs: Vec<_> = copies.nodes.iter().collect();
    pairs.sort_unstable();
    pairs
        .into_iter()
        .filter(|pair| pair.1 > pair.0)
        .for_each(|(&original, &copy)| cx.alias.inherit(copy, original));
}
