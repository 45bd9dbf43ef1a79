//! An interpreter for the graph that sees what running a binary cannot.
//!
//! It knows poison and undef, provenance, bounds and lifetimes, and it holds a program to each of
//! its promises: flags, alignments, attributes and alias tags.
//!
//! Where the graph leaves a meaning open, it is fixed here, and the LLVM printer agrees:
//!
//! - The value facts of a load or call say that it is not zero.
//! - An atomic update with one value is an exchange. With two it is a `cmpxchg` that yields nothing.
//! - An opaque gamma runs the arm that its input picks, modulo the number of arms.
//! - The variable [`ERRNO`] is what attributes mean by `errno`.
//! - The functions [`OUTPUT`] and [`EXIT`] print a number and end the run.
//! - A volatile store of anything but zero to the variable [`HALT`] never completes.
//! - The function [`THREAD`] is another thread, which runs at each acquire. It uses only what this
//!   one has left alone since its last release.

mod access;
mod arithmetic;
mod builtin;
mod call;
mod control;
mod evaluate;
mod memory;
mod outcome;
mod tags;
mod value;

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};
use jettison_graph::{
    Align, Builtin, Constant, Graph, Linkage, Module, Node, Op, PooledData, Symbol, Type,
};

pub use memory::{Life, Memory, Storage};
pub use outcome::{Blur, Conduct, Ending, Event, Fault, Footprint, Outcome, Promise, Site, Stored};
pub use value::{Byte, Layout, Scalar, Value};

use call::Call;
use control::Frame;

pub const OUTPUT: &str = "output";
pub const EXIT: &str = "finish";
pub const ERRNO: &str = "error_number";
pub const HALT: &str = "halt";
pub const THREAD: &str = "thread";

/// Which side of a comparison a run is on. A program may have many behaviours, and each one of the
/// optimized program must be among the original's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Whatever depends on a choice (a `freeze`, or where an object lies) is undef, so that one run
    /// stands for all choices.
    Original,
    /// Choices are made, and made awkwardly. Loads that were added or speculated promise nothing
    /// about aliasing or races, as in LLVM.
    Optimized,
}

/// A whole program, ready to run. A function without a graph must be a builtin or named above.
pub struct Interpreter<'m> {
    layout: Layout<'m>,
    graphs: SecondaryMap<Symbol, Option<&'m Graph>>,
    addresses: SecondaryMap<Symbol, Scalar>,
    /// The stack slots that begin outside their lifetime.
    dormant: Vec<Site>,
    thread: Option<Symbol>,
    halt: Option<Symbol>,
    errno: Option<Symbol>,
    memory: Memory,
    /// Whether to record the bytes that each node accesses.
    pub footprints: bool,
}

impl<'m> Interpreter<'m> {
    /// `seed` picks where the objects lie: low, across the sign boundary, or near the top.
    pub fn new(module: &'m Module, role: Role, seed: u64) -> Self {
        let context = &module.context;
        let layout = Layout { context, role };
        let top = u64::MAX >> (64 - layout.width(Type::PTR));
        let named = |name| context.symbols.iter().find(|it| &*it.1.name == name).map(|it| it.0);
        let mut this = Self {
            layout,
            graphs: SecondaryMap::new(),
            addresses: SecondaryMap::new(),
            dormant: Vec::new(),
            thread: named(THREAD),
            halt: named(HALT),
            errno: named(ERRNO),
            memory: Memory::new([0x1000, top / 2 - 0x200, top - 0x10_0000][seed as usize % 3]),
            footprints: false,
        };
        for graph in &module.graphs {
            this.graphs[graph.symbol] = Some(graph);
            let starts = graph.live_nodes().filter(|&node| {
                matches!(graph.op(node), Op::Call(behaviour, _)
                    if context.behaviours[behaviour].builtin == Some(Builtin::LifetimeStart))
            });
            let slots = starts.map(|it| Site { function: graph.symbol, node: graph.input(it, 0) });
            this.dormant.extend(slots);
        }
        this.lay_out_globals();
        this
    }

    fn lay_out_globals(&mut self) {
        let context = self.layout.context;
        for (symbol, data) in &context.symbols {
            let delta = context.delta(symbol);
            let size = delta.and_then(|delta| delta.size).unwrap_or(0) as usize;
            let align = delta.map_or(Align::default(), |delta| delta.align);
            let writable = delta.is_some_and(|delta| !delta.constant);
            let storage = if writable { Storage::Global } else { Storage::Constant };
            let address = self.memory.allocate(size, align, storage, Byte::UNDEF);
            if data.linkage != Linkage::MaybeAbsent {
                self.addresses[symbol] = address;
            }
        }
        for symbol in context.symbols.keys() {
            if let Some(delta) = context.delta(symbol)
                && let Some(initializer) = delta.initializer
            {
                let bytes = self.layout.encode(delta.ty, &self.constant(delta.ty, initializer));
                let start = self.memory.objects[symbol.index()].range.start;
                self.memory.bytes[start..][..bytes.len()].copy_from_slice(&bytes);
            }
        }
    }

