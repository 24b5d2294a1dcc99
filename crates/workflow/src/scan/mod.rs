//! `scan [options] [launcher...] target...`: one measured run, and the analysis of its trace.

mod directory;
mod forward;
mod launch;
mod launchers;
mod logged;
mod options;
mod program;

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, anyhow, bail};
use scorep_config::Settings;

use crate::{COMPATIBLE_VERSION, Failure, commands};
use launch::{Launch, Surroundings};
use logged::Stoppable;
pub use options::Options;
use options::Outputs;
use program::Program;

const NO_EXPERIMENT: u8 = 2;
const NO_ANALYSIS: u8 = 4;

/// Writes one of `scan`'s own messages.
pub fn note(text: impl Display) {
    _ = writeln!(io::stderr(), "S=C=A=N: {text}");
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let scan = Scan::plan(options)?;
    let preview = if options.preview { " preview" } else { "" };
    let task = match scan.outputs {
        _ if options.analyse_only => "trace analysis",
        Outputs { trace: true, .. } => "trace collection and analysis",
        Outputs { profile: true, .. } => "runtime summarization",
        _ => "quiescent measurement execution",
    };
    note(format_args!("Scalasca {COMPATIBLE_VERSION} {task}{preview}"));
    note(format_args!("{} experiment archive", scan.directory.display()));
    if !options.analyse_only {
        scan.collect()?;
    }
    if scan.outputs.trace {
        scan.analyse().map_err(|error| Failure { error, status: NO_ANALYSIS })?;
    }
    note(format_args!("{}{preview} complete.", scan.directory.display()));
    Ok(())
}

struct Scan<'a> {
    options: &'a Options,
    outputs: Outputs,
    launch: Launch,
    directory: PathBuf,
    stoppable: Stoppable,
}

impl<'a> Scan<'a> {
    fn plan(options: &'a Options) -> Result<Self> {
        if options.repetitions != 1 || options.configurations.is_some() {
            bail!(
                "cannot use -R or -M\n  cause: scan makes one run\n  \
                 help: call it for each run, with -e, and combine them by cube_mean or cube_merge"
            );
        }
        let outputs = options.outputs(&Settings::from_env()?);
        let named = options.experiment.clone().or_else(|| path_in("SCOREP_EXPERIMENT_DIRECTORY"));
        let launch = match options.command.as_slice() {
            [] if options.analyse_only && named.is_some() => Launch::default(),
            [] => bail!("no program is given\n  help: scan mpirun -n 4 ./app"),
            words => {
                let variable = &|name: &str| env::var(name).ok();
                Launch::parse(words, &Surroundings { variable, program: &Program::find })?
            }
        };
        let suffix = match outputs {
            Outputs { trace: true, .. } => "_trace",
            Outputs { profile: true, .. } => "_sum",
            _ => "",
        };
        let directory = named.unwrap_or_else(|| format!("scorep_{}{suffix}", launch.title).into());
        // Drops a final slash, behind which no suffix could go.
        let directory = Path::new(".").join(directory).components().collect();
        Ok(Self { options, outputs, launch, directory, stoppable: Stoppable::new()? })
    }

    /// Paths are absolute, since a launcher may change the directory.
    fn variables(&self) -> Result<Vec<(&'static str, OsString)>> {
        let mut set = vec![
            ("SCOREP_EXPERIMENT_DIRECTORY", path::absolute(&self.directory)?.into()),
            ("SCOREP_ENABLE_PROFILING", self.outputs.profile.to_string().into()),
            ("SCOREP_ENABLE_TRACING", self.outputs.trace.to_string().into()),
        ];
        if let Some(filter) = self.options.filter.clone().or(path_in("SCOREP_FILTERING_FILE")) {
            if let Err(cause) = File::open(&filter) {
                bail!("cannot read the filter '{}'\n  cause: {cause}", filter.display());
            }
            set.push(("SCOREP_FILTERING_FILE", path::absolute(filter)?.into()));
        }
        Ok(set)
    }

