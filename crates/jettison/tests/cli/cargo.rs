//! `jettison cargo`.

use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = 'answer'\nedition = '2024'\n[workspace]\n");
    sandbox.write("build.rs", r#"fn main() { println!("cargo::rustc-check-cfg=cfg(mine)") }"#);
    sandbox.write(
        "src/lib.rs",
        "/// ```\n/// assert_eq!(answer::get(), 42);\n/// ```\npub fn get() -> u8 { 42 }",
    );
    sandbox.write("src/main.rs", r#"fn main() { println!("{} {}", answer::get(), cfg!(mine)) }"#);
    sandbox
}

#[test]
fn it_builds_runs_tests_and_benches() {
    let sandbox = project();
    assert!(
        sandbox.runs_on("answer", "RUSTFLAGS=-Wlinker-messages jettison cargo build --release") > 0
    );
    assert_eq!(sandbox.output("target/release/answer"), "42 false\n");
    assert_eq!(sandbox.output("jettison cargo run"), "42 false\n");
    assert!(sandbox.output("jettison cargo test --release").contains("1 passed"));
    assert!(
        sandbox.output("jettison cargo test -r --doc -- --list").contains("1 test, 0 benchmarks")
    );
    assert!(sandbox.output("jettison cargo bench").contains("test result: ok"));
}

#[test]
fn it_keeps_the_users_flags() {
    let sandbox = project();
    assert_eq!(sandbox.output("RUSTFLAGS='--cfg mine' jettison cargo run -r"), "42 true\n");
    for table in ["build", "target.'cfg(unix)'"] {
        sandbox.write(".cargo/config.toml", format!("[{table}]\nrustflags = ['--cfg', 'mine']\n"));
        assert_eq!(sandbox.output("jettison cargo run -r"), "42 true\n");
    }
    sandbox.fails("jettison cargo build --config 'build.rustflags=[\"-g\"]'", 2, &["RUSTFLAGS"]);
}

#[test]
fn it_rebuilds_when_the_options_change() {
    let sandbox = project();
    let compiles = |options| {
        let script = format!("JETTISON_OPTIONS={options} jettison cargo build --release");
        sandbox.run(&script).stderr.contains("Compiling")
    };
    assert_eq!(["verify", "verify", "fuel=0"].map(compiles), [true, false, true]);
}

#[test]
fn it_says_when_rustcs_llvm_is_too_new() {
    let sandbox = project();
    sandbox.write(
        "future",
        "#!/bin/sh\nrustc \"$@\" | sed 's/^LLVM version: .*/LLVM version: 99.1.0/'\n",
    );
    sandbox.fails(
        "chmod +x future; RUSTC=$PWD/future jettison cargo build",
        1,
        &["LLVM 99", "too new"],
    );
}

#[test]
fn bisect_finds_a_line_of_rust() {
    let sandbox = project();
    // `a` and `b` overlap, against Rust's rules, and LLVM does not look past so many stores.
    let padding: String =
        (0..400).map(|index| format!("b.add({index}).write_volatile(2); ")).collect();
    let source = format!(
        "#[inline(never)] unsafe fn far(a: &mut i32, b: *mut i32) -> i32 {{ *a = 1; {padding}
            *a }}
        fn main() {{
            let mut x = [0; 400];
            let [a, b] = std::hint::black_box([x.as_mut_ptr(); 2]);
            std::process::exit(unsafe {{ far(&mut *a, b) }})
        }}"
    );
    sandbox.write("src/main.rs", source);
    let script = "RUSTFLAGS=-g jettison bisect --build 'jettison cargo build -r' --test target/release/answer";
    let found = sandbox.output(script);
    assert!(found.contains("src/main.rs:2: in "), "{found}");
}
