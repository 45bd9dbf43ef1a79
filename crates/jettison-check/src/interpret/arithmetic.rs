//! Operations on scalars. Undefined bits are tracked exactly through logic, shifts and casts; any
//! other operation on them is wholly undefined, or poison if some choice of bits would make it so.

use std::cmp::Ordering;

use jettison_graph::{Binary, Cast, Compare, Flags};

use super::value::{Scalar, mask, signed};

const PROMISES: Flags = Flags::NUW
    .union(Flags::NSW)
    .union(Flags::EXACT)
    .union(Flags::DISJOINT)
    .union(Flags::NON_NEGATIVE)
    .union(Flags::SAME_SIGN);

/// `None` if it is a division whose behaviour is undefined.
pub fn binary(op: Binary, flags: Flags, width: u32, a: Scalar, b: Scalar) -> Option<Scalar> {
    let all = mask(width);
    if op.is_division() {
        let may_be_least = !a.is_defined() || a.bits == 1 << (width - 1);
        let overflows = matches!(op, Binary::SDiv | Binary::SRem) && b.bits == all && may_be_least;
        if !b.is_defined() || b.bits == 0 || overflows {
            return None;
        }
    }
    let shifts = matches!(op, Binary::Shl | Binary::LShr | Binary::AShr);
    if a.poison || b.poison || shifts && b.bits | b.undef >= width.into() {
        return Some(Scalar::POISON);
    }
    let undef = match op {
        _ if a.undef | b.undef == 0 => 0,
        _ if flags.intersects(PROMISES) => return Some(Scalar::POISON),
        Binary::And => (a.undef | b.undef) & (a.bits | a.undef) & (b.bits | b.undef),
        Binary::Or => (a.undef | b.undef) & !a.bits & !b.bits,
        Binary::Xor => a.undef | b.undef,
        Binary::Mul if b.undef == 0 && never_carries(a.bits | a.undef, b.bits) => {
            a.undef.wrapping_mul(b.bits) & all
        }
        _ if shifts && b.undef == 0 => exact(op, Flags::empty(), width, a.undef, b.bits)? & all,
        _ => return Some(Scalar::undef(width)),
    };
    if let Some(result) = float(op, width, a.bits, b.bits) {
        return Some(result);
    }
    Some(exact(op, flags, width, a.bits, b.bits).map_or(Scalar::POISON, |bits| Scalar {
        bits: bits & all & !undef,
        undef,
        poison: false,
        provenance: a.provenance.or(b.provenance),
    }))
}

/// Whether a product only lays copies of `bits` side by side, as in repeating a byte.
fn never_carries(bits: u128, factor: u128) -> bool {
    bits.wrapping_mul(factor).count_ones() == bits.count_ones() * factor.count_ones()
}

/// An operation on defined integers. `None` if it breaks the promise of a flag.
fn exact(op: Binary, flags: Flags, width: u32, a: u128, b: u128) -> Option<u128> {
    let (x, y, all) = (signed(a, width), signed(b, width), mask(width));
    let wrapping = |bits: u128, unsigned: Option<u128>, with_sign: Option<i128>| {
        let wraps = flags.contains(Flags::NUW) && unsigned != Some(bits & all)
            || flags.contains(Flags::NSW) && with_sign != Some(signed(bits, width));
        (!wraps).then_some(bits)
    };
    let whole = |bits: u128, lost: bool| (!lost || !flags.contains(Flags::EXACT)).then_some(bits);
    match op {
        Binary::Add => wrapping(a.wrapping_add(b), a.checked_add(b), x.checked_add(y)),
        Binary::Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), x.checked_sub(y)),
        Binary::Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), x.checked_mul(y)),
        Binary::Shl => wrapping(a << b, a.checked_mul(1 << b), x.checked_mul(1 << b)),
        Binary::UDiv => whole(a / b, !a.is_multiple_of(b)),
        Binary::SDiv => whole((x / y) as u128, x % y != 0),
        Binary::URem => Some(a % b),
        Binary::SRem => Some((x % y) as u128),
        Binary::LShr => whole(a >> b, a >> b << b != a),
        Binary::AShr => whole((x >> b) as u128, a >> b << b != a),
        Binary::And => Some(a & b),
        Binary::Or => (a & b == 0 || !flags.contains(Flags::DISJOINT)).then_some(a | b),
        Binary::Xor => Some(a ^ b),
        Binary::UMin => Some(a.min(b)),
        Binary::UMax => Some(a.max(b)),
        Binary::SMin => Some(x.min(y) as u128),
        Binary::SMax => Some(x.max(y) as u128),
        _ => unreachable!("{op:?} is not an operation on integers"),
    }
}

