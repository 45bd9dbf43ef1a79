//! Generated C of the kinds that make optimizers go quadratic. Each shape defines `f`, which
//! `benches/scale-driver.c` calls, and its size is in proportion to `n`.

pub struct Shape {
    pub name: &'static str,
    write: fn(usize) -> String,
    /// Past this `n`, LLVM itself overflows its stack or takes minutes.
    pub largest: usize,
}

impl Shape {
    const fn new(name: &'static str, write: fn(usize) -> String) -> Self {
        Self { name, write, largest: usize::MAX }
    }

    pub fn source(&self, n: usize) -> String {
        "typedef unsigned long word; word *pick(word *, int);\n".to_owned() + &(self.write)(n)
    }
}

pub const SHAPES: &[Shape] = &[
    Shape::new("straight", straight),
    Shape::new("branches", branches),
    Shape::new("loops", loops),
    Shape { largest: 100_000, ..Shape::new("nest", nest) },
    Shape::new("returns", returns),
    Shape::new("one-exit", one_exit),
    Shape::new("switch", switch),
    Shape::new("bases", bases),
    Shape::new("functions", functions),
    Shape::new("tape", tape),
    Shape::new("state", state),
    Shape::new("allocas", allocas),
    Shape::new("globals", globals),
    Shape::new("deep-loops", deep_loops),
    Shape::new("deep-branches", deep_branches),
    Shape::new("loop-exits", loop_exits),
    Shape::new("copies", copies),
    Shape::new("cursor", cursor),
    Shape { largest: 4000, ..Shape::new("threaded", threaded) },
    Shape::new("cleanups", cleanups),
];

/// A line for each `i` in the range.
macro_rules! each {
    ($i:ident in $range:expr, $($format:tt)+) => {
        $range.map(|$i| format!($($format)+) + "\n").collect::<String>()
    };
}

fn named_function(name: &str, parts: &[&str]) -> String {
    format!("word {name}(word *restrict p, word *q, word x) {{\n{}\nreturn x; }}\n", parts.concat())
}

fn function(parts: &[&str]) -> String {
    named_function("f", parts)
}

/// Every load is far from its store.
fn straight(n: usize) -> String {
    function(&[&each!(i in 0..n, "p[{i}] = x + {i};"), &each!(i in 0..n, "x = x * 3 + p[{i}];")])
}

fn branches(n: usize) -> String {
    function(&[&each!(i in 0..n, "if (q[{i}] & 1) p[{}] = x; x += p[{}];", i % 50, i * 7 % 50)])
}

fn loops(n: usize) -> String {
    function(&[
        &each!(i in 0..n / 4, "for (word i = 0; i < q[{i}]; i++) p[{}] += q[i] ^ x;", i % 50),
    ])
}

fn nest(n: usize) -> String {
    let open = each!(i in 0..n / 100, "for (word i{i} = 0; i{i} < !!q[{i}]; i{i}++) {{ p[{}] += x++;", i % 50);
    function(&[&open, &"}".repeat(n / 100)])
}

fn returns(n: usize) -> String {
    function(&[&each!(i in 0..n, "if (q[{i}] == x) return p[{}]; p[{}] += x;", i % 50, i * 7 % 50)])
}

/// Forwarding every load would take a phi of `n` operands for each.
fn one_exit(n: usize) -> String {
    let stores = each!(i in 0..n, "if (q[{i}] == x) goto out; p[{i}] = x;");
    function(&[&stores, "out:", &each!(i in 0..n, "x = x * 3 + p[{i}];")])
}

/// One irreducible loop with `n` entries.
fn switch(n: usize) -> String {
    let cases = each!(i in 0..n,
        "case {i}: c{i}: p[{}] += x; if (p[{}] & 1 && x++ % 3) goto c{}; goto top;",
        i % 50, i * 7 % 50, i * 31 % n);
    function(&["top: switch (*q++) {", &cases, "}"])
}

fn bases(n: usize) -> String {
    function(&[
        &each!(i in 0..n, "word *b{i} = pick(q, {i}); *b{i} = x; x += *b{} + *b{i};", i / 2),
    ])
}

fn functions(n: usize) -> String {
    let helper = |i: usize| {
        let own = format!("g{i} = q + {i}; p[1] = x; x += *g{};", i / 2);
        let call = format!("x += f{}(p + 2, q, x) + p[1];", i / 2).repeat(usize::from(i > 0));
        format!("static word *g{i};\nstatic {}", named_function(&format!("f{i}"), &[&own, &call]))
    };
    (0..n / 4).map(helper).collect::<String>()
        + &function(&[&each!(i in 0..n / 4, "x = f{i}(p, q, x);")])
}

