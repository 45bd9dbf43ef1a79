//! Hoists a whole branch or inner loop that only computes, from invariant values.

use jettison_graph::{Effects, Landing, Node, Op, Place, Span, Step};

use crate::motion::{Motion, may_leave, only_computes};
use crate::paths::Point;
use crate::{Cx, Rewrite, Stays};

/// Moves a node with regions out of the innermost loop around it. The next run may take it further.
pub fn hoist(cx: &mut Cx<'_>, motion: &mut Motion, node: Node) -> Result<(), Stays> {
    let theta = cx.alias.outline.theta(cx.graph.region(node)).ok_or(Stays::Varies)?;
    let ports: Vec<_> = cx.graph.ports(cx.graph.end(node)).collect();
    if ports.is_empty() || !ports.iter().all(|&port| cx.may_keep(cx.graph.ty(port))) {
        return Err(Stays::Unprofitable);
    }
    let effectful = effectful_nodes(cx, node, theta)?;
    may_leave(cx, theta)?;
    let outline = &cx.alias.outline;
    let (point, target) =
        (Point::before(cx.graph, outline, node), Point::before(cx.graph, outline, theta));
    let span = Span { start: target.time, end: outline.loop_span(cx.graph, theta).end };
    let after = Point::at_label(cx.graph, outline, cx.graph.end(node));
    // Even its predicates may be poison where it would not have run, and it must end.
    if let guard @ Some(_) =
        cx.certainty().guard(cx, target, Point { region: point.region, ..after })
    {
        return Err(Stays::MayTrap { guard });
    }
    for &inner in &effectful {
        if cx.alias.effects(cx.graph, inner).contains(Effects::READS) {
            motion.reads_the_same(cx, inner, (span, cx.graph.region(inner)), |location| {
                location.across(target.time)
            })?;
        }
    }
    cx.fire(Rewrite::HoistRegion, node)?;
    effectful.iter().for_each(|&inner| cx.forget_scopes_since(inner, target.time));
    cx.graph.move_to(node, Place::Before(theta));
    ports.iter().for_each(|&port| cx.alias.outline.set_time(port, target.time));
    Ok(())
}

/// The nodes inside that read or trap, if nothing inside does more or uses a value of `theta`.
fn effectful_nodes(cx: &Cx<'_>, node: Node, theta: Node) -> Result<Vec<Node>, Stays> {
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    let own = outline.node_span(graph, node);
    let is_fixed = |value| {
        let time = outline.time(value);
        time <= outline.time(theta)
            || own.contains(time) && graph.region(value) != graph.region(node)
    };
    let mut effectful = Vec::new();
    for step in std::iter::once(Step::Node(node)).chain(graph.walk_inside(node)) {
        match step {
            Step::Node(inner) if !graph.inputs(inner).all(is_fixed) => return Err(Stays::Varies),
            Step::Node(inner) => match graph.op(inner) {
                Op::Branch | Op::Switch(_) | Op::Scope | Op::Theta(_) | Op::Port(_) => {}
                _ => effectful.extend(
                    (!only_computes(cx, inner).ok_or(Stays::Pinned)?.is_empty()).then_some(inner),
                ),
            },
            Step::Leave(region)
                if graph.is_unique(region) || graph.landing(region) != Landing::Open =>
            {
                return Err(Stays::Pinned);
            }
            _ => {}
        }
    }
    let passes_fixed = graph.ports(graph.end(node)).all(|port| graph.inputs(port).all(is_fixed));
    if passes_fixed { Ok(effectful) } else { Err(Stays::Varies) }
}
