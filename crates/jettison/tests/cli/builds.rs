//! The recipes of docs/builds.md, against the real tools.

use std::net::TcpListener;

use crate::sandbox::{SUM, Sandbox};

/// Writes `files`, and checks that `script` builds a working `program` through Jettison.
fn check(files: &[(&str, &str)], script: &str, program: &str) {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, contents)| sandbox.write(name, contents));
    assert!(sandbox.runs_on("sum.c", script) > 0, "{script}");
    assert_eq!(sandbox.output(program), SUM);
}

#[test]
fn make() {
    check(&[("Makefile", "main: main.o sum.o\n")], "make CC='jettison cc' CFLAGS=-O2", "./main");
}

#[test]
fn autoconf() {
    let files = [
        (
            "configure.ac",
            "AC_INIT([sum], [1])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        ),
        ("Makefile.in", "CC = @CC@\nCFLAGS = @CFLAGS@\nmain: main.o sum.o\n"),
    ];
    check(&files, "autoconf; ./configure CC='jettison cc'; make", "./main");
}

const CMAKE: [(&str, &str); 1] = [(
    "CMakeLists.txt",
    "cmake_minimum_required(VERSION 3.16)\nproject(sum C)\n\
     add_library(sum sum.c)\nadd_executable(main main.c)\ntarget_link_libraries(main sum)\n",
)];

#[test]
fn cmake() {
    let script = "CC='jettison cc' cmake -B build -DCMAKE_BUILD_TYPE=Release; cmake --build build";
    check(&CMAKE, script, "build/main");
}

#[test]
fn cmake_with_a_single_word_and_lto() {
    let script = "cmake -B build -DCMAKE_C_COMPILER=jettisoncc -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON; cmake --build build";
    check(&CMAKE, script, "build/main");
}

#[test]
fn meson() {
    let files = [("meson.build", "project('sum', 'c')\nexecutable('main', 'main.c', 'sum.c')\n")];
    for lto in ["", "-Db_lto=true"] {
        let script =
            format!("CC='jettison cc' meson setup build --buildtype=release {lto}; ninja -C build");
        check(&files, &script, "build/main");
    }
}

#[test]
fn distributed_thinlto() {
    let sandbox = Sandbox::new();
    let compile = "jettison cc --jettison=no-link-follows -O2 -flto=thin -c main.c sum.c";
    assert_eq!(sandbox.runs_on("sum.c", compile), 1);
    sandbox.run(
        "jettison cc -O2 -flto=thin main.o sum.o -Wl,--thinlto-index-only
         for part in main sum; do
             clang-22 -O2 -c -x ir $part.o -fthinlto-index=$part.o.thinlto.bc -o $part.native.o
         done",
    );
    assert_eq!(sandbox.output("jettison cc main.native.o sum.native.o; ./a.out"), SUM);
}

#[test]
#[ignore = "needs distcc, which only apt has"]
fn distcc() {
    let sandbox = Sandbox::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    // The server does not get our environment, so statistics show that the flag reached it.
    let script = format!(
        r#"jettison install server >/dev/null
        echo "$PWD/server/bin/jettisoncc" >commands
        mkdir -m 1777 scratch distcc
        TMPDIR=$PWD/scratch DISTCC_CMDLIST=$PWD/commands distccd --daemon --no-detach --jobs 1 \
            --listen 127.0.0.1 --allow 127.0.0.1 --port {port} --verbose --log-stderr 2>server.log &
        trap "kill $!" EXIT
        until grep -q 'listening on' server.log; do kill -0 $!; sleep 0.1; done
        export DISTCC_HOSTS=127.0.0.1:{port} DISTCC_FALLBACK=0 DISTCC_DIR=$PWD/distcc
        distcc jettisoncc --jettison=stats -O2 -c sum.c 2>&1"#
    );
    let printed = sandbox.shell(&script).within_seconds(20).read().unwrap();
    assert!(printed.contains("jettison: statistics for"), "{printed}");
    assert_eq!(sandbox.output("jettison cc main.c sum.o; ./a.out"), SUM);
}
