//! Hoisting under `eager`, on graphs made with the builder.

use jettison_graph::{
    Align, Binary, Builder, Cast, Compare, Constant, Context, Graph, Module, Node, Op, Opaque,
    PointerFacts, Region, State, Type,
};
use jettison_options::Stage;
use jettison_passes::optimize;

struct Inputs {
    first: Node,
    second: Node,
    x: Node,
    /// Readable anywhere.
    safe: Node,
    risky: Node,
}

/// Builds a function, hoists in it, and returns it with what `fill` returned. `fill` also gives the
/// function's result, which keeps its nodes alive.
fn hoisted<T>(fill: impl FnOnce(&mut Builder<'_>, &Inputs) -> (Option<Node>, T)) -> (Module, T) {
    let mut context = Context::default();
    let types = [Type::BOOL, Type::BOOL, Type::I32, Type::PTR, Type::PTR];
    let mut graph = Graph::new(context.declare_function("f"), types);
    let [first, second, x, safe, risky] = [0, 1, 2, 3, 4].map(|index| graph.param(index));
    graph.pointer_facts.insert(safe, PointerFacts { dereferenceable: 4, align: Align::of(4) });
    let mut build = Builder::new(&mut graph);
    let (result, kept) = fill(&mut build, &Inputs { first, second, x, safe, risky });
    build.ret(result);
    let mut module = Module { context, graphs: vec![graph] };
    optimize(&mut module, &"passes=hoist;eager;verify".parse().unwrap(), Stage::Standalone)
        .unwrap();
    (module, kept)
}

/// A constant that stands in the region being built.
fn constant(build: &mut Builder<'_>, ty: Type, bits: u64) -> Node {
    build.add(Op::Const(Constant::Bits(bits)), ty, &[])
}

fn here(build: &Builder<'_>) -> Region {
    build.graph.region_of(build.place)
}

fn last_structure(graph: &Graph, region: Region) -> Node {
    graph.nodes(region).filter(|&node| graph.has_regions(node)).last().unwrap()
}

/// One arm adds a constant to `x`; the other widens and narrows it.
fn two_arms(build: &mut Builder<'_>, condition: Node, x: Node) -> Node {
    let add = |build: &mut Builder<'_>| {
        let seven = constant(build, Type::I32, 7);
        vec![build.binary(Binary::Add, seven, x)]
    };
    build.branch(condition, add, |build| {
        let narrow = build.cast(Cast::Trunc, x, Type::I8);
        vec![build.cast(Cast::SExt, narrow, Type::I32)]
    })[0]
}

fn is_simple(graph: &Graph, node: Node) -> bool {
    !graph.is_port(node) && !graph.has_regions(node)
}

#[test]
fn both_arms_of_a_gamma_end_up_empty() {
    let (module, ()) = hoisted(|build, it| (Some(two_arms(build, it.first, it.x)), ()));
    let graph = &module.graphs[0];
    assert_eq!(graph.nodes_inside(last_structure(graph, Graph::ROOT)).count(), 0);
    assert_eq!(graph.nodes(Graph::ROOT).filter(|&node| is_simple(graph, node)).count(), 5);
}

#[test]
fn only_the_inner_gamma_stays_in_its_arm() {
    let (module, ()) = hoisted(|build, it| {
        let nested = |build: &mut Builder<'_>| {
            vec![two_arms(build, it.second, it.x), constant(build, Type::I32, 1)]
        };
        let ports =
            build.branch(it.first, nested, |build| vec![it.x, constant(build, Type::I32, 2)]);
        (Some(build.binary(Binary::Xor, ports[0], ports[1])), ())
    });
    let graph = &module.graphs[0];
    let inside: Vec<_> = graph.nodes_inside(last_structure(graph, Graph::ROOT)).collect();
    assert!(inside.iter().all(|&node| !is_simple(graph, node)));
    assert_eq!(inside.iter().filter(|&&node| graph.is_gamma(node)).count(), 1);
}

#[test]
fn a_theta_keeps_only_what_changes() {
    let (module, [three, scaled, sum, more]) = hoisted(|build, it| {
        let mut nodes = [it.x; 4];
        let last = build.repeat(&[it.x, it.x], |build, variables| {
            let three = constant(build, Type::I32, 3);
            let scaled = build.binary(Binary::Mul, three, variables[0]);
            let sum = build.binary(Binary::Add, scaled, variables[1]);
            let more = build.compare(Compare::Ult, sum, it.x);
            nodes = [three, scaled, sum, more];
            (more, vec![variables[0], sum])
        });
        (Some(last[1]), nodes)
    });
    let graph = &module.graphs[0];
    let body = graph.body(last_structure(graph, Graph::ROOT)).unwrap();
    assert_eq!(
        [three, scaled, sum, more].map(|node| graph.region(node)),
        [Graph::ROOT, Graph::ROOT, body, body]
    );
    assert!(
        graph
            .ports(graph.label(body).unwrap())
            .any(|port| graph.inputs(port).any(|input| input == sum))
    );
}

