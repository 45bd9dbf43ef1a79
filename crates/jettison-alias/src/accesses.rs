//! An index of the reads or the writes in some code, which finds the last to touch a location.
//!
//! A search looks at the nearest few entries directly; most end there. A longer one must not cost
//! its distance, so it uses three aids, built on first need:
//!
//! - a list for each object and for each points-to site, so that accesses to other objects are never seen;
//! - runs with the location's own base are skipped in one step, and looked up by offset instead;
//! - a stretch found harmless to a whole class of locations is remembered for that class.

use cranelift_entity::EntityRef;
use jettison_graph::{Builtin, Effects, Graph, Node, Op, Region, Span, Time, Touch};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::points_to::Site;
use crate::{Aliasing, Answer, Base, Class, Granules, Location, Origins};

/// How many entries are looked at before the aids are used, and the shortest stretch remembered.
const NEAR: usize = 24;

/// Lists of entries, before those of single objects: all; those that may touch an object that
/// escapes; those that may touch any such object; those that may touch any object at all.
const ALL: usize = 0;
const SHARED: usize = 1;
const WILD: usize = 2;
const LOOSE: usize = 3;
/// Of those in `SHARED`: the ones whose sites are not known, and the ones that may touch any site
/// that has escaped.
const UNTRACED: usize = 4;
const OPEN: usize = 5;
/// From here on, the lists of objects alternate with those of sites.
const OBJECTS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub node: Node,
    pub time: Time,
    /// The bytes that it touches, unless it is a call, a fence or otherwise more than one address.
    pub location: Option<Location>,
    shadow: Span,
}

#[derive(Clone, Copy)]
struct Link {
    entry: u32,
    /// The position in this list of the first of a run of small accesses with one base.
    run: u32,
}

/// Positions in a list, `from..to`, that cannot touch a class when seen from any time in `seen`.
#[derive(Clone, Copy)]
struct Stretch {
    from: usize,
    to: usize,
    seen: Span,
}

/// Which locations an entry is known not to touch, from the most to the fewest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Spares {
    Class,
    ClassAndBase,
    Location,
}

pub struct Accesses {
    kind: Touch,
    entries: Vec<Entry>,
    /// How many entries the aids cover.
    listed: usize,
    lists: Vec<Vec<Link>>,
    site_lists: FxHashMap<Site, usize>,
    granules: Granules<u32>,
    stretches: FxHashMap<(usize, Class, Option<Base>), Stretch>,
}

struct Search<'a, 'm> {
    aliasing: &'a mut Aliasing<'m>,
    graph: &'a Graph,
    location: &'a Location,
    seen_from: Time,
}

impl Accesses {
    /// An empty index of reads, of writes, or of both.
    pub fn with_capacity(kind: Touch, entries: usize) -> Self {
        let (lists, site_lists, granules, stretches) = Default::default();
        Self {
            kind,
            entries: Vec::with_capacity(entries),
            listed: 0,
            lists,
            site_lists,
            granules,
            stretches,
        }
    }

    /// An index of the live nodes in a span of the outline.
    pub fn of(kind: Touch, aliasing: &mut Aliasing<'_>, graph: &Graph, span: Span) -> Self {
        let nodes = aliasing.outline.memory_nodes(span).to_vec();
        let mut accesses = Self::with_capacity(kind, nodes.len() * 2 / 3);
        for (time, node) in nodes {
            if graph.is_live(node) {
                // A node that has moved since is filed where it was, which keeps the order.
                let known = accesses.entries.len();
                accesses.add(aliasing, graph, node);
                accesses.entries[known..].iter_mut().for_each(|entry| entry.time = time);
            }
        }
        accesses
    }

    /// Adds a node if it has this index's kind of effect. Nodes come in the order of time.
    #[inline]
    pub fn add(&mut self, aliasing: &mut Aliasing<'_>, graph: &Graph, node: Node) {
        let op = graph.op(node);
        let touch = match op {
            Op::Load(_) if !graph.synchronizes(node) => Touch::READ,
            Op::Store(_) if !graph.synchronizes(node) => Touch::WRITE,
            Op::Call(..)
            | Op::Load(_)
            | Op::Store(_)
            | Op::Atomic(_)
            | Op::Fence(_)
            | Op::Opaque(_) => {
                return self.add_other(aliasing, graph, node);
            }
            _ => return,
        };
        if self.kind.intersects(touch) {
            let location = aliasing.location(graph, node);
            self.push(aliasing, graph, node, Some(location));
        }
    }

