//! Induction analysis: how the integers and addresses of a small nest of loops change.
//!
//! Each is described as a [`Form`]: a polynomial in values that stay fixed and in unknowns, such as
//! the number of laps so far. `p[y * w + x]` is `p + 4 * w * lap(outer) + 4 * lap(inner)`.
//!
//! The analysis may be told [`Assumptions`] about memory: that nothing in the nest writes what a load
//! reads, or that only certain stores do. Bounds, bases and cursors in memory then get forms as if
//! they were in registers. Whoever assumes must also check.
//!
//! A form holds wherever its value is not poison, which is all that an address or a branch needs.

mod form;
mod limits;
mod nest;
mod recurrence;
mod trips;

use jettison_alias::Extension;
use jettison_graph::{Binary, Cast, Constant, Context, Flags, Graph, Node, Op, Outline, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::form::{Atom, Form, Unknown};
pub use self::nest::{Nest, varied_by};
pub use self::trips::Exit;
use crate::Cx;

/// How many operations before the nest are looked through.
const OUTER_DEPTH: u32 = 5;

type Operation = (Op, Type, Flags, SmallVec<[Node; 3]>);

/// A location at a fixed address that only these stores write, if any do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracked {
    pub loads: SmallVec<[Node; 2]>,
    /// In the order of time.
    pub stores: SmallVec<[Node; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assumptions {
    /// Loads whose bytes nothing in the nest writes, should their address turn out to be fixed.
    pub unwritten: Vec<Node>,
    pub tracked: Vec<Tracked>,
    /// Loads and stores before the nest whose value is still in memory when it starts.
    pub earlier: Vec<Node>,
}

/// What only a run-time check can show: that a form, as an unsigned number, stays below a limit.
#[derive(Clone, Debug)]
pub struct Premise {
    pub form: Form,
    pub below: u64,
}

pub struct Induction<'a> {
    pub graph: &'a Graph,
    pub outline: &'a Outline,
    context: &'a Context,
    pub nest: &'a Nest,
    assumptions: &'a Assumptions,
    branches: Vec<Node>,
    pub premises: Vec<Premise>,
    /// For each drift, the nodes that add to it and the most that each adds in one run.
    pub drifts: Vec<SmallVec<[(Node, u32); 2]>>,
    /// For each limited unknown, the fixed form that it does not exceed.
    pub limits: Vec<Form>,
    fixed: FxHashMap<Node, Option<Node>>,
    forms: FxHashMap<(Node, Extension), Form>,
    operations: FxHashMap<Operation, Node>,
    /// What is in memory when the nest starts: an address, and a node that stands for the value there.
    contents: Vec<(Form, Node)>,
}

impl<'a> Induction<'a> {
    pub fn new(cx: &'a Cx<'_>, nest: &'a Nest, assumptions: &'a Assumptions) -> Self {
        let mut induction = Self {
            graph: cx.graph,
            outline: &cx.alias.outline,
            context: cx.context,
            nest,
            assumptions,
            branches: nest
                .nodes(&cx.alias.outline)
                .filter(|&it| cx.graph.op(it) == Op::Branch)
                .collect(),
            premises: Vec::new(),
            drifts: Vec::new(),
            limits: Vec::new(),
            fixed: FxHashMap::default(),
            forms: FxHashMap::default(),
            operations: FxHashMap::default(),
            contents: Vec::new(),
        };
        for &access in &assumptions.earlier {
            let is_load = matches!(cx.graph.op(access), Op::Load(_));
            let value = if is_load { access } else { cx.graph.input(access, 1) };
            let address = induction.address(access);
            induction.contents.push((address, value));
        }
        induction
    }

    /// Forms are 64 bits wide, and so describe only such addresses.
    pub fn fits_target(context: &Context) -> bool {
        let space = context.layout.space(0);
        (space.pointer_bits, space.index_bits, space.integral) == (64, 64, true)
    }

    pub fn holds(&self, node: Node) -> bool {
        self.nest.holds(self.outline, node)
    }

    /// The address of a load or store.
    pub fn address(&mut self, access: Node) -> Form {
        self.form(self.graph.input(access, 0), Extension::None)
    }

    /// If a value is the same throughout the nest, the node that stands for all that equal it. That is
    /// a node before the nest, an operation on fixed values, or a load (for what it would read when
    /// the nest starts).
    pub fn fixed(&mut self, node: Node) -> Option<Node> {
        if !self.holds(node) {
            return Some(node);
        }
        if let Some(&known) = self.fixed.get(&node) {
            return known;
        }
        self.fixed.insert(node, None);
        let found = match self.graph.op(node) {
            Op::Port(_) => self.fixed_port(node),
            Op::Load(_) if self.assumptions.unwritten.contains(&node) => self.first_contents(node),
            op if self.is_pure(node) => {
                let graph = self.graph;
                let inputs: Option<_> = graph.inputs(node).map(|it| self.fixed(it)).collect();
                let key = (op, graph.ty(node), graph.flags(node), inputs?);
                Some(*self.operations.entry(key).or_insert(node))
            }
            _ => None,
        };
        self.fixed.insert(node, found);
        found
    }

    /// Whether an operation can be computed anywhere from its inputs alone.
    pub fn is_pure(&self, node: Node) -> bool {
        let graph = self.graph;
        matches!(
            graph.op(node),
            Op::Binary(_) | Op::Compare(_) | Op::Cast(_) | Op::Select | Op::Gep { .. }
        ) && matches!(graph.ty(node), Type::Int(_) | Type::PTR)
            && graph.inputs(node).all(|it| matches!(graph.ty(it), Type::Int(_) | Type::PTR))
            && graph.effects(self.context, node).is_empty()
    }

    /// What stands for the value that a load with a fixed address would read when the nest starts.
    pub fn first_contents(&mut self, load: Node) -> Option<Node> {
        let (address, ty) = (Some(self.address(load)).filter(Form::is_fixed)?, self.graph.ty(load));
        let known = self.contents.iter().find(|it| it.0 == address && self.graph.ty(it.1) == ty);
        known.map(|it| it.1).or_else(|| {
            self.contents.push((address, load));
            Some(load)
        })
    }

    /// A port is fixed if all the values that flow into it, through other ports too, are equal.
    fn fixed_port(&mut self, port: Node) -> Option<Node> {
        let (mut ports, mut next): (SmallVec<[Node; 4]>, _) = ([port].into_iter().collect(), 0);
        let mut shared = None;
        while let Some(&port) = ports.get(next) {
            next += 1;
            for input in self.nest.inputs(self.graph, self.outline, port) {
                if self.graph.is_port(input) && self.holds(input) {
                    ports.extend((!ports.contains(&input)).then_some(input));
                    continue;
                }
                let value = self.fixed(input)?;
                let first = *shared.get_or_insert(value);
                self.are_twins(first, value, OUTER_DEPTH).then_some(())?;
            }
        }
        shared
    }

    /// Whether two fixed values are the same operations, with the same flags, on the same values.
    fn are_twins(&mut self, a: Node, b: Node, depth: u32) -> bool {
        let graph = self.graph;
        let shape = |it| (graph.op(it), graph.ty(it), graph.flags(it), graph.inputs(it).len());
        let is_spelled_out = self.is_pure(a) && !graph.flags(a).contains(Flags::VALUE_FACTS);
        let is_alike = depth > 0 && is_spelled_out && shape(a) == shape(b);
        a == b
            || is_alike
                && graph.inputs(a).zip(graph.inputs(b)).all(|(a, b)| {
                    self.fixed(a)
                        .zip(self.fixed(b))
                        .is_some_and(|(a, b)| self.are_twins(a, b, depth - 1))
                })
    }

    /// Describes an integer or a pointer, widened to 64 bits in this way.
    pub fn form(&mut self, node: Node, extension: Extension) -> Form {
        if let Some(value) = self.fixed(node) {
            return self.form_of_fixed(value, extension);
        }
        let extension = self.widening(node, extension);
        if let Some(known) = self.forms.get(&(node, extension)) {
            return known.clone();
        }
        let whole = Form::from(Unknown::Value(node, extension));
        self.forms.insert((node, extension), whole.clone());
        let parts = match self.graph.op(node) {
            _ if self.bits(node).is_none() => None,
            Op::Port(_) | Op::Load(_) | Op::Select => self.recurrence(node, extension),
            _ => self.take_apart(node, extension, OUTER_DEPTH),
        };
        let form = parts.filter(Form::is_small).unwrap_or(whole);
        self.forms.insert((node, extension), form.clone());
        form
    }

    /// Describes a node that [`Induction::fixed`] returned.
    fn form_of_fixed(&mut self, value: Node, extension: Extension) -> Form {
        self.form_to_depth(value, extension, OUTER_DEPTH)
    }

    fn form_to_depth(&mut self, value: Node, extension: Extension, depth: u32) -> Form {
        let extension = self.widening(value, extension);
        let constant = match extension {
            Extension::Zero => self.graph.as_unsigned(value).map(|it| it as i64),
            _ => self.graph.as_signed(value),
        };
        if let Some(constant) = constant {
            return constant.into();
        }
        if let Op::Const(Constant::Address { symbol, offset }) = self.graph.op(value) {
            // The first address seen in a symbol stands for it.
            let key = Op::Const(Constant::Address { symbol, offset: 0 });
            let first = *self
                .operations
                .entry((key, Type::PTR, Flags::empty(), SmallVec::new()))
                .or_insert(value);
            if let Op::Const(Constant::Address { offset: start, .. }) = self.graph.op(first) {
                let atom = Atom { value: first, extension };
                return Form::from(atom).shifted(i64::from(offset) - i64::from(start));
            }
        }
        let parts = (depth > 0 && self.bits(value).is_some())
            .then(|| self.take_apart(value, extension, depth - 1));
        parts.flatten().filter(Form::is_small).unwrap_or_else(|| Atom { value, extension }.into())
    }

    /// The width of a value that a form can describe.
    pub fn bits(&self, node: Node) -> Option<u32> {
        match self.graph.ty(node) {
            Type::Int(bits @ ..=64) => Some(bits),
            Type::PTR => Some(64),
            _ => None,
        }
    }

    fn widening(&self, node: Node, wanted: Extension) -> Extension {
        match (self.bits(node), wanted) {
            (Some(64), _) => Extension::None,
            (_, Extension::None) => Extension::Sign,
            _ => wanted,
        }
    }

    /// Whether an operation gives the same as it would on its widened inputs.
    fn is_exact(&self, node: Node, extension: Extension) -> bool {
        let flags = self.graph.flags(node);
        match extension {
            Extension::None => true,
            Extension::Sign => flags.intersects(Flags::NSW | Flags::DISJOINT),
            Extension::Zero => flags.intersects(Flags::NUW | Flags::DISJOINT),
        }
    }

    /// Describes an operation in terms of its inputs.
    fn take_apart(&mut self, node: Node, extension: Extension, depth: u32) -> Option<Form> {
        let graph = self.graph;
        let is_fixed = self.fixed(node).is_some();
        let exact = self.is_exact(node, extension);
        let may_wrap = !exact
            && matches!(graph.op(node), Op::Cast(Cast::Trunc) | Op::Binary(_))
            && graph.op(node) != Op::Binary(Binary::Xor);
        let part = |this: &mut Self, input: Node, extension| match this.fixed(input) {
            // Where wrapping is ruled out by a check, adding -1 is no jump of four billion.
            Some(value) if may_wrap && graph.as_signed(value).is_some() => {
                this.form_to_depth(value, Extension::Sign, 0)
            }
            Some(value) => this.form_to_depth(value, extension, depth),
            None => this.form(input, extension),
        };
        let input = |index| graph.input(node, index);
        let form = match graph.op(node) {
            Op::Gep { offset } => {
                let mut sum = part(self, input(0), extension).shifted(offset);
                for (index, scale) in graph.gep_terms(node) {
                    self.bits(index)?;
                    sum = sum.plus(&part(self, index, Extension::Sign), scale);
                }
                return Some(sum);
            }
            Op::Cast(Cast::PtrToInt | Cast::PtrToAddr)
                if self.bits(input(0)) == self.bits(node) =>
            {
                return Some(part(self, input(0), extension));
            }
            Op::Cast(Cast::ZExt) => {
                let signed = graph.flags(node).contains(Flags::NON_NEGATIVE);
                let extension = if signed { Extension::Sign } else { Extension::Zero };
                return Some(part(self, input(0), extension));
            }
            Op::Cast(Cast::SExt) if extension != Extension::Zero => {
                return Some(part(self, input(0), Extension::Sign));
            }
            // This is how LLVM writes `-1 - x`.
            Op::Binary(Binary::Xor)
                if graph.as_signed(input(1)) == Some(-1) && extension != Extension::Zero =>
            {
                return Some(Form::from(-1).plus(&part(self, input(0), extension), -1));
            }
            _ if is_fixed && !exact => return None,
            Op::Cast(Cast::Trunc) if self.bits(input(0)).is_some() => {
                part(self, input(0), extension)
            }
            Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Or)) => {
                if op == Binary::Or && !graph.flags(node).contains(Flags::DISJOINT) {
                    return None;
                }
                let sign = if op == Binary::Sub { -1 } else { 1 };
                part(self, input(0), extension).plus(&part(self, input(1), extension), sign)
            }
            Op::Binary(Binary::Mul) if !is_fixed || graph.as_signed(input(1)).is_some() => {
                part(self, input(0), extension).times(&part(self, input(1), extension))?
            }
            Op::Binary(Binary::Shl) => {
                let shift = graph.as_unsigned(input(1)).filter(|&shift| shift < 63)?;
                Form::default().plus(&part(self, input(0), extension), 1 << shift)
            }
            _ => return None,
        };
        if exact { Some(form) } else { self.unless_it_wraps(form, node, extension) }
    }

    /// Adds the premise that a form stays in the range of a narrow value.
    fn unless_it_wraps(&mut self, form: Form, node: Node, extension: Extension) -> Option<Form> {
        if form.unknowns().any(|unknown| matches!(unknown, Unknown::Value(..))) {
            return None;
        }
        let values = 1u64 << self.bits(node)?;
        let least = if extension == Extension::Sign { (values / 2) as i64 } else { 0 };
        self.provided(form.clone(), Premise { form: form.shifted(least), below: values })
    }

    fn provided(&mut self, mut form: Form, premise: Premise) -> Option<Form> {
        form.premises |= 1u32.checked_shl(self.premises.len() as u32)?;
        self.premises.push(premise);
        Some(form)
    }
}
