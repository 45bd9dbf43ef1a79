//! From one instruction to its node.

use jettison_graph::{
    Access, Align, Builtin, Compare, Constant, Flags, Node, Op, Opaque, Origin, Place,
    PointerFacts, Policy, Region, Type, truncate,
};
use llvm_sys::LLVMOpcode::{self, *};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUSW, LLVMGEPFlagNUW};
use rustc_hash::FxHashMap;

use super::behaviour::Site;
use super::body::BodyReader;
use super::loops::WHOLE;
use super::values::Definition;
use crate::shim::*;
use crate::spelling::{FAST_MATH_SHIFT, read_binary, read_cast, read_compare, read_ordering};

/// What a node has besides its operation and inputs.
#[derive(Default)]
struct Details {
    flags: Flags,
    pointer_facts: Option<PointerFacts>,
    is_special_slot: bool,
}

impl BodyReader<'_> {
    #[inline]
    pub(super) fn read_instruction(
        &mut self,
        instruction: &InstructionFacts,
        operands: &[LLVMValueRef],
        block: u32,
        region: Region,
    ) -> Node {
        let origin = self.tables.handles.instructions.push(instruction.value);
        self.read_as(origin, instruction, operands, block, region)
    }

    pub(super) fn read_as(
        &mut self,
        origin: Origin,
        instruction: &InstructionFacts,
        operands: &[LLVMValueRef],
        block: u32,
        region: Region,
    ) -> Node {
        let operands =
            &operands[instruction.first_operand as usize..][..instruction.operand_count as usize];
        let ty = self.tables.ty(instruction.ty);
        let mut details = Details { flags: optional_flags(instruction), ..Details::default() };
        self.scratch.inputs.clear();
        let op = match instruction.opcode {
            LLVMGetElementPtr => self.read_gep(instruction.value, operands, block, &mut details),
            LLVMAlloca => {
                // Copies would meet in a phi, but a lifetime marker must name the `alloca` itself.
                if self.nesting.loops.of(block).innermost != WHOLE {
                    self.graph.set_unique(region);
                }
                self.read_alloca(instruction.value, operands[0], block, &mut details)
            }
            _ => {
                if depends_on_fp_state(instruction.opcode) {
                    attachments(instruction, &mut details);
                }
                self.add_inputs(operands, block);
                self.read_op(instruction, ty, operands, block, &mut details)
            }
        };
        let node = self.graph.add(Place::End(region), op, ty, &self.scratch.inputs);
        self.graph.wrap(node, origin, details.flags);
        if instruction.used {
            let definition = match instruction.opcode {
                LLVMInvoke | LLVMCallBr | LLVMCatchSwitch => Definition::ending(node, block),
                _ => Definition::in_loop(node, self.nesting.loops.of(block).innermost),
            };
            self.scratch.values.define(instruction.value, definition);
        }
        if let Some(facts) = details.pointer_facts {
            self.graph.pointer_facts.insert(node, facts);
        }
        if details.is_special_slot {
            self.scratch.special_slots.insert(node);
        }
        node
    }

    #[inline]
    fn add_inputs(&mut self, operands: &[LLVMValueRef], block: u32) {
        for &operand in operands {
            let node = self.operand(operand, block);
            self.scratch.inputs.push(node);
        }
    }

    /// Starts with an input for each operand, and leaves the inputs that the operation has.
    #[inline]
    fn read_op(
        &mut self,
        instruction: &InstructionFacts,
        ty: Type,
        operands: &[LLVMValueRef],
        block: u32,
        details: &mut Details,
    ) -> Op {
        let &InstructionFacts { value, opcode, .. } = instruction;
        let field = || unsafe { (LLVMGetNumIndices(value) == 1).then(|| *LLVMGetIndices(value)) };
        match opcode {
            LLVMLoad => Op::Load(self.read_access(instruction, details)),
            LLVMStore => {
                self.scratch.inputs.swap(0, 1);
                Op::Store(self.read_access(instruction, details))
            }
            LLVMAtomicRMW | LLVMAtomicCmpXchg => Op::Atomic(self.read_access(instruction, details)),
            LLVMFence => {
                Op::Fence(read_ordering(unsafe { LLVMGetOrdering(value) }).unwrap_or_default())
            }
            LLVMCall | LLVMInvoke | LLVMCallBr => {
                self.read_call(instruction, ty, operands, details)
            }
            LLVMBr => Op::Branch,
            LLVMSwitch => self.read_switch(value, block),
            LLVMRet => Op::Return,
            LLVMResume => Op::Unwind,
            LLVMUnreachable => Op::Unreachable,
            LLVMCleanupRet if self.nesting.flow.successors.get(block).is_empty() => Op::Unwind,
            LLVMIndirectBr if self.nesting.flow.successors.get(block).is_empty() => {
                self.scratch.inputs.clear();
                Op::Unreachable
            }
            LLVMICmp => Op::Compare(
                read_compare(unsafe { LLVMGetICmpPredicate(value) }).expect("all are listed"),
            ),
            _ if self.graph.policy.contains(Policy::STRICT_FP) && depends_on_fp_state(opcode) => {
                Op::Opaque(Opaque::Pinned)
            }
            LLVMFCmp => Op::Compare(Compare::Float(unsafe { LLVMGetFCmpPredicate(value) } as u8)),
            LLVMSelect => Op::Select,
            LLVMFreeze => Op::Freeze,
            LLVMExtractElement => Op::ExtractLane,
            LLVMInsertElement => Op::InsertLane,
            LLVMExtractValue => field().map_or(Op::Opaque(Opaque::Pure), Op::ExtractField),
            LLVMInsertValue => field().map_or(Op::Opaque(Opaque::Pure), Op::InsertField),
            LLVMFNeg | LLVMShuffleVector => Op::Opaque(Opaque::Pure),
            LLVMLandingPad | LLVMIndirectBr => Op::Opaque(Opaque::Pinned),
            _ => read_binary(opcode)
                .map(Op::Binary)
                .or(read_cast(opcode).map(Op::Cast))
                .unwrap_or(Op::Opaque(Opaque::Unknown)),
        }
    }

    fn read_gep(
        &mut self,
        gep: LLVMValueRef,
        operands: &[LLVMValueRef],
        block: u32,
        details: &mut Details,
    ) -> Op {
        let steps = jt_gep_steps(self.tables.handles.scanner, gep);
        if !steps.linear {
            self.add_inputs(operands, block);
            return Op::Opaque(Opaque::Pure);
        }
        // Reading an operand may decode a constant GEP, and so overwrite the terms.
        let terms = smallvec::SmallVec::<[_; 4]>::from_slice(steps.terms.get());
        self.add_inputs(&operands[..1], block);
        for GepTerm { operand, scale } in terms {
            let index = self.operand(operands[operand as usize], block);
            let scale = Constant::Bits(truncate(scale as u64, steps.index_bits));
            self.scratch
                .inputs
                .extend([index, self.graph.constant(Type::Int(steps.index_bits), scale)]);
        }
        details.is_special_slot = self.addresses_special_slot();
        Op::Gep { offset: steps.offset }
    }

    fn read_alloca(
        &mut self,
        alloca: LLVMValueRef,
        count: LLVMValueRef,
        block: u32,
        details: &mut Details,
    ) -> Op {
        details.is_special_slot = jt_is_special_slot(alloca);
        let stride = self.tables.stride(unsafe { LLVMGetAllocatedType(alloca) }).unwrap_or(0);
        let count = self.operand(count, block);
        let size = self.graph.as_unsigned(count).and_then(|count| count.checked_mul(stride));
        if size.is_none() {
            self.scratch.inputs.push(count);
        }
        Op::Alloca {
            size: size.unwrap_or(stride),
            align: Align::of(unsafe { LLVMGetAlignment(alloca) }.into()),
        }
    }

    #[inline]
    fn addresses_special_slot(&self) -> bool {
        let slots = &self.scratch.special_slots;
        !slots.is_empty() && slots.contains(&self.scratch.inputs[0])
    }

    fn read_access(&mut self, instruction: &InstructionFacts, details: &mut Details) -> Access {
        let (facts, attachments) =
            (jt_access(instruction.value), attachments(instruction, details));
        details.flags.set(Flags::VOLATILE, facts.volatile || self.addresses_special_slot());
        details.flags.set(Flags::INVARIANT, attachments.invariant);
        let align = if attachments.no_undef { attachments.align.max(1) } else { 1 };
        if attachments.dereferenceable > 0 || align > 1 {
            details.pointer_facts = Some(PointerFacts {
                dereferenceable: attachments.dereferenceable,
                align: Align::of(align),
            });
        }
        Access {
            tags: self.tags(&attachments),
            align: Align::of(facts.align),
            ordering: read_ordering(facts.ordering).unwrap_or_default(),
        }
    }

    fn read_call(
        &mut self,
        instruction: &InstructionFacts,
        ty: Type,
        operands: &[LLVMValueRef],
        details: &mut Details,
    ) -> Op {
        let mut site = Site::new(jt_call(self.tables.handles.scanner, instruction.value), ty);
        let (&target, inputs) = self.scratch.inputs.split_last().expect("a call has a callee");
        for (index, &argument) in inputs[..site.call.argument_count as usize].iter().enumerate() {
            match self.graph.ty(argument) {
                Type::Token => site.takes_token |= !self.graph.floats(argument),
                ty if self.tables.context.holds_pointer(ty) => site.mark_pointer(index),
                _ => {}
            }
        }
        site.mistyped = site.call.callee.is_null()
            && matches!(self.graph.op(target), Op::Const(Constant::Address { .. }))
            && !jt_fits_callee(instruction.value);
        let callee = self.tables.callee(site, instruction.value);
        details.flags |= callee.flags;
        if callee.returns_twice {
            self.graph.policy |= Policy::RETURNS_TWICE;
        }
        let mut attachments = attachments(instruction, details);
        if let (Some(op), LLVMCall) = (callee.binary, instruction.opcode) {
            self.scratch.inputs.pop();
            return Op::Binary(op);
        }
        match callee.builtin {
            Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) => {
                let is_volatile = self.graph.as_unsigned(self.scratch.inputs[3]) != Some(0);
                details.flags.set(Flags::VOLATILE, is_volatile || self.addresses_special_slot());
            }
            Some(Builtin::ScopeDeclaration) => {
                attachments = Attachments {
                    within: unsafe { LLVMValueAsMetadata(operands[0]) },
                    ..Attachments::default()
                };
            }
            _ => {}
        }
        Op::Call(callee.behaviour, self.tags(&attachments))
    }

    fn read_switch(&mut self, switch: LLVMValueRef, block: u32) -> Op {
        let flow = &self.nesting.flow;
        let targets = flow.successors.get(block).iter();
        let arms: FxHashMap<_, u32> =
            targets.map(|&target| flow.block(target).facts.block).zip(0..).collect();
        let case = |successor| unsafe {
            let value = self.tables.constant(LLVMGetSwitchCaseValue(switch, successor)).1;
            (value, arms[&LLVMGetSuccessor(switch, successor)])
        };
        Op::Switch(
            self.graph.cases.push((1..flow.block(block).facts.successor_count).map(case).collect()),
        )
    }
}

