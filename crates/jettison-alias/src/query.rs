//! The questions that passes ask about one function, and the chain that answers them.

use jettison_graph::{AliasTags, Context, Flags, Graph, Node, Outline, Time, sign_extend};

use crate::address::Addresses;
use crate::numbers::Numbers;
use crate::objects::Objects;
use crate::scopes::Scopes;
use crate::{
    Address, Base, Class, Facts, Location, ObjectData, ObjectKind, Origins, Reach, Root, Size, Term,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    No,
    May,
    /// They start at the same byte.
    Must,
}

/// How often each [`Answer`] was given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub against_loads: [u64; 3],
    pub against_stores: [u64; 3],
}

/// Alias analysis of one function. It keeps up with nodes being added, replaced and removed; after
/// nodes move or regions change, call [`Aliasing::refresh`].
pub struct Aliasing<'m> {
    pub context: &'m Context,
    pub facts: &'m Facts,
    pub outline: Outline,
    pub reach: Reach,
    pub tally: Tally,
    pub(crate) numbers: Numbers,
    pub(crate) addresses: Addresses,
    pub(crate) objects: Objects,
    scopes: Scopes,
}

impl<'m> Aliasing<'m> {
    /// `graph` must be as it was when `facts` were gathered.
    pub fn new(context: &'m Context, facts: &'m Facts, graph: &Graph) -> Self {
        let outline = Outline::new(graph);
        let mut aliasing = Self {
            context,
            facts,
            objects: Objects::new(context, facts, graph, &outline),
            outline,
            reach: Reach::default(),
            tally: Tally::default(),
            numbers: Numbers::default(),
            addresses: Addresses::default(),
            scopes: Scopes::default(),
        };
        aliasing.reset(graph);
        aliasing
    }

    /// Takes a new outline. All earlier times, numbers and locations lapse.
    pub fn refresh(&mut self, graph: &Graph) {
        self.outline = Outline::new(graph);
        self.reset(graph);
    }

    fn reset(&mut self, graph: &Graph) {
        self.reach = Reach::new(graph, &self.outline);
        self.scopes = Scopes::new(self.context, graph, &self.outline);
        self.numbers.reset(graph);
        self.addresses.reset(graph);
    }

    /// Gives a new node what is known of the one whose value it has, or of which it is a copy.
    pub fn inherit(&mut self, heir: Node, node: Node) {
        self.objects.inherit(heir, node);
    }

    /// The first node seen that surely has the same value. It need not be in scope, or still exist.
    #[inline]
    pub fn number(&mut self, graph: &Graph, node: Node) -> Node {
        self.numbers.get(self.context, graph, &self.outline, node)
    }

    /// Numbers a node again, since its inputs may have been replaced.
    #[inline]
    pub fn renumber(&mut self, graph: &Graph, node: Node) -> Node {
        self.addresses.forget(node);
        self.numbers.renew(self.context, graph, &self.outline, node)
    }

    /// The time from which a value number has its value.
    pub fn born(&self, number: Node) -> Time {
        self.numbers.born(number)
    }

    #[inline]
    pub fn origins(&mut self, graph: &Graph, pointer: Node) -> Origins {
        self.objects.origins(self.context, self.facts, graph, pointer)
    }

    /// The objects that `origins` lists. If it is open, there may be others.
    #[inline]
    pub fn objects(&self, origins: Origins) -> impl Iterator<Item = &ObjectData> {
        self.objects.members(origins).iter().map(|&object| &self.objects.data[object])
    }

    /// Whether all that a location may lie in is known, and passes a test.
    #[inline]
    pub fn lies_in(&self, location: &Location, test: impl FnMut(&ObjectData) -> bool) -> bool {
        !location.class.origins.is_open() && self.objects(location.class.origins).all(test)
    }

    /// The bytes that a load, store or atomic update covers.
    #[inline]
    pub fn location(&mut self, graph: &Graph, access: Node) -> Location {
        let size = Size::of(self.context.size_of(graph.accessed_type(access)));
        self.pointee(graph, graph.input(access, 0), size, Some(access))
    }

    /// Bytes behind a pointer, with the tags of `access`.
    #[inline]
    pub fn pointee(
        &mut self,
        graph: &Graph,
        pointer: Node,
        size: Size,
        access: Option<Node>,
    ) -> Location {
        let address = self.address(graph, pointer);
        let (tags, horizon) = access.map(|access| self.tags(graph, access)).unwrap_or_default();
        let class =
            Class { origins: self.base(address.base).origins, tags, horizon, read_only: false };
        let mut location = Location { address, size, class, pointer };
        location.class.read_only = self.lies_in(&location, |object| object.read_only)
            || tags.tbaa.expand().is_some_and(|tag| self.context.tbaa[tag].constant)
            || access.is_some_and(|access| graph.flags(access).contains(Flags::INVARIANT));
        location
    }

    /// What the access of `location` covers when its pointer turns out to be `address`.
    pub fn relocate(&self, location: &Location, address: Address) -> Location {
        let class = Class { origins: self.base(address.base).origins, ..location.class };
        Location { address, class, ..*location }
    }

    #[inline]
    pub(crate) fn tags(&self, graph: &Graph, node: Node) -> (AliasTags, Time) {
        let tags = graph.op(node).tags();
        (
            tags,
            tags.scopes
                .expand()
                .map_or(0, |sets| self.scopes.horizon(graph, sets, self.outline.time(node))),
        )
    }