fn to_float(bits: u128, width: u32) -> f64 {
    if width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

fn from_float(value: f64, width: u32) -> Scalar {
    match width {
        // The bits of a NaN that an operation yields are not specified.
        _ if value.is_nan() => Scalar::undef(width),
        32 => Scalar::of((value as f32).to_bits()),
        _ => Scalar::of(value.to_bits()),
    }
}

fn float(op: Binary, width: u32, a: u128, b: u128) -> Option<Scalar> {
    let (x, y) = (to_float(a, width), to_float(b, width));
    let result = match op {
        Binary::FAdd => x + y,
        Binary::FSub => x - y,
        Binary::FMul => x * y,
        Binary::FDiv => x / y,
        Binary::FRem => x % y,
        _ => return None,
    };
    Some(from_float(result, width))
}

pub fn compare(op: Compare, flags: Flags, width: u32, a: Scalar, b: Scalar) -> Scalar {
    let (x, y, undef) = (signed(a.bits, width), signed(b.bits, width), a.undef | b.undef != 0);
    if a.poison || b.poison || flags.contains(Flags::SAME_SIGN) && (undef || (x < 0) != (y < 0)) {
        return Scalar::POISON;
    }
    if undef {
        return Scalar::undef(1);
    }
    Scalar::of(match op {
        Compare::Eq => x == y,
        Compare::Ne => x != y,
        Compare::Ult => a.bits < b.bits,
        Compare::Ule => a.bits <= b.bits,
        Compare::Ugt => a.bits > b.bits,
        Compare::Uge => a.bits >= b.bits,
        Compare::Slt => x < y,
        Compare::Sle => x <= y,
        Compare::Sgt => x > y,
        Compare::Sge => x >= y,
        Compare::Float(outcomes) => {
            let outcome = match to_float(a.bits, width).partial_cmp(&to_float(b.bits, width)) {
                Some(Ordering::Equal) => 1,
                Some(Ordering::Greater) => 2,
                Some(Ordering::Less) => 4,
                None => 8,
            };
            outcomes & outcome != 0
        }
    })
}

/// Any cast but a bitcast, from a scalar of `from` bits to one of `to` bits.
pub fn cast(op: Cast, flags: Flags, from: u32, to: u32, a: Scalar) -> Scalar {
    let negative = signed(a.bits, from) < 0;
    let broken = flags.intersects(PROMISES) && a.undef != 0
        || flags.contains(Flags::NON_NEGATIVE) && negative
        || flags.contains(Flags::NUW) && a.bits & mask(to) != a.bits
        || flags.contains(Flags::NSW) && signed(a.bits, to) != signed(a.bits, from);
    if a.poison || broken {
        return Scalar::POISON;
    }
    let resized = |resize: &dyn Fn(u128) -> u128| Scalar {
        bits: resize(a.bits) & mask(to),
        undef: resize(a.undef) & mask(to),
        ..a
    };
    match op {
        Cast::SExt => resized(&|bits| signed(bits, from) as u128),
        Cast::Trunc | Cast::ZExt | Cast::PtrToInt | Cast::IntToPtr => resized(&|bits| bits),
        Cast::PtrToAddr => Scalar { provenance: None, ..resized(&|bits| bits) },
        _ if a.undef != 0 => Scalar::undef(to),
        Cast::FpTrunc | Cast::FpExt => from_float(to_float(a.bits, from), to),
        Cast::UiToFp => from_float(a.bits as f64, to),
        Cast::SiToFp => from_float(signed(a.bits, from) as f64, to),
        _ => unimplemented!("no generated program has the cast {op:?}"),
    }
}