    fn constant(&self, ty: Type, constant: Constant) -> Value {
        let layout = self.layout;
        match constant {
            Constant::Bits(0) => layout.filled(ty, |_| Scalar::default()),
            Constant::Bits(bits) => Scalar::of(bits).into(),
            Constant::Undef => layout.filled(ty, Scalar::undef),
            Constant::Poison => layout.filled(ty, |_| Scalar::POISON),
            Constant::Address { symbol, offset } => {
                let base = self.addresses[symbol];
                let bits = base.bits.wrapping_add_signed(offset.into());
                Scalar { bits: bits & value::mask(layout.width(ty)), ..base }.into()
            }
            Constant::Pooled(pooled) => match &layout.context.constants[pooled] {
                PooledData::Parts(parts) => {
                    let typed = layout.parts(ty).into_iter().zip(parts);
                    Value::Parts(typed.map(|((_, ty), &part)| self.constant(ty, part)).collect())
                }
                PooledData::Bytes(bytes) => {
                    layout.decode(ty, &bytes.iter().map(|&it| Byte::of(it)).collect::<Vec<_>>())
                }
                PooledData::Opaque(_) => unimplemented!("an opaque constant has no known value"),
            },
        }
    }

    /// Runs a function without parameters, on fresh memory. The other thread does just what it did in
    /// the `original` run, if there is one.
    pub fn run(&self, entry: Symbol, original: Option<&Outcome>) -> Outcome {
        let mut machine = Machine {
            original,
            program: self,
            layout: self.layout,
            out: Outcome {
                ending: Ending::Returned,
                faults: Vec::new(),
                blurs: Vec::new(),
                events: Vec::new(),
                stores: Vec::new(),
                abstentions: Vec::new(),
                footprints: Vec::new(),
                memory: self.memory.clone(),
            },
            calls: Vec::new(),
            invariants: Vec::new(),
            steps_left: if self.layout.role == Role::Original { 8_000 } else { 80_000 },
            changes: 0,
            activations: 0,
            interval: 1,
            released: 1,
            thread_depth: None,
        };
        machine.out.ending = machine.run_function(entry, &[]).err().unwrap_or(Ending::Returned);
        machine.check_invariants();
        machine.out
    }
}

/// The state of one run.
struct Machine<'r> {
    program: &'r Interpreter<'r>,
    layout: Layout<'r>,
    original: Option<&'r Outcome>,
    out: Outcome,
    calls: Vec<Call<'r>>,
    /// The bytes that invariant loads have read.
    invariants: Vec<(Site, Range<usize>)>,
    steps_left: u32,
    /// Counts writes and events, to tell whether a loop is getting anywhere.
    changes: u32,
    activations: u32,
    /// Advances at each synchronization, and at each call that the entry point makes.
    interval: u16,
    /// The interval that the last release began.
    released: u16,
    /// While the other thread runs, how many of the calls are this thread's.
    thread_depth: Option<usize>,
}

impl Machine<'_> {
    fn fault(&mut self, site: Site, fault: Fault) {
        self.out.faults.push((site, fault));
    }

    fn require(&mut self, kept: bool, site: Site, promise: Promise) {
        if !kept {
            self.fault(site, Fault::Broken(promise));
        }
    }

    fn is_original(&self) -> bool {
        self.layout.role == Role::Original
    }

    fn value(&self, frame: &Frame, node: Node) -> Value {
        match frame.graph.op(node) {
            Op::Const(constant) => self.program.constant(frame.graph.ty(node), constant),
            _ => frame.values[node.index()].clone(),
        }
    }

    fn input(&self, frame: &Frame, node: Node, index: usize) -> Value {
        self.value(frame, frame.graph.input(node, index))
    }

    /// An input that must be a definite number. Zero stands in if it is not.
    fn number(&mut self, frame: &Frame, node: Node, index: usize) -> u128 {
        let scalar = self.input(frame, node, index).scalar();
        if scalar.is_number() || scalar.is_defined() && !self.is_original() {
            return scalar.bits;
        }
        self.fault(frame.site(node), Fault::Indeterminate);
        0
    }
}
