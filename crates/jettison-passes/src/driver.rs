//! The one loop that runs, times, dumps and verifies passes.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use jettison_alias::Facts;
use jettison_graph::{Context, Graph, Module};
use jettison_options::{Options, Stage};
use rayon::prelude::*;

use crate::table::CLEAN;
use crate::{Count, Cx, Outcome, PASSES, Pass, Remark, Report, Skip, Statistics, Warning};

/// How often the table is gone through at most. Real functions settle in two or three rounds.
const MOST_ROUNDS: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown pass `{}`; the passes are {}", .0.escape_debug(), pass_names())]
    UnknownPass(String),
    /// Under the option `verify`, what would otherwise be a warning.
    #[error(transparent)]
    Internal(#[from] Warning),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

fn pass_names() -> String {
    PASSES.iter().map(|pass| pass.name).collect::<Vec<_>>().join(", ")
}

/// Is shown each graph as it was read (as `"read"`), and after each pass that changed it.
pub type Observer<'a> = &'a (dyn Fn(&'static str, &Context, &Graph) + Sync);

/// A run of the optimizer, for callers that need more than [`optimize`].
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub options: &'a Options,
    pub stage: Stage,
    /// The passes to choose from, which may include the caller's own.
    pub passes: &'a [Pass],
    /// Optimize just the graph with this index. The others still say what calls do.
    pub only: Option<usize>,
    pub observer: Option<Observer<'a>>,
}

/// Optimizes every function of a module.
pub fn optimize(module: &mut Module, options: &Options, stage: Stage) -> Result<Report, Error> {
    Run::new(options, stage).optimize(module)
}

/// Optimizes the function with this index in the module's graphs.
pub fn optimize_only(
    module: &mut Module,
    function: usize,
    options: &Options,
    stage: Stage,
) -> Result<Report, Error> {
    Run { only: Some(function), ..Run::new(options, stage) }.optimize(module)
}

/// Refuses now the options that a run would refuse, for a caller that has slow work to do first.
pub fn check_options(options: &Options) -> Result<(), Error> {
    Run::new(options, Stage::Standalone).chosen_passes().map(drop)
}

/// What became of one function.
#[derive(Default)]
pub(crate) struct Done {
    changed: bool,
    statistics: Statistics,
    remarks: Vec<Remark>,
    log: String,
    pub warning: Option<Warning>,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, stage: Stage) -> Self {
        Self { options, stage, passes: PASSES, only: None, observer: None }
    }

    pub fn optimize(&self, module: &mut Module) -> Result<Report, Error> {
        let passes = self.chosen_passes()?;
        let mut report = Report { changed: vec![false; module.graphs.len()], ..Report::default() };
        report.statistics.source_file.clone_from(&module.context.source_file);
        if let Some(seed) = self.options.shuffle {
            let graphs = module.graphs.iter_mut().filter(|graph| Skip::of(graph.policy).is_none());
            graphs.for_each(|graph| graph.shuffle(&module.context, seed));
        }
        let start = Instant::now();
        // The little that is left to do after the vectorizer would not pay for looking into calls.
        let is_late = self.stage == Stage::AfterVectorizer;
        let brief =
            is_late.then(|| Options { points_to: false, summaries: false, ..self.options.clone() });
        let facts = match guarded(|| Facts::new(module, brief.as_ref().unwrap_or(self.options))) {
            Ok(facts) => facts,
            Err(message) => {
                self.warn(
                    &mut report,
                    Warning { function: "*".into(), pass: "analysis", message },
                )?;
                return Ok(report);
            }
        };
        report.statistics.add_time("analysis", start.elapsed());
        report.log.push_str(facts.constraints());

        let Module { context, graphs } = module;
        let mut work = Vec::new();
        for (index, graph) in
            graphs.iter_mut().enumerate().filter(|it| self.only.is_none_or(|only| only == it.0))
        {
            match Skip::of(graph.policy) {
                Some(skip) => {
                    report.statistics.skips[skip as usize] += 1;
                    report.skipped.push((index, skip));
                }
                None if is_late && !graph.has_loops() => {}
                None => work.push((index, graph)),
            }
        }
        let run = |(index, graph), fuel| {
            (index, self.function(&passes, context, &facts, graph, index, fuel))
        };
        let threads = self.options.threads.unwrap_or(1);
        if threads > 1 && work.len() > 1 && self.options.fuel.is_none() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            let all: Vec<_> =
                pool.install(|| work.into_par_iter().map(|job| run(job, u64::MAX)).collect());
            all.into_iter().try_for_each(|done| self.record(&mut report, done))?;
        } else {
            let mut fuel = self.options.fuel.unwrap_or(u64::MAX);
            for job in work {
                let done = run(job, fuel);
                fuel = done.1.1;
                self.record(&mut report, done)?;
            }
        }
        Ok(report)
    }

    fn chosen_passes(&self) -> Result<Vec<&'a Pass>, Error> {
        let Some(names) = &self.options.passes else { return Ok(self.passes.iter().collect()) };
        let find = |name: &String| self.passes.iter().find(|pass| pass.name == name);
        names
            .iter()
            .map(|name| find(name).ok_or_else(|| Error::UnknownPass(name.clone())))
            .collect()
    }

    fn record(
        &self,
        report: &mut Report,
        (index, (done, _)): (usize, (Done, u64)),
    ) -> Result<(), Error> {
        report.changed[index] = done.changed;
        report.statistics.merge(&done.statistics);
        report.remarks.extend(done.remarks);
        report.log.push_str(&done.log);
        done.warning.map_or(Ok(()), |warning| self.warn(report, warning))
    }

    fn warn(&self, report: &mut Report, warning: Warning) -> Result<(), Error> {
        if self.options.verify {
            return Err(warning.into());
        }
        report.warnings.push(warning);
        Ok(())
    }

    /// Optimizes one function. Returns the fuel that is left, too.
    pub(crate) fn function(
        &self,
        passes: &[&Pass],
        context: &Context,
        facts: &Facts,
        graph: &mut Graph,
        function: usize,
        fuel: u64,
    ) -> (Done, u64) {
        let symbol = graph.symbol;
        let mut done = Done::default();
        let (mut pass, mut fuel_left) = ("read", fuel);
        let outcome = guarded(|| {
            let Self { options, stage, .. } = *self;
            self.inspect(pass, context, graph, &mut done.log);
            let mut cx = Cx { function, fuel, ..Cx::new(context, facts, graph, options, stage) };
            cx.count_nodes(Count::NodesBefore);
            self.run_to_rest(&mut cx, passes, &mut pass, &mut done.log);
            cx.count_nodes(Count::NodesAfter);
            done.changed = cx.statistics.total_fired() > 0;
            cx.count(Count::Functions, 1);
            cx.count(Count::FunctionsChanged, done.changed.into());
            cx.statistics.answers = cx.alias.tally;
            (done.statistics, done.remarks, fuel_left) = (cx.statistics, cx.remarks, cx.fuel);
        });
        done.warning = outcome.err().map(|message| Warning {
            function: context.symbols[symbol].name.to_string(),
            pass,
            message,
        });
        (done, fuel_left)
    }

    fn run_to_rest(
        &self,
        cx: &mut Cx<'_>,
        passes: &[&Pass],
        running: &mut &'static str,
        log: &mut String,
    ) {
        let wakings = |cx: &Cx<'_>, pass: &Pass| {
            pass.woken_by.iter().map(|&it| cx.statistics.fired(it)).sum::<u64>()
        };
        let mut seen = vec![None; passes.len()];
        for _ in 0..MOST_ROUNDS {
            for (pass, seen) in passes.iter().zip(&mut seen) {
                if seen.replace(wakings(cx, pass)) != *seen && (pass.applies)(cx) {
                    *running = pass.name;
                    cx.timed("outline", Cx::refresh);
                    self.run_pass(cx, pass, log);
                }
            }
        }
        if (CLEAN.applies)(cx) {
            *running = CLEAN.name;
            self.run_pass(cx, &CLEAN, log);
        }
    }

    fn run_pass(&self, cx: &mut Cx<'_>, pass: &Pass, log: &mut String) {
        let (fuel, remarks) = (cx.fuel, cx.remarks.len());
        cx.pass = pass.name;
        cx.timed(pass.name, pass.run);
        if self.options.trace {
            cx.remarks[remarks..].iter().for_each(|remark| trace(cx, remark, log));
        }
        if cx.fuel != fuel {
            self.inspect(pass.name, cx.context, cx.graph, log);
        }
    }

    fn inspect(&self, pass: &'static str, context: &Context, graph: &Graph, log: &mut String) {
        if self.options.dump {
            let _ = writeln!(log, "; after {pass}\n{}", graph.dump(context));
        }
        if let Some(observer) = self.observer {
            observer(pass, context, graph);
        }
        if self.options.verify
            && let Err(invalid) = graph.verify(context)
        {
            panic!("{invalid}");
        }
    }
}

fn trace(cx: &Cx<'_>, remark: &Remark, log: &mut String) {
    let Outcome::Done { rewrite, source } = remark.outcome else { return };
    let function = cx.context.symbols[cx.graph.symbol].name.escape_debug();
    let source = source
        .map(|source| format!(" <- {}", cx.graph.dump_node(cx.context, source)))
        .unwrap_or_default();
    let node = cx.graph.dump_node(cx.context, remark.node);
    let _ = writeln!(log, "jettison: @{function}: {}: {node}{source}", rewrite.name());
}

/// Runs `work`, and turns a panic into its message.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload
            .downcast_ref::<&str>()
            .copied()
            .or(payload.downcast_ref::<String>().map(String::as_str));
        text.unwrap_or("a panic without a message").to_string()
    })
}
