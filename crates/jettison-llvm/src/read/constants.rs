//! Constants, and the other operands that are neither instructions nor arguments.

use jettison_graph::{Constant, Float, PooledData, Shape, Symbol, Type};
use llvm_sys::LLVMOpcode;
use llvm_sys::LLVMValueKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use rustc_hash::FxHashSet;

use super::Tables;
use crate::shim::*;

fn operands(user: LLVMValueRef) -> impl Iterator<Item = LLVMValueRef> {
    (0..unsafe { LLVMGetNumOperands(user) } as u32)
        .map(move |index| unsafe { LLVMGetOperand(user, index) })
}

impl Tables {
    pub(super) fn constant(&mut self, value: LLVMValueRef) -> (Type, Constant) {
        if let Some(&known) = self.handles.constants.get(&value) {
            return known;
        }
        let ty = self.type_of(value);
        let constant = self.small_constant(value, ty).unwrap_or_else(|| {
            let data = self.known_parts(value, ty);
            let data = data.unwrap_or_else(|| PooledData::Opaque(self.symbols_in(value)));
            self.handles.pooled.push(value);
            Constant::Pooled(self.context.constants.push(data))
        });
        self.handles.constants.insert(value, (ty, constant));
        (ty, constant)
    }

    fn small_constant(&mut self, value: LLVMValueRef, ty: Type) -> Option<Constant> {
        match unsafe { LLVMGetValueKind(value) } {
            LLVMUndefValueValueKind => Some(Constant::Undef),
            LLVMPoisonValueKind => Some(Constant::Poison),
            _ if unsafe { LLVMIsNull(value) } != 0 => Some(Constant::Bits(0)),
            LLVMConstantIntValueKind | LLVMConstantFPValueKind if is_number(ty) => {
                let mut bits = 0;
                (unsafe { jt_constant_words(value, &mut bits, 1) } <= 1)
                    .then_some(Constant::Bits(bits))
            }
            _ if ty.is_pointer() => self.address(value),
            _ => None,
        }
    }

    /// Looks through constant GEPs, and aliases that are sure to stand for their aliasee.
    fn address(&mut self, mut value: LLVMValueRef) -> Option<Constant> {
        let mut offset = 0_i32;
        loop {
            match unsafe { LLVMGetValueKind(value) } {
                LLVMConstantExprValueKind
                    if unsafe { LLVMGetConstOpcode(value) } == LLVMOpcode::LLVMGetElementPtr =>
                {
                    let steps = jt_gep_steps(self.handles.scanner, value);
                    if !steps.linear || !steps.terms.get().is_empty() {
                        return None;
                    }
                    offset = offset.checked_add(steps.offset.try_into().ok()?)?;
                }
                LLVMGlobalAliasValueKind if self.is_transparent(value) => {}
                _ if unsafe { LLVMIsAGlobalValue(value) }.is_null() => return None,
                _ => return Some(Constant::Address { symbol: self.symbol(value), offset }),
            }
            value = unsafe { LLVMGetOperand(value, 0) };
        }
    }

    /// Whether an alias and its aliasee are one object in every link, and either may be named.
    fn is_transparent(&self, alias: LLVMValueRef) -> bool {
        let mut target = unsafe { LLVMAliasGetAliasee(alias) };
        while unsafe { !LLVMIsAConstantExpr(target).is_null() } {
            target = unsafe { LLVMGetOperand(target, 0) };
        }
        let is_stable = |global| {
            let facts = jt_global(self.handles.scanner, global);
            !(facts.interposable || facts.local && facts.has_comdat)
        };
        unsafe { !LLVMIsAGlobalValue(target).is_null() && is_stable(alias) && is_stable(target) }
    }

    fn known_parts(&mut self, value: LLVMValueRef, ty: Type) -> Option<PooledData> {
        let big_endian = self.context.layout.big_endian;
        match unsafe { LLVMGetValueKind(value) } {
            LLVMConstantIntValueKind | LLVMConstantFPValueKind if is_number(ty) => {
                let bits = self.context.scalar_bits(ty).filter(|bits| bits % 8 == 0)?;
                let mut words = vec![0; bits.div_ceil(64) as usize];
                unsafe { jt_constant_words(value, words.as_mut_ptr(), words.len() as u32) };
                let mut bytes: Box<[u8]> =
                    words.into_iter().flat_map(u64::to_le_bytes).take(bits as usize / 8).collect();
                if big_endian {
                    bytes.reverse();
                }
                Some(PooledData::Bytes(bytes))
            }
            LLVMConstantDataArrayValueKind | LLVMConstantDataVectorValueKind => {
                let (&Shape::Array { element, .. } | &Shape::Vector { lane: element, .. }) =
                    self.context.shape(ty)?
                else {
                    return None;
                };
                let mut length = 0;
                let data = raw_data(value, &mut length);
                let mut bytes: Box<[u8]> = Slice::new(data, length).get().into();
                if big_endian != cfg!(target_endian = "big") {
                    bytes
                        .chunks_mut(self.context.size_of(element)? as usize)
                        .for_each(<[u8]>::reverse);
                }
                (self.context.size_of(ty) == Some(length as u64))
                    .then_some(PooledData::Bytes(bytes))
            }
            LLVMConstantArrayValueKind
            | LLVMConstantStructValueKind
            | LLVMConstantVectorValueKind => {
                self.context.size_of(ty)?;
                Some(PooledData::Parts(operands(value).map(|part| self.constant(part).1).collect()))
            }
            _ => None,
        }
    }

    /// The symbols that a constant mentions.
    pub(super) fn symbols_in(&mut self, constant: LLVMValueRef) -> Vec<Symbol> {
        let (mut symbols, mut pending, mut seen) =
            (Vec::new(), vec![constant], FxHashSet::default());
        while let Some(value) = pending.pop() {
            if unsafe { LLVMIsAConstant(value) }.is_null() || !seen.insert(value) {
                continue;
            }
            if unsafe { LLVMIsAGlobalValue(value) }.is_null() {
                pending.extend(operands(value));
            } else {
                symbols.push(self.symbol(value));
            }
        }
        symbols
    }
}

/// Whether its value is one string of bits. A double-double is two numbers, in an order of its own.
fn is_number(ty: Type) -> bool {
    matches!(ty, Type::Int(_) | Type::Float(_)) && ty != Type::Float(Float::DoubleDouble)
}
