//! Sorts regions into the broad types that users know, such as `MPI` and `USR`.

use cubex::{Definitions, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RegionType {
    /// The program's own code, unless it is [`Self::Com`].
    Usr,
    /// The program's own code on a call path to one of the types below, other than `Scorep`.
    Com,
    /// Regions that the measurement makes up, such as the root.
    Scorep,
    Mpi,
    Omp,
    Shmem,
    Pthread,
    Cuda,
    Opencl,
    Openacc,
    Memory,
    Io,
    Kokkos,
    Hip,
    Lib,
}

use RegionType::*;

/// Each type with its name and its paradigms.
const TYPES: [(RegionType, &str, &[&str]); 15] = [
    (Usr, "USR", &[]),
    (Com, "COM", &[]),
    (Scorep, "SCOREP", &["measurement"]),
    (Mpi, "MPI", &["mpi"]),
    (Omp, "OMP", &["openmp", "openmp target"]),
    (Shmem, "SHMEM", &["shmem"]),
    (Pthread, "PTHREAD", &["pthread"]),
    (Cuda, "CUDA", &["cuda"]),
    (Opencl, "OPENCL", &["opencl"]),
    (Openacc, "OPENACC", &["openacc"]),
    (Memory, "MEMORY", &["memory"]),
    (Io, "IO", &["io"]),
    (Kokkos, "KOKKOS", &["kokkos"]),
    (Hip, "HIP", &["hip"]),
    (Lib, "LIB", &["libwrap"]),
];

/// For files so old that they name no paradigms.
const NAME_PREFIXES: [(&str, RegionType); 5] =
    [("MPI_", Mpi), ("!$omp ", Omp), ("omp_", Omp), ("shmem_", Shmem), ("pthread_", Pthread)];

impl RegionType {
    pub fn name(self) -> &'static str {
        TYPES.iter().find(|(known, ..)| *known == self).map_or("", |(_, name, _)| name)
    }

    /// Never [`Self::Com`], which depends on the call tree.
    fn of(region: &Region) -> Self {
        match paradigm(region) {
            "" | "unknown" => NAME_PREFIXES
                .iter()
                .find(|(prefix, _)| region.name.starts_with(prefix))
                .map_or(Usr, |(_, found)| *found),
            paradigm => TYPES
                .iter()
                .find(|(_, _, paradigms)| paradigms.contains(&paradigm))
                .map_or(Usr, |(found, ..)| *found),
        }
    }
}

/// The paradigm without its group, such as `libwrap` for `libwrap:fftw`.
pub(crate) fn paradigm(region: &Region) -> &str {
    let paradigm = match region.paradigm.as_str() {
        // Where the earliest releases of Score-P kept it.
        "" | "unknown" => &region.description,
        paradigm => paradigm,
    };
    paradigm.split_once(':').map_or(paradigm, |(paradigm, _group)| paradigm)
}

/// The type of each region, in the order of the definitions.
pub fn region_types(definitions: &Definitions) -> Vec<RegionType> {
    let mut types: Vec<_> = definitions.regions.iter().map(RegionType::of).collect();
    let mut is_above_paradigm = vec![false; definitions.call_nodes.len()];
    // Children come after their parents.
    for (index, node) in definitions.call_nodes.iter().enumerate().rev() {
        let region_type = &mut types[node.region];
        if is_above_paradigm[index] && *region_type == Usr {
            *region_type = Com;
        }
        if let Some(parent) = node.parent {
            is_above_paradigm[parent] |=
                is_above_paradigm[index] || !matches!(region_type, Usr | Com | Scorep);
        }
    }
    types
}
