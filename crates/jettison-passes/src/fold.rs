//! Folds an operation whose value is a constant or one of its inputs. It never adds an operation.
//!
//! Flags are ignored: where they would make the result poison, any value will do.

use jettison_graph::{
    Binary, Cast, Compare, Constant, Graph, Node, Op, Region, Type, sign_extend, truncate,
};

pub enum Folded {
    Value(Node),
    Bits(u64),
}

impl Folded {
    /// The value that takes the place of `node`.
    pub fn into_node(self, graph: &mut Graph, node: Node) -> Node {
        match self {
            Self::Value(value) => value,
            Self::Bits(bits) => {
                let ty = graph.ty(node);
                graph.constant(ty, Constant::Bits(truncate(bits, ty.int_bits().unwrap_or(64))))
            }
        }
    }
}

#[inline]
pub fn fold(graph: &Graph, node: Node) -> Option<Folded> {
    let input = |index| graph.input(node, index);
    match graph.op(node) {
        Op::Binary(op) => binary(graph, op, input(0), input(1)),
        Op::Compare(op) if graph.ty(node) == Type::BOOL => {
            compare(graph, op, input(0), input(1)).map(|it| Folded::Bits(it.into()))
        }
        Op::Cast(op) => cast(graph, op, input(0), graph.ty(node)),
        Op::Select if input(1) == input(2) => Some(Folded::Value(input(1))),
        Op::Select => graph
            .as_unsigned(input(0))
            .map(|condition| Folded::Value(input(2 - condition as usize))),
        Op::Freeze => matches!(graph.op(input(0)), Op::Const(Constant::Bits(_)))
            .then(|| Folded::Value(input(0))),
        Op::Gep { offset: 0 } => graph
            .gep_terms(node)
            .all(|term| graph.as_unsigned(term.0) == Some(0))
            .then(|| Folded::Value(input(0))),
        Op::ExtractField(field) => inserted(graph, input(0), |insert| match graph.op(insert) {
            Op::InsertField(other) => Some(other == field),
            _ => None,
        }),
        Op::ExtractLane => inserted(graph, input(0), |insert| {
            let lane = (graph.op(insert) == Op::InsertLane)
                .then(|| graph.as_unsigned(graph.input(insert, 2)))??;
            Some(lane == graph.as_unsigned(input(1))?)
        }),
        _ => None,
    }
}

/// The part that a short chain of insertions put into a compound.
fn inserted(
    graph: &Graph,
    mut compound: Node,
    is_wanted: impl Fn(Node) -> Option<bool>,
) -> Option<Folded> {
    for _ in 0..16 {
        if is_wanted(compound)? {
            return Some(Folded::Value(graph.input(compound, 1)));
        }
        compound = graph.input(compound, 0);
    }
    None
}

fn binary(graph: &Graph, op: Binary, mut left: Node, mut right: Node) -> Option<Folded> {
    use Binary::{
        AShr, Add, And, LShr, Mul, Or, SDiv, SMax, SMin, SRem, Shl, Sub, UDiv, UMax, UMin, URem,
        Xor,
    };
    let bits = graph.ty(left).int_bits().filter(|&bits| bits <= 64)?;
    if op.commutes() && graph.as_unsigned(left).is_some() {
        std::mem::swap(&mut left, &mut right);
    }
    let Some(b) = graph.as_unsigned(right) else {
        return match op {
            Sub | Xor if left == right => Some(Folded::Bits(0)),
            And | Or | UMin | UMax | SMin | SMax if left == right => Some(Folded::Value(left)),
            Shl | LShr | AShr if graph.as_unsigned(left) == Some(0) => Some(Folded::Bits(0)),
            _ => None,
        };
    };
    let y = sign_extend(b, bits);
    let Some(a) = graph.as_unsigned(left) else {
        return match (op, y) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr | UMax, 0)
            | (Mul | UDiv | SDiv, 1)
            | (And | UMin, -1) => Some(Folded::Value(left)),
            (Mul | And | UMin, 0) | (Or | UMax, -1) => Some(Folded::Bits(b)),
            _ => None,
        };
    };
    let x = sign_extend(a, bits);
    let shift = u32::try_from(b).ok().filter(|&shift| shift < bits);
    Some(Folded::Bits(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a.checked_div(b)?,
        URem => a.checked_rem(b)?,
        SDiv => x.checked_div(y)? as u64,
        SRem => x.checked_rem(y)? as u64,
        Shl => a << shift?,
        LShr => a >> shift?,
        AShr => (x >> shift?) as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => x.min(y) as u64,
        SMax => x.max(y) as u64,
        _ => return None,
    }))
}

/// The outcome of comparing two integers or pointers, if it is known.
pub fn compare(graph: &Graph, op: Compare, left: Node, right: Node) -> Option<bool> {
    let (unsigned, signed) = if left == right {
        (0.cmp(&0), 0.cmp(&0))
    } else {
        let (a, b) = (graph.as_unsigned(left)?, graph.as_unsigned(right)?);
        (a.cmp(&b), graph.as_signed(left).cmp(&graph.as_signed(right)))
    };
    Some(match op {
        Compare::Eq => unsigned.is_eq(),
        Compare::Ne => unsigned.is_ne(),
        Compare::Ult => unsigned.is_lt(),
        Compare::Ule => unsigned.is_le(),
        Compare::Ugt => unsigned.is_gt(),
        Compare::Uge => unsigned.is_ge(),
        Compare::Slt => signed.is_lt(),
        Compare::Sle => signed.is_le(),
        Compare::Sgt => signed.is_gt(),
        Compare::Sge => signed.is_ge(),
        Compare::Float(_) => return None,
    })
}

fn cast(graph: &Graph, op: Cast, value: Node, ty: Type) -> Option<Folded> {
    let undone = matches!(
        (op, graph.op(value)),
        (Cast::Trunc, Op::Cast(Cast::ZExt | Cast::SExt)) | (Cast::Bitcast, Op::Cast(Cast::Bitcast))
    );
    if undone && graph.ty(graph.input(value, 0)) == ty {
        return Some(Folded::Value(graph.input(value, 0)));
    }
    let is_small = |ty| {
        matches!(ty, Type::Int(..=64)) || matches!(ty, Type::Float(float) if float.bits() <= 64)
    };
    match (op, graph.op(value)) {
        _ if !is_small(ty) || !is_small(graph.ty(value)) => None,
        (Cast::Trunc | Cast::ZExt | Cast::Bitcast, Op::Const(Constant::Bits(bits))) => {
            Some(Folded::Bits(bits))
        }
        (Cast::SExt, _) => graph.as_signed(value).map(|value| Folded::Bits(value as u64)),
        _ => None,
    }
}

/// The arm that a gamma takes when its predicate is `value`.
pub fn arm_for(graph: &Graph, gamma: Node, value: u64) -> Option<Region> {
    let index = match graph.op(gamma) {
        Op::Branch => 1 - value as u32,
        Op::Switch(cases) => {
            graph.cases[cases].iter().find(|it| it.0 == Constant::Bits(value)).map_or(0, |it| it.1)
        }
        _ => return None,
    };
    Some(graph.regions(gamma)[index as usize])
}
