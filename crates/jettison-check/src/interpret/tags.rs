//! The promises of alias tags: types and scopes.

use std::ops::Range;

use jettison_graph::{AliasScope, Context, Node, ScopeSets, ScopeSetsData, Tbaa, TbaaType, Touch};

use super::{Frame, Machine, Promise};

/// The accesses with scopes that one call of a function has made.
#[derive(Default)]
pub struct ScopeLog {
    accesses: Vec<(ScopeSets, Range<usize>, Touch)>,
    /// Each scope that was declared, with how many accesses came before it was last renewed.
    declarations: Vec<(AliasScope, usize)>,
}

impl ScopeLog {
    pub fn declare(&mut self, scopes: &[AliasScope]) {
        for &scope in scopes {
            match self.declarations.iter_mut().find(|it| it.0 == scope) {
                Some(again) => again.1 = self.accesses.len(),
                None => self.declarations.push((scope, 0)),
            }
        }
    }

    /// Whether, in some domain, `b` is apart from all scopes of `a`, and none of these has been
    /// declared since access number `since`.
    fn separates(&self, a: &ScopeSetsData, b: &ScopeSetsData, since: usize) -> bool {
        let holds = |scope: &AliasScope| {
            b.apart.contains(scope)
                && !self.declarations.iter().any(|it| it.0 == *scope && it.1 > since)
        };
        a.within.iter().any(|one| a.within.iter().filter(|it| it.domain == one.domain).all(holds))
    }
}

impl Machine<'_> {
    pub(super) fn check_tags(
        &mut self,
        frame: &mut Frame,
        node: Node,
        bytes: Range<usize>,
        how: Touch,
    ) {
        let (graph, context) = (frame.graph, self.layout.context);
        let tags = graph.op(node).tags();
        // A store may change the type of memory; a load must agree with the last store.
        let history = &mut self.out.memory.history[bytes.clone()];
        if how.contains(Touch::WRITE) {
            history.iter_mut().for_each(|byte| byte.kind = tags.tbaa.expand());
        } else if let Some(tag) = tags.tbaa.expand() {
            let mut kinds = history.iter().filter_map(|byte| byte.kind);
            let kept = kinds.all(|kind| kind == tag || compatible(context, kind, tag));
            self.require(kept, frame.site(node), Promise::Type);
        }

        if let Some(scopes) = tags.scopes.expand() {
            let (log, now) = (&frame.scopes, &graph.scope_sets[scopes]);
            let broken = log.accesses.iter().enumerate().any(|(time, (then, range, touch))| {
                let then = &graph.scope_sets[*then];
                range.start < bytes.end
                    && bytes.start < range.end
                    && (how | *touch).contains(Touch::WRITE)
                    && (log.separates(now, then, time) || log.separates(then, now, time))
            });
            self.require(!broken, frame.site(node), Promise::Scopes);
            frame.scopes.accesses.push((scopes, bytes, how));
        }
    }
}

/// The types that hold the accessed scalar, with its offset in each, and then the scalar's parents.
fn path(context: &Context, tag: Tbaa) -> impl Iterator<Item = (TbaaType, u64)> {
    let tag = context.tbaa[tag];
    std::iter::successors(Some((tag.base, tag.offset)), |&(ty, offset)| {
        let field = context.tbaa_types[ty].fields.iter().rfind(|field| field.0 <= offset)?;
        Some((field.1, offset - field.0))
    })
}

/// Whether accesses with these tags may be to the same memory.
fn compatible(context: &Context, a: Tbaa, b: Tbaa) -> bool {
    let leads_to = |from, to: Tbaa| {
        path(context, from).any(|step| step == (context.tbaa[to].base, context.tbaa[to].offset))
    };
    path(context, a).last() != path(context, b).last() || leads_to(a, b) || leads_to(b, a)
}
