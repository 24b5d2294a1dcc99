//! `cargo xtask fuzz`: runs libFuzzer on the targets in `tests/fuzz`, all at once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use xtask::install::Installation;
use xtask::{checkout, mpi, process};

const TARGETS: [&str; 6] = ["filter", "settings", "response", "part", "cubex", "otf2"];

/// Coverage for libFuzzer, which stable Rust has, and a panic on every overflow.
const RUSTFLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=1 -Cdebug-assertions";

/// Naming it keeps those flags from the build scripts.
const HOST: &str = "x86_64-unknown-linux-gnu";

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value_t = 600)]
    seconds: u32,
    /// The targets to run [default: all]
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(TARGETS))]
    names: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let (fuzzer, installation) = (build()?, Installation::in_target()?);
    let is_chosen =
        |name: &&str| options.names.is_empty() || options.names.iter().any(|it| it == name);
    let mut running = Vec::new();
    for name in TARGETS.into_iter().filter(is_chosen) {
        let directory = checkout::fresh_directory(Path::new("fuzz").join(name))?;
        fs::create_dir(directory.join("corpus"))?;
        for (number, seed) in seeds(name, &installation, &directory)?.into_iter().enumerate() {
            fs::write(directory.join(format!("corpus/seed-{number}")), seed)?;
        }
        let mut command = Command::new(&fuzzer);
        command.args(["corpus", "-rss_limit_mb=1024", "-timeout=20"]).env("FUZZ_TARGET", name);
        command.arg(format!("-max_total_time={}", options.seconds)).current_dir(&directory);
        running.push((
            name,
            command.stderr(File::create(directory.join("log"))?).spawn()?,
            directory,
        ));
    }
    let mut failed = Vec::new();
    for (name, mut child, directory) in running {
        let has_passed = child.wait()?.success();
        let log = String::from_utf8_lossy(&fs::read(directory.join("log"))?).into_owned();
        println!("{name}: {}", log.lines().last().unwrap_or_default());
        failed.extend((!has_passed).then_some(directory));
    }
    ensure!(failed.is_empty(), "the log and the input of each failure are in {failed:?}");
    Ok(())
}

fn build() -> Result<PathBuf> {
    let directory = checkout::target().join("fuzz-build");
    let mut cargo = checkout::cargo();
    cargo.args(["build", "--package=scorep-fuzz", "--target", HOST]);
    cargo.arg("--features=engine,libfuzzer-sys/link_libfuzzer");
    process::announce(cargo.arg("--target-dir").arg(&directory).env("RUSTFLAGS", RUSTFLAGS))?;
    Ok(directory.join(HOST).join("debug/fuzz"))
}

/// Valid inputs to start from.
fn seeds(name: &str, installation: &Installation, directory: &Path) -> Result<Vec<Vec<u8>>> {
    let texts = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect();
    let result = |file: &str| fs::read(directory.join("results").join(file));
    Ok(match name {
        "filter" => texts(&[
            "SCOREP_REGION_NAMES_BEGIN\r\n EXCLUDE * void\\ f[!a-c]?* # c\n INCLUDE MANGLED _Z1fv\nSCOREP_REGION_NAMES_END",
            "SCOREP_FILE_NAMES_BEGIN EXCLUDE */[[:alpha:]]*.c INCLUDE a\\#b SCOREP_FILE_NAMES_END",
        ]),
        "settings" => texts(&["ayes\nb500MB\nc0x10\ndall,~p2p\ne1.5m\nTOTAL_MEMROY"]),
        "response" => texts(&[
            "-c 'a b.c' -o \"x\\\"y\" -xc - @s -Wl,-lmpi,@s -Xcompiler=-fopenmp,-g -ccbin g++",
        ]),
        "part" => {
            let stored = |name| fs::read(checkout::root().join("crates/model/tests").join(name));
            vec![stored("version-1.part")?, stored("version-1.checkpoint")?]
        }
        "cubex" => {
            measure(installation, directory).and_then(|()| Ok(vec![result("profile.cubex")?]))?
        }
        _ => {
            measure(installation, directory)?;
            let files = ["traces.otf2", "traces.def", "traces/0.def", "traces/0.evt"];
            let numbered = |(index, file)| Ok([vec![index], result(file)?].concat());
            (0..).zip(files).map(numbered).collect::<Result<_>>()?
        }
    })
}

/// Leaves a small profile and trace in `directory/results`.
fn measure(installation: &Installation, directory: &Path) -> Result<()> {
    let source = checkout::root().join("tests/programs/mpi/one_sided.c");
    process::read(installation.command("scorep").arg("mpicc").arg(source).current_dir(directory))?;
    let mut run = process::isolated("mpirun");
    run.args(["-n", "2", "./a.out"]).envs(mpi::LAUNCH_ANYWHERE).current_dir(directory);
    run.env("SCOREP_EXPERIMENT_DIRECTORY", "results").env("SCOREP_ENABLE_TRACING", "yes");
    process::read(&mut run).map(drop)
}
