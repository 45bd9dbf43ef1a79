//! Struct-path type-based alias analysis, as the LangRef defines it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use jettison_graph::{Context, Tbaa, TbaaData, TbaaType};

pub(crate) struct TypeRules {
    /// Recent answers by hash: both tags, and the answer in the lowest bit. Threads share it.
    answers: Box<[AtomicU64]>,
}

impl TypeRules {
    pub fn new(context: &Context) -> Self {
        let slots = (context.tbaa.len() * 16).next_power_of_two().clamp(2, 1 << 14);
        Self { answers: (0..slots).map(|_| AtomicU64::new(0)).collect() }
    }

    /// Whether accesses with these tags never overlap, provided that both run.
    #[inline]
    pub fn apart(&self, context: &Context, a: Tbaa, b: Tbaa) -> bool {
        if a == b {
            return false;
        }
        let key = u64::from(a.min(b).as_u32()) << 33 | u64::from(a.max(b).as_u32()) << 1;
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let slot = &self.answers[hash as usize & (self.answers.len() - 1)];
        let known = slot.load(Relaxed);
        if known & !1 == key {
            return known & 1 == 1;
        }
        let answer = work_out(context, context.tbaa[a], context.tbaa[b]);
        slot.store(key | u64::from(answer), Relaxed);
        answer
    }
}

fn work_out(context: &Context, a: TbaaData, b: TbaaData) -> bool {
    let ancestors = |ty| path(context, ty, 0).map(|step| step.0);
    let Some(common) = ancestors(a.access).find(|&ty| ancestors(b.access).any(|other| other == ty))
    else {
        // Different roots are unrelated type systems.
        return false;
    };
    !overlap_inside(context, a, b, common)
        .or_else(|| overlap_inside(context, b, a, common))
        .unwrap_or(false)
}

/// If the object that `inner` accesses may be part of the one that `outer` does, whether they meet.
fn overlap_inside(
    context: &Context,
    outer: TbaaData,
    inner: TbaaData,
    common: TbaaType,
) -> Option<bool> {
    if outer.base == outer.access && outer.access == common {
        return Some(true);
    }
    let (ty, offset) = path(context, outer.base, outer.offset).find(|step| step.0 == inner.base)?;
    Some(offset == inner.offset || ty == outer.access || inner.base == inner.access)
}

/// The types that hold the byte at `offset`, from `ty` down to a scalar and then up to the root.
fn path(context: &Context, ty: TbaaType, offset: u64) -> impl Iterator<Item = (TbaaType, u64)> {
    std::iter::successors(Some((ty, offset)), |&(ty, offset)| {
        let fields = &context.tbaa_types[ty].fields;
        let &(start, field) = fields[..fields.partition_point(|field| field.0 <= offset)].last()?;
        Some((field, offset - start))
    })
}
