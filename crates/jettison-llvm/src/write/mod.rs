//! Write-back: edits a function until it is what its graph says, touching only what differs.
//!
//! A [`Plan`] says which blocks, edges and phis there are to be. Once it is known to be possible:
//!
//! 1. Copies are cloned, while their originals are still as they were read.
//! 2. Removed instructions leave their blocks, and hand their debug records on.
//! 3. Each block gets its instructions and terminator, in the order of the walk.
//! 4. What was removed is deleted, and phis and landing pads are fitted to the new edges.

mod build;
mod constants;
mod edges;
mod limits;
mod plan;
mod ports;
mod restate;

use std::ffi::c_void;
use std::ptr::null_mut;

use cranelift_entity::SecondaryMap;
use jettison_graph::{Context, Edits, Graph, Node, Op};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use rustc_hash::FxHashMap;

pub use self::limits::Unwritable;
use self::limits::is_pad;
use self::plan::{End, Plan, Segment};
use self::ports::is_original;
use crate::Handles;
use crate::handles::{Body, Home};
use crate::shim::*;

impl Handles {
    /// Makes the function with this index do what `graph` does. That must be the graph that was read
    /// from it, after any edits that leave it valid. A function can be written back once.
    pub fn write_back(
        &mut self,
        context: &Context,
        index: usize,
        graph: &Graph,
    ) -> Result<(), Unwritable> {
        let body = &self.bodies[index];
        assert!(!body.homes.is_empty(), "a function is written back only once");
        let plan = Plan::new(graph, body);
        let pads = limits::check(graph, &plan, self, body)?;
        let mut writer = Writer::new(self, body, context, graph, &plan);
        writer.take_stock();
        writer.add_blocks();
        for (index, segment) in plan.blocks() {
            writer.fill_block(index, segment);
        }
        writer.delete_removed();
        writer.connect(&pads);
        drop(writer);
        self.bodies[index].homes = Vec::new();
        Ok(())
    }
}

struct Writer<'w> {
    handles: &'w Handles,
    body: &'w Body,
    context: &'w Context,
    graph: &'w Graph,
    plan: &'w Plan<'w>,
    llvm: LLVMContextRef,
    builder: LLVMBuilderRef,
    /// By node. Null until it is first needed, except for copies.
    values: SecondaryMap<Node, LLVMValueRef>,
    /// By segment.
    blocks: Vec<LLVMBasicBlockRef>,
    /// By segment: whether it still has its own terminator, with the same successors.
    is_intact: Vec<bool>,
    /// What is to be deleted, each with the node that it was if a value may take its place.
    removed: Vec<(LLVMValueRef, Option<Node>)>,
    /// The latest copy of each instruction, for debug records.
    copies: FxHashMap<LLVMValueRef, LLVMValueRef>,
    new_scopes: FxHashMap<(u32, bool), LLVMMetadataRef>,
    cursor: Cursor,
}

/// Where the next instruction goes. The builder follows only when something is to be inserted.
struct Cursor {
    block: LLVMBasicBlockRef,
    /// Null at the start of the block.
    previous: LLVMValueRef,
    has_builder: bool,
    /// The block's own instructions from this origin on can stay where they are.
    next_origin: u32,
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

impl<'w> Writer<'w> {
    fn new(
        handles: &'w Handles,
        body: &'w Body,
        context: &'w Context,
        graph: &'w Graph,
        plan: &'w Plan<'w>,
    ) -> Self {
        let llvm = unsafe { LLVMGetModuleContext(handles.module) };
        let mut values = SecondaryMap::with_default(null_mut());
        values.resize(graph.node_count());
        Self {
            handles,
            body,
            context,
            graph,
            plan,
            llvm,
            builder: unsafe { LLVMCreateBuilderInContext(llvm) },
            values,
            blocks: vec![null_mut(); plan.segments.len()],
            is_intact: vec![false; plan.segments.len()],
            removed: Vec::new(),
            copies: FxHashMap::default(),
            new_scopes: FxHashMap::default(),
            cursor: Cursor {
                block: null_mut(),
                previous: null_mut(),
                has_builder: false,
                next_origin: 0,
            },
        }
    }

    fn home(&self, segment: &Segment) -> Option<&'w Home> {
        self.body.homes.get(segment.home as usize)
    }

    /// The instruction that a node wraps, is a copy of, or borrows its debug location from.
    #[inline]
    fn origin(&self, node: Node) -> LLVMValueRef {
        self.graph.origin(node).map_or(null_mut(), |origin| self.handles.instruction(origin))
    }

    /// The value of a live node that precedes the cursor.
    #[inline]
    fn value(&mut self, node: Node) -> LLVMValueRef {
        let node = self.plan.trivial.value(node);
        if self.values[node].is_null() {
            self.values[node] = match self.graph.op(node) {
                Op::Param(index) => unsafe { LLVMGetParam(self.body.function, index) },
                Op::Const(constant) => self.constant(self.graph.ty(node), constant),
                _ if is_original(self.graph, node) => self.origin(node),
                _ => null_mut(),
            };
        }
        self.values[node]
    }

    /// Clones the copies, then takes what was removed out of its block.
    fn take_stock(&mut self) {
        let graph = self.graph;
        for node in graph.all_nodes() {
            let edits = graph.edits(node);
            let is_live = graph.is_live(node);
            if edits.contains(Edits::NEW)
                || is_live != edits.contains(Edits::COPY)
                || graph.is_theta(node)
            {
                continue;
            }
            if !is_live {
                self.removed.push((self.origin(node), Some(node)));
            } else if !graph.is_port(node) {
                self.values[node] = unsafe { LLVMInstructionClone(self.origin(node)) };
            }
        }
        // Users first, so that a record can be restated through a whole chain of removed values.
        for &(instruction, node) in self.removed.iter().rev() {
            if node.is_some_and(|node| !graph.is_live(graph.resolve(node))) {
                jt_salvage(instruction);
            }
        }
        // A terminator stays until its block has another, which then takes its debug records.
        for &(instruction, _) in &self.removed {
            if unsafe { LLVMIsATerminatorInst(instruction) }.is_null() {
                unsafe { LLVMInstructionRemoveFromParent(instruction) };
            }
        }
    }

