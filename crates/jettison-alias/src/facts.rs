//! What is known of a whole module, gathered before any pass runs.

use cranelift_entity::EntitySet;
use jettison_graph::{Constant, Context, Module, Symbol};
use jettison_options::Options;

use crate::tbaa::TypeRules;

pub struct Facts {
    pub(crate) types: TypeRules,
    pub(crate) has_body: EntitySet<Symbol>,
    /// The most objects that a pointer is traced to.
    pub(crate) origin_limit: usize,
}

impl Facts {
    pub fn new(module: &Module, options: &Options) -> Self {
        let mut has_body = EntitySet::new();
        for graph in &module.graphs {
            has_body.insert(graph.symbol);
        }
        Self {
            types: TypeRules::new(&module.context),
            has_body,
            origin_limit: options.origin_limit as usize,
        }
    }

    /// Whether nothing ever writes a global.
    pub fn is_read_only(&self, context: &Context, symbol: Symbol) -> bool {
        context.delta(symbol).is_some_and(|delta| delta.constant)
    }

    /// What a global holds for the whole run, if that is known.
    pub fn contents(&self, context: &Context, symbol: Symbol) -> Option<Constant> {
        let fixed =
            context.symbols[symbol].linkage.is_final() && self.is_read_only(context, symbol);
        context.delta(symbol)?.initializer.filter(|_| fixed)
    }
}
