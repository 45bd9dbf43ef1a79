//! Forwarding: a load takes the value that memory is known to hold.
//!
//! Before: `store p, x; if c { store p, y }; v = load p`. After: `store p, x; v = c ? y : x` as a port.
//!
//! One walk numbers values, folds and reuses operations, and files each access by its address. At a
//! load, [`search`] jumps back to the last access or write that concerns its bytes, and splits only at
//! the labels where paths differ. So distance costs nothing, and each forwarded load at once sharpens
//! the addresses after it. A load whose value comes round a loop waits until the walk is over.
//!
//! It is sound because every path to the load is followed back to a source with no possible write in
//! between, and never past the definition of a value that the address depends on: beyond it, the same
//! address expression would name other bytes.

mod commit;
mod conditions;
mod memory;
mod news;
mod partial;
mod plan;
mod predicates;
mod prospects;
mod search;
mod stores;
mod trace;
mod translate;
mod wider;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{Node, Op, Step, Time};

use self::conditions::Conditions;
use self::memory::Memory;
use self::news::News;
use self::plan::Plans;
use self::predicates::Tests;
use self::search::{Failure, Wanted};
use crate::fold::{Folded, fold};
use crate::paths::{Point, outlives_label, sole_input};
use crate::{Count, Cx, Rewrite, Stays};

struct Forwarder<'c, 'a> {
    cx: &'c mut Cx<'a>,
    memory: Memory,
    plans: Plans,
    tests: Tests,
    conditions: Conditions,
    /// For each value number, the last node seen to have it.
    leaders: SecondaryMap<Node, PackedOption<Node>>,
    /// How far the walk has come.
    now: Time,
    /// Loads that may get their value from a later part of a loop.
    waiting: Vec<Node>,
    /// The rewrite that names the last search, if it did more than follow paths back.
    detour: Option<Rewrite>,
    /// In a run after the first, what has changed since the one before.
    news: Option<News>,
}

pub fn run(cx: &mut Cx<'_>) {
    let first_run =
        cx.statistics.count(Count::LoadsSeen) + cx.statistics.count(Count::ConstantLoadsSeen) == 0;
    let mut forwarder = Forwarder {
        memory: Memory::new(cx.graph.node_count()),
        plans: Plans::new(cx.graph.node_count()),
        tests: Tests::default(),
        conditions: Conditions::new(cx.graph),
        leaders: SecondaryMap::new(),
        now: 0,
        waiting: Vec::new(),
        detour: None,
        news: cx.is_forwarded.then(News::default),
        cx,
    };
    forwarder.leaders.resize(forwarder.cx.graph.node_count());
    for time in 1..=forwarder.cx.alias.outline.steps().len() as Time {
        if let Step::Node(node) = forwarder.cx.alias.outline.step(time) {
            forwarder.now = time;
            forwarder.visit(node, first_run);
            if let Some(news) = &mut forwarder.news {
                news.note(forwarder.cx, node);
            }
        }
    }
    forwarder.now = Time::MAX;
    for load in std::mem::take(&mut forwarder.waiting) {
        let wanted = forwarder.wanted(load);
        if forwarder.cx.graph.is_live(load)
            && forwarder.is_open(load, &wanted)
            && forwarder.may_come_round(load, &wanted)
        {
            let result = forwarder.forward(load, &wanted).map_err(Failure::reason);
            forwarder.cx.note(load, result);
        }
    }
    forwarder.cx.is_forwarded = true;
}

