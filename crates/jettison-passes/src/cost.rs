//! The cost model: how often each point runs, and whether a loop has registers to spare.
//!
//! Branch weights decide where there are any. Elsewhere an arm is rare if it unwinds or leads to a
//! cold call or to `unreachable`; unlikely if it leaves a loop; and somewhat less likely than its
//! sibling if it needs two values to be equal, or makes a call.

use cranelift_entity::{EntitySet, SecondaryMap};
use jettison_graph::{Compare, Graph, Label, Node, Op, Outline, Region, Step, Traits};
use rustc_hash::FxHashMap;

use crate::Cx;
use crate::paths::Point;

const RARE: f32 = 1.0 / 2000.0;
const LEAVES_LOOP: f32 = 1.0 / 19.0;
const EQUAL: f32 = 0.4;
const CALLS: f32 = 0.5;
const MOST_TRIPS: f32 = 1e6;
const REGISTERS: usize = 12;
/// A value is kept through no more levels of a nest than this. It would need a port in each, and a
/// register all the while.
pub const DEEPEST_NEST: u32 = 16;

pub struct Frequencies {
    /// By time: the runs of that step for each iteration of the innermost loop around it, or for each
    /// call if there is none.
    local: Vec<f32>,
    /// For each theta, the iterations for each time that it is entered.
    trips: FxHashMap<Node, f32>,
    cold: EntitySet<Region>,
}

impl Frequencies {
    pub fn new(cx: &Cx<'_>) -> Self {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let (cold, calls) = classify(cx);
        let mut all =
            Self { local: vec![0.0; outline.steps().len() + 1], trips: FxHashMap::default(), cold };
        let mut starts = SecondaryMap::<Region, f32>::new();
        starts.resize(graph.region_count());
        let mut now = 1.0;
        starts[Graph::ROOT] = now;
        for (&step, time) in outline.steps().iter().zip(1..) {
            match step {
                Step::Node(node) if !graph.has_regions(node) => {}
                Step::Node(node) if graph.is_gamma(node) => {
                    let arms = graph.regions(node);
                    arms.iter()
                        .for_each(|&arm| starts[arm] = all.odds(graph, outline, &calls, node, arm));
                    let total: f32 = arms.iter().map(|&arm| starts[arm]).sum();
                    arms.iter().for_each(|&arm| starts[arm] *= now / total);
                }
                Step::Node(node) => starts[graph.regions(node)[0]] = now,
                Step::Leave(_) => {}
                Step::Enter(region) => {
                    now = match graph.label(region) {
                        Some(label) if graph.is_entry(label) => {
                            1.0 / graph.entries(graph.holder(label)).len() as f32
                        }
                        Some(label) => {
                            all.inflow(graph, outline, label, outline.theta(region), time)
                        }
                        None => starts[region],
                    };
                }
                Step::End(node) => {
                    if graph.is_theta(node) {
                        let labels =
                            graph.entries(node).iter().filter_map(|&entry| graph.label(entry));
                        let again: f32 = labels
                            .map(|label| all.inflow(graph, outline, label, Some(node), time))
                            .sum();
                        all.trips.insert(node, 1.0 / (1.0 - again).max(1.0 / MOST_TRIPS));
                    }
                    now = all.inflow(
                        graph,
                        outline,
                        graph.end(node),
                        outline.theta(graph.region(node)),
                        time,
                    );
                }
            }
            all.local[time as usize] = now;
        }
        all
    }

    /// How often a point runs for each iteration of `theta`, or for each call if that is `None`.
    pub fn per_iteration(
        &self,
        graph: &Graph,
        outline: &Outline,
        point: Point,
        theta: Option<Node>,
    ) -> f32 {
        let (mut runs, mut inner) = (self.local[point.time as usize], outline.theta(point.region));
        while let Some(left) = inner.filter(|_| inner != theta) {
            runs = (runs
                * self.trips(left)
                * self.local[outline.node_span(graph, left).start as usize])
                .min(1e30);
            inner = outline.theta(graph.region(left));
        }
        runs
    }

    /// How often a point runs for each time that a theta around it is entered.
    pub fn per_entry(&self, graph: &Graph, outline: &Outline, point: Point, theta: Node) -> f32 {
        self.per_iteration(graph, outline, point, Some(theta)) * self.trips(theta)
    }

    pub fn trips(&self, theta: Node) -> f32 {
        self.trips.get(&theta).copied().unwrap_or(1.0)
    }

