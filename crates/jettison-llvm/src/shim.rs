//! The functions of the C++ shim, which fill the gaps in LLVM's C API.
//!
//! A [`Slice`] that comes from a [`Scanner`] lasts until the same function is called again.

use std::ffi::{c_char, c_void};

use llvm_sys::prelude::{
    LLVMBasicBlockRef as BlockRef, LLVMBuilderRef, LLVMContextRef, LLVMMetadataRef as MetadataRef,
    LLVMModuleRef, LLVMTypeRef as TypeRef, LLVMValueRef as ValueRef,
};
use llvm_sys::{LLVMAtomicOrdering, LLVMOpcode};

#[repr(C)]
pub struct Slice<T> {
    data: *const T,
    length: usize,
}

impl<T> Slice<T> {
    pub fn new(data: *const T, length: usize) -> Self {
        Self { data, length }
    }

    pub fn get<'a>(&self) -> &'a [T] {
        // SAFETY: LLVM or the shim gave us this many items.
        if self.length == 0 {
            &[]
        } else {
            unsafe { std::slice::from_raw_parts(self.data, self.length) }
        }
    }
}

/// A module's data layout and library tables, and buffers that are reused across its functions.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Scanner(*mut c_void);

/// The attributes of a function or call. Equal lists are the same pointer.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AttributeList(*mut c_void);

/// The attributes at one index of a list. Equal sets are the same pointer.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AttributeSet(*mut c_void);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BlockFacts {
    /// Null where no block has this number.
    pub block: BlockRef,
    pub first_successor: u32,
    pub successor_count: u32,
    /// The first instruction that is not a phi.
    pub leader: LLVMOpcode,
    pub terminator: LLVMOpcode,
    pub has_phis: bool,
    pub address_taken: bool,
}

/// A function's control flow, in terms of LLVM's block numbers.
#[repr(C)]
pub struct FunctionFacts {
    pub blocks: Slice<BlockFacts>,
    pub successors: Slice<u32>,
    pub entry: u32,
    pub instruction_count: u32,
}

#[repr(C)]
pub struct InstructionFacts {
    pub value: ValueRef,
    pub ty: TypeRef,
    pub first_operand: u32,
    /// Without successors, and none for a phi.
    pub operand_count: u32,
    pub opcode: LLVMOpcode,
    pub used: bool,
    pub has_flags: bool,
    pub has_metadata: bool,
}

#[repr(C)]
pub struct BlockContents {
    pub instructions: Slice<InstructionFacts>,
    pub operands: Slice<ValueRef>,
}

#[repr(C)]
pub struct AccessFacts {
    pub align: u64,
    pub ordering: LLVMAtomicOrdering,
    pub volatile: bool,
}

/// The metadata on an access or call.
#[repr(C)]
#[derive(Default)]
pub struct Attachments {
    pub tbaa: MetadataRef,
    pub within: MetadataRef,
    pub apart: MetadataRef,
    pub dereferenceable: u64,
    pub align: u64,
    pub no_undef: bool,
    pub invariant: bool,
    pub value_facts: bool,
}

/// An index of a GEP that is not a constant integer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GepTerm {
    pub operand: u32,
    pub scale: i64,
}

#[repr(C)]
pub struct GepSteps {
    pub terms: Slice<GepTerm>,
    pub offset: i64,
    pub index_bits: u32,
    /// False for a GEP on vectors or over scalable types, and then the other fields are empty.
    pub linear: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CallFacts {
    pub attributes: AttributeList,
    /// Null unless the call names a function of its own type.
    pub callee: ValueRef,
    pub argument_count: u32,
    /// With the operands of its bundles.
    pub input_count: u32,
    /// The callee is a library function, and its name may be trusted here.
    pub library: bool,
    pub must_tail: bool,
    pub assembly: bool,
    pub side_effects: bool,
    pub bundles: bool,
    pub bundles_read: bool,
    pub bundles_write: bool,
}

/// The attributes of a set that carry a value. An absent one has the value that promises nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AttributeValues {
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub align: u64,
    /// Of `byval`, `byref` or `sret`.
    pub pointee_size: u64,
    pub size_argument: i32,
    pub count_argument: i32,
    /// The bits of a `Touch` for arguments, inaccessible memory, `errno` and the rest.
    pub memory: [u8; 4],
    pub keeps_to_read: bool,
    pub keeps_to_write: bool,
    pub returns_to_read: bool,
    pub returns_to_write: bool,
    pub allocates: bool,
    pub frees: bool,
    pub zeroed: bool,
    pub uninitialized: bool,
}

