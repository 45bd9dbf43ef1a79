//! Loads, stores, atomics and the other thread.

use std::ops::Range;

use cranelift_entity::EntityRef;
use jettison_graph::{Access, Edits, Flags, Node, Ordering, PointerFacts, Touch, Traits, Type};

use super::{
    Byte, Ending, Event, Fault, Footprint, Frame, Life, Machine, Promise, Scalar, Site, Storage,
    Stored, Value,
};

impl Machine<'_> {
    /// Checks and records an access, all but its contents. `None` if it cannot be made.
    pub(super) fn touch(
        &mut self,
        frame: &mut Frame,
        node: Node,
        pointer: Scalar,
        size: usize,
        how: Touch,
    ) -> Option<Range<usize>> {
        let (graph, site, writes) = (frame.graph, frame.site(node), how.contains(Touch::WRITE));
        let located = self.out.memory.locate(pointer, size, writes);
        let (object, bytes) = located.map_err(|fault| self.fault(site, fault)).ok()?;
        let races = self.thread_depth.is_some()
            && self.out.memory.history[bytes.clone()]
                .iter()
                .any(|byte| byte.written >= self.released || writes && byte.read >= self.released);
        if Some(graph.symbol) == self.program.thread && self.abstains(races) {
            return None;
        }
        if races && (writes || !self.is_added(frame, node)) {
            self.fault(site, Fault::Race);
        }
        let access = graph.op(node).access().unwrap_or_default();
        let align = self.out.memory.alignment(pointer);
        self.require(access.align <= align, site, Promise::Alignment(align));
        self.check_tags(frame, node, bytes.clone(), how);
        if !writes && self.is_added(frame, node) {
            return Some(bytes);
        }

        // LLVM takes a volatile or ordered access to both read and write.
        let special = graph.flags(node).contains(Flags::VOLATILE) || is_ordered(access.ordering);
        let declared = if special { Touch::all() } else { how };
        let exclusive = self.charge_calls(pointer, object, bytes.clone(), how, declared);
        // What `writable` lets a function store on entry is only the value that was there.
        if self.program.footprints && !graph.floats(node) {
            let (activation, lap) = (frame.activation, frame.lap);
            let own = Footprint { site, activation, lap, bytes: bytes.clone(), writes };
            let callers = self.calls.iter().map(|call| call.footprint(&own));
            self.out.footprints.extend(callers.chain([own.clone()]));
        }

        self.changes += u32::from(writes);
        let shared = self.out.memory.objects[object].storage == Storage::Global;
        let watches_reads = self.is_original();

        for (byte, history) in bytes.clone().zip(&mut self.out.memory.history[bytes.clone()]) {
            if self.thread_depth.is_some() {
                history.changed |= writes;
            } else if writes {
                if shared && history.written != self.interval {
                    self.out.stores.push(Stored { byte, interval: self.interval, exclusive, site });
                }
                (history.written, history.changed) = (self.interval, true);
            } else if watches_reads {
                history.read = self.interval;
            }
        }
        Some(bytes)
    }

    fn is_added(&self, frame: &Frame, node: Node) -> bool {
        !self.is_original() && frame.graph.edits(node).intersects(Edits::NEW | Edits::SPECULATED)
    }

    fn abstains(&mut self, races: bool) -> bool {
        let earlier = self.original.and_then(|it| it.abstentions.get(self.out.abstentions.len()));
        let abstains = earlier.copied().unwrap_or(races);
        self.out.abstentions.push(abstains);
        abstains
    }

    pub(super) fn check_pointer(&mut self, site: Site, pointer: Scalar, facts: PointerFacts) {
        let memory = &self.out.memory;
        let rest = memory.rest(pointer).filter(|it| memory.objects[it.0].life != Life::Gone);
        let align = memory.alignment(pointer);
        let dereferenceable = rest.map_or(0, |it| it.1.len() as u64);
        if align < facts.align || dereferenceable < facts.dereferenceable {
            self.require(false, site, Promise::Pointer(PointerFacts { dereferenceable, align }));
        }
    }

    pub(super) fn check_invariants(&mut self) {
        for (site, bytes) in std::mem::take(&mut self.invariants) {
            let kept = self.out.memory.history[bytes].iter().all(|history| !history.changed);
            self.require(kept, site, Promise::Invariant);
        }
    }

    fn read(&mut self, frame: &mut Frame, node: Node, ty: Type) -> Value {
        let pointer = self.input(frame, node, 0).scalar();
        let Some(bytes) = self.touch(frame, node, pointer, self.layout.size(ty), Touch::READ)
        else {
            return self.layout.filled(ty, |_| Scalar::default());
        };
        if frame.graph.flags(node).contains(Flags::INVARIANT) {
            self.invariants.push((frame.site(node), bytes.clone()));
        }
        self.layout.decode(ty, &self.out.memory.bytes[bytes])
    }

    pub(super) fn write(&mut self, frame: &mut Frame, node: Node, to: Scalar, bytes: &[Byte]) {
        if let Some(range) = self.touch(frame, node, to, bytes.len(), Touch::WRITE) {
            self.out.memory.bytes[range].copy_from_slice(bytes);
            let pointers = bytes.iter().filter(|it| it.position == 0 && it.provenance.is_some());
            pointers.for_each(|byte| self.capture(byte.scalar()));
        }
    }

    /// Writes the last input of a store or update, and returns it.
    fn write_operand(&mut self, frame: &mut Frame, node: Node) -> Value {
        let graph = frame.graph;
        let value = self.input(frame, node, graph.inputs(node).len() - 1);
        let bytes = self.layout.encode(graph.accessed_type(node), &value);
        self.write(frame, node, self.input(frame, node, 0).scalar(), &bytes);
        value
    }

    pub(super) fn load(
        &mut self,
        frame: &mut Frame,
        node: Node,
        access: Access,
    ) -> Result<Value, Ending> {
        let value = self.read(frame, node, frame.graph.ty(node));
        self.announce(frame, node, "load", &value);
        self.synchronize(access.ordering, Touch::READ).map(|()| value)
    }

    pub(super) fn store(
        &mut self,
        frame: &mut Frame,
        node: Node,
        access: Access,
    ) -> Result<Value, Ending> {
        let value = self.write_operand(frame, node);
        self.announce(frame, node, "store", &value);
        if frame.graph.flags(node).contains(Flags::VOLATILE) {
            self.disprove(Traits::WILL_RETURN);
            let target = self.out.memory.position(self.input(frame, node, 0).scalar());
            let halts = self.program.halt.is_some_and(|halt| target == Some((halt.index(), 0)));
            if halts && self.number(frame, node, 1) != 0 {
                return Err(Ending::Halted);
            }
        }
        self.synchronize(access.ordering, Touch::WRITE).map(|()| Value::POISON)
    }

    pub(super) fn update(
        &mut self,
        frame: &mut Frame,
        node: Node,
        access: Access,
    ) -> Result<Value, Ending> {
        let old = self.read(frame, node, frame.graph.accessed_type(node));
        let compares = frame.graph.inputs(node).len() == 3;
        if compares && self.is_original() {
            let pointer = self.input(frame, node, 0).scalar();
            if !old.scalar().is_number() || self.out.memory.locate(pointer, 1, true).is_err() {
                self.fault(frame.site(node), Fault::Indeterminate);
            }
        }
        let writes = !compares || old.scalar().bits == self.number(frame, node, 1);
        if writes {
            self.write_operand(frame, node);
        }
        self.announce(frame, node, "update", &old);
        self.synchronize(access.ordering, if writes { Touch::all() } else { Touch::READ })?;
        Ok(old)
    }

    pub(super) fn fence(
        &mut self,
        frame: &Frame,
        node: Node,
        ordering: Ordering,
    ) -> Result<Value, Ending> {
        self.emit(frame.site(node), "fence", 0, Scalar::default(), Scalar::default());
        self.charge_everything(Touch::all());
        self.synchronize(ordering, Touch::all()).map(|()| Value::POISON)
    }

    /// Makes an event of an access that is volatile or ordered.
    fn announce(&mut self, frame: &Frame, node: Node, what: &'static str, value: &Value) {
        let graph = frame.graph;
        let volatile = graph.flags(node).contains(Flags::VOLATILE);
        if volatile {
            self.charge_inaccessible(Traits::NO_SYNC);
        }
        if volatile || graph.op(node).access().is_some_and(|it| is_ordered(it.ordering)) {
            let (size, pointer) =
                (self.layout.size(graph.accessed_type(node)), self.input(frame, node, 0).scalar());
            self.emit(frame.site(node), what, size, pointer, value.scalar());
        }
    }

    pub(super) fn emit(
        &mut self,
        site: Site,
        what: &'static str,
        size: usize,
        pointer: Scalar,
        value: Scalar,
    ) {
        let symbols = self.layout.context.symbols.len();
        let place = self.out.memory.rest(pointer).filter(|it| it.0 < symbols).map(|it| it.1.start);
        self.changes += 1;
        self.out.events.push((site, Event { what, size, place, value }));
    }

    fn synchronize(&mut self, ordering: Ordering, how: Touch) -> Result<(), Ending> {
        if is_ordered(ordering) {
            self.disprove(Traits::NO_SYNC);
        }
        let (releases, acquires) = match ordering {
            Ordering::Release => (true, false),
            Ordering::Acquire => (false, true),
            Ordering::AcquireRelease | Ordering::Sequential => (true, true),
            _ => return Ok(()),
        };
        if self.thread_depth.is_some() {
            return Ok(());
        }
        self.interval += 1;
        if releases && how.contains(Touch::WRITE) {
            self.released = self.interval;
        }
        if let Some(thread) = self.program.thread.filter(|_| acquires && how.contains(Touch::READ))
        {
            self.thread_depth = Some(self.calls.len());
            // How the other thread ends is none of this one's business.
            self.run_function(thread, &[]).map_err(|_| Ending::Abandoned)?;
            self.thread_depth = None;
        }
        Ok(())
    }
}

fn is_ordered(ordering: Ordering) -> bool {
    !matches!(ordering, Ordering::NotAtomic | Ordering::Unordered)
}
