//! How large an index can be: what masks, guards and wrapping round say of a value that has no form.

use jettison_alias::{Extension, value_bounds};
use jettison_graph::{Binary, Compare, Node, Op};
use smallvec::SmallVec;

use super::recurrence::MOST_MEMBERS;
use super::trips::holding_in;
use super::{Form, Induction, Premise, Unknown};
use crate::paths::Point;

/// Two numbers below this are in the order that their difference says.
const MODEST: u64 = 1 << 62;

impl Induction<'_> {
    /// The address of an access, with a limit for each value in it that has one there.
    pub fn limited_address(&mut self, access: Node) -> Form {
        let mut form = self.address(access);
        for unknown in form.unknowns().collect::<SmallVec<[_; 2]>>() {
            if let Unknown::Value(value, extension) = unknown
                && let Some(limited) = self.limited_value(value, extension, access)
            {
                form = form.substitute(unknown, &limited).unwrap_or(form);
            }
        }
        form
    }

    /// Describes a widened value, where `user` runs, as some number up to a fixed one. A limit that
    /// turns out negative is a huge unsigned one, which no check accepts.
    fn limited_value(&mut self, value: Node, extension: Extension, user: Node) -> Option<Form> {
        let bits = self.bits(value)?;
        let most = self.own_limit(value, extension);
        if let Some(most) = most.or_else(|| self.guarded_limit(value, extension, user)) {
            return Some(self.limited(most));
        }
        let is_narrow = extension == Extension::Zero && bits <= 16;
        self.ring_index(value, extension)
            .or_else(|| is_narrow.then(|| self.limited(((1 << bits) - 1).into())))
    }

    fn fixed_form(&mut self, value: Node, extension: Extension) -> Option<Form> {
        let value = self.fixed(value)?;
        Some(self.form_of_fixed(value, extension))
    }

    /// The limit that a value's own operation sets.
    fn own_limit(&mut self, value: Node, extension: Extension) -> Option<Form> {
        let (graph, bounds) = (self.graph, value_bounds(self.graph, value));
        match graph.op(value) {
            _ if bounds.low >= 0 && bounds.is_finite() => Some(i64::from(bounds.high).into()),
            Op::Binary(Binary::And | Binary::UMin) => {
                graph.inputs(value).find_map(|it| self.fixed_form(it, extension))
            }
            Op::Binary(Binary::URem) => {
                Some(self.fixed_form(graph.input(value, 1), extension)?.shifted(-1))
            }
            _ => None,
        }
    }

    /// The limit that a branch on the way to `user` sets.
    fn guarded_limit(&mut self, value: Node, extension: Extension, user: Node) -> Option<Form> {
        let (graph, outline, nest) = (self.graph, self.outline, self.nest);
        let point = Point::before(graph, outline, user);
        let whole = Form::from(Unknown::Value(value, extension));
        let guards: SmallVec<[_; 8]> =
            self.branches.iter().copied().filter(|&it| point.sees(graph, outline, it)).collect();
        let known = guards.into_iter().flat_map(|branch| {
            let arms = graph.regions(branch);
            let passed = move |&arm: &usize| {
                outline.encloses(arms[arm], point.region)
                    || nest.leaves(graph, outline, arms[1 - arm])
                        && !outline.encloses(arms[1 - arm], point.region)
            };
            (0..2).filter(passed).flat_map(move |arm| holding_in(graph, branch, arm))
        });
        known.filter(|it| it.0 == Compare::Ult).find_map(|(_, left, right)| {
            (self.bits(left).is_some() && self.form(left, extension) == whole).then_some(())?;
            Some(self.fixed_form(right, extension)?.shifted(-1))
        })
    }

    /// Describes a web of ports, selects and locations whose every change keeps it within one limit,
    /// provided that it starts there too.
    fn ring_index(&mut self, value: Node, extension: Extension) -> Option<Form> {
        let mut members: SmallVec<[Node; 8]> = [value].into_iter().collect();
        let (mut starts, mut limits) = (SmallVec::<[Form; 2]>::new(), SmallVec::<[Form; 2]>::new());
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            next += 1;
            let mut inputs = SmallVec::<[Node; 4]>::new();
            if let Some(start) = self.fixed_form(member, extension) {
                starts.push(start);
            } else if let Some(limit) = self.own_limit(member, extension) {
                limits.push(limit);
            } else if let Some((index, length)) = self.wraps_round(member, extension) {
                limits.push(length.shifted(-1));
                inputs.push(index);
            } else {
                inputs = self.choices(member, extension, &mut starts)?;
            }
            for input in inputs {
                members.extend((!members.contains(&input)).then_some(input));
            }
            (members.len() <= MOST_MEMBERS).then_some(())?;
        }
        let most = limits.first().filter(|&first| limits.iter().all(|it| it == first))?.clone();
        starts.into_iter().try_fold(self.limited(most.clone()), |form, start| {
            let room = Premise { form: most.clone().plus(&start, -1), below: MODEST };
            let form = self.provided(form, room)?;
            self.provided(form, Premise { form: start, below: MODEST })
        })
    }

    /// Reads `index + 1 == length ? 0 : index + 1`, or the same with `>=`.
    fn wraps_round(&mut self, select: Node, extension: Extension) -> Option<(Node, Form)> {
        let graph = self.graph;
        (graph.op(select) == Op::Select).then_some(())?;
        let test = graph.input(select, 0);
        let Op::Compare(op) = graph.op(test) else { return None };
        let (zero, next) = match op {
            Compare::Eq | Compare::Uge | Compare::Sge => (1, 2),
            Compare::Ne | Compare::Ult | Compare::Slt => (2, 1),
            _ => return None,
        };
        let next = graph.input(select, next);
        let wraps = graph.as_unsigned(graph.input(select, zero)) == Some(0)
            && graph.input(test, 0) == next
            && graph.op(next) == Op::Binary(Binary::Add)
            && graph.as_unsigned(graph.input(next, 1)) == Some(1);
        wraps.then_some(())?;
        Some((graph.input(next, 0), self.fixed_form(graph.input(test, 1), extension)?))
    }
}