#[repr(C)]
pub struct GlobalFacts {
    pub align: u64,
    pub declared: bool,
    pub maybe_absent: bool,
    pub local: bool,
    pub interposable: bool,
    pub exact: bool,
    pub has_section: bool,
    pub has_comdat: bool,
}

// Functions that take only handles are marked safe: see the crate's note on safety.
unsafe extern "C" {
    pub safe fn jt_scanner_new(module: LLVMModuleRef) -> Scanner;
    pub fn jt_scanner_free(scanner: Scanner);
    /// Also selects the library functions that this function may assume.
    pub safe fn jt_scan_function(scanner: Scanner, function: ValueRef) -> FunctionFacts;
    pub safe fn jt_scan_block(scanner: Scanner, block: BlockRef) -> BlockContents;
    /// Stores each incoming value under the number of its block.
    pub fn jt_incoming(phi: ValueRef, by_block_number: *mut ValueRef);
    pub safe fn jt_access(access: ValueRef) -> AccessFacts;
    pub safe fn jt_attachments(instruction: ValueRef, out: &mut Attachments);
    pub safe fn jt_gep_steps(scanner: Scanner, gep: ValueRef) -> GepSteps;
    pub safe fn jt_call(scanner: Scanner, call: ValueRef) -> CallFacts;
    /// Whether the function behind the callee's aliases has the type of the call.
    pub safe fn jt_fits_callee(call: ValueRef) -> bool;
    /// -1 if it frees none.
    pub safe fn jt_freed_argument(scanner: Scanner, call: ValueRef) -> i32;
    /// Without the suffixes of an overload. Empty for any other function.
    pub safe fn jt_intrinsic_name(function: ValueRef) -> Slice<u8>;
    pub safe fn jt_function_attributes(function: ValueRef) -> AttributeList;
    /// A declaration's attributes with those that its name implies. It is left as it was.
    pub safe fn jt_library_attributes(scanner: Scanner, function: ValueRef) -> AttributeList;
    pub safe fn jt_attribute_set(list: AttributeList, index: u32) -> AttributeSet;
    pub safe fn jt_has_attribute(set: AttributeSet, kind: u32) -> bool;
    pub safe fn jt_attribute_values(scanner: Scanner, set: AttributeSet) -> AttributeValues;
    /// Whether an `alloca` is `swifterror` or `inalloca`.
    pub safe fn jt_is_special_slot(alloca: ValueRef) -> bool;
    pub safe fn jt_entry_count(function: ValueRef, out: &mut u64) -> bool;
    /// One for each successor, or none.
    pub safe fn jt_branch_weights(scanner: Scanner, terminator: ValueRef) -> Slice<u32>;
    pub safe fn jt_loop_id(latch: BlockRef) -> MetadataRef;
    pub safe fn jt_global(scanner: Scanner, global: ValueRef) -> GlobalFacts;
    pub safe fn jt_has_fixed_size(ty: TypeRef) -> bool;
    pub safe fn jt_is_token_like(ty: TypeRef) -> bool;
    pub safe fn jt_index_bits(scanner: Scanner, space: u32) -> u32;
    pub safe fn jt_is_integral(scanner: Scanner, space: u32) -> bool;
    /// The bits of an integer or float, lowest word first. Returns how many words are in use.
    pub fn jt_constant_words(constant: ValueRef, out: *mut u64, capacity: u32) -> u32;
    /// From the C API. `llvm-sys` declares the length as a plain number.
    #[link_name = "LLVMGetRawDataValues"]
    pub safe fn raw_data(constant: ValueRef, length: &mut usize) -> *const u8;
    /// Empty for what is not a node.
    pub safe fn jt_metadata_operands(metadata: MetadataRef) -> Slice<MetadataRef>;
    /// Empty for what is not a string.
    pub safe fn jt_metadata_string(metadata: MetadataRef) -> Slice<u8>;
    pub safe fn jt_metadata_integer(metadata: MetadataRef, out: &mut u64) -> bool;

    /// Just after `previous`, or after the block's phis if that is null.
    pub safe fn jt_position(builder: LLVMBuilderRef, block: BlockRef, previous: ValueRef);
    /// Inserts or moves an instruction, and leaves the builder after it.
    pub safe fn jt_place(builder: LLVMBuilderRef, instruction: ValueRef, with_debug_records: bool);
    /// `copy_of` returns null for a value that has no copy.
    pub fn jt_copy_debug_records(
        copy: ValueRef,
        original: ValueRef,
        copy_of: unsafe extern "C" fn(*const c_void, ValueRef) -> ValueRef,
        state: *const c_void,
    );
    pub safe fn jt_drop_location(instruction: ValueRef);
    /// Restates the debug records that use an instruction in terms of its operands.
    pub safe fn jt_salvage(instruction: ValueRef);
    /// What still uses it gets `replacement`, or poison if that is null.
    pub fn jt_delete(instruction: ValueRef, replacement: ValueRef);
    /// Leaves only `unreachable`.
    pub fn jt_empty_block(block: BlockRef);
    pub safe fn jt_has_address_taken(block: BlockRef) -> bool;
    pub safe fn jt_speculate(instruction: ValueRef);
    pub safe fn jt_drop_no_undef(instruction: ValueRef);
    pub safe fn jt_drop_value_facts(instruction: ValueRef);
    pub safe fn jt_set_invariant(load: ValueRef, invariant: bool);
    /// Drops what a memory intrinsic says about the bytes that an argument points to.
    pub safe fn jt_drop_range_promises(call: ValueRef, argument: u32);
    pub safe fn jt_set_tags(
        access: ValueRef,
        tbaa: MetadataRef,
        within: MetadataRef,
        apart: MetadataRef,
    );
    /// Unlike the C API's setter, this also clears flags.
    pub safe fn jt_set_fast_math(instruction: ValueRef, bits: u32);
    pub safe fn jt_set_gep_flags(gep: ValueRef, inbounds: bool, nusw: bool, nuw: bool);
    pub fn jt_set_branch_weights(terminator: ValueRef, weights: *const u32, count: usize);
    pub safe fn jt_set_loop_id(terminator: ValueRef, id: MetadataRef);
    /// A distinct node whose first operand is itself: a loop id, an alias scope or a domain.
    pub fn jt_self_referential_node(
        context: LLVMContextRef,
        rest: *const MetadataRef,
        count: usize,
    ) -> MetadataRef;
    /// The first bytes of a constant as another type. Null if they cannot be told.
    pub safe fn jt_reinterpret(module: LLVMModuleRef, constant: ValueRef, ty: TypeRef) -> ValueRef;
    pub safe fn jt_new_phi(block: BlockRef, ty: TypeRef, capacity: u32) -> ValueRef;
    /// Gives each phi one entry for each edge into `block`. `values` has a row for each source and a
    /// column for each phi. An edge from elsewhere is unreachable: it keeps its value or gets poison.
    pub fn jt_set_incoming(
        block: BlockRef,
        phis: *const ValueRef,
        phi_count: usize,
        sources: *const BlockRef,
        source_count: usize,
        values: *const ValueRef,
    );
    /// Replaces a landing pad with a copy at the end of each unwind edge into its own block or one
    /// of `landings`, and with the phis that merge those copies.
    pub fn jt_spread_landing_pad(pad: ValueRef, landings: *const BlockRef, count: usize);
    /// The verifier's complaint, for `LLVMDisposeMessage`, or null.
    pub safe fn jt_verify(function: ValueRef) -> *mut c_char;
}
