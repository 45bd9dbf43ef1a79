//! Holds the answers of alias analysis against the bytes that accesses really cover.

use jettison_alias::{Aliasing, Answer, Facts};
use jettison_graph::{Graph, Node, Op, Touch};
use jettison_options::Options;
use rustc_hash::FxHashSet;

use crate::interpret::{Footprint, Interpreter, Role, Site};
use crate::program::Program;

/// An answer that a run proved wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongAnswer {
    /// A load or store.
    pub access: Site,
    /// Another, or a call.
    pub other: Node,
    pub answer: Answer,
}

/// Returns how many answers a run could have refuted.
pub fn check(program: &Program, options: &Options) -> Result<usize, WrongAnswer> {
    let mut interpreter = Interpreter::new(&program.module, Role::Original, program.seed);
    interpreter.footprints = true;
    let mut runs: Vec<_> =
        program.entries.iter().map(|&it| interpreter.run(it, None).footprints).collect();
    runs.iter_mut().for_each(|run| run.sort_by_key(|it| it.activation));
    let calls: Vec<_> =
        runs.iter().flat_map(|run| run.chunk_by(|a, b| a.activation == b.activation)).collect();

    let mut checked = 0;
    for unit in program.units() {
        let module = program.unit(unit);
        let facts = Facts::new(&module, options);
        for graph in module.graphs.iter().filter(|graph| program.homes[graph.symbol] == unit) {
            let mut seen = FxHashSet::default();
            for call in calls.iter().filter(|call| call[0].site.function == graph.symbol) {
                note_meetings(graph, call, &mut seen);
            }
            let mut meetings: Vec<_> = seen.into_iter().collect();
            meetings.sort();
            let mut aliasing = Aliasing::new(&module.context, &facts, graph);
            meetings.iter().try_for_each(|meeting| meeting.check(graph, &mut aliasing))?;
            checked += meetings.len();
        }
    }
    Ok(checked)
}

/// How the bytes of a load or store lay to those of another node, in one call of their function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Meeting {
    access: Node,
    other: Node,
    other_writes: bool,
    /// They overlap, and one writes. Two reads may overlap whatever is promised.
    conflict: bool,
    same_start: bool,
    same_lap: bool,
}

fn note_meetings(graph: &Graph, call: &[Footprint], seen: &mut FxHashSet<Meeting>) {
    let is_access = |it: &Footprint| graph.op(it.site.node).access().is_some();
    let mut once = FxHashSet::default();
    for a in call.iter().filter(|it| is_access(it)) {
        // An answer holds between iterations only if one address is the same in all of them.
        let fixed = !repeats(graph, graph.input(a.site.node, 0)) && once.insert(a.site.node);
        let lap =
            call.partition_point(|it| it.lap < a.lap)..call.partition_point(|it| it.lap <= a.lap);
        for b in if fixed { call } else { &call[lap] } {
            let conflict = a.bytes.start < b.bytes.end
                && b.bytes.start < a.bytes.end
                && (a.writes || b.writes);
            let (same_start, same_lap) = (a.bytes.start == b.bytes.start, a.lap == b.lap);
            if conflict || is_access(b) && !same_start && same_lap {
                let (access, other, other_writes) = (a.site.node, b.site.node, b.writes);
                seen.insert(Meeting {
                    access,
                    other,
                    other_writes,
                    conflict,
                    same_start,
                    same_lap,
                });
            }
        }
    }
}

fn repeats(graph: &Graph, node: Node) -> bool {
    let owner = |&node: &Node| graph.owner(graph.region(node));
    std::iter::successors(owner(&node), owner).any(|owner| graph.is_theta(owner))
}

impl Meeting {
    fn check(self, graph: &Graph, aliasing: &mut Aliasing<'_>) -> Result<(), WrongAnswer> {
        // Types speak only of a load and the last store before it, which refinement covers.
        let mut location = aliasing.location(graph, self.access).untyped();
        if !self.same_lap {
            // An address made after a loop may hold the last values of its variables.
            if aliasing.outline.time(location.pointer) > aliasing.outline.time(self.other) {
                return Ok(());
            }
            location = location.across(0);
        }
        let answer = if let Op::Call(..) = graph.op(self.other) {
            let how = if self.other_writes { Touch::WRITE } else { Touch::READ };
            let found = aliasing.touch(graph, self.other, &location, how);
            if found.is_empty() { Answer::No } else { Answer::May }
        } else {
            let other = aliasing.location(graph, self.other);
            aliasing.alias(graph, &location, &other)
        };
        match answer {
            Answer::No if self.conflict => {}
            Answer::Must if !self.same_start => {}
            _ => return Ok(()),
        }
        let access = Site { function: graph.symbol, node: self.access };
        Err(WrongAnswer { access, other: self.other, answer })
    }
}
