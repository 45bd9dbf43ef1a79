//! `jettison graph`.

use super::{SCATTER, with};

/// A load that forwarding removes, in a function whose name is markup in each format.
pub const ODD_NAME: &str = r#"define i32 @"<script>\22\5CN&lt;</svg>"(ptr %p) {
  store i32 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}"#;

#[test]
fn regions_nest_and_state_edges_are_drawn() {
    let sandbox = with("a.c", &format!("{SCATTER} int other(void) {{ return 0; }}"));
    let text = sandbox.output("jettison graph a.c");
    assert!(
        text.contains("lambda @scatter") && text.contains("theta") && text.contains("@other"),
        "{text}"
    );

    let dot =
        sandbox.output("jettison graph a.c --function scatter --format dot -- -fno-unroll-loops");
    let id = |op| dot.lines().rfind(|line| line.contains(op)).unwrap().split(' ').next().unwrap();
    let (load, store, theta) = (id("= load"), id("= store"), id("= theta"));
    assert!(dot.contains(&format!("{load} -> {store} [color=\"#c62828\"")), "{dot}");
    assert!(
        dot.find(&format!("subgraph cluster_{theta} ")).unwrap() < dot.find("= store").unwrap()
    );

    assert!(
        sandbox
            .output("jettison graph a.c --function scatter --format svg")
            .contains("class=\"cluster\"")
    );
    sandbox.fails("jettison graph a.c --format svg", 2, &["2 functions", "--function"]);
}

#[test]
fn a_name_stays_text_in_a_drawing() {
    let svg = with("a.ll", ODD_NAME).output("jettison graph a.ll --format svg");
    assert!(svg.contains(r"lambda &lt;script&gt;&quot;\N&amp;lt;&lt;/svg&gt;"), "{svg}");
}
