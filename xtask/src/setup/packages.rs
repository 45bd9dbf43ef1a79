//! Every system package that the project needs. A test that needs another adds a row here.

use Need::{Bench, Build, Fuzz, Lint, Recipes, Suites, Test};
use Proof::{Header, Llvm, Program};

/// What a package is needed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Need {
    Build,
    Test,
    Recipes,
    Lint,
    Fuzz,
    Bench,
    Suites,
}

/// What shows that a package is installed.
pub enum Proof {
    /// A file that matches one of these space-separated patterns, under the folder of LLVM 22.
    Llvm(&'static str),
    /// A program on `PATH`.
    Program(&'static str),
    /// A file under an `include` folder.
    Header(&'static str),
}

pub struct Package {
    pub needs: &'static [Need],
    pub proof: Proof,
    /// Its name in Debian and Ubuntu.
    pub apt: &'static str,
    /// Its names in conda-forge; none if it is not there.
    pub conda: &'static [&'static str],
}

const fn row(
    needs: &'static [Need],
    proof: Proof,
    apt: &'static str,
    conda: &'static [&'static str],
) -> Package {
    Package { needs, proof, apt, conda }
}

#[rustfmt::skip]
pub const PACKAGES: &[Package] = &[
    row(&[Build], Llvm("include/llvm/Plugins/PassPlugin.h"), "llvm-22-dev", &["llvmdev=22"]),
    row(&[Build], Llvm("bin/opt"), "llvm-22", &["llvm-tools=22"]),
    row(&[Build], Llvm("bin/clang++"), "clang-22", &["clang=22", "clangxx=22"]),
    row(&[Build], Llvm("bin/ld.lld"), "lld-22", &["lld=22"]),
    row(&[Build], Program("g++"), "g++", &["gxx"]),
    row(&[Test], Llvm("bin/FileCheck libexec/llvm/FileCheck"), "llvm-22-tools", &["llvmdev=22"]),
    row(&[Test, Suites], Llvm("lib/clang/22/lib/*/libclang_rt.asan*"), "libclang-rt-22-dev", &["compiler-rt=22"]),
    row(&[Test], Program("dot"), "graphviz", &["graphviz"]),
    row(&[Test], Program("chromium"), "chromium", &[]),
    row(&[Test], Llvm("lib/clang/22/lib/*/libclang_rt.profile*"), "libclang-rt-22-dev", &["compiler-rt=22"]),
    row(&[Test], Program("make"), "make", &["make"]),
    row(&[Test], Program("autoconf"), "autoconf", &["autoconf"]),
    row(&[Test], Program("cmake"), "cmake", &["cmake"]),
    row(&[Test], Program("meson"), "meson", &["meson"]),
    row(&[Test], Program("ninja"), "ninja-build", &["ninja"]),
    row(&[Test], Program("pkg-config"), "pkg-config", &["pkg-config"]),
    row(&[Test], Program("ccache"), "ccache", &["ccache"]),
    row(&[Recipes], Program("distccd"), "distcc", &[]),
    row(&[Lint], Llvm("bin/clang-format"), "clang-format-22", &["clang-format=22"]),
    row(&[Lint], Llvm("bin/clang-tidy"), "clang-tidy-22", &["clang-tools=22"]),
    row(&[Lint], Program("shellcheck"), "shellcheck", &["shellcheck"]),
    row(&[Fuzz], Program("csmith"), "csmith", &[]),
    row(&[Fuzz], Header("csmith/safe_math.h"), "libcsmith-dev", &[]),
    row(&[Bench], Program("valgrind"), "valgrind", &["valgrind"]),
    row(&[Bench], Program("time"), "time", &["time"]),
    row(&[Bench, Suites], Header("nlohmann/json.hpp"), "nlohmann-json3-dev", &["nlohmann_json"]),
];
