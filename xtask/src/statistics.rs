//! Adding up what the option `stats=json` prints.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

pub const OPTION: &str = "stats=json";

/// How often each rewrite fired, and how many functions were skipped for each reason.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub rewrites: BTreeMap<String, u64>,
    pub skipped: BTreeMap<String, u64>,
}

impl Statistics {
    /// The sum of all reports among a command's messages, in which a linker's may be quoted.
    pub fn read(messages: &str) -> Self {
        let mut sum = Self::default();
        sum.add(messages);
        sum
    }

    pub fn add(&mut self, messages: &str) {
        let parse = |line: &str| serde_json::from_str::<Value>(&line[line.find('{')?..]).ok();
        for report in messages.lines().filter_map(parse) {
            for (section, sums) in
                [("rewrites", &mut self.rewrites), ("skipped", &mut self.skipped)]
            {
                for (name, count) in report[section].as_object().into_iter().flatten() {
                    *sums.entry(name.clone()).or_default() += count.as_u64().unwrap_or(0);
                }
            }
        }
    }

    pub fn total_fired(&self) -> u64 {
        self.rewrites.values().sum()
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, &count) in &self.rewrites {
            writeln!(f, "{count:12}  {name}{}", if count == 0 { "  (never fired)" } else { "" })?;
        }
        let mut skips = self.skipped.iter().filter(|(_, count)| **count > 0);
        skips.try_for_each(|(reason, count)| writeln!(f, "{count:12}  skipped: {reason}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Statistics;

    #[test]
    fn reports_are_found_among_other_messages() {
        let report = r#"{"rewrites":{"hoist":2,"sink":0},"skipped":{"optnone":1}}"#;
        let sum =
            Statistics::read(&format!("{report}\nint f() {{\nwarning: linker stderr: {report}\n"));
        let wanted = "4 hoist 0 sink (never fired) 2 skipped: optnone";
        assert_eq!(sum.to_string().split_whitespace().collect::<Vec<_>>().join(" "), wanted);
    }
}
