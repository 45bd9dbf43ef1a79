//! The search for the value of a location at a point. It builds nothing.

use jettison_alias::{Entry, Location, Root};
use jettison_graph::{
    Builtin, Constant, Fill, Flags, Label, Landing, Node, Op, Policy, Region, Span, Step, Time,
    Type,
};
use smallvec::SmallVec;

use super::Forwarder;
use super::memory::Source;
use super::plan::{Known, NARROW, Plan, PlanData, Shape, State};
use crate::coerce::{Coercion, can_assemble, has_zero, read_constant};
use crate::cost::DEEPEST_NEST;
use crate::motion::is_at_hand;
use crate::paths::{Back, Point, look_back, outlives_label};
use crate::{Rewrite, Stays};

/// How often one path of the search may change the location that it is after.
const MOST_CHANGES: u8 = 4;
/// How many labels back a tested value is followed.
const MOST_TESTED: usize = 4;
/// The most loads that may be added to remove one.
const MOST_RELOADS: u8 = 3;
/// With more than one reload, the share of runs that may still load.
const MOST_RELOADED: f32 = 0.5;

#[derive(Clone, Copy)]
pub struct Wanted {
    pub location: Location,
    pub ty: Type,
    changes: u8,
    /// Whether it is still just what the load reads, so that a copy of the load can supply it.
    reloadable: bool,
}

impl Wanted {
    pub fn new(location: Location, ty: Type) -> Self {
        Self { location, ty, changes: 0, reloadable: true }
    }

    /// For a search that may add no load.
    pub fn exactly(location: Location, ty: Type) -> Self {
        Self { location, ty, changes: MOST_CHANGES, reloadable: false }
    }

