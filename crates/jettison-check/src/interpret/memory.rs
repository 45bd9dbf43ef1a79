//! Objects, their bytes, and the provenance of pointers to them.

use std::num::NonZeroU32;
use std::ops::Range;

use jettison_graph::{Align, Tbaa};

use super::Fault;
use super::value::{Byte, Scalar};

/// The provenance of a pointer. Each object has a first tag, and each call derives a new one for
/// each argument, so "based on that argument" is a question of ancestry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag(NonZeroU32);

impl Tag {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Global,
    Constant,
    Stack,
    Heap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Live,
    /// A stack slot outside its lifetime: a load yields poison, and a store is undefined.
    Dormant,
    Gone,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub address: u64,
    /// Where its bytes are in [`Memory::bytes`].
    pub range: Range<usize>,
    pub storage: Storage,
    pub life: Life,
}

/// What last happened to a byte. Times count the intervals between synchronizations from 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    /// The tag of the last store, which gave the byte its type.
    pub kind: Option<Tbaa>,
    pub written: u16,
    pub read: u16,
    /// Whether any thread ever wrote it.
    pub changed: bool,
}

/// The first objects are the module's symbols, in their order.
#[derive(Clone, Debug)]
pub struct Memory {
    pub objects: Vec<Object>,
    pub bytes: Vec<Byte>,
    pub history: Vec<History>,
    /// For each tag, its object and its parent.
    tags: Vec<(usize, Option<Tag>)>,
    next_address: u64,
}

impl Memory {
    pub fn new(first_address: u64) -> Self {
        let (objects, bytes, history, tags) = Default::default();
        Self { objects, bytes, history, tags, next_address: first_address }
    }

    /// A pointer to a new object, which is aligned as promised and no better.
    pub fn allocate(&mut self, size: usize, align: Align, storage: Storage, fill: Byte) -> Scalar {
        let address = self.next_address.next_multiple_of(align.bytes()) | align.bytes();
        self.next_address = address + size.max(1) as u64;
        let range = self.bytes.len()..self.bytes.len() + size;
        self.bytes.resize(range.end, fill);
        self.history.resize(range.end, History::default());
        self.objects.push(Object { address, range, storage, life: Life::Live });
        let tag = self.add_tag(self.objects.len() - 1, None);
        Scalar { provenance: Some(tag), ..Scalar::of(address) }
    }

    fn add_tag(&mut self, object: usize, parent: Option<Tag>) -> Tag {
        self.tags.push((object, parent));
        Tag(NonZeroU32::new(self.tags.len() as u32).expect("a tag was just added"))
    }

    pub fn derive(&mut self, parent: Tag) -> Tag {
        self.add_tag(self.object_of(parent), Some(parent))
    }

    pub fn tag_count(&self) -> usize {
        self.tags.len()
    }

    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.tags[tag.index()].1
    }

    pub fn object_of(&self, tag: Tag) -> usize {
        self.tags[tag.index()].0
    }

    /// The object of a pointer, and how far into it the pointer is.
    pub fn position(&self, pointer: Scalar) -> Option<(usize, u64)> {
        let object = self.object_of(pointer.provenance.filter(|_| pointer.is_defined())?);
        Some((object, (pointer.bits as u64).wrapping_sub(self.objects[object].address)))
    }

    /// The object of a pointer, and its bytes from there on, if the pointer is in bounds.
    pub fn rest(&self, pointer: Scalar) -> Option<(usize, Range<usize>)> {
        let (object, offset) = self.position(pointer)?;
        let range = &self.objects[object].range;
        (offset <= range.len() as u64).then(|| (object, range.start + offset as usize..range.end))
    }

    /// The alignment that a pointer has wherever its object lies.
    pub fn alignment(&self, pointer: Scalar) -> Align {
        match self.position(pointer) {
            Some((object, at)) => Align::of(self.objects[object].address).at(at as i64),
            None if pointer.is_defined() => Align::of(pointer.bits as u64),
            None => Align::default(),
        }
    }

    /// The object and the bytes that an access covers.
    pub fn locate(
        &self,
        pointer: Scalar,
        size: usize,
        writes: bool,
    ) -> Result<(usize, Range<usize>), Fault> {
        let (index, rest) =
            self.rest(pointer).filter(|it| it.1.len() >= size).ok_or(Fault::OutOfBounds)?;
        let object = &self.objects[index];
        match object.life {
            Life::Gone => Err(Fault::DeadObject),
            Life::Dormant if writes => Err(Fault::DeadObject),
            _ if writes && object.storage == Storage::Constant => Err(Fault::ReadOnly),
            _ => Ok((index, rest.start..rest.start + size)),
        }
    }

    /// Overwrites a whole object, and forgets the types of its bytes.
    pub fn fill(&mut self, object: usize, byte: Byte) {
        let range = self.objects[object].range.clone();
        self.bytes[range.clone()].fill(byte);
        self.history[range].iter_mut().for_each(|it| (it.kind, it.changed) = (None, true));
    }
}
