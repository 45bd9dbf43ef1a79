//! Decides whether a cell can be promoted in a loop, and whether that pays.

use jettison_alias::{Location, ObjectKind};
use jettison_graph::{
    Access, AliasTags, Landing, Node, Op, Policy, Region, Span, Step, Touch, Traits, Type,
};
use smallvec::SmallVec;

use super::{Cell, Promoter};
use crate::certainty::may_stop;
use crate::coerce::{Coercion, can_assemble};
use crate::cost::is_crowded;
use crate::motion::{between, is_at_hand, may_leave};
use crate::paths::{Back, Point, look_back};
use crate::{Cx, Stays};

/// The accesses that a cell must have, for each time that its loop is entered.
const WORTH: f32 = 2.5;
/// The most stores that are repeated after one write-back.
const MOST_REPEATS: usize = 2;
/// How many joins are looked through for the order of stores.
const MOST_LABELS: usize = 32;

/// What matters about a loop to all of its cells.
pub struct Survey {
    exits: Vec<Region>,
    /// Some exit can take no code.
    is_closed: bool,
    /// A node that may end the function, or never come back, without taking an exit.
    stop: Option<Node>,
}

pub struct Plan {
    pub ty: Type,
    /// The store that new nodes are modelled on.
    pub model: Node,
    /// A pointer to the cell that is there before the loop, unless one has to be built.
    pub pointer: Option<Node>,
    /// How to load the cell before the loop, if the loop reads it.
    pub first_load: Option<Access>,
    pub write_back: Access,
    /// A store of another type may overwrite the cell, so its first value need not still be there.
    pub may_be_retyped: bool,
    /// Each exit, with the stores that must be repeated after its write-back.
    pub exits: Vec<(Region, SmallVec<[Node; MOST_REPEATS]>)>,
}

impl Survey {
    fn new(cx: &Cx<'_>, theta: Node) -> Self {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let span = outline.node_span(graph, theta);
        let mut survey = Self { exits: Vec::new(), is_closed: false, stop: None };
        for &step in &outline.steps()[span.start as usize..span.end as usize - 1] {
            match step {
                Step::Leave(region)
                    if graph.exit(region).is_some_and(|it| {
                        outline.label_time(graph, it) >= span.end
                            || outline.label_time(graph, it) < span.start
                    }) =>
                {
                    survey.exits.push(region);
                    survey.is_closed |= graph.landing(region) == Landing::Closed;
                }
                Step::Node(node) if survey.stop.is_none() && may_stop(cx, node) => {
                    // An arm for unwinding is not enough: an exception can pass a landing pad by.
                    let returns = Traits::WILL_RETURN | Traits::NO_UNWIND;
                    survey.stop = (!cx.alias.traits(graph, node).contains(returns)).then_some(node);
                }
                _ => {}
            }
        }
        survey
    }
}

