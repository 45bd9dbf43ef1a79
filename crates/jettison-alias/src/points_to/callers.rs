//! What every caller of an internal function passes it: how many bytes can be read, how aligned.
//!
//! Only globals and stack frames count, since these last for the whole call whatever is freed.

use cranelift_entity::EntitySet;
use jettison_graph::{Context, Graph, Node, Op, ParamTraits, PointerFacts, Symbol, Type};
use rustc_hash::FxHashMap;

/// How many GEPs are followed from an argument to its object.
const LONGEST_CHAIN: usize = 4;

/// A function, and the index of one of its parameters.
pub(super) type Parameter = (Symbol, u32);

#[derive(Default)]
struct Passed {
    /// What holds of the arguments seen so far.
    facts: Option<PointerFacts>,
    /// How many arguments are parameters whose own facts are not settled.
    waiting: u32,
    /// The parameters that it is passed on to, each with the bytes added on the way.
    onward: Vec<(Parameter, u64)>,
}

impl Passed {
    fn meet(&mut self, facts: PointerFacts, skipped: u64) {
        let new = facts.after(skipped).unwrap_or_default();
        let old = self.facts.unwrap_or(new);
        self.facts = Some(PointerFacts {
            dereferenceable: old.dereferenceable.min(new.dereferenceable),
            align: old.align.min(new.align),
        });
    }
}

/// `calls` holds every call of each function that it holds any of, grouped by caller. Each comes
/// with its callee's number of parameters.
pub(super) fn readable_parameters<'m>(
    context: &Context,
    calls: impl Iterator<Item = (&'m Graph, Node, u32)>,
) -> FxHashMap<Parameter, PointerFacts> {
    let mut table = FxHashMap::<Parameter, Passed>::default();
    let (mut caller, mut frame) = (None, EntitySet::new());
    for (graph, call, count) in calls {
        if caller.replace(graph.symbol) != caller {
            frame = frame_of(graph);
        }
        let callee = graph.callee(call).expect("the calls are direct");
        let mut arguments = graph.arguments(call);
        for parameter in (0..count).map(|index| (callee, index)) {
            let Some(argument) = arguments.next().filter(|&it| graph.ty(it) == Type::PTR) else {
                table.entry(parameter).or_default().meet(PointerFacts::default(), 0);
                continue;
            };
            let (root, skipped) = strip(graph, argument);
            let facts = match graph.op(root) {
                Op::Param(index) if is_callers_pointer(graph, index) => {
                    if (graph.symbol, index) != parameter || skipped != 0 {
                        let source = table.entry((graph.symbol, index)).or_default();
                        source.onward.push((parameter, skipped));
                        table.entry(parameter).or_default().waiting += 1;
                    }
                    continue;
                }
                Op::Const(constant) => context.promise_of(constant),
                Op::Alloca { size, align } if frame.contains(root) => {
                    Some(PointerFacts { dereferenceable: size, align })
                }
                _ => None,
            };
            table.entry(parameter).or_default().meet(facts.unwrap_or_default(), skipped);
        }
    }
    settle(table)
}

/// Passes facts on from callers to callees. A parameter on a cycle, or after one, gets none.
fn settle(mut table: FxHashMap<Parameter, Passed>) -> FxHashMap<Parameter, PointerFacts> {
    let mut ready: Vec<_> = table.iter().filter(|it| it.1.waiting == 0).map(|it| *it.0).collect();
    let mut settled = FxHashMap::default();
    while let Some(parameter) = ready.pop() {
        let Passed { facts, onward, .. } = table.remove(&parameter).expect("it is ready once");
        let Some(facts) = facts.filter(|facts| facts.dereferenceable > 0) else { continue };
        settled.insert(parameter, facts);
        for (next, skipped) in onward {
            let passed = table.get_mut(&next).expect("it is still waiting");
            passed.meet(facts, skipped);
            passed.waiting -= 1;
            ready.extend((passed.waiting == 0).then_some(next));
        }
    }
    settled
}

/// Whether a parameter is the pointer that was passed, and not that of a copy.
fn is_callers_pointer(graph: &Graph, index: u32) -> bool {
    !graph.params[index as usize].traits.contains(ParamTraits::BY_VALUE)
}

/// The `alloca`s that have their place before anything can save the stack.
fn frame_of(graph: &Graph) -> EntitySet<Node> {
    let is_fixed = |&node: &Node| {
        matches!(graph.op(node), Op::Alloca { .. }) && graph.stored_inputs(node).is_empty()
    };
    let mut frame = EntitySet::new();
    frame.extend(graph.nodes(Graph::ROOT).take_while(is_fixed));
    frame
}

/// A pointer as another, and a number of bytes that was reached by steps forward.
fn strip(graph: &Graph, mut pointer: Node) -> (Node, u64) {
    let mut skipped = 0u64;
    for _ in 0..LONGEST_CHAIN {
        match graph.op(pointer) {
            Op::Gep { offset } if offset >= 0 && graph.stored_inputs(pointer).len() == 1 => {
                (pointer, skipped) =
                    (graph.input(pointer, 0), skipped.saturating_add(offset as u64));
            }
            _ => break,
        }
    }
    (pointer, skipped)
}
