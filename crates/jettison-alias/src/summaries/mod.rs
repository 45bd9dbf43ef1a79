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
mod summary;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap, entity_impl};
use jettison_graph::{Context, Graph, Module, Node, Op, Policy, Symbol, Traits};
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

pub use self::footprints::Culprit;
use self::scan::Scanner;
use self::site::Site;
pub(crate) use self::summary::Summary;
use crate::Facts;

/// In a cycle of calls that has not settled after this many rounds, they all count as unknown.
const MOST_ROUNDS: usize = 32;

/// Bodies that don't say what a call does, or that are to be taken as they are.
const UNTRUSTED: Policy =
    Policy::OPT_NONE.union(Policy::NAKED).union(Policy::COROUTINE).union(Policy::COLLECTED);

/// A function whose body can be trusted, by its index in the module's graphs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Callee(u32);
entity_impl!(Callee, "callee");

#[derive(Default)]
pub(crate) struct Summaries {
    /// Each trusted function, and how many parameters it has.
    callees: SecondaryMap<Symbol, (PackedOption<Callee>, usize)>,
    known: SecondaryMap<Callee, Option<Box<Summary>>>,
}

impl Summaries {
    /// Gives `facts` a summary of each trusted function that the module calls.
    pub fn gather(facts: &mut Facts, module: &Module) {
        let Module { context, graphs } = module;
        for (index, graph) in graphs.iter().enumerate() {
            if context.symbols[graph.symbol].linkage.is_exact()
                && !graph.policy.intersects(UNTRUSTED)
            {
                facts.summaries.callees[graph.symbol] =
                    (Callee::new(index).into(), graph.params.len());
            }
        }
        let calls = facts.summaries.call_graph(module);
        let mut scanner = Scanner::new(context, facts);
        let mut solver = Solver::default();
        for mut cycle in kosaraju_scc(&calls) {
            cycle.retain(|&function| calls.neighbors_directed(function, Incoming).next().is_some());
            for function in cycle.iter().map(|function| function.index()) {
                let summary = scanner.scan(function as u32, &graphs[function], &mut solver.sites);
                solver.known[Callee::new(function)] = Some(Box::new(summary));
            }
            solver.settle(&cycle);
        }
        facts.summaries.known = solver.known;
    }

    fn call_graph(&self, module: &Module) -> DiGraph<(), ()> {
        let mut calls = DiGraph::with_capacity(module.graphs.len(), module.graphs.len());
        let functions: Vec<_> = module.graphs.iter().map(|_| calls.add_node(())).collect();
        let mut last_caller = vec![None; functions.len()];
        for (graph, &caller) in module.graphs.iter().zip(&functions) {
            for callee in
                graph.live_nodes().filter_map(|it| self.callee(&module.context, graph, it))
            {
                if last_caller[callee.index()].replace(caller) != Some(caller) {
                    calls.add_edge(caller, functions[callee.index()], ());
                }
            }
        }
        calls
    }

    #[inline]
    fn callee(&self, context: &Context, graph: &Graph, node: Node) -> Option<Callee> {
        let Op::Call(behaviour, _) = graph.op(node) else { return None };
        let (callee, parameters) = self.callees[graph.callee(node)?];
        let behaviour = &context.behaviours[behaviour];
        callee.expand().filter(|_| {
            behaviour.builtin.is_none()
                && !behaviour.traits.contains(Traits::HIDDEN_EFFECTS)
                && graph.arguments(node).len() >= parameters
        })
    }

    /// The summary of what a node calls.
    #[inline]
    pub fn at(&self, context: &Context, graph: &Graph, node: Node) -> Option<&Summary> {
        self.known[self.callee(context, graph, node)?].as_deref()
    }
}

#[derive(Default)]
struct Solver<'m> {
    known: SecondaryMap<Callee, Option<Box<Summary>>>,
    settled: SecondaryMap<Callee, bool>,
    /// The calls made by the functions of the present cycle.
    sites: Vec<Site<'m>>,
}

impl Solver<'_> {
    fn settle(&mut self, cycle: &[NodeIndex]) {
        let mut recursive = Vec::new();
        let mut sites = std::mem::take(&mut self.sites);
        for mut site in sites.drain(..) {
            if self.settled[site.callee] {
                self.follow(&mut site);
            } else {
                site.make_recursive();
                self.caller(&site).lose(Traits::WILL_RETURN);
                recursive.push(site);
            }
        }
        self.sites = sites;
        // Going back and forth carries news along a long chain in either direction.
        let settles = (0..MOST_ROUNDS).any(|_| {
            recursive.reverse();
            recursive.iter_mut().map(|site| self.follow(site)).filter(|&new| new).count() == 0
        });
        if !settles {
            recursive.iter().for_each(|site| site.give_up(self.caller(site)));
        }
        cycle.iter().for_each(|function| self.settled[Callee::new(function.index())] = true);
    }

    fn caller(&mut self, site: &Site<'_>) -> &mut Summary {
        self.known[Callee(site.culprit.function)].as_mut().expect("the caller was scanned")
    }

    /// Adds a callee to its caller, and returns whether it had changed since the last time.
    fn follow(&mut self, site: &mut Site<'_>) -> bool {
        let callee = self.known[site.callee].take().expect("callees come first");
        let is_new = site.seen.replace(callee.version) != site.seen;
        if is_new && site.callee.0 == site.culprit.function {
            self.known[site.callee] = Some(callee.clone());
            site.add_to(self.caller(site), &callee);
            return true;
        }
        if is_new {
            site.add_to(self.caller(site), &callee);
        }
        self.known[site.callee] = Some(callee);
        is_new
    }
}
