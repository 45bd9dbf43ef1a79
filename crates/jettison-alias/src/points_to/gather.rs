//! Turns the nodes of every function into constraints.
//!
//! Only plain pointers are followed. One that goes into an integer, a vector, an aggregate or
//! another address space escapes, and one that comes out of these may point to anything escaped.

use cranelift_entity::{EntityRef, SecondaryMap};
use jettison_graph::{
    BehaviourData, Builtin, Capture, Cast, Constant, Context, Fill, Flags, Graph, Module, Node, Op,
    ParamTraits, Policy, Symbol, Touch, Traits, Type,
};

use super::constraints::{
    Bytes, CELL, Constraints, Ends, Offset, Site, SiteData, Use, Variable, WIDEST,
};

/// The pointers of a variable, moved by some bytes. So a GEP needs no variable of its own.
#[derive(Clone, Copy)]
pub(super) struct Value {
    variable: Variable,
    offset: Offset,
}

impl From<Variable> for Value {
    fn from(variable: Variable) -> Self {
        Self { variable, offset: Offset::ZERO }
    }
}

pub(super) struct Gatherer<'m> {
    pub context: &'m Context,
    pub constraints: Constraints,
    /// For each function, the variable of each node.
    pub nodes: SecondaryMap<Symbol, Vec<Variable>>,
    /// The loads of pointers that are followed.
    pub loads: Vec<(Symbol, Node, Variable)>,
    /// The variables of `noalias` parameters and results.
    pub restricted: Vec<Variable>,
    /// The direct calls of functions whose body is known, each with its callee's number of parameters.
    pub calls: Vec<(&'m Graph, Node, u32)>,
    pub null: Variable,
    /// Offsets that wrap at fewer than 32 bits are not followed.
    counts_bytes: bool,
    /// By node of the function at hand.
    values: Vec<Option<Value>>,
}

impl<'m> Gatherer<'m> {
    pub fn run(module: &'m Module) -> Self {
        let null_is_valid =
            module.graphs.iter().any(|it| it.policy.contains(Policy::NULL_IS_VALID));
        let mut this = Self {
            context: &module.context,
            constraints: Constraints::default(),
            nodes: SecondaryMap::new(),
            loads: Vec::new(),
            restricted: Vec::new(),
            calls: Vec::new(),
            null: if null_is_valid { Variable::OUTSIDE } else { Variable::NOTHING },
            counts_bytes: module.context.layout.space(0).index_bits >= 32,
            values: Vec::new(),
        };
        this.declare_symbols();
        module.graphs.iter().for_each(|graph| this.declare_function(graph));
        module.graphs.iter().for_each(|graph| this.function(graph));
        if null_is_valid {
            this.admit_null();
        }
        this
    }

    fn declare_function(&mut self, graph: &Graph) {
        if !self.context.symbols[graph.symbol].linkage.is_exact()
            || graph.policy.intersects(Policy::NAKED | Policy::COROUTINE)
        {
            return;
        }
        let result = self.constraints.variable();
        let ends = self.start_ends(result, graph.params.len());
        for param in &graph.params {
            let variable = self.variable_of_type(graph.ty(param.node));
            self.constraints.ends.push(variable);
        }
        self.constraints.functions[Site::of(graph.symbol)] = Some(ends);
    }

    fn start_ends(&mut self, result: Variable, count: usize) -> Ends {
        self.constraints.ends.push(result);
        Ends { start: self.constraints.ends.len() as u32 - 1, count: count as u32 }
    }

    fn variable_of_type(&mut self, ty: Type) -> Variable {
        if ty == Type::PTR { self.constraints.variable() } else { Variable::OUTSIDE }
    }

