//! What is known of a whole module, gathered before any pass runs.

use jettison_graph::{Constant, Context, Graph, Module, Node, PointerFacts, Symbol};
use jettison_options::Options;

use crate::points_to::{PointsTo, SoleTarget};
use crate::summaries::Summaries;
use crate::tbaa::TypeRules;

pub struct Facts {
    pub(crate) types: TypeRules,
    pub(crate) points_to: PointsTo,
    pub(crate) summaries: Summaries,
    /// The most objects that a pointer is traced to.
    pub(crate) origin_limit: usize,
}

impl Facts {
    pub fn new(module: &Module, options: &Options) -> Self {
        let mut facts = Self {
            summaries: Summaries::default(),
            types: TypeRules::new(&module.context),
            points_to: PointsTo::new(module, options),
            origin_limit: options.origin_limit as usize,
        };
        if options.summaries {
            facts.summarize(module);
        }
        facts
    }

    /// Whether nothing ever writes a global.
    pub fn is_read_only(&self, context: &Context, symbol: Symbol) -> bool {
        context
            .delta(symbol)
            .is_some_and(|delta| delta.constant || self.points_to.is_never_written(symbol))
    }

    /// The loads of a function whose value can only point into one global variable.
    pub fn sole_targets(&self, function: Symbol) -> &[SoleTarget] {
        self.points_to.sole_targets(function)
    }

    /// What holds, for the whole call, of the pointer that every caller passes for a parameter.
    pub fn passed(&self, function: Symbol, parameter: u32) -> Option<PointerFacts> {
        self.points_to.readable.get(&(function, parameter)).copied()
    }

    /// The functions that a call may run, if all of them are known. The call is one that was read.
    pub fn callees(
        &self,
        graph: &Graph,
        call: Node,
    ) -> Option<impl Iterator<Item = Symbol> + Clone> {
        let callee = *graph.stored_inputs(call).last()?;
        self.points_to.symbols(self.points_to.of_node(graph.symbol, callee))
    }

    /// The constraints of the points-to analysis, under the option `dump-constraints`.
    pub fn constraints(&self) -> &str {
        &self.points_to.dump
    }

    /// What a global holds for the whole run, if that is known.
    pub fn contents(&self, context: &Context, symbol: Symbol) -> Option<Constant> {
        let fixed =
            context.symbols[symbol].linkage.is_final() && self.is_read_only(context, symbol);
        context.delta(symbol)?.initializer.filter(|_| fixed)
    }
}
