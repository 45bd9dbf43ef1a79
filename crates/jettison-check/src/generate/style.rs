//! The mix of statements and promises in one program.

use fastrand::Rng;

use super::body::{Body, INT};

pub type Statement = fn(&mut Body<'_>);

/// Each kind of statement, its weight, and the percentage of programs that have it.
const STATEMENTS: &[(Statement, u32, u32)] = &[
    (|it| it.load_statement(), 30, 100),
    (|it| it.store_statement(), 22, 95),
    (|it| it.bump(), 12, 65),
    (|it| it.arithmetic(), 10, 80),
    (|it| it.division(), 4, 30),
    (|it| it.new_pointer(), 6, 60),
    (|it| it.store_pointer(), 4, 35),
    (|it| it.fill(), 4, 30),
    (|it| it.copy(), 5, 30),
    (|it| it.piecewise(), 5, 25),
    (|it| it.neighbours(), 4, 20),
    (|it| it.computed_goto(), 4, 100),
    (|it| it.read_constant(), 5, 25),
    (|it| it.store_back(), 4, 30),
    (|it| it.volatile(), 3, 15),
    (|it| it.atomic(), 5, 100),
    (|it| it.hand_over(), 3, 100),
    (|it| it.branch(), 14, 85),
    (|it| it.switch(), 4, 30),
    (|it| it.scope(), 5, 40),
    (|it| it.leave_early(), 6, 55),
    (|it| it.correlate(), 5, 30),
    (|it| it.merged_address(), 5, 25),
    (|it| it.guarded_access(), 6, 40),
    (|it| it.counted_loop(), 12, 85),
    (|it| it.cursor_loop(), 6, 35),
    (|it| it.irreducible_loop(), 4, 20),
    (|it| it.spin(), 2, 12),
    (|it| it.call_statement(), 9, 55),
    (|it| it.rare_call(), 6, 35),
    (
        |it| {
            let value = it.helper_call();
            it.produce(value, INT)
        },
        8,
        30,
    ),
    (|it| it.invariant_region(), 6, 25),
    (|it| it.output_statement(), 3, 25),
    (|it| it.bounds_check(), 6, 25),
    (|it| it.advance_cursor(), 8, 25),
    (|it| it.recurrence(), 10, 30),
    (|it| it.fill_twice(), 8, 20),
    (|it| it.local(), 4, 35),
    (|it| it.lifetime(), 4, 20),
    (|it| it.release(), 3, 20),
    (|it| it.grow(), 4, 15),
    (|it| it.declare_scopes(), 3, 100),
];

/// The statements of a hot loop: small, with state in memory and at most a rare call.
const KERNEL: &[(Statement, u32, u32)] = &[
    (|it| it.load_statement(), 10, 100),
    (|it| it.store_statement(), 8, 70),
    (|it| it.bump(), 12, 60),
    (|it| it.arithmetic(), 3, 50),
    (|it| it.branch(), 4, 40),
    (|it| it.leave_early(), 3, 30),
    (|it| it.guarded_access(), 4, 20),
    (|it| it.counted_loop(), 4, 40),
    (|it| it.cursor_loop(), 3, 20),
    (|it| it.rare_call(), 6, 35),
    (|it| it.grow(), 5, 15),
    (|it| it.bounds_check(), 8, 30),
    (|it| it.advance_cursor(), 10, 40),
    (|it| it.recurrence(), 12, 45),
    (|it| it.volatile(), 2, 5),
];

/// The statements that write nothing.
pub const PURE: [Statement; 6] = [
    |it| it.load_statement(),
    |it| it.load_statement(),
    |it| it.arithmetic(),
    |it| it.division(),
    |it| it.branch(),
    |it| it.spin(),
];

/// Numbers are percentages.
pub struct Style {
    pub statements: Vec<Statement>,
    /// Statements in the function that the entry points call.
    pub size: u32,
    /// Accesses that go to a cell that has been accessed before.
    pub reuse: u32,
    /// Accesses of another type than `i32`.
    pub mixed: u32,
    /// Values that go into the checksum at once.
    pub observed: u32,
    /// Entry points whose arguments may overlap.
    pub overlap: u32,
    /// Accesses in a loop that depend on its counter.
    pub indexed: u32,
    pub tbaa: u32,
    /// Tags that differ from the usual one for their bytes.
    pub retyping: u32,
    pub scopes: u32,
    pub no_alias: u32,
    pub flags: u32,
    pub facts: u32,
    pub attributes: u32,
    pub invokes: u32,
    pub heap: u32,
    /// Whether functions are mostly small loops.
    pub kernels: bool,
    pub atomics: bool,
    /// Whether there are edges that cannot be split.
    pub closed: bool,
    /// Whether functions also unwind or exit.
    pub abrupt: bool,
}

impl Style {
    pub fn new(rng: &mut Rng) -> Self {
        let mut statements = Vec::new();
        let kernels = rng.u32(..10) < 3;
        for &(statement, weight, share) in if kernels { KERNEL } else { STATEMENTS } {
            if rng.u32(..100) < share {
                let copies = rng.u32(weight.div_ceil(2)..=2 * weight);
                statements.extend(std::iter::repeat_n(statement, copies as usize));
            }
        }
        let huge = !kernels && rng.u32(..30) == 0;
        let mut one_of = |choices: &[u32]| choices[rng.usize(..choices.len())];
        Self {
            statements,
            kernels,
            size: one_of(&[5, 8, 12, 18, 25, 40]) * if huge { 8 } else { 1 },
            reuse: one_of(&[30, 50, 70, 85]),
            mixed: one_of(&[0, 0, 10, 40, 80]),
            observed: one_of(&[30, 70, 95]),
            overlap: one_of(&[0, 30, 70]),
            indexed: one_of(&[10, 30, 60]),
            tbaa: one_of(&[0, 0, 60, 95]),
            retyping: one_of(&[10, 70]),
            scopes: one_of(&[0, 0, 0, 0, 80]),
            no_alias: one_of(&[0, 0, 40, 90]),
            flags: one_of(&[0, 50, 95, 95]),
            facts: one_of(&[0, 20, 60]),
            attributes: one_of(&[0, 50, 95]),
            invokes: one_of(&[0, 0, 40]),
            heap: one_of(&[0, 20, 90]),
            atomics: one_of(&[0, 0, 0, 0, 0, 1]) == 1,
            closed: one_of(&[0, 0, 0, 0, 0, 0, 0, 1]) == 1,
            abrupt: one_of(&[0, 1]) == 1,
        }
    }
}
