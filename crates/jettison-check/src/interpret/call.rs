//! Calls: what they do is recorded, and held against what they and their parameters declare.

use std::ops::Range;

use cranelift_entity::EntityRef;
use jettison_graph::{
    Align, Behaviour, BehaviourData, Capture, Linkage, Node, ParamTraits, Symbol, Touch, Traits,
    Type,
};
use smallvec::SmallVec;

use super::memory::Tag;
use super::{
    Blur, Byte, Conduct, EXIT, Ending, Fault, Footprint, Frame, Machine, OUTPUT, Promise, Scalar,
    Site, Storage, Value,
};

const DEEPEST: usize = 12;

/// A call in progress.
pub struct Call<'r> {
    site: Site,
    activation: u32,
    lap: u32,
    declared: &'r BehaviourData,
    conduct: Conduct,
    /// Whether the optimizer is sure to see the callee's body.
    internal: bool,
    /// The tag that each pointer argument got, and the numbers of all those tags.
    tags: SmallVec<[Option<Tag>; 8]>,
    tag_numbers: Range<usize>,
    first_object: usize,
    watches: Vec<Watch>,
}

/// A parameter whose traits limit the accesses to its object.
struct Watch {
    site: Site,
    argument: usize,
    traits: ParamTraits,
    object: usize,
    /// For each byte of the object, the accesses not through the parameter and those through it.
    seen: Vec<[Touch; 2]>,
}

impl Call<'_> {
    /// The argument that a pointer is based on. `tag` becomes its ancestor from before the call's
    /// body, so that the callers can be asked in turn.
    fn argument_behind(&self, tag: &mut Option<Tag>, machine: &Machine) -> Option<usize> {
        while let Some(later) = tag.filter(|tag| tag.index() >= self.tag_numbers.end) {
            *tag = machine.out.memory.parent(later);
        }
        let tag = tag.filter(|tag| self.tag_numbers.contains(&tag.index()))?;
        self.tags.iter().position(|&it| it == Some(tag))
    }

    pub fn footprint(&self, inner: &Footprint) -> Footprint {
        Footprint { site: self.site, activation: self.activation, lap: self.lap, ..inner.clone() }
    }
}

impl Conduct {
    /// The least weakening of `declared` that allows this conduct.
    pub fn widen(&self, declared: &BehaviourData) -> BehaviourData {
        let mut wider = declared.clone();
        wider.other |= self.other;
        wider.errno |= self.errno;
        wider.inaccessible |= self.inaccessible;
        wider.traits -= self.disproved;
        for (index, &(touch, capture)) in self.arguments.iter().enumerate() {
            wider.arguments |= touch;
            if let Some(passing) = wider.passing.get_mut(index) {
                passing.touch |= touch;
                passing.capture = passing.capture.max(capture);
            }
        }
        wider
    }
}

impl<'r> Machine<'r> {
    pub(super) fn call(
        &mut self,
        frame: &mut Frame,
        node: Node,
        behaviour: Behaviour,
    ) -> Result<Value, Ending> {
        let (graph, context, site) = (frame.graph, self.layout.context, frame.site(node));
        let declared = &context.behaviours[behaviour];
        if let Some(builtin) = declared.builtin {
            return Ok(self.builtin(frame, node, builtin).into());
        }
        let target = self.input(frame, node, graph.arguments(node).len()).scalar();
        let callee = match self.out.memory.position(target) {
            Some((object, 0)) if object < context.symbols.len() => Some(Symbol::new(object)),
            _ => None,
        };
        match callee.map(|it| (it, self.program.graphs[it], &*context.symbols[it].name)) {
            Some((callee, Some(body), _)) if body.params.len() == graph.arguments(node).len() => {
                return self.call_function(frame, node, declared, callee);
            }
            Some((_, _, OUTPUT)) => {
                let value = self.input(frame, node, 0).scalar();
                if !value.is_number() {
                    self.out.blurs.push((site, Blur::Indefinite));
                }
                self.charge_inaccessible(Traits::empty());
                self.emit(site, OUTPUT, 0, Scalar::default(), value);
            }
            Some((_, _, EXIT)) => {
                self.charge_inaccessible(Traits::empty());
                self.charge_everything(Touch::READ);
                return Err(Ending::Exited);
            }
            _ => self.fault(site, Fault::BadCallee),
        }
        Ok(Scalar::default().into())
    }

