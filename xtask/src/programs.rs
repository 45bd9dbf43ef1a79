//! The real programs that are measured and tested, and how each is built.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask::process::{Cmd, Finished};
use xtask::{cmd, ir, project};

use crate::compilers::Side;
use crate::{crates, select, setup};

pub struct Program {
    pub name: &'static str,
    /// The crate that ships the sources. Without one, the driver is the whole program.
    pub package: Option<&'static str>,
    /// Patterns under the crate's folder.
    sources: &'static [&'static str],
    /// For the compiler; `{root}` is the crate's folder.
    flags: &'static [&'static str],
    /// The file in `benches/programs` that exercises the sources and prints a checksum.
    driver: &'static str,
}

const PROGRAMS: &[Program] = &[
    Program {
        name: "sqlite",
        package: Some("libsqlite3-sys@0.41.0"),
        sources: &["sqlite3/sqlite3.c"],
        flags: &["-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION", "-I{root}/sqlite3"],
        driver: "sqlite.c",
    },
    Program {
        name: "lua",
        package: Some("lua-src@551.1.1"),
        sources: &["lua-5.4.9/*.c"],
        flags: &["-Dluai_makeseed(L)=0", "-I{root}/lua-5.4.9"],
        driver: "lua.c",
    },
    Program {
        name: "zlib",
        package: Some("libz-sys@1.1.33"),
        sources: &["src/zlib/[acditzu]*.c"],
        flags: &["-DZLIB", "-I{root}/src/zlib"],
        driver: "codec.c",
    },
    Program {
        name: "bzip2",
        package: Some("bzip2-sys@0.1.13"),
        sources: &["bzip2-1.0.8/[chr]*.c", "bzip2-1.0.8/b[lz][ol]*.c", "bzip2-1.0.8/decompress.c"],
        flags: &["-DBZIP2", "-I{root}/bzip2-1.0.8"],
        driver: "codec.c",
    },
    Program {
        name: "zstd",
        package: Some("zstd-sys@2.2.1"),
        sources: &["zstd/lib/common/*.c", "zstd/lib/*compress/*.c"],
        flags: &["-DZSTD", "-DZSTD_DISABLE_ASM", "-I{root}/zstd/lib"],
        driver: "codec.c",
    },
    Program { name: "json", package: None, sources: &[], flags: &[], driver: "json.cpp" },
    Program {
        name: "regex-syntax",
        package: Some("regex-syntax@0.8.12"),
        sources: &["src/lib.rs"],
        flags: &["--edition=2021", "--cfg=feature=\"std\"", "--cfg=feature=\"unicode-gencat\""],
        driver: "regex.rs",
    },
    Program {
        name: "lz4",
        package: Some("lz4-sys@1.11.1"),
        sources: &["liblz4/lib/*.c"],
        flags: &["-DLZ4", "-I{root}/liblz4/lib"],
        driver: "codec.c",
    },
    Program {
        name: "meshoptimizer",
        package: Some("meshopt@0.7.0"),
        sources: &["vendor/src/*.cpp"],
        flags: &["-DNDEBUG", "-I{root}/vendor/src"],
        driver: "mesh.cpp",
    },
    Program {
        name: "roxmltree",
        package: Some("roxmltree@0.20.0"),
        sources: &["src/lib.rs"],
        flags: &["--edition=2021", "--cfg=feature=\"std\""],
        driver: "xml.rs",
    },
];

/// LLVM's passes that clean and inline, but leave memory traffic alone.
pub fn early_passes() -> String {
    format!("inferattrs,{0},cgscc(inline,function-attrs,{0}),globaldce", ir::CLEAN)
}

/// A program whose sources are on disk.
pub struct Fetched {
    pub name: &'static str,
    pub package: Option<&'static str>,
    pub sources: Vec<PathBuf>,
    pub flags: Vec<String>,
    pub driver: PathBuf,
}

/// The programs with these names, or all.
pub fn fetch(names: &[String]) -> Result<Vec<Fetched>> {
    select::by_name(PROGRAMS, names, |program| program.name)?.into_iter().map(fetch_one).collect()
}

fn fetch_one(program: &Program) -> Result<Fetched> {
    let driver = project::root().join("benches/programs").join(program.driver);
    let (mut sources, mut flags) = (Vec::new(), Vec::new());
    if let Some(package) = program.package {
        let root = crates::fetch(package)?;
        for pattern in program.sources {
            sources.extend(project::files(&root, pattern)?);
        }
        ensure!(!sources.is_empty(), "{} has no sources", root.display());
        flags.extend(program.flags.iter().map(|it| it.replace("{root}", &root.to_string_lossy())));
    } else {
        sources.push(driver.clone());
        flags.extend(setup::local_include_flag());
    }
    sources.sort();
    Ok(Fetched { name: program.name, package: program.package, sources, flags, driver })
}

