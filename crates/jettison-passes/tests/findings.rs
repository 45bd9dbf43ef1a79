//! Findings on graphs built by hand.

use jettison_graph::{Binary, Builder, Compare, Context, Graph, Module, Node, Type};
use jettison_options::Options;
use jettison_passes::Stays;
use jettison_passes::findings::{Cause, Finding, Trials, findings};

/// The findings of `for (i = 0; ++i < n;) body(p, q + i)`, and the nodes that `body` returns.
fn examine<const N: usize>(
    body: impl FnOnce(&mut Builder<'_>, Node, Node) -> [Node; N],
) -> (Vec<Finding>, [Node; N]) {
    let mut context = Context::default();
    let mut graph = Graph::new(context.declare_function("f"), [Type::PTR, Type::PTR, Type::I64]);
    let [p, q, n] = [0, 1, 2].map(|index| graph.param(index));
    let mut build = Builder::new(&mut graph);
    let (zero, mut nodes) = (build.int(Type::I64, 0), None);
    build.repeat(&[zero], |build, i| {
        let element = build.element(q, i[0], 8, Type::I64);
        nodes = Some(body(build, p, element));
        let one = build.int(Type::I64, 1);
        let next = build.binary(Binary::Add, i[0], one);
        (build.compare(Compare::Ult, next, n), vec![next])
    });
    build.ret(None);
    let mut module = Module { context, graphs: vec![graph] };
    let before = module.graphs[0].dump(&module.context).to_string();
    let found = findings(&mut module, &Options::default(), Trials::Run);
    assert_eq!(module.graphs[0].dump(&module.context).to_string(), before);
    assert!(module.graphs[0].params.iter().all(|param| param.traits.is_empty()));
    (found, nodes.unwrap())
}

#[test]
fn names_the_store_that_blocks_a_load_and_the_parameter_that_frees_it() {
    let (found, [load, store]) = examine(|build, p, element| {
        let load = build.load(Type::I64, p);
        [load, build.store(element, load)]
    });
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert_eq!(
        (finding.node, finding.cause),
        (load, Cause::Refused(Stays::Clobbered { by: store }))
    );
    assert_eq!((&finding.blockers[..], finding.freed_by), (&[store][..], Some(0)));
    assert!(finding.executions > 2.0 && !finding.updated);
}

#[test]
fn follows_an_address_through_another_load() {
    let (found, [outer, inner]) = examine(|build, p, element| {
        let outer = build.load(Type::PTR, p);
        let field = build.offset(outer, 8);
        let inner = build.load(Type::I64, field);
        build.store(element, inner);
        [outer, inner]
    });
    assert_eq!(found.len(), 2);
    assert_eq!((found[1].node, found[1].cause), (inner, Cause::HangsOn(outer)));
}

#[test]
fn an_address_from_a_cursor_in_memory_changes() {
    let (found, [cursor, step, through]) = examine(|build, p, _| {
        let cursor = build.load(Type::PTR, p);
        let through = build.load(Type::I64, cursor);
        let next = build.offset(cursor, 8);
        [cursor, build.store(p, next), through]
    });
    let seen: Vec<_> = found.iter().map(|it| (it.node, it.updated, it.blockers.clone())).collect();
    assert_eq!(seen, [(cursor, true, vec![through]), (step, true, vec![through])]);
}