/// Reverse-mode differentiation: a forward sweep fills a tape, and a backward sweep reads it.
fn tape(n: usize) -> String {
    let n = n / 2;
    let forward = each!(i in 1..n, "p[{i}] = p[{}] * p[{}] + q[{i}]; d[{i}] = 0;", i / 2, i - 1);
    let backward = each!(i in (1..n).rev(),
        "d[{0}] += d[{i}] * p[{1}]; d[{1}] += d[{i}] * p[{0}];", i / 2, i - 1);
    let (start, seed) = (format!("word d[{n}]; d[0] = 0; p[0] = x;"), format!("d[{}] = 1;", n - 1));
    function(&[&start, &forward, &seed, &backward, "x = d[0];"])
}

/// A simulator: each cycle updates every field of a large struct, and logs a byte that may alias it.
fn state(n: usize) -> String {
    const TYPES: [&str; 4] = ["word", "unsigned", "unsigned short", "unsigned char"];
    let n = n / 2;
    let fields = each!(i in 0..n, "{} r{i};", TYPES[i % 4]);
    let cycle = each!(i in 0..n,
        "if (s->r{} & 1) s->r{i} += x; else s->r{i} ^= s->r{} + 1;", i / 2, (i + 1) % n);
    let start = "struct State *s = (void *)p; for (word t = 0; t < q[1]; t++) {";
    format!("struct State {{\n{fields}}};\n")
        + &function(&[start, &cycle, "((char *)q)[800 + t] = s->r0; }"])
}

/// Local arrays, of which one in eight escapes.
fn allocas(n: usize) -> String {
    let n = n / 2;
    let escape = |i: usize| {
        if i.is_multiple_of(8) { format!("*pick(a{i}, 0) += 1;") } else { String::new() }
    };
    let fill = each!(i in 0..n, "word a{i}[2]; a{i}[0] = x; a{i}[1] = q[{i}]; {}", escape(i));
    function(&[&fill, &each!(i in 0..n, "x += a{i}[0] + a{}[x & 1];", i / 2)])
}

fn globals(n: usize) -> String {
    let declarations = each!(i in 0..n, "{}word g{i};", ["static ", ""][i % 2]);
    let step = |i: usize| if i.is_multiple_of(16) { "q = pick(q, 1);" } else { "" };
    declarations
        + &function(&[&each!(i in 0..n, "g{i} += x; *q = x; x += g{}; {}", i / 2, step(i))])
}

/// Loops nested as deep as the function is long, written with `goto` so that clang can parse them.
fn deep_loops(n: usize) -> String {
    let open = each!(i in 0..n / 2, "h{i}: p[{}] += q[{i}];", i % 50);
    let close =
        each!(i in (0..n / 2).rev(), "x += p[{}]; if (q[{i}]++ == 0) goto h{i};", i * 7 % 50);
    function(&["q[0] = q[9] = 0;", &open, &close])
}

fn deep_branches(n: usize) -> String {
    let open = each!(i in 0..n, "if (q[{i}] == x) goto j{i}; p[{}] = x + {i};", i % 50);
    function(&[&open, &each!(i in (0..n).rev(), "j{i}: x += p[{}];", i * 7 % 50)])
}

/// Promoting every cell would take a store for each at every exit.
fn loop_exits(n: usize) -> String {
    let body = each!(i in 0..n, "p[{}] += x; if (q[{i}] == x + t) goto e{i};", i / 4);
    let exits = each!(i in 0..n, "e{i}: return p[{}] + {i};", i / 8);
    function(&["for (word t = 0; t < q[1]; t++) {", &body, "} return x;", &exits])
}

/// Each struct is a copy of an earlier one with a field changed.
fn copies(n: usize) -> String {
    let body = each!(i in 1..n, "s[{i}] = s[{}]; s[{i}].w[{}] = x; x += s[{i}].w[{}];", i - 1, i % 4, (i + 1) % 4);
    function(&["struct Four { word w[4]; } *s = (void *)p; s[0] = *(struct Four *)q;", &body])
}

/// Each address comes from the one before, through a chain of phis.
fn cursor(n: usize) -> String {
    function(&[
        "p[0] = x; word *c = p + 1;",
        &each!(i in 0..n, "if (q[{i}] & 1) *c++ = x; x += p[0] + c[-1];"),
    ])
}

/// An interpreter in which every handler may jump to every other.
fn threaded(n: usize) -> String {
    let n = n / 2;
    let table = format!("static void *const next[] = {{{}}};", each!(i in 0..n, "&&h{i},"));
    let handlers = each!(i in 0..n,
        "h{i}: p[{}] += p[{}] + x; if (++*p > 9999) return p[1]; goto *next[q[*p] % {n}];",
        1 + i % 50, 1 + i * 7 % 50);
    function(&[&table, "*p = 0;", &handlers])
}

/// Calls that may unwind, each with a landing pad of its own.
fn cleanups(n: usize) -> String {
    let scopes = each!(i in 0..n / 2,
        "{{ __attribute__((cleanup(leave))) word *c = p + {}; *c = x; x += *pick(q, {i}) + *c; }}", i % 50);
    "static void leave(word **cell) { ++**cell; }\n".to_owned() + &function(&[&scopes])
}
