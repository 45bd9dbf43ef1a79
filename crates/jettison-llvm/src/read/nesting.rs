//! Where each block goes in the region tree, after Ramsey's "Beyond Relooper" (2022).
//!
//! A block with one way in is read where that edge is. Any other is a *join*: it gets a label, and
//! follows its immediate dominator. A block that its dominator's loop does not hold follows the
//! outermost such loop instead, so that a theta holds only what can repeat.

use super::flow::{Flow, NONE};
use super::loops::Loops;
use crate::lists::Lists;

/// What joins can follow.
#[derive(Clone, Copy)]
pub enum Host {
    /// The terminator of this block.
    Block(u32),
    /// The natural loop that this block heads.
    Loop(u32),
}

impl Host {
    fn key(self) -> u32 {
        match self {
            Self::Block(block) => 2 * block,
            Self::Loop(header) => 2 * header + 1,
        }
    }
}

#[derive(Default)]
pub struct Nesting {
    pub flow: Flow,
    pub loops: Loops,
    /// The key of each join's host, and `NONE` for other blocks.
    hosts: Vec<u32>,
    joins: Lists,
    /// For each loop, by rank, the blocks outside it whose dominator it is the outermost to hold.
    sequels: Lists,
    pairs: Vec<(u32, u32)>,
}

impl Nesting {
    /// Follows a change of `flow`.
    pub fn rebuild(&mut self) {
        self.loops.rebuild(&self.flow);
        self.hosts.clear();
        self.hosts.resize(self.flow.blocks.len(), NONE);
        self.pairs.clear();
        for block in 1..self.flow.len() {
            self.hosts[block as usize] = self.choose_host(block).unwrap_or(NONE);
        }
        let Self { flow, loops, hosts, joins, sequels, pairs } = self;
        pairs.sort_unstable_by_key(|&(_, block)| flow.block(block).rank);
        sequels.fill(loops.len(), pairs.iter().copied());

        // Reverse postorder is a topological order if a cycle stands where its first header does.
        let is_listed = |block: u32| {
            let cycle = loops.of(block).irreducible;
            hosts[block as usize] != NONE && (cycle == NONE || loops.headers(cycle)[0] == block)
        };
        pairs.clear();
        let listed = flow.postorder.iter().rev().filter(|&&block| is_listed(block));
        pairs.extend(listed.map(|&block| (hosts[block as usize], block)));
        joins.fill(2 * flow.blocks.len(), pairs.iter().copied());
    }

    fn choose_host(&mut self, block: u32) -> Option<u32> {
        let Self { flow, loops, .. } = self;
        let (data, membership) = (flow.block(block), loops.of(block));
        let around = loops.of(data.dominator).innermost;
        if !loops.holds(around, block) {
            let left = loops.outermost_without(around, block);
            self.pairs.push((left, block));
            // An irreducible loop is itself among the joins of a host, so its sequels join it there.
            return Some(match *loops.headers(left) {
                [header] => Host::Loop(header).key(),
                ref headers => self.hosts[headers[0] as usize],
            });
        }
        let sources = flow.predecessors.get(block);
        let is_join = if membership.natural == NONE {
            sources.len() > 1 || data.facts.has_phis || flow.ends_in_jump(data.dominator)
        } else {
            flow.entering(block).count() > 1
        };
        is_join.then_some(Host::Block(data.dominator).key())
    }

    #[inline]
    pub fn is_join(&self, block: u32) -> bool {
        self.hosts[block as usize] != NONE
    }

    /// In topological order. The first header of an irreducible loop stands for all of them.
    #[inline]
    pub fn joins(&self, host: Host) -> &[u32] {
        self.joins.get(host.key())
    }

    /// The first block outside a loop on the way down the dominator tree to `block`.
    pub fn sequel_toward(&self, left: u32, block: u32) -> u32 {
        let (sequels, rank) = (self.sequels.get(left), self.flow.block(block).rank);
        sequels[sequels.partition_point(|&sequel| self.flow.block(sequel).rank <= rank) - 1]
    }

    /// Which of these joins, none of them irreducible, is best kept for last, where it does not
    /// nest: the largest, unless it leads to another.
    pub fn last_join(&self, joins: &[u32]) -> usize {
        let flow = &self.flow;
        let largest = (0..joins.len()).max_by_key(|&index| flow.block(joins[index]).size);
        let largest = largest.expect("there is a join");
        let mut sources = joins[largest + 1..].iter().flat_map(|&join| flow.predecessors.get(join));
        if sources.any(|&source| flow.dominates(joins[largest], source)) {
            joins.len() - 1
        } else {
            largest
        }
    }
}
