//! The verifier. It checks that:
//!
//! - each input is live, and precedes its user in the same or an enclosing region;
//! - a label's ports come first after it, each with one input of its type for each exit;
//! - each exit names the end of an enclosing node, a later join of one, or an entry of a theta;
//! - a region has an exit just if control can reach its end, and nothing follows where it cannot;
//! - each operation has the right number of inputs and regions, of the right types.

use cranelift_entity::EntitySet;

use crate::{Context, Graph, Label, Node, Op, Region, Step, Target, Type};

/// The first broken rule that the verifier found.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("in @{function}, {subject} {fault}")]
pub struct Invalid {
    pub function: String,
    pub subject: String,
    pub fault: &'static str,
}

type Checked = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

struct Verifier<'g> {
    graph: &'g Graph,
    visible: EntitySet<Node>,
    /// The labels that an exit here may name.
    open: EntitySet<Label>,
    /// Regions that the walk has met, to tell exits from removed ones.
    seen: EntitySet<Region>,
}

impl Graph {
    pub fn verify(&self, context: &Context) -> Result<(), Invalid> {
        let mut verifier = Verifier {
            graph: self,
            visible: EntitySet::new(),
            open: EntitySet::new(),
            seen: EntitySet::new(),
        };
        self.walk().try_for_each(|step| {
            verifier.check(step).map_err(|fault| Invalid {
                function: context.symbols[self.symbol].name.to_string(),
                subject: match step {
                    Step::Node(node) | Step::End(node) => node.to_string(),
                    Step::Enter(region) | Step::Leave(region) => region.to_string(),
                },
                fault,
            })
        })
    }
}

impl Verifier<'_> {
    fn check(&mut self, step: Step) -> Checked {
        let graph = self.graph;
        match step {
            Step::Node(node) => self.node(node),
            Step::Enter(region) => {
                self.seen.insert(region);
                // A join is entered only from the regions before it.
                if let Some(label) = graph.label(region).filter(|&label| !graph.is_entry(label)) {
                    self.open.remove(label);
                }
                Ok(())
            }
            Step::Leave(region) => self.leave(region),
            Step::End(node) => self.labels(node).try_for_each(|label| {
                self.open.remove(label);
                let exits = graph.exits(label);
                require(
                    !exits.is_empty() || label == graph.end(node),
                    "has a region that nothing enters",
                )?;
                let linked = |(index, &exit)| {
                    self.seen.contains(exit)
                        && graph.exit(exit) == Some(label)
                        && graph.exit_index(exit) == index
                };
                require(
                    exits.iter().enumerate().all(linked),
                    "lists an exit that does not lead to it",
                )
            }),
        }
    }

    fn labels(&self, node: Node) -> impl Iterator<Item = Label> + use<> {
        let starts = self.graph.regions(node).iter().filter_map(|&region| self.graph.label(region));
        starts.chain([self.graph.end(node)]).collect::<Vec<_>>().into_iter()
    }

    fn sees(&self, value: Node) -> bool {
        self.graph.floats(value) || self.visible.contains(value)
    }

    fn completes(&self, node: Node) -> bool {
        let graph = self.graph;
        !graph.op(node).is_terminal()
            && (!graph.has_regions(node) || !graph.exits(graph.end(node)).is_empty())
    }

    fn node(&mut self, node: Node) -> Checked {
        let graph = self.graph;
        require(
            graph.previous(node).is_none_or(|previous| self.completes(previous)),
            "can never run",
        )?;
        if let Op::Port(label) = graph.op(node) {
            let placed = match graph.previous(node) {
                Some(previous) if graph.is_port(previous) => graph.op(previous) == Op::Port(label),
                Some(previous) => graph.target(label) == Target::End(previous),
                None => graph.target(label) == Target::Start(graph.region(node)),
            };
            require(placed, "does not stand at its label")?;
            require(
                graph.inputs(node).len() == graph.exits(label).len(),
                "needs one input for each exit",
            )?;
        } else {
            require(
                graph.inputs(node).all(|input| self.sees(input)),
                "uses a value that is not in scope",
            )?;
        }
        require(self.is_well_typed(node), "has the wrong inputs or regions")?;
        self.visible.insert(node);
        if graph.has_regions(node) {
            for label in self.labels(node) {
                self.open.insert(label);
            }
        }
        Ok(())
    }

    fn leave(&mut self, region: Region) -> Checked {
        let graph = self.graph;
        let completes = graph.last(region).is_none_or(|last| self.completes(last));
        require(
            completes == graph.exit(region).is_some(),
            "needs an exit if and only if its end is reached",
        )?;
        if let Some(label) = graph.exit(region) {
            require(self.open.contains(label), "exits to a label that it cannot name")?;
            let passed = |port| {
                graph
                    .inputs(port)
                    .nth(graph.exit_index(region))
                    .is_some_and(|value| self.sees(value))
            };
            require(graph.ports(label).all(passed), "passes a value that is not in scope")?;
        }
        for node in graph.nodes(region) {
            self.visible.remove(node);
        }
        Ok(())
    }

    fn is_well_typed(&self, node: Node) -> bool {
        let graph = self.graph;
        let types: Vec<_> = graph.inputs(node).map(|input| graph.ty(input)).collect();
        let (ty, regions) = (graph.ty(node), graph.regions(node).len());
        let inputs_fit = match (graph.op(node), types.as_slice()) {
            (Op::Port(_), _) => types.iter().all(|&input| input == ty),
            (Op::Binary(_), &[left, right]) | (Op::Select, &[_, left, right]) => {
                left == ty && right == ty
            }
            (Op::Compare(_), [left, right]) => left == right,
            (Op::Freeze, &[value])
            | (Op::InsertLane, &[value, _, _])
            | (Op::InsertField(_), &[value, _]) => value == ty,
            (Op::Gep { .. }, [base, terms @ ..]) => {
                *base == ty && ty.is_pointer() && terms.len() % 2 == 0
            }
            (Op::Load(_), [address])
            | (Op::Store(_), [address, _])
            | (Op::Atomic(_), [address, _, ..]) => address.is_pointer(),
            (Op::Branch, [Type::BOOL]) | (Op::Switch(_), [Type::Int(_)]) => true,
            (Op::Cast(_) | Op::ExtractField(_), [_])
            | (Op::ExtractLane, [_, _])
            | (Op::Call(..), [_, ..]) => true,
            (Op::Alloca { .. } | Op::Return, [] | [_]) | (Op::Opaque(_) | Op::Unwind, _) => true,
            (Op::Const(_) | Op::Fence(_) | Op::Scope | Op::Theta(_) | Op::Unreachable, []) => true,
            _ => false,
        };
        inputs_fit
            && match graph.op(node) {
                Op::Branch => regions == 2,
                Op::Switch(cases) => {
                    regions > 0 && graph.cases[cases].iter().all(|case| (case.1 as usize) < regions)
                }
                Op::Scope => regions > 0,
                Op::Theta(_) => regions > 1,
                Op::Call(..) | Op::Opaque(_) => true,
                _ => regions == 0,
            }
    }
}
