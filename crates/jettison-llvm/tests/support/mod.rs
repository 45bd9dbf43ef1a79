//! Shared by the tests and the `round_trip` example.

pub mod edits;
pub mod file;

use self::edits::{EDITS, Random};
use self::file::File;

/// Reads a module, applies the edits with these names to each graph, and writes all of them back.
/// Panics unless both verifiers pass.
pub fn round_trip(file: &File, edits: &[&str], seed: u64) {
    let (mut module, mut handles) = unsafe { jettison_llvm::read(file.module) };
    let (context, mut random) = (&module.context, Random(seed));
    for (index, graph) in module.graphs.iter_mut().enumerate() {
        graph
            .verify(context)
            .unwrap_or_else(|error| panic!("as read, {error}\n{}", graph.dump(context)));
        for name in edits {
            let (_, edit) = EDITS.iter().find(|edit| edit.0 == *name).expect("the edit exists");
            edit(graph, context, &mut random);
            graph.verify(context).unwrap_or_else(|error| panic!("after `{name}`, {error}"));
        }
        let name = &context.symbols[graph.symbol].name;
        handles
            .write_back(context, index, graph)
            .unwrap_or_else(|error| panic!("@{name}: {error}"));
        handles.verify(index).unwrap_or_else(|error| panic!("@{name} after {edits:?}: {error}"));
    }
}
