//! Loop hints, as LLVM spells them in a loop's id.

use jettison_graph::LoopHints;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::shim::*;

const NAMES: [(&str, LoopHints); 5] = [
    ("llvm.loop.mustprogress", LoopHints::MUST_PROGRESS),
    ("llvm.licm.disable", LoopHints::NO_MOTION),
    ("llvm.loop.licm_versioning.disable", LoopHints::NO_VERSIONING),
    ("llvm.loop.disable_nonforced", LoopHints::NO_TRANSFORMS),
    ("llvm.loop.isvectorized", LoopHints::VECTORIZED),
];

/// The operands of a loop id, which may be null, after the one that names itself.
fn properties<'a>(id: LLVMMetadataRef) -> &'a [LLVMMetadataRef] {
    jt_metadata_operands(id).get().get(1..).unwrap_or_default()
}

fn hint_of(property: LLVMMetadataRef) -> LoopHints {
    let [name, values @ ..] = jt_metadata_operands(property).get() else {
        return LoopHints::empty();
    };
    let mut value = 0;
    let is_off =
        values.first().is_some_and(|&it| jt_metadata_integer(it, &mut value) && value == 0);
    let name = jt_metadata_string(*name).get();
    let known = NAMES.iter().find(|known| known.0.as_bytes() == name);
    known.filter(|_| !is_off).map_or(LoopHints::empty(), |known| known.1)
}

pub fn read(id: LLVMMetadataRef) -> LoopHints {
    properties(id).iter().map(|&property| hint_of(property)).collect()
}

/// A new loop id with just these hints, and all that `old` says besides. Null if that is nothing.
pub fn write(context: LLVMContextRef, old: LLVMMetadataRef, hints: LoopHints) -> LLVMMetadataRef {
    let mut all = properties(old).to_vec();
    all.retain(|&property| hints.contains(hint_of(property)));
    let missing = hints - read(old);
    for (name, hint) in NAMES.into_iter().filter(|known| missing.contains(known.1)) {
        all.push(unsafe {
            let name = LLVMMDStringInContext2(context, name.as_ptr().cast(), name.len());
            let one = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), 1, 0));
            let count = if hint == LoopHints::VECTORIZED { 2 } else { 1 };
            LLVMMDNodeInContext2(context, [name, one].as_mut_ptr(), count)
        });
    }
    if all.is_empty() {
        return std::ptr::null_mut();
    }
    unsafe { jt_self_referential_node(context, all.as_ptr(), all.len()) }
}
