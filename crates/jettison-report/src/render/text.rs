//! An explanation in the style of rustc's diagnostics.

use std::fmt::Write;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::excerpt::{Excerpt, Part, Sources};
use crate::names::printable;
use crate::{Entry, Explanation, Versioned};

/// The first `limit` findings, then what was removed. The text has colours for a terminal.
pub fn text(explanation: &Explanation, limit: usize) -> String {
    let shown = &explanation.findings[..limit.min(explanation.findings.len())];
    let (sources, renderer) = (Sources::read(shown), Renderer::styled());
    let mut text = String::new();
    for entry in shown {
        let _ = writeln!(text, "{}\n", renderer.render(&[finding(entry, &sources)]));
    }
    let mut summary = Group::with_title(Level::NOTE.primary_title(explanation.summary()));
    summary = summary.elements(explanation.omissions().map(|it| Level::NOTE.message(it)));
    if shown.len() < explanation.findings.len() {
        let rest = format!("these are the {limit} costliest; --all shows the rest");
        summary = summary.element(Level::HELP.message(rest));
    }
    let groups = [Some(summary), versioned(explanation, limit), Some(removals(explanation, limit))];
    for group in groups.into_iter().flatten() {
        let _ = writeln!(text, "{}", renderer.render(&[group]));
    }
    text
}

fn finding<'a>(entry: &'a Entry, sources: &'a Sources) -> Group<'a> {
    let (excerpts, sentences) = sources.excerpts(entry, 0);
    let notes = sentences.iter().chain(&entry.notes).map(|it| Level::NOTE.message(printable(it)));
    let fixes = entry.fixes.iter().map(|fix| {
        let only_if = fix.only_if.iter().map(|it| format!("\nbe sure that {it}"));
        Level::HELP.message(fix.change.clone() + &only_if.collect::<String>())
    });
    let title = Level::WARNING.with_name("missed").primary_title(&entry.message);
    Group::with_title(title)
        .elements(excerpts.into_iter().map(snippet))
        .elements(notes)
        .elements(fixes)
}

fn snippet(excerpt: Excerpt<'_>) -> Snippet<'_, Annotation<'_>> {
    let (mut source, mut annotations) = (String::new(), Vec::new());
    for line in &excerpt.lines {
        for (pointer, bytes) in &line.pointers {
            let kind = match pointer.part {
                Part::Access => AnnotationKind::Primary,
                Part::Blocker | Part::Loop => AnnotationKind::Context,
            };
            let span = source.len() + bytes.start..source.len() + bytes.end;
            annotations.push(kind.span(span).label(pointer.label));
        }
        source.extend([line.text, "\n"]);
    }
    let snippet = Snippet::source(source).path(printable(excerpt.file));
    snippet.line_start(excerpt.lines[0].number as usize).annotations(annotations)
}

fn versioned(explanation: &Explanation, limit: usize) -> Option<Group<'_>> {
    let (shown, rest) = explanation.versioned.split_at(limit.min(explanation.versioned.len()));
    let more = (!rest.is_empty()).then(|| format!("--all shows {} more", rest.len()));
    let lines = shown.iter().map(Versioned::sentence).chain(more);
    let group =
        Group::with_title(Level::NOTE.primary_title(Versioned::title(explanation.versioned.len())));
    (!shown.is_empty()).then(|| group.elements(lines.map(|it| Level::NOTE.no_name().message(it))))
}

/// Each removal if there are few, and otherwise a count for each kind.
fn removals(explanation: &Explanation, limit: usize) -> Group<'_> {
    let lines: Vec<_> = if explanation.removed.len() <= limit {
        let lines = explanation.removed.iter().map(|removed| match &removed.place {
            Some(place) => format!("{place}: {}", removed.description),
            None => format!("in `{}`: {}", printable(&removed.function), removed.description),
        });
        lines.collect()
    } else {
        let counts = explanation.removal_counts().into_iter();
        counts.map(|(description, count)| format!("{count:>6} x {description}")).collect()
    };
    let title = match lines.is_empty() {
        true => "Jettison removed or moved no load or store that the compiler had left",
        false => "what Jettison removed or moved",
    };
    let lines = lines.into_iter().map(|line| Level::NOTE.no_name().message(line));
    Group::with_title(Level::NOTE.primary_title(title)).elements(lines)
}
