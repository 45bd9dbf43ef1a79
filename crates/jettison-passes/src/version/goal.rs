//! Chooses the accesses to free, and the ranges that the check must compare for that.

use jettison_graph::Touch;

use super::plan::{Blame, Planner, SELDOM};
use super::survey::{Set, has, members};
use crate::Stays;
use crate::induction::{Form, Unknown};

/// Accesses further apart than this may have another's array between them.
const WIDEST_GAP: i64 = 56;

/// Accesses at constant distances from one another, which the check treats as one range.
pub struct Group {
    pub sites: Set,
    /// The lowest of their addresses.
    pub address: Form,
    /// The bytes from there to the end of the highest.
    pub size: u32,
}

#[derive(Default)]
pub struct Goal {
    /// Accesses to cells whose values the copy knows or keeps track of.
    pub cells: Set,
    /// All the accesses that the copy can do without.
    pub freed: Set,
    /// Those of them that load what an earlier iteration stored.
    pub carried: Set,
    /// The groups to check, each against others.
    pub pairs: Vec<(Group, Vec<Group>)>,
}

impl Planner<'_, '_> {
    /// Besides the cells, it takes on accesses that are steady in an inner loop, and recurrences.
    /// Blames the cells that a store out of the check's reach may hit.
    pub fn goal(&mut self, cells: Set, refusal: &mut Stays) -> Result<Goal, Blame> {
        let survey = self.survey;
        let bounded = survey.matching(|index, _| self.is_bounded(&self.addresses[index].clone()));
        let fixed = survey.matching(|index, _| self.addresses[index].is_fixed());
        let mut goal = Goal { cells, ..Goal::default() };
        let (mut rivals, mut subjects, mut blame) = (vec![0; survey.sites.len()], cells, 0);
        for (index, site) in survey.sites.iter().enumerate() {
            let (is_cell, is_stream) = (has(cells, index), has(bounded & !fixed, index));
            let carried = is_stream && self.is_carried(index);
            if !(is_cell || carried || is_stream && site.is_steady && site.runs >= SELDOM) {
                continue;
            }
            let own = self.same_bytes(index);
            let kin = self.near(index, |_, _| true) & if is_cell { fixed } else { !fixed };
            let meets = survey.union(own, |it| it.meets) & !kin;
            let unbounded = members(meets & survey.stores & !bounded).next();
            if let Some(store) = unbounded {
                *refusal = Stays::Unbounded { by: survey.sites[store].node };
            }
            if unbounded.is_some()
                || site.exposed.contains(Touch::WRITE)
                || is_stream && self.shares_root(index, meets)
            {
                blame |= if is_cell { own } else { 0 };
                continue;
            }
            // Only if all that may read the cell is checked too can its stores be put off.
            let is_promoted = own & survey.stores != 0
                && !carried
                && !survey.may_stop
                && meets & !bounded == 0
                && members(own).all(|it| survey.sites[it].exposed.is_empty());
            let retypes = survey.union(own, |it| it.retypes) & !kin & bounded;
            rivals[index] = if is_promoted { meets | retypes } else { meets & survey.stores };
            let is_held_by_more = rivals[index] == 0 && (site.is_steady || carried);
            goal.freed |= Set::from((is_promoted || !site.is_store) && !is_held_by_more) << index;
            goal.carried |= goal.freed & Set::from(carried) << index;
            subjects |= if is_stream { kin } else { 0 };
        }
        if blame != 0 {
            return Err(Blame(blame));
        }
        for group in self.groups(subjects) {
            let others = members(group.sites).fold(0, |all, site| all | rivals[site]);
            let mut others = self.groups(others & !group.sites);
            others.retain(|other| {
                !goal.pairs.iter().any(|(done, against)| {
                    let compared: Set = against.iter().map(|it| it.sites).sum();
                    other.sites & !done.sites == 0 && group.sites & !compared == 0
                })
            });
            goal.pairs.extend((!others.is_empty()).then_some((group, others)));
        }
        Ok(goal)
    }

    fn groups(&self, sites: Set) -> Vec<Group> {
        let mut sorted: Vec<_> = members(sites).map(|site| (site, &self.addresses[site])).collect();
        sorted.sort_by_key(|&(_, address)| (&address.terms, !address.is_fixed(), address.constant));
        let mut groups: Vec<Group> = Vec::new();
        for (site, address) in sorted {
            let size = self.survey.sites[site].size;
            if let Some(group) = groups.last_mut()
                && let Some(skip @ ..0x1000_0000) = address.distance_from(&group.address)
                && (0..=i64::from(group.size) + WIDEST_GAP).contains(&skip)
                && address.is_fixed() == group.address.is_fixed()
            {
                group.sites |= 1 << site;
                group.size = group.size.max(skip as u32 + size);
                group.address.premises |= address.premises;
            } else {
                groups.push(Group { sites: 1 << site, address: address.clone(), size });
            }
        }
        groups
    }

    /// Whether a load reads what a store in its loop wrote an iteration or two before.
    fn is_carried(&self, load: usize) -> bool {
        let (site, outline) = (&self.survey.sites[load], self.induction.outline);
        let theta = self.loops_around(site.node).next().expect("it is in the nest");
        let stride = self.addresses[load].slope(Unknown::Lap(theta)).as_constant().unwrap_or(0);
        let feeds = |at, size| {
            size == site.size && [1, 2].iter().any(|&laps| stride.checked_mul(laps) == Some(at))
        };
        let runs_each_lap = |site: usize| {
            self.induction.nest.runs_each_lap(
                self.cx.graph,
                outline,
                theta,
                self.survey.sites[site].node,
            )
        };
        !site.is_store
            && stride != 0
            && runs_each_lap(load)
            && members(self.near(load, feeds) & self.survey.stores).any(runs_each_lap)
    }

    /// Whether some of these accesses walk the same array as this one, so that the ranges will overlap.
    fn shares_root(&self, site: usize, others: Set) -> bool {
        let root = |site: usize| {
            let mut atoms = self.addresses[site].terms.iter().filter_map(|term| term.0.atoms[0]);
            atoms.find(|atom| self.cx.graph.ty(atom.value).is_pointer())
        };
        members(others).any(|other| root(other) == root(site))
    }
}
