//! Explanations and drawings, for people to read.

mod excerpt;
mod graphs;
mod page;
mod text;

pub use graphs::{Picture, graphs_page};
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use page::page;
pub use text::text;

/// A page that needs no other file, and runs no script.
fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string() + "\n"
}
