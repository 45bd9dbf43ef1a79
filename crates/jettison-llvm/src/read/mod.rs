//! The reader: from an LLVM module to a context and a graph for each function.

mod attributes;
mod behaviour;
mod body;
mod constants;
mod flow;
mod instruction;
mod loops;
mod nesting;
mod symbols;
mod tags;
mod types;
mod values;

use jettison_graph::{Context, Module, Symbol, Tbaa, TbaaType, Type};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::{
    LLVMByteOrder, LLVMByteOrdering, LLVMGetModuleDataLayout, LLVMTargetDataRef,
};
use rustc_hash::FxHashMap;

use self::attributes::Attributes;
use self::behaviour::{Callee, Site};
use self::body::{BodyReader, Scratch};
use self::nesting::Nesting;
use crate::Handles;
use crate::handles::text;
use crate::shim::AttributeSet;

/// Fills the tables that all functions of a module share, each entry when it is first needed.
struct Tables {
    context: Context,
    handles: Handles,
    layout: LLVMTargetDataRef,
    types: FxHashMap<LLVMTypeRef, Type>,
    symbols: FxHashMap<LLVMValueRef, Symbol>,
    attributes: FxHashMap<AttributeSet, Attributes>,
    callees: FxHashMap<Site, Callee>,
    tbaa: FxHashMap<LLVMMetadataRef, Option<Tbaa>>,
    tbaa_types: FxHashMap<LLVMMetadataRef, TbaaType>,
}

impl Tables {
    fn new(module: LLVMModuleRef) -> Self {
        let mut tables = Self {
            context: Context::default(),
            handles: Handles::new(module),
            layout: unsafe { LLVMGetModuleDataLayout(module) },
            types: FxHashMap::default(),
            symbols: FxHashMap::default(),
            attributes: FxHashMap::default(),
            callees: FxHashMap::default(),
            tbaa: FxHashMap::default(),
            tbaa_types: FxHashMap::default(),
        };
        let mut length = 0;
        let name = unsafe { LLVMGetSourceFileName(module, &mut length) };
        tables.context.source_file = text(name, length);
        let order = unsafe { LLVMByteOrder(tables.layout) };
        tables.context.layout.big_endian = order == LLVMByteOrdering::LLVMBigEndian;
        tables.context.layout.spaces.clear();
        tables.add_address_space(0);
        tables.read_errno_tags();
        tables
    }

    fn read_bodies(
        &mut self,
        functions: impl Iterator<Item = LLVMValueRef>,
    ) -> Vec<jettison_graph::Graph> {
        let (mut nesting, mut scratch) = (Nesting::default(), Scratch::default());
        functions
            .filter(|&function| unsafe { !LLVMGetFirstBasicBlock(function).is_null() })
            .map(|function| BodyReader::read(self, &mut nesting, &mut scratch, function))
            .collect()
    }
}

/// The items of one of LLVM's linked lists.
pub(crate) fn chain<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> + Clone {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), move |&item| present(unsafe { next(item) }))
}

/// Reads a module, with a graph for each function that has a body, in the module's order.
///
/// # Safety
///
/// `module` must pass LLVM's verifier. While the handles are in use it must stay alive, be changed
/// only through them, and have its context used by no other thread.
pub unsafe fn read(module: LLVMModuleRef) -> (Module, Handles) {
    let mut tables = Tables::new(module);
    let functions = chain(unsafe { LLVMGetFirstFunction(module) }, LLVMGetNextFunction);
    tables.read_all_symbols(functions.clone());
    let graphs = tables.read_bodies(functions);
    (Module { context: tables.context, graphs }, tables.handles)
}

/// Reads one function and the symbols that it names, in a time that does not depend on the rest of
/// its module. Since that rest is not seen, every symbol counts as exposed to it.
///
/// # Safety
///
/// As for [`read`], with the function's module.
pub unsafe fn read_function(function: LLVMValueRef) -> (Module, Handles) {
    let mut tables = Tables::new(unsafe { LLVMGetGlobalParent(function) });
    let graphs = tables.read_bodies([function].into_iter());
    tables.close_partial_view();
    (Module { context: tables.context, graphs }, tables.handles)
}
