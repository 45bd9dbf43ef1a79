//! The part of the check that compares ranges of addresses.

use jettison_graph::{Binary, Node};

use super::check::{Amount, Operand};
use super::goal::Group;
use super::plan::{Blame, Planner};
use crate::induction::{Form, Unknown};

impl<'p> Planner<'p, '_> {
    /// Whether the check could put a bound on every unknown in a form and its premises.
    pub fn is_bounded(&mut self, form: &Form) -> bool {
        let premises =
            (0..self.induction.premises.len()).filter(|index| form.premises >> index & 1 == 1);
        let mut unknowns: Vec<_> = form.unknowns().collect();
        unknowns.extend(premises.flat_map(|index| self.induction.premises[index].form.unknowns()));
        unknowns.into_iter().all(|unknown| match unknown {
            Unknown::Lap(theta) => !self.exits(theta).is_empty(),
            Unknown::Drift(drift) => {
                let steps = self.induction.drifts[drift].clone();
                steps
                    .iter()
                    .all(|step| self.loops_around(step.0).all(|it| !self.exits(it).is_empty()))
            }
            Unknown::Limited(_) => true,
            Unknown::Value(..) => false,
        })
    }

    pub fn loops_around(&self, node: Node) -> impl Iterator<Item = Node> + use<'p> {
        self.induction.nest.loops_around(self.induction.graph, self.induction.outline, node)
    }

    fn most(&mut self, unknown: Unknown) -> Result<Amount, Blame> {
        match unknown {
            Unknown::Lap(theta) => self.laps(theta, 0),
            Unknown::Drift(drift) => {
                let mut steps = self.induction.drifts[drift].clone();
                let mut total = Amount::from(0);
                while let Some((node, _)) = steps.first().copied() {
                    let innermost = self.loops_around(node).next();
                    let alike = |step: &(Node, u32)| self.loops_around(step.0).next() == innermost;
                    let each: u64 =
                        steps.iter().filter(|it| alike(it)).map(|it| u64::from(it.1)).sum();
                    steps.retain(|step| !alike(step));
                    let mut moved = Amount::from(each);
                    for theta in self.loops_around(node) {
                        let laps = self.laps(theta, 0)?;
                        let runs = self.check.sum(laps, 1.into());
                        moved = self.check.product(moved, runs);
                    }
                    total = self.check.sum(total, moved);
                }
                Ok(total)
            }
            Unknown::Limited(limit) => {
                Ok(self.evaluate(&self.induction.limits[limit].clone())?.into())
            }
            Unknown::Value(..) => Err(Blame::NOTHING),
        }
    }

    /// How far a form can get below and above its start.
    fn spread(&mut self, form: &Form) -> Result<[Amount; 2], Blame> {
        self.premises |= form.premises;
        let mut spread = [Amount::from(0); 2];
        for &(monomial, factor) in &form.terms {
            let Some(unknown) = monomial.unknown else { continue };
            let mut length = Amount::from(factor.unsigned_abs());
            for atom in monomial.atoms.into_iter().flatten() {
                let atom = self.atom(atom)?;
                length = self.check.product(length, atom.into());
            }
            let most = self.most(unknown)?;
            let (length, side) =
                (self.check.product(length, most), &mut spread[usize::from(factor > 0)]);
            *side = self.check.sum(*side, length);
        }
        Ok(spread)
    }

    /// Makes the check fail if two groups share a byte. Addresses wrap, and so may the ranges.
    pub fn require_apart(&mut self, a: &Group, b: &Group) -> Result<(), Blame> {
        let ([below_a, above_a], [below_b, above_b]) =
            (self.spread(&a.address)?, self.spread(&b.address)?);
        // From the first byte of `b` to the last of `a`, which is short just if they overlap.
        let starts = a.address.start().plus(&b.address.start(), -1).shifted(i64::from(a.size) - 1);
        let (starts, further) = (self.evaluate(&starts)?, self.check.sum(above_a, below_b));
        let distance = self.check.binary(Binary::Add, starts, further.value);
        let rest = self.check.sum(below_a, above_b);
        let both = self.check.sum(further, rest);
        let both = self.check.sum(both, (u64::from(a.size) + u64::from(b.size) - 1).into());
        self.check.require_below(distance, both.value, false, true);
        Ok(())
    }

    /// Makes the check fail unless all the premises of what it has used so far hold.
    pub fn require_premises(&mut self) -> Result<(), Blame> {
        let mut done = 0;
        while self.premises & !done != 0 {
            let index = (self.premises & !done).trailing_zeros();
            done |= 1 << index;
            let premise = self.induction.premises[index as usize].clone();
            let [below, above] = self.spread(&premise.form)?;
            let (start, limit) =
                (self.evaluate(&premise.form.start())?, Operand::Int(premise.below as i64));
            // Both ends are in range, and the way between them is too short to wrap round.
            for (op, length) in [(Binary::Sub, below), (Binary::Add, above)] {
                let end = self.check.binary(op, start, length.value);
                self.check.require_below(end, limit, true, true);
            }
        }
        Ok(())
    }
}
