//! A run of the optimizer that someone watches: `jettison explain`, `jettison graph`, or a compiler
//! that was asked for remarks. Other runs pay only for finding out that nobody does.

mod finding;
mod loops;
mod marks;
mod shim;
mod source;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::env;
use std::path::PathBuf;
use std::sync::Mutex;

use jettison_graph::{Context, Edits, Graph, Module, Op};
use jettison_llvm::Handles;
use jettison_options::{Options, Stage};
use jettison_passes::findings::{Trials, findings};
use jettison_passes::{Outcome, Report, Rewrite, Run};
use jettison_report::record::{
    Drawing, FOLDER_VARIABLE, Finding, Record, Removal, Request, Version,
};
use jettison_report::{dot, names};
use llvm_sys::core::LLVMGetGlobalParent;

use self::loops::Loops;
use self::marks::Reshaped;
use self::source::{Function, Remark};
use crate::run::{Error, Unit};

pub struct Audience {
    remarks: bool,
    /// What the command asked for, and where it expects the answer.
    request: Option<(Request, PathBuf)>,
}

impl Audience {
    /// # Safety
    /// `unit` is valid IR, whose context no other thread is using.
    pub unsafe fn of(unit: Unit) -> Result<Option<Self>, Error> {
        // SAFETY: The caller's promise.
        let remarks = unsafe {
            shim::jettison_shim_wants_remarks(match unit {
                Unit::Module(module) => module,
                Unit::Function(function) => LLVMGetGlobalParent(function),
            })
        };
        let folder = env::var_os(FOLDER_VARIABLE).map(PathBuf::from);
        let request = folder.map(|folder| Ok((Request::load(&folder)?, folder)));
        let request = request.transpose().map_err(Error::Records)?;
        Ok((remarks || request.is_some()).then_some(Self { remarks, request }))
    }

    /// # Safety
    /// As for [`Audience::of`].
    pub unsafe fn optimize(
        &self,
        unit: Unit,
        options: &Options,
        stage: Stage,
    ) -> Result<Report, Error> {
        // SAFETY: The caller's promise. Each set of handles is done with before the next is made.
        let read = || unsafe {
            match unit {
                Unit::Module(module) => jettison_llvm::read(module),
                Unit::Function(function) => jettison_llvm::read_function(function),
            }
        };
        let (mut module, mut handles) = read();
        let is_final = matches!(stage, Stage::AfterVectorizer | Stage::Standalone);
        let mut record =
            Record { module: module.context.source_file.clone(), is_final, ..Record::default() };
        let request = self.request.as_ref().map(|it| &it.0);
        let explains = self.remarks || matches!(request, Some(Request::Explain));

        let drawings = Mutex::new(Vec::new());
        let draw = |after: &'static str, context: &Context, graph: &Graph| {
            if let Some(Request::Draw { function, .. }) = request
                && function
                    .as_ref()
                    .is_none_or(|it| names::is_called(&context.symbols[graph.symbol].name, it))
            {
                let drawing = drawing(after, context, graph);
                drawings.lock().expect("pushing cannot panic").push((graph.symbol, drawing));
            }
        };
        let each_step = matches!(request, Some(Request::Draw { each_step: true, .. }));
        let options = &Options { remarks: options.remarks || explains, ..options.clone() };
        let run = Run { observer: each_step.then_some(&draw), ..Run::new(options, stage) };
        let mut report = run.optimize(&mut module).map_err(jettison_llvm::Error::from)?;
        if is_final {
            module.graphs.iter().for_each(|graph| draw("end", &module.context, graph));
        }
        let mut drawings = drawings.into_inner().expect("pushing cannot panic");
        drawings.sort_by_key(|it| it.0);
        record.drawings = drawings.into_iter().map(|it| it.1).collect();

