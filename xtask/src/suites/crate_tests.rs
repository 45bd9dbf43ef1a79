//! Crates' own tests, optimized by the plugin in the link.

use anyhow::{Result, ensure};
use xtask::{cmd, project};

use super::Results;
use crate::compilers::{Jettison, Side, with_users_options};
use crate::statistics::{self, Statistics};
use crate::{crates, select};

/// Names and versions. Jettison, which has none here, is this checkout.
const CRATES: [(&str, Option<&str>); 6] = [
    ("rustc-demangle", Some("0.1.28")),
    ("arrayvec", Some("0.7.9")),
    ("bytes", Some("1.12.2")),
    // Lock-free queues, tested from many threads.
    ("crossbeam-deque", Some("0.8.8")),
    ("regex-syntax", Some("0.8.12")),
    ("jettison", None),
];

pub fn run(only: &[String], jettison: &Jettison, results: &mut Results) -> Result<()> {
    for &(name, version) in select::by_name(&CRATES, only, |row| row.0)? {
        results.record(name, test(name, version, jettison));
    }
    Ok(())
}

fn test(name: &str, version: Option<&str>, jettison: &Jettison) -> Result<String> {
    let suites = project::output_folder("suites")?;
    let mut folder = project::root().to_owned();
    if let Some(version) = version {
        folder = suites.join(format!("{name}-{version}"));
        crates::check_out(&format!("{name}@{version}"), &folder)?;
    }
    let options = with_users_options(&format!("verify;{}", statistics::OPTION));
    let mut flags = Side::Jettison(jettison).rust_flags();
    flags.extend(["-Wlinker-messages", "--cap-lints=warn"].map(String::from));
    // Cargo does not know of the options; this makes it rebuild when they change.
    flags.push(format!("--cfg=jettison_options={options:?}"));
    // Naming the target keeps the flags away from build scripts and macros.
    let host = cmd!["rustc", "--print=host-tuple"].read()?.trim_end().to_owned();
    let target = suites.join("target");
    let cargo = cmd!["cargo", "test", "--release", "--workspace", "--tests", "--target", host]
        .inside(&folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_TARGET_DIR", &target);

    let built = cargo.clone().with("--no-run").env(project::OPTIONS, options).run()?;
    let fired = Statistics::read(&built.stderr).total_fired();
    ensure!(fired > 0, "the plugin changed nothing");
    // Our file tests then drive a Jettison that has optimized itself.
    let tested = cargo.env("JETTISON", target.join(host).join("release/jettison")).attempt()?;
    ensure!(
        tested.status.success(),
        "its tests fail\n{}",
        failures(&tested.stdout, &tested.stderr)
    );
    let counts = tested.stdout.lines().filter_map(|line| line.strip_prefix("test result: ok. "));
    let passed: u64 = counts.filter_map(|rest| rest.split(' ').next()?.parse::<u64>().ok()).sum();
    ensure!(passed > 0, "no test ran");
    Ok(format!("{passed} tests pass after {fired} rewrites"))
}

/// The test runner's account of the failures, and cargo's last words in case a test crashed.
fn failures(stdout: &str, stderr: &str) -> String {
    let account = stdout.split_once("\nfailures:").map_or("", |(_, account)| account);
    format!("{account:.4000}{}", stderr.rfind("\nerror").map_or("", |at| &stderr[at..]))
}
