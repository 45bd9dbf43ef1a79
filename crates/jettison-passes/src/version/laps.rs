//! The part of the check that bounds laps, and shows that bounds checks will pass in all of them.

use jettison_graph::{Binary, Node};

use super::check::{Amount, Operand};
use super::plan::{Blame, Planner};
use crate::induction::{Exit, Form};

/// A loop that may make more laps than this runs as it was.
const MOST_LAPS: u64 = 1 << 40;
/// How many of a loop's exits are looked at.
const MOST_EXITS: usize = 4;
/// A few numbers below this add up without overflow, signed or not.
const MODEST: Operand = Operand::Int(1 << 61);

impl Planner<'_, '_> {
    pub fn exits(&mut self, theta: Node) -> &[Exit] {
        let induction = &mut self.induction;
        let exits = self.exits.entry(theta).or_insert_with(|| induction.exits(theta));
        &exits[..exits.len().min(MOST_EXITS)]
    }

    /// The most times that a theta goes round. The check fails if that is less than `least`.
    pub fn laps(&mut self, theta: Node, least: u64) -> Result<Amount, Blame> {
        if let Some(&known) = self.laps.get(&theta) {
            return Ok(known);
        }
        let (mut ends, cut) = (self.exits(theta).to_vec(), self.induction.nest.cut);
        let is_guard = |exit: &Exit| {
            exit.sole.is_some() && self.survey.cold.contains(&exit.arm) && cut != Some(exit.arm)
        };
        let has_one_end = ends.iter().filter(|exit| !is_guard(exit)).count() == 1;
        let guards: Vec<_> = ends.extract_if(.., |exit| has_one_end && is_guard(exit)).collect();
        let mut fewest = None;
        for exit in &ends {
            let laps = self.laps_until(exit)?;
            fewest = Some(fewest.map_or(laps, |it| self.check.binary(Binary::UMin, it, laps)));
        }
        let laps = Amount::from(fewest.ok_or(Blame::NOTHING)?);
        let spare = self.check.binary(Binary::Sub, laps.value, Operand::Int(least as i64));
        self.check.require_below(spare, Operand::Int(MOST_LAPS as i64), true, least == 0);
        let laps = Amount { most: laps.most.min(MOST_LAPS + least), ..laps };
        self.laps.insert(theta, laps);
        guards.iter().try_for_each(|guard| self.require_passed(guard, &ends[0], laps))?;
        Ok(laps)
    }

    fn laps_until(&mut self, exit: &Exit) -> Result<Operand, Blame> {
        let step = Operand::Int(exit.step as i64);
        // Rounding up as `(gap - 1) / step + 1` cannot wrap round to a small number.
        let rounds = i64::from(!exit.must_hit && exit.step > 1);
        let gap = self.premised(&exit.gap.clone().shifted(-rounds))?;
        if exit.must_hit {
            let rest = self.check.binary(Binary::URem, gap, step);
            self.check.require_below(rest, Operand::Int(1), true, true);
        }
        let laps = self.check.binary(Binary::UDiv, gap, step);
        Ok(self.check.binary(Binary::Add, laps, Operand::Int(rounds)))
    }

    /// Makes the check fail unless a loop that `end` stops after these laps never leaves by `guard`.
    fn require_passed(&mut self, guard: &Exit, end: &Exit, laps: Amount) -> Result<(), Blame> {
        let (graph, outline) = (self.induction.graph, self.induction.outline);
        let tested = |exit: &Exit| graph.owner(exit.arm).map(|branch| outline.time(branch));
        let misses_last_lap = tested(guard) > tested(end);
        let slack = if misses_last_lap { guard.step as i64 } else { 0 };
        let gap = self.premised(&guard.gap.clone().shifted(slack - 1))?;
        let closed = self.check.product(laps, guard.step.into());
        let left = self.check.binary(Binary::Sub, gap, closed.value);
        let low = self.premised(guard.sole.as_ref().expect("a guard is one test"))?;
        self.check.require_below(left, MODEST, true, true);
        self.check.require_below(low, MODEST, true, true);
        self.never_taken.push(guard.arm);
        Ok(())
    }

    /// Evaluates a fixed form, and relies on its premises.
    fn premised(&mut self, form: &Form) -> Result<Operand, Blame> {
        self.premises |= form.premises;
        self.evaluate(form)
    }
}