impl Promoter {
    pub(super) fn plan(
        &mut self,
        cx: &mut Cx<'_>,
        theta: Node,
        cell: &Cell,
        survey: &mut Option<Survey>,
    ) -> Result<Plan, Stays> {
        may_leave(cx, theta)?;
        let span = cx.alias.outline.node_span(cx.graph, theta);
        if let Some(by) = self.other(cx, Touch::WRITE, cell, &cell.location, span) {
            return Err(Stays::Clobbered { by });
        }
        if let Some(by) = self.other(cx, Touch::READ, cell, &cell.location, span) {
            return Err(Stays::Observed { by });
        }
        let survey = survey.get_or_insert_with(|| Survey::new(cx, theta));
        let dies_unseen = |cx: &Cx<'_>| {
            cx.alias.lies_in(&cell.location, |it| {
                matches!(it.kind, ObjectKind::Stack(_) | ObjectKind::Heap(_))
                    && !it.escapes()
                    && !it.returned
            })
        };
        if let Some(at) = survey.stop.filter(|_| !dies_unseen(cx)) {
            return Err(Stays::MayLeave { at });
        }
        if survey.is_closed {
            return Err(Stays::NoLanding);
        }
        let (model, ty) =
            cell.whole_store(cx).filter(|it| cx.may_keep(it.1)).ok_or(Stays::Unconvertible)?;
        fits(cx, cell, ty)?;
        self.pays(cx, theta, cell, survey)?;
        let pointer = pointer(cx, theta, cell, model)?;
        let stores = cell.members.iter().filter(|member| member.is_store && cell.is_whole(member));
        let align = stores
            .filter_map(|store| cx.graph.op(store.node).access())
            .map(|access| access.align)
            .min();
        let write_back = Access {
            tags: lasting_tags(cx, cell, span),
            align: align.unwrap_or_default(),
            ..Access::default()
        };
        let first_load = self.first_load(cx, theta, cell, write_back.tags)?;
        let typed_only = self.other(cx, Touch::WRITE, cell, &cell.location.untyped(), span);
        let mut exits = Vec::with_capacity(survey.exits.len());
        for &exit in &survey.exits {
            let later = typed_only.filter(|_| !self.is_last_on_all_paths(cx, theta, cell, exit));
            exits.push((
                exit,
                later.map_or(Ok(SmallVec::new()), |by| self.repeats(cx, cell, exit, by))?,
            ));
        }
        Ok(Plan {
            ty,
            model,
            pointer,
            first_load,
            write_back,
            may_be_retyped: typed_only.is_some(),
            exits,
        })
    }

    /// The last read or write in a span, other than the cell's own, that may touch `location`.
    fn other(
        &mut self,
        cx: &mut Cx<'_>,
        kind: Touch,
        cell: &Cell,
        location: &Location,
        mut span: Span,
    ) -> Option<Node> {
        loop {
            let entry = self.motion.index(cx, kind).any(&mut cx.alias, cx.graph, location, span)?;
            if !cell.contains(cx, entry.node) {
                return Some(entry.node);
            }
            span.end = entry.time - 1;
        }
    }

    fn pays(
        &mut self,
        cx: &Cx<'_>,
        theta: Node,
        cell: &Cell,
        survey: &Survey,
    ) -> Result<(), Stays> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let frequencies = cx.frequencies();
        let start = outline.loop_span(graph, theta).start;
        let repeated = cell.members.iter().filter(|member| member.time > start);
        let saved: f32 = repeated
            .map(|it| {
                frequencies.per_entry(graph, outline, Point::before(graph, outline, it.node), theta)
            })
            .sum();
        let most_exits = if graph.policy.contains(Policy::SMALL) {
            cell.members.len()
        } else {
            16 + 4 * cell.members.len()
        };
        // A variable that gets no register is spilled to the stack, where this cell is already.
        let is_spill_slot = is_crowded(graph, theta)
            && cx.alias.lies_in(&cell.location, |it| matches!(it.kind, ObjectKind::Stack(_)));
        let pays = (saved >= WORTH && !is_spill_slot || cx.options.eager)
            && survey.exits.len() <= most_exits.min(self.allowance);
        if pays { Ok(()) } else { Err(Stays::Unprofitable) }
    }

    /// How the cell can be read before the loop. `None` if nothing needs that.
    fn first_load(
        &mut self,
        cx: &mut Cx<'_>,
        theta: Node,
        cell: &Cell,
        tags: AliasTags,
    ) -> Result<Option<Access>, Stays> {
        let whole = || cell.members.iter().filter(|member| cell.is_whole(member));
        let Some(load) = whole().find(|member| !member.is_store) else { return Ok(None) };
        let certainty = cx.certainty();
        let least = whole()
            .filter_map(|member| cx.graph.op(member.node).access())
            .map(|access| access.align)
            .min();
        let (sure, access) = (
            |nodes: &mut dyn Iterator<Item = Node>| certainty.reaches_one_of(cx, theta, nodes),
            Access::default(),
        );
        // A store may change the cell's type, so only the loads before all stores vouch for the tags.
        let early = cell.members.iter().take_while(|member| !member.is_store);
        if sure(&mut early.filter(|member| cell.is_whole(member)).map(|member| member.node)) {
            return Ok(Some(Access { tags, align: least.unwrap_or_default(), ..access }));
        }
        let sanitized = cx.graph.policy.contains(Policy::SANITIZED);
        if sure(&mut whole().filter(|it| !(sanitized && it.is_store)).map(|member| member.node)) {
            return Ok(Some(Access { align: least.unwrap_or_default(), ..access }));
        }
        let outline = &cx.alias.outline;
        let before = Point::before(cx.graph, outline, theta);
        let guard = certainty.guard(cx, before, Point::before(cx.graph, outline, load.node));
        let align = self
            .motion
            .speculation
            .readable(cx, &load.location, before)
            .ok_or(Stays::MayTrap { guard })?;
        Ok(Some(Access { align, ..access }))
    }

    /// Whether on all paths to an exit, each write that only its type tells from the cell is followed by
    /// an access to the cell.
    fn is_last_on_all_paths(
        &mut self,
        cx: &mut Cx<'_>,
        theta: Node,
        cell: &Cell,
        exit: Region,
    ) -> bool {
        let (start, untyped) = (cx.alias.outline.time(theta), cell.location.untyped());
        let (mut points, mut seen) =
            (vec![Point::end(&cx.alias.outline, exit)], SmallVec::<[_; 8]>::new());
        while let Some(point) = points.pop() {
            let earlier =
                &cell.members[..cell.members.partition_point(|member| member.time < point.time)];
            let own = earlier
                .iter()
                .rev()
                .find(|member| cell.is_whole(member))
                .map_or(start, |member| member.time);
            let other = self.other(
                cx,
                Touch::WRITE,
                cell,
                &untyped,
                Span { start: own + 1, end: point.time - 1 },
            );
            let (graph, outline) = (&*cx.graph, &cx.alias.outline);
            match look_back(
                graph,
                outline,
                point,
                other.map_or(own, |other| outline.time(other)),
                |_| true,
            ) {
                Back::Event if other.is_some() => return false,
                Back::Label(_) if seen.len() > MOST_LABELS => return false,
                Back::Label(label) if !seen.contains(&label) => {
                    seen.push(label);
                    points.extend(graph.exits(label).iter().map(|&exit| Point::end(outline, exit)));
                }
                Back::Skip(earlier) => points.push(earlier),
                Back::Event | Back::Label(_) => {}
            }
        }
        true
    }

    /// Only its type tells the cell from `by`, and a store may change a type. So each such store that
    /// follows the cell's last access must also follow its write-back.
    fn repeats(
        &mut self,
        cx: &mut Cx<'_>,
        cell: &Cell,
        exit: Region,
        by: Node,
    ) -> Result<SmallVec<[Node; MOST_REPEATS]>, Stays> {
        let point = Point::end(&cx.alias.outline, exit);
        let precedes = |cx: &Cx<'_>, node| point.sees(cx.graph, &cx.alias.outline, node);
        let last = cell
            .members
            .iter()
            .rev()
            .find(|member| cell.is_whole(member) && precedes(cx, member.node));
        let since = last.ok_or(Stays::Clobbered { by })?.time;
        let mut span = between(cx, since, point);
        let (end, mut repeats) = (span.end, SmallVec::new());
        while let Some(by) = self.other(cx, Touch::WRITE, cell, &cell.location.untyped(), span) {
            let is_store = matches!(cx.graph.op(by), Op::Store(_)) && cx.graph.is_plain(by);
            if !is_store || !precedes(cx, by) || repeats.len() == MOST_REPEATS || end >= point.time
            {
                return Err(Stays::Clobbered { by });
            }
            // Storing it again must undo nothing that came after it.
            let (time, stored) =
                (cx.alias.outline.time(by), cx.alias.location(cx.graph, by).untagged());
            let mut later = Span { start: time + 1, end };
            while let Some(write) = self.motion.any(cx, Touch::WRITE, &stored, later) {
                if !repeats.contains(&write) {
                    return Err(Stays::Clobbered { by });
                }
                later.end = cx.alias.outline.time(write) - 1;
            }
            repeats.insert(0, by);
            span.end = time - 1;
        }
        Ok(repeats)
    }
}

