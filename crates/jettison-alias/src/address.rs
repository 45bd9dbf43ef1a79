//! Addresses as `root + sum(term * scale) + offset`, wrapping at the width of an index.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use jettison_graph::{
    Binary, Cast, Constant, Flags, Graph, Node, Op, Symbol, Time, Type, sign_extend,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Aliasing, Origins};

/// With more terms than this, an address becomes a root of its own.
const MOST_TERMS: usize = 4;
/// How many operations of an index are looked through.
const INDEX_DEPTH: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// The number of a pointer that is no GEP.
    Value(Node),
    Symbol(Symbol),
}

/// How a term narrower than an index is widened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Extension {
    None,
    Sign,
    Zero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    /// A value number.
    pub value: Node,
    pub extension: Extension,
    pub scale: i64,
}

type Terms = SmallVec<[Term; 2]>;

/// An address without its constant offset. Equal bases are one id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Base(u32);
entity_impl!(Base, "base");

#[derive(Clone, Debug)]
pub struct BaseData {
    pub root: Root,
    /// Sorted, with no value twice.
    pub terms: Terms,
    pub index_bits: u32,
    /// The time from which it has its value.
    pub born: Time,
    pub origins: Origins,
}

impl BaseData {
    /// The value numbers that it is made of.
    pub fn values(&self) -> impl Iterator<Item = Node> {
        let root = if let Root::Value(root) = self.root { Some(root) } else { None };
        root.into_iter().chain(self.terms.iter().map(|term| term.value))
    }
}

/// A range of integers, both ends included. The ends of `i32` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

impl Bounds {
    pub const ANY: Self = Self { low: i32::MIN, high: i32::MAX };
    pub const NOT_NEGATIVE: Self = Self { low: 0, high: i32::MAX };

    /// Only small bounds are kept, so that no two of them wrap onto each other at 32 bits.
    pub fn new(low: i128, high: i128) -> Self {
        let small = |value: i128| (value.abs() < 1 << 29).then_some(value as i32);
        Self { low: small(low).unwrap_or(i32::MIN), high: small(high).unwrap_or(i32::MAX) }
    }

    pub fn exactly(value: i64) -> Self {
        Self::new(value.into(), value.into())
    }

    pub fn is_finite(self) -> bool {
        self.low != i32::MIN && self.high != i32::MAX
    }

    fn wide(self) -> (i128, i128) {
        let far = 1 << 62;
        (
            if self.low == i32::MIN { -far } else { self.low.into() },
            if self.high == i32::MAX { far } else { self.high.into() },
        )
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::new(a + c, b + d)
    }

    #[must_use]
    pub fn times(self, scale: i64) -> Self {
        let (low, high) = self.wide();
        let (a, b) = (low * i128::from(scale), high * i128::from(scale));
        Self::new(a.min(b), a.max(b))
    }
}

/// The signed values that an integer can have, from its last operation or two.
pub fn value_bounds(graph: &Graph, value: Node) -> Bounds {
    let up_to = |high: u64| Bounds { low: 0, high: Bounds::new(0, high.into()).high };
    let bits = |node| graph.ty(node).int_bits().unwrap_or(u32::MAX);
    let positive =
        |index| graph.as_signed(graph.input(value, index)).and_then(|it| u64::try_from(it).ok());
    match graph.op(value) {
        Op::Const(_) => graph.as_signed(value).map_or(Bounds::ANY, Bounds::exactly),
        Op::Cast(Cast::ZExt) => {
            let narrow = graph.input(value, 0);
            let inner = if let Op::Binary(_) = graph.op(narrow) {
                value_bounds(graph, narrow)
            } else {
                Bounds::ANY
            };
            if inner.low >= 0 { inner } else { up_to(u64::MAX >> (64 - bits(narrow).min(64))) }
        }
        Op::Binary(Binary::And | Binary::UMin) => positive(1).map_or(Bounds::ANY, up_to),
        Op::Binary(Binary::URem) => {
            positive(1).map_or(Bounds::ANY, |divisor| up_to(divisor.saturating_sub(1)))
        }
        Op::Binary(Binary::LShr) => {
            match positive(1).filter(|&shift| 0 < shift && shift < bits(value).into()) {
                Some(shift) => up_to(u64::MAX >> (64 - (u64::from(bits(value)) - shift).min(64))),
                None => Bounds::ANY,
            }
        }
        _ => Bounds::ANY,
    }
}