    fn add_other(&mut self, aliasing: &mut Aliasing<'_>, graph: &Graph, node: Node) {
        let effects = aliasing.effects(graph, node);
        let reads = effects.contains(Effects::READS) || aliasing.may_synchronize(graph, node);
        let wanted = reads && self.kind.contains(Touch::READ)
            || effects.contains(Effects::WRITES) && self.kind.contains(Touch::WRITE);
        match aliasing.builtin(graph, node) {
            Some(Builtin::Marker | Builtin::ScopeDeclaration) => {}
            Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) => {
                let read = self.kind.contains(Touch::READ).then(|| aliasing.source(graph, node));
                let written =
                    self.kind.contains(Touch::WRITE).then(|| aliasing.destination(graph, node));
                for location in [read, written].into_iter().flatten().flatten() {
                    self.push(aliasing, graph, node, Some(location));
                }
            }
            _ if wanted => self.push(aliasing, graph, node, None),
            _ => {}
        }
    }

    /// Adds a node that touches `location`, or whatever [`Aliasing::touch`] says if there is none.
    #[inline]
    pub fn push(
        &mut self,
        aliasing: &Aliasing<'_>,
        graph: &Graph,
        node: Node,
        location: Option<Location>,
    ) {
        let (time, shadow) =
            (aliasing.outline.time(node), aliasing.reach.shadow(graph.region(node)));
        self.entries.push(Entry { node, time, location, shadow });
    }

    /// The entries in a span, in order. Some of their nodes may have been removed since.
    pub fn within(&self, span: Span) -> &[Entry] {
        let entries = &self.entries[..self.count_until(span.end)];
        &entries[entries.partition_point(|entry| entry.time < span.start)..]
    }

    #[inline]
    fn count_until(&self, time: Time) -> usize {
        match self.entries.last() {
            Some(last) if last.time > time => {
                self.entries.partition_point(|entry| entry.time <= time)
            }
            _ => self.entries.len(),
        }
    }

    /// The last live entry in `span` that may touch a location, and from which control may get to
    /// the end of the span. For a loop's span, these are the entries that a later iteration can follow.
    #[inline]
    pub fn last(
        &mut self,
        aliasing: &mut Aliasing<'_>,
        graph: &Graph,
        location: &Location,
        span: Span,
    ) -> Option<Entry> {
        self.last_seen_from(aliasing, graph, location, span, span.end)
    }

    /// The last live entry in a span of whole loops that may touch a location before control gets to
    /// some point of `region`, in the same iteration or a later one.
    pub fn last_reaching(
        &mut self,
        aliasing: &mut Aliasing<'_>,
        graph: &Graph,
        location: &Location,
        span: Span,
        region: Region,
    ) -> Option<Entry> {
        let seen_from = if aliasing.reach.is_stranded(region) { Time::MAX } else { span.end };
        self.last_seen_from(aliasing, graph, location, span, seen_from)
    }

    /// The last live entry in `span` that may touch a location, wherever control goes from there.
    pub fn any(
        &mut self,
        aliasing: &mut Aliasing<'_>,
        graph: &Graph,
        location: &Location,
        span: Span,
    ) -> Option<Entry> {
        self.last_seen_from(aliasing, graph, location, span, Time::MAX)
    }

    fn last_seen_from(
        &mut self,
        aliasing: &mut Aliasing<'_>,
        graph: &Graph,
        location: &Location,
        span: Span,
        seen_from: Time,
    ) -> Option<Entry> {
        if location.class.read_only && self.kind == Touch::WRITE {
            return None;
        }
        let mut search = Search { aliasing, graph, location, seen_from };
        let end = self.count_until(span.end);
        // Once the aids exist, they are quicker than a long look.
        let is_far = self.listed > 0 && end > NEAR && self.entries[end - NEAR].time >= span.start;
        let near = end.saturating_sub(if is_far { NEAR / 6 } else { NEAR });
        for entry in self.entries[near..end].iter().rev() {
            if entry.time < span.start {
                return None;
            }
            if search.is_touched_by(entry, self.kind) {
                return Some(*entry);
            }
        }
        let start = self.entries[..near].partition_point(|entry| entry.time < span.start);
        (start < near)
            .then(|| self.search_far(&mut search, start, near))
            .flatten()
            .map(|index| self.entries[index])
    }

    fn search_far(
        &mut self,
        search: &mut Search<'_, '_>,
        mut start: usize,
        end: usize,
    ) -> Option<usize> {
        self.update_aids(search.aliasing, search.graph);
        let mut found = None;
        let neighbours: SmallVec<[_; 2]> =
            self.granules.near(search.aliasing, search.location).collect();
        for list in neighbours {
            let list = list[..list.partition_point(|&entry| (entry as usize) < end)].iter().rev();
            let mut list = list.map(|&entry| entry as usize).take_while(|&entry| entry >= start);
            if let Some(entry) =
                list.find(|&entry| search.is_touched_by(&self.entries[entry], self.kind))
            {
                (found, start) = (Some(entry), entry + 1);
            }
        }
        let origins = search.location.class.origins;
        let mut lists: SmallVec<[usize; 4]> = object_lists(search.aliasing, origins).collect();
        if origins.is_unknown() {
            lists = [ALL].as_slice().into();
        } else if !origins.is_open() && !search.aliasing.objects(origins).any(|it| it.escapes()) {
            lists.push(LOOSE);
        } else if origins.targets.is_closed() {
            let sites = search.aliasing.facts.points_to.list(origins.targets);
            lists.extend(sites.iter().filter_map(|site| self.site_lists.get(site).copied()));
            lists.push(UNTRACED);
            lists.extend((!origins.targets.is_private()).then_some(OPEN));
        } else {
            lists.push(if origins.is_open() { SHARED } else { WILD });
        }
        for list in lists {
            if let Some(entry) = self.scan(search, list, start, end) {
                (found, start) = (Some(entry), entry + 1);
            }
        }
        found
    }

    /// The last of the entries `start..end` in one list that touches the location, apart from small
    /// ones with its base.
    fn scan(
        &mut self,
        search: &mut Search<'_, '_>,
        list: usize,
        start: usize,
        end: usize,
    ) -> Option<usize> {
        let links = self.lists.get(list)?;
        let position = |entry| links.partition_point(|link| (link.entry as usize) < entry);
        let (bottom, top) = (position(start), position(end));
        let location = search.location;
        let skips_runs = Granules::<u32>::of(search.aliasing, location).is_some();
        let keys = [(Spares::Class, None), (Spares::ClassAndBase, Some(location.address.base))];
        let known = keys.map(|(_, base)| {
            (top > bottom + 1).then_some(())?;
            let stretch = self.stretches.get(&(list, location.class, base)).copied();
            stretch.filter(|stretch| {
                stretch.seen.contains(search.seen_from) && (skips_runs || base.is_none())
            })
        });
        let mut growing =
            [Stretch { from: top, to: top, seen: Span { start: 0, end: Time::MAX } }; 2];
        let (mut at, mut found) = (top, None);
        while at > bottom {
            let (link, from) = (links[at - 1], at);
            let entry = &self.entries[link.entry as usize];
            let covering = |(stretch, key): (&Option<Stretch>, &(Spares, _))| {
                stretch.filter(|it| it.from < at && at <= it.to).map(|it| (key.0, it.from, it.seen))
            };
            let always = Span { start: 0, end: Time::MAX };
            let (harmless, next, seen) =
                if let Some(skip) = known.iter().zip(&keys).find_map(covering) {
                    skip
                } else if skips_runs
                    && self.run_base(search.aliasing, link) == Some(location.address.base)
                {
                    (Spares::ClassAndBase, link.run as usize, always)
                } else if entry.shadow.contains(search.seen_from) {
                    (Spares::Class, at - 1, entry.shadow)
                } else if search.spares_class(entry, self.kind) {
                    (Spares::Class, at - 1, always)
                } else if search.is_touched_by(entry, self.kind) {
                    found = Some(link.entry as usize);
                    break;
                } else {
                    (Spares::Location, at - 1, always)
                };
            at = next;
            for (stretch, _) in growing
                .iter_mut()
                .zip(&keys)
                .filter(|(it, key)| it.from == from && harmless <= key.0)
            {
                stretch.from = next;
                stretch.seen = Span {
                    start: stretch.seen.start.max(seen.start),
                    end: stretch.seen.end.min(seen.end),
                };
            }
        }
        for ((mut stretch, (_, base)), known) in growing.into_iter().zip(keys).zip(known) {
            if let Some(known) = known.filter(|known| {
                (stretch.from..=stretch.to).contains(&known.from) && known.to > stretch.to
            }) {
                stretch.to = known.to;
                stretch.seen = Span {
                    start: stretch.seen.start.max(known.seen.start),
                    end: stretch.seen.end.min(known.seen.end),
                };
            }
            if stretch.to - stretch.from >= NEAR {
                self.stretches.insert((list, location.class, base), stretch);
            }
        }
        found
    }

    /// The base of an entry that is filed by offset.
    fn run_base(&self, aliasing: &Aliasing<'_>, link: Link) -> Option<Base> {
        let location = self.entries[link.entry as usize].location.as_ref()?;
        Granules::<u32>::of(aliasing, location).map(|_| location.address.base)
    }

    fn update_aids(&mut self, aliasing: &mut Aliasing<'_>, graph: &Graph) {
        for index in std::mem::replace(&mut self.listed, self.entries.len())..self.entries.len() {
            let Entry { node, location, .. } = self.entries[index];
            let mut reached = SmallVec::<[Origins; 4]>::new();
            let mut base = None;
            if let Some(location) = &location {
                reached.push(location.class.origins);
                base = self
                    .granules
                    .insert(aliasing, location, index as u32)
                    .then_some(location.address.base);
            } else {
                let pointers = graph.inputs(node).filter(|&input| graph.ty(input).is_pointer());
                reached.extend(pointers.map(|pointer| aliasing.origins(graph, pointer)));
            }
            let builtin = aliasing.builtin(graph, node);
            let confined = location.is_some()
                || matches!(builtin, Some(Builtin::LifetimeStart | Builtin::LifetimeEnd));
            let loose = builtin == Some(Builtin::StackRestore)
                || reached.iter().any(|origins| origins.is_unknown());
            let wild = !confined || reached.iter().any(|origins| origins.is_open());
            let shared = wild
                || reached
                    .iter()
                    .any(|&origins| aliasing.objects(origins).any(|object| object.escapes()));
            let targets = || reached.iter().map(|origins| origins.targets).filter(|_| shared);
            let untraced = !confined || targets().any(|targets| !targets.is_known());
            let open = !untraced && targets().any(|targets| !targets.is_closed());
            let general = [
                (ALL, true),
                (SHARED, shared),
                (WILD, wild),
                (LOOSE, loose),
                (UNTRACED, untraced),
                (OPEN, open),
            ];
            let mut own: SmallVec<[usize; 4]> =
                reached.iter().flat_map(|&origins| object_lists(aliasing, origins)).collect();
            for &site in
                targets().filter(|_| !untraced).flat_map(|it| aliasing.facts.points_to.list(it))
            {
                let next = OBJECTS + 2 * self.site_lists.len() + 1;
                own.push(*self.site_lists.entry(site).or_insert(next));
            }
            for list in general.into_iter().filter(|list| list.1).map(|list| list.0).chain(own) {
                if self.lists.len() <= list {
                    self.lists.resize_with(list + 1, Vec::new);
                }
                let previous = self.lists[list]
                    .last()
                    .filter(|&&it| base.is_some() && self.run_base(aliasing, it) == base);
                let run = previous.map_or(self.lists[list].len() as u32, |previous| previous.run);
                self.lists[list].push(Link { entry: index as u32, run });
            }
        }
    }
}

