//! Call summaries: what each function reads, writes, keeps and may do, in its callers' terms.
//!
//! Before: `a = load t.mask; note(t); b = load t.mask`, where `note` only stores to `t.probes`.
//! After: `b` is `a`, since the call's one footprint lies in other bytes behind `t`.
//!
//! Functions are summarized callees first, and a cycle of calls is repeated until it settles. It is
//! sound because only a body that is sure to run is read, every access in it leaves a footprint
//! unless its object was made during the call, and whatever may synchronize or call unknown code
//! leaves one on all that others can reach.

mod footprints;
mod pointers;
mod query;
mod scan;
mod site;
mod solve;
mod summary;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use jettison_graph::{BehaviourData, Context, Graph, Module, Node, Op, Policy, Symbol, Traits};
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

pub use self::footprints::Culprit;
use self::pointers::Parameters;
use self::scan::Scanner;
use self::site::Site;
use self::solve::Solver;
use self::summary::Summary;
use crate::{Facts, Targets};

/// Bodies that don't say what a call does, or that are to be taken as they are.
const UNTRUSTED: Policy =
    Policy::OPT_NONE.union(Policy::NAKED).union(Policy::COROUTINE).union(Policy::COLLECTED);

/// A function, by its index in the module's graphs. After those come the groups of functions that
/// an indirect call chooses from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Callee(u32);
entity_impl!(Callee, "callee");

#[derive(Default)]
pub(crate) struct Summaries {
    /// The functions whose bodies can be trusted.
    functions: SecondaryMap<Symbol, PackedOption<Callee>>,
    /// `None` where some target can't be trusted.
    groups: FxHashMap<Targets, Option<Callee>>,
    /// How many arguments each callee needs.
    parameters: PrimaryMap<Callee, usize>,
    known: SecondaryMap<Callee, Option<Box<Summary>>>,
}

impl Facts {
    /// Summarizes each trusted function that the module calls.
    pub(crate) fn summarize(&mut self, module: &Module) {
        let Module { context, graphs } = module;
        let calls = self.call_graph(module);
        let unknown = BehaviourData::unknown();
        let (mut scanner, mut solver) = (Scanner::new(context, self), Solver::default());
        let mut cycle = Vec::new();
        for members in kosaraju_scc(&calls) {
            cycle.clear();
            for member in members {
                if calls.neighbors_directed(member, Incoming).next().is_none() {
                    continue;
                }
                let callee = Callee::new(member.index());
                let summary = if let Some(graph) = graphs.get(member.index()) {
                    scanner.scan(callee.as_u32(), graph, &mut solver.sites)
                } else {
                    let choices = calls.neighbors(member).map(|it| Callee::new(it.index()));
                    solver.sites.extend(choices.map(|it| Site::choice(callee, it, &unknown)));
                    Summary::new(Parameters::MAX)
                };
                solver.known[callee] = Some(Box::new(summary));
                cycle.push(callee);
            }
            solver.settle(&cycle);
        }
        self.summaries.known = solver.known;
    }

    fn call_graph(&mut self, Module { context, graphs }: &Module) -> DiGraph<(), ()> {
        let mut calls = DiGraph::new();
        for graph in graphs {
            let is_trusted = context.symbols[graph.symbol].linkage.is_exact()
                && !graph.policy.intersects(UNTRUSTED);
            let callee = self.summaries.parameters.push(graph.params.len());
            self.summaries.functions[graph.symbol] = is_trusted.then_some(callee).into();
            calls.add_node(());
        }
        let mut last_caller = SecondaryMap::<_, Option<_>>::new();
        for (graph, caller) in graphs.iter().zip(calls.node_indices()) {
            for call in graph.live_nodes().filter(|&it| matches!(graph.op(it), Op::Call(..))) {
                if graph.callee(call).is_none() {
                    self.add_group(&mut calls, self.called_targets(graph, call));
                }
                if let Some(callee) = self.callee(context, graph, call)
                    && last_caller[callee].replace(caller) != Some(caller)
                {
                    calls.add_edge(caller, NodeIndex::new(callee.index()), ());
                }
            }
        }
        calls
    }

    fn add_group(&mut self, calls: &mut DiGraph<(), ()>, targets: Targets) {
        let Summaries { functions, groups, parameters, .. } = &mut self.summaries;
        groups.entry(targets).or_insert_with(|| {
            let members = self.points_to.symbols(targets)?.map(|it| functions[it].expand());
            let members: Vec<_> = members.collect::<Option<_>>()?;
            let needed = members.iter().map(|&member| parameters[member]).max()?;
            let group = calls.add_node(());
            for member in members {
                calls.add_edge(group, NodeIndex::new(member.index()), ());
            }
            Some(parameters.push(needed))
        });
    }

    fn called_targets(&self, graph: &Graph, call: Node) -> Targets {
        let callee = graph.stored_inputs(call).last().expect("a call has a callee");
        self.points_to.of_node(graph.symbol, *callee)
    }

    /// What a node calls, if the bodies tell all that the call does.
    #[inline]
    fn callee(&self, context: &Context, graph: &Graph, node: Node) -> Option<Callee> {
        let Op::Call(behaviour, _) = graph.op(node) else { return None };
        let callee = match graph.callee(node) {
            Some(symbol) => self.summaries.functions[symbol].expand()?,
            None => (*self.summaries.groups.get(&self.called_targets(graph, node))?)?,
        };
        let behaviour = &context.behaviours[behaviour];
        let fits = behaviour.builtin.is_none()
            && !behaviour.traits.contains(Traits::HIDDEN_EFFECTS)
            && graph.arguments(node).len() >= self.summaries.parameters[callee];
        fits.then_some(callee)
    }

    /// The summary of what a node calls.
    #[inline]
    pub(crate) fn summary(&self, context: &Context, graph: &Graph, node: Node) -> Option<&Summary> {
        self.summaries.known[self.callee(context, graph, node)?].as_deref()
    }
}