    /// Whether a node has a scope that a loop declares at `time` or later.
    pub fn has_scope_since(&self, graph: &Graph, node: Node, time: Time) -> bool {
        graph
            .op(node)
            .tags()
            .scopes
            .expand()
            .is_some_and(|sets| self.scopes.any_since(graph, sets, time))
    }

    /// Whether two locations overlap.
    #[inline]
    pub fn alias(&self, graph: &Graph, a: &Location, b: &Location) -> Answer {
        if a.address.base == b.address.base {
            self.compare_offsets(a, b)
        } else if self.classes_apart(graph, &a.class, &b.class) || self.addresses_apart(graph, a, b)
        {
            Answer::No
        } else {
            Answer::May
        }
    }

    /// Compares two locations with one base.
    #[inline]
    pub(crate) fn compare_offsets(&self, a: &Location, b: &Location) -> Answer {
        let bits = self.base(a.address.base).index_bits;
        let ahead = sign_extend(b.address.offset.wrapping_sub(a.address.offset) as u64, bits);
        let (lower, upper) = if ahead < 0 { (b, a) } else { (a, b) };
        match (lower.size, upper.size) {
            (Size::Anywhere, _) | (_, Size::Anywhere) => Answer::May,
            _ if ahead == 0 => Answer::Must,
            (Size::Exactly(size), _) if ahead.unsigned_abs() >= size.into() => Answer::No,
            _ => Answer::May,
        }
    }

    #[inline]
    pub(crate) fn classes_apart(&self, graph: &Graph, a: &Class, b: &Class) -> bool {
        !self.objects.meet(self.facts, a.origins, b.origins)
            || self.tags_apart(graph, a, (b.tags, b.horizon))
    }

    #[inline]
    pub(crate) fn tags_apart(
        &self,
        graph: &Graph,
        a: &Class,
        (b, horizon): (AliasTags, Time),
    ) -> bool {
        let types = a.tags.tbaa.expand().zip(b.tbaa.expand());
        let scopes = a.tags.scopes.expand().zip(b.scopes.expand());
        types.is_some_and(|(x, y)| self.facts.types.apart(self.context, x, y))
            || scopes.is_some_and(|(x, y)| self.scopes.apart(graph, x, y, a.horizon.min(horizon)))
    }

    /// Tells two locations with different bases apart by where they lie in their objects.
    pub(crate) fn addresses_apart(&self, graph: &Graph, a: &Location, b: &Location) -> bool {
        if self.base(a.address.base).root == self.base(b.address.base).root {
            return ends_before(a, b) || ends_before(b, a) || self.strides_apart(a, b);
        }
        self.cannot_fit(graph, a, b) || self.cannot_fit(graph, b, a)
    }

    /// Whether the distance between two addresses with one root, modulo their strides, parts them.
    fn strides_apart(&self, a: &Location, b: &Location) -> bool {
        let Some((first, second)) = a.size.bytes().zip(b.size.bytes()) else { return false };
        let (left, right) = (&self.base(a.address.base).terms, &self.base(b.address.base).terms);
        let scale_in = |terms: &[Term], term: &Term| {
            terms
                .iter()
                .find(|it| (it.value, it.extension) == (term.value, term.extension))
                .map_or(0, |it| it.scale)
        };
        let steps = left
            .iter()
            .chain(right)
            .map(|term| scale_in(left, term).wrapping_sub(scale_in(right, term)));
        // Only a power of two survives wrapping.
        let stride = 1u64 << steps.fold(0, |all, step| all | step).trailing_zeros().min(15);
        let ahead = b.address.offset.wrapping_sub(a.address.offset) as u64 % stride;
        ahead >= first.into() && stride - ahead >= second.into()
    }

    /// Whether `access` is too large, or too far into its object, to meet `other`.
    fn cannot_fit(&self, graph: &Graph, access: &Location, other: &Location) -> bool {
        let Some(size) = access.size.bytes().filter(|&size| size > 0) else { return false };
        let inset = access.address.inset;
        let end =
            other.size.bytes().map(|size| i64::from(other.address.bounds.high) + i64::from(size));
        self.lies_in(other, |object| object.size.is_some_and(|room| room < u64::from(inset + size)))
            || self.starts_object(graph, other.address.base)
                && end.is_some_and(|end| end <= inset.into())
    }

    /// Whether the root of a base is the first byte of an object.
    fn starts_object(&self, graph: &Graph, base: Base) -> bool {
        let base = self.base(base);
        let mut objects = self.objects(base.origins);
        match (base.root, objects.next().map(|object| object.kind)) {
            (Root::Symbol(symbol), Some(ObjectKind::Global(_))) => {
                self.context.symbols[symbol].linkage.is_final()
            }
            (Root::Value(root), Some(ObjectKind::Stack(node))) => {
                root == node && !graph.floats(node)
            }
            _ => false,
        }
    }
}

/// Whether `a` ends before `b` starts, given that they have one root.
fn ends_before(a: &Location, b: &Location) -> bool {
    let (end, start) = (a.address.bounds.high, b.address.bounds.low);
    b.size != Size::Anywhere
        && end != i32::MAX
        && a.size.bytes().is_some_and(|size| i64::from(end) + i64::from(size) <= start.into())
}
