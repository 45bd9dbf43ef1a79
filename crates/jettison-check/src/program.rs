//! A whole program, and the modules that the optimizer sees of it.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::{EntityRef, SecondaryMap};
use jettison_graph::{Constant, Graph, Linkage, Module, Op, Origin, Symbol, SymbolKind, Type};

use crate::interpret::{Interpreter, Outcome, Role};

/// The number of a separately compiled module.
pub type Unit = u8;

/// The unit that is never optimized: the entry points, the other thread and some libraries.
pub const OUTSIDE: Unit = 0;

#[derive(Clone, Debug)]
pub struct Program {
    pub seed: u64,
    /// All units, linked. A symbol that is `exposed` here is internal in its own unit.
    pub module: Module,
    pub homes: SecondaryMap<Symbol, Unit>,
    /// Functions without parameters. Each is one run, on fresh memory.
    pub entries: Vec<Symbol>,
    pub decoys: Vec<Decoy>,
}

/// A definition in one unit that the linker replaces with that of another.
#[derive(Clone, Debug)]
pub struct Decoy {
    pub unit: Unit,
    pub symbol: Symbol,
    pub linkage: Linkage,
    /// A variable has none, and is all zero.
    pub body: Option<Graph>,
}

impl Program {
    /// A program whose entry points are outside, and all else in one unit.
    pub fn new(module: Module, entries: Vec<Symbol>) -> Self {
        let mut homes = SecondaryMap::with_default(1);
        entries.iter().for_each(|&entry| homes[entry] = OUTSIDE);
        let mut program = Self { seed: 0, module, homes, entries, decoys: Vec::new() };
        program.wrap();
        program
    }

    /// Makes each node look as if it had been read from LLVM, so that edits can be told.
    pub(crate) fn wrap(&mut self) {
        let decoys = self.decoys.iter_mut().filter_map(|decoy| decoy.body.as_mut());
        for graph in self.module.graphs.iter_mut().chain(decoys) {
            for node in graph.live_nodes().collect::<Vec<_>>() {
                if !graph.floats(node) && !matches!(graph.op(node), Op::Scope | Op::Theta(_)) {
                    graph.wrap(node, Origin::new(node.index()), graph.flags(node));
                }
            }
        }
    }

    pub fn graph_mut(&mut self, function: Symbol) -> &mut Graph {
        let graph = self.module.graphs.iter_mut().find(|graph| graph.symbol == function);
        graph.expect("the function has a body")
    }

    pub(crate) fn drop_entry(&mut self, entry: Symbol) {
        self.entries.retain(|&other| other != entry);
        self.module.graphs.retain(|graph| graph.symbol != entry);
    }