fn object_lists(aliasing: &Aliasing<'_>, origins: Origins) -> impl Iterator<Item = usize> {
    aliasing.objects.members(origins).iter().map(|object| OBJECTS + 2 * object.index())
}

impl Search<'_, '_> {
    #[inline]
    fn is_touched_by(&mut self, entry: &Entry, kind: Touch) -> bool {
        if entry.shadow.contains(self.seen_from) {
            return false;
        }
        let answer = match &entry.location {
            Some(other) => match self.aliasing.alias(self.graph, self.location, other) {
                Answer::May if self.aliasing.move_apart(self.graph, self.location, other) => {
                    Answer::No
                }
                answer => answer,
            },
            None if self.aliasing.touch(self.graph, entry.node, self.location, kind).is_empty() => {
                Answer::No
            }
            None => Answer::May,
        };
        let tally = &mut self.aliasing.tally;
        (if kind == Touch::READ { &mut tally.against_loads } else { &mut tally.against_stores })
            [answer as usize] += 1;
        answer != Answer::No && self.graph.is_live(entry.node)
    }

    /// Whether an entry touches no location of the class. One with the same base may, whatever its tags.
    fn spares_class(&mut self, entry: &Entry, kind: Touch) -> bool {
        let class = &self.location.class;
        match &entry.location {
            _ if !self.graph.is_live(entry.node) => true,
            Some(other) => {
                other.address.base != self.location.address.base
                    && self.aliasing.classes_apart(self.graph, class, &other.class)
            }
            None => !self.aliasing.class_touch(self.graph, entry.node, class).intersects(kind),
        }
    }
}
