//! Whole-module points-to analysis, after Andersen: inclusion-based, and blind to order and context.
//!
//! Memory is divided into *sites*: each symbol, `alloca` and allocating call. Every pointer gets
//! the set of sites that it may point into, each with an offset if there is just one, so the fields
//! of an object keep their contents apart.
//!
//! The module is only part of a program. A site *escapes* if outside code can name it or come by its
//! address. That code reads, writes and calls all that has escaped, and a pointer that comes from
//! there may point into any of it. Since order plays no part, the sets stay true as nodes move.

mod callers;
mod constraints;
mod gather;
mod globals;
mod naive;
mod solve;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use jettison_graph::{Module, Node, PointerFacts, Symbol};
use jettison_options::Options;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::constraints::Site;
use self::constraints::{Use, Variable};
use self::gather::Gatherer;
use self::solve::Solution;

type Sites = SmallVec<[Site; 4]>;

/// The sites that a pointer may point into. Equal sets are one id. By default nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Targets(u32);

impl Targets {
    pub(crate) const UNKNOWN: Self = Self(0);
    const KNOWN: u32 = 1;
    /// It holds every escaped site besides those that it lists.
    const OPEN: u32 = 2;
    /// It holds some escaped site.
    const SHARED: u32 = 4;
    /// The bits above these number its list.
    const FLAG_BITS: u32 = 3;

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub(crate) fn is_known(self) -> bool {
        self.has(Self::KNOWN)
    }

    /// Whether its list is all that it may point to.
    pub(crate) fn is_closed(self) -> bool {
        self.is_known() && !self.has(Self::OPEN)
    }

    /// Whether only this module's code can reach what it points to.
    pub fn is_private(self) -> bool {
        self.is_known() && !self.has(Self::SHARED)
    }
}

/// A loaded pointer that, if it can be accessed at all, points into one global variable.
#[derive(Clone, Copy, Debug)]
pub struct SoleTarget {
    pub load: Node,
    pub symbol: Symbol,
    pub offset: Option<i32>,
}

#[derive(Default)]
pub(crate) struct PointsTo {
    /// For each function, the variable of each node.
    nodes: SecondaryMap<Symbol, Vec<Variable>>,
    targets: SecondaryMap<Variable, Targets>,
    /// Sorted lists. The first is empty.
    lists: Vec<Sites>,
    symbols: usize,
    never_written: EntitySet<Symbol>,
    sole_targets: SecondaryMap<Symbol, Vec<SoleTarget>>,
    pub readable: FxHashMap<callers::Parameter, PointerFacts>,
    /// The constraints as text, if they were asked for.
    pub dump: String,
}

impl PointsTo {
    pub fn new(module: &Module, options: &Options) -> Self {
        let mut this = Self::default();
        if !options.points_to {
            return this;
        }
        let gathered = Gatherer::run(module);
        let constraints = &gathered.constraints;
        if options.dump_constraints {
            this.dump = constraints.dump(&module.context).expect("a string takes any text");
        }
        let solution = solve::solve(constraints);
        if options.check_points_to
            && let Err(difference) = naive::check(constraints, &solution)
        {
            panic!("the points-to solvers disagree: {difference}");
        }
        this.symbols = module.context.symbols.len();
        this.intern_sets(constraints.variables, &solution);
        this.find_sole_targets(&gathered, &solution);
        for symbol in module.context.symbols.keys() {
            let site = Site::of(symbol);
            if !solution.escaped.contains(site) && !solution.written.contains(site) {
                this.never_written.insert(symbol);
            }
        }
        this.ask_callers(&gathered, &solution);
        this.nodes = gathered.nodes;
        this
    }

