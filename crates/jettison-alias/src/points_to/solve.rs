//! The solver: each new member of a set is passed along each use of that set, once.
//!
//! Two things keep it linear. A set that is *open* holds every escaped site without listing any, and
//! in real programs most sets are open. And no set lists more than [`MOST_MEMBERS`] sites: past
//! that, they escape and the set becomes open.

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constraints::{Bytes, Constraints, Ends, Offset, Site, Use, Variable};

const MOST_MEMBERS: usize = 32;
/// Ends a list of uses.
const END: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Set {
    /// A site that is reached at two offsets is listed once, at an unknown one.
    members: SmallVec<[(Site, Offset); 2]>,
    pub open: bool,
    /// It grew too large, so whatever comes into it escapes.
    pub widened: bool,
}

pub(super) struct Solution {
    pub sets: PrimaryMap<Variable, Set>,
    pub escaped: EntitySet<Site>,
    /// By the module's own code, through a pointer that lists the site.
    pub written: EntitySet<Site>,
    /// Sites that were given up because a set of their contents grew too large.
    pub crowded: Vec<Site>,
}

impl Solution {
    /// The members of a set, without those that it holds by being open.
    pub fn members(&self, variable: Variable) -> impl Iterator<Item = (Site, Offset)> {
        let set = &self.sets[variable];
        set.members.iter().copied().filter(|member| !(set.open && self.escaped.contains(member.0)))
    }
}

/// The variables for accesses to a site at unknown offsets.
#[derive(Clone, Copy)]
struct Whole {
    /// Flows into every cell.
    stored: Variable,
    /// Every cell flows into it.
    loaded: Variable,
}

struct Solver<'c> {
    constraints: &'c Constraints,
    solution: Solution,
    /// The uses of a variable are a linked list. Indices past those of the constraints are copies
    /// that solving has found.
    first_use: Vec<u32>,
    next_use: Vec<u32>,
    copies: Vec<Variable>,
    wholes: SecondaryMap<Site, Option<Whole>>,
    cells: FxHashMap<(Site, i32), Variable>,
    /// For each variable past those of the constraints, the site whose contents it holds.
    owners: Vec<Site>,
    opened: Vec<Variable>,
    escaping: Vec<Site>,
    added: Vec<(Variable, Site, Offset)>,
}

pub(super) fn solve(constraints: &Constraints) -> Solution {
    let mut solver = Solver {
        constraints,
        solution: Solution {
            sets: std::iter::repeat_n(Set::default(), constraints.variables).collect(),
            escaped: EntitySet::with_capacity(constraints.sites.len()),
            written: EntitySet::with_capacity(constraints.sites.len()),
            crowded: Vec::new(),
        },
        first_use: vec![END; constraints.variables],
        next_use: Vec::with_capacity(constraints.uses.len()),
        copies: Vec::new(),
        wholes: SecondaryMap::new(),
        cells: FxHashMap::default(),
        owners: Vec::new(),
        opened: Vec::new(),
        escaping: Vec::new(),
        added: Vec::new(),
    };
    constraints.uses.iter().for_each(|usage| solver.link(usage.0));
    solver.open(Variable::OUTSIDE);
    for &(variable, site) in &constraints.addresses {
        solver.add(variable, site, Offset::ZERO);
    }
    solver.run();
    solver.solution
}

