//! `jettison cc` is clang, but for the plugin.

use crate::sandbox::{SUM, Sandbox};

#[test]
fn it_runs_at_o1_and_above() {
    let sandbox = Sandbox::new();
    for (level, runs) in [("", 0), ("-O0", 0), ("-O1", 2), ("-O3", 2), ("-Os", 2)] {
        assert_eq!(
            sandbox.runs_on("sum.c", &format!("jettison cc {level} -Werror main.c sum.c")),
            runs
        );
        assert_eq!(sandbox.output("./a.out"), SUM);
    }
}

#[test]
fn cxx_links_the_cxx_library() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.cpp",
        "#include <exception>\nint main() { try { throw 0; } catch (int i) { return i; } }",
    );
    assert_eq!(
        sandbox.runs_on("a.cpp", "jettison c++ -O2 a.cpp; ./a.out; jettisonc++ -O2 a.cpp"),
        4
    );
}

#[test]
fn without_fuel_the_object_is_clangs() {
    let sandbox = Sandbox::new();
    for flags in ["-O2", "-O3 -g", "-O2 -flto=thin", "-O2 -flto"] {
        sandbox.run(&format!(
            "clang-22 {flags} -c sum.c -o theirs.o; JETTISON_OPTIONS=fuel=0 jettison cc {flags} -c sum.c
             jettison cc --jettison=fuel=0 {flags} -c sum.c -o flag.o; cmp theirs.o sum.o; cmp theirs.o flag.o"
        ));
    }
}

#[test]
fn messages_and_statuses_are_clangs() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.c", "int f(void) { return x; }");
    sandbox.write("empty.s", "");
    for arguments in [
        "",
        "--version",
        "--help",
        "-flto -v",
        "-flto",
        "--no-such-flag sum.c",
        "-O2 -c wrong.c",
        "-O2 absent.c",
        "-Werror -c empty.s",
        "-Werror -flto -E sum.c",
        "-Werror -flto -x c-header sum.h -o sum.pch",
        "-O2 -Werror -x c -fsyntax-only - <sum.c",
        "-O2 -c -- sum.c",
        "-cc1 -version",
    ] {
        let [theirs, ours] = ["clang-22", "jettison cc"].map(|compiler| {
            let done = sandbox.shell(&format!("{compiler} {arguments}")).attempt().unwrap();
            (done.status, done.stdout, done.stderr)
        });
        assert_eq!(theirs, ours, "{arguments}");
    }
}

#[test]
fn with_lto_the_link_runs_it_too() {
    let sandbox = Sandbox::new();
    sandbox.write("flags", "-O2 -flto=thin");
    for flags in [
        "-O2 -flto=thin",
        "-O2 -flto=full",
        "-O2 -flto=thin -fuse-ld=lld -Qunused-arguments",
        "@flags",
    ] {
        assert_eq!(
            sandbox.runs_on("sum.c", &format!("jettison cc {flags} -Werror -c main.c sum.c")),
            1
        );
        assert!(
            sandbox.runs_on("", &format!("jettison cc {flags} -Werror main.o sum.o")) >= 2,
            "{flags}"
        );
        assert_eq!(sandbox.output("./a.out"), SUM);
    }
}

#[test]
fn with_another_linker_the_compile_does_the_work() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.runs_on("sum.c", "jettison cc -O2 -flto -fuse-ld=bfd -c main.c sum.c"), 2);
    let links = sandbox.output("jettison cc -### -O2 -flto -fuse-ld=bfd main.o sum.o 2>&1");
    assert!(links.contains("ld.bfd") && !links.contains("load-pass-plugin"));
}

#[test]
fn it_starts_without_llvm() {
    let loaded = Sandbox::new().output("LD_DEBUG=files jettison plugin 2>&1");
    assert!(loaded.contains("libc.so") && !loaded.contains("libLLVM"));
}