    fn intern_sets(&mut self, variables: usize, solution: &Solution) {
        let mut numbers = FxHashMap::<Sites, u32>::default();
        self.lists.push(Sites::new());
        self.targets.resize(variables);
        for (variable, set) in solution.sets.iter().take(variables) {
            let mut sites: Sites = solution.members(variable).map(|member| member.0).collect();
            let mut bits =
                if set.open { Targets::KNOWN | Targets::OPEN | Targets::SHARED } else { 0 };
            // A set that is quite empty stays unknown: nothing is gained in code that cannot run.
            if !sites.is_empty() {
                sites.sort_unstable();
                let shared = sites.iter().any(|&site| solution.escaped.contains(site));
                let number = *numbers.entry(sites).or_insert_with_key(|sites| {
                    self.lists.push(sites.clone());
                    self.lists.len() as u32 - 1
                });
                bits |= number << Targets::FLAG_BITS | Targets::KNOWN;
                bits |= if shared { Targets::SHARED } else { 0 };
            }
            self.targets[variable] = Targets(bits);
        }
    }

    fn find_sole_targets(&mut self, gathered: &Gatherer<'_>, solution: &Solution) {
        // An access that is based on a `noalias` pointer must stay so.
        let mut restricted = EntitySet::new();
        for &variable in &gathered.restricted {
            restricted.extend(solution.members(variable).map(|member| member.0));
        }
        for &(function, load, variable) in
            gathered.loads.iter().filter(|it| !solution.sets[it.2].open)
        {
            let mut members = solution.members(variable);
            if let (Some((site, offset)), None) = (members.next(), members.next())
                && !restricted.contains(site)
                && let Some(symbol) = self.symbol(site)
                && gathered.context.delta(symbol).is_some_and(|delta| !delta.thread_local)
            {
                self.sole_targets[function].push(SoleTarget {
                    load,
                    symbol,
                    offset: offset.known(),
                });
            }
        }
    }

    fn ask_callers(&mut self, gathered: &Gatherer<'_>, solution: &Solution) {
        let mut called_unseen = solution.escaped.clone();
        for &(callee, usage) in &gathered.constraints.uses {
            if let Use::Call(_) = usage {
                called_unseen.extend(solution.members(callee).map(|member| member.0));
            }
        }
        let calls = gathered.calls.iter().copied().filter(|&(graph, call, _)| {
            graph.callee(call).is_some_and(|callee| !called_unseen.contains(Site::of(callee)))
        });
        self.readable = callers::readable_parameters(gathered.context, calls);
    }

    fn symbol(&self, site: Site) -> Option<Symbol> {
        (site.index() < self.symbols).then(|| Symbol::new(site.index()))
    }

    /// The targets of a node of a function as it was read.
    #[inline]
    pub fn of_node(&self, function: Symbol, node: Node) -> Targets {
        self.nodes[function].get(node.index()).map_or_else(Targets::default, |&it| self.targets[it])
    }

    pub fn of_symbol(&self, symbol: Symbol) -> Targets {
        self.targets[Variable::of(symbol)]
    }

    /// The sites that a set names. If it is open, it holds others too.
    pub fn list(&self, targets: Targets) -> &[Site] {
        &self.lists[(targets.0 >> Targets::FLAG_BITS) as usize]
    }

    /// Whether two pointers may point into one site.
    #[inline]
    pub fn meet(&self, a: Targets, b: Targets) -> bool {
        a == b
            || a.0 & b.0 & Targets::KNOWN == 0
            || (a.0 | b.0) & Targets::OPEN != 0 && a.0 & b.0 & Targets::SHARED != 0
            || self.list(a).iter().any(|site| self.list(b).contains(site))
    }

    /// The symbols that a pointer may point into, if it can point to nothing else.
    pub fn symbols(&self, targets: Targets) -> Option<impl Iterator<Item = Symbol> + Clone> {
        let sites = targets.is_closed().then(|| self.list(targets))?;
        self.symbol(*sites.last()?)?;
        Some(sites.iter().map(|site| Symbol::new(site.index())))
    }

    pub fn is_never_written(&self, symbol: Symbol) -> bool {
        self.never_written.contains(symbol)
    }

    /// In the order of their loads.
    pub fn sole_targets(&self, function: Symbol) -> &[SoleTarget] {
        &self.sole_targets[function]
    }
}
