//! What a pass works with.

use std::cell::OnceCell;
use std::time::Instant;

use jettison_alias::{Aliasing, Facts};
use jettison_graph::{
    AliasTags, Builder, Context, Edits, Graph, Node, Op, Place, Policy, Time, Type,
};
use jettison_options::{Options, Stage, Stats};

use crate::certainty::Certainty;
use crate::cost::Frequencies;
use crate::{Count, Outcome, Remark, Rewrite, Statistics, Stays};

/// One function, its analyses, and the record of what passes do to it.
pub struct Cx<'a> {
    pub graph: &'a mut Graph,
    /// Up to date when a pass starts.
    pub alias: Aliasing<'a>,
    pub context: &'a Context,
    pub options: &'a Options,
    pub stage: Stage,
    pub(crate) function: usize,
    pub(crate) pass: &'static str,
    pub(crate) fuel: u64,
    /// Whether the graph changed since `alias` took its outline.
    pub(crate) stale: bool,
    /// Whether forwarding has met a gamma with a constant predicate.
    pub(crate) has_known_branch: bool,
    /// Whether forwarding has seen all the paths that there are now.
    pub(crate) is_forwarded: bool,
    pub(crate) certainty: OnceCell<Certainty>,
    pub(crate) frequencies: OnceCell<Frequencies>,
    pub(crate) statistics: Statistics,
    pub(crate) remarks: Vec<Remark>,
}

impl<'a> Cx<'a> {
    pub(crate) fn new(
        context: &'a Context,
        facts: &'a Facts,
        graph: &'a mut Graph,
        options: &'a Options,
        stage: Stage,
    ) -> Self {
        Self {
            alias: Aliasing::new(context, facts, graph),
            graph,
            context,
            options,
            stage,
            function: 0,
            pass: "read",
            fuel: 0,
            stale: false,
            has_known_branch: false,
            is_forwarded: false,
            certainty: OnceCell::new(),
            frequencies: OnceCell::new(),
            statistics: Statistics::default(),
            remarks: Vec::new(),
        }
    }

    /// Spends a unit of fuel on a rewrite. Call it after planning, just before the first edit.
    pub fn fire(&mut self, rewrite: Rewrite, node: Node) -> Result<(), Stays> {
        self.fire_from(rewrite, node, None)
    }

    pub fn fire_from(
        &mut self,
        rewrite: Rewrite,
        node: Node,
        source: Option<Node>,
    ) -> Result<(), Stays> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stays::OutOfFuel)?;
        self.stale = true;
        self.statistics.rewrites[rewrite as usize] += 1;
        self.remark(node, Outcome::Done { rewrite, source });
        Ok(())
    }

    /// As [`Cx::fire`], but free for a node that the program never had.
    pub fn fire_unless_new(&mut self, rewrite: Rewrite, node: Node) -> Result<(), Stays> {
        if !self.graph.edits(node).contains(Edits::NEW) {
            return self.fire(rewrite, node);
        }
        self.stale = true;
        Ok(())
    }

    /// Replaces an operation by an equal one that is in scope there.
    pub(crate) fn reuse(&mut self, node: Node, twin: Node) -> Result<(), Stays> {
        self.may_keep(self.graph.ty(node)).then_some(()).ok_or(Stays::Pinned)?;
        self.fire(Rewrite::Reuse, node)?;
        if matches!(self.graph.op(node), Op::Gep { .. }) {
            self.graph.mark_merged(twin);
        }
        self.graph.replace(node, twin);
        Ok(())
    }

    /// Records why a node stays, if it does.
    pub fn note<T>(&mut self, node: Node, result: Result<T, Stays>) -> Option<T> {
        result.map_err(|why| self.remark(node, Outcome::Refused(why))).ok()
    }

    fn remark(&mut self, node: Node, outcome: Outcome) {
        if self.options.remarks || self.options.trace && matches!(outcome, Outcome::Done { .. }) {
            self.remarks.push(Remark { function: self.function, pass: self.pass, node, outcome });
        }
    }

    pub fn count(&mut self, count: Count, amount: usize) {
        self.statistics.counts[count as usize] += amount as u64;
    }

    /// Counts the live nodes, if anyone will look.
    pub fn count_nodes(&mut self, count: Count) {
        if self.options.stats != Stats::Off {
            self.count(
                count,
                self.graph.live_nodes().filter(|&node| !self.graph.floats(node)).count(),
            );
        }
    }

    /// Runs `work`, and adds its time to `phase` if statistics are wanted.
    #[inline]
    pub fn timed<T>(&mut self, phase: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.start_timer();
        let result = work(self);
        self.stop_timer(phase, start);
        result
    }

    #[inline]
    pub(crate) fn start_timer(&self) -> Option<Instant> {
        (self.options.stats != Stats::Off).then(Instant::now)
    }

    #[inline]
    pub(crate) fn stop_timer(&mut self, phase: &'static str, start: Option<Instant>) {
        if let Some(start) = start {
            self.statistics.add_time(phase, start.elapsed());
        }
    }

    /// Brings `alias` up to date with the rewrites so far. It costs a walk of the function.
    pub fn refresh(&mut self) {
        if std::mem::take(&mut self.stale) {
            self.alias.refresh(self.graph);
            (self.certainty, self.frequencies) = Default::default();
        }
    }

    pub(crate) fn certainty(&self) -> &Certainty {
        self.certainty.get_or_init(|| Certainty::new(self))
    }

    pub(crate) fn frequencies(&self) -> &Frequencies {
        self.frequencies.get_or_init(|| Frequencies::new(self))
    }

    /// A builder whose nodes get the debug location of `like`.
    pub fn build(&mut self, place: Place, like: Node) -> Builder<'_> {
        Builder::at(self.graph, place).like(like)
    }

    /// Gives the nodes made since there were `count` of them the time of their place.
    pub fn date(&mut self, count: usize, place: Place) {
        for node in self.graph.nodes_since(count).filter(|&node| !self.graph.floats(node)) {
            self.alias.outline.set_time(node, self.alias.outline.time_of(place));
        }
    }

    /// Takes its scopes from an access if it moves out of the reach of a declaration at `time` or later.
    pub fn forget_scopes_since(&mut self, node: Node, time: Time) {
        let op = self.graph.op(node);
        if self.alias.has_scope_since(self.graph, node, time) {
            self.graph.restate(node, op.with_tags(AliasTags { scopes: None.into(), ..op.tags() }));
        }
    }

    /// Whether LLVM's loop vectorizer is still to come.
    pub fn vectorizer_follows(&self) -> bool {
        self.options.vectorizer_follows
            || matches!(self.stage, Stage::BeforeVectorizer | Stage::BeforeLink)
    }

    /// Whether code may be copied, or a run-time check added.
    pub fn may_grow(&self) -> bool {
        self.options.growth && !self.graph.policy.intersects(Policy::SMALL | Policy::COLD)
    }

    /// Whether a value of this type may be kept in a register for longer than it was. A garbage
    /// collector may move what a pointer points to, and tokens pass through no port.
    #[inline]
    pub fn may_keep(&self, ty: Type) -> bool {
        ty != Type::Token
            && !(self.graph.policy.contains(Policy::COLLECTED) && self.context.holds_pointer(ty))
    }
}