#[inline]
fn attachments(instruction: &InstructionFacts, details: &mut Details) -> Attachments {
    let mut attachments = Attachments::default();
    if instruction.has_metadata {
        jt_attachments(instruction.value, &mut attachments);
        if attachments.no_undef {
            details.flags |= Flags::NO_UNDEF;
        }
        if attachments.value_facts {
            details.flags |= Flags::VALUE_FACTS;
        }
    }
    attachments
}

fn depends_on_fp_state(opcode: LLVMOpcode) -> bool {
    matches!(
        opcode,
        LLVMFAdd
            | LLVMFSub
            | LLVMFMul
            | LLVMFDiv
            | LLVMFRem
            | LLVMFCmp
            | LLVMFPTrunc
            | LLVMFPExt
            | LLVMFPToUI
            | LLVMFPToSI
            | LLVMUIToFP
            | LLVMSIToFP
    )
}

/// The flags that make an instruction poison or loosen its arithmetic.
#[inline]
pub fn optional_flags(instruction: &InstructionFacts) -> Flags {
    if !instruction.has_flags {
        return Flags::empty();
    }
    let value = instruction.value;
    let when = |set: bool, flag| if set { flag } else { Flags::empty() };
    unsafe {
        match instruction.opcode {
            LLVMGetElementPtr => {
                let bits = LLVMGEPGetNoWrapFlags(value);
                when(bits & LLVMGEPFlagInBounds != 0, Flags::INBOUNDS)
                    | when(bits & LLVMGEPFlagNUSW != 0, Flags::NSW)
                    | when(bits & LLVMGEPFlagNUW != 0, Flags::NUW)
            }
            LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMTrunc => {
                when(LLVMGetNUW(value) != 0, Flags::NUW) | when(LLVMGetNSW(value) != 0, Flags::NSW)
            }
            LLVMUDiv | LLVMSDiv | LLVMLShr | LLVMAShr => Flags::EXACT,
            LLVMOr => Flags::DISJOINT,
            LLVMZExt | LLVMUIToFP => Flags::NON_NEGATIVE,
            LLVMICmp => Flags::SAME_SIGN,
            _ if LLVMCanValueUseFastMathFlags(value) != 0 => {
                Flags::from_bits_retain(LLVMGetFastMathFlags(value) << FAST_MATH_SHIFT)
            }
            _ => Flags::empty(),
        }
    }
}
