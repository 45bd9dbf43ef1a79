//! Reads one function: its signature, then its blocks into the regions that [`Nesting`] chose.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use jettison_graph::{
    AliasScope, Flags, Graph, Label, Landing, LoopHints, Node, Op, ParamTraits, Place,
    PointerFacts, Policy, Region, ScopeSets, Type,
};
use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Tables;
use super::attributes::{FUNCTION, Has};
use super::behaviour::Site;
use super::flow::NONE;
use super::nesting::{Host, Nesting};
use super::values::{Definition, Values};
use crate::handles::{Body, Home, Start};
use crate::hints;
use crate::shim::*;

const POLICIES: [(Has, Policy); 8] = [
    (Has::OPTNONE, Policy::OPT_NONE),
    (Has::NAKED, Policy::NAKED),
    (Has::PRESPLITCOROUTINE, Policy::COROUTINE),
    (Has::OPTSIZE.union(Has::MINSIZE), Policy::SMALL),
    (Has::COLD, Policy::COLD),
    (Has::ANY_SANITIZER, Policy::SANITIZED),
    (Has::STRICTFP, Policy::STRICT_FP),
    (Has::NULL_POINTER_IS_VALID, Policy::NULL_IS_VALID),
];

const PARAM_TRAITS: [(Has, ParamTraits); 6] = [
    (Has::NOALIAS, ParamTraits::NO_ALIAS),
    (Has::BYVAL, ParamTraits::BY_VALUE),
    (Has::READONLY.union(Has::READNONE), ParamTraits::READ_ONLY),
    (Has::WRITABLE, ParamTraits::WRITABLE),
    (Has::DEAD_ON_UNWIND, ParamTraits::DEAD_ON_UNWIND),
    (Has::DEAD_ON_RETURN, ParamTraits::DEAD_ON_RETURN),
];

/// Where the edges into a block lead.
#[derive(Clone, Copy, Default)]
pub struct Labels {
    /// Those from outside the natural loop that it heads, if any. Without it there is one such
    /// edge, and the block is read in place.
    pub outer: PackedOption<Label>,
    /// Those from inside that loop.
    pub head: PackedOption<Label>,
}

/// Buffers that are reused from one function to the next.
#[derive(Default)]
pub struct Scratch {
    pub values: Values,
    pub labels: Vec<Labels>,
    /// The block whose edge a region's exit is.
    pub sources: SecondaryMap<Region, u32>,
    pub inputs: Vec<Node>,
    pub scopes: FxHashMap<LLVMMetadataRef, AliasScope>,
    pub scope_sets: FxHashMap<(LLVMMetadataRef, LLVMMetadataRef), ScopeSets>,
    /// Addresses within `swifterror` and `inalloca` slots.
    pub special_slots: FxHashSet<Node>,
    /// Blocks still to be read, each at the end of a region. The last is next.
    tasks: Vec<(u32, Region)>,
}

pub struct BodyReader<'r> {
    pub(super) tables: &'r mut Tables,
    pub nesting: &'r Nesting,
    pub scratch: &'r mut Scratch,
    pub graph: Graph,
    pub body: Body,
    /// False under the type sanitizer, which looks for the very accesses that TBAA rules out.
    pub trusts_types: bool,
    /// What the function promises of all its loops.
    hints: LoopHints,
}

