//! What a run did: which graphs changed, remarks, and statistics.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use jettison_alias::Tally;
use serde_json::{Map, Value, json};

use crate::remark::named;
use crate::{Remark, Rewrite, Skip};

named! {
    /// Something counted besides rewrites.
    Count {
        /// Functions optimized.
        Functions = "functions",
        /// Functions changed.
        FunctionsChanged = "functions-changed",
        /// Nodes before the passes.
        NodesBefore = "nodes-before",
        /// Nodes after the passes.
        NodesAfter = "nodes-after",
        /// Nodes before hoisting.
        NodesBeforeHoisting = "nodes-before-hoisting",
        /// Nodes after hoisting.
        NodesAfterHoisting = "nodes-after-hoisting",
        /// Loads of changeable memory seen.
        LoadsSeen = "loads-seen",
        /// Loads of changeable memory forwarded.
        LoadsForwarded = "loads-forwarded",
        /// Loads of constant memory seen.
        ConstantLoadsSeen = "constant-loads-seen",
        /// Loads of constant memory forwarded.
        ConstantLoadsForwarded = "constant-loads-forwarded",
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// For each graph, whether it has to be written back.
    pub changed: Vec<bool>,
    pub statistics: Statistics,
    /// Kept under the options `remarks` and `trace`.
    pub remarks: Vec<Remark>,
    /// The graphs that were left alone.
    pub skipped: Vec<(usize, Skip)>,
    pub warnings: Vec<Warning>,
    /// What the options `trace` and `dump` ask to have printed.
    pub log: String,
}

impl Report {
    pub fn any_changed(&self) -> bool {
        self.changed.contains(&true)
    }
}

/// A fault of the optimizer's own. The function's graph is not to be used; its code stays as it came.
#[derive(Clone, Debug, thiserror::Error)]
#[error("internal error in pass `{pass}` on function `{}`: {message}", function.escape_debug())]
pub struct Warning {
    pub function: String,
    pub pass: &'static str,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct Statistics {
    pub source_file: String,
    pub(crate) rewrites: [u64; Rewrite::ALL.len()],
    pub(crate) counts: [u64; Count::ALL.len()],
    pub(crate) skips: [u64; Skip::ALL.len()],
    pub(crate) answers: Tally,
    times: Vec<(&'static str, Duration)>,
}

impl Default for Statistics {
    fn default() -> Self {
        let (source_file, answers, times) = Default::default();
        Self { source_file, rewrites: [0; _], counts: [0; _], skips: [0; _], answers, times }
    }
}

impl Statistics {
    pub fn fired(&self, rewrite: Rewrite) -> u64 {
        self.rewrites[rewrite as usize]
    }

    /// All rewrites together, which is the fuel spent.
    pub fn total_fired(&self) -> u64 {
        self.rewrites.iter().sum()
    }

    pub fn count(&self, count: Count) -> u64 {
        self.counts[count as usize]
    }

    /// Adds to the time of a pass, or of a phase such as reading.
    pub fn add_time(&mut self, phase: &'static str, time: Duration) {
        match self.times.iter_mut().find(|known| known.0 == phase) {
            Some(known) => known.1 += time,
            None => self.times.push((phase, time)),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let add = |sums: &mut [u64], more: &[u64]| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more)
        };
        add(&mut self.rewrites, &other.rewrites);
        add(&mut self.counts, &other.counts);
        add(&mut self.skips, &other.skips);
        add(&mut self.answers.against_loads, &other.answers.against_loads);
        add(&mut self.answers.against_stores, &other.answers.against_stores);
        other.times.iter().for_each(|&(phase, time)| self.add_time(phase, time));
    }

    fn sections(&self) -> [(&'static str, Vec<(&'static str, Value)>); 6] {
        let rows = |names: &mut dyn Iterator<Item = &'static str>, values: &[u64]| {
            names.zip(values).map(|(name, &value)| (name, json!(value))).collect()
        };
        let answers = |values: &[u64]| rows(&mut ["no", "may", "must"].into_iter(), values);
        let seconds =
            |&(phase, time): &(_, Duration)| (phase, json!(time.as_micros() as f64 / 1e6));
        [
            ("counts", rows(&mut Count::ALL.iter().map(|it| it.name()), &self.counts)),
            ("skipped", rows(&mut Skip::ALL.iter().map(|it| it.name()), &self.skips)),
            ("rewrites", rows(&mut Rewrite::ALL.iter().map(|it| it.name()), &self.rewrites)),
            ("alias-against-stores", answers(&self.answers.against_stores)),
            ("alias-against-loads", answers(&self.answers.against_loads)),
            ("seconds", self.times.iter().map(seconds).collect()),
        ]
    }

    /// One line of JSON: `file`, and an object of numbers for each section of the text form.
    pub fn to_json(&self) -> String {
        let object = |rows: Vec<(&str, Value)>| {
            rows.into_iter().map(|(name, value)| (name.into(), value)).collect()
        };
        let sections =
            self.sections().map(|(name, rows)| (name.to_string(), Value::Object(object(rows))));
        let mut all = Map::from_iter(sections);
        all.insert("file".into(), json!(self.source_file));
        Value::Object(all).to_string()
    }
}

impl Display for Statistics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "jettison: statistics for {}", self.source_file.escape_debug())?;
        for (section, mut rows) in self.sections() {
            rows.retain(|row| row.1 != json!(0));
            writeln!(f, "{section}:{}", if rows.is_empty() { " none" } else { "" })?;
            rows.iter()
                .try_for_each(|(name, value)| writeln!(f, "{:>12}  {name}", value.to_string()))?;
        }
        Ok(())
    }
}
