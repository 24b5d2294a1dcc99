//! `square [options] EXPERIMENT`: sorts results into the metric hierarchy, then scores or shows them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, bail};
use clap::Parser;

use crate::commands::{self, Failure, say};

/// What a run leaves, and what `square` makes of it. Of several, the last is scored or shown.
const REPORTS: &[Report] = &[
    Report { raw: "profile.cubex", remapped: "summary.cubex", title: "runtime summarization" },
    Report { raw: "scout.cubex", remapped: "trace.cubex", title: "trace analysis" },
];

struct Report {
    raw: &'static str,
    remapped: &'static str,
    title: &'static str,
}

/// Writes summary.cubex and trace.cubex for an experiment, and opens Cube's viewer or scores it.
#[derive(Parser)]
#[command(name = "square", args_override_self = true)]
pub struct Options {
    /// Write scorep.score instead of opening the viewer
    #[arg(short)]
    score: bool,
    /// Score with this filter, into scorep.score_<FILE>
    #[arg(short, value_name = "FILE")]
    filter: Option<PathBuf>,
    /// Write the reports again even if they are up to date
    #[arg(short = 'F')]
    force: bool,
    /// Leave out the time of idle threads
    #[arg(short)]
    no_idle_threads: bool,
    /// Show the commands that it runs, and their output
    #[arg(short)]
    verbose: bool,
    #[arg(short, hide = true, value_parser = ["none", "quick", "full"])]
    check: Option<String>,
    // These choose how the runs of a multi-run experiment are combined.
    #[arg(short = 'S', hide = true)]
    profiles: Option<String>,
    #[arg(short = 'T', hide = true)]
    traces: Option<String>,
    #[arg(short = 'A', hide = true)]
    all_runs: bool,
    /// An experiment directory, or a .cubex file
    pub experiment: PathBuf,
}

/// Returns unless it becomes the viewer.
pub fn run(options: &Options) -> Result<(), Failure> {
    recover(&options.experiment);
    let (directory, reports) = find_reports(&options.experiment)?;
    if let Some(filter) = options.filter.as_ref().filter(|it| !it.is_file()) {
        return Err(anyhow!("there is no filter file '{}'", filter.display()).into());
    }
    if let Some(level) = options.check.as_ref().filter(|&level| level != "none") {
        say!("INFO: -c {level} has no effect: there is no cube_sanity in scorep-rs");
    }
    for report in &reports {
        remap(directory, report, options)?;
    }
    let file = |name: fn(&Report) -> &str| {
        reports.last().map_or(options.experiment.clone(), |report| directory.join(name(report)))
    };
    if options.score {
        return Ok(score(&file(|report| report.raw), directory, options)?);
    }
    if options.filter.is_some() {
        say!("INFO: -f has no effect without -s");
    }
    view(&file(|report| report.remapped))
}

/// A run that did not end has left checkpoints, which may be newer than any profile. If they are of
/// no use, the next step says what is missing.
fn recover(experiment: &Path) {
    if experiment.join("unfinished").is_dir() {
        _ = commands::own("scorep-recover").arg(as_argument(experiment.into())).status();
    }
}

/// A file of another name has no report, and is used as it is.
fn find_reports(given: &Path) -> Result<(&Path, Vec<&'static Report>)> {
    if given.is_file() {
        let directory = given.parent().unwrap_or(given);
        let is_meant = |report: &&Report| {
            (given.ends_with(report.raw) || given.ends_with(report.remapped))
                && directory.join(report.raw).is_file()
        };
        return Ok((directory, REPORTS.iter().filter(is_meant).collect()));
    }
    let reports: Vec<_> = REPORTS.iter().filter(|it| given.join(it.raw).is_file()).collect();
    let (cause, help) = match () {
        () if !reports.is_empty() => return Ok((given, reports)),
        () if !given.is_dir() => ("it does not exist", "name a directory that scan has made"),
        () if given.join("scalasca_run.cfg").exists() => {
            ("it holds several runs", "examine each, or combine them with cube_mean and cube_merge")
        }
        () if given.join("traces.otf2").exists() => {
            ("its trace is not analysed yet", "run `scan -a -e DIRECTORY` first")
        }
        () => ("it has no profile.cubex or scout.cubex", "name a directory that scan has made"),
    };
    bail!("cannot examine '{}'\n  cause: {cause}\n  help: {help}", given.display())
}

fn remap(directory: &Path, report: &Report, options: &Options) -> Result<()> {
    let (raw, remapped) = (directory.join(report.raw), directory.join(report.remapped));
    let changed = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    let newest_input = changed(&raw).max(changed(&raw.with_extension("late")));
    if !options.force && changed(&remapped) >= newest_input {
        return Ok(());
    }
    say!("INFO: Post-processing {} report ({})...", report.title, report.raw);
    let mut command = commands::own("cube_remap2");
    command.arg("-d").args((!options.no_idle_threads).then_some("-s"));
    command.arg("-o").args([remapped, raw].map(as_argument));
    if options.verbose {
        say!("{}", commands::line(&command));
        command.stdout(Stdio::inherit()).stderr(Stdio::inherit());
    }
    output_of(command).map(drop)
}

fn score(file: &Path, directory: &Path, options: &Options) -> Result<()> {
    let mut name = OsString::from("scorep.score");
    let mut command = commands::own("scorep-score");
    if let Some(filter) = &options.filter {
        name.extend(["_".as_ref(), filter.file_name().unwrap_or_default()]);
        command.arg("-f").arg(as_argument(filter.clone()));
    }
    let report = directory.join(name);
    command.arg("-r").arg(as_argument(file.into())).stderr(Stdio::inherit());
    say!("{} > {}", commands::line(&command), report.display());
    fs::write(&report, output_of(command)?).map_err(|cause| {
        let help = "copy the experiment to a place where you can write";
        anyhow!("cannot write '{}'\n  cause: {cause}\n  help: {help}", report.display())
    })?;
    say!("INFO: Score report written to {}", report.display());
    Ok(())
}

fn view(file: &Path) -> Result<(), Failure> {
    let Ok(viewer) = which::which("cube") else {
        return Err(anyhow!(
            "cannot display '{0}'\n  cause: Cube's viewer, `cube`, is not on the PATH\n  \
             help: add -s for a table, or run `cube_calltree -m time -p {0}`",
            file.display()
        )
        .into());
    };
    say!("INFO: Displaying {}...", file.display());
    let mut command = Command::new(viewer);
    command.arg(as_argument(file.into()));
    Err(commands::exec(command))
}

/// So that it is not taken for a flag.
fn as_argument(path: PathBuf) -> PathBuf {
    let is_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if is_like_a_flag { Path::new(".").join(path) } else { path }
}

fn output_of(mut command: Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|cause| commands::cannot_run(&command, cause))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        bail!("{}", format!("`{}` failed\n{message}", commands::line(&command)).trim_end());
    }
    Ok(output.stdout)
}
