//! The files that a job leaves, and the steps by which all its ranks write them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use scorep_config::Settings;
use scorep_merge::Merge;
use scorep_model::{ClockOffset, Ending, Transport};

use crate::experiment::{self, Experiment};
use crate::log::Muted;
use crate::trace::{self, Destination};
use crate::{clock, memory, messages, snapshot};

/// How long the merge waits for a recovery that is just putting its snapshot in place.
const RECOVERY_PATIENCE: Duration = Duration::from_secs(60);

/// The same on all ranks of a job, whatever their own settings: they take each step together.
pub struct Results {
    experiment: Experiment,
    has_profile: bool,
    has_trace: bool,
    pub rank: Option<u32>,
    world_size: u32,
    /// This process writes the shared files.
    is_writer: bool,
    first_offset: Option<ClockOffset>,
}

impl Results {
    /// `None` if the settings ask for neither a profile nor a trace.
    pub fn new(experiment: Experiment, settings: &Settings) -> Option<Self> {
        let (has_profile, has_trace) = (settings.enable_profiling, settings.enable_tracing);
        let results = Self {
            experiment,
            has_profile,
            has_trace,
            rank: None,
            world_size: 1,
            is_writer: true,
            first_offset: None,
        };
        settings.records_anything().then_some(results)
    }

    /// What rank 0 tells the others.
    pub fn directory(&self) -> &std::path::Path {
        self.experiment.path()
    }

    pub fn announcement(&self) -> Vec<u8> {
        let path = self.experiment.path().as_os_str().as_bytes();
        [&[self.has_profile.into(), self.has_trace.into()], path].concat()
    }

    pub fn announced(announcement: &[u8]) -> Option<Self> {
        let (&[has_profile, has_trace], path) = announcement.split_first_chunk()?;
        Some(Self {
            experiment: Experiment::at(OsStr::from_bytes(path).into()),
            has_profile: has_profile != 0,
            has_trace: has_trace != 0,
            rank: None,
            world_size: 1,
            is_writer: false,
            first_offset: None,
        })
    }

    /// Lets events flow into the experiment directory.
    pub fn open(&self) {
        self.direct_events(false);
    }

    fn direct_events(&self, is_ending: bool) {
        if self.has_trace {
            let (experiment, rank) = (self.experiment.clone(), self.rank);
            trace::set_destination(Some(Destination::Experiment { experiment, rank, is_ending }));
        } else {
            trace::discard();
        }
    }

    pub fn join(&mut self, rank: u32, world_size: u32, transport: &mut dyn Transport) {
        (self.rank, self.world_size) = (Some(rank), world_size);
        self.open();
        self.first_offset = self.measure_clock(transport);
    }

    fn measure_clock(&self, transport: &mut dyn Transport) -> Option<ClockOffset> {
        if !self.has_trace || transport.size() == 1 {
            return None;
        }
        scorep_merge::measure_clock_offset(transport, &clock::name(), clock::now)
            .map_err(|cause| {
                if self.is_writer {
                    messages::warn(format_args!(
                        "cannot align the ranks' clocks\n  cause: {cause}"
                    ));
                }
            })
            .ok()
    }

