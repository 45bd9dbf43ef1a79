//! What ties a graph's ids to the LLVM objects that they were read from.

use std::ffi::c_char;
use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};
use jettison_graph::{Compound, Constant, Label, Origin, Pooled, Region, Symbol, Tbaa, Type};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use rustc_hash::FxHashMap;

use crate::lists::Lists;
use crate::shim::{Scanner, Slice, jt_scanner_free, jt_scanner_new};

/// The LLVM side of a module that was [`read`](crate::read).
///
/// Writing a function back deletes instructions, so ask about its origins before that.
pub struct Handles {
    pub(crate) module: LLVMModuleRef,
    pub(crate) scanner: Scanner,
    /// A theta's origin is a second handle to its header's terminator.
    pub(crate) instructions: PrimaryMap<Origin, LLVMValueRef>,
    pub(crate) loop_ids: FxHashMap<Origin, LLVMMetadataRef>,
    pub(crate) symbols: PrimaryMap<Symbol, LLVMValueRef>,
    pub(crate) compounds: PrimaryMap<Compound, LLVMTypeRef>,
    pub(crate) pooled: PrimaryMap<Pooled, LLVMValueRef>,
    pub(crate) tbaa: PrimaryMap<Tbaa, LLVMMetadataRef>,
    /// What each constant operand was read as.
    pub(crate) constants: FxHashMap<LLVMValueRef, (Type, Constant)>,
    /// By the index of the graph.
    pub(crate) bodies: Vec<Body>,
}

pub(crate) struct Body {
    pub function: LLVMValueRef,
    /// The reachable blocks.
    pub homes: Vec<Home>,
    /// For each home, the home that each of its arms, or its jump, led to.
    pub successors: Lists,
    /// Alias scopes and their domains, by the graph's numbers.
    pub scopes: Vec<LLVMMetadataRef>,
}

/// A block, and where it is in the graph.
#[derive(Clone)]
pub(crate) struct Home {
    pub block: LLVMBasicBlockRef,
    pub start: Start,
    /// The region whose exit is the block's unconditional branch, which has no node.
    pub jump: PackedOption<Region>,
    pub origins: Range<u32>,
    /// How many exits and arms led to it.
    pub edges: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Start {
    Label(Label),
    /// The root, or an arm.
    Region(Region),
}

impl Home {
    pub fn terminator(&self) -> Origin {
        Origin::new(self.origins.end as usize - 1)
    }

    pub fn holds(&self, origin: Origin) -> bool {
        self.origins.contains(&origin.as_u32())
    }
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// The folder that `file` is relative to.
    pub directory: String,
    pub file: String,
    pub line: u32,
    /// 0 if it is not known.
    pub column: u32,
}

impl Handles {
    pub(crate) fn new(module: LLVMModuleRef) -> Self {
        Self {
            module,
            scanner: jt_scanner_new(module),
            instructions: PrimaryMap::new(),
            loop_ids: FxHashMap::default(),
            symbols: PrimaryMap::new(),
            compounds: PrimaryMap::new(),
            pooled: PrimaryMap::new(),
            tbaa: PrimaryMap::new(),
            constants: FxHashMap::default(),
            bodies: Vec::new(),
        }
    }

    /// The function of the graph with this index.
    pub fn function(&self, graph: usize) -> LLVMValueRef {
        self.bodies[graph].function
    }

    /// The instruction that a node wraps. For a theta, the terminator of the loop's header.
    pub fn instruction(&self, origin: Origin) -> LLVMValueRef {
        self.instructions[origin]
    }

    /// The `!llvm.loop` of a theta, if it has one.
    pub fn loop_id(&self, theta: Origin) -> Option<LLVMMetadataRef> {
        self.loop_ids.get(&theta).copied()
    }

    /// Where an instruction is in the source, if debug info gives it a line.
    pub fn location(&self, origin: Origin) -> Option<Location> {
        location_of(self.instruction(origin))
    }

    /// Where a function or variable is declared, if debug info says.
    pub fn symbol_location(&self, symbol: Symbol) -> Option<Location> {
        location_of(self.symbols[symbol])
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        unsafe { jt_scanner_free(self.scanner) }
    }
}

fn location_of(value: LLVMValueRef) -> Option<Location> {
    let text = |get: unsafe extern "C" fn(LLVMValueRef, *mut u32) -> *const c_char| {
        let mut length = 0;
        let data = unsafe { get(value, &mut length) };
        text(data, length as usize)
    };
    let line = unsafe { LLVMGetDebugLocLine(value) };
    let is_instruction = unsafe { !LLVMIsAInstruction(value).is_null() };
    (line != 0).then(|| Location {
        directory: text(LLVMGetDebugLocDirectory),
        file: text(LLVMGetDebugLocFilename),
        line,
        column: if is_instruction { unsafe { LLVMGetDebugLocColumn(value) } } else { 0 },
    })
}

/// A string that LLVM lent us.
pub(crate) fn text(data: *const c_char, length: usize) -> String {
    String::from_utf8_lossy(Slice::new(data.cast(), length).get()).into_owned()
}
