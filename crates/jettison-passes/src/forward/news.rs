//! What has changed since the last run, so that a later one does not repeat the searches that failed.

use cranelift_entity::EntitySet;
use jettison_alias::{Granules, Location};
use jettison_graph::{Edits, Graph, Node};

use crate::Cx;

#[derive(Default)]
pub struct News {
    /// The bytes of accesses that were moved, copied or made.
    accesses: Granules<()>,
    /// The numbers of values that now stand for others too, which may make more addresses equal.
    values: EntitySet<Node>,
}

fn is_displaced(graph: &Graph, node: Node) -> bool {
    graph.edits(node).intersects(Edits::NEW | Edits::COPY | Edits::MOVED)
}

impl News {
    /// Takes note of a node that the walk has just passed.
    #[inline]
    pub fn note(&mut self, cx: &mut Cx<'_>, node: Node) {
        let graph = &*cx.graph;
        if !graph.is_live(node) {
            self.values.insert(cx.alias.number(graph, graph.resolve(node)));
        } else if is_displaced(graph, node) && graph.is_plain(node) {
            let location = cx.alias.location(graph, node);
            self.accesses.insert(&cx.alias, &location, ());
        }
    }

    #[inline]
    pub fn concern(&self, cx: &Cx<'_>, load: Node, location: &Location) -> bool {
        let base = location.address.base;
        let is_new = |value| {
            self.values.contains(value) || is_displaced(cx.graph, value) && !cx.graph.floats(value)
        };
        is_displaced(cx.graph, load)
            || self.accesses.near(&cx.alias, location).next().is_some()
            || cx.alias.base(base).values().any(is_new)
    }
}
