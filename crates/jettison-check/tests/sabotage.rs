//! The checker bites: each of these wrong rewrites is caught on some generated program.

use jettison_check::generate::{Host, generate};
use jettison_check::interpret::{Fault, Outcome, Promise};
use jettison_check::program::Program;
use jettison_check::refine::Difference;
use jettison_check::shrink::shrink;
use jettison_check::trial::{Flaw, compare};
use jettison_graph::{
    Access, Align, Builder, Builtin, Cast, Constant, Context, Flags, Graph, LoopHints, Node, Op,
    Ordering, ParamTraits, Place, Type,
};

/// A rewrite that is tried on each node in turn.
type Sabotage = fn(&Context, &mut Graph, Node);

fn difference(program: &Program, sabotage: Sabotage) -> Option<Difference> {
    let before = program.run();
    let after = program.transformed(|module| {
        for graph in &mut module.graphs {
            for node in graph.live_nodes().collect::<Vec<_>>() {
                sabotage(&module.context, graph, node);
            }
            graph.verify(&module.context).unwrap();
        }
    });
    match before.iter().all(Outcome::is_defined).then(|| compare(&before, &after))? {
        Err(Flaw::Miscompile(_, difference)) => Some(difference),
        _ => None,
    }
}

/// The first program on which a sabotage makes the expected kind of difference.
fn expose(sabotage: Sabotage, expected: impl Fn(Difference) -> bool) -> Program {
    let mut programs = (0..2000).map(|seed| generate(seed, Host::Interpreter));
    programs.find(|it| difference(it, sabotage).is_some_and(&expected)).expect("it went unnoticed")
}

macro_rules! caught {
    ($($name:ident: $expected:pat = $sabotage:expr;)*) => {$(
        #[test]
        fn $name() {
            expose($sabotage, |difference| matches!(difference, $expected));
        }
    )*};
}

use Difference::{Ending, Event, InventedStore, Memory, Undefined};
use Fault::Broken;

fn is_load(graph: &Graph, node: Node) -> bool {
    graph.is_plain(node) && matches!(graph.op(node), Op::Load(_))
}

fn is_store(graph: &Graph, node: Node) -> bool {
    graph.is_plain(node) && matches!(graph.op(node), Op::Store(_))
}

fn builtin(context: &Context, graph: &Graph, node: Node) -> Option<Builtin> {
    if let Op::Call(behaviour, _) = graph.op(node) {
        context.behaviours[behaviour].builtin
    } else {
        None
    }
}

/// Moves a node that is first in an arm above its gamma.
fn speculate(graph: &mut Graph, node: Node) {
    if let Some(gamma) = graph.owner(graph.region(node)).filter(|&it| graph.op(it) == Op::Branch)
        && graph.previous(node).is_none()
    {
        graph.move_to(node, Place::Before(gamma));
        graph.speculate(node);
    }
}

fn restate(graph: &mut Graph, node: Node, change: impl Fn(Access) -> Access) {
    match graph.op(node) {
        Op::Load(access) => graph.restate(node, Op::Load(change(access))),
        Op::Store(access) => graph.restate(node, Op::Store(change(access))),
        _ => {}
    }
}

fn add_flags(graph: &mut Graph, node: Node, flags: Flags) {
    graph.set_flags(node, graph.flags(node) | flags);
}

fn delete_store(_: &Context, graph: &mut Graph, node: Node) {
    if is_store(graph, node) && graph.accessed_type(node) == Type::I32 {
        graph.remove(node);
    }
}

