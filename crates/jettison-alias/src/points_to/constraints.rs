//! The language in which a module's flow of pointers is written down.

use std::fmt::{self, Write};

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use jettison_graph::{Context, Node, Symbol};

/// A set of pointers: those that a value, a parameter or a cell of memory may hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Variable(u32);
entity_impl!(Variable, "v");

impl Variable {
    /// All that is not followed. It holds every pointer to an escaped site, and what flows into it
    /// escapes. Any value that is not a plain pointer is this variable.
    pub const OUTSIDE: Self = Self(0);
    /// Null and `undef`. Nothing flows into it.
    pub const NOTHING: Self = Self(1);

    /// The variable that holds just the address of a symbol.
    pub fn of(symbol: Symbol) -> Self {
        Self(symbol.as_u32() + 2)
    }
}

/// A symbol, or all the objects that one node makes. Symbols come first, in their own order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site(u32);
entity_impl!(Site, "site");

impl Site {
    pub fn of(symbol: Symbol) -> Self {
        Self(symbol.as_u32())
    }
}

pub(super) struct SiteData {
    /// The symbol itself, or the function that holds `node`.
    pub symbol: Symbol,
    pub node: Option<Node>,
    /// It holds its initializer for good, even if it escapes.
    pub fixed: bool,
}

/// A number of bytes, which may be unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offset(i32);

impl Offset {
    pub const ZERO: Self = Self(0);
    pub const ANY: Self = Self(i32::MIN);

    pub fn new(bytes: impl TryInto<i32>) -> Self {
        bytes.try_into().map_or(Self::ANY, Self)
    }

    pub fn known(self) -> Option<i32> {
        (self != Self::ANY).then_some(self.0)
    }

    pub fn plus(self, other: Self) -> Self {
        let both = self.known().zip(other.known());
        both.and_then(|(a, b)| a.checked_add(b)).map_or(Self::ANY, Self)
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.known() {
            Some(0) => Ok(()),
            Some(bytes) => write!(f, "{bytes:+}"),
            None => f.write_str("+?"),
        }
    }
}

/// An object is divided into cells of this many bytes.
pub(super) const CELL: u8 = 8;
/// A wider access counts as one to the whole object.
pub(super) const WIDEST: u8 = 64;

/// The bytes that an access covers, counted from its pointer.
#[derive(Clone, Copy)]
pub(super) struct Bytes {
    offset: Offset,
    size: u8,
}

impl Bytes {
    pub const ALL: Self = Self { offset: Offset::ANY, size: 1 };

    pub fn new(offset: Offset, size: Option<u64>) -> Self {
        match size {
            Some(size) if size <= WIDEST.into() => Self { offset, size: size.max(1) as u8 },
            _ => Self::ALL,
        }
    }

    /// The first and last cell covered when the pointer is `start` bytes into an object.
    pub fn cells(self, start: Offset) -> Option<(i32, i32)> {
        let first = start.plus(self.offset).known()?;
        let last = first.checked_add(i32::from(self.size) - 1)?;
        Some((first.div_euclid(CELL.into()), last.div_euclid(CELL.into())))
    }
}

/// What happens to each pointer in a variable.
#[derive(Clone, Copy)]
pub(super) enum Use {
    /// Moved by some bytes, it is in another variable too.
    Copy(Variable, Offset),
    /// What it points to is in a variable.
    Load(Variable, Bytes),
    /// What it points to is given all that is in a variable.
    Store(Variable, Bytes),
    /// As `Store`, but before the program starts.
    Initialize(Variable, Bytes),
    Call(Ends),
}

/// The parameters and result of a function, or the arguments and result of a call.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    /// The result's place in [`Constraints::ends`]. The others follow it.
    pub start: u32,
    pub count: u32,
}

#[derive(Default)]
pub(super) struct Constraints {
    pub variables: usize,
    pub sites: PrimaryMap<Site, SiteData>,
    /// Variables that hold the start of a site.
    pub addresses: Vec<(Variable, Site)>,
    pub uses: Vec<(Variable, Use)>,
    /// For each function whose body is sure to be what a call runs.
    pub functions: SecondaryMap<Site, Option<Ends>>,
    pub ends: Vec<Variable>,
}

impl Constraints {
    pub fn variable(&mut self) -> Variable {
        self.variables += 1;
        Variable::new(self.variables - 1)
    }

    pub fn result(&self, ends: Ends) -> Variable {
        self.ends[ends.start as usize]
    }

    pub fn inputs(&self, ends: Ends) -> &[Variable] {
        &self.ends[ends.start as usize + 1..][..ends.count as usize]
    }

    /// The flows `(from, to)` of a call to a function, where `None` is outside code. An argument
    /// or parameter that has no partner is paired with the outside.
    pub fn flows(
        &self,
        call: Option<Ends>,
        function: Option<Ends>,
    ) -> impl Iterator<Item = (Variable, Variable)> {
        let [arguments, parameters] =
            [call, function].map(|ends| ends.map_or(&[][..], |ends| self.inputs(ends)));
        let result = |ends: Option<Ends>| ends.map_or(Variable::OUTSIDE, |ends| self.result(ends));
        let at = |list: &[Variable], index| list.get(index).copied().unwrap_or(Variable::OUTSIDE);
        (0..arguments.len().max(parameters.len()))
            .map(move |index| (at(arguments, index), at(parameters, index)))
            .chain([(result(function), result(call))])
    }

    /// One line for each constraint.
    pub fn dump(&self, context: &Context) -> Result<String, fmt::Error> {
        let name = |variable| match variable {
            Variable::OUTSIDE => "outside".into(),
            Variable::NOTHING => "nothing".into(),
            _ => variable.to_string(),
        };
        let site_name = |site| {
            let SiteData { symbol, node, .. } = self.sites[site];
            let node = node.map(|node| format!(":{node}")).unwrap_or_default();
            format!("@{}{node}", context.symbols[symbol].name.escape_debug())
        };
        let list =
            |ends| self.inputs(ends).iter().map(|&it| name(it)).collect::<Vec<_>>().join(", ");
        let mut text = String::from("; points-to constraints\n");
        for (site, ends) in self.functions.iter().filter_map(|(site, it)| Some((site, (*it)?))) {
            writeln!(text, "{}({}) -> {}", site_name(site), list(ends), name(self.result(ends)))?;
        }
        for &(variable, site) in &self.addresses {
            writeln!(text, "{variable} <- &{}", site_name(site))?;
        }
        for &(variable, usage) in &self.uses {
            let variable = name(variable);
            let memory = |Bytes { offset, size }| match offset {
                Offset::ANY => format!("[{variable}{offset}]"),
                _ => format!("[{variable}{offset}; {size}]"),
            };
            match usage {
                Use::Copy(to, offset) => writeln!(text, "{} <- {variable}{offset}", name(to)),
                Use::Load(to, bytes) => writeln!(text, "{} <- {}", name(to), memory(bytes)),
                Use::Store(from, bytes) => writeln!(text, "{} <- {}", memory(bytes), name(from)),
                Use::Initialize(from, bytes) => {
                    writeln!(text, "{} <- {} at first", memory(bytes), name(from))
                }
                Use::Call(ends) => {
                    writeln!(text, "{} <- {variable}({})", name(self.result(ends)), list(ends))
                }
            }?;
        }
        Ok(text)
    }
}
