//! The primitive edits. Each records in [`Edits`] what write-back will have to do.

use cranelift_entity::{EntityList, ListPool, PrimaryMap};
use rustc_hash::FxHashMap;

use crate::graph::{LabelData, NodeData, RegionData, StructureData};
use crate::{
    AliasTags, Constant, Edits, Flags, Graph, Label, Landing, Node, Op, Origin, Param, ParamTraits,
    Policy, Region, Step, Symbol, Target, Type,
};

/// Where a node goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Just before a node that is not a port.
    Before(Node),
    /// Last in a region, just before its exit.
    End(Region),
}

impl Graph {
    /// An empty function with these parameters.
    pub fn new(symbol: Symbol, params: impl IntoIterator<Item = Type>) -> Self {
        let mut graph = Self {
            symbol,
            policy: Policy::empty(),
            behaviour: None,
            entry_count: None,
            params: Vec::new(),
            pointer_facts: FxHashMap::default(),
            scope_sets: PrimaryMap::new(),
            scope_count: 0,
            cases: PrimaryMap::new(),
            nodes: PrimaryMap::new(),
            regions: PrimaryMap::new(),
            labels: PrimaryMap::new(),
            structures: PrimaryMap::new(),
            node_lists: ListPool::new(),
            region_lists: ListPool::new(),
            constants: FxHashMap::default(),
        };
        graph.regions.push(RegionData::default());
        for (index, ty) in (0..).zip(params) {
            let node = graph.add_floating(Op::Param(index), ty);
            graph.params.push(Param { node, traits: ParamTraits::empty() });
        }
        graph
    }

    /// Makes room for about this many more nodes and regions.
    pub fn reserve(&mut self, nodes: usize, regions: usize) {
        self.nodes.reserve_exact(nodes);
        self.regions.reserve_exact(regions);
        self.labels.reserve_exact(regions);
        self.structures.reserve_exact(regions / 2);
        self.constants.reserve(nodes.min(4096) / 8);
        // A pool can only be sized while it is empty.
        if self.node_lists.capacity() + self.region_lists.capacity() == 0 {
            self.node_lists = ListPool::with_capacity(4 * nodes);
            self.region_lists = ListPool::with_capacity(5 * regions);
        }
    }

    /// The one floating node for a constant.
    pub fn constant(&mut self, ty: Type, value: Constant) -> Node {
        if let Some(&node) = self.constants.get(&(ty, value)) {
            return node;
        }
        let node = self.add_floating(Op::Const(value), ty);
        self.constants.insert((ty, value), node);
        node
    }

    /// Adds a node that wraps no instruction.
    #[inline]
    pub fn add(&mut self, place: Place, op: Op, ty: Type, inputs: &[Node]) -> Node {
        let node = self.make(op, ty, inputs);
        self.link(node, place);
        node
    }

    /// Says that a node just added is the host's instruction `origin`, with these flags.
    #[inline]
    pub fn wrap(&mut self, node: Node, origin: Origin, flags: Flags) {
        let data = &mut self.nodes[node];
        (data.origin, data.flags, data.edits) = (origin.into(), flags, Edits::empty());
    }

    /// Gives a new node the debug location of another.
    pub fn locate(&mut self, node: Node, like: Node) {
        debug_assert!(self.edits(node).contains(Edits::NEW));
        self.nodes[node].origin = self.nodes[like].origin;
    }

    /// Gives a gamma, scope or theta one more region, with a label if it is a join or an entry.
    pub fn add_region(&mut self, owner: Node) -> Region {
        let structure = self.nodes[owner].structure.expand().unwrap_or_else(|| {
            let end = self.add_label(Target::End(owner));
            self.structures.push(StructureData { regions: EntityList::new(), end })
        });
        self.nodes[owner].structure = structure.into();
        let region = self.regions.next_key();
        let index = self.structures[structure].regions.push(region, &mut self.region_lists) as u32;
        let labelled = index > 0 && matches!(self.op(owner), Op::Scope | Op::Theta(_));
        let label = labelled.then(|| self.add_label(Target::Start(region)));
        self.regions.push(RegionData {
            owner: owner.into(),
            index,
            label: label.into(),
            ..RegionData::default()
        })
    }

