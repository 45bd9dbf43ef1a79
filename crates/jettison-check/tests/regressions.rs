//! Programs that the optimizer once got wrong, reduced, and built by hand so that no seed matters.

use jettison_check::program::Program;
use jettison_check::trial::{Coverage, check_program};
use jettison_graph::{
    Access, AliasTags, BehaviourData, Binary, Builder, Cast, Compare, Context, Graph, Linkage,
    Module, Node, Op, SymbolKind, TbaaData, TbaaTypeData, Type,
};
use jettison_options::Options;
use jettison_passes::PASSES;

/// Checks a function of two pointers and a number. It is called with the pointers equal and apart,
/// and with the numbers 0 to 3.
fn check(write: impl FnOnce(&mut Context, &mut Builder<'_>, [Node; 3])) {
    let mut context = Context::default();
    let function = context.declare_function("subject");
    let mut graph = Graph::new(function, [Type::PTR, Type::PTR, Type::I32]);
    let params = [0, 1, 2].map(|index| graph.param(index));
    write(&mut context, &mut Builder::new(&mut graph), params);
    graph.verify(&context).unwrap();

    let [a, b, result] =
        ["a", "b", "result"].map(|it| context.declare_variable(it, Type::Int(128)));
    let unknown = context.behaviours.push(BehaviourData::unknown());
    let (mut graphs, mut entries) = (vec![graph], Vec::new());
    for (second, number) in [a, b].into_iter().flat_map(|it| (0..4).map(move |number| (it, number)))
    {
        let mut entry =
            Graph::new(context.declare_function(&format!("entry{}", entries.len())), []);
        let mut build = Builder::new(&mut entry);
        let arguments =
            [build.address_of(a), build.address_of(second), build.int(Type::I32, number)];
        let (value, result) =
            (build.call(unknown, function, Type::I32, &arguments), build.address_of(result));
        build.store(result, value);
        build.ret(None);
        entries.push(entry.symbol);
        graphs.push(entry);
    }
    let program = Program::new(Module { context, graphs }, entries);
    let alone = PASSES.iter().map(|pass| Some(vec![pass.name.to_owned()]));
    for (passes, eager) in alone.chain([None]).flat_map(|it| [(it.clone(), false), (it, true)]) {
        let options = Options { passes, eager, ..Options::default() };
        check_program(&program, &options, &mut Coverage::default())
            .unwrap_or_else(|it| panic!("{it}"));
    }
}

/// Adds one to `*cell`, and returns whether it is still below `limit`.
fn count_up(build: &mut Builder<'_>, cell: Node, limit: Node) -> Node {
    let (old, one) = (build.load(Type::I32, cell), build.int(Type::I32, 1));
    let new = build.binary(Binary::Add, old, one);
    build.store(cell, new);
    build.compare(Compare::Ult, new, limit)
}

/// Accesses as `int`, as `float`, and as the `int` in each of two structs.
fn typed_accesses(context: &mut Context) -> [Access; 4] {
    let mut kind = |name: &str, parent: Option<_>| {
        let fields = parent.into_iter().map(|parent| (0, parent)).collect();
        Some(context.tbaa_types.push(TbaaTypeData { name: name.into(), fields }))
    };
    let root = kind("root", None);
    let byte = kind("char", root);
    let (int, float) = (kind("int", byte), kind("float", byte));
    [(int, int), (float, float), (kind("a", int), int), (kind("b", int), int)].map(
        |(base, access)| {
            let tbaa = context.tbaa.push(TbaaData {
                base: base.unwrap(),
                access: access.unwrap(),
                offset: 0,
                constant: false,
            });
            Access {
                tags: AliasTags { tbaa: tbaa.into(), ..AliasTags::default() },
                ..Access::default()
            }
        },
    )
}

#[test]
fn an_inner_loop_that_never_rejoins_the_outer_still_writes() {
    check(|_, build, [p, _, n]| {
        let first = build.load(Type::I32, p);
        let enters = build.compare(Compare::Ult, first, n);
        build.repeat(&[], |build, _| {
            let (gamma, [leave, stay]) = build.structure(Op::Branch, &[enters]);
            build.graph.set_exit(stay, build.graph.end(gamma), &[]);
            build.inside(leave, |build| {
                build.repeat(&[], |build, _| (count_up(build, p, n), vec![]));
                build.ret(Some(first));
            });
            (enters, vec![])
        });
        build.ret(Some(first));
    });
}

#[test]
fn a_hoisted_load_hides_no_other_load_from_a_store() {
    check(|context, build, [p, q, n]| {
        let other = context.declare_variable("other", Type::I32);
        let SymbolKind::Variable(delta) = &mut context.symbols[other].kind else { unreachable!() };
        delta.constant = true;
        context.symbols[other].linkage = Linkage::Replaceable;
        let (other, zero, one) =
            (build.address_of(other), build.int(Type::I32, 0), build.int(Type::I32, 1));
        let results = build.repeat(&[zero], |build, sums| {
            let inner = build.repeat(&[zero, sums[0]], |build, variables| {
                let element = build.element(p, variables[0], 4, Type::I64);
                let (seen, fixed) = (build.load(Type::I32, element), build.load(Type::I32, other));
                build.store(q, one);
                let sum = [seen, fixed, one]
                    .into_iter()
                    .fold(variables[1], |sum, it| build.binary(Binary::Add, sum, it));
                let next = build.binary(Binary::Add, variables[0], one);
                (build.compare(Compare::Ult, next, n), vec![next, sum])
            });
            (build.compare(Compare::Ult, inner[1], n), vec![inner[1]])
        });
        build.ret(Some(results[0]));
    });
}

#[test]
fn a_promoted_cell_may_have_had_another_type_before_the_loop() {
    check(|context, build, [p, _, n]| {
        let [int, float, ..] = typed_accesses(context);
        let (zero, one) = (build.int(Type::I32, 0), build.int(Type::I32, 1));
        build.add(Op::Store(float), Type::Void, &[p, n]);
        let results = build.repeat(&[zero, zero], |build, variables| {
            let first = build.compare(Compare::Eq, variables[0], zero);
            let store = |build: &mut Builder<'_>| {
                build.add(Op::Store(int), Type::Void, &[p, one]);
                vec![]
            };
            build.branch(first, store, |_| vec![]);
            let (value, next) = (
                build.add(Op::Load(int), Type::I32, &[p]),
                build.binary(Binary::Add, variables[0], one),
            );
            (build.compare(Compare::Ult, next, n), vec![next, value])
        });
        build.ret(Some(results[1]));
    });
}

#[test]
fn storing_a_field_back_as_a_scalar_lets_another_struct_follow() {
    check(|context, build, [p, q, n]| {
        let [int, _, in_a, in_b] = typed_accesses(context);
        build.add(Op::Store(in_a), Type::Void, &[p, n]);
        let number = build.cast(Cast::PtrToInt, q, Type::I64);
        let last = build.cast(Cast::IntToPtr, number, Type::PTR);
        let old = build.add(Op::Load(int), Type::I32, &[q]);
        build.add(Op::Store(int), Type::Void, &[q, old]);
        let value = build.add(Op::Load(in_b), Type::I32, &[last]);
        build.ret(Some(value));
    });
}
