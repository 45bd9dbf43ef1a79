//! Elements of arrays, with indices that may or may not wrap.

use jettison_graph::{Binary, Flags, Node, Type};

use super::body::{Body, Cell, INT, Kind};

impl Body<'_> {
    pub fn indexed_cell(&mut self, mut index: Node, ty: Type) -> Cell {
        let size = (self.world.size(ty) as u64).next_power_of_two().min(8) as i64;
        let (mut base, mut scale) = (self.value(Kind::Data), size);
        match self.world.rng.u32(..16) {
            0 => (base, scale) = (self.offset(base, 96), -size),
            1 => scale = 8,
            2..4 => index = self.step(index, 1),
            4 | 5 => index = self.vary(index),
            6 => {
                let other = self.existing(Kind::Index).unwrap_or(index);
                let other = self.resize(other, self.graph.ty(index));
                let sum = self.build().binary(Binary::Add, index, other);
                index = self.promise(sum, Flags::NSW);
            }
            7 => (base, index) = (self.offset(base, 4 * size), self.resize(index, Type::Int(3))),
            _ => {}
        }
        let offset = self.pick(&[0, 0, 0, size]);
        self.element_cell(base, index, scale, offset, ty)
    }

    pub fn element_cell(
        &mut self,
        base: Node,
        index: Node,
        scale: i64,
        offset: i64,
        ty: Type,
    ) -> Cell {
        let element = self.element(base, index, scale);
        Cell { tags: self.tags(base, 0, ty), ..self.cell_at(element, offset, Kind::Plain(ty)) }
    }

    /// One of the operations that alias analysis looks through, or takes a bound from.
    fn vary(&mut self, index: Node) -> Node {
        use Binary::{Add, And, LShr, Mul, Or, Shl, Sub, UMin, URem};
        let (op, by) = self.pick(&[
            (Add, 1),
            (Add, 1),
            (Add, 2),
            (Add, -1),
            (Sub, 1),
            (Mul, 2),
            (Mul, 3),
            (Shl, 1),
            (Or, 1),
            (And, 1),
            (And, 3),
            (UMin, 2),
            (URem, 3),
            (LShr, 1),
        ]);
        let flags = match op {
            Add | Sub | Mul | Shl => self.pick(&[Flags::empty(), Flags::NSW, Flags::NUW]),
            Or => Flags::DISJOINT,
            _ => Flags::empty(),
        };
        let varied = self.with_constant(op, index, by);
        self.promise(varied, flags)
    }

    /// Accesses to one array at indices made from one value, in a type so narrow that they wrap.
    pub fn neighbours(&mut self) {
        let (data, source) = (self.value(Kind::Data), self.variable_int());
        let base = self.offset(data, 64);
        let narrow = self.pick(&[Type::Int(2), Type::Int(3), Type::Int(3)]);
        let narrow = self.resize(source, narrow);
        for _ in 0..self.world.rng.u32(3..7) {
            let mut index = narrow;
            if self.chance(50) {
                index = self.vary(index);
            }
            if self.chance(30) {
                index = self.resize(index, Type::I8);
                if self.chance(50) {
                    index = self.vary(index);
                }
            }
            let (scale, offset) = (self.pick(&[4, 4, 4, 4, 8, 2]), self.pick(&[0, 0, 0, 4, -4, 8]));
            let cell = if self.chance(20) {
                self.cell_at(base, offset + 4, INT)
            } else {
                self.element_cell(base, index, scale, offset, Type::I32)
            };
            self.load_or_store(cell, 50);
        }
    }
}
