//! A page that shows each function before and after each pass that changed it.

use std::collections::HashSet;

use maud::{Markup, PreEscaped, html};

use super::document;
use crate::names::demangle;
use crate::record::Drawing;

/// One step of one function.
pub struct Picture {
    pub drawing: Drawing,
    /// What Graphviz made of it, unless it is too large to lay out.
    pub svg: Option<String>,
}

/// `functions` holds the steps of each function, in order.
pub fn graphs_page(functions: &[Vec<Picture>]) -> String {
    let body = html! {
        @for steps in functions {
            h2 { code { (demangle(&steps[0].drawing.function)) } }
            @if let [only] = &steps[..] {
                div.pair { (side("As read; no pass changed it", only, only, "")) }
            }
            @for (index, pair) in steps.windows(2).enumerate() {
                @let (before, after) = (&pair[0], &pair[1]);
                details.step open[index == 0] {
                    summary {
                        b { (after.drawing.after) } ": " (before.drawing.nodes) " → " (after.drawing.nodes) " nodes"
                    }
                    div.pair { (side("Before", before, after, "gone")) (side("After", after, before, "new")) }
                }
            }
        }
    };
    document("The graph before and after each pass", body)
}

/// A drawing and its text, in which the lines that `other` lacks have a class.
fn side(title: &str, picture: &Picture, other: &Picture, class: &str) -> Markup {
    let shared: HashSet<_> = other.drawing.text.lines().collect();
    // Graphviz escapes what it is given. Only its XML prologue has no place inside a page.
    let svg = picture.svg.as_ref().and_then(|svg| Some(&svg[svg.find("<svg")?..]));
    html! {
        figure {
            figcaption { (title) }
            @if let Some(svg) = svg { div.drawing { (PreEscaped(svg)) } }
            pre {
                @for line in picture.drawing.text.lines() {
                    @if shared.contains(line) { (line) } @else { mark.(class) { (line) } }
                    "\n"
                }
            }
        }
    }
}