/// A file in the benchmarks' cache, which `make` writes unless it is there. Its name depends on
/// `key` and on the versions of the compilers.
pub fn cached(
    name: &str,
    key: impl Hash,
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (key, cmd!["rustc", "-V"].read()?, cmd!["llvm-config-22", "--version"].read()?)
        .hash(&mut hasher);
    let folder = project::output_folder("bench")?;
    let file = folder.join(format!("{:016x}-{name}", hasher.finish()));
    if !file.exists() {
        // Made elsewhere and then moved, so that an interrupted run leaves nothing half written.
        let scratch = tempfile::tempdir_in(&folder)?;
        make(&scratch.path().join(name))?;
        std::fs::rename(scratch.path().join(name), &file)?;
    }
    Ok(file)
}

impl Fetched {
    pub fn is_rust(&self) -> bool {
        project::has_extension(&self.driver, "rs")
    }

    /// One module for the program: each file is taken through LLVM's `passes`, then all are linked.
    pub fn bitcode(&self, passes: &str) -> Result<PathBuf> {
        let texts: Vec<_> = self.sources.iter().map(std::fs::read).collect::<Result<_, _>>()?;
        cached(&format!("{}.bc", self.name), (passes, &self.flags, texts), |linked| {
            eprintln!("Compiling {} to bitcode", self.name);
            let mut parts = Vec::new();
            for (index, source) in self.sources.iter().enumerate() {
                let part = linked.with_file_name(format!("{index}.bc"));
                let front_end = match self.is_rust() {
                    true => self.unoptimized_library().with("--emit=llvm-bc"),
                    false => {
                        cmd!["clang-22", "-w", "-O2", "-c", ir::FRONT_END_ONLY, self.flags, source]
                    }
                };
                front_end.with("-o").with(&part).run()?;
                cmd!["opt-22", "-passes", passes, part, "-o", part].run()?;
                parts.push(part);
            }
            cmd!["llvm-link-22", parts, "-o", linked].run().map(drop)
        })
    }

    /// Makes an executable of `module`, which stands for the sources, and optimizes it no further.
    pub fn link(&self, module: &Path, extra: &Path, executable: &Path) -> Result<()> {
        if !self.is_rust() {
            let compile = Side::Llvm.clang(&self.driver).with(&["-w", "-O0"]).with(&self.flags);
            let link = compile.with(&[module, extra]).with(&self.separate_driver());
            return link.with(&["-lm", "-o"]).with(executable).run().map(drop);
        }
        // The driver needs the crate's metadata, so the module replaces the code inside its rlib.
        let original = cached("library.rlib", (self.package, &self.flags), |file| {
            self.unoptimized_library().with("-o").with(file).run().map(drop)
        })?;
        let library = self.library_beside(executable);
        std::fs::copy(original, &library)?;
        let members = cmd!["llvm-ar-22", "t", library].read()?;
        let member = members.lines().find(|name| name.ends_with(".o")).context("an empty rlib")?;
        let object = executable.with_file_name(member);
        cmd!["clang-22", "-w", "-O0", "-fPIC", "-c", module, "-o", object].run()?;
        cmd!["llvm-ar-22", "r", library, object].run()?;
        self.rust_driver(executable)
            .with(&format!("-Clink-arg={}", extra.display()))
            .run()
            .map(drop)
    }

    /// Builds the program as its users would, optimized, with more `flags` for its compiler.
    pub fn build(
        &self,
        side: Side,
        flags: &[&str],
        options: &str,
        executable: &Path,
    ) -> Result<Finished> {
        let run = |command: Cmd| command.with(flags).env(project::OPTIONS, options).run();
        if !self.is_rust() {
            let compile = side.clang(&self.driver).with(&["-w", "-O2"]).with(&self.flags);
            let link = compile.with(&self.sources).with(&self.separate_driver());
            return run(link.with(&["-lm", "-o"]).with(executable));
        }
        let library = self.rust_library().with("-o").with(&self.library_beside(executable));
        let library = run(library.with(&side.rust_flags()))?;
        let mut linked = run(self.rust_driver(executable).with(&side.rust_flags()))?;
        linked.cpu_seconds += library.cpu_seconds;
        Ok(linked)
    }

    fn separate_driver(&self) -> Option<&PathBuf> {
        Some(&self.driver).filter(|driver| !self.sources.contains(driver))
    }

    fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }

    fn library_beside(&self, executable: &Path) -> PathBuf {
        executable.with_file_name(format!("lib{}.rlib", self.crate_name()))
    }

    pub fn rust_library(&self) -> Cmd {
        let flags = ["--crate-type=lib", "-O", "-Ccodegen-units=1", "--cap-lints=allow"];
        cmd!["rustc", flags, "--crate-name", self.crate_name(), self.flags, self.sources]
    }

    fn unoptimized_library(&self) -> Cmd {
        self.rust_library().with("-Cno-prepopulate-passes")
    }

    fn rust_driver(&self, executable: &Path) -> Cmd {
        let library =
            format!("{}={}", self.crate_name(), self.library_beside(executable).display());
        let flags = ["--edition=2021", "-O", "-Ccodegen-units=1"];
        cmd!["rustc", flags, self.driver, "--extern", library, "-o", executable]
    }
}
