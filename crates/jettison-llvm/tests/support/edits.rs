//! Edits that keep a graph's meaning but make write-back work hard.

use jettison_graph::{
    Builder, Compare, Context, Copies, Edits, Graph, Landing, Node, Op, Opaque, Place, Step,
    Traits, Type,
};

pub type Edit = fn(&mut Graph, &Context, &mut Random);

pub const EDITS: [(&str, Edit); 6] = [
    ("shuffle", |graph, context, random| graph.shuffle(context, random.0)),
    ("edges", put_code_on_edges),
    ("guards", put_gammas_on_edges),
    ("rebuild", rebuild_nodes),
    ("version", |graph, context, random| copy_structures(graph, context, random, true)),
    ("recopy", |graph, context, random| copy_structures(graph, context, random, false)),
];

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn coin(&mut self) -> bool {
        self.below(2) == 0
    }
}

/// About half of the places where an edge can take code.
fn open_edges(graph: &Graph, random: &mut Random) -> Vec<Place> {
    let regions =
        graph.walk().filter_map(|step| if let Step::Leave(it) = step { Some(it) } else { None });
    let open =
        regions.filter(|&it| graph.exit(it).is_some() && graph.landing(it) != Landing::Closed);
    open.filter(|_| random.coin()).map(Place::End).collect()
}

/// A condition that no builder can fold.
fn opaque_coin(build: &mut Builder<'_>, random: &mut Random) -> Node {
    let (value, zero) = (build.int(Type::I8, random.coin().into()), build.int(Type::I8, 0));
    let value = build.freeze(value);
    build.compare(Compare::Eq, value, zero)
}

fn put_code_on_edges(graph: &mut Graph, _: &Context, random: &mut Random) {
    for place in open_edges(graph, random) {
        opaque_coin(&mut Builder::at(graph, place), random);
    }
}

fn put_gammas_on_edges(graph: &mut Graph, _: &Context, random: &mut Random) {
    for place in open_edges(graph, random) {
        let mut build = Builder::at(graph, place);
        let condition = opaque_coin(&mut build, random);
        let ports = build.branch(
            condition,
            |build| vec![build.int(Type::I8, 1)],
            |build| vec![build.int(Type::I8, 2)],
        );
        build.freeze(ports[0]);
    }
}

/// Replaces nodes with new ones that have only what the graph says of them.
fn rebuild_nodes(graph: &mut Graph, _: &Context, random: &mut Random) {
    for node in graph.all_nodes() {
        let op = graph.op(node);
        let is_described = !matches!(
            op,
            Op::Port(_) | Op::Opaque(_) | Op::Atomic(_) | Op::Call(..) | Op::Alloca { .. }
        );
        if !graph.is_live(node)
            || graph.floats(node)
            || graph.has_regions(node)
            || op.is_terminal()
            || !is_described
            || random.coin()
        {
            continue;
        }
        let (inputs, ty, flags): (Vec<_>, _, _) =
            (graph.inputs(node).collect(), graph.ty(node), graph.flags(node));
        let new = Builder::at(graph, Place::Before(node)).like(node).add(op, ty, &inputs);
        graph.set_flags(new, flags);
        graph.replace(node, new);
    }
}

fn can_copy(graph: &Graph, context: &Context, structure: Node) -> bool {
    let steps: Vec<_> = graph.walk_inside(structure).take(2000).collect();
    let is_plain = |step: &Step| match *step {
        Step::Node(node) => match graph.op(node) {
            Op::Call(behaviour, _)
                if context.behaviours[behaviour].traits.contains(Traits::UNIQUE) =>
            {
                false
            }
            Op::Opaque(Opaque::Pinned) => !graph.has_regions(node),
            Op::Opaque(Opaque::Unknown) => false,
            _ => graph.ty(node) != Type::Token,
        },
        Step::Enter(region) => !graph.is_unique(region),
        _ => true,
    };
    let is_entered_freely = graph.landing(graph.regions(structure)[0]) == Landing::Open;
    steps.len() < 2000
        && is_entered_freely
        && steps.iter().all(is_plain)
        && is_plain(&Step::Node(structure))
}

/// Puts a copy of some thetas in their place, alone or as the other arm of a new gamma.
fn copy_structures(graph: &mut Graph, context: &Context, random: &mut Random, keep_original: bool) {
    for theta in graph.all_nodes() {
        let is_fresh = graph.is_live(theta) && !graph.edits(theta).contains(Edits::COPY);
        if !is_fresh
            || !graph.is_theta(theta)
            || graph.body(theta).is_none()
            || random.coin()
            || !can_copy(graph, context, theta)
        {
            continue;
        }
        let (old_ports, completes): (Vec<_>, _) =
            (graph.ports(graph.end(theta)).collect(), !graph.exits(graph.end(theta)).is_empty());
        let mut copies = Copies::default();
        if !keep_original {
            graph.copy(theta, Place::Before(theta), &mut copies);
            old_ports.iter().for_each(|&port| graph.replace(port, copies.value(port)));
            graph.remove(theta);
            continue;
        }
        let mut build = Builder::at(graph, Place::Before(theta));
        let condition = opaque_coin(&mut build, random);
        let (gamma, [first, second]) = build.structure(Op::Branch, &[condition]);
        graph.move_to(theta, Place::End(first));
        graph.copy(theta, Place::End(second), &mut copies);
        if completes {
            // The old ports' users now need the merged value, so the theta gets new ports.
            let (end, theta_end) = (graph.end(gamma), graph.end(theta));
            graph.set_exit(first, end, &[]);
            graph.set_exit(second, end, &[]);
            for port in old_ports {
                let inner = graph.add_port(
                    theta_end,
                    graph.ty(port),
                    &graph.inputs(port).collect::<Vec<_>>(),
                );
                let merged = graph.add_port(end, graph.ty(port), &[inner, copies.value(port)]);
                graph.replace(port, merged);
            }
        }
    }
}
