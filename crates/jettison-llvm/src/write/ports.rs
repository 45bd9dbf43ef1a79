//! Which ports only pass one value along, and so need no phi.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{Edits, Graph, Node};

use crate::lists::Lists;

/// Whether a node is the very instruction of its origin.
#[inline]
pub fn is_original(graph: &Graph, node: Node) -> bool {
    !graph.edits(node).intersects(Edits::NEW | Edits::COPY)
}

/// Whether it is a port that has no phi yet.
#[inline]
pub fn is_virtual(graph: &Graph, node: Node) -> bool {
    !is_original(graph, node) && graph.is_port(node)
}

#[derive(Default)]
pub struct Trivial {
    values: SecondaryMap<Node, PackedOption<Node>>,
}

impl Trivial {
    /// Looks at each cycle of virtual ports after those that feed it (Braun et al., 2013). One that
    /// a single value enters is that value. In any other, only single ports are looked through.
    pub fn find(graph: &Graph, ports: &[Node]) -> Self {
        let mut trivial = Self::default();
        if ports.is_empty() {
            return trivial;
        }
        let mut numbers = SecondaryMap::<Node, u32>::new();
        (0..).zip(ports).for_each(|(number, &port)| numbers[port] = number);
        let mut edges = Vec::new();
        for (number, &port) in (0..).zip(ports) {
            let inputs = graph.inputs(port).filter(|&input| is_virtual(graph, input));
            edges.extend(inputs.map(|input| (number, numbers[input])));
        }
        let mut feeders = Lists::default();
        feeders.fill(ports.len(), edges.iter().copied());

        let (mut is_inside, mut members) = (vec![false; ports.len()], Vec::new());
        feeders.for_each_component(|component| {
            members.clear();
            members.extend(component);
            members.iter().for_each(|&it: &u32| is_inside[it as usize] = true);
            let inputs = members.iter().flat_map(|&it| graph.inputs(ports[it as usize]));
            let entering =
                inputs.filter(|&it| !(is_virtual(graph, it) && is_inside[numbers[it] as usize]));
            if let Some(value) = sole(entering.map(|input| trivial.value(input))) {
                members.iter().for_each(|&it| trivial.values[ports[it as usize]] = value.into());
            } else if members.len() > 1 {
                members.sort_unstable();
                // The second round sees through what the back edges pass.
                for &member in members.iter().chain(&members) {
                    trivial.look_through(graph, ports[member as usize]);
                }
            }
            members.iter().for_each(|&it| is_inside[it as usize] = false);
        });
        trivial
    }

    fn look_through(&mut self, graph: &Graph, port: Node) {
        if self.values[port].is_none() {
            let others = graph.inputs(port).map(|input| self.value(input)).filter(|&it| it != port);
            self.values[port] = sole(others).into();
        }
    }

    /// What a live node comes down to.
    #[inline]
    pub fn value(&self, mut node: Node) -> Node {
        while let Some(value) = self.values[node].expand() {
            node = value;
        }
        node
    }
}

fn sole(mut values: impl Iterator<Item = Node>) -> Option<Node> {
    values.next().filter(|&first| values.all(|value| value == first))
}
