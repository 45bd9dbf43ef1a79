//! Folds, filters and ranks the records of a build. The result, as it stands, is the JSON format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::names::{brief, demangle, is_called};
use crate::record::{Access, Finding, Instruction, Reason, Record, Removal, Version};
use crate::wording::{Advice, counted, rounded};
use crate::{Place, Site};

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Keep what is in, or was inlined from, a function with one of these names.
    pub functions: Vec<String>,
    /// Keep what is in a file whose path holds one of these.
    pub files: Vec<String>,
    /// Keep what no line of the user's leads to, too.
    pub libraries: bool,
    /// Paths under this folder are given relative to it.
    pub base: PathBuf,
}

#[derive(Debug, Default, Serialize)]
pub struct Explanation {
    /// The costliest first.
    pub findings: Vec<Entry>,
    pub versioned: Vec<Versioned>,
    pub removed: Vec<Removed>,
    /// How many accesses stay in libraries' own functions, and are left out.
    pub hidden_in_libraries: usize,
    /// How many the filters by function and file leave out.
    pub hidden_by_filters: usize,
    /// Why each of these functions was neither optimized nor examined.
    pub skipped: BTreeMap<String, String>,
}

/// An instruction, and what to say of it.
#[derive(Debug, Serialize)]
pub struct Mark {
    pub place: Option<Place>,
    /// Its IR, if it has no place.
    pub instruction: Option<String>,
    pub label: String,
}

/// A finding, with all of its copies.
#[derive(Debug, Serialize)]
pub struct Entry {
    pub access: Access,
    pub reason: Reason,
    pub message: String,
    /// The functions that hold a copy, the costliest first.
    pub functions: Vec<String>,
    pub copies: usize,
    pub executions: f64,
    pub profiled: bool,
    pub at: Mark,
    pub blocker: Option<Mark>,
    pub culprit: Option<Mark>,
    #[serde(rename = "loop")]
    pub in_loop: Option<Place>,
    /// The call in the loop, if the access is in another function of the user's.
    pub call: Option<Mark>,
    pub notes: Vec<String>,
    pub fixes: Vec<Advice>,
}

/// A loop with accesses that its fast copy is rid of.
#[derive(Debug, Serialize)]
pub struct Versioned {
    #[serde(rename = "loop")]
    pub in_loop: Option<Place>,
    pub function: String,
    /// How many accesses stay only in the fallback.
    pub freed: usize,
}

#[derive(Debug, Serialize)]
pub struct Removed {
    pub place: Option<Place>,
    pub function: String,
    pub rewrite: String,
    pub description: String,
    pub copies: usize,
}

impl Filter {
    fn keeps(&self, function: &str, site: &Site) -> bool {
        let symbols = || site.0.iter().map(|it| it.function.as_str()).chain([function]);
        let is_in = |part: &String| site.own().is_some_and(|it| it.place.file.contains(part));
        let is_from = |wanted: &String| symbols().any(|symbol| is_called(symbol, wanted));
        (self.files.is_empty() || self.files.iter().any(is_in))
            && (self.functions.is_empty() || self.functions.iter().any(is_from))
    }

    fn hides(&self, site: &Site) -> bool {
        !self.libraries && site.own().is_some_and(|frame| frame.place.is_in_library())
    }

    fn place(&self, site: &Site) -> Option<Place> {
        let place = &site.own()?.place;
        let file = Path::new(&place.file);
        let file = file.strip_prefix(&self.base).unwrap_or(file).to_string_lossy().into();
        Some(Place { file, ..*place })
    }

    /// The place of a finding's loop, and the function that it was written in.
    fn source_loop(&self, finding: &Finding) -> (Option<Place>, String) {
        let frame = finding.in_loop.own().or(finding.at.site.own());
        (self.place(&finding.in_loop), brief(frame.map_or(&finding.function, |it| &it.function)))
    }

    fn mark(&self, at: &Instruction, label: String) -> Mark {
        Mark { place: self.place(&at.site), instruction: at.text.clone(), label }
    }
}

impl Explanation {
    pub fn new(records: &[Record], filter: &Filter) -> Self {
        let mut explanation = Self::default();
        let mut copies = BTreeMap::<_, Vec<&Finding>>::new();
        let findings = records.iter().flat_map(|record| &record.findings).enumerate();
        for (index, finding) in findings {
            if !filter.keeps(&finding.function, &finding.at.site) {
                explanation.hidden_by_filters += 1;
                continue;
            }
            if filter.hides(&finding.at.site) {
                explanation.hidden_in_libraries += 1;
                continue;
            }
            // Without a place of its own, nothing shows that an access is a copy of another.
            let place = finding.at.site.own().map(|frame| &frame.place);
            let alone = (place.is_none() || finding.is_approximate).then_some(index);
            copies.entry((place, finding.access, alone)).or_default().push(finding);
        }
        let mut freed = BTreeMap::<_, usize>::new();
        for copies in copies.into_values() {
            let (fallbacks, others): (Vec<_>, Vec<_>) =
                copies.into_iter().partition(|it| it.version == Version::Fallback);
            // An access may be inlined into many loops, of which only some are versioned.
            let loops = |copies: &[&Finding]| -> BTreeSet<_> {
                copies.iter().map(|it| filter.source_loop(it)).collect()
            };
            let (mut slow, kept) = (loops(&fallbacks), loops(&others));
            // The remainder of an unrolled loop has lost its place.
            if slow.iter().chain(&kept).any(|it| it.0.is_some()) {
                slow.retain(|it| it.0.is_some());
            }
            for key in slow.difference(&kept) {
                *freed.entry(key.clone()).or_default() += 1;
            }
            if !others.is_empty() {
                explanation.findings.push(Entry::new(others, filter));
            }
        }
        explanation.versioned = freed
            .into_iter()
            .map(|((in_loop, function), freed)| Versioned { in_loop, function, freed })
            .collect();
        explanation.findings.sort_by(|a, b| b.executions.total_cmp(&a.executions));

        let mut removed = BTreeMap::new();
        for removal in records.iter().flat_map(|record| &record.removals) {
            let Removal { function, site, rewrite, description } = removal;
            if filter.keeps(function, site) && !filter.hides(site) {
                let (place, symbol) =
                    (filter.place(site), site.own().map_or(function, |it| &it.function));
                let entry = removed.entry((place.clone(), symbol, rewrite)).or_insert_with(|| {
                    let (rewrite, description) = (rewrite.clone(), description.clone());
                    Removed { place, function: demangle(symbol), rewrite, description, copies: 0 }
                });
                entry.copies += 1;
            }
        }
        explanation.removed = removed.into_values().collect();

        let skipped = records.iter().flat_map(|record| &record.skipped);
        let skipped = skipped.filter(|it| filter.keeps(&it.0, &Site::default()));
        explanation.skipped = skipped.map(|(symbol, why)| (brief(symbol), why.clone())).collect();
        explanation
    }

