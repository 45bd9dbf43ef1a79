//! The state of one function while it is written, and the kinds of function.

use jettison_graph::{
    AliasScope, AliasTags, Align, Binary, Builder, Flags, Graph, Node, Op, ParamTraits,
    PointerFacts, Policy, Region, Symbol, Type,
};

use super::control::Destination;
use super::world::{BUFFER, World};
use crate::program::{OUTSIDE, Unit};

/// What a value is likely to be good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain(Type),
    /// An `i32` that can serve as a bound or an index.
    Small,
    /// A loop's counter, of any width.
    Index,
    /// A pointer near the start of a buffer.
    Data,
    Record,
    /// A record that is only read.
    Table,
    /// A pointer to at least an `i32`.
    Cell,
    /// A pointer to data, or null.
    Maybe,
    /// A pointer to a leaf function.
    Code,
}

pub const INT: Kind = Kind::Plain(Type::I32);
pub const FLAG: Kind = Kind::Plain(Type::BOOL);

/// Every function but the procedures takes these, so that any can be called through a pointer.
pub const PARAMETERS: [Kind; 7] =
    [Kind::Record, Kind::Data, Kind::Data, Kind::Cell, Kind::Maybe, Kind::Small, INT];

impl Kind {
    pub fn ty(self) -> Type {
        match self {
            Self::Plain(ty) => ty,
            Self::Small | Self::Index => Type::I32,
            _ => Type::PTR,
        }
    }
}

/// Bytes that a function accesses, and how.
#[derive(Clone, Copy)]
pub struct Cell {
    pub base: Node,
    pub offset: i64,
    pub address: Node,
    pub kind: Kind,
    pub tags: AliasTags,
}

pub struct Body<'w> {
    pub world: &'w mut World,
    pub graph: Graph,
    pub unit: Unit,
    /// It may call the functions before this one in [`World::functions`].
    pub rank: usize,
    pub region: Region,
    /// What the current region can use.
    pub values: Vec<(Node, Kind)>,
    pub cells: Vec<Cell>,
    /// Where an early exit may go.
    pub destinations: Vec<Destination>,
    /// A checksum of the values that were observed on the way here.
    pub sum: Node,
    pub returns: Option<Kind>,
    /// How many more statements to write.
    pub budget: u32,
    pub depth: u32,
    pub loops: u32,
    /// The alias scopes that have their one declaration.
    pub declared: Vec<AliasScope>,
}

impl<'w> Body<'w> {
    fn new(world: &'w mut World, symbol: Symbol, unit: Unit, params: &[Kind]) -> Self {
        let mut graph = Graph::new(symbol, params.iter().map(|kind| kind.ty()));
        Self {
            sum: Builder::new(&mut graph).int(Type::I32, 1),
            values: graph.params.iter().map(|it| it.node).zip(params.iter().copied()).collect(),
            rank: world.functions.len(),
            world,
            graph,
            unit,
            region: Graph::ROOT,
            cells: Vec::new(),
            destinations: Vec::new(),
            returns: None,
            budget: 0,
            depth: 0,
            loops: 0,
            declared: Vec::new(),
        }
    }

    /// Adds a function without parameters or a result.
    pub fn procedure(world: &'w mut World, symbol: Symbol, write: fn(&mut Self)) {
        let unit = world.program.homes[symbol];
        let mut body = Self::new(world, symbol, unit, &[]);
        write(&mut body);
        body.ret();
        body.world.program.module.graphs.push(body.graph);
    }

    /// Adds a function that does one or two things, so that calls to it can move.
    pub fn helper(world: &'w mut World, symbol: Symbol, speculatable: bool) {
        let unit = world.program.homes[symbol];
        let mut body = Self::new(world, symbol, unit, &[Kind::Data, Kind::Small]);
        let (pointer, number) = (body.graph.param(0), body.graph.param(1));
        (body.returns, body.sum) = (Some(INT), body.with_constant(Binary::Mul, number, 5));
        for _ in 0..if speculatable { 0 } else { body.pick(&[1, 1, 2]) } {
            let offset = body.pick(&[0, 0, 4]);
            let own = body.cell_at(pointer, offset, INT);
            match body.world.rng.u32(..12) {
                0..5 => {
                    let value = body.load(own);
                    body.observe(value);
                }
                5 => _ = body.store(own, number),
                6 | 7 => body.load_statement(),
                8 => {
                    body.sum = {
                        let dividend = body.int(Type::I32, 100);
                        body.build().binary(Binary::UDiv, dividend, number)
                    }
                }
                9 => body.when_rarely(Self::abort),
                10 => body.spin(),
                _ => body.atomic(),
            }
        }
        body.ret();
        body.world.program.module.graphs.push(body.graph);
    }

