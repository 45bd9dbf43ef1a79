//! What each node yields.

use jettison_graph::{Binary, Cast, Compare, Edits, Flags, Node, Op, Type};

use super::value::{mask, signed};
use super::{
    Blur, Byte, Ending, Fault, Frame, Life, Machine, Promise, Scalar, Storage, Value, arithmetic,
};

impl Machine<'_> {
    pub(super) fn execute(&mut self, frame: &mut Frame, node: Node) -> Result<Value, Ending> {
        let value = match frame.graph.op(node) {
            Op::Load(access) => self.load(frame, node, access)?,
            Op::Store(access) => self.store(frame, node, access)?,
            Op::Atomic(access) => self.update(frame, node, access)?,
            Op::Fence(ordering) => self.fence(frame, node, ordering)?,
            Op::Call(behaviour, _) => self.call(frame, node, behaviour)?,
            Op::Alloca { size, align } => {
                let counted = frame.graph.inputs(node).len() > 0;
                let count = if counted { self.number(frame, node, 0).min(64) } else { 1 };
                let (size, memory) = (size as usize * count as usize, &mut self.out.memory);
                let slot = memory.allocate(size, align, Storage::Stack, Byte::UNDEF);
                if self.program.dormant.contains(&frame.site(node)) {
                    let object = memory.objects.len() - 1;
                    memory.objects[object].life = Life::Dormant;
                    memory.fill(object, Byte::POISON);
                }
                return Ok(slot.into());
            }
            _ => {
                let value = self.compute(frame, node);
                if matches!(value, Value::Scalar(Scalar { poison: true, .. }))
                    && frame.graph.inputs(node).all(|it| self.value(frame, it).is_defined())
                {
                    self.out.blurs.push((frame.site(node), Blur::Poisoned));
                }
                return Ok(value);
            }
        };
        Ok(self.hold_to_facts(frame, node, value))
    }

    /// Applies what a load, call or parameter says about its value.
    pub(super) fn hold_to_facts(&mut self, frame: &Frame, node: Node, mut value: Value) -> Value {
        let (flags, site, scalar) = (frame.graph.flags(node), frame.site(node), value.scalar());
        if flags.contains(Flags::VALUE_FACTS) && scalar.bits == 0 {
            self.out.blurs.push((site, Blur::Poisoned));
            value = Value::POISON;
        }
        if flags.contains(Flags::NO_UNDEF) {
            self.require(value.is_defined(), site, Promise::NoUndef);
        }
        if frame.graph.ty(node).is_pointer()
            && let Some(&facts) = frame.graph.pointer_facts.get(&node)
        {
            self.check_pointer(site, value.scalar(), facts);
        }
        value
    }

    fn compute(&mut self, frame: &Frame, node: Node) -> Value {
        let (graph, layout) = (frame.graph, self.layout);
        let (ty, first) = (graph.ty(node), self.input(frame, node, 0));
        let source = graph.ty(graph.input(node, 0));
        let replaced = |index: usize, part| {
            let mut parts = first.parts().to_vec();
            parts[index] = part;
            Value::Parts(parts.into())
        };
        let lane = |index: Value| {
            let index = index.scalar();
            let fits = index.is_number() && index.bits < first.parts().len() as u128;
            fits.then_some(index.bits as usize)
        };
        let poison = || layout.filled(ty, |_| Scalar::POISON);
        match graph.op(node) {
            Op::Binary(op) => {
                let second = self.input(frame, node, 1);
                self.zip(ty, &first, &second, &mut |this, width, a, b| {
                    this.binary(frame, node, op, width, [a, b])
                })
            }
            Op::Compare(op) => {
                let second = self.input(frame, node, 1);
                self.zip(source, &first, &second, &mut |this, width, a, b| {
                    let [a, b] = this.comparable(op, width, a, b);
                    arithmetic::compare(op, graph.flags(node), width, a, b)
                })
            }
            Op::Cast(Cast::Bitcast) => layout.decode(ty, &layout.encode(source, &first)),
            Op::Cast(op) => self.cast(frame, node, op, first.scalar()).into(),
            Op::Select => {
                let [yes, no] = [1, 2].map(|index| self.input(frame, node, index));
                match first.scalar() {
                    Scalar { poison: true, .. } => poison(),
                    Scalar { undef: 0, bits, .. } => {
                        if bits == 0 {
                            no
                        } else {
                            yes
                        }
                    }
                    _ => self.zip(ty, &yes, &no, &mut |_, width, a, b| match a {
                        _ if a == b => a,
                        _ if a.poison || b.poison => Scalar::POISON,
                        _ => Scalar::undef(width),
                    }),
                }
            }
            Op::Freeze => self.zip(ty, &first, &first, &mut |this, width, a, _| {
                let open = if a.poison { mask(width) } else { a.undef };
                let choice = u128::from(this.steps_left).wrapping_mul(u128::MAX / 0x1_0003) >> 7;
                if this.is_original() {
                    Scalar { undef: open, poison: false, ..a }
                } else {
                    Scalar { bits: a.bits | choice & open, undef: 0, poison: false, ..a }
                }
            }),
            Op::Gep { offset } => self.gep(frame, node, first.scalar(), offset).into(),
            Op::ExtractLane => lane(self.input(frame, node, 1))
                .map_or_else(poison, |index| first.parts()[index].clone()),
            Op::InsertLane => lane(self.input(frame, node, 2))
                .map_or_else(poison, |index| replaced(index, self.input(frame, node, 1))),
            Op::ExtractField(index) => first.parts()[index as usize].clone(),
            Op::InsertField(index) => replaced(index as usize, self.input(frame, node, 1)),
            op => unimplemented!("{op:?} has no known meaning"),
        }
    }

    /// Combines two values of one type, scalar by scalar. `combine` is also told the width.
    fn zip(
        &mut self,
        ty: Type,
        a: &Value,
        b: &Value,
        combine: &mut impl FnMut(&mut Self, u32, Scalar, Scalar) -> Scalar,
    ) -> Value {
        if let (Value::Scalar(a), Value::Scalar(b)) = (a, b) {
            return combine(self, self.layout.width(ty), *a, *b).into();
        }
        let parts = self.layout.parts(ty).into_iter().zip(a.parts().iter().zip(b.parts()));
        Value::Parts(parts.map(|((_, ty), (a, b))| self.zip(ty, a, b, combine)).collect())
    }

    /// The original may not depend on where its objects lie.
    fn hide_address(&self, scalar: Scalar, width: u32) -> Scalar {
        let hidden = self.is_original() && scalar.provenance.is_some() && !scalar.poison;
        if hidden { Scalar::undef(width) } else { scalar }
    }

    fn binary(
        &mut self,
        frame: &Frame,
        node: Node,
        op: Binary,
        width: u32,
        [mut a, mut b]: [Scalar; 2],
    ) -> Scalar {
        let flags = frame.graph.flags(node);
        if op == Binary::Xor && !b.is_number() {
            self.out.blurs.push((frame.site(node), Blur::Indefinite));
        }
        let objects = [a, b].map(|it| self.out.memory.rest(it).map(|it| it.0));
        match (op, objects) {
            (Binary::Sub, [Some(x), Some(y)]) if x == y && flags.is_empty() => {
                (a.provenance, b.provenance) = (None, None);
            }
            (Binary::Add | Binary::Sub, _) if b.provenance.is_none() && flags.is_empty() => {}
            _ => (a, b) = (self.hide_address(a, width), self.hide_address(b, width)),
        }
        arithmetic::binary(op, flags, width, a, b).unwrap_or_else(|| {
            self.fault(frame.site(node), Fault::Division);
            Scalar::default()
        })
    }

    /// The two inputs of a comparison, as undef if the answer depends on where objects lie.
    fn comparable(&self, op: Compare, width: u32, a: Scalar, b: Scalar) -> [Scalar; 2] {
        let memory = &self.out.memory;
        let apart = |it| {
            it == Scalar::default()
                || memory.rest(it).is_some_and(|(object, rest)| {
                    !rest.is_empty() && memory.objects[object].life == Life::Live
                })
        };
        let together = memory.rest(a).zip(memory.rest(b)).is_some_and(|(x, y)| x.0 == y.0);
        let known = match op {
            Compare::Eq | Compare::Ne => together || apart(a) && apart(b),
            Compare::Ult | Compare::Ule | Compare::Ugt | Compare::Uge => together,
            _ => false,
        };
        if known { [a, b] } else { [a, b].map(|it| self.hide_address(it, width)) }
    }

    fn cast(&mut self, frame: &Frame, node: Node, op: Cast, mut scalar: Scalar) -> Scalar {
        let graph = frame.graph;
        let [from, to] = [graph.input(node, 0), node].map(|it| self.layout.width(graph.ty(it)));
        match op {
            Cast::PtrToInt if self.is_original() => self.capture(scalar),
            Cast::PtrToInt => {}
            // The optimizer may not rebuild a pointer from an integer.
            Cast::IntToPtr if !self.is_original() && graph.edits(node).contains(Edits::NEW) => {
                scalar.provenance = None;
            }
            Cast::IntToPtr => {}
            _ => scalar = self.hide_address(scalar, from),
        }
        arithmetic::cast(op, graph.flags(node), from, to, scalar)
    }

    fn gep(&mut self, frame: &Frame, node: Node, base: Scalar, offset: i64) -> Scalar {
        let (graph, width) = (frame.graph, self.layout.width(Type::PTR));
        let flags = graph.flags(node);
        let unknown = if flags.is_empty() { Scalar::undef(width) } else { Scalar::POISON };
        let (mut total, mut backward, mut vague) = (i128::from(offset), offset < 0, false);
        for (index, scale) in graph.gep_terms(node) {
            let bits = self.layout.width(graph.ty(index));
            let index = self.hide_address(self.value(frame, index).scalar(), bits);
            if index.poison {
                return Scalar::POISON;
            }
            let term = signed(index.bits, bits) * i128::from(scale);
            total = total.wrapping_add(term);
            (backward, vague) = (backward || term < 0, vague || index.undef != 0);
        }
        if base.poison || base.undef != 0 || vague {
            return if base.poison { base } else { unknown };
        }
        let address = base.bits as i128 + total;
        let result = Scalar { bits: address as u128 & mask(width), ..base };
        let wraps = result.bits as i128 != address;
        let inside = |pointer| self.out.memory.rest(pointer).is_some();
        // Whether an address outside its object wraps depends on where the object lies.
        let confined = flags.contains(Flags::INBOUNDS) || self.is_original() && !flags.is_empty();
        let broken = !flags.is_empty() && wraps
            || flags.contains(Flags::NUW) && backward
            || confined && total != 0 && !(inside(base) && inside(result));
        if broken { Scalar::POISON } else { result }
    }
}