    fn call_function(
        &mut self,
        frame: &mut Frame,
        node: Node,
        declared: &'r BehaviourData,
        callee: Symbol,
    ) -> Result<Value, Ending> {
        if self.calls.len() == DEEPEST {
            return Err(Ending::Abandoned);
        }
        let (graph, first_object) = (frame.graph, self.out.memory.objects.len());
        let mut arguments: SmallVec<[_; 8]> =
            graph.arguments(node).map(|it| self.value(frame, it)).collect();
        for (argument, passing) in arguments.iter_mut().zip(&declared.passing) {
            if let Some(size) = passing.by_value {
                *argument =
                    self.copy_to_stack(frame, node, argument.scalar(), size as usize).into();
            }
        }
        let (first_tag, mut tags) = (self.out.memory.tag_count(), SmallVec::new());
        for (argument, input) in arguments.iter_mut().zip(graph.arguments(node)) {
            let pointer = Some(argument.scalar()).filter(|_| graph.ty(input).is_pointer());
            let tag = pointer.and_then(|it| it.provenance).map(|it| self.out.memory.derive(it));
            if let Some(pointer) = pointer {
                *argument = Scalar { provenance: tag, ..pointer }.into();
            }
            tags.push(tag);
        }
        self.interval += u16::from(self.calls.is_empty() && self.thread_depth.is_none());
        if !declared.traits.contains(Traits::SPECULATABLE) {
            self.disprove(Traits::NO_CALLBACK);
        }
        let untouched = SmallVec::from_elem((Touch::empty(), Capture::None), arguments.len());
        self.calls.push(Call {
            site: frame.site(node),
            activation: frame.activation,
            lap: frame.lap,
            declared,
            conduct: Conduct { arguments: untouched, ..Conduct::default() },
            internal: graph.callee(node).is_some()
                && self.layout.context.symbols[callee].linkage == Linkage::Internal,
            tags,
            tag_numbers: first_tag..self.out.memory.tag_count(),
            first_object,
            watches: Vec::new(),
        });
        let first_footprint = self.out.footprints.len();
        let result = self.run_function(callee, &arguments);
        self.finish_call(graph.ty(node), &result);
        if result.is_err() && !(graph.has_regions(node) && matches!(result, Err(Ending::Unwound))) {
            // Nothing in this function runs again, so nothing in it sees what the call wrote.
            let is_unseen = |it: &mut Footprint| it.writes && it.activation == frame.activation;
            self.out.footprints.extract_if(first_footprint.., is_unseen).for_each(drop);
        }
        if let Ok(_) | Err(Ending::Unwound) = result {
            self.pop_stack(first_object);
        }
        result
    }

    fn copy_to_stack(
        &mut self,
        frame: &mut Frame,
        node: Node,
        from: Scalar,
        size: usize,
    ) -> Scalar {
        let source = self.touch(frame, node, from, size, Touch::READ);
        let memory = &mut self.out.memory;
        let start = memory.bytes.len();
        let copy = memory.allocate(size, Align::of(1), Storage::Stack, Byte::UNDEF);
        memory.bytes.copy_within(source.unwrap_or_default(), start);
        copy
    }

    fn finish_call(&mut self, ty: Type, result: &Result<Value, Ending>) {
        let mut call = self.calls.pop().expect("a call is in progress");
        call.conduct.disproved |= match result {
            Ok(_) => Traits::NO_RETURN,
            Err(Ending::Unwound) => Traits::NO_UNWIND,
            Err(_) => Traits::WILL_RETURN,
        };
        if let Ok(value) = result {
            let mut tag = value.scalar().provenance;
            let returned = call.argument_behind(&mut tag, self);
            // An optimizer may put any of the arguments in the place of an undefined pointer.
            let is_open = ty.is_pointer() && !value.is_defined();
            for (argument, (_, capture)) in call.conduct.arguments.iter_mut().enumerate() {
                if is_open || returned == Some(argument) {
                    *capture = Capture::Returned.max(*capture);
                }
            }
        }
        let kept = call.conduct.widen(call.declared) == *call.declared;
        self.require(kept, call.site, Promise::Behaviour(call.conduct));
    }

    /// Checks what the parameters promise on entry, and begins to watch the rest.
    pub(super) fn enter_parameters(&mut self, frame: &mut Frame) {
        let graph = frame.graph;
        for (argument, param) in graph.params.iter().enumerate() {
            let (site, traits) = (frame.site(param.node), param.traits);
            let pointer = self.hold_to_facts(frame, param.node, self.value(frame, param.node));
            if traits.intersects(ParamTraits::NO_ALIAS | ParamTraits::READ_ONLY)
                && let Some((object, _)) = self.out.memory.position(pointer.scalar())
                && let Some(call) = self.calls.last_mut()
            {
                let seen = vec![[Touch::empty(); 2]; self.out.memory.objects[object].range.len()];
                call.watches.push(Watch { site, argument, traits, object, seen });
            }
        }
        // `writable` means that the bytes could be stored back on entry.
        for param in graph.params.iter().filter(|it| it.traits.contains(ParamTraits::WRITABLE)) {
            let size = graph.pointer_facts.get(&param.node).map_or(0, |it| it.dereferenceable);
            self.write_on_behalf(
                frame,
                param.node,
                self.value(frame, param.node).scalar(),
                size as usize,
            );
        }
    }

