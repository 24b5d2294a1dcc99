//! Starting MPI programs on one machine.

/// Lets Open MPI run as root, as in a container, and on fewer cores than ranks. MPICH does both
/// unasked. The `PRTE` name is that of Open MPI 5.
pub const LAUNCH_ANYWHERE: [(&str, &str); 6] = [
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
    ("OMPI_MCA_hwloc_base_binding_policy", "none"),
    ("OMPI_MCA_mpi_yield_when_idle", "1"),
];
