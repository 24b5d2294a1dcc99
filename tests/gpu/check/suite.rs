//! Runs the packed workloads and reads what they leave.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use scorep_tests::profile::Profile;
use scorep_tests::trace::Trace;
use xtask::process;

const CUPTI: &str = "SCOREP_CUPTI_LIBRARY";

pub struct Suite {
    root: PathBuf,
    pub results: PathBuf,
}

/// What a workload printed.
pub struct Facts(String);

pub struct Recording {
    pub facts: Facts,
    pub profile: Profile,
    /// In the order of their ends.
    pub visits: Vec<Visit>,
}

/// One visit of a region in the trace, in ticks.
pub struct Visit {
    pub region: String,
    pub location: u64,
    pub side: Side,
    pub start: u64,
    pub end: u64,
    pub bytes: u64,
}

impl Suite {
    pub fn beside_checker(results: &Path) -> Result<Self> {
        let root = env::current_exe()?.parent().context("the checker has no directory")?.into();
        Ok(Self { root, results: std::path::absolute(results)? })
    }

    /// The GPU's description, or why CUDA finds none.
    pub fn device(&self) -> Result<Result<String, String>> {
        let output = self.workload("plain", "device").output()?;
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        // Any other status comes from the loader or a signal, and says nothing about the GPU.
        ensure!(
            matches!(output.status.code(), Some(0 | 1)) && !text(&output.stderr).contains("GLIBC"),
            "the suite's programs do not run on this machine ({}): {}",
            output.status,
            text(&output.stderr)
        );
        Ok(if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(text(&output.stderr))
        })
    }

    pub fn plain(&self, workload: &str) -> Result<Facts> {
        process::read(&mut self.workload("plain", workload)).map(Facts)
    }

    /// Runs with default settings, and leaves the experiment under the name `run`.
    pub fn profile(&self, workload: &str, run: &str) -> Result<(Facts, Profile)> {
        self.finish(&mut self.workload("measured", workload), run)
    }

    /// Runs with tracing on, and saves CUPTI's buffers.
    pub fn trace(&self, workload: &str) -> Result<Recording> {
        let buffers = self.results.join(format!("{workload}.buffers"));
        fs::create_dir(&buffers)?;
        let mut command = self.workload("measured", workload);
        command.env("SCOREP_CUDA_SAVE_BUFFERS", &buffers);
        command.env("SCOREP_ENABLE_TRACING", "yes").env("SCOREP_THROTTLE", "off");
        let (facts, profile) = self.finish(&mut command, workload)?;
        ensure!(fs::read_dir(&buffers)?.next().is_some(), "no activity buffer was saved");

        let mut print = process::isolated(self.root.join("bin/otf2-print"));
        print.env("OTF2_PRINT_BUILTIN", "1").arg("--show-all");
        let text = process::read(print.arg(self.results.join(workload).join("traces.otf2")))?;
        Ok(Recording { facts, profile, visits: visits(&Trace::parse(&text)?) })
    }

    fn finish(&self, command: &mut Command, run: &str) -> Result<(Facts, Profile)> {
        let experiment = self.results.join(run);
        let cupti = env::var_os(CUPTI).map_or(self.root.join("lib/libcupti.so"), PathBuf::from);
        command.env(CUPTI, cupti).env("SCOREP_CUDA_ENABLE", "yes");
        let output = command.env("SCOREP_EXPERIMENT_DIRECTORY", &experiment).output()?;
        fs::write(self.results.join(format!("{run}.stderr")), &output.stderr)?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "the workload failed ({}): {errors}", output.status);
        // Dropped records and a CUPTI that does not start are warnings.
        ensure!(!errors.contains("scorep: warning"), "{}", errors.trim_end());
        let facts = Facts(String::from_utf8_lossy(&output.stdout).into_owned());
        Ok((facts, Profile::load(&experiment.join("profile.cubex"))?))
    }

    /// The caller's library path stays, since the driver may be found only there.
    fn workload(&self, program: &str, workload: &str) -> Command {
        let mut libraries = self.root.join("lib").into_os_string();
        if let Some(others) = env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty()) {
            libraries.extend([":".into(), others]);
        }
        let mut command = scorep_tests::time_limited(self.root.join("bin").join(program));
        command.arg(workload).env("LD_LIBRARY_PATH", libraries);
        command
    }
}

impl Facts {
    pub fn get(&self, name: &str) -> Result<f64> {
        let value = self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        Ok(value.with_context(|| format!("the workload did not print '{name}'"))?.parse()?)
    }
}

impl Recording {
    /// The visits of the regions whose names start with `name`, on the host or on the streams.
    pub fn visits_of(&self, name: &str, side: Side) -> Vec<&Visit> {
        let mut visits: Vec<_> = self.visits.iter().collect();
        visits.retain(|visit| visit.region.starts_with(name) && visit.side == side);
        visits
    }
}

/// A kernel's name is also that of the host function that launches it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Stream,
}

impl Side {
    pub fn of(location_name: &str) -> Self {
        if location_name.contains("CUDA[") { Self::Stream } else { Self::Host }
    }
}

fn visits(trace: &Trace) -> Vec<Visit> {
    let sides: BTreeMap<_, _> = trace.locations().map(|(id, line)| (id, Side::of(line))).collect();
    let mut open: BTreeMap<u64, Vec<Visit>> = BTreeMap::new();
    let mut closed = Vec::new();
    for event in &trace.events {
        let stack = open.entry(event.location).or_default();
        match event.kind.as_str() {
            "ENTER" => stack.push(Visit {
                region: event.region().into(),
                location: event.location,
                side: sides[&event.location],
                start: event.time,
                end: event.time,
                bytes: 0,
            }),
            "RMA_GET" | "RMA_PUT" => {
                if let Some(visit) = stack.last_mut() {
                    visit.bytes += event.number("Bytes: ");
                }
            }
            "LEAVE" => closed.extend(stack.pop().map(|visit| Visit { end: event.time, ..visit })),
            _ => {}
        }
    }
    closed
}