impl<'r> BodyReader<'r> {
    pub(super) fn read(
        tables: &'r mut Tables,
        nesting: &'r mut Nesting,
        scratch: &'r mut Scratch,
        function: LLVMValueRef,
    ) -> Graph {
        let facts = jt_scan_function(tables.handles.scanner, function);
        nesting.flow.rebuild(&facts);
        nesting.rebuild();
        let (instructions, flow) = (facts.instruction_count as usize, &nesting.flow);
        scratch.values.reset(instructions, flow.by_number.len());
        scratch.labels.clear();
        scratch.labels.resize(flow.blocks.len(), Labels::default());
        scratch.scopes.clear();
        scratch.scope_sets.clear();
        scratch.special_slots.clear();

        let params: SmallVec<[_; 8]> = (0..unsafe { LLVMCountParams(function) })
            .map(|index| unsafe { LLVMGetParam(function, index) })
            .collect();
        let mut graph =
            Graph::new(tables.symbol(function), params.iter().map(|&it| tables.type_of(it)));
        // Constants, scopes and ports add nodes, and jumps take none; passes get some room too.
        graph.reserve(
            instructions + instructions / 4 + 4,
            flow.edges.len() + 2 * nesting.loops.len(),
        );
        let home = |(block, data): (u32, &super::flow::Block)| Home {
            block: data.facts.block,
            start: Start::Region(Graph::ROOT),
            jump: None.into(),
            origins: 0..0,
            edges: flow.predecessors.get(block).len() as u32,
        };
        let body = Body {
            function,
            homes: (0..).zip(&flow.blocks).map(home).collect(),
            successors: flow.successors.clone(),
            scopes: Vec::new(),
        };
        let mut reader = Self {
            tables,
            nesting,
            scratch,
            graph,
            body,
            trusts_types: true,
            hints: LoopHints::empty(),
        };
        reader.read_signature(&params);
        reader.scratch.tasks.push((0, Graph::ROOT));
        while let Some((block, region)) = reader.scratch.tasks.pop() {
            reader.enter(block, region);
        }
        reader.fill_ports();
        reader.tables.handles.bodies.push(reader.body);
        reader.graph
    }

    fn read_signature(&mut self, params: &[LLVMValueRef]) {
        let function = self.body.function;
        let (list, signature) =
            (jt_function_attributes(function), unsafe { LLVMGlobalGetValueType(function) });
        let has = self.tables.attributes(list, FUNCTION).has;
        self.trusts_types = !has.contains(Has::SANITIZE_TYPE);
        self.hints.set(LoopHints::MUST_PROGRESS, has.contains(Has::MUSTPROGRESS));
        let graph = &mut self.graph;
        graph.policy = has.select(&POLICIES);
        graph.policy.set(Policy::COLLECTED, unsafe { !LLVMGetGC(function).is_null() });
        graph.policy.set(Policy::VARIADIC, unsafe { LLVMIsFunctionVarArg(signature) } != 0);
        let mut count = 0;
        graph.entry_count = jt_entry_count(function, &mut count).then_some(count);

        let call = CallFacts {
            attributes: list,
            argument_count: params.len() as u32,
            ..CallFacts::default()
        };
        let mut site = Site::new(call, self.tables.ty(unsafe { LLVMGetReturnType(signature) }));
        for (index, &value) in params.iter().enumerate() {
            let (node, attributes) =
                (graph.param(index), self.tables.attributes(list, index as u32 + 1));
            self.scratch.values.define(value, Definition::everywhere(node));
            graph.params[index].traits = attributes.has.select(&PARAM_TRAITS);
            if attributes.has.contains(Has::NOUNDEF) {
                graph.set_flags(node, Flags::NO_UNDEF);
            }
            if attributes.has.intersects(Has::SPECIAL_SLOT) {
                self.scratch.special_slots.insert(node);
            }
            if attributes.pointer_facts() != PointerFacts::default() {
                graph.pointer_facts.insert(node, attributes.pointer_facts());
            }
            if self.tables.context.holds_pointer(graph.ty(node)) {
                site.mark_pointer(index);
            }
        }
        graph.behaviour = Some(self.tables.callee(site, std::ptr::null_mut()).behaviour);
    }

    /// Reads a block, inside a theta if it heads a natural loop.
    fn enter(&mut self, block: u32, region: Region) {
        let outer = self.scratch.labels[block as usize].outer.expand();
        if self.nesting.loops.of(block).natural == NONE {
            return self.read_block(
                block,
                region,
                outer.map_or(Start::Region(region), Start::Label),
            );
        }
        let flow = &self.nesting.flow;
        let mut ids = flow.latches(block).map(|latch| jt_loop_id(flow.block(latch).facts.block));
        let id = ids.next().filter(|&first| ids.all(|id| id == first)).unwrap_or_default();

        let (region, follower) = self.surround(Host::Loop(block), region);
        let (theta, prologue) = self.add_theta(region, block, id, follower);
        let entry = self.graph.add_region(theta);
        let head = self.graph.label(entry).expect("an entry has a label");
        self.graph.set_exit(prologue, head, &[]);
        self.scratch.sources[prologue] = NONE;
        for source in flow.entering(block) {
            if self.landing(source, block) != Landing::Open {
                self.graph.set_landing(prologue, self.landing(source, block));
            }
            if outer.is_none() && self.nesting.flow.ends_in_jump(source) {
                self.body.homes[source as usize].jump = prologue.into();
            }
        }
        self.scratch.labels[block as usize].head = head.into();
        self.read_block(block, entry, Start::Label(head));
    }

