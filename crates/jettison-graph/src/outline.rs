//! A numbering of the walk, which turns questions of nesting and order into comparisons.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::{Graph, Label, Node, Place, Region, Step, Target};

/// The number of a step in the walk. What floats has time 0, before every step.
pub type Time = u32;

/// The times from `start` to `end`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: Time,
    pub end: Time,
}

impl Span {
    #[inline]
    pub fn contains(self, time: Time) -> bool {
        self.start <= time && time <= self.end
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    span: Span,
    theta: PackedOption<Node>,
    depth: u32,
    /// How many thetas hold it.
    loops: u32,
    /// An ancestor chosen so that any other is a logarithmic number of hops away (Myers, 1983).
    shortcut: PackedOption<Region>,
}

/// The shape of a graph at one moment. Nodes added or moved later have no time, or their old one,
/// until [`Outline::set_time`] gives them one.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    steps: Vec<Step>,
    times: SecondaryMap<Node, Time>,
    extents: SecondaryMap<Region, Extent>,
    thetas: Vec<Node>,
    memory: Vec<(Time, Node)>,
}

impl Outline {
    pub fn new(graph: &Graph) -> Self {
        let mut outline = Self::default();
        outline.steps.reserve(graph.node_count() + 3 * graph.region_count());
        outline.times.resize(graph.node_count());
        outline.extents.resize(graph.region_count());
        outline.memory.reserve(graph.node_count() / 2);
        // This is `Graph::walk` unrolled, so that the kind of each step is known without a branch.
        let mut region = Graph::ROOT;
        let mut next = outline.enter(graph, region);
        loop {
            while let Some(node) = next {
                let time = outline.push(Step::Node(node));
                outline.times[node] = time;
                if graph.op(node).may_access_memory() {
                    outline.memory.push((time, node));
                }
                next = graph.next(node);
                if let Some(&first) = graph.regions(node).first() {
                    (region, next) = (first, outline.enter(graph, first));
                }
            }
            outline.extents[region].span.end = outline.push(Step::Leave(region));
            let Some(owner) = graph.owner(region) else { return outline };
            if let Some(&sibling) = graph.regions(owner).get(graph.index(region) + 1) {
                (region, next) = (sibling, outline.enter(graph, sibling));
            } else {
                outline.push(Step::End(owner));
                outline.thetas.extend(graph.is_theta(owner).then_some(owner));
                (region, next) = (graph.region(owner), graph.next(owner));
            }
        }
    }

    #[inline]
    fn push(&mut self, step: Step) -> Time {
        self.steps.push(step);
        self.steps.len() as Time
    }

    /// Returns the region's first node.
    fn enter(&mut self, graph: &Graph, region: Region) -> Option<Node> {
        let start = self.push(Step::Enter(region));
        let span = Span { start, end: start };
        let Some(owner) = graph.owner(region) else {
            self.extents[region] = Extent { span, shortcut: region.into(), ..Extent::default() };
            return graph.first(region);
        };
        let parent = graph.region(owner);
        let above = self.extents[parent];
        let hop = self.extents[above.shortcut.unwrap()];
        let even = above.depth - hop.depth == hop.depth - self.extents[hop.shortcut.unwrap()].depth;
        self.extents[region] = Extent {
            span,
            theta: if graph.is_theta(owner) && graph.index(region) > 0 {
                owner.into()
            } else {
                above.theta
            },
            depth: above.depth + 1,
            loops: above.loops + u32::from(graph.is_theta(owner)),
            shortcut: if even { hop.shortcut } else { parent.into() },
        };
        graph.first(region)
    }

    /// The walk as it was. The step at index `i` has time `i + 1`.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    #[inline]
    pub fn step(&self, time: Time) -> Step {
        self.steps[time as usize - 1]
    }

    /// The nodes in a span whose kind may access memory, with the times that they had.
    pub fn memory_nodes(&self, span: Span) -> &[(Time, Node)] {
        let until = |time| self.memory.partition_point(|it| it.0 < time);
        &self.memory[until(span.start)..until(span.end.saturating_add(1).max(span.start))]
    }

    /// The span of the whole function.
    pub fn whole(&self) -> Span {
        self.span(Graph::ROOT)
    }

    /// All thetas, each after those inside it.
    pub fn thetas(&self) -> &[Node] {
        &self.thetas
    }

    #[inline]
    pub fn time(&self, node: Node) -> Time {
        self.times[node]
    }

    /// Lets a node that was added or moved share the time of its place.
    pub fn set_time(&mut self, node: Node, time: Time) {
        self.times[node] = time;
    }

    #[inline]
    pub fn time_of(&self, place: Place) -> Time {
        match place {
            Place::Before(node) => self.time(node),
            Place::End(region) => self.span(region).end,
        }
    }

    /// From a region's `Enter` to its `Leave`.
    #[inline]
    pub fn span(&self, region: Region) -> Span {
        self.extents[region].span
    }

    /// From a node with regions to its `End`.
    #[inline]
    pub fn node_span(&self, graph: &Graph, node: Node) -> Span {
        let regions = graph.regions(node);
        Span {
            start: self.span(regions[0]).start - 1,
            end: self.span(regions[regions.len() - 1]).end + 1,
        }
    }

    /// The part of a theta that repeats: all but its prologue.
    #[inline]
    pub fn loop_span(&self, graph: &Graph, theta: Node) -> Span {
        Span {
            start: self.span(graph.prologue(theta)).end + 1,
            end: self.node_span(graph, theta).end - 1,
        }
    }

    #[inline]
    pub fn label_time(&self, graph: &Graph, label: Label) -> Time {
        match graph.target(label) {
            Target::Start(region) => self.span(region).start,
            Target::End(node) => self.node_span(graph, node).end,
        }
    }

    /// The innermost theta that repeats a region.
    #[inline]
    pub fn theta(&self, region: Region) -> Option<Node> {
        self.extents[region].theta.expand()
    }

    /// How many regions enclose it.
    #[inline]
    pub fn depth(&self, region: Region) -> u32 {
        self.extents[region].depth
    }

    /// How many thetas hold it, in their prologues too.
    #[inline]
    pub fn loop_depth(&self, region: Region) -> u32 {
        self.extents[region].loops
    }

    /// Whether `outer` is `inner` or one of the regions around it.
    #[inline]
    pub fn encloses(&self, outer: Region, inner: Region) -> bool {
        self.span(outer).contains(self.span(inner).start)
    }

    /// The outermost of `region` and the regions around it whose span does not hold `time`, which
    /// must lie outside `region`. Its owner stands in the innermost region that holds both.
    #[inline]
    pub fn outermost_without(&self, graph: &Graph, mut region: Region, time: Time) -> Region {
        loop {
            let parent = graph.parent(region).expect("the root holds every time");
            if self.span(parent).contains(time) {
                return region;
            }
            let shortcut = self.extents[region].shortcut.unwrap();
            region = if self.span(shortcut).contains(time) { parent } else { shortcut };
        }
    }
}
