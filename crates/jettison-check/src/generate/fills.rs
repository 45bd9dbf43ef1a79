//! A loop that fills an array, and then one that overwrites all of it, or not quite all.

use jettison_graph::{Compare, Node, Type};

use super::body::{Body, FLAG, INT, Kind};

/// A loop that stores to `base[i]`, and tests at its bottom.
#[derive(Clone, Copy)]
struct Sweep {
    base: Node,
    offset: i64,
    ty: Type,
    start: Node,
    stride: i64,
    test: Compare,
    bound: Node,
}

impl Body<'_> {
    pub fn fill_twice(&mut self) {
        if self.loops >= 2 {
            return self.store_statement();
        }
        let ty = self.pick(&[Type::I32, self.world.word]);
        let [bound, other_bound] = [(); 2].map(|()| {
            let count = self.value(Kind::Small);
            self.resize(count, ty)
        });
        let first = Sweep {
            base: self.value(Kind::Data),
            offset: 0,
            ty: Type::I32,
            start: self.int(ty, 0),
            stride: 1,
            test: self.pick(&[Compare::Slt, Compare::Sle, Compare::Ule]),
            bound,
        };
        let mut second = first;
        match self.world.rng.u32(..12) {
            0 => second.base = self.value(Kind::Data),
            1 => second.offset = 4,
            2 => second.ty = self.pick(&[Type::I8, Type::I64]),
            3 => second.start = self.int(ty, 1),
            4 => second.stride = 2,
            5 => second.test = Compare::Slt,
            6 => second.bound = other_bound,
            _ => {}
        }
        self.sweep(first);
        self.disturb(first.base);
        if self.chance(10) {
            let condition = self.value(FLAG);
            self.when(condition, |this| this.sweep(second));
        } else {
            self.sweep(second);
        }
        self.read_element(first.base);
    }

    fn sweep(&mut self, sweep: Sweep) {
        let theta = self.theta();
        let [prologue, entry] = [(); 2].map(|()| self.graph.add_region(theta));
        let head = self.start_of(entry, &[(self.graph.ty(sweep.start), Kind::Index)]);
        let end = self.end_of(theta);
        let first = self.before(theta, |this| this.values_for(&head, &[sweep.start]));
        self.graph.set_exit(prologue, head.label, &first);
        self.loops += 1;
        self.inside(entry, |this| {
            this.arrive(&head);
            this.destinations.push(end.clone());
            this.disturb(sweep.base);
            // Both loops must spell the address alike, so nothing in it is left to chance.
            let (index, word) = (head.ports[1].0, this.world.word);
            let element = this.build().element(sweep.base, index, 4, word);
            let cell = this.cell_at(element, sweep.offset, Kind::Plain(sweep.ty));
            this.store_to(cell);
            let next = this.step(index, sweep.stride);
            let more = this.build().compare(sweep.test, next, sweep.bound);
            let (_, [again, done]) = this.fork(more);
            this.inside(again, |this| this.jump(&head, &[next]));
            this.inside(done, |this| this.jump(&end, &[]));
        });
        self.loops -= 1;
        self.arrive(&end);
    }

    /// Now and then, something that may keep the first loop's stores alive.
    fn disturb(&mut self, base: Node) {
        match self.world.rng.u32(..20) {
            0 => self.read_element(base),
            1 => self.leave_early(),
            2 => self.block(1),
            _ => {}
        }
    }

    fn read_element(&mut self, base: Node) {
        let offset = self.pick(&[0, 4, 8]);
        let cell = self.cell_at(base, offset, INT);
        self.load_from(cell);
    }
}