    /// How many loads and stores stay, in a sentence.
    pub fn summary(&self) -> String {
        let count = |access| {
            counted(self.findings.iter().filter(|it| it.access == access).count(), access.noun())
        };
        let (loads, stores) = (count(Access::Load), count(Access::Store));
        format!("{loads} and {stores} stay in loops at an unchanging address")
    }

    /// What the findings leave out, in sentences.
    pub fn omissions(&self) -> impl Iterator<Item = String> {
        let (libraries, filtered) = (self.hidden_in_libraries, self.hidden_by_filters);
        let hidden = [
            (libraries, format!("--libraries shows {libraries} more in libraries' own functions")),
            (filtered, format!("--function and --file leave out {filtered} more")),
        ];
        let skipped =
            self.skipped.iter().map(|(name, why)| format!("`{name}` is left alone. {why}"));
        hidden.into_iter().filter(|it| it.0 > 0).map(|it| it.1).chain(skipped)
    }

    /// Each kind of removal, with how often it was made, the most frequent first.
    pub fn removal_counts(&self) -> Vec<(&str, usize)> {
        let mut counts = BTreeMap::new();
        for removed in &self.removed {
            *counts.entry(removed.description.as_str()).or_default() += removed.copies;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|it| std::cmp::Reverse(it.1));
        counts
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }
}

impl Entry {
    /// The costliest copy speaks for all.
    fn new(mut copies: Vec<&Finding>, filter: &Filter) -> Self {
        copies.sort_by(|a, b| b.executions.total_cmp(&a.executions));
        let first = copies[0];
        let mut functions = Vec::new();
        for name in copies.iter().map(|copy| brief(&copy.function)) {
            if !functions.contains(&name) {
                functions.push(name);
            }
        }
        let executions = copies.iter().map(|copy| copy.executions).sum();
        let done = if first.access == Access::Load { "loaded" } else { "stored" };
        let label = match first.at.site.library_call() {
            _ if first.is_approximate => format!("{done} near here; optimization lost the line"),
            Some(frame) => format!("{done} here, inside `{}`", brief(&frame.function)),
            None => format!("{done} here"),
        };
        let mut notes = vec![cost(first, executions, copies.len(), &functions)];
        if first.is_updated && first.access == Access::Load {
            let note = "the loop also stores to it, so the value would have to live in a register";
            notes.push(note.into());
        }
        if first.other_blockers > 0 {
            let others = counted(first.other_blockers, "other place");
            notes.push(format!("at least {others} in the loop may touch it too"));
        }
        notes.extend(first.version.note().map(String::from));
        Self {
            access: first.access,
            reason: first.reason,
            message: first.headline(),
            functions,
            copies: copies.len(),
            executions,
            profiled: first.is_profiled,
            at: filter.mark(&first.at, label),
            blocker: first.blocker.as_ref().map(|it| filter.mark(&it.at, first.blocker_label())),
            culprit: first
                .culprit
                .as_ref()
                .zip(first.culprit_label())
                .map(|(it, label)| filter.mark(&it.at, label)),
            in_loop: filter.place(&first.in_loop),
            call: call_mark(first, filter),
            notes,
            fixes: first.advice(),
        }
    }
}

fn call_mark(finding: &Finding, filter: &Filter) -> Option<Mark> {
    let place = filter.place(&Site(vec![finding.own_call()?.clone()]));
    Some(Mark { place, instruction: None, label: "inlined through this call".into() })
}

fn cost(finding: &Finding, executions: f64, copies: usize, functions: &[String]) -> String {
    let (times, function) = (rounded(executions), &functions[0]);
    let runs = match finding.is_profiled {
        true => format!("ran about {times} times in the profile, in `{function}`"),
        false => format!("runs an estimated {times} times for each call of `{function}`"),
    };
    match (copies, functions.len() - 1) {
        (1, _) => runs,
        (_, 0) => format!("{runs}, counting {copies} copies"),
        (_, others) => {
            format!("{runs} and {}, counting {copies} copies", counted(others, "other function"))
        }
    }
}
