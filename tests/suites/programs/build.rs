//! Compiles a test program and its libraries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask::{cuda, process};

use crate::matrix::{Language, Test};

/// Builds without `scorep` in `directory`, and returns the executable.
pub fn plain(test: &Test, directory: &Path) -> Result<PathBuf> {
    program(test, directory, false)
}

/// Builds with `scorep` in `directory`, and returns the executable.
pub fn measured(test: &Test, directory: &Path) -> Result<PathBuf> {
    program(test, directory, true)
}

fn program(test: &Test, directory: &Path, instrument: bool) -> Result<PathBuf> {
    fs::create_dir(directory)?;
    let mut linked = Vec::new();
    for library in &test.case.libraries {
        let source = test.beside_source(&library.source);
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        process::read(
            compiler(test, Language::of(&source)?, instrument && library.instrumented)?
                .current_dir(directory)
                .args(["-shared", "-fPIC", "-o", &format!("lib{name}.so")])
                .arg(&source),
        )?;
        if library.linked {
            linked.extend(["-L.".to_owned(), format!("-l{name}"), "-Wl,-rpath,$ORIGIN".to_owned()]);
        }
    }

    // Other sources come first, since the program may use their Fortran modules.
    process::read(
        compiler(test, Language::of(&test.source)?, instrument)?
            .current_dir(directory)
            .args(test.case.sources.iter().map(|source| test.beside_source(source)))
            .arg(&test.source)
            .args(["-o", &test.program()])
            .args(linked)
            .args(&test.case.link_flags),
    )?;
    Ok(directory.join(test.program()))
}

fn compiler(test: &Test, language: Language, instrument: bool) -> Result<Command> {
    let compiler = test.family.compilers[language as usize];
    let name = match test.mpi {
        Some(mpi) => format!("{}.{}", ["mpicc", "mpicxx", "mpifort"][language as usize], mpi.name),
        None => compiler.to_owned(),
    };
    let mut command = if instrument {
        let mut scorep = if test.family.is_emulated {
            crate::arm::scorep()
        } else {
            scorep_tests::command("scorep")
        };
        scorep.args(&test.case.scorep_flags);
        scorep.args(test.portable.then_some("--probes=portable")).arg(name);
        scorep
    } else {
        process::isolated(name)
    };
    if !instrument {
        command.arg("-I").arg(xtask::checkout::root().join("runtime/include"));
    }
    if let Some(mpi) = test.mpi {
        command.env(mpi.compiler_variables[language as usize], compiler);
    }
    command.args(test.family.flags).arg(format!("-{}", test.level)).args(&test.case.flags);
    if test.case.needs_cuda_headers {
        command.arg("-I").arg(cuda::toolkit()?.join(cuda::INCLUDE));
    }
    Ok(command)
}
