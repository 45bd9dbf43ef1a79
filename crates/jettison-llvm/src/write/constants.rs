//! From the graph's types and constants back to LLVM's.

use jettison_graph::{Constant, Float, Symbol, Type};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMGEPFlagInBounds, LLVMGEPFlagNUW};

use super::Writer;
use crate::shim::jt_reinterpret;

impl Writer<'_> {
    pub(super) fn ty(&self, ty: Type) -> LLVMTypeRef {
        let llvm = self.llvm;
        unsafe {
            match ty {
                Type::Void => LLVMVoidTypeInContext(llvm),
                Type::Int(bits) => LLVMIntTypeInContext(llvm, bits),
                Type::Float(Float::Half) => LLVMHalfTypeInContext(llvm),
                Type::Float(Float::BFloat) => LLVMBFloatTypeInContext(llvm),
                Type::Float(Float::Single) => LLVMFloatTypeInContext(llvm),
                Type::Float(Float::Double) => LLVMDoubleTypeInContext(llvm),
                Type::Float(Float::X87) => LLVMX86FP80TypeInContext(llvm),
                Type::Float(Float::Quad) => LLVMFP128TypeInContext(llvm),
                Type::Float(Float::DoubleDouble) => LLVMPPCFP128TypeInContext(llvm),
                Type::Ptr(space) => LLVMPointerTypeInContext(llvm, space),
                Type::Compound(compound) => self.handles.compounds[compound],
                Type::Token => LLVMTokenTypeInContext(llvm),
            }
        }
    }

    /// An integer as wide as the offsets of a pointer type.
    pub(super) fn offset(&self, pointer: Type, bytes: i64) -> LLVMValueRef {
        let space = if let Type::Ptr(space) = pointer { space } else { 0 };
        let bits = self.context.layout.space(space).index_bits;
        let bytes = jettison_graph::sign_extend(bytes as u64, bits);
        unsafe { LLVMConstInt(self.ty(Type::Int(bits)), bytes as u64, 1) }
    }

    pub(super) fn constant(&self, ty: Type, constant: Constant) -> LLVMValueRef {
        let wanted = self.ty(ty);
        unsafe {
            let value = match constant {
                Constant::Bits(0) => return LLVMConstNull(wanted),
                Constant::Undef => return LLVMGetUndef(wanted),
                Constant::Poison => return LLVMGetPoison(wanted),
                Constant::Bits(bits) => {
                    let width = self
                        .context
                        .scalar_bits(ty)
                        .or(self.context.size_of(ty).map(|size| 8 * size as u32));
                    let number =
                        LLVMConstInt(self.ty(Type::Int(width.expect("bits have a size"))), bits, 0);
                    if ty.is_pointer() {
                        return LLVMConstIntToPtr(number, wanted);
                    }
                    number
                }
                Constant::Address { symbol, offset } => self.address(symbol, offset),
                Constant::Pooled(pooled) => self.handles.pooled[pooled],
            };
            if LLVMTypeOf(value) == wanted {
                return value;
            }
            let value = jt_reinterpret(self.handles.module, value, wanted);
            assert!(!value.is_null(), "{constant:?} is no constant of type {ty}");
            value
        }
    }

    /// In the form that LLVM's own passes give it.
    fn address(&self, symbol: Symbol, offset: i32) -> LLVMValueRef {
        let global = self.handles.symbols[symbol];
        if offset == 0 {
            return global;
        }
        let is_present =
            self.context.symbols[symbol].linkage != jettison_graph::Linkage::MaybeAbsent;
        let size = self.context.delta(symbol).and_then(|delta| delta.size).filter(|_| is_present);
        let is_inside =
            size.zip(u64::try_from(offset).ok()).is_some_and(|(size, offset)| offset <= size);
        let flags = if is_inside { LLVMGEPFlagInBounds | LLVMGEPFlagNUW } else { 0 };
        unsafe {
            let pointer = Type::Ptr(LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
            let mut offset = self.offset(pointer, offset.into());
            LLVMConstGEPWithNoWrapFlags(self.ty(Type::I8), global, &mut offset, 1, flags)
        }
    }
}
