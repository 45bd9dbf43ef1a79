//! Carrying: an element that an earlier iteration loaded or stored stays in a register.
//!
//! Before: `theta { a[i] = a[i - 1] + x }`. After: `v = a[i0 - 1]; theta { v = v + x; a[i] = v }`.
//!
//! Putting the next values of the loop variables into a load's address gives the bytes that it will
//! read next time, in this iteration's terms. A variable holds those as each iteration starts: it is
//! fed by an access to them, or by the variable for one step further, with no write in between. Before
//! the loop, the load is sure to run; so is the access, so the elements between them are readable too.
//! The new recurrence would stop the vectorizer, so this comes after it.

use jettison_alias::{Address, Class, Location};
use jettison_graph::{Access, Landing, Node, Op, Place, Policy, Region, Span, Type};
use smallvec::SmallVec;

use crate::motion::{Motion, build_address, is_at_hand};
use crate::paths::Point;
use crate::reshape::Loop;
use crate::{Cx, Rewrite, Stays};

/// Larger loops have no registers to spare.
const MOST_STEPS: u32 = 160;
const MOST_VARIABLES: usize = 6;
const FARTHEST: usize = 3;

/// Where the value at the end of an iteration comes from.
#[derive(Clone, Copy)]
enum Feed {
    Access(Node),
    Select { condition: Node, accesses: [Node; 2] },
    Variable(Node),
}

struct Carrier<'m> {
    it: Loop,
    back: Region,
    motion: &'m mut Motion,
    /// The plain accesses that run in each iteration that goes round.
    accesses: Vec<(Node, Location)>,
    variables: SmallVec<[(Address, Class, Node); MOST_VARIABLES]>,
}

pub fn run(cx: &mut Cx<'_>) {
    let mut motion = Motion::default();
    for it in Loop::innermost(cx, MOST_STEPS) {
        let [back] = it.back_edges(cx.graph).collect::<SmallVec<[_; 2]>>()[..] else { continue };
        let end = Point::end(&cx.alias.outline, back);
        let nodes: Vec<_> = it
            .nodes(cx)
            .filter(|&node| cx.graph.is_plain(node) && end.sees(cx.graph, &cx.alias.outline, node))
            .collect();
        if nodes.len() < 2 || it.calls(cx) {
            continue;
        }
        motion.focus(cx.alias.outline.node_span(cx.graph, it.theta));
        let accesses: Vec<_> =
            nodes.iter().map(|&node| (node, cx.alias.location(cx.graph, node))).collect();
        let mut carrier = Carrier {
            it,
            back,
            motion: &mut motion,
            accesses: accesses.clone(),
            variables: SmallVec::new(),
        };
        for (load, location) in accesses
            .into_iter()
            .rev()
            .filter(|access| cx.graph.ty(access.0) != Type::Void)
            .collect::<Vec<_>>()
        {
            let _ = carrier.carry(cx, load, location);
        }
    }
}