#[test]
fn an_invariant_store_leaves_its_theta() {
    let (module, store) = hoisted(|build, it| {
        let mut store = it.x;
        build.repeat(&[], |build, _| {
            store = build.store(it.risky, it.x);
            (it.first, Vec::new())
        });
        (None, store)
    });
    let graph = &module.graphs[0];
    let theta = last_structure(graph, Graph::ROOT);
    assert!(graph.nodes_inside(theta).all(|node| !is_simple(graph, node)));
    let edges = graph.state_edges(&module.context, Graph::ROOT);
    let into_theta: Vec<_> =
        edges.iter().filter(|edge| (edge.0, edge.2) == (State::Memory, theta)).collect();
    assert_eq!(into_theta, [&(State::Memory, store, theta)]);
}

#[test]
fn a_user_rises_only_to_a_node_with_other_state() {
    let (module, (arm, pinned, user)) = hoisted(|build, it| {
        let mut found = (Graph::ROOT, it.x, it.x);
        let outer = |build: &mut Builder<'_>| {
            let (arm, pinned) =
                (here(build), build.add(Op::Opaque(Opaque::Pinned), Type::I32, &[]));
            let inner = |build: &mut Builder<'_>| {
                found = (arm, pinned, build.binary(Binary::Mul, pinned, it.x));
                vec![found.2]
            };
            build.branch(it.second, inner, |_| vec![it.x])
        };
        let result = build.branch(it.first, outer, |_| vec![it.x])[0];
        (Some(result), found)
    });
    assert_eq!([pinned, user].map(|node| module.graphs[0].region(node)), [arm, arm]);
}

#[test]
fn constants_that_steer_stay_and_others_rise() {
    let (module, (steering, integers)) = hoisted(|build, it| {
        let mut steering = Vec::new();
        let flag = build.repeat(&[it.second], |build, _| {
            steering.push(constant(build, Type::BOOL, 1));
            (it.first, steering.clone())
        });
        let flag = build.branch(
            flag[0],
            |it| vec![constant(it, Type::BOOL, 0)],
            |it| vec![constant(it, Type::BOOL, 1)],
        );
        steering.extend(build.graph.inputs(flag[0]));
        let picked = build.branch(
            flag[0],
            |it| vec![constant(it, Type::I32, 4)],
            |it| vec![constant(it, Type::I32, 5)],
        );
        (Some(picked[0]), (steering, build.graph.inputs(picked[0]).collect::<Vec<_>>()))
    });
    let graph = &module.graphs[0];
    assert!(steering.iter().all(|&node| graph.is_live(node) && graph.region(node) != Graph::ROOT));
    assert!(integers.iter().all(|&node| graph.region(node) == Graph::ROOT));
}

#[test]
fn only_a_safe_load_leaves_an_arm() {
    let (module, loads) = hoisted(|build, it| {
        let store_back = |build: &mut Builder<'_>| {
            let value = build.load(Type::I32, it.safe);
            build.store(it.safe, value);
            vec![value]
        };
        let port =
            build.branch(it.first, |build| vec![build.load(Type::I32, it.risky)], store_back)[0];
        (Some(port), [0, 1].map(|index| build.graph.input(port, index)))
    });
    let graph = &module.graphs[0];
    assert_eq!(loads.map(|load| graph.region(load) == Graph::ROOT), [false, true]);
    assert_eq!(graph.nodes_inside(last_structure(graph, Graph::ROOT)).count(), 2);
}

#[test]
fn a_load_that_is_safe_anywhere_overtakes_one_that_is_not() {
    let (module, (arm, loads)) = hoisted(|build, it| {
        let mut found = (Graph::ROOT, [it.x; 2]);
        let outer = |build: &mut Builder<'_>| {
            let pointer = build.load(Type::PTR, it.risky);
            build
                .graph
                .pointer_facts
                .insert(pointer, PointerFacts { dereferenceable: 4, align: Align::of(4) });
            let [near, far] = [pointer, it.safe]
                .map(|at| move |build: &mut Builder<'_>| vec![build.load(Type::I32, at)]);
            let port = build.branch(it.second, near, far)[0];
            found = (here(build), [0, 1].map(|index| build.graph.input(port, index)));
            vec![port]
        };
        let result = build.branch(it.first, outer, |_| vec![it.x])[0];
        (Some(result), found)
    });
    assert_eq!(loads.map(|load| module.graphs[0].region(load)), [arm, Graph::ROOT]);
}

#[test]
fn a_load_and_a_constant_leave_a_gamma_in_a_theta() {
    let (module, nodes) = hoisted(|build, it| {
        let mut nodes = [it.x; 2];
        let last = build.repeat(&[it.x], |build, variables| {
            let odd = build.cast(Cast::Trunc, variables[0], Type::BOOL);
            let port = build.branch(
                odd,
                |build| vec![build.load(Type::I32, it.safe)],
                |it| vec![constant(it, Type::I32, 9)],
            );
            nodes = [0, 1].map(|index| build.graph.input(port[0], index));
            (it.first, port)
        });
        (Some(last[0]), nodes)
    });
    assert_eq!(nodes.map(|node| module.graphs[0].region(node)), [Graph::ROOT; 2]);
}
