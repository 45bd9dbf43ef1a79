//! Sinking: what only the code after a loop needs is computed once, on the way out.
//!
//! Before: `theta { y = x * k; if done exit(y) }`. After: `theta { if done { y = x * k; exit(y) } }`.
//!
//! One walk backward sees all uses of a node before the node, so whole chains go in one run. Each exit
//! that needs the value gets a copy. An exit can only use a node that ran on the way to it, with the
//! inputs that it still has, so the copy adds no trap. What it reads must not be written in between;
//! a store may change the type of memory, so type tags don't count for that.

use cranelift_entity::EntitySet;
use jettison_alias::Location;
use jettison_graph::{
    Copies, Effects, Landing, LoopHints, Node, Op, Place, Policy, Region, Span, Step,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::motion::{Motion, between, only_computes, outermost_loops};
use crate::paths::Point;
use crate::{Cx, Rewrite, Stays};

const MOST_COPIES: usize = 4;

/// An input of `user` that is needed only when `exit` is taken.
#[derive(Clone, Copy)]
struct Use {
    exit: Region,
    user: Node,
    index: usize,
}

#[derive(Default)]
struct Sinker {
    motion: Motion,
    needed_inside: EntitySet<Node>,
    needed_outside: FxHashMap<Node, SmallVec<[Use; 2]>>,
    /// The first node that was sunk to each exit.
    fronts: FxHashMap<Region, Node>,
}

pub fn run(cx: &mut Cx<'_>) {
    let mut sinker = Sinker {
        needed_inside: EntitySet::with_capacity(cx.graph.node_count()),
        ..Sinker::default()
    };
    for span in outermost_loops(cx) {
        sinker.motion.focus(span);
        for time in (span.start..=span.end).rev() {
            match cx.alias.outline.step(time) {
                Step::Leave(exit) => {
                    for user in
                        cx.graph.exit(exit).into_iter().flat_map(|label| cx.graph.ports(label))
                    {
                        sinker.note(cx, Use { exit, user, index: cx.graph.exit_index(exit) });
                    }
                }
                Step::Node(node) if !cx.graph.is_port(node) => sinker.visit(cx, node),
                _ => {}
            }
        }
    }
}

impl Sinker {
    fn visit(&mut self, cx: &mut Cx<'_>, node: Node) {
        if self.needed_inside.contains(node) || self.sink(cx, node).is_err() {
            self.needed_inside.extend(cx.graph.inputs(node));
        }
    }

    fn note(&mut self, cx: &Cx<'_>, usage: Use) {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let value = graph.input(usage.user, usage.index);
        let Some(theta) = outline.theta(graph.region(value)) else { return };
        let target = outline.label_time(graph, graph.exit(usage.exit).expect("a use has an exit"));
        if outline.loop_span(graph, theta).contains(target) {
            self.needed_inside.insert(value);
        } else if !self.needed_inside.contains(value) {
            self.needed_outside.entry(value).or_default().push(usage);
        }
    }

    fn sink(&mut self, cx: &mut Cx<'_>, node: Node) -> Result<(), Stays> {
        let mut uses = self.needed_outside.remove(&node).ok_or(Stays::Unprofitable)?;
        uses.sort_by_key(|usage| usage.exit);
        let exits: SmallVec<[&[Use]; 2]> = uses.chunk_by(|a, b| a.exit == b.exit).collect();
        self.plan(cx, node, &exits)?;
        let rewrite = match cx.graph.op(node) {
            Op::Load(_) => Rewrite::SinkLoad,
            Op::Call(..) => Rewrite::SinkCall,
            _ => Rewrite::SinkOperation,
        };
        cx.fire(rewrite, node)?;
        cx.forget_scopes_since(node, 0);
        for (number, uses) in exits.iter().enumerate().rev() {
            let exit = uses[0].exit;
            let place =
                self.fronts.get(&exit).map_or(Place::End(exit), |&front| Place::Before(front));
            let mut sunk = node;
            if number == 0 {
                cx.graph.move_to(node, place);
            } else {
                sunk = cx.graph.copy(node, place, &mut Copies::default());
                cx.alias.inherit(sunk, node);
                uses.iter().for_each(|usage| cx.graph.set_input(usage.user, usage.index, sunk));
            }
            self.fronts.insert(exit, sunk);
            (0..cx.graph.inputs(sunk).len())
                .for_each(|index| self.note(cx, Use { exit, user: sunk, index }));
        }
        Ok(())
    }

    fn plan(&mut self, cx: &mut Cx<'_>, node: Node, exits: &[&[Use]]) -> Result<(), Stays> {
        let effects = only_computes(cx, node).ok_or(Stays::Pinned)?;
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let theta = outline.theta(graph.region(node)).expect("only values of loops are noted");
        if graph.hints(theta).contains(LoopHints::NO_MOTION)
            || !graph.inputs(node).all(|it| cx.may_keep(graph.ty(it)))
        {
            return Err(Stays::Forbidden);
        }
        let is_on_the_way_out =
            cx.alias.reach.resumes(graph.region(node)) > outline.loop_span(graph, theta).end;
        let most = if graph.policy.contains(Policy::SMALL) { 1 } else { MOST_COPIES };
        if is_on_the_way_out || exits.len() > most || matches!(graph.op(node), Op::Const(_)) {
            return Err(Stays::Unprofitable);
        }
        let time = outline.time(node);
        for uses in exits {
            let exit = uses[0].exit;
            if cx.graph.landing(exit) != Landing::Open {
                return Err(Stays::NoLanding);
            }
            if effects.contains(Effects::READS) {
                let point = Point::end(&cx.alias.outline, exit);
                let view = |location: Location| location.untagged().perishable();
                // The writes on the way to the exit, then those of the inner loops that it leaves.
                let (straight, home) =
                    (Span { start: time + 1, end: point.time - 1 }, cx.graph.region(theta));
                let inner = cx.alias.outline.theta(exit).map_or(home, |it| cx.graph.region(it));
                self.motion.reads_the_same(cx, node, (straight, home), view)?;
                self.motion.reads_the_same(cx, node, (between(cx, time, point), inner), view)?;
            }
        }
        Ok(())
    }
}
