//! Where programs come from, and the trials that each is put through. All follows from the seed.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use xtask::project::{self, Profile};
use xtask::{cmd, ir};

use super::trial::{Route, Tools, Trial};
use crate::compilers::with_users_options;
use crate::{setup, statistics};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Generator {
    /// The project's generator of programs dense in what Jettison transforms
    Own,
    /// Random C programs
    Csmith,
    /// Random IR from llvm-stress, with odd types and control flow; it is verified but cannot be run
    Stress,
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no variant is hidden").get_name())
    }
}

pub struct Sample {
    /// What the program prints.
    pub expected: String,
    pub trials: Vec<Trial>,
}

/// Independent choices that follow from a seed, one for each question.
#[derive(Clone, Copy)]
struct Dice(u64);

impl Dice {
    fn pick<T: Copy>(self, question: &str, answers: &[T]) -> T {
        let roll = BuildHasherDefault::<DefaultHasher>::default().hash_one((self.0, question));
        answers[roll as usize % answers.len()]
    }

    fn flip(self, question: &str) -> bool {
        self.pick(question, &[false, true])
    }

    fn opt_route(self) -> Route {
        self.pick("fold", &[Route::Opt, Route::OptAndFold])
    }

    fn compiler_route(self) -> Route {
        self.pick("level", &[Route::O1, Route::O2, Route::O3, Route::Os])
    }

    fn trial(self, route: Route, module: &Path) -> Trial {
        let mut options = format!("verify;check-points-to;{}", statistics::OPTION);
        if self.flip("shuffle") {
            options += &format!(";shuffle={}", self.0);
        }
        options += self.pick("eager", &["", "", "", ";eager"]);
        Trial { route, options: with_users_options(&options), module: module.to_owned() }
    }
}

pub struct Generators {
    /// The binary of `jettison-check`, if it is needed.
    own: PathBuf,
}

impl Generators {
    pub fn build(chosen: &[Generator]) -> Result<Self> {
        let own = chosen
            .contains(&Generator::Own)
            .then(|| project::build("jettison-check", Profile::Release));
        Ok(Self { own: own.transpose()?.unwrap_or_default() })
    }

    /// Writes the program of `seed` into `work`. There is none if it runs too long.
    pub fn sample(
        &self,
        generator: Generator,
        seed: u64,
        tools: &Tools,
        work: &Path,
    ) -> Result<Option<Sample>> {
        match generator {
            Generator::Own => self.own(Dice(seed), work).map(Some),
            Generator::Csmith => csmith(Dice(seed), tools, work),
            Generator::Stress => stress(Dice(seed), work).map(Some),
        }
    }

    fn own(&self, dice: Dice, work: &Path) -> Result<Sample> {
        let (seed, module) = (dice.0.to_string(), work.join("generated.ll"));
        std::fs::write(&module, cmd![self.own, "llvm", seed].read()?)?;
        let trials =
            [dice.opt_route(), dice.compiler_route()].map(|route| dice.trial(route, &module));
        Ok(Sample { expected: cmd![self.own, "expected", seed].read()?, trials: trials.into() })
    }
}

fn stress(dice: Dice, work: &Path) -> Result<Sample> {
    let module = work.join("generated.ll");
    let size = dice.pick("size", &["30", "100", "300", "1000"]);
    let scalable = dice.pick("scalable", &[None, None, None, Some("-enable-scalable-vectors")]);
    cmd!["llvm-stress-22", "-seed", dice.0.to_string(), "-size", size, scalable, "-o", module]
        .run()?;
    Ok(Sample { expected: String::new(), trials: vec![dice.trial(Route::Verify, &module)] })
}

/// One run of the front end serves the reference, `jettison opt` and the compiler alike.
fn csmith(dice: Dice, tools: &Tools, work: &Path) -> Result<Option<Sample>> {
    let (source, raw, cleaned) =
        (work.join("generated.c"), work.join("raw.bc"), work.join("cleaned.bc"));
    // Csmith reaches the fields of a union through plain pointers, which breaks the rules on types.
    let unions = dice.pick("unions", &[true, false, false]);
    std::fs::write(&source, csmith_program(dice, unions, work)?)?;

    let math = setup::find_header("csmith/safe_math.h").context("Csmith's headers are missing")?;
    let route = dice.compiler_route();
    let flags =
        [dice.pick("debug", &[Some("-g"), None, None]), unions.then_some("-fno-strict-aliasing")];
    let header = [
        "-iquote".into(),
        project::root().join("xtask/runtime"),
        format!("-DMATH_HEADER={math:?}").into(),
    ];
    cmd![
        "clang-22",
        "-w",
        route.level(),
        flags,
        header,
        ir::FRONT_END_ONLY,
        "-c",
        source,
        "-o",
        raw
    ]
    .run()?;
    let Ok(expected) = tools.interpret(&raw).env("GIVE_UP_EARLY", "1").read() else {
        return Ok(None);
    };

    let inlined = format!("cgscc(inline,{})", ir::CLEAN);
    let passes = dice.pick("clean", &["mem2reg", ir::CLEAN, &inlined]);
    cmd!["opt-22", "-passes", passes, raw, "-o", cleaned].run()?;
    Ok(Some(Sample {
        expected,
        trials: vec![dice.trial(dice.opt_route(), &cleaned), dice.trial(route, &raw)],
    }))
}

/// Small programs find as much for their time as large ones, and their failures reduce faster.
fn csmith_program(dice: Dice, unions: bool, work: &Path) -> Result<String> {
    let limits = [
        ("--max-funcs", dice.pick("functions", &["2", "4", "6"])),
        ("--max-block-depth", dice.pick("depth", &["3", "4", "5"])),
        ("--max-expr-complexity", dice.pick("expressions", &["3", "5"])),
        ("--max-array-dim", "2"),
        ("--max-array-len-per-dim", "6"),
    ];
    let mut csmith = cmd!["csmith", "--seed", dice.0.to_string(), "--concise", "--no-argc"];
    // Pointers to the fields of packed structs are misaligned, which is undefined.
    csmith = csmith.with("--no-packed-struct").with(&limits.map(<[_; 2]>::from));
    for feature in ["--no-volatiles", "--no-jumps", "--no-bitfields", "--no-structs"] {
        csmith = csmith.with(&dice.pick(feature, &[Some(feature), None, None]));
    }
    let program = csmith.with(&(!unions).then_some("--no-unions")).inside(work).read()?;
    // With everything static, LLVM folds much of a program before Jettison sees it.
    Ok(if dice.flip("external") { program.replace("\nstatic ", "\n") } else { program })
}
