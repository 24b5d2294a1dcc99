//! `--html`, and its window of the trace.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use scorep_page::{Page, Recorder, Window};
use scorep_report::{Experiment, Files, Report};

use crate::NAME;
use crate::compare::Comparison;

#[derive(clap::Args)]
#[command(next_help_heading = "The report as a page")]
pub struct Html {
    /// Write one HTML page that works offline, with a timeline if there is a trace
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Start the page's timeline so many seconds into the trace, for more detail
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "html")]
    #[arg(conflicts_with_all = ["diff", "scaling"])]
    pub from: Option<f64>,
    /// End the page's timeline so many seconds into the trace
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "html")]
    #[arg(conflicts_with_all = ["diff", "scaling"])]
    pub to: Option<f64>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    number.ok_or("give the seconds since the start of the trace, such as 12.5")
}

impl Html {
    /// Refuses a bad destination before any long work.
    pub fn check(&self) -> Result<()> {
        Ok(self.html.iter().try_for_each(|path| scorep_export::check_destination(path))?)
    }

    /// Writes the page of a run to `path`, and returns the report that it shows.
    pub fn write_run(&self, path: &Path, files: Files) -> Result<Report> {
        let window = Window { from: self.from, to: self.to };
        let is_whole = window == Window::default();
        ensure!(
            is_whole || files.trace.is_some(),
            "--from and --to need a timeline\n  cause: '{files}' has no trace\n  \
             help: name a traces.otf2, or repeat the run with SCOREP_ENABLE_TRACING=yes"
        );
        // A damaged trace must not cost the views of the profile.
        let may_lack_timeline = is_whole && files.profile.is_some();
        let lack_timeline = |error: &dyn Display| {
            ensure!(may_lack_timeline, "{error}");
            eprintln!("{NAME}: warning: the page gets no timeline: {error}");
            Ok(())
        };
        let recorder = match files.trace.as_deref().map(|anchor| Recorder::new(anchor, window)) {
            Some(Err(error)) => lack_timeline(&error).map(|()| None)?,
            recorder => recorder.transpose()?,
        };
        let experiment = match &recorder {
            Some(recorder) => Experiment::open_with(files, recorder)?,
            None => Experiment::open(files)?,
        };
        if let Some(Err(error)) = experiment.waits().filter(|_| recorder.is_some()) {
            lack_timeline(error)?;
        }
        let report = Report::new(&experiment)?;
        write(path, &Page::of_run(&experiment, &report, recorder)?)?;
        Ok(report)
    }

    pub fn write_comparison(&self, comparison: &Comparison) -> Result<()> {
        self.html.iter().try_for_each(|path| match comparison {
            Comparison::Diff(diff) => write(path, &Page::of_diff(diff)),
            Comparison::Scaling(scaling) => write(path, &Page::of_scaling(scaling)),
        })
    }
}

fn write(path: &Path, page: &Page) -> Result<()> {
    scorep_export::write_file(path, |out| Ok(page.write(out)?))?;
    eprintln!("{NAME}: the page is {}", std::path::absolute(path)?.display());
    Ok(())
}
