//! Looking backward from a point along all paths, in steps as long as the region tree allows.

use jettison_graph::{Graph, Label, Node, Outline, Place, Region, Step, Target, Time};

/// A place in the outline: just before the step at `time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub region: Region,
    pub time: Time,
}

impl Point {
    pub fn before(graph: &Graph, outline: &Outline, node: Node) -> Self {
        Self { region: graph.region(node), time: outline.time(node) }
    }

    pub fn end(outline: &Outline, region: Region) -> Self {
        Self { region, time: outline.span(region).end }
    }

    pub fn of(graph: &Graph, outline: &Outline, place: Place) -> Self {
        Self { region: graph.region_of(place), time: outline.time_of(place) }
    }

    /// Where a label's ports stand.
    pub fn at_label(graph: &Graph, outline: &Outline, label: Label) -> Self {
        let region = match graph.target(label) {
            Target::Start(region) => region,
            Target::End(node) => graph.region(node),
        };
        Self { region, time: outline.label_time(graph, label) + 1 }
    }

    /// Whether a value can be used here.
    #[inline]
    pub fn sees(self, graph: &Graph, outline: &Outline, value: Node) -> bool {
        graph.floats(value)
            || graph.is_live(value)
                && outline.time(value) < self.time
                && outline.encloses(graph.region(value), self.region)
    }
}

/// Whether a value that all exits to a label can use is also in scope at the label.
pub fn outlives_label(graph: &Graph, outline: &Outline, value: Node, label: Label) -> bool {
    let holder = graph.holder(label);
    value == holder || outline.encloses(graph.region(value), graph.region(holder))
}

/// What all paths to a point pass first, looking backward.
pub enum Back {
    Event,
    /// They part here, and some may not pass the event, or pass something else first.
    Label(Label),
    /// No path passes the event. They all pass this point, and nothing else after it.
    Skip(Point),
}

/// Looks back from `point` to `event`, the time of the last thing before it that matters.
/// `matters_in` says whether a theta around the point holds something that does, on a later lap.
#[inline]
pub fn look_back(
    graph: &Graph,
    outline: &Outline,
    point: Point,
    event: Time,
    mut matters_in: impl FnMut(Node) -> bool,
) -> Back {
    let event = event.max(1);
    if !outline.span(point.region).contains(event) {
        let mut inner = point.region;
        while let Some(theta) = outline.theta(inner) {
            let entry = match *graph.entries(theta) {
                [entry] => entry,
                _ => outline.outermost_without(
                    graph,
                    inner,
                    outline.span(graph.prologue(theta)).start,
                ),
            };
            if outline.span(entry).contains(event) {
                break;
            }
            if matters_in(theta) {
                return Back::Label(graph.label(entry).expect("an entry has a label"));
            }
            inner = graph.region(theta);
        }
        let outer = outline.outermost_without(graph, point.region, event);
        let owner = graph.owner(outer).expect("the root holds every time");
        let start = outline.node_span(graph, owner).start;
        if event > start {
            let skip = Back::Skip(Point { region: graph.region(owner), time: start + 1 });
            return graph.label(outer).map_or(skip, Back::Label);
        }
    }
    let region = match outline.step(event) {
        Step::Node(node) | Step::End(node) => graph.region(node),
        Step::Enter(region) | Step::Leave(region) => region,
    };
    if outline.encloses(region, point.region) {
        return Back::Event;
    }
    let closed = outline.outermost_without(graph, region, point.time);
    Back::Label(graph.end(graph.owner(closed).expect("the root holds every time")))
}

/// The value that a port always has, if its other inputs are the port itself.
pub fn sole_input(graph: &Graph, port: Node) -> Option<Node> {
    let mut inputs = graph.inputs(port).filter(|&input| input != port);
    inputs.next().filter(|&first| inputs.all(|input| input == first))
}
