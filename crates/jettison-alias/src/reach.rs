//! Where control can go from each region.
//!
//! An arm that returns, or leaves for a distant label, cannot affect the code that follows it in the
//! walk. Knowing that keeps a search from visiting each of a thousand error paths.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{Graph, Label, Outline, Region, Span, Step, Time};

#[derive(Clone, Copy)]
struct Onward {
    resumes: Time,
    shadow: Span,
    stranded: bool,
    /// Once `resumes` is set, an ancestor below which all have theirs.
    done_below: PackedOption<Region>,
}

impl Default for Onward {
    fn default() -> Self {
        Self {
            resumes: Time::MAX,
            shadow: Span::default(),
            stranded: false,
            done_below: None.into(),
        }
    }
}

#[derive(Default)]
pub struct Reach {
    regions: SecondaryMap<Region, Onward>,
    /// When the first region inside the root starts.
    pub(crate) first_branch: Time,
}

impl Reach {
    pub(crate) fn new(graph: &Graph, outline: &Outline) -> Self {
        let mut reach = Self { first_branch: Time::MAX, ..Self::default() };
        reach.regions.resize(graph.region_count());
        let mut regions = Vec::with_capacity(graph.region_count());
        for (&step, time) in outline.steps().iter().zip(1..) {
            let entries =
                |theta| graph.entries(theta).iter().filter_map(|&entry| graph.label(entry));
            match step {
                Step::Enter(region) if region != Graph::ROOT => {
                    regions.push(region);
                    reach.first_branch = reach.first_branch.min(time);
                    match graph.label(region) {
                        Some(label) if !graph.is_entry(label) => {
                            reach.arrive(graph, outline, label, time)
                        }
                        Some(label) if graph.index(region) == 1 => {
                            entries(graph.holder(label))
                                .for_each(|label| reach.arrive(graph, outline, label, time));
                        }
                        _ => {}
                    }
                }
                Step::End(node) => {
                    if graph.is_theta(node) {
                        entries(node)
                            .for_each(|label| reach.arrive(graph, outline, label, time - 1));
                    }
                    reach.arrive(graph, outline, graph.end(node), time);
                }
                _ => {}
            }
        }
        for region in regions {
            let own = Span { start: outline.span(region).end + 1, end: reach.resumes(region) - 1 };
            let outer = graph.parent(region).map(|parent| reach.shadow(parent)).unwrap_or_default();
            let length = |span: Span| (span.end + 1).saturating_sub(span.start);
            reach.regions[region].shadow = if length(own) >= length(outer) { own } else { outer };
            let strands = |theta| reach.resumes(region) > outline.loop_span(graph, theta).end;
            reach.regions[region].stranded = outline.theta(region).is_some_and(strands)
                || graph.parent(region).is_some_and(|parent| reach.is_stranded(parent));
        }
        reach
    }

    /// Notes that the exits so far to a label resume at `time`. Labels come in the order of time.
    fn arrive(&mut self, graph: &Graph, outline: &Outline, label: Label, time: Time) {
        let home = graph.region(graph.holder(label));
        for &exit in graph.exits(label).iter().filter(|&&exit| outline.span(exit).end <= time) {
            let mut region = exit;
            while outline.depth(region) > outline.depth(home) {
                let onward = &mut self.regions[region];
                let done = onward.done_below.expand();
                if done.is_none_or(|done| outline.depth(done) > outline.depth(home)) {
                    onward.done_below = home.into();
                }
                onward.resumes = onward.resumes.min(time);
                region =
                    done.or_else(|| graph.parent(region)).expect("a deeper region has a parent");
            }
        }
    }

    /// The earliest time at which control goes on after leaving a region, or `Time::MAX` if it never
    /// does. Going round a loop counts as the last time in that loop.
    #[inline]
    pub fn resumes(&self, region: Region) -> Time {
        self.regions[region].resumes
    }

    /// Whether a region lies in a part of some loop that never goes round it again.
    #[inline]
    pub fn is_stranded(&self, region: Region) -> bool {
        self.regions[region].stranded
    }

    /// Later times that control cannot get to from a region without going round a loop.
    #[inline]
    pub fn shadow(&self, region: Region) -> Span {
        self.regions[region].shadow
    }
}
