//! The optimizer, on generated programs. `jettison-check run` does the same for any number of seeds.

use jettison_check::generate::{Host, generate};
use jettison_check::interpret::Outcome;
use jettison_check::trial::{Coverage, check_seed, compare};
use jettison_options::Options;
use jettison_passes::Rewrite;

fn check(seeds: std::ops::Range<u64>) -> Coverage {
    let mut coverage = Coverage::default();
    for seed in seeds {
        if let Err(mut failure) = check_seed(seed, &Options::default(), &mut coverage) {
            failure.shrink();
            panic!("{failure}");
        }
    }
    coverage
}

#[test]
fn optimized_programs_refine_their_originals() {
    let coverage = check(0..1000);
    assert!(coverage.runs > 10_000 && coverage.alias_answers > 10_000);
    for &rewrite in Rewrite::ALL {
        assert!(coverage.statistics.fired(rewrite) > 0, "nothing provokes {}", rewrite.name());
    }
}

#[test]
fn generated_programs_are_valid_and_defined() {
    for (seed, host) in (0..200).zip([Host::Interpreter, Host::Native].into_iter().cycle()) {
        let program = generate(seed, host);
        let context = &program.module.context;
        program.module.graphs.iter().for_each(|graph| graph.verify(context).unwrap());
        let before = program.run();
        assert!(before.iter().all(Outcome::is_defined), "seed {seed}");
        compare(&before, &program).unwrap();
    }
}

#[test]
fn a_seed_always_gives_the_same_program() {
    let text = |seed| generate(seed, Host::Interpreter).to_string();
    assert_eq!(text(7), text(7));
    assert_ne!(text(7), text(8));
}
