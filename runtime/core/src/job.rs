//! This process's part in its job: where the results go, and when they are written.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use scorep_config::Settings;
use scorep_loader::Library;
use scorep_model::{Alone, Ending, Transport};

use crate::containment::{CancellationOff, SpareDescriptors, ValgrindSilent, WriteSignalsOff};
use crate::experiment::{self, Experiment};
use crate::log::Muted;
use crate::results::Results;
use crate::trace::{self, Destination};
use crate::{contain, counters, ending, lock, messages, session, snapshot};

/// A process that outlives the merge by more than this leaves a late part.
const LATE: Duration = Duration::from_secs(1);

enum Stage {
    Idle,
    /// MPI is linked, so only a rank 0 may make the directory. The path is the starting one.
    AwaitingMpi(PathBuf),
    Serial(Results),
    Joined(Results),
    Merged(Results, Instant),
}

static STAGE: Mutex<Stage> = Mutex::new(Stage::Idle);

/// The experiment directory could not be made, and the user has been told.
#[derive(Debug)]
pub struct StartupFailed;

/// Moves from one stage to the next, out of the program's sight. False after a panic.
fn advance(step: impl FnOnce(Stage, &'static Settings, &Muted) -> Stage) -> bool {
    let Some(settings) = session::settings().filter(|_| session::is_measured_process()) else {
        return true;
    };
    let muted = Muted::new();
    let _cancellation = CancellationOff::new();
    contain(|| {
        let (_signals, _descriptors) = (WriteSignalsOff::new(), SpareDescriptors::if_needed());
        let _valgrind = ValgrindSilent::new();
        // Not locked during the step: a signal handler or an MPI error may call `exit` within it.
        let stage = std::mem::replace(&mut *lock(&STAGE), Stage::Idle);
        let next = step(stage, settings, &muted);
        *lock(&STAGE) = next;
    })
    .is_some()
}

pub fn begin(settings: &Settings) -> Result<(), String> {
    let start_directory = std::env::current_dir().unwrap_or_default();
    let has_mpi = Library::PROGRAM.address(c"scorep_mpi_is_linked").is_some();
    *lock(&STAGE) = if has_mpi {
        let provisional = Experiment::provisional_path(settings, &start_directory);
        trace::set_destination(Some(Destination::Provisional(provisional)));
        Stage::AwaitingMpi(start_directory)
    } else {
        create(settings, &start_directory)?
            .inspect(Results::open)
            .map_or(Stage::Idle, Stage::Serial)
    };
    Ok(())
}

fn create(settings: &Settings, start_directory: &Path) -> Result<Option<Results>, String> {
    let experiment = Experiment::create(settings, start_directory)?;
    Ok(experiment.and_then(|experiment| Results::new(experiment, settings)))
}

pub(crate) fn awaits_mpi() -> bool {
    matches!(*lock(&STAGE), Stage::AwaitingMpi(_))
}

/// A directory that exists before the experiment's, and that all ranks should see.
pub fn meeting_place() -> Option<PathBuf> {
    let settings = session::settings()?;
    let start_directory = match &*lock(&STAGE) {
        Stage::AwaitingMpi(start_directory) => start_directory.clone(),
        _ => std::env::current_dir().ok()?,
    };
    Some(Experiment::provisional_path(settings, &start_directory).parent()?.into())
}

/// Where the results go. Until MPI has started, that is known only if the user has named it; else
/// this is the directory that will hold the experiment's.
pub fn experiment_directory() -> Option<PathBuf> {
    let name = session::settings()?.experiment_directory.as_deref();
    match &*lock(&STAGE) {
        Stage::Idle => None,
        Stage::AwaitingMpi(start) => Some(name.map_or(start.clone(), |name| start.join(name))),
        Stage::Serial(results) | Stage::Joined(results) | Stage::Merged(results, _) => {
            Some(results.directory().into())
        }
    }
}

/// Ends the measurement of a process that the job has left out.
pub fn leave_job() {
    advance(|_, _, _| {
        trace::discard();
        Stage::Idle
    });
}

/// Agrees on the experiment directory. Every measured process calls this once its transport works.
/// The transport counts only those, so its ranks may differ from `world_rank`.
pub fn join_job(
    transport: &mut dyn Transport,
    world_rank: u32,
    world_size: u32,
) -> Result<(), StartupFailed> {
    const FAILED: &[u8] = b"\0";
    let mut outcome = Ok(());
    let is_done = advance(|stage, settings, _| {
        let rank = transport.rank();
        let created = match stage {
            Stage::AwaitingMpi(start_directory) if rank == 0 => create(settings, &start_directory),
            Stage::Serial(results) if rank == 0 => Ok(Some(results)),
            _ => Ok(None),
        };
        let announcement = match created.as_ref().map_err(messages::error) {
            Ok(results) => results.as_ref().map(Results::announcement),
            Err(()) => Some(FAILED.into()),
        };
        match scorep_merge::broadcast(transport, announcement).as_deref() {
            Ok(FAILED) => outcome = Err(StartupFailed),
            Ok(announcement) => {
                let own = created.ok().flatten();
                if let Some(mut results) = own.or_else(|| Results::announced(announcement)) {
                    results.join(world_rank, world_size, transport);
                    counters::begin_with_mpi();
                    return Stage::Joined(results);
                }
            }
            Err(error) => {
                messages::warn(format_args!("this job will leave no results\n  cause: {error}"))
            }
        }
        trace::discard();
        Stage::Idle
    });
    if !is_done {
        transport.give_up();
    }
    outcome
}

/// Merges and writes the results. Every rank calls this while its transport still works.
pub fn finish_job(transport: &mut dyn Transport) {
    let is_done = advance(|stage, settings, muted| match stage {
        Stage::Joined(mut results) => {
            results.write(transport, settings, muted);
            Stage::Merged(results, Instant::now())
        }
        other => other,
    });
    if !is_done {
        transport.give_up();
    }
}

/// The results that are still to be written. A program that never started MPI counts as serial.
fn unwritten(stage: Stage, settings: &Settings) -> Option<Results> {
    match stage {
        Stage::AwaitingMpi(start_directory) => {
            let created = create(settings, &start_directory).map_err(messages::error);
            let results = created.ok().flatten();
            results.as_ref().map_or_else(trace::discard, Results::open);
            results
        }
        Stage::Serial(results) | Stage::Joined(results) => Some(results),
        Stage::Idle | Stage::Merged(..) => None,
    }
}

/// 0 outside an MPI job, and until it has started.
pub fn rank() -> u32 {
    match &*lock(&STAGE) {
        Stage::Joined(results) => results.rank.unwrap_or(0),
        _ => 0,
    }
}

/// Writes a checkpoint if there is a place for one. The stage waits meanwhile, so that none can
/// follow the merge.
pub fn save(ending: Ending) {
    let Some(settings) = session::settings() else { return };
    let muted = Muted::new();
    contain(|| {
        let (_signals, _descriptors) = (WriteSignalsOff::new(), SpareDescriptors::if_needed());
        if let Stage::Serial(results) | Stage::Joined(results) = &mut *lock(&STAGE) {
            results.save(ending, settings, &muted);
        }
    });
}

/// Writes the last checkpoint of a process that will not get to the merge.
pub fn abandon(ending: Ending) {
    advance(|stage, settings, muted| {
        if let Some(mut results) = unwritten(stage, settings) {
            results.save_last(ending, settings, muted);
        }
        Stage::Idle
    });
}

/// Writes whatever is still unwritten, and ends the measurement.
pub fn finish_process() {
    ending::yield_to_fatal_signal();
    advance(|stage, settings, muted| {
        if let Stage::Merged(results, at) = stage {
            let remarks = snapshot::late_remarks(muted.location());
            experiment::warn_once_a_job(remarks, results.directory(), results.rank == Some(0));
            if at.elapsed() > LATE {
                results.write_late_part(at.elapsed(), settings, muted);
            }
        } else if let Some(mut results) = unwritten(stage, settings) {
            let error_stop = ending::is_fortran_error().then_some(Ending::ErrorStop);
            match error_stop.or(results.rank.map(|_| Ending::NoFinalize)) {
                Some(ending) => {
                    snapshot::flush_adapters();
                    results.save_last(ending, settings, muted);
                }
                None => results.write(&mut Alone, settings, muted),
            }
        }
        counters::finalize();
        Stage::Idle
    });
    session::stop();
    ending::yield_to_fatal_signal();
}
