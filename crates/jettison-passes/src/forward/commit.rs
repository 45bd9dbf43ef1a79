//! Builds what a plan describes, and puts it in the place of the load.

use jettison_alias::Address;
use jettison_graph::{Copies, Label, Node, Op, Place, Type};
use smallvec::SmallVec;

use super::Forwarder;
use super::plan::{Known, Plan, Shape, State};
use crate::Rewrite;
use crate::coerce::{Coercion, assemble, splat};
use crate::fold::fold;
use crate::motion::build_address;
use crate::variable::tidy_ports;

impl Forwarder<'_, '_> {
    /// The name of what forwarding from `known` does, for statistics.
    pub(super) fn rewrite_for(&self, known: Known, load: Node) -> Rewrite {
        let graph = &*self.cx.graph;
        match known {
            Known::Moved { source, .. } if graph.accessed_type(source) != graph.ty(load) => {
                Rewrite::ForwardCoerce
            }
            _ if let Some(detour) = self.detour => detour,
            Known::Moved { source, .. } if matches!(graph.op(source), Op::Load(_)) => {
                Rewrite::ForwardLoad
            }
            Known::Moved { .. } => Rewrite::ForwardStore,
            Known::Constant(_) | Known::Filled(_) | Known::Reload(_) => Rewrite::ForwardConstant,
            Known::Plan(plan) => match &self.plans.data[plan] {
                it if it.reloads > 0 && it.state == State::Ready => Rewrite::ForwardPartial,
                it if matches!(it.shape, Shape::Assemble(_)) => Rewrite::ForwardAssemble,
                it if matches!(it.shape, Shape::Merge(label) if graph.is_entry(label)) => {
                    Rewrite::ForwardLoop
                }
                _ => Rewrite::ForwardMerge,
            },
        }
    }

    pub(super) fn commit(&mut self, load: Node, known: Known) {
        let first_new = self.cx.graph.node_count();
        let mut merges = SmallVec::new();
        let value =
            self.build(known, self.cx.graph.ty(load), Place::Before(load), load, &mut merges);
        let mut ports = SmallVec::<[Node; 4]>::new();
        while let Some(&(plan, label, port)) = merges.get(ports.len()) {
            let inputs: SmallVec<[Node; 4]> = (0..self.cx.graph.exits(label).len())
                .map(|index| {
                    let (part, ty) = (self.plans.data[plan].parts[index], self.plans.data[plan].ty);
                    self.build(
                        part,
                        ty,
                        self.cx.graph.edge(self.cx.graph.exits(label)[index]),
                        load,
                        &mut merges,
                    )
                })
                .collect();
            self.cx.graph.fill_inputs(port, &inputs);
            self.plans.data[plan].parts = SmallVec::new();
            ports.push(port);
        }
        self.cx.graph.replace(load, value);
        if self.cx.graph.node_count() > first_new {
            self.tidy(load, first_new, &ports);
        }
    }

    /// Folds the new nodes, and merges new ports with their inputs or with twins.
    fn tidy(&mut self, load: Node, first_new: usize, ports: &[Node]) {
        let graph = &mut *self.cx.graph;
        for node in graph.nodes_since(first_new) {
            if let Some(folded) = fold(graph, node) {
                let value = folded.into_node(graph, node);
                graph.replace(node, value);
            } else if graph.ty(node) == graph.ty(load)
                && matches!(graph.op(node), Op::Port(_) | Op::Load(_) | Op::Select)
            {
                self.cx.alias.inherit(node, load);
            }
        }
        tidy_ports(graph, &self.cx.alias.outline, ports);
    }

    /// The value of `known` at a place. The ports that it needs get their inputs later, from `merges`.
    fn build(
        &mut self,
        known: Known,
        ty: Type,
        place: Place,
        load: Node,
        merges: &mut SmallVec<[(Plan, Label, Node); 4]>,
    ) -> Node {
        let (context, mut first_new) = (self.cx.context, self.cx.graph.node_count());
        let value = match self.plans.settle(known) {
            Known::Constant(constant) => self.cx.graph.constant(ty, constant),
            Known::Moved { source, skip } => {
                let value = self.moved_value(source);
                if value == source {
                    self.cx.graph.drop_value_facts(source);
                }
                let coercion =
                    Coercion::plan(context, self.cx.graph.ty(value), skip.into(), ty, true);
                coercion.expect("the search tried it").apply(&mut self.cx.build(place, load), value)
            }
            Known::Filled(byte) => splat(context, &mut self.cx.build(place, load), byte, ty),
            Known::Reload(address) => {
                self.reload(load, address.map(|it| self.plans.addresses[it]), place)
            }
            Known::Plan(plan) => match (self.plans.data[plan].state, self.plans.data[plan].shape) {
                (State::Built(value), _) => return self.cx.graph.resolve(value),
                (_, Shape::Merge(label)) => {
                    let port = self.cx.graph.add_port(label, ty, &[]);
                    let time = self.cx.alias.outline.label_time(self.cx.graph, label);
                    self.cx.alias.outline.set_time(port, time);
                    self.plans.data[plan].state = State::Built(port);
                    merges.push((plan, label, port));
                    return port;
                }
                (_, shape) => {
                    let parts: SmallVec<[Node; 3]> = (0..self.plans.data[plan].parts.len())
                        .map(|index| {
                            let ty = if let Shape::Assemble(sizes) = shape {
                                Type::Int(8 * u32::from(sizes[index]))
                            } else {
                                ty
                            };
                            self.build(self.plans.data[plan].parts[index], ty, place, load, merges)
                        })
                        .collect();
                    first_new = self.cx.graph.node_count();
                    let mut build = self.cx.build(place, load);
                    match shape {
                        Shape::Select(condition) => build.select(condition, parts[0], parts[1]),
                        _ => assemble(context, &mut build, &parts, ty),
                    }
                }
            },
        };
        self.cx.date(first_new, place);
        value
    }

    /// A copy of the load at a place from which the load was sure to run.
    fn reload(&mut self, load: Node, address: Option<Address>, place: Place) -> Node {
        let pointer = address.map(|address| build_address(self.cx, address, load, place));
        let graph = &mut *self.cx.graph;
        let copy = graph.copy(load, place, &mut Copies::default());
        if let Some(pointer) = pointer {
            graph.set_input(copy, 0, pointer);
        }
        graph.drop_value_facts(copy);
        self.cx.forget_scopes_since(copy, 0);
        copy
    }
}