    fn with_signature(world: &'w mut World, rank: usize, unit: Unit) -> Self {
        let function = world.functions[rank];
        let mut body = Self::new(world, function.symbol, unit, &PARAMETERS);
        body.rank = rank;
        body.returns = Some(if function.returns_pointer { Kind::Data } else { INT });
        if function.by_value {
            body.graph.params[1].traits = ParamTraits::BY_VALUE;
            let facts = PointerFacts { dereferenceable: BUFFER as u64 / 2, align: Align::of(1) };
            body.graph.pointer_facts.insert(body.graph.param(1), facts);
        }
        body
    }

    pub fn function(world: &'w mut World, rank: usize, unit: Unit) -> Graph {
        let (size, is_top) = (world.style.size, rank + 1 == world.functions.len());
        let mut body = Self::with_signature(world, rank, unit);
        body.promise_parameters();
        let small = !is_top && (unit == OUTSIDE || body.chance(50));
        body.budget = if small { body.world.rng.u32(..4) } else { size / (2 - u32::from(is_top)) };
        if body.world.style.kernels {
            body.budget = body.budget.min(10);
        }
        while body.budget > 0 {
            if body.world.style.kernels && !small && body.chance(70) {
                body.kernel();
            } else {
                body.statement();
            }
        }
        if rank < body.world.leaves && body.world.style.abrupt && body.chance(60) {
            body.when_rarely(Self::abort);
        }
        body.ret();
        body.graph
    }

    /// A body that does nothing, unlike the one that replaces it.
    pub fn decoy(world: &'w mut World, rank: usize) -> Graph {
        let mut body = Self::with_signature(world, rank, 1);
        body.ret();
        body.graph
    }

    fn promise_parameters(&mut self) {
        let (no_alias, facts) = (self.world.style.no_alias, self.world.style.facts);
        for (index, kind) in PARAMETERS.into_iter().enumerate() {
            let node = self.graph.param(index);
            if self.chance(facts) {
                self.graph.set_flags(node, Flags::NO_UNDEF);
            }
            if !kind.ty().is_pointer() || !self.graph.params[index].traits.is_empty() {
                continue;
            }
            self.promise_pointer(node);
            let mut traits = ParamTraits::empty();
            traits.set(ParamTraits::NO_ALIAS, self.chance(no_alias));
            traits.set(ParamTraits::READ_ONLY, self.chance(facts / 2));
            if traits == ParamTraits::NO_ALIAS && self.chance(facts) {
                traits |= ParamTraits::WRITABLE;
                traits.set(ParamTraits::DEAD_ON_UNWIND, self.chance(20));
                traits.set(ParamTraits::DEAD_ON_RETURN, self.chance(5));
            }
            self.graph.params[index].traits = traits;
        }
        self.graph.policy.set(Policy::SMALL, self.world.chance(2));
    }

    pub fn promise_pointer(&mut self, pointer: Node) {
        if self.chance(self.world.style.facts) {
            let (dereferenceable, align) = (self.pick(&[4, 8, 16, 64]), self.pick(&[1, 4, 8]));
            let facts = PointerFacts { dereferenceable, align: Align::of(align) };
            self.graph.pointer_facts.insert(pointer, facts);
            self.graph.set_flags(pointer, self.graph.flags(pointer) | Flags::NO_UNDEF);
        }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.world.chance(percent)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.world.pick(choices)
    }

    pub fn build(&mut self) -> Builder<'_> {
        Builder::at(&mut self.graph, jettison_graph::Place::End(self.region))
    }

    /// Writes into another region, whose values go out of scope afterwards.
    pub fn inside(&mut self, region: Region, write: impl FnOnce(&mut Self)) {
        let (outer, sum) = (std::mem::replace(&mut self.region, region), self.sum);
        let (values, cells, destinations) =
            (self.values.len(), self.cells.len(), self.destinations.len());
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.values.truncate(values);
        self.cells.truncate(cells);
        self.destinations.truncate(destinations);
        (self.region, self.sum) = (outer, sum);
    }

    /// Writes one statement. Control can always get past it.
    pub fn statement(&mut self) {
        self.budget = self.budget.saturating_sub(1);
        let statements = &self.world.style.statements;
        let statement = statements[self.world.rng.usize(..statements.len())];
        statement(self);
    }

    /// Writes up to `most` statements.
    pub fn block(&mut self, most: u32) {
        for _ in 0..self.world.rng.u32(most / 3..=most) {
            if self.budget > 0 && self.depth < 12 {
                self.statement();
            } else if self.world.style.kernels && self.chance(70) {
                return;
            } else if self.chance(50) {
                self.load_statement();
            } else if self.chance(50) {
                self.store_statement();
            }
        }
    }

    pub fn ret(&mut self) {
        let value = self.returns.map(|kind| if kind == INT { self.sum } else { self.value(kind) });
        if self.returns == Some(Kind::Data) && self.chance(70) {
            self.output(self.sum);
        }
        self.build().ret(value);
    }

    pub fn terminate(&mut self, op: Op) {
        self.build().add(op, Type::Void, &[]);
    }
}
