//! What the reader tells the passes.

#[allow(dead_code)]
mod support;

use std::path::Path;

use jettison_graph::{
    BehaviourData, Builtin, Capture, Constant, Fill, Graph, Landing, Linkage, LoopHints, Module,
    Node, Op, Outline, PooledData, Step, SymbolData, Touch, Traits,
};
use support::file::File;

fn open(name: &str) -> File {
    File::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name))
}

fn read(file: &File) -> Module {
    unsafe { jettison_llvm::read(file.module) }.0
}

fn symbol<'m>(module: &'m Module, name: &str) -> &'m SymbolData {
    module.context.symbols.values().find(|data| &*data.name == name).unwrap()
}

fn behaviours(module: &Module, graph: usize) -> Vec<&BehaviourData> {
    let graph = &module.graphs[graph];
    let behaviour = |node| {
        if let Op::Call(it, _) = graph.op(node) {
            Some(&module.context.behaviours[it])
        } else {
            None
        }
    };
    graph.nodes(Graph::ROOT).filter_map(behaviour).collect()
}

fn thetas(graph: &Graph) -> Vec<Node> {
    graph.live_nodes().filter(|&node| graph.is_theta(node)).collect()
}

#[test]
fn a_library_name_counts_only_where_builtins_are_allowed() {
    let module = read(&open("declarations.ll"));
    let calls = behaviours(&module, 0);
    let zeroed = Builtin::Allocate { size: Some(0), count: Some(1), fill: Fill::Zero };
    assert_eq!((calls[0].builtin, calls[1].builtin), (Some(zeroed), Some(Builtin::Free(0))));
    assert_eq!((calls[2].touch(), calls[3].touch()), (Touch::READ, Touch::all()));
    assert_eq!(behaviours(&module, 1)[0].builtin, None);
}

#[test]
fn each_argument_has_its_own_touch_and_capture() {
    let module = read(&open("declarations.ll"));
    let calls = behaviours(&module, 0);
    let passing: Vec<_> =
        calls[4].passing.iter().map(|it| (it.touch, it.capture, it.by_value)).collect();
    let expected = [
        (Touch::all(), Capture::Returned, None),
        (Touch::READ, Capture::ReadOnly, None),
        (Touch::READ, Capture::None, Some(8)),
        (Touch::empty(), Capture::Full, None),
    ];
    assert_eq!(passing, expected);
    assert_eq!(calls[6].passing[0].capture, Capture::Returned);
}

#[test]
fn a_bundle_or_a_wrong_type_voids_what_the_callee_declares() {
    let module = read(&open("declarations.ll"));
    let calls = behaviours(&module, 0);
    for call in [calls[5], calls[7]] {
        assert_eq!(call.other, Touch::all());
        assert!(call.traits.contains(Traits::HIDDEN_EFFECTS));
    }
    assert_eq!(calls[5].passing(0).capture, Capture::Full);
}

#[test]
fn symbols_say_who_else_can_reach_or_replace_them() {
    let module = read(&open("declarations.ll"));
    let exposed = ["private", "in_assembly", "used", "aliased", "outside"]
        .map(|it| symbol(&module, it).exposed);
    assert_eq!(exposed, [false, true, true, true, true]);
    let linkage =
        ["private", "replaceable", "inline", "free"].map(|it| symbol(&module, it).linkage);
    assert_eq!(
        linkage,
        [Linkage::Internal, Linkage::Replaceable, Linkage::Equivalent, Linkage::Declared]
    );

    let graph = &module.graphs[0];
    let is_second = |node| match graph.op(node) {
        Op::Const(Constant::Address { symbol, offset: 4 }) => {
            &*module.context.symbols[symbol].name == "aliased"
        }
        _ => false,
    };
    assert!(graph.all_nodes().any(is_second));
}

