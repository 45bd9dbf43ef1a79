//! Values, their bytes in memory, and the conversion between the two.

use std::rc::Rc;

use jettison_graph::{Context, Shape, Type};
use smallvec::SmallVec;

use super::Role;
use super::memory::Tag;

/// An integer, float or pointer of at most 128 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scalar {
    /// Zero wherever `undef` is set.
    pub bits: u128,
    pub undef: u128,
    pub poison: bool,
    /// What it may access. Integers carry it too, so that pointers can travel in them.
    pub provenance: Option<Tag>,
}

pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

impl Scalar {
    pub const POISON: Self = Self { bits: 0, undef: 0, poison: true, provenance: None };

    pub fn of(bits: impl Into<u128>) -> Self {
        Self { bits: bits.into(), ..Self::default() }
    }

    pub fn undef(width: u32) -> Self {
        Self { undef: mask(width), ..Self::default() }
    }

    pub fn is_defined(self) -> bool {
        !self.poison && self.undef == 0
    }

    /// Whether it is the same number wherever the objects lie.
    pub fn is_number(self) -> bool {
        self.is_defined() && self.provenance.is_none()
    }

    /// Whether a program that yields `self` may yield `other` once optimized.
    pub fn allows(self, other: Self) -> bool {
        self.poison
            || !other.poison
                && (self.provenance.is_some()
                    || (other.undef | (self.bits ^ other.bits)) & !self.undef == 0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Scalar(Scalar),
    /// Lanes, elements or fields.
    Parts(Rc<[Value]>),
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl Value {
    pub const POISON: Self = Self::Scalar(Scalar::POISON);

    /// The scalar itself, or the first one inside.
    pub fn scalar(&self) -> Scalar {
        match self {
            Self::Scalar(scalar) => *scalar,
            Self::Parts(parts) => parts[0].scalar(),
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Scalar(_) => std::slice::from_ref(self),
            Self::Parts(parts) => parts,
        }
    }

    pub fn is_defined(&self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.is_defined(),
            Self::Parts(parts) => parts.iter().all(Self::is_defined),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Byte {
    pub bits: u8,
    pub undef: u8,
    pub poison: u8,
    /// Which byte of its scalar it was.
    pub position: u8,
    pub provenance: Option<Tag>,
}

impl Byte {
    pub const UNDEF: Self = Self { bits: 0, undef: !0, poison: 0, position: 0, provenance: None };
    pub const POISON: Self = Self { undef: 0, poison: !0, ..Self::UNDEF };

    pub fn of(bits: u8) -> Self {
        Self { bits, ..Self::default() }
    }

    pub fn scalar(self) -> Scalar {
        let Self { bits, undef, poison, provenance, .. } = self;
        Scalar { bits: bits.into(), undef: undef.into(), poison: poison != 0, provenance }
    }
}

pub type Bytes = SmallVec<[Byte; 16]>;

/// The types of a module, as seen by one run.
#[derive(Clone, Copy)]
pub struct Layout<'m> {
    pub context: &'m Context,
    pub role: Role,
}

impl Layout<'_> {
    pub fn size(self, ty: Type) -> usize {
        self.context.size_of(ty).expect("the type has a size") as usize
    }

    pub fn width(self, ty: Type) -> u32 {
        self.context.scalar_bits(ty).expect("the type is a scalar")
    }

    /// The parts of a compound type, each with its offset in bits. A scalar has none.
    pub fn parts(self, ty: Type) -> SmallVec<[(usize, Type); 8]> {
        match self.context.shape(ty) {
            Some(&Shape::Vector { lane, lanes }) => {
                (0..lanes).map(|index| ((index * self.width(lane)) as usize, lane)).collect()
            }
            Some(&Shape::Array { element, stride, length }) => {
                (0..length).map(|index| (8 * (index * stride) as usize, element)).collect()
            }
            Some(Shape::Struct(fields)) => {
                fields.iter().map(|&(offset, field)| (8 * offset as usize, field)).collect()
            }
            Some(Shape::Opaque) | None => SmallVec::new(),
        }
    }

    /// A value whose every scalar is `make` of its width.
    pub fn filled(self, ty: Type, make: fn(u32) -> Scalar) -> Value {
        match ty {
            Type::Compound(_) => {
                Value::Parts(self.parts(ty).iter().map(|it| self.filled(it.1, make)).collect())
            }
            _ => make(self.context.scalar_bits(ty).unwrap_or(1)).into(),
        }
    }

    pub fn encode(self, ty: Type, value: &Value) -> Bytes {
        let mut bytes = Bytes::from_elem(Byte::UNDEF, self.size(ty));
        self.encode_into(ty, value, &mut bytes);
        bytes
    }

    fn encode_into(self, ty: Type, value: &Value, bytes: &mut [Byte]) {
        let Value::Scalar(scalar) = value else {
            for ((offset, part), value) in self.parts(ty).into_iter().zip(value.parts()) {
                if let Some(bit) = self.packed_bit(ty, offset) {
                    let (byte, lane) = (&mut bytes[offset / 8], value.scalar());
                    byte.bits |= (lane.bits as u8) << bit;
                    byte.undef &= !((lane.undef as u8 ^ 1) << bit);
                    byte.poison |= u8::from(lane.poison) << bit;
                } else {
                    self.encode_into(part, value, &mut bytes[offset / 8..]);
                }
            }
            return;
        };
        let (size, undef) = (self.size(ty), scalar.undef | !mask(self.width(ty)));
        for position in 0..size {
            bytes[self.index_of(position, size)] = Byte {
                bits: (scalar.bits >> (8 * position)) as u8,
                undef: (undef >> (8 * position)) as u8,
                poison: if scalar.poison { !0 } else { 0 },
                position: position as u8,
                provenance: scalar.provenance,
            };
        }
    }

    pub fn decode(self, ty: Type, bytes: &[Byte]) -> Value {
        if !matches!(ty, Type::Compound(_)) {
            return self.decode_scalar(ty, bytes).into();
        }
        let part = |(offset, part): (usize, Type)| match self.packed_bit(ty, offset) {
            Some(bit) => {
                let byte = bytes[offset / 8];
                let [bits, undef, poison] =
                    [byte.bits, byte.undef, byte.poison].map(|bits| bits >> bit & 1);
                let undef = undef | u8::from(byte.provenance.is_some());
                Byte { bits: bits & !undef, undef, poison, ..Byte::default() }.scalar().into()
            }
            None => self.decode(part, &bytes[offset / 8..]),
        };
        Value::Parts(self.parts(ty).into_iter().map(part).collect())
    }

    fn decode_scalar(self, ty: Type, bytes: &[Byte]) -> Scalar {
        let (size, width) = (self.size(ty), self.width(ty));
        let mut scalar = Scalar { provenance: bytes[0].provenance, ..Scalar::default() };
        let (mut intact, mut addresses) = (true, false);
        for position in 0..size {
            let byte = bytes[self.index_of(position, size)];
            if byte.poison != 0 {
                return Scalar::POISON;
            }
            scalar.bits |= u128::from(byte.bits) << (8 * position);
            scalar.undef |= u128::from(byte.undef) << (8 * position);
            intact &= byte.provenance == scalar.provenance && byte.position == position as u8;
            addresses |= byte.provenance.is_some();
        }
        if self.role == Role::Original {
            let torn = addresses && !(intact && size == self.size(Type::PTR));
            // A type such as `i20` can be read only from a store of the same type.
            let padding = mask(8 * size as u32) & !mask(width);
            if torn || padding != 0 && scalar.undef != padding {
                return Scalar::undef(width);
            }
        }
        Scalar { bits: scalar.bits & mask(width), undef: scalar.undef & mask(width), ..scalar }
    }

    fn index_of(self, position: usize, size: usize) -> usize {
        if self.context.layout.big_endian { size - 1 - position } else { position }
    }

    /// For a vector of `i1`, which bit of its byte the lane at `offset` is.
    fn packed_bit(self, ty: Type, offset: usize) -> Option<usize> {
        matches!(self.context.shape(ty), Some(Shape::Vector { lane: Type::BOOL, .. }))
            .then(|| self.index_of(offset % 8, 8))
    }
}