        let mut reshaped = BTreeMap::new();
        if explains {
            for index in reshaped_functions(&report) {
                reshaped.insert(index, Reshaped::find(Function::new(&module, &handles, index)));
            }
            record.removals = self.removals(&module, &handles, &report, &reshaped);
            for &(index, skip) in &report.skipped {
                let function = Function::new(&module, &handles, index);
                record.skipped.push((function.symbol(), skip.description().into()));
            }
        }
        handles.write_changes(module, options, &mut report)?;
        for it in reshaped.values() {
            // SAFETY: The caller's promise. The write-back keeps every function.
            let (module, handles) = unsafe { jettison_llvm::read_function(it.function) };
            it.mark(Function::new(&module, &handles, 0));
        }
        if explains && is_final {
            let (mut module, handles) = read();
            record.findings = self.findings(&mut module, &handles, options);
        }
        if let Some((_, folder)) = &self.request {
            record.save(folder).map_err(Error::Records)?;
        }
        Ok(report)
    }

    /// The last rewrite of each access, call and loop that the program had.
    fn removals(
        &self,
        module: &Module,
        handles: &Handles,
        report: &Report,
        reshaped: &BTreeMap<usize, Reshaped>,
    ) -> Vec<Removal> {
        let mut last = BTreeMap::new();
        for remark in &report.remarks {
            let (graph, node) = (&module.graphs[remark.function], remark.node);
            if let Outcome::Done { rewrite, source } = remark.outcome
                && rewrite != Rewrite::Version
                && matches!(
                    graph.op(node),
                    Op::Load(_) | Op::Store(_) | Op::Call(..) | Op::Theta(_)
                )
                && !graph.edits(node).contains(Edits::NEW)
                && report.changed[remark.function]
            {
                last.insert((remark.function, node), (rewrite, source));
            }
        }
        // Versioning is logged at an access that it frees, but happens to a loop.
        let versions = reshaped.iter().flat_map(|(&index, reshaped)| {
            reshaped.fallbacks.iter().map(move |&it| ((index, it), (Rewrite::Version, None)))
        });
        let removals =
            last.into_iter().chain(versions).map(|((index, node), (rewrite, related))| {
                let function = Function::new(module, handles, index);
                let (name, message) = (rewrite.name(), rewrite.description());
                if self.remarks {
                    function
                        .emit(node, &Remark { missed: false, name, message, related, hotness: 0 });
                }
                let (site, rewrite, description) =
                    (function.site(node), name.into(), message.into());
                Removal { function: function.symbol(), site, rewrite, description }
            });
        removals.collect()
    }

    fn findings(&self, module: &mut Module, handles: &Handles, options: &Options) -> Vec<Finding> {
        // Unrolling copies an access, but the user sees one.
        let mut said = HashSet::new();
        // Remarks suggest no fixes.
        let trials = if self.request.is_some() { Trials::Run } else { Trials::Skip };
        let all = findings(module, options, trials);
        let (module, mut loops) = (&*module, BTreeMap::new());
        let described = all.into_iter().filter_map(|found| {
            let function = Function::new(module, handles, found.function);
            let loops = loops.entry(found.function).or_insert_with(|| Loops::new(function));
            let (finding, related) = finding::describe(module, handles, loops, &found)?;
            let place = finding.at.site.own().map(|it| it.place.clone()).ok_or(found.node);
            if self.remarks
                && finding.version != Version::Fallback
                && said.insert((found.function, place, finding.access))
            {
                let (name, message) = (&format!("{:?}", finding.reason), &finding.headline());
                let hotness = if finding.is_profiled { found.executions as u64 } else { 0 };
                function
                    .emit(found.node, &Remark { missed: true, name, message, related, hotness });
            }
            Some(finding)
        });
        described.collect()
    }
}

fn reshaped_functions(report: &Report) -> BTreeSet<usize> {
    let done = report.remarks.iter().filter(|remark| {
        matches!(remark.outcome, Outcome::Done { rewrite: Rewrite::Version | Rewrite::Split, .. })
    });
    done.map(|remark| remark.function).filter(|&index| report.changed[index]).collect()
}

fn drawing(after: &str, context: &Context, graph: &Graph) -> Drawing {
    Drawing {
        function: context.symbols[graph.symbol].name.to_string(),
        after: after.into(),
        nodes: graph.live_nodes().filter(|&node| !graph.floats(node)).count(),
        text: graph.dump(context).to_string(),
        dot: dot::draw(context, graph).to_string(),
    }
}