    fn read_block(&mut self, block: u32, region: Region, start: Start) {
        let facts = self.nesting.flow.block(block).facts;
        let contents = jt_scan_block(self.tables.handles.scanner, facts.block);
        let (instructions, operands) = (contents.instructions.get(), contents.operands.get());
        let first = self.tables.handles.instructions.len() as u32;
        let home = &mut self.body.homes[block as usize];
        (home.start, home.origins) = (start, first..first + instructions.len() as u32);
        if facts.address_taken {
            self.graph.set_unique(region);
        }
        let (terminator, code) = instructions.split_last().expect("a block has a terminator");
        for instruction in code {
            match (instruction.opcode, start) {
                (LLVMPHI, Start::Label(label)) => self.read_phi(instruction, block, region, label),
                _ => _ = self.read_instruction(instruction, operands, block, region),
            }
        }
        if self.nesting.flow.ends_in_jump(block) {
            self.tables.handles.instructions.push(terminator.value);
            return self.read_jump(block, region);
        }
        // The origins of a block are consecutive, so its terminator's comes before any theta's.
        let origin = self.tables.handles.instructions.push(terminator.value);
        let (region, follower) = self.surround(Host::Block(block), region);
        let node = self.read_as(origin, terminator, operands, block, region);
        self.read_arms(node, terminator.value, block, follower);
    }

    fn read_jump(&mut self, block: u32, mut region: Region) {
        let target = self.nesting.flow.successors.get(block)[0];
        if !self.nesting.joins(Host::Block(block)).is_empty() {
            region = self.add_structure(region, Op::Scope, Some(target)).1;
        }
        if self.try_exit(region, block, target) {
            self.body.homes[block as usize].jump = region.into();
        } else {
            self.scratch.tasks.push((target, region));
        }
    }

    fn read_arms(
        &mut self,
        gamma: Node,
        terminator: LLVMValueRef,
        block: u32,
        follower: Option<u32>,
    ) {
        let flow = &self.nesting.flow;
        let targets = flow.successors.get(block);
        for _ in targets {
            self.graph.add_region(gamma);
        }
        // If no join takes the gamma's end, the largest arm does, and so nests no deeper.
        let in_place =
            targets.iter().copied().filter(|&target| self.label(block, target).is_none());
        if let Some(follower) = follower.or_else(|| in_place.max_by_key(|&it| flow.block(it).size))
        {
            self.follow(gamma, follower);
        }
        for (index, &target) in targets.iter().enumerate() {
            self.try_exit(self.graph.regions(gamma)[index], block, target);
        }
        for (&target, &arm) in targets.iter().zip(self.graph.regions(gamma)).rev() {
            if self.graph.exit(arm).is_none() {
                self.scratch.tasks.push((target, arm));
            }
        }
        if targets.len() > 1 {
            self.read_weights(gamma, terminator);
        }
    }

    fn read_weights(&mut self, gamma: Node, terminator: LLVMValueRef) {
        for (index, &weight) in
            jt_branch_weights(self.tables.handles.scanner, terminator).get().iter().enumerate()
        {
            let arm = match (self.graph.op(gamma), index.checked_sub(1)) {
                (Op::Switch(cases), Some(case)) => self.graph.cases[cases][case].1 as usize,
                _ => index,
            };
            let arm = self.graph.regions(gamma)[arm];
            self.graph.set_weight(arm, self.graph.weight(arm).unwrap_or(0).saturating_add(weight));
        }
    }

