//! Whatever is wrong, the command says so briefly and loses nothing.

use crate::sandbox::Sandbox;

const USE_BEFORE_DEFINITION: &str = "
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !\"Debug Info Version\", i32 3}
";

#[test]
fn a_bad_file_is_named_with_the_cause_and_the_output_survives() {
    let sandbox = Sandbox::new();
    sandbox.write("invalid.ll", USE_BEFORE_DEFINITION);
    sandbox.write("newer.ll", "declare void @f() shiny\n!0 = !{!\"clang version 99.0.0\"}\n");
    sandbox.write("utf16.ll", b"\xFF\xFE;\0\n\0");
    sandbox.write("deep.ll", format!("@g = external global {}", "[1 x ".repeat(2_000_000)));
    sandbox.write("out", "precious");
    sandbox.run("llvm-as-22 echo.ll; head -c 600 echo.bc >cut.bc; clang-22 -c sum.c");
    sandbox.run("llvm-as-22 -disable-verify -disable-auto-upgrade-debug-info invalid.ll");
    for (file, phrase) in [
        ("absent.ll", "absent.ll: cannot read: No such file"),
        ("bin", "bin: cannot read: Is a directory"),
        ("sum.h", "sum.h:1:1: not valid LLVM IR"),
        ("sum.o", "sum.o: not LLVM IR"),
        ("utf16.ll", "utf16.ll: not LLVM IR: it is UTF-16"),
        ("cut.bc", "cut.bc: the bitcode is cut short"),
        ("invalid.ll", "invalid.ll:2: invalid IR in @f: Instruction does not dominate"),
        ("invalid.bc", "invalid.bc: invalid IR in @f: Instruction does not dominate"),
        ("newer.ll", "It comes from LLVM 99"),
        ("deep.ll", "deep.ll: LLVM cannot read this file; it may be nested too deeply"),
    ] {
        sandbox.fails(&format!("ulimit -S -s 8192; jettison opt {file} -o out"), 1, &[phrase]);
        assert_eq!(sandbox.read("out"), b"precious");
    }
}

#[test]
fn mistakes_of_usage_exit_with_2() {
    let sandbox = Sandbox::new();
    sandbox.fails("jettison opt echo.ll --options=no-grwth", 2, &["did you mean `growth`?"]);
    sandbox.fails("jettison opt echo.ll --passes=froward", 2, &["unknown pass `froward`"]);
    sandbox.fails("jettison opt echo.ll --frobnicate", 2, &["--frobnicate"]);
    sandbox.fails(
        "JETTISON_OPTIONS=fuel jettison cc -c sum.c",
        2,
        &["JETTISON_OPTIONS", "`fuel=N`"],
    );
}

#[test]
fn a_failed_write_leaves_no_partial_output() {
    let sandbox = Sandbox::new();
    sandbox.fails("jettison opt echo.ll -o absent/out", 1, &["absent/out: cannot write"]);
    sandbox.fails("jettison opt echo.ll -o bin", 1, &["bin: cannot write"]);
    sandbox.fails("jettison opt echo.ll >/dev/full", 1, &["No space left"]);
    // A limit on file size stops the write halfway, as a full disk would.
    sandbox.write("full/out", "precious");
    sandbox.fails("ulimit -f 1; jettison opt echo.ll -o full/out", 1, &["full/out: cannot write"]);
    assert_eq!(sandbox.output("ls -A full; cat full/out"), "out\nprecious");
}

#[test]
fn an_interrupt_leaves_no_partial_output() {
    let script = "mkdir out; mkfifo in; jettison opt in -o out/module & exec 3>in
        head -n 4 echo.ll >&3; kill $!; wait $! || echo $?; ls -A out";
    assert_eq!(Sandbox::new().output(script), "143\n");
}

#[test]
fn bitcode_with_a_changed_byte_never_crashes_the_command() {
    let sandbox = Sandbox::new();
    sandbox.run("clang-22 -O1 -g -fdebug-compilation-dir=. -c -emit-llvm sum.c");
    let sound = sandbox.read("sum.bc");
    let mut refused = 0;
    for place in (40..sound.len()).step_by(sound.len() / 150) {
        let mut damaged = sound.clone();
        damaged[place] ^= 0x5A;
        sandbox.write("damaged.bc", damaged);
        let done = sandbox.shell("exec jettison opt damaged.bc -S").attempt().unwrap();
        if !done.status.success() {
            assert_eq!(done.status.code(), Some(1), "byte {place}: {}", done.stderr);
            assert!(
                done.stderr.contains("damaged.bc") && done.stdout.is_empty(),
                "byte {place}: {}",
                done.stderr
            );
            refused += 1;
        }
    }
    assert!(refused > 20);
}

#[test]
fn a_missing_clang_is_named_with_a_remedy() {
    Sandbox::new().fails(
        "JETTISON_LLVM_BIN=bin jettison cc -c sum.c",
        1,
        &["apt install clang-22"],
    );
}