impl Solver<'_> {
    /// Opening and escaping go first, since they make members needless.
    fn run(&mut self) {
        loop {
            if let Some(variable) = self.opened.pop() {
                self.for_each_use(variable, Self::pass_outside);
            } else if let Some(site) = self.escaping.pop() {
                self.hand_over(site);
            } else if let Some((variable, site, offset)) = self.added.pop() {
                if !self.holds_unlisted(variable, site) {
                    self.for_each_use(variable, |this, usage| this.pass(usage, site, offset));
                }
            } else {
                return;
            }
        }
    }

    fn link(&mut self, variable: Variable) {
        let index = self.next_use.len() as u32;
        self.next_use.push(std::mem::replace(&mut self.first_use[variable.index()], index));
    }

    #[inline]
    fn for_each_use(&mut self, variable: Variable, mut visit: impl FnMut(&mut Self, Use)) {
        let (given, mut index) = (&self.constraints.uses, self.first_use[variable.index()]);
        while index != END {
            let usage = match given.get(index as usize) {
                Some(given) => given.1,
                None => Use::Copy(self.copies[index as usize - given.len()], Offset::ZERO),
            };
            visit(self, usage);
            index = self.next_use[index as usize];
        }
    }

    /// Applies a use to a pointer to anything that has escaped.
    fn pass_outside(&mut self, usage: Use) {
        match usage {
            Use::Copy(to, _) | Use::Load(to, _) => self.open(to),
            Use::Store(from, _) | Use::Initialize(from, _) => self.connect(from, Variable::OUTSIDE),
            Use::Call(call) => self.bind(Some(call), None),
        }
    }

    /// Applies a use to a pointer into one site.
    fn pass(&mut self, usage: Use, site: Site, offset: Offset) {
        match usage {
            Use::Copy(to, step) => self.add(to, site, offset.plus(step)),
            Use::Load(to, bytes) => self.load(site, offset, bytes, to),
            Use::Store(..) if self.constraints.sites[site].fixed => {}
            Use::Store(from, bytes) => {
                self.solution.written.insert(site);
                self.store(site, offset, bytes, from);
            }
            Use::Initialize(from, bytes) => self.store(site, offset, bytes, from),
            Use::Call(call) => self.bind(Some(call), self.constraints.functions[site]),
        }
    }

    /// Outside code calls, reads and writes what has escaped.
    fn hand_over(&mut self, site: Site) {
        if let Some(function) = self.constraints.functions[site] {
            self.bind(None, Some(function));
        }
        let whole = self.whole(site);
        self.connect(whole.loaded, Variable::OUTSIDE);
        if !self.constraints.sites[site].fixed {
            self.open(whole.stored);
        }
    }

    fn bind(&mut self, call: Option<Ends>, function: Option<Ends>) {
        self.constraints.flows(call, function).for_each(|(from, to)| self.connect(from, to));
    }

    /// Whether all of a site's cells are open, and all that is in them escapes.
    fn is_lost(&self, site: Site) -> bool {
        self.solution.escaped.contains(site) && !self.constraints.sites[site].fixed
    }

    fn load(&mut self, site: Site, offset: Offset, bytes: Bytes, to: Variable) {
        if self.is_lost(site) {
            return self.open(to);
        }
        let Some((first, last)) = bytes.cells(offset) else {
            let whole = self.whole(site);
            return self.connect(whole.loaded, to);
        };
        for index in first..=last {
            let cell = self.cell(site, index);
            self.connect(cell, to);
        }
    }

    fn store(&mut self, site: Site, offset: Offset, bytes: Bytes, from: Variable) {
        if self.is_lost(site) || from == Variable::NOTHING {
            return self.connect(from, Variable::OUTSIDE);
        }
        let Some((first, last)) = bytes.cells(offset) else {
            let whole = self.whole(site);
            return self.connect(from, whole.stored);
        };
        for index in first..=last {
            let cell = self.cell(site, index);
            self.connect(from, cell);
        }
    }

    fn variable(&mut self, owner: Site) -> Variable {
        self.owners.push(owner);
        self.first_use.push(END);
        self.solution.sets.push(Set::default())
    }

    fn whole(&mut self, site: Site) -> Whole {
        self.wholes[site].unwrap_or_else(|| {
            let whole = Whole { stored: self.variable(site), loaded: self.variable(site) };
            self.connect(whole.stored, whole.loaded);
            *self.wholes[site].insert(whole)
        })
    }

    fn cell(&mut self, site: Site, index: i32) -> Variable {
        if let Some(&cell) = self.cells.get(&(site, index)) {
            return cell;
        }
        let (whole, cell) = (self.whole(site), self.variable(site));
        self.connect(whole.stored, cell);
        self.connect(cell, whole.loaded);
        self.cells.insert((site, index), cell);
        cell
    }

    /// Makes all that is or will be in one set flow into another.
    fn connect(&mut self, from: Variable, to: Variable) {
        if self.solution.sets[from].open {
            self.open(to);
        }
        if from <= Variable::NOTHING || self.was_just_connected(from, to) {
            return;
        }
        self.link(from);
        self.copies.push(to);
        for index in 0..self.solution.sets[from].members.len() {
            let (site, offset) = self.solution.sets[from].members[index];
            self.add(to, site, offset);
        }
    }

    /// Whether the newest use of `from` is this very copy, as it is after a run of like accesses.
    fn was_just_connected(&self, from: Variable, to: Variable) -> bool {
        let newest =
            (self.first_use[from.index()] as usize).checked_sub(self.constraints.uses.len());
        newest.and_then(|index| self.copies.get(index)) == Some(&to)
    }

    #[inline]
    fn open(&mut self, variable: Variable) {
        if !std::mem::replace(&mut self.solution.sets[variable].open, true) {
            self.opened.push(variable);
        }
    }

    fn escape(&mut self, site: Site) {
        if self.solution.escaped.insert(site) {
            self.escaping.push(site);
        }
    }

    #[inline]
    fn holds_unlisted(&self, variable: Variable, site: Site) -> bool {
        self.solution.sets[variable].open && self.solution.escaped.contains(site)
    }

    fn add(&mut self, variable: Variable, site: Site, offset: Offset) {
        if variable == Variable::OUTSIDE || self.solution.sets[variable].widened {
            return self.escape(site);
        }
        if self.holds_unlisted(variable, site) {
            return;
        }
        let members = &mut self.solution.sets[variable].members;
        if let Some(known) = members.iter_mut().find(|member| member.0 == site) {
            if known.1 != offset && known.1 != Offset::ANY {
                known.1 = Offset::ANY;
                self.added.push((variable, site, Offset::ANY));
            }
            return;
        }
        members.push((site, offset));
        self.added.push((variable, site, offset));
        if members.len() > MOST_MEMBERS {
            self.widen(variable);
        }
    }

    fn widen(&mut self, variable: Variable) {
        self.solution.sets[variable].widened = true;
        self.open(variable);
        for index in 0..=MOST_MEMBERS {
            self.escape(self.solution.sets[variable].members[index].0);
        }
        if let Some(index) = variable.index().checked_sub(self.constraints.variables) {
            let owner = self.owners[index];
            self.solution.crowded.push(owner);
            self.escape(owner);
            let whole = self.whole(owner);
            self.open(whole.stored);
        }
    }
}
