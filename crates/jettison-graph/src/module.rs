//! A module: its symbols and tables, and a graph for each function to optimize.

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{
    Align, Behaviour, BehaviourData, Compound, CompoundData, Constant, DataLayout, Graph,
    PointerFacts, Pooled, PooledData, Tbaa, TbaaData, TbaaType, TbaaTypeData, Type,
};

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub context: Context,
    /// A graph for each function with a body, including those that passes must leave alone.
    pub graphs: Vec<Graph>,
}

/// What all graphs of a module share. Passes only read it, so they can run in parallel.
#[derive(Clone, Debug)]
pub struct Context {
    pub source_file: String,
    pub layout: DataLayout,
    pub symbols: PrimaryMap<Symbol, SymbolData>,
    pub compounds: PrimaryMap<Compound, CompoundData>,
    pub constants: PrimaryMap<Pooled, PooledData>,
    pub behaviours: PrimaryMap<Behaviour, BehaviourData>,
    pub tbaa: PrimaryMap<Tbaa, TbaaData>,
    pub tbaa_types: PrimaryMap<TbaaType, TbaaTypeData>,
    /// The tags that an access to `errno` has. Empty if they are not known.
    pub errno_tbaa: Vec<Tbaa>,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            source_file: String::new(),
            layout: DataLayout::default(),
            symbols: PrimaryMap::new(),
            compounds: PrimaryMap::new(),
            constants: PrimaryMap::new(),
            behaviours: [BehaviourData::scope_declaration()].into_iter().collect(),
            tbaa: PrimaryMap::new(),
            tbaa_types: PrimaryMap::new(),
            errno_tbaa: Vec::new(),
        }
    }
}

/// A global variable or function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

#[derive(Clone, Debug)]
pub struct SymbolData {
    pub name: Box<str>,
    pub kind: SymbolKind,
    pub linkage: Linkage,
    /// Outside code may reach it whatever its linkage: it is in `llvm.used`, has a section of its
    /// own, is named by module-level assembly, or is the target of an alias or an ifunc.
    pub exposed: bool,
}

#[derive(Clone, Debug)]
pub enum SymbolKind {
    Variable(Delta),
    Function,
    /// An ifunc, or an alias that the linker may replace: it may be the address of anything. Other
    /// aliases never appear in a graph; their aliasee does.
    Unknown,
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Delta {
    pub ty: Type,
    /// As declared. The object is no smaller, and has just this size if [`Linkage::is_final`].
    pub size: Option<u64>,
    pub align: Align,
    /// `None` if it is only declared, or initialized from outside.
    pub initializer: Option<Constant>,
    pub constant: bool,
    pub thread_local: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Only this module can name it.
    Internal,
    /// Others can name it, and this definition is the one that runs.
    Exported,
    /// An equivalent definition may take its place: a constant initializer holds, a body doesn't.
    Equivalent,
    /// Any other definition may take its place.
    Replaceable,
    Declared,
    /// Declared, and null if nothing defines it.
    MaybeAbsent,
}

impl Linkage {
    pub fn is_defined(self) -> bool {
        !matches!(self, Self::Declared | Self::MaybeAbsent)
    }

    /// Whether the body in this module is the one that runs.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Internal | Self::Exported)
    }

    /// Whether the size and initializer in this module hold.
    pub fn is_final(self) -> bool {
        self.is_exact() || self == Self::Equivalent
    }
}

impl Context {
    /// Adds an exported function, for graphs built by hand.
    pub fn declare_function(&mut self, name: &str) -> Symbol {
        self.declare(name, SymbolKind::Function)
    }

    /// Adds an exported, zero-filled variable, for graphs built by hand.
    pub fn declare_variable(&mut self, name: &str, ty: Type) -> Symbol {
        let size = self.size_of(ty);
        let align = Align::of(size.unwrap_or(1).min(16));
        let initializer = Some(Constant::Bits(0));
        let delta = Delta { ty, size, align, initializer, constant: false, thread_local: false };
        self.declare(name, SymbolKind::Variable(delta))
    }

    fn declare(&mut self, name: &str, kind: SymbolKind) -> Symbol {
        self.symbols.push(SymbolData {
            name: name.into(),
            kind,
            linkage: Linkage::Exported,
            exposed: false,
        })
    }

    /// What holds of an address in a global variable that is sure to exist.
    pub fn promise_of(&self, address: Constant) -> Option<PointerFacts> {
        let Constant::Address { symbol, offset } = address else { return None };
        let delta =
            self.delta(symbol).filter(|_| self.symbols[symbol].linkage != Linkage::MaybeAbsent)?;
        PointerFacts { dereferenceable: delta.size?, align: delta.align }
            .after(offset.try_into().ok()?)
    }

    #[inline]
    pub fn delta(&self, symbol: Symbol) -> Option<&Delta> {
        if let SymbolKind::Variable(delta) = &self.symbols[symbol].kind {
            Some(delta)
        } else {
            None
        }
    }
}