    /// Adds a port before the label's others. `inputs` has a value for each exit, or is set later.
    pub fn add_port(&mut self, label: Label, ty: Type, inputs: &[Node]) -> Node {
        let place = match self.target(label) {
            Target::Start(region) => self.first(region).map_or(Place::End(region), Place::Before),
            Target::End(node) => {
                self.next(node).map_or(Place::End(self.region(node)), Place::Before)
            }
        };
        self.add(place, Op::Port(label), ty, inputs)
    }

    /// The first place after a label and its ports.
    pub fn after_label(&self, label: Label) -> Place {
        match (self.ports(label).last(), self.target(label)) {
            (Some(node), _) | (None, Target::End(node)) => {
                self.next(node).map_or(Place::End(self.region(node)), Place::Before)
            }
            (None, Target::Start(region)) => {
                self.first(region).map_or(Place::End(region), Place::Before)
            }
        }
    }

    /// The first place after a node and, if it has regions, after the ports of its end.
    pub fn after(&self, node: Node) -> Place {
        match self.op(node) {
            Op::Port(label) => self.after_label(label),
            _ if self.has_regions(node) => self.after_label(self.end(node)),
            _ => self.next(node).map_or(Place::End(self.region(node)), Place::Before),
        }
    }

    /// Where code goes that is to run just when a region's exit is taken. That keeps the prologue of a
    /// natural loop empty.
    pub fn edge(&self, exit: Region) -> Place {
        let theta = self.owner(exit).filter(|&it| self.is_theta(it) && self.prologue(it) == exit);
        theta.filter(|&theta| self.body(theta).is_some()).map_or(Place::End(exit), Place::Before)
    }

    /// The region that a place is in.
    #[inline]
    pub fn region_of(&self, place: Place) -> Region {
        match place {
            Place::Before(node) => self.region(node),
            Place::End(region) => region,
        }
    }

    /// Ends a region by going to `label`. `values` go to its ports, in the order of
    /// [`Graph::ports`]; if there are none, the ports' inputs are set later.
    pub fn set_exit(&mut self, region: Region, label: Label, values: &[Node]) {
        debug_assert!(self.exit(region).is_none());
        let index = self.labels[label].exits.push(region, &mut self.region_lists);
        (self.regions[region].exit, self.regions[region].exit_index) = (label.into(), index as u32);
        let mut next = self.ports(label).next();
        for &value in values {
            let port = next.expect("an exit has no more values than its label has ports");
            self.nodes[port].inputs.push(value, &mut self.node_lists);
            self.nodes[port].edits |= Edits::REWIRED;
            next = self.next(port);
        }
    }

    /// Takes a region's exit away, and returns the values that it passed. The label's last exit
    /// takes its index.
    pub fn clear_exit(&mut self, region: Region) -> Vec<Node> {
        let Some(label) = self.regions[region].exit.take() else { return Vec::new() };
        let index = self.exit_index(region);
        self.labels[label].exits.swap_remove(index, &mut self.region_lists);
        if let Some(&moved) = self.exits(label).get(index) {
            self.regions[moved].exit_index = index as u32;
        }
        let mut values: Vec<_> = self.ports(label).collect();
        for slot in &mut values {
            let port = std::mem::replace(slot, self.input(*slot, index));
            self.nodes[port].inputs.swap_remove(index, &mut self.node_lists);
            self.nodes[port].edits |= Edits::REWIRED;
        }
        values
    }

    pub fn set_weight(&mut self, arm: Region, weight: u32) {
        self.regions[arm].weight = weight.saturating_add(1);
    }

    pub fn set_landing(&mut self, region: Region, landing: Landing) {
        self.regions[region].landing = landing;
    }

