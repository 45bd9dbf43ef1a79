//! The shape of a small nest of natural loops.

use jettison_graph::{Graph, Node, Op, Outline, Region, Span, Step, Time};
use smallvec::SmallVec;

use crate::paths::Point;

/// A natural loop with all that it holds, less an arm that counts as leaving it.
#[derive(Clone)]
pub struct Nest {
    pub theta: Node,
    /// The part that repeats.
    pub span: Span,
    /// An arm that control is taken never to come back from.
    pub cut: Option<Region>,
}

impl Nest {
    pub fn new(graph: &Graph, outline: &Outline, theta: Node) -> Self {
        Self { theta, span: outline.loop_span(graph, theta), cut: None }
    }

    pub fn is_cut(&self, outline: &Outline, time: Time) -> bool {
        self.cut.is_some_and(|arm| outline.span(arm).contains(time))
    }

    /// Its nodes, in the order of time.
    pub fn nodes<'a>(&'a self, outline: &'a Outline) -> impl Iterator<Item = Node> + 'a {
        (self.span.start..=self.span.end).filter_map(move |time| match outline.step(time) {
            Step::Node(node) if !self.is_cut(outline, time) => Some(node),
            _ => None,
        })
    }

    pub fn holds(&self, outline: &Outline, node: Node) -> bool {
        self.span.contains(outline.time(node))
    }

    /// The thetas of the nest around a node, from the inside out.
    pub fn loops_around<'a>(
        &self,
        graph: &'a Graph,
        outline: &'a Outline,
        node: Node,
    ) -> impl Iterator<Item = Node> + use<'a> {
        let outermost = self.theta;
        std::iter::successors(outline.theta(graph.region(node)), move |&theta| {
            outline.theta(graph.region(theta)).filter(|_| theta != outermost)
        })
    }

    /// The exits that start another iteration of a theta.
    pub fn back_edges(
        &self,
        graph: &Graph,
        outline: &Outline,
        theta: Node,
    ) -> SmallVec<[Region; 2]> {
        let head = graph.label(graph.entries(theta)[0]).expect("an entry has a label");
        let goes_round = |&exit: &Region| {
            exit != graph.prologue(theta) && !self.is_cut(outline, outline.span(exit).end)
        };
        graph.exits(head).iter().copied().filter(goes_round).collect()
    }

    /// Whether no iteration of a theta goes round without running a node.
    pub fn runs_each_lap(&self, graph: &Graph, outline: &Outline, theta: Node, node: Node) -> bool {
        let sees = |&exit: &Region| Point::end(outline, exit).sees(graph, outline, node);
        outline.theta(graph.region(node)) == Some(theta)
            && self.back_edges(graph, outline, theta).iter().all(sees)
    }

    /// The values that a port may get.
    pub fn inputs(&self, graph: &Graph, outline: &Outline, port: Node) -> SmallVec<[Node; 4]> {
        let Op::Port(label) = graph.op(port) else { return SmallVec::new() };
        let exits = graph.exits(label).iter();
        let taken = exits.filter(|&&exit| !self.is_cut(outline, outline.span(exit).end));
        taken.map(|&exit| graph.passed(exit, port)).collect()
    }

    /// Whether control that enters an arm leaves the innermost loop around it at once.
    pub fn leaves(&self, graph: &Graph, outline: &Outline, arm: Region) -> bool {
        let is_outside = |label| {
            let span = outline.theta(arm).map(|theta| outline.loop_span(graph, theta));
            span.is_some_and(|span| !span.contains(outline.label_time(graph, label)))
        };
        self.cut == Some(arm)
            || graph.exit(arm).is_some_and(is_outside)
                && graph.nodes(arm).all(|node| !graph.has_regions(node))
    }
}

/// The theta of which a node is a loop variable.
pub fn varied_by(graph: &Graph, node: Node) -> Option<Node> {
    match graph.op(node) {
        Op::Port(label) if graph.is_entry(label) => Some(graph.holder(label)),
        _ => None,
    }
}
