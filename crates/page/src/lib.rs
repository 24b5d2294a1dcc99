//! Writes a report as one HTML page that needs no other file and no network. The Rust side boils an
//! experiment down to data of a bounded size, which `web/types.d.ts` describes; the scripts in
//! `web/` draw it. Names travel as JSON and are only ever shown as text.

#![forbid(unsafe_code)]

mod comparison;
mod document;
mod metrics;
mod overview;
mod regions;
mod sources;
mod timeline;
mod traffic;
mod tree;

use std::io::{self, Write};

use scorep_report::{Experiment, Report};
use serde::Serialize;

use comparison::Comparison;
use regions::{Region, Regions};
pub use timeline::{Recorder, Window};

/// Of the data within a page.
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the profile's values\n  cause: {0}")]
    Profile(#[from] cubex::ReadError),
    #[error(transparent)]
    Trace(#[from] otf2::Error),
    #[error("the trace does not define its clock\n  help: `otf2-print -G` shows what it defines")]
    NoClock,
    #[error(
        "the window from {from} s holds nothing\n  cause: {cause}\n  \
         help: give --from and --to in seconds since the start of the trace"
    )]
    EmptyWindow { from: f64, cause: String },
}

#[derive(Serialize)]
pub struct Page {
    version: u32,
    title: String,
    facts: Vec<String>,
    run: Option<Run>,
    comparison: Option<Comparison>,
}

#[derive(Serialize)]
struct Run {
    overview: overview::Overview,
    regions: Vec<Region>,
    trees: Vec<tree::Tree>,
    traffic: Option<traffic::Traffic>,
    sources: Vec<sources::SourceFile>,
    timeline: Option<timeline::Timeline>,
}

impl Page {
    /// `recorder` gives the timeline. It must have been the visitor of `experiment`.
    pub fn of_run(
        experiment: &Experiment,
        report: &Report,
        recorder: Option<Recorder>,
    ) -> Result<Self, Error> {
        let mut regions = Regions::new(report);
        let waits = experiment.waits().and_then(Result::ok);
        let analysis = waits.map(|waits| &waits.analysis);
        let mut trees = vec![tree::of_profile(experiment.profile(), &mut regions)?];
        let sites = report.call_paths.iter().filter_map(|it| Some((it.id, it.call_site.clone()?)));
        trees[0].sites.extend(sites);
        trees.extend(waits.map(|waits| tree::of_waits(waits, &mut regions)).transpose()?);
        let timeline =
            recorder.zip(analysis).map(|(it, analysis)| it.finish(analysis, &mut regions));
        let run = Run {
            overview: overview::Overview::new(report),
            traffic: analysis.and_then(traffic::Traffic::new),
            sources: sources::collect(experiment, report, &trees[0]),
            timeline: timeline.transpose()?,
            regions: regions.into_list(),
            trees,
        };
        let (title, facts) = overview::heading(&report.run);
        Ok(Self { version: VERSION, title, facts, run: Some(run), comparison: None })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        document::write(self, out)
    }
}
