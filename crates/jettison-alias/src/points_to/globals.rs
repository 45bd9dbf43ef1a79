//! The constraints of symbols: who can name them, and what they hold at first.

use jettison_graph::{Constant, Linkage, PooledData, Shape, Symbol, SymbolKind, Type};
use rustc_hash::FxHashSet;

use super::constraints::{Bytes, Offset, SiteData, Use, Variable};
use super::gather::{Gatherer, Value};

/// The initializer of a larger variable is not told apart by field.
const LARGEST_BY_FIELD: u64 = 4096;

impl<'m> Gatherer<'m> {
    pub fn declare_symbols(&mut self) {
        self.constraints.variables = self.context.symbols.len() + 2;
        for (symbol, data) in &self.context.symbols {
            let fixed = self.context.delta(symbol).is_some_and(|delta| {
                delta.constant && delta.initializer.is_some() && data.linkage.is_final()
            });
            let site = self.constraints.sites.push(SiteData { symbol, node: None, fixed });
            self.constraints.addresses.push((Variable::of(symbol), site));
            if data.exposed || data.linkage != Linkage::Internal {
                self.escape(Variable::of(symbol).into());
            }
        }
        for symbol in self.context.symbols.keys() {
            self.initialize(symbol);
        }
    }

    fn initialize(&mut self, symbol: Symbol) {
        let Some(delta) = self.context.delta(symbol) else { return };
        let set = |this: &mut Self, constant, bytes| {
            let value = this.constant(constant);
            let value = this.variable_for(value);
            if value != Variable::NOTHING {
                this.constraints.uses.push((Variable::of(symbol), Use::Initialize(value, bytes)));
            }
        };
        let Some(initializer) = delta.initializer else {
            return self.escape(Variable::of(symbol).into());
        };
        if delta.size.is_none_or(|size| size > LARGEST_BY_FIELD) {
            return self.for_each_leaf(initializer, &mut |this, leaf| set(this, leaf, Bytes::ALL));
        }
        let mut pending = vec![(initializer, delta.ty, 0)];
        while let Some((constant, ty, start)) = pending.pop() {
            match (self.parts(constant), self.context.shape(ty)) {
                (Some(parts), Some(Shape::Struct(fields))) => pending.extend(
                    parts.iter().zip(fields).map(|(&part, field)| (part, field.1, start + field.0)),
                ),
                (Some(parts), Some(&Shape::Array { element, stride, .. })) => pending.extend(
                    parts.iter().zip(0..).map(|(&part, at)| (part, element, start + at * stride)),
                ),
                _ => set(self, constant, self.bytes(Offset::new(start), ty)),
            }
        }
    }

    fn parts(&self, constant: Constant) -> Option<&'m [Constant]> {
        let Constant::Pooled(pooled) = constant else { return None };
        let PooledData::Parts(parts) = &self.context.constants[pooled] else { return None };
        Some(parts)
    }

    /// Visits what a constant is made of. A part that it holds many times is entered once.
    fn for_each_leaf(&mut self, whole: Constant, visit: &mut dyn FnMut(&mut Self, Constant)) {
        let (mut pending, mut seen) = (vec![whole], FxHashSet::default());
        while let Some(constant) = pending.pop() {
            match self.parts(constant) {
                Some(parts) => pending.extend(parts.iter().filter(|&&part| seen.insert(part))),
                None => visit(self, constant),
            }
        }
    }

    /// A constant, read as a pointer. Addresses inside any other kind of constant escape.
    pub fn constant(&mut self, constant: Constant) -> Value {
        match constant {
            Constant::Undef | Constant::Poison => return Variable::NOTHING.into(),
            Constant::Bits(0) => return self.null.into(),
            Constant::Bits(_) => {}
            Constant::Address { symbol, offset } => {
                if !matches!(self.context.symbols[symbol].kind, SymbolKind::Unknown) {
                    return self.moved(Variable::of(symbol).into(), Offset::new(offset));
                }
            }
            Constant::Pooled(pooled) => match &self.context.constants[pooled] {
                PooledData::Bytes(_) => {}
                PooledData::Opaque(symbols) => {
                    symbols.iter().for_each(|&symbol| self.escape(Variable::of(symbol).into()));
                }
                PooledData::Parts(_) => self.for_each_leaf(constant, &mut |this, leaf| {
                    let value = this.constant(leaf);
                    this.escape(value);
                }),
            },
        }
        Variable::OUTSIDE.into()
    }

    pub fn bytes(&self, offset: Offset, ty: Type) -> Bytes {
        Bytes::new(offset, self.context.size_of(ty))
    }

    /// Where null is an address, it may be in any memory that was never given a pointer.
    pub fn admit_null(&mut self) {
        let holders = self.constraints.addresses.iter().map(|address| address.0);
        let fill = Use::Initialize(Variable::OUTSIDE, Bytes::ALL);
        self.constraints.uses.extend(holders.map(|holder| (holder, fill)));
    }
}
