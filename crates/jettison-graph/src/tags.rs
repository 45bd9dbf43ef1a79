//! What the front end promises about an access: its type (TBAA) and its alias scopes.

use cranelift_entity::entity_impl;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AliasTags {
    pub tbaa: PackedOption<Tbaa>,
    pub scopes: PackedOption<ScopeSets>,
}

/// A struct-path access tag in [`Context::tbaa`](crate::Context::tbaa).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tbaa(u32);
entity_impl!(Tbaa, "tbaa");

/// An access to a scalar of type `access`, `offset` bytes into an object of type `base`.
#[derive(Clone, Copy, Debug)]
pub struct TbaaData {
    pub base: TbaaType,
    pub access: TbaaType,
    pub offset: u64,
    /// The memory never changes.
    pub constant: bool,
}

/// A node of the type graph in [`Context::tbaa_types`](crate::Context::tbaa_types).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TbaaType(u32);
entity_impl!(TbaaType, "kind");

#[derive(Clone, Debug)]
pub struct TbaaTypeData {
    pub name: Box<str>,
    /// A struct's fields by ascending offset. A scalar has its parent at offset 0; a root has none.
    pub fields: Vec<(u64, TbaaType)>,
}

/// An alias scope. Both numbers are local to a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AliasScope {
    pub domain: u32,
    pub id: u32,
}

/// The scopes of an access, in [`Graph::scope_sets`](crate::Graph::scope_sets).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeSets(u32);
entity_impl!(ScopeSets, "scopes");

/// Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScopeSetsData {
    /// LLVM's `!alias.scope`. On a scope declaration, the scope that it declares.
    pub within: SmallVec<[AliasScope; 2]>,
    /// LLVM's `!noalias`.
    pub apart: SmallVec<[AliasScope; 2]>,
}
