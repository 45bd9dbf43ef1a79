//! Instructions for the nodes that passes made.

use std::ffi::c_char;
use std::ptr::null_mut;

use jettison_graph::{Behaviour, Binary, Compare, Flags, Node, Op};
use llvm_sys::LLVMRealPredicate;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::*;
use smallvec::SmallVec;

use super::Writer;
use super::edges::successor_arms;
use crate::shim::*;
use crate::spelling::{EXTREMES, write_binary, write_cast, write_compare, write_ordering};

const UNNAMED: *const c_char = c"".as_ptr();

type Inputs = SmallVec<[LLVMValueRef; 4]>;

impl Writer<'_> {
    /// Gives what is built next the debug location of an instruction, which may be null.
    fn locate(&self, like: LLVMValueRef) {
        let location =
            if like.is_null() { null_mut() } else { unsafe { LLVMInstructionGetDebugLoc(like) } };
        unsafe { LLVMSetCurrentDebugLocation2(self.builder, location) };
    }

    fn inputs(&mut self, node: Node) -> Inputs {
        self.graph.inputs(node).map(|input| self.value(input)).collect()
    }

    /// The result is a constant if the inputs are.
    pub(super) fn build(&mut self, node: Node) -> LLVMValueRef {
        let (op, ty, builder) = (self.graph.op(node), self.ty(self.graph.ty(node)), self.builder);
        let mut inputs = self.inputs(node);
        self.fetch_builder();
        self.locate(self.origin(node));
        let value = unsafe {
            match (op, &mut inputs[..]) {
                (Op::Const(constant), _) => self.constant(self.graph.ty(node), constant),
                (Op::Gep { offset }, &mut [base, ..]) => return self.build_gep(node, base, offset),
                (Op::Binary(op), &mut [left, right]) => self.build_binary(op, left, right),
                (Op::Compare(Compare::Float(bits)), &mut [left, right]) => {
                    // SAFETY: LLVM numbers its sixteen predicates by the same four bits.
                    let predicate =
                        std::mem::transmute::<u32, LLVMRealPredicate>(u32::from(bits & 15));
                    LLVMBuildFCmp(builder, predicate, left, right, UNNAMED)
                }
                (Op::Compare(op), &mut [left, right]) => LLVMBuildICmp(
                    builder,
                    write_compare(op).expect("all are listed"),
                    left,
                    right,
                    UNNAMED,
                ),
                (Op::Cast(op), &mut [value]) => LLVMBuildCast(
                    builder,
                    write_cast(op).expect("all are listed"),
                    value,
                    ty,
                    UNNAMED,
                ),
                (Op::Select, &mut [condition, yes, no]) => {
                    LLVMBuildSelect(builder, condition, yes, no, UNNAMED)
                }
                (Op::Freeze, &mut [value]) => LLVMBuildFreeze(builder, value, UNNAMED),
                (Op::ExtractLane, &mut [vector, lane]) => {
                    LLVMBuildExtractElement(builder, vector, lane, UNNAMED)
                }
                (Op::InsertLane, &mut [vector, value, lane]) => {
                    LLVMBuildInsertElement(builder, vector, value, lane, UNNAMED)
                }
                (Op::ExtractField(field), &mut [whole]) => {
                    LLVMBuildExtractValue(builder, whole, field, UNNAMED)
                }
                (Op::InsertField(field), &mut [whole, value]) => {
                    LLVMBuildInsertValue(builder, whole, value, field, UNNAMED)
                }
                (Op::Alloca { size, .. }, count) => {
                    let count = count.first().copied().unwrap_or_default();
                    LLVMBuildArrayAlloca(builder, self.bytes(size), count, UNNAMED)
                }
                (Op::Load(_), &mut [address]) => LLVMBuildLoad2(builder, ty, address, UNNAMED),
                (Op::Store(_), &mut [address, value]) => LLVMBuildStore(builder, value, address),
                (Op::Fence(ordering), _) => LLVMBuildFence(
                    builder,
                    write_ordering(ordering).expect("all are listed"),
                    0,
                    UNNAMED,
                ),
                (Op::Call(Behaviour::SCOPE_DECLARATION, _), _) => self.build_scope_declaration(ty),
                (Op::Call(..), [arguments @ .., callee]) => self.build_call(ty, *callee, arguments),
                _ => unreachable!("{node} passed the verifier and the plan's check"),
            }
        };
        if unsafe { !LLVMIsAInstruction(value).is_null() } && !inputs.contains(&value) {
            self.write_details(node, value);
        }
        if let Some(access) = op.access() {
            unsafe {
                LLVMSetVolatile(value, self.graph.flags(node).contains(Flags::VOLATILE).into());
                LLVMSetOrdering(value, write_ordering(access.ordering).expect("all are listed"));
            }
        }
        value
    }

    fn bytes(&self, count: u64) -> LLVMTypeRef {
        unsafe {
            let byte = LLVMInt8TypeInContext(self.llvm);
            if count == 1 { byte } else { LLVMArrayType2(byte, count) }
        }
    }

    fn build_binary(&self, op: Binary, left: LLVMValueRef, right: LLVMValueRef) -> LLVMValueRef {
        unsafe {
            if let Some(opcode) = write_binary(op) {
                return LLVMBuildBinOp(self.builder, opcode, left, right, UNNAMED);
            }
            let (name, _) =
                EXTREMES.into_iter().find(|it| it.1 == op).expect("the rest are intrinsics");
            let (id, mut ty) =
                (LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()), LLVMTypeOf(left));
            self.build_call(
                ty,
                LLVMGetIntrinsicDeclaration(self.handles.module, id, &mut ty, 1),
                &mut [left, right],
            )
        }
    }

    /// Its scope is set with its other details.
    fn build_scope_declaration(&self, void: LLVMTypeRef) -> LLVMValueRef {
        let name = "llvm.experimental.noalias.scope.decl";
        unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            let callee = LLVMGetIntrinsicDeclaration(self.handles.module, id, null_mut(), 0);
            let none =
                LLVMMetadataAsValue(self.llvm, LLVMMDNodeInContext2(self.llvm, null_mut(), 0));
            self.build_call(void, callee, &mut [none])
        }
    }

    fn build_call(
        &self,
        result: LLVMTypeRef,
        callee: LLVMValueRef,
        arguments: &mut [LLVMValueRef],
    ) -> LLVMValueRef {
        let count = arguments.len() as u32;
        unsafe {
            let is_direct = !LLVMIsAFunction(callee).is_null();
            let mut types: Vec<_> =
                arguments.iter().map(|&argument| LLVMTypeOf(argument)).collect();
            let signature = if is_direct {
                LLVMGlobalGetValueType(callee)
            } else {
                LLVMFunctionType(result, types.as_mut_ptr(), count, 0)
            };
            let call = LLVMBuildCall2(
                self.builder,
                signature,
                callee,
                arguments.as_mut_ptr(),
                count,
                UNNAMED,
            );
            if is_direct {
                LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
            }
            call
        }
    }

    /// One GEP for each step. The node's flags speak of the sum, so only a single step gets them.
    fn build_gep(&mut self, node: Node, base: LLVMValueRef, offset: i64) -> LLVMValueRef {
        let (graph, builder) = (self.graph, self.builder);
        let mut steps = SmallVec::<[_; 2]>::new();
        let mut is_exact = true;
        for (index, scale) in graph.gep_terms(node) {
            let index = self.value(index);
            steps.push(u64::try_from(scale).ok().filter(|&size| size < 1 << 32).map_or_else(
                || unsafe {
                    is_exact = false;
                    let scale = self.offset(graph.ty(node), scale);
                    let index = LLVMBuildIntCast2(builder, index, LLVMTypeOf(scale), 1, UNNAMED);
                    (1, LLVMBuildMul(builder, index, scale, UNNAMED))
                },
                |size| (size, index),
            ));
        }
        steps.extend((offset != 0).then(|| (1, self.offset(graph.ty(node), offset))));
        let address = steps.iter().fold(base, |address, &(size, mut index)| unsafe {
            LLVMBuildGEP2(builder, self.bytes(size), address, &mut index, 1, UNNAMED)
        });
        if is_exact && steps.len() == 1 && unsafe { !LLVMIsAGetElementPtrInst(address).is_null() } {
            self.write_flags(node, address);
        }
        address
    }

    /// It is in no block yet, and its successors are still to be set.
    pub(super) fn build_terminator(&mut self, node: Node) -> LLVMValueRef {
        let (graph, builder, here) = (self.graph, self.builder, self.cursor.block);
        let input = self.inputs(node).first().copied().unwrap_or_default();

        let terminator = unsafe {
            LLVMClearInsertionPosition(builder);
            self.locate(self.origin(node));
            match graph.op(node) {
                Op::Branch => LLVMBuildCondBr(builder, input, here, here),
                Op::Switch(cases) => {
                    let switch =
                        LLVMBuildSwitch(builder, input, here, graph.cases[cases].len() as u32);
                    for &(value, _) in &graph.cases[cases] {
                        LLVMAddCase(
                            switch,
                            self.constant(graph.ty(graph.input(node, 0)), value),
                            here,
                        );
                    }
                    switch
                }
                Op::Return if input.is_null() => LLVMBuildRetVoid(builder),
                Op::Return => LLVMBuildRet(builder, input),
                Op::Unwind => LLVMBuildResume(builder, input),
                _ => LLVMBuildUnreachable(builder),
            }
        };
        // An arm's weight goes to the first successor that selects it.
        let mut seen = rustc_hash::FxHashSet::default();
        let weights: Option<Vec<_>> = successor_arms(graph, node)
            .map(|arm| graph.weight(arm).map(|weight| weight * u32::from(seen.insert(arm))))
            .collect();
        if let Some(weights) = weights.filter(|weights| weights.len() > 1) {
            unsafe { jt_set_branch_weights(terminator, weights.as_ptr(), weights.len()) };
        }
        terminator
    }

    pub(super) fn build_jump(&mut self) -> LLVMValueRef {
        unsafe {
            LLVMClearInsertionPosition(self.builder);
            self.locate(null_mut());
            LLVMBuildBr(self.builder, self.cursor.block)
        }
    }
}
