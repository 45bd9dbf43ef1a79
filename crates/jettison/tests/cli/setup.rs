//! What a newcomer meets first: help, `doctor`, completions and man pages.

use jettison_options::Options;

use crate::sandbox::Sandbox;

#[test]
fn doctor_says_what_it_found_and_what_to_install() {
    let sandbox = Sandbox::new();
    let report = sandbox.output("jettison doctor");
    assert!(report.contains("ok     LLVM     22.") && report.contains("ok     lld"), "{report}");
    sandbox.fails(
        "JETTISON_LLVM_BIN=bin jettison doctor >&2",
        1,
        &["apt install clang-22", "apt install lld-22"],
    );
}

#[test]
fn help_and_docs_list_every_option() {
    let sandbox = Sandbox::new();
    let (help, docs) = (
        sandbox.output("jettison opt --help"),
        sandbox.output(r#"cat "$CHECKOUT/docs/options.md""#),
    );
    for (usage, row) in Options::describe() {
        assert!(help.contains(&usage), "{usage}");
        assert!(
            docs.contains(&format!("| `{usage}` |")),
            "docs/options.md lacks: | `{usage}` | {} |",
            row.help()
        );
    }
}

#[test]
fn bash_completes_subcommands() {
    let script = "source <(jettison completions bash); set +u
        COMP_WORDS=(jettison bis) COMP_CWORD=1; _jettison jettison bis jettison; echo $COMPREPLY";
    assert_eq!(Sandbox::new().output(script), "bisect\n");
}

#[test]
fn each_subcommand_has_a_man_page() {
    let sandbox = Sandbox::new();
    assert!(sandbox.output("jettison man").contains(r"jettison\-opt(1)"));
    assert!(sandbox.output("jettison man opt").contains(r"\-\-passes"));
    sandbox.fails("jettison man nothing", 2, &["no page"]);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let sandbox = Sandbox::new();
    let coloured = |script: &str| {
        sandbox.output(&format!("unset NO_COLOR; {script} || true")).contains('\x1b')
    };
    let on_terminal = "TERM=xterm script -qc 'jettison opt absent.ll' /dev/null";
    assert!(coloured(on_terminal));
    assert!(!coloured(&format!("NO_COLOR=1 {on_terminal}")));
    assert!(!coloured("jettison opt absent.ll 2>&1"));
}