#[test]
fn one_function_alone_knows_no_symbol_to_be_private() {
    let file = open("declarations.ll");
    let function = unsafe { llvm_sys::core::LLVMGetNamedFunction(file.module, c"calls".as_ptr()) };
    let (module, _) = unsafe { jettison_llvm::read_function(function) };
    assert_eq!(module.graphs.len(), 1);
    assert!(module.context.symbols.values().all(|data| data.exposed && &*data.name != "private"));
}

#[test]
fn bytes_and_pointers_follow_the_data_layout() {
    let Module { context, .. } = read(&open("operations.ll"));
    let words = context.symbols.keys().find(|&it| &*context.symbols[it].name == "words").unwrap();
    let Some(Constant::Pooled(words)) = context.delta(words).unwrap().initializer else { panic!() };
    assert!(
        matches!(&context.constants[words], PooledData::Bytes(bytes) if **bytes == [0, 1, 0, 2, 0, 3])
    );
    let spaces = [0, 1, 3]
        .map(|it| context.layout.space(it))
        .map(|it| (it.pointer_bits, it.index_bits, it.integral));
    assert_eq!(spaces, [(32, 32, true), (64, 32, false), (16, 16, true)]);
}

#[test]
fn a_loop_has_its_hints_and_place_in_the_source() {
    let file = open("debug-records.ll");
    let (module, handles) = unsafe { jettison_llvm::read(file.module) };
    let (graph, theta) = (&module.graphs[0], thetas(&module.graphs[0])[0]);
    assert!(graph.body(theta).is_some());
    assert_eq!(graph.hints(theta), LoopHints::MUST_PROGRESS);
    let location = handles.location(graph.origin(theta).unwrap()).unwrap();
    assert_eq!((&*location.file, location.line, location.column), ("sum.c", 3, 5));
}

#[test]
fn edges_say_whether_code_can_land_on_them() {
    let module = read(&open("landing-pads.ll"));
    let graph = &module.graphs[1];
    assert_eq!(graph.landing(graph.prologue(thetas(graph)[0])), Landing::Pad);

    let module = read(&open("indirect-edges.ll"));
    let graph = &module.graphs[0];
    let irreducible = thetas(graph).into_iter().find(|&it| graph.entries(it).len() == 2).unwrap();
    let label = graph.label(graph.entries(irreducible)[0]).unwrap();
    assert!(graph.exits(label).iter().all(|&exit| graph.landing(exit) == Landing::Closed));
}

/// The depth of a function of many steps, each given its own name and the next one's.
fn depth_of_chain(step: impl Fn(usize, usize) -> String) -> u32 {
    let steps: String =
        (0..1000).map(|index| format!("b{index}:\n{}\n", step(index, index + 1))).collect();
    let text = format!(
        "define void @f(i1 %c) {{\nbr label %b0\n{steps}b1000:\nbr label %out\nout:\nret void\n}}"
    );
    let graph = &read(&File::parse(text.as_bytes())).graphs[0];
    let outline = Outline::new(graph);
    let depth =
        |step| if let Step::Enter(region) = step { Some(outline.depth(region)) } else { None };
    graph.walk().filter_map(depth).max().unwrap()
}

#[test]
fn chains_do_not_nest() {
    let jumps = |_, next| format!("br label %b{next}");
    let returns =
        |this, next| format!("br i1 %c, label %r{this}, label %b{next}\nr{this}:\nret void");
    let one_exit = |_, next| format!("br i1 %c, label %out, label %b{next}");
    let diamonds = |this, next| {
        format!("br i1 %c, label %t{this}, label %b{next}\nt{this}:\nbr label %b{next}")
    };
    let loops = |this, next| format!("br i1 %c, label %b{this}, label %b{next}");
    let depths = [
        depth_of_chain(jumps),
        depth_of_chain(returns),
        depth_of_chain(one_exit),
        depth_of_chain(diamonds),
        depth_of_chain(loops),
    ];
    assert_eq!(depths, [1, 1, 2, 1, 2]);
}
