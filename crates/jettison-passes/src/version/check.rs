//! The run-time check, as a straight list of steps that is planned first and built later.
//!
//! Its arithmetic is on frozen 64-bit integers and has no flags. Lengths carry an upper limit, and a
//! step that keeps them small is added wherever they could otherwise overflow.

use jettison_graph::{Binary, Compare, Constant, Node, Op, Place, Region, Type};
use smallvec::SmallVec;

use crate::Cx;

/// No product exceeds this, so that a few of them add up without overflow.
const LONGEST: u64 = 1 << 58;
/// The odds that a check for overlap passes.
const LIKELY: u32 = 127;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A value from before the loop.
    Node(Node),
    Int(i64),
    /// The result of the step with this index.
    Made(usize),
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Compute(Op, Type, SmallVec<[Operand; 3]>),
    /// The check fails unless the condition has this value.
    Require {
        condition: Operand,
        value: bool,
        likely: bool,
    },
}

/// An unsigned number that is known to be no more than `most`.
#[derive(Clone, Copy, Debug)]
pub struct Amount {
    pub value: Operand,
    pub most: u64,
}

impl From<u64> for Amount {
    fn from(value: u64) -> Self {
        Self { value: Operand::Int(value as i64), most: value }
    }
}

impl From<Operand> for Amount {
    fn from(value: Operand) -> Self {
        Self { value, most: if let Operand::Int(known) = value { known as u64 } else { u64::MAX } }
    }
}

#[derive(Default)]
pub struct Check {
    /// Each with the node in the loop whose first value it is, if any.
    steps: Vec<(Step, Option<Node>)>,
    /// Some requirement can never be met.
    is_hopeless: bool,
}

impl Check {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Takes back the steps after the first `count`.
    pub fn truncate(&mut self, count: usize) {
        self.steps.truncate(count);
    }

    /// About how many machine instructions it takes.
    pub fn cost(&self) -> usize {
        let is_free = |step: &Step| {
            matches!(step, Step::Compute(Op::Freeze | Op::Cast(_) | Op::Gep { .. }, ..))
        };
        self.steps.iter().filter(|step| !is_free(&step.0)).count()
    }

    /// Whether it may both pass and fail.
    pub fn decides(&self) -> bool {
        !self.is_hopeless && self.steps.iter().any(|step| matches!(step.0, Step::Require { .. }))
    }

    fn push(&mut self, step: Step, like: Option<Node>) -> Operand {
        Operand::Made(self.steps.iter().position(|known| known.0 == step).unwrap_or_else(|| {
            self.steps.push((step, like));
            self.steps.len() - 1
        }))
    }

    pub fn compute(&mut self, op: Op, ty: Type, inputs: &[Operand], like: Option<Node>) -> Operand {
        self.push(Step::Compute(op, ty, inputs.into()), like)
    }

    pub fn binary(&mut self, op: Binary, left: Operand, right: Operand) -> Operand {
        use Operand::Int;
        match (op, left, right) {
            (Binary::Add, Int(a), Int(b)) => Int(a.wrapping_add(b)),
            (Binary::Sub, Int(a), Int(b)) => Int(a.wrapping_sub(b)),
            (Binary::Mul, Int(a), Int(b)) => Int(a.wrapping_mul(b)),
            (Binary::UDiv, Int(a), Int(b)) => Int((a as u64 / b as u64) as i64),
            (Binary::URem, Int(a), Int(b)) => Int((a as u64 % b as u64) as i64),
            (Binary::Add | Binary::Mul, Int(_), _) => self.binary(op, right, left),
            (Binary::Add | Binary::Sub, _, Int(0)) | (Binary::Mul | Binary::UDiv, _, Int(1)) => {
                left
            }
            (Binary::Mul, _, Int(0)) | (Binary::URem, _, Int(1)) => Int(0),
            _ => self.compute(Op::Binary(op), Type::I64, &[left, right], None),
        }
    }

    /// Makes the check fail unless a frozen condition has this value.
    pub fn require(&mut self, condition: Operand, value: bool, likely: bool) {
        self.push(Step::Require { condition, value, likely }, None);
    }

    /// Makes the check fail unless `left < right`, unsigned, is `expected`.
    pub fn require_below(&mut self, left: Operand, right: Operand, expected: bool, likely: bool) {
        if let (Operand::Int(left), Operand::Int(right)) = (left, right) {
            self.is_hopeless |= ((left as u64) < right as u64) != expected;
            return;
        }
        let below = self.compute(Op::Compare(Compare::Ult), Type::BOOL, &[left, right], None);
        self.require(below, expected, likely);
    }

    /// Makes the check fail if an amount exceeds `most`.
    fn at_most(&mut self, amount: Amount, most: u64) -> Amount {
        if amount.most > most {
            self.require_below(amount.value, Operand::Int(most as i64 + 1), true, true);
        }
        Amount { most: amount.most.min(most), ..amount }
    }

    pub fn sum(&mut self, left: Amount, right: Amount) -> Amount {
        let [left, right] = [left, right].map(|it| self.at_most(it, LONGEST * 16));
        Amount {
            value: self.binary(Binary::Add, left.value, right.value),
            most: left.most + right.most,
        }
    }

    pub fn product(&mut self, left: Amount, right: Amount) -> Amount {
        let (small, large) = if left.most <= right.most { (left, right) } else { (right, left) };
        let small = self.at_most(small, LONGEST.isqrt().max(LONGEST / large.most.max(1)));
        let large = self.at_most(large, LONGEST / small.most.max(1));
        Amount {
            value: self.binary(Binary::Mul, left.value, right.value),
            most: small.most * large.most,
        }
    }

    /// Builds the steps at the end of a scope's first region. Failing leads to the end of that scope.
    pub fn build(&self, cx: &mut Cx<'_>, region: Region, like: Node) -> Built {
        let failed = cx.graph.end(cx.graph.owner(region).expect("the check has a scope"));
        let mut built = Built(Vec::with_capacity(self.steps.len()));
        for &(ref step, original) in &self.steps {
            let made = match *step {
                Step::Compute(op, ty, ref inputs) => {
                    let inputs: SmallVec<[_; 3]> =
                        inputs.iter().map(|&it| built.node(cx, it)).collect();
                    let node =
                        cx.build(Place::End(region), original.unwrap_or(like)).add(op, ty, &inputs);
                    original.inspect(|&original| cx.alias.inherit(node, original));
                    node
                }
                Step::Require { condition, value, likely } => {
                    let condition = built.node(cx, condition);
                    let (branch, [yes, no]) =
                        cx.build(Place::End(region), like).structure(Op::Branch, &[condition]);
                    let (pass, fail) = if value { (yes, no) } else { (no, yes) };
                    cx.graph.set_exit(pass, cx.graph.end(branch), &[]);
                    cx.graph.set_exit(fail, failed, &[]);
                    if likely {
                        cx.graph.set_weight(pass, LIKELY);
                        cx.graph.set_weight(fail, 1);
                    }
                    branch
                }
            };
            built.0.push(made);
        }
        built
    }
}

/// The node that each step became.
pub struct Built(Vec<Node>);

impl Built {
    pub fn node(&self, cx: &mut Cx<'_>, operand: Operand) -> Node {
        match operand {
            Operand::Node(node) => cx.graph.resolve(node),
            Operand::Int(value) => cx.graph.constant(Type::I64, Constant::Bits(value as u64)),
            Operand::Made(index) => self.0[index],
        }
    }
}
