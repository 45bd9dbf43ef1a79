//! The Regionalized Value State Dependence Graph (RVSDG) that Jettison optimizes. It needs no LLVM.
//!
//! A [`Module`] is a [`Context`] (types, symbols, constants) and one [`Graph`] for each function.
//! A graph is a tree of [`Region`]s, each an acyclic graph of [`Node`]s. A node yields at most one
//! value, so a `Node` also names that value.
//!
//! # Control
//!
//! Three kinds of node hold regions:
//!
//! - A **gamma** runs one of its regions, the *arms*. Its [`Op`] says how it picks: by a
//!   [`Branch`](Op::Branch), a [`Switch`](Op::Switch), the way a [`Call`](Op::Call) ends (arm 0 if
//!   it returns), or by rules of its own ([`Opaque`](Op::Opaque)).
//! - A [**scope**](Op::Scope) runs its first region. The others are *joins*, each entered from
//!   regions before it.
//! - A [**theta**](Op::Theta) runs its first region, the *prologue*, once. The others are its
//!   *entries*, which form the loop and may go on to one another in any order. A natural loop has
//!   an empty prologue and one entry; an irreducible loop has several.
//!
//! A region ends in an *exit* that names a [`Label`]: the end of any enclosing node, or the start of
//! a join or entry of one. So `break`, `goto` and `continue` need no invented predicate. A region
//! without an exit ends in a return, an unwind, `unreachable`, or a node that never completes.
//!
//! # Values
//!
//! A node may use any value that precedes it in its own or an enclosing region. Values leave a
//! region only through the [`Port`](Op::Port)s of a label, which have one input for each exit to
//! that label. The ports of a theta's entry are its loop variables. Parameters and interned
//! constants *float*: they belong to the root region but stand in no list.
//!
//! # State
//!
//! State edges order effects. They are stored as the relative order of the nodes that have
//! [`Effects`]; [`Graph::state_edges`] spells them out. Apart from that and from value edges, the
//! order of a region is only the schedule, and [`Graph::shuffle`] may change it.
//!
//! ```
//! use jettison_graph::{Binary, Builder, Compare, Context, Graph, Type};
//!
//! // do { *p += 1; } while (*p < n);
//! let mut context = Context::default();
//! let mut graph = Graph::new(context.declare_function("count"), [Type::PTR, Type::I32]);
//! let (p, n) = (graph.param(0), graph.param(1));
//! let mut build = Builder::new(&mut graph);
//! build.repeat(&[], |build, _| {
//!     let (old, one) = (build.load(Type::I32, p), build.int(Type::I32, 1));
//!     let new = build.binary(Binary::Add, old, one);
//!     build.store(p, new);
//!     (build.compare(Compare::Ult, new, n), vec![])
//! });
//! build.ret(None);
//! graph.verify(&context)?;
//! assert!(graph.dump(&context).to_string().contains("theta"));
//! # Ok::<(), jettison_graph::Invalid>(())
//! ```
#![forbid(unsafe_code)]

mod behaviour;
mod builder;
mod constant;
mod copy;
mod dump;
mod edit;
mod graph;
mod module;
mod op;
mod outline;
mod state;
mod tags;
mod types;
mod verify;
mod walk;

pub use behaviour::{
    Behaviour, BehaviourData, Builtin, Capture, Fill, Passing, PointerFacts, Touch, Traits,
};
pub use builder::Builder;
pub use constant::{Constant, Pooled, PooledData};
pub use copy::Copies;
pub use edit::Place;
pub use graph::{
    Cases, Edits, Graph, Label, Landing, Node, Origin, Param, ParamTraits, Policy, Region, Target,
};
pub use module::{Context, Delta, Linkage, Module, Symbol, SymbolData, SymbolKind};
pub use op::{Access, Align, Binary, Cast, Compare, Flags, LoopHints, Op, Opaque, Ordering};
pub use outline::{Outline, Span, Time};
pub use state::{Effects, State};
pub use tags::{
    AliasScope, AliasTags, ScopeSets, ScopeSetsData, Tbaa, TbaaData, TbaaType, TbaaTypeData,
};
pub use types::{
    AddressSpace, Compound, CompoundData, DataLayout, Float, Shape, Type, sign_extend, truncate,
};
pub use verify::Invalid;
pub use walk::Step;
