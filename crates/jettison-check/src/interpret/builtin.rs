//! Intrinsics and library functions.

use jettison_graph::{Align, Builtin, Fill, Flags, Node, Touch, Traits, Type};

use super::{Byte, Fault, Frame, Life, Machine, Scalar, Storage};

/// A larger allocation fails.
const LARGEST_ALLOCATION: u128 = 1024;

impl Machine<'_> {
    pub(super) fn builtin(&mut self, frame: &mut Frame, node: Node, builtin: Builtin) -> Scalar {
        let (graph, first) = (frame.graph, self.input(frame, node, 0).scalar());
        match builtin {
            Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet => {
                self.fill_or_copy(frame, node, builtin);
            }
            Builtin::LifetimeStart | Builtin::LifetimeEnd => {
                let starts = builtin == Builtin::LifetimeStart;
                if let Some((object, _)) = self.out.memory.position(first) {
                    let memory = &mut self.out.memory;
                    memory.objects[object].life = if starts { Life::Live } else { Life::Dormant };
                    memory.fill(object, if starts { Byte::UNDEF } else { Byte::POISON });
                }
            }
            Builtin::ScopeDeclaration => {
                if let Some(scopes) = graph.op(node).tags().scopes.expand() {
                    frame.scopes.declare(&graph.scope_sets[scopes].within);
                }
            }
            Builtin::Allocate { size, count, fill } => {
                let factors = [size, count].into_iter().flatten();
                let size: u128 = factors.map(|it| self.number(frame, node, it.into())).product();
                self.charge_inaccessible(Traits::empty());
                if size <= LARGEST_ALLOCATION {
                    let fill = if fill == Fill::Zero { Byte::of(0) } else { Byte::UNDEF };
                    return self.out.memory.allocate(
                        size as usize,
                        Align::of(16),
                        Storage::Heap,
                        fill,
                    );
                }
            }
            Builtin::Free(argument) => {
                self.free(frame, node, self.input(frame, node, argument.into()).scalar());
            }
            Builtin::Marker => {}
            Builtin::StackRestore | Builtin::ThreadLocal => {
                unimplemented!("no generated program calls {builtin:?}")
            }
        }
        Scalar::default()
    }

    fn fill_or_copy(&mut self, frame: &mut Frame, node: Node, builtin: Builtin) {
        let [to, from] = [0, 1].map(|index| self.input(frame, node, index).scalar());
        let length = self.number(frame, node, 2).min(LARGEST_ALLOCATION + 1) as usize;
        if frame.graph.flags(node).contains(Flags::VOLATILE) {
            self.charge_inaccessible(Traits::NO_SYNC | Traits::WILL_RETURN);
            self.emit(frame.site(node), "copy or fill", length, to, Scalar::default());
        }
        if length == 0 {
            return;
        }
        let bytes = if builtin == Builtin::MemSet {
            vec![self.layout.encode(Type::I8, &from.into())[0]; length]
        } else {
            let Some(source) = self.touch(frame, node, from, length, Touch::READ) else { return };
            if builtin == Builtin::MemCopy
                && (1..length as u128).contains(&to.bits.abs_diff(from.bits))
            {
                self.fault(frame.site(node), Fault::OverlappingCopy);
            }
            self.out.memory.bytes[source].to_vec()
        };
        self.write(frame, node, to, &bytes);
    }

    fn free(&mut self, frame: &mut Frame, node: Node, pointer: Scalar) {
        self.charge_inaccessible(Traits::NO_FREE);
        match self.out.memory.position(pointer) {
            Some((object, 0)) if self.out.memory.objects[object].storage == Storage::Heap => {
                let size = self.out.memory.objects[object].range.len();
                self.touch(frame, node, pointer, size, Touch::WRITE);
                self.out.memory.objects[object].life = Life::Gone;
            }
            _ if pointer == Scalar::default() => {}
            _ => self.fault(frame.site(node), Fault::BadFree),
        }
    }
}
