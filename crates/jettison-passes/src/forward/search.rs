//! The search for the value of a location at a point. It builds nothing.

use jettison_alias::Location;
use jettison_graph::{Constant, Flags, Label, Landing, Op, Region, Type};
use smallvec::SmallVec;

use super::Forwarder;
use super::plan::{Known, Plan, PlanData, Shape, State};
use crate::cost::DEEPEST_NEST;
use crate::paths::{Point, outlives_label};
use crate::{Rewrite, Stays};

/// How often one path of the search may change the location that it is after.
pub const MOST_CHANGES: u8 = 4;
/// The most loads that may be added to remove one.
const MOST_RELOADS: u8 = 3;

#[derive(Clone, Copy)]
pub struct Wanted {
    pub location: Location,
    pub ty: Type,
    pub changes: u8,
    /// Whether it is still just what the load reads, so that a copy of the load can supply it.
    pub reloadable: bool,
}

impl Wanted {
    pub fn new(location: Location, ty: Type) -> Self {
        Self { location, ty, changes: 0, reloadable: true }
    }

    /// For a search that may add no load.
    pub fn exactly(location: Location, ty: Type) -> Self {
        Self { location, ty, changes: MOST_CHANGES, reloadable: false }
    }

    pub fn changed(&self, location: Location, ty: Type) -> Self {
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

pub const UNAVAILABLE: Failure = Failure::Stays(Stays::Unavailable);

pub enum Found {
    Known(Known),
    /// The value has to be put together from parts, each searched for from this point or label.
    Parts(Shape, Wanted, Point),
}

/// A plan whose parts are being searched for, from the last to the first.
pub struct Frame {
    pub plan: Plan,
    pub wanted: Wanted,
    /// The point that it was found from.
    pub point: Point,
    pub left: usize,
    /// Whether a part depends on this plan itself.
    pub reentered: bool,
    /// Whether the load is sure to run once control is at its label.
    pub anticipated: Option<bool>,
}

impl Forwarder<'_, '_> {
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

    pub(super) fn at_exit(
        &mut self,
        wanted: &Wanted,
        label: Label,
        exit: Region,
    ) -> Option<Wanted> {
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
}
