//! What `scorep` adds to a build.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use xtask::process;

use super::lab::{Lab, Series, Tool};
use super::report::{Comparison, Figure};

const ROUNDS: usize = 41;

/// The wrapper's own time: the compiler behind it returns at once, but for the questions that
/// identify it.
pub fn wrapper(lab: &Lab) -> Result<Vec<Figure>> {
    let bin = lab.directory.join("bin");
    let name = lab.compiler.c;
    let real = which::which(name)?;
    fs::create_dir(&bin)?;
    let script = format!("#!/bin/sh\ncase $* in *empty.c*) exit;; esac\nexec {real:?} \"$@\"\n");
    fs::write(bin.join("stand-in"), script)?;
    process::read(Command::new("chmod").arg("+x").arg(bin.join("stand-in")))?;
    symlink("stand-in", bin.join(name))?;
    let rest = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([bin].into_iter().chain(std::env::split_paths(&rest)))?;

    let series = time(lab, |tool| {
        let mut command = match tool {
            Tool::Plain => process::isolated(name),
            Tool::Ours(scorep) | Tool::Peer(scorep) => {
                process::isolated(scorep.with_file_name(format!("scorep-{name}")))
            }
            Tool::Uftrace | Tool::Perf => return None,
        };
        command.env("PATH", &path).args(["-O2", "-c", "empty.c"]);
        Some(command)
    })?;
    let title = "a call of the compiler through its wrapper";
    Ok(vec![Figure { title, unit: "ms", comparison: Comparison::Difference, target: 5.0, series }])
}

pub fn empty_program(lab: &Lab) -> Result<Vec<Figure>> {
    let series = time(lab, |tool| {
        let mut command = (*tool != Tool::Uftrace).then(|| tool.compiler(lab.compiler.c))?;
        command.args(["empty.c", "-o", "empty"]);
        Some(command)
    })?;
    let title = "compiling and linking an empty program";
    Ok(vec![Figure { title, unit: "ms", comparison: Comparison::Ratio, target: 1.5, series }])
}

/// Runs each tool's command once a round. A first round, in which we get to know the compiler,
/// does not count.
fn time(lab: &Lab, command: impl Fn(&Tool) -> Option<Command>) -> Result<Vec<Series>> {
    fs::write(lab.directory.join("empty.c"), "int main(void) { return 0; }\n")?;
    let start = |tool: &Tool| Some((command(tool)?, Series { tool: tool.clone(), values: vec![] }));
    let mut all: Vec<_> = lab.tools.iter().filter_map(start).collect();
    for round in 0..=ROUNDS {
        for (command, series) in &mut all {
            command.current_dir(&lab.directory).env("XDG_CACHE_HOME", &lab.directory);
            let start = Instant::now();
            process::read(command)?;
            series.values.extend((round > 0).then(|| start.elapsed().as_secs_f64() * 1e3));
        }
    }
    Ok(all.into_iter().map(|(_, series)| series).collect())
}
