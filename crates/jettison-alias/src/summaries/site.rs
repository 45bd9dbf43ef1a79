//! Translates a callee's summary into its caller's terms.

use jettison_graph::{BehaviourData, Capture, Node, Touch};

use super::Callee;
use super::footprints::{Culprit, Footprint};
use super::pointers::{Parameters, Pointer};
use super::scan::Arguments;
use super::summary::{PROVABLE, Path, Summary};
use crate::{Bounds, Size};

/// A call of a function that has a summary.
pub struct Site<'m> {
    pub caller: Callee,
    pub callee: Callee,
    pub behaviour: &'m BehaviourData,
    pub arguments: Arguments,
    pub path: Path,
    /// The caller's path if the callee does not return normally.
    pub unwinding: Path,
    pub yields_pointer: bool,
    pub culprit: Culprit,
    /// The version of the callee's summary that was last added.
    pub seen: Option<u32>,
}

impl<'m> Site<'m> {
    /// How a group of functions hands its parameters on to one of them.
    pub fn choice(group: Callee, member: Callee, unknown: &'m BehaviourData) -> Self {
        let parameters = (0..Parameters::BITS as usize).map(|it| Some(Pointer::parameter(it)));
        Self {
            caller: group,
            callee: member,
            behaviour: unknown,
            arguments: parameters.collect(),
            path: Path::Returning,
            unwinding: Path::Parting,
            yields_pointer: false,
            culprit: Culprit { function: member.as_u32(), node: Node::from_u32(0) },
            seen: None,
        }
    }

    /// Offsets that grow with each level of a recursion have no bound.
    pub fn make_recursive(&mut self) {
        for pointer in self.arguments.iter_mut().flatten() {
            if pointer.parameters != 0 && pointer.offset != Bounds::exactly(0) {
                pointer.offset = Bounds::ANY;
            }
        }
    }

    pub fn add_to(&self, caller: &mut Summary, callee: &Summary) {
        let declared = self.behaviour;
        // Even an `invoke` may unwind the caller, since an exception can pass a landing pad by.
        caller.lose(PROVABLE - callee.traits - declared.traits);
        for (touch, path, footprints) in [
            (Touch::READ, self.path, &callee.reads),
            (Touch::WRITE, self.path, &callee.writes),
            (Touch::WRITE, self.unwinding, &callee.parting_writes),
        ] {
            let touch = touch & declared.touch();
            footprints.shared.iter().for_each(|&footprint| caller.add(touch, path, footprint));
            for (index, &pointer) in self.arguments.iter().enumerate() {
                for &footprint in footprints.behind(index) {
                    caller.add_behind(touch, path, pointer.unwrap_or(Pointer::ESCAPED), footprint);
                }
            }
        }
        for (index, pointer) in self.arguments.iter().enumerate() {
            pointer.iter().for_each(|&pointer| self.pass(caller, callee, index, pointer));
        }
    }

    /// Adds a call of a function that may do anything.
    pub fn give_up(&self, caller: &mut Summary) {
        caller.lose(PROVABLE);
        caller.synchronize(self.path, self.culprit);
        let unknown = Summary::new(0);
        self.add_to(caller, &unknown);
    }

    /// Adds what happens to an argument besides the callee's footprints behind it.
    fn pass(&self, caller: &mut Summary, callee: &Summary, index: usize, pointer: Pointer) {
        let (passing, whole) = (self.behaviour.passing(index), Footprint::whole(self.culprit));
        if let Some(size) = passing.by_value {
            let copied = Footprint { bytes: Size::of(Some(size)).extent(), ..whole };
            return caller.add_behind(Touch::READ, self.path, pointer, copied);
        }
        if passing.capture == Capture::Full {
            // The caller doesn't follow this argument into the result, so to return it is to leak it.
            if callee.capture(index, false) != Capture::None {
                caller.leak(pointer.parameters, self.path);
            } else if callee.leaks(index, true) {
                caller.leak(pointer.parameters, self.unwinding);
            }
            return;
        }
        let is_followed = passing.capture == Capture::Returned && self.yields_pointer;
        if passing.capture != Capture::None
            && !is_followed
            && callee.capture(index, true) != Capture::None
        {
            caller.leak(pointer.parameters, self.path);
        }
        if let Some(path) = callee.untraced(index, passing.capture) {
            let path = if path == Path::Returning { self.path } else { self.unwinding };
            caller.add_behind(passing.touch, path, pointer, whole);
        }
    }
}
