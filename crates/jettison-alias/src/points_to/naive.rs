//! A slow and obvious solver to check the fast one: it applies every rule until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::EntityRef;

use super::constraints::{Constraints, Ends, Offset, Site, Use, Variable};
use super::solve::Solution;

#[derive(Clone, Debug, Default, PartialEq)]
struct Set {
    open: bool,
    members: BTreeMap<Site, Offset>,
}

impl Set {
    fn absorb(&mut self, other: &Self, step: Offset) {
        self.open |= other.open;
        for (&site, offset) in &other.members {
            let offset = offset.plus(step);
            let known = self.members.entry(site).or_insert(offset);
            *known = if *known == offset { offset } else { Offset::ANY };
        }
    }
}

/// The first and last cell of an access, if they are known.
type Cells = Option<(i32, i32)>;

#[derive(Clone, PartialEq)]
struct State {
    /// The members of [`Variable::OUTSIDE`] are the escaped sites.
    sets: Vec<Set>,
    stores: Vec<BTreeMap<Cells, Set>>,
    written: BTreeSet<Site>,
}

impl State {
    fn get(&self, variable: Variable) -> Set {
        match variable {
            Variable::OUTSIDE => Set { open: true, ..Set::default() },
            _ => self.sets[variable.index()].clone(),
        }
    }

    fn give(&mut self, to: Variable, set: &Set) {
        self.sets[to.index()].absorb(set, Offset::ZERO);
    }

    fn flow(&mut self, from: Variable, to: Variable) {
        self.give(to, &self.get(from));
    }

    fn bind(&mut self, constraints: &Constraints, call: Option<Ends>, function: Option<Ends>) {
        constraints.flows(call, function).for_each(|(from, to)| self.flow(from, to));
    }

    fn load(&mut self, site: Site, cells: Cells, to: Variable) {
        for (stored, set) in &self.stores[site.index()] {
            if cells.zip(*stored).is_none_or(|(a, b)| a.0 <= b.1 && b.0 <= a.1) {
                self.sets[to.index()].absorb(set, Offset::ZERO);
            }
        }
    }

    fn store(&mut self, site: Site, cells: Cells, from: Variable) {
        let set = self.get(from);
        self.stores[site.index()].entry(cells).or_default().absorb(&set, Offset::ZERO);
    }

    fn apply(&mut self, constraints: &Constraints, pointers: &Set, usage: Use) {
        match usage {
            Use::Copy(to, step) => return self.sets[to.index()].absorb(pointers, step),
            _ if !pointers.open => {}
            Use::Load(to, _) => self.flow(Variable::OUTSIDE, to),
            Use::Store(from, _) | Use::Initialize(from, _) => self.flow(from, Variable::OUTSIDE),
            Use::Call(call) => self.bind(constraints, Some(call), None),
        }
        for (&site, &offset) in &pointers.members {
            match usage {
                Use::Load(to, bytes) => self.load(site, bytes.cells(offset), to),
                Use::Store(from, bytes) if !constraints.sites[site].fixed => {
                    self.written.insert(site);
                    self.store(site, bytes.cells(offset), from);
                }
                Use::Initialize(from, bytes) => self.store(site, bytes.cells(offset), from),
                Use::Call(call) => self.bind(constraints, Some(call), constraints.functions[site]),
                Use::Copy(..) | Use::Store(..) => {}
            }
        }
    }

    fn escaped(&self) -> BTreeSet<Site> {
        self.sets[Variable::OUTSIDE.index()].members.keys().copied().collect()
    }
}

/// Finds the first difference between `fast` and the least solution. Which sets were widened
/// depends on the order of solving, so that alone is taken from `fast`.
pub(super) fn check(constraints: &Constraints, fast: &Solution) -> Result<(), String> {
    let mut state = State {
        sets: vec![Set::default(); constraints.variables],
        stores: vec![BTreeMap::new(); constraints.sites.len()],
        written: BTreeSet::new(),
    };
    for &(variable, site) in &constraints.addresses {
        state.sets[variable.index()].members.insert(site, Offset::ZERO);
    }
    let variables = || (0..constraints.variables).map(Variable::new);
    let mut before = None;
    while before.replace(state.clone()).as_ref() != Some(&state) {
        for &(variable, usage) in &constraints.uses {
            state.apply(constraints, &state.get(variable), usage);
        }
        for site in state.escaped() {
            state.bind(constraints, None, constraints.functions[site]);
            state.load(site, None, Variable::OUTSIDE);
            if !constraints.sites[site].fixed {
                state.store(site, None, Variable::OUTSIDE);
            }
        }
        for &site in &fast.crowded {
            state.give(
                Variable::OUTSIDE,
                &Set { open: true, members: [(site, Offset::ANY)].into() },
            );
            state.store(site, None, Variable::OUTSIDE);
        }
        for variable in variables().filter(|&variable| fast.sets[variable].widened) {
            state.flow(variable, Variable::OUTSIDE);
            state.flow(Variable::OUTSIDE, variable);
        }
    }
    let escaped = state.escaped();
    for site in constraints.sites.keys() {
        let expected = (escaped.contains(&site), state.written.contains(&site));
        let found = (fast.escaped.contains(site), fast.written.contains(site));
        if expected.0 != found.0 || !expected.0 && expected.1 != found.1 {
            return Err(format!("{site} (escapes, is written) {found:?}, not {expected:?}"));
        }
    }
    for variable in variables() {
        let mut expected = state.get(variable);
        expected.members.retain(|site, _| !(expected.open && escaped.contains(site)));
        let found =
            Set { open: fast.sets[variable].open, members: fast.members(variable).collect() };
        if found != expected {
            return Err(format!("{variable} is {found:?}, not {expected:?}"));
        }
    }
    Ok(())
}
