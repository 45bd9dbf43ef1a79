//! Loads, stores, fills and copies, and the objects that they go to.

use cranelift_entity::EntityRef;
use jettison_graph::{
    Access, AliasScope, AliasTags, Align, Builtin, Cast, Constant, Fill, Flags, Node, Op, Ordering,
    ScopeSets, ScopeSetsData, Type,
};

use super::Host;
use super::body::{Body, Cell, INT, Kind};
use super::world::{BUFFER, HEADER, SLOTS};
use crate::interpret::HALT;

const SCOPES: [AliasScope; 4] = [
    AliasScope { domain: 0, id: 2 },
    AliasScope { domain: 0, id: 3 },
    AliasScope { domain: 0, id: 4 },
    AliasScope { domain: 1, id: 5 },
];

impl Body<'_> {
    fn some_type(&mut self) -> Type {
        let types = &self.world.types;
        let other = types[self.world.rng.usize(..types.len())];
        if self.chance(self.world.style.mixed) { other } else { Type::I32 }
    }

    /// Tags that tend to agree for one base and offset, and to differ for others.
    pub fn tags(&mut self, base: Node, offset: i64, ty: Type) -> AliasTags {
        let mut tags = AliasTags::default();
        if self.chance(self.world.style.tbaa) {
            let luck =
                if self.chance(self.world.style.retyping) { self.world.rng.usize(..6) } else { 0 };
            let [ints, others] = &self.world.tags;
            tags.tbaa = match ty {
                Type::Ptr(_) => others[0],
                Type::I8 => others[1 + luck % 2],
                _ => ints[(base.index() + offset.unsigned_abs() as usize / 4 + luck) % ints.len()],
            }
            .into();
        }
        if self.chance(self.world.style.scopes) {
            let own = |index| index == base.index() % 3;
            let mut sets = ScopeSetsData::default();
            for (index, scope) in SCOPES.into_iter().enumerate() {
                if own(index) || self.chance(10) {
                    sets.within.push(scope);
                } else if self.chance(80) {
                    sets.apart.push(scope);
                }
            }
            tags.scopes = self.scope_sets(sets).into();
        }
        tags
    }

    fn scope_sets(&mut self, sets: ScopeSetsData) -> ScopeSets {
        self.graph.scope_count = 6;
        let known = self.graph.scope_sets.iter().find(|it| *it.1 == sets).map(|it| it.0);
        known.unwrap_or_else(|| self.graph.scope_sets.push(sets))
    }

    pub fn declare_scopes(&mut self) {
        if self.world.style.scopes == 0 {
            return self.load_statement();
        }
        for scope in SCOPES {
            if self.chance(80) && !self.declared.contains(&scope) {
                self.declared.push(scope);
                let sets =
                    ScopeSetsData { within: [scope].into_iter().collect(), ..Default::default() };
                let tags =
                    AliasTags { scopes: self.scope_sets(sets).into(), ..AliasTags::default() };
                let call = self.builtin(Builtin::ScopeDeclaration, Type::Void, &[]);
                self.graph.restate(call, self.graph.op(call).with_tags(tags));
            }
        }
    }

    pub fn cell_at(&mut self, base: Node, offset: i64, kind: Kind) -> Cell {
        let (address, tags) = (self.offset(base, offset), self.tags(base, offset, kind.ty()));
        let cell = Cell { base, offset, address, kind, tags };
        self.cells.push(cell);
        cell
    }

    pub fn slot(&mut self, record: Node, slot: usize) -> Cell {
        self.cell_at(record, SLOTS[slot].0, SLOTS[slot].1)
    }

    /// A cell at a fixed offset from some pointer.
    pub fn fixed_cell(&mut self, ty: Type) -> Cell {
        let stride = if self.chance(self.world.style.mixed / 2) { 1 } else { 4 };
        let offset = stride * self.pick(&[0, 0, 0, 1, 1, 2, 3, 4]);
        let (base, offset) = match self.world.rng.u32(..10) {
            0..2 if self.world.size(ty) <= 4 => (self.value(Kind::Cell), 0),
            2..5 => (self.value(Kind::Record), HEADER + offset),
            _ => (self.value(Kind::Data), offset),
        };
        self.cell_at(base, offset, Kind::Plain(ty))
    }

    /// Some cell that holds no pointer: often one that was used before, or overlaps one.
    pub fn cell(&mut self) -> Cell {
        let ty = self.some_type();
        if let Some(index) = self.existing(Kind::Index)
            && self.chance(self.world.style.indexed)
        {
            return self.indexed_cell(index, ty);
        }
        let known: Vec<_> =
            self.cells.iter().filter(|it| !it.kind.ty().is_pointer()).copied().collect();
        if known.is_empty() || !self.chance(self.world.style.reuse) {
            if self.chance(8) {
                let index = self.value(Kind::Small);
                return self.indexed_cell(index, ty);
            }
            return self.fixed_cell(ty);
        }
        let reach = if self.chance(50) { known.len().min(3) } else { known.len() };
        let old = self.pick(&known[known.len() - reach..]);
        if self.chance(self.world.style.mixed) {
            let room = (self.world.size(old.kind.ty()) - self.world.size(ty)).max(0);
            let shift = self.world.rng.i64(0..=room);
            self.cell_at(old.base, old.offset + shift, Kind::Plain(ty))
        } else if self.chance(30) {
            self.cell_at(old.base, old.offset, old.kind)
        } else {
            old
        }
    }

    fn access(&mut self, cell: Cell) -> Access {
        let natural = self.world.size(cell.kind.ty()).min(8) as u64;
        let align = Align::of(if self.chance(85) { natural } else { self.pick(&[1, 8]) });
        Access { tags: cell.tags, align, ordering: Ordering::NotAtomic }
    }

    pub fn load(&mut self, cell: Cell) -> Node {
        let (access, ty, facts) = (self.access(cell), cell.kind.ty(), self.world.style.facts);
        let load = self.build().add(Op::Load(access), ty, &[cell.address]);
        let mut flags = Flags::empty();
        flags.set(Flags::NO_UNDEF, self.chance(facts));
        flags.set(
            Flags::VALUE_FACTS,
            matches!(ty, Type::Int(2..) | Type::PTR) && self.chance(facts / 3),
        );
        flags.set(Flags::INVARIANT, self.chance(facts / 10));
        self.graph.set_flags(load, flags);
        if ty.is_pointer() {
            self.promise_pointer(load);
        }
        load
    }

    pub fn store(&mut self, cell: Cell, value: Node) -> Node {
        let access = self.access(cell);
        self.build().add(Op::Store(access), Type::Void, &[cell.address, value])
    }

    pub fn load_from(&mut self, cell: Cell) {
        let value = self.load(cell);
        self.produce(value, cell.kind);
    }

    pub fn store_to(&mut self, cell: Cell) -> Node {
        let value =
            if cell.kind == INT && self.chance(10) { self.sum } else { self.value(cell.kind) };
        self.store(cell, value)
    }

    /// Stores to a cell in this percentage of cases, and otherwise loads from it.
    pub fn load_or_store(&mut self, cell: Cell, percent: u32) {
        if self.chance(percent) {
            self.store_to(cell);
        } else {
            self.load_from(cell);
        }
    }

    pub fn load_statement(&mut self) {
        let cell = self.cell();
        self.load_from(cell);
    }

    pub fn store_statement(&mut self) {
        let cell = self.cell();
        self.store_to(cell);
    }

    /// Stores what a cell held a little earlier, perhaps with another tag.
    pub fn store_back(&mut self) {
        let cell = self.cell();
        let old = self.load(cell);
        self.block(2);
        let again = self.cell_at(cell.base, cell.offset, cell.kind);
        self.store(again, old);
    }

    /// Accesses the same bytes in parts and as a whole.
    pub fn piecewise(&mut self) {
        let types = [Type::I32, Type::I64, self.some_type()];
        let ty = self.pick(&types);
        let (whole, parts_first) = (self.fixed_cell(ty), self.chance(60));
        if !parts_first {
            self.load_or_store(whole, 70);
        }
        let mut offset = 0;
        while offset < self.world.size(ty) {
            let part = self.pick(&[Type::I8, Type::I16, Type::I16, Type::I32]);
            let cell = self.cell_at(whole.base, whole.offset + offset, Kind::Plain(part));
            self.load_or_store(cell, if parts_first { 95 } else { 20 });
            offset += if self.chance(85) { self.world.size(part) } else { self.pick(&[1, 3]) };
        }
        self.load_from(whole);
    }

    pub fn read_constant(&mut self) {
        let (table, ty) = (self.variable(Kind::Table), self.some_type());
        if self.chance(25) {
            let slot = self.world.rng.usize(..SLOTS.len());
            let cell = self.slot(table, slot);
            return self.load_from(cell);
        }
        let offset = HEADER + self.pick(&[0, 1, 2, 4, 6, 8, BUFFER - self.world.size(ty)]);
        let middle = self.offset(table, offset + 4);
        let cell = self.cell_at(middle, -4, Kind::Plain(ty));
        self.cells.pop();
        self.load_from(cell);
    }

    /// Puts a pointer in a header: plainly, as an integer, or by a copy.
    pub fn store_pointer(&mut self) {
        let (record, slot) = (self.value(Kind::Record), self.world.rng.usize(..SLOTS.len()));
        let (to, word) = (self.slot(record, slot), self.world.word);
        let source = self.value(Kind::Record);
        match self.world.rng.u32(..10) {
            0 => {
                let pointer = self.value(to.kind);
                let number = self.build().cast(Cast::PtrToInt, pointer, word);
                self.store(to, number);
            }
            1 => {
                let from = self.slot(source, slot);
                let number = self.load(Cell { kind: Kind::Plain(word), ..from });
                self.store(to, number);
            }
            2 => {
                let length = self.pick(&[8, 24, HEADER, HEADER + 16]);
                let length = self.int(word, length);
                self.builtin(Builtin::MemMove, Type::Void, &[record, source, length]);
            }
            _ => _ = self.store_to(to),
        }
        if self.chance(50) {
            self.block(2);
            self.load_from(to);
        }
    }

    pub fn builtin(&mut self, builtin: Builtin, ty: Type, arguments: &[Node]) -> Node {
        let (symbol, behaviour) = self.world.builtin(builtin);
        self.build().call(behaviour, symbol, ty, arguments)
    }

    fn length(&mut self) -> Node {
        let word = self.world.word;
        if self.chance(20) {
            let length = self.value(Kind::Small);
            return self.resize(length, word);
        }
        let length = self.pick(&[0, 1, 3, 4, 4, 8, 8, 12, 16, 32]);
        self.int(word, length)
    }

    /// A cell with room after it.
    fn span(&mut self) -> Cell {
        let cell = self.cell();
        let cramped =
            self.values.contains(&(cell.base, Kind::Cell)) || self.graph.floats(cell.base);
        if cramped { self.fixed_cell(Type::I64) } else { cell }
    }

    pub fn fill(&mut self) {
        let (to, byte, length) = (self.span(), self.value(Kind::Plain(Type::I8)), self.length());
        self.builtin(Builtin::MemSet, Type::Void, &[to.address, byte, length]);
    }

    pub fn copy(&mut self) {
        let (to, length) = (self.span(), self.length());
        let from = if self.chance(15) {
            let table = self.variable(Kind::Table);
            self.offset(table, HEADER)
        } else {
            self.span().address
        };
        let builtin = self.pick(&[Builtin::MemCopy, Builtin::MemCopy, Builtin::MemMove]);
        self.builtin(builtin, Type::Void, &[to.address, from, length]);
        if self.chance(50) {
            self.block(2);
            self.load_from(to);
        }
    }

    pub fn volatile(&mut self) {
        let cell = self.cell();
        let node = match self.world.rng.u32(..8) {
            0 => {
                let (to, byte, length) = (self.span(), self.int(Type::I8, 1), self.length());
                self.builtin(Builtin::MemSet, Type::Void, &[to.address, byte, length])
            }
            1 if self.world.host == Host::Interpreter => {
                let (halt, stops) = (self.world.named(HALT), self.rarely());
                let (halt, stops) =
                    (self.address(halt, 0), self.build().cast(Cast::ZExt, stops, Type::I32));
                self.build().store(halt, stops)
            }
            1..4 => self.store_to(cell),
            _ => {
                let value = self.load(cell);
                self.produce(value, cell.kind);
                value
            }
        };
        self.graph.set_flags(node, Flags::VOLATILE);
    }

    pub fn atomic(&mut self) {
        use Ordering::{Acquire, AcquireRelease, Monotonic, Release, Sequential, Unordered};
        if !self.world.style.atomics {
            return self.load_statement();
        }
        let (cell, value) = (self.fixed_cell(Type::I32), self.value(INT));
        let access =
            |ordering| Access { ordering, align: Align::of(4), tags: AliasTags::default() };
        let result = match self.world.rng.u32(..8) {
            0 | 1 => {
                let load = Op::Load(access(
                    self.pick(&[Unordered, Monotonic, Acquire, Acquire, Sequential]),
                ));
                self.build().add(load, Type::I32, &[cell.address])
            }
            2 | 3 => {
                let store = Op::Store(access(
                    self.pick(&[Unordered, Monotonic, Release, Release, Sequential]),
                ));
                self.build().add(store, Type::Void, &[cell.address, value])
            }
            4 => {
                let fence = Op::Fence(self.pick(&[Acquire, Release, AcquireRelease, Sequential]));
                self.build().add(fence, Type::Void, &[])
            }
            5 => {
                let expected = self.value(Kind::Small);
                self.build().add(
                    Op::Atomic(access(Sequential)),
                    Type::Void,
                    &[cell.address, expected, value],
                )
            }
            _ => {
                let exchange =
                    Op::Atomic(access(self.pick(&[Monotonic, AcquireRelease, Sequential])));
                self.build().add(exchange, Type::I32, &[cell.address, value])
            }
        };
        if self.graph.ty(result) == Type::I32 {
            self.produce(result, INT);
        }
    }

    pub fn allocate(&mut self, size: i64) -> Node {
        let (size, one) = (self.int(self.world.word, size), self.int(self.world.word, 1));
        if self.chance(30) {
            let calloc = Builtin::Allocate { size: Some(1), count: Some(0), fill: Fill::Zero };
            return self.builtin(calloc, Type::PTR, &[one, size]);
        }
        let malloc = Builtin::Allocate { size: Some(0), count: None, fill: Fill::Undefined };
        self.builtin(malloc, Type::PTR, &[size])
    }

    /// Gives a new object of this kind contents, though not always.
    pub fn initialize(&mut self, object: Node, kind: Kind, percent: u32) {
        if kind == Kind::Record {
            for slot in 0..SLOTS.len() {
                let cell = self.slot(object, slot);
                self.store_to(cell);
            }
        }
        if !self.chance(percent) {
            return;
        }
        if kind == Kind::Cell {
            let cell = self.cell_at(object, 0, INT);
            self.store_to(cell);
            return;
        }
        let to = self.offset(object, if kind == Kind::Record { HEADER } else { 0 });
        let length = self.int(self.world.word, BUFFER);
        if self.chance(30) {
            let zero = self.graph.constant(Type::I8, Constant::Bits(0));
            self.builtin(Builtin::MemSet, Type::Void, &[to, zero, length]);
        } else {
            let from = self.variable(Kind::Data);
            self.builtin(Builtin::MemCopy, Type::Void, &[to, from, length]);
        }
    }

    pub fn size_of(kind: Kind) -> i64 {
        match kind {
            Kind::Cell => 4,
            Kind::Record => HEADER + BUFFER,
            _ => BUFFER,
        }
    }

    pub fn local(&mut self) {
        let kind = self.pick(&[Kind::Cell, Kind::Data, Kind::Data, Kind::Record]);
        let object = if self.chance(self.world.style.heap.min(50)) {
            self.allocate(Self::size_of(kind))
        } else {
            self.build().alloca(Self::size_of(kind) as u64, Align::of(8))
        };
        self.initialize(object, kind, 70);
        self.keep(object, kind);
    }
}
