//! Loops: counted, over a cursor, irreducible and endless.

use jettison_graph::{Binary, Compare, LoopHints, Node, Op, Type};

use super::Host;
use super::body::{Body, Cell, FLAG, INT, Kind};

/// Where a loop gets its bound.
#[derive(Clone, Copy)]
enum Bound {
    Value(Node),
    /// Loaded before each test.
    Stored(Cell),
}

/// The variable that steers a loop.
#[derive(Clone, Copy)]
struct Counter {
    kind: Kind,
    start: Node,
    stride: i64,
    /// The loop goes on while this holds of the counter and the bound.
    test: Compare,
    bound: Bound,
}

impl Body<'_> {
    pub fn theta(&mut self) -> Node {
        let mut hints = LoopHints::empty();
        hints.set(LoopHints::MUST_PROGRESS, self.chance(60));
        self.build().add(Op::Theta(hints), Type::Void, &[])
    }

    /// A loop of a few statements, which mostly runs as often as the caller says.
    pub fn kernel(&mut self) {
        let length = self.world.rng.u32(1..5);
        let rest = std::mem::replace(&mut self.budget, length).saturating_sub(length + 1);
        self.keep(self.graph.param(5), Kind::Small);
        if self.chance(80) {
            self.counted_loop()
        } else {
            self.cursor_loop()
        }
        self.budget = rest;
    }

    pub fn counted_loop(&mut self) {
        let ty = self.pick(&[Type::I32, Type::I32, self.world.word, self.world.word, Type::I8]);
        let (count, zero) = (self.value(Kind::Small), self.int(ty, 0));
        let count = self.resize(count, ty);
        let counter = if self.chance(20) {
            let test = self.pick(&[Compare::Sgt, Compare::Ugt, Compare::Ne, Compare::Sge]);
            Counter { kind: Kind::Index, start: count, stride: -1, test, bound: Bound::Value(zero) }
        } else {
            let test =
                self.pick(&[Compare::Slt, Compare::Slt, Compare::Ult, Compare::Ne, Compare::Sle]);
            let (start, stride) = match self.world.rng.u32(..10) {
                0 if test != Compare::Ne => (self.value(Kind::Small), 1),
                1 => (self.int(ty, 1), 1),
                2 if test != Compare::Ne => (zero, 2),
                _ => (zero, 1),
            };
            let bound = if self.chance(25) {
                Bound::Stored(self.fixed_cell(Type::I32))
            } else {
                Bound::Value(count)
            };
            Counter { kind: Kind::Index, start: self.resize(start, ty), stride, test, bound }
        };
        self.repeat(counter);
    }

    pub fn cursor_loop(&mut self) {
        let (stride, test) = (self.pick(&[1, 4, 4, 8]), self.pick(&[Compare::Ne, Compare::Ult]));
        let counter = if self.chance(30) {
            let record = self.value(Kind::Record);
            let (first, limit) = (self.slot(record, 0), self.slot(record, 2));
            Counter {
                kind: Kind::Data,
                start: self.load(first),
                stride: 4,
                test,
                bound: Bound::Stored(limit),
            }
        } else {
            let (first, count) = (self.value(Kind::Data), self.value(Kind::Small));
            let last = self.element(first, count, stride);
            if self.chance(25) {
                let test = if test == Compare::Ne { test } else { Compare::Ugt };
                Counter {
                    kind: Kind::Data,
                    start: last,
                    stride: -stride,
                    test,
                    bound: Bound::Value(first),
                }
            } else {
                Counter { kind: Kind::Data, start: first, stride, test, bound: Bound::Value(last) }
            }
        };
        self.repeat(counter);
    }

    fn goes_on(&mut self, counter: Counter, value: Node) -> Node {
        let mut bound = match counter.bound {
            Bound::Value(bound) => bound,
            Bound::Stored(cell) => self.load(cell),
        };
        if counter.kind == Kind::Index {
            bound = self.resize(bound, self.graph.ty(value));
        }
        if self.chance(20) {
            return self.build().compare(counter.test.swapped(), bound, value);
        }
        self.build().compare(counter.test, value, bound)
    }

    /// A loop that tests at its top, or at its bottom with or without a guard.
    fn repeat(&mut self, counter: Counter) {
        if self.loops >= 3 {
            return self.load_statement();
        }
        if self.chance(25) {
            self.natural_loop(counter, true);
        } else if counter.test != Compare::Ne && self.chance(30) {
            self.natural_loop(counter, false);
        } else {
            let guard = self.goes_on(counter, counter.start);
            self.when(guard, |this| this.natural_loop(counter, false));
        }
    }

    fn natural_loop(&mut self, counter: Counter, tests_first: bool) {
        let theta = self.theta();
        let [prologue, entry] = [(); 2].map(|()| self.graph.add_region(theta));
        let head = self.start_of(entry, &[(self.graph.ty(counter.start), counter.kind)]);
        let yields = self.chance(35);
        let end = self.destination(self.graph.end(theta), &[(Type::I32, INT)][..yields.into()]);
        // What the prologue passes is computed before the theta.
        let first = self.before(theta, |this| {
            if counter.kind == Kind::Data && this.chance(25) {
                let cell = this.cell_at(counter.start, 0, INT);
                this.load_or_store(cell, 50);
            }
            this.values_for(&head, &[counter.start])
        });
        self.graph.set_exit(prologue, head.label, &first);
        self.loops += 1;
        self.inside(entry, |this| {
            let current = head.ports[1].0;
            this.arrive(&head);
            this.destinations.push(end.clone());
            let mut result = Vec::new();
            if tests_first {
                result.extend(yields.then(|| this.last_value()));
                let more = this.goes_on(counter, current);
                this.divert(more, false, |this| this.jump(&end, &result));
            }
            if counter.kind == Kind::Data {
                let ty = if counter.stride.abs() == 1 { Type::I8 } else { Type::I32 };
                this.cell_at(current, 0, Kind::Plain(ty));
            }
            if yields && !tests_first {
                this.block(3);
                result.push(this.last_value());
            }
            this.block(if result.is_empty() { 6 } else { 3 });
            if this.chance(10) {
                // A second back edge.
                let again = this.value(FLAG);
                this.divert(again, true, |this| {
                    let next = this.advance(counter, current);
                    let more = this.goes_on(counter, next);
                    this.divert(more, false, |this| this.jump(&end, &result));
                    this.jump(&head, &[next]);
                });
                this.block(2);
            }
            let mut next = this.advance(counter, current);
            if counter.stride == 1
                && counter.kind == Kind::Index
                && counter.test != Compare::Ne
                && this.chance(8)
            {
                next = this.choose_next(current, next);
            }
            if counter.kind == Kind::Data && this.chance(25) {
                let cell = this.cell_at(next, 0, INT);
                this.load_or_store(cell, 50);
            }
            if tests_first {
                return this.jump(&head, &[next]);
            }
            let more = this.goes_on(counter, next);
            let (_, [again, done]) = this.fork(more);
            this.inside(again, |this| this.jump(&head, &[next]));
            this.inside(done, |this| this.jump(&end, &result));
        });
        self.loops -= 1;
        self.arrive(&end);
        if yields {
            self.observe(end.ports[1].0);
        }
    }

    /// Steps by one or two, to whichever element is larger, as a heap or a merge does.
    fn choose_next(&mut self, current: Node, near: Node) -> Node {
        let (base, far) = (self.value(Kind::Data), self.step(current, 2));
        let [here, left, right] = [current, near, far].map(|index| {
            let cell = self.element_cell(base, index, 4, 0, Type::I32);
            self.load(cell)
        });
        self.observe(here);
        self.block(1);
        let larger = self.build().compare(Compare::Ugt, left, right);
        self.build().select(larger, near, far)
    }

    fn advance(&mut self, counter: Counter, current: Node) -> Node {
        if counter.kind == Kind::Index {
            self.step(current, counter.stride)
        } else {
            self.offset(current, counter.stride)
        }
    }

    /// A ring of entries, each of which the prologue may start at. A countdown ends it.
    pub fn irreducible_loop(&mut self) {
        if self.loops >= 2 {
            return self.store_statement();
        }
        let count = self.value(Kind::Small);
        let theta = self.theta();
        let prologue = self.graph.add_region(theta);
        let entries: Vec<_> =
            (0..self.pick(&[2, 2, 3])).map(|_| self.graph.add_region(theta)).collect();
        let heads: Vec<_> =
            entries.iter().map(|&it| self.start_of(it, &[(Type::I32, Kind::Index)])).collect();
        let end = self.end_of(theta);
        self.inside(prologue, |this| {
            for head in &heads[1..] {
                let condition = this.value(FLAG);
                this.divert(condition, true, |this| {
                    this.block(1);
                    this.jump(head, &[count]);
                });
            }
            this.jump(&heads[0], &[count]);
        });
        self.loops += 1;
        for (index, &entry) in entries.iter().enumerate() {
            self.inside(entry, |this| {
                this.arrive(&heads[index]);
                this.destinations.push(end.clone());
                this.block(3);
                let (left, zero) = (this.step(heads[index].ports[1].0, -1), this.int(Type::I32, 0));
                let done = this.build().compare(Compare::Slt, left, zero);
                this.divert(done, true, |this| this.jump(&end, &[]));
                if this.chance(30) {
                    let (condition, other) =
                        (this.value(FLAG), this.world.rng.usize(..heads.len()));
                    this.divert(condition, true, |this| this.jump(&heads[other], &[left]));
                }
                this.jump(&heads[(index + 1) % heads.len()], &[left]);
            });
        }
        self.loops -= 1;
        self.arrive(&end);
    }

    /// A loop without effects that ends only if a value is even, and then what needs it to be.
    pub fn spin(&mut self) {
        if self.world.host == Host::Native || self.chance(50) {
            return self.load_statement();
        }
        let (value, zero) = (self.value(Kind::Small), self.int(Type::Int(4), 0));
        let (bound, stride) = (self.resize(value, Type::Int(4)), self.pick(&[0, 2]));
        let theta = self.graph.node_count();
        self.build().repeat(&[zero], |build, variables| {
            let stride = build.int(Type::Int(4), stride);
            let next = build.binary(Binary::Add, variables[0], stride);
            (build.compare(Compare::Ne, next, bound), vec![next])
        });
        if self.chance(30) {
            let theta = self.graph.all_nodes().nth(theta).expect("the theta was made first");
            self.graph.restate(theta, Op::Theta(LoopHints::MUST_PROGRESS));
        }
        let (odd, one) = (self.with_constant(Binary::And, value, 1), self.int(Type::I32, 1));
        let even = self.build().binary(Binary::Sub, one, odd);
        let quotient = self.build().binary(Binary::UDiv, value, even);
        self.produce(quotient, INT);
    }
}