    pub fn set_unique(&mut self, region: Region) {
        self.regions[region].unique = true;
    }

    pub fn set_input(&mut self, node: Node, index: usize, value: Node) {
        self.nodes[node].inputs.as_mut_slice(&mut self.node_lists)[index] = value;
        self.nodes[node].edits |= Edits::REWIRED;
    }

    /// Supplies the inputs of a node that was added without them. This is no edit.
    pub fn fill_inputs(&mut self, node: Node, inputs: &[Node]) {
        debug_assert!(self.stored_inputs(node).is_empty());
        self.nodes[node].inputs = EntityList::from_slice(inputs, &mut self.node_lists);
    }

    pub fn set_flags(&mut self, node: Node, flags: Flags) {
        self.nodes[node].flags = flags;
        self.nodes[node].edits |= Edits::RESTATED;
    }

    /// Changes an operation's tags, alignment or loop hints; not its kind.
    pub fn restate(&mut self, node: Node, op: Op) {
        debug_assert_eq!(std::mem::discriminant(&op), std::mem::discriminant(&self.op(node)));
        self.nodes[node].op = op;
        self.nodes[node].edits |= Edits::RESTATED;
    }

    /// Drops the promises that held only where the node used to run.
    pub fn speculate(&mut self, node: Node) {
        let data = &mut self.nodes[node];
        data.op = data.op.with_tags(AliasTags::default());
        data.flags -= Flags::NO_UNDEF | Flags::INVARIANT;
        data.edits |= Edits::SPECULATED;
        if let Op::Load(_) = data.op {
            self.pointer_facts.remove(&node);
        }
    }

    /// Makes a node yield what memory or its callee really gives, for users that were promised nothing.
    pub fn drop_value_facts(&mut self, node: Node) {
        // With `noundef` a broken promise is undefined behaviour where the node stands, not poison.
        if self.flags(node) & (Flags::VALUE_FACTS | Flags::NO_UNDEF) == Flags::VALUE_FACTS {
            self.set_flags(node, self.flags(node) - Flags::VALUE_FACTS);
        }
    }

    /// Notes that a GEP now also stands for one that may reach the address by other steps.
    pub fn mark_merged(&mut self, gep: Node) {
        self.nodes[gep].edits |= Edits::MERGED;
    }

    /// Moves a node that is not a port, with its regions and the ports of its end.
    pub fn move_to(&mut self, node: Node, place: Place) {
        let ports: Vec<_> =
            if self.has_regions(node) { self.ports(self.end(node)).collect() } else { Vec::new() };
        for node in std::iter::once(node).chain(ports) {
            self.unlink(node);
            self.link(node, place);
            self.nodes[node].edits |= Edits::MOVED;
        }
    }

    /// Puts a new scope in the place of a node, and moves the node and the ports of its end into the
    /// scope's first region, which is left without an exit. Nothing changes place in the schedule.
    pub fn enclose(&mut self, node: Node) -> Node {
        let scope = self.add(Place::Before(node), Op::Scope, Type::Void, &[]);
        let region = self.add_region(scope);
        let ports: Vec<_> =
            if self.has_regions(node) { self.ports(self.end(node)).collect() } else { Vec::new() };
        for node in std::iter::once(node).chain(ports) {
            self.unlink(node);
            self.link(node, Place::End(region));
        }
        scope
    }

    /// Removes a node, and makes all its users use `value`. Takes constant time.
    pub fn replace(&mut self, node: Node, value: Node) {
        let value = self.resolve(value);
        debug_assert!(value != node && self.ty(value) == self.ty(node));
        self.remove(node);
        self.nodes[node].replacement = value.into();
    }

