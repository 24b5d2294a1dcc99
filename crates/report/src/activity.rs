//! What a thread does while it is in a region's own code.

use cubex::{Definitions, Region};
use scorep_analysis::{RegionType, region_types};

use crate::Category;
use crate::paths::Paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Computation,
    /// Starting MPI.
    Startup,
    Finalize,
    PointToPoint,
    OtherMpi,
    TeamBarrier,
    OpenMpLock,
    OtherOpenMp,
    Mutex,
    OtherPthread,
    GpuWait,
    GpuCall,
    GpuIdle,
    Io,
    Measurement,
}

use Activity::*;

impl Activity {
    pub const COUNT: usize = Measurement as usize + 1;
    pub const MPI: [Self; 4] = [Startup, Finalize, PointToPoint, OtherMpi];

    pub fn category(self) -> Category {
        match self {
            Computation => Category::Computation,
            Startup | Finalize | PointToPoint | OtherMpi => Category::Mpi,
            TeamBarrier | OpenMpLock | OtherOpenMp => Category::Openmp,
            Mutex | OtherPthread => Category::Pthread,
            GpuWait | GpuCall => Category::Gpu,
            GpuIdle => Category::GpuIdle,
            Io => Category::Io,
            Measurement => Category::Measurement,
        }
    }

    fn of(region: &Region, region_type: RegionType) -> Self {
        let name = region.name.as_str();
        match region_type {
            _ if name == "COMPUTE IDLE" || name == "GPU IDLE" => GpuIdle,
            _ if name.ends_with("BUFFER FLUSH") => Measurement,
            _ if region.role.starts_with("file io") || name.starts_with("MPI_File_") => Io,
            RegionType::Io => Io,
            RegionType::Mpi | RegionType::Shmem => Self::of_mpi(name, &region.role),
            RegionType::Omp => Self::of_openmp(name),
            RegionType::Pthread if region.role == "artificial" => Computation,
            RegionType::Pthread if name.contains("mutex") && name.ends_with("lock") => {
                if name.ends_with("unlock") { OtherPthread } else { Mutex }
            }
            RegionType::Pthread => OtherPthread,
            RegionType::Cuda | RegionType::Hip | RegionType::Opencl | RegionType::Openacc => {
                Self::of_gpu(region)
            }
            _ if is_sampled(region) && name.trim_start_matches('P').starts_with("MPI_") => {
                Self::of_mpi(name.trim_start_matches('P'), "")
            }
            _ => Computation,
        }
    }

    fn of_mpi(name: &str, role: &str) -> Self {
        const POINT_TO_POINT: [&str; 5] = ["send", "recv", "mpi_wait", "mpi_test", "probe"];
        let lower = name.to_lowercase();
        match name {
            "MPI_Init" | "MPI_Init_thread" | "MPI_Session_init" => Startup,
            "MPI_Finalize" | "MPI_Session_finalize" => Finalize,
            // Old releases of Score-P put these around the whole program.
            "PARALLEL" | "MEASUREMENT OFF" => Computation,
            _ if role == "point2point" || POINT_TO_POINT.iter().any(|it| lower.contains(it)) => {
                PointToPoint
            }
            _ => OtherMpi,
        }
    }

    /// By name, since old profiles have no roles.
    fn of_openmp(name: &str) -> Self {
        let Some(construct) = construct(name) else {
            let is_lock = name.starts_with("omp_set_") && name.contains("lock");
            return match name {
                _ if is_lock => OpenMpLock,
                _ if name.starts_with("omp_") => OtherOpenMp,
                _ => Computation,
            };
        };
        let starts = |words: &[&str]| words.iter().any(|word| construct.starts_with(word));
        match construct {
            _ if construct.ends_with("sblock") => Computation,
            _ if construct.ends_with("barrier") => TeamBarrier,
            _ if starts(&["critical", "ordered", "atomic"]) => OpenMpLock,
            _ if starts(&["create task", "taskwait", "taskgroup", "flush"]) => OtherOpenMp,
            _ => Computation,
        }
    }

    fn of_gpu(region: &Region) -> Self {
        let name = region.name.to_lowercase();
        let is_copy = name.contains("memcpy") && !name.contains("async");
        if is_copy || ["synchronize", "wait", "clfinish"].iter().any(|it| name.contains(it)) {
            GpuWait
        } else if region.role == "user" || region.paradigm.contains("nvtx") || region.file == "NVTX"
        {
            Computation
        } else {
            GpuCall
        }
    }
}

/// Such as `critical` for `!$omp critical @a.c:3`.
pub fn construct(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("!$omp ")?;
    Some(rest.split_once('@').map_or(rest, |(construct, _place)| construct).trim_end())
}

pub fn is_sampled(region: &Region) -> bool {
    region.paradigm == "sampling"
}

/// By path. A sampled frame within a library call does what that call does.
pub fn activities(definitions: &Definitions, paths: &Paths) -> Vec<Activity> {
    let of_regions = definitions.regions.iter().zip(region_types(definitions));
    let of_regions: Vec<_> = of_regions.map(|(it, kind)| Activity::of(it, kind)).collect();
    let mut found = Vec::with_capacity(paths.all.len());
    for path in &paths.all {
        let region = definitions.call_nodes[path.node].region;
        let inherited = path.parent.map(|at| found[at]).filter(|&it| it != Computation);
        let inherited = inherited.filter(|_| is_sampled(&definitions.regions[region]));
        found.push(inherited.unwrap_or(of_regions[region]));
    }
    found
}
