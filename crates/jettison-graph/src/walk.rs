//! Walks over the region tree. They follow links and keep no stack, so depth costs nothing.

use crate::{Graph, Node, Region};

/// One step of a walk. A node with regions is `Node`, then `Enter` and `Leave` for each, then `End`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Node(Node),
    Enter(Region),
    Leave(Region),
    End(Node),
}

impl Graph {
    /// The step that follows. A pass that edits as it walks asks before it moves or removes a node.
    #[inline]
    pub fn step_after(&self, step: Step) -> Option<Step> {
        Some(match step {
            Step::Node(node) if self.has_regions(node) => Step::Enter(self.regions(node)[0]),
            Step::Node(node) | Step::End(node) => {
                self.next(node).map_or_else(|| Step::Leave(self.region(node)), Step::Node)
            }
            Step::Enter(region) => self.first(region).map_or(Step::Leave(region), Step::Node),
            Step::Leave(region) => {
                let owner = self.owner(region)?;
                self.regions(owner)
                    .get(self.index(region) + 1)
                    .map_or(Step::End(owner), |&next| Step::Enter(next))
            }
        })
    }

    #[inline]
    pub fn step_before(&self, step: Step) -> Option<Step> {
        let last_step =
            |node| if self.has_regions(node) { Step::End(node) } else { Step::Node(node) };
        Some(match step {
            Step::Node(node) => {
                self.previous(node).map_or_else(|| Step::Enter(self.region(node)), last_step)
            }
            Step::Leave(region) => self.last(region).map_or(Step::Enter(region), last_step),
            Step::End(node) => Step::Leave(*self.regions(node).last()?),
            Step::Enter(region) => {
                let owner = self.owner(region)?;
                let previous = self.index(region).checked_sub(1);
                previous.map_or(Step::Node(owner), |index| Step::Leave(self.regions(owner)[index]))
            }
        })
    }

    /// Every step of the function, in scheduled order.
    pub fn walk(&self) -> impl Iterator<Item = Step> {
        self.walk_from(Step::Enter(Self::ROOT))
    }

    /// The steps from `Enter` to `Leave` of one region.
    pub fn walk_region(&self, region: Region) -> impl Iterator<Item = Step> {
        let last = Step::Leave(region);
        self.walk_from(Step::Enter(region)).take_while(move |&step| step != last).chain([last])
    }

    /// The steps of all the regions of a node.
    pub fn walk_inside(&self, node: Node) -> impl Iterator<Item = Step> {
        self.regions(node).iter().flat_map(|&region| self.walk_region(region))
    }

    /// All the nodes inside a node, at any depth.
    pub fn nodes_inside(&self, node: Node) -> impl Iterator<Item = Node> {
        self.walk_inside(node)
            .filter_map(|step| if let Step::Node(node) = step { Some(node) } else { None })
    }

    fn walk_from(&self, first: Step) -> impl Iterator<Item = Step> {
        std::iter::successors(Some(first), |&step| self.step_after(step))
    }
}