impl Forwarder<'_, '_> {
    #[inline]
    fn visit(&mut self, node: Node, counts: bool) {
        let graph = &*self.cx.graph;
        match graph.op(node) {
            Op::Load(_) if graph.is_plain(node) => self.visit_load(node, counts),
            Op::Store(_) if graph.is_plain(node) => {
                let location = self.cx.alias.location(graph, node);
                if !self.remove_if_redundant(node, &location) {
                    self.memory.add_store(self.cx, node, &location);
                }
            }
            Op::Branch | Op::Switch(_) if graph.as_unsigned(graph.input(node, 0)).is_some() => {
                self.cx.has_known_branch = true
            }
            Op::Branch | Op::Switch(_) if self.cx.options.predicates => {
                self.tests.note(graph, node);
                self.conditions.note(graph, node);
            }
            Op::Branch | Op::Switch(_) | Op::Scope | Op::Theta(_) => {}
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) | Op::Fence(_) | Op::Opaque(_) => {
                self.memory.add_write(self.cx, node)
            }
            Op::Call(..) => {
                self.memory.add_write(self.cx, node);
                self.simplify(node);
            }
            _ => self.simplify(node),
        }
    }

    fn visit_load(&mut self, load: Node, counts: bool) {
        let wanted = self.wanted(load);
        let seen = if wanted.location.class.read_only {
            Count::ConstantLoadsSeen
        } else {
            Count::LoadsSeen
        };
        self.cx.count(seen, counts.into());
        if !self.cx.may_keep(wanted.ty) {
            return;
        }
        match self.is_open(load, &wanted).then(|| self.forward(load, &wanted)) {
            Some(Err(failure)) if self.waits(load, &wanted, failure) => self.waiting.push(load),
            Some(result) => drop(self.cx.note(load, result.map_err(Failure::reason))),
            None if self.cx.alias.outline.theta(self.cx.graph.region(load)).is_some() => {
                self.waiting.push(load)
            }
            None => {}
        }
        if self.cx.options.load_to_load {
            self.memory.add_source(self.cx, load, &wanted.location);
            if self.cx.graph.is_live(load) {
                self.absorb_narrower(load, &wanted.location);
            }
        }
    }

    /// Whether a search might find more for a load than the last run's did.
    #[inline]
    fn is_open(&self, load: Node, wanted: &Wanted) -> bool {
        self.news.as_ref().is_none_or(|news| news.concern(self.cx, load, &wanted.location))
    }

    fn wanted(&mut self, load: Node) -> Wanted {
        Wanted::new(self.cx.alias.location(self.cx.graph, load), self.cx.graph.ty(load))
    }

    fn forward(&mut self, load: Node, wanted: &Wanted) -> Result<(), Failure> {
        let point = Point::before(self.cx.graph, &self.cx.alias.outline, load);
        if !self.may_be_known(wanted, point) {
            return Err(Failure::Stays(Stays::Unavailable));
        }
        let first_plan = self.plans.data.len();
        self.detour = None;
        let result = self.search(wanted, point).and_then(|known| {
            self.cx
                .fire_from(self.rewrite_for(known, load), load, known.source())
                .map_err(Failure::Stays)?;
            let start = self.cx.start_timer();
            self.commit(load, known);
            self.cx.stop_timer("forward-rewriting", start);
            let constant = wanted.location.class.read_only;
            self.cx.count(
                if constant { Count::ConstantLoadsForwarded } else { Count::LoadsForwarded },
                1,
            );
            Ok(())
        });
        self.plans.forget_conditional(first_plan);
        result
    }

    /// Folds an operation, or replaces it by an equal one that is in scope.
    #[inline]
    fn simplify(&mut self, node: Node) {
        let cx = &mut *self.cx;
        if let Op::Port(label) = cx.graph.op(node) {
            let value = sole_input(cx.graph, node)
                .filter(|&it| outlives_label(cx.graph, &cx.alias.outline, it, label));
            match value {
                Some(value) if cx.fire_unless_new(Rewrite::Fold, node).is_ok() => {
                    cx.graph.replace(node, value)
                }
                _ => drop(cx.alias.renumber(cx.graph, node)),
            }
            return;
        }
        if let Some(folded) = fold(cx.graph, node)
            && cx.fire(Rewrite::Fold, node).is_ok()
        {
            let value = folded.into_node(cx.graph, node);
            return cx.graph.replace(node, value);
        }
        let number = cx.alias.renumber(cx.graph, node);
        let point = Point::before(cx.graph, &cx.alias.outline, node);
        let leader =
            self.leaders[number].expand().filter(|&it| point.sees(cx.graph, &cx.alias.outline, it));
        let compared = leader.filter(|_| matches!(cx.graph.op(node), Op::Compare(_)));
        let known = compared
            .and_then(|it| self.conditions.constant(cx.graph, &cx.alias.outline, it, point.time));
        let value = known.map(|bits| Folded::Bits(bits).into_node(cx.graph, node)).or(leader);
        if value.is_none_or(|value| cx.reuse(node, value).is_err()) {
            self.leaders[number] = node.into();
        }
    }
}
