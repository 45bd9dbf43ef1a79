//! Finds the cells of a loop: groups of overlapping accesses at an invariant address.

use jettison_alias::{Bounds, Location, Size};
use jettison_graph::{Node, Op, Span, Time, Touch, Type};
use smallvec::SmallVec;

use crate::Cx;
use crate::motion::Motion;

#[derive(Clone, Copy)]
pub struct Member {
    pub node: Node,
    pub time: Time,
    pub is_store: bool,
    pub location: Location,
}

pub struct Cell {
    /// In the order of time. At least one is a store.
    pub members: SmallVec<[Member; 2]>,
    /// All their bytes, with tags only if they all have the same.
    pub location: Location,
}

impl Cell {
    /// The cells that a theta with this span stores to.
    pub fn all(cx: &mut Cx<'_>, motion: &mut Motion, span: Span) -> Vec<Self> {
        let mut members = Vec::new();
        for kind in [Touch::WRITE, Touch::READ] {
            let stored = members.len();
            if kind == Touch::READ && stored == 0 {
                break;
            }
            for entry in motion.index(cx, kind).within(span) {
                if let Some(location) = entry.location
                    && cx.alias.base(location.address.base).born <= span.start
                    && location.size.bytes().is_some_and(|size| size > 0)
                    && i32::try_from(location.address.offset).is_ok()
                    && cx.graph.is_live(entry.node)
                    && cx.graph.is_plain(entry.node)
                    && !matches!(cx.graph.op(entry.node), Op::Atomic(_))
                {
                    members.push(Member {
                        node: entry.node,
                        time: entry.time,
                        is_store: kind == Touch::WRITE,
                        location,
                    });
                }
            }
        }
        members.sort_unstable_by_key(|it| {
            (it.location.address.base.as_u32(), it.location.address.offset, it.time)
        });
        let mut cells: Vec<Self> = Vec::new();
        for member in members {
            if !cells.last_mut().is_some_and(|cell| cell.absorb(member)) {
                cells.push(Self {
                    members: [member].into_iter().collect(),
                    location: member.location,
                });
            }
        }
        cells.retain(|cell| cell.members.iter().any(|member| member.is_store));
        for cell in &mut cells {
            cell.members.sort_unstable_by_key(|member| member.time);
            cell.location = cell.location.across(span.start);
        }
        cells.sort_unstable_by_key(|cell| {
            std::cmp::Reverse(cell.members[cell.members.len() - 1].time)
        });
        cells
    }

    /// Takes in an access that starts no lower than the cell, if they overlap.
    fn absorb(&mut self, member: Member) -> bool {
        let (ours, theirs) = (&mut self.location, member.location);
        let (skip, size) =
            (theirs.address.offset - ours.address.offset, ours.size.bytes().unwrap_or(0));
        if theirs.address.base != ours.address.base || skip >= size.into() {
            return false;
        }
        ours.size = Size::Exactly(size.max(skip as u32 + theirs.size.bytes().unwrap_or(0)));
        if ours.address != theirs.address {
            (ours.address.bounds, ours.address.inset) = (Bounds::ANY, 0);
        }
        if ours.class.tags.tbaa != theirs.class.tags.tbaa {
            *ours = ours.untyped();
        }
        if ours.class.tags.scopes != theirs.class.tags.scopes {
            ours.class.tags.scopes = None.into();
        }
        ours.class.horizon = ours.class.horizon.min(theirs.class.horizon);
        ours.class.read_only = false;
        self.members.push(member);
        true
    }

    pub fn is_whole(&self, member: &Member) -> bool {
        member.location.size == self.location.size
    }

    /// How many bytes into the cell a member starts.
    pub fn skip(&self, member: &Member) -> u64 {
        (member.location.address.offset - self.location.address.offset) as u64
    }

    /// The first store that covers the cell. Its type is that of the variable.
    pub fn whole_store(&self, cx: &Cx<'_>) -> Option<(Node, Type)> {
        let store = self.members.iter().find(|member| member.is_store && self.is_whole(member))?;
        Some((store.node, cx.graph.accessed_type(store.node)))
    }

    pub fn contains(&self, cx: &Cx<'_>, node: Node) -> bool {
        let found =
            self.members.binary_search_by_key(&cx.alias.outline.time(node), |member| member.time);
        found.is_ok_and(|index| self.members[index].node == node)
    }
}
