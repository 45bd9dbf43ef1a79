//! Builds an example with clang and with Jettison, and shows what Jettison removed.

use anyhow::{Result, ensure};
use xtask::project::{self, Profile};
use xtask::{cmd, ir};

const EXAMPLE: &str = "examples/demo.c";

pub fn run() -> Result<()> {
    let jettison = project::jettison(Profile::Release)?;
    let folder = project::output_folder("demo")?;
    let counter = ir::build_counter(&folder)?;
    let compilers = [
        ("clang -O2", "clang", cmd!["clang-22"]),
        ("jettison cc -O2", "jettison", cmd![jettison, "cc", "-Rpass=jettison"]),
    ];
    let mut table = format!("{:16} {:>14} {:>14} {:>9}\n", "", "loads run", "stores run", "time");
    let mut outputs = Vec::new();
    for (title, name, compiler) in compilers {
        let compiler = compiler.with(&["-O2", EXAMPLE]).inside(project::root());
        let (program, module) = (folder.join(name), folder.join(format!("{name}.ll")));
        compiler.clone().with("-o").with(&program).show()?;
        compiler.with(&["-S", "-emit-llvm", "-o"]).with(&module).run()?;
        let timed = cmd![program].run()?;

        let (counted_module, counted) = (folder.join("counted.ll"), folder.join("counted"));
        let text = ir::instrument(&std::fs::read_to_string(&module)?, &["load", "store"], "");
        std::fs::write(&counted_module, text)?;
        cmd!["clang-22", counted_module, counter, "-o", counted].run()?;
        let (_, counts) = ir::run_counted(cmd![counted])?;
        let (loads, stores, time) = (counts[0], counts[1], timed.cpu_seconds * 1e3);
        table += &format!("{title:16} {loads:14} {stores:14} {time:6.0} ms\n");
        outputs.push(timed.stdout);
    }
    ensure!(outputs[0] == outputs[1], "the two programs print different results: {outputs:?}");
    print!("\n{table}\nBoth programs print: {}", outputs[0]);
    println!("Their IR is in {}", folder.display());
    Ok(())
}
