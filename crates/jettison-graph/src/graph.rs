//! The storage of one function's graph, and the ways to read it.

use bitflags::bitflags;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, ListPool, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::{
    Behaviour, Constant, Flags, LoopHints, Op, Ordering, PointerFacts, ScopeSets, ScopeSetsData,
    Symbol, Type, sign_extend,
};

/// An operation, and the value that it yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(u32);
entity_impl!(Node, "n");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(u32);
entity_impl!(Region, "r");

/// A place that exits lead to, and where ports stand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);
entity_impl!(Label, "l");

/// The table of a switch, in [`Graph::cases`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cases(u32);
entity_impl!(Cases, "cases");

/// The host's handle to an instruction. The graph only carries it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(u32);
entity_impl!(Origin, "i");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Structure(u32);
entity_impl!(Structure, "structure");

/// Where a label is. Its ports are the nodes that come first from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The start of a join or of a theta's entry.
    Start(Region),
    /// Just after a gamma, scope or theta.
    End(Node),
}

/// Whether code can be added at the end of a region. For a theta's prologue this also says whether
/// code can be added just before the theta.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Landing {
    #[default]
    Open,
    /// The region is an unwind edge; code there costs a copy of the landing pad.
    Pad,
    /// The edge cannot be split.
    Closed,
}

bitflags! {
    /// How a node differs from the instruction that it wraps.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Edits: u8 {
        /// It wraps none. Its origin, if any, only lends it a debug location.
        const NEW = 1;
        /// It is a copy of its origin.
        const COPY = 1 << 1;
        const MOVED = 1 << 2;
        /// It runs where it did not before, so what makes a violation undefined must go.
        const SPECULATED = 1 << 3;
        /// An input was set. (Replacing a node does not mark its users.)
        const REWIRED = 1 << 4;
        /// Its flags, tags, alignment or loop hints changed.
        const RESTATED = 1 << 5;
        /// It stands in for a GEP that reaches its address by other steps.
        const MERGED = 1 << 6;
    }

    /// What a function's attributes ask of the optimizer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Policy: u16 {
        const OPT_NONE = 1;
        const NAKED = 1 << 1;
        const COROUTINE = 1 << 2;
        /// It calls a `returns_twice` function.
        const RETURNS_TWICE = 1 << 3;
        /// `optsize` or `minsize`.
        const SMALL = 1 << 4;
        const COLD = 1 << 5;
        /// Any `sanitize_*` attribute: no load is speculated or widened.
        const SANITIZED = 1 << 6;
        const STRICT_FP = 1 << 7;
        const NULL_IS_VALID = 1 << 8;
        /// It has a garbage collector, which may move what a pointer points to at any call.
        const COLLECTED = 1 << 9;
        const VARIADIC = 1 << 10;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ParamTraits: u8 {
        const NO_ALIAS = 1;
        /// It points to a copy that this call owns, of `dereferenceable` bytes.
        const BY_VALUE = 1 << 1;
        /// Nothing is written through it.
        const READ_ONLY = 1 << 2;
        const WRITABLE = 1 << 3;
        const DEAD_ON_UNWIND = 1 << 4;
        /// All that it points to is dead after a return.
        const DEAD_ON_RETURN = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub node: Node,
    pub traits: ParamTraits,
}

