//! Reading and writing back, with no passes in between.

mod support;

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

use jettison_graph::{Builder, Landing, Place, Step};
use jettison_llvm::Unwritable;
use support::edits::{EDITS, Random};
use support::file::File;
use support::round_trip;

/// Runs one of LLVM's tools, and returns what it prints.
fn tool(name: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(Path::new(env!("LLVM_BINDIR")).join(name));
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{name} failed");
    String::from_utf8(output.stdout).unwrap()
}

fn assert_untouched_graphs_change_nothing(file: &File) {
    let before = file.text();
    round_trip(file, &[], 0);
    let after = file.text();
    assert_eq!(before.lines().zip(after.lines()).find(|lines| lines.0 != lines.1), None);
    assert_eq!(before.len(), after.len());
}

/// Each edit alone, and all of them in both orders.
fn edit_lists() -> Vec<Vec<&'static str>> {
    let all = EDITS.map(|edit| edit.0);
    all.iter()
        .map(|&name| vec![name])
        .chain([all.to_vec(), all.into_iter().rev().collect()])
        .collect()
}

#[test]
fn hand_written_inputs_survive_every_edit() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inputs")).unwrap() {
        let path = entry.unwrap().path();
        assert_untouched_graphs_change_nothing(&File::open(&path));
        for edits in edit_lists() {
            (0..20).for_each(|seed| round_trip(&File::open(&path), &edits, seed));
        }
    }
}

#[test]
fn stress_modules_survive_every_edit() {
    for seed in 0..10 {
        let text = tool("llvm-stress", &["-size=300", &format!("-seed={seed}"), "-o=-"], "");
        assert_untouched_graphs_change_nothing(&File::parse(text.as_bytes()));
        edit_lists()
            .iter()
            .for_each(|edits| round_trip(&File::parse(text.as_bytes()), edits, seed));
    }
}

/// A function whose blocks mix a few variables and go anywhere, until a step count runs out.
fn tangle(name: usize, random: &mut Random) -> String {
    let blocks = 2 + random.below(24);
    let mut text = format!("define i32 @f{name}(i32 %seed) {{\n");
    for variable in 0..4 {
        let _ = writeln!(text, "%v{variable} = alloca i32\nstore i32 %seed, ptr %v{variable}");
    }
    text += "store i32 200, ptr @steps\nbr label %b0\n";
    let reach = 2 + random.below(blocks);
    for block in 0..blocks {
        let (from, to) = (random.below(4), random.below(4));
        let _ = writeln!(
            text,
            "b{block}:\n%a{block} = load i32, ptr %v{from}\n%x{block} = call i32 @step(i32 %a{block}, i32 {block})\nstore i32 %x{block}, ptr %v{to}"
        );
        // With no steps left each block takes its first edge, which leads forward.
        let forward = blocks.min(block + 1 + random.below(3));
        let mut near = || (block + random.below(reach)).saturating_sub(reach / 2).min(blocks);
        let (second, third) = (near(), near());
        let _ = match random.below(4) {
            0 => writeln!(text, "br label %b{forward}"),
            1 => writeln!(
                text,
                "%c{block} = and i32 %x{block}, 3\nswitch i32 %c{block}, label %b{forward} [i32 1, label %b{second} i32 2, label %b{third} i32 3, label %b{second}]"
            ),
            _ => writeln!(
                text,
                "%c{block} = trunc i32 %x{block} to i1\nbr i1 %c{block}, label %b{second}, label %b{forward}"
            ),
        };
    }
    text + &format!(
        "b{blocks}:\n%l = load i32, ptr %v0\n%r = load i32, ptr %v1\n%sum = add i32 %l, %r\nret i32 %sum\n}}\n"
    )
}

const HARNESS: &str = r#"
@steps = global i32 0
@trace = global i32 0
@format = constant [7 x i8] c"%x %x\0A\00"
declare i32 @printf(ptr, ...)

define i32 @step(i32 %value, i32 %block) {
  %old = load i32, ptr @trace
  %with.value = xor i32 %old, %value
  %with.block = add i32 %with.value, %block
  %new = mul i32 %with.block, 16777619
  store i32 %new, ptr @trace
  %left = load i32, ptr @steps
  %fewer = sub i32 %left, 1
  store i32 %fewer, ptr @steps
  %goes.on = icmp sgt i32 %left, 0
  %high = lshr i32 %new, 13
  %result = select i1 %goes.on, i32 %high, i32 0
  ret i32 %result
}

define void @report(ptr %function) {
  %a = call i32 %function(i32 1)
  %b = call i32 %function(i32 %a)
  %c = call i32 %function(i32 %b)
  %trace = load i32, ptr @trace
  call i32 (ptr, ...) @printf(ptr @format, i32 %c, i32 %trace)
  ret void
}
"#;

#[test]
fn tangled_control_flow_runs_the_same_after_every_edit() {
    const FUNCTIONS: usize = 80;
    let mut random = Random(7);
    let functions: String = (0..FUNCTIONS).map(|name| tangle(name, &mut random)).collect();
    let calls: String =
        (0..FUNCTIONS).map(|name| format!("call void @report(ptr @f{name})\n")).collect();
    let source = format!("{HARNESS}{functions}define i32 @main() {{\n{calls}ret i32 0\n}}");
    let run = |text: &str| tool("lli", &["-O0"], text);
    for passes in ["-passes=mem2reg", "-passes=mem2reg,lcssa"] {
        let text = tool("opt", &["-S", passes], &source);
        assert_untouched_graphs_change_nothing(&File::parse(text.as_bytes()));
        let expected = run(&text);
        assert_eq!(expected.lines().count(), FUNCTIONS);
        for edits in edit_lists() {
            let file = File::parse(text.as_bytes());
            round_trip(&file, &edits, 1);
            assert!(run(&file.text()) == expected, "the output differs after {edits:?}");
        }
    }
}

#[test]
fn a_copied_loop_has_its_own_id_and_debug_records() {
    let file = File::open(Path::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/inputs/debug-records.ll"
    )));
    let is_copied = |seed| {
        round_trip(&file, &["version"], seed);
        file.text().contains("freeze")
    };
    assert!((0..10).any(is_copied));
    let text = file.text();
    let ids: Vec<_> =
        text.lines().filter_map(|line| line.split_once("!llvm.loop ")).map(|it| it.1).collect();
    assert!(matches!(ids[..], [first, second] if first != second), "{text}");
    let records: Vec<_> =
        text.lines().filter(|line| line.contains("#dbg_value(!DIArgList")).collect();
    assert!(matches!(records[..], [first, second] if first != second), "{text}");
}

#[test]
fn a_graph_that_llvm_cannot_express_leaves_its_function_alone() {
    let file =
        File::open(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inputs/funclets.ll")));
    let before = file.text();
    let (mut module, mut handles) = unsafe { jettison_llvm::read(file.module) };
    let graph = &mut module.graphs[0];
    let closed = graph.walk().find_map(|step| match step {
        Step::Leave(region) if graph.landing(region) == Landing::Closed => Some(region),
        _ => None,
    });
    let pointer = graph.param(0);
    Builder::at(graph, Place::End(closed.unwrap())).freeze(pointer);
    assert_eq!(handles.write_back(&module.context, 0, graph), Err(Unwritable::ClosedEdge));
    assert_eq!(file.text(), before);
}
