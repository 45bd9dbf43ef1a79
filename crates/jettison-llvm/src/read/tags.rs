//! Alias tags: struct-path TBAA, and scopes.

use jettison_graph::{
    AliasScope, AliasTags, ScopeSetsData, Tbaa, TbaaData, TbaaType, TbaaTypeData,
};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use smallvec::SmallVec;

use super::Tables;
use super::body::BodyReader;
use crate::shim::*;

fn integer(metadata: LLVMMetadataRef) -> Option<u64> {
    let mut value = 0;
    jt_metadata_integer(metadata, &mut value).then_some(value)
}

fn is_node(metadata: LLVMMetadataRef) -> bool {
    !jt_metadata_operands(metadata).get().is_empty()
}

impl Tables {
    pub(super) fn read_errno_tags(&mut self) {
        let (module, name) = (self.handles.module, c"llvm.errno.tbaa".as_ptr());
        let mut tags = vec![
            std::ptr::null_mut();
            unsafe { LLVMGetNamedMetadataNumOperands(module, name) } as usize
        ];
        unsafe { LLVMGetNamedMetadataOperands(module, name, tags.as_mut_ptr()) };
        let tags = tags.into_iter().map(|tag| self.tbaa(unsafe { LLVMValueAsMetadata(tag) }));
        self.context.errno_tbaa = tags.collect::<Option<_>>().unwrap_or_default();
    }

    #[inline]
    fn tbaa(&mut self, tag: LLVMMetadataRef) -> Option<Tbaa> {
        if let Some(&known) = self.tbaa.get(&tag) {
            return known;
        }
        let new = self.read_tag(tag).map(|data| {
            self.handles.tbaa.push(tag);
            self.context.tbaa.push(data)
        });
        self.tbaa.insert(tag, new);
        new
    }

    #[cold]
    fn read_tag(&mut self, tag: LLVMMetadataRef) -> Option<TbaaData> {
        let &[base, access, offset, ref rest @ ..] = jt_metadata_operands(tag).get() else {
            return None;
        };
        // A type starts with its name, except in the newer format that also has sizes.
        let is_named = |ty| jt_metadata_operands(ty).get().first().is_some_and(|&it| !is_node(it));
        if !is_named(base) || !is_named(access) {
            return None;
        }
        Some(TbaaData {
            offset: integer(offset)?,
            base: self.tbaa_type(base),
            access: self.tbaa_type(access),
            constant: rest.first().and_then(|&it| integer(it)).is_some_and(|it| it & 1 != 0),
        })
    }

    fn tbaa_type(&mut self, node: LLVMMetadataRef) -> TbaaType {
        let mut unread = Vec::new();
        let ty = self.intern_tbaa_type(node, &mut unread);
        while let Some((ty, node)) = unread.pop() {
            let operands = jt_metadata_operands(node).get();
            for field in operands.get(1..).unwrap_or_default().chunks(2) {
                if jt_metadata_string(field[0]).get().is_empty() {
                    let offset = field.get(1).and_then(|&it| integer(it)).unwrap_or(0);
                    let field = (offset, self.intern_tbaa_type(field[0], &mut unread));
                    self.context.tbaa_types[ty].fields.push(field);
                }
            }
        }
        ty
    }

    fn intern_tbaa_type(
        &mut self,
        node: LLVMMetadataRef,
        unread: &mut Vec<(TbaaType, LLVMMetadataRef)>,
    ) -> TbaaType {
        *self.tbaa_types.entry(node).or_insert_with(|| {
            let name = jt_metadata_operands(node).get().first();
            let name =
                String::from_utf8_lossy(name.map_or(&[], |&it| jt_metadata_string(it).get()));
            let ty = self
                .context
                .tbaa_types
                .push(TbaaTypeData { name: name.into(), fields: Vec::new() });
            unread.push((ty, node));
            ty
        })
    }
}

impl BodyReader<'_> {
    #[inline]
    pub(super) fn tags(&mut self, attachments: &Attachments) -> AliasTags {
        let &Attachments { tbaa, within, apart, .. } = attachments;
        let mut tags = AliasTags::default();
        if !tbaa.is_null() && self.trusts_types {
            tags.tbaa = self.tables.tbaa(tbaa).into();
        }
        if !within.is_null() || !apart.is_null() {
            let known = self.scratch.scope_sets.get(&(within, apart)).copied();
            let sets = known.unwrap_or_else(|| {
                let data = ScopeSetsData { within: self.scopes(within), apart: self.scopes(apart) };
                let new = self.graph.scope_sets.push(data);
                self.scratch.scope_sets.insert((within, apart), new);
                new
            });
            tags.scopes = sets.into();
        }
        tags
    }

    fn scopes(&mut self, list: LLVMMetadataRef) -> SmallVec<[AliasScope; 2]> {
        let list = jt_metadata_operands(list).get();
        let mut scopes = SmallVec::with_capacity(list.len());
        for &scope in list {
            if let Some(&known) = self.scratch.scopes.get(&scope) {
                scopes.push(known);
            } else if let &[_, domain, ..] = jt_metadata_operands(scope).get() {
                let domain = self.number_scope(domain, 0).id;
                scopes.push(self.number_scope(scope, domain));
            }
        }
        scopes.sort_unstable();
        scopes.dedup();
        scopes
    }

    /// Scopes and domains share one range of numbers.
    fn number_scope(&mut self, node: LLVMMetadataRef, domain: u32) -> AliasScope {
        *self.scratch.scopes.entry(node).or_insert_with(|| {
            self.body.scopes.push(node);
            self.graph.scope_count += 1;
            AliasScope { domain, id: self.graph.scope_count - 1 }
        })
    }
}
