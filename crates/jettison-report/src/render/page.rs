//! An explanation as a page: a sortable table whose rows open onto annotated source.

use maud::{Markup, html};

use super::document;
use super::excerpt::{Excerpt, Line, Part, Sources};
use crate::wording::rounded;
use crate::{Entry, Explanation, Versioned};

/// How many rows start out open.
const OPEN: usize = 3;
/// The lines shown around those that a finding points at.
const CONTEXT: u32 = 2;

pub fn page(explanation: &Explanation) -> String {
    let entries = &explanation.findings;
    let sources = Sources::read(entries);
    // Each row carries its rank in each order, so that a style sheet can sort them.
    let places = ranks(entries, |entry| &entry.at.place);
    let functions = ranks(entries, |entry| &entry.functions);
    let reasons = ranks(entries, |entry| &entry.message);
    let most = entries.first().map_or(1.0, |entry| entry.executions);
    let columns = [
        ("cost", "Executions"),
        ("place", "Place"),
        ("function", "Function"),
        ("reason", "Why it stays"),
    ];
    let body = html! {
        p { (explanation.summary()) ". " a href="#removed" { "What Jettison removed" } " is at the end." }
        @for omission in explanation.omissions() { p.note { (prose(&omission)) } }
        @if !explanation.versioned.is_empty() {
            details.note open[explanation.versioned.len() <= OPEN] {
                summary { (Versioned::title(explanation.versioned.len())) }
                ul { @for it in &explanation.versioned { li { (prose(&it.sentence())) } } }
            }
        }
        @if !entries.is_empty() {
            main {
                div.row.heading {
                    @for (key, title) in columns {
                        label { input #(format!("by-{key}")) type="radio" name="order" checked[key == "cost"]; (title) }
                    }
                }
                @for (index, entry) in entries.iter().enumerate() {
                    @let style = format!(
                        "--place:{};--function:{};--reason:{};--share:{:.0}%",
                        places[index], functions[index], reasons[index],
                        100.0 * entry.executions.ln_1p() / most.ln_1p().max(f64::MIN_POSITIVE),
                    );
                    details.finding style=(style) open[index < OPEN] { (finding(entry, &sources)) }
                }
            }
        }
        (removals(explanation))
    };
    document("Loads and stores that stay in loops", body)
}

/// Where each entry comes when they are sorted by a key.
fn ranks<'a, K: Ord>(entries: &'a [Entry], key: impl Fn(&'a Entry) -> K) -> Vec<usize> {
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_key(|&index| key(&entries[index]));
    let mut ranks = vec![0; entries.len()];
    order.into_iter().enumerate().for_each(|(rank, index)| ranks[index] = rank);
    ranks
}

fn finding(entry: &Entry, sources: &Sources) -> Markup {
    let (excerpts, sentences) = sources.excerpts(entry, CONTEXT);
    html! {
        summary.row {
            span.cost { (rounded(entry.executions)) }
            code { @if let Some(place) = &entry.at.place { (place.to_string()) } }
            code { (entry.functions[0]) }
            span { (prose(&entry.message)) }
        }
        div.body {
            @for it in &excerpts { (excerpt(it)) }
            @for note in sentences.iter().chain(&entry.notes) { p.note { (prose(note)) } }
            @for fix in &entry.fixes {
                p.fix {
                    b { "Fix: " } (prose(&fix.change)) "."
                    @if let Some(only_if) = &fix.only_if { br; "Be sure that " (prose(only_if)) "." }
                }
            }
        }
    }
}

fn excerpt(excerpt: &Excerpt<'_>) -> Markup {
    html! { figure { figcaption { (excerpt.file) } pre { @for it in &excerpt.lines { (line(it)) } } } }
}

fn line(line: &Line<'_>) -> Markup {
    let class = |part| match part {
        Part::Access => "access",
        Part::Blocker => "blocker",
        Part::Loop => "loop",
    };
    let (mut done, mut pieces) = (0, Vec::new());
    for (pointer, bytes) in &line.pointers {
        if bytes.start >= done {
            pieces.push((&line.text[done..bytes.start], &line.text[bytes.clone()], pointer.part));
            done = bytes.end;
        }
    }
    html! {
        i { (line.number) }
        @for (plain, marked, part) in pieces { (plain) mark.(class(part)) { (marked) } }
        (line.text[done..])
        @for (pointer, _) in &line.pointers { small.(class(pointer.part)) { (prose(pointer.label)) } }
        "\n"
    }
}

/// A sentence in which backquotes mark code.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 0 { (part) } @else { code { (part) } }
        }
    }
}

fn removals(explanation: &Explanation) -> Markup {
    html! {
        h2 #removed { "What Jettison removed or moved" }
        @if explanation.removed.is_empty() { p { "No load or store that the compiler had left." } }
        @for (description, count) in explanation.removal_counts() {
            details {
                summary { (count) " × " (description) }
                ul {
                    @for removed in explanation.removed.iter().filter(|it| it.description == description) {
                        li {
                            @if let Some(place) = &removed.place { code { (place.to_string()) } " " }
                            "in " code { (removed.function) }
                        }
                    }
                }
            }
        }
    }
}
