//! Metadata on the accesses that are off the fast path of a loop.
//!
//! Only the run that versions or splits a loop can tell its parts apart, and LLVM's passes come
//! between that run and the last. They copy the marks with the code, and pay them no other heed.

use std::collections::{HashMap, HashSet};
use std::ptr;

use jettison_graph::{Edits, Graph, LoopHints, Node, Op, Outline};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMContextRef, LLVMValueRef};

use super::loops::around;
use super::source::Function;

#[derive(Clone, Copy)]
pub enum Mark {
    /// In the loop that runs when a run-time check fails.
    Fallback,
    /// Between two runs of the inner loop that splitting made.
    RarePath,
}

impl Mark {
    pub fn is_on(self, function: Function<'_>, node: Node) -> bool {
        // SAFETY: The handles gave the instruction, and nothing has been written back since.
        access(function, node).is_some_and(|it| unsafe {
            !LLVMGetMetadata(it, self.kind(context(function))).is_null()
        })
    }

    fn put_on(self, function: Function<'_>, node: Node) {
        let (Some(access), context) = (access(function, node), context(function)) else { return };
        // SAFETY: As in `is_on`.
        unsafe {
            let empty =
                LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, ptr::null_mut(), 0));
            LLVMSetMetadata(access, self.kind(context), empty);
        }
    }

    fn kind(self, context: LLVMContextRef) -> u32 {
        let name = match self {
            Self::Fallback => "jettison.fallback",
            Self::RarePath => "jettison.rare",
        };
        // SAFETY: The context is that of a live function.
        unsafe { LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as u32) }
    }
}

/// The loops of one function that a run has just versioned or split. Copies get their instructions
/// only in the write-back, so each loop is known by the instructions that were read.
pub struct Reshaped {
    pub function: LLVMValueRef,
    /// The outermost theta of each fallback.
    pub fallbacks: Vec<Node>,
    in_fallbacks: HashSet<LLVMValueRef>,
    /// For what is in a loop that was split, how many loops further out the rare path is.
    in_splits: HashMap<LLVMValueRef, usize>,
}

impl Reshaped {
    pub fn find(function: Function<'_>) -> Self {
        let (graph, outline) = (function.graph, Outline::new(function.graph));
        let is_versioned = |&theta: &Node| {
            graph.hints(theta).contains(LoopHints::NO_VERSIONING)
                && graph.edits(theta).contains(Edits::RESTATED)
        };
        let (mut fallbacks, mut in_fallbacks, mut in_splits) =
            <(Vec<_>, HashSet<_>, HashMap<_, _>)>::default();
        for node in
            placed(graph).filter(|&it| !graph.edits(it).intersects(Edits::NEW | Edits::COPY))
        {
            let Some(instruction) = function.instruction(node) else { continue };
            let loops = || around(graph, &outline, node);
            if let Some(theta) = loops().take_while(is_versioned).last() {
                in_fallbacks.insert(instruction);
                fallbacks.push(theta);
            }
            // Only splitting makes a loop that is not a copy.
            let levels = loops().position(|it| graph.edits(it).contains(Edits::NEW));
            in_splits.extend(levels.map(|levels| (instruction, levels)));
        }
        fallbacks.sort_unstable();
        fallbacks.dedup();
        Self { function: function.raw, fallbacks, in_fallbacks, in_splits }
    }

    /// `function` is the same one, read again after the write-back.
    pub fn mark(&self, function: Function<'_>) {
        let (graph, outline) = (function.graph, Outline::new(function.graph));
        let mut rare = HashSet::new();
        for node in placed(graph) {
            let Some(instruction) = function.instruction(node) else { continue };
            if self.in_fallbacks.contains(&instruction) {
                Mark::Fallback.put_on(function, node);
            }
            let levels = self.in_splits.get(&instruction);
            rare.extend(levels.and_then(|&levels| around(graph, &outline, node).nth(levels)));
        }
        for node in placed(graph) {
            if around(graph, &outline, node).next().is_some_and(|it| rare.contains(&it)) {
                Mark::RarePath.put_on(function, node);
            }
        }
    }
}

/// The nodes that stand for one instruction in one place.
fn placed(graph: &Graph) -> impl Iterator<Item = Node> {
    graph
        .live_nodes()
        .filter(|&it| !graph.floats(it) && !graph.is_port(it) && !graph.has_regions(it))
}

fn access(function: Function<'_>, node: Node) -> Option<LLVMValueRef> {
    function
        .instruction(node)
        .filter(|_| matches!(function.graph.op(node), Op::Load(_) | Op::Store(_)))
}

fn context(function: Function<'_>) -> LLVMContextRef {
    // SAFETY: The function is live.
    unsafe { LLVMGetTypeContext(LLVMTypeOf(function.raw)) }
}