/// Checks that each member can be read from, or put into, a variable of type `ty`. A narrow one must
/// follow a store of the whole: then all bytes were stored, and none is poison for another's sake.
fn fits(cx: &Cx<'_>, cell: &Cell, ty: Type) -> Result<(), Stays> {
    let mut last_whole_store = None;
    let all_fit = cell.members.iter().all(|member| {
        let own = cx.graph.accessed_type(member.node);
        if member.is_store && cell.is_whole(member) {
            last_whole_store = Some(member.node);
        }
        let point = Point::before(cx.graph, &cx.alias.outline, member.node);
        let follows_whole =
            || last_whole_store.is_some_and(|store| point.sees(cx.graph, &cx.alias.outline, store));
        own == ty
            || can_assemble(cx.context, own)
                && can_assemble(cx.context, ty)
                && Coercion::plan(cx.context, ty, cell.skip(member), own, true).is_some()
                && (cell.is_whole(member) || follows_whole())
    });
    if all_fit { Ok(()) } else { Err(Stays::Unconvertible) }
}

/// The pointer that all whole accesses use, if there is one and it is there before the loop. Of
/// several, one might be poison where it is not used.
fn pointer(cx: &Cx<'_>, theta: Node, cell: &Cell, model: Node) -> Result<Option<Node>, Stays> {
    let pointer = cx.graph.input(model, 0);
    let before = Point::before(cx.graph, &cx.alias.outline, theta);
    let shared = cell
        .members
        .iter()
        .all(|member| !cell.is_whole(member) || cx.graph.input(member.node, 0) == pointer);
    if shared && before.sees(cx.graph, &cx.alias.outline, pointer) {
        return Ok(Some(pointer));
    }
    if is_at_hand(cx, cell.location.address, before) { Ok(None) } else { Err(Stays::Varies) }
}

/// The cell's tags, without scopes that the loop declares.
fn lasting_tags(cx: &Cx<'_>, cell: &Cell, span: Span) -> AliasTags {
    let tags = cell.location.class.tags;
    let declared_inside = cell
        .members
        .iter()
        .any(|member| cx.alias.has_scope_since(cx.graph, member.node, span.start));
    if declared_inside { AliasTags { scopes: None.into(), ..tags } } else { tags }
}
