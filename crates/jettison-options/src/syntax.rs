//! Reading and writing `a;b=1;no-c`.

use std::fmt;
use std::str::FromStr;

use crate::table::{Description, Options};
use crate::value::Setting;

/// The variable that sets options wherever the optimizer runs.
pub const ENVIRONMENT_VARIABLE: &str = "JETTISON_OPTIONS";

/// Why a string of options was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No option has this name.
    #[error("unknown option `{name}`{suggestion}")]
    Unknown { name: String, suggestion: Suggestion },
    /// The option exists, but cannot be set this way.
    #[error("invalid option `{written}`; write it as `{usage}`")]
    Invalid { written: String, usage: String },
    /// The mistake is in [`ENVIRONMENT_VARIABLE`].
    #[error("in {ENVIRONMENT_VARIABLE}: {0}")]
    Environment(Box<Error>),
}

/// The known name nearest to a mistyped one. It prints as "; did you mean `x`?", or as nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion(pub Option<String>);

impl Suggestion {
    /// Picks the name in `known` that `written` most resembles, if any is close.
    pub fn new(written: &str, known: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let scored =
            known.into_iter().map(Into::into).map(|name| (strsim::jaro(written, &name), name));
        let nearest = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
        Self(nearest.map(|(_, name)| name))
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |name| write!(f, "; did you mean `{name}`?"))
    }
}

impl Options {
    /// The defaults, changed by [`ENVIRONMENT_VARIABLE`].
    pub fn from_environment() -> Result<Self, Error> {
        Self::default().with_environment()
    }

    /// These options, changed by [`ENVIRONMENT_VARIABLE`].
    pub fn with_environment(self) -> Result<Self, Error> {
        let text = std::env::var_os(ENVIRONMENT_VARIABLE).unwrap_or_default();
        self.with(&text.to_string_lossy()).map_err(|error| Error::Environment(Box::new(error)))
    }

    /// These options, changed by those in `text`.
    pub fn with(mut self, text: &str) -> Result<Self, Error> {
        for written in text.split(';').map(str::trim).filter(|written| !written.is_empty()) {
            self.set(written)?;
        }
        Ok(self)
    }

    fn set(&mut self, written: &str) -> Result<(), Error> {
        let (name, setting) = match (written.split_once('='), written.strip_prefix("no-")) {
            (Some((name, text)), _) => (name.trim(), Setting::Text(text.trim().to_owned())),
            (None, Some(name)) => (name, Setting::Off),
            (None, None) => (written, Setting::On),
        };
        let Some(value) = self.value_mut(name) else {
            let known = Self::describe().into_iter().map(|(_, row)| row.name());
            return Err(Error::Unknown {
                name: name.to_owned(),
                suggestion: Suggestion::new(name, known),
            });
        };
        let invalid = Error::Invalid { written: written.to_owned(), usage: value.usage(name) };
        value.set(&setting).ok_or(invalid)
    }

    /// Each option's usage (`fuel=N`; `[no-]growth` for a switch that starts on) and description.
    pub fn describe() -> Vec<(String, Description)> {
        let defaults = Self::default();
        defaults.rows().into_iter().map(|(row, value)| (value.usage(&row.name()), row)).collect()
    }
}

impl FromStr for Options {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::default().with(text)
    }
}

/// The canonical spelling: only what differs from the defaults, in the order of the table. Equal
/// options print alike, so it can key a cache.
impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let defaults = Self::default();
        let rows = self.rows().into_iter().zip(defaults.rows());
        let changed = rows.filter(|((_, value), (_, default))| value.get() != default.get());
        let written = changed.map(|((row, value), _)| match value.get() {
            Setting::On => row.name(),
            Setting::Off => format!("no-{}", row.name()),
            Setting::Text(text) => format!("{}={text}", row.name()),
        });
        f.write_str(&written.collect::<Vec<_>>().join(";"))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Options, Stats};

    fn error(text: &str) -> String {
        text.parse::<Options>().unwrap_err().to_string()
    }

    #[test]
    fn sets_switches_values_and_lists() {
        let options: Options =
            " no-load-to-load; fuel = 3 ;passes=a,b+c;stats=json;".parse().unwrap();
        let expected = Options {
            load_to_load: false,
            fuel: Some(3),
            passes: Some(vec!["a".into(), "b".into(), "c".into()]),
            stats: Stats::Json,
            ..Options::default()
        };
        assert_eq!(options, expected);
    }

    #[test]
    fn the_last_mention_wins() {
        assert_eq!("fuel=1;no-growth;no-fuel;growth".parse(), Ok(Options::default()));
    }

    #[test]
    fn the_canonical_spelling_reads_back() {
        let options: Options = "stats;origin-limit=1;growth;no-promote;passes=".parse().unwrap();
        assert_eq!(options.to_string(), "passes=;no-promote;origin-limit=1;stats");
        assert_eq!(options.to_string().parse(), Ok(options));
    }

    #[test]
    fn errors_say_what_to_write() {
        assert_eq!(error("no-grwth"), "unknown option `grwth`; did you mean `growth`?");
        assert_eq!(error("xyzzy"), "unknown option `xyzzy`");
        assert_eq!(error("fuel=-1"), "invalid option `fuel=-1`; write it as `fuel=N`");
        assert_eq!(error("verify=1"), "invalid option `verify=1`; write it as `verify`");
    }
}
