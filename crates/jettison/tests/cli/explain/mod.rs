//! `jettison explain`, `jettison graph` and remarks.

mod drawings;
mod fixes;
mod inputs;
mod pages;
mod remarks;
mod versions;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// No run-time check can cover the store, so the load of `*value` stays.
const SCATTER: &str = "\
void scatter(int *value, int *out, const long *index, long n) {
  for (long i = 0; i < n; i++)
    out[index[i]] += *value;
}
";

fn with(name: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, source);
    sandbox
}

#[track_caller]
fn explanation(sandbox: &Sandbox, arguments: &str) -> Value {
    let json = sandbox.output(&format!("jettison explain --format json {arguments}"));
    serde_json::from_str(&json).unwrap()
}

#[track_caller]
fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    explanation(sandbox, arguments)["findings"].as_array().unwrap().clone()
}

/// The line of each finding, the costliest first.
#[track_caller]
fn lines(sandbox: &Sandbox, arguments: &str) -> Vec<u64> {
    let findings = findings(sandbox, arguments);
    findings.iter().map(|it| it["at"]["place"]["line"].as_u64().unwrap()).collect()
}

#[test]
fn the_text_points_at_the_load_and_at_what_blocks_it() {
    let sandbox = with("my café.c", &format!("\u{feff}\r\n{}", SCATTER.replace('\n', "\r\n")));
    let text = sandbox.output("jettison explain 'my café.c'");
    let expected = "\
missed: load stays in the loop: a store may write the same memory
 --> my café.c:4:22
  |
3 |   for (long i = 0; i < n; i++)
  |   --- in this loop
4 |     out[index[i]] += *value;
  |                   -- ^^^^^^ loaded here
  |                   |
  |                   this store may write the same memory
";
    assert!(text.starts_with(expected), "{text}");
    assert!(text.contains("be sure that") && text.contains("1 load and 0 stores stay"), "{text}");
}

#[test]
fn it_says_what_jettison_removed() {
    let source = "void mark(int *restrict seen, int *a, int n) {
        for (int i = 0; i < n; i++) if (a[i]) *seen += a[i]; }
        int twice(int *p) { *p = 1; return *p; }";
    let sandbox = with("a.c", source);
    sandbox.run("clang-22 -g -O1 -Xclang -disable-llvm-passes -c -emit-llvm a.c -o - | opt-22 -passes=mem2reg -o a.bc");
    let removed = &explanation(&sandbox, "a.bc --function twice")["removed"];
    assert_eq!(
        (&removed[0]["rewrite"], &removed[0]["place"]["line"]),
        (&json!("forward-store"), &json!(3))
    );
    assert!(
        sandbox
            .output("jettison explain a.bc --function twice")
            .contains("a.c:3:44: A load took the value of a store")
    );
}

#[test]
fn each_kind_of_obstacle_is_named() {
    let source = "
        int pure(int) __attribute__((const)); void stop(void);
        struct node { int value; struct node *next; };
        int spin(volatile int *flag) { int n = 0; while (*flag) n++; return n; }
        void chain(struct node *node) { for (int i = 0; i < 999; i++) { stop(); if (node->next->value) break; } }
        void sum(long *total, long **rows, int n) { for (int i = 0; i < n; i++) *total += *rows[i]; }";
    let sandbox = with("a.c", source);
    let reasons = |function| {
        let found = findings(&sandbox, &format!("a.c --function {function}"));
        found.iter().map(|it| it["reason"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(reasons("spin"), ["volatile-or-atomic"]);
    assert_eq!(reasons("chain"), ["may-be-written", "address-is-loaded"]);
    assert_eq!(reasons("sum"), ["may-be-read"]);
}

#[test]
fn inlined_copies_fold_into_one_finding_at_the_users_line() {
    let source = "#include <vector>
        void note(int);
        namespace mesh {
        static inline void walk(std::vector<int> &all) {
          for (unsigned long i = 0; i < 999; i++) note(all[i]);
        }
        void one(std::vector<int> &all) { walk(all); }
        void two(std::vector<int> &all) { note(0); walk(all); }
        }";
    let sandbox = with("a.cpp", source);
    let [finding] = &findings(&sandbox, "a.cpp")[..] else { panic!("not one finding") };
    assert_eq!(finding["functions"], json!(["mesh::one", "mesh::two"]));
    assert_eq!(finding["at"]["place"], json!({"file": "a.cpp", "line": 5, "column": 56}));
    assert_eq!(finding["at"]["label"], "loaded here, inside `std::vector::operator[]`");
    assert_eq!(lines(&sandbox, "a.cpp --function walk --file a.cpp"), [5]);
    assert_eq!(
        findings(&sandbox, "a.cpp --function mesh::two")[0]["functions"],
        json!(["mesh::two"])
    );
    let text = sandbox.output("jettison explain a.cpp --file b.cpp");
    assert!(text.contains("0 loads") && text.contains("--function and --file leave out"), "{text}");
}

#[test]
fn a_profile_outranks_the_estimate() {
    let source = "int limit = 1; __attribute__((weak)) void tick(void) {}
        __attribute__((noinline)) void flat(void) { for (int i = 0; i < limit; i++) tick(); }
        __attribute__((noinline)) void nested(int n) { while (n--) for (int i = 0; i < limit; i++) tick(); }
        int main(int n, char **v) { nested(n); limit = 50000; flat(); }";
    let sandbox = with("a.c", source);
    assert_eq!(lines(&sandbox, "a.c")[0], 3);
    sandbox.run("clang-22 -O2 -fprofile-generate a.c && LLVM_PROFILE_FILE=raw ./a.out && llvm-profdata-22 merge raw -o a.profdata");
    let first = &findings(&sandbox, "a.c -- -fprofile-use=a.profdata")[0];
    assert_eq!((&first["at"]["place"]["line"], &first["profiled"]), (&json!(2), &json!(true)));
    assert!((45_000.0..55_000.0).contains(&first["executions"].as_f64().unwrap()), "{first}");
}

#[test]
fn it_points_into_the_callee() {
    let source = "struct list { int length; };
        __attribute__((noinline)) static void shrink(struct list *other, int by) {
          other->length -= by;
        }
        void each(struct list *list, struct list **others) {
          for (int i = 0; i < list->length; i++) shrink(others[i], i);
        }";
    let finding = &findings(&with("a.c", source), "a.c")[0];
    let lines = ["at", "blocker", "culprit"].map(|part| &finding[part]["place"]["line"]);
    assert_eq!(json!(lines), json!([6, 6, 3]));
    assert_eq!(finding["culprit"]["label"], "because the call can lead to this store");
}
