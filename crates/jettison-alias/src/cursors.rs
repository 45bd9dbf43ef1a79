//! A cursor or an index that only moves away from a location never comes back to it.

use jettison_graph::{Binary, Cast, Flags, Graph, Node, Op};
use smallvec::SmallVec;

use crate::{Aliasing, Location, Root, Size};

/// How many ports and selects a cursor is followed through.
const MOST_MERGES: usize = 8;

impl Aliasing<'_> {
    /// Whether two locations, whose bases differ, are apart because one only moves away from the other.
    #[inline]
    pub fn move_apart(&mut self, graph: &Graph, a: &Location, b: &Location) -> bool {
        a.class.origins == b.class.origins
            && [(a, b), (b, a)].into_iter().any(|(fixed, moving)| {
                moving.size != Size::Anywhere
                    && (self.cursor_is_past(graph, fixed, moving)
                        || self.index_is_past(graph, fixed, moving) == Some(true))
            })
    }

    fn cursor_is_past(&mut self, graph: &Graph, fixed: &Location, moving: &Location) -> bool {
        let (Root::Value(cursor), Some(size)) =
            (self.base(moving.address.base).root, fixed.size.bytes())
        else {
            return false;
        };
        let (root, end) = (
            self.base(fixed.address.base).root,
            i64::from(fixed.address.bounds.high) + i64::from(size),
        );
        let born = if let Root::Value(root) = root { self.born(root) } else { 0 };
        let mut merges: SmallVec<[Node; MOST_MERGES]> = [cursor].into_iter().collect();
        for index in 0..MOST_MERGES {
            let Some(&merge) = merges.get(index) else { return true };
            // The root must be one value for all the laps that the cursor has made.
            let skipped = match graph.op(merge) {
                Op::Port(label)
                    if self.outline.label_time(graph, label) > born && graph.is_live(merge) =>
                {
                    0
                }
                Op::Select if self.outline.time(merge) > born => 1,
                _ => return false,
            };
            for input in graph.inputs(merge).skip(skipped) {
                let address = self.address(graph, input);
                let low = i64::from(address.bounds.low);
                match self.base(address.base).root {
                    from if from == root && low + i64::from(moving.address.bounds.low) >= end => {}
                    Root::Value(from)
                        if Root::Value(from) != root
                            && low >= 0
                            && (!matches!(graph.op(input), Op::Gep { .. })
                                || graph.flags(input).contains(Flags::INBOUNDS))
                            && address.inset >= address.bounds.low as u32 =>
                    {
                        merges.extend((!merges.contains(&from)).then_some(from));
                    }
                    _ => return false,
                }
            }
        }
        false
    }

    /// For two elements of one array: whether the index of `moving` starts past the other, and goes on.
    fn index_is_past(
        &mut self,
        graph: &Graph,
        fixed: &Location,
        moving: &Location,
    ) -> Option<bool> {
        let [(array, scale, index), (other, other_scale, counter)] =
            [self.element(graph, fixed)?, self.element(graph, moving)?];
        let (Op::Port(label), true) = (graph.op(counter.0), (array, scale) == (other, other_scale))
        else {
            return None;
        };
        let theta = graph
            .is_entry(label)
            .then(|| graph.holder(label))
            .filter(|&theta| graph.body(theta).is_some())?;
        let (prologue, start) = (graph.prologue(theta), self.outline.time(theta));
        let first = plus_constant(graph, graph.passed(prologue, counter.0));
        let same = self.number(graph, first.0) == self.number(graph, index.0);
        let ahead = i128::from(first.1) + i128::from(counter.1) - i128::from(index.1);
        let goes_on = |&exit| {
            let step = plus_constant(graph, graph.passed(exit, counter.0));
            exit == prologue || step.0 == counter.0 && ahead.signum() * i128::from(step.1) >= 0
        };
        let invariant = self.base(fixed.address.base).born <= start;
        Some(same && invariant && ahead != 0 && graph.exits(label).iter().all(goes_on))
    }

    /// A location as an array, the size of its elements, and an index plus a constant.
    fn element(&mut self, graph: &Graph, location: &Location) -> Option<(Node, i64, (Node, i64))> {
        let gep = location.pointer;
        let is_plain = graph.op(gep) == Op::Gep { offset: 0 }
            && graph.flags(gep).contains(Flags::INBOUNDS)
            && graph.inputs(gep).len() == 3;
        let (index, scale) = is_plain.then(|| graph.gep_terms(gep).next())??;
        let fits = i64::from(location.size.bytes()?) <= scale
            && graph.ty(index).int_bits()? <= self.base(location.address.base).index_bits;
        (fits && self.address(graph, gep) == location.address)
            .then(|| (self.number(graph, graph.input(gep, 0)), scale, plus_constant(graph, index)))
    }
}

/// A value as another plus a constant, as signed integers that don't wrap.
fn plus_constant(graph: &Graph, mut value: Node) -> (Node, i64) {
    let mut sum = 0i64;
    for _ in 0..4 {
        match graph.op(value) {
            Op::Cast(Cast::SExt) => {}
            Op::Binary(Binary::Add) if graph.flags(value).contains(Flags::NSW) => {
                let Some(more) =
                    graph.as_signed(graph.input(value, 1)).and_then(|it| sum.checked_add(it))
                else {
                    break;
                };
                sum = more;
            }
            _ => break,
        }
        value = graph.input(value, 0);
    }
    (value, sum)
}