    pub fn write(&mut self, transport: &mut dyn Transport, settings: &Settings, muted: &Muted) {
        if !memory::suffices_with(0) {
            messages::error(
                "no results were written\n  cause: too little memory is left for the call paths\n  \
                 help: filter functions out, or lower SCOREP_PROFILING_MAX_CALLPATHS",
            );
            return transport.give_up();
        }
        let unfinished = self.experiment.unfinished();
        let _lock = self.is_writer.then(|| unfinished.lock(RECOVERY_PATIENCE));
        if self.has_trace {
            // No event file may enter the archive before that lock is held. A failure recurs below.
            let _ = scorep_merge::broadcast(transport, None);
            self.direct_events(true);
        }
        let Some(mut part) = snapshot::take(self.rank, muted.location()) else { return };
        let last_offset = self.measure_clock(transport);
        if let Some(trace) = &mut part.trace {
            trace.clock_offsets.extend(self.first_offset.into_iter().chain(last_offset));
        }
        let parts = [part];
        // The others only ever learn that some rank is out of reach, as the writer does.
        let is_writer = self.is_writer;
        let report = |error| is_writer.then(|| messages::error(error));
        let Ok(Some(mut merge)) = Merge::begin(&parts, transport).map_err(report) else { return };
        let is_written = |outcome: Result<(), _>| outcome.map_err(report).is_ok();
        let profile = Some(self.experiment.profile_path(settings))
            .filter(|path| self.has_profile && is_written(merge.write_profile(path)));
        let anchor = Some(self.experiment.trace_anchor())
            .filter(|path| self.has_trace && is_written(merge.write_trace(path)));
        if let Some(summary) = merge.summary() {
            if profile.is_some() || anchor.is_some() {
                self.experiment.unfinished().remove();
            }
            experiment::conclude(profile.as_deref(), anchor.as_deref(), summary, settings);
        }
    }

    /// Stores all that is measured so far, and changes none of it. Tells whether that worked.
    pub fn save(&mut self, ending: Ending, settings: &Settings, muted: &Muted) -> bool {
        // A failed allocation would end the program.
        let preview = || snapshot::preview(self.rank, ending, muted.location());
        let Some(mut checkpoint) = memory::suffices_with(0).then(preview).flatten() else {
            return false;
        };
        checkpoint.world_size = self.world_size;
        checkpoint.profile_name = self.has_profile.then(|| Experiment::profile_name(settings));
        checkpoint.has_trace = self.has_trace;
        if let Some((trace, first)) = checkpoint.part.trace.as_mut().zip(self.first_offset) {
            // Readers ignore an offset that stands alone.
            trace.clock_offsets = vec![first, ClockOffset { time: trace.end, ..first }];
        }
        let stored = self.experiment.unfinished().store(&checkpoint);
        static IS_REPORTED: AtomicBool = AtomicBool::new(false);
        if let Err(cause) = &stored
            && (self.is_writer || checkpoint.ending != Ending::Unknown)
            && !IS_REPORTED.swap(true, Relaxed)
        {
            messages::warn(format_args!("a checkpoint is lost\n  cause: {cause}"));
        }
        stored.is_ok()
    }

    /// Like [`Self::save`] for a process that is about to end. One rank tells the user.
    pub fn save_last(&mut self, ending: Ending, settings: &Settings, muted: &Muted) {
        if !self.save(ending.clone(), settings, muted)
            || !self.experiment.unfinished().is_first_to_end()
        {
            return;
        }
        // This is an ordinary `exit`, after which users expect the ordinary files.
        if self.rank.is_none() && ending == Ending::ErrorStop {
            let _ = scorep_merge::recover(self.experiment.path()).map_err(messages::error);
        }
        experiment::announce_partial(self.experiment.path(), self.rank, &ending);
    }

    /// Keeps what the process did in the `overrun` since [`Self::write`].
    pub fn write_late_part(mut self, overrun: Duration, settings: &Settings, muted: &Muted) {
        let (rank, seconds) = (self.rank.unwrap_or(0), overrun.as_secs_f64());
        let overran = format!("rank {rank} ran on for {seconds:.1} s after MPI_Finalize");
        if !self.has_profile {
            return messages::inform(format_args!("{overran}, where the trace ends"));
        }
        let Some(part) = snapshot::take(self.rank, muted.location()) else { return };
        match scorep_merge::write_late_part(&self.experiment.profile_path(settings), &part) {
            Ok(()) => messages::inform(format_args!(
                "{overran}; that time is in a late part beside the profile, which our tools add to it"
            )),
            Err(error) => messages::error(error),
        }
    }
}
