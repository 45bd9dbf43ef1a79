//! Effects, and the state edges that order them.

use bitflags::bitflags;
use cranelift_entity::SecondaryMap;

use crate::{
    Binary, Context, Flags, Graph, Node, Op, Opaque, Ordering, Place, Region, Step, Touch, Traits,
};

bitflags! {
    /// What a node does besides yielding a value, as declared. Alias analysis may know better.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// It is undefined for some inputs, so it may not run where it did not.
        const TRAPS = 1 << 2;
        /// What follows it may not run: it unwinds, never returns, or exits to a label further out.
        const LEAVES = 1 << 3;
        /// It is neither moved nor deleted.
        const PINNED = 1 << 4;
    }
}

/// The two kinds of state that a region threads through its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Orders a write against other reads and writes.
    Memory,
    /// Orders what may leave or is pinned against all that has any effect.
    Io,
}

impl Effects {
    /// Whether a node can be deleted if nothing uses its value.
    #[inline]
    pub fn is_removable(self) -> bool {
        !self.intersects(Self::WRITES | Self::LEAVES | Self::PINNED)
    }

    /// Whether it takes this state, and whether it also yields a new one.
    fn threads(self, state: State) -> (bool, bool) {
        match state {
            State::Memory => {
                (self.intersects(Self::READS | Self::WRITES), self.contains(Self::WRITES))
            }
            State::Io => (!self.is_empty(), self.intersects(Self::LEAVES | Self::PINNED)),
        }
    }
}

impl Graph {
    /// The effects of a node itself, without those of the nodes in its regions.
    #[inline]
    pub fn effects(&self, context: &Context, node: Node) -> Effects {
        let structural = Effects::LEAVES | Effects::PINNED;
        match self.op(node) {
            Op::Binary(op) if op.is_division() && !self.divides_safely(op, node) => Effects::TRAPS,
            Op::Load(_) if self.is_plain(node) => Effects::READS | Effects::TRAPS,
            Op::Store(_) if self.is_plain(node) => Effects::WRITES | Effects::TRAPS,
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) | Op::Fence(_) => {
                let stops = self.flags(node).contains(Flags::VOLATILE)
                    && !matches!(self.op(node), Op::Load(_));
                if stops { Effects::all() } else { Effects::all() - Effects::LEAVES }
            }
            Op::Call(behaviour, _) => {
                let behaviour = &context.behaviours[behaviour];
                let volatile = self.flags(node).contains(Flags::VOLATILE);
                let touch = behaviour.touch();
                let mut effects = Effects::empty();
                effects.set(Effects::READS, touch.contains(Touch::READ));
                effects.set(Effects::WRITES, touch.contains(Touch::WRITE));
                effects.set(Effects::TRAPS, !behaviour.traits.contains(Traits::SPECULATABLE));
                effects.set(Effects::LEAVES, !behaviour.returns() || volatile);
                effects.set(Effects::PINNED, behaviour.traits.contains(Traits::PINNED) || volatile);
                if self.has_regions(node) { effects | structural } else { effects }
            }
            Op::Opaque(Opaque::Unknown) => Effects::all(),
            Op::Alloca { .. } | Op::Opaque(Opaque::Pinned) if !self.has_regions(node) => {
                Effects::PINNED
            }
            Op::Opaque(Opaque::Pinned) | Op::Branch | Op::Switch(_) | Op::Scope | Op::Theta(_) => {
                structural
            }
            Op::Return | Op::Unwind | Op::Unreachable => structural,
            _ => Effects::empty(),
        }
    }

    fn divides_safely(&self, op: Binary, division: Node) -> bool {
        let divisor = self.as_signed(self.input(division, 1));
        divisor.is_some_and(|divisor| {
            divisor != 0 && (divisor != -1 || matches!(op, Binary::UDiv | Binary::URem))
        })
    }

    /// Whether a node is an access or fence that orders accesses to other memory.
    pub fn synchronizes(&self, node: Node) -> bool {
        match self.op(node) {
            Op::Fence(_) => true,
            op => op.access().map_or(Ordering::NotAtomic, |access| access.ordering).synchronizes(),
        }
    }

    /// The state edges among the nodes of a region, as `(state, from, to)`. A node with regions
    /// takes and yields one state of each kind, however many nodes inside it use them.
    pub fn state_edges(&self, context: &Context, region: Region) -> Vec<(State, Node, Node)> {
        let mut edges = Vec::new();
        for state in [State::Memory, State::Io] {
            let (mut producer, mut consumers) = (None, Vec::new());
            for node in self.nodes(region) {
                let effects = if self.has_regions(node) {
                    Effects::all()
                } else {
                    self.effects(context, node)
                };
                let (takes, yields) = effects.threads(state);
                if yields && !consumers.is_empty() {
                    edges.extend(consumers.drain(..).map(|from| (state, from, node)));
                } else if takes {
                    edges.extend(producer.map(|from| (state, from, node)));
                }
                if yields {
                    producer = Some(node);
                } else if takes {
                    consumers.push(node);
                }
            }
        }
        edges
    }

    /// Reschedules each region in another order that its edges allow. No pass may be wrong, and
    /// none should be worse, for it.
    pub fn shuffle(&mut self, context: &Context, mut seed: u64) {
        let mut random = move |bound: usize| {
            seed = seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
            (seed >> 33) as usize % bound
        };
        let regions: Vec<_> = self
            .walk()
            .filter_map(|step| if let Step::Enter(region) = step { Some(region) } else { None })
            .collect();
        let mut successors = SecondaryMap::<Node, Vec<Node>>::new();
        let mut waiting = SecondaryMap::<Node, u32>::new();
        for region in regions {
            let nodes: Vec<_> = self.nodes(region).collect();
            let states =
                self.state_edges(context, region).into_iter().map(|(_, from, to)| (from, to));
            let values =
                nodes.iter().flat_map(|&node| self.inputs(node).map(move |input| (input, node)));
            let edges: Vec<_> = states.chain(values).collect();
            // Inner regions use outer values directly, so only the runs between fixed nodes can mix.
            let runs: Vec<_> =
                nodes.split(|&node| self.is_port(node) || self.is_fixed(context, node)).collect();
            let mut run_of = SecondaryMap::<Node, usize>::new();
            for (run, number) in runs.iter().zip(1..) {
                run.iter().for_each(|&node| run_of[node] = number);
            }
            for (from, to) in edges
                .into_iter()
                .filter(|&(from, to)| run_of[to] != 0 && run_of[from] == run_of[to])
            {
                successors[from].push(to);
                waiting[to] += 1;
            }
            for run in runs.into_iter().filter(|run| run.len() > 1) {
                let place = self.next(run[run.len() - 1]).map_or(Place::End(region), Place::Before);
                let mut ready: Vec<_> =
                    run.iter().copied().filter(|&node| waiting[node] == 0).collect();
                while !ready.is_empty() {
                    let node = ready.swap_remove(random(ready.len()));
                    self.move_to(node, place);
                    for &next in &successors[node] {
                        waiting[next] -= 1;
                        ready.extend((waiting[next] == 0).then_some(next));
                    }
                }
            }
        }
    }

    fn is_fixed(&self, context: &Context, node: Node) -> bool {
        self.effects(context, node).contains(Effects::PINNED)
    }
}
