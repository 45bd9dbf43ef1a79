//! One way to optimize one module, and the judgement of what comes out.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask::process::Cmd;
use xtask::{cmd, ir, project};

use crate::compilers::{Jettison, Side};

/// CPU time after which a program or the optimizer is taken to hang.
const SECONDS: u32 = 20;

pub struct Tools {
    pub jettison: Jettison,
    /// The object file that Csmith's programs need.
    runtime: PathBuf,
}

impl Tools {
    pub fn build(jettison: Jettison) -> Result<Self> {
        let tools = Self::existing(jettison)?;
        let source = project::root().join("xtask/runtime/csmith.c");
        cmd!["clang-22", "-O1", "-fPIC", "-c", source, "-o", tools.runtime].run()?;
        Ok(tools)
    }

    /// The tools that an earlier [`Tools::build`] left.
    pub fn existing(jettison: Jettison) -> Result<Self> {
        Ok(Self { jettison, runtime: project::output_folder("fuzz")?.join("runtime.o") })
    }

    /// Runs a module as it is. LLVM's JIT is much cheaper than compiling and linking.
    pub fn interpret(&self, module: &Path) -> Cmd {
        limited(cmd!["lli-22", "-O0", "-extra-object", self.runtime, module])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Route {
    /// `jettison opt`, then only LLVM's verifier: the module cannot be run.
    Verify,
    /// `jettison opt`.
    Opt,
    /// `jettison opt`, then passes that act on any stale flag or metadata.
    OptAndFold,
    /// `jettison c++` at this level.
    O1,
    O2,
    O3,
    Os,
}

impl Route {
    pub fn level(self) -> Option<&'static str> {
        match self {
            Route::Verify | Route::Opt | Route::OptAndFold => None,
            Route::O1 => Some("-O1"),
            Route::O2 => Some("-O2"),
            Route::O3 => Some("-O3"),
            Route::Os => Some("-Os"),
        }
    }
}

#[derive(clap::Args)]
pub struct Trial {
    #[arg(long)]
    pub route: Route,
    #[arg(long)]
    pub options: String,
    pub module: PathBuf,
}

pub enum Verdict {
    Passed {
        messages: String,
    },
    /// The same route without Jettison is wrong too, so the fault is LLVM's or the program's.
    Disputed,
    Failed(Failure),
}

pub struct Failure {
    /// Whether the result was wrong, as opposed to there being none.
    pub miscompiled: bool,
    pub description: String,
}

impl Trial {
    pub fn judge(&self, expected: &str, tools: &Tools, work: &Path) -> Result<Verdict> {
        let failure = match self.follow(Side::Jettison(&tools.jettison), tools, work) {
            Err(error) => Failure { miscompiled: false, description: format!("{error:#}") },
            Ok((messages, program)) => match program.map(|it| require_output(&it, expected)) {
                Some(Err(error)) => {
                    Failure { miscompiled: true, description: format!("{error:#}") }
                }
                _ => return Ok(Verdict::Passed { messages }),
            },
        };
        let llvm_is_right = self.is_right_without_jettison(expected, tools, work);
        Ok(if llvm_is_right || !failure.miscompiled {
            Verdict::Failed(failure)
        } else {
            Verdict::Disputed
        })
    }

    pub fn is_right_without_jettison(&self, expected: &str, tools: &Tools, work: &Path) -> bool {
        let followed = self.follow(Side::Llvm, tools, work);
        followed.is_ok_and(|(_, program)| {
            program.is_none_or(|it| require_output(&it, expected).is_ok())
        })
    }

    /// Returns the optimizer's messages, and the command that runs the result if it can be run.
    pub fn follow(&self, side: Side, tools: &Tools, work: &Path) -> Result<(String, Option<Cmd>)> {
        let optimize = |command: Cmd, output: &Path| {
            let command = command.with(&self.module).with("-o").with(output);
            limited(command.env(project::OPTIONS, &self.options)).run().map(|done| done.stderr)
        };
        if let Some(level) = self.route.level() {
            let executable = work.join("program");
            // Some programs throw, and so need the C++ library.
            let compiler =
                side.clang_for(true).with(&["-w", level, "-fuse-ld=lld"]).with(&tools.runtime);
            return Ok((optimize(compiler, &executable)?, Some(limited(cmd![executable]))));
        }
        let output = work.join("optimized.bc");
        let opt = match side {
            Side::Llvm => cmd!["opt-22"],
            Side::Jettison(jettison) => cmd![jettison.binary, "opt"],
        };
        let messages = optimize(opt, &output)?;
        match self.route {
            Route::Verify => {
                cmd!["opt-22", "-passes=verify", "-disable-output", output].run().map(drop)?
            }
            Route::OptAndFold => {
                cmd!["opt-22", "-passes", ir::FOLD, output, "-o", output].run().map(drop)?
            }
            _ => {}
        }
        Ok((messages, (self.route != Route::Verify).then(|| tools.interpret(&output))))
    }
}

fn require_output(program: &Cmd, expected: &str) -> Result<()> {
    let printed = program.read()?;
    let mut pairs = printed.lines().chain(["nothing"]).zip(expected.lines().chain(["nothing"]));
    match pairs.find(|(line, wanted)| line != wanted) {
        Some((line, wanted)) => anyhow::bail!("it prints {line} instead of {wanted}"),
        None => Ok(()),
    }
}

fn limited(command: Cmd) -> Cmd {
    command.within_seconds(SECONDS).within_gigabytes(4)
}