    /// Removes a node that nothing uses, with all that its regions hold and the ports of its end.
    /// Its operation and inputs can still be read.
    pub fn remove(&mut self, node: Node) {
        if self.has_regions(node) {
            let steps: Vec<_> = self.walk_inside(node).collect();
            for &step in &steps {
                if let Step::Leave(region) = step {
                    self.clear_exit(region);
                }
            }
            for step in steps {
                if let Step::Node(inner) = step {
                    self.nodes[inner].live = false;
                }
            }
            while let Some(port) = self.next(node).filter(|&next| self.is_port(next)) {
                self.unlink(port);
            }
        }
        self.unlink(node);
    }

    /// Removes what can no longer run in a region, now that exits were taken away: the joins that
    /// nothing enters, and what follows a node that never completes.
    pub fn remove_unreachable(&mut self, within: Region) {
        let mut step = Step::Enter(within);
        while step != Step::Leave(within) {
            match step {
                Step::Enter(region)
                    if self.label(region).is_some_and(|label| self.exits(label).is_empty()) =>
                {
                    step = self.step_before(step).expect("a join follows another region");
                    self.cut_after(region, None);
                    self.remove_region(region);
                }
                Step::End(inner) if self.exits(self.end(inner)).is_empty() => {
                    self.cut_after(self.region(inner), Some(inner))
                }
                _ => {}
            }
            step = self.step_after(step).expect("the walk comes to the region's end");
        }
    }

    /// Removes a region's exit, and its nodes after `last`.
    fn cut_after(&mut self, region: Region, last: Option<Node>) {
        self.clear_exit(region);
        while let Some(node) = self.last(region).filter(|&node| Some(node) != last) {
            self.remove(node);
        }
    }

    fn remove_region(&mut self, region: Region) {
        let (owner, index) = (self.owner(region).expect("the root stays"), self.index(region));
        let structure = self.nodes[owner].structure.unwrap();
        self.structures[structure].regions.remove(index, &mut self.region_lists);
        for &later in &self.structures[structure].regions.as_slice(&self.region_lists)[index..] {
            self.regions[later].index -= 1;
        }
    }

    fn add_label(&mut self, target: Target) -> Label {
        self.labels.push(LabelData { target, exits: EntityList::new() })
    }

    fn add_floating(&mut self, op: Op, ty: Type) -> Node {
        let node = self.make(op, ty, &[]);
        (self.nodes[node].live, self.nodes[node].floats) = (true, true);
        node
    }

    #[inline]
    fn make(&mut self, op: Op, ty: Type, inputs: &[Node]) -> Node {
        self.nodes.push(NodeData {
            op,
            ty,
            inputs: EntityList::from_slice(inputs, &mut self.node_lists),
            region: Self::ROOT,
            live: false,
            previous: None.into(),
            next: None.into(),
            replacement: None.into(),
            structure: None.into(),
            origin: None.into(),
            flags: Flags::empty(),
            edits: Edits::NEW,
            floats: false,
        })
    }

    #[inline]
    pub(crate) fn link(&mut self, node: Node, place: Place) {
        let region = self.region_of(place);
        let (previous, next) = match place {
            Place::Before(next) => (self.previous(next), Some(next)),
            Place::End(region) => (self.last(region), None),
        };
        let data = &mut self.nodes[node];
        (data.region, data.live, data.previous, data.next) =
            (region, true, previous.into(), next.into());
        self.join(region, previous, Some(node));
        self.join(region, Some(node), next);
    }

    pub(crate) fn unlink(&mut self, node: Node) {
        debug_assert!(!self.floats(node));
        self.join(self.region(node), self.previous(node), self.next(node));
        self.nodes[node].live = false;
    }

    /// Makes two nodes of a region neighbours. `None` stands for its start or its end.
    #[inline]
    fn join(&mut self, region: Region, left: Option<Node>, right: Option<Node>) {
        match left {
            Some(left) => self.nodes[left].next = right.into(),
            None => self.regions[region].first = right.into(),
        }
        match right {
            Some(right) => self.nodes[right].previous = left.into(),
            None => self.regions[region].last = left.into(),
        }
    }
}
