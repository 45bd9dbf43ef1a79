//! The blocks, edges and phis that a graph needs. Nothing in LLVM changes here.
//!
//! The walk is cut into *segments* of straight-line code, one from each arm and label. A segment
//! becomes a block if it was one, holds code, or needs a phi. Edges pass through the others.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use jettison_graph::{Graph, Label, Node, Op, Place, Region, Step};
use rustc_hash::FxHashMap;

use super::ports::{Trivial, is_original, is_virtual};
use crate::handles::{Body, Start};

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum End {
    /// The exit of this region.
    Jump(Region),
    /// A gamma, or a node that control never passes.
    Node(Node),
}

pub struct Segment {
    pub start: Start,
    pub end: End,
    /// The original block that starts here, as an index into the body's homes, or `NONE`.
    pub home: u32,
    pub is_block: bool,
    /// The block that control entering here gets to: itself if it is one.
    pub target: u32,
    /// For an arm, the segment that its gamma ends.
    source: u32,
    nodes: Range<u32>,
    phis: Range<u32>,
    edges: Range<u32>,
}

/// A way into a block that starts at a label.
#[derive(Clone, Copy)]
pub struct Edge {
    pub source: u32,
    /// Whether it comes from inside the theta whose entry the block is.
    pub is_back: bool,
    /// Where its values for the block's phis start.
    row: u32,
}

pub struct Plan<'g> {
    graph: &'g Graph,
    pub segments: Vec<Segment>,
    pub trivial: Trivial,
    /// The home whose unconditional branch is a region's exit, or `NONE`.
    pub jumps: SecondaryMap<Region, u32>,
    nodes: Vec<Node>,
    phis: Vec<Node>,
    edges: Vec<Edge>,
    rows: Vec<Node>,
    by_label: SecondaryMap<Label, u32>,
    by_arm: SecondaryMap<Region, u32>,
    by_exit: SecondaryMap<Region, u32>,
}

fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

fn table<K: cranelift_entity::EntityRef>(len: usize) -> SecondaryMap<K, u32> {
    let mut table = SecondaryMap::with_default(NONE);
    table.resize(len);
    table
}

impl<'g> Plan<'g> {
    pub fn new(graph: &'g Graph, body: &Body) -> Self {
        let mut plan = Self {
            graph,
            segments: Vec::with_capacity(graph.region_count() + graph.label_count()),
            trivial: Trivial::default(),
            jumps: table(graph.region_count()),
            nodes: Vec::with_capacity(graph.node_count()),
            phis: Vec::new(),
            edges: Vec::with_capacity(graph.region_count()),
            rows: Vec::new(),
            by_label: table(graph.label_count()),
            by_arm: table(graph.region_count()),
            by_exit: table(graph.region_count()),
        };
        let virtual_ports = plan.cut();
        for (index, home) in (0..).zip(&body.homes) {
            let segment = match home.start {
                Start::Label(label) => plan.by_label[label],
                Start::Region(region) => plan.by_arm[region],
            };
            if let Some(segment) = plan.segments.get_mut(segment as usize) {
                (segment.home, segment.is_block) = (index, true);
            }
            home.jump.expand().inspect(|&region| plan.jumps[region] = index);
        }
        plan.trivial = Trivial::find(graph, &virtual_ports);
        let any_left = virtual_ports.iter().any(|&port| plan.trivial.value(port) == port);
        let needed = if any_left { plan.needed_ports() } else { EntitySet::new() };
        let mut pending = Vec::new();
        for index in 0..plan.segments.len() as u32 {
            if let Segment { start: Start::Label(label), is_block: true, .. } = *plan.segment(index)
            {
                plan.trace_edges(index, label, &needed, &mut pending);
            }
        }
        plan
    }

    #[inline]
    pub fn segment(&self, index: u32) -> &Segment {
        &self.segments[index as usize]
    }

    /// The segments that become blocks, in the order of the walk.
    pub fn blocks(&self) -> impl Iterator<Item = (u32, &Segment)> {
        (0..).zip(&self.segments).filter(|(_, segment)| segment.is_block)
    }

    /// Without ports and the node that ends it.
    pub fn nodes(&self, segment: &Segment) -> &[Node] {
        part(&self.nodes, &segment.nodes)
    }

    pub fn phis(&self, segment: &Segment) -> &[Node] {
        part(&self.phis, &segment.phis)
    }

    pub fn edges(&self, segment: &Segment) -> &[Edge] {
        part(&self.edges, &segment.edges)
    }

    /// What an edge into `segment` passes to each of its phis.
    pub fn row(&self, segment: &Segment, edge: Edge) -> &[Node] {
        &self.rows[edge.row as usize..][..segment.phis.len()]
    }

    /// The block that an arm leads to.
    pub fn arm_target(&self, arm: Region) -> u32 {
        self.segment(self.by_arm[arm]).target
    }

    /// The block that a region's exit leads to.
    pub fn exit_target(&self, region: Region) -> u32 {
        let label = self.graph.exit(region).expect("a jump is an exit");
        self.segment(self.by_label[label]).target
    }

