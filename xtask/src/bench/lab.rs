//! Builds a benchmark program for each tool, and runs the builds in turn.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use xtask::{checkout, process};

/// After this much time another tool sits out the remaining rounds.
const PATIENCE: Duration = Duration::from_secs(5);

/// Where every tool is told to write.
const RESULTS: &str = "results";

/// A child's peak memory starts from its parent's, so the parent must be smaller than we are.
const PEAK_METER: [&str; 3] = ["time", "--format=%M", "--output=peak"];

pub struct Compiler {
    pub c: &'static str,
    pub cxx: &'static str,
}

pub const COMPILERS: &[Compiler] =
    &[Compiler { c: "gcc", cxx: "g++" }, Compiler { c: "clang", cxx: "clang++" }];

#[derive(Clone, PartialEq)]
pub enum Tool {
    Plain,
    /// The path of our `scorep`.
    Ours(PathBuf),
    Uftrace,
    /// `perf record` with call graphs, at 1 kHz.
    Perf,
    /// The path of Score-P's `scorep`.
    Peer(PathBuf),
}

impl Tool {
    /// The start of a command that builds for this tool.
    pub fn compiler(&self, name: &str) -> Command {
        self.compiler_with(&[], name)
    }

    fn compiler_with(&self, scorep_flags: &[&str], name: &str) -> Command {
        match self {
            Self::Plain | Self::Uftrace | Self::Perf => process::isolated(name),
            Self::Ours(scorep) | Self::Peer(scorep) => {
                let mut command = process::isolated(scorep);
                command.args(scorep_flags).arg(name);
                command
            }
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Ours(_) => "scorep-rs",
            Self::Uftrace => "uftrace",
            Self::Perf => "perf",
            Self::Peer(_) => "Score-P",
        }
    }
}

/// One compiler with the tools that work with it.
pub struct Lab {
    pub compiler: &'static Compiler,
    pub tools: Vec<Tool>,
    pub directory: PathBuf,
    /// Empty unless the user has named a program.
    pub outside_command: Vec<String>,
    /// The words of each `--application`.
    pub applications: Vec<Vec<String>>,
}

impl Lab {
    pub fn new(compiler: &'static Compiler, tools: &[Tool]) -> Result<Self> {
        let mut tools = tools.to_vec();
        // A Score-P installation serves one compiler.
        tools.retain(|tool| !matches!(tool, Tool::Peer(_)) || compiler.c == "gcc");
        Ok(Self {
            compiler,
            tools,
            directory: checkout::fresh_directory("bench")?,
            outside_command: Vec::new(),
            applications: Vec::new(),
        })
    }

    /// Builds `source` from `tests/benchmarks` for each tool, the plain build first.
    pub fn build(&self, source: &str) -> Result<Vec<Program>> {
        let compiler = if source.ends_with(".cpp") { self.compiler.cxx } else { self.compiler.c };
        self.build_with(compiler, source)
    }

    pub fn build_with(&self, compiler: &str, source: &str) -> Result<Vec<Program>> {
        self.build_with_flags(compiler, source, &[])
    }

    pub fn build_with_flags(
        &self,
        compiler: &str,
        source: &str,
        flags: &[&str],
    ) -> Result<Vec<Program>> {
        let build = |tool: &Tool| self.build_for(tool, tool.compiler(compiler), source, flags);
        self.tools.iter().map(build).collect()
    }

    /// Builds a C source with the user API.
    pub fn build_marked(&self, source: &str, flags: &[&str]) -> Result<Vec<Program>> {
        let compiler = |tool: &Tool| tool.compiler_with(&["--user"], self.compiler.c);
        self.tools.iter().map(|tool| self.build_for(tool, compiler(tool), source, flags)).collect()
    }

    pub fn build_without_probes(
        &self,
        tools: &[Tool],
        source: &str,
        flags: &[&str],
    ) -> Result<Vec<Program>> {
        let name = if source.ends_with(".cpp") { self.compiler.cxx } else { self.compiler.c };
        let compiler = |tool: &Tool| tool.compiler_with(&["--nocompiler"], name);
        tools.iter().map(|tool| self.build_for(tool, compiler(tool), source, flags)).collect()
    }

    fn build_for(
        &self,
        tool: &Tool,
        mut command: Command,
        source: &str,
        flags: &[&str],
    ) -> Result<Program> {
        let executable = self.directory.join(tool.name());
        let source = checkout::root().join("tests/benchmarks").join(source);
        // Without the alignment, where a hot loop happens to land outweighs a probe.
        command.args(["-O2", "-falign-functions=64", "-falign-loops=32"]).args(flags);
        command.args((*tool == Tool::Uftrace).then_some("-pg"));
        process::read(command.current_dir(&self.directory).arg(source).arg("-o").arg(&executable))?;
        Ok(Program::new(tool, executable))
    }
}