    /// Adds the scopes and irreducible thetas that hold the joins of `host`, from the outside in.
    /// Returns the region that the host goes in, and the join that is left for the host's own end.
    fn surround(&mut self, host: Host, mut region: Region) -> (Region, Option<u32>) {
        let Nesting { loops, .. } = self.nesting;
        let mut joins = self.nesting.joins(host);
        loop {
            let cycle = joins.iter().rposition(|&join| loops.of(join).irreducible != NONE);
            let after = &joins[cycle.map_or(0, |index| index + 1)..];
            let mut follower = after.first().copied();
            if after.len() > 1 {
                let last = self.nesting.last_join(after);
                let (scope, body) = self.add_structure(region, Op::Scope, Some(after[last]));
                self.add_labelled(scope, after[..last].iter().chain(&after[last + 1..]));
                (region, follower) = (body, None);
            }
            let Some(index) = cycle else { return (region, follower) };
            let (theta, prologue) =
                self.add_theta(region, joins[index], std::ptr::null_mut(), follower);
            if self.is_entered_by_closed_edges(host) {
                self.graph.set_landing(prologue, Landing::Closed);
            }
            self.add_labelled(theta, loops.headers(loops.of(joins[index]).irreducible).iter());
            (region, joins) = (prologue, &joins[..index]);
        }
    }

    /// Whether no code can go just before a host, as none can go in the block of a `catchswitch`.
    fn is_entered_by_closed_edges(&self, host: Host) -> bool {
        let flow = &self.nesting.flow;
        match host {
            Host::Block(block) => flow.block(block).facts.leader == LLVMCatchSwitch,
            Host::Loop(header) => {
                flow.entering(header).any(|source| self.landing(source, header) == Landing::Closed)
            }
        }
    }

    fn add_theta(
        &mut self,
        region: Region,
        header: u32,
        id: LLVMMetadataRef,
        follower: Option<u32>,
    ) -> (Node, Region) {
        let (theta, prologue) =
            self.add_structure(region, Op::Theta(self.hints | hints::read(id)), follower);
        let handles = &mut self.tables.handles;
        let terminator =
            unsafe { LLVMGetBasicBlockTerminator(self.nesting.flow.block(header).facts.block) };
        let origin = handles.instructions.push(terminator);
        if !id.is_null() {
            handles.loop_ids.insert(origin, id);
        }
        self.graph.wrap(theta, origin, Flags::empty());
        (theta, prologue)
    }

    /// A scope or theta, and its first region.
    fn add_structure(&mut self, region: Region, op: Op, follower: Option<u32>) -> (Node, Region) {
        let node = self.graph.add(Place::End(region), op, Type::Void, &[]);
        let first = self.graph.add_region(node);
        follower.inspect(|&follower| self.follow(node, follower));
        (node, first)
    }

    /// Puts a block just after a node with regions.
    fn follow(&mut self, node: Node, block: u32) {
        self.scratch.labels[block as usize].outer = self.graph.end(node).into();
        self.scratch.tasks.push((block, self.graph.region(node)));
    }

    /// Gives each block a join or an entry of `owner`.
    fn add_labelled<'b>(&mut self, owner: Node, blocks: impl Iterator<Item = &'b u32>) {
        let waiting = self.scratch.tasks.len();
        for &block in blocks {
            let region = self.graph.add_region(owner);
            self.scratch.labels[block as usize].outer = self.graph.label(region).into();
            self.scratch.tasks.push((block, region));
        }
        self.scratch.tasks[waiting..].reverse();
    }

    fn label(&self, source: u32, target: u32) -> Option<Label> {
        let Labels { outer, head } = self.scratch.labels[target as usize];
        if head.is_some() && self.nesting.flow.dominates(target, source) { head } else { outer }
            .expand()
    }

    /// Ends a region with an edge, unless its target is to be read in place.
    fn try_exit(&mut self, region: Region, source: u32, target: u32) -> bool {
        let Some(label) = self.label(source, target) else { return false };
        self.graph.set_exit(region, label, &[]);
        self.graph.set_landing(region, self.landing(source, target));
        self.scratch.sources[region] = source;
        true
    }

    fn landing(&self, source: u32, target: u32) -> Landing {
        let flow = &self.nesting.flow;
        match (flow.block(source).facts.terminator, flow.block(target).facts.leader) {
            (LLVMIndirectBr, _) | (_, LLVMCatchPad | LLVMCleanupPad | LLVMCatchSwitch) => {
                Landing::Closed
            }
            (_, LLVMLandingPad) => Landing::Pad,
            _ => Landing::Open,
        }
    }
}
