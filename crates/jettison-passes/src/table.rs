//! The pipeline, as data.

use jettison_options::Stage;

use crate::{Cx, Rewrite, clean, forward};

pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Cx<'_>),
    /// Whether it has anything to do here. `alias` may be out of date.
    pub applies: fn(&Cx<'_>) -> bool,
    /// The rewrites after which it is worth running again.
    pub woken_by: &'static [Rewrite],
}

/// The passes in their default order. The list is gone through again for those that were woken.
pub const PASSES: &[Pass] = &[Pass {
    name: "forward",
    run: forward::run,
    applies: is_early,
    woken_by: &[Rewrite::HoistLoad, Rewrite::HoistStore, Rewrite::Promote, Rewrite::PromoteGuarded],
}];

/// Runs after all the others, whichever were chosen.
pub(crate) const CLEAN: Pass =
    Pass { name: "clean", run: clean::run, applies: is_early, woken_by: &[] };

/// After the vectorizer only what would have stopped it is left to do.
fn is_early(cx: &Cx<'_>) -> bool {
    cx.stage != Stage::AfterVectorizer || cx.statistics.total_fired() > 0
}
