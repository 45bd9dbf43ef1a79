//! One seed, from generation to a report of what went wrong.

use std::fmt::{self, Display, Formatter};
use std::mem::discriminant;

use jettison_graph::Symbol;
use jettison_options::{Options, Stage};
use jettison_passes::{PASSES, Statistics, optimize};

use crate::answers::{self, WrongAnswer};
use crate::generate::{Host, generate};
use crate::interpret::{Interpreter, Outcome, Role};
use crate::program::Program;
use crate::refine::{Difference, refines};
use crate::shrink::shrink;

/// A way to run the optimizer.
#[derive(Clone, Debug)]
pub struct Setting {
    pub options: Options,
    /// It runs once at each.
    pub stages: &'static [Stage],
}

impl Setting {
    /// The defaults, and then one other way that the seed picks.
    pub fn for_seed(seed: u64, base: &Options) -> [Self; 2] {
        let options = Options { verify: true, ..base.clone() };
        let plain = Self { options, stages: &[Stage::Standalone] };
        let (mut other, mut rng) = (plain.clone(), fastrand::Rng::with_seed(!seed));
        let options = &mut other.options;
        match rng.u32(..10) {
            0..3 => options.eager = true,
            3 => options.shuffle = Some(seed),
            4 => options.fuel = Some(rng.u64(..30)),
            5 => {
                other.stages = &[Stage::BeforeVectorizer, Stage::AfterVectorizer, Stage::Standalone]
            }
            6 => {
                (options.growth, options.promote, options.load_to_load) =
                    (rng.bool(), rng.bool(), rng.bool());
                (options.predicates, options.points_to, options.summaries) =
                    (rng.bool(), rng.bool(), rng.bool());
                (options.origin_limit, options.check_points_to) = (rng.u32(1..4), true);
            }
            _ => {
                let passes = (0..rng.usize(1..=2)).filter_map(|_| rng.choice(PASSES));
                options.passes = Some(passes.map(|pass| pass.name.to_owned()).collect());
                options.eager = rng.bool();
            }
        }
        [plain, other]
    }

    fn apply(
        &self,
        program: &Program,
        statistics: &mut Statistics,
        log: &mut String,
    ) -> Result<Program, Flaw> {
        let mut error = None;
        let optimized = program.transformed(|module| {
            for &stage in self.stages {
                match optimize(module, &self.options, stage) {
                    Ok(report) => {
                        statistics.merge(&report.statistics);
                        log.push_str(&report.log);
                    }
                    Err(failure) => return error = Some(Flaw::Crash(failure.to_string())),
                }
            }
        });
        error.map_or(Ok(optimized), Err)
    }
}

#[derive(Clone, Debug)]
pub enum Flaw {
    /// The optimizer panicked, or made an invalid graph.
    Crash(String),
    Miscompile(Symbol, Difference),
    Alias(WrongAnswer),
}

/// Compares each run of `optimized` with that of the program that it was made from.
pub fn compare(before: &[Outcome], optimized: &Program) -> Result<(), Flaw> {
    let interpreter = Interpreter::new(&optimized.module, Role::Optimized, optimized.seed);
    for (&entry, before) in optimized.entries.iter().zip(before) {
        refines(&optimized.module.context, before, &interpreter.run(entry, Some(before)))
            .map_err(|it| Flaw::Miscompile(entry, it))?;
    }
    Ok(())
}

/// What the programs so far have exercised.
#[derive(Default)]
pub struct Coverage {
    pub statistics: Statistics,
    pub runs: usize,
    pub alias_answers: usize,
}

/// A program on which a check failed.
pub struct Failure {
    pub program: Program,
    pub setting: Setting,
    pub flaw: Flaw,
}

/// Makes the program for a seed, and puts it through every check.
pub fn check_seed(seed: u64, base: &Options, coverage: &mut Coverage) -> Result<(), Box<Failure>> {
    check_program(&generate(seed, Host::Interpreter), base, coverage)
}

/// Puts a program whose runs are all defined through every check.
pub fn check_program(
    program: &Program,
    base: &Options,
    coverage: &mut Coverage,
) -> Result<(), Box<Failure>> {
    let (before, settings) = (program.run(), Setting::for_seed(program.seed, base));
    let failure = |setting: &Setting, flaw| {
        Box::new(Failure { program: program.clone(), setting: setting.clone(), flaw })
    };
    for setting in &settings {
        let optimized = setting.apply(program, &mut coverage.statistics, &mut String::new());
        optimized.and_then(|it| compare(&before, &it)).map_err(|flaw| failure(setting, flaw))?;
        coverage.runs += before.len();
    }
    let answers = answers::check(program, &settings[0].options);
    coverage.alias_answers += answers.map_err(|it| failure(&settings[0], Flaw::Alias(it)))?;
    Ok(())
}

impl Failure {
    /// The flaw of the same kind that another program shows, if it is defined.
    fn flaw_in(&self, program: &Program, setting: &Setting) -> Option<Flaw> {
        let before = program.run();
        if !before.iter().all(Outcome::is_defined) {
            return None;
        }
        let flaw = if let Flaw::Alias(_) = self.flaw {
            answers::check(program, &setting.options).map_err(Flaw::Alias).err()
        } else {
            let optimized = setting.apply(program, &mut Statistics::default(), &mut String::new());
            optimized.and_then(|it| compare(&before, &it)).err()
        };
        flaw.filter(|flaw| discriminant(flaw) == discriminant(&self.flaw))
    }

    /// Makes the program small, and then the fuel, so that the last rewrite is likely the culprit.
    pub fn shrink(&mut self) {
        self.program = shrink(self.program.clone(), |it| self.flaw_in(it, &self.setting).is_some());
        let with_fuel = |fuel| {
            let options = Options { fuel: Some(fuel), ..self.setting.options.clone() };
            Setting { options, ..self.setting }
        };
        let fails = |setting: Setting| Some((self.flaw_in(&self.program, &setting)?, setting));
        if let Some(found) = (0..200).map(with_fuel).chain([self.setting.clone()]).find_map(fails) {
            (self.flaw, self.setting) = found;
        }
    }

    /// One line that says what went wrong.
    pub fn headline(&self) -> String {
        let Setting { options, stages } = &self.setting;
        let mut flaw = format!("{:?}", self.flaw);
        for (symbol, data) in self.program.module.context.symbols.iter().rev() {
            flaw = flaw.replace(&symbol.to_string(), &format!("@{}", data.name));
        }
        format!("seed {} under `{options}` at {stages:?}: {flaw}", self.program.seed)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.headline(), self.program)?;
        let traced = Setting {
            options: Options { trace: true, ..self.setting.options.clone() },
            ..self.setting
        };
        let mut log = String::new();
        if let Flaw::Miscompile(..) = self.flaw
            && let Ok(optimized) = traced.apply(&self.program, &mut Statistics::default(), &mut log)
        {
            writeln!(f, "The rewrites:\n{log}\nAfterwards:")?;
            let context = &self.program.module.context;
            for (before, after) in self.program.module.graphs.iter().zip(&optimized.module.graphs) {
                let text = after.dump(context).to_string();
                if text != before.dump(context).to_string() {
                    write!(f, "{text}")?;
                }
            }
        }
        Ok(())
    }
}
