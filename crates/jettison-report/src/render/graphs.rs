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
        p.note { "Click a drawing to see it at full size. The text below marks the lines that changed." }
        @for steps in functions {
            h2 { code { (demangle(&steps[0].drawing.function)) } }
            @if let [only] = &steps[..] {
                (drawing("As read; no pass changed it", only))
                (listing("As text", only, only, ""))
            }
            @for (index, pair) in steps.windows(2).enumerate() {
                @let (before, after) = (&pair[0], &pair[1]);
                details.step open[index == 0] {
                    summary {
                        b { (after.drawing.after) } ": " (before.drawing.nodes) " → " (after.drawing.nodes) " nodes"
                    }
                    (drawing("Before", before))
                    (drawing("After", after))
                    div.pair { (listing("Before", before, after, "gone")) (listing("After", after, before, "new")) }
                }
            }
        }
    };
    document("The graph before and after each pass", body)
}

fn drawing(title: &str, picture: &Picture) -> Markup {
    // Graphviz escapes what it is given. Only its XML prologue has no place inside a page.
    let svg = picture.svg.as_ref().and_then(|svg| Some(&svg[svg.find("<svg")?..]));
    html! {
        @if let Some(svg) = svg {
            figure {
                figcaption { (title) }
                label.drawing { input type="checkbox" aria-label="Full size"; (PreEscaped(svg)) }
            }
        }
    }
}

/// A graph as text, in which the lines that `other` lacks have a class.
fn listing(title: &str, picture: &Picture, other: &Picture, class: &str) -> Markup {
    let shared: HashSet<_> = other.drawing.text.lines().map(str::trim).collect();
    html! {
        figure {
            figcaption { (title) }
            pre {
                @for line in picture.drawing.text.lines() {
                    @if shared.contains(line.trim()) { (line) } @else { mark.(class) { (line) } }
                    "\n"
                }
            }
        }
    }
}
