//! Successors, and all that depends on them: phis, loop ids, landing pads and dead blocks.

use std::ptr::null_mut;

use jettison_graph::{Edits, Graph, Node, Op, Region};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use rustc_hash::FxHashSet;

use super::Writer;
use super::limits::SpreadPads;
use super::plan::{End, NONE, Segment};
use super::ports::is_original;
use crate::handles::Start;
use crate::hints;
use crate::read::chain;
use crate::shim::*;

impl Writer<'_> {
    /// Whether a segment that ends in its home's terminator goes where that does.
    pub(super) fn has_same_successors(&self, segment: &Segment) -> bool {
        let (plan, old) = (self.plan, self.body.successors.get(segment.home));
        match segment.end {
            End::Jump(region) => old == [plan.segment(plan.exit_target(region)).home],
            End::Node(node) => {
                let new = self
                    .graph
                    .regions(node)
                    .iter()
                    .map(|&arm| plan.segment(plan.arm_target(arm)).home);
                new.eq(old.iter().copied())
            }
        }
    }

    pub(super) fn set_successors(&self, segment: &Segment, terminator: LLVMValueRef) {
        let (graph, plan) = (self.graph, self.plan);
        let set = |at, target: u32| unsafe {
            LLVMSetSuccessor(terminator, at, self.blocks[target as usize])
        };
        match segment.end {
            End::Jump(region) => set(0, plan.exit_target(region)),
            End::Node(node) => {
                for (at, arm) in (0..).zip(successor_arms(graph, node)) {
                    set(at, plan.arm_target(arm));
                }
            }
        }
    }

    /// Finishes the function once every block has its terminator.
    pub(super) fn connect(&mut self, pads: &SpreadPads) {
        let plan = self.plan;
        let dead = self.empty_dead_blocks();
        self.write_loop_ids();
        for (index, segment) in plan.blocks().filter(|(_, segment)| !plan.phis(segment).is_empty())
        {
            if !dead.is_empty() || !self.has_same_phis(segment) {
                self.write_phis(index, segment);
            }
        }
        // A block whose address is taken stays, since the constants that name it may be in use.
        for block in dead.into_iter().filter(|&block| !jt_has_address_taken(block)) {
            unsafe { LLVMDeleteBasicBlock(block) };
        }
        for (&pad, landings) in pads {
            let landings: Vec<_> =
                landings.iter().map(|&index| self.blocks[index as usize]).collect();
            unsafe { jt_spread_landing_pad(self.value(pad), landings.as_ptr(), landings.len()) };
        }
    }

    /// If any block has left the graph, so do those that were unreachable, which may lead to it.
    fn empty_dead_blocks(&mut self) -> Vec<LLVMBasicBlockRef> {
        if self.plan.blocks().filter(|(_, segment)| segment.home != NONE).count()
            == self.body.homes.len()
        {
            return Vec::new();
        }
        let live: FxHashSet<_> = self.blocks.iter().copied().collect();
        let all =
            chain(unsafe { LLVMGetFirstBasicBlock(self.body.function) }, LLVMGetNextBasicBlock);
        let dead: Vec<_> = all.filter(|block| !live.contains(block)).collect();
        dead.iter().for_each(|&block| unsafe { jt_empty_block(block) });
        dead
    }

    fn has_same_phis(&self, segment: &Segment) -> bool {
        let (graph, edges) = (self.graph, self.plan.edges(segment));
        let is_same = |&port: &Node| {
            is_original(graph, port)
                && !graph.edits(port).contains(Edits::REWIRED)
                && graph.stored_inputs(port).iter().all(|&input| self.is_as_read(input))
        };
        self.home(segment).is_some_and(|home| home.edges as usize == edges.len())
            && edges.iter().all(|edge| self.is_intact[edge.source as usize])
            && self.plan.phis(segment).iter().all(is_same)
    }

    fn write_phis(&mut self, index: u32, segment: &Segment) {
        let plan = self.plan;
        let edges = plan.edges(segment);
        let phis: Vec<_> = plan.phis(segment).iter().map(|&port| self.value(port)).collect();
        let sources: Vec<_> = edges.iter().map(|edge| self.blocks[edge.source as usize]).collect();
        let rows = edges.iter().flat_map(|&edge| plan.row(segment, edge));
        let values: Vec<_> = rows.map(|&node| self.value(node)).collect();
        let block = self.blocks[index as usize];
        unsafe {
            jt_set_incoming(
                block,
                phis.as_ptr(),
                phis.len(),
                sources.as_ptr(),
                sources.len(),
                values.as_ptr(),
            )
        };
    }

    /// A loop's id is on the terminators of its back edges, and on no others.
    fn write_loop_ids(&mut self) {
        let (graph, plan) = (self.graph, self.plan);
        let terminator =
            |source: u32| unsafe { LLVMGetBasicBlockTerminator(self.blocks[source as usize]) };
        for (index, _) in plan.blocks().filter(|&(index, _)| !self.is_intact[index as usize]) {
            jt_set_loop_id(terminator(index), null_mut());
        }
        for (_, segment) in plan.blocks() {
            let Start::Label(label) = segment.start else { continue };
            let theta = graph.holder(label);
            if !graph.is_entry(label) || graph.entries(theta).len() > 1 {
                continue;
            }
            let edits = graph.edits(theta);
            let is_new = edits.intersects(Edits::NEW | Edits::COPY | Edits::RESTATED);
            let origin = graph.origin(theta).filter(|_| !edits.contains(Edits::NEW));
            let old = origin
                .and_then(|origin| self.handles.loop_ids.get(&origin))
                .copied()
                .unwrap_or_default();
            let id = if is_new { hints::write(self.llvm, old, graph.hints(theta)) } else { old };
            for edge in plan.edges(segment).iter().filter(|edge| edge.is_back) {
                if is_new || !(self.is_intact[edge.source as usize] || id.is_null()) {
                    jt_set_loop_id(terminator(edge.source), id);
                }
            }
        }
    }
}

/// The arm behind each successor of a gamma's terminator.
pub fn successor_arms(graph: &Graph, gamma: Node) -> impl Iterator<Item = Region> {
    let arms = graph.regions(gamma);
    let (direct, cases) = match graph.op(gamma) {
        Op::Switch(cases) => (&arms[..1], &graph.cases[cases][..]),
        _ => (arms, &[][..]),
    };
    direct.iter().copied().chain(cases.iter().map(|case| arms[case.1 as usize]))
}
