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
