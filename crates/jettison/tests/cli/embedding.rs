//! The C API, as installed and found through pkg-config.

use crate::sandbox::Sandbox;

/// Installs the library and builds `./host` from `source`.
fn host(compiler: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "jettison install prefix; export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
         {compiler} {source} -o host $(pkg-config --cflags --libs jettison) -I$(llvm-config-22 --includedir) \
            $(llvm-config-22 --ldflags --libs) -Wl,-rpath,$(llvm-config-22 --libdir)"
    ));
    sandbox
}

#[test]
fn the_jit_example_runs() {
    let sandbox =
        host("clang-22 -Wall -Werror", r#""$CHECKOUT/crates/jettison-plugin/examples/jit.c""#);
    assert_eq!(sandbox.output("./host"), "loads: 100 before, 1 after\ntotal: 5050\n");
    assert_eq!(sandbox.output("./host fuel=0"), "loads: 100 before, 100 after\ntotal: 5050\n");
}

#[test]
fn every_entry_point_optimizes_and_reports_errors() {
    let sandbox = host("clang++-22 -std=c++17 -fno-rtti", "host.cpp");
    for entry in ["module", "function", "legacy", "pipeline", "builder"] {
        let [on, off] =
            ["", "fuel=0"].map(|options| sandbox.output(&format!("./host {entry} {options}")));
        assert!(on.contains("ret i32 %x") && off.contains("ret i32 %v"), "{entry}");
        if !["pipeline", "builder"].contains(&entry) {
            assert!(on.starts_with("changed: 1") && off.starts_with("changed: 0"), "{entry}");
        }
        sandbox.fails(&format!("./host {entry} fule=0"), 1, &["did you mean `fuel`?"]);
        sandbox.fails(&format!("./host {entry} passes=none"), 1, &["unknown pass"]);
    }
    let survived = sandbox.output("./host inline 'jettison<fule=0>' 2>&1 || true");
    assert!(
        survived.contains("did you mean `fuel`?") && survived.contains("changed: 0"),
        "{survived}"
    );
    sandbox.fails("./host null", 1, &["not a function"]);
}