/// One tool's build of a benchmark, and how to run it.
#[derive(Clone)]
pub struct Program {
    pub tool: Tool,
    pub executable: PathBuf,
    pub arguments: Vec<String>,
    pub settings: Vec<(&'static str, OsString)>,
    pub uftrace_options: Vec<&'static str>,
}

pub struct Run {
    pub seconds: f64,
    pub stdout: String,
}

/// What one run of a command took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Of resident memory, at the peak.
    pub megabytes: f64,
}

impl Cost {
    /// Runs `program` in `directory`. Also returns its standard output.
    pub fn of(
        program: &Path,
        arguments: &[impl AsRef<OsStr>],
        directory: &Path,
    ) -> Result<(Self, String)> {
        let mut command = process::isolated(PEAK_METER[0]);
        command.args(&PEAK_METER[1..]).arg(program).args(arguments).current_dir(directory);
        let start = Instant::now();
        let stdout = process::read(&mut command).context("this needs GNU time")?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((Self { seconds, megabytes: read_peak(&directory.join("peak"))? }, stdout))
    }
}

fn read_peak(file: &Path) -> Result<f64> {
    Ok(fs::read_to_string(file)?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

impl Program {
    pub fn new(tool: &Tool, executable: PathBuf) -> Self {
        Self {
            tool: tool.clone(),
            executable,
            arguments: Vec::new(),
            settings: vec![("SCOREP_EXPERIMENT_DIRECTORY", RESULTS.into())],
            uftrace_options: Vec::new(),
        }
    }

    /// Runs the program, as an argument of the command `wrapper` unless that is empty.
    pub fn run(&self, wrapper: &[&str]) -> Result<Run> {
        let run = self.start(wrapper)?;
        if self.tool != Tool::Plain {
            fs::remove_dir_all(self.executable.with_file_name(RESULTS))
                .with_context(|| format!("{} left no results", self.tool.name()))?;
        }
        Ok(run)
    }

    /// Runs the program, and returns the directory of its results.
    pub fn run_and_keep(&self) -> Result<PathBuf> {
        self.run_and_tell_results().map(|(_, results)| results)
    }

    pub fn run_and_tell_results(&self) -> Result<(Run, PathBuf)> {
        Ok((self.start(&[])?, self.executable.with_file_name(RESULTS)))
    }

    fn start(&self, wrapper: &[&str]) -> Result<Run> {
        let mut words: Vec<OsString> = wrapper.iter().map(OsString::from).collect();
        if self.tool == Tool::Uftrace {
            let record = ["uftrace", "record", "--no-libcall", "--no-event", "--data", RESULTS];
            words.extend(record.iter().chain(&self.uftrace_options).map(OsString::from));
        }
        let directory = self.executable.parent().context("a program lies in a directory")?;
        if self.tool == Tool::Perf {
            fs::create_dir_all(directory.join(RESULTS))?;
            let record = "perf record --event task-clock:u --freq 1000 --call-graph dwarf --no-buildid-cache --output";
            words.extend(record.split(' ').map(OsString::from));
            words.push(format!("{RESULTS}/perf.data").into());
        }
        words.push(self.executable.clone().into());
        let mut command = process::isolated(&words[0]);
        command.args(&words[1..]).args(&self.arguments);
        command.current_dir(directory).envs(self.settings.clone());

        let start = Instant::now();
        let stdout = process::read(&mut command)?;
        Ok(Run { seconds: start.elapsed().as_secs_f64(), stdout })
    }

    pub fn peak_megabytes(&self) -> Result<f64> {
        self.run(&PEAK_METER).context("this needs GNU time")?;
        read_peak(&self.executable.with_file_name("peak"))
    }

    /// Runs a program that times itself.
    pub fn printed_number(&self) -> Result<f64> {
        let stdout = self.run(&[])?.stdout;
        stdout.trim().parse().with_context(|| format!("expected a number, got '{stdout}'"))
    }
}

/// One tool's result in each round that it took part in.
pub struct Series {
    pub tool: Tool,
    pub values: Vec<f64>,
}

/// Measures each program once a round, so that a change in the machine's load hits all alike.
pub fn interleave(
    rounds: usize,
    programs: &[Program],
    measure: impl Fn(&Program) -> Result<f64>,
) -> Result<Vec<Series>> {
    let mut all: Vec<_> =
        programs.iter().map(|it| Series { tool: it.tool.clone(), values: Vec::new() }).collect();
    let mut spent = vec![Duration::ZERO; programs.len()];
    for _ in 0..rounds {
        for ((program, series), spent) in programs.iter().zip(&mut all).zip(&mut spent) {
            if matches!(program.tool, Tool::Plain | Tool::Ours(_)) || *spent < PATIENCE {
                let start = Instant::now();
                series.values.push(measure(program)?);
                *spent += start.elapsed();
            }
        }
    }
    Ok(all)
}
