//! A graph in Graphviz's language: regions as nested boxes, with value, state and exit edges.

use std::fmt::{self, Display, Formatter, from_fn};

use jettison_graph::{Context, Graph, Node, Op, Region, State, Step, Target, Type};

use crate::names::{brief, printable};

/// What each kind of edge looks like.
pub const LEGEND: &str = "black: values; grey: values from another region\ndashed red: memory state; dashed green: I/O state; dotted blue: exits";
const MEMORY: &str = r##"color="#c62828" style=dashed"##;
const IO: &str = r##"color="#2e7d32" style=dashed"##;
const EXIT: &str = r##"color="#1565c0" style=dotted"##;

/// One function as a `digraph`.
pub fn draw(context: &Context, graph: &Graph) -> impl Display {
    from_fn(move |f| {
        let title = format!("lambda {}\n{LEGEND}", brief(&context.symbols[graph.symbol].name));
        writeln!(f, "digraph {{\ngraph [label={} labelloc=t labeljust=l", quoted(&title))?;
        writeln!(f, "  fontname=monospace fontsize=11 ranksep=0.25 nodesep=0.2 newrank=true]")?;
        writeln!(f, "node [shape=box style=filled fontname=monospace fontsize=10 height=0.25]")?;
        writeln!(f, "edge [arrowsize=0.6]")?;
        for param in &graph.params {
            node(f, context, graph, param.node)?;
        }
        graph.walk().try_for_each(|step| boxes(f, context, graph, step))?;
        // An edge comes last, or it would pull its far end into the box that it is written in.
        graph.walk().try_for_each(|step| edges(f, context, graph, step))?;
        writeln!(f, "}}")
    })
}

fn boxes(f: &mut Formatter<'_>, context: &Context, graph: &Graph, step: Step) -> fmt::Result {
    match step {
        Step::Enter(Graph::ROOT) | Step::Leave(Graph::ROOT) => Ok(()),
        Step::Node(it) if graph.has_regions(it) => {
            let fill = fill(graph, it);
            writeln!(
                f,
                r#"subgraph cluster_{it} {{ label="" style="rounded,filled" fillcolor="{fill}""#
            )?;
            node(f, context, graph, it)
        }
        Step::Node(it) => node(f, context, graph, it),
        Step::Enter(region) => {
            writeln!(
                f,
                r#"subgraph cluster_{region} {{ label="" style=filled fillcolor=white color=gray60"#
            )?;
            let mut heading = graph.heading(region);
            if let Some(label) = graph.exit(region) {
                heading += &format!(" exits to {label}");
            }
            writeln!(f, "{region} [shape=plain style=solid label={}]", quoted(&heading))
        }
        Step::Leave(_) => writeln!(f, "}}"),
        Step::End(it) if graph.exits(graph.end(it)).is_empty() => writeln!(f, "}}"),
        Step::End(it) => writeln!(f, "{} [shape=plain style=solid]\n}}", graph.end(it)),
    }
}

fn node(f: &mut Formatter<'_>, context: &Context, graph: &Graph, node: Node) -> fmt::Result {
    let inputs: Vec<_> = graph.inputs(node).map(|it| graph.dump_value(context, it)).collect();
    let ty =
        if graph.ty(node) == Type::Void { String::new() } else { format!(": {}", graph.ty(node)) };
    let label = format!("{node}{ty} = {} {}", graph.dump_op(context, node), inputs.join(", "));
    writeln!(f, r#"{node} [label={} fillcolor="{}"]"#, quoted(label.trim_end()), fill(graph, node))
}

fn fill(graph: &Graph, node: Node) -> &'static str {
    match graph.op(node) {
        Op::Theta(_) => "#fde3e3",
        Op::Scope => "#eeeeee",
        _ if graph.has_regions(node) => "#e2f3e2",
        Op::Load(_) => "#ffe49c",
        Op::Store(_) | Op::Atomic(_) => "#ffc08a",
        Op::Call(..) => "#e1d5f5",
        Op::Port(_) | Op::Param(_) => "#d9ecfb",
        _ => "#fafafa",
    }
}

fn edges(f: &mut Formatter<'_>, context: &Context, graph: &Graph, step: Step) -> fmt::Result {
    match step {
        Step::Node(node) => {
            for (index, input) in graph.inputs(node).enumerate() {
                let goes_back = matches!(graph.op(node), Op::Port(label)
                    if graph.is_entry(label) && graph.exits(label)[index] != graph.prologue(graph.holder(label)));
                if !graph.floats(input) || matches!(graph.op(input), Op::Param(_)) {
                    // Edges from outer regions are long and many, and would hide the others.
                    let is_near = !graph.floats(input)
                        && (graph.region(input) == graph.region(node) || goes_back);
                    let colour = if is_near { "black" } else { "gray65" };
                    writeln!(f, "{input} -> {node} [color={colour} constraint={}]", !goes_back)?;
                }
            }
            graph
                .regions(node)
                .iter()
                .try_for_each(|it| writeln!(f, "{node} -> {it} [style=invis]"))
        }
        Step::Enter(region) => {
            for (state, from, to) in graph.state_edges(context, region) {
                let style = if state == State::Memory { MEMORY } else { IO };
                writeln!(f, "{} -> {to} [{style}]", foot(graph, from))?;
            }
            // The heading stays on top if each node that nothing else holds down hangs from it.
            let is_free = |&node: &Node| {
                let is_local = |it| !graph.floats(it) && graph.region(it) == region;
                graph.is_port(node) || !graph.inputs(node).any(is_local)
            };
            let mut free = graph.nodes(region).filter(|_| region != Graph::ROOT).filter(is_free);
            free.try_for_each(|node| writeln!(f, "{region} -> {node} [style=invis]"))
        }
        Step::Leave(region) => exit(f, graph, region),
        Step::End(_) => Ok(()),
    }
}

fn exit(f: &mut Formatter<'_>, graph: &Graph, region: Region) -> fmt::Result {
    let Some(label) = graph.exit(region) else { return Ok(()) };
    let from = graph.last(region).map_or(region.to_string(), |last| foot(graph, last));
    let to = match graph.target(label) {
        Target::Start(start) => start.to_string(),
        Target::End(_) => label.to_string(),
    };
    let goes_back = graph.is_entry(label) && region != graph.prologue(graph.holder(label));
    writeln!(f, "{from} -> {to} [{EXIT} constraint={}]", !goes_back)
}

/// Where edges leave a node: at its end, if it has regions that get there.
fn foot(graph: &Graph, node: Node) -> String {
    let completes = graph.has_regions(node) && !graph.exits(graph.end(node)).is_empty();
    if completes { graph.end(node).to_string() } else { node.to_string() }
}

/// A string in which Graphviz finds no escape or entity.
fn quoted(text: &str) -> String {
    let escape =
        |line| printable(line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.lines().map(escape).collect::<Vec<_>>().join(r"\n"))
}
