//! Branches, joins and early exits.

use jettison_graph::{
    Binary, Compare, Constant, Label, Landing, Node, Op, Opaque, Place, Region, Type,
};

use super::Host;
use super::body::{Body, FLAG, INT, Kind};

/// A label with its ports. The first is the checksum.
#[derive(Clone)]
pub struct Destination {
    pub label: Label,
    pub ports: Vec<(Node, Kind)>,
}

impl Body<'_> {
    /// Gives a label a port for the checksum, one for each of `fixed`, and perhaps some more.
    pub fn destination(&mut self, label: Label, fixed: &[(Type, Kind)]) -> Destination {
        let mut kinds = [&[(Type::I32, INT)], fixed].concat();
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2]) {
            let kind = self.pick(&[
                INT,
                INT,
                INT,
                FLAG,
                Kind::Small,
                Kind::Data,
                Kind::Data,
                Kind::Record,
                Kind::Cell,
            ]);
            kinds.push((kind.ty(), kind));
        }
        let port = |&(ty, kind): &(Type, Kind)| (self.graph.add_port(label, ty, &[]), kind);
        let mut ports: Vec<_> = kinds.iter().rev().map(port).collect();
        ports.reverse();
        Destination { label, ports }
    }

    pub fn end_of(&mut self, node: Node) -> Destination {
        self.destination(self.graph.end(node), &[])
    }

    pub fn start_of(&mut self, region: Region, fixed: &[(Type, Kind)]) -> Destination {
        self.destination(self.graph.label(region).expect("it is a join or an entry"), fixed)
    }

    pub fn jump(&mut self, to: &Destination, fixed: &[Node]) {
        let values = self.values_for(to, fixed);
        self.graph.set_exit(self.region, to.label, &values);
    }

    /// A value for each port. Those beyond `fixed` get whatever is at hand.
    pub fn values_for(&mut self, to: &Destination, fixed: &[Node]) -> Vec<Node> {
        let mut values = [&[self.sum], fixed].concat();
        for &(_, kind) in &to.ports[values.len()..] {
            values.push(match kind {
                FLAG if self.chance(70) => {
                    let truth = self.pick(&[0, 1]);
                    self.int(Type::BOOL, truth)
                }
                _ => self.value(kind),
            });
        }
        values
    }

    /// Goes on from just after a label.
    pub fn arrive(&mut self, at: &Destination) {
        self.sum = at.ports[0].0;
        for &(port, kind) in &at.ports[1..] {
            if kind == INT { self.produce(port, kind) } else { _ = self.keep(port, kind) }
        }
    }

    /// A gamma on `condition`, with the arm for true first. Often the test is negated.
    pub fn fork(&mut self, condition: Node) -> (Node, [Region; 2]) {
        if let Op::Compare(op) = self.graph.op(condition)
            && self.chance(30)
        {
            let [left, right] = [0, 1].map(|index| self.graph.input(condition, index));
            let negated = self.build().compare(op.negated(), left, right);
            let (gamma, [no, yes]) = self.build().structure(Op::Branch, &[negated]);
            return (gamma, [yes, no]);
        }
        self.build().structure(Op::Branch, &[condition])
    }

    /// Writes an arm that rejoins at `end`.
    fn arm(&mut self, arm: Region, end: &Destination, write: impl FnOnce(&mut Self)) {
        self.inside(arm, |this| {
            write(this);
            this.jump(end, &[]);
        });
    }

    /// Returns the two arms.
    pub fn when(&mut self, condition: Node, write: impl FnOnce(&mut Self)) -> [Region; 2] {
        let (gamma, [yes, no]) = self.fork(condition);
        let end = self.end_of(gamma);
        self.arm(yes, &end, write);
        self.arm(no, &end, |_| {});
        self.arrive(&end);
        [yes, no]
    }

    /// A gamma one of whose arms `leave` writes and ends. Returns that arm, and the other.
    pub fn divert(
        &mut self,
        condition: Node,
        on: bool,
        leave: impl FnOnce(&mut Self),
    ) -> [Region; 2] {
        let (gamma, mut arms) = self.fork(condition);
        if !on {
            arms.reverse();
        }
        self.graph.set_exit(arms[1], self.graph.end(gamma), &[]);
        self.inside(arms[0], leave);
        arms
    }

    /// A condition that seldom holds.
    pub fn rarely(&mut self) -> Node {
        let (value, mask) = (self.variable_int(), self.pick(&[3, 7]));
        let (masked, wanted) =
            (self.with_constant(Binary::And, value, mask), self.pick(&[1, 2, 3]));
        let wanted = self.int(Type::I32, wanted);
        self.build().compare(Compare::Eq, masked, wanted)
    }

    pub fn weigh(&mut self, [cold, hot]: [Region; 2]) {
        if self.chance(70) {
            self.graph.set_weight(cold, 1);
            self.graph.set_weight(hot, 2000);
        }
    }

    pub fn when_rarely(&mut self, leave: impl FnOnce(&mut Self)) {
        let condition = self.rarely();
        let arms = self.divert(condition, true, leave);
        self.weigh(arms);
    }

    /// Ends the region by going somewhere further out.
    pub fn leave(&mut self) {
        if !self.destinations.is_empty() && self.chance(80) {
            let to = self.destinations[self.world.rng.usize(..self.destinations.len())].clone();
            self.jump(&to, &[]);
        } else if self.world.style.abrupt && self.chance(50) {
            self.abort();
        } else {
            self.ret();
        }
    }

    pub fn unless_leave(&mut self, condition: Node) {
        self.divert(condition, false, Self::leave);
    }

    pub fn leave_early(&mut self) {
        let condition = if self.destinations.is_empty() { self.rarely() } else { self.value(FLAG) };
        self.divert(condition, true, |this| {
            this.block(2);
            this.leave();
        });
    }

    pub fn branch(&mut self) {
        let condition = self.value(FLAG);
        if self.chance(40) {
            let arms = self.when(condition, |this| this.block(3));
            if self.chance(20) {
                self.weigh(arms);
            }
            return;
        }
        let (gamma, arms) = self.fork(condition);
        self.fill_arms(gamma, &arms);
    }

    pub fn switch(&mut self) {
        let value = if self.chance(50) { self.value(Kind::Small) } else { self.variable_int() };
        self.switch_on(value);
    }

    fn switch_on(&mut self, value: Node) {
        let count = self.world.rng.u32(2..=4);
        let mut cases: Vec<_> =
            (0..5).map(|it| (Constant::Bits(it), self.world.rng.u32(..count))).collect();
        cases.retain(|case| case.1 != 0);
        cases.extend((1..count).map(|arm| (Constant::Bits(u64::from(arm) + 4), arm)));
        let cases = self.graph.cases.push(cases);
        let gamma = self.build().add(Op::Switch(cases), Type::Void, &[value]);
        let arms: Vec<_> = (0..count).map(|_| self.graph.add_region(gamma)).collect();
        self.fill_arms(gamma, &arms);
    }

    /// An `indirectbr`, on whose edges to other joins no code can land.
    pub fn computed_goto(&mut self) {
        if !self.world.style.closed || self.world.host == Host::Native {
            return self.store_statement();
        }
        let (selector, count) = (self.value(Kind::Small), self.pick(&[2, 3]));
        let mut targets = self.destinations.clone();
        let gamma = self.build().add(Op::Opaque(Opaque::Pinned), Type::Void, &[selector]);
        let arms: Vec<_> = (0..count).map(|_| self.graph.add_region(gamma)).collect();
        let end = self.end_of(gamma);
        targets.push(end.clone());
        self.arm(arms[0], &end, |this| this.block(2));
        for &arm in &arms[1..] {
            let to = targets[self.world.rng.usize(..targets.len())].clone();
            let values = self.before(gamma, |this| this.values_for(&to, &[]));
            self.graph.set_exit(arm, to.label, &values);
            self.graph.set_landing(arm, Landing::Closed);
        }
        self.arrive(&end);
    }

    /// Runs `write`, and then moves the last structure of the region after what it wrote.
    pub fn before<T>(&mut self, structure: Node, write: impl FnOnce(&mut Self) -> T) -> T {
        let result = write(self);
        self.graph.move_to(structure, Place::End(self.region));
        result
    }

    /// Often the arms all access one cell, which is then loaded.
    fn fill_arms(&mut self, gamma: Node, arms: &[Region]) {
        let shared = self.cells.last().copied().filter(|_| self.chance(40));
        let end = self.end_of(gamma);
        for &arm in arms {
            self.arm(arm, &end, |this| {
                this.destinations.push(end.clone());
                match shared {
                    Some(cell) if this.chance(50) => _ = this.store_to(cell),
                    Some(cell) if this.chance(50) => this.load_from(cell),
                    _ => {}
                }
                this.block(3);
            });
        }
        self.arrive(&end);
        if let Some(cell) = shared {
            self.load_from(cell);
        }
    }

    /// Joins that the regions before them reach in any pattern.
    pub fn scope(&mut self) {
        let scope = self.build().add(Op::Scope, Type::Void, &[]);
        let regions: Vec<_> =
            (0..self.pick(&[1, 2, 3, 4])).map(|_| self.graph.add_region(scope)).collect();
        let mut places: Vec<_> =
            regions[1..].iter().map(|&join| self.start_of(join, &[])).collect();
        places.push(self.end_of(scope));
        for (index, &region) in regions.iter().enumerate() {
            self.inside(region, |this| {
                if index > 0 {
                    this.arrive(&places[index - 1]);
                }
                let ahead = &places[index..];
                this.destinations.extend_from_slice(ahead);
                this.block(2);
                let (condition, far) = (this.value(FLAG), this.world.rng.usize(..ahead.len()));
                if this.graph.exits(ahead[0].label).is_empty() && far > 0 {
                    this.divert(condition, true, |this| this.jump(&ahead[0], &[]));
                    this.block(2);
                }
                this.jump(&ahead[far], &[]);
            });
        }
        self.arrive(&places[places.len() - 1]);
    }

    /// One arm stores and the other clobbers; a flag that they set steers a later load.
    pub fn correlate(&mut self) {
        let (cell, condition) = (self.cell(), self.value(FLAG));
        let (gamma, arms) = self.fork(condition);
        let kind = self.pick(&[FLAG, Kind::Small]);
        let end = self.destination(self.graph.end(gamma), &[(kind.ty(), kind)]);
        for (truth, arm) in (0..).zip(arms) {
            self.inside(arm, |this| {
                if this.chance(70) {
                    this.store_to(cell);
                }
                this.block(2);
                let flag =
                    if this.chance(90) { this.int(kind.ty(), truth) } else { this.value(kind) };
                this.jump(&end, &[flag]);
            });
        }
        self.arrive(&end);
        self.block(1);
        let mut flag = if self.chance(25) { condition } else { end.ports[1].0 };
        if self.graph.ty(flag) == Type::I32 && self.chance(30) {
            self.cells.push(cell);
            return self.switch_on(flag);
        }
        if self.graph.ty(flag) != Type::BOOL || self.chance(20) {
            let (op, truth) = (self.pick(&[Compare::Eq, Compare::Ne]), self.pick(&[0, 1]));
            let truth = self.int(self.graph.ty(flag), truth);
            flag = self.build().compare(op, flag, truth);
        }
        if self.chance(30) {
            self.unless_leave(flag);
            return self.load_from(cell);
        }
        self.when(flag, |this| {
            this.block(1);
            this.load_from(cell);
        });
        if self.chance(30) {
            self.load_from(cell);
        }
    }

    /// A load whose base or index was merged or selected from those of earlier accesses.
    pub fn merged_address(&mut self) {
        let (base, kind) =
            (self.value(Kind::Data), self.pick(&[Kind::Data, Kind::Data, Kind::Small]));
        let (choices, offset) = ([(); 2].map(|()| self.value(kind)), self.pick(&[0, 4]));
        let cell = |this: &mut Self, choice| match kind {
            Kind::Data => this.cell_at(choice, offset, INT),
            _ => this.element_cell(base, choice, 4, offset, Type::I32),
        };
        let access = |this: &mut Self, choice| {
            let cell = cell(this, choice);
            if this.chance(85) {
                this.load_or_store(cell, 60);
            }
            this.block(1);
        };
        let condition = self.value(FLAG);
        let merged = if self.chance(40) {
            choices.into_iter().for_each(|choice| access(self, choice));
            self.build().select(condition, choices[0], choices[1])
        } else {
            let (gamma, arms) = self.fork(condition);
            let end = self.destination(self.graph.end(gamma), &[(kind.ty(), kind)]);
            for (arm, choice) in arms.into_iter().zip(choices) {
                self.inside(arm, |this| {
                    access(this, choice);
                    this.jump(&end, &[choice]);
                });
            }
            self.arrive(&end);
            end.ports[1].0
        };
        self.block(1);
        let cell = cell(self, merged);
        self.load_from(cell);
    }
}
