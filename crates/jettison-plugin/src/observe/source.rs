//! What debug info says about the nodes of one function.
//!
//! Every `unsafe` block here calls LLVM on what the handles gave, before any write-back.

use std::ffi::CStr;
use std::path::{Component, Path, PathBuf};
use std::ptr;

use jettison_graph::{Context, Graph, Module, Node};
use jettison_llvm::Handles;
use jettison_report::record::{Instruction, Language};
use jettison_report::{Frame, Place, Site};
use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::{LLVMMetadataRef, LLVMValueRef};

use super::shim;

/// A `DILocation` that has a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location(LLVMMetadataRef);

impl Location {
    fn new(raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null() && unsafe { LLVMDILocationGetLine(raw) } > 0).then_some(Self(raw))
    }

    fn of(instruction: LLVMValueRef) -> Option<Self> {
        Self::new(unsafe { LLVMInstructionGetDebugLoc(instruction) })
    }

    /// This place, then each call that it was inlined through.
    fn chain(self) -> impl Iterator<Item = Self> {
        let caller =
            |&raw: &_| Some(unsafe { LLVMDILocationGetInlinedAt(raw) }).filter(|it| !it.is_null());
        std::iter::successors(Some(self.0), caller).filter_map(Self::new)
    }

    pub fn site(self) -> Site {
        let frames = self.chain().map(|location| {
            let frame = unsafe { shim::jettison_shim_frame(location.0) };
            let file =
                tidy(&Path::new(&String::from(frame.directory)).join(String::from(frame.file)));
            let place = Place { file, line: frame.line, column: frame.column };
            Frame { place, function: frame.function.into() }
        });
        Site(frames.collect())
    }

    /// The user's own line, or null.
    fn own(location: Option<Self>) -> LLVMMetadataRef {
        let own = location.and_then(|it| it.chain().nth(it.site().own_depth()));
        own.map_or(ptr::null_mut(), |it| it.0)
    }
}

/// One spelling for a file, however it was included.
fn tidy(path: &Path) -> String {
    let goes_up = path.components().any(|it| it == Component::ParentDir);
    let real = goes_up.then(|| path.canonicalize().ok()).flatten();
    real.unwrap_or_else(|| path.components().collect::<PathBuf>()).to_string_lossy().into()
}

/// One of LLVM's optimization remarks.
pub struct Remark<'a> {
    pub missed: bool,
    pub name: &'a str,
    pub message: &'a str,
    /// Another node that the message speaks of.
    pub related: Option<Node>,
    /// How often a profile saw it run, or 0.
    pub hotness: u64,
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub context: &'a Context,
    pub graph: &'a Graph,
    handles: &'a Handles,
    pub raw: LLVMValueRef,
}

impl<'a> Function<'a> {
    pub fn new(module: &'a Module, handles: &'a Handles, index: usize) -> Self {
        let (context, graph) = (&module.context, &module.graphs[index]);
        Self { context, graph, handles, raw: handles.function(index) }
    }

    pub fn symbol(&self) -> String {
        self.context.symbols[self.graph.symbol].name.to_string()
    }

    pub fn language(&self) -> Language {
        let name = String::from(unsafe { shim::jettison_shim_language(self.raw) });
        match name.trim_start_matches("DW_LANG_").trim_start_matches("DW_LNAME_") {
            "Rust" => Language::Rust,
            name if name.starts_with("C_plus_plus") => Language::Cxx,
            name if name.trim_end_matches(char::is_numeric) == "C" => Language::C,
            _ => Language::Ir,
        }
    }

    pub fn parameter_name(&self, index: usize) -> String {
        let name =
            unsafe { shim::jettison_shim_parameter_name(LLVMGetParam(self.raw, index as u32)) };
        Some(String::from(name))
            .filter(|it| !it.is_empty())
            .unwrap_or(format!("parameter {}", index + 1))
    }

    /// Whether the module was compiled for link-time optimization.
    pub fn has_lto(&self) -> bool {
        let flag = "EnableSplitLTOUnit";
        unsafe {
            !LLVMGetModuleFlag(LLVMGetGlobalParent(self.raw), flag.as_ptr().cast(), flag.len())
                .is_null()
        }
    }

    pub fn instruction(&self, node: Node) -> Option<LLVMValueRef> {
        Some(self.handles.instruction(self.graph.origin(node)?))
    }

    /// Where a loop's statement starts. Clang records that, but rustc does not.
    pub fn loop_start(&self, theta: Node) -> Option<Location> {
        let id = self.handles.loop_id(self.graph.origin(theta)?)?;
        Location::new(unsafe { shim::jettison_shim_loop_start(id) })
    }

    pub fn location(&self, node: Node) -> Option<Location> {
        self.loop_start(node).or_else(|| Location::of(self.instruction(node)?))
    }

    /// The place of a node, or of the next one that has a place: hoisting and merging drop lines.
    pub fn location_near(&self, node: Node) -> Option<Location> {
        let later = std::iter::successors(Some(node), |&it| self.graph.next(it));
        later.take(32).find_map(|it| self.location(it))
    }

    pub fn site(&self, node: Node) -> Site {
        self.location_near(node).map(Location::site).unwrap_or_default()
    }

    pub fn describe(&self, node: Node) -> Instruction {
        let site = self.site(node);
        let text = self.instruction(node).filter(|_| site.0.is_empty()).map(|instruction| unsafe {
            let printed = LLVMPrintValueToString(instruction);
            let text = CStr::from_ptr(printed).to_string_lossy().into_owned();
            LLVMDisposeMessage(printed);
            text.split(", !")
                .next()
                .unwrap_or_default()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        });
        Instruction { site, text }
    }

    pub fn is_assembly(&self, call: Node) -> bool {
        let callee = self.instruction(call).map(|call| unsafe { LLVMGetCalledValue(call) });
        callee.is_some_and(|callee| unsafe { !LLVMIsAInlineAsm(callee).is_null() })
    }

    /// Whether a call's callee is declared in a library's header.
    pub fn calls_library(&self, call: Node) -> bool {
        let declared = self.graph.callee(call).and_then(|it| self.handles.symbol_location(it));
        declared.is_some_and(|it| {
            let file = tidy(&Path::new(&it.directory).join(it.file));
            Place { file, ..Place::default() }.is_in_library()
        })
    }

    pub fn emit(&self, node: Node, remark: &Remark<'_>) {
        let Some(instruction) = self.instruction(node) else { return };
        let at = Location::own(self.location_near(node));
        let related = Location::own(remark.related.and_then(|it| self.location(it)));
        let Remark { missed, name, message, hotness, .. } = *remark;
        unsafe {
            shim::jettison_shim_remark(
                instruction,
                at,
                missed,
                name.into(),
                message.into(),
                related,
                hotness,
            )
        }
    }
}
