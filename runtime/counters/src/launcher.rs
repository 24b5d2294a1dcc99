//! This process's place in its job. Counters start before MPI does, so only the launcher can tell.

/// A launcher inherits the variables of the batch system around it, so launchers come first.
const RANK: &[&str] =
    &["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "PALS_RANKID", "SLURM_PROCID"];
const RANK_ON_HOST: &[&str] =
    &["OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"];

/// Also true of a process that no known launcher has started.
pub fn is_first_of_job() -> bool {
    is_zero(RANK)
}

pub fn is_first_of_host() -> bool {
    is_zero(RANK_ON_HOST)
}

fn is_zero(variables: &[&str]) -> bool {
    variables.iter().find_map(std::env::var_os).is_none_or(|rank| rank == "0")
}
