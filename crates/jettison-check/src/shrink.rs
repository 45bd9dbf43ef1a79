//! Makes a failing program small, by any edit after which it is valid and still fails.

use jettison_graph::{
    Access, AliasTags, Constant, Flags, Graph, Node, Op, ParamTraits, Place, Step, Type,
};

use crate::program::Program;

/// An edit of one node. Returns whether it applied.
type Edit = fn(&mut Graph, Node) -> bool;

const EDITS: [Edit; 9] = [
    |graph, node| replace(graph, node, 0),
    |graph, node| inline(graph, node, 0),
    |graph, node| inline(graph, node, 1),
    |graph, node| bypass(graph, node, 0),
    |graph, node| bypass(graph, node, 1),
    |graph, node| bypass(graph, node, 2),
    |graph, node| graph.ty(node).int_bits().is_some() && replace(graph, node, 1),
    drop_tags,
    drop_flags,
];

pub fn shrink(mut program: Program, mut fails: impl FnMut(&Program) -> bool) -> Program {
    let mut attempt = |program: &mut Program, edit: &dyn Fn(&mut Program) -> bool| {
        let mut smaller = program.clone();
        if !edit(&mut smaller) {
            return false;
        }
        smaller.wrap();
        let valid =
            |it: &Program| it.module.graphs.iter().all(|g| g.verify(&it.module.context).is_ok());
        let better = valid(&smaller) && fails(&smaller);
        if better {
            *program = smaller;
        }
        better
    };
    for entry in program.entries.clone() {
        attempt(&mut program, &|it| {
            it.drop_entry(entry);
            true
        });
    }
    attempt(&mut program, &|it| !std::mem::take(&mut it.decoys).is_empty());
    loop {
        let mut progress = false;
        for index in (0..program.module.graphs.len()).rev() {
            let graph = &program.module.graphs[index];
            let steps = graph
                .walk()
                .filter_map(|it| if let Step::Node(node) = it { Some(node) } else { None });
            // What is outermost and last goes first, since it takes most with it.
            let mut nodes: Vec<_> = graph.params.iter().map(|it| it.node).chain(steps).collect();
            nodes.reverse();
            nodes.sort_by_key(|&node| {
                std::iter::successors(Some(graph.region(node)), |&it| graph.parent(it)).count()
            });
            for node in nodes {
                for edit in EDITS {
                    progress |= program.module.graphs[index].is_live(node)
                        && attempt(&mut program, &|it| edit(&mut it.module.graphs[index], node));
                }
            }
        }
        if !progress {
            return program;
        }
    }
}

/// Deletes a node, and gives the users of its values a constant.
fn replace(graph: &mut Graph, node: Node, bits: u64) -> bool {
    if graph.floats(node) || graph.op(node).is_terminal() {
        return false;
    }
    let ports: Vec<_> =
        if graph.has_regions(node) { graph.ports(graph.end(node)).collect() } else { Vec::new() };
    for node in ports.into_iter().chain([node]) {
        match graph.ty(node) {
            Type::Void => graph.remove(node),
            ty => {
                let constant = graph
                    .constant(ty, Constant::Bits(if ty.int_bits().is_some() { bits } else { 0 }));
                graph.replace(node, constant);
            }
        }
    }
    true
}

/// Replaces a node by one of its inputs.
fn bypass(graph: &mut Graph, node: Node, index: usize) -> bool {
    let input =
        graph.inputs(node).nth(index).filter(|&it| it != node && graph.ty(it) == graph.ty(node));
    input.filter(|_| !graph.has_regions(node)).map(|input| graph.replace(node, input)).is_some()
}

/// Replaces a gamma or scope by one of its regions. An `invoke` becomes a call.
fn inline(graph: &mut Graph, node: Node, index: usize) -> bool {
    let Some(&region) = graph.regions(node).get(index) else { return false };
    let end = graph.end(node);
    let stays_inside = |step| matches!(step, Step::Leave(it) if it != region && graph.exit(it).is_some_and(|to| graph.holder(to) == node));
    if graph.label(region).is_some()
        || graph.exit(region) != Some(end)
        || graph.walk_region(region).any(stays_inside)
    {
        return false;
    }
    let call = matches!(graph.op(node), Op::Call(..)).then(|| {
        let inputs: Vec<_> = graph.inputs(node).collect();
        graph.add(Place::Before(node), graph.op(node), graph.ty(node), &inputs)
    });
    while let Some(first) = graph.first(region) {
        graph.move_to(first, Place::Before(node));
    }
    for port in graph.ports(end).collect::<Vec<_>>() {
        graph.replace(port, graph.passed(region, port));
    }
    match call.filter(|&call| graph.ty(call) != Type::Void) {
        Some(call) => graph.replace(node, call),
        None => graph.remove(node),
    }
    true
}

fn drop_tags(graph: &mut Graph, node: Node) -> bool {
    let plain = |access: Access| Access { ordering: access.ordering, ..Access::default() };
    let op = match graph.op(node) {
        Op::Load(access) => Op::Load(plain(access)),
        Op::Store(access) => Op::Store(plain(access)),
        Op::Param(index) => {
            let traits = &mut graph.params[index as usize].traits;
            return std::mem::replace(traits, *traits & ParamTraits::BY_VALUE) != *traits;
        }
        op => op.with_tags(AliasTags::default()),
    };
    let changes = op != graph.op(node);
    graph.restate(node, op);
    changes
}

fn drop_flags(graph: &mut Graph, node: Node) -> bool {
    let changes = graph.pointer_facts.remove(&node).is_some() || !graph.flags(node).is_empty();
    graph.set_flags(node, Flags::empty());
    changes
}