    /// Whether all paths from the start of a region unwind, make a cold call or end in `unreachable`.
    pub fn is_cold(&self, region: Region) -> bool {
        self.cold.contains(region)
    }

    /// How often the exits before `time` lead to a label from inside `theta`, for each of its iterations.
    fn inflow(
        &self,
        graph: &Graph,
        outline: &Outline,
        label: Label,
        theta: Option<Node>,
        time: u32,
    ) -> f32 {
        let start = theta.map_or(0, |theta| outline.loop_span(graph, theta).start);
        let exits = graph.exits(label).iter().map(|&exit| Point::end(outline, exit));
        let exits = exits.filter(|exit| (start..time).contains(&exit.time));
        exits.map(|exit| self.per_iteration(graph, outline, exit, theta)).sum::<f32>().min(1.0)
    }

    /// How likely an arm is beside its siblings.
    fn odds(
        &self,
        graph: &Graph,
        outline: &Outline,
        calls: &EntitySet<Region>,
        gamma: Node,
        arm: Region,
    ) -> f32 {
        if let Some(weight) = graph.weight(arm) {
            return weight as f32 + RARE;
        }
        if self.is_cold(arm) || matches!(graph.op(gamma), Op::Call(..)) && graph.index(arm) > 0 {
            return RARE;
        }
        let leaves = |theta| {
            let span = outline.loop_span(graph, theta);
            graph.exit(arm).is_some_and(|label| !span.contains(outline.label_time(graph, label)))
        };
        if outline.theta(arm).is_some_and(leaves) {
            return LEAVES_LOOP;
        }
        let stays_alone = outline.theta(arm).is_some()
            && graph.exit(arm).is_some_and(|label| graph.is_entry(label));
        let needs_equal = match graph.op(gamma) {
            Op::Branch => {
                graph.op(graph.input(gamma, 0))
                    == Op::Compare([Compare::Eq, Compare::Ne][graph.index(arm)])
            }
            Op::Switch(_) => graph.index(arm) > 0,
            _ => false,
        };
        (if needs_equal && !stays_alone { EQUAL } else { 1.0 })
            * if calls.contains(arm) { CALLS } else { 1.0 }
    }
}

/// Whether a theta is a small part of a loop around it. It is then entered often and seldom long, and
/// what is set up for it takes registers from all of that loop.
pub fn is_in_passing(cx: &Cx<'_>, theta: Node) -> bool {
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    let steps = |theta| {
        let span = outline.loop_span(graph, theta);
        span.end - span.start
    };
    outline.theta(graph.region(theta)).is_some_and(|outer| steps(outer) > 4 * steps(theta))
}

/// Whether the variables of a theta already take all the registers that there are.
pub fn is_crowded(graph: &Graph, theta: Node) -> bool {
    let head = graph.label(graph.entries(theta)[0]).expect("an entry has a label");
    graph.ports(head).nth(REGISTERS).is_some()
}

/// The regions that are cold, and those that call a function that may do anything.
fn classify(cx: &Cx<'_>) -> (EntitySet<Region>, EntitySet<Region>) {
    let graph = &*cx.graph;
    let (mut regions, mut labels, mut calls) =
        (EntitySet::new(), EntitySet::new(), EntitySet::new());
    let mut cold = false;
    for &step in cx.alias.outline.steps().iter().rev() {
        match step {
            Step::Leave(region) => {
                cold = graph.exit(region).is_some_and(|label| labels.contains(label))
            }
            Step::End(node) if cold => drop(labels.insert(graph.end(node))),
            Step::Enter(region) if cold => {
                regions.insert(region);
                labels.extend(graph.label(region));
            }
            Step::End(_) | Step::Enter(_) => {}
            Step::Node(node) if graph.op(node).is_pure() => {}
            Step::Node(node) => {
                if graph.is_gamma(node) {
                    cold = graph.regions(node).iter().all(|&arm| regions.contains(arm));
                }
                cold |= matches!(graph.op(node), Op::Unreachable | Op::Unwind);
                if let Some(call) = cx.alias.behaviour(graph, node) {
                    cold |= call.traits.contains(Traits::COLD);
                    if call.builtin.is_none() && !call.traits.contains(Traits::SPECULATABLE) {
                        calls.insert(graph.region(node));
                    }
                }
            }
        }
    }
    (regions, calls)
}
