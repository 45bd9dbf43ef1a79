//! The operations that LLVM and the graph share, each listed once for both directions.

use jettison_graph::{Binary, Cast, Compare, Float, Ordering};
use llvm_sys::{LLVMAtomicOrdering, LLVMIntPredicate, LLVMOpcode, LLVMTypeKind};

/// Defines `$read`, from LLVM's enum to ours, and `$write`, the other way.
macro_rules! spelling {
    ($read:ident, $write:ident: $theirs:ident <=> $ours:ident { $($llvm:ident = $graph:ident,)* }) => {
        #[inline]
        #[allow(unreachable_patterns)]
        pub fn $read(value: $theirs) -> Option<$ours> {
            match value {
                $($theirs::$llvm => Some($ours::$graph),)*
                _ => None,
            }
        }

        #[allow(unreachable_patterns)]
        pub fn $write(value: $ours) -> Option<$theirs> {
            match value {
                $($ours::$graph => Some($theirs::$llvm),)*
                _ => None,
            }
        }
    };
}

spelling!(read_binary, write_binary: LLVMOpcode <=> Binary {
    LLVMAdd = Add, LLVMSub = Sub, LLVMMul = Mul,
    LLVMUDiv = UDiv, LLVMSDiv = SDiv, LLVMURem = URem, LLVMSRem = SRem,
    LLVMShl = Shl, LLVMLShr = LShr, LLVMAShr = AShr,
    LLVMAnd = And, LLVMOr = Or, LLVMXor = Xor,
    LLVMFAdd = FAdd, LLVMFSub = FSub, LLVMFMul = FMul, LLVMFDiv = FDiv, LLVMFRem = FRem,
});

spelling!(read_cast, write_cast: LLVMOpcode <=> Cast {
    LLVMTrunc = Trunc, LLVMZExt = ZExt, LLVMSExt = SExt, LLVMBitCast = Bitcast,
    LLVMPtrToInt = PtrToInt, LLVMPtrToAddr = PtrToAddr, LLVMIntToPtr = IntToPtr,
    LLVMAddrSpaceCast = AddressSpace,
    LLVMFPTrunc = FpTrunc, LLVMFPExt = FpExt,
    LLVMFPToUI = FpToUi, LLVMFPToSI = FpToSi, LLVMUIToFP = UiToFp, LLVMSIToFP = SiToFp,
});

spelling!(read_compare, write_compare: LLVMIntPredicate <=> Compare {
    LLVMIntEQ = Eq, LLVMIntNE = Ne,
    LLVMIntULT = Ult, LLVMIntULE = Ule, LLVMIntUGT = Ugt, LLVMIntUGE = Uge,
    LLVMIntSLT = Slt, LLVMIntSLE = Sle, LLVMIntSGT = Sgt, LLVMIntSGE = Sge,
});

spelling!(read_ordering, write_ordering: LLVMAtomicOrdering <=> Ordering {
    LLVMAtomicOrderingNotAtomic = NotAtomic,
    LLVMAtomicOrderingUnordered = Unordered,
    LLVMAtomicOrderingMonotonic = Monotonic,
    LLVMAtomicOrderingAcquire = Acquire,
    LLVMAtomicOrderingRelease = Release,
    LLVMAtomicOrderingAcquireRelease = AcquireRelease,
    LLVMAtomicOrderingSequentiallyConsistent = Sequential,
});

pub fn read_float(kind: LLVMTypeKind) -> Option<Float> {
    Some(match kind {
        LLVMTypeKind::LLVMHalfTypeKind => Float::Half,
        LLVMTypeKind::LLVMBFloatTypeKind => Float::BFloat,
        LLVMTypeKind::LLVMFloatTypeKind => Float::Single,
        LLVMTypeKind::LLVMDoubleTypeKind => Float::Double,
        LLVMTypeKind::LLVMX86_FP80TypeKind => Float::X87,
        LLVMTypeKind::LLVMFP128TypeKind => Float::Quad,
        LLVMTypeKind::LLVMPPC_FP128TypeKind => Float::DoubleDouble,
        _ => return None,
    })
}

/// The intrinsics that are binary operations in the graph.
pub const EXTREMES: [(&str, Binary); 4] = [
    ("llvm.umin", Binary::UMin),
    ("llvm.umax", Binary::UMax),
    ("llvm.smin", Binary::SMin),
    ("llvm.smax", Binary::SMax),
];

/// Where the fast-math flags start in `Flags`.
pub const FAST_MATH_SHIFT: u32 = jettison_graph::Flags::FAST_MATH.bits().trailing_zeros();
