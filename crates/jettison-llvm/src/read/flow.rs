//! The reachable blocks of a function, their edges, and who dominates whom.
//!
//! A block's number here is its place in a depth-first preorder, so dominators come first.

use llvm_sys::LLVMOpcode;

use crate::lists::Lists;
use crate::shim::{BlockFacts, FunctionFacts};

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Block {
    /// LLVM's number for it.
    pub number: u32,
    pub facts: BlockFacts,
    pub dominator: u32,
    /// Its place in a preorder of the dominator tree, and the size of its subtree there.
    pub rank: u32,
    pub size: u32,
    /// Its place in a depth-first postorder.
    pub finish: u32,
}

/// The working state of the dominator search for one block.
#[derive(Clone, Copy)]
struct Search {
    ancestor: u32,
    /// The least semidominator on the path up to `ancestor`.
    best: u32,
    semi: u32,
}

#[derive(Default)]
pub struct Flow {
    pub blocks: Vec<Block>,
    /// A block's number here, by LLVM's number.
    pub by_number: Vec<u32>,
    pub by_rank: Vec<u32>,
    pub postorder: Vec<u32>,
    /// One for each arm: a switch has one edge to each distinct successor.
    pub successors: Lists,
    pub predecessors: Lists,
    pub edges: Vec<(u32, u32)>,
    path: Vec<(u32, u32)>,
    last_source: Vec<u32>,
    search: Vec<Search>,
}

impl Flow {
    pub fn rebuild(&mut self, function: &FunctionFacts) {
        self.number_blocks(function);
        self.collect_edges(function.successors.get());
        self.find_dominators();
        self.rank_blocks();
    }

    pub fn len(&self) -> u32 {
        self.blocks.len() as u32
    }

    #[inline]
    pub fn block(&self, block: u32) -> &Block {
        &self.blocks[block as usize]
    }

    #[inline]
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        let above = self.block(above);
        self.block(below).rank.wrapping_sub(above.rank) < above.size
    }

    /// The sources of the back edges into a block.
    pub fn latches(&self, header: u32) -> impl Iterator<Item = u32> {
        self.predecessors.get(header).iter().copied().filter(move |&it| self.dominates(header, it))
    }

    /// The sources of its other edges.
    pub fn entering(&self, header: u32) -> impl Iterator<Item = u32> {
        self.predecessors.get(header).iter().copied().filter(move |&it| !self.dominates(header, it))
    }

    /// Whether its terminator is an unconditional branch.
    #[inline]
    pub fn ends_in_jump(&self, block: u32) -> bool {
        let facts = self.block(block).facts;
        facts.terminator == LLVMOpcode::LLVMBr && facts.successor_count == 1
    }

    /// The child of `above` in the dominator tree that dominates `below`.
    pub fn child_toward(&self, above: u32, below: u32) -> u32 {
        let mut child = self.by_rank[self.block(above).rank as usize + 1];
        while !self.dominates(child, below) {
            child = self.by_rank[(self.block(child).rank + self.block(child).size) as usize];
        }
        child
    }

    /// Leaves each block's parent in the search as its `dominator`.
    fn number_blocks(&mut self, function: &FunctionFacts) {
        let (all, successors) = (function.blocks.get(), function.successors.get());
        self.blocks.clear();
        self.postorder.clear();
        self.by_number.clear();
        self.by_number.resize(all.len(), NONE);
        let mut next = Some((function.entry, 0));
        loop {
            if let Some((number, dominator)) = next.take() {
                let facts = all[number as usize];
                self.by_number[number as usize] = self.len();
                self.path.push((self.len(), facts.successor_count));
                self.blocks.push(Block { number, facts, dominator, rank: 0, size: 1, finish: 0 });
            }
            let Some((block, left)) = self.path.last_mut() else { break };
            let data = &mut self.blocks[*block as usize];
            if *left == 0 {
                data.finish = self.postorder.len() as u32;
                self.postorder.push(*block);
                self.path.pop();
            } else {
                // Last successor first, so that reverse postorder follows the source.
                *left -= 1;
                let number = successors[(data.facts.first_successor + *left) as usize];
                next = (self.by_number[number as usize] == NONE).then_some((number, *block));
            }
        }
    }

    fn collect_edges(&mut self, successors: &[u32]) {
        self.edges.clear();
        self.last_source.clear();
        self.last_source.resize(self.blocks.len(), NONE);
        for (source, Block { facts, .. }) in (0..).zip(&self.blocks) {
            for &number in
                &successors[facts.first_successor as usize..][..facts.successor_count as usize]
            {
                let target = self.by_number[number as usize];
                let repeats =
                    std::mem::replace(&mut self.last_source[target as usize], source) == source;
                if !(repeats && facts.terminator == LLVMOpcode::LLVMSwitch) {
                    self.edges.push((source, target));
                }
            }
        }
        self.successors.fill(self.blocks.len(), self.edges.iter().copied());
        self.predecessors.fill(self.blocks.len(), self.edges.iter().map(|&(from, to)| (to, from)));
    }

    /// Semi-NCA (Georgiadis, 2005).
    fn find_dominators(&mut self) {
        self.search.clear();
        let start =
            |(semi, block): (u32, &Block)| Search { ancestor: block.dominator, best: semi, semi };
        self.search.extend((0..).zip(&self.blocks).map(start));
        for block in (1..self.len()).rev() {
            let mut semi = self.block(block).dominator;
            for &source in self.predecessors.get(block) {
                semi =
                    semi.min(least_above(&mut self.search, &mut self.last_source, source, block));
            }
            let state = &mut self.search[block as usize];
            (state.semi, state.best) = (semi, semi);
        }
        for block in 1..self.blocks.len() {
            let mut dominator = self.blocks[block].dominator;
            while dominator > self.search[block].semi {
                dominator = self.block(dominator).dominator;
            }
            self.blocks[block].dominator = dominator;
        }
    }

    fn rank_blocks(&mut self) {
        // A block's rank is first its distance from its dominator's.
        for block in (1..self.blocks.len()).rev() {
            let Block { dominator, size, .. } = self.blocks[block];
            self.blocks[block].rank = self.block(dominator).size;
            self.blocks[dominator as usize].size += size;
        }
        self.by_rank.clear();
        self.by_rank.resize(self.blocks.len(), 0);
        for block in 1..self.blocks.len() {
            self.blocks[block].rank += self.block(self.blocks[block].dominator).rank;
            self.by_rank[self.blocks[block].rank as usize] = block as u32;
        }
    }
}

/// The least semidominator among `block` and its ancestors that come after `limit`, or `block`
/// itself if it does not. Shortens the path as it goes.
fn least_above(search: &mut [Search], stack: &mut Vec<u32>, block: u32, limit: u32) -> u32 {
    if block <= limit {
        return block;
    }
    stack.clear();
    let mut top = block;
    while search[top as usize].ancestor > limit {
        stack.push(top);
        top = search[top as usize].ancestor;
    }
    let Search { ancestor, mut best, .. } = search[top as usize];
    for &below in stack.iter().rev() {
        let state = &mut search[below as usize];
        best = best.min(state.best);
        (state.ancestor, state.best) = (ancestor, best);
    }
    best
}
