//! Starting MPI programs on one machine, and the MPI that Debian lacks.

use std::path::PathBuf;

use anyhow::Result;

use crate::conda;

/// Lets Open MPI run as root, as in a container, and on fewer cores than ranks. MPICH does both
/// unasked. The `PRTE` name is that of Open MPI 5. Naming the `pml` spares each start a quarter of
/// a second of looking for network cards.
pub const LAUNCH_ANYWHERE: [(&str, &str); 7] = [
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
    ("OMPI_MCA_hwloc_base_binding_policy", "none"),
    ("OMPI_MCA_mpi_yield_when_idle", "1"),
    ("OMPI_MCA_pml", "ob1"),
];

/// Why [`mpich_5`] gave nothing.
pub fn no_mpich_5() -> String {
    format!(
        "the tests of the standard MPI ABI need MPICH 5 from conda-forge\n{}",
        conda::NO_MICROMAMBA
    )
}

/// The prefix of MPICH 5, which has the standard ABI. Installs it under `target/` if need be, and
/// gives `None` if that takes a `micromamba` that is not there.
pub fn mpich_5() -> Result<Option<PathBuf>> {
    conda::environment("mpich-5", &["mpich=5"], "bin/mpicc_abi")
}
