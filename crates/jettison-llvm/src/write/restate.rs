//! Brings an instruction's operands, flags and metadata in line with its node.

use std::ptr::null_mut;

use jettison_graph::{AliasScope, Binary, Builtin, Cast, Compare, Edits, Flags, Node, Op};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use smallvec::SmallVec;

use super::Writer;
use super::ports::is_original;
use crate::shim::*;
use crate::spelling::FAST_MATH_SHIFT;

impl Writer<'_> {
    /// Whether an input that was never set is sure to be the operand that was read.
    #[inline]
    pub(super) fn is_as_read(&self, input: Node) -> bool {
        self.graph.floats(input) || (self.graph.is_live(input) && is_original(self.graph, input))
    }

    /// For a node that is not new.
    #[inline]
    pub(super) fn update(&mut self, node: Node, instruction: LLVMValueRef) {
        let (graph, edits) = (self.graph, self.graph.edits(node));
        if edits.intersects(Edits::REWIRED | Edits::COPY)
            || !graph.stored_inputs(node).iter().all(|&it| self.is_as_read(it))
        {
            self.write_operands(node, instruction);
        }
        if !edits.is_empty() {
            self.apply_edits(node, instruction, edits);
        }
    }

    fn apply_edits(&mut self, node: Node, instruction: LLVMValueRef, edits: Edits) {
        let (op, flags) = (self.graph.op(node), self.graph.flags(node));
        if edits.contains(Edits::COPY) && !edits.contains(Edits::MOVED) {
            self.copy_debug_records(instruction, self.origin(node));
        }
        // To the graph a minimum or maximum cannot trap, but its call may say `noundef`.
        if edits.contains(Edits::SPECULATED)
            || (edits.contains(Edits::MOVED) && matches!(op, Op::Binary(_)))
        {
            jt_speculate(instruction);
        }
        if edits.contains(Edits::RESTATED) {
            self.write_details(node, instruction);
            if !flags.contains(Flags::NO_UNDEF) {
                jt_drop_no_undef(instruction);
            }
            if !flags.contains(Flags::VALUE_FACTS) {
                jt_drop_value_facts(instruction);
            }
        }
        // The flags speak of each step, and only a single step is sure to be the same in both.
        if edits.contains(Edits::MERGED) && !self.is_single_step(instruction) {
            jt_set_gep_flags(instruction, false, false, false);
        }
    }

    /// Whether at most one index of a GEP is not zero.
    fn is_single_step(&self, gep: LLVMValueRef) -> bool {
        let indices = 1..unsafe { LLVMGetNumOperands(gep) } as u32;
        indices.filter(|&index| unsafe { LLVMIsNull(LLVMGetOperand(gep, index)) } == 0).count() <= 1
    }

    fn write_operands(&mut self, node: Node, instruction: LLVMValueRef) {
        let graph = self.graph;
        let count = graph.stored_inputs(node).len() as u32;
        let slots: SmallVec<[(usize, u32); 8]> = match graph.op(node) {
            Op::Store(_) => [(0, 1), (1, 0)].into_iter().collect(),
            Op::Gep { .. } => {
                let terms = jt_gep_steps(self.handles.scanner, instruction).terms.get().iter();
                [(0, 0)]
                    .into_iter()
                    .chain((1..).step_by(2).zip(terms.map(|term| term.operand)))
                    .collect()
            }
            Op::Call(..) => {
                let callee = unsafe { LLVMGetNumOperands(instruction) } as u32 - 1;
                (0..count - 1).chain([callee]).enumerate().collect()
            }
            _ => (0..count).enumerate().collect(),
        };
        let is_rewired = graph.edits(node).contains(Edits::REWIRED);
        for (input, slot) in slots {
            let (input, old) =
                (graph.input(node, input), unsafe { LLVMGetOperand(instruction, slot) });
            // Several of LLVM's constants are read as one, and the one that was there should stay.
            let input = self.plan.trivial.value(input);
            if let Op::Const(constant) = graph.op(input)
                && self.handles.constants.get(&old) == Some(&(graph.ty(input), constant))
            {
                continue;
            }
            let new = self.value(input);
            if new != old {
                unsafe { LLVMSetOperand(instruction, slot, new) };
                if is_rewired && matches!(graph.op(node), Op::Call(..)) {
                    jt_drop_range_promises(instruction, slot);
                }
            }
        }
    }

    /// Sets all that the graph can say of an instruction besides its operands.
    pub(super) fn write_details(&mut self, node: Node, instruction: LLVMValueRef) {
        let op = self.graph.op(node);
        self.write_flags(node, instruction);
        let tags = op.tags();
        let tbaa = tags.tbaa.expand().map_or(null_mut(), |tag| self.handles.tbaa[tag]);
        let sets = tags.scopes.expand().map(|sets| &self.graph.scope_sets[sets]);
        let [within, apart] = sets.map_or([null_mut(); 2], |sets| {
            [&sets.within, &sets.apart].map(|it| self.scope_list(it))
        });
        match op {
            Op::Call(behaviour, _)
                if self.context.behaviours[behaviour].builtin
                    == Some(Builtin::ScopeDeclaration) =>
            {
                // Speculation takes a call's tags away, but a declaration must name some scope.
                let scope =
                    (!within.is_null()).then(|| unsafe { LLVMMetadataAsValue(self.llvm, within) });
                scope.inspect(|&scope| unsafe { LLVMSetOperand(instruction, 0, scope) });
            }
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) | Op::Call(..) => {
                jt_set_tags(instruction, tbaa, within, apart)
            }
            _ => {}
        }
        let align = if let Op::Alloca { align, .. } = op {
            Some(align)
        } else {
            op.access().map(|it| it.align)
        };
        if let Some(align) = align {
            unsafe { LLVMSetAlignment(instruction, align.bytes().min(1 << 31) as u32) };
        }
    }

    pub(super) fn write_flags(&self, node: Node, instruction: LLVMValueRef) {
        use Binary::{AShr, Add, LShr, Mul, Or, SDiv, Shl, Sub, UDiv};
        let flags = self.graph.flags(node);
        let has = |flag| flags.contains(flag);
        unsafe {
            match self.graph.op(node) {
                Op::Gep { .. } => jt_set_gep_flags(
                    instruction,
                    has(Flags::INBOUNDS),
                    has(Flags::NSW),
                    has(Flags::NUW),
                ),
                Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(Cast::Trunc) => {
                    LLVMSetNUW(instruction, has(Flags::NUW).into());
                    LLVMSetNSW(instruction, has(Flags::NSW).into());
                }
                Op::Binary(UDiv | SDiv | LShr | AShr) => {
                    LLVMSetExact(instruction, has(Flags::EXACT).into())
                }
                Op::Binary(Or) => LLVMSetIsDisjoint(instruction, has(Flags::DISJOINT).into()),
                Op::Cast(Cast::ZExt | Cast::UiToFp) => {
                    LLVMSetNNeg(instruction, has(Flags::NON_NEGATIVE).into())
                }
                Op::Compare(op) if !matches!(op, Compare::Float(_)) => {
                    LLVMSetICmpSameSign(instruction, has(Flags::SAME_SIGN).into())
                }
                Op::Load(_) => jt_set_invariant(instruction, has(Flags::INVARIANT)),
                _ if LLVMCanValueUseFastMathFlags(instruction) != 0 => {
                    jt_set_fast_math(
                        instruction,
                        (flags & Flags::FAST_MATH).bits() >> FAST_MATH_SHIFT,
                    );
                }
                _ => {}
            }
        }
    }

    /// Null for an empty list.
    fn scope_list(&mut self, scopes: &[AliasScope]) -> LLVMMetadataRef {
        let mut list: Vec<_> = scopes
            .iter()
            .map(|scope| {
                let domain = self.scope_node(scope.domain, &[]);
                self.scope_node(scope.id, &[domain])
            })
            .collect();
        if list.is_empty() {
            null_mut()
        } else {
            unsafe { LLVMMDNodeInContext2(self.llvm, list.as_mut_ptr(), list.len()) }
        }
    }

    /// A scope or domain. A pass may have given a new domain and a new scope the same number.
    fn scope_node(&mut self, number: u32, domain: &[LLVMMetadataRef]) -> LLVMMetadataRef {
        self.body.scopes.get(number as usize).copied().unwrap_or_else(|| {
            let new =
                || unsafe { jt_self_referential_node(self.llvm, domain.as_ptr(), domain.len()) };
            *self.new_scopes.entry((number, domain.is_empty())).or_insert_with(new)
        })
    }
}
