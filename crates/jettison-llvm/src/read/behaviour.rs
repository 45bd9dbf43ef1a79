//! What calls and functions declare about themselves.

use jettison_graph::{
    Behaviour, BehaviourData, Binary, Builtin, Capture, Fill, Flags, Passing, Touch, Traits, Type,
};
use llvm_sys::prelude::*;
use smallvec::SmallVec;

use super::Tables;
use super::attributes::{Attributes, FUNCTION, Has, RESULT};
use crate::shim::*;
use crate::spelling::EXTREMES;

/// All that decides a call's behaviour.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub call: CallFacts,
    /// The callee is a symbol, but is called with another type than its own.
    pub mistyped: bool,
    pub result: Type,
    /// A bit for each argument that holds a pointer.
    pub pointers: SmallVec<[u64; 1]>,
    pub takes_token: bool,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub behaviour: Behaviour,
    pub builtin: Option<Builtin>,
    /// The operation, if it is an intrinsic that has one.
    pub binary: Option<Binary>,
    pub flags: Flags,
    pub returns_twice: bool,
}

const TRAITS: [(Has, Traits); 11] = [
    (Has::NOUNWIND, Traits::NO_UNWIND),
    (Has::WILLRETURN, Traits::WILL_RETURN),
    (Has::NORETURN, Traits::NO_RETURN),
    (Has::NOFREE, Traits::NO_FREE),
    (Has::NOSYNC, Traits::NO_SYNC),
    (Has::NOCALLBACK, Traits::NO_CALLBACK),
    (Has::SPECULATABLE, Traits::SPECULATABLE),
    (Has::COLD, Traits::COLD),
    (Has::NOMERGE.union(Has::STRICTFP), Traits::PINNED),
    (Has::CONVERGENT, Traits::PINNED.union(Traits::UNIQUE)),
    (Has::NODUPLICATE, Traits::UNIQUE),
];

impl Site {
    pub fn new(call: CallFacts, result: Type) -> Self {
        let pointers = SmallVec::from_elem(0, (call.argument_count as usize).div_ceil(64));
        Self { call, mistyped: false, result, pointers, takes_token: false }
    }

    pub fn mark_pointer(&mut self, argument: usize) {
        self.pointers[argument / 64] |= 1 << (argument % 64);
    }

    fn is_pointer(&self, argument: u32) -> bool {
        self.pointers[argument as usize / 64] >> (argument % 64) & 1 != 0
    }
}

impl Tables {
    /// `call` is one instruction that fits the site, or null for a function's own behaviour.
    #[inline]
    pub(super) fn callee(&mut self, site: Site, call: LLVMValueRef) -> Callee {
        if let Some(&known) = self.callees.get(&site) {
            return known;
        }
        let new = self.read_callee(&site, call);
        self.callees.insert(site, new);
        new
    }

    fn read_callee(&mut self, site: &Site, call: LLVMValueRef) -> Callee {
        let CallFacts { attributes, callee, library, .. } = site.call;
        let (declared, intrinsic) = match (callee.is_null(), library) {
            (true, _) => (AttributeList::default(), &[][..]),
            (_, true) => (jt_library_attributes(self.handles.scanner, callee), &[][..]),
            _ => (jt_function_attributes(callee), jt_intrinsic_name(callee).get()),
        };
        let intrinsic = str::from_utf8(intrinsic).unwrap_or_default();
        let lists = [attributes, declared];
        let (function, result) =
            (self.merged_attributes(lists, FUNCTION), self.merged_attributes(lists, RESULT));

        let [arguments, inaccessible, errno, other] =
            function.values.memory.map(Touch::from_bits_truncate);
        let mut data = BehaviourData {
            arguments,
            inaccessible,
            errno,
            other,
            traits: function.has.select(&TRAITS),
            builtin: None,
            passing: Vec::with_capacity(site.call.argument_count as usize),
            result: result.pointer_facts(),
        };
        data.traits.set(Traits::FRESH_RESULT, result.has.contains(Has::NOALIAS));
        let mut freed = None;
        for index in 0..site.call.argument_count {
            let argument = self.merged_attributes(lists, index + 1);
            if argument.has.intersects(Has::SPECIAL_SLOT) {
                data.arguments = Touch::all();
                data.traits |= Traits::PINNED;
            }
            if function.values.frees && argument.has.contains(Has::ALLOCPTR) {
                freed = u8::try_from(index).ok();
            }
            data.passing.push(passing(&argument, data.arguments, site.is_pointer(index)));
        }
        if library && freed.is_none() {
            freed = u8::try_from(jt_freed_argument(self.handles.scanner, call)).ok();
        }
        let only_frees = |&freed: &u8| {
            let is_idle = |it: &Passing| it.touch.is_empty() && it.capture == Capture::None;
            (0..)
                .zip(&data.passing)
                .all(|(at, it)| at == u32::from(freed) || !site.is_pointer(at) || is_idle(it))
        };
        data.builtin = freed.filter(only_frees).map(Builtin::Free).or(allocation(&function, &data));
        apply_intrinsic(&mut data, intrinsic);
        apply_site(&mut data, site);
        draw_conclusions(&mut data, site.result);

        // The callee's own promises about its result hold for every call, so they are never dropped.
        let is_plain = !data.traits.contains(Traits::PINNED);
        let binary = EXTREMES.iter().find(|it| it.0 == intrinsic && is_plain).map(|it| it.1);
        // An operation has no behaviour to keep its arguments' promises in.
        let mut promising = [RESULT].into_iter().chain(binary.into_iter().flat_map(|_| [1, 2]));
        let mut flags = Flags::empty();
        flags.set(
            Flags::VALUE_FACTS,
            promising.any(|it| self.attributes(attributes, it).has.intersects(Has::VALUE_FACTS)),
        );
        // An operation may move to where its inputs are poison.
        flags.set(Flags::NO_UNDEF, result.has.contains(Has::NOUNDEF) && binary.is_none());
        Callee {
            builtin: data.builtin,
            behaviour: self.context.behaviours.push(data),
            binary,
            flags,
            returns_twice: function.has.contains(Has::RETURNS_TWICE)
                || intrinsic == "llvm.eh.sjlj.setjmp",
        }
    }
}