    /// The units that the optimizer gets.
    pub fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        1..=self.module.graphs.iter().map(|graph| self.homes[graph.symbol]).max().unwrap_or(0)
    }

    /// One unit as a module. All units number their symbols and tables alike.
    pub fn unit(&self, unit: Unit) -> Module {
        let mut context = self.module.context.clone();
        let own = self.module.graphs.iter().filter(|graph| self.homes[graph.symbol] == unit);
        let mut graphs: Vec<_> = own.cloned().collect();
        for (symbol, data) in &mut context.symbols {
            if self.homes[symbol] == unit {
                data.linkage = if data.exposed { Linkage::Internal } else { data.linkage };
                continue;
            }
            let decoy = self.decoys.iter().find(|it| (it.unit, it.symbol) == (unit, symbol));
            if data.linkage != Linkage::MaybeAbsent {
                data.linkage = decoy.map_or(Linkage::Declared, |decoy| decoy.linkage);
            }
            if let SymbolKind::Variable(delta) = &mut data.kind {
                delta.initializer = decoy.map(|_| Constant::Bits(0));
                // Only a definition that is final tells the real size.
                if (self.seed as usize + symbol.index()).is_multiple_of(4) {
                    (delta.ty, delta.size) = (Type::I32, Some(4));
                }
            }
            data.exposed = false;
            graphs.extend(decoy.and_then(|decoy| decoy.body.clone()));
        }
        Module { context, graphs }
    }

    /// The program after `transform` has had each unit.
    #[must_use]
    pub fn transformed(&self, mut transform: impl FnMut(&mut Module)) -> Self {
        let mut result = self.clone();
        for unit in self.units() {
            let mut module = self.unit(unit);
            transform(&mut module);
            for graph in module.graphs.into_iter().filter(|it| self.homes[it.symbol] == unit) {
                let symbol = graph.symbol;
                *result.graph_mut(symbol) = graph;
            }
        }
        result
    }

    /// What each entry point does.
    pub fn run(&self) -> Vec<Outcome> {
        let interpreter = Interpreter::new(&self.module, Role::Original, self.seed);
        self.entries.iter().map(|&entry| interpreter.run(entry, None)).collect()
    }

    /// The symbols that some function mentions.
    pub(crate) fn mentioned(&self) -> Vec<Symbol> {
        let mentions = self.module.graphs.iter().flat_map(|graph| {
            let inputs = graph.live_nodes().flat_map(|node| graph.inputs(node));
            inputs.filter_map(|input| match graph.op(input) {
                Op::Const(Constant::Address { symbol, .. }) => Some(symbol),
                _ => None,
            })
        });
        let mut symbols: Vec<_> = mentions.collect();
        symbols.sort();
        symbols.dedup();
        symbols
    }

    /// A function's dump, and the promises that a dump leaves out.
    fn describe(&self, f: &mut Formatter<'_>, graph: &Graph) -> fmt::Result {
        let context = &self.module.context;
        write!(f, "{}", graph.dump(context))?;
        for param in &graph.params {
            let flags = graph.flags(param.node);
            if !param.traits.is_empty() || !flags.is_empty() {
                writeln!(f, "  ; {}: {:?} {flags:?}", param.node, param.traits)?;
            }
        }
        for node in graph.live_nodes() {
            if let Some(facts) = graph.pointer_facts.get(&node) {
                writeln!(f, "  ; {node}: {facts:?}")?;
            }
            if let Some(scopes) = graph.op(node).tags().scopes.expand() {
                writeln!(f, "  ; {node}: {:?}", graph.scope_sets[scopes])?;
            }
            match graph.op(node) {
                Op::Call(behaviour, _) if context.behaviours[behaviour].builtin.is_none() => {
                    let text = format!("{:?}", context.behaviours[behaviour]);
                    writeln!(
                        f,
                        "  ; {node}: {}",
                        text.replace("Touch", "").replace("Passing ", "")
                    )?;
                }
                Op::Theta(hints) if !hints.is_empty() => writeln!(f, "  ; {node}: {hints:?}")?,
                Op::Switch(cases) => writeln!(f, "  ; {node}: {:?}", graph.cases[cases])?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let context = &self.module.context;
        writeln!(f, "; {:?}", context.layout)?;
        let mentioned = self.mentioned();
        for &symbol in &mentioned {
            if let (data, Some(delta)) = (&context.symbols[symbol], context.delta(symbol)) {
                let (name, unit) = (&data.name, self.homes[symbol]);
                writeln!(f, "; @{name}: unit {unit}, {:?}, {delta:?}", data.linkage)?;
            }
        }
        for Decoy { unit, symbol, .. } in &self.decoys {
            writeln!(f, "; unit {unit} has a decoy for @{}", context.symbols[*symbol].name)?;
        }
        for graph in &self.module.graphs {
            let idle = graph.nodes(Graph::ROOT).count() == 1 && !mentioned.contains(&graph.symbol);
            if !idle {
                let (unit, data) = (self.homes[graph.symbol], &context.symbols[graph.symbol]);
                writeln!(f, "\n; unit {unit}, {:?}, {:?}", data.linkage, graph.policy)?;
                self.describe(f, graph)?;
            }
        }
        Ok(())
    }
}
