//! Installs the system packages that a task lacks: from apt where it has them and we may use it,
//! and otherwise from conda-forge into `.tools` in the checkout.

mod apt;
mod conda;
mod packages;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask::process::{ENVIRONMENT, find_program, prepend, quoted};
use xtask::{cmd, project};

pub use packages::Need;
use packages::{PACKAGES, Package, Proof};

const LLVM_PREFIX: &str = "LLVM_SYS_221_PREFIX";

/// Where missing packages may come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Any,
    /// conda-forge alone, and LLVM from there even if the system has it.
    Local,
}

/// Makes sure of what `needs` and a build take, and lets every later command find it.
pub fn prepare(needs: &[Need], source: Source) -> Result<()> {
    let is_wanted = |need: &Need| *need == Need::Build || needs.contains(need);
    let wanted: Vec<_> = PACKAGES.iter().filter(|row| row.needs.iter().any(is_wanted)).collect();
    let find_missing = || -> Vec<&Package> {
        let llvm = find_llvm(source);
        wanted.iter().copied().filter(|row| !row.is_present(llvm.as_deref())).collect()
    };
    let missing = find_missing();
    if !missing.is_empty() {
        eprintln!("Installing what is missing: {}", names(&missing));
        install(&missing, &wanted, source)?;
        let missing = find_missing();
        ensure!(
            missing.is_empty(),
            "could not install {}; please do, and try again",
            names(&missing)
        );
    }
    let llvm = find_llvm(source).expect("its files were just seen");
    let variables = environment(&llvm)?;
    ENVIRONMENT.get_or_init(|| variables);
    Ok(())
}

/// Prints the shell commands after which plain `cargo` finds what [`prepare`] installed.
pub fn print_exports() {
    for (name, value) in ENVIRONMENT.get().into_iter().flatten() {
        println!("export {name}={}", quoted(value));
    }
}

/// Where a header of an installed package is.
pub fn find_header(name: &str) -> Option<PathBuf> {
    let prefixes = [conda::prefix(), "/usr/local".into(), "/usr".into()];
    prefixes.into_iter().map(|prefix| prefix.join("include").join(name)).find(|file| file.exists())
}

/// The flag with which a compiler finds the headers of local packages, if there are any.
pub fn local_include_flag() -> Option<String> {
    let folder = conda::prefix().join("include");
    folder.exists().then(|| format!("-idirafter{}", folder.display()))
}

fn install(missing: &[&Package], wanted: &[&Package], source: Source) -> Result<()> {
    let apt = if source == Source::Any { apt::Apt::open() } else { None };
    let apt_has = |row: &Package| apt.as_ref().is_some_and(|apt| apt.has(row.apt));
    // The plugin must be built against the LLVM that loads it, so all parts come from one source.
    let llvm_is_local = find_llvm(Source::Local).is_some()
        || missing.iter().any(|row| row.is_part_of_llvm() && !apt_has(row));
    let is_local =
        |row: &Package| if row.is_part_of_llvm() { llvm_is_local } else { !apt_has(row) };
    let (mut local, system): (Vec<&Package>, Vec<_>) =
        missing.iter().partition(|row| is_local(row));
    if local.iter().any(|row| row.is_part_of_llvm()) {
        local.extend(wanted.iter().filter(|row| row.is_part_of_llvm()));
    }
    if let Some(apt) = apt.filter(|_| !system.is_empty()) {
        apt.install(&system.iter().map(|row| row.apt).collect::<Vec<_>>())?;
    }
    let specs: Vec<_> = local.iter().flat_map(|row| row.conda).copied().collect();
    if specs.is_empty() { Ok(()) } else { conda::install(&specs) }
}

/// The folder of LLVM 22.
fn find_llvm(source: Source) -> Option<PathBuf> {
    let mut configs = vec![conda::prefix().join("bin/llvm-config")];
    if source == Source::Any {
        let chosen = std::env::var_os(LLVM_PREFIX);
        configs.extend(chosen.map(|prefix| Path::new(&prefix).join("bin/llvm-config")));
        configs.extend(["llvm-config-22", "llvm-config"].map(PathBuf::from));
    }
    configs.iter().find_map(|config| {
        let answer = cmd![config, "--version", "--prefix"].read().ok()?;
        let (version, prefix) = answer.trim_end().split_once('\n')?;
        version.starts_with("22.").then(|| prefix.into())
    })
}

/// What commands need in order to find `llvm` and the local packages. With Debian's LLVM that is
/// nothing, so builds made with and without `cargo xtask` do not invalidate each other.
fn environment(llvm: &Path) -> Result<Vec<(&'static str, OsString)>> {
    let (mut variables, mut path) = (Vec::new(), Vec::new());
    let on_path = find_program("clang++-22").and_then(|clang| clang.canonicalize().ok());
    let is_debians = on_path == llvm.join("bin/clang++").canonicalize().ok()
        && on_path.is_some_and(|clang| clang.starts_with("/usr/lib"));
    if !is_debians {
        variables.push((LLVM_PREFIX, llvm.into()));
        path.push(link_versioned_names(llvm)?);
    }
    if conda::prefix().exists() {
        path.push(conda::prefix().join("bin"));
    }
    if !path.is_empty() {
        variables.push(("PATH", prepend("PATH", &path)?));
    }
    Ok(variables)
}

/// A folder that has LLVM's programs under Debian's names, such as `opt-22`, which the project uses.
fn link_versioned_names(llvm: &Path) -> Result<PathBuf> {
    let folder = tools_folder().join("llvm-22");
    std::fs::create_dir_all(&folder)?;
    for program in
        [project::files(llvm, "libexec/llvm/*")?, project::files(llvm, "bin/*")?].concat()
    {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let link = folder.join(format!("{name}-22"));
        if link.read_link().is_ok_and(|target| target != program) {
            std::fs::remove_file(&link)?;
        }
        if !link.is_symlink() {
            std::os::unix::fs::symlink(&program, link)?;
        }
    }
    Ok(folder)
}

fn tools_folder() -> PathBuf {
    project::root().join(".tools")
}

fn names(packages: &[&Package]) -> String {
    packages.iter().map(|row| row.apt).collect::<Vec<_>>().join(", ")
}

impl Package {
    fn is_part_of_llvm(&self) -> bool {
        matches!(self.proof, Proof::Llvm(_))
    }

    fn is_present(&self, llvm: Option<&Path>) -> bool {
        match self.proof {
            Proof::Llvm(patterns) => patterns
                .split(' ')
                .filter_map(|pattern| project::files(llvm?, pattern).ok())
                .any(|found| found.iter().any(|file| file.exists())),
            Proof::Program(name) => {
                find_program(name).is_some() || conda::prefix().join("bin").join(name).exists()
            }
            Proof::Header(name) => find_header(name).is_some(),
        }
    }
}
