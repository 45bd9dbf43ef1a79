//! From operands to nodes, with the ports that bring a value into scope.
//!
//! LLVM may use a value wherever its definition dominates, but a value leaves a theta only through
//! a port. Such a port is made when a use first asks for it, and wraps no phi.

use jettison_graph::{Label, Node, Op, Place, Region};
use llvm_sys::prelude::*;
use rustc_hash::FxHashMap;

use super::body::BodyReader;
use super::flow::NONE;
use super::loops::WHOLE;
use crate::shim::*;

/// A node, and how far it can be seen.
#[derive(Clone, Copy)]
pub struct Definition {
    node: Node,
    /// The loop that it is in; or `TERMINATOR` and its block, since a gamma's value can be out of
    /// scope in the joins of that block too.
    extent: u32,
}

const TERMINATOR: u32 = 1 << 31;

impl Definition {
    pub fn everywhere(node: Node) -> Self {
        Self::in_loop(node, WHOLE)
    }

    pub fn in_loop(node: Node, extent: u32) -> Self {
        Self { node, extent }
    }

    pub fn ending(node: Node, block: u32) -> Self {
        Self { node, extent: TERMINATOR | block }
    }
}

#[derive(Default)]
pub struct Values {
    definitions: FxHashMap<LLVMValueRef, Definition>,
    /// The port that carries a node into a block.
    carriers: FxHashMap<(Node, u32), Node>,
    /// Ports that get their inputs once every exit is known.
    unfilled_phis: Vec<(Node, LLVMValueRef, u32)>,
    unfilled_carriers: Vec<(Node, Label, Definition)>,
    /// The current phi's values, by LLVM's number for the block that they come from.
    incoming: Vec<LLVMValueRef>,
}

impl Values {
    pub fn reset(&mut self, instructions: usize, block_numbers: usize) {
        // Clearing takes time for the whole capacity, which one large function would raise for all.
        if self.definitions.capacity() > 8 * instructions + 256 {
            *self = Self::default();
        }
        self.definitions.clear();
        self.definitions.reserve(instructions);
        self.carriers.clear();
        self.incoming.resize(block_numbers, std::ptr::null_mut());
    }

    #[inline]
    pub fn define(&mut self, value: LLVMValueRef, definition: Definition) {
        self.definitions.insert(value, definition);
    }
}

impl BodyReader<'_> {
    /// The node for an operand that is used in `block`.
    #[inline]
    pub(super) fn operand(&mut self, value: LLVMValueRef, block: u32) -> Node {
        match self.scratch.values.definitions.get(&value) {
            Some(&Definition { node, extent: WHOLE }) => node,
            Some(&definition) => self.reach(definition, block),
            None => self.first_use_of_constant(value),
        }
    }

    fn first_use_of_constant(&mut self, value: LLVMValueRef) -> Node {
        let (ty, constant) = self.tables.constant(value);
        let node = self.graph.constant(ty, constant);
        self.scratch.values.define(value, Definition::everywhere(node));
        node
    }

    /// A value as it is seen from a block that its definition dominates.
    fn reach(&mut self, mut definition: Definition, block: u32) -> Node {
        let nesting = self.nesting;
        if definition.extent & TERMINATOR != 0 {
            let ended = definition.extent - TERMINATOR;
            let child = (ended != block).then(|| nesting.flow.child_toward(ended, block));
            definition = match child.filter(|&child| nesting.is_join(child)) {
                Some(join) => self.carry(definition, join),
                None => Definition::in_loop(definition.node, nesting.loops.of(ended).innermost),
            };
        }
        while !nesting.loops.holds(definition.extent, block) {
            let left = nesting.loops.outermost_without(definition.extent, block);
            definition = self.carry(definition, nesting.sequel_toward(left, block));
        }
        definition.node
    }

    /// The port for a value at the outer label of a join.
    fn carry(&mut self, definition: Definition, join: u32) -> Definition {
        let values = &mut self.scratch.values;
        let port = *values.carriers.entry((definition.node, join)).or_insert_with(|| {
            let label = self.scratch.labels[join as usize].outer.expect("a join has a label");
            let port = self.graph.add_port(label, self.graph.ty(definition.node), &[]);
            values.unfilled_carriers.push((port, label, definition));
            port
        });
        let (loops, at) = (&self.nesting.loops, self.nesting.loops.of(join));
        Definition::in_loop(
            port,
            if at.natural == NONE { at.innermost } else { loops.parent(at.natural) },
        )
    }

    pub(super) fn read_phi(
        &mut self,
        phi: &InstructionFacts,
        block: u32,
        region: Region,
        label: Label,
    ) {
        let port = self.graph.add(Place::End(region), Op::Port(label), self.tables.ty(phi.ty), &[]);
        let origin = self.tables.handles.instructions.push(phi.value);
        self.graph.wrap(port, origin, super::instruction::optional_flags(phi));
        let values = &mut self.scratch.values;
        values.define(phi.value, Definition::in_loop(port, self.nesting.loops.of(block).innermost));
        values.unfilled_phis.push((port, phi.value, block));
    }

    pub(super) fn fill_ports(&mut self) {
        while let Some((port, phi, block)) = self.scratch.values.unfilled_phis.pop() {
            unsafe { jt_incoming(phi, self.scratch.values.incoming.as_mut_ptr()) };
            let Op::Port(label) = self.graph.op(port) else {
                unreachable!("a phi is read as a port")
            };
            let is_header = self.nesting.loops.of(block).natural != NONE;
            let initial = is_header.then(|| self.initial_value(port, block));
            self.fill(port, label, |reader, source| match (source, initial) {
                (NONE, Some(initial)) => initial,
                _ => reader.operand(reader.incoming(source), source),
            });
        }
        while let Some((port, label, definition)) = self.scratch.values.unfilled_carriers.pop() {
            self.fill(port, label, |reader, source| reader.reach(definition, source));
        }
    }

    /// What a theta's prologue passes to a loop variable. Values that differ by edge meet in a port
    /// in front of the theta.
    fn initial_value(&mut self, variable: Node, header: u32) -> Node {
        let mut values = self.nesting.flow.entering(header).map(|source| self.incoming(source));
        let first = values.next().expect("a loop is entered");
        if { values }.all(|value| value == first) {
            return self.operand(first, header);
        }
        let label = self.scratch.labels[header as usize].outer.expect("a join has a label");
        let port = self.graph.add_port(label, self.graph.ty(variable), &[]);
        self.fill(port, label, |reader, source| reader.operand(reader.incoming(source), source));
        port
    }

    fn incoming(&self, source: u32) -> LLVMValueRef {
        self.scratch.values.incoming[self.nesting.flow.block(source).number as usize]
    }

    /// Gives a port an input for the block behind each exit.
    fn fill(&mut self, port: Node, label: Label, input: impl Fn(&mut Self, u32) -> Node) {
        self.scratch.inputs.clear();
        for index in 0..self.graph.exits(label).len() {
            let node = input(self, self.scratch.sources[self.graph.exits(label)[index]]);
            self.scratch.inputs.push(node);
        }
        self.graph.fill_inputs(port, &self.scratch.inputs);
    }
}