caught! {
    deleting_a_store: Memory { .. } = delete_store;
    storing_back_a_loaded_value: InventedStore(_) = |_, graph, node| if is_load(graph, node) {
        let (place, address) = (graph.after(node), graph.input(node, 0));
        Builder::at(graph, place).store(address, node);
    };
    speculating_a_load: Undefined(_, Fault::OutOfBounds) = |_, graph, node| if is_load(graph, node) {
        speculate(graph, node);
    };
    speculating_a_division: Undefined(_, Fault::Division) = |_, graph, node| {
        if matches!(graph.op(node), Op::Binary(op) if op.is_division()) {
            speculate(graph, node);
        }
    };
    freeing_too_early: Undefined(_, Fault::DeadObject) = |context, graph, node| {
        if builtin(context, graph, node) == Some(Builtin::Free(0)) {
            speculate(graph, node);
        }
    };
    sinking_a_store_past_a_release: Undefined(_, Fault::Race) = |_, graph, node| {
        if let Some(store) = graph.previous(node).filter(|&it| is_store(graph, it))
            && graph.op(node).access().is_some_and(|it| it.ordering == Ordering::Release)
        {
            graph.move_to(store, graph.after(node));
        }
    };
    dropping_volatile: Event { .. } = |_, graph, node| {
        graph.set_flags(node, graph.flags(node) - Flags::VOLATILE);
    };
    poison_for_undef: Event { .. } | Memory { .. } = |_, graph, node| {
        for index in 0..graph.stored_inputs(node).len() {
            let input = graph.input(node, index);
            if graph.op(input) == Op::Const(Constant::Undef) {
                let poison = graph.constant(graph.ty(input), Constant::Poison);
                graph.set_input(node, index, poison);
            }
        }
    };
    rebuilding_a_pointer: Undefined(_, Fault::OutOfBounds) = |context, graph, node| if is_load(graph, node) {
        let (address, word) = (graph.input(node, 0), Type::Int(context.layout.space(0).pointer_bits));
        let mut build = Builder::at(graph, Place::Before(node));
        let number = build.cast(Cast::PtrToInt, address, word);
        let rebuilt = build.cast(Cast::IntToPtr, number, Type::PTR);
        graph.set_input(node, 0, rebuilt);
    };
    promising_no_wrap: Event { .. } = |_, graph, node| if let Op::Binary(_) = graph.op(node) {
        add_flags(graph, node, Flags::NUW);
    };
    promising_inbounds: Undefined(..) = |_, graph, node| if let Op::Gep { .. } = graph.op(node) {
        add_flags(graph, node, Flags::INBOUNDS);
    };
    promising_no_undef: Undefined(_, Broken(Promise::NoUndef)) = |_, graph, node| if is_load(graph, node) {
        add_flags(graph, node, Flags::NO_UNDEF);
    };
    promising_invariance: Undefined(_, Broken(Promise::Invariant)) = |_, graph, node| if is_load(graph, node) {
        add_flags(graph, node, Flags::INVARIANT);
    };
    promising_alignment: Undefined(_, Broken(Promise::Alignment(_))) = |_, graph, node| {
        restate(graph, node, |access| Access { align: Align::of(16), ..access });
    };
    promising_progress: Undefined(_, Broken(Promise::Progress)) = |_, graph, node| if graph.is_theta(node) {
        graph.restate(node, Op::Theta(LoopHints::MUST_PROGRESS));
    };
    promising_no_alias: Undefined(_, Broken(Promise::NoAlias)) = |_, graph, _| {
        graph.params.iter_mut().for_each(|param| param.traits |= ParamTraits::NO_ALIAS);
    };
    keeping_a_type_tag: Undefined(_, Broken(Promise::Type)) = |context, graph, node| if is_load(graph, node) {
        let tbaa = context.tbaa.keys().next().into();
        graph.restate(node, graph.op(node).with_tags(jettison_graph::AliasTags { tbaa, ..Default::default() }));
    };
    dropping_a_scope_declaration: Undefined(_, Broken(Promise::Scopes)) = |context, graph, node| {
        if builtin(context, graph, node) == Some(Builtin::ScopeDeclaration) {
            graph.remove(node);
        }
    };
    returning_instead_of_unwinding: Event { .. } | Ending { .. } = |_, graph, node| {
        if graph.op(node) == Op::Unwind && graph.live_nodes().all(|it| graph.op(it) != Op::Return || graph.ty(graph.input(it, 0)) == Type::I32) {
            let mut build = Builder::at(graph, Place::Before(node));
            let zero = build.int(Type::I32, 0);
            build.ret(Some(zero));
            graph.remove(node);
        }
    };
}

#[test]
fn a_failure_shrinks_to_a_few_nodes() {
    let size = |program: &Program| {
        let graphs = program.module.graphs.iter();
        graphs
            .flat_map(|graph| {
                graph.live_nodes().filter(|&it| !graph.floats(it) && !graph.op(it).is_terminal())
            })
            .count()
    };
    let program = expose(delete_store, |_| true);
    assert!(size(&program) > 100);
    let small = shrink(program, |it| difference(it, delete_store).is_some());
    assert!(size(&small) < 15, "{small}");
}
