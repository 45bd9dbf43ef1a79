//! Plans: how the value of a load can be had, before anything is built.

use cranelift_entity::{PrimaryMap, entity_impl};
use jettison_alias::{Address, Class, Location};
use jettison_graph::{Constant, Graph, Label, Node, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Stays;

/// A label with more exits than this, or a loop with more entries, is wide.
pub const NARROW: usize = 8;
const MOST_KEPT: usize = 1 << 16;

/// A value at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    /// The bytes from `skip` on of what a load or store moved.
    Moved {
        source: Node,
        skip: u32,
    },
    Constant(Constant),
    /// This byte, repeated.
    Filled(Node),
    /// Memory must be read here after all: through the load's own pointer, or at this address.
    Reload(Option<Elsewhere>),
    Plan(Plan),
}

impl Known {
    pub fn source(self) -> Option<Node> {
        if let Self::Moved { source, .. } = self { Some(source) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Plan(u32);
entity_impl!(Plan, "plan");

/// An index into [`Plans::addresses`]. There can be a plan for each edge, so they are kept small.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Elsewhere(u32);
entity_impl!(Elsewhere, "address");

/// How the parts of a plan combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One part for each exit to the label.
    Merge(Label),
    /// Two parts, for when this condition is true and false.
    Select(Node),
    /// Integers of these sizes in bytes, in the order of their addresses; a size of 0 is no part.
    Assemble([u8; 3]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Searching,
    Failed(Stays),
    Ready,
    /// All its parts are this.
    Same(Known),
    Built(Node),
}

pub struct PlanData {
    pub shape: Shape,
    pub ty: Type,
    pub parts: SmallVec<[Known; 2]>,
    pub state: State,
    /// The loads that it adds.
    pub reloads: u8,
    /// It relies on a plan that was still being searched for.
    pub circular: bool,
    pub key: Option<Key>,
}

/// A label, and the number of what is sought there.
pub type Key = (Label, u32);

#[derive(Default)]
pub struct Plans {
    pub data: PrimaryMap<Plan, PlanData>,
    pub addresses: PrimaryMap<Elsewhere, Address>,
    sought: FxHashMap<(Address, Class, Type), u32>,
    /// The value of a location at a label. Each is searched for once, which keeps the pass linear.
    pub known: FxHashMap<Key, Plan>,
    /// How many more inputs ports may have, at narrow labels and at wide ones. Distance is never limited,
    /// but a port for each of a thousand locations at each of a thousand exits is.
    allowances: [usize; 2],
}

impl Plans {
    pub fn new(nodes: usize) -> Self {
        Self { allowances: [nodes / 2 + 16384, nodes + 2048], ..Self::default() }
    }

    /// What is left to spend on the ports of a label.
    pub fn allowance(&mut self, graph: &Graph, label: Label) -> &mut usize {
        let is_wide = graph.exits(label).len() > NARROW
            || graph.is_entry(label) && graph.entries(graph.holder(label)).len() > NARROW;
        &mut self.allowances[usize::from(is_wide)]
    }

    pub fn key(&mut self, label: Label, location: &Location, ty: Type) -> Key {
        let next = self.sought.len() as u32;
        (label, *self.sought.entry((location.address, location.class, ty)).or_insert(next))
    }

    /// Forgets the plans from `first` on that were right only if one load's whole plan was built,
    /// or all plans if there are too many. The allowances still bound the work.
    pub fn forget_conditional(&mut self, first: usize) {
        if self.data.len() > MOST_KEPT {
            self.data.clear();
            return self.known.clear();
        }
        for plan in &self.data.as_values_slice()[first..] {
            let lasts = match plan.state {
                State::Searching => false,
                State::Failed(_) | State::Built(_) => true,
                State::Ready | State::Same(_) => plan.reloads == 0 && !plan.circular,
            };
            if let Some(key) = plan.key.as_ref().filter(|_| !lasts) {
                self.known.remove(key);
            }
        }
    }

    /// Looks through plans whose parts are all the same.
    pub fn settle(&self, mut known: Known) -> Known {
        while let Known::Plan(plan) = known
            && let State::Same(part) = self.data[plan].state
        {
            known = part;
        }
        known
    }
}
