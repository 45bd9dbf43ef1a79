//! Prints one graph: a block for each region and for the end of each structure.

use std::fmt::{self, Formatter};

use cranelift_entity::EntityRef;
use jettison_graph::{
    AliasScope, BehaviourData, Binary, Builtin, Capture, Compare, Context, Flags, Graph, Label,
    Landing, LoopHints, Node, Op, Ordering, Param, ParamTraits, Policy, Region, Step, Target,
    TbaaType, Touch, Traits, Type,
};

use super::{constant, join, linkage, type_name};
use crate::program::Program;

struct Printer<'p> {
    context: &'p Context,
    graph: &'p Graph,
}

pub fn print(f: &mut Formatter<'_>, program: &Program, graph: &Graph) -> fmt::Result {
    let (context, linkage) = (&program.module.context, linkage(program, graph.symbol));
    let printer = Printer { context, graph };
    let ret = graph.live_nodes().find(|&node| graph.op(node) == Op::Return);
    let result =
        ret.and_then(|ret| graph.inputs(ret).next()).map_or("void".into(), |it| printer.ty(it));
    let (name, params) = (
        &context.symbols[graph.symbol].name,
        join(graph.params.iter().map(|it| printer.param(it))),
    );
    let small = if graph.policy.contains(Policy::SMALL) { " optsize" } else { "" };
    writeln!(
        f,
        "\ndefine {linkage} {result} @{name}({params}){small} personality ptr @__gxx_personality_v0 {{"
    )?;
    for step in graph.walk() {
        match step {
            Step::Enter(region) => {
                writeln!(f, "{region}:")?;
                if graph.landing(region) == Landing::Pad {
                    writeln!(f, "  %{region}.pad = landingpad {{ ptr, i32 }} catch ptr null")?;
                }
            }
            Step::Node(node) => writeln!(f, "  {}", printer.statement(node))?,
            Step::Leave(region) => {
                if let Some(label) = graph.exit(region) {
                    writeln!(
                        f,
                        "  br label %{}{}",
                        printer.block_at(label),
                        printer.loop_hints(region, label)
                    )?;
                }
            }
            Step::End(node) if graph.exits(graph.end(node)).is_empty() => {}
            Step::End(node) => writeln!(f, "{}:", graph.end(node))?,
        }
    }
    writeln!(f, "}}")?;
    for theta in
        graph.live_nodes().filter(|&node| graph.hints(node).contains(LoopHints::MUST_PROGRESS))
    {
        writeln!(
            f,
            "!{0} = distinct !{{!{0}, !{{!\"llvm.loop.mustprogress\"}}}}",
            printer.loop_id(theta)
        )?;
    }
    Ok(())
}

/// The words whose condition holds, each after a space.
fn words<const N: usize>(words: [(bool, &str); N]) -> String {
    words.iter().filter(|word| word.0).flat_map(|word| [" ", word.1]).collect()
}

