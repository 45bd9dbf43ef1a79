//! Finds the accesses whose address does not change as their innermost loop goes round.

use cranelift_entity::SecondaryMap;
use jettison_graph::{Effects, Node, Op, Span, Step, Time};
use rustc_hash::FxHashMap;

use crate::Cx;
use crate::motion::only_computes;

/// What a value depends on, through operations that only compute and through loads.
#[derive(Clone, Copy, Default)]
struct Source {
    /// The last time at which something that it depends on takes a value of its own.
    since: Time,
    /// The last load that it depends on.
    load: Option<Node>,
}

/// An access whose address does not change in its innermost loop.
pub struct Access {
    pub node: Node,
    pub theta: Node,
    /// The loop around `theta` in which the address does change.
    pub varies_in: Option<Node>,
    /// The load in `theta` that the address comes from.
    pub hangs_on: Option<Node>,
    /// Whether `theta` stores to this very address.
    pub is_stored: bool,
}

#[derive(Default)]
pub struct Steady {
    sources: SecondaryMap<Node, Source>,
}

impl Steady {
    /// Each such access in the span of a loop nest.
    pub fn accesses(&mut self, cx: &mut Cx<'_>, span: Span) -> Vec<Access> {
        let steps = &cx.alias.outline.steps()[span.start as usize - 1..span.end as usize];
        let nodes: Vec<_> = steps
            .iter()
            .filter_map(|&step| if let Step::Node(node) = step { Some(node) } else { None })
            .collect();
        let mut stores = FxHashMap::<_, Vec<Time>>::default();
        for &node in nodes.iter().filter(|&&it| matches!(cx.graph.op(it), Op::Store(_))) {
            let address = cx.alias.location(cx.graph, node).address;
            let times = stores.entry((address.base, address.offset)).or_default();
            times.push(cx.alias.outline.time(node));
        }

        let mut found = Vec::new();
        for node in nodes {
            let (op, time) = (cx.graph.op(node), cx.alias.outline.time(node));
            let mut source = Source { since: time, load: None };
            let theta = cx.alias.outline.theta(cx.graph.region(node));
            if let (Op::Load(_) | Op::Store(_), Some(theta)) = (op, theta) {
                let inside = cx.alias.outline.loop_span(cx.graph, theta);
                let address = self.sources[cx.graph.input(node, 0)];
                let at = cx.alias.location(cx.graph, node).address;
                let is_stored = stores.get(&(at.base, at.offset)).is_some_and(|times| {
                    let next = times.get(times.partition_point(|&it| it < inside.start));
                    next.is_some_and(|&it| inside.contains(it))
                });
                if address.since < inside.start && repeats(cx, node, theta) {
                    let outline = &cx.alias.outline;
                    let hangs_on = address.load.filter(|&it| inside.contains(outline.time(it)));
                    let varies_in = std::iter::successors(Some(theta), |&it| {
                        outline.theta(cx.graph.region(it))
                    })
                    .find(|&it| outline.loop_span(cx.graph, it).start <= address.since);
                    found.push(Access { node, theta, varies_in, hangs_on, is_stored });
                }
                if cx.graph.is_plain(node) && !is_stored {
                    source = Source { load: Some(node), ..address };
                }
            } else if !cx.graph.is_port(node)
                && !cx.graph.has_regions(node)
                && only_computes(cx, node).is_some_and(|it| !it.contains(Effects::READS))
            {
                let inputs = cx.graph.inputs(node).map(|input| self.sources[input]);
                source.since = inputs.clone().map(|it| it.since).max().unwrap_or(0);
                source.load =
                    inputs.filter_map(|it| it.load).max_by_key(|&it| cx.alias.outline.time(it));
            }
            self.sources[node] = source;
        }
        found
    }
}

/// Whether the loop may go round again after a node, which is not so on its way out.
pub fn repeats(cx: &Cx<'_>, node: Node, theta: Node) -> bool {
    let end = cx.alias.outline.loop_span(cx.graph, theta).end;
    cx.alias.reach.resumes(cx.graph.region(node)) <= end
}