impl Carrier<'_> {
    fn carry(&mut self, cx: &mut Cx<'_>, load: Node, location: Location) -> Result<(), Stays> {
        let (ty, outline) = (cx.graph.ty(load), &cx.alias.outline);
        let (before, body) =
            (Point::before(cx.graph, outline, self.it.theta), outline.span(self.it.body));
        let (time, end) = (outline.time(load), outline.span(self.back).end);
        if cx.alias.base(location.address.base).born != body.start || !cx.may_keep(ty) {
            return Err(Stays::Varies);
        }
        let mut chain: SmallVec<[Location; FARTHEST]> =
            [location.across(before.time)].into_iter().collect();
        let feed = loop {
            let next = self.passed(cx, &chain[chain.len() - 1], self.back).ok_or(Stays::Varies)?;
            if let Some(feed) = self.feed(cx, &next, ty, end) {
                break feed;
            }
            let in_line = next.address.base == location.address.base
                && !cx.graph.policy.contains(Policy::SANITIZED);
            if !in_line || chain.len() == FARTHEST {
                return Err(Stays::Unavailable);
            }
            self.is_unwritten(cx, &next, Span { start: body.start, end })?;
            chain.push(next);
        };
        self.is_unwritten(cx, &chain[0], Span { start: body.start, end: time })?;
        // A variable was itself loaded before the loop, and so needs no proof.
        let proofs = match &feed {
            Feed::Access(access) if chain.len() > 1 => std::slice::from_ref(access),
            Feed::Select { accesses, .. } if chain.len() > 1 => accesses,
            _ => &[],
        };
        for &node in proofs.iter().chain([&load]) {
            let guard =
                cx.certainty().guard(cx, before, Point::before(cx.graph, &cx.alias.outline, node));
            guard.map_or(Ok(()), |_| Err(Stays::MayTrap { guard }))?;
        }
        let first = |it: &Location| {
            self.passed(cx, it, self.it.prologue)
                .map(|it| it.address)
                .filter(|&it| is_at_hand(cx, it, before))
        };
        let firsts: SmallVec<[Address; FARTHEST]> =
            chain.iter().map(first).collect::<Option<_>>().ok_or(Stays::Varies)?;
        if self.variables.len() + chain.len() > MOST_VARIABLES {
            return Err(Stays::Unprofitable);
        }
        cx.fire(Rewrite::Carry, load)?;
        self.commit(cx, load, feed, &chain, &firsts);
        Ok(())
    }

    fn commit(
        &mut self,
        cx: &mut Cx<'_>,
        load: Node,
        feed: Feed,
        chain: &[Location],
        firsts: &[Address],
    ) {
        let (ty, before) = (cx.graph.ty(load), Place::Before(self.it.theta));
        let mut value_of = |access| {
            cx.graph.drop_value_facts(access);
            if let Op::Store(_) = cx.graph.op(access) {
                cx.graph.input(access, 1)
            } else {
                cx.graph.resolve(access)
            }
        };
        let mut next = match feed {
            Feed::Access(access) => value_of(access),
            Feed::Variable(port) => port,
            Feed::Select { condition, accesses } => {
                let [if_true, if_false] = accesses.map(value_of);
                cx.build(Place::End(self.back), load).select(condition, if_true, if_false)
            }
        };
        let access = cx.graph.op(load).access().expect("a load is an access");
        for (location, &first) in chain.iter().zip(firsts).rev() {
            let count = cx.graph.node_count();
            let pointer = build_address(cx, first, load, before);
            let align =
                access.align.at(location.address.offset.wrapping_sub(chain[0].address.offset));
            let mut inputs = [
                cx.build(before, load).add(
                    Op::Load(Access { align, ..Access::default() }),
                    ty,
                    &[pointer],
                ),
                next,
            ];
            cx.date(count, before);
            inputs.rotate_left(cx.graph.exit_index(self.it.prologue));
            next = cx.graph.add_port(self.it.head, ty, &inputs);
            cx.alias.outline.set_time(next, cx.alias.outline.span(self.it.body).start);
            self.variables.push((location.address, location.class, next));
        }
        cx.alias.inherit(next, load);
        cx.graph.replace(load, next);
    }

    /// A location once the loop variables in its address have the values that `exit` passes.
    fn passed(&self, cx: &mut Cx<'_>, location: &Location, exit: Region) -> Option<Location> {
        let (graph, start) = (&*cx.graph, cx.alias.outline.span(self.it.body).start);
        let is_variable = |value| graph.op(value) == Op::Port(self.it.head);
        let is_plain = cx
            .alias
            .base(location.address.base)
            .values()
            .all(|it| is_variable(it) || cx.alias.born(it) < start);
        let passed = |value| is_variable(value).then(|| graph.passed(exit, value));
        let address = cx.alias.substitute(graph, location.address, passed).filter(|_| is_plain)?;
        Some(cx.alias.relocate(location, address))
    }

    /// What gives the value of a location at `end`, the end of the iteration.
    fn feed(&mut self, cx: &mut Cx<'_>, location: &Location, ty: Type, end: u32) -> Option<Feed> {
        if let Some(access) = self.access(cx, location, ty, end) {
            return Some(Feed::Access(access));
        }
        let start = cx.alias.outline.span(self.it.body).start;
        let holds = |it: &&(Address, Class, Node)| {
            (it.0, it.1, cx.graph.ty(it.2)) == (location.address, location.class, ty)
        };
        if let Some(&(_, _, port)) = self.variables.iter().find(holds) {
            return self
                .is_unwritten(cx, location, Span { start, end })
                .ok()
                .map(|()| Feed::Variable(port));
        }
        let select = cx
            .alias
            .base(location.address.base)
            .values()
            .find(|&value| cx.graph.op(value) == Op::Select)?;
        let condition = cx.graph.input(select, 0);
        let [if_true, if_false] = [1, 2].map(|index| {
            let graph = &*cx.graph;
            let address = cx.alias.substitute(graph, location.address, |it| {
                (it == select).then(|| graph.input(select, index))
            })?;
            self.access(cx, &cx.alias.relocate(location, address), ty, end)
        });
        let lands = cx.graph.landing(self.back) == Landing::Open
            && Point::end(&cx.alias.outline, self.back).sees(
                cx.graph,
                &cx.alias.outline,
                condition,
            );
        lands.then_some(Feed::Select { condition, accesses: [if_true?, if_false?] })
    }

    /// The access whose value a location still has at `end`.
    fn access(&mut self, cx: &mut Cx<'_>, location: &Location, ty: Type, end: u32) -> Option<Node> {
        let same = |it: &&(Node, Location)| {
            it.1.covers(location) == Some(0) && cx.graph.accessed_type(it.0) == ty
        };
        let access = self.accesses.iter().rev().find(same)?.0;
        self.is_unwritten(cx, location, Span { start: cx.alias.outline.time(access) + 1, end })
            .ok()
            .map(|()| access)
    }

    fn is_unwritten(
        &mut self,
        cx: &mut Cx<'_>,
        location: &Location,
        span: Span,
    ) -> Result<(), Stays> {
        self.motion.last_write(cx, location, span).map_or(Ok(()), |by| Err(Stays::Clobbered { by }))
    }
}
