//! Running the regions of one function.

use cranelift_entity::EntityRef;
use jettison_graph::{
    Constant, Graph, Label, Landing, LoopHints, Node, Op, Region, Symbol, Target,
};
use smallvec::SmallVec;

use super::tags::ScopeLog;
use super::{Ending, Fault, Life, Machine, Promise, Site, Storage, Value};

type Values = SmallVec<[Value; 4]>;

/// One call of a function.
pub struct Frame<'r> {
    pub graph: &'r Graph,
    pub values: Vec<Value>,
    pub activation: u32,
    /// How many times it has gone to the entry of a theta.
    pub lap: u32,
    pub scopes: ScopeLog,
    /// An earlier state of the current loop: its entry, the count of changes, and its variables.
    landmark: Option<(Label, u32, Values)>,
}

impl Frame<'_> {
    pub fn site(&self, node: Node) -> Site {
        Site { function: self.graph.symbol, node }
    }
}

impl Machine<'_> {
    pub(super) fn run_function(
        &mut self,
        function: Symbol,
        arguments: &[Value],
    ) -> Result<Value, Ending> {
        let graph = self.program.graphs[function].expect("the function has a body");
        self.activations += 1;
        let mut frame = Frame {
            graph,
            values: vec![Value::POISON; graph.node_count()],
            activation: self.activations,
            lap: 0,
            scopes: ScopeLog::default(),
            landmark: None,
        };
        for (param, argument) in graph.params.iter().zip(arguments) {
            frame.values[param.node.index()] = argument.clone();
        }
        let first_object = self.out.memory.objects.len();
        self.enter_parameters(&mut frame);
        let result = self.run_regions(&mut frame);
        if let Ok(_) | Err(Ending::Unwound) = result {
            self.leave_parameters(&mut frame, result.is_ok());
            self.pop_stack(first_object);
        }
        result
    }

    pub(super) fn pop_stack(&mut self, first_object: usize) {
        for object in &mut self.out.memory.objects[first_object..] {
            if object.storage == Storage::Stack {
                object.life = Life::Gone;
            }
        }
    }

    fn run_regions(&mut self, frame: &mut Frame) -> Result<Value, Ending> {
        let graph = frame.graph;
        let start = |region| (region, graph.first(region));
        let (mut region, mut next) = start(Graph::ROOT);
        loop {
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Ending::Abandoned)?;
            let Some(node) = next else {
                (region, next) = match graph.target(self.take_exit(frame, region)?) {
                    Target::Start(join) => start(join),
                    Target::End(node) => (graph.region(node), graph.next(node)),
                };
                continue;
            };
            let arm = match graph.op(node) {
                Op::Port(_) | Op::Const(_) | Op::Scope => 0,
                Op::Theta(_) => {
                    frame.landmark = None;
                    0
                }
                Op::Branch => usize::from(self.number(frame, node, 0) == 0),
                Op::Switch(cases) => {
                    let value = Constant::Bits(self.number(frame, node, 0) as u64);
                    graph.cases[cases].iter().find(|it| it.0 == value).map_or(0, |it| it.1 as usize)
                }
                Op::Opaque(_) if graph.has_regions(node) => {
                    let arm = self.number(frame, node, 0) as usize % graph.regions(node).len();
                    let edge = graph.regions(node)[arm];
                    let kept =
                        graph.landing(edge) != Landing::Closed || graph.first(edge).is_none();
                    self.require(kept, frame.site(node), Promise::ClosedEdge);
                    arm
                }
                Op::Return => {
                    let value = graph.inputs(node).next();
                    return Ok(value.map_or(Value::POISON, |value| self.value(frame, value)));
                }
                Op::Unwind => return Err(Ending::Unwound),
                Op::Unreachable => {
                    self.fault(frame.site(node), Fault::Unreachable);
                    return Err(Ending::Abandoned);
                }
                _ => {
                    let (value, arm) = match self.execute(frame, node) {
                        Err(Ending::Unwound) if graph.has_regions(node) => (Value::POISON, 1),
                        result => (result?, 0),
                    };
                    frame.values[node.index()] = value;
                    arm
                }
            };
            (region, next) =
                graph.regions(node).get(arm).map_or((region, graph.next(node)), |&arm| start(arm));
        }
    }

    fn take_exit(&mut self, frame: &mut Frame, region: Region) -> Result<Label, Ending> {
        let graph = frame.graph;
        let label = graph.exit(region).expect("a region whose end is reached has an exit");
        let values: Values =
            graph.ports(label).map(|port| self.value(frame, graph.passed(region, port))).collect();
        if graph.is_entry(label) {
            frame.lap += 1;
            self.detect_cycle(frame, label, &values)?;
        }
        for (port, value) in graph.ports(label).zip(values) {
            frame.values[port.index()] = value;
        }
        Ok(label)
    }

    /// Brent's algorithm: the landmark moves on at each power of two.
    fn detect_cycle(
        &mut self,
        frame: &mut Frame,
        entry: Label,
        now: &Values,
    ) -> Result<(), Ending> {
        match &frame.landmark {
            Some((label, changes, then))
                if (*label, *changes, then) == (entry, self.changes, now) =>
            {
                let theta = frame.graph.holder(entry);
                let must_end = frame.graph.hints(theta).contains(LoopHints::MUST_PROGRESS);
                self.require(!must_end, frame.site(theta), Promise::Progress);
                return Err(Ending::Endless);
            }
            Some(_) if !frame.lap.is_power_of_two() => {}
            _ => frame.landmark = Some((entry, self.changes, now.clone())),
        }
        Ok(())
    }
}
