//! The work of `jettison opt`.

use std::path::Path;

use jettison_options::{Options, Stage};

use super::input::Input;
use super::{Sink, guard};
use crate::run::{Error, Unit};
use crate::{bisect, shim};

pub fn run(path: &Path, options: &Options, text: bool, output: Sink<'_>) -> Result<(), Error> {
    jettison_passes::check_options(options).map_err(jettison_llvm::Error::from)?;
    let Input { name, module } = Input::load(path)?;

    // Damaged bitcode can pass the verifier, and crash whatever reads the module next.
    let cause = "the file is damaged, or this is a bug in Jettison";
    guard::on_crash(format!("{name}: crashed while optimizing; {cause}"));
    // SAFETY: The module is verified, and only this thread has it.
    unsafe {
        bisect::optimize(Unit::Module(module), options, Stage::Standalone, "in jettison opt")
    }?;

    guard::on_crash(format!("{name}: LLVM's writer crashed; {cause}"));
    // SAFETY: The module is still live.
    unsafe { shim::jettison_shim_write(module, text, output) };
    Ok(())
}
