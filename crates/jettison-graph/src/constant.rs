//! Constants. Their type is that of the node, field or variable that holds them.

use cranelift_entity::entity_impl;

use crate::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The bits of an integer or float, zero-extended to its width. `Bits(0)` is also the null
    /// pointer and the all-zero value of any other type.
    Bits(u64),
    Undef,
    Poison,
    /// The address of a symbol plus some bytes.
    Address {
        symbol: Symbol,
        offset: i32,
    },
    Pooled(Pooled),
}

/// A constant too large to stand in a node, in [`Context::constants`](crate::Context::constants).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pooled(u32);
entity_impl!(Pooled, "const");

#[derive(Clone, Debug)]
pub enum PooledData {
    /// The fields, elements or lanes of a compound value.
    Parts(Vec<Constant>),
    /// A value without pointers, undefined bits or padding, as the bytes that storing it writes.
    Bytes(Box<[u8]>),
    /// Anything else, such as a constant expression, with the symbols that it mentions.
    Opaque(Vec<Symbol>),
}
