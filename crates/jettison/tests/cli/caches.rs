//! The plugin's own cache, and the build caches that must not outlive a change of options.

use crate::sandbox::{SUM, Sandbox};

#[test]
fn many_compilers_can_start_on_an_empty_cache() {
    let script =
        "seq 16 | xargs -P 16 -I N jettison cc -O2 -c sum.c -o N.o; ls -A cache/jettison/* | wc -l";
    assert_eq!(Sandbox::new().output(script), "2\n", "the plugin and its name for these options");
}

#[test]
fn a_damaged_plugin_is_replaced() {
    Sandbox::new().run(r#"truncate -s 100 "$(jettison plugin)"; jettison cc -O2 -c sum.c"#);
}

#[test]
fn the_plugin_is_never_where_others_can_write() {
    let sandbox = Sandbox::new();
    sandbox.run("mkdir -m 777 cache; mkdir -m 1777 tmp");
    let path = sandbox.output("TMPDIR=$PWD/tmp jettison plugin");
    assert!(path.contains("/tmp/jettison-") && !path.contains("/cache/"), "{path}");
    sandbox.fails(
        "chmod 777 tmp/*; TMPDIR=$PWD/tmp jettison plugin",
        1,
        &["another user can write"],
    );
}

#[test]
fn a_plugin_that_others_can_write_is_replaced() {
    let script = r#"chmod 666 "$(jettison plugin)"; umask 022; stat -L -c %a "$(jettison plugin)""#;
    assert_eq!(Sandbox::new().output(script), "755\n");
}

#[test]
fn ccache_hits_only_with_the_same_options() {
    let masquerade = r#"mkdir -p wrap; ln -sf "$(command -v ccache)" wrap/clang-22; PATH=$PWD/wrap:$PATH jettison cc"#;
    for compiler in ["ccache jettison cc", "ccache jettisoncc", masquerade] {
        let sandbox = Sandbox::new();
        // ccache distrusts files that are newer than its own start.
        sandbox.run("touch -d yesterday sum.c sum.h; ccache jettison cc -E sum.c; sleep 1");
        let misses = |options| {
            let compile = format!("export JETTISON_OPTIONS={options}; {compiler} -O2 -c sum.c");
            sandbox
                .output(&format!("{compile}; ccache --print-stats | grep ^cache_miss | cut -f 2"))
        };
        let seen = ["verify", "verify", "fuel=0", "fuel=0", "verify"].map(misses);
        assert_eq!(seen.concat(), "1\n1\n2\n2\n2\n", "{compiler}");
    }
}

#[test]
fn the_thinlto_cache_hits_only_with_the_same_options() {
    let sandbox = Sandbox::new();
    let link = "-O2 -flto=thin -fuse-ld=lld main.o sum.o -Wl,--thinlto-cache-dir=thin";
    sandbox.run(&format!("clang-22 -O2 -flto=thin -c main.c sum.c; clang-22 {link}"));
    let runs =
        |options| sandbox.runs_on("main.c", &format!("jettison cc --jettison={options} {link}"));
    assert_eq!(["growth", "growth", "no-growth"].map(runs), [2, 0, 2]);
    assert_eq!(sandbox.output("./a.out"), SUM);
}

#[test]
fn each_build_of_the_plugin_has_its_own_path() {
    let sandbox = Sandbox::new();
    let version = sandbox.output("jettison --version");
    let build = version.trim().strip_prefix("jettison ").unwrap();
    assert!(build.len() > "0.0.0-".len() + 8 && sandbox.output("jettison plugin").contains(build));
}