#[derive(Clone, Debug)]
pub(crate) struct NodeData {
    pub op: Op,
    pub ty: Type,
    pub inputs: EntityList<Node>,
    pub region: Region,
    pub live: bool,
    pub previous: PackedOption<Node>,
    pub next: PackedOption<Node>,
    pub replacement: PackedOption<Node>,
    pub structure: PackedOption<Structure>,
    pub origin: PackedOption<Origin>,
    pub flags: Flags,
    pub edits: Edits,
    pub floats: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RegionData {
    pub owner: PackedOption<Node>,
    pub index: u32,
    pub first: PackedOption<Node>,
    pub last: PackedOption<Node>,
    pub label: PackedOption<Label>,
    pub exit: PackedOption<Label>,
    pub exit_index: u32,
    pub weight: u32,
    pub landing: Landing,
    pub unique: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct LabelData {
    pub target: Target,
    pub exits: EntityList<Region>,
}

#[derive(Clone)]
pub(crate) struct StructureData {
    pub regions: EntityList<Region>,
    pub end: Label,
}

/// One function: a lambda, whose region is [`Graph::ROOT`].
#[derive(Clone)]
pub struct Graph {
    pub symbol: Symbol,
    pub policy: Policy,
    /// What the function declares about itself.
    pub behaviour: Option<Behaviour>,
    /// How often a profile saw it called.
    pub entry_count: Option<u64>,
    pub params: Vec<Param>,
    /// Promises on parameters and loads. Those on a call's result are in its behaviour.
    pub pointer_facts: FxHashMap<Node, PointerFacts>,
    pub scope_sets: PrimaryMap<ScopeSets, ScopeSetsData>,
    /// One more than the largest number in use for an alias scope or a domain.
    pub scope_count: u32,
    /// For each switch, the values that it matches and the arm that each selects.
    pub cases: PrimaryMap<Cases, Vec<(Constant, u32)>>,
    pub(crate) nodes: PrimaryMap<Node, NodeData>,
    pub(crate) regions: PrimaryMap<Region, RegionData>,
    pub(crate) labels: PrimaryMap<Label, LabelData>,
    pub(crate) structures: PrimaryMap<Structure, StructureData>,
    pub(crate) node_lists: ListPool<Node>,
    pub(crate) region_lists: ListPool<Region>,
    pub(crate) constants: FxHashMap<(Type, Constant), Node>,
}

impl std::fmt::Debug for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Graph")
            .field("symbol", &self.symbol)
            .field("nodes", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

impl Graph {
    pub const ROOT: Region = Region(0);

    /// How many nodes were ever made, removed ones included: the size for a table by node.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    pub fn label_count(&self) -> usize {
        self.labels.len()
    }

    /// Every node ever made, in the order of making.
    pub fn all_nodes(&self) -> impl DoubleEndedIterator<Item = Node> + use<> {
        self.nodes.keys()
    }

    /// The nodes made since there were `count` of them.
    pub fn nodes_since(&self, count: usize) -> impl Iterator<Item = Node> + use<> {
        (count as u32..self.nodes.len() as u32).map(Node)
    }

    /// Every node that has not been removed, in the order of making. Cheaper than a walk.
    pub fn live_nodes(&self) -> impl Iterator<Item = Node> {
        self.nodes.iter().filter(|(_, data)| data.live).map(|(node, _)| node)
    }

    pub fn has_loops(&self) -> bool {
        self.live_nodes().any(|node| self.is_theta(node))
    }

    pub fn param(&self, index: usize) -> Node {
        self.params[index].node
    }

    #[inline]
    pub fn op(&self, node: Node) -> Op {
        self.nodes[node].op
    }

    #[inline]
    pub fn ty(&self, node: Node) -> Type {
        self.nodes[node].ty
    }

    #[inline]
    pub fn flags(&self, node: Node) -> Flags {
        self.nodes[node].flags
    }

    #[inline]
    pub fn edits(&self, node: Node) -> Edits {
        self.nodes[node].edits
    }

    #[inline]
    pub fn origin(&self, node: Node) -> Option<Origin> {
        self.nodes[node].origin.expand()
    }

    #[inline]
    pub fn is_live(&self, node: Node) -> bool {
        self.nodes[node].live
    }

    /// Whether it is a parameter or an interned constant, which every region can use.
    #[inline]
    pub fn floats(&self, node: Node) -> bool {
        self.nodes[node].floats
    }

    /// The region that a node is in, or was in when it was removed.
    #[inline]
    pub fn region(&self, node: Node) -> Region {
        self.nodes[node].region
    }

    /// The node that stands for `node` now: itself, unless it was replaced.
    #[inline]
    pub fn resolve(&self, mut node: Node) -> Node {
        while let Some(replacement) = self.nodes[node].replacement.expand() {
            node = replacement;
        }
        node
    }

    #[inline]
    pub fn input(&self, node: Node, index: usize) -> Node {
        self.resolve(self.stored_inputs(node)[index])
    }

    #[inline]
    pub fn inputs(
        &self,
        node: Node,
    ) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator + Clone {
        self.stored_inputs(node).iter().map(|&input| self.resolve(input))
    }

    /// The inputs as they were set, some of which may have been replaced since.
    #[inline]
    pub fn stored_inputs(&self, node: Node) -> &[Node] {
        self.nodes[node].inputs.as_slice(&self.node_lists)
    }

    /// The arguments of a call, without its callee.
    #[inline]
    pub fn arguments(&self, call: Node) -> impl ExactSizeIterator<Item = Node> + Clone {
        self.inputs(call).take(self.stored_inputs(call).len() - 1)
    }

    /// The symbol that a direct call names.
    #[inline]
    pub fn callee(&self, call: Node) -> Option<Symbol> {
        match self.op(self.inputs(call).next_back()?) {
            Op::Const(Constant::Address { symbol, offset: 0 }) => Some(symbol),
            _ => None,
        }
    }

    /// The variable indices of a GEP, each with its scale.
    #[inline]
    pub fn gep_terms(&self, gep: Node) -> impl Iterator<Item = (Node, i64)> {
        let scale = |node| self.as_signed(node).expect("a GEP's scale is a constant");
        self.stored_inputs(gep)[1..]
            .chunks_exact(2)
            .map(move |term| (self.resolve(term[0]), scale(term[1])))
    }

    /// The value of an integer constant of at most 64 bits, zero-extended.
    #[inline]
    pub fn as_unsigned(&self, node: Node) -> Option<u64> {
        match (self.op(node), self.ty(node)) {
            (Op::Const(Constant::Bits(bits)), Type::Int(..=64)) => Some(bits),
            _ => None,
        }
    }

    /// The value of an integer constant of at most 64 bits, sign-extended.
    #[inline]
    pub fn as_signed(&self, node: Node) -> Option<i64> {
        Some(sign_extend(self.as_unsigned(node)?, self.ty(node).int_bits()?))
    }

    /// Whether it is a load or store that is neither volatile nor atomic.
    #[inline]
    pub fn is_plain(&self, node: Node) -> bool {
        self.op(node).access().is_some_and(|access| access.ordering == Ordering::NotAtomic)
            && !self.flags(node).contains(Flags::VOLATILE)
    }

    /// The type of the bytes that a load, store or atomic update covers.
    #[inline]
    pub fn accessed_type(&self, access: Node) -> Type {
        if let Op::Load(_) = self.op(access) {
            self.ty(access)
        } else {
            self.ty(self.stored_inputs(access)[1])
        }
    }

    #[inline]
    pub fn is_port(&self, node: Node) -> bool {
        matches!(self.op(node), Op::Port(_))
    }

    /// The regions of a gamma, scope or theta. Other nodes have none.
    #[inline]
    pub fn regions(&self, node: Node) -> &[Region] {
        self.nodes[node]
            .structure
            .expand()
            .map_or(&[], |it| self.structures[it].regions.as_slice(&self.region_lists))
    }

    #[inline]
    pub fn has_regions(&self, node: Node) -> bool {
        self.nodes[node].structure.is_some()
    }

    #[inline]
    pub fn is_theta(&self, node: Node) -> bool {
        matches!(self.op(node), Op::Theta(_))
    }

    #[inline]
    pub fn is_gamma(&self, node: Node) -> bool {
        self.has_regions(node) && !matches!(self.op(node), Op::Scope | Op::Theta(_))
    }

    #[inline]
    pub fn prologue(&self, theta: Node) -> Region {
        self.regions(theta)[0]
    }

    /// The regions of a theta that repeat.
    #[inline]
    pub fn entries(&self, theta: Node) -> &[Region] {
        &self.regions(theta)[1..]
    }

    /// The one entry of a theta that starts there at once, as every natural loop does.
    #[inline]
    pub fn body(&self, theta: Node) -> Option<Region> {
        match *self.regions(theta) {
            [prologue, body]
                if self.first(prologue).is_none() && self.exit(prologue) == self.label(body) =>
            {
                Some(body)
            }
            _ => None,
        }
    }

    pub fn hints(&self, theta: Node) -> LoopHints {
        if let Op::Theta(hints) = self.op(theta) { hints } else { LoopHints::empty() }
    }

    /// The label just after a gamma, scope or theta.
    #[inline]
    pub fn end(&self, node: Node) -> Label {
        self.structures[self.nodes[node].structure.expect("only a node with regions has an end")]
            .end
    }

    /// The node that holds a region. The root has none.
    #[inline]
    pub fn owner(&self, region: Region) -> Option<Node> {
        self.regions[region].owner.expand()
    }

    #[inline]
    pub fn parent(&self, region: Region) -> Option<Region> {
        self.owner(region).map(|owner| self.region(owner))
    }

    /// Which of its owner's regions it is.
    #[inline]
    pub fn index(&self, region: Region) -> usize {
        self.regions[region].index as usize
    }

    /// The label at the start of a join or of a theta's entry.
    #[inline]
    pub fn label(&self, region: Region) -> Option<Label> {
        self.regions[region].label.expand()
    }

    /// Where control goes from the end of a region, if it gets there.
    #[inline]
    pub fn exit(&self, region: Region) -> Option<Label> {
        self.regions[region].exit.expand()
    }

    /// Which input of its label's ports the exit of this region supplies.
    #[inline]
    pub fn exit_index(&self, region: Region) -> usize {
        self.regions[region].exit_index as usize
    }

    /// The value that the exit of `region` passes to `port`.
    #[inline]
    pub fn passed(&self, region: Region, port: Node) -> Node {
        self.input(port, self.exit_index(region))
    }

    /// The branch weight of an arm, relative to its siblings, if a profile or the source gave one.
    pub fn weight(&self, arm: Region) -> Option<u32> {
        self.regions[arm].weight.checked_sub(1)
    }

    #[inline]
    pub fn landing(&self, region: Region) -> Landing {
        self.regions[region].landing
    }

    /// Whether the region may not be copied or moved, as when the program takes its address.
    pub fn is_unique(&self, region: Region) -> bool {
        self.regions[region].unique
    }

    #[inline]
    pub fn target(&self, label: Label) -> Target {
        self.labels[label].target
    }

    /// The node whose end the label is, or one of whose regions it starts.
    #[inline]
    pub fn holder(&self, label: Label) -> Node {
        match self.target(label) {
            Target::Start(region) => self.owner(region).expect("the root has no label"),
            Target::End(node) => node,
        }
    }

    /// Whether it is the start of a theta's entry, so that its ports are loop variables.
    #[inline]
    pub fn is_entry(&self, label: Label) -> bool {
        matches!(self.target(label), Target::Start(_)) && self.is_theta(self.holder(label))
    }

    /// The regions whose exits lead to a label.
    #[inline]
    pub fn exits(&self, label: Label) -> &[Region] {
        self.labels[label].exits.as_slice(&self.region_lists)
    }

    #[inline]
    pub fn ports(&self, label: Label) -> impl Iterator<Item = Node> {
        let first = match self.target(label) {
            Target::Start(region) => self.first(region),
            Target::End(node) => self.next(node),
        };
        std::iter::successors(first, |&node| self.next(node)).take_while(|&node| self.is_port(node))
    }

    /// The nodes of a region in their scheduled order, without those of inner regions.
    pub fn nodes(&self, region: Region) -> impl Iterator<Item = Node> {
        std::iter::successors(self.first(region), |&node| self.next(node))
    }

    #[inline]
    pub fn first(&self, region: Region) -> Option<Node> {
        self.regions[region].first.expand()
    }

    #[inline]
    pub fn last(&self, region: Region) -> Option<Node> {
        self.regions[region].last.expand()
    }

    #[inline]
    pub fn next(&self, node: Node) -> Option<Node> {
        self.nodes[node].next.expand()
    }

    #[inline]
    pub fn previous(&self, node: Node) -> Option<Node> {
        self.nodes[node].previous.expand()
    }
}
