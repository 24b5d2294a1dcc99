//! Starting MPI programs on one machine, and the MPI that Debian lacks.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{checkout, process};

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

pub const NO_MICROMAMBA: &str = "the tests of the standard MPI ABI need MPICH 5 from conda-forge\n  \
    cause: there is no micromamba to install it with\n  \
    help: put micromamba on the PATH; it is a single program, see \
    https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html";

/// The prefix of MPICH 5, which has the standard ABI. Installs it under `target/` if need be, and
/// gives `None` if that takes a `micromamba` that is not there.
pub fn mpich_5() -> Result<Option<PathBuf>> {
    let _lock = checkout::lock("mpich-5")?;
    let prefix = checkout::target().join("mpich-5");
    if !prefix.join("bin/mpicc_abi").exists() {
        let Ok(micromamba) = which::which("micromamba") else { return Ok(None) };
        eprintln!("installing into {}: mpich 5 from conda-forge", prefix.display());
        process::read(
            Command::new(micromamba)
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "mpich=5"])
                .arg("--prefix")
                .arg(&prefix),
        )?;
    }
    Ok(Some(prefix))
}
