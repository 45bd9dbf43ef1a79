//! Turns bytes whose value is known into a value of the type that a load wants.
//!
//! A pointer is never made from an integer, which would lose its provenance. Types with padding bits,
//! such as `i1` and `i20`, convert to nothing. Poison is per lane and per field, so those are
//! extracted before anything becomes one integer.

use jettison_graph::{
    Binary, Builder, Cast, Constant, Context, Float, Node, Op, PooledData, Shape, Type, truncate,
};
use smallvec::SmallVec;

/// The widest integer that a value is taken through.
const WIDEST: u32 = 512;

#[derive(Clone, Copy)]
enum Move {
    Field(u32, Type),
    Lane(u32, Type),
    Freeze,
    Cast(Cast, Type),
    ShiftRight(u32),
}

/// How to get from a value to some of its bytes.
#[derive(Default)]
pub struct Coercion(SmallVec<[Move; 4]>);

/// The width of a type whose every stored bit is a bit of its value, and which holds no pointer.
pub fn plain_bits(context: &Context, ty: Type) -> Option<u32> {
    let bits = match (ty, context.shape(ty)) {
        (Type::Float(Float::DoubleDouble), _) => None,
        (Type::Int(_) | Type::Float(_), _) => context.scalar_bits(ty),
        (_, Some(&Shape::Vector { lane, lanes })) => plain_bits(context, lane)?.checked_mul(lanes),
        _ => None,
    };
    bits.filter(|&bits| bits % 8 == 0 && bits <= WIDEST)
}

/// The part of a compound that holds the byte at `offset`, or else the one before it: its number,
/// offset and type.
fn part_at(context: &Context, ty: Type, offset: u64) -> Option<(u64, u64, Type)> {
    let (stride, count, part) = match *context.shape(ty)? {
        Shape::Struct(ref fields) => {
            let index = fields.partition_point(|field| field.0 <= offset).checked_sub(1)?;
            return Some((index as u64, fields[index].0, fields[index].1));
        }
        Shape::Array { element, stride, length } => (stride, length, element),
        Shape::Vector { lane, lanes } => (
            u64::from(context.scalar_bits(lane).filter(|bits| bits % 8 == 0)? / 8),
            lanes.into(),
            lane,
        ),
        Shape::Opaque => return None,
    };
    offset
        .checked_div(stride)
        .filter(|&index| index < count)
        .map(|index| (index, index * stride, part))
}

/// The part of a compound that holds all of `size` bytes at `offset`.
fn part_around(context: &Context, ty: Type, offset: u64, size: u64) -> Option<(u64, u64, Type)> {
    part_at(context, ty, offset)
        .filter(|&(_, start, part)| context.size_of(part) >= Some(offset - start + size))
}

impl Coercion {
    /// Plans how to read a `to` that starts `skip` bytes into a `from`. `exact` says that the value is
    /// poison only where memory is: true of what was stored, but a wide load spreads it.
    pub fn plan(
        context: &Context,
        mut from: Type,
        mut skip: u64,
        to: Type,
        exact: bool,
    ) -> Option<Self> {
        let mut moves = SmallVec::new();
        while (from, skip) != (to, 0) {
            let Some((index, start, part)) = part_around(context, from, skip, context.size_of(to)?)
            else {
                break;
            };
            let index = u32::try_from(index).ok()?;
            let is_lane = matches!(context.shape(from), Some(Shape::Vector { .. }));
            moves.push(if is_lane { Move::Lane(index, part) } else { Move::Field(index, part) });
            (from, skip) = (part, skip - start);
        }
        if (from, skip) == (to, 0) {
            return Some(Self(moves));
        }
        if let Type::Ptr(space) = from {
            let space = Some(context.layout.space(space)).filter(|space| space.integral)?;
            from = Type::Int(space.pointer_bits);
            moves.push(Move::Cast(Cast::PtrToInt, from));
        }
        let (wide, narrow) = (plain_bits(context, from)?, plain_bits(context, to)?);
        let is_vector = |ty| context.shape(ty).is_some();
        if !exact && (narrow < wide || is_vector(to)) {
            return None;
        }
        if narrow < wide {
            moves.extend(is_vector(from).then_some(Move::Freeze));
            let shift = if context.layout.big_endian {
                wide - narrow - 8 * skip as u32
            } else {
                8 * skip as u32
            };
            moves.push(Move::Cast(Cast::Bitcast, Type::Int(wide)));
            moves.extend((shift > 0).then_some(Move::ShiftRight(shift)));
            moves.push(Move::Cast(Cast::Trunc, Type::Int(narrow)));
        }
        moves.push(Move::Cast(Cast::Bitcast, to));
        Some(Self(moves))
    }

