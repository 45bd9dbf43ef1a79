//! Loops of the source that have become several.

use serde_json::json;

use super::{explanation, findings, lines, with};

/// A check frees all three fields.
const CIPHER: &str = "\
struct cipher { char *text; long size; char key; };
void encipher(struct cipher *c) {
  for (long i = 0; i < c->size; i++) c->text[i] ^= c->key;
}
";

#[test]
fn a_versioned_loop_is_named_and_its_fallback_gets_no_finding() {
    let sandbox = with("a.c", CIPHER);
    assert_eq!(lines(&sandbox, "a.c --options no-growth"), [3, 3, 3]);
    sandbox.run("clang-22 -g -O1 -c -emit-llvm a.c");
    for input in ["a.c", "a.c -- -flto", "a.c -- -flto=thin", "a.bc"] {
        let all = explanation(&sandbox, input);
        let place = json!({"file": "a.c", "line": 3, "column": 3});
        assert_eq!(all["findings"], json!([]), "{input}");
        assert_eq!(
            all["versioned"],
            json!([{"loop": place, "function": "encipher", "freed": 3}]),
            "{input}"
        );
    }
    let text = sandbox.output("jettison explain a.c");
    assert!(text.contains("a.c:3:3 in `encipher`: 3 accesses stay only in the original"), "{text}");
}

#[test]
fn remarks_say_that_it_was_versioned_and_miss_nothing() {
    let sandbox = with("a.c", CIPHER);
    let compile = "jettison cc -O2 -g -gno-record-command-line -c a.c";
    let said = sandbox.run(&format!("{compile} -Rpass=jettison -Rpass-missed=jettison")).stderr;
    assert!(
        said.contains("a.c:3:3: remark: A loop got a copy") && !said.contains("stays"),
        "{said}"
    );
    sandbox.run(&format!("{compile} -o quiet.o; cmp a.o quiet.o"));
}

#[test]
fn what_stays_in_the_fast_copy_is_reported() {
    let source =
        CIPHER.replace("c->key", "c->key ^ *salt").replace("*c)", "*c, volatile char *salt)");
    let found = findings(&with("a.c", &source), "a.c");
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert_eq!(finding["reason"], "volatile-or-atomic");
    assert!(finding["notes"].to_string().contains("stays in its fast copy too"), "{finding}");
}

#[test]
fn the_fallback_of_llvms_vectorizer_gets_no_finding() {
    let source = "void add(int *a, int *by, int n) { for (int i = 0; i < n; i++) a[i] += *by; }";
    let sandbox = with("a.c", source);
    assert_eq!(lines(&sandbox, "a.c --options no-growth -- -fno-vectorize"), [1]);
    let all = explanation(&sandbox, "a.c --options no-growth -- -fno-unroll-loops");
    assert_eq!((&all["findings"], &all["versioned"][0]["freed"]), (&json!([]), &json!(1)));
}

#[test]
fn the_path_around_a_rare_call_gets_no_finding() {
    let source = "struct list { long *items; int size, room; }; void grow(struct list *);
        void fill(struct list *list, long n) {
          for (long i = 0; i < n; i++) {
            if (__builtin_expect(list->size == list->room, 0)) grow(list);
            list->items[list->size++] = i;
          }
        }";
    let sandbox = with("a.c", source);
    assert!(lines(&sandbox, "a.c --options no-growth").contains(&5));
    let all = explanation(&sandbox, "a.c");
    assert_eq!(all["findings"], json!([]));
    assert!(all["removed"].to_string().contains("split around a rare call"), "{all}");
}

#[test]
fn a_cursor_that_moves_on_only_some_paths_is_not_an_unchanging_address() {
    let source = "struct node { int key; struct node *next; }; int (*before)(int, int);
        struct node *merge(struct node *a, struct node *b) {
          struct node *first, **end = &first;
          for (;;) {
            if (before(a->key, b->key)) { *end = a; end = &a->next; if (!(a = a->next)) break; }
            else { *end = b; end = &b->next; if (!(b = b->next)) break; }
          }
          return first;
        }";
    let found = findings(&with("a.c", source), "a.c");
    let places: Vec<_> = found.iter().map(|it| &it["at"]["place"]).collect();
    assert_eq!(json!(places), json!([{"file": "a.c", "line": 5, "column": 17}]));
}
