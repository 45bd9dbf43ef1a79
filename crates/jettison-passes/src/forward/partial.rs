//! What to do about a path on which the value is not known: rule it out, or load there.

use jettison_graph::{Constant, Landing, Policy, Region};
use smallvec::SmallVec;

use super::Forwarder;
use super::plan::{Known, Shape, State};
use crate::motion::is_at_hand;
use crate::paths::Point;
use crate::{Rewrite, Stays};

use super::search::{Failure, Frame};

/// How many labels back a tested value is followed.
const MOST_TESTED: usize = 4;
/// With more than one reload, the share of runs that may still load.
const MOST_RELOADED: f32 = 0.5;

impl Forwarder<'_, '_> {
    /// Finds a substitute for a part that could not be found.
    pub(super) fn make_do(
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
    pub(super) fn worth_it(&self, known: Known, load: Point) -> Result<Known, Failure> {
        let Known::Plan(plan) = known else { return Ok(known) };
        if self.plans.data[plan].reloads <= 1
            || matches!(self.plans.data[plan].state, State::Built(_))
        {
            return Ok(known);
        }
        let (graph, outline) = (&*self.cx.graph, &self.cx.alias.outline);
        let (mut reloads, mut plans) = (SmallVec::<[_; 4]>::new(), vec![plan]);
        while let Some(plan) = plans.pop().map(|plan| &self.plans.data[plan]) {
            let Shape::Merge(label) = plan.shape else { continue };
            for (&part, &exit) in plan.parts.iter().zip(graph.exits(label)) {
                match part {
                    Known::Reload(_) => reloads.push(Point::end(outline, exit)),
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
        let runs = |point| self.cx.frequencies().per_iteration(graph, outline, point, None);
        let pays = !graph.policy.contains(Policy::SMALL)
            && reloads.into_iter().map(runs).sum::<f32>() <= MOST_RELOADED * runs(load);
        if pays { Ok(known) } else { Err(Failure::Stays(Stays::Unprofitable)) }
    }
}