/// How far a GEP with this constant offset moves its pointer, unless it wraps at `bits`.
#[inline]
pub(crate) fn gep_distance(graph: &Graph, gep: Node, offset: i64, bits: u32) -> Bounds {
    let ascends = graph.flags(gep).contains(Flags::INBOUNDS | Flags::NUW);
    graph.gep_terms(gep).fold(Bounds::exactly(offset), |moved, (index, scale)| {
        let mut range = value_bounds(graph, index);
        if graph.ty(index).int_bits() > Some(bits) {
            range = Bounds::ANY;
        } else if ascends && scale > 0 {
            range.low = range.low.max(0);
        }
        moved.plus(range.times(scale))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    pub offset: i64,
    /// Its distance from the root.
    pub bounds: Bounds,
    /// It lies at least this many bytes into its object.
    pub inset: u32,
}

#[derive(Default)]
pub(crate) struct Addresses {
    /// One more than the index in `known`.
    slots: SecondaryMap<Node, u32>,
    known: Vec<Address>,
    bases: PrimaryMap<Base, BaseData>,
    plain: SecondaryMap<Node, PackedOption<Base>>,
    interned: FxHashMap<(Root, Terms), Base>,
    chain: Vec<Node>,
}

impl Addresses {
    pub fn reset(&mut self, graph: &Graph) {
        self.slots.clear();
        self.slots.resize(graph.node_count());
        self.plain.clear();
        self.plain.resize(graph.node_count());
        self.known.clear();
        self.known.reserve(graph.node_count() / 4);
        self.bases.clear();
        self.bases.reserve(graph.node_count() / 8);
        self.interned.clear();
    }

    pub fn forget(&mut self, node: Node) {
        self.slots[node] = 0;
    }

    #[inline]
    fn get(&self, node: Node) -> Option<Address> {
        self.slots[node].checked_sub(1).map(|index| self.known[index as usize])
    }

    fn set(&mut self, node: Node, address: Address) -> Address {
        self.known.push(address);
        self.slots[node] = self.known.len() as u32;
        address
    }
}

/// Terms and an offset that are being added up.
struct Sum {
    terms: Terms,
    offset: i64,
    bits: u32,
}

impl Sum {
    fn add_term(&mut self, term: Term) {
        match self
            .terms
            .iter_mut()
            .find(|it| (it.value, it.extension) == (term.value, term.extension))
        {
            Some(known) => known.scale = known.scale.wrapping_add(term.scale),
            None => self.terms.push(term),
        }
    }
}

impl Aliasing<'_> {
    #[inline]
    pub fn base(&self, base: Base) -> &BaseData {
        &self.addresses.bases[base]
    }

    #[inline]
    pub fn address(&mut self, graph: &Graph, pointer: Node) -> Address {
        self.addresses.get(pointer).unwrap_or_else(|| self.decompose(graph, pointer))
    }

    fn decompose(&mut self, graph: &Graph, mut pointer: Node) -> Address {
        let mut address = loop {
            if let Some(known) = self.addresses.get(pointer) {
                break known;
            }
            if !matches!(graph.op(pointer), Op::Gep { .. }) && !self.is_transparent(graph, pointer)
            {
                let root = self.root_address(graph, pointer);
                break self.addresses.set(pointer, root);
            }
            self.addresses.chain.push(pointer);
            pointer = graph.input(pointer, 0);
        };
        while let Some(step) = self.addresses.chain.pop() {
            if let Op::Gep { offset } = graph.op(step) {
                address = self.step(graph, address, step, offset);
            }
            self.addresses.set(step, address);
        }
        address
    }

    /// Whether a node is a port whose inputs are all equal.
    fn is_transparent(&mut self, graph: &Graph, node: Node) -> bool {
        graph.is_port(node) && self.number(graph, node) != node
    }

    fn root_address(&mut self, graph: &Graph, pointer: Node) -> Address {
        let space = if let Type::Ptr(space) = graph.ty(pointer) { space } else { 0 };
        let bits = self.context.layout.space(space).index_bits;
        let (root, offset) = match graph.op(pointer) {
            Op::Const(Constant::Address { symbol, offset }) => {
                (Root::Symbol(symbol), offset.into())
            }
            _ => (Root::Value(self.number(graph, pointer)), 0),
        };
        let origins = self.origins(graph, pointer);
        let base = self.intern(root, Terms::new(), bits, origins);
        Address { base, offset, bounds: Bounds::exactly(offset), inset: 0 }
    }

    fn step(&mut self, graph: &Graph, from: Address, gep: Node, offset: i64) -> Address {
        let inbounds = graph.flags(gep).contains(Flags::INBOUNDS);
        let bits = self.base(from.base).index_bits;
        let moved = gep_distance(graph, gep, offset, bits);
        let (mut base, mut offset) =
            (from.base, sign_extend(from.offset.wrapping_add(offset) as u64, bits));
        if graph.inputs(gep).len() > 1 {
            let mut sum = Sum { terms: self.base(base).terms.clone(), offset, bits };
            for (index, scale) in graph.gep_terms(gep) {
                self.add_index(graph, &mut sum, index, Extension::Sign, scale, INDEX_DEPTH);
            }
            let Some(rebased) = self.rebase(base, sum) else {
                return self.root_address(graph, gep);
            };
            (base, offset) = rebased;
        }
        // Without `inbounds`, only a short step is sure not to wrap.
        let bounds = if bits >= 32 && (inbounds || moved.is_finite()) {
            from.bounds.plus(moved)
        } else {
            Bounds::ANY
        };
        let inset = if inbounds {
            (i64::from(from.inset) + i64::from(moved.low)).clamp(0, 1 << 29)
        } else {
            0
        };
        Address { base, offset, bounds, inset: inset as u32 }
    }

    /// The base with the root of `like` and the terms of `sum`, and the offset from it.
    fn rebase(&mut self, like: Base, mut sum: Sum) -> Option<(Base, i64)> {
        sum.terms.iter_mut().for_each(|term| term.scale = sign_extend(term.scale as u64, sum.bits));
        sum.terms.retain(|term| term.scale != 0);
        sum.terms.sort_unstable();
        let BaseData { root, origins, .. } = *self.base(like);
        let fits = sum.terms.len() <= MOST_TERMS && sum.bits <= 64;
        fits.then(|| {
            (
                self.intern(root, sum.terms, sum.bits, origins),
                sign_extend(sum.offset as u64, sum.bits),
            )
        })
    }

    /// Adds `extend(value) * scale`. An extension distributes only over arithmetic that cannot wrap.
    fn add_index(
        &mut self,
        graph: &Graph,
        sum: &mut Sum,
        value: Node,
        extension: Extension,
        scale: i64,
        depth: u32,
    ) {
        let narrow = graph.ty(value).int_bits().is_some_and(|bits| bits < sum.bits);
        let extension = if narrow { extension } else { Extension::None };
        let constant = |node| match extension {
            Extension::Zero => graph.as_unsigned(node).map(|it| it as i64),
            _ => graph.as_signed(node),
        };
        if let Some(constant) = constant(value) {
            sum.offset = sum.offset.wrapping_add(constant.wrapping_mul(scale));
            return;
        }
        let flags = graph.flags(value);
        let exact = match extension {
            Extension::None => true,
            Extension::Sign => flags.contains(Flags::NSW),
            Extension::Zero => flags.contains(Flags::NUW),
        };
        let right = || graph.input(value, 1);
        // The factors by which the first and second inputs count, and how they are extended.
        let parts = match graph.op(value) {
            _ if depth == 0 => None,
            Op::Binary(Binary::Add) if exact => Some((1, 1, extension)),
            Op::Binary(Binary::Or) if flags.contains(Flags::DISJOINT) => Some((1, 1, extension)),
            Op::Binary(Binary::Sub) if exact => Some((1, -1, extension)),
            Op::Binary(Binary::Mul) if exact => {
                constant(right()).map(|factor| (factor, 0, extension))
            }
            Op::Binary(Binary::Shl) if exact => graph
                .as_unsigned(right())
                .filter(|&shift| shift < 63)
                .map(|shift| (1 << shift, 0, extension)),
            Op::Cast(Cast::ZExt) if flags.contains(Flags::NON_NEGATIVE) => {
                Some((1, 0, Extension::Sign))
            }
            Op::Cast(Cast::ZExt) => Some((1, 0, Extension::Zero)),
            Op::Cast(Cast::SExt) if extension != Extension::Zero => Some((1, 0, Extension::Sign)),
            Op::Cast(Cast::Trunc) if exact => Some((1, 0, extension)),
            _ => self.is_transparent(graph, value).then_some((1, 0, extension)),
        };
        // A sum of two variables is split only while there is room for both.
        let crowded =
            |factor| factor != 0 && sum.terms.len() + 2 > MOST_TERMS && constant(right()).is_none();
        let Some((first, second, inner)) = parts.filter(|parts| !crowded(parts.1)) else {
            return sum.add_term(Term { value: self.number(graph, value), extension, scale });
        };
        if second != 0 {
            self.add_index(graph, sum, right(), inner, scale.wrapping_mul(second), depth - 1);
        }
        self.add_index(
            graph,
            sum,
            graph.input(value, 0),
            inner,
            scale.wrapping_mul(first),
            depth - 1,
        );
    }

    fn intern(&mut self, root: Root, terms: Terms, index_bits: u32, origins: Origins) -> Base {
        let root_value = if let Root::Value(value) = root { Some(value) } else { None };
        let values = terms.iter().map(|term| term.value).chain(root_value);
        let born = values.map(|value| self.numbers.born(value)).max().unwrap_or(0);
        let Addresses { bases, plain, interned, .. } = &mut self.addresses;
        let mut add = |terms| bases.push(BaseData { root, terms, index_bits, born, origins });
        match root_value.filter(|_| terms.is_empty()) {
            Some(value) => plain[value].expand().unwrap_or_else(|| {
                plain[value] = add(terms).into();
                plain[value].unwrap()
            }),
            None => *interned.entry((root, terms)).or_insert_with_key(|key| add(key.1.clone())),
        }
    }

    /// The address that results when `choose` puts other nodes for the root or terms of `address`.
    pub fn substitute(
        &mut self,
        graph: &Graph,
        address: Address,
        choose: impl Fn(Node) -> Option<Node>,
    ) -> Option<Address> {
        let BaseData { root, terms, index_bits: bits, .. } = self.base(address.base).clone();
        let mut sum = Sum { terms: Terms::new(), offset: address.offset, bits };
        let mut like = address.base;
        if let Root::Value(value) = root
            && let Some(pointer) = choose(value)
        {
            let chosen = self.address(graph, pointer);
            like = chosen.base;
            sum.terms.clone_from(&self.base(like).terms);
            sum.offset = sum.offset.wrapping_add(chosen.offset);
        }
        for term in terms {
            match choose(term.value) {
                Some(value) => {
                    self.add_index(graph, &mut sum, value, term.extension, term.scale, INDEX_DEPTH)
                }
                None => sum.add_term(term),
            }
        }
        let (base, offset) = self.rebase(like, sum)?;
        let bounds =
            if self.base(base).terms.is_empty() { Bounds::exactly(offset) } else { Bounds::ANY };
        Some(Address { base, offset, bounds, inset: 0 })
    }
}
