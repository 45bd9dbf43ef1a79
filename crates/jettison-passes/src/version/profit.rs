//! Whether a copy pays for its check, its code and its registers.

use super::check::Check;
use super::goal::Goal;
use super::plan::Planner;
use super::survey::members;
use crate::cost::is_in_passing;
use crate::induction::Unknown;

/// The accesses that each iteration must save, and their share of its work.
const LEAST_SAVED: f32 = 0.9;
const LEAST_SHARE: f32 = 0.08;
/// A load that waits for a store counts as this many.
const CARRIED: f32 = 2.0;
/// More cells than this would not stay in registers.
const MOST_CELLS: usize = 10;
const MOST_PAIRS: usize = 8;
const MOST_INSTRUCTIONS: usize = 96;
/// About the instructions that any check takes, and that each pair of ranges and each cell adds.
const CHECK_COST: f32 = 8.0;
const PAIR_COST: f32 = 10.0;
const CELL_COST: f32 = 2.0;
/// An access saves only this much of an instruction, since many are operands of others.
const ACCESS_COST: f32 = 0.5;
/// The laps within which the check must pay for a nest that a larger loop only passes through.
const MOST_LAPS_IN_PASSING: u64 = 12;

/// How often the outermost loop must go round for the check to pay, if it ever does.
pub fn least_laps(planner: &Planner<'_, '_>, goal: &Goal) -> Option<u64> {
    let survey = planner.survey;
    let saved = survey.runs(goal.freed) + (CARRIED - 1.0) * survey.runs(goal.carried);
    let pairs: usize = goal.pairs.iter().map(|pair| pair.1.len()).sum();
    let is_first = |&site: &usize| members(planner.same_bytes(site)).next() == Some(site);
    let cells = members(goal.cells).filter(is_first).count();
    // What an inner loop might free with a check of its own.
    let missed = survey.matching(|_, it| {
        it.is_steady
            && it.meets != 0
            && it.exposed.is_empty()
            && planner.loops_around(it.node).count() > 1
    });
    let pays = saved >= LEAST_SAVED.max(LEAST_SHARE * survey.work)
        && survey.runs(missed & !goal.freed) <= saved / 4.0
        && (1..=MOST_PAIRS).contains(&pairs)
        && cells <= MOST_CELLS;
    let cost = CHECK_COST + PAIR_COST * pairs as f32 + CELL_COST * cells as f32;
    let laps = (cost / (ACCESS_COST * saved)) as u64;
    let is_slow =
        laps > MOST_LAPS_IN_PASSING && is_in_passing(planner.cx, planner.induction.nest.theta);
    // What an inner loop saves, it saves in however few laps of the outermost.
    let is_inner = |site: usize| planner.loops_around(survey.sites[site].node).count() > 1;
    (pays && !is_slow).then_some(if members(goal.freed).any(is_inner) { 0 } else { laps })
}

/// Whether the outermost loop counts in smaller units than the bytes that it passes. Such a loop
/// fills or drains a word of bits, and so is over in a few laps.
pub fn counts_bits(planner: &mut Planner<'_, '_>) -> bool {
    let theta = planner.induction.nest.theta;
    let strides = planner.addresses.iter().map(|it| it.slope(Unknown::Lap(theta)).as_constant());
    let widest = strides.map(|it| it.map_or(u64::MAX, i64::unsigned_abs)).max().unwrap_or(0);
    planner.exits(theta).iter().any(|exit| exit.step >= 8 && exit.step > widest)
}

pub fn is_affordable(check: &Check) -> bool {
    check.cost() <= MOST_INSTRUCTIONS
}
