//! The pipeline, as data.

use jettison_options::Stage;

use crate::{Cx, Rewrite, clean, dead_stores, forward, hoist, promote, sink};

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
        name: "forward",
        run: forward::run,
        applies: is_early,
        woken_by: &[
            Rewrite::HoistLoad,
            Rewrite::HoistStore,
            Rewrite::Promote,
            Rewrite::PromoteGuarded,
        ],
    },
    Pass {
        name: "hoist",
        run: hoist::run,
        applies: |cx| is_early(cx) && (has_loops(cx) || cx.options.eager),
        woken_by: &[Rewrite::HoistRegion, Rewrite::Promote, Rewrite::PromoteGuarded],
    },
    Pass {
        name: "promote",
        run: promote::run,
        applies: |cx| is_early(cx) && has_loops(cx) && cx.options.promote,
        woken_by: &[Rewrite::HoistLoad],
    },
    Pass {
        name: "sink",
        run: sink::run,
        applies: |cx| is_early(cx) && has_loops(cx),
        woken_by: &[],
    },
    Pass {
        name: "dead-stores",
        run: dead_stores::run,
        applies: is_early,
        woken_by: &[Rewrite::Promote, Rewrite::PromoteGuarded],
    },
];

/// Runs after all the others, whichever were chosen.
pub(crate) const CLEAN: Pass =
    Pass { name: "clean", run: clean::run, applies: is_early, woken_by: &[] };

/// After the vectorizer only what would have stopped it is left to do.
fn is_early(cx: &Cx<'_>) -> bool {
    cx.stage != Stage::AfterVectorizer || cx.statistics.total_fired() > 0
}

fn has_loops(cx: &Cx<'_>) -> bool {
    !cx.alias.outline.thetas().is_empty()
}
