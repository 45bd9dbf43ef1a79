//! Whether control that gets to one point is sure to get to another.
//!
//! A *barrier* is a node that control may enter and never come out of at its end: a call that may
//! unwind or not return, a volatile store, or a node with regions that holds one of those, an exit to
//! a label further out, or a loop that may be endless.

use std::cell::OnceCell;

use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{
    BehaviourData, Binary, Effects, Flags, Graph, LoopHints, Node, Op, Opaque, Region, Step, Touch,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Cx;
use crate::paths::Point;

pub struct Certainty {
    /// By time: the last barrier before that step in its region.
    barriers: Vec<PackedOption<Node>>,
    /// By time: the first barrier from that step on in its region. Worked out on first need.
    coming: OnceCell<Vec<PackedOption<Node>>>,
    endless: FxHashSet<Node>,
}

/// What a node with regions holds, as far as the walk has come.
struct Inside {
    barrier_before: PackedOption<Node>,
    /// One more than the depth of the outermost region that an exit leads to; 0 if control may stop.
    reach: u32,
    /// It holds something that lets a loop run for ever without breaking `mustprogress`.
    progresses: bool,
}

impl Certainty {
    pub fn new(cx: &Cx<'_>) -> Self {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let mut barriers = Vec::with_capacity(outline.steps().len() + 1);
        let mut endless = FxHashSet::default();
        let mut barrier = PackedOption::default();
        let mut inside = Inside { barrier_before: barrier, reach: u32::MAX, progresses: false };
        let mut outer = Vec::new();
        barriers.push(barrier);
        for &step in outline.steps() {
            barriers.push(barrier);
            match step {
                Step::Node(node) if graph.op(node).is_pure() => {}
                Step::Node(node) => {
                    if graph.has_regions(node) {
                        let fresh =
                            Inside { barrier_before: barrier, reach: u32::MAX, progresses: false };
                        outer.push(std::mem::replace(&mut inside, fresh));
                    }
                    if may_stop(cx, node) {
                        (barrier, inside.reach) = (node.into(), 0);
                    }
                    inside.progresses = inside.progresses || makes_progress(cx, node);
                }
                Step::Enter(_) => barrier = None.into(),
                Step::Leave(region) => {
                    if let Some(label) = graph.exit(region) {
                        inside.reach =
                            inside.reach.min(outline.depth(graph.region(graph.holder(label))) + 1);
                    }
                }
                Step::End(node) => {
                    let ends = || {
                        graph.hints(node).contains(LoopHints::MUST_PROGRESS) && !inside.progresses
                    };
                    if graph.is_theta(node) && !ends() && !is_counted(graph, node) {
                        endless.insert(node);
                        inside.reach = 0;
                    }
                    let done =
                        std::mem::replace(&mut inside, outer.pop().expect("each end has its node"));
                    let leaks = done.reach <= outline.depth(graph.region(node));
                    barrier = if leaks { node.into() } else { done.barrier_before };
                    inside.reach = inside.reach.min(done.reach);
                    inside.progresses |= done.progresses;
                }
            }
        }
        Self { barriers, coming: OnceCell::new(), endless }
    }

    /// Whether a theta may go round for ever.
    pub fn may_be_endless(&self, theta: Node) -> bool {
        self.endless.contains(&theta)
    }

    /// The last barrier before a point in its own region.
    pub fn barrier_before(&self, point: Point) -> Option<Node> {
        self.barriers[point.time as usize].expand()
    }

    /// The first barrier from a point on in its own region.
    pub fn barrier_after(&self, cx: &Cx<'_>, point: Point) -> Option<Node> {
        let outline = &cx.alias.outline;
        let coming = self.coming.get_or_init(|| {
            let mut coming = vec![PackedOption::default(); self.barriers.len() + 1];
            for (index, &step) in outline.steps().iter().enumerate().rev() {
                let Step::Node(node) = step else { continue };
                let last = if cx.graph.has_regions(node) {
                    outline.node_span(cx.graph, node).end as usize
                } else {
                    index + 1
                };
                coming[index + 1] = if self.barriers[last + 1] == node.into() {
                    node.into()
                } else {
                    coming[last + 1]
                };
            }
            coming
        });
        coming[point.time as usize].expand()
    }

    /// The node that may keep control from getting from `from` to `to`, which is later and in the
    /// same or an inner region. `None` means that it is sure to get there.
    pub fn guard(&self, cx: &Cx<'_>, from: Point, mut to: Point) -> Option<Node> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        while to.region != from.region {
            let owner = graph.owner(to.region).expect("`to` lies inside the region of `from`");
            if let Some(guard) =
                self.barrier_before(to).or((!is_entered_first(graph, to.region)).then_some(owner))
            {
                return Some(guard);
            }
            to = Point { region: graph.region(owner), time: outline.node_span(graph, owner).start };
        }
        self.barrier_before(to).filter(|&barrier| outline.time(barrier) >= from.time)
    }

    /// Whether control that enters a theta is sure to get to at least one of these nodes in it.
    pub fn reaches_one_of(
        &self,
        cx: &Cx<'_>,
        theta: Node,
        nodes: impl Iterator<Item = Node>,
    ) -> bool {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let mut covered = FxHashSet::default();
        let mut arms_covered = FxHashMap::<Node, usize>::default();
        nodes.into_iter().any(|mut node| {
            while node != theta {
                let region = graph.region(node);
                if self.barrier_before(Point::before(graph, outline, node)).is_some()
                    || !covered.insert(region)
                {
                    return false;
                }
                node = graph.owner(region).expect("the nodes lie inside the theta");
                let arms = arms_covered.entry(node).or_default();
                *arms += 1;
                let all_arms = graph.is_gamma(node)
                    && *arms == graph.regions(node).len()
                    && !may_stop(cx, node);
                if !all_arms && !is_entered_first(graph, region) {
                    return false;
                }
            }
            true
        })
    }
}