    pub fn apply(&self, build: &mut Builder<'_>, value: Node) -> Node {
        self.0.iter().fold(value, |value, &step| match step {
            Move::Field(index, ty) => build.add(Op::ExtractField(index), ty, &[value]),
            Move::Lane(index, ty) => {
                let lane = build.int(Type::I32, index.into());
                build.add(Op::ExtractLane, ty, &[value, lane])
            }
            Move::Freeze => build.freeze(value),
            Move::Cast(cast, ty) => build.cast(cast, value, ty),
            Move::ShiftRight(bits) => {
                let bits = build.int(build.graph.ty(value), bits.into());
                build.binary(Binary::LShr, value, bits)
            }
        })
    }
}

/// Whether a value of this type can be put together from integers, or from one repeated byte.
pub fn can_assemble(context: &Context, ty: Type) -> bool {
    context.shape(ty).is_none() && plain_bits(context, ty).is_some_and(|bits| bits <= 64)
}

/// Joins integers, given in the order of their addresses, into one value.
pub fn assemble(context: &Context, build: &mut Builder<'_>, parts: &[Node], ty: Type) -> Node {
    let bits = plain_bits(context, ty).expect("the type can be assembled");
    let (whole, mut start) = (Type::Int(bits), 0);
    let mut sum = build.int(whole, 0);
    for &part in parts {
        let width = build.graph.ty(part).int_bits().expect("parts are integers");
        let shift = build.int(
            whole,
            if context.layout.big_endian { bits - start - width } else { start }.into(),
        );
        let widened = build.cast(Cast::ZExt, part, whole);
        let placed = build.binary(Binary::Shl, widened, shift);
        sum = build.binary(Binary::Or, placed, sum);
        start += width;
    }
    build.cast(Cast::Bitcast, sum, ty)
}

/// A value with the bytes from `skip` on replaced by `part`. Both are frozen, since poison in either
/// would otherwise spread to the bytes of the other.
pub fn insert(
    context: &Context,
    build: &mut Builder<'_>,
    old: Node,
    part: Node,
    skip: u64,
) -> Node {
    let ty = build.graph.ty(old);
    let bits = |ty| plain_bits(context, ty).expect("the type can be assembled");
    let (wide, narrow) = (bits(ty), bits(build.graph.ty(part)));
    let shift =
        if context.layout.big_endian { wide - narrow - 8 * skip as u32 } else { 8 * skip as u32 };
    let [old, part] = [(old, wide), (part, narrow)].map(|(value, bits)| {
        let frozen = build.freeze(value);
        let integer = build.cast(Cast::Bitcast, frozen, Type::Int(bits));
        build.cast(Cast::ZExt, integer, Type::Int(wide))
    });
    let [mask, shift] = [!(truncate(u64::MAX, narrow) << shift) as i64, shift.into()]
        .map(|it| build.int(Type::Int(wide), it));
    let (kept, placed) =
        (build.binary(Binary::And, old, mask), build.binary(Binary::Shl, part, shift));
    let merged = build.binary(Binary::Or, kept, placed);
    build.cast(Cast::Bitcast, merged, ty)
}

