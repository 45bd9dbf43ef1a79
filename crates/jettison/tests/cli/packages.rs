//! Each way of installing Jettison, tried outside the checkout. Those that build everything again
//! are ignored by default: `cargo xtask recipes` runs them.

use crate::sandbox::{SUM, Sandbox};

/// Runs `install`, which fills `prefix/bin`, and then the main job with nothing else of ours around.
fn check(install: &str, prefix: &str) {
    let sandbox = Sandbox::new();
    sandbox.run(install);
    sandbox.run("rm -rf bin cache build");
    let jettison = format!("{prefix}/bin/jettison");
    assert_eq!(sandbox.runs_on("sum.c", &format!("{jettison} cc -O2 main.c sum.c")), 2);
    assert_eq!(sandbox.output("./a.out"), SUM);
    assert!(sandbox.output(&format!("{jettison} opt echo.ll -S")).contains("ret i32 %x"));
}

#[test]
#[ignore = "needs dpkg"]
fn from_a_deb() {
    let script = r#"deb=$(cd "$CHECKOUT"; JETTISON=$OLDPWD/bin/jettison cargo xtask deb)
        dpkg-deb --field "$deb" Depends | grep clang-22; dpkg-deb --extract "$deb" root
        jettison --version | grep " $(dpkg-deb --field "$deb" Version)-"
        root/usr/bin/jettisoncc -c sum.c; test -f root/usr/share/man/man1/jettison.1.gz"#;
    check(script, "root/usr");
}

#[test]
#[ignore = "builds everything again"]
fn from_a_git_url() {
    check(
        r#"cargo install --debug --git "file://$CHECKOUT" jettison --root root --target-dir build"#,
        "root",
    );
}

#[test]
#[ignore = "builds everything again"]
fn from_packaged_crates() {
    // A folder of unpacked crates stands in for the registry.
    let script = r#"mkdir -p build/home build/crates; build=$PWD/build
        (cd "$CHECKOUT"; cargo vendor --quiet "$build/crates"
         cargo package --allow-dirty --no-verify --target-dir "$build" $(ls crates | grep -v check | sed 's/^/-p/'))
        for crate in build/package/*.crate; do
            tar -C build/crates -xf "$crate"
            sum=$(sha256sum "$crate" | cut -d' ' -f1)
            echo "{\"files\":{},\"package\":\"$sum\"}" >"build/crates/$(basename "$crate" .crate)/.cargo-checksum.json"
        done
        printf '[source.crates-io]\nreplace-with = "local"\n[source.local]\ndirectory = "%s"\n' \
            "$build/crates" >build/home/config.toml
        CARGO_HOME=$build/home cargo install --debug --offline jettison --root root --target-dir build/target"#;
    check(script, "root");
}
