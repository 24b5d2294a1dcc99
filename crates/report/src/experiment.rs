//! An open experiment. It has a profile even if the run wrote only a trace.

use std::sync::OnceLock;

use cubex::{Definitions, Profile};
use scorep_waits::Visitor;

use crate::{Error, Files, Waits};

pub struct Experiment {
    files: Files,
    profile: Profile,
    waits: OnceLock<Option<Result<Waits, scorep_waits::Error>>>,
}

impl Experiment {
    /// Leaves the trace unread until [`Self::waits`], unless there is no profile.
    pub fn open(files: Files) -> Result<Self, Error> {
        Self::open_and_visit(files, None)
    }

    /// Analyses the trace at once, and shows `visitor` its events, waits, messages and critical path.
    pub fn open_with(files: Files, visitor: &dyn Visitor) -> Result<Self, Error> {
        Self::open_and_visit(files, Some(visitor))
    }

    fn open_and_visit(files: Files, visitor: Option<&dyn Visitor>) -> Result<Self, Error> {
        let analyse = |anchor| Waits::analyse(anchor, visitor.unwrap_or(&()));
        let (profile, waits) = match (&files.profile, files.trace.as_deref()) {
            (Some(path), anchor) => {
                let opened = scorep_merge::open_profile(path)
                    .map_err(|cause| Error::Profile { path: path.clone(), cause: cause.into() })?;
                (opened.profile, visitor.map(|_| anchor.map(analyse)))
            }
            (None, Some(anchor)) => {
                let waits = analyse(anchor)?;
                (waits.profile().map_err(Error::Scratch)?, Some(Some(Ok(waits))))
            }
            (None, None) => return Err(Error::NoExperiment(files.directory)),
        };
        Ok(Self { files, profile, waits: waits.map(OnceLock::from).unwrap_or_default() })
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// A report's call-path ids index its call nodes. One that was made from the trace has the
    /// metrics `visits`, `time`, `bytes_sent` and `bytes_received`, and the nodes of the analysis.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn definitions(&self) -> &Definitions {
        self.profile.definitions()
    }

    /// The analysis of the trace, if there is one. It is made once.
    pub fn waits(&self) -> Option<Result<&Waits, &scorep_waits::Error>> {
        let analyse = || self.files.trace.as_ref().map(|anchor| Waits::analyse(anchor, &()));
        self.waits.get_or_init(analyse).as_ref().map(Result::as_ref)
    }
}