    fn function(&mut self, graph: &'m Graph) {
        self.values.clear();
        self.values.resize(graph.node_count(), None);
        let ends = self.constraints.functions[Site::of(graph.symbol)];
        for (index, param) in graph.params.iter().enumerate() {
            let passed = ends.map_or(Variable::OUTSIDE, |it| self.constraints.inputs(it)[index]);
            let mut value = passed.into();
            if param.traits.contains(ParamTraits::BY_VALUE) && graph.ty(param.node) == Type::PTR {
                value = self.allocate(graph, param.node);
                let size = graph.pointer_facts.get(&param.node).map(|it| it.dereferenceable);
                self.copy_memory(value, passed.into(), size.filter(|&size| size > 0));
            } else if param.traits.contains(ParamTraits::NO_ALIAS) {
                self.restricted.push(passed);
            }
            self.values[param.node.index()] = Some(value);
        }
        let result = ends.map_or(Variable::OUTSIDE, |ends| self.constraints.result(ends));
        graph.live_nodes().for_each(|node| self.node(graph, node, result));
        let variable = |value: &Option<Value>| value.map_or(Variable::NOTHING, |it| it.variable);
        self.nodes[graph.symbol] = self.values.iter().map(variable).collect();
    }

    fn node(&mut self, graph: &'m Graph, node: Node, result: Variable) {
        let ty = graph.ty(node);
        let is_pointer = ty == Type::PTR;
        let input = |this: &mut Self, index| this.value(graph, graph.input(node, index));
        let volatile = graph.flags(node).contains(Flags::VOLATILE);
        let value = match graph.op(node) {
            Op::Param(_) | Op::Binary(_) | Op::Compare(_) | Op::Cast(Cast::PtrToAddr) => return,
            Op::Branch | Op::Switch(_) | Op::Scope | Op::Theta(_) => return,
            Op::Port(_) | Op::Select if !is_pointer => return,
            Op::Const(constant) => self.constant(constant),
            Op::Gep { offset } if is_pointer => {
                let is_constant = graph.stored_inputs(node).len() == 1;
                let base = input(self, 0);
                self.moved(base, if is_constant { Offset::new(offset) } else { Offset::ANY })
            }
            Op::Freeze if is_pointer => input(self, 0),
            op @ (Op::Port(_) | Op::Select) => {
                let merged = self.value(graph, node).variable;
                for source in graph.inputs(node).skip(usize::from(op == Op::Select)) {
                    let source = self.value(graph, source);
                    self.flow(source, merged);
                }
                return;
            }
            Op::Alloca { .. } => self.allocate(graph, node),
            Op::Load(_) if !volatile => {
                let address = input(self, 0);
                let loaded = self.load(address, self.context.size_of(ty), is_pointer);
                if loaded != Variable::OUTSIDE {
                    self.loads.push((graph.symbol, node, loaded));
                }
                loaded.into()
            }
            Op::Store(_) if !volatile => {
                let (address, stored) = (input(self, 0), self.stored(graph, graph.input(node, 1)));
                return self.store(
                    address,
                    self.context.size_of(graph.accessed_type(node)),
                    stored,
                );
            }
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) => {
                let address = input(self, 0);
                self.expose(address, self.context.size_of(graph.accessed_type(node)), Touch::all());
                self.escape_all(graph, graph.inputs(node).skip(1))
            }
            Op::Call(behaviour, _) => self.call(graph, node, &self.context.behaviours[behaviour]),
            Op::Return => {
                let returned = graph.inputs(node).next().map(|value| self.value(graph, value));
                return self.flow(returned.unwrap_or(Variable::OUTSIDE.into()), result);
            }
            _ => self.escape_all(graph, graph.inputs(node)),
        };
        match self.values[node.index()] {
            _ if !is_pointer => self.escape(value),
            Some(used_earlier) => self.flow(value, used_earlier.variable),
            None => self.values[node.index()] = Some(value),
        }
    }

    fn call(&mut self, graph: &'m Graph, call: Node, behaviour: &BehaviourData) -> Value {
        let symbol = graph.callee(call);
        let target = graph.inputs(call).next_back().expect("a call has a callee");
        let callee = self.value(graph, target);
        let body = symbol.and_then(|symbol| self.constraints.functions[Site::of(symbol)]);
        let result = if behaviour.traits.contains(Traits::HIDDEN_EFFECTS) {
            self.escape_all(graph, graph.inputs(call))
        } else if let Some(body) = body {
            self.calls.push((graph, call, body.count));
            self.direct_call(graph, call, body)
        } else if symbol.is_some() || callee.variable == Variable::OUTSIDE {
            self.outside_call(graph, call, behaviour)
        } else {
            let result = self.variable_of_type(graph.ty(call));
            let ends = self.start_ends(result, graph.arguments(call).len());
            for argument in graph.arguments(call) {
                let value = self.value(graph, argument);
                let variable = self.variable_for(value);
                self.constraints.ends.push(variable);
            }
            self.constraints.uses.push((callee.variable, Use::Call(ends)));
            result.into()
        };
        if behaviour.traits.contains(Traits::FRESH_RESULT) {
            self.restricted.push(result.variable);
        }
        result
    }

    fn direct_call(&mut self, graph: &Graph, call: Node, body: Ends) -> Value {
        let mut arguments = graph.arguments(call);
        for index in 0..body.count as usize {
            let value = arguments.next().map(|argument| self.value(graph, argument));
            let parameter = self.constraints.inputs(body)[index];
            self.flow(value.unwrap_or(Variable::OUTSIDE.into()), parameter);
        }
        self.escape_all(graph, arguments);
        if graph.ty(call) == Type::Void { Variable::NOTHING } else { self.constraints.result(body) }
            .into()
    }

    /// A call of which only its declared behaviour is known.
    fn outside_call(&mut self, graph: &Graph, call: Node, behaviour: &BehaviourData) -> Value {
        let argument = |this: &mut Self, index| this.value(graph, graph.input(call, index));
        let length = || graph.as_unsigned(graph.input(call, 2));
        let plain = !graph.flags(call).contains(Flags::VOLATILE);
        match behaviour.builtin {
            Some(Builtin::MemCopy | Builtin::MemMove) if plain => {
                let (to, from) = (argument(self, 0), argument(self, 1));
                self.copy_memory(to, from, length());
            }
            Some(Builtin::MemSet) if plain => {
                let (to, byte) = (argument(self, 0), self.stored(graph, graph.input(call, 1)));
                self.store(to, length(), byte);
            }
            Some(Builtin::ThreadLocal) => return argument(self, 0),
            Some(Builtin::LifetimeStart | Builtin::LifetimeEnd | Builtin::Marker) => {}
            Some(Builtin::Free(_)) if graph.ty(call) == Type::Void => {}
            _ => return self.unknown_call(graph, call, behaviour),
        }
        Variable::OUTSIDE.into()
    }

    fn unknown_call(&mut self, graph: &Graph, call: Node, behaviour: &BehaviourData) -> Value {
        let result = self.variable_of_type(graph.ty(call));
        let calls_back = !behaviour.traits.contains(Traits::NO_CALLBACK);
        // Even a pointer that is not kept could be handed to one of our functions, which would take
        // it for an outside one and might reach the same object by another way.
        let hands_on = calls_back && !behaviour.other.is_empty();
        for (index, argument) in graph.arguments(call).enumerate() {
            let (value, passing) = (self.value(graph, argument), behaviour.passing(index));
            if passing.capture > Capture::Returned || hands_on && passing.by_value.is_none() {
                self.escape(value);
                continue;
            }
            self.expose(value, passing.by_value, passing.touch);
            if calls_back && value.variable > Variable::NOTHING {
                // If it is a function, it may be called with anything.
                let ends = self.start_ends(Variable::OUTSIDE, 0);
                self.constraints.uses.push((value.variable, Use::Call(ends)));
            }
            if passing.capture == Capture::Returned {
                self.flow(Value { offset: Offset::ANY, ..value }, result);
            }
        }
        let mut own = Variable::OUTSIDE.into();
        if behaviour.traits.contains(Traits::FRESH_RESULT) {
            own = self.allocate(graph, call);
            let is_blank = matches!(behaviour.builtin, Some(Builtin::Allocate { fill, .. }) if fill != Fill::Unknown);
            if !is_blank {
                // Its maker may have put pointers there, as `realloc` does.
                self.expose(own, None, Touch::WRITE);
            }
            if behaviour.other.contains(Touch::WRITE) {
                // It may keep a list of what it hands out, as pools and `fopen` do.
                self.escape(own);
            }
        }
        self.flow(own, result);
        result.into()
    }

    #[inline]
    fn value(&mut self, graph: &Graph, node: Node) -> Value {
        match self.values[node.index()] {
            Some(value) => value,
            None if graph.ty(node) != Type::PTR => Variable::OUTSIDE.into(),
            None => *self.values[node.index()].insert(self.constraints.variable().into()),
        }
    }

    /// What storing a node puts into memory. Zeroes are null, whatever their type.
    fn stored(&mut self, graph: &Graph, node: Node) -> Variable {
        let is_zero = graph.op(node) == Op::Const(Constant::Bits(0));
        let value = if is_zero { self.null.into() } else { self.value(graph, node) };
        self.variable_for(value)
    }

    pub fn moved(&self, value: Value, by: Offset) -> Value {
        Value {
            offset: if self.counts_bytes { value.offset.plus(by) } else { Offset::ANY },
            ..value
        }
    }

    pub fn variable_for(&mut self, value: Value) -> Variable {
        if value.offset == Offset::ZERO || value.variable <= Variable::NOTHING {
            return value.variable;
        }
        let variable = self.constraints.variable();
        self.flow(value, variable);
        variable
    }

    #[inline]
    fn flow(&mut self, from: Value, to: Variable) {
        let is_idle =
            from.variable == to && (to == Variable::OUTSIDE || from.offset == Offset::ZERO);
        if from.variable != Variable::NOTHING && !is_idle {
            self.constraints.uses.push((from.variable, Use::Copy(to, from.offset)));
        }
    }

    #[inline]
    pub fn escape(&mut self, value: Value) {
        self.flow(value, Variable::OUTSIDE);
    }

    /// Hands values to code that is not followed, and returns what that code may give back.
    fn escape_all(&mut self, graph: &Graph, nodes: impl Iterator<Item = Node>) -> Value {
        for node in nodes {
            let value = self.value(graph, node);
            self.escape(value);
        }
        Variable::OUTSIDE.into()
    }

    /// Lets code that is not followed read or write the bytes behind a pointer.
    fn expose(&mut self, address: Value, size: Option<u64>, touch: Touch) {
        if touch.contains(Touch::READ) {
            self.load(address, size, false);
        }
        if touch.contains(Touch::WRITE) {
            self.store(address, size, Variable::OUTSIDE);
        }
    }

    fn load(&mut self, address: Value, size: Option<u64>, is_followed: bool) -> Variable {
        if address.variable == Variable::OUTSIDE {
            return Variable::OUTSIDE;
        }
        let loaded = if is_followed { self.constraints.variable() } else { Variable::OUTSIDE };
        let load = Use::Load(loaded, Bytes::new(address.offset, size));
        self.constraints.uses.push((address.variable, load));
        loaded
    }

    fn store(&mut self, address: Value, size: Option<u64>, stored: Variable) {
        if address.variable == Variable::OUTSIDE {
            return self.escape(stored.into());
        }
        let store = Use::Store(stored, Bytes::new(address.offset, size));
        self.constraints.uses.push((address.variable, store));
    }

    /// A short copy goes cell by cell, so that fields stay apart.
    fn copy_memory(&mut self, to: Value, from: Value, size: Option<u64>) {
        let Some(size) = size.filter(|&size| size <= WIDEST.into()) else {
            let all = self.load(from, None, true);
            return self.store(to, None, all);
        };
        for start in (0..size).step_by(CELL.into()) {
            let (step, size) = (Offset::new(start), Some((size - start).min(CELL.into())));
            let piece = self.load(self.moved(from, step), size, true);
            self.store(self.moved(to, step), size, piece);
        }
    }

    fn allocate(&mut self, graph: &Graph, node: Node) -> Value {
        let site = SiteData { symbol: graph.symbol, node: Some(node), fixed: false };
        let (site, variable) = (self.constraints.sites.push(site), self.constraints.variable());
        self.constraints.addresses.push((variable, site));
        if graph.policy.contains(Policy::COROUTINE) {
            // It may come to lie in the frame, which the coroutine's handle points to.
            self.escape(variable.into());
        }
        variable.into()
    }
}
