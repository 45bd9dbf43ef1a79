//! The pipeline, as data.

use jettison_options::Stage;

use crate::Rewrite::{
    FirstUse, Fold, FoldBranch, HoistLoad, HoistRegion, HoistStore, Promote, PromoteGuarded, Reuse,
    Split, Version,
};
use crate::{
    Cx, Rewrite, carry, clean, counters, dead_stores, first_use, forward, hoist, promote, prune,
    resolve, sink, split, version,
};

/// A row of the pipeline. A [`Run`](crate::Run) takes any list of them, so a pass can be your own:
///
/// ```
/// use jettison_graph::{Binary, Builder, Context, Graph, Module, Op, Type};
/// use jettison_options::{Options, Stage};
/// use jettison_passes::{Cx, Pass, Rewrite, Run};
///
/// /// `x & x` is `x`.
/// fn fold_and(cx: &mut Cx<'_>) {
///     for node in cx.graph.live_nodes().collect::<Vec<_>>() {
///         if cx.graph.op(node) == Op::Binary(Binary::And)
///             && cx.graph.input(node, 0) == cx.graph.input(node, 1)
///             && cx.fire(Rewrite::Fold, node).is_ok()
///         {
///             cx.graph.replace(node, cx.graph.input(node, 0));
///         }
///     }
/// }
///
/// let mut context = Context::default();
/// let mut graph = Graph::new(context.declare_function("same"), [Type::I32]);
/// let x = graph.param(0);
/// let mut build = Builder::new(&mut graph);
/// let and = build.binary(Binary::And, x, x);
/// let ret = build.ret(Some(and));
/// let mut module = Module { context, graphs: vec![graph] };
///
/// let passes = &[Pass { name: "fold-and", run: fold_and, applies: |_| true, woken_by: &[] }];
/// let options = Options { verify: true, ..Options::default() };
/// Run { passes, ..Run::new(&options, Stage::Standalone) }.optimize(&mut module)?;
/// assert_eq!(module.graphs[0].input(ret, 0), x);
/// # Ok::<(), jettison_passes::Error>(())
/// ```
pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Cx<'_>),
    /// Whether it has anything to do here. `alias` may be out of date.
    pub applies: fn(&Cx<'_>) -> bool,
    /// The rewrites after which it is worth running again.
    pub woken_by: &'static [Rewrite],
}

/// The passes in their default order. The list is gone through again for those that were woken.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "resolve",
        run: resolve::run,
        applies: |cx| is_early(cx) && resolve::applies(cx),
        woken_by: &[],
    },
    Pass {
        name: "forward",
        run: forward::run,
        applies: is_early,
        woken_by: &[FoldBranch, HoistLoad, HoistStore, FirstUse, Version],
    },
    Pass {
        name: "prune",
        run: prune::run,
        applies: prune::applies,
        woken_by: &[Fold, Reuse, Version],
    },
    Pass {
        name: "hoist",
        run: hoist::run,
        applies: |cx| moves_code(cx) || is_early(cx) && cx.options.eager,
        woken_by: &[HoistRegion, Promote, PromoteGuarded, Split, FirstUse, Version],
    },
    Pass {
        name: "promote",
        run: promote::run,
        applies: |cx| moves_code(cx) && cx.options.promote,
        woken_by: &[HoistLoad, Split, FirstUse, Version],
    },
    Pass { name: "split", run: split::run, applies: copies_code, woken_by: &[] },
    Pass {
        name: "version",
        run: version::run,
        applies: |cx| copies_code(cx) && version::applies(cx),
        woken_by: &[Split],
    },
    Pass { name: "first-use", run: first_use::run, applies: copies_code, woken_by: &[] },
    Pass {
        name: "carry",
        run: carry::run,
        applies: |cx| has_loops(cx) && cx.may_grow() && !cx.vectorizer_follows(),
        woken_by: &[Version],
    },
    Pass {
        name: "counters",
        run: counters::run,
        applies: |cx| moves_code(cx) && cx.statistics.fired(Promote) > 0,
        woken_by: &[Promote],
    },
    Pass { name: "sink", run: sink::run, applies: moves_code, woken_by: &[] },
    Pass { name: "dead-stores", run: dead_stores::run, applies: is_early, woken_by: &[Promote] },
];

/// Runs after all the others, whichever were chosen.
pub(crate) const CLEAN: Pass = Pass {
    name: "clean",
    run: clean::run,
    applies: |cx| is_early(cx) || cx.statistics.total_fired() > 0,
    woken_by: &[],
};

/// After the vectorizer only what would have stopped it is left to do.
fn is_early(cx: &Cx<'_>) -> bool {
    cx.stage != Stage::AfterVectorizer
}

fn has_loops(cx: &Cx<'_>) -> bool {
    !cx.alias.outline.thetas().is_empty()
}

fn moves_code(cx: &Cx<'_>) -> bool {
    is_early(cx) && has_loops(cx)
}

fn copies_code(cx: &Cx<'_>) -> bool {
    moves_code(cx) && cx.may_grow()
}
