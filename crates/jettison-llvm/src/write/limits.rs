//! Checks a plan against what LLVM can express, before anything is changed.

use std::collections::BTreeMap;

use jettison_graph::{Edits, Graph, Node, Op, Opaque};
use llvm_sys::LLVMOpcode::{self, *};
use llvm_sys::core::{LLVMGetInstructionOpcode, LLVMGetSuccessor};
use llvm_sys::prelude::LLVMValueRef;

use super::plan::{End, NONE, Plan, Segment};
use super::ports::is_original;
use crate::Handles;
use crate::handles::Body;
use crate::shim::jt_gep_steps;

/// Why a graph cannot be written back. Its function is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unwritable {
    #[error("{0} is new, but its operation does not say which instruction to make")]
    Vague(Node),
    #[error("{0} wraps a GEP, but has another offset or scale")]
    OtherSteps(Node),
    #[error("there is code on an edge that cannot be split")]
    ClosedEdge,
    #[error("an unwind edge leads to no landing pad")]
    LostPad,
}

/// For each landing pad that unwind edges no longer reach directly, the blocks that they do reach.
pub type SpreadPads = BTreeMap<Node, Vec<u32>>;

struct Limits<'a> {
    graph: &'a Graph,
    plan: &'a Plan<'a>,
    handles: &'a Handles,
    body: &'a Body,
}

pub fn check(
    graph: &Graph,
    plan: &Plan<'_>,
    handles: &Handles,
    body: &Body,
) -> Result<SpreadPads, Unwritable> {
    let limits = Limits { graph, plan, handles, body };
    let mut pads = SpreadPads::new();
    for (_, segment) in plan.blocks() {
        plan.nodes(segment).iter().try_for_each(|&node| limits.check_node(segment, node))?;
        let End::Node(last) = segment.end else { continue };
        limits.check_node(segment, last)?;
        if matches!(graph.op(last), Op::Call(..)) && limits.opcode(last) == LLVMInvoke {
            let landing = plan.arm_target(graph.regions(last)[1]);
            if let Some(pad) = limits.distant_pad(landing)? {
                pads.entry(pad).or_default().push(landing);
            }
        }
    }
    for landings in pads.values_mut() {
        landings.sort_unstable();
        landings.dedup();
    }
    Ok(pads)
}

/// Whether a node is a pad, which nothing may precede in its block.
#[inline]
pub fn is_pad(graph: &Graph, handles: &Handles, node: Node) -> bool {
    matches!(graph.op(node), Op::Opaque(Opaque::Pinned | Opaque::Unknown))
        && graph.origin(node).is_some_and(|origin| {
            let opcode = unsafe { LLVMGetInstructionOpcode(handles.instruction(origin)) };
            matches!(opcode, LLVMLandingPad | LLVMCatchPad | LLVMCleanupPad | LLVMCatchSwitch)
        })
}

impl Limits<'_> {
    fn instruction(&self, node: Node) -> LLVMValueRef {
        self.handles
            .instruction(self.graph.origin(node).expect("a node that is not new has an origin"))
    }

    fn opcode(&self, node: Node) -> LLVMOpcode {
        unsafe { LLVMGetInstructionOpcode(self.instruction(node)) }
    }

    #[inline]
    fn check_node(&self, segment: &Segment, node: Node) -> Result<(), Unwritable> {
        let graph = self.graph;
        let is_new = graph.edits(node).contains(Edits::NEW);
        match graph.op(node) {
            Op::Opaque(_) | Op::Atomic(_) | Op::Param(_) if is_new => Err(Unwritable::Vague(node)),
            Op::Call(..) if is_new && graph.has_regions(node) => Err(Unwritable::Vague(node)),
            Op::Gep { offset }
                if !is_new && graph.edits(node).intersects(Edits::REWIRED | Edits::RESTATED) =>
            {
                let steps = jt_gep_steps(self.handles.scanner, self.instruction(node));
                let scales = steps.terms.get().iter().map(|term| term.scale);
                let is_same =
                    offset == steps.offset && scales.eq(graph.gep_terms(node).map(|term| term.1));
                if is_same { Ok(()) } else { Err(Unwritable::OtherSteps(node)) }
            }
            Op::Opaque(Opaque::Pinned | Opaque::Unknown)
                if !self.keeps_its_edges(segment, node) =>
            {
                Err(Unwritable::ClosedEdge)
            }
            _ => Ok(()),
        }
    }

    fn keeps_its_edges(&self, segment: &Segment, node: Node) -> bool {
        let Self { graph, plan, .. } = *self;
        let home = |segment: &Segment| {
            (segment.home != NONE).then(|| &self.body.homes[segment.home as usize])
        };
        match self.opcode(node) {
            LLVMIndirectBr => (0..).zip(graph.regions(node)).all(|(index, &arm)| {
                let successor = unsafe { LLVMGetSuccessor(self.instruction(node), index) };
                home(plan.segment(plan.arm_target(arm))).is_some_and(|home| home.block == successor)
            }),
            opcode @ (LLVMCatchPad | LLVMCleanupPad | LLVMCatchSwitch) => {
                let is_direct = |source| matches!(plan.segment(source).end, End::Node(last) if !matches!(graph.op(last), Op::Branch | Op::Switch(_)));
                is_original(graph, node)
                    && home(segment)
                        .zip(graph.origin(node))
                        .is_some_and(|(home, origin)| home.holds(origin))
                    && plan.edges(segment).iter().all(|edge| is_direct(edge.source))
                    && (opcode != LLVMCatchSwitch || plan.nodes(segment).is_empty())
            }
            _ => true,
        }
    }

    /// The landing pad that an unwind edge gets to, unless it is in the block where the edge lands.
    fn distant_pad(&self, landing: u32) -> Result<Option<Node>, Unwritable> {
        let Self { graph, plan, handles, .. } = *self;
        let (mut pending, mut seen) = (vec![landing], rustc_hash::FxHashSet::default());
        while let Some(block) = pending.pop() {
            let segment = plan.segment(block);
            let last = if let End::Node(last) = segment.end { Some(last) } else { None };
            let mut nodes = plan.nodes(segment).iter().copied().chain(last);
            match nodes.find(|&node| is_pad(graph, handles, node)) {
                Some(_) if block == landing => return Ok(None),
                Some(pad) if self.opcode(pad) == LLVMLandingPad => return Ok(Some(pad)),
                Some(_) => return Err(Unwritable::ClosedEdge),
                None if !seen.insert(block) => {}
                None => match segment.end {
                    End::Jump(region) => pending.push(plan.exit_target(region)),
                    End::Node(last) => {
                        pending.extend(graph.regions(last).iter().map(|&arm| plan.arm_target(arm)))
                    }
                },
            }
        }
        Err(Unwritable::LostPad)
    }
}