fn lowercase(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn ordering(ordering: Ordering) -> String {
    match ordering {
        Ordering::NotAtomic => String::new(),
        Ordering::AcquireRelease => " acq_rel".into(),
        Ordering::Sequential => " seq_cst".into(),
        other => format!(" {}", lowercase(other)),
    }
}

impl Printer<'_> {
    fn ty(&self, node: Node) -> String {
        type_name(self.context, self.graph.ty(node))
    }

    fn value(&self, node: Node) -> String {
        match self.graph.op(node) {
            Op::Const(value) => constant(self.context, self.graph.ty(node), value),
            _ => format!("%{node}"),
        }
    }

    fn typed(&self, node: Node) -> String {
        format!("{} {}", self.ty(node), self.value(node))
    }

    fn block_at(&self, label: Label) -> String {
        match self.graph.target(label) {
            Target::Start(region) => region.to_string(),
            Target::End(_) => label.to_string(),
        }
    }

    fn last_block(&self, region: Region) -> String {
        let structure =
            self.graph.nodes(region).filter(|&node| self.graph.has_regions(node)).last();
        structure.map_or(region.to_string(), |node| self.graph.end(node).to_string())
    }

    fn loop_id(&self, theta: Node) -> usize {
        self.graph.symbol.index() << 16 | theta.index()
    }

    fn loop_hints(&self, from: Region, to: Label) -> String {
        let (graph, theta) = (self.graph, self.graph.holder(to));
        let is_latch =
            graph.is_entry(to) && graph.body(theta).is_some() && from != graph.prologue(theta);
        if is_latch && graph.hints(theta).contains(LoopHints::MUST_PROGRESS) {
            return format!(", !llvm.loop !{}", self.loop_id(theta));
        }
        String::new()
    }

    fn param(&self, param: &Param) -> String {
        let (node, has) = (param.node, |traits| param.traits.contains(traits));
        let facts = self.graph.pointer_facts.get(&node).copied().unwrap_or_default();
        let size = facts.dereferenceable;
        let attributes = words([
            (has(ParamTraits::NO_ALIAS), "noalias"),
            (has(ParamTraits::READ_ONLY), "readonly"),
            (has(ParamTraits::WRITABLE), "writable"),
            (has(ParamTraits::DEAD_ON_UNWIND), "dead_on_unwind"),
            (has(ParamTraits::DEAD_ON_RETURN), "dead_on_return"),
            (has(ParamTraits::BY_VALUE), &format!("byval([{size} x i8])")),
            (self.graph.flags(node).contains(Flags::NO_UNDEF), "noundef"),
            (size > 0, &format!("dereferenceable({size})")),
            (size > 0, &format!("align {}", facts.align.bytes())),
        ]);
        format!("{}{attributes} %{node}", self.ty(node))
    }

    fn flags(&self, node: Node) -> String {
        let has = |flags| self.graph.flags(node).contains(flags);
        words([
            (has(Flags::INBOUNDS), "inbounds"),
            (has(Flags::NUW), "nuw"),
            (has(Flags::NSW) && !has(Flags::INBOUNDS), "nsw"),
            (has(Flags::EXACT), "exact"),
            (has(Flags::DISJOINT), "disjoint"),
            (has(Flags::NON_NEGATIVE), "nneg"),
            (has(Flags::SAME_SIGN), "samesign"),
            (has(Flags::VOLATILE), "volatile"),
        ])
    }

    fn statement(&self, node: Node) -> String {
        let graph = self.graph;
        let instruction = self.instruction(node) + &self.metadata(node);
        match graph.op(node) {
            Op::Gep { .. } if let Some((index, ..0)) = graph.gep_terms(node).next() => {
                format!(
                    "%{node}.back = sub {} 0, {}\n  %{node} = {instruction}",
                    self.ty(index),
                    self.value(index)
                )
            }
            _ if graph.ty(node) == Type::Void => instruction,
            _ => format!("%{node} = {instruction}"),
        }
    }

    fn instruction(&self, node: Node) -> String {
        let (graph, ty, flags) = (self.graph, self.ty(node), self.flags(node));
        let all = join(graph.inputs(node).map(|input| self.typed(input)));
        let (input, arm) =
            (|index| graph.input(node, index), |index: usize| graph.regions(node)[index]);
        let pair = || format!("{}, {}", self.typed(input(0)), self.value(input(1)));
        let access = graph.op(node).access().unwrap_or_default();
        let atomic = words([(access.ordering != Ordering::NotAtomic, "atomic")]);
        let (order, align) = (ordering(access.ordering), access.align.bytes());
        match graph.op(node) {
            Op::Port(label) => {
                let edge = |&from: &Region| {
                    format!(
                        "[ {}, %{} ]",
                        self.value(graph.passed(from, node)),
                        self.last_block(from)
                    )
                };
                format!("phi {ty} {}", join(graph.exits(label).iter().map(edge)))
            }
            Op::Binary(op @ (Binary::UMin | Binary::UMax | Binary::SMin | Binary::SMax)) => {
                format!("call {ty} @llvm.{}({all})", lowercase(op))
            }
            Op::Binary(op) => format!("{}{flags} {}", lowercase(op), pair()),
            Op::Compare(Compare::Float(_)) => {
                unimplemented!("no generated program compares floats")
            }
            Op::Compare(op) => format!("icmp{flags} {} {}", lowercase(op), pair()),
            Op::Cast(op) => format!("{}{flags} {all} to {ty}", lowercase(op)),
            Op::Select => format!("select {all}"),
            Op::Freeze => format!("freeze {all}"),
            Op::Gep { offset } => {
                let (scale, index) = match graph.gep_terms(node).collect::<Vec<_>>()[..] {
                    [] => (1, format!("i64 {offset}")),
                    [(index, scale @ 0..)] if offset == 0 => (scale, self.typed(index)),
                    [(index, scale)] if offset == 0 => {
                        (-scale, format!("{} %{node}.back", self.ty(index)))
                    }
                    _ => unimplemented!("a generated GEP takes one step"),
                };
                format!("getelementptr{flags} [{scale} x i8], {}, {index}", self.typed(input(0)))
            }
            Op::ExtractLane => format!("extractelement {all}"),
            Op::InsertLane => format!("insertelement {all}"),
            Op::ExtractField(index) => format!("extractvalue {all}, {index}"),
            Op::InsertField(index) => format!("insertvalue {all}, {index}"),
            Op::Alloca { size, align } => format!("alloca [{size} x i8], align {}", align.bytes()),
            Op::Load(_) => format!("load{atomic}{flags} {ty}, {all}{order}, align {align}"),
            Op::Store(_) => {
                format!(
                    "store{atomic}{flags} {}, {}{order}, align {align}",
                    self.typed(input(1)),
                    self.typed(input(0))
                )
            }
            Op::Atomic(_) if graph.inputs(node).len() == 2 => {
                format!("atomicrmw xchg {all}{order}")
            }
            Op::Atomic(_) => format!("%{node} = cmpxchg {all}{order}{order}"),
            Op::Fence(order) => format!("fence{}", ordering(order)),
            Op::Call(behaviour, _) => self.call(node, &self.context.behaviours[behaviour]),
            Op::Branch => format!("br {all}, label %{}, label %{}", arm(0), arm(1)),
            Op::Switch(cases) => {
                let case = |&(value, index): &(_, u32)| {
                    format!(
                        " {}, label %{}",
                        super::typed(self.context, graph.ty(input(0)), value),
                        arm(index as usize)
                    )
                };
                format!(
                    "switch {all}, label %{} [{} ]",
                    arm(0),
                    graph.cases[cases].iter().map(case).collect::<String>()
                )
            }
            Op::Scope | Op::Theta(_) => format!("br label %{}", arm(0)),
            Op::Return => format!("ret {}", if all.is_empty() { "void" } else { &all }),
            Op::Unwind => {
                "call void @throw() memory(inaccessiblemem: readwrite)\n  unreachable".into()
            }
            Op::Unreachable => "unreachable".into(),
            op => unimplemented!("{op:?} has no text"),
        }
    }

    fn call(&self, node: Node, behaviour: &BehaviourData) -> String {
        let graph = self.graph;
        let argument = |(index, argument)| {
            let passing = behaviour.passing(index);
            let describes = graph.ty(argument).is_pointer() && behaviour.builtin.is_none();
            let copied = passing
                .by_value
                .map_or(String::new(), |size| format!("byval([{size} x i8]) align 1"));
            let plain = describes && copied.is_empty();
            let attributes = words([
                (!copied.is_empty(), &copied),
                (plain && passing.touch.is_empty(), "readnone"),
                (plain && passing.touch == Touch::READ, "readonly"),
                (plain && passing.touch == Touch::WRITE, "writeonly"),
                (plain && passing.capture == Capture::None, "captures(address)"),
                (
                    plain && passing.capture == Capture::Returned,
                    "captures(address, ret: address, provenance)",
                ),
            ]);
            format!("{}{attributes} {}", self.ty(argument), self.value(argument))
        };
        let mut arguments: Vec<_> = graph.arguments(node).enumerate().map(argument).collect();
        let mut callee = self.value(graph.input(node, arguments.len()));
        match behaviour.builtin {
            Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) => {
                arguments.push(format!("i1 {}", graph.flags(node).contains(Flags::VOLATILE)));
            }
            Some(Builtin::ScopeDeclaration) => {
                callee = "@llvm.experimental.noalias.scope.decl".into();
                let sets = graph.op(node).tags().scopes.expand().expect("it declares a scope");
                arguments.push(format!("metadata {}", self.scopes(&graph.scope_sets[sets].within)));
            }
            _ => {}
        }
        let attributes =
            if behaviour.builtin.is_some() { String::new() } else { attributes(behaviour) };
        let call = format!("{} {callee}({}){attributes}", self.ty(node), join(arguments));
        match graph.regions(node) {
            [returned, unwound] => {
                format!("invoke {call} to label %{returned} unwind label %{unwound}")
            }
            _ => format!("call {call}"),
        }
    }

    fn scopes(&self, scopes: &[AliasScope]) -> String {
        let function = self.graph.symbol;
        let scope = |it: &AliasScope| {
            format!("!{{!\"{function}.{}\", !{{!\"{function}.{}\"}}}}", it.id, it.domain)
        };
        format!("!{{{}}}", join(scopes.iter().map(scope)))
    }

    fn tbaa_type(&self, ty: TbaaType) -> String {
        let data = &self.context.tbaa_types[ty];
        let fields = data
            .fields
            .iter()
            .map(|&(offset, field)| format!("{}, i64 {offset}", self.tbaa_type(field)));
        format!("!{{{}}}", join([format!("!\"{}\"", data.name)].into_iter().chain(fields)))
    }

    fn metadata(&self, node: Node) -> String {
        let (graph, mut parts) = (self.graph, Vec::new());
        if let [first, second] = *graph.regions(node)
            && let Some((first, second)) = graph.weight(first).zip(graph.weight(second))
        {
            parts.push(format!("!prof !{{!\"branch_weights\", i32 {first}, i32 {second}}}"));
        }
        let tags = graph.op(node).access().unwrap_or_default().tags;
        if let Some(tag) = tags.tbaa.expand().map(|tag| self.context.tbaa[tag]) {
            let [base, access] = [tag.base, tag.access].map(|ty| self.tbaa_type(ty));
            parts.push(format!("!tbaa !{{{base}, {access}, i64 {}}}", tag.offset));
        }
        if let Some(sets) = tags.scopes.expand().map(|sets| &graph.scope_sets[sets]) {
            let lists = [("alias.scope", &sets.within), ("noalias", &sets.apart)];
            parts.extend(
                lists
                    .iter()
                    .filter(|it| !it.1.is_empty())
                    .map(|it| format!("!{} {}", it.0, self.scopes(it.1))),
            );
        }
        let (has, ty) = (|flags| graph.flags(node).contains(flags), self.ty(node));
        let facts = graph.pointer_facts.get(&node).copied().unwrap_or_default();
        let promises = [
            (has(Flags::NO_UNDEF), "!noundef !{}".to_owned()),
            (has(Flags::INVARIANT), "!invariant.load !{}".to_owned()),
            (has(Flags::VALUE_FACTS) && ty == "ptr", "!nonnull !{}".to_owned()),
            (has(Flags::VALUE_FACTS) && ty != "ptr", format!("!range !{{{ty} 1, {ty} 0}}")),
            (
                facts.dereferenceable > 0,
                format!("!dereferenceable !{{i64 {}}}", facts.dereferenceable),
            ),
            (facts.align.bytes() > 1, format!("!align !{{i64 {}}}", facts.align.bytes())),
        ];
        parts.extend(promises.into_iter().filter(|it| it.0).map(|it| it.1));
        parts.iter().flat_map(|part| [", ", part]).collect()
    }
}

fn attributes(behaviour: &BehaviourData) -> String {
    let name = |touch: Touch| ["none", "read", "write", "readwrite"][usize::from(touch.bits())];
    let copies = behaviour.passing.iter().any(|passing| passing.by_value.is_some());
    let arguments = behaviour.arguments | if copies { Touch::READ } else { Touch::empty() };
    let [other, arguments, inaccessible, errno] =
        [behaviour.other, arguments, behaviour.inaccessible, behaviour.errno].map(name);
    let locations =
        format!("argmem: {arguments}, inaccessiblemem: {inaccessible}, errnomem: {errno}");
    let has = |traits| behaviour.traits.contains(traits);
    words([
        (has(Traits::NO_UNWIND), "nounwind"),
        (has(Traits::WILL_RETURN), "willreturn"),
        (has(Traits::NO_RETURN), "noreturn"),
        (has(Traits::NO_FREE), "nofree"),
        (has(Traits::NO_SYNC), "nosync"),
        (has(Traits::NO_CALLBACK), "nocallback"),
        (has(Traits::COLD), "cold"),
        (true, &format!("memory({other}, {locations})")),
    ])
}
