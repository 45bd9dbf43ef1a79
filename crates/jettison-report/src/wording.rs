//! The sentences of a finding, which the text, the page and the remarks all use.

use serde::Serialize;

use crate::names::{brief, printable};
use crate::record::{Access, Blocker, Finding, Fix, Language, Reason, Role, Version};
use crate::{Frame, Versioned};

/// A fix in words.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub kind: &'static str,
    pub change: String,
    /// What the user must be sure of, if the change can alter what the program does.
    pub only_if: Option<String>,
}

impl Access {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Store => "store",
        }
    }
}

impl Version {
    /// What a finding in this version must add.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Fast => Some("the loop was versioned, and this stays in its fast copy too"),
            Self::Unknown => Some(
                "the loop has several versions, and this one may run only when a run-time check \
                 fails or for the last few iterations",
            ),
            Self::Only | Self::Fallback | Self::Detour => None,
        }
    }
}

impl Versioned {
    pub fn title(count: usize) -> String {
        let loops = counted(count, "versioned loop");
        format!("{loops}: a run-time check picks a fast copy, or else the original")
    }

    pub fn sentence(&self) -> String {
        let place = self.in_loop.as_ref().map_or(String::new(), |place| format!("{place} "));
        let freed = match self.freed {
            1 => "1 access stays".into(),
            count => format!("{count} accesses stay"),
        };
        format!("{place}in `{}`: {freed} only in the original", self.function)
    }
}

impl Blocker {
    /// What it is, to follow "a" or "this".
    fn noun(&self) -> String {
        let noun = match &self.role {
            Role::Load => "load",
            Role::Store => "store",
            Role::Call(Some(callee)) => &format!("call to `{}`", brief(callee)),
            Role::Call(None) => "call through a pointer",
            Role::Assembly => "piece of inline assembly",
            Role::Copy => "copy or fill",
            Role::Synchronization => "synchronization with other threads",
            Role::Lifetime => "start or end of the variable's scope",
            Role::Branch => "condition",
            Role::Loop => "nested loop",
            Role::Other => "step",
        };
        match self.at.site.library_call() {
            Some(frame) => format!("{noun} inside `{}`", brief(&frame.function)),
            None => noun.into(),
        }
    }
}

impl Finding {
    /// The whole finding in one line.
    pub fn headline(&self) -> String {
        format!("{} stays in the loop: {}", self.access.noun(), self.why("a"))
    }

    /// The call in the loop that leads to the access, if both are at lines of the user's.
    pub fn own_call(&self) -> Option<&Frame> {
        let call = self.at.site.call_in(&self.in_loop)?;
        (!call.place.is_in_library() && call.place != self.at.site.own()?.place).then_some(call)
    }

    /// What to write beside the blocker.
    pub fn blocker_label(&self) -> String {
        match self.reason {
            Reason::AddressIsLoaded => "the address comes from this load".into(),
            _ => self.why("this"),
        }
    }

    /// What to write beside the culprit.
    pub fn culprit_label(&self) -> Option<String> {
        Some(format!("because the call can lead to this {}", self.culprit.as_ref()?.noun()))
    }

    fn why(&self, article: &str) -> String {
        let noun = self.blocker.as_ref().map_or("condition".into(), Blocker::noun);
        match self.reason {
            Reason::MayBeWritten => format!("{article} {noun} may write the same memory"),
            Reason::MayBeRead => format!("{article} {noun} may read what the loop stores"),
            Reason::MayFault => {
                format!("{article} {noun} may skip it, and the address may then be invalid")
            }
            Reason::MayNotReturn => {
                format!("{article} {noun} may not return, so memory must be up to date")
            }
            Reason::AddressIsLoaded => "its address comes from another load that stays".into(),
            Reason::VolatileOrAtomic => "it is volatile or atomic".into(),
            Reason::MixedTypes => "its bytes are accessed in sizes that fit no one register".into(),
            Reason::NoPlace => "no code can be put on the way into or out of the loop".into(),
            Reason::Forbidden => "the loop's metadata forbids moving it".into(),
            Reason::NoGain => "moving it is expected to cost more than it saves".into(),
            Reason::AppearedLate => "it became free to move only after Jettison had run".into(),
        }
    }

    pub fn advice(&self) -> Vec<Advice> {
        self.fixes.iter().map(|fix| self.advise(fix)).collect()
    }

    fn advise(&self, fix: &Fix) -> Advice {
        let function = brief(&self.function);
        let valid = "the address is valid even if the loop would not have used it";
        let (kind, change, only_if) = match fix {
            Fix::Restrict { parameter } => {
                let name = printable(parameter);
                let how = match self.language {
                    Language::C => "declare it `restrict`",
                    Language::Cxx if name == "this" => {
                        "put `__restrict` after the parameter list, in the class too"
                    }
                    Language::Cxx => "declare it `__restrict`",
                    Language::Rust => "take it as a reference, with no raw pointer or `Cell`",
                    Language::Ir => "mark it `noalias`",
                };
                let change = format!("promise that `{name}` of `{function}` has no alias: {how}");
                let only_if = format!(
                    "during a call, memory that is accessed through `{name}` and is modified is \
                     accessed through no other pointer"
                );
                ("restrict", change, Some(only_if))
            }
            Fix::LocalCopy => {
                let local = match self.language {
                    Language::Rust => "a `let`",
                    _ => "a local variable",
                };
                let then = match self.own_call().and(self.at.site.own()) {
                    Some(frame) => format!("have `{}` use that", brief(&frame.function)),
                    None => "use that".into(),
                };
                let change = format!("read the value into {local} before the loop, and {then}");
                ("local-copy", change, Some(format!("the loop never changes it, and {valid}")))
            }
            Fix::LocalAccumulator => {
                let change = "keep the value in a local variable, and store it once after the loop";
                let only_if = format!(
                    "nothing else reads or writes it during the loop, every way out of the loop \
                     stores it, and {valid}"
                );
                ("local-accumulator", change.into(), Some(only_if))
            }
            Fix::Pure { callee } => {
                let callee = brief(callee);
                let attribute = match self.language {
                    Language::Cxx => "[[gnu::pure]]",
                    Language::Ir => "memory(read) nounwind willreturn",
                    Language::C | Language::Rust => "__attribute__((pure))",
                };
                let only_if = format!(
                    "`{callee}` writes no memory, does no I/O and always returns, since its calls \
                     may then be merged or dropped"
                );
                ("pure", format!("declare `{callee}` with `{attribute}`"), Some(only_if))
            }
            Fix::Lto { callee } => {
                let change = format!(
                    "if `{}` is in another of your files, build with `-flto` so that Jettison sees \
                     what it touches",
                    brief(callee)
                );
                ("lto", change, None)
            }
        };
        Advice { kind, change, only_if }
    }
}

/// A number with two or three digits that matter, such as `19`, `0.4` or `1.2M`.
pub fn rounded(number: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, unit) = units.into_iter().find(|it| number >= it.0).unwrap_or((1.0, ""));
    match number / scale {
        1000.0.. => format!("{number:.1e}"),
        scaled @ 9.95.. => format!("{scaled:.0}{unit}"),
        scaled @ 0.1.. => format!("{scaled:.1}{unit}"),
        _ => "<0.1".into(),
    }
}

/// `1 load` or `2 loads`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