    fn changed(&self, location: Location, ty: Type) -> Self {
        Self { location, ty, changes: self.changes + 1, reloadable: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Stays(Stays),
    /// It depends on a part of a loop that the walk has not got to.
    TooEarly,
}

impl Failure {
    pub fn reason(self) -> Stays {
        if let Self::Stays(reason) = self { reason } else { Stays::Unavailable }
    }
}

const UNAVAILABLE: Failure = Failure::Stays(Stays::Unavailable);

enum Found {
    Known(Known),
    /// The value has to be put together from parts, each searched for from this point or label.
    Parts(Shape, Wanted, Point),
}

/// A plan whose parts are being searched for, from the last to the first.
struct Frame {
    plan: Plan,
    wanted: Wanted,
    /// The point that it was found from.
    point: Point,
    left: usize,
    /// Whether a part depends on this plan itself.
    reentered: bool,
    /// Whether the load is sure to run once control is at its label.
    anticipated: Option<bool>,
}

impl Forwarder<'_, '_> {
    /// A quick test that spares most loads a search: is there anything that a search could find?
    #[inline]
    pub(super) fn may_be_known(&mut self, wanted: &Wanted, point: Point) -> bool {
        let time = if self.now == Time::MAX && self.is_invariant(wanted, point) {
            Time::MAX
        } else {
            point.time
        };
        self.has_source(&wanted.location, time)
            || wanted.changes < MOST_CHANGES && self.has_source_elsewhere(wanted)
    }

    #[inline]
    fn has_source(&self, location: &Location, before: Time) -> bool {
        let base = self.cx.alias.base(location.address.base);
        self.memory.last_source(self.cx, location, before, |_| true).is_some()
            || self.memory.has_bulk_write(location.address.base)
            || match base.root {
                Root::Symbol(symbol) => {
                    base.terms.is_empty()
                        && self.cx.alias.facts.contents(self.cx.context, symbol).is_some()
                }
                Root::Value(root) => {
                    self.first_contents(root).is_some() && self.cx.alias.born(root) == base.born
                }
            }
    }

    /// Whether the address is merged or selected from others, of which one has a source.
    fn has_source_elsewhere(&mut self, wanted: &Wanted) -> bool {
        if let Some(condition) = self.selector(wanted) {
            let has = |taken| {
                self.selected(wanted, condition, taken)
                    .is_some_and(|it| self.has_source(&it, Time::MAX))
            };
            return [true, false].into_iter().all(has);
        }
        let Some(label) = self.birthplace(wanted) else { return false };
        let exits = self.cx.graph.exits(label).len();
        // Of a loop only the way in is looked at: an element carried round it is another pass's job.
        let looks = if self.cx.graph.is_entry(label) {
            usize::from(!self.cx.vectorizer_follows()) * exits
        } else {
            exits
        };
        (0..looks.min(NARROW)).any(|index| {
            let exit = self.cx.graph.exits(label)[index];
            let time = self.cx.alias.outline.span(exit).end;
            time < self.cx.alias.outline.label_time(self.cx.graph, label)
                && self
                    .translated(wanted, label, exit)
                    .is_some_and(|location| self.has_source(&location, time))
        })
    }

    /// Whether a point is in a loop that leaves the address as it is.
    fn is_invariant(&self, wanted: &Wanted, point: Point) -> bool {
        let outline = &self.cx.alias.outline;
        let born = self.cx.alias.base(wanted.location.address.base).born;
        outline.theta(point.region).is_some_and(|theta| born < outline.time(theta))
    }

    /// Whether a load that failed should be tried again once the walk is over.
    pub(super) fn waits(&self, load: Node, wanted: &Wanted, failure: Failure) -> bool {
        let point = Point::before(self.cx.graph, &self.cx.alias.outline, load);
        failure == Failure::TooEarly || failure == UNAVAILABLE && self.is_invariant(wanted, point)
    }

    /// Whether a load that waited has anything but itself to get a value from.
    pub(super) fn may_come_round(&mut self, load: Node, wanted: &Wanted) -> bool {
        self.memory
            .last_source(self.cx, &wanted.location, Time::MAX, |source| source.node != load)
            .is_some()
            || self.memory.has_bulk_write(wanted.location.address.base)
            || self.has_source_elsewhere(wanted)
    }

    pub(super) fn search(&mut self, wanted: &Wanted, point: Point) -> Result<Known, Failure> {
        let mut stack: SmallVec<[Frame; 4]> = SmallVec::new();
        let mut asked = (*wanted, point);
        loop {
            let mut result = match self.find(asked.0, asked.1) {
                Ok(Found::Known(known)) => Ok(Some(known)),
                Ok(Found::Parts(shape, wanted, point)) => {
                    self.open(&mut stack, shape, wanted, point)
                }
                Err(failure) => Err(failure),
            };
            // Hand the result to the frames that wait for it, until one asks for another part.
            asked = loop {
                let Some(frame) = stack.last() else {
                    return result.and_then(|known| {
                        self.worth_it(self.plans.settle(known.expect("no frame was opened")), point)
                    });
                };
                let (plan, reentered) = (frame.plan, frame.reentered);
                result = match result
                    .or_else(|failure| self.make_do(&mut stack, failure, point).map(Some))
                {
                    Ok(known) => self.add_part(stack.last_mut().expect("a frame waits"), known),
                    failed => failed,
                };
                let frame = stack.last_mut().expect("a frame waits");
                match result {
                    Ok(None) => match self.next_part(frame) {
                        Some(part) => break part,
                        None => result = Err(UNAVAILABLE),
                    },
                    Ok(Some(_)) => drop(stack.pop()),
                    Err(Failure::Stays(reason)) if !reentered => {
                        self.plans.data[plan].state = State::Failed(reason);
                        stack.pop();
                    }
                    Err(failure) => {
                        // Plans that counted on this one are in doubt, so nothing can be saved.
                        let failed = |frame: &Frame| {
                            self.plans.data[frame.plan].state = State::Failed(failure.reason())
                        };
                        stack.iter().filter(|_| failure != Failure::TooEarly).for_each(failed);
                        return Err(failure);
                    }
                }
            };
        }
    }

    /// Starts a plan, or returns one that was made before.
    fn open(
        &mut self,
        stack: &mut SmallVec<[Frame; 4]>,
        shape: Shape,
        wanted: Wanted,
        point: Point,
    ) -> Result<Option<Known>, Failure> {
        let (mut key, mut left) = (None, 2);
        match shape {
            Shape::Merge(label) => {
                let level = |point: Point| self.cx.alias.outline.loop_depth(point.region);
                if stack
                    .first()
                    .is_some_and(|first| level(first.point).abs_diff(level(point)) > DEEPEST_NEST)
                {
                    return Err(Failure::Stays(Stays::Unprofitable));
                }
                let this = self.plans.key(label, &wanted.location, wanted.ty);
                match self.plans.known.get(&this).map(|&plan| (plan, self.plans.data[plan].state)) {
                    // The load itself may still be able to reload, or to rule paths out.
                    Some((_, State::Failed(_))) if stack.is_empty() => {}
                    Some((_, State::Failed(reason))) => return Err(Failure::Stays(reason)),
                    Some((plan, state)) => {
                        if state == State::Searching {
                            stack
                                .iter_mut()
                                .rev()
                                .find(|it| it.plan == plan)
                                .expect("it is being searched")
                                .reentered = true;
                        }
                        return Ok(Some(Known::Plan(plan)));
                    }
                    None => {}
                }
                (key, left) = (Some(this), self.cx.graph.exits(label).len());
            }
            Shape::Assemble(sizes) => left = sizes.iter().filter(|&&size| size > 0).count(),
            Shape::Select(_) => self.detour = Some(Rewrite::ForwardTranslate),
        }
        let (parts, state) = (SmallVec::new(), State::Searching);
        let plan = self.plans.data.push(PlanData {
            shape,
            ty: wanted.ty,
            parts,
            state,
            reloads: 0,
            circular: false,
            key,
        });
        self.plans.known.extend(key.map(|key| (key, plan)));
        stack.push(Frame { plan, wanted, point, left, reentered: false, anticipated: None });
        Ok(None)
    }

    /// What the next part of a frame is the value of, and where.
    fn next_part(&mut self, frame: &Frame) -> Option<(Wanted, Point)> {
        let (wanted, index) = (&frame.wanted, frame.left - 1);
        match self.plans.data[frame.plan].shape {
            Shape::Merge(label) => {
                let exit = self.cx.graph.exits(label)[index];
                let allowance = self.plans.allowance(self.cx.graph, label);
                *allowance = allowance.checked_sub(1)?;
                Some((self.at_exit(wanted, label, exit)?, Point::end(&self.cx.alias.outline, exit)))
            }
            Shape::Select(condition) => Some((
                wanted.changed(self.selected(wanted, condition, index == 0)?, wanted.ty),
                frame.point,
            )),
            Shape::Assemble(sizes) => {
                let (skip, size) = (sizes[..index].iter().sum::<u8>().into(), sizes[index].into());
                Some((
                    wanted.changed(wanted.location.part(skip, size), Type::Int(8 * size)),
                    frame.point,
                ))
            }
        }
    }

    fn at_exit(&mut self, wanted: &Wanted, label: Label, exit: Region) -> Option<Wanted> {
        let mut wanted = *wanted;
        let is_entry = self.cx.graph.is_entry(label);
        if self.birthplace(&wanted) == Some(label) {
            self.detour.get_or_insert(Rewrite::ForwardTranslate);
            wanted.location = self.translated(&wanted, label, exit)?;
            wanted.changes = if is_entry { MOST_CHANGES } else { wanted.changes + 1 };
            wanted.reloadable &= !is_entry;
        }
        if is_entry {
            wanted.location =
                wanted.location.across(self.cx.alias.outline.time(self.cx.graph.holder(label)));
        }
        Some(wanted)
    }

    /// Takes a part, if one is given. Returns the whole once it is complete.
    fn add_part(
        &mut self,
        frame: &mut Frame,
        part: Option<Known>,
    ) -> Result<Option<Known>, Failure> {
        let Some(part) = part else { return Ok(None) };
        let (reloads, circular) = match part {
            Known::Reload(_) => (1, false),
            Known::Plan(plan) => match &self.plans.data[plan] {
                it if it.state == State::Searching => (0, true),
                it if matches!(it.state, State::Built(_)) => (0, false),
                it => (it.reloads, it.circular),
            },
            _ => (0, false),
        };
        let part = self.plans.settle(part);
        let plan = &mut self.plans.data[frame.plan];
        (plan.reloads, plan.circular) = (plan.reloads + reloads, plan.circular || circular);
        plan.parts.push(part);
        frame.left -= 1;
        if plan.reloads > MOST_RELOADS {
            return Err(Failure::Stays(Stays::Unprofitable));
        }
        if frame.left > 0 {
            return Ok(None);
        }
        plan.parts.reverse();
        self.plans.data[frame.plan].state = self.close(frame.plan)?;
        Ok(Some(Known::Plan(frame.plan)))
    }

    /// The state of a plan whose parts are all known.
    fn close(&self, plan: Plan) -> Result<State, Failure> {
        let PlanData { shape, ty, ref parts, .. } = self.plans.data[plan];
        let Shape::Merge(label) = shape else { return Ok(State::Ready) };
        let (graph, outline) = (&*self.cx.graph, &self.cx.alias.outline);
        let mut others = parts.iter().copied().filter(|&part| part != Known::Plan(plan));
        if others
            .clone()
            .all(|part| matches!(part, Known::Reload(_) | Known::Constant(Constant::Poison)))
        {
            return Err(UNAVAILABLE);
        }
        let value_of = |part| match part {
            Known::Moved { source, skip } => {
                Known::Moved { source: self.moved_value(source), skip }
            }
            part => part,
        };
        let first = others.next().expect("not all parts were filtered out");
        let in_scope = match value_of(first) {
            Known::Moved { source: value, .. } | Known::Filled(value) => {
                outlives_label(graph, outline, value, label)
            }
            Known::Plan(inner) => match self.plans.data[inner].shape {
                Shape::Merge(inner) => outline.encloses(
                    Point::at_label(graph, outline, inner).region,
                    graph.region(graph.holder(label)),
                ),
                _ => false,
            },
            Known::Constant(_) => true,
            Known::Reload(_) => false,
        };
        // The first source then speaks for all, also of the type that memory is left with.
        let manner = |part: Known| {
            let (source, op) = part.source().map(|it| (it, graph.op(it)))?;
            Some((matches!(op, Op::Store(_)), op.tags().tbaa, graph.flags(source)))
        };
        let is_alike = |part| {
            value_of(part) == value_of(first)
                && manner(part) == manner(first)
                && !self.has_promises(part)
        };
        if in_scope && others.all(|part| part == first || is_alike(part)) {
            return Ok(State::Same(first));
        }
        let needs_code = |part: &Known| match *part {
            Known::Moved { source, .. } => graph.accessed_type(source) != ty,
            Known::Plan(plan) => !matches!(self.plans.data[plan].shape, Shape::Merge(_)),
            Known::Constant(_) => false,
            Known::Filled(_) | Known::Reload(_) => true,
        };
        let lands = |(part, &exit)| graph.landing(exit) == Landing::Open || !needs_code(part);
        if parts.iter().zip(graph.exits(label)).all(lands) {
            Ok(State::Ready)
        } else {
            Err(Failure::Stays(Stays::NoLanding))
        }
    }

    /// Whether a part comes from a load that has to drop a promise if it is used.
    fn has_promises(&self, part: Known) -> bool {
        let promises = |source| {
            self.cx.graph.flags(source) & (Flags::VALUE_FACTS | Flags::NO_UNDEF)
                == Flags::VALUE_FACTS
        };
        part.source().is_some_and(|source| self.cx.graph.is_live(source) && promises(source))
    }

    /// Finds a substitute for a part that could not be found.
    fn make_do(
        &mut self,
        stack: &mut [Frame],
        failure: Failure,
        load: Point,
    ) -> Result<Known, Failure> {
        let frame = &stack[stack.len() - 1];
        let (Shape::Merge(label), Failure::Stays(_)) = (self.plans.data[frame.plan].shape, failure)
        else {
            return Err(failure);
        };
        if *self.plans.allowance(self.cx.graph, label) == 0 {
            return Err(Failure::Stays(Stays::Unprofitable));
        }
        let exit = self.cx.graph.exits(label)[frame.left - 1];
        if self.path(stack).is_some_and(|exits| self.tests.rule_out(self.cx, &exits, load)) {
            // These ports are now right for this load alone.
            for frame in stack {
                self.plans.data[frame.plan].key.take().map(|key| self.plans.known.remove(&key));
            }
            self.detour = Some(Rewrite::ForwardPredicate);
            return Ok(Known::Constant(Constant::Poison));
        }
        let (wanted, end) = (frame.wanted, Point::end(&self.cx.alias.outline, exit));
        let goes_round = end.time > self.cx.alias.outline.label_time(self.cx.graph, label);
        if goes_round
            || self.cx.graph.landing(exit) != Landing::Open
            || self.cx.graph.exits(label).len() == 1
        {
            return Err(failure);
        }
        let wanted =
            self.at_exit(&wanted, label, exit).filter(|wanted| wanted.reloadable).ok_or(failure)?;
        let as_it_is = wanted.changes == 0
            && end.sees(self.cx.graph, &self.cx.alias.outline, wanted.location.pointer);
        let address = (!as_it_is).then_some(wanted.location.address);
        let possible = address.is_none_or(|address| is_at_hand(self.cx, address, end))
            && self.is_anticipated(stack);
        possible
            .then(|| Known::Reload(address.map(|it| self.plans.addresses.push(it))))
            .ok_or(failure)
    }

    /// The exits that a short search has gone back through, if no loop took part in it.
    fn path(&self, stack: &[Frame]) -> Option<SmallVec<[Region; MOST_TESTED]>> {
        let exit = |(index, frame): (usize, &Frame)| match self.plans.data[frame.plan].shape {
            Shape::Merge(label)
                if !frame.reentered
                    && (index + 1 == stack.len() || !self.cx.graph.is_entry(label)) =>
            {
                Some(self.cx.graph.exits(label)[frame.left - 1])
            }
            _ => None,
        };
        (stack.len() <= MOST_TESTED).then(|| stack.iter().enumerate().map(exit).collect())?
    }

    /// Whether the load is sure to run once control gets to the label of the last frame.
    fn is_anticipated(&self, stack: &mut [Frame]) -> bool {
        let certainty = self.cx.certainty();
        let decided = stack.iter().rposition(|frame| frame.anticipated.is_some());
        let mut anticipated = decided.is_none_or(|index| stack[index].anticipated == Some(true));
        for frame in &mut stack[decided.map_or(0, |index| index + 1)..] {
            let (graph, outline) = (&*self.cx.graph, &self.cx.alias.outline);
            anticipated = anticipated
                && matches!(self.plans.data[frame.plan].shape, Shape::Merge(label)
                    if certainty.guard(self.cx, Point::at_label(graph, outline, label), frame.point).is_none());
            frame.anticipated = Some(anticipated);
        }
        anticipated
    }

    /// Refuses a plan with several reloads unless most runs need none of them.
    fn worth_it(&self, known: Known, load: Point) -> Result<Known, Failure> {
        let Known::Plan(plan) = known else { return Ok(known) };
        if self.plans.data[plan].reloads <= 1
            || matches!(self.plans.data[plan].state, State::Built(_))
        {
            return Ok(known);
        }
        let frequencies = self.cx.frequencies();
        let (graph, outline) = (&*self.cx.graph, &self.cx.alias.outline);
        let runs = |point| frequencies.per_iteration(graph, outline, point, None);
        let (mut reloaded, mut plans) = (0.0, vec![plan]);
        while let Some(plan) = plans.pop().map(|plan| &self.plans.data[plan]) {
            let Shape::Merge(label) = plan.shape else { continue };
            for (&part, &exit) in plan.parts.iter().zip(graph.exits(label)) {
                match part {
                    Known::Reload(_) => reloaded += runs(Point::end(outline, exit)),
                    Known::Plan(inner)
                        if self.plans.data[inner].reloads > 0
                            && !self.plans.data[inner].circular =>
                    {
                        plans.push(inner)
                    }
                    _ => {}
                }
            }
        }
        let pays = !graph.policy.contains(Policy::SMALL) && reloaded <= MOST_RELOADED * runs(load);
        if pays { Ok(known) } else { Err(Failure::Stays(Stays::Unprofitable)) }
    }

    /// Goes back from a point to a source, or to where the search has to split.
    fn find(&mut self, mut wanted: Wanted, asked: Point) -> Result<Found, Failure> {
        let mut point = asked;
        loop {
            if let Some(constant) = self.initializer(&wanted) {
                return Ok(Found::Known(Known::Constant(constant)));
            }
            let source = self
                .memory
                .last_source(self.cx, &wanted.location, point.time, |it| self.matters(it, &wanted));
            if source.is_none() {
                if !self.may_be_known(&wanted, point) {
                    return Err(UNAVAILABLE);
                }
                let condition = self.selector(&wanted).filter(|_| wanted.changes < MOST_CHANGES);
                if let Some(condition) =
                    condition.filter(|&it| asked.sees(self.cx.graph, &self.cx.alias.outline, it))
                    && self.has_source_elsewhere(&wanted)
                {
                    return Ok(Found::Parts(Shape::Select(condition), wanted, point));
                }
            }
            let floor = source
                .map_or(self.cx.alias.base(wanted.location.address.base).born, |source| {
                    source.time
                });
            let span = Span { start: floor + 1, end: point.time - 1 };
            let write =
                self.memory.writes.last(&mut self.cx.alias, self.cx.graph, &wanted.location, span);
            match self.look_back(
                &wanted.location,
                point,
                write.map_or(floor, |write| write.time),
            )? {
                Back::Skip(earlier) => point = earlier,
                Back::Label(label) => return Ok(Found::Parts(Shape::Merge(label), wanted, asked)),
                Back::Event => match (write, source) {
                    (Some(write), _) => match self.through_copy(&wanted, &write) {
                        Some(copied) => {
                            (wanted, point) = (
                                copied,
                                Point {
                                    time: write.time,
                                    region: self.cx.graph.region(write.node),
                                },
                            )
                        }
                        None => return self.written(&wanted, &write).map(Found::Known),
                    },
                    (None, Some(source)) => return self.moved(wanted, source, point),
                    (None, None) => return self.at_birth(wanted, asked),
                },
            }
        }
    }

    fn look_back(
        &mut self,
        location: &Location,
        point: Point,
        event: Time,
    ) -> Result<Back, Failure> {
        let (mut loops, mut all) = (SmallVec::<[Node; 4]>::new(), false);
        // The innermost loop decides most searches, so the others are listed only if it is clean.
        let back = loop {
            loops.clear();
            let back = look_back(self.cx.graph, &self.cx.alias.outline, point, event, |theta| {
                loops.push(theta);
                !all
            });
            let Some(&theta) = loops.first() else { return Ok(back) };
            if std::mem::replace(&mut all, true) {
                break back;
            }
            if self.memory.write_in_loop(self.cx, location, theta, self.now).is_some() {
                let is_seen = self.cx.alias.outline.loop_span(self.cx.graph, theta).end < self.now;
                return if is_seen { Ok(back) } else { Err(Failure::TooEarly) };
            }
        };
        if loops.len() == 1 {
            return Ok(back);
        }
        // A write in a loop is one in the loop around it too, unless control never gets back to that.
        let (graph, alias) = (&*self.cx.graph, &self.cx.alias);
        let rejoins = |&inner: &Node, &outer: &Node| {
            !alias
                .reach
                .shadow(graph.region(inner))
                .contains(alias.outline.loop_span(graph, outer).end)
        };
        let nests: SmallVec<[_; 2]> = loops.chunk_by(rejoins).collect();
        let mut is_written =
            |theta| self.memory.write_in_loop(self.cx, location, theta, self.now).is_some();
        let Some(loops) = nests.into_iter().find(|nest| is_written(nest[nest.len() - 1])) else {
            return Ok(back);
        };
        let clean = loops[..loops.len() - 1].partition_point(|&theta| !is_written(theta));

        if self.cx.alias.outline.loop_span(self.cx.graph, loops[clean]).end >= self.now {
            return Err(Failure::TooEarly);
        }
        Ok(look_back(self.cx.graph, &self.cx.alias.outline, point, event, |theta| {
            theta == loops[clean]
        }))
    }

    /// Any store matters, since it hides what came before. A load matters only if it can serve.
    #[inline]
    fn matters(&self, source: Source, wanted: &Wanted) -> bool {
        let (start, end) = source.place_of(&wanted.location);
        matches!(self.cx.graph.op(source.node), Op::Store(_))
            || start >= 0
                && end <= source.size.into()
                && self.converted(source.node, start as u32, wanted.ty).is_some()
    }

    /// The value that a load or store moved.
    #[inline]
    pub(super) fn moved_value(&self, source: Node) -> Node {
        let graph = &*self.cx.graph;
        if let Op::Store(_) = graph.op(source) {
            graph.input(source, 1)
        } else {
            graph.resolve(source)
        }
    }

    #[inline]
    fn converted(&self, source: Node, skip: u32, to: Type) -> Option<Known> {
        let (graph, context) = (&*self.cx.graph, self.cx.context);
        let from = graph.accessed_type(source);
        if from == to {
            return Some(Known::Moved { source, skip });
        }
        let exact = matches!(graph.op(source), Op::Store(_))
            || graph.flags(source).contains(Flags::NO_UNDEF);
        if let Op::Const(value) = graph.op(self.moved_value(source))
            && let Some(constant) =
                read_constant(context, value, from, skip.into(), to).filter(|_| exact)
        {
            return Some(Known::Constant(constant));
        }
        Coercion::plan(context, from, skip.into(), to, exact).map(|_| Known::Moved { source, skip })
    }

    fn moved(&self, wanted: Wanted, source: Source, point: Point) -> Result<Found, Failure> {
        let (start, end) = source.place_of(&wanted.location);
        if start >= 0 && end <= source.size.into() {
            let known = self.converted(source.node, start as u32, wanted.ty);
            return known.map(Found::Known).ok_or(Failure::Stays(Stays::Unconvertible));
        }
        if !can_assemble(self.cx.context, wanted.ty) || wanted.changes >= 2 * MOST_CHANGES {
            return Err(Failure::Stays(Stays::Clobbered { by: source.node }));
        }
        let (below, above) = ((-start).max(0), (end - i64::from(source.size)).max(0));
        let mut sizes = [below, end - start - below - above, above].map(|size| size as u8);
        sizes.rotate_left((below == 0).into());
        Ok(Found::Parts(Shape::Assemble(sizes), wanted, point))
    }

    /// The bytes that a copy took those of `wanted` from.
    fn through_copy(&mut self, wanted: &Wanted, write: &Entry) -> Option<Wanted> {
        let skip = write.location?.covers(&wanted.location)?;
        let plain = !self.cx.graph.flags(write.node).contains(Flags::VOLATILE)
            && wanted.changes < MOST_CHANGES;
        let source = self.cx.alias.source(self.cx.graph, write.node).filter(|_| plain)?;
        self.detour = Some(Rewrite::ForwardBulk);
        Some(wanted.changed(source.untyped().part(skip, wanted.location.size.bytes()?), wanted.ty))
    }

    /// The value that a write which is no source leaves behind, if it is known.
    fn written(&mut self, wanted: &Wanted, write: &Entry) -> Result<Known, Failure> {
        let (graph, context) = (&*self.cx.graph, self.cx.context);
        let skip = write.location.and_then(|location| location.covers(&wanted.location));
        let known = match (self.cx.alias.builtin(graph, write.node), skip) {
            _ if self.cx.alias.is_ordered(graph, write.node) => None,
            (Some(Builtin::MemSet), Some(_)) => match graph.as_unsigned(graph.input(write.node, 1))
            {
                Some(0) => {
                    has_zero(context, wanted.ty).then_some(Known::Constant(Constant::Bits(0)))
                }
                _ => can_assemble(context, wanted.ty)
                    .then(|| Known::Filled(graph.input(write.node, 1))),
            },
            (Some(Builtin::LifetimeStart), _) => {
                let object =
                    Root::Value(graph.input(write.node, graph.arguments(write.node).len() - 1));
                (self.cx.alias.base(wanted.location.address.base).root == object)
                    .then(|| self.undefined())
                    .flatten()
            }
            (None, Some(skip)) if matches!(graph.op(write.node), Op::Store(_)) => {
                self.converted(write.node, skip, wanted.ty)
            }
            _ => None,
        };
        let known = known.ok_or(Failure::Stays(Stays::Clobbered { by: write.node }))?;
        self.detour =
            Some(if skip.is_some() { Rewrite::ForwardBulk } else { Rewrite::ForwardFresh });
        Ok(known)
    }

    /// What a read of memory that was never written gives. A sanitizer wants to see that read.
    fn undefined(&self) -> Option<Known> {
        (!self.cx.graph.policy.contains(Policy::SANITIZED))
            .then_some(Known::Constant(Constant::Undef))
    }

    /// What the object that a node allocates holds at first.
    fn first_contents(&self, node: Node) -> Option<Known> {
        match (self.cx.graph.op(node), self.cx.alias.builtin(self.cx.graph, node)) {
            (Op::Alloca { .. }, _) | (_, Some(Builtin::Allocate { fill: Fill::Undefined, .. })) => {
                self.undefined()
            }
            (_, Some(Builtin::Allocate { fill: Fill::Zero, .. })) => {
                Some(Known::Constant(Constant::Bits(0)))
            }
            _ => None,
        }
    }

    /// The search has come to where the address gets its value.
    fn at_birth(&mut self, wanted: Wanted, asked: Point) -> Result<Found, Failure> {
        let base = self.cx.alias.base(wanted.location.address.base);
        if let Root::Value(root) = base.root
            && self.cx.alias.born(root) == base.born
            && let Some(known) = self.first_contents(root)
        {
            self.detour = Some(Rewrite::ForwardFresh);
            return has_zero(self.cx.context, wanted.ty)
                .then_some(Found::Known(known))
                .ok_or(UNAVAILABLE);
        }
        let label = self
            .birthplace(&wanted)
            .filter(|_| wanted.changes < MOST_CHANGES)
            .ok_or(UNAVAILABLE)?;
        if self.cx.graph.is_entry(label) {
            if self.cx.vectorizer_follows() {
                return Err(UNAVAILABLE);
            }
            if self.cx.alias.outline.loop_span(self.cx.graph, self.cx.graph.holder(label)).end
                >= self.now
            {
                return Err(Failure::TooEarly);
            }
        }
        Ok(Found::Parts(Shape::Merge(label), wanted, asked))
    }

    fn initializer(&self, wanted: &Wanted) -> Option<Constant> {
        let base = self.cx.alias.base(wanted.location.address.base);
        let (Root::Symbol(symbol), true) = (base.root, base.terms.is_empty()) else { return None };
        let (contents, ty) = (
            self.cx.alias.facts.contents(self.cx.context, symbol)?,
            self.cx.context.delta(symbol)?.ty,
        );
        read_constant(
            self.cx.context,
            contents,
            ty,
            u64::try_from(wanted.location.address.offset).ok()?,
            wanted.ty,
        )
    }

    /// The label whose ports are the youngest values in an address.
    #[inline]
    fn birthplace(&self, wanted: &Wanted) -> Option<Label> {
        let (graph, alias) = (&*self.cx.graph, &self.cx.alias);
        let born = Some(alias.base(wanted.location.address.base).born).filter(|&born| born > 0)?;
        let label = match alias.outline.step(born) {
            Step::Enter(region) => graph.label(region)?,
            Step::End(node) => graph.end(node),
            Step::Node(_) | Step::Leave(_) => return None,
        };
        let is_plain = |value| {
            alias.born(value) < born || graph.op(value) == Op::Port(label) && graph.is_live(value)
        };
        self.cx.alias.base(wanted.location.address.base).values().all(is_plain).then_some(label)
    }

    /// The location as it is known before `exit` passes its values to the ports in its address.
    fn translated(&mut self, wanted: &Wanted, label: Label, exit: Region) -> Option<Location> {
        let graph = &*self.cx.graph;
        let passed =
            |value| (graph.op(value) == Op::Port(label)).then(|| graph.passed(exit, value));
        let address = self.cx.alias.substitute(graph, wanted.location.address, passed)?;
        Some(self.cx.alias.relocate(&wanted.location, address))
    }

    /// A condition on which a part of the address depends.
    #[inline]
    fn selector(&self, wanted: &Wanted) -> Option<Node> {
        let graph = &*self.cx.graph;
        let condition = |value| match graph.op(value) {
            Op::Select => Some(graph.input(value, 0)),
            _ => (graph.ty(value) == Type::BOOL).then_some(value),
        };
        self.cx.alias.base(wanted.location.address.base).values().find_map(condition)
    }

    fn selected(&mut self, wanted: &Wanted, condition: Node, taken: bool) -> Option<Location> {
        let outcome = self.cx.graph.constant(Type::BOOL, Constant::Bits(taken.into()));
        let graph = &*self.cx.graph;
        let chosen = |value| match graph.op(value) {
            _ if value == condition => Some(outcome),
            Op::Select if graph.input(value, 0) == condition => {
                Some(graph.input(value, if taken { 1 } else { 2 }))
            }
            _ => None,
        };
        let address = self.cx.alias.substitute(graph, wanted.location.address, chosen)?;
        Some(self.cx.alias.relocate(&wanted.location, address))
    }
}
