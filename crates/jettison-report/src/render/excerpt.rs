//! The lines of source that a finding is about.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;

use crate::{Entry, Mark, Place};

/// Marks that are at most this many lines apart share an excerpt.
const NEAR: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Access,
    Blocker,
    Loop,
}

/// Something to point at.
#[derive(Clone, Copy)]
pub struct Pointer<'a> {
    pub part: Part,
    pub place: &'a Place,
    pub label: &'a str,
}

pub struct Line<'a> {
    pub number: u32,
    pub text: &'a str,
    /// With the bytes of `text` that each points at.
    pub pointers: Vec<(Pointer<'a>, Range<usize>)>,
}

/// Consecutive lines of one file.
pub struct Excerpt<'a> {
    pub file: &'a str,
    pub lines: Vec<Line<'a>>,
}

/// The lines of each file that findings point into. A file that cannot be read has none.
pub struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    pub fn read(entries: &[Entry]) -> Self {
        let mut files = HashMap::new();
        for pointer in entries.iter().flat_map(pointers) {
            files.entry(pointer.place.file.clone()).or_insert_with_key(|file| {
                let bytes = fs::read(file).unwrap_or_default();
                let mut text = String::from_utf8_lossy(&bytes).into_owned();
                // Clang ends a line at a lone carriage return too.
                if !file.ends_with(".rs") {
                    text = text.replace("\r\n", "\n").replace('\r', "\n");
                }
                text.trim_start_matches('\u{feff}').lines().map(String::from).collect()
            });
        }
        Self(files)
    }

    fn line(&self, file: &str, number: u32) -> Option<&str> {
        Some(self.0.get(file)?.get(number.checked_sub(1)? as usize)?)
    }

    /// The excerpts of a finding with `context` lines around, that of its access first, and a
    /// sentence for each thing that has no line to show.
    pub fn excerpts<'a>(
        &'a self,
        entry: &'a Entry,
        context: u32,
    ) -> (Vec<Excerpt<'a>>, Vec<String>) {
        let (mut shown, missing): (Vec<_>, Vec<_>) =
            pointers(entry).partition(|it| self.line(&it.place.file, it.place.line).is_some());
        let in_ir = marks(entry)
            .filter_map(|(_, it)| Some(format!("`{}`: {}", it.instruction.as_ref()?, it.label)));
        let sentences = missing.iter().map(|it| format!("{}: {}", it.place, it.label));

        shown.sort_by_key(|it| it.place);
        let is_near = |a: &Pointer, b: &Pointer| {
            a.place.file == b.place.file && b.place.line - a.place.line <= NEAR + context
        };
        let mut groups: Vec<_> = shown.chunk_by(is_near).collect();
        groups.sort_by_key(|group| {
            let rank = |it: &Pointer| pointers(entry).position(|other| other.place == it.place);
            group.iter().map(rank).min()
        });
        let excerpts = groups.into_iter().map(|group| self.excerpt(group, context));
        (excerpts.collect(), in_ir.chain(sentences).collect())
    }

    fn excerpt<'a>(&'a self, group: &[Pointer<'a>], context: u32) -> Excerpt<'a> {
        let (first, last) = (group[0].place, group[group.len() - 1].place);
        let numbers = first.line.saturating_sub(context)..=last.line + context;
        let lines = numbers.filter_map(|number| {
            let text = self.line(&first.file, number)?;
            let here = group.iter().filter(|it| it.place.line == number);
            Some(Line {
                number,
                text,
                pointers: here.map(|&it| (it, token(text, it.place))).collect(),
            })
        });
        Excerpt { file: &first.file, lines: lines.collect() }
    }
}

fn marks(entry: &Entry) -> impl Iterator<Item = (Part, &Mark)> {
    let blockers = entry.blocker.iter().chain(&entry.culprit).map(|mark| (Part::Blocker, mark));
    [(Part::Access, &entry.at)]
        .into_iter()
        .chain(blockers)
        .chain(entry.call.iter().map(|it| (Part::Loop, it)))
}

fn pointers(entry: &Entry) -> impl Iterator<Item = Pointer<'_>> {
    let marks = marks(entry).map(|(part, mark)| (part, &mark.place, mark.label.as_str()));
    let all = marks.chain([(Part::Loop, &entry.in_loop, "in this loop")]);
    all.filter_map(|(part, place, label)| Some(Pointer { part, place: place.as_ref()?, label }))
}

/// The operator or name that starts at a column. Debug info does not say where an expression ends.
fn token(line: &str, place: &Place) -> Range<usize> {
    let Some(skip) = (place.column as usize).checked_sub(1) else {
        return line.len() - line.trim_start().len()..line.len();
    };
    // Clang counts bytes, and rustc characters.
    let start = match place.file.ends_with(".rs") {
        true => line.char_indices().nth(skip).map_or(line.len(), |it| it.0),
        false => line.floor_char_boundary(skip),
    };
    let rest = line[start..].trim_start_matches(|it| "*+-/%&|^<>=!(".contains(it));
    let is_name = |it: char| it.is_alphanumeric() || "_.".contains(it);
    // A call through `a->b` is placed at `a`, and so is the load of `b`.
    let after_callee = rest.trim_start_matches(|it| is_name(it) || "->".contains(it));
    let is_callee = after_callee.starts_with('(') && !line[..start].ends_with(['>', '.']);
    let rest = if is_callee { after_callee } else { rest.trim_start_matches(is_name) };
    start..line.ceil_char_boundary((line.len() - rest.len()).max(start + 1))
}
