//! Compiles the shim against the LLVM that `jettison-llvm` found.

use std::env;

fn main() {
    let [include, libdir, bindir] = ["INCLUDE", "LIBDIR", "BINDIR"]
        .map(|key| env::var(format!("DEP_JETTISON_LLVM_{key}")).expect("jettison-llvm exports it"));

    println!("cargo::rerun-if-changed=shim");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .debug(false)
        .define("NDEBUG", None)
        .flags(["-fno-exceptions", "-fno-rtti", "-fvisibility=hidden", "-isystem", &include])
        .files(["shim/files.cpp", "shim/pipeline.cpp", "shim/remarks.cpp"])
        .compile("jettison_plugin_shim");

    println!("cargo::rustc-link-arg=-Wl,-rpath,{libdir}");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libjettison.so");
    // The build script of the command line reads this, to find clang where the PATH has none.
    println!("cargo::rustc-env=JETTISON_LLVM_BINDIR={bindir}");
}
