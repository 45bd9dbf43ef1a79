//! What a nest accesses, and which of its accesses may meet as far as alias analysis can tell.

use jettison_alias::{Answer, Location, Size};
use jettison_graph::{Align, Builtin, Effects, Flags, Node, Op, Region, Step, Touch};

use crate::certainty::may_stop;
use crate::induction::Nest;
use crate::motion::Motion;
use crate::paths::Point;
use crate::{Cx, Stays};

/// How many steps before a nest are searched for values that are still in memory.
const LOOK_BACK: u32 = 96;

/// A set of a nest's accesses, by index.
pub type Set = u64;

pub fn members(set: Set) -> impl Iterator<Item = usize> + Clone {
    let rest = |&set: &Set| Some(set & (set - 1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(set).filter(|&set| set != 0), rest)
        .map(|it| it.trailing_zeros() as usize)
}

pub fn has(set: Set, site: usize) -> bool {
    set >> site & 1 == 1
}

/// A plain load or store.
pub struct Site {
    pub node: Node,
    pub is_store: bool,
    pub size: u32,
    /// How often it runs in each iteration of the outermost loop.
    pub runs: f32,
    /// Its address is invariant in its innermost loop, as the code stands.
    pub is_steady: bool,
    /// The accesses that may overlap it, where one of the two is a store.
    pub meets: Set,
    /// The stores that only their types keep apart from this store.
    pub retypes: Set,
    /// What calls and other nodes that are no plain accesses may do to its bytes.
    pub exposed: Touch,
    /// If it can be loaded before the nest without faulting, the alignment that is known there.
    pub readable: Option<Align>,
}

#[derive(Default)]
pub struct Survey {
    /// In the order of time.
    pub sites: Vec<Site>,
    pub stores: Set,
    /// Accesses before the nest whose values are still in memory.
    pub earlier: Vec<Node>,
    /// The arms that lead only to a panic, a throw or the like.
    pub cold: Vec<Region>,
    /// How many operations run in each iteration of the outermost loop.
    pub work: f32,
    /// Something in it may end the function, so that no store can be put off.
    pub may_stop: bool,
}

impl Survey {
    pub fn new(cx: &mut Cx<'_>, motion: &mut Motion, nest: &Nest) -> Result<Self, Stays> {
        let before = Point::before(cx.graph, &cx.alias.outline, nest.theta);
        let mut survey = Self::default();
        let (mut locations, mut others) = (Vec::new(), Vec::new());
        for node in nest.nodes(&cx.alias.outline).collect::<Vec<_>>() {
            let point = Point::before(cx.graph, &cx.alias.outline, node);
            let runs = cx.frequencies().per_iteration(
                cx.graph,
                &cx.alias.outline,
                point,
                Some(nest.theta),
            );
            survey.work += runs * weight(cx, node);
            let arms = cx.graph.regions(node).iter();
            survey.cold.extend(arms.filter(|&&arm| cx.frequencies().is_cold(arm)));
            survey.may_stop |= may_stop(cx, node);
            let location = cx.graph.is_plain(node).then(|| cx.alias.location(cx.graph, node));
            let Some(location @ Location { size: Size::Exactly(size @ 1..), .. }) = location else {
                others.extend(touches_memory(cx, node).then_some(node));
                continue;
            };
            if survey.sites.len() == Set::BITS as usize {
                return Err(Stays::Unprofitable);
            }
            let is_store = matches!(cx.graph.op(node), Op::Store(_));
            survey.stores |= Set::from(is_store) << survey.sites.len();
            let is_at_hand = before.sees(cx.graph, &cx.alias.outline, location.pointer);
            let readable =
                is_at_hand.then(|| motion.speculation.readable(cx, &location, before)).flatten();
            let (is_steady, exposed) = (is_steady(cx, node), Touch::empty());
            survey.sites.push(Site {
                node,
                is_store,
                size,
                runs,
                is_steady,
                meets: 0,
                retypes: 0,
                exposed,
                readable,
            });
            locations.push(location.across(before.time));
        }
        survey.compare(cx, &locations, &others, before);
        survey.earlier = earlier(cx, before);
        Ok(survey)
    }

    fn compare(&mut self, cx: &mut Cx<'_>, locations: &[Location], others: &[Node], before: Point) {
        let is_invariant =
            |cx: &Cx<'_>, it: &Location| cx.alias.base(it.address.base).born <= before.time;
        for (index, location) in locations.iter().enumerate() {
            // Two addresses that both change may meet in different iterations.
            let roams = !is_invariant(cx, location);
            let anywhere =
                if roams { Location { size: Size::Anywhere, ..*location } } else { *location };
            for &other in others {
                self.sites[index].exposed |=
                    cx.alias.touch(cx.graph, other, &anywhere, Touch::all());
            }
            for store in members(self.stores).filter(|&store| store != index) {
                let written = &locations[store];
                let own = if is_invariant(cx, written) { *location } else { anywhere };
                let overlaps =
                    |own: Location| cx.alias.alias(cx.graph, &own, written) != Answer::No;
                if overlaps(own) && !location.class.read_only {
                    self.sites[index].meets |= 1 << store;
                    self.sites[store].meets |= 1 << index;
                } else if self.sites[index].is_store && overlaps(own.untyped()) {
                    self.sites[index].retypes |= 1 << store;
                }
            }
        }
    }

    pub fn index_of(&self, node: Node) -> Option<usize> {
        self.sites.iter().position(|site| site.node == node)
    }

    pub fn nodes<T: FromIterator<Node>>(&self, set: Set) -> T {
        members(set).map(|site| self.sites[site].node).collect()
    }

    /// How often these accesses run in each iteration of the outermost loop.
    pub fn runs(&self, set: Set) -> f32 {
        members(set).map(|site| self.sites[site].runs).sum()
    }

    pub fn matching(&self, mut test: impl FnMut(usize, &Site) -> bool) -> Set {
        self.sites
            .iter()
            .enumerate()
            .map(|(index, site)| Set::from(test(index, site)) << index)
            .sum()
    }

    /// The union of a set that each of these accesses has.
    pub fn union(&self, set: Set, of: impl Fn(&Site) -> Set) -> Set {
        members(set).fold(0, |all, site| all | of(&self.sites[site]))
    }
}

/// Whether the address of an access is invariant in its innermost loop.
pub fn is_steady(cx: &mut Cx<'_>, access: Node) -> bool {
    let address = cx.alias.address(cx.graph, cx.graph.input(access, 0));
    let theta = cx.alias.outline.theta(cx.graph.region(access));
    theta.is_some_and(|theta| cx.alias.base(address.base).born <= cx.alias.outline.time(theta))
}

/// About how many machine instructions a node takes.
fn weight(cx: &Cx<'_>, node: Node) -> f32 {
    match cx.graph.op(node) {
        Op::Port(_) | Op::Scope | Op::Theta(_) | Op::Gep { .. } | Op::Freeze => 0.0,
        Op::Call(..) if !touches_memory(cx, node) && cx.alias.builtin(cx.graph, node).is_some() => {
            0.0
        }
        _ => 1.0,
    }
}

fn touches_memory(cx: &Cx<'_>, node: Node) -> bool {
    cx.alias.effects(cx.graph, node).intersects(Effects::READS | Effects::WRITES)
        && !matches!(
            cx.alias.builtin(cx.graph, node),
            Some(Builtin::Marker | Builtin::ScopeDeclaration)
        )
}

/// The accesses shortly before a point, on all paths to it, that no write has outdated.
fn earlier(cx: &mut Cx<'_>, point: Point) -> Vec<Node> {
    let outline = &cx.alias.outline;
    let lap =
        outline.theta(point.region).map_or(1, |theta| outline.loop_span(cx.graph, theta).start);
    let (mut found, mut writes) = (Vec::new(), Vec::new());
    for time in (lap.max(point.time.saturating_sub(LOOK_BACK))..point.time).rev() {
        let Step::Node(node) = cx.alias.outline.step(time) else { continue };
        let may_be_poison =
            cx.graph.flags(node) & (Flags::VALUE_FACTS | Flags::NO_UNDEF) == Flags::VALUE_FACTS;
        if cx.graph.is_plain(node)
            && point.sees(cx.graph, &cx.alias.outline, node)
            && !may_be_poison
        {
            let location = cx.alias.location(cx.graph, node).untagged().perishable();
            let outdates =
                |&write| !cx.alias.touch(cx.graph, write, &location, Touch::WRITE).is_empty();
            found.extend((!writes.iter().any(outdates)).then_some(node));
        }
        if touches_memory(cx, node) && cx.alias.effects(cx.graph, node).contains(Effects::WRITES) {
            writes.push(node);
        }
    }
    found
}
