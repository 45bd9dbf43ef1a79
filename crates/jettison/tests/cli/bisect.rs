//! `jettison bisect`.

use crate::sandbox::Sandbox;

/// Three files, each with rewrites, built in parallel. Only one rewrite changes what is printed.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("one.c", "int one(int *p) { *p = 1; *p += *p; return *p - 1; }");
    sandbox.write(
        "use.c",
        r#"int printf(const char *, ...), one(int *), lie(int *, int *);
           int main(void) { int x; x = one(&x); x += x; printf("%d\n", lie(&x, &x)); }"#,
    );
    sandbox.write(
        "Makefile",
        "program: one.bc lie.bc use.bc\n\tclang-22 $^ -o $@\n%.bc: %.c\n\
         \tclang-22 -g -O1 -Xclang -disable-llvm-passes -c -emit-llvm $< -o - | opt-22 -passes=sroa | jettison opt - -o $@\n",
    );
    sandbox
}

#[test]
fn it_names_the_file_function_and_line() {
    let found =
        project().output("jettison bisect --build 'make -B -j3' --test ./program --timeout 60");
    assert!(
        found.contains("lie.c:5") && found.contains("in lie") && found.contains("forward-store"),
        "{found}"
    );
}

#[test]
fn it_says_why_it_cannot_search() {
    let sandbox = project();
    let bisect = |build, test| format!("jettison bisect --build '{build}' --test '{test}'");
    sandbox.fails(&bisect("make", "./program"), 1, &["did not run Jettison", "make -B"]);
    sandbox.fails(&bisect("make -B", "true"), 1, &["the result is the same"]);
    sandbox.fails(&bisect("make -B", "date +%N"), 1, &["varies even with no rewrites"]);
    sandbox.fails(&bisect("make absent", "true"), 1, &["the build fails", "absent"]);
}

#[test]
fn it_follows_rewrites_into_clang_and_the_link() {
    let sandbox = Sandbox::new();
    // So many stores lie between the first and the load that LLVM gives up looking.
    let padding: String = (0..400).map(|index| format!("b[{index}] = n; ")).collect();
    let far = format!(
        "int far(int *restrict a, volatile int *b, int n) {{\n*a = 1;\n{padding}\nreturn *a; }}"
    );
    sandbox.write("far.c", format!("__attribute__((noinline)) {far}"));
    sandbox.write(
        "use.c",
        "int far(int *, volatile int *, int), x[400], *volatile p = x;
         int main(void) { return far(p, p, 2); }",
    );
    for lto in ["", "-flto=thin", "-flto=full"] {
        let build = format!("jettison cc -O2 -g {lto} sum.c far.c use.c");
        let found = sandbox.output(&format!("jettison bisect --build '{build}' --test ./a.out"));
        assert!(found.contains("far.c:4: in far"), "{found}");
    }
}
