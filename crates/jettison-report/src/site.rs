//! Places in the source, and the way from a library's header back to the user's own line.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use crate::names::printable;

/// Where compilers and package managers keep code that is not the user's.
const LIBRARY_ROOTS: &[&str] =
    &["/usr/include/", "/usr/lib/", "/usr/local/include/", "/rustc/", "/rust/deps/"];
const LIBRARY_FOLDERS: &[&str] =
    &["/include/c++/", "/lib/clang/", "/lib/rustlib/", "/registry/src/", "/git/checkouts/"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// Counted from 1, or 0 if it is not known.
    pub column: u32,
}

impl Place {
    pub fn is_in_library(&self) -> bool {
        LIBRARY_ROOTS.iter().any(|root| self.file.starts_with(root))
            || LIBRARY_FOLDERS.iter().any(|folder| self.file.contains(folder))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", printable(&self.file), self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub place: Place,
    /// The symbol of the function that the place is in.
    pub function: String,
}

/// Where an instruction was written, and then each call that it was inlined through. Empty without
/// debug info.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Site(pub Vec<Frame>);

impl Site {
    /// The innermost frame that the user wrote, or else the innermost.
    pub fn own(&self) -> Option<&Frame> {
        self.0.get(self.own_depth())
    }

    /// The library function that the user's line calls, if the instruction is from there.
    pub fn library_call(&self) -> Option<&Frame> {
        self.0.get(self.own_depth().checked_sub(1)?)
    }

    /// The call in a loop's own function through which the instruction was inlined into the loop.
    pub fn call_in(&self, in_loop: &Site) -> Option<&Frame> {
        let depth = self.0.len().checked_sub(in_loop.0.len()).filter(|&depth| depth > 0)?;
        self.0.get(depth).filter(|call| call.function == in_loop.0[0].function)
    }

    /// How many frames of library code come before [`Site::own`].
    pub fn own_depth(&self) -> usize {
        self.0.iter().position(|frame| !frame.place.is_in_library()).unwrap_or(0)
    }
}
