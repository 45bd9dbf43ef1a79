//! LLVM's standard remarks.

use super::{SCATTER, with};

#[test]
fn a_load_that_stays_gets_one_missed_remark() {
    let sandbox = with("a.c", SCATTER);
    let said = sandbox.run("jettison cc -O2 -c a.c -Rpass-missed=jettison").stderr;
    let remark =
        "a.c:3:22: remark: load stays in the loop: a store may write the same memory (at a.c:3:19)";
    assert!(said.starts_with(remark) && said.matches("remark:").count() == 1, "{said}");
    assert_eq!(sandbox.run("jettison cc -O2 -c a.c -Rpass-missed=inline").stderr, "");
}

#[test]
fn remarks_change_no_code() {
    let compile = "jettison cc -O2 -g -gno-record-command-line -c sum.c a.c";
    with("a.c", SCATTER).run(&format!(
        "{compile}; cat sum.o a.o > quiet; {compile} -Rpass=jettison; cat sum.o a.o | cmp - quiet"
    ));
}

#[test]
fn llvms_tools_read_the_record() {
    let name = r#"key: "a" #name"#;
    let source = format!("int f(int *p) __asm__({name:?}); int f(int *p) {{ *p = 1; return *p; }}");
    let sandbox = with("b.c", &source);
    sandbox.write(
        "a.c",
        format!("void scatter(int *, int *, const long *, long) __asm__({name:?});{SCATTER}"),
    );
    sandbox.run(
        "jettison cc -O2 -c a.c -fsave-optimization-record -foptimization-record-passes=jettison",
    );
    let counts =
        sandbox.output("llvm-remarkutil-22 count --parser=yaml --group-by=function a.opt.yaml");
    assert!(counts.contains(&format!("{name},1")), "{counts}");

    sandbox.run("clang-22 -g -O1 -Xclang -disable-llvm-passes -c -emit-llvm b.c");
    let opt = "opt-22 -load-pass-plugin=$(jettison plugin) -passes='function(mem2reg),jettison'";
    let said = sandbox.run(&format!("{opt} -pass-remarks=jettison b.bc -o /dev/null")).stderr;
    assert!(
        said.contains("b.c:1:") && said.contains("A load took the value of a store (at b.c:1:"),
        "{said}"
    );
}
