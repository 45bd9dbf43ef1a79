//! How the loops of the final code relate to those that the user wrote.
//!
//! One loop of the source may have become several versions, or a nest. An access is worth reporting
//! only if it stays in the version that is meant to run, at an address that the whole nest leaves alone.

use std::collections::{HashMap, HashSet};
use std::iter;

use jettison_graph::{Graph, LoopHints, Node, Op, Outline, Type};
use jettison_report::Site;
use jettison_report::record::{Language, Version};

use super::marks::Mark;
use super::source::{Function, Location};

/// The loops of one function of the final code.
pub struct Loops<'a> {
    pub function: Function<'a>,
    outline: Outline,
    /// The versions that are known.
    versions: HashMap<Node, Version>,
}

impl<'a> Loops<'a> {
    pub fn new(function: Function<'a>) -> Self {
        let (graph, outline) = (function.graph, Outline::new(function.graph));
        let with = |hint| {
            outline.thetas().iter().copied().filter(move |&it| graph.hints(it).contains(hint))
        };
        let mut versions = HashMap::new();

        let has_vectors = |&theta: &Node| {
            graph.nodes_inside(theta).any(|it| matches!(graph.ty(it), Type::Compound(_)))
        };
        let (vector, scalar): (Vec<_>, Vec<_>) = with(LoopHints::VECTORIZED).partition(has_vectors);
        // A vector loop loses its own place, but its instructions keep theirs.
        let places = |theta| graph.nodes_inside(theta).filter_map(|it| function.location(it));
        let vectorized: HashSet<_> = vector.into_iter().flat_map(places).collect();
        for theta in scalar {
            let is_remainder = places(theta).any(|it| vectorized.contains(&it));
            versions.insert(theta, if is_remainder { Version::Fallback } else { Version::Unknown });
        }

        let is_fallback =
            |&theta: &Node| graph.nodes_inside(theta).any(|it| Mark::Fallback.is_on(function, it));
        let (fallbacks, others): (Vec<_>, Vec<_>) =
            with(LoopHints::NO_VERSIONING).partition(is_fallback);
        for theta in others {
            if graph.hints(theta).contains(LoopHints::NO_MOTION) {
                versions.insert(theta, Version::Detour);
            } else {
                let version = if fallbacks.is_empty() { Version::Unknown } else { Version::Fast };
                versions.entry(theta).or_insert(version);
            }
        }
        versions.extend(fallbacks.into_iter().map(|theta| (theta, Version::Fallback)));
        Self { function, outline, versions }
    }

    /// The version that an access is in, given its innermost loop.
    pub fn version(&self, access: Node, theta: Node) -> Version {
        match self.versions.get(&theta) {
            _ if Mark::Fallback.is_on(self.function, access) => Version::Fallback,
            _ if Mark::RarePath.is_on(self.function, access) => Version::Detour,
            version => version.copied().unwrap_or(Version::Only),
        }
    }

    /// A theta, then those around it that are the same loop in the source. LLVM makes a nest of a
    /// loop whose variable changes on only some of its back edges.
    pub fn parts(&self, theta: Node) -> impl Iterator<Item = Node> {
        let Function { graph, .. } = self.function;
        // Only clang records where each loop starts.
        let has_starts = matches!(self.function.language(), Language::C | Language::Cxx);
        iter::successors(Some(theta), move |&inner| {
            let outer = around(graph, &self.outline, inner).next().filter(|_| has_starts)?;
            let starts = self.function.loop_start(inner).zip(self.function.loop_start(outer));
            let is_work = |node| match graph.op(node) {
                Op::Store(_) | Op::Call(..) => true,
                op => op != Op::Scope && graph.has_regions(node),
            };
            let first_work = graph.nodes_inside(outer).find(|&it| is_work(it));
            (starts.is_none_or(|(a, b)| a == b) && first_work == Some(inner)).then_some(outer)
        })
    }

    /// Where the loop of the source starts, if that is known.
    pub fn site(&self, theta: Node) -> Site {
        let start = self.parts(theta).find_map(|it| self.function.loop_start(it));
        start.map(Location::site).unwrap_or_default()
    }
}

/// The loops around a node, from the inside out.
pub fn around(graph: &Graph, outline: &Outline, node: Node) -> impl Iterator<Item = Node> {
    iter::successors(Some(node), |&it| outline.theta(graph.region(it))).skip(1)
}
