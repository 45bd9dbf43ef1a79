//! Exercises the reader and write-back without the passes.
//!
//! - `round_trip dump FILE` prints the graphs.
//! - `round_trip same FILE...` checks that writing untouched graphs back changes nothing.
//! - `round_trip time FILE...` times both directions.
//! - `round_trip EDIT,... FILE` applies edits that keep the meaning, and prints the module.

#[path = "../tests/support/mod.rs"]
mod support;

use std::path::PathBuf;
use std::time::Duration;

use support::file::File;

fn cpu_time() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

/// The least CPU times to read and to write back, and the number of nodes that wrap an instruction.
fn time(file: &File) -> (Duration, Duration, usize) {
    let mut best = (Duration::MAX, Duration::MAX, 0);
    for _ in 0..7 {
        let start = cpu_time();
        let (module, mut handles) = unsafe { jettison_llvm::read(file.module) };
        let read = cpu_time() - start;
        for (index, graph) in module.graphs.iter().enumerate() {
            handles.write_back(&module.context, index, graph).unwrap();
        }
        let written = cpu_time() - start - read;
        let wrapping = |graph: &jettison_graph::Graph| {
            graph.all_nodes().filter_map(|node| graph.origin(node)).count()
        };
        best = (best.0.min(read), best.1.min(written), module.graphs.iter().map(wrapping).sum());
    }
    best
}

fn main() {
    let mode = std::env::args().nth(1).expect("usage: round_trip MODE FILE...");
    for path in std::env::args_os().skip(2).map(PathBuf::from) {
        let file = File::open(&path);
        match mode.as_str() {
            "dump" => {
                let (module, _) = unsafe { jettison_llvm::read(file.module) };
                module.graphs.iter().for_each(|graph| println!("{}", graph.dump(&module.context)));
            }
            "same" => {
                let before = file.text();
                support::round_trip(&file, &[], 0);
                assert!(file.text() == before, "{} changed", path.display());
            }
            "time" => {
                let (read, written, nodes) = time(&file);
                let each = |time: Duration| time.as_nanos() / nodes.max(1) as u128;
                println!(
                    "{nodes:8} nodes: read {:4} ns, write {:4} ns each  {}",
                    each(read),
                    each(written),
                    path.display()
                );
            }
            edits => {
                support::round_trip(&file, &edits.split(',').collect::<Vec<_>>(), 1);
                print!("{}", file.text());
            }
        }
    }
}
