//! Values that come round a loop, in a port or in memory.

use jettison_alias::{Bounds, Extension, value_bounds};
use jettison_graph::{Binary, Flags, Graph, Node, Op};
use smallvec::SmallVec;

use super::{Form, Induction, Premise, Tracked, Unknown, varied_by};
use crate::paths::Point;

/// How many nodes one cursor may be made of.
pub(super) const MOST_MEMBERS: usize = 32;

type Addends = SmallVec<[(Node, i64); 2]>;

/// Where a value comes from, once stores are followed to loads.
#[derive(Clone, Copy, PartialEq)]
enum Source<'a> {
    Node(Node),
    /// What a location holds when an iteration of the outermost loop starts.
    Top(&'a Tracked),
}

impl<'a> Induction<'a> {
    /// Describes a port, a load or a select that is not fixed.
    pub(super) fn recurrence(&mut self, node: Node, extension: Extension) -> Option<Form> {
        let even = match self.source(node) {
            Source::Node(value) if value != node => return Some(self.form(value, extension)),
            source => self.even_steps(source, node, extension),
        };
        even.or_else(|| self.uneven_steps(node, extension))
    }

    fn tracked(&self, load: Node) -> Option<&'a Tracked> {
        self.assumptions.tracked.iter().find(|cell| cell.loads.contains(&load))
    }

    fn source(&self, mut node: Node) -> Source<'a> {
        let (graph, outline) = (self.graph, self.outline);
        while self.holds(node) {
            if let Some(cell) = self.tracked(node) {
                let point = Point::before(graph, outline, node);
                let last = cell.stores.iter().rfind(|&&store| outline.time(store) < point.time);
                let since = last.map_or(self.nest.span.start, |&store| outline.time(store));
                let comes_round = self.nest.loops_around(graph, outline, node).any(|theta| {
                    let span = outline.loop_span(graph, theta);
                    span.start > since
                        && cell.stores.iter().any(|&it| span.contains(outline.time(it)))
                });
                match last {
                    None if !comes_round => return Source::Top(cell),
                    Some(&store) if !comes_round && point.sees(graph, outline, store) => {
                        node = graph.input(store, 1);
                    }
                    _ => break,
                }
            } else if let [only] = *self.nest.inputs(graph, outline, node)
                && varied_by(graph, node).is_none()
                && (!self.holds(only)
                    || outline.theta(graph.region(only)) == outline.theta(graph.region(node)))
            {
                node = only;
            } else {
                break;
            }
        }
        Source::Node(node)
    }

    /// Describes what changes by the same amount in each iteration.
    fn even_steps(&mut self, source: Source<'a>, node: Node, extension: Extension) -> Option<Form> {
        let (graph, outline) = (self.graph, self.outline);
        let (theta, start, next) = match source {
            Source::Node(port) => {
                let theta = varied_by(graph, port)?;
                let edges = self.nest.back_edges(graph, outline, theta);
                let next: SmallVec<[_; 2]> =
                    edges.iter().map(|&it| graph.passed(it, port)).collect();
                (theta, self.form(graph.passed(graph.prologue(theta), port), extension), next)
            }
            Source::Top(cell) => {
                let (theta, last) = (self.nest.theta, *cell.stores.last()?);
                let first = self.first_contents(cell.loads[0])?;
                let next = [graph.input(last, 1)].into_iter().collect();
                self.nest.runs_each_lap(graph, outline, theta, last).then_some(())?;
                (theta, self.form_of_fixed(first, extension), next)
            }
        };
        let (lap, mut exact, mut fuel) = (Unknown::Lap(theta), true, MOST_MEMBERS);
        if let Some(step) = self.shared_step(&next, source, extension, &mut exact, &mut fuel) {
            let form = start.plus(&step.times(&lap.into())?, 1);
            return if exact { Some(form) } else { self.unless_it_wraps(form, node, extension) };
        }
        // It may follow another variable, one lap behind.
        let [next] = *next else { return None };
        let ahead = self.form(next, extension);
        ahead.unknowns().all(|unknown| unknown == lap).then_some(())?;
        let behind = ahead.clone().plus(&ahead.slope(lap), -1);
        self.starting_alike(behind.clone(), &behind.start(), &start)
    }

    /// `form`, provided that two fixed forms are equal.
    fn starting_alike(&mut self, mut form: Form, one: &Form, other: &Form) -> Option<Form> {
        let difference = one.clone().plus(other, -1);
        form.premises |= difference.premises;
        match one.distance_from(other) {
            Some(distance) => (distance == 0).then_some(form),
            // A variable of an outer loop may mirror a location without that being known here.
            None if difference.is_fixed() && self.may_mirror(&difference) => {
                self.provided(form, Premise { form: difference, below: 1 })
            }
            None => None,
        }
    }

    /// Whether a difference is between a variable of an outer loop and the first contents of a location.
    fn may_mirror(&self, difference: &Form) -> bool {
        let atoms = || difference.terms.iter().filter_map(|term| term.0.atoms[0]);
        atoms().any(|atom| varied_by(self.graph, atom.value).is_some())
            && atoms().any(|atom| self.holds(atom.value))
    }

    /// The fixed amount by which all of these values exceed `origin`.
    fn shared_step(
        &mut self,
        values: &[Node],
        origin: Source<'a>,
        extension: Extension,
        exact: &mut bool,
        fuel: &mut usize,
    ) -> Option<Form> {
        let mut steps = values.iter().map(|&it| self.step(it, origin, extension, exact, fuel));
        let first = steps.next()??;
        steps.all(|step| step.as_ref() == Some(&first)).then_some(first)
    }

    fn step(
        &mut self,
        value: Node,
        origin: Source<'a>,
        extension: Extension,
        exact: &mut bool,
        fuel: &mut usize,
    ) -> Option<Form> {
        *fuel = fuel.checked_sub(1)?;
        let node = match self.source(value) {
            source if source == origin => return Some(Form::default()),
            Source::Node(node) if self.holds(node) => node,
            _ => return None,
        };
        if self.graph.is_port(node) && varied_by(self.graph, node).is_none() {
            let inputs = self.nest.inputs(self.graph, self.outline, node);
            return self.shared_step(&inputs, origin, extension, exact, fuel);
        }
        let (from, mut step, addends) = self.as_step(node)?;
        let is_exact = self.is_exact(node, extension);
        *exact &= is_exact;
        for (addend, scale) in addends {
            let value = self.fixed(addend)?;
            let signed = !is_exact && self.graph.as_signed(value).is_some();
            let form = self.form_of_fixed(value, if signed { Extension::Sign } else { extension });
            step = step.plus(&form, scale);
        }
        Some(step.plus(&self.step(from, origin, extension, exact, fuel)?, 1))
    }

    /// Reads an operation as a value, plus a constant, plus multiples of others.
    fn as_step(&mut self, node: Node) -> Option<(Node, Form, Addends)> {
        let graph = self.graph;
        let (from, addend, sign) = match graph.op(node) {
            Op::Gep { offset } if graph.gep_terms(node).all(|it| self.bits(it.0).is_some()) => {
                return Some((
                    graph.input(node, 0),
                    offset.into(),
                    graph.gep_terms(node).collect(),
                ));
            }
            Op::Binary(Binary::Sub) => (0, 1, -1),
            Op::Binary(Binary::Or) if graph.flags(node).contains(Flags::DISJOINT) => (0, 1, 1),
            Op::Binary(Binary::Add) => {
                let left = graph.input(node, 0);
                let is_addend = self.fixed(left).is_some() || value_bounds(graph, left).is_finite();
                if is_addend { (1, 0, 1) } else { (0, 1, 1) }
            }
            _ => return None,
        };
        let addends = [(graph.input(node, addend), sign)].into_iter().collect();
        Some((graph.input(node, from), Form::default(), addends))
    }

    /// Describes a cursor: a web of ports, selects and locations in which small steps are the only
    /// change. Whatever paths are taken, it gets no further than all the steps that run can take it.
    fn uneven_steps(&mut self, node: Node, extension: Extension) -> Option<Form> {
        let graph = self.graph;
        let mut members: SmallVec<[Node; 8]> = [node].into_iter().collect();
        let mut starts = SmallVec::<[Form; 2]>::new();
        let (mut drifts, mut exact, mut next) = ([SmallVec::new(), SmallVec::new()], true, 0);
        while let Some(&member) = members.get(next) {
            next += 1;
            let mut inputs = SmallVec::<[Node; 4]>::new();
            if self.fixed(member).is_some() {
                starts.push(self.form(member, extension));
            } else if let Some(choices) = self.choices(member, extension, &mut starts) {
                inputs = choices;
            } else {
                let (from, step, addends) = self.as_step(member)?;
                let mut moved = Bounds::exactly(step.constant);
                for (addend, scale) in addends {
                    let bounds = step_bounds(graph, addend);
                    exact &= bounds.low >= 0 || extension != Extension::Zero;
                    moved = moved.plus(bounds.times(scale));
                }
                moved.is_finite().then_some(())?;
                exact &= self.is_exact(member, extension);
                for (drift, most) in drifts.iter_mut().zip([moved.high, -moved.low]) {
                    drift.extend((most > 0).then_some((member, most as u32)));
                }
                inputs.push(from);
            }
            for input in inputs {
                members.extend((!members.contains(&input)).then_some(input));
            }
            (members.len() <= MOST_MEMBERS).then_some(())?;
        }
        let first = starts.first()?.clone();
        let (mut form, mut spread) = (first.clone(), Bounds::exactly(0));
        for start in &starts[1..] {
            match start.distance_from(&first).map(Bounds::exactly) {
                Some(at) => {
                    spread = Bounds { low: spread.low.min(at.low), high: spread.high.max(at.high) }
                }
                None => form = self.starting_alike(form, start, &first)?,
            }
        }
        spread.is_finite().then_some(())?;
        if spread.low < spread.high {
            let width = self.limited(i64::from(spread.high - spread.low).into());
            form = form.shifted(spread.low.into()).plus(&width, 1);
        }
        for (drift, sign) in drifts.into_iter().zip([1, -1]).filter(|it| !it.0.is_empty()) {
            let mut drift: SmallVec<[(Node, u32); 2]> = drift;
            drift.sort_unstable();
            form = form.plus(&Unknown::Drift(intern(&mut self.drifts, drift)).into(), sign);
        }
        if exact { Some(form) } else { self.unless_it_wraps(form, node, extension) }
    }

    /// The values that a port, a select or a tracked load passes on. What a location holds at first is
    /// added to `starts`.
    pub(super) fn choices(
        &mut self,
        node: Node,
        extension: Extension,
        starts: &mut SmallVec<[Form; 2]>,
    ) -> Option<SmallVec<[Node; 4]>> {
        let graph = self.graph;
        match graph.op(node) {
            Op::Port(_) => Some(self.nest.inputs(graph, self.outline, node)),
            Op::Select => Some(graph.inputs(node).skip(1).collect()),
            _ => {
                let (cell, first) = (self.tracked(node)?, self.first_contents(node)?);
                starts.push(self.form_of_fixed(first, extension));
                Some(cell.stores.iter().map(|&store| graph.input(store, 1)).collect())
            }
        }
    }

    /// Some number from zero to `most`.
    pub(super) fn limited(&mut self, most: Form) -> Form {
        Unknown::Limited(intern(&mut self.limits, most)).into()
    }
}

/// The signed values that a step can have.
fn step_bounds(graph: &Graph, step: Node) -> Bounds {
    let choices = match graph.op(step) {
        Op::Select => 1,
        Op::Port(label) if !graph.is_entry(label) => 0,
        _ => return value_bounds(graph, step),
    };
    let all = graph.inputs(step).skip(choices).map(|choice| value_bounds(graph, choice));
    all.reduce(|a, b| Bounds { low: a.low.min(b.low), high: a.high.max(b.high) })
        .unwrap_or(Bounds::ANY)
}

fn intern<T: PartialEq>(known: &mut Vec<T>, item: T) -> usize {
    known.iter().position(|it| *it == item).unwrap_or_else(|| {
        known.push(item);
        known.len() - 1
    })
}
