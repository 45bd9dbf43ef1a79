//! Types of values, and how the target lays them out.

use cranelift_entity::entity_impl;

use crate::Context;

/// The type of a value. Scalars describe themselves, so a pass needs no table to make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// An integer of this many bits.
    Int(u32),
    Float(Float),
    /// A pointer into this address space.
    Ptr(u32),
    Compound(Compound),
    /// A token, label or metadata operand: it has no bits and passes through no port.
    Token,
}

impl Type {
    pub const BOOL: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I16: Self = Self::Int(16);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);
    pub const PTR: Self = Self::Ptr(0);

    #[inline]
    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Ptr(_))
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_bits(self) -> Option<u32> {
        if let Self::Int(bits) = self { Some(bits) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    Half,
    BFloat,
    Single,
    Double,
    X87,
    Quad,
    DoubleDouble,
}

impl Float {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::X87 => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }
}

/// A vector, aggregate or target type in [`Context::compounds`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Compound(u32);
entity_impl!(Compound, "type");

#[derive(Clone, Debug)]
pub struct CompoundData {
    pub shape: Shape,
    /// The bytes that an access covers, if that is a constant.
    pub size: Option<u64>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// A vector of fixed length. Its lanes are packed bit by bit.
    Vector {
        lane: Type,
        lanes: u32,
    },
    Array {
        element: Type,
        stride: u64,
        length: u64,
    },
    /// Fields with their byte offsets, in ascending order.
    Struct(Vec<(u64, Type)>),
    /// Scalable vectors, target types and whatever else has no known parts.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressSpace {
    pub pointer_bits: u32,
    /// The width at which offsets wrap.
    pub index_bits: u32,
    /// Whether a pointer is a plain address, which no garbage collector moves.
    pub integral: bool,
}

#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    /// Address spaces by number. The first entry also stands for those not listed.
    pub spaces: Vec<(u32, AddressSpace)>,
}

impl Default for DataLayout {
    fn default() -> Self {
        let space = AddressSpace { pointer_bits: 64, index_bits: 64, integral: true };
        Self { big_endian: false, spaces: vec![(0, space)] }
    }
}

impl DataLayout {
    #[inline]
    pub fn space(&self, number: u32) -> AddressSpace {
        self.spaces.iter().find(|space| space.0 == number).unwrap_or(&self.spaces[0]).1
    }
}

impl Context {
    /// The bytes that an access of this type covers, without tail padding.
    #[inline]
    pub fn size_of(&self, ty: Type) -> Option<u64> {
        match ty {
            Type::Compound(compound) => self.compounds[compound].size,
            _ => self.scalar_bits(ty).map(|bits| u64::from(bits.div_ceil(8))),
        }
    }

    /// The width of an integer, float or pointer.
    #[inline]
    pub fn scalar_bits(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Int(bits) => Some(bits),
            Type::Float(float) => Some(float.bits()),
            Type::Ptr(space) => Some(self.layout.space(space).pointer_bits),
            Type::Void | Type::Token | Type::Compound(_) => None,
        }
    }

    #[inline]
    pub fn shape(&self, ty: Type) -> Option<&Shape> {
        if let Type::Compound(compound) = ty { Some(&self.compounds[compound].shape) } else { None }
    }

    /// Whether a value of this type is, or may contain, a pointer.
    pub fn holds_pointer(&self, ty: Type) -> bool {
        match self.shape(ty) {
            None => ty.is_pointer(),
            Some(Shape::Vector { lane: part, .. } | Shape::Array { element: part, .. }) => {
                self.holds_pointer(*part)
            }
            Some(Shape::Struct(fields)) => fields.iter().any(|field| self.holds_pointer(field.1)),
            Some(Shape::Opaque) => true,
        }
    }
}

/// The low `bits` of `value`.
#[inline]
pub fn truncate(value: u64, bits: u32) -> u64 {
    if bits >= 64 { value } else { value & ((1 << bits) - 1) }
}

/// The low `bits` of `value`, read as a signed number.
#[inline]
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    (value << unused) as i64 >> unused
}