    /// Poisons what the parameters say is dead now.
    pub(super) fn leave_parameters(&mut self, frame: &mut Frame, returned: bool) {
        let dead = if returned { ParamTraits::DEAD_ON_RETURN } else { ParamTraits::DEAD_ON_UNWIND };
        for param in frame.graph.params.iter().filter(|it| it.traits.contains(dead)) {
            let pointer = self.value(frame, param.node).scalar();
            if let Some((index, _)) = self.out.memory.position(pointer) {
                let object = &self.out.memory.objects[index];
                let (start, size) =
                    (Scalar { bits: object.address.into(), ..pointer }, object.range.len());
                self.write_on_behalf(frame, param.node, start, size);
                self.out.memory.fill(index, Byte::POISON);
            }
        }
    }

    /// Records a write that only a parameter's traits make.
    fn write_on_behalf(&mut self, frame: &mut Frame, param: Node, pointer: Scalar, size: usize) {
        let faults = self.out.faults.len();
        if size > 0 {
            self.touch(frame, param, pointer, size, Touch::WRITE);
        }
        if self.out.faults[faults..].iter().any(|it| !matches!(it.1, Fault::Broken(_))) {
            self.out.faults.truncate(faults);
            self.require(false, frame.site(param), Promise::Writable);
        }
    }

    /// Puts an access on the account of each call in progress. `declared` is how attributes count
    /// it. Returns whether it went through a `noalias` parameter.
    pub(super) fn charge_calls(
        &mut self,
        pointer: Scalar,
        object: usize,
        bytes: Range<usize>,
        how: Touch,
        declared: Touch,
    ) -> bool {
        let mut calls = std::mem::take(&mut self.calls);
        let (mut tag, mut exclusive, mut only_bodies) = (pointer.provenance, false, true);
        let (storage, start) = {
            let object = &self.out.memory.objects[object];
            (object.storage, object.range.start)
        };
        for (depth, call) in calls.iter_mut().enumerate().rev() {
            let argument = call.argument_behind(&mut tag, self);
            // Attributes inferred from a body leave out what other threads do meanwhile.
            let foreign = self.thread_depth.is_some_and(|own| depth < own);
            only_bodies &= !foreign || call.internal;
            let local = storage == Storage::Stack && object >= call.first_object;
            let unchanging = storage == Storage::Constant && declared == Touch::READ;
            match argument {
                _ if local || foreign && only_bodies => {}
                Some(argument) if !foreign => call.conduct.arguments[argument].0 |= declared,
                _ if unchanging => {}
                _ if !foreign && self.program.errno == Some(Symbol::new(object)) => {
                    call.conduct.errno |= declared
                }
                _ => call.conduct.other |= declared,
            }
            for watch in call.watches.iter_mut().filter(|watch| watch.object == object) {
                let through = argument == Some(watch.argument);
                let mut clashes = false;
                for seen in &mut watch.seen[bytes.start - start..bytes.end - start] {
                    seen[usize::from(through)] |= how;
                    clashes |= seen.iter().all(|it| !it.is_empty())
                        && (seen[0] | seen[1]).contains(Touch::WRITE);
                }
                if watch.traits.contains(ParamTraits::NO_ALIAS) {
                    self.require(!clashes, watch.site, Promise::NoAlias);
                    exclusive |= through;
                }
                if watch.traits.contains(ParamTraits::READ_ONLY) && through {
                    self.require(declared == Touch::READ, watch.site, Promise::ReadOnly);
                }
            }
        }
        self.calls = calls;
        exclusive
    }

    /// The calls that the running thread has made.
    fn own_conduct(&mut self) -> impl Iterator<Item = &mut Conduct> {
        self.calls[self.thread_depth.unwrap_or(0)..].iter_mut().map(|call| &mut call.conduct)
    }

    pub(super) fn disprove(&mut self, traits: Traits) {
        self.calls.iter_mut().for_each(|call| call.conduct.disproved |= traits);
    }

    pub(super) fn charge_inaccessible(&mut self, disproved: Traits) {
        self.disprove(disproved);
        self.calls.iter_mut().for_each(|call| call.conduct.inaccessible = Touch::all());
    }

    pub(super) fn charge_everything(&mut self, how: Touch) {
        for conduct in self.own_conduct() {
            conduct.other |= how;
            conduct.errno |= how;
            conduct.arguments.iter_mut().for_each(|argument| argument.0 |= how);
        }
    }

    /// Notes that a pointer was stored, or turned into an integer.
    pub(super) fn capture(&mut self, pointer: Scalar) {
        let mut tag = pointer.provenance;
        for depth in (0..self.calls.len()).rev() {
            if let Some(argument) = self.calls[depth].argument_behind(&mut tag, self) {
                self.calls[depth].conduct.arguments[argument].1 = Capture::Full;
            }
        }
    }
}
