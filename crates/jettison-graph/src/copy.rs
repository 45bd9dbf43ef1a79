//! Copying a node with all that it holds.

use rustc_hash::FxHashMap;

use crate::{Edits, Graph, Label, Node, Op, Place, Region, Step};

/// What the nodes, regions and labels of an original became in its copy.
#[derive(Clone, Debug, Default)]
pub struct Copies {
    pub nodes: FxHashMap<Node, Node>,
    pub regions: FxHashMap<Region, Region>,
    pub labels: FxHashMap<Label, Label>,
}

impl Copies {
    /// The copy of a value, or the value itself if it lies outside what was copied.
    pub fn value(&self, node: Node) -> Node {
        self.nodes.get(&node).copied().unwrap_or(node)
    }

    pub fn label(&self, label: Label) -> Label {
        self.labels.get(&label).copied().unwrap_or(label)
    }
}

impl Graph {
    /// Copies a node that is not a port, with its regions and the ports of its end. Values already
    /// in `copies` are substituted. An exit that leaves the node leaves the copy for the same label.
    ///
    /// The caller checks that nothing inside is unique or a token, and gives alias scopes that are
    /// declared inside new numbers if the copy can run after the original.
    pub fn copy(&mut self, node: Node, place: Place, copies: &mut Copies) -> Node {
        let mut steps = vec![Step::Node(node)];
        if self.has_regions(node) {
            steps.extend(self.walk_inside(node));
            steps.extend(self.ports(self.end(node)).map(Step::Node));
        }
        let home = self.region(node);
        for &step in &steps {
            if let Step::Node(original) = step {
                let region = self.region(original);
                let place =
                    if region == home { place } else { Place::End(copies.regions[&region]) };
                self.copy_one(original, place, copies);
            }
        }
        for &step in &steps {
            if let Step::Leave(region) = step
                && let Some(label) = self.exit(region)
            {
                let values: Vec<_> =
                    self.ports(label).map(|port| copies.value(self.passed(region, port))).collect();
                self.set_exit(copies.regions[&region], copies.label(label), &values);
            }
        }
        copies.value(node)
    }

    /// Copies a node with empty regions. A port gets its inputs with the exits.
    fn copy_one(&mut self, original: Node, place: Place, copies: &mut Copies) {
        let (op, inputs) = match self.op(original) {
            Op::Port(label) => (Op::Port(copies.label(label)), Vec::new()),
            op => (op, self.inputs(original).map(|input| copies.value(input)).collect()),
        };
        let copy = self.add(place, op, self.ty(original), &inputs);
        let edits = self.edits(original);
        self.nodes[copy].origin = self.nodes[original].origin;
        self.nodes[copy].flags = self.flags(original);
        self.nodes[copy].edits =
            if edits.contains(Edits::NEW) { edits } else { edits | Edits::COPY };
        if let Some(&facts) = self.pointer_facts.get(&original) {
            self.pointer_facts.insert(copy, facts);
        }
        copies.nodes.insert(original, copy);
        for region in self.regions(original).to_vec() {
            let new = self.add_region(copy);
            (self.regions[new].weight, self.regions[new].landing) =
                (self.regions[region].weight, self.landing(region));
            copies.regions.insert(region, new);
            copies.labels.extend(self.label(region).zip(self.label(new)));
        }
        if self.has_regions(original) {
            copies.labels.insert(self.end(original), self.end(copy));
        }
    }
}
