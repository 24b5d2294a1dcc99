//! `cargo xtask demo`: measures an example as a user would, showing each command.

use anyhow::Result;
use xtask::install::Installation;
use xtask::{checkout, mpi, process};

pub fn run() -> Result<()> {
    eprintln!("Building the commands. The first time, this takes several minutes.");
    let installation = Installation::in_target()?;
    let directory = checkout::fresh_directory("demo")?;
    // Debian has `mpicc` in one package, and its headers in another.
    let header = ["-fsyntax-only", "-include", "mpi.h", "-xc", "/dev/null"];
    let has_mpi = which::which("mpirun").is_ok()
        && process::read(process::isolated("mpicc").args(header)).is_ok();

    let mut compile = installation.command("scorep");
    let mut run = process::isolated(if has_mpi { "mpirun" } else { "./heat" });
    if has_mpi {
        compile.args(["mpicc", "-DWITH_MPI"]);
        run.args(["-n", "2", "./heat"]).envs(mpi::LAUNCH_ANYWHERE);
    } else {
        eprintln!("There is no working MPI on PATH, so the example runs as one process.");
        compile.arg("cc");
    }
    compile.arg("-O2").arg(checkout::root().join("tests/examples/heat.c")).args(["-o", "heat"]);
    run.env("SCOREP_EXPERIMENT_DIRECTORY", "scorep-heat");
    run.env("SCOREP_ENABLE_TRACING", "true");
    let [mut page, report] = ["scorep-report"; 2].map(|name| installation.command(name));
    page.args(["--html", "heat.html"]);

    for mut step in [compile, run, page, report] {
        process::announce(step.current_dir(&directory))?;
    }
    println!("\nTo measure your own program: cargo xtask install --prefix ~/.local");
    println!("Then follow docs/tutorial.md.");
    println!("The same run in a browser: {}", directory.join("heat.html").display());
    Ok(())
}
