//! A cursor that adds nodes, for passes and for graphs made by hand.

use crate::{
    Access, AliasTags, Align, Behaviour, Binary, Cast, Compare, Constant, Flags, Graph, Label,
    LoopHints, Node, Op, Place, Region, Symbol, Type, truncate,
};

pub struct Builder<'g> {
    pub graph: &'g mut Graph,
    /// Where the next node goes.
    pub place: Place,
    /// The node whose debug location new nodes get.
    pub like: Option<Node>,
}

impl<'g> Builder<'g> {
    /// A builder at the end of the function.
    pub fn new(graph: &'g mut Graph) -> Self {
        Self::at(graph, Place::End(Graph::ROOT))
    }

    pub fn at(graph: &'g mut Graph, place: Place) -> Self {
        Self { graph, place, like: None }
    }

    /// Gives new nodes the debug location of `node`.
    #[must_use]
    pub fn like(self, node: Node) -> Self {
        Self { like: Some(node), ..self }
    }

    pub fn add(&mut self, op: Op, ty: Type, inputs: &[Node]) -> Node {
        let node = self.graph.add(self.place, op, ty, inputs);
        if let Some(like) = self.like {
            self.graph.locate(node, like);
        }
        node
    }

    /// Sets the flags of a node, and returns it.
    pub fn flagged(&mut self, node: Node, flags: Flags) -> Node {
        self.graph.set_flags(node, flags);
        node
    }

    /// An integer constant. For a type wider than 64 bits, `value` must not be negative.
    pub fn int(&mut self, ty: Type, value: i64) -> Node {
        self.graph.constant(ty, Constant::Bits(truncate(value as u64, ty.int_bits().unwrap_or(64))))
    }

    pub fn address_of(&mut self, symbol: Symbol) -> Node {
        self.graph.constant(Type::PTR, Constant::Address { symbol, offset: 0 })
    }

    pub fn binary(&mut self, op: Binary, left: Node, right: Node) -> Node {
        self.add(Op::Binary(op), self.graph.ty(left), &[left, right])
    }

    /// Compares two scalars.
    pub fn compare(&mut self, op: Compare, left: Node, right: Node) -> Node {
        self.add(Op::Compare(op), Type::BOOL, &[left, right])
    }

    /// Casts a value, unless it has the type already.
    pub fn cast(&mut self, op: Cast, value: Node, ty: Type) -> Node {
        if self.graph.ty(value) == ty { value } else { self.add(Op::Cast(op), ty, &[value]) }
    }

    pub fn select(&mut self, condition: Node, if_true: Node, if_false: Node) -> Node {
        self.add(Op::Select, self.graph.ty(if_true), &[condition, if_true, if_false])
    }

    pub fn freeze(&mut self, value: Node) -> Node {
        self.add(Op::Freeze, self.graph.ty(value), &[value])
    }

    /// The address `offset` bytes from `base`.
    pub fn offset(&mut self, base: Node, offset: i64) -> Node {
        if offset == 0 { base } else { self.add(Op::Gep { offset }, self.graph.ty(base), &[base]) }
    }

    /// The address `index * scale` bytes from `base`, where offsets have type `width`.
    pub fn element(&mut self, base: Node, index: Node, scale: i64, width: Type) -> Node {
        let scale = self.int(width, scale);
        self.add(Op::Gep { offset: 0 }, self.graph.ty(base), &[base, index, scale])
    }

    pub fn alloca(&mut self, size: u64, align: Align) -> Node {
        self.add(Op::Alloca { size, align }, Type::PTR, &[])
    }

    /// A plain load that promises nothing.
    pub fn load(&mut self, ty: Type, address: Node) -> Node {
        self.add(Op::Load(Access::default()), ty, &[address])
    }

    /// A plain store that promises nothing.
    pub fn store(&mut self, address: Node, value: Node) -> Node {
        self.add(Op::Store(Access::default()), Type::Void, &[address, value])
    }

    pub fn call(
        &mut self,
        behaviour: Behaviour,
        callee: Symbol,
        ty: Type,
        arguments: &[Node],
    ) -> Node {
        let inputs = [arguments, &[self.address_of(callee)]].concat();
        self.add(Op::Call(behaviour, AliasTags::default()), ty, &inputs)
    }

    pub fn ret(&mut self, value: Option<Node>) -> Node {
        self.add(Op::Return, Type::Void, value.as_slice())
    }

    /// A gamma, scope or theta with `N` empty regions that have no exits yet.
    pub fn structure<const N: usize>(&mut self, op: Op, inputs: &[Node]) -> (Node, [Region; N]) {
        let node = self.add(op, Type::Void, inputs);
        (node, std::array::from_fn(|_| self.graph.add_region(node)))
    }

    /// Runs `fill` at the end of a region, and comes back.
    pub fn inside<T>(&mut self, region: Region, fill: impl FnOnce(&mut Self) -> T) -> T {
        let place = std::mem::replace(&mut self.place, Place::End(region));
        let result = fill(self);
        self.place = place;
        result
    }

    /// A gamma whose two arms rejoin. Returns the ports for the values that the arms return.
    pub fn branch(
        &mut self,
        condition: Node,
        if_true: impl FnOnce(&mut Self) -> Vec<Node>,
        if_false: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Vec<Node> {
        let (gamma, [first, second]) = self.structure(Op::Branch, &[condition]);
        let values = [self.inside(first, if_true), self.inside(second, if_false)];
        let end = self.graph.end(gamma);
        let ports = self.ports_for(end, &values[0]);
        self.graph.set_exit(first, end, &values[0]);
        self.graph.set_exit(second, end, &values[1]);
        ports
    }

    /// A theta that tests at its bottom. `body` gets the loop variables, and returns whether to go
    /// round again and their next values. Returns the ports for their last values.
    pub fn repeat(
        &mut self,
        initial: &[Node],
        body: impl FnOnce(&mut Self, &[Node]) -> (Node, Vec<Node>),
    ) -> Vec<Node> {
        let (theta, [prologue, entry]) = self.structure(Op::Theta(LoopHints::empty()), &[]);
        let (head, end) =
            (self.graph.label(entry).expect("an entry has a label"), self.graph.end(theta));
        let variables = self.ports_for(head, initial);
        self.graph.set_exit(prologue, head, initial);
        self.inside(entry, |build| {
            let (more, next) = body(build, &variables);
            let (_, [again, done]) = build.structure(Op::Branch, &[more]);
            let results = build.ports_for(end, &next);
            build.graph.set_exit(again, head, &next);
            build.graph.set_exit(done, end, &next);
            results
        })
    }

    /// Gives a label without ports one for the type of each value, in this order.
    pub fn ports_for(&mut self, label: Label, values: &[Node]) -> Vec<Node> {
        let mut ports: Vec<_> = values
            .iter()
            .rev()
            .map(|&value| self.graph.add_port(label, self.graph.ty(value), &[]))
            .collect();
        ports.reverse();
        ports
    }
}
