//! This process's part in its job: where the results go, and when they are written.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use scorep_config::Settings;
use scorep_model::{Alone, Transport};

use crate::containment::CancellationOff;
use crate::experiment::{self, Experiment};
use crate::log::Muted;
use crate::{contain, lock, messages, session, snapshot};

/// A process that outlives the merge by more than this leaves a late part.
const LATE: Duration = Duration::from_secs(1);

enum Stage {
    Idle,
    /// MPI is linked, so only a rank 0 may make the directory. The path is the starting one.
    AwaitingMpi(PathBuf),
    Serial(Experiment),
    Joined {
        rank: u32,
        experiment: Experiment,
    },
    Merged {
        rank: u32,
        experiment: Experiment,
        at: Instant,
    },
}

static STAGE: Mutex<Stage> = Mutex::new(Stage::Idle);

/// The experiment directory could not be made, and the user has been told.
#[derive(Debug)]
pub struct StartupFailed;

/// Moves from one stage to the next, out of the program's sight.
fn advance(step: impl FnOnce(Stage, &'static Settings, &Muted) -> Stage) {
    let Some(settings) = session::settings().filter(|_| session::is_measured_process()) else {
        return;
    };
    let muted = Muted::new();
    let _cancellation = CancellationOff::new();
    contain(|| {
        // Not locked during the step: a signal handler or an MPI error may call `exit` within it.
        let stage = std::mem::replace(&mut *lock(&STAGE), Stage::Idle);
        let next = step(stage, settings, &muted);
        *lock(&STAGE) = next;
    });
}

pub fn begin(settings: &Settings) -> Result<(), String> {
    let start_directory = std::env::current_dir().unwrap_or_default();
    // SAFETY: the name is a C string.
    let has_mpi =
        unsafe { !libc::dlsym(libc::RTLD_DEFAULT, c"scorep_mpi_is_linked".as_ptr()).is_null() };
    *lock(&STAGE) = if has_mpi {
        Stage::AwaitingMpi(start_directory)
    } else {
        // SAFETY: no preconditions. The program must not find our failed look-up there.
        unsafe { libc::dlerror() };
        Experiment::create(settings, &start_directory)?.map_or(Stage::Idle, Stage::Serial)
    };
    Ok(())
}

/// Agrees on the experiment directory. Every rank calls this once its transport works.
pub fn join_job(transport: &mut dyn Transport) -> Result<(), StartupFailed> {
    const FAILED: &[u8] = b"\0";
    let mut outcome = Ok(());
    advance(|stage, settings, _| {
        let rank = transport.rank();
        let created = match stage {
            Stage::AwaitingMpi(start_directory) if rank == 0 => {
                Experiment::create(settings, &start_directory)
            }
            Stage::Serial(experiment) if rank == 0 => Ok(Some(experiment)),
            _ => Ok(None),
        };
        let announcement = match created.as_ref().map_err(messages::error) {
            Ok(Some(experiment)) if settings.enable_profiling => {
                experiment.path().as_os_str().as_bytes()
            }
            Ok(_) => b"",
            Err(()) => FAILED,
        };
        match scorep_merge::broadcast(transport, (rank == 0).then(|| announcement.to_vec()))
            .as_deref()
        {
            Ok(FAILED) => outcome = Err(StartupFailed),
            Ok([]) => {}
            Ok(path) => {
                let own = created.ok().flatten();
                let experiment = own
                    .unwrap_or_else(|| Experiment::of_another_rank(OsStr::from_bytes(path).into()));
                return Stage::Joined { rank, experiment };
            }
            Err(error) => {
                messages::warn(format_args!("this job will leave no profile\n  cause: {error}"))
            }
        }
        Stage::Idle
    });
    outcome
}

/// Merges and writes the results. Every rank calls this while its transport still works.
pub fn finish_job(transport: &mut dyn Transport) {
    advance(|stage, settings, muted| match stage {
        Stage::Joined { rank, mut experiment } => {
            write_results(&mut experiment, Some(rank), transport, settings, muted);
            Stage::Merged { rank, experiment, at: Instant::now() }
        }
        other => other,
    });
}

/// Writes whatever is still unwritten, and ends the measurement.
pub fn finish_process() {
    advance(|stage, settings, muted| {
        match stage {
            _ if !settings.enable_profiling => {}
            Stage::AwaitingMpi(start_directory) => {
                match Experiment::create(settings, &start_directory) {
                    Ok(Some(mut experiment)) => {
                        write_results(&mut experiment, None, &mut Alone, settings, muted)
                    }
                    Ok(None) => {}
                    Err(error) => messages::error(error),
                }
            }
            Stage::Serial(mut experiment) => {
                write_results(&mut experiment, None, &mut Alone, settings, muted)
            }
            Stage::Joined { rank: 0, .. } => messages::warn(
                "no profile was written\n  cause: the program ended without calling MPI_Finalize, in which the \
                 ranks merge their results\n  help: call MPI_Finalize on every rank",
            ),
            Stage::Merged { rank, experiment, at } if at.elapsed() > LATE => {
                write_late_part(experiment, rank, at.elapsed(), settings, muted);
            }
            Stage::Idle | Stage::Joined { .. } | Stage::Merged { .. } => {}
        }
        Stage::Idle
    });
    session::stop();
}

fn write_results(
    experiment: &mut Experiment,
    rank: Option<u32>,
    transport: &mut dyn Transport,
    settings: &Settings,
    muted: &Muted,
) {
    let Some(part) = snapshot::take(rank, muted.location()) else { return };
    let profile = experiment.profile_path(settings);
    match scorep_merge::write_profile(&part, transport, &profile) {
        Ok(Some(summary)) => experiment::conclude(&profile, &summary, settings),
        Ok(None) => {}
        Err(error) => messages::error(error),
    }
}

fn write_late_part(
    mut experiment: Experiment,
    rank: u32,
    overrun: Duration,
    settings: &Settings,
    muted: &Muted,
) {
    let Some(part) = snapshot::take(Some(rank), muted.location()) else { return };
    match scorep_merge::write_late_part(&experiment.profile_path(settings), &part) {
        Ok(()) => messages::inform(format_args!(
            "rank {rank} ran on for {:.1} s after MPI_Finalize; that time is in a late part beside the profile, \
             which our tools add to it",
            overrun.as_secs_f64()
        )),
        Err(error) => messages::error(error),
    }
}
