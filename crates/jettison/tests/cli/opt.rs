//! `jettison opt`, and the plugin in LLVM's opt.

use crate::sandbox::Sandbox;

const FORWARDED: &str = "ret i32 %x";
const UNTOUCHED: &str = "ret i32 %v";

#[test]
fn reads_and_writes_text_and_bitcode() {
    let sandbox = Sandbox::new();
    for script in [
        "jettison opt echo.ll -S",
        "jettison opt echo.ll | llvm-dis-22",
        "llvm-as-22 <echo.ll | jettison opt - -S -o -",
        "jettison opt echo.ll -S -o /dev/stdout | cat",
        "cp echo.ll 'é a.ll'; jettison opt 'é a.ll' -S -o 'é a.ll'; cat 'é a.ll'",
        r"{ printf '\357\273\277'; sed 's/$/\r/' echo.ll; } | jettison opt - -S",
    ] {
        assert!(sandbox.output(script).contains(FORWARDED), "{script}");
    }
}

#[test]
fn without_fuel_it_writes_what_opt_does() {
    let sandbox = Sandbox::new();
    sandbox.run("clang-22 -O1 -g -S -emit-llvm sum.c");
    let ours = sandbox.output("JETTISON_OPTIONS=fuel=0 jettison opt sum.ll -S");
    assert_eq!(ours, sandbox.output("opt-22 sum.ll -S"));
}

#[test]
fn flags_override_the_environment() {
    let sandbox = Sandbox::new();
    assert!(sandbox.output("JETTISON_OPTIONS=fuel=0 jettison opt echo.ll -S").contains(UNTOUCHED));
    assert!(
        sandbox
            .output("JETTISON_OPTIONS=fuel=0 jettison opt echo.ll -S --options=no-fuel")
            .contains(FORWARDED)
    );
    assert!(sandbox.output("jettison opt echo.ll -S --passes=").contains(UNTOUCHED));
    assert!(sandbox.output("jettison opt echo.ll -S --passes=forward").contains(FORWARDED));
}

#[test]
fn statistics_go_to_standard_error() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("jettison opt echo.ll -S").stderr, "");
    assert!(sandbox.run("jettison opt --stats echo.ll").stderr.contains("1  forward-store"));
    assert!(
        sandbox.run("jettison opt --stats=json echo.ll").stderr.contains(r#""forward-store":1"#)
    );
}

#[test]
fn a_target_implies_its_data_layout() {
    let script = r#"echo 'target triple = "powerpc64-unknown-linux-gnu"' | jettison opt - -S"#;
    assert!(Sandbox::new().output(script).contains(r#"target datalayout = "E-"#));
}

#[test]
fn an_output_keeps_its_permissions_and_its_links() {
    let script = "touch real.ll; chmod 660 real.ll; ln -s real.ll link.ll
        jettison opt echo.ll -S -o link.ll; stat -c %a real.ll; test -L link.ll; grep ret real.ll";
    assert_eq!(Sandbox::new().output(script), format!("660\n  {FORWARDED}\n"));
}

#[test]
fn llvms_opt_runs_the_named_pass() {
    let sandbox = Sandbox::new();
    let opt = |passes| {
        format!(r#"opt-22 -load-pass-plugin="$(jettison plugin)" -passes='{passes}' -S echo.ll"#)
    };
    assert!(sandbox.output(&opt("jettison")).contains(FORWARDED));
    assert!(sandbox.output(&opt("function(jettison<passes=forward+forward>)")).contains(FORWARDED));
    assert!(sandbox.output(&opt("jettison<verify;fuel=0>")).contains(UNTOUCHED));
    sandbox.fails(&opt("jettison<fule=0>"), 1, &["did you mean `fuel`?"]);
}

#[test]
fn analyses_survive_a_run_that_changes_nothing() {
    let sandbox = Sandbox::new();
    let invalidates = |pass| {
        let passes = format!("-passes='function(require<domtree>),{pass}' -debug-pass-manager");
        let script = format!(
            r#"opt-22 -load-pass-plugin="$(jettison plugin)" {passes} -disable-output echo.ll 2>&1"#
        );
        sandbox.output(&script).contains("Invalidating analysis")
    };
    assert!(invalidates("jettison"));
    assert!(!invalidates("jettison<fuel=0>"));
}
