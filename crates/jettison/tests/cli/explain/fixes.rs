//! Each kind of fix is suggested, applied, and takes the access out of the loop.

use super::{SCATTER, findings, with};
use crate::sandbox::Sandbox;

const PLAIN: &str = "-fno-unroll-loops -fno-vectorize";

const WEIGH: &str = "\
int weight(int);
int total(const int *count) {
  int sum = 0;
  for (int i = 0; i < *count; i++) sum += weight(i);
  return sum;
}
";

/// The loads and stores in the loops of what a build makes, by LLVM's idea of a loop.
fn accesses_in_loops(sandbox: &Sandbox, build: &str) -> usize {
    let listing =
        sandbox.run(&format!("{build} -o out.bc; opt-22 -S -passes='print<loops>' out.bc"));
    let blocks: Vec<_> = listing.stderr.split(['%', ',', '<', '\n']).collect();
    let in_loop = |block: &&str| blocks.contains(&block.split(':').next().unwrap());
    let lines = listing.stdout.split("\n\n").filter(in_loop).flat_map(str::lines);
    lines.filter(|line| line.contains(" load ") || line.contains(" store ")).count()
}

#[track_caller]
fn assert_suggests(sandbox: &Sandbox, arguments: &str, kind: &str, words: &str) {
    let found = findings(sandbox, arguments);
    let fix = found[0]["fixes"].as_array().unwrap().iter().find(|fix| fix["kind"] == kind);
    let fix = fix.unwrap_or_else(|| panic!("no {kind} in {}", found[0]));
    assert!(fix["change"].as_str().unwrap().contains(words), "{fix}");
    assert_eq!(fix["only_if"].is_null(), kind == "lto", "only LTO leaves the meaning alone");
}

#[track_caller]
fn check(file: &str, source: &str, (kind, words): (&str, &str), edits: &[(&str, &str)]) {
    let sandbox = with(file, source);
    assert_suggests(&sandbox, file, kind, words);
    let build = match file.ends_with(".ll") {
        true => format!("jettison opt {file}"),
        false => format!("jettison cc -O2 {PLAIN} -c -emit-llvm {file}"),
    };
    let before = accesses_in_loops(&sandbox, &build);
    sandbox.write(
        file,
        edits.iter().fold(source.to_owned(), |text, (old, new)| text.replace(old, new)),
    );
    assert_eq!(findings(&sandbox, file), [(); 0].map(serde_json::Value::from));
    assert_eq!(accesses_in_loops(&sandbox, &build), before - 1);
}

#[test]
fn restrict() {
    let fix = ("restrict", "`value` of `scatter` has no alias: declare it `restrict`");
    check("a.c", SCATTER, fix, &[("int *value", "int *restrict value")]);
    check(
        "a.cpp",
        SCATTER,
        ("restrict", "`__restrict`"),
        &[("int *value", "int *__restrict value")],
    );
}

#[test]
fn restrict_on_this() {
    let source = "struct S { int value; void scatter(int *, long *, long); };
        void S::scatter(int *out, long *index, long n) { for (long i = 0; i < n; i++) out[index[i]] += value; }";
    let fix = ("restrict", "after the parameter list");
    check(
        "a.cpp",
        source,
        fix,
        &[("long n) {", "long n) __restrict {"), ("long);", "long) __restrict;")],
    );
}

#[test]
fn restrict_is_not_suggested_where_it_would_not_help() {
    let source =
        "void touch(int *); void f(int *p) { for (int i = 0; i < p[1]; i++) touch(p + i); }";
    let fixes = findings(&with("a.c", source), "a.c")[0]["fixes"].to_string();
    assert!(!fixes.contains("restrict") && fixes.contains("local-copy"), "{fixes}");
}

#[test]
fn local_copy() {
    let edits = [("= *value", "= copy"), ("  for", "  int copy = *value;\n  for")];
    check("a.c", SCATTER, ("local-copy", "a local variable"), &edits);
}

#[test]
fn local_accumulator() {
    let source = "void sum(long *total, long **rows, int n) { /*a*/ for (int i = 0; i < n; i++) *total += *rows[i]; /*b*/ }";
    let edits = [("*total +=", "t +="), ("/*a*/", "long t = *total;"), ("/*b*/", "*total = t;")];
    check("a.c", source, ("local-accumulator", "store it once"), &edits);
}

