//! The time that the run had, how it was split, and the efficiencies of the POP methodology.

use rustc_hash::FxHashMap;

use crate::activity::Activity::{self, *};
use crate::survey::Survey;
use crate::system::{Process, Role, System};
use crate::{Efficiencies, Rank, Split};

const COMMUNICATION: [Activity; 2] = [PointToPoint, OtherMpi];

pub struct Budget {
    /// Of the longest thread.
    pub seconds: f64,
    /// The same without starting and ending MPI. Efficiencies and thresholds refer to this.
    pub working: f64,
    /// How many threads there were, on average over the working time.
    pub threads: f64,
    /// By process: its master's working time outside MPI.
    pub outside_mpi: Vec<f64>,
    /// The mean over the GPUs of the time in which they had work.
    pub gpu_busy: Option<f64>,
}

impl Budget {
    pub fn new(survey: &Survey) -> Self {
        let System { processes, roles, .. } = &survey.system;
        let threads = || processes.iter().flat_map(|process| process.threads.iter().copied());
        let working_time = |at| survey.lifetime(at) - survey.spent_in(&[Startup, Finalize], at);
        let working = threads().map(working_time).fold(0.0, f64::max);
        let weight = |at: usize| match roles[at] {
            Role::Thread => ratio(working_time(at), working),
            _ => 1.0,
        };
        let outside = |it: &Process| {
            working_time(it.threads[0]) - survey.spent_in(&COMMUNICATION, it.threads[0])
        };
        Self {
            seconds: threads().map(|at| survey.lifetime(at)).fold(0.0, f64::max),
            working,
            threads: threads().map(weight).sum(),
            outside_mpi: processes.iter().map(outside).collect(),
            gpu_busy: gpu_busy(survey, working),
        }
    }

    /// How long the average process is in MPI, or done, while the run works.
    pub fn lost_between_processes(&self) -> f64 {
        self.working - self.outside_mpi.iter().sum::<f64>() / self.outside_mpi.len() as f64
    }

    pub fn ranks(&self, survey: &Survey) -> Vec<Rank> {
        let rank = |process: &Process| Rank {
            rank: process.rank,
            host: process.host.clone(),
            threads: process.threads.len(),
            seconds: survey.lifetime(process.threads[0]),
            split: self.split(survey, process.threads.iter().copied()),
        };
        survey.system.processes.iter().map(rank).collect()
    }

    pub fn split(&self, survey: &Survey, threads: impl Iterator<Item = usize>) -> Split {
        let mut split = Split::default();
        for at in threads {
            let spent = |activities: &[Activity]| survey.spent_in(activities, at);
            split.computation += spent(&[Computation]);
            split.mpi += spent(&Activity::MPI);
            split.openmp += spent(&[TeamBarrier, OpenMpLock, OtherOpenMp]);
            split.pthread += spent(&[Mutex, OtherPthread]);
            split.gpu += spent(&[GpuWait, GpuCall, GpuIdle]);
            split.io += spent(&[Io]);
            split.measurement += spent(&[Measurement]);
            if survey.system.roles[at] != Role::Thread {
                split.idle += self.seconds - survey.lifetime(at);
            }
        }
        split
    }

    /// Driving a GPU and waiting for it are useful: the GPU's own figure tells the rest.
    pub fn efficiencies(&self, survey: &Survey) -> Option<Efficiencies> {
        let processes = &survey.system.processes;
        let threads = processes.iter().flat_map(|process| &process.threads);
        let useful: Vec<_> =
            threads.map(|&at| survey.spent_in(&[Computation, GpuCall, GpuWait], at)).collect();
        if self.working <= 0.0 || useful.len() == 1 && self.gpu_busy.is_none() {
            return None;
        }
        let mean = useful.iter().sum::<f64>() / self.threads;
        let most = useful.iter().copied().fold(mean, f64::max);
        let parallel = ratio(mean, self.working);
        let is_hybrid = processes.len() > 1 && useful.len() > processes.len();
        let mpi = is_hybrid.then(|| 1.0 - ratio(self.lost_between_processes(), self.working));
        Some(Efficiencies {
            parallel,
            load_balance: if most > 0.0 { mean / most } else { 1.0 },
            communication: ratio(most, self.working),
            mpi,
            threads: mpi.map(|mpi| ratio(parallel, mpi)),
            gpu: self.gpu_busy.map(|busy| ratio(busy, self.working)),
        })
    }
}

/// A share, whatever rounding or an empty run make of it.
pub fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}

/// Streams may overlap, so their sum is only a bound. Recorded gaps give another.
fn gpu_busy(survey: &Survey, working: f64) -> Option<f64> {
    let mut contexts = FxHashMap::<usize, (f64, f64)>::default();
    for stream in survey.system.streams() {
        let (work, gaps) = contexts.entry(survey.definitions.locations[stream].group).or_default();
        let idle = survey.spent_in(&[GpuIdle], stream);
        *work += survey.lifetime(stream) - idle;
        *gaps += idle;
    }
    let busy = contexts.values().map(|&(work, gaps)| work.min(working - gaps).max(0.0));
    (!contexts.is_empty()).then(|| busy.sum::<f64>() / contexts.len() as f64)
}