    /// A new block goes after the one before it in the walk.
    fn add_blocks(&mut self) {
        let mut previous = null_mut();
        for (index, segment) in self.plan.blocks() {
            previous = self.home(segment).map_or_else(
                || unsafe {
                    let new =
                        LLVMAppendBasicBlockInContext(self.llvm, self.body.function, c"".as_ptr());
                    LLVMMoveBasicBlockAfter(new, previous);
                    new
                },
                |home| home.block,
            );
            self.blocks[index as usize] = previous;
        }
    }

    fn fill_block(&mut self, index: u32, segment: &Segment) {
        let (graph, plan, handles) = (self.graph, self.plan, self.handles);
        let block = self.blocks[index as usize];
        self.cursor = Cursor { block, previous: null_mut(), has_builder: false, next_origin: 0 };
        for &port in plan.phis(segment).iter().rev() {
            if !is_original(graph, port) {
                self.values[port] =
                    jt_new_phi(block, self.ty(graph.ty(port)), plan.edges(segment).len() as u32);
                self.copies.insert(self.origin(port), self.values[port]);
            } else if graph.edits(port).contains(Edits::RESTATED) {
                self.write_flags(port, self.origin(port));
            }
        }
        let pad = plan.nodes(segment).iter().copied().find(|&node| is_pad(graph, handles, node));
        for node in
            pad.into_iter().chain(plan.nodes(segment).iter().copied().filter(|&it| Some(it) != pad))
        {
            self.write_node(segment, node);
        }
        self.write_terminator(index, segment);
    }

    fn write_terminator(&mut self, index: u32, segment: &Segment) {
        let (graph, plan) = (self.graph, self.plan);
        let terminator = match segment.end {
            End::Node(node) if graph.edits(node).contains(Edits::NEW) => {
                self.build_terminator(node)
            }
            End::Node(node) => self.value(node),
            End::Jump(region) => match self.body.homes.get(plan.jumps[region] as usize) {
                Some(home) => self.handles.instruction(home.terminator()),
                None => self.build_jump(),
            },
        };
        let is_own = self
            .home(segment)
            .is_some_and(|home| self.handles.instruction(home.terminator()) == terminator);
        if !is_own {
            unsafe { LLVMPositionBuilderAtEnd(self.builder, self.cursor.block) };
            jt_place(self.builder, terminator, true);
        }
        if let End::Node(node) = segment.end
            && !graph.edits(node).contains(Edits::NEW)
        {
            self.update(node, terminator);
        }
        if is_own && self.has_same_successors(segment) {
            self.is_intact[index as usize] = true;
        } else {
            self.set_successors(segment, terminator);
        }
    }

    #[inline]
    fn write_node(&mut self, segment: &Segment, node: Node) {
        let edits = self.graph.edits(node);
        if edits.contains(Edits::NEW) {
            self.values[node] = self.build(node);
            return;
        }
        let instruction = self.value(node);
        let origin = self.graph.origin(node).expect("a node that is not new has an origin");
        let is_home = self.home(segment).is_some_and(|home| home.holds(origin));
        let is_moved = edits.contains(Edits::MOVED);
        if is_home
            && !is_moved
            && !edits.contains(Edits::COPY)
            && origin.as_u32() >= self.cursor.next_origin
        {
            (self.cursor.previous, self.cursor.has_builder) = (instruction, false);
            self.cursor.next_origin = origin.as_u32();
        } else {
            self.fetch_builder();
            jt_place(self.builder, instruction, !is_moved);
            if is_moved && !is_home {
                jt_drop_location(instruction);
            }
        }
        self.update(node, instruction);
    }

    fn fetch_builder(&mut self) {
        if !std::mem::replace(&mut self.cursor.has_builder, true) {
            jt_position(self.builder, self.cursor.block, self.cursor.previous);
        }
    }

    fn copy_debug_records(&mut self, copy: LLVMValueRef, original: LLVMValueRef) {
        type Copies = FxHashMap<LLVMValueRef, LLVMValueRef>;
        unsafe extern "C" fn copy_of(copies: *const c_void, value: LLVMValueRef) -> LLVMValueRef {
            unsafe { &*copies.cast::<Copies>() }.get(&value).copied().unwrap_or_default()
        }
        unsafe { jt_copy_debug_records(copy, original, copy_of, (&raw const self.copies).cast()) };
        self.copies.insert(original, copy);
    }

    fn delete_removed(&mut self) {
        let (graph, plan) = (self.graph, self.plan);
        let mut is_used = vec![false; self.body.homes.len()];
        for (_, segment) in plan.blocks() {
            if let End::Jump(region) = segment.end
                && let Some(slot) = is_used.get_mut(plan.jumps[region] as usize)
            {
                *slot = true;
            }
        }
        for (home, _) in
            self.body.homes.iter().zip(is_used).filter(|(home, used)| home.jump.is_some() && !used)
        {
            self.removed.push((self.handles.instruction(home.terminator()), None));
        }
        for (instruction, node) in std::mem::take(&mut self.removed) {
            let heir = node.map(|node| graph.resolve(node)).filter(|&heir| graph.is_live(heir));
            let replacement = heir.map_or(null_mut(), |heir| self.value(heir));
            unsafe { jt_delete(instruction, replacement) };
        }
    }
}
