//! The loop forest.
//!
//! A natural loop has one header, which dominates it. An irreducible loop is a cycle among siblings
//! in the dominator tree, where one sibling leads to another if any block below it does; those
//! siblings are its headers. Either kind holds the blocks below its headers that lead back to one.

use std::ops::Range;

use super::flow::{Flow, NONE};
use crate::lists::Lists;

/// The loop that stands for the whole function.
pub const WHOLE: u32 = 0;

#[derive(Clone)]
struct Loop {
    headers: Range<u32>,
    parent: u32,
    /// While the forest grows, an ancestor on the way to the outermost. Afterwards, one chosen so
    /// that any other is a logarithmic number of hops away (Myers, 1983).
    shortcut: u32,
    depth: u32,
    /// Its place in a preorder of the forest, and the size of its subtree.
    rank: u32,
    size: u32,
}

#[derive(Clone, Copy)]
pub struct Membership {
    pub innermost: u32,
    /// The natural loop that it heads, or `NONE`.
    pub natural: u32,
    /// The irreducible loop that it is a header of, or `NONE`.
    pub irreducible: u32,
}

/// A cycle among siblings: its headers in ascending order, and the blocks that lead back to them.
struct Cycle {
    headers: Vec<u32>,
    latches: Vec<u32>,
}

#[derive(Default)]
pub struct Loops {
    loops: Vec<Loop>,
    headers: Vec<u32>,
    members: Vec<Membership>,
    pending: Vec<u32>,
}

impl Loops {
    pub fn rebuild(&mut self, flow: &Flow) {
        self.loops.clear();
        self.headers.clear();
        self.members.clear();
        let outside = Membership { innermost: WHOLE, natural: NONE, irreducible: NONE };
        self.members.resize(flow.blocks.len(), outside);
        self.add(&[]);

        let mut reducible = true;
        for &(from, to) in &flow.edges {
            if flow.dominates(to, from) {
                self.members[to as usize].natural = WHOLE;
            } else {
                reducible &= flow.block(from).finish > flow.block(to).finish;
            }
        }
        let mut cycles = if reducible { Vec::new() } else { sibling_cycles(flow) };
        for block in (0..flow.len()).rev() {
            if self.of(block).natural != NONE {
                self.pending.extend(flow.latches(block));
                self.members[block as usize].natural = self.grow(flow, &[block]);
            }
            if let Some(cycle) = cycles.pop_if(|cycle| cycle.headers[0] == block) {
                self.pending.extend(cycle.latches);
                let new = self.grow(flow, &cycle.headers);
                cycle.headers.iter().for_each(|&it| self.members[it as usize].irreducible = new);
            }
        }
        self.rank_loops();
    }

    pub fn len(&self) -> usize {
        self.loops.len()
    }

    #[inline]
    pub fn of(&self, block: u32) -> Membership {
        self.members[block as usize]
    }

    pub fn parent(&self, inner: u32) -> u32 {
        self.loops[inner as usize].parent
    }

    pub fn headers(&self, of: u32) -> &[u32] {
        let Range { start, end } = self.loops[of as usize].headers;
        &self.headers[start as usize..end as usize]
    }

    #[inline]
    pub fn holds(&self, outer: u32, block: u32) -> bool {
        let outer = &self.loops[outer as usize];
        self.loops[self.of(block).innermost as usize].rank.wrapping_sub(outer.rank) < outer.size
    }

    /// The outermost of `inner` and the loops around it that lacks `block`, as `inner` must.
    pub fn outermost_without(&self, mut inner: u32, block: u32) -> u32 {
        loop {
            let Loop { parent, shortcut, .. } = self.loops[inner as usize];
            if self.holds(parent, block) {
                return inner;
            }
            inner = if self.holds(shortcut, block) { parent } else { shortcut };
        }
    }

    fn add(&mut self, headers: &[u32]) -> u32 {
        let (new, start) = (self.loops.len() as u32, self.headers.len() as u32);
        self.headers.extend(headers);
        let headers = start..self.headers.len() as u32;
        self.loops.push(Loop { headers, parent: WHOLE, shortcut: new, depth: 0, rank: 0, size: 1 });
        new
    }

    /// Makes a loop of these headers and all that leads from them to the pending blocks.
    fn grow(&mut self, flow: &Flow, headers: &[u32]) -> u32 {
        let new = self.add(headers);
        headers.iter().for_each(|&header| _ = self.claim(new, header));
        while let Some(block) = self.pending.pop() {
            match self.claim(new, block) {
                WHOLE => self.pending.extend(flow.predecessors.get(block)),
                inner if inner == new => {}
                inner => {
                    for index in self.loops[inner as usize].headers.clone() {
                        self.pending.extend(flow.predecessors.get(self.headers[index as usize]));
                    }
                }
            }
        }
        new
    }

    /// Puts a block, or the outermost loop that holds it so far, into `new`. Returns that loop.
    fn claim(&mut self, new: u32, block: u32) -> u32 {
        let mut top = self.of(block).innermost;
        if top == WHOLE {
            self.members[block as usize].innermost = new;
            return WHOLE;
        }
        loop {
            let above = std::mem::replace(&mut self.loops[top as usize].shortcut, new);
            if above == top {
                break;
            }
            top = above;
        }
        if top != new {
            self.loops[top as usize].parent = new;
        }
        top
    }

    /// Inner loops were made first, so each comes before its parent.
    fn rank_loops(&mut self) {
        for inner in 1..self.loops.len() {
            let Loop { parent, size, .. } = self.loops[inner];
            self.loops[inner].rank = self.loops[parent as usize].size;
            self.loops[parent as usize].size += size;
        }
        for inner in (1..self.loops.len()).rev() {
            let parent = self.loops[inner].parent;
            let above = self.loops[parent as usize].clone();
            let hop = self.loops[above.shortcut as usize].clone();
            let even =
                above.depth - hop.depth == hop.depth - self.loops[hop.shortcut as usize].depth;
            let data = &mut self.loops[inner];
            data.shortcut = if even { hop.shortcut } else { parent };
            (data.rank, data.depth) = (data.rank + above.rank, above.depth + 1);
        }
    }
}

/// The cycles among siblings, by ascending first header.
fn sibling_cycles(flow: &Flow) -> Vec<Cycle> {
    // In preorder, the child of a dominator that was met last is the one above the current block.
    let mut last_child = vec![NONE; flow.blocks.len()];
    let mut edges = Vec::new();
    for &block in &flow.by_rank[1..] {
        last_child[flow.block(block).dominator as usize] = block;
        for &target in flow.successors.get(block) {
            let dominator = flow.block(target).dominator;
            if dominator != block && last_child[dominator as usize] != target {
                edges.push((last_child[dominator as usize], target, block));
            }
        }
    }
    let mut siblings = Lists::default();
    siblings.fill(flow.blocks.len(), edges.iter().map(|&(from, to, _)| (from, to)));
    let (mut cycles, mut cycle_of) = (Vec::new(), vec![NONE; flow.blocks.len()]);
    siblings.for_each_component(|component| {
        if component.len() > 1 {
            component.iter().for_each(|&header| cycle_of[header as usize] = cycles.len() as u32);
            let mut headers = component.to_vec();
            headers.sort_unstable();
            cycles.push(Cycle { headers, latches: Vec::new() });
        }
    });
    for (from, to, latch) in edges {
        if cycle_of[from as usize] != NONE && cycle_of[from as usize] == cycle_of[to as usize] {
            cycles[cycle_of[to as usize] as usize].latches.push(latch);
        }
    }
    cycles.sort_unstable_by_key(|cycle| cycle.headers[0]);
    cycles
}
