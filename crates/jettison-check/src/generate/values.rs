//! Picking and computing values.

use jettison_graph::{
    Binary, Cast, Compare, Constant, Flags, Float, Node, Op, Shape, Symbol, Type, truncate,
};

use super::body::{Body, FLAG, INT, Kind};
use super::world::{HEADER, SLOTS};
use crate::interpret::{Layout, Role};

impl Body<'_> {
    pub fn int(&mut self, ty: Type, value: i64) -> Node {
        self.build().int(ty, value)
    }

    pub fn keep(&mut self, node: Node, kind: Kind) -> Node {
        self.values.push((node, kind));
        node
    }

    /// A value of this kind that is in scope. Recent ones are likelier.
    pub fn existing(&mut self, kind: Kind) -> Option<Node> {
        let count = self.values.iter().filter(|it| it.1 == kind).count();
        let reach = if self.chance(40) { count.min(2) } else { count };
        let skip = self.world.rng.usize(..reach.max(1));
        self.values.iter().rev().filter(|it| it.1 == kind).nth(skip).map(|it| it.0)
    }

    pub fn value(&mut self, kind: Kind) -> Node {
        let share = if kind == FLAG { 35 } else { 75 };
        self.existing(kind).filter(|_| self.chance(share)).unwrap_or_else(|| self.fresh(kind))
    }

    pub fn variable(&mut self, kind: Kind) -> Node {
        let symbol = self.world.some_variable(self.unit, kind);
        self.address(symbol, 0)
    }

    pub fn address(&mut self, symbol: Symbol, offset: i64) -> Node {
        self.graph.constant(Type::PTR, Constant::Address { symbol, offset: offset as i32 })
    }

    pub fn null(&mut self) -> Node {
        self.graph.constant(Type::PTR, Constant::Bits(0))
    }

    fn fresh(&mut self, kind: Kind) -> Node {
        match kind {
            FLAG => self.comparison(),
            INT if self.chance(30) => self.value(Kind::Small),
            Kind::Plain(ty) => self.number(ty),
            Kind::Small if self.chance(25) => {
                let (value, mask) = (self.value(INT), self.pick(&[1, 3, 7]));
                self.with_constant(Binary::And, value, mask)
            }
            Kind::Small | Kind::Index => {
                let value = self.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5, 9, 17]);
                self.int(Type::I32, value)
            }
            Kind::Data | Kind::Record if self.chance(35) => self.follow(kind),
            Kind::Data if self.chance(50) => {
                let record = self.value(Kind::Record);
                self.offset(record, HEADER)
            }
            Kind::Cell if self.chance(40) => {
                let (data, offset) = (self.value(Kind::Data), self.pick(&[0, 4, 8]));
                self.offset(data, offset)
            }
            Kind::Maybe if self.chance(50) => self.null(),
            Kind::Maybe => self.value(Kind::Data),
            Kind::Code => {
                let leaf = self.world.some_leaf(self.unit);
                self.address(leaf, 0)
            }
            _ => self.variable(kind),
        }
    }

    /// Loads a pointer of this kind from the header of a record.
    pub fn follow(&mut self, kind: Kind) -> Node {
        let slots: Vec<_> = (0..SLOTS.len()).filter(|&it| SLOTS[it].1 == kind).collect();
        let (record, slot) = (self.value(Kind::Record), self.pick(&slots));
        let cell = self.slot(record, slot);
        self.load(cell)
    }

    fn number(&mut self, ty: Type) -> Node {
        if let Some(shape) = self.world.context().shape(ty) {
            let is_vector = matches!(shape, Shape::Vector { .. });
            let start = self.pick(&[
                Constant::Bits(0),
                Constant::Bits(0),
                Constant::Poison,
                Constant::Undef,
            ]);
            let mut whole = self.graph.constant(ty, start);
            for (index, part) in (0..).zip(self.parts(ty)) {
                if self.chance(80) {
                    let part = self.value(Kind::Plain(part));
                    whole = if is_vector {
                        let lane = self.int(Type::I32, index.into());
                        self.build().add(Op::InsertLane, ty, &[whole, part, lane])
                    } else {
                        self.build().add(Op::InsertField(index), ty, &[whole, part])
                    };
                }
            }
            return whole;
        }
        let bits = self.world.context().scalar_bits(ty).expect("it is no compound");
        let constant = match self.world.rng.u32(..100) {
            0 => self.pick(&[Constant::Undef, Constant::Poison]),
            1..40 if ty != Type::I32 => {
                let value = self.value(INT);
                return match ty {
                    Type::Float(_) => self.build().cast(Cast::SiToFp, value, ty),
                    _ => self.resize(value, ty),
                };
            }
            _ if ty == Type::Float(Float::Single) => {
                Constant::Bits(self.world.rng.f32().to_bits().into())
            }
            _ if ty == Type::Float(Float::Double) => Constant::Bits(self.world.rng.f64().to_bits()),
            1..75 => Constant::Bits(truncate(self.world.rng.u64(..8), bits)),
            _ => Constant::Bits(truncate(self.world.rng.u64(..), bits)),
        };
        self.graph.constant(ty, constant)
    }

    fn parts(&self, ty: Type) -> Vec<Type> {
        let layout = Layout { context: self.world.context(), role: Role::Original };
        layout.parts(ty).iter().map(|part| part.1).collect()
    }

    /// Extends or truncates an integer.
    pub fn resize(&mut self, value: Node, ty: Type) -> Node {
        let narrows = ty.int_bits() < self.graph.ty(value).int_bits();
        let op =
            if narrows { Cast::Trunc } else { self.pick(&[Cast::SExt, Cast::SExt, Cast::ZExt]) };
        let result = self.build().cast(op, value, ty);
        if result != value && op == Cast::ZExt && self.chance(50) {
            self.promise(result, Flags::NON_NEGATIVE);
        }
        result
    }

    /// Sets these flags as often as the style has it.
    pub fn promise(&mut self, node: Node, flags: Flags) -> Node {
        if self.chance(self.world.style.flags) {
            self.graph.set_flags(node, flags);
        }
        node
    }

    pub fn with_constant(&mut self, op: Binary, left: Node, right: i64) -> Node {
        let right = self.int(self.graph.ty(left), right);
        self.build().binary(op, left, right)
    }

    /// Adds a constant, likely with a promise not to wrap.
    pub fn step(&mut self, value: Node, by: i64) -> Node {
        let flags = if by < 0 {
            Flags::NSW
        } else {
            self.pick(&[Flags::NSW, Flags::NUW, Flags::NSW | Flags::NUW])
        };
        let sum = self.with_constant(Binary::Add, value, by);
        self.promise(sum, flags)
    }

    fn comparison(&mut self) -> Node {
        use Compare::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let op = self.pick(&[Eq, Ne, Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge]);
        let (op, left, right) = match (self.world.rng.u32(..20), self.existing(Kind::Index)) {
            (0, _) => (self.pick(&[Eq, Ne]), self.value(Kind::Data), self.value(Kind::Data)),
            (1..6, Some(index)) => {
                let bound = self.value(Kind::Small);
                (op, index, self.resize(bound, self.graph.ty(index)))
            }
            (6..9, _) => (op, self.value(INT), self.value(INT)),
            (9..12, _) => (op, self.value(Kind::Small), self.int(Type::I32, 2)),
            _ => {
                let (value, bit) = (self.variable_int(), self.pick(&[1, 2, 4]));
                let masked = self.with_constant(Binary::And, value, bit);
                (self.pick(&[Eq, Ne]), masked, self.int(Type::I32, 0))
            }
        };
        let result = self.build().compare(op, left, right);
        self.keep(result, FLAG)
    }

    /// An `i32` that is no constant, if there is one.
    pub fn variable_int(&mut self) -> Node {
        match self.existing(Kind::Index).filter(|_| self.chance(40)) {
            Some(index) => self.resize(index, Type::I32),
            None => self.existing(INT).unwrap_or_else(|| self.value(INT)),
        }
    }

    pub fn arithmetic(&mut self) {
        use Binary::{AShr, Add, And, LShr, Mul, Or, SMax, SMin, Shl, Sub, UMax, UMin};
        let (left, right) = (self.variable_int(), self.value(INT));
        let result = match self.world.rng.u32(..12) {
            0 => {
                let condition = self.value(FLAG);
                self.build().select(condition, left, right)
            }
            1 => self.build().freeze(left),
            2 => {
                let (op, amount) = (self.pick(&[Shl, LShr, AShr]), self.value(Kind::Small));
                let shifted = self.build().binary(op, left, amount);
                self.promise(shifted, if op == Shl { Flags::NUW } else { Flags::EXACT })
            }
            3 => {
                let op = self.pick(&[And, Or, SMax, SMin, UMax, UMin]);
                let result = self.build().binary(op, left, right);
                self.promise(result, if op == Or { Flags::DISJOINT } else { Flags::empty() })
            }
            4 => {
                let float = Kind::Plain(Type::Float(Float::Single));
                let (op, left, right) = (
                    self.pick(&[Binary::FAdd, Binary::FMul]),
                    self.value(float),
                    self.value(float),
                );
                let result = self.build().binary(op, left, right);
                return self.produce(result, float);
            }
            _ => {
                let (op, flags) =
                    (self.pick(&[Add, Add, Sub, Mul]), self.pick(&[Flags::NSW, Flags::NUW]));
                let result = self.build().binary(op, left, right);
                self.promise(result, flags)
            }
        };
        self.produce(result, INT);
    }

    /// A division that may be safe only where it stands.
    pub fn division(&mut self) {
        let op = self.pick(&[Binary::UDiv, Binary::SDiv, Binary::URem, Binary::SRem]);
        let (left, right) = (self.value(INT), self.value(Kind::Small));
        let divide = |this: &mut Self, left, right| {
            let result = this.build().binary(op, left, right);
            this.produce(result, INT);
        };
        match self.world.rng.u32(..4) {
            0 => divide(self, left, right),
            1 => {
                let least = self.with_constant(Binary::Shl, right, 31);
                let (zero, minus_one) = (self.int(Type::I32, 0), self.int(Type::I32, -1));
                let safe = self.build().compare(Compare::Eq, least, zero);
                self.when(safe, |this| divide(this, least, minus_one));
            }
            _ => {
                let zero = self.int(Type::I32, 0);
                let safe = self.build().compare(Compare::Ne, right, zero);
                if self.chance(50) {
                    self.when(safe, |this| divide(this, left, right));
                } else {
                    self.unless_leave(safe);
                    divide(self, left, right);
                }
            }
        }
    }

    /// Makes a value available, and may put it in the checksum.
    pub fn produce(&mut self, value: Node, kind: Kind) {
        self.keep(value, kind);
        if self.chance(self.world.style.observed) {
            self.observe(value);
        }
    }

    pub fn observe(&mut self, value: Node) {
        let ty = self.graph.ty(value);
        match ty {
            Type::Int(bits @ 33..) => {
                let high = self.with_constant(Binary::LShr, value, (bits - 32).into());
                for half in [value, high] {
                    let half = self.resize(half, Type::I32);
                    self.observe(half);
                }
            }
            Type::Int(_) => {
                let (value, scaled) =
                    (self.resize(value, Type::I32), self.with_constant(Binary::Mul, self.sum, 33));
                self.sum = self.build().binary(Binary::Xor, scaled, value);
            }
            Type::Float(float) => {
                let bits = self.build().cast(Cast::Bitcast, value, Type::Int(float.bits()));
                self.observe(bits);
            }
            Type::Compound(_) => {
                let is_vector =
                    matches!(self.world.context().shape(ty), Some(Shape::Vector { .. }));
                for (index, part) in (0..).zip(self.parts(ty)) {
                    let lane = self.int(Type::I32, index.into());
                    let part = if is_vector {
                        self.build().add(Op::ExtractLane, part, &[value, lane])
                    } else {
                        self.build().add(Op::ExtractField(index), part, &[value])
                    };
                    self.observe(part);
                }
            }
            Type::Ptr(_) | Type::Void | Type::Token => {}
        }
    }

    pub fn offset(&mut self, base: Node, offset: i64) -> Node {
        if let Op::Const(Constant::Address { symbol, offset: start }) = self.graph.op(base)
            && self.chance(60)
        {
            return self.address(symbol, i64::from(start) + offset);
        }
        let address = self.build().offset(base, offset);
        if address != base {
            self.promise_inbounds(address, offset > 0);
        }
        address
    }

    pub fn element(&mut self, base: Node, mut index: Node, scale: i64) -> Node {
        let word = self.world.word;
        if self.chance(85) {
            index = self.resize(index, word);
        }
        let address = self.build().element(base, index, scale, word);
        self.promise_inbounds(address, scale > 0);
        address
    }

    fn promise_inbounds(&mut self, address: Node, forward: bool) {
        let unsigned = if forward && self.chance(40) { Flags::NUW } else { Flags::empty() };
        self.promise(address, Flags::INBOUNDS | Flags::NSW | unsigned);
    }

    /// A pointer that is harder to see through.
    pub fn new_pointer(&mut self) {
        let kind = self.pick(&[Kind::Data, Kind::Data, Kind::Data, Kind::Record, Kind::Cell]);
        let (base, word) = (self.value(kind), self.world.word);
        let pointer = match self.world.rng.u32(..10) {
            0..3 => {
                let (condition, other) = (self.value(FLAG), self.value(kind));
                self.build().select(condition, base, other)
            }
            3 => {
                let mut number = self.build().cast(Cast::PtrToInt, base, word);
                if kind == Kind::Data && self.chance(50) {
                    number = self.with_constant(Binary::Add, number, 4);
                }
                self.build().cast(Cast::IntToPtr, number, Type::PTR)
            }

            4..6 => {
                let offset = self.pick(&[1, 4, 4, 8, 16]);
                self.offset(base, offset)
            }
            6 if kind == Kind::Data => {
                // Out of the object and back, which only a GEP without flags may do.
                let far = self.build().offset(base, -4096);
                self.build().offset(far, 4096)
            }
            7 if kind == Kind::Data => {
                let index = self.value(Kind::Small);
                self.element(base, index, 4)
            }
            _ if kind == Kind::Cell => self.variable(kind),
            _ => self.follow(kind),
        };
        self.keep(pointer, kind);
    }
}
