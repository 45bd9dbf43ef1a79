//! What branches say: how many laps a loop can make.

use jettison_alias::Extension;
use jettison_graph::{Binary, Compare, Graph, Node, Op, Region, Type};
use smallvec::SmallVec;

use super::{Form, Induction, Premise, Unknown};

/// How deep a condition is taken apart.
const CONDITION_DEPTH: u32 = 3;

/// A test that ends a loop once a gap, which each lap narrows, has closed.
#[derive(Clone, Debug)]
pub struct Exit {
    /// The arm that leaves.
    pub arm: Region,
    /// If nothing but this test takes the arm, the lesser side of it in the first iteration.
    pub sole: Option<Form>,
    /// The gap in the first iteration. It is fixed, though it may have premises.
    pub gap: Form,
    pub step: u64,
    /// The test is for equality, so the loop makes `gap / step` laps if that leaves no remainder.
    /// Otherwise it makes no more than that, rounded up.
    pub must_hit: bool,
}

type Comparison = (Compare, Node, Node);

/// Comparisons that hold whenever a condition has this value.
fn implied(
    graph: &Graph,
    condition: Node,
    value: bool,
    depth: u32,
    all: &mut SmallVec<[Comparison; 2]>,
) {
    let input = |index| graph.input(condition, index);
    let parts = match graph.op(condition) {
        _ if depth == 0 || graph.ty(condition) != Type::BOOL => return,
        Op::Compare(Compare::Float(_)) => return,
        Op::Compare(op) => {
            return all.push((if value { op } else { op.negated() }, input(0), input(1)));
        }
        Op::Binary(Binary::And) if value => [0, 1],
        Op::Binary(Binary::Or) if !value => [0, 1],
        Op::Select if value && graph.as_unsigned(input(2)) == Some(0) => [0, 1],
        Op::Select if !value && graph.as_unsigned(input(1)) == Some(1) => [0, 2],
        _ => return,
    };
    parts.into_iter().for_each(|part| implied(graph, input(part), value, depth - 1, all));
}

/// Comparisons that hold in an arm of a branch. Any that is an order says "less".
pub(super) fn holding_in(graph: &Graph, branch: Node, arm: usize) -> SmallVec<[Comparison; 2]> {
    let mut all = SmallVec::new();
    implied(graph, graph.input(branch, 0), arm == 0, CONDITION_DEPTH, &mut all);
    for comparison in &mut all {
        let (op, left, right) = *comparison;
        if matches!(op, Compare::Ugt | Compare::Uge | Compare::Sgt | Compare::Sge) {
            *comparison = (op.swapped(), right, left);
        }
    }
    all
}

impl Induction<'_> {
    /// The tests that each bound the laps of a theta in the nest.
    pub fn exits(&mut self, theta: Node) -> SmallVec<[Exit; 2]> {
        let (graph, outline, nest) = (self.graph, self.outline, self.nest);
        let mut exits = SmallVec::new();
        for branch in self.branches.clone() {
            let arms = graph.regions(branch);
            if let Some(leaving) = arms.iter().position(|&arm| nest.leaves(graph, outline, arm))
                && nest.runs_each_lap(graph, outline, theta, branch)
            {
                for stays_while in holding_in(graph, branch, 1 - leaving) {
                    exits.extend(self.exit(theta, arms[leaving], stays_while));
                }
            }
        }
        exits
    }

    fn exit(&mut self, theta: Node, arm: Region, (op, left, right): Comparison) -> Option<Exit> {
        let (bits, lap) = (self.bits(left)?, Unknown::Lap(theta));
        let (extension, inclusive) = match op {
            Compare::Ne | Compare::Slt => (Extension::Sign, false),
            Compare::Ult => (Extension::Zero, false),
            Compare::Sle => (Extension::Sign, true),
            Compare::Ule => (Extension::Zero, true),
            _ => return None,
        };
        let (low, high) = (self.form(left, extension), self.form(right, extension));
        let gap = high.clone().plus(&low, -1);
        let step = gap.stride(theta).filter(|step| (1..1 << 24).contains(&step.unsigned_abs()))?;
        let condition = self.graph.input(self.graph.owner(arm)?, 0);
        let is_sole = matches!(self.graph.op(condition), Op::Compare(_));
        if op == Compare::Ne {
            let sole = is_sole.then(Form::default);
            let gap = Form::default().plus(&gap.start(), -step.signum());
            return Some(Exit { arm, sole, gap, step: step.unsigned_abs(), must_hit: true });
        }
        let (rise, fall) = (low.stride(theta)?, high.slope(lap).as_constant()?.checked_neg()?);
        (rise >= 0 && fall >= 0).then_some(())?;
        let mut gap = gap.start().shifted(inclusive.into());
        if bits == 64 && (inclusive || step != -1) {
            // One side could jump over the other and wrap round, if that lies at the end of the range.
            let least = if extension == Extension::Sign { i64::MIN } else { 0 };
            let room_above = high.start().shifted(least);
            let room_below = Form::from(-1).plus(&low.start().shifted(least), -1);
            for (form, jump) in [(room_above, rise), (room_below, fall)] {
                if jump > 0 {
                    gap =
                        self.provided(gap, Premise { form, below: (jump as u64).wrapping_neg() })?;
                }
            }
        }
        let sole = is_sole.then(|| low.start());
        Some(Exit { arm, sole, gap, step: step.unsigned_abs(), must_hit: false })
    }
}
