//! Packs the GPU suite as a directory that runs on another machine, without cargo or a toolkit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::install::Installation;
use crate::{checkout, cuda, process};

const MAX_BYTES: u64 = 60_000_000;

/// Builds the checker, and packs the suite for every generation of GPU that the toolkit knows.
pub fn create() -> Result<PathBuf> {
    process::run(checkout::cargo().args(["build", "--workspace", "--bin", "gpu-check"]))?;
    let directory = checkout::fresh_directory("gpu-suite")?;
    let checker = checkout::target().join("debug/gpu-check");
    pack(&directory, &Installation::in_target()?, &checker, "all-major")?;
    Ok(directory)
}

/// Fills the empty `directory`. `architecture` is a value of nvcc's `-arch`.
pub fn pack(
    directory: &Path,
    installation: &Installation,
    checker: &Path,
    architecture: &str,
) -> Result<()> {
    let toolkit = cuda::toolkit()?;
    let (bin, lib) = (directory.join("bin"), directory.join("lib"));
    fs::create_dir(&bin).and_then(|()| fs::create_dir(&lib))?;

    let nvcc = toolkit.join("bin/nvcc");
    let mut measured = installation.command("scorep");
    measured.arg("--cuda").arg(&nvcc);
    for (name, mut compiler) in [("plain", process::isolated(&nvcc)), ("measured", measured)] {
        compiler.args(["-O2", "-Wno-deprecated-gpu-targets", "-arch", architecture]);
        // Unlike the older kind of search path, this one yields to the checker's LD_LIBRARY_PATH.
        compiler.args(["-Xlinker", "--enable-new-dtags", "-Xcompiler", "-static-libstdc++"]);
        compiler.arg(checkout::root().join("tests/gpu/workloads.cu"));
        process::read(compiler.arg("-o").arg(bin.join(name)))?;
    }

    for name in ["libscorep_measurement.so", "libscorep_adapter_cuda_event.so"] {
        copy(&installation.prefix.join("lib").join(name), &lib.join(name))?;
    }
    copy(&toolkit.join(cuda::LIB).join("libcupti.so"), &lib.join("libcupti.so"))?;
    copy(&checkout::root().join("docs/gpu-suite.md"), &directory.join("README.md"))?;
    let printer = installation.path("otf2-print");
    for (program, place) in [(checker, directory.join("check")), (&printer, bin.join("otf2-print"))]
    {
        process::read(Command::new("strip").arg(program).arg("-o").arg(place))?;
    }

    let mut bytes = 0;
    for entry in WalkDir::new(directory) {
        bytes += entry?.metadata()?.len();
    }
    ensure!(bytes <= MAX_BYTES, "the suite takes {bytes} bytes, and may take {MAX_BYTES}");
    Ok(())
}

fn copy(file: &Path, place: &Path) -> Result<()> {
    fs::copy(file, place).map(drop).with_context(|| format!("cannot copy '{}'", file.display()))
}