/// A value with `byte` in each of its bytes.
pub fn splat(context: &Context, build: &mut Builder<'_>, byte: Node, ty: Type) -> Node {
    let whole = Type::Int(plain_bits(context, ty).expect("the type can be assembled"));
    // Multiplying would spread one undefined bit over the others.
    let byte = build.freeze(byte);
    let (widened, ones) =
        (build.cast(Cast::ZExt, byte, whole), build.int(whole, 0x0101_0101_0101_0101));
    let filled = build.binary(Binary::Mul, widened, ones);
    build.cast(Cast::Bitcast, filled, ty)
}

/// Whether zero bytes read as the zero of this type.
pub fn has_zero(context: &Context, ty: Type) -> bool {
    match (ty, context.shape(ty)) {
        (Type::Ptr(space), _) => context.layout.space(space).integral,
        (_, Some(Shape::Vector { lane: part, .. } | Shape::Array { element: part, .. })) => {
            has_zero(context, *part)
        }
        (_, Some(Shape::Struct(fields))) => fields.iter().all(|field| has_zero(context, field.1)),
        _ => matches!(ty, Type::Int(_) | Type::Float(_)),
    }
}

/// The `to` that starts `skip` bytes into a constant.
pub fn read_constant(
    context: &Context,
    mut value: Constant,
    mut ty: Type,
    mut skip: u64,
    to: Type,
) -> Option<Constant> {
    let size = context.size_of(to).filter(|&size| {
        skip.checked_add(size).is_some_and(|end| Some(end) <= context.size_of(ty))
    })?;
    loop {
        match value {
            _ if (ty, skip) == (to, 0) => return Some(value),
            Constant::Undef => return Some(value),
            Constant::Bits(0) => return has_zero(context, to).then_some(value),
            Constant::Pooled(pooled) => {
                match (&context.constants[pooled], part_around(context, ty, skip, size)) {
                    (PooledData::Parts(parts), Some((index, start, part))) => {
                        (value, ty, skip) = (*parts.get(index as usize)?, part, skip - start);
                    }
                    _ => break,
                }
            }
            _ => break,
        }
    }
    let mut bytes = (skip..skip + size).map(|offset| constant_byte(context, value, ty, offset));
    if !can_assemble(context, to) {
        return (size <= 64 && has_zero(context, to) && bytes.all(|byte| byte == Some(0)))
            .then_some(Constant::Bits(0));
    }
    let append = |bits: u64, byte: Option<u8>| Some(bits << 8 | u64::from(byte?));
    let bits = if context.layout.big_endian {
        bytes.try_fold(0, append)
    } else {
        bytes.rev().try_fold(0, append)
    };
    Some(Constant::Bits(truncate(bits?, 8 * size as u32)))
}

/// One byte of a constant. Padding and undefined bytes may be anything, and so read as zero.
fn constant_byte(
    context: &Context,
    mut value: Constant,
    mut ty: Type,
    mut offset: u64,
) -> Option<u8> {
    loop {
        match value {
            Constant::Bits(0) | Constant::Undef | Constant::Poison => return Some(0),
            Constant::Bits(bits) => {
                let last = u64::from(plain_bits(context, ty)? / 8) - 1;
                let index = if context.layout.big_endian { last - offset } else { offset };
                return Some(bits.checked_shr(8 * index as u32).unwrap_or(0) as u8);
            }
            Constant::Pooled(pooled) => match &context.constants[pooled] {
                PooledData::Bytes(bytes) => return bytes.get(offset as usize).copied(),
                PooledData::Parts(parts) => {
                    let (index, start, part) = part_at(context, ty, offset)?;
                    if offset - start >= context.size_of(part)? {
                        return Some(0);
                    }
                    (value, ty, offset) = (*parts.get(index as usize)?, part, offset - start);
                }
                PooledData::Opaque(_) => return None,
            },
            Constant::Address { .. } => return None,
        }
    }
}
