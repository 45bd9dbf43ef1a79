//! Decides which cells a check can vouch for, and plans that check.
//!
//! It starts by assuming that every load with a fixed address reads a cell that nothing else writes,
//! and gives up one assumption after another until all that are left can be checked.

use jettison_graph::{Node, Region, Touch};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::check::{Amount, Check, Operand};
use super::goal::Goal;
use super::profit;
use super::survey::{Set, Survey, members};
use crate::induction::{Assumptions, Exit, Form, Induction, Nest, Tracked};
use crate::{Cx, Stays};

const MOST_ROUNDS: usize = 8;
/// How many nodes may be visited to retrace the first iteration.
const FUEL: usize = 400;
/// A cell that is accessed in fewer of the iterations than this is not worth a register.
pub const SELDOM: f32 = 0.05;

/// The accesses about which too much was assumed. If there are none, no plan will work.
#[derive(Clone, Copy)]
pub struct Blame(pub Set);

impl Blame {
    pub const NOTHING: Self = Self(0);
}

pub struct Plan {
    pub check: Check,
    /// Loads of cells that nothing writes, with the value that the check read there.
    pub known: Vec<(Node, Operand)>,
    /// Accesses that are to get a scope, with those that are apart from it.
    pub scopes: Vec<[Vec<Node>; 2]>,
    /// The failing arms of bounds checks that the check has made for all laps.
    pub never_taken: Vec<Region>,
}

pub struct Planner<'p, 'a> {
    pub cx: &'p Cx<'a>,
    pub survey: &'p Survey,
    pub induction: Induction<'p>,
    /// For each access.
    pub addresses: Vec<Form>,
    pub check: Check,
    /// The premises that the check has relied on.
    pub premises: u32,
    pub exits: FxHashMap<Node, SmallVec<[Exit; 2]>>,
    pub laps: FxHashMap<Node, Amount>,
    /// The first contents of cells, by the node that stands for them.
    pub loaded: Vec<(Node, Operand)>,
    pub never_taken: Vec<Region>,
    pub fuel: usize,
}

pub fn plan(cx: &Cx<'_>, nest: &Nest, survey: &Survey) -> Result<Plan, Stays> {
    let mut stuck = survey.matching(|_, site| site.exposed.contains(Touch::WRITE));
    let mut assumed = Assumptions {
        unwritten: survey.nodes(survey.matching(|_, site| !site.is_store) & !stuck),
        tracked: Vec::new(),
        earlier: survey.earlier.clone(),
    };
    let mut refusal = Stays::Unprofitable;
    for _ in 0..MOST_ROUNDS {
        let mut planner = Planner::new(cx, nest, survey, &assumed);
        let (cells, warranted) = planner.cells(stuck);
        let unwarranted = survey.matching(|index, site| {
            planner.addresses[index].is_fixed()
                && assumed.unwritten.contains(&site.node)
                && !warranted.unwritten.contains(&site.node)
        });
        if unwarranted != 0 || warranted.tracked != assumed.tracked {
            assumed = warranted;
            continue;
        }
        match planner.goal(cells, &mut refusal).and_then(|goal| planner.finish(&goal)) {
            Ok(plan) => return Ok(plan),
            Err(Blame(sites)) if sites & !stuck != 0 => stuck |= sites,
            Err(_) => break,
        }
    }
    Err(refusal)
}

impl<'p, 'a> Planner<'p, 'a> {
    fn new(cx: &'p Cx<'a>, nest: &'p Nest, survey: &'p Survey, assumed: &'p Assumptions) -> Self {
        let mut induction = Induction::new(cx, nest, assumed);
        let addresses =
            survey.sites.iter().map(|site| induction.limited_address(site.node)).collect();
        let (check, exits, laps, loaded, never_taken) = Default::default();
        Self {
            cx,
            survey,
            induction,
            addresses,
            check,
            premises: 0,
            exits,
            laps,
            loaded,
            never_taken,
            fuel: FUEL,
        }
    }

    /// The accesses at a constant distance from this one for which `test` holds of that and their size.
    pub fn near(&self, site: usize, test: impl Fn(i64, u32) -> bool) -> Set {
        self.survey.matching(|index, other| {
            self.addresses[index]
                .distance_from(&self.addresses[site])
                .is_some_and(|at| test(at, other.size))
        })
    }

    pub fn same_bytes(&self, site: usize) -> Set {
        let is_fixed = |site: usize| self.addresses[site].is_fixed();
        self.near(site, |distance, size| distance == 0 && size == self.survey.sites[site].size)
            & self.survey.matching(|other, _| is_fixed(other) == is_fixed(site))
    }

    /// The accesses that are still candidates at fixed addresses, and what may be assumed of memory.
    fn cells(&self, stuck: Set) -> (Set, Assumptions) {
        let (graph, survey) = (&*self.cx.graph, self.survey);
        let mut assumed = Assumptions { earlier: survey.earlier.clone(), ..Assumptions::default() };
        let cells = survey.matching(|index, site| {
            if !self.addresses[index].is_fixed() {
                return false;
            }
            let shared =
                self.near(index, |at, size| -i64::from(size) < at && at < site.size.into());
            let (stores, ty) = (shared & survey.stores, graph.accessed_type(site.node));
            let is_whole = shared == self.same_bytes(index)
                && members(shared).all(|it| graph.accessed_type(survey.sites[it].node) == ty);
            if shared & stuck != 0 || survey.runs(shared) < SELDOM || stores != 0 && !is_whole {
                return false;
            }
            if stores == 0 {
                assumed.unwritten.push(site.node);
            } else if members(shared & !stores).next() == Some(index) {
                assumed.tracked.push(Tracked {
                    loads: survey.nodes(shared & !stores),
                    stores: survey.nodes(stores),
                });
            }
            true
        });
        (cells, assumed)
    }

    fn finish(&mut self, goal: &Goal) -> Result<Plan, Blame> {
        let (survey, theta) = (self.survey, self.induction.nest.theta);
        let least_laps = profit::least_laps(self, goal).ok_or(Blame::NOTHING)?;
        if profit::counts_bits(self) {
            return Err(Blame::NOTHING);
        }
        // Short loops leave first, and so pay least.
        if !self.exits(theta).is_empty() {
            self.laps(theta, least_laps)?;
        }
        let mut known = Vec::new();
        for load in members(goal.cells & !survey.stores) {
            let contents = self.contents(load)?;
            if self.same_bytes(load) & survey.stores == 0 {
                known.push((survey.sites[load].node, contents));
            }
        }
        let mut scopes = Vec::new();
        for (group, others) in &goal.pairs {
            others.iter().try_for_each(|other| self.require_apart(group, other))?;
            scopes.push([
                survey.nodes(group.sites),
                survey.nodes(others.iter().map(|it| it.sites).sum()),
            ]);
        }
        self.require_premises()?;
        if !self.check.decides() || !profit::is_affordable(&self.check) {
            return Err(Blame::NOTHING);
        }
        let never_taken = std::mem::take(&mut self.never_taken);
        Ok(Plan { check: std::mem::take(&mut self.check), known, scopes, never_taken })
    }
}