    fn collect(&self) -> Result<(), Failure> {
        let variables = self.variables()?;
        for (name, value) in variables.iter().filter(|_| self.options.verbose) {
            note(format_args!("{name}={}", value.display()));
        }
        if path_in("SCAN_TRACE_FILESYS").is_some() {
            note("Warning: SCAN_TRACE_FILESYS has no effect; put the experiment there with -e");
        }
        let command = forward::command(&self.launch, &variables);
        if !self.options.preview {
            self.wait_for_lock();
        }
        let may_move_aside =
            is_on("SCAN_OVERWRITE") || is_on("SCOREP_OVERWRITE_EXPERIMENT_DIRECTORY");
        directory::check(&self.directory, may_move_aside)?;
        if self.options.preview {
            show(&command);
            return Ok(());
        }

        // The run makes the directory, so its log starts beside it.
        let log = tempfile::Builder::new()
            .prefix("scan-")
            .suffix(".log")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(self.directory.parent().unwrap_or(&self.directory))
            .map_err(|cause| {
                let help = "name one with -e whose parent exists and is writable";
                directory::refusal(&self.directory, cause.kind(), help)
            })?;
        if self.directory.exists() {
            let aside = directory::move_aside(&self.directory)?;
            note(format_args!("The earlier experiment is now {}", aside.display()));
        }
        let status = self.step("Collect", command, log.as_file(), None)?;
        thread::sleep(Duration::from_secs(number_in("SCAN_WAIT").unwrap_or(0)));
        if !self.outputs.profile && !self.outputs.trace {
            fs::create_dir_all(&self.directory)?;
        }
        if !self.directory.is_dir() {
            let error = anyhow!(
                "the run has not made '{}'\n  cause: it ended, with status {status}, before \
                 measurement began, or its variables did not reach it\n  \
                 help: see its output above; SCAN_SETENV names the launcher's flag for variables",
                self.directory.display()
            );
            return Err(Failure { error, status: NO_EXPERIMENT });
        }
        if let Err(cause) = log.persist(self.directory.join("scorep.log")) {
            note(format_args!("Warning: cannot keep scorep.log: {}", cause.error));
        }
        if status != 0 {
            let next = if self.outputs.trace { "scan -a -e" } else { "square -s" };
            let error = anyhow!(
                "the run ended with status {status}\n  help: `{next} {}` reads what it recorded",
                shell_words::quote(&self.directory.to_string_lossy())
            );
            return Err(Failure { error, status });
        }
        Ok(())
    }

    fn wait_for_lock(&self) {
        let Some(lock) = self.options.lock.as_ref().filter(|lock| lock.exists()) else { return };
        note(format_args!("Waiting until {} is gone", lock.display()));
        while lock.exists() {
            thread::sleep(Duration::from_millis(200));
        }
    }

    fn analyse(&self) -> Result<()> {
        let Some(mut command) = self.analyser() else { return Ok(()) };
        let anchor = self.directory.join("traces.otf2");
        let words = env::var("SCAN_ANALYZE_OPTS").unwrap_or_default();
        let words = shell_words::split(&words)
            .map_err(|cause| anyhow!("cannot use SCAN_ANALYZE_OPTS='{words}': {cause}"))?;
        command.args(words).arg(&anchor);
        if self.options.preview {
            show(&command);
            return Ok(());
        }
        // The analyser recovers the trace of a run that did not end.
        if !anchor.exists() && !self.directory.join("unfinished").exists() {
            bail!("there is no trace '{}'\n  help: record one with scan -t", anchor.display());
        }
        let create = |name| {
            let path = self.directory.join(name);
            File::create(&path)
                .map_err(|cause| anyhow!("cannot write '{}': {cause}", path.display()))
        };
        let (output, errors) = (create("scout.log")?, create("scout.err")?);
        if self.step("Analyze", command, &output, Some(&errors))? != 0 {
            bail!("the analysis of '{}' failed\n  help: see scout.err beside it", anchor.display());
        }
        if is_on("SCAN_CLEAN") {
            let events = self.directory.join("traces");
            match fs::remove_dir_all(&events) {
                Ok(()) => note(format_args!("Removed {}, as SCAN_CLEAN asks", events.display())),
                Err(cause) => note(format_args!("Warning: {} stays: {cause}", events.display())),
            }
        }
        Ok(())
    }

    /// Ours needs no launcher. One whose name asks for MPI gets that of the run.
    fn analyser(&self) -> Option<Command> {
        let Some(name) = path_in("SCAN_TRACE_ANALYZER") else {
            return Some(commands::own("scout"));
        };
        if name == Path::new("none") {
            return None;
        }
        let own = || commands::own(&name.to_string_lossy()).get_program().into();
        let program = which::which(&name).unwrap_or_else(|_| own());
        let wants_ranks = name.extension().is_some_and(|it| it == "mpi" || it == "hyb");
        let launcher = self.launch.launcher.clone().filter(|_| wants_ranks).unwrap_or_default();
        let mut words = self.launch.words[launcher].to_vec();
        words.push(program.into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        Some(command)
    }

    fn step(&self, name: &str, command: Command, log: &File, errors: Option<&File>) -> Result<u8> {
        let date = || jiff::Zoned::now().strftime("%a %b %e %H:%M:%S %Y");
        note(format_args!("{}: {name} start", date()));
        show(&command);
        let start = Instant::now();
        let status = self.stoppable.except_in(|| logged::run(command, log, errors))?;
        let seconds = start.elapsed().as_secs();
        note(format_args!("{}: {name} done (status={status}) {seconds}s", date()));
        Ok(status)
    }
}

fn show(command: &Command) {
    _ = writeln!(io::stderr(), "{}", commands::line(command));
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn number_in(variable: &str) -> Option<u64> {
    env::var(variable).ok()?.trim().parse().ok()
}

fn is_on(variable: &str) -> bool {
    scorep_config::truth(&env::var(variable).unwrap_or_default()) == Some(true)
}