/// Whether a loop goes round by a branch on a counter that would be poison once it wrapped.
fn is_counted(graph: &Graph, theta: Node) -> bool {
    let Some(head) = graph.body(theta).and_then(|body| graph.label(body)) else { return false };
    let counts = |back: Region, value: Node| {
        let next =
            if graph.op(value) == Op::Port(head) { graph.passed(back, value) } else { value };
        let (flags, step) = (graph.flags(next), || graph.as_signed(graph.input(next, 1)));
        let advances = match graph.op(next) {
            Op::Binary(Binary::Add) => {
                flags.intersects(Flags::NUW | Flags::NSW) && step().is_some_and(|step| step != 0)
            }
            Op::Gep { offset } => {
                flags.contains(Flags::INBOUNDS) && offset != 0 && graph.inputs(next).len() == 1
            }
            _ => false,
        };
        advances
            && graph.op(graph.input(next, 0)) == Op::Port(head)
            && graph.passed(back, graph.input(next, 0)) == next
    };
    let is_tested = |back: Region| {
        let test =
            graph.owner(back).filter(|&it| graph.op(it) == Op::Branch).map(|it| graph.input(it, 0));
        test.is_some_and(|test| {
            matches!(graph.op(test), Op::Compare(_))
                && graph.inputs(test).any(|it| counts(back, it))
        })
    };
    matches!(*graph.exits(head), [a, b] if is_tested(if a == graph.prologue(theta) { b } else { a }))
}

/// Whether control that enters a region's owner is sure to enter the region.
fn is_entered_first(graph: &Graph, region: Region) -> bool {
    let owner = graph.owner(region).expect("the root is not entered");
    !graph.is_gamma(owner) && graph.index(region) == 0
        || graph.is_theta(owner) && graph.body(owner) == Some(region)
}

/// Whether a node itself may end the function or never come back.
#[inline]
pub fn may_stop(cx: &Cx<'_>, node: Node) -> bool {
    match cx.graph.op(node) {
        Op::Call(..) | Op::Store(_) | Op::Atomic(_) | Op::Return | Op::Unwind => {
            cx.alias.effects(cx.graph, node).contains(Effects::LEAVES)
        }
        op => op == Op::Opaque(Opaque::Unknown),
    }
}

/// Whether a node may be a volatile or atomic access, I/O or synchronization.
#[inline]
fn makes_progress(cx: &Cx<'_>, node: Node) -> bool {
    let does_io = |call: &BehaviourData| {
        call.builtin.is_none()
            && (call.inaccessible.contains(Touch::WRITE)
                || cx.alias.may_synchronize(cx.graph, node))
    };
    cx.alias.is_ordered(cx.graph, node) || cx.alias.behaviour(cx.graph, node).is_some_and(does_io)
}
