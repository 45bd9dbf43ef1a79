//! Projects, and inputs that cannot be used.

use serde_json::json;

use super::{SCATTER, findings, lines, with};

#[test]
fn a_compilation_database_is_followed_and_its_build_left_alone() {
    let sandbox = with("src/a b.c", &format!("#if WANTED\n{SCATTER}#endif"));
    sandbox.write("src/b.cc", format!("\n\n{SCATTER}"));
    let directory = sandbox.path("build");
    let database = json!([
        {"directory": directory, "file": "../src/a b.c",
         "command": "ccache /usr/bin/gcc -DWANTED -Werror -MD -MT a.o -MF a.d -o a.o -c '../src/a b.c'"},
        {"directory": directory, "file": "../src/b.cc", "arguments": ["c++", "-flto", "-c", "../src/b.cc"]},
        {"directory": directory, "file": "start.S", "command": "cc -c start.S"},
    ]);
    sandbox.write("build/compile_commands.json", database.to_string());
    assert_eq!(lines(&sandbox, "build"), [4, 5]);
    assert_eq!(findings(&sandbox, ". --file b.cc")[0]["at"]["place"]["file"], "src/b.cc");
    assert_eq!(sandbox.output("ls build"), "compile_commands.json\n");
}

#[test]
fn a_rust_program_is_explained_at_its_own_lines() {
    let source = "#[inline(never)]
        fn grow(all: &mut Vec<u32>, count: &std::cell::Cell<usize>) {
            while all.len() < count.get() { all.push(std::process::id()) }
        }
        fn main() { grow(&mut Vec::new(), std::hint::black_box(&9.into())) }";
    let sandbox = with("app/src/main.rs", source);
    sandbox.write("app/Cargo.toml", "[package]\nname = 'app'\nedition = '2024'\n[workspace]\n");
    let found = findings(&sandbox, "app --function app::grow");
    let is_get =
        |label: &str| label.contains("inside `core::cell::Cell") && label.ends_with("get`");
    let finding = found.iter().find(|it| is_get(it["at"]["label"].as_str().unwrap()));
    let place = &finding.unwrap_or_else(|| panic!("{found:?}"))["at"]["place"];
    assert_eq!((&place["file"], &place["line"]), (&json!("app/src/main.rs"), &json!(3)));
    // Nobody can keep a vector's length or capacity in a variable of their own.
    let mut pushes =
        found.iter().filter(|it| it["at"]["label"].as_str().unwrap().ends_with("push`"));
    assert!(pushes.all(|it| !it["fixes"].to_string().contains("local")), "{found:?}");
}

#[test]
fn old_line_ends_and_capital_extensions_are_read() {
    let sandbox = with("a.c", &SCATTER.replace('\n', "\r"));
    let text = sandbox.output("jettison explain a.c");
    assert!(text.contains("3 |     out[index[i]] += *value;"), "{text}");
    sandbox.run("clang-22 -g -O1 -S -emit-llvm a.c -o A.LL");
    assert_eq!(lines(&sandbox, "A.LL"), [3]);
}

#[test]
fn a_function_that_is_left_alone_is_named() {
    let source = "#include <setjmp.h>\njmp_buf b; void jumpy(void) { while (setjmp(b)); }";
    let text = with("a.c", source).output("jettison explain a.c");
    assert!(text.contains("`jumpy`") && text.contains("returns twice"), "{text}");
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let sandbox = with("a.c", SCATTER);
    sandbox.write("broken.c", "int f( {");
    sandbox.write("broken.ll", "define");
    sandbox.write("broken.json", "{");
    sandbox.write("notes.txt", "");
    sandbox.fails("jettison explain gone.c -o out", 1, &["gone.c", "No such file"]);
    sandbox.fails("jettison explain a.c broken.c -o out", 1, &["broken.c:1:8: error"]);
    sandbox.fails("jettison graph broken.ll -o out", 1, &["broken.ll:1"]);
    sandbox.fails(
        "jettison explain broken.json -o out",
        1,
        &["broken.json: not a compilation database"],
    );
    sandbox.fails("jettison explain notes.txt -o out", 2, &["notes.txt: not C"]);
    sandbox.fails("jettison explain bin -o out", 1, &["bin: holds no Cargo.toml"]);
    sandbox.fails("jettison explain a.c -o out -- -O0", 1, &["needs optimization"]);
    sandbox.fails(
        "jettison graph a.c --function gather -o out",
        1,
        &["no function is called `gather`"],
    );
    assert!(!sandbox.path("out").exists());
}
