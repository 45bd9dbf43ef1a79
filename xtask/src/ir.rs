//! Counting the instructions that textual IR holds, and those that it executes.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::Cmd;
use crate::{cmd, project};

/// The least of LLVM's passes that turns a front end's output into loops over registers.
pub const CLEAN: &str =
    "function(sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate))";

/// Passes that act on flags and metadata, so that a stale promise changes what a program prints.
pub const FOLD: &str = "instsimplify,correlated-propagation";

/// The flags with which clang emits IR for an optimizing build, but optimizes nothing.
pub const FRONT_END_ONLY: [&str; 3] = ["-emit-llvm", "-Xclang", "-disable-llvm-passes"];

/// The opcode of the instruction on a line that LLVM printed.
pub fn opcode(line: &str) -> Option<&str> {
    let mut rest = line.strip_prefix("  ")?;
    if let Some(named) = rest.strip_prefix('%') {
        let past_quotes = match named.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?.1,
            None => named,
        };
        rest = past_quotes.split_once(" = ")?.1;
    }
    let word = rest.split(' ').find(|word| !["tail", "musttail", "notail"].contains(word))?;
    word.starts_with(|c: char| c.is_ascii_lowercase()).then_some(word)
}

/// The opcodes of all instructions in a module.
pub fn opcodes(module: &str) -> impl Iterator<Item = &str> {
    module.lines().filter_map(opcode)
}

/// The module, made to count executions of `opcodes` in functions whose name contains `part`.
/// Intrinsics do not count.
pub fn instrument(module: &str, opcodes: &[&str], part: &str) -> String {
    const MAY_LEAVE: [&str; 9] =
        ["call", "invoke", "callbr", "br", "switch", "indirectbr", "ret", "resume", "unreachable"];
    let mut text = String::new();
    let mut counted = false;
    // One call stands for a whole run of instructions, which keeps real programs fast enough.
    let mut pending = vec![0; opcodes.len()];
    for line in module.lines() {
        if line.starts_with("define ") {
            counted = function_name(line).contains(part);
        }
        if let Some(opcode) = opcode(line).filter(|_| counted && !line.contains("@llvm.")) {
            if let Some(slot) = opcodes.iter().position(|wanted| *wanted == opcode) {
                pending[slot] += 1;
            }
            if MAY_LEAVE.contains(&opcode) {
                for (slot, count) in pending.iter_mut().enumerate().filter(|(_, n)| **n > 0) {
                    let count = std::mem::take(count);
                    _ = writeln!(text, "  call void @count_executed(i32 {slot}, i64 {count})");
                }
            }
        }
        text.push_str(line);
        text.push('\n');
    }
    text + "declare void @count_executed(i32, i64) nounwind\n"
}

fn function_name(definition: &str) -> &str {
    let name = definition.split_once('@').map_or("", |(_, rest)| rest);
    name.split('(').next().unwrap_or(name)
}

/// Compiles into `folder` the object file that an instrumented module must be linked with.
pub fn build_counter(folder: &Path) -> Result<PathBuf> {
    let (source, object) =
        (project::root().join("xtask/runtime/counter.c"), folder.join("counter.o"));
    cmd!["clang-22", "-O1", "-fPIC", "-c", source, "-o", object].run()?;
    Ok(object)
}

/// Runs an instrumented program, and returns what it printed and a count for each opcode.
pub fn run_counted(program: Cmd) -> Result<(String, Vec<u64>)> {
    let file = tempfile::NamedTempFile::new()?;
    let printed = program.env("EXECUTED_COUNTS", file.path()).read()?;
    let counts = std::fs::read_to_string(&file)?;
    let counts: Vec<u64> = counts.lines().map(str::parse).collect::<Result<_, _>>()?;
    counts.first().context("the program did not leave through exit() or main")?;
    Ok((printed, counts))
}

#[cfg(test)]
mod tests {
    use super::{instrument, opcodes};

    const MODULE: &str = r#"define range(i32 0, 9) i32 @kernel(ptr %p) {
entry:
  %"a = b" = load i32, ptr %p
    #dbg_value(i32 0, !1, !DIExpression(), !2)
  tail call void @llvm.assume(i1 true)
  %b = load i32, ptr %p
  switch i32 %b, label %entry [
    i32 0, label %entry
  ]
}
define void @other(ptr %kernel) {
  %a = load i32, ptr %kernel
  ret void
}
"#;

    #[test]
    fn only_instructions_have_opcodes() {
        let found: Vec<_> = opcodes(MODULE).collect();
        assert_eq!(found, ["load", "call", "load", "switch", "load", "ret"]);
    }

    #[test]
    fn intrinsics_and_other_functions_are_not_counted() {
        let text = instrument(MODULE, &["call", "load"], "kernel");
        let counts: Vec<_> =
            text.lines().filter(|line| line.contains("call void @count")).collect();
        assert_eq!(counts, ["  call void @count_executed(i32 1, i64 2)"]);
    }
}
