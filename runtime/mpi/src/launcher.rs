//! What the launcher tells a process about its job, outside MPI.

use std::env::{current_exe, var, var_os};
use std::fs;
use std::path::Path;

use scorep_model::SharedKey;

use crate::keys;

/// Whether every rank runs this executable for certain. Only Open MPI says so.
pub fn started_only_this_program() -> bool {
    let launched = var_os("OMPI_COMMAND").unwrap_or_default();
    var("OMPI_NUM_APP_CTX").is_ok_and(|count| count == "1")
        && current_exe().is_ok_and(|own| own.file_name() == Path::new(&launched).file_name())
}

/// Equal on all ranks of a job of `size`, and different for any job that runs beside it.
///
/// A launcher inherits the variables of the batch system around it, so launchers come first.
pub fn job_key(size: u32) -> Option<SharedKey> {
    let one = |name| Some(vec![var(name).ok()?]);
    let pmix = || {
        // Open MPI 4 has only 16 bits of the job in the namespace, and a random number here.
        let random = var("OMPI_MCA_orte_precondition_transports").unwrap_or_default();
        Some(vec![var("PMIX_NAMESPACE").ok()?, random])
    };
    let slurm = || {
        var("SLURM_STEP_NUM_TASKS").ok().filter(|tasks| tasks.parse() == Ok(size))?;
        Some(vec![var("SLURM_JOB_ID").ok()?, var("SLURM_STEP_ID").ok()?])
    };
    let words = (one("I_MPI_HYDRA_UUID").or_else(hydra).or_else(pmix))
        .or_else(|| one("PALS_APID").or_else(|| one("ALPS_APP_ID")))
        .or_else(slurm)?;
    Some(keys::fixed((words, size)))
}

/// MPICH's launcher sets no such variable, but its proxy on each host gets the same address.
fn hydra() -> Option<Vec<String>> {
    var_os("PMI_RANK").or(var_os("PMI_ID"))?;
    scorep_core::ancestors().find_map(|process| {
        let line = fs::read_to_string(format!("/proc/{process}/cmdline")).ok()?;
        let value = |option| line.split('\0').skip_while(|&word| word != option).nth(1);
        Some(vec![value("--control-port")?.into(), value("--pgid")?.into()])
    })
}
