//! Addresses that a port or a select chooses, restated for each choice.

use jettison_alias::Location;
use jettison_graph::{Constant, Label, Node, Op, Region, Step, Type};

use super::Forwarder;

use super::search::Wanted;

impl Forwarder<'_, '_> {
    /// The label whose ports are the youngest values in an address.
    #[inline]
    pub(super) fn birthplace(&self, wanted: &Wanted) -> Option<Label> {
        let (graph, alias) = (&*self.cx.graph, &self.cx.alias);
        let born = Some(alias.base(wanted.location.address.base).born).filter(|&born| born > 0)?;
        let label = match alias.outline.step(born) {
            Step::Enter(region) => graph.label(region)?,
            Step::End(node) => graph.end(node),
            Step::Node(_) | Step::Leave(_) => return None,
        };
        let is_plain = |value| {
            alias.born(value) < born || graph.op(value) == Op::Port(label) && graph.is_live(value)
        };
        self.cx.alias.base(wanted.location.address.base).values().all(is_plain).then_some(label)
    }

    /// The location as it is known before `exit` passes its values to the ports in its address.
    pub(super) fn translated(
        &mut self,
        wanted: &Wanted,
        label: Label,
        exit: Region,
    ) -> Option<Location> {
        let graph = &*self.cx.graph;
        let passed =
            |value| (graph.op(value) == Op::Port(label)).then(|| graph.passed(exit, value));
        let address = self.cx.alias.substitute(graph, wanted.location.address, passed)?;
        Some(self.cx.alias.relocate(&wanted.location, address))
    }

    /// A condition on which a part of the address depends.
    #[inline]
    pub(super) fn selector(&self, wanted: &Wanted) -> Option<Node> {
        let graph = &*self.cx.graph;
        let condition = |value| match graph.op(value) {
            Op::Select => Some(graph.input(value, 0)),
            _ => (graph.ty(value) == Type::BOOL).then_some(value),
        };
        self.cx.alias.base(wanted.location.address.base).values().find_map(condition)
    }

    pub(super) fn selected(
        &mut self,
        wanted: &Wanted,
        condition: Node,
        taken: bool,
    ) -> Option<Location> {
        let outcome = self.cx.graph.constant(Type::BOOL, Constant::Bits(taken.into()));
        let graph = &*self.cx.graph;
        let chosen = |value| match graph.op(value) {
            _ if value == condition => Some(outcome),
            Op::Select if graph.input(value, 0) == condition => {
                Some(graph.input(value, if taken { 1 } else { 2 }))
            }
            _ => None,
        };
        let address = self.cx.alias.substitute(graph, wanted.location.address, chosen)?;
        Some(self.cx.alias.relocate(&wanted.location, address))
    }
}
