//! Gets the measurement's variables to the ranks on other hosts.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;

use super::launch::Launch;

/// Open MPI refuses `-x` beside this parameter.
const OPEN_MPI_LIST: &str = "mca_base_env_list";

/// The user's command with `set` in its environment, and options that pass on all `SCOREP_*`
/// variables if its launcher needs them.
pub fn command(launch: &Launch, set: &[(&str, OsString)]) -> Command {
    let mut words = launch.words.clone();
    if let Some(launcher) = &launch.launcher {
        let mut variables: BTreeMap<_, _> = env::vars_os().collect();
        variables.extend(set.iter().map(|(name, value)| (name.into(), value.clone())));
        variables.retain(|name, _| name.as_encoded_bytes().starts_with(b"SCOREP_"));
        let options = options(&launch.words[launcher.clone()], variables);
        for &start in launch.further_parts.iter().rev().chain([&(launcher.start + 1)]) {
            words.splice(start..start, options.clone());
        }
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(set.iter().cloned());
    command
}

fn options(launcher: &[OsString], variables: BTreeMap<OsString, OsString>) -> Vec<OsString> {
    let pairs = variables.into_iter();
    let flag = env::var("SCAN_SETENV").unwrap_or_default();
    if let Some(flag) = flag.strip_suffix('=') {
        pairs.flat_map(|pair| [flag.into(), [pair.0, pair.1].join(OsStr::new("="))]).collect()
    } else if !flag.is_empty() {
        pairs.flat_map(|(name, value)| [flag.clone().into(), name, value]).collect()
    } else if is_open_mpi(&launcher[0]) && !has_list(launcher) {
        pairs.flat_map(|(name, _)| ["-x".into(), name]).collect()
    } else {
        Vec::new()
    }
}

/// Other launchers pass on the whole environment.
fn is_open_mpi(launcher: &OsStr) -> bool {
    let file = which::which(launcher).ok().and_then(|path| path.canonicalize().ok());
    let Some(file) = file else { return false };
    // From Open MPI 5 on, its `ompi_info` is all that tells its `mpirun` from others.
    file.ends_with("orterun")
        || file.ends_with("prterun")
        || (file.ends_with("mpirun") && file.with_file_name("ompi_info").exists())
}

fn has_list(launcher: &[OsString]) -> bool {
    launcher.iter().any(|word| word == OPEN_MPI_LIST)
        || env::var_os(format!("OMPI_MCA_{OPEN_MPI_LIST}")).is_some()
}