    /// Makes the segments, and returns the virtual ports.
    fn cut(&mut self) -> Vec<Node> {
        let graph = self.graph;
        let (mut virtual_ports, mut gammas) = (Vec::new(), Vec::new());
        for step in graph.walk() {
            match step {
                Step::Node(node) => match graph.op(node) {
                    Op::Port(_) if is_original(graph, node) => {}
                    Op::Port(_) => virtual_ports.push(node),
                    Op::Scope | Op::Theta(_) => {}
                    op if op.is_terminal() => _ = self.close(End::Node(node)),
                    _ if graph.has_regions(node) => gammas.push(self.close(End::Node(node))),
                    _ => self.nodes.push(node),
                },
                Step::Enter(region) => match (graph.label(region), graph.owner(region)) {
                    (Some(label), _) => self.open(Start::Label(label), NONE),
                    (None, Some(owner)) if !graph.is_gamma(owner) => {}
                    (None, _) => {
                        self.open(Start::Region(region), gammas.last().copied().unwrap_or(NONE))
                    }
                },
                Step::Leave(region) if graph.exit(region).is_some() => {
                    self.by_exit[region] = self.close(End::Jump(region))
                }
                Step::Leave(_) => {}
                Step::End(node) => {
                    if graph.is_gamma(node) {
                        gammas.pop();
                    }
                    if !graph.exits(graph.end(node)).is_empty() {
                        self.open(Start::Label(graph.end(node)), NONE);
                    }
                }
            }
        }
        virtual_ports
    }

    fn open(&mut self, start: Start, source: u32) {
        let (index, first) = (self.segments.len() as u32, self.nodes.len() as u32);
        // An empty loop must still be somewhere, so a theta's entry is a block.
        let is_block = match start {
            Start::Label(label) => {
                self.by_label[label] = index;
                self.graph.is_entry(label) && !self.shares_header(label)
            }
            Start::Region(region) => {
                self.by_arm[region] = index;
                false
            }
        };
        let (end, nodes) = (End::Jump(Graph::ROOT), first..first);
        self.segments.push(Segment {
            start,
            end,
            home: NONE,
            is_block,
            target: index,
            source,
            nodes,
            phis: 0..0,
            edges: 0..0,
        });
    }

    /// Whether an entry of an irreducible loop goes straight into a natural one, as when one block
    /// heads both.
    fn shares_header(&self, entry: Label) -> bool {
        let graph = self.graph;
        let Place::Before(mut first) = graph.after_label(entry) else { return false };
        while graph.op(first) == Op::Scope
            && let Some(inner) = graph.first(graph.regions(first)[0])
        {
            first = inner;
        }
        graph.entries(graph.holder(entry)).len() > 1
            && graph.is_theta(first)
            && graph.body(first).is_some()
    }

    fn close(&mut self, end: End) -> u32 {
        let segment = self.segments.last_mut().expect("the root opens a segment");
        (segment.end, segment.nodes.end) = (end, self.nodes.len() as u32);
        segment.is_block |= !segment.nodes.is_empty() || matches!(end, End::Node(_));
        segment.target
    }

    /// The virtual ports whose value is used. One that only feeds the ports of the next label does
    /// not make its segment a block, since edges can carry its inputs straight through.
    fn needed_ports(&mut self) -> EntitySet<Node> {
        let graph = self.graph;
        let mut needed = EntitySet::new();
        let mut users: Vec<_> =
            graph.live_nodes().filter(|&node| !is_virtual(graph, node)).collect();
        while let Some(user) = users.pop() {
            for (index, input) in graph.inputs(user).enumerate() {
                let value = self.trivial.value(input);
                let (false, Op::Port(label)) = (is_original(graph, value), graph.op(value)) else {
                    continue;
                };
                let segment = self.by_label[label];
                let feeds_next = matches!(graph.op(user), Op::Port(next) if self.by_exit[graph.exits(next)[index]] == segment);
                self.segments[segment as usize].is_block |= !feeds_next;
                if needed.insert(value) {
                    users.push(value);
                }
            }
        }
        needed
    }

    /// Finds the edges into a block, going back through segments that are none.
    fn trace_edges(
        &mut self,
        block: u32,
        label: Label,
        needed: &EntitySet<Node>,
        pending: &mut Vec<(Label, usize, bool)>,
    ) {
        let graph = self.graph;
        let (first_phi, first_edge) = (self.phis.len(), self.edges.len());
        self.phis.extend(
            graph.ports(label).filter(|&port| is_original(graph, port) || needed.contains(port)),
        );
        let width = self.phis.len() - first_phi;
        pending.push((label, self.rows.len(), true));
        self.rows.extend_from_slice(&self.phis[first_phi..]);
        let mut rows_by_source = FxHashMap::default();
        while let Some((label, later, is_back)) = pending.pop() {
            for &exit in graph.exits(label) {
                let row = self.rows.len();
                for column in later..later + width {
                    let value = self.rows[column];
                    let is_here = matches!(graph.op(value), Op::Port(at) if at == label);
                    self.rows.push(if is_here {
                        self.trivial.value(graph.passed(exit, value))
                    } else {
                        value
                    });
                }
                let index = self.by_exit[exit];
                let is_back = is_back && index >= block;
                let segment = &mut self.segments[index as usize];
                if !segment.is_block && segment.source != NONE && width > 0 {
                    // A phi has one value for each block, so two arms that differ need another.
                    let other = *rows_by_source.entry(segment.source).or_insert(row);
                    segment.is_block = self.rows[other..other + width] != self.rows[row..];
                }
                if segment.is_block {
                    self.edges.push(Edge { source: index, is_back, row: row as u32 });
                    continue;
                }
                segment.target = block;
                match segment.start {
                    Start::Label(earlier) => pending.push((earlier, row, is_back)),
                    Start::Region(_) => {
                        self.edges.push(Edge { source: segment.source, is_back, row: row as u32 })
                    }
                }
            }
        }
        let segment = &mut self.segments[block as usize];
        segment.phis = first_phi as u32..self.phis.len() as u32;
        segment.edges = first_edge as u32..self.edges.len() as u32;
    }
}
