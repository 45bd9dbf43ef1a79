//! A seeded generator of programs that are dense in what Jettison transforms.
//!
//! It is careless on purpose. It promises all it can (`noalias`, tags, no-wrap flags, attributes)
//! and lets pointers overlap. Then [`repair`] runs the program, and takes back each promise that
//! was broken. What is left is defined on the paths that run, and often undefined just beside them,
//! which is where a wrong speculation shows.
//!
//! Each program draws its own mix of statements, and most kinds are absent from any one, so that
//! calls and atomics do not block every rewrite ("swarm testing", Groce et al., 2012).

mod accesses;
mod body;
mod calls;
mod control;
mod fills;
mod idioms;
mod indices;
mod loops;
mod repair;
mod style;
mod values;
mod world;

use jettison_graph::Linkage;

use crate::interpret::THREAD;
use crate::program::{Decoy, OUTSIDE, Program};
use body::Body;
use world::World;

/// What a program has to run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Any byte order and pointer width, with another thread and outputs that may be undef.
    Interpreter,
    /// A 64-bit little-endian machine: one thread, and the same output on every run.
    Native,
}

/// The program for a seed. All its entry points are defined, and it has at least one.
pub fn generate(seed: u64, host: Host) -> Program {
    let mut rng = fastrand::Rng::with_seed(seed);
    loop {
        let mut world = World::new(rng.fork(), host);
        world.program.seed = seed;
        write_functions(&mut world);
        repair::repair(&mut world);
        if !world.program.entries.is_empty() {
            world.program.wrap();
            return world.program;
        }
    }
}

fn write_functions(world: &mut World) {
    for unit in 1..=world.units {
        let report = world.declare_function(&format!("report{unit}"), unit, Linkage::Exported);
        Body::procedure(world, report, Body::report);
        world.reports.push(report);
    }
    let quit = world.quit;
    Body::procedure(world, quit, Body::quit);

    for index in 0..3 {
        let unit = world.rng.u8(..=world.units);
        let helper = world.declare_function(&format!("helper{index}"), unit, Linkage::Exported);
        Body::helper(world, helper, index == 0);
        world.helpers.push(helper);
    }
    for rank in 0..world.functions.len() {
        let function = world.functions[rank];
        let graph = Body::function(world, rank, world.program.homes[function.symbol]);
        world.program.module.graphs.push(graph);
        if world.program.homes[function.symbol] == OUTSIDE && world.chance(25) {
            let linkage = world.pick(&[Linkage::Replaceable, Linkage::Equivalent]);
            let body = Some(Body::decoy(world, rank));
            world.program.decoys.push(Decoy { unit: 1, symbol: function.symbol, linkage, body });
        }
    }

    if world.host == Host::Interpreter && world.style.atomics {
        let thread = world.declare_function(THREAD, OUTSIDE, Linkage::Exported);
        Body::procedure(world, thread, Body::thread);
    }
    for index in 0..8 {
        let entry = world.declare_function(&format!("entry{index}"), OUTSIDE, Linkage::Exported);
        Body::procedure(world, entry, Body::entry);
        world.program.entries.push(entry);
    }
}
