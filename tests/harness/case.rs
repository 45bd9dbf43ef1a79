//! Tests of behaviour: optimize a small program, run it before and after, compare what it prints,
//! and count the instructions that it executes. A case never depends on the shape of the output.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask::process::Cmd;
use xtask::{cmd, ir, project};

use crate::{JETTISON, directives};

const COUNTABLE: &str = "load store call invoke fence atomicrmw cmpxchg alloca getelementptr \
    select br switch icmp fcmp add sub mul fadd fsub fmul fdiv sdiv udiv frem srem urem shl ashr \
    lshr and or xor";
const KEEP_LOOPS: [&str; 3] = ["-fno-unroll-loops", "-fno-vectorize", "-fno-slp-vectorize"];
const SECONDS: u32 = 30;

pub fn check(file: &Path) -> Result<()> {
    let text = std::fs::read_to_string(file)?;
    let work = tempfile::tempdir()?;
    let case = Case::prepare(file, &text, work.path())?;
    let before = case.execute(&case.input, "verify").context("before optimizing")?;

    let mut options = vec!["verify".to_owned()];
    options.extend(directives(&text, "options").map(str::to_owned));
    options.extend(std::env::var(project::OPTIONS));
    let seed = BuildHasherDefault::<DefaultHasher>::default().hash_one(file.file_name()) % 1000;
    let plain = options.join(";");
    let mut checked = String::new();
    for options in [plain.clone(), format!("shuffle={seed};{plain}")] {
        let output = work.path().join("optimized.ll");
        let optimize = cmd![*JETTISON, "opt", case.input, "-S", "-o", output];
        optimize.env(project::OPTIONS, &options).within_seconds(SECONDS).run()?;
        let optimized = std::fs::read_to_string(&output)?;
        if optimized != checked {
            case.compare(&before, &output).with_context(|| format!("with `{options}`"))?;
            checked = optimized;
        }
    }
    Ok(())
}

/// An `expect:` line.
struct Bound<'a> {
    line: &'a str,
    slot: usize,
    allowed: std::ops::RangeInclusive<u64>,
}

struct Case<'a> {
    work: &'a Path,
    input: PathBuf,
    /// The driver and the counter.
    objects: [PathBuf; 2],
    opcodes: Vec<&'a str>,
    bounds: Vec<Bound<'a>>,
}

/// What a program printed, and how often it executed each of the case's opcodes.
type Outcome = (String, Vec<u64>);

impl<'a> Case<'a> {
    fn prepare(file: &Path, text: &'a str, work: &'a Path) -> Result<Self> {
        let flags: Vec<_> = directives(text, "flags").flat_map(str::split_whitespace).collect();
        let (mut driver, mut input) = (file.to_owned(), work.join("input.ll"));
        if project::has_extension(file, "ll") {
            let drivers = ["driver.c", "driver.cpp"].map(|ending| file.with_extension(ending));
            driver =
                drivers.into_iter().find(|it| it.exists()).context("no driver beside the case")?;
            input = file.to_owned();
        } else {
            let emit = compile(file, &flags).with(&["-O2", "-S", "-o"]).with(&input);
            match directives(text, "input").next() {
                Some("late") => emit.with("-emit-llvm").with(&KEEP_LOOPS).run()?,
                Some(other) => bail!("unknown input `{other}`"),
                None => {
                    emit.with(&ir::FRONT_END_ONLY).run()?;
                    cmd!["opt-22", "-S", "-passes", ir::CLEAN, input, "-o", input].run()?
                }
            };
        }
        let objects = [work.join("driver.o"), ir::build_counter(work)?];
        compile(&driver, &flags).with(&["-DDRIVER", "-c", "-o"]).with(&objects[0]).run()?;

        let mut case = Self { work, input, objects, opcodes: Vec::new(), bounds: Vec::new() };
        for line in directives(text, "expect") {
            case.add_bound(line)
                .with_context(|| format!("`{line}` is not OPCODE <=|>=|== COUNT"))?;
        }
        Ok(case)
    }

    fn add_bound(&mut self, line: &'a str) -> Option<()> {
        let [opcode, relation, count] = Vec::from_iter(line.split_whitespace()).try_into().ok()?;
        COUNTABLE.split(' ').find(|known| *known == opcode)?;
        let allowed = match (relation, count.parse().ok()?) {
            ("<=", count) => 0..=count,
            (">=", count) => count..=u64::MAX,
            ("==", count) => count..=count,
            _ => return None,
        };
        if !self.opcodes.contains(&opcode) {
            self.opcodes.push(opcode);
        }
        let slot = self.opcodes.iter().position(|known| *known == opcode)?;
        self.bounds.push(Bound { line, slot, allowed });
        Some(())
    }

    fn compare(&self, (wanted, before): &Outcome, optimized: &Path) -> Result<()> {
        let (printed, after) = self.execute(optimized, "verify")?;
        ensure!(printed == *wanted, "WRONG: it printed\n{printed}instead of\n{wanted}");
        let (folded, _) = self.execute(optimized, ir::FOLD)?;
        ensure!(folded == *wanted, "WRONG once folded: it printed\n{folded}instead of\n{wanted}");
        for Bound { line, slot, allowed } in &self.bounds {
            let (before, after) = (before[*slot], after[*slot]);
            ensure!(allowed.contains(&after), "MISSED `{line}`: {before} before, {after} after");
        }
        Ok(())
    }

    /// Runs LLVM's `passes` on the module, then links and runs it.
    fn execute(&self, module: &Path, passes: &str) -> Result<Outcome> {
        let (counted, program) = (self.work.join("counted.ll"), self.work.join("program"));
        let text = cmd!["opt-22", "-S", "-passes", passes, module].read()?;
        std::fs::write(&counted, ir::instrument(&text, &self.opcodes, "kernel"))?;
        let flags = ["-w", "-O0", "-fuse-ld=lld", "-pthread"];
        cmd!["clang++-22", flags, counted, self.objects, "-o", program].run()?;
        ir::run_counted(cmd![program].within_seconds(SECONDS))
    }
}

fn compile(source: &Path, flags: &[&str]) -> Cmd {
    let compiler = if project::has_extension(source, "cpp") { "clang++-22" } else { "clang-22" };
    cmd![compiler, "-w", flags, source]
}
