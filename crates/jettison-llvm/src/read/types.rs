//! Types, with their layout.

use jettison_graph::{AddressSpace, CompoundData, Shape, Type};
use llvm_sys::LLVMTypeKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::*;

use super::Tables;
use crate::shim::*;
use crate::spelling::read_float;

impl Tables {
    #[inline]
    pub(super) fn ty(&mut self, ty: LLVMTypeRef) -> Type {
        if let Some(&known) = self.types.get(&ty) { known } else { self.add_type(ty) }
    }

    pub(super) fn type_of(&mut self, value: LLVMValueRef) -> Type {
        self.ty(unsafe { LLVMTypeOf(value) })
    }

    /// The distance between two elements of this type, if that is a constant.
    pub(super) fn stride(&self, ty: LLVMTypeRef) -> Option<u64> {
        jt_has_fixed_size(ty).then(|| unsafe { LLVMABISizeOfType(self.layout, ty) })
    }

    pub(super) fn add_address_space(&mut self, number: u32) {
        let space = AddressSpace {
            pointer_bits: unsafe { LLVMPointerSizeForAS(self.layout, number) } * 8,
            index_bits: jt_index_bits(self.handles.scanner, number),
            integral: jt_is_integral(self.handles.scanner, number),
        };
        self.context.layout.spaces.push((number, space));
    }

    #[cold]
    fn add_type(&mut self, ty: LLVMTypeRef) -> Type {
        let new = match unsafe { LLVMGetTypeKind(ty) } {
            LLVMVoidTypeKind => Type::Void,
            LLVMIntegerTypeKind => Type::Int(unsafe { LLVMGetIntTypeWidth(ty) }),
            LLVMPointerTypeKind => {
                let space = unsafe { LLVMGetPointerAddressSpace(ty) };
                if space != 0 {
                    self.add_address_space(space);
                }
                Type::Ptr(space)
            }
            LLVMLabelTypeKind | LLVMMetadataTypeKind => Type::Token,
            _ if jt_is_token_like(ty) => Type::Token,
            kind => read_float(kind).map_or_else(|| self.add_compound(ty), Type::Float),
        };
        self.types.insert(ty, new);
        new
    }

    fn add_compound(&mut self, ty: LLVMTypeRef) -> Type {
        let size = jt_has_fixed_size(ty).then(|| unsafe { LLVMStoreSizeOfType(self.layout, ty) });
        let shape = if size.is_some() { self.shape(ty) } else { Shape::Opaque };
        self.handles.compounds.push(ty);
        Type::Compound(self.context.compounds.push(CompoundData { shape, size }))
    }

    fn shape(&mut self, ty: LLVMTypeRef) -> Shape {
        unsafe {
            match LLVMGetTypeKind(ty) {
                LLVMVectorTypeKind => Shape::Vector {
                    lane: self.ty(LLVMGetElementType(ty)),
                    lanes: LLVMGetVectorSize(ty),
                },
                LLVMArrayTypeKind => Shape::Array {
                    element: self.ty(LLVMGetElementType(ty)),
                    stride: LLVMABISizeOfType(self.layout, LLVMGetElementType(ty)),
                    length: LLVMGetArrayLength2(ty),
                },
                LLVMStructTypeKind => {
                    let field = |index| {
                        let offset = LLVMOffsetOfElement(self.layout, ty, index);
                        (offset, self.ty(LLVMStructGetTypeAtIndex(ty, index)))
                    };
                    Shape::Struct((0..LLVMCountStructElementTypes(ty)).map(field).collect())
                }
                _ => Shape::Opaque,
            }
        }
    }
}
