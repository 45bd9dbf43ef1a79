//! Calls, and the procedures that drive and watch a program.

use jettison_graph::{
    AliasTags, Behaviour, BehaviourData, Binary, Capture, Compare, Landing, Linkage, Node, Op,
    Passing, Symbol, Touch, Traits, Type,
};

use super::body::{Body, Cell, INT, Kind, PARAMETERS};
use super::world::{BUFFER, Function, HEADER};

impl Body<'_> {
    /// Attributes that may well be too strong.
    fn behaviour(&mut self, function: Function) -> Behaviour {
        let mut data = BehaviourData::unknown();
        let share = self.world.style.attributes;
        if self.chance(share) {
            let touch = self.pick(&[Touch::empty(), Touch::empty(), Touch::READ]);
            data = BehaviourData::touching(touch, Traits::empty());
        }
        let traits = [
            Traits::NO_UNWIND,
            Traits::WILL_RETURN,
            Traits::NO_FREE,
            Traits::NO_SYNC,
            Traits::NO_CALLBACK,
        ];
        data.traits = traits.into_iter().filter(|_| self.chance(share)).collect();
        let capture = if self.chance(share) { Capture::None } else { Capture::Full };
        for kind in PARAMETERS {
            data.passing.push(match kind.ty() {
                Type::PTR => Passing { touch: data.arguments, capture, by_value: None },
                _ => Passing { touch: Touch::empty(), capture: Capture::None, by_value: None },
            });
        }
        if function.by_value {
            let by_value = Some(BUFFER as u64 / 2);
            data.passing[1] = Passing { touch: Touch::READ, capture: Capture::None, by_value };
        }
        self.world.intern(data)
    }

    /// Calls a function, or another of the same type through a pointer.
    fn call(&mut self, function: Function, inputs: &[Node], behaviour: Behaviour, catches: bool) {
        let kind = if function.returns_pointer { Kind::Data } else { INT };
        let call = self.build().add(Op::Call(behaviour, AliasTags::default()), kind.ty(), inputs);
        if !catches {
            return self.produce(call, kind);
        }
        let [returned, unwound] = [(); 2].map(|()| self.graph.add_region(call));
        self.graph.set_landing(unwound, Landing::Pad);
        let end = self.destination(self.graph.end(call), &[(kind.ty(), kind)]);
        self.inside(returned, |this| this.jump(&end, &[call]));
        self.inside(unwound, |this| {
            if this.returns.is_some() {
                this.block(2);
                if this.chance(40) {
                    return this.terminate(Op::Unwind);
                }
            }
            let other = this.value(kind);
            this.jump(&end, &[other]);
        });
        self.arrive(&end);
    }

    fn callable(&self) -> Vec<Function> {
        let below = self.world.functions[..self.rank].iter().copied();
        below.filter(|it| self.world.can_name(self.unit, it.symbol)).collect()
    }

    pub fn call_statement(&mut self) {
        let callable = self.callable();
        if callable.is_empty() || self.loops > 2 {
            return self.bump();
        }
        let mut function = self.pick(&callable);
        let mut inputs = PARAMETERS.map(|kind| self.value(kind)).to_vec();
        let mut guard = None;
        if self.rank >= self.world.leaves && self.chance(20) {
            function = self.world.functions[0];
            inputs.push(if self.chance(60) {
                self.follow(Kind::Code)
            } else {
                self.value(Kind::Code)
            });
        } else {
            if self.returns.is_some() && self.loops == 0 && self.chance(8) {
                function = self.world.functions[self.rank];
                let (depth, zero) = (self.graph.param(5), self.int(Type::I32, 0));
                inputs[5] = self.with_constant(Binary::LShr, depth, 2);
                guard = Some(self.build().compare(Compare::Ne, depth, zero));
            }
            inputs.push(self.address(function.symbol, 0));
        }
        let (behaviour, catches) =
            (self.behaviour(function), self.chance(self.world.style.invokes));
        match guard {
            Some(guard) => {
                _ = self.when(guard, |this| this.call(function, &inputs, behaviour, catches))
            }
            None => self.call(function, &inputs, behaviour, catches),
        }
    }

    /// A call that claims to do nothing at all, until a run shows otherwise.
    pub fn helper_call(&mut self) -> Node {
        if self.world.helpers.len() < 3 {
            return self.variable_int();
        }
        let index = self.pick(&[0, 1, 1, 2, 2]);
        let mut traits =
            Traits::NO_UNWIND | Traits::WILL_RETURN | Traits::NO_FREE | Traits::NO_SYNC;
        traits.set(Traits::SPECULATABLE, index == 0);
        let mut data = BehaviourData::touching(Touch::empty(), traits);
        data.passing =
            vec![Passing { touch: Touch::empty(), capture: Capture::None, by_value: None }; 2];
        if index > 0 && !self.chance(self.world.style.attributes.max(60)) {
            data = BehaviourData::unknown();
        }
        let (behaviour, helper) = (self.world.intern(data), self.world.helpers[index]);
        let arguments = [Kind::Data, Kind::Small].map(|kind| self.value(kind));
        self.build().call(behaviour, helper, Type::I32, &arguments)
    }

    pub fn rare_call(&mut self) {
        let condition = self.rarely();
        let arms = self.when(condition, |this| {
            this.call_statement();
            this.block(1);
        });
        self.weigh(arms);
    }

    pub fn output(&mut self, value: Node) {
        let (symbol, behaviour) = self.world.output();
        self.build().call(behaviour, symbol, Type::Void, &[value]);
    }

    pub fn output_statement(&mut self) {
        let value = if self.chance(50) { self.sum } else { self.value(INT) };
        self.output(value);
    }

    fn call_procedure(&mut self, procedure: Symbol, traits: Traits) {
        let behaviour = self.world.intern(BehaviourData::touching(Touch::all(), traits));
        self.build().call(behaviour, procedure, Type::Void, &[]);
    }

    /// Ends the region by unwinding or exiting.
    pub fn abort(&mut self) {
        if self.chance(50) {
            self.output(self.sum);
        }
        if self.chance(60) {
            return self.terminate(Op::Unwind);
        }
        self.call_procedure(self.world.quit, Traits::NO_RETURN | Traits::NO_UNWIND | Traits::COLD);
        self.terminate(Op::Unreachable);
    }

    fn call_reports(&mut self) {
        for report in self.world.reports.clone() {
            self.call_procedure(report, Traits::empty());
        }
    }

    pub fn quit(&mut self) {
        self.call_reports();
        let (symbol, behaviour) = self.world.exit();
        let status = self.int(Type::I32, 0);
        self.build().call(behaviour, symbol, Type::Void, &[status]);
    }

    /// Prints the start of most internal variables, which nothing outside could see otherwise.
    pub fn report(&mut self) {
        for (symbol, kind) in self.world.variables.clone() {
            let internal = self.world.context().symbols[symbol].linkage == Linkage::Internal;
            if internal && self.world.can_name(self.unit, symbol) && self.chance(85) {
                let start = if matches!(kind, Kind::Record | Kind::Table) { HEADER } else { 0 };
                for index in 0..if kind == Kind::Cell { 1 } else { 4 } {
                    let address = self.address(symbol, start + 4 * index);
                    let value = self.build().load(Type::I32, address);
                    self.output(value);
                }
            }
        }
    }

    /// Reads and writes what it can reach, itself and through an exported function.
    pub fn thread(&mut self) {
        let variables = self.world.variables.clone().into_iter().filter(|it| it.1 != Kind::Table);
        for (symbol, kind) in variables {
            if self.world.can_name(self.unit, symbol) {
                let base = self.address(symbol, if kind == Kind::Record { HEADER } else { 0 });
                for index in 0..if kind == Kind::Cell { 1 } else { 3 } {
                    self.cell_at(base, 4 * index, INT);
                }
            }
        }
        for _ in 0..3 {
            self.fixed_cell(Type::I32);
        }
        for cell in self.cells.clone().into_iter().filter(|cell| cell.kind == INT) {
            let cell = Cell { tags: AliasTags::default(), ..cell };
            let old = self.load(cell);
            self.observe(old);
            if self.chance(50) {
                let next = self.with_constant(Binary::Add, old, 1);
                let next = self.with_constant(Binary::And, next, 7);
                self.store(cell, next);
            }
        }
        self.output(self.sum);
        if self.chance(30) {
            self.call_reports();
        }
        if self.chance(20) {
            self.rank = 1;
            self.call_statement();
        }
    }

    /// A buffer or record for one argument: a new one, or a global.
    fn argument_object(&mut self, kind: Kind) -> Node {
        if !self.chance(self.world.style.heap) {
            return self.variable(kind);
        }
        let object = self.allocate(Self::size_of(kind));
        self.initialize(object, kind, 100);
        object
    }

    /// Arguments whose pointers are apart, equal, adjacent, or overlap in part.
    fn arguments(&mut self) -> Vec<Node> {
        let record = self.argument_object(Kind::Record);
        let count = self.pick(&[0, 1, 2, 2, 3, 4, 5, 8, 12, 17, 20]);
        let [mut a, mut b] = [0, 1].map(|index| self.address(self.world.variables[index].0, 0));
        if self.chance(self.world.style.heap) {
            a = self.argument_object(Kind::Data);
        }
        let mut cell = self.build().offset(record, HEADER + BUFFER - 4);
        if self.chance(self.world.style.overlap) {
            if self.chance(35) {
                a = self.build().offset(record, HEADER);
            }
            let distance = self.pick(&[
                0,
                0,
                1,
                4,
                4,
                8,
                12,
                count,
                4 * count,
                (4 * count - 4).max(0),
                4 * count + 4,
            ]);
            if self.chance(70) {
                b = self.build().offset(a, distance);
            }
            if self.chance(50) {
                cell = self.build().offset(a, distance);
            } else if self.chance(50) {
                cell = self.variable(Kind::Cell);
            }
            if self.chance(50) {
                (a, b) = (b, a);
            }
        }
        if self.chance(self.world.style.heap.max(30)) {
            for (slot, offset) in [0, 0, 4 * count].into_iter().enumerate() {
                let (slot, pointer) = (self.slot(record, slot), self.build().offset(a, offset));
                self.store(slot, pointer);
            }
        }
        let null = self.null();
        let (maybe, number) = (self.pick(&[null, null, a, b]), self.world.rng.i64(-2..16));
        self.values.extend([(record, Kind::Record), (a, Kind::Data)]);
        vec![record, a, b, cell, maybe, self.int(Type::I32, count), self.int(Type::I32, number)]
    }

    pub fn entry(&mut self) {
        let callable = self.callable();
        let mut inputs = self.arguments();
        for round in 0..self.pick(&[1, 1, 2]) {
            let top = self.chance(if round == 0 { 80 } else { 30 });
            let function = if top { callable[callable.len() - 1] } else { self.pick(&callable) };
            let mut data = BehaviourData::unknown();
            if function.by_value {
                let by_value = Some(BUFFER as u64 / 2);
                data.passing = vec![Passing::UNKNOWN, Passing { by_value, ..Passing::UNKNOWN }];
            }
            let behaviour = self.world.intern(data);
            inputs.truncate(PARAMETERS.len());
            inputs.push(self.address(function.symbol, 0));
            let observed = std::mem::replace(&mut self.world.style.observed, 100);
            self.call(function, &inputs, behaviour, true);
            self.world.style.observed = observed;
        }
        // Objects on the heap are compared only if something leads to them.
        let keeper = self.variable(Kind::Record);
        for (slot, object) in [(3, inputs[0]), (0, inputs[1])] {
            let slot = self.slot(keeper, slot);
            self.store(slot, object);
        }
        self.output(self.sum);
        self.call_reports();
    }
}
