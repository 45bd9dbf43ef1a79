//! Parses, translates and prints regular expressions, good and bad, and extracts their literals.

use regex_syntax::hir::literal::Extractor;

const PIECES: [&str; 12] = [
    "[a-f0-9]{2,4}", "(?:foo|bar|baz)", r"\p{Lu}", "[^x-z&&[:alpha:]]", "(a|b(c|d)*)+", "colou?r",
    r"(?-u:\w\s\d)", "^begin", "(?i-u:hello)", r"\x41\.", "[[:digit:]--5]?", "(unclosed{",
];

fn main() {
    let (mut seed, mut sum) = (1u32, 0usize);
    for _ in 0..8000 {
        let mut pattern = String::new();
        for _ in 0..6 {
            seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
            pattern += PIECES[(seed >> 16) as usize % PIECES.len()];
        }
        let size = match regex_syntax::parse(&pattern) {
            Ok(hir) => hir.to_string().len() + Extractor::new().extract(&hir).len().unwrap_or(0),
            Err(error) => error.to_string().len(),
        };
        sum = sum.wrapping_mul(31).wrapping_add(size);
    }
    println!("{sum}");
}
