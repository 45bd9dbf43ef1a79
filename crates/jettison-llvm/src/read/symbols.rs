//! Global variables and functions, and who else may reach them.

use jettison_graph::{Align, Delta, Linkage, Symbol, SymbolData, SymbolKind};
use llvm_sys::LLVMValueKind::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Tables, chain};
use crate::handles::text;
use crate::shim::*;

fn linkage(facts: &GlobalFacts) -> Linkage {
    match facts {
        GlobalFacts { maybe_absent: true, .. } => Linkage::MaybeAbsent,
        GlobalFacts { declared: true, .. } => Linkage::Declared,
        GlobalFacts { local: true, .. } => Linkage::Internal,
        GlobalFacts { interposable: true, .. } => Linkage::Replaceable,
        GlobalFacts { exact: false, .. } => Linkage::Equivalent,
        _ => Linkage::Exported,
    }
}

impl Tables {
    /// A variable's initializer is read later, since it may name further symbols without end.
    pub(super) fn symbol(&mut self, global: LLVMValueRef) -> Symbol {
        if let Some(&known) = self.symbols.get(&global) {
            return known;
        }
        let facts = jt_global(self.handles.scanner, global);
        let mut exposed = facts.has_section;
        let kind = match unsafe { LLVMGetValueKind(global) } {
            LLVMFunctionValueKind => SymbolKind::Function,
            LLVMGlobalVariableValueKind => unsafe {
                let ty = LLVMGlobalGetValueType(global);
                exposed |= LLVMIsExternallyInitialized(global) != 0;
                SymbolKind::Variable(Delta {
                    ty: self.ty(ty),
                    size: self.stride(ty),
                    align: Align::of(facts.align),
                    initializer: None,
                    constant: LLVMIsGlobalConstant(global) != 0,
                    thread_local: LLVMIsThreadLocal(global) != 0,
                })
            },
            _ => SymbolKind::Unknown,
        };
        let mut length = 0;
        let name = unsafe { LLVMGetValueName2(global, &mut length) };
        let data =
            SymbolData { name: text(name, length).into(), kind, linkage: linkage(&facts), exposed };
        self.context.symbols.push(data);
        let symbol = self.handles.symbols.push(global);
        self.symbols.insert(global, symbol);
        symbol
    }

    pub(super) fn read_all_symbols(&mut self, functions: impl Iterator<Item = LLVMValueRef>) {
        let module = self.handles.module;
        let variables = chain(unsafe { LLVMGetFirstGlobal(module) }, LLVMGetNextGlobal);
        for global in variables.chain(functions) {
            self.symbol(global);
        }
        for symbol in self.handles.symbols.keys() {
            self.read_initializer(symbol);
            let (global, data) = (self.handles.symbols[symbol], &self.context.symbols[symbol]);
            // A function's operands are its personality, prefix and prologue.
            if matches!(data.kind, SymbolKind::Function) || data.name.starts_with("llvm.") {
                self.expose_operands(global);
            }
        }
        let aliases = chain(unsafe { LLVMGetFirstGlobalAlias(module) }, LLVMGetNextGlobalAlias);
        let ifuncs = chain(unsafe { LLVMGetFirstGlobalIFunc(module) }, LLVMGetNextGlobalIFunc);
        aliases.chain(ifuncs).for_each(|global| self.expose_operands(global));

        let mut length = 0;
        let assembly = unsafe { LLVMGetModuleInlineAsm(module, &mut length) };
        if length > 0 {
            let assembly = text(assembly, length);
            for data in
                self.context.symbols.values_mut().filter(|it| it.linkage == Linkage::Internal)
            {
                // A leading \x01 only tells LLVM to add no prefix to the name.
                data.exposed |= assembly.contains(data.name.trim_start_matches('\x01'));
            }
        }
    }

    /// Finishes the symbols of a module of which only some functions were read.
    pub(super) fn close_partial_view(&mut self) {
        for symbol in self.handles.symbols.keys() {
            if self.context.delta(symbol).is_some_and(|delta| delta.constant) {
                self.read_initializer(symbol);
            }
        }
        self.context.symbols.values_mut().for_each(|data| data.exposed = true);
    }

    fn read_initializer(&mut self, symbol: Symbol) {
        let global = self.handles.symbols[symbol];
        if self.context.delta(symbol).is_none()
            || unsafe { LLVMIsExternallyInitialized(global) } != 0
        {
            return;
        }
        let value = unsafe { LLVMGetInitializer(global) };
        let initializer = (!value.is_null()).then(|| self.constant(value).1);
        if let SymbolKind::Variable(delta) = &mut self.context.symbols[symbol].kind {
            delta.initializer = initializer;
        }
    }

    fn expose_operands(&mut self, global: LLVMValueRef) {
        for index in 0..unsafe { LLVMGetNumOperands(global) } as u32 {
            for symbol in self.symbols_in(unsafe { LLVMGetOperand(global, index) }) {
                self.context.symbols[symbol].exposed = true;
            }
        }
    }
}
