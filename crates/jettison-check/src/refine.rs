//! Refinement: whether an optimized program did only what its original could have done.

use cranelift_entity::EntityRef;
use jettison_graph::{Context, Linkage, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::interpret::{Ending, Event, Fault, Layout, Life, Memory, Outcome, Role, Site};

/// How the optimized program went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Undefined(Site, Fault),
    Event {
        original: Option<Box<(Site, Event)>>,
        optimized: Option<Box<(Site, Event)>>,
    },
    Ending {
        original: Ending,
        optimized: Ending,
    },
    /// At the end, these bytes of a variable, or of an object reached from it, differ.
    Memory {
        root: Symbol,
        offset: usize,
    },
    /// It stored to shared bytes that the original left alone between the same synchronizations.
    InventedStore(Site),
}

/// Compares two runs. That of the original must be defined.
pub fn refines(
    context: &Context,
    original: &Outcome,
    optimized: &Outcome,
) -> Result<(), Difference> {
    assert!(original.is_defined(), "anything refines undefined behaviour");
    if let Some((site, fault)) = optimized.faults.first() {
        return Err(Difference::Undefined(*site, fault.clone()));
    }
    same_events(original, optimized)?;
    match (original.ending, optimized.ending) {
        (Ending::Endless, Ending::Endless | Ending::Abandoned)
        | (Ending::Halted, Ending::Halted) => {}
        (original, optimized) if original != optimized => {
            return Err(Difference::Ending { original, optimized });
        }
        _ => same_memory(context, &original.memory, &optimized.memory)?,
    }
    no_new_stores(original, optimized)
}

fn same_events(original: &Outcome, optimized: &Outcome) -> Result<(), Difference> {
    for index in 0..original.events.len().max(optimized.events.len()) {
        match (original.events.get(index), optimized.events.get(index)) {
            (Some((_, a)), Some((_, b)))
                if (a.what, a.size, a.place) == (b.what, b.size, b.place)
                    && a.value.allows(b.value) => {}
            (a, b) => {
                let [original, optimized] = [a, b].map(|it| it.cloned().map(Box::new));
                return Err(Difference::Event { original, optimized });
            }
        }
    }
    Ok(())
}

/// Compares all that outside code can reach. The two runs need not have allocated alike, so objects
/// are paired as pointers to them are met.
fn same_memory(context: &Context, before: &Memory, after: &Memory) -> Result<(), Difference> {
    let layout = Layout { context, role: Role::Original };
    let pointer_size = layout.size(Type::PTR);
    let target = |memory: &Memory, bytes| memory.position(layout.decode(Type::PTR, bytes).scalar());
    let mut partners = FxHashMap::default();
    let visible = context.symbols.iter().filter(|it| it.1.linkage != Linkage::Internal);
    for (root, _) in visible {
        let mut pairs = vec![(root.index(), root.index())];
        while let Some((one, other)) = pairs.pop() {
            let (a, b) = (&before.objects[one], &after.objects[other]);
            let differs = |offset| Err(Difference::Memory { root, offset });
            match partners.insert(one, other) {
                _ if a.life != Life::Live => continue,
                Some(partner) if partner == other => continue,
                None if a.range.len() == b.range.len() && b.life == Life::Live => {}
                _ => return differs(0),
            }
            let (a, b) = (&before.bytes[a.range.clone()], &after.bytes[b.range.clone()]);
            for offset in 0..a.len() {
                if a[offset] != b[offset] && !a[offset].scalar().allows(b[offset].scalar()) {
                    return differs(offset);
                }
                if a[offset].provenance.is_some()
                    && offset + pointer_size <= a.len()
                    && let Some((one, at)) = target(before, &a[offset..])
                {
                    match target(after, &b[offset..]) {
                        Some((other, same))
                            if same == at && (one == other || one >= context.symbols.len()) =>
                        {
                            pairs.push((one, other));
                        }
                        _ => return differs(offset),
                    }
                }
            }
        }
    }
    Ok(())
}

fn no_new_stores(original: &Outcome, optimized: &Outcome) -> Result<(), Difference> {
    let made: FxHashSet<_> = original.stores.iter().map(|it| (it.byte, it.interval)).collect();
    let invented = optimized.stores.iter().find(|store| {
        let private = store.exclusive && original.memory.history[store.byte].changed;
        !private && !made.contains(&(store.byte, store.interval))
    });
    invented.map_or(Ok(()), |store| Err(Difference::InventedStore(store.site)))
}
