//! The flags that write files for other viewers.

use std::collections::HashSet;
use std::io::Write;
use std::path::{self, PathBuf};

use anyhow::{Result, anyhow, ensure};
use scorep_export::{Error, Gaps, Trace, callgrind, csv, folded, paraver, perfetto, write_file};
use scorep_report::{Experiment, Files};

use crate::NAME;

#[derive(clap::Args)]
#[command(next_help_heading = "Files for other viewers")]
pub struct Export {
    /// Write the trace for Perfetto, with messages as flows
    #[arg(long, value_name = "FILE")]
    pub perfetto: Option<PathBuf>,
    /// Write the trace for Paraver: FILE.prv, FILE.pcf and FILE.row
    #[arg(long, value_name = "FILE")]
    pub paraver: Option<PathBuf>,
    /// Write the profile for KCachegrind and callgrind_annotate
    #[arg(long, value_name = "FILE")]
    pub callgrind: Option<PathBuf>,
    /// Write the profile as folded stacks, for flame-graph tools and speedscope
    #[arg(long, value_name = "FILE")]
    pub folded: Option<PathBuf>,
    /// Write the profile as a table, with a row per call path and thread
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

impl Export {
    /// Returns whether any file was asked for.
    pub fn run(&self, experiment: Option<&path::Path>) -> Result<bool> {
        let flags = [&self.perfetto, &self.paraver, &self.callgrind, &self.folded, &self.csv];
        flags.into_iter().flatten().try_for_each(|it| scorep_export::check_destination(it))?;
        let destinations = self.destinations();
        if destinations.is_empty() {
            return Ok(false);
        }
        let mut taken = HashSet::new();
        for path in &destinations {
            ensure!(
                taken.insert(path::absolute(path)?),
                "two exports would write '{}'\n  help: give each a file of its own",
                path.display()
            );
        }
        let files = Files::find(experiment)?;
        if self.perfetto.is_some() || self.paraver.is_some() {
            self.write_trace(&files)?;
        }
        if self.callgrind.is_some() || self.folded.is_some() || self.csv.is_some() {
            self.write_profile(&Experiment::open(files.clone())?)?;
        }
        let names: Vec<_> = destinations.iter().map(|it| format!("'{}'", it.display())).collect();
        eprintln!("{NAME}: wrote {} from '{files}'", names.join(", "));
        Ok(true)
    }

    fn destinations(&self) -> Vec<PathBuf> {
        let single = [&self.perfetto, &self.callgrind, &self.folded, &self.csv];
        let triple = self.paraver.iter().flat_map(|it| paraver::files(it));
        single.into_iter().flatten().cloned().chain(triple).collect()
    }

    fn write_trace(&self, files: &Files) -> Result<()> {
        let anchor = files.trace.as_ref().ok_or_else(|| {
            anyhow!(
                "cannot export a timeline\n  cause: '{files}' has no trace\n  \
                 help: name a traces.otf2, or repeat the run with SCOREP_ENABLE_TRACING=yes"
            )
        })?;
        let (trace, mut gaps) = (Trace::open(anchor)?, Gaps::default());
        if let Some(path) = &self.perfetto {
            gaps = write_file(path, |out| perfetto::write(&trace, out))?;
        }
        if let Some(path) = &self.paraver {
            gaps = paraver::write(&trace, path)?;
        }
        warn_if_partial(trace.partial());
        gaps.warnings().iter().for_each(|warning| eprintln!("{NAME}: warning: {warning}"));
        let throttled = files.directory.join("throttled.filter");
        if throttled.is_file() {
            let list = throttled.display();
            eprintln!(
                "{NAME}: note: the timeline lacks the later calls of the functions in '{list}'"
            );
        }
        Ok(())
    }

    fn write_profile(&self, experiment: &Experiment) -> Result<()> {
        type Format = fn(&cubex::Profile, &mut dyn Write) -> Result<(), Error>;
        let formats: [(_, Format); 3] = [
            (&self.callgrind, callgrind::write),
            (&self.folded, folded::write),
            (&self.csv, csv::write),
        ];
        for (path, write) in formats {
            if let Some(path) = path {
                write_file(path, |out| write(experiment.profile(), out))?;
            }
        }
        warn_if_partial(experiment.definitions().attribute(cubex::PARTIAL_ATTRIBUTE));
        Ok(())
    }
}

fn warn_if_partial(why: Option<&str>) {
    if let Some(why) = why {
        eprintln!("{NAME}: warning: this is only part of a run: {why}");
    }
}
