//! `cargo xtask bench`: our overhead beside the plain build and other tools.

mod application;
mod call_heavy;
mod checkpoint;
mod compiling;
mod counters;
mod halo_trace;
mod hooked;
mod imbalanced_profile;
mod lab;
mod large_profile;
mod many_functions;
mod merge;
mod openmp;
mod page;
mod ping_pong;
mod reader;
mod report;
mod sampling;
mod scout;
mod start_up;
mod switched_off;
mod trace;
mod truth;
mod user_region;
mod visit;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use xtask::install::Installation;

use lab::{COMPILERS, Lab, Tool};
use report::Figure;

type Benchmark = fn(&Lab) -> Result<Vec<Figure>>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("visit", visit::measure),
    ("user-region", user_region::measure),
    ("switched-off", switched_off::measure),
    ("memory-io", hooked::measure),
    ("call-heavy", call_heavy::measure),
    ("applications", application::measure_given),
    ("trace", trace::measure),
    ("counters", counters::measure),
    ("checkpoint", checkpoint::measure),
    ("openmp", openmp::measure),
    ("ping-pong", ping_pong::measure),
    ("sampling", sampling::measure),
    ("merge", merge::measure),
    ("reader", reader::measure),
    ("scout", scout::measure),
    ("report", large_profile::report),
    ("large-profile", large_profile::readers),
    ("profile-commands", large_profile::other_commands),
    ("page", page::measure),
    ("start-up", start_up::measure),
    ("many-functions", many_functions::measure),
    ("wrapper", compiling::wrapper),
    ("empty-program", compiling::empty_program),
];

#[derive(clap::Args)]
pub struct Options {
    /// Also measure the Score-P installed here, which must be built for GCC
    #[arg(long, value_name = "PREFIX")]
    peer: Option<PathBuf>,
    /// A plain program with its arguments, whose stacks `sampling` walks in place of its own
    #[arg(long, value_name = "COMMAND")]
    outside: Option<String>,
    /// For `applications`: 'PLAIN MEASURED [ARGUMENT...]', two builds that run in their directories
    #[arg(long, value_name = "WORDS")]
    application: Vec<String>,
    /// The benchmarks to run [default: all]
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(BENCHMARKS.iter().map(|it| it.0)))]
    names: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let tools = tools(options)?;
    let compilers: Vec<_> = COMPILERS.iter().filter(|it| is_installed(it.cxx)).collect();
    ensure!(!compilers.is_empty(), "there is no C++ compiler\n  help: run `cargo xtask test`");
    println!("Each figure is the median of its rounds, then their range.");
    for (name, benchmark) in BENCHMARKS {
        if options.names.is_empty() || options.names.iter().any(|wanted| wanted == name) {
            for compiler in &compilers {
                let mut lab = Lab::new(compiler, &tools)?;
                lab.outside_command = shell_words::split(options.outside.as_deref().unwrap_or(""))?;
                let applications = options.application.iter().map(|it| shell_words::split(it));
                lab.applications = applications.collect::<Result<_, _>>()?;
                for figure in benchmark(&lab)? {
                    print!("\n{name}, {}: {figure}", compiler.c);
                }
            }
        }
    }
    Ok(())
}

fn tools(options: &Options) -> Result<Vec<Tool>> {
    let mut others = Vec::new();
    if is_installed("uftrace") {
        others.push(Tool::Uftrace);
    }
    if let Some(prefix) = &options.peer {
        let scorep = std::path::absolute(prefix.join("bin/scorep"))?;
        ensure!(
            scorep.is_file(),
            "there is no '{}'\n  help: give --peer the prefix of a Score-P installation",
            scorep.display()
        );
        others.push(Tool::Peer(scorep));
    }
    Ok([vec![Tool::Plain, Tool::Ours(Installation::optimised()?.path("scorep"))], others].concat())
}

fn is_installed(program: &str) -> bool {
    let found = which::which(program).is_ok();
    if !found {
        println!("{program} is not installed, so it is left out.");
    }
    found
}