#[test]
fn what_a_callee_is_there_to_update_gets_no_local() {
    let source = "struct code { char *ops; int used, room; }; void grow(struct code *), tick(void);
        static void add(struct code *c, char op) { if (c->used >= c->room) grow(c); c->ops[c->used++] = op; }
        void emit(struct code *c, int n) {
          while (n--) { tick(); add(c, n); }
        }
        void show(struct code *);
        void count(int n) { struct code c = {0}; while (n--) { c.used = n; show(&c); } }";
    let found = findings(&with("a.c", source), "a.c");
    let calls = |line| {
        let here = found.iter().filter(|it| it["at"]["place"]["line"] == line);
        here.map(|it| it["call"]["place"]["line"].as_u64()).collect::<Vec<_>>()
    };
    assert!(calls(2).len() >= 3 && calls(2).iter().all(|&it| it == Some(4)), "{found:?}");
    assert_eq!(calls(7), [None]);
    assert!(found.iter().all(|it| !it["fixes"].to_string().contains("local")), "{found:?}");
}

#[test]
fn pure() {
    let edit = ("int weight", "__attribute__((pure)) int weight");
    check("a.c", WEIGH, ("pure", "`weight` with `__attribute__((pure))`"), &[edit]);
    check(
        "a.cpp",
        WEIGH,
        ("pure", "`[[gnu::pure]]`"),
        &[("int weight", "[[gnu::pure]] int weight")],
    );
}

#[test]
fn attributes_in_ir() {
    let source = "declare i32 @weight(i32)
define void @f(ptr dereferenceable(4) %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 @weight(i32 %i)
  %n = load i32, ptr %count
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end

end:
  ret void
}";
    check(
        "a.ll",
        source,
        ("restrict", "`count` of `f` has no alias: mark it `noalias`"),
        &[("(ptr ", "(ptr noalias ")],
    );
    let attributes = "memory(read) nounwind willreturn";
    check("a.ll", source, ("pure", attributes), &[("(i32)", &format!("(i32) {attributes}"))]);
    let text = with("a.ll", source).output("jettison explain a.ll");
    assert!(text.contains("`%n = load i32, ptr %count, align 4`: loaded here"), "{text}");
}

#[test]
fn lto() {
    let sandbox = with("a.c", WEIGH);
    sandbox.write("b.c", "__attribute__((noinline)) int weight(int i) { return i * i; }");
    assert_suggests(&sandbox, "a.c b.c", "lto", "`-flto`");
    assert_eq!(accesses_in_loops(&sandbox, "jettison cc -O2 -c -emit-llvm a.c"), 1);
    assert!(findings(&sandbox, "a.c b.c -- -flto").is_empty());
    let link = "jettison cc -O2 -flto -r -nostdlib -Wl,--lto-emit-llvm a.c b.c";
    assert_eq!(accesses_in_loops(&sandbox, link), 0);
}

#[test]
fn the_c_library_gets_neither_lto_nor_pure() {
    let source = "#include <stdlib.h>\nint f(int *n) { int s = 0; for (int i = 0; i < *n; i++) s += rand(); return s; }";
    let fixes = findings(&with("a.c", source), "a.c")[0]["fixes"].to_string();
    assert!(!fixes.contains("lto") && !fixes.contains("pure"), "{fixes}");
}

#[test]
fn references_and_lets_in_a_rust_library() {
    let source = "pub unsafe fn scatter(value: *const u32, rows: &[*mut u32]) {
        /*copy*/ for &row in rows { unsafe { *row += *value } } }";
    let sandbox = with("src/lib.rs", source);
    sandbox.write("Cargo.toml", "[package]\nname = 'demo'\nedition = '2024'\n[workspace]\n");
    assert_suggests(
        &sandbox,
        ".",
        "restrict",
        "`value` of `demo::scatter` has no alias: take it as a reference",
    );
    // Nothing changed, so cargo would not link again by itself.
    assert_suggests(&sandbox, "Cargo.toml", "local-copy", "a `let`");
    sandbox.write("src/lib.rs", source.replace("*const u32", "&u32"));
    assert!(findings(&sandbox, ".").is_empty());
    sandbox.write(
        "src/lib.rs",
        source.replace("+= *value", "+= copy").replace("/*copy*/", "let copy = unsafe { *value };"),
    );
    assert!(findings(&sandbox, ".").is_empty());
}
