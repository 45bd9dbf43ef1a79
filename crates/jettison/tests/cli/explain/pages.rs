//! The pages, as Chromium lays them out.

use super::drawings::ODD_NAME;
use super::{SCATTER, with};
use crate::sandbox::Sandbox;

/// The value of a JavaScript expression on a page that the command prints.
fn evaluate(sandbox: &Sandbox, command: &str, expression: &str) -> String {
    let page = sandbox.output(command);
    assert!(!page.contains("<script") && !page.contains(" src="), "{page}");
    sandbox.write("page.html", format!("{page}<script>document.title = {expression}</script>"));
    let dom = sandbox.output(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
         --disable-background-networking --disable-component-update --user-data-dir=browser \
         $([ $EUID != 0 ] || echo --no-sandbox) --dump-dom file://$PWD/page.html",
    );
    dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0.into()
}

#[test]
fn a_click_sorts_the_findings_and_source_stays_text() {
    let source = "void tick(void); int limit; // <img> <script>
        void flat(void) { for (int i = 0; i < limit; i++) tick(); } // </pre><img>
        void nested(int n) { while (n--) for (int i = 0; i < limit; i++) tick(); }";
    let sandbox = with("<img>.c", source);
    let seen = evaluate(
        &sandbox,
        "jettison explain '<img>.c' --format html",
        "['function', 'cost'].map(key => {
            document.getElementById('by-' + key).click();
            const rows = [...document.querySelectorAll('.finding > summary')];
            rows.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
            return rows[0].children[2].innerText;
        }).concat(document.images.length, document.querySelector('mark.access').innerText)",
    );
    assert_eq!(seen, "flat,nested,0,limit");
}

#[test]
fn a_wide_drawing_fits_the_page_until_it_is_clicked() {
    let seen = evaluate(
        &with("a.c", SCATTER),
        "jettison graph a.c --format html",
        "[0, 1].map(() => {
            const frame = document.querySelector('.drawing');
            const fits = frame.scrollWidth <= frame.clientWidth;
            frame.click();
            return fits;
        })",
    );
    assert_eq!(seen, "true,false");
}

#[test]
fn the_graph_is_shown_before_and_after_a_pass() {
    let seen = evaluate(
        &with("a.ll", ODD_NAME),
        "jettison graph a.ll --format html",
        "[document.querySelector('.step b').innerText,
          ...[...document.querySelectorAll('.step[open] svg')].map(it => it.textContent.includes('load'))]",
    );
    assert_eq!(seen, "forward,true,false");
}
