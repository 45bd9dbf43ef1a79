//! Symbols as people write them.

use cpp_demangle::DemangleOptions;

/// The path of a C++ or Rust function, without parameters or hash. Other symbols stay as they are.
pub fn demangle(symbol: &str) -> String {
    let rust = rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"));
    let cxx = || {
        // The demangler also takes bare types, and would turn a C function `f` into `float`.
        let parsed = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"))?;
        parsed.demangle_with_options(&DemangleOptions::new().no_params().no_return_type()).ok()
    };
    rust.or_else(cxx).unwrap_or_else(|| symbol.into())
}

/// A demangled name without its template arguments, which can fill a screen.
pub fn brief(symbol: &str) -> String {
    let (name, mut brief, mut depth) = (demangle(symbol), String::new(), 0);
    for letter in name.chars() {
        let follows_name = brief.ends_with(|it: char| it.is_alphanumeric() || it == '_');
        match letter {
            '<' if depth > 0 || follows_name && !brief.ends_with("operator") => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => brief.push(letter),
            _ => {}
        }
    }
    printable(if depth == 0 { &brief } else { &name })
}

/// Whether `wanted` is this symbol, its name, or the last parts of its name.
pub fn is_called(symbol: &str, wanted: &str) -> bool {
    let ends = |name: String| {
        name.strip_suffix(wanted).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
    };
    symbol == wanted || ends(demangle(symbol)) || ends(brief(symbol))
}

/// Text without the control characters that would break a line or steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

#[test]
fn demangles_cxx_and_both_kinds_of_rust() {
    assert_eq!(demangle("f"), "f");
    assert_eq!(brief("_ZNSt6vectorIiSaIiEE9push_backERKi"), "std::vector::push_back");
    assert_eq!(demangle("_ZN4demo4fill17h0123456789abcdefE"), "demo::fill");
    assert_eq!(demangle("_RNvCs1234_4demo4fill"), "demo::fill");
    assert!(is_called("_ZN4Mesh5scaleEf", "scale") && is_called("_ZN4Mesh5scaleEf", "Mesh::scale"));
    assert!(!is_called("_ZN4Mesh5scaleEf", "ale"));
}
