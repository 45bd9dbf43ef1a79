//! Finds LLVM 22, compiles the shim against it, and links its shared library.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

fn ask(llvm_config: &Path, question: &str) -> Option<String> {
    let output = Command::new(llvm_config).arg(question).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn find_llvm_config() -> Option<PathBuf> {
    let candidates = match env::var_os(PREFIX_VARIABLE) {
        Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
        None => vec!["llvm-config-22".into(), "llvm-config".into()],
    };
    candidates.into_iter().find(|it| ask(it, "--version").is_some_and(|it| it.starts_with("22.")))
}

fn main() {
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    println!("cargo::rerun-if-changed=shim");
    let Some(llvm_config) = find_llvm_config() else {
        println!(
            "cargo::error=LLVM 22 was not found. Install it (`cargo xtask demo` does), put its \
             llvm-config on PATH, or set {PREFIX_VARIABLE} to the folder that holds bin/llvm-config."
        );
        return;
    };
    let [include, libdir, bindir] = ["--includedir", "--libdir", "--bindir"]
        .map(|question| ask(&llvm_config, question).expect("llvm-config knows its folders"));

    // The shim is optimized in every profile: LLVM's inline code is many times slower without.
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(2)
        .debug(false)
        .define("NDEBUG", None)
        .flags(["-fno-exceptions", "-fno-rtti", "-fvisibility=hidden", "-isystem", &include])
        .files(["shim/read.cpp", "shim/write.cpp"])
        .compile("jettison_llvm_shim");

    println!("cargo::rustc-link-search=native={libdir}");
    println!("cargo::rustc-link-lib=dylib=LLVM-22");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libdir}");
    println!("cargo::rustc-env=LLVM_BINDIR={bindir}");
    println!("cargo::metadata=include={include}");
    println!("cargo::metadata=libdir={libdir}");
    println!("cargo::metadata=bindir={bindir}");
}
