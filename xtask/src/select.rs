//! Choosing rows of a table by the names on the command line.

use anyhow::{Context, Result};

/// The rows called `names`, or all of them if there are no names.
pub fn by_name<'a, T>(
    rows: &'a [T],
    names: &[String],
    name_of: fn(&T) -> &str,
) -> Result<Vec<&'a T>> {
    if names.is_empty() {
        return Ok(rows.iter().collect());
    }
    let known = rows.iter().map(name_of).collect::<Vec<_>>().join(", ");
    let find = |name: &String| {
        let row = rows.iter().find(|row| name_of(row) == name);
        row.with_context(|| format!("unknown name `{name}`; choose from {known}"))
    };
    names.iter().map(find).collect()
}
