//! A variable that is assigned in several places, turned into values and ports on demand.

use jettison_graph::{Constant, Graph, Label, Node, Op, Outline, Time, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::paths::{Back, Point, look_back, outlives_label, sole_input};

/// How many ports of a label, and how many labels, are looked at in search of a twin.
const MOST_TWINS: usize = 16;

/// Assign everywhere first, in the order of time; then read; then call [`Variable::finish`].
pub struct Variable {
    ty: Type,
    /// An assignment takes effect just after the step at its time, and in that step's region.
    assignments: Vec<(Time, Node)>,
    ports: FxHashMap<Label, Node>,
    made: Vec<Node>,
}

impl Variable {
    pub fn new(ty: Type) -> Self {
        Self { ty, assignments: Vec::new(), ports: FxHashMap::default(), made: Vec::new() }
    }

    /// The value may be a node that is replaced later. Of two assignments at one time, the last counts.
    pub fn assign(&mut self, time: Time, value: Node) {
        debug_assert!(self.assignments.last().is_none_or(|last| last.0 <= time));
        self.assignments.push((time, value));
    }

    /// The value at a point. It is poison on paths that assign none.
    pub fn read(&mut self, graph: &mut Graph, outline: &mut Outline, point: Point) -> Node {
        let mut filled = self.made.len();
        let value = self.reaching(graph, outline, point);
        while let Some(&port) = self.made.get(filled) {
            let Op::Port(label) = graph.op(port) else { unreachable!("only ports are made") };
            let inputs: Vec<_> = (0..graph.exits(label).len())
                .map(|index| {
                    self.reaching(graph, outline, Point::end(outline, graph.exits(label)[index]))
                })
                .collect();
            graph.fill_inputs(port, &inputs);
            filled += 1;
        }
        value
    }

    /// Removes the ports that turned out to merge nothing, and returns all that were made.
    pub fn finish(self, graph: &mut Graph, outline: &Outline) -> Vec<Node> {
        tidy_ports(graph, outline, &self.made);
        self.made
    }

    fn reaching(&mut self, graph: &mut Graph, outline: &mut Outline, mut point: Point) -> Node {
        let before =
            |time: Time| self.assignments.partition_point(|assignment| assignment.0 < time);
        let assigned_in = |graph: &Graph, theta| {
            let span = outline.loop_span(graph, theta);
            before(span.start) < before(span.end + 1)
        };
        let label = loop {
            let last = self.assignments[..before(point.time)].last();
            match look_back(graph, outline, point, last.map_or(0, |last| last.0), |theta| {
                assigned_in(graph, theta)
            }) {
                Back::Event => {
                    return last
                        .map_or_else(|| graph.constant(self.ty, Constant::Poison), |last| last.1);
                }
                Back::Label(label) => break label,
                Back::Skip(earlier) => point = earlier,
            }
        };
        *self.ports.entry(label).or_insert_with(|| {
            let port = graph.add_port(label, self.ty, &[]);
            outline.set_time(port, outline.label_time(graph, label));
            self.made.push(port);
            port
        })
    }
}

/// Replaces each of these new ports that has just one input in scope, or an older twin. They come in
/// the order of their making, so each mostly feeds those before it.
pub fn tidy_ports(graph: &mut Graph, outline: &Outline, ports: &[Node]) {
    // The second round sees through loops; what it misses is only a spare port.
    for &port in ports.iter().rev().chain(ports.iter().rev()) {
        if let Op::Port(label) = graph.op(port)
            && graph.is_live(port)
            && let Some(value) = sole_input(graph, port)
                .filter(|&value| outlives_label(graph, outline, value, label))
        {
            graph.replace(port, value);
        }
    }
    let Some(&oldest) = ports.first().filter(|_| ports.len() <= 2 * MOST_TWINS) else { return };
    for &port in ports.iter().rev() {
        let (Op::Port(label), true) = (graph.op(port), graph.is_live(port)) else { continue };
        let mut older = graph.ports(label).take(MOST_TWINS).filter(|&other| other < oldest);
        let pairs = older.find_map(|other| twins(graph, port, other, oldest));
        drop(older);
        pairs.into_iter().flatten().for_each(|(new, old)| graph.replace(new, old));
    }
}

/// If a new port always equals an old one, all the pairs of ports that this rests on. Ports in a loop
/// feed one another, so each pair is assumed equal while its inputs are compared.
fn twins(
    graph: &Graph,
    new: Node,
    old: Node,
    oldest_new: Node,
) -> Option<SmallVec<[(Node, Node); 4]>> {
    let mut pairs: SmallVec<[_; 4]> = [(new, old)].into_iter().collect();
    let mut checked = 0;
    while let Some(&(new, old)) = pairs.get(checked) {
        let comparable = new >= oldest_new
            && old < oldest_new
            && graph.is_port(new)
            && graph.op(new) == graph.op(old)
            && graph.flags(old).is_empty();
        if !comparable || graph.ty(new) != graph.ty(old) || checked == MOST_TWINS {
            return None;
        }
        for pair in graph.inputs(new).zip(graph.inputs(old)).filter(|pair| pair.0 != pair.1) {
            match pairs.iter().find(|known| known.0 == pair.0) {
                Some(&known) if known != pair => return None,
                Some(_) => {}
                None if graph.is_port(pair.0) && pairs.len() <= MOST_TWINS => pairs.push(pair),
                None => return None,
            }
        }
        checked += 1;
    }
    Some(pairs)
}
