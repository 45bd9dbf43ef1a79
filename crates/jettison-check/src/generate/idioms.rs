//! Patterns that real programs are full of, and that chance would seldom put together.

use jettison_graph::{
    Access, Align, Binary, Builtin, Compare, Graph, Node, Op, Ordering, Place, Type,
};

use super::body::{Body, Cell, FLAG, INT, Kind};
use super::style::PURE;
use super::world::BUFFER;

impl Body<'_> {
    /// `*p += x`, and its like.
    pub fn bump(&mut self) {
        let cell =
            if self.loops > 0 && self.chance(60) { self.invariant_cell() } else { self.cell() };
        let Type::Int(_) = cell.kind.ty() else { return self.load_from(cell) };
        let update = |this: &mut Self| {
            let (old, amount) = (this.load(cell), this.value(cell.kind));
            let op = this.pick(&[Binary::Add, Binary::Add, Binary::Add, Binary::Sub, Binary::Or]);
            let new = if this.chance(40) {
                this.step(old, 1)
            } else {
                this.build().binary(op, old, amount)
            };
            this.store(cell, new);
            this.keep(new, cell.kind);
        };
        if self.chance(25) {
            let condition = self.value(FLAG);
            self.when(condition, update);
        } else {
            update(self);
        }
    }

    /// A cell whose address no loop changes.
    fn invariant_cell(&mut self) -> Cell {
        let outside = |it: &&Cell| it.kind == INT && self.graph.region(it.base) == Graph::ROOT;
        let known: Vec<_> = self.cells.iter().filter(outside).copied().collect();
        if known.is_empty() || self.chance(40) {
            self.fixed_cell(Type::I32)
        } else {
            self.pick(&known)
        }
    }

    /// A branch or loop that only computes, from values that no loop changes.
    pub fn invariant_region(&mut self) {
        if self.loops == 0 {
            return self.counted_loop();
        }
        let (values, cells, sum) = (self.values.clone(), self.cells.clone(), self.sum);
        self.values.retain(|it| self.graph.region(it.0) == Graph::ROOT);
        self.cells.retain(|it| self.graph.region(it.address) == Graph::ROOT);
        self.sum = self.int(Type::I32, 1);
        let destinations = std::mem::take(&mut self.destinations);
        let statements = std::mem::replace(&mut self.world.style.statements, PURE.to_vec());
        self.budget += 3;
        if self.chance(60) {
            self.branch()
        } else {
            self.counted_loop()
        }
        self.world.style.statements = statements;
        (self.values, self.cells, self.destinations) = (values, cells, destinations);
        let result = std::mem::replace(&mut self.sum, sum);
        self.observe(result);
    }

    /// A value that is meant for the code after a loop.
    pub fn last_value(&mut self) -> Node {
        let value = match self.world.rng.u32(..5) {
            0 => self.helper_call(),
            1 => self.variable_int(),
            _ => {
                let cell = self.fixed_cell(Type::I32);
                self.load(cell)
            }
        };
        if self.chance(50) { value } else { self.with_constant(Binary::Mul, value, 3) }
    }

    /// An access that is safe only under its guard.
    pub fn guarded_access(&mut self) {
        let (safe, base, offset) = match self.world.rng.u32(..8) {
            0..4 => {
                let absent = self.world.named("absent");
                let pointer =
                    if self.chance(15) { self.address(absent, 0) } else { self.value(Kind::Maybe) };
                let null = self.null();
                (self.build().compare(Compare::Ne, pointer, null), pointer, 0)
            }
            4 | 5 => {
                let (base, index) = (self.value(Kind::Data), self.value(INT));
                let limit = self.int(Type::I32, 8);
                (self.build().compare(Compare::Ult, index, limit), self.element(base, index, 4), 0)
            }
            _ => {
                // Never taken, for the access is just out of bounds, misaligned, or to a constant.
                let (count, never) = (self.value(Kind::Small), self.int(Type::I32, 77));
                let (kind, offset) = self.pick(&[
                    (Kind::Cell, 1),
                    (Kind::Cell, 4),
                    (Kind::Cell, -4),
                    (Kind::Data, BUFFER - 2),
                    (Kind::Data, 1),
                    (Kind::Table, 48),
                ]);
                (self.build().compare(Compare::Eq, count, never), self.value(kind), offset)
            }
        };
        let access = |this: &mut Self| {
            let cell = this.cell_at(base, offset, INT);
            match this.world.rng.u32(..4) {
                0 => _ = this.store_to(cell),
                1 => {
                    let old = this.load(cell);
                    let new = this.step(old, 1);
                    this.store(cell, new);
                }
                _ => this.load_from(cell),
            }
        };
        if offset == 0 && self.chance(30) {
            self.unless_leave(safe);
            access(self);
        } else {
            self.when(safe, |this| {
                access(this);
                this.block(1);
            });
        }
    }

    /// `if (i >= v->length) panic(); ... v->base[i] ...`
    pub fn bounds_check(&mut self) {
        let index = self.existing(Kind::Index).unwrap_or_else(|| self.value(Kind::Small));
        let (record, length) = (self.value(Kind::Record), self.invariant_cell());
        let length = self.load(length);
        let length = self.resize(length, self.graph.ty(index));
        let fits = self.build().compare(Compare::Ult, index, length);
        let arms = self.divert(
            fits,
            false,
            if self.world.style.abrupt { Self::abort } else { Self::leave },
        );
        self.weigh(arms);
        let base = self.slot(record, 0);
        let base = self.load(base);
        let element = self.element(base, index, 4);
        let cell = self.cell_at(element, 0, INT);
        self.load_or_store(cell, 50);
    }

    /// `*out->cursor++ = x`, or `out->base[out->length++] = x`, perhaps after a test for room.
    pub fn advance_cursor(&mut self) {
        let (record, ty) = (self.value(Kind::Record), self.pick(&[Type::I8, Type::I32]));
        let size = self.world.size(ty);
        let (counter, next, address) = if self.chance(60) {
            let cursor = self.slot(record, 1);
            if self.chance(30) {
                let limit = self.slot(record, 2);
                let [at, limit] = [cursor, limit].map(|cell| self.load(cell));
                let full = self.build().compare(Compare::Eq, at, limit);
                let arms = self.when(full, Self::call_statement);
                self.weigh(arms);
            }
            let at = self.load(cursor);
            (cursor, self.offset(at, size), at)
        } else {
            let (base, length) = (self.slot(record, 0), self.invariant_cell());
            let [base, index] = [base, length].map(|cell| self.load(cell));
            (length, self.step(index, 1), self.element(base, index, size))
        };
        let (cell, counter_first) = (self.cell_at(address, 0, Kind::Plain(ty)), self.chance(50));
        if counter_first {
            self.store(counter, next);
        }
        self.load_or_store(cell, 70);
        if !counter_first {
            self.store(counter, next);
        }
    }

    /// `a[i + k] = a[i] + a[i + 1]`, within one array or between two.
    pub fn recurrence(&mut self) {
        let Some(index) = self.existing(Kind::Index) else { return self.counted_loop() };
        let (source, mut total) = (self.value(Kind::Data), self.value(INT));
        let at = |this: &mut Self, base, distance: i64| {
            if distance != 0 && this.chance(50) {
                let index = this.step(index, distance);
                let element = this.element(base, index, 4);
                return this.cell_at(element, 0, INT);
            }
            let element = this.element(base, index, 4);
            this.cell_at(element, 4 * distance, INT)
        };
        for distance in 0..3 {
            if self.chance(65) {
                let cell = at(self, source, distance);
                let term = self.load(cell);
                total = self.build().binary(Binary::Add, total, term);
            }
        }
        if self.chance(80) {
            let (target, distance) = (
                if self.chance(60) { source } else { self.value(Kind::Data) },
                self.pick(&[0, 1, 2, 3]),
            );
            let cell = at(self, target, distance);
            self.store(cell, total);
        }
        self.produce(total, INT);
    }

    /// Lets the other thread have a cell for a while.
    pub fn hand_over(&mut self) {
        if !self.world.style.atomics {
            return self.store_statement();
        }
        let (cell, lock) = (self.invariant_cell(), self.variable(Kind::Cell));
        let access = |ordering| Access { ordering, align: Align::of(4), ..Access::default() };
        let free = self.int(Type::I32, 0);
        self.load_or_store(cell, 70);
        self.build().add(Op::Store(access(Ordering::Release)), Type::Void, &[lock, free]);
        self.block(1);
        self.build().add(Op::Load(access(Ordering::Acquire)), Type::I32, &[lock]);
        self.load_or_store(cell, 30);
    }

    /// A stack slot that lives for a few statements, each time round.
    pub fn lifetime(&mut self) {
        let kind = self.pick(&[Kind::Cell, Kind::Data]);
        let op = Op::Alloca { size: Self::size_of(kind) as u64, align: Align::of(8) };
        let top = self.graph.first(Graph::ROOT).map_or(Place::End(Graph::ROOT), Place::Before);
        let slot = self.graph.add(top, op, Type::PTR, &[]);
        self.builtin(Builtin::LifetimeStart, Type::Void, &[slot]);
        let (values, cells) = (self.values.len(), self.cells.len());
        self.initialize(slot, kind, 80);
        self.keep(slot, kind);
        let cell = self.cell_at(slot, 0, INT);
        self.block(4);
        let last = self.load(cell);
        self.builtin(Builtin::LifetimeEnd, Type::Void, &[slot]);
        if self.chance(85) {
            self.values.truncate(values);
            self.cells.truncate(cells);
        }
        self.produce(last, INT);
    }

    /// Frees an object, often on a path that then leaves.
    pub fn release(&mut self) {
        let kind = self.pick(&[Kind::Data, Kind::Record]);
        let object =
            if self.chance(40) { self.allocate(Self::size_of(kind)) } else { self.value(kind) };
        let cell = self.cell_at(object, Self::size_of(kind) - BUFFER, INT);
        self.store_to(cell);
        self.block(2);
        let (last, condition) = (self.load(cell), self.rarely());
        let free = |this: &mut Self| _ = this.builtin(Builtin::Free(0), Type::Void, &[object]);
        if self.chance(50) {
            self.divert(condition, true, |this| {
                free(this);
                this.keep(last, INT);
                this.leave();
            });
            return;
        }
        self.when(condition, free);
        self.produce(last, INT);
        let yes = self.int(Type::BOOL, 1);
        let kept = self.build().binary(Binary::Sub, yes, condition);
        self.when(kept, |this| this.load_from(cell));
    }

    /// Moves a record's buffer to the heap, as a vector does when it is full.
    pub fn grow(&mut self) {
        let (record, condition) = (self.value(Kind::Record), self.rarely());
        let arms = self.when(condition, |this| {
            let base = this.slot(record, 0);
            let (old, new) = (this.load(base), this.allocate(BUFFER));
            let length = this.int(this.world.word, BUFFER / 2);
            this.builtin(Builtin::MemCopy, Type::Void, &[new, old, length]);
            this.builtin(Builtin::Free(0), Type::Void, &[old]);
            for (slot, offset) in [0, 0, 32].into_iter().enumerate() {
                let (cell, pointer) = (this.slot(record, slot), this.offset(new, offset));
                this.store(cell, pointer);
            }
        });
        self.weigh(arms);
    }
}
