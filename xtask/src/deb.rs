//! Packs what `jettison install` lays out into a Debian package.

use std::fs;

use anyhow::{Context, Result};
use xtask::cmd;
use xtask::project::{self, Profile};

/// Builds the package under `target/deb`, and prints its path.
pub fn run() -> Result<()> {
    let stage = tempfile::tempdir()?;
    let (root, usr) = (stage.path().join("root"), stage.path().join("root/usr"));
    cmd![project::jettison(Profile::Release)?, "install", usr].run()?;
    cmd!["gzip", "-9n", project::files(&usr, "share/man/man1/*")?].run()?;
    fs::create_dir_all(usr.join("share/doc/jettison"))?;
    fs::copy(project::root().join("LICENSE"), usr.join("share/doc/jettison/copyright"))?;

    let build = cmd![usr.join("bin/jettison"), "--version"].read()?;
    let (version, _hash) =
        build.trim_start_matches("jettison ").rsplit_once('-').context("no version")?;
    let architecture = cmd!["dpkg", "--print-architecture"].read()?;
    let architecture = architecture.trim();
    let libc = cmd!["getconf", "GNU_LIBC_VERSION"].read()?;
    let libc = libc.trim().trim_start_matches("glibc ");
    let control = format!(
        "Package: jettison
Version: {version}
Architecture: {architecture}
Maintainer: The Jettison project
Section: devel
Priority: optional
Depends: libc6 (>= {libc}), libstdc++6, libllvm22, clang-22
Recommends: lld-22
Suggests: graphviz, llvm-22-dev
Description: optimizer that removes memory traffic from LLVM IR
 Jettison forwards stores to loads, moves work out of loops, keeps memory in
 registers and deletes dead stores. It runs on IR files, or inside clang and lld.
"
    );
    fs::create_dir(root.join("DEBIAN"))?;
    fs::write(root.join("DEBIAN/control"), control)?;
    cmd!["chmod", "-R", "u=rwX,go=rX", root].run()?;

    let package =
        project::output_folder("deb")?.join(format!("jettison_{version}_{architecture}.deb"));
    cmd!["dpkg-deb", "--root-owner-group", "-Zgzip", "--build", root, package].run()?;
    println!("{}", package.display());
    Ok(())
}
