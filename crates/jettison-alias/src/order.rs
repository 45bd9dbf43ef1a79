//! An order of a function's steps for telling what has escaped by when.
//!
//! In the walk, a landing pad comes before the code that follows its call. But what a destructor is
//! handed there has not escaped anywhere else. So code from which control neither returns nor goes round
//! a loop is put after all the rest. Control still only goes forward, apart from back edges.

use cranelift_entity::SecondaryMap;
use jettison_graph::{Context, Graph, Label, Op, Outline, Region, Step, Time, Traits};

/// The place of each step in that order, from 1. Where nothing unwinds, the walk's own will do.
pub fn ranks(context: &Context, graph: &Graph, outline: &Outline) -> Vec<Time> {
    let steps = outline.steps();
    let mut ranks: Vec<_> = (1..=steps.len() as Time).collect();
    if graph.behaviour.is_some_and(|it| context.behaviours[it].traits.contains(Traits::NO_UNWIND)) {
        return ranks;
    }
    // Going backward, a loop's entry is not known yet at its back edges, and so counts as going on.
    let mut labels = SecondaryMap::<Label, bool>::new();
    let mut regions = SecondaryMap::<Region, bool>::new();
    let mut parts = false;
    for (index, &step) in steps.iter().enumerate().rev() {
        match step {
            Step::Leave(region) => parts = graph.exit(region).is_none_or(|label| labels[label]),
            Step::End(node) if parts => labels[graph.end(node)] = true,
            Step::Enter(region) if parts => {
                regions[region] = true;
                graph.label(region).into_iter().for_each(|label| labels[label] = true);
            }
            Step::Node(node) if graph.has_regions(node) => {
                parts = graph.regions(node).iter().all(|&region| regions[region]);
            }
            Step::Node(node) if parts => parts = graph.op(node) != Op::Return,
            _ => {}
        }
        ranks[index] += Time::from(parts) * steps.len() as Time;
    }
    ranks
}
