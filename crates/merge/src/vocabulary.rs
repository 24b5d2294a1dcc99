//! How profile and trace spell the model's terms. Viewers and analysers go by these spellings.

use otf2::{RegionFlags, RegionRole};
use scorep_model::{Paradigm, ParameterType, Role, ThreadKind};

/// Tools look at the start of it to learn which conventions hold.
pub const CREATOR: &str = concat!("Score-P 9.0 (scorep-rs ", env!("CARGO_PKG_VERSION"), ")");

pub fn process_name(rank: Option<u32>) -> String {
    rank.map_or("Process".into(), |rank| format!("MPI Rank {rank}"))
}

pub fn thread_name(kind: &ThreadKind) -> String {
    match kind {
        ThreadKind::Main => "Master thread".into(),
        ThreadKind::OpenMp(numbers) => {
            let numbers: Vec<String> = numbers.iter().map(u32::to_string).collect();
            format!("OMP thread {}", numbers.join(":"))
        }
        ThreadKind::Pthread(number) => format!("Pthread thread {number}"),
        ThreadKind::Metrics => "Metrics".into(),
        ThreadKind::Stream(name) => format!("CUDA[{}:{}]", name.device, name.stream),
    }
}

pub fn context_name(context: u32) -> String {
    format!("CUDA Context {context}")
}

/// In the profile, and in the trace.
pub fn paradigm(paradigm: Paradigm) -> (&'static str, otf2::Paradigm) {
    match paradigm {
        Paradigm::Measurement => ("measurement", otf2::Paradigm::MEASUREMENT_SYSTEM),
        Paradigm::User => ("user", otf2::Paradigm::USER),
        Paradigm::Compiler => ("compiler", otf2::Paradigm::COMPILER),
        Paradigm::Sampling => ("sampling", otf2::Paradigm::SAMPLING),
        Paradigm::Mpi => ("mpi", otf2::Paradigm::MPI),
        Paradigm::OpenMp => ("openmp", otf2::Paradigm::OPENMP),
        Paradigm::Pthread => ("pthread", otf2::Paradigm::PTHREAD),
        Paradigm::Kokkos => ("kokkos", otf2::Paradigm::KOKKOS),
        Paradigm::Cuda => ("cuda", otf2::Paradigm::CUDA),
        Paradigm::Memory => ("memory", otf2::Paradigm::NONE),
        Paradigm::Io => ("io", otf2::Paradigm::NONE),
        Paradigm::OpenAcc => ("openacc", otf2::Paradigm::OPENACC),
    }
}

/// In the profile, and in the trace.
pub fn role(role: Role) -> (&'static str, RegionRole) {
    match role {
        Role::Unknown => ("unknown", RegionRole::UNKNOWN),
        Role::Artificial => ("artificial", RegionRole::ARTIFICIAL),
        Role::Function => ("function", RegionRole::FUNCTION),
        Role::Parallel => ("parallel", RegionRole::PARALLEL),
        Role::PointToPoint => ("point2point", RegionRole::POINT2POINT),
        Role::Barrier => ("barrier", RegionRole::BARRIER),
        Role::OneToAll => ("one2all", RegionRole::COLL_ONE2ALL),
        Role::AllToOne => ("all2one", RegionRole::COLL_ALL2ONE),
        Role::AllToAll => ("all2all", RegionRole::COLL_ALL2ALL),
        Role::OtherCollective => ("other collective", RegionRole::COLL_OTHER),
        Role::Rma => ("rma", RegionRole::RMA),
        Role::Atomic => ("atomic", RegionRole::ATOMIC),
        Role::FileIo => ("file io", RegionRole::FILE_IO),
        Role::FileIoMetadata => ("file io metadata", RegionRole::FILE_IO_METADATA),
        Role::Allocate => ("allocate", RegionRole::ALLOCATE),
        Role::Reallocate => ("reallocate", RegionRole::REALLOCATE),
        Role::Deallocate => ("deallocate", RegionRole::DEALLOCATE),
        Role::ThreadCreate => ("thread create", RegionRole::THREAD_CREATE),
        Role::ThreadWait => ("thread wait", RegionRole::THREAD_WAIT),
        Role::Wrapper => ("wrapper", RegionRole::WRAPPER),
        // OTF2 3.0 has no role for kernels.
        Role::Kernel => ("kernel", RegionRole::FUNCTION),
        Role::DataTransfer => ("data transfer", RegionRole::DATA_TRANSFER),
        Role::ImplicitBarrier => ("implicit barrier", RegionRole::IMPLICIT_BARRIER),
        Role::Loop => ("loop", RegionRole::LOOP),
        Role::Sections => ("sections", RegionRole::SECTIONS),
        Role::Workshare => ("workshare", RegionRole::WORKSHARE),
        Role::Single => ("single", RegionRole::SINGLE),
        Role::SingleBlock => ("single sblock", RegionRole::SINGLE_SBLOCK),
        Role::Master => ("master", RegionRole::MASTER),
        Role::Critical => ("critical", RegionRole::CRITICAL),
        Role::CriticalBlock => ("critical sblock", RegionRole::CRITICAL_SBLOCK),
        Role::Ordered => ("ordered", RegionRole::ORDERED),
        Role::OrderedBlock => ("ordered sblock", RegionRole::ORDERED_SBLOCK),
        Role::Task => ("task", RegionRole::TASK),
        Role::UntiedTask => ("untied task", RegionRole::TASK_UNTIED),
        Role::TaskCreate => ("task create", RegionRole::TASK_CREATE),
        Role::TaskWait => ("taskwait", RegionRole::TASK_WAIT),
        Role::User => ("user", RegionRole::FUNCTION),
        Role::Dynamic => ("dynamic", RegionRole::CODE),
        // With an x, as Score-P's profiles have it.
        Role::DynamicFunction => ("dynamix function", RegionRole::FUNCTION),
        Role::DynamicLoop => ("dynamic loop", RegionRole::LOOP),
        Role::Phase => ("phase", RegionRole::CODE),
        Role::DynamicPhase => ("dynamic phase", RegionRole::CODE),
        Role::DynamicLoopPhase => ("dynamix loop phase", RegionRole::LOOP),
    }
}

pub fn region_flags(role: Role) -> RegionFlags {
    match role {
        Role::Dynamic | Role::DynamicFunction | Role::DynamicLoop => RegionFlags::DYNAMIC,
        Role::Phase => RegionFlags::PHASE,
        Role::DynamicPhase | Role::DynamicLoopPhase => RegionFlags::DYNAMIC | RegionFlags::PHASE,
        _ => RegionFlags::NONE,
    }
}

pub fn parameter_type(kind: ParameterType) -> otf2::ParameterType {
    match kind {
        ParameterType::Signed => otf2::ParameterType::INT64,
        ParameterType::Unsigned => otf2::ParameterType::UINT64,
        ParameterType::Text => otf2::ParameterType::STRING,
    }
}