fn passing(argument: &Attributes, limit: Touch, is_pointer: bool) -> Passing {
    if argument.has.contains(Has::BYVAL) {
        let by_value = Some(argument.values.pointee_size);
        return Passing { touch: Touch::READ, capture: Capture::None, by_value };
    }
    let touch = if is_pointer { argument.touch() & limit } else { Touch::empty() };
    Passing { touch, capture: argument.capture(), by_value: None }
}

fn allocation(function: &Attributes, data: &BehaviourData) -> Option<Builtin> {
    let values = function.values;
    let is_private =
        (data.arguments | data.other).is_empty() && data.traits.contains(Traits::FRESH_RESULT);
    (values.allocates && is_private).then(|| Builtin::Allocate {
        size: values.size_argument.try_into().ok(),
        count: values.count_argument.try_into().ok(),
        fill: match (values.zeroed, values.uninitialized) {
            (true, _) => Fill::Zero,
            (_, true) => Fill::Undefined,
            _ => Fill::Unknown,
        },
    })
}

/// Adds what the language reference says of an intrinsic and its attributes do not.
fn apply_intrinsic(data: &mut BehaviourData, name: &str) {
    let Some(name) = name.strip_prefix("llvm.") else { return };
    data.builtin = match name {
        "memcpy" | "memcpy.inline" => Some(Builtin::MemCopy),
        "memmove" => Some(Builtin::MemMove),
        "memset" | "memset.inline" => Some(Builtin::MemSet),
        "lifetime.start" => Some(Builtin::LifetimeStart),
        "lifetime.end" => Some(Builtin::LifetimeEnd),
        "experimental.noalias.scope.decl" => Some(Builtin::ScopeDeclaration),
        "assume" | "pseudoprobe" | "donothing" => Some(Builtin::Marker),
        "stackrestore" => Some(Builtin::StackRestore),
        "threadlocal.address" => Some(Builtin::ThreadLocal),
        _ => None,
    };
    match name {
        "ptrmask"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "threadlocal.address"
        | "aarch64.irg"
        | "aarch64.tagp" => {
            data.passing[0].capture = Capture::Returned;
        }
        "experimental.deoptimize" => data.traits |= Traits::PINNED | Traits::MUST_TAIL,
        "localescape" | "gcroot" | "stackprotector" => {
            data.traits |= Traits::PINNED | Traits::UNIQUE
        }
        // A profile would count a copy twice, and a move in the wrong place.
        "pseudoprobe" | "callbr.landingpad" => data.traits |= Traits::PINNED,
        _ => {}
    }
}

fn apply_site(data: &mut BehaviourData, site: &Site) {
    let call = site.call;
    if call.must_tail {
        data.traits |= Traits::PINNED | Traits::MUST_TAIL;
    }
    if data.builtin == Some(Builtin::Marker) {
        // The bundles of `llvm.assume` only name the values that it speaks of.
        let unused = Passing { touch: Touch::empty(), capture: Capture::None, by_value: None };
        data.passing.resize(call.input_count as usize, unused);
        return;
    }
    if call.bundles || call.side_effects || site.takes_token || site.result == Type::Token {
        data.traits |= Traits::PINNED;
    }
    if call.bundles || call.assembly || site.mistyped {
        data.traits |= Traits::HIDDEN_EFFECTS;
    }
    let mut added = Touch::empty();
    added.set(Touch::READ, call.bundles_read);
    added.set(Touch::WRITE, call.bundles_write);
    if !added.is_empty() {
        for touch in [&mut data.arguments, &mut data.inaccessible, &mut data.errno, &mut data.other]
        {
            *touch |= added;
        }
        let pointers = (0..).zip(&mut data.passing).filter(|it| site.is_pointer(it.0));
        pointers.filter(|it| it.1.by_value.is_none()).for_each(|it| it.1.touch |= added);
        data.traits -=
            Traits::NO_FREE | Traits::NO_SYNC | Traits::NO_CALLBACK | Traits::SPECULATABLE;
        data.builtin = None;
    }
}

/// What follows from writing nothing.
fn draw_conclusions(data: &mut BehaviourData, result: Type) {
    if data.touch().contains(Touch::WRITE) {
        return;
    }
    data.traits |= Traits::NO_FREE;
    if data.returns() && result == Type::Void {
        data.passing.iter_mut().for_each(|passing| passing.capture = Capture::None);
    }
}
