//! Runs the real merge and writers on a generated job, checks the results with the real readers,
//! and prints what it cost as lines of a name and a number. It is a program of its own so that it
//! is optimised, and so that the process which writes has a peak memory of its own.

#![forbid(unsafe_code)]

mod account;
mod check;
mod job;
mod network;

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use otf2::ArchivePaths;
use scorep_merge::{Merge, Recovery, Unfinished, measure_clock_offset};
use scorep_model::Transport;

use account::Account;
use job::Generated;

const PROFILE: &str = "profile.cubex";
const ANCHOR: &str = "traces.otf2";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [task, size, directory] = &arguments[..] else {
        bail!("usage: merge-bench live|recover RANKS EMPTY-DIRECTORY");
    };
    let (size, directory) = (size.parse()?, Path::new(directory));
    match task.as_str() {
        "live" => live(size, directory),
        "others" => network::run_others(size, |rank| take_steps(rank, directory).map(drop)),
        "recover" => recover(size, directory),
        _ => bail!("there is no task '{task}'"),
    }
}

/// Returns the rank's account after the profile, and after the trace.
fn take_steps(transport: &mut dyn Transport, directory: &Path) -> Result<[Account; 2]> {
    let own = Generated { rank: transport.rank(), size: transport.size() };
    let mut merge = Merge::begin(&own, transport)?.context("rank 0 has failed")?;
    merge.write_profile(&directory.join(PROFILE))?;
    let after_profile = account::current();
    merge.write_trace(&directory.join(ANCHOR))?;
    // Last, so that all ranks start the first reduction at the same time.
    measure_clock_offset(transport, &own.host(), || 1 << 50)?;
    Ok([after_profile, account::current()])
}

fn live(size: u32, directory: &Path) -> Result<()> {
    fs::create_dir_all(ArchivePaths::new(directory.join(ANCHOR)).locations())?;
    let mut writer = network::Writer::start(size, directory)?;
    let [after_profile, at_end] = take_steps(&mut writer, directory)?;
    println!("writer-megabytes {}", peak_megabytes()?);
    println!("writer-seconds {}", at_end.seconds);
    println!("path-profile {}", after_profile.clock);
    println!("path-trace {}", at_end.clock - after_profile.clock);
    let mut others = writer.finish()?;
    others.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    // The greatest of thousands of times is noise, so the bytes pick the rank.
    let busiest = others.iter().max_by_key(|it| it.bytes).context("the job has one rank")?;
    println!("busiest-milliseconds {}", busiest.seconds * 1e3);
    println!("busiest-messages {}", busiest.messages);
    println!("median-milliseconds {}", others[others.len() / 2].seconds * 1e3);
    check::results(size, directory)
}

fn recover(size: u32, directory: &Path) -> Result<()> {
    fs::create_dir_all(directory)?;
    let unfinished = Unfinished::of(directory);
    (0..size).try_for_each(|rank| unfinished.store(&Generated { rank, size }.checkpoint()))?;
    let before = account::current();
    ensure!(matches!(scorep_merge::recover(directory)?, Recovery::Partial(_)));
    println!("recovery-seconds {}", account::current().seconds - before.seconds);
    println!("recovery-megabytes {}", peak_megabytes()?);
    check::results(size, directory)
}

fn peak_megabytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}
